use demeanor::{Diagnostic, Place, limits};

/// Collects problems, so that several are reported at once.
#[derive(Default)]
pub(crate) struct Problems {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Problems {
    pub fn push(&mut self, problem: Diagnostic) {
        if !self.is_full() {
            self.errors.push(problem);
        }
    }

    pub fn warn(&mut self, problem: Diagnostic) {
        if self.warnings.len() < limits::DIAGNOSTICS {
            self.warnings.push(problem);
        }
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= limits::DIAGNOSTICS
    }

    pub fn has_error_at(&self, place: Option<Place>) -> bool {
        self.errors.iter().any(|problem| problem.place == place)
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    /// Fails with the errors so far.
    pub fn check(&mut self) -> Result<(), Vec<Diagnostic>> {
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }

    /// Fails with the errors, or else gives `value`.
    pub fn or<T>(mut self, value: T) -> Result<T, Vec<Diagnostic>> {
        self.check().map(|()| value)
    }
}
