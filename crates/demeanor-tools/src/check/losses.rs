//! What the saves of an earlier chart would lose in a later one.

use demeanor::{Adjustment, Chart, Diagnostic, Subject, tooling::ChartAccess};

use super::Finding;

/// A warning for each thing that a save from `old`, or a reload of it, can lose in `new`. There is
/// one error if such saves are refused.
pub fn losses(new: &Chart, old: &Chart) -> Vec<Finding> {
    match new.losses_from(old) {
        Ok(losses) => losses.iter().map(finding).collect(),
        Err(error) => {
            let refusal = |problem| Finding { code: "saves-refused", problem };
            error.diagnostics().iter().cloned().map(refusal).collect()
        }
    }
}

fn finding(loss: &Adjustment) -> Finding {
    let message = match loss.subject {
        Subject::Input => loss.to_string(),
        subject => format!("old saves lose the {subject} `{}`", loss.name),
    };
    let mut problem = Diagnostic::new(message).warning();
    if let Subject::State | Subject::Param | Subject::Field | Subject::Input = loss.subject {
        problem = problem.help("if it was renamed or moved, give its old name under `formerly`");
    }
    if let Subject::State | Subject::History | Subject::Timers | Subject::Tree = loss.subject {
        problem.state = Some(loss.name.clone());
    }
    Finding { code: "lost-from-saves", problem }
}
