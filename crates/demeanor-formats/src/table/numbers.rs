//! Numbers and times as people type them.

use demeanor::{Diagnostic, def::Text};

use super::vocabulary::Words;
use crate::{
    characters::{all_narrow, opens_text},
    problems::Problems,
};

const UNITS: [(Words, &str); 3] = [
    (Words("s s. sec sec. secs second seconds 秒 秒钟 秒鐘"), "s"),
    (Words("ms msec msecs millis millisecond milliseconds 毫秒"), "ms"),
    (Words("min mins minute minutes 分钟 分鐘"), "* 60"),
];

/// A number with a unit of time, as a chart spells it.
pub(super) fn time(text: &str) -> Option<String> {
    let text = all_narrow(text);
    let (number, unit) =
        text.trim().split_at(text.trim().find(|c: char| !c.is_ascii_digit() && !".,".contains(c))?);
    let unit = UNITS.iter().find(|(words, _)| words.have(unit))?.1;
    let space = if unit.starts_with('*') { " " } else { "" };
    number.contains(|c: char| c.is_ascii_digit()).then(|| format!("{number}{space}{unit}"))
}

/// Whether it is a time with its unit, or a range of two.
pub(super) fn is_timed(text: &str) -> bool {
    all_narrow(text).split("..").all(|end| time(end).is_some())
}

/// A duration with its units as a chart spells them.
pub(super) fn duration(text: &str) -> Result<String, Diagnostic> {
    let is_length =
        |end: &str| time(end).is_some() || demeanor::parse_duration(&end.replace(',', ".")).is_ok();
    let ends = text.split_once(['-', '~', '—']).map(|(low, high)| (low.trim(), high.trim()));
    if let Some((low, high)) = ends.filter(|&(low, high)| is_length(low) && is_length(high)) {
        let problem = Diagnostic::new(format!("`{text}` would be a subtraction"));
        return Err(problem.help(format!("write a range as `{low}..{high}`")));
    }
    let is_date = |mark| {
        text.split(mark).filter(|it| it.parse::<u16>().is_ok()).count() == 3
            && text.split(mark).count() == 3
    };
    if is_date('-') || is_date('/') {
        return Err(Diagnostic::new(format!("`{text}` is a date"))
            .help("format the cell as text, and type it again"));
    }
    let spelt = |end: &str| match demeanor::parse_duration(end) {
        Ok(_) => end.to_owned(),
        Err(_) => time(end).unwrap_or_else(|| end.to_owned()),
    };
    Ok(text.split("..").map(spelt).collect::<Vec<_>>().join(".."))
}

/// A whole number where an automaton's input symbols stand is a name, and so is put in quotes.
pub(super) fn as_symbol(text: &Text) -> Text {
    match text.bytes().all(|byte| byte.is_ascii_digit()) {
        true => Text::new(format!("\"{text}\""), text.place()),
        false => text.clone(),
    }
}

/// The decimal marks of a whole sheet. `1,500` and `1.500` have one meaning only where the sheet
/// keeps to one mark.
#[derive(Default)]
pub(super) struct Marks {
    /// Whether the file is of the kind that is saved where the comma is the decimal mark.
    favours_commas: bool,
    /// A number whose mark is surely decimal, for the point and for the comma.
    sure: [Option<String>; 2],
    /// The numbers with three digits after their mark, likewise.
    unsure: [Vec<Text>; 2],
}

impl Marks {
    pub fn new(favours_commas: bool) -> Self {
        Self { favours_commas, ..Self::default() }
    }

    /// The text with decimal points. A comma between digits is a decimal one, except in a call or
    /// a list that parts its items that way.
    pub fn with_points(&mut self, words: &str, cell: &Text) -> String {
        let mut letters: Vec<char> = words.chars().collect();
        let separators = separators(&letters);
        let mut is_in_text = false;
        for at in 0..letters.len() {
            match letters[at] {
                '\'' => is_in_text = !is_in_text && opens_text(letters[..at].iter().copied()),
                _ if is_in_text => {}
                ';' if separators[at] => letters[at] = ',',
                mark @ (',' | '.')
                    if !separators[at]
                        && let Some((whole, decimals)) = number_around(&letters, at) =>
                {
                    let (number, kind) =
                        (format!("{whole}{mark}{decimals}"), usize::from(mark == ','));
                    if decimals.len() == 3 && whole.len() <= 3 && !whole.starts_with('0') {
                        self.unsure[kind].push(Text::new(number, cell.place()));
                    } else {
                        self.sure[kind].get_or_insert(number);
                    }
                    letters[at] = '.';
                }
                _ => {}
            }
        }
        letters.into_iter().collect()
    }

    pub fn check(self, problems: &mut Problems) {
        let ([point, comma], [points, commas]) = (self.sure, self.unsure);
        let comma = comma.or_else(|| commas.first().map(Text::to_string));
        for number in
            points.iter().filter(|_| comma.is_some() || self.favours_commas && point.is_none())
        {
            let beside =
                comma.as_ref().map_or("in a table with `;` between its cells".to_owned(), |it| {
                    format!("beside `{it}`")
                });
            let problem = Diagnostic::new(format!(
                "{beside}, the point in `{number}` could mark thousands or decimals"
            ));
            problems.push(
                problem
                    .at(number.place())
                    .help("use one decimal mark in the whole table, and none for thousands"),
            );
        }
        for number in commas.iter().filter(|_| !self.favours_commas || point.is_some()) {
            let problem = Diagnostic::new(format!(
                "the comma in `{number}` could mark thousands or decimals"
            ));
            problems.push(problem.at(number.place()).help("write a decimal point, or no comma"));
        }
    }
}

/// Which of the letters part the arguments of a call. Each call is judged by its own: if one of
/// them is a `;` or has a space after it, a bare comma between digits is none.
fn separators(letters: &[char]) -> Vec<bool> {
    let mut found = vec![false; letters.len()];
    // For each open bracket, the marks in it if it is a call's.
    let mut open: Vec<Option<Vec<usize>>> = Vec::new();
    let is_plain = |&at: &usize| letters[at] == ';' || letters.get(at + 1) == Some(&' ');
    for (at, letter) in letters.iter().enumerate() {
        match letter {
            '(' => {
                open.push(letters[..at].last().is_some_and(|c| c.is_alphanumeric()).then(Vec::new))
            }
            ',' | ';' if let Some(Some(marks)) = open.last_mut() => marks.push(at),
            ')' if let Some(Some(marks)) = open.pop() => {
                let parts_plainly = marks.iter().any(is_plain);
                marks.iter().for_each(|at| found[*at] = !parts_plainly || is_plain(at));
            }
            _ => {}
        }
    }
    found
}

/// The digits before and after a mark, if they make a number of their own.
fn number_around(letters: &[char], mark: usize) -> Option<(String, String)> {
    let digits = letters[..mark].iter().rev().take_while(|c| c.is_ascii_digit()).count();
    let decimals: String = letters[mark + 1..].iter().take_while(|c| c.is_ascii_digit()).collect();
    let is_alone = match letters[..mark - digits] {
        [.., '.', '.'] | [] => true,
        [.., before] => !before.is_alphanumeric() && !"_.".contains(before),
    };
    (digits > 0 && !decimals.is_empty() && is_alone)
        .then(|| (letters[mark - digits..mark].iter().collect(), decimals))
}
