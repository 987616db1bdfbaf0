//! A table for a document.

pub(crate) fn write_markdown(grid: &[Vec<String>]) -> Vec<u8> {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut lines: Vec<String> =
        grid.iter().map(|row| line(row.iter().map(|it| escaped(it)).collect())).collect();
    lines.insert(1, line(vec!["---".to_owned(); grid[0].len()]));
    lines.concat().into_bytes()
}

/// Escapes only what could be markup, so that the file can be read as it is too.
fn escaped(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let escape = |(at, &letter): (usize, &char)| {
        let around =
            [at.checked_sub(1).map(|before| letters[before]), letters.get(at + 1).copied()];
        let is_between = |test: fn(char) -> bool| around.iter().all(|it| it.is_some_and(test));
        match letter {
            '_' if is_between(char::is_alphanumeric) => "_".to_owned(),
            '*' if is_between(char::is_whitespace) => "*".to_owned(),
            '<' if matches!(around[1], Some(' ' | '=')) => "<".to_owned(),
            '<' => "&lt;".to_owned(),
            '&' => "&amp;".to_owned(),
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => format!("\\{letter}"),
            _ if letter.is_control() => " ".to_owned(),
            _ => letter.to_string(),
        }
    };
    letters.iter().enumerate().map(escape).collect()
}
