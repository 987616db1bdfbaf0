//! Tells a slip of the keyboard from two names that are alike on purpose.

/// Longer names are sentences, and comparing them costs the square of their length.
const LONGEST: usize = 80;

/// Whether two names differ in two letters that are swapped, or in one that is doubled. Two real
/// words seldom do.
pub fn is_slip(a: &str, b: &str) -> bool {
    let is_doubled = |before: &[char], letter: &char| before.last() == Some(letter);
    let differs_so = match difference(a, b) {
        Some((before, a, b)) => match (&a[..], &b[..]) {
            ([a1, a2], [b1, b2]) => (a1, a2) == (b2, b1) && a1.is_ascii() && a2.is_ascii(),
            ([letter], []) | ([], [letter]) => before.len() > 1 && is_doubled(&before, letter),
            _ => false,
        },
        None => false,
    };
    differs_so && a.len().min(b.len()) > 2 && !are_kin(a, b)
}

/// Whether two names are a [slip](is_slip) apart, or differ in one letter after the first. People
/// seldom miss the first letter, and many words differ in it alone: `walk` and `talk`.
pub fn is_near(a: &str, b: &str) -> bool {
    let differs_in_one = difference(a, b).is_some_and(|(before, a, b)| {
        let is_latin = a.iter().chain(&b).all(char::is_ascii);
        !before.is_empty() && a.len().max(b.len()) == 1 && is_latin
    });
    is_slip(a, b) || differs_in_one && a.len().max(b.len()) > 3 && !are_kin(a, b)
}

/// Whether two names are alike on purpose: `attack1` and `attack2`, `WalkL` and `WalkR`,
/// `step_l` and `step_r`, or `open` and `opened`.
pub fn are_kin(a: &str, b: &str) -> bool {
    let stem = |name: &str| {
        let name = name.replace(|c: char| c.is_ascii_digit(), "");
        match name.as_bytes() {
            [.., b'a'..=b'z', b'A'..=b'Z']
            | [.., b'_' | b'-' | b'.' | b' ', b'a'..=b'z' | b'A'..=b'Z'] => {
                name[..name.len() - 1].to_owned()
            }
            _ => name,
        }
    };
    let is_past_of = |past: &str, verb: &str| matches!(past.strip_prefix(verb), Some("d" | "ed"));
    stem(a) == stem(b) || is_past_of(a, b) || is_past_of(b, a)
}

/// In lower case: what both start with, and what each has between that and their common end.
fn difference(a: &str, b: &str) -> Option<(Vec<char>, Vec<char>, Vec<char>)> {
    if a.len().max(b.len()) > LONGEST || a.len().abs_diff(b.len()) > 1 {
        return None;
    }
    let [mut a, mut b] = [a, b].map(|name| name.to_lowercase().chars().collect::<Vec<_>>());
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let (mut a_rest, mut b_rest) = (a.split_off(start), b.split_off(start));
    while !a_rest.is_empty() && a_rest.last() == b_rest.last() {
        a_rest.pop();
        b_rest.pop();
    }
    Some((a, a_rest, b_rest))
}
