//! Keeps the command's output from destroying other work.

use std::path::Path;

use demeanor::Diagnostic;
use demeanor_formats::FileError;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Overwrite {
    /// Replace a file even if it is read-only, or holds something that would be lost
    #[arg(long)]
    force: bool,
}

impl Overwrite {
    /// `check` is asked about a file that has contents, and says what would be lost of it.
    pub fn write(
        self,
        path: &Path,
        contents: &[u8],
        check: impl FnOnce() -> Result<(), Diagnostic>,
    ) -> Result<(), FileError> {
        if !self.force {
            let has_contents = path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0);
            let verdict = demeanor_formats::tooling::check_writable(path)
                .and_then(|()| if has_contents { check() } else { Ok(()) });
            verdict.map_err(|problem| {
                FileError::about(path, problem.help("write another file, or give `--force`"))
            })?;
        }
        demeanor_formats::tooling::overwrite(path, contents)
    }
}

/// The verdict on a file that may only be replaced if it is an earlier output of some kind.
pub fn must_be(kind: &str, is_of_kind: bool) -> Result<(), Diagnostic> {
    let problem = || Diagnostic::new(format!("this would overwrite a file that is not {kind}"));
    if is_of_kind { Ok(()) } else { Err(problem()) }
}
