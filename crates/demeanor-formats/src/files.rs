//! Charts on disk.

use std::{fs, io, io::Write, path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, Diagnostic};

use crate::{FileError, Format, ReadOptions, Source, read::read_bytes, table};

/// Reads a chart file and compiles it. The extension gives the format.
pub fn load(path: impl AsRef<Path>) -> Result<Arc<Chart>, FileError> {
    Source::open_with(&path, &ReadOptions::default())?.chart(Format::of(&path)?)
}

/// Reads a chart file without compiling it, so that it can be changed first.
pub fn read(path: impl AsRef<Path>) -> Result<ChartDef, FileError> {
    Source::open_with(&path, &ReadOptions::default())?.def(Format::of(&path)?)
}

/// Writes a chart file. The extension gives the format.
///
/// It refuses to replace a read-only file, or a workbook that has several sheets.
pub fn write(path: impl AsRef<Path>, def: &ChartDef) -> Result<(), FileError> {
    let path = path.as_ref();
    let refuse = |problem| FileError::about(path, problem);
    let contents = Format::of(path)?.write(def).map_err(refuse)?;
    check_sheets(path).map_err(|problem| refuse(problem.help("write another file")))?;
    write_atomically(path, contents)
}

/// Replaces a file in one step, so that a crash leaves either the old contents or the new. It
/// refuses to replace a read-only file.
pub fn write_atomically(
    path: impl AsRef<Path>,
    contents: impl AsRef<[u8]>,
) -> Result<(), FileError> {
    let path = path.as_ref();
    check_writable(path).map_err(|problem| FileError::about(path, problem))?;
    overwrite(path, contents.as_ref())
}

/// A rename would replace a read-only file, since it asks only the folder.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    match fs::metadata(path).is_ok_and(|old| old.permissions().readonly()) {
        true => Err(Diagnostic::new("the file is read-only")),
        false => Ok(()),
    }
}

/// A chart is written as a workbook of one sheet, so others would be lost.
pub fn check_sheets(path: &Path) -> Result<(), Diagnostic> {
    if !path.is_file() || !matches!(Format::of(path), Ok(Format::Xlsx)) {
        return Ok(());
    }
    let bytes = read_bytes(path, crate::MAX_FILE_BYTES);
    let unreadable = |_| Diagnostic::new("the workbook cannot be read, and would be lost");
    match table::sheet_names(&bytes.map_err(unreadable)?)?.as_slice() {
        [] | [_] => Ok(()),
        names => Err(Diagnostic::new(format!(
            "this would replace all the sheets of the workbook: `{}`",
            names.join("`, `")
        ))),
    }
}

/// Like [`write_atomically`], whatever the file is.
pub fn overwrite(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    replace(path, contents).map_err(|error| {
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
