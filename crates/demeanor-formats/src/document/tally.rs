//! Limits the values in a file. Each takes hundreds of bytes on its way to a chart, and may be two in the file.

use demeanor::Diagnostic;

const MOST_VALUES: usize = 2_000_000;
const MOST_ITEMS: usize = 100_000;

#[derive(Default)]
pub(crate) struct Tally(usize);

impl Tally {
    /// Counts more values, which make a list of this length.
    pub fn add(&mut self, values: usize, length: usize) -> Result<(), Diagnostic> {
        self.0 += values;
        if length > MOST_ITEMS {
            let problem = Diagnostic::new(format!("a list has at most {MOST_ITEMS} items"));
            Err(problem.help("let one action of the game do the work of many"))
        } else if self.0 > MOST_VALUES {
            let problem =
                Diagnostic::new(format!("a file has at most {MOST_VALUES} keys and values"));
            Err(problem.help("split the chart into several machines"))
        } else {
            Ok(())
        }
    }
}
