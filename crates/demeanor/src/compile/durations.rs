//! Compiles durations: fixed ones, random ranges, expressions and shares of a clip.

use super::Compiler;
use crate::{
    chart::{Drawn, Duration, Length, Lock},
    def::Text,
    error::Diagnostic,
    time::{self, Nanos},
    value::Type,
};

impl Compiler {
    /// A duration that belongs to the current state, and is evaluated on its entry.
    pub(super) fn length(
        &mut self,
        role: impl FnOnce() -> String,
        text: &Text,
    ) -> Result<Length, Diagnostic> {
        Ok(match self.duration(text)? {
            Duration::Fixed(length) => Length::Fixed(length),
            duration => {
                let cell = self.new_cell();
                self.current().drawn.push(Drawn {
                    cell,
                    duration,
                    label: format!("{}: {text}", role()),
                });
                Length::Drawn(cell)
            }
        })
    }

    pub(super) fn lock(&mut self, text: &Text) -> Result<Lock, Diagnostic> {
        match text.length().map_or_else(|| self.expression(text).ok(), |_| None) {
            Some(typed) if typed.ty == Type::Bool => Ok(Lock::While(typed.expr)),
            _ => self.length(|| "lock".to_owned(), text).map(Lock::For),
        }
    }

    pub(super) fn duration(&mut self, text: &Text) -> Result<Duration, Diagnostic> {
        if let Some(Ok(length)) = text.length() {
            return Ok(Duration::Fixed(length));
        }
        let Some(dots) = text.find("..").filter(|_| self.expression(text).is_err()) else {
            return self.single_duration(text);
        };
        let low = self.single_duration(&text.part(0..dots))?;
        let high = self.single_duration(&text.part(dots + 2..text.len()))?;
        if matches!((&low, &high), (Duration::Fixed(low), Duration::Fixed(high)) if low > high) {
            let problem = text.problem(format!("the range `{text}` runs backwards"));
            return Err(
                problem.help("put the shorter first, and give each its unit: `100ms..300ms`")
            );
        }
        self.is_random = true;
        Ok(Duration::Between(Box::new([low, high])))
    }

    fn single_duration(&mut self, text: &Text) -> Result<Duration, Diagnostic> {
        if let Some(length) = text.length() {
            return length.map(Duration::Fixed).map_err(|problem| problem.at(text.place()));
        }
        if let Some(percent) = text.trim_end().strip_suffix('%') {
            return self.share(text, percent);
        }
        let typed = self.expression(text).map_err(|problem| {
            let is_misspelt = !text.contains(['+', '*', '/', '('])
                && text.starts_with(|c: char| c.is_ascii_digit());
            match is_misspelt {
                true => {
                    text.problem(format!("`{text}` is not a duration")).help(time::HOW_TO_WRITE)
                }
                false => problem,
            }
        })?;
        let typed = typed
            .into_number()
            .map_err(|problem| problem.at(text.place()).help(time::HOW_TO_WRITE))?;
        Ok(Duration::Seconds(typed.expr, typed.ty))
    }
}

/// The length that `text` spells, where `what` takes no other kind of duration.
pub(super) fn fixed(what: &str, text: &Text) -> Result<Nanos, Diagnostic> {
    let problem =
        || Diagnostic::new(format!("{what} is a fixed duration")).help(time::HOW_TO_WRITE);
    text.length().unwrap_or_else(|| Err(problem())).map_err(|problem| problem.at(text.place()))
}
