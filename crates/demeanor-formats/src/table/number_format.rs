//! What a workbook's number format makes of a number, by ECMA-376, part 1, 18.8.31.

use super::numbers::time;

/// The number with the unit that its format shows, or else a unit that no chart has. The digits
/// that a format rounds away are kept.
pub(super) fn shown(number: f64, code: &str) -> Result<String, String> {
    let sections = sections(code);
    let position = if number < 0.0 { 1 } else { 2 * usize::from(number == 0.0) };
    let section = sections.get(position).filter(|it| it.has_digits).unwrap_or(&sections[0]);
    let scaled = number * 100_f64.powi(section.percents) / 1000_f64.powi(section.thousands);
    // A spreadsheet shows 15 digits, and what lies beyond them is noise.
    let digits = format!("{scaled:.14e}").parse::<f64>().unwrap_or(scaled).to_string();
    let words = section.words.trim_matches(|c: char| c.is_whitespace() || "()-+".contains(c));
    match words {
        "" | "%" => Ok(digits + words),
        _ => time(&format!("{}{words}", digits.trim_start_matches('-')))
            .filter(|_| number >= 0.0)
            .ok_or_else(|| words.to_owned()),
    }
}

/// The format of positive numbers, of negative ones, of zero, or of text.
#[derive(Default)]
struct Section {
    /// What it shows beside the digits.
    words: String,
    /// Each `%` outside quotes multiplies by 100.
    percents: i32,
    /// Each comma after the last digit divides by 1,000.
    thousands: i32,
    has_digits: bool,
}

fn sections(code: &str) -> Vec<Section> {
    let code = code.replace("General", "0").replace("GENERAL", "0").replace("G/通用格式", "0");
    let (mut all, mut section, mut letters) = (Vec::new(), Section::default(), code.chars());
    while let Some(letter) = letters.next() {
        match letter {
            ';' => all.push(std::mem::take(&mut section)),
            '"' => section.words.extend(letters.by_ref().take_while(|&c| c != '"')),
            '\\' => section.words.extend(letters.next()),
            // A colour, a condition or a locale; then padding.
            '[' => _ = letters.find(|&c| c == ']'),
            '_' | '*' => _ = letters.next(),
            '0' | '#' | '?' | '@' => (section.has_digits, section.thousands) = (true, 0),
            ',' => section.thousands += i32::from(section.has_digits),
            '%' => {
                section.percents += 1;
                section.words.push('%');
            }
            'E' | 'e' if letters.as_str().starts_with(['+', '-']) => _ = letters.next(),
            '.' | '/' | '1'..='9' => {}
            _ => section.words.push(letter),
        }
    }
    all.push(section);
    all
}
