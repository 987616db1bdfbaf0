//! Charts on disk.

use std::{fs, io, io::Write, path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, Diagnostic};

use crate::{FileError, Format, Source};

/// Reads a chart file and compiles it. The extension gives the format.
pub fn load(path: impl AsRef<Path>) -> Result<Arc<Chart>, FileError> {
    Source::open(&path)?.chart(Format::of(&path)?)
}

/// Reads a chart file without compiling it, so that it can be changed first.
pub fn read(path: impl AsRef<Path>) -> Result<ChartDef, FileError> {
    Source::open(&path)?.def(Format::of(&path)?)
}

/// Writes a chart file. The extension gives the format.
pub fn write(path: impl AsRef<Path>, def: &ChartDef) -> Result<(), FileError> {
    let path = path.as_ref();
    let contents =
        Format::of(path)?.write(def).map_err(|problem| FileError::about(path, problem))?;
    write_atomically(path, contents)
}

/// Replaces a file in one step, so that a crash leaves either the old contents or the new.
pub fn write_atomically(
    path: impl AsRef<Path>,
    contents: impl AsRef<[u8]>,
) -> Result<(), FileError> {
    let path = path.as_ref();
    replace(path, contents.as_ref()).map_err(|error| {
        FileError::about(path, Diagnostic::new(format!("cannot write the file: {}", error.kind())))
    })
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Writes through a link rather than over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    // Created as any other file is, where `tempfile` by itself would make it private.
    let create = |name: &Path| fs::File::create_new(name);
    let mut file =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new(".")), create)?;
    file.write_all(contents)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
