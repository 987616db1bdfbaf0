//! What states and parameters are called.

use std::collections::HashMap;

/// Whether an expression can have it as it is.
pub(super) fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !["and", "or", "not", "true", "false", "event"].contains(&&*name.to_lowercase())
}

/// A parameter's name as an expression writes it.
pub(super) fn written(name: &str) -> String {
    if name.is_ascii() && is_word(name) { name.to_owned() } else { format!("`{name}`") }
}

/// Makes names fit for states, and different from each other.
#[derive(Default)]
pub(super) struct Namer(HashMap<String, usize>);

impl Namer {
    pub fn unique(&mut self, name: &str) -> String {
        let name =
            if name.is_empty() { "Unnamed".to_owned() } else { name.replace(['/', '`'], "_") };
        loop {
            let count = self.0.entry(name.clone()).or_default();
            *count += 1;
            let candidate = if *count == 1 { return name } else { format!("{name} {count}") };
            if !self.0.contains_key(&candidate) {
                self.0.insert(candidate.clone(), 1);
                return candidate;
            }
        }
    }
}
