//! State tables: one transition in each row, or a matrix.
//!
//! A file becomes a [`Sheet`], the sheet becomes rows of keys and values, and the rows become the
//! nodes of a YAML document. So a table can hold every key, and the keys are read in one place.

mod cell;
#[cfg(feature = "csv")]
mod csv_file;
mod header;
mod markdown;
mod matrix;
mod rows;
mod sheet;
mod trigger;
#[cfg(feature = "xlsx")]
mod workbook;
mod write;

pub(crate) use csv_file::{has_chinese_header, read_csv, write_csv};
use demeanor::{ChartDef, Diagnostic};
use header::Header;
pub(crate) use markdown::write_markdown;
pub(crate) use sheet::Sheet;
pub(crate) use workbook::{sheet_names, write_workbook};
pub(crate) use write::grid;

#[cfg(not(feature = "csv"))]
use crate::left_out::csv_file;
#[cfg(not(feature = "xlsx"))]
use crate::left_out::workbook;
use crate::{document, problems::Problems};

/// The sheet that was asked for, or else the first with a state table, and warnings. `None` if the
/// bytes are no workbook.
pub(crate) fn read_workbook(
    bytes: &[u8],
    wanted: Option<&str>,
) -> Option<Result<(Sheet, Vec<Diagnostic>), Diagnostic>> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let problem = Diagnostic::new("this is an old `.xls` workbook, or one with a password");
        return Some(Err(problem.help("save it as `.xlsx`, without a password")));
    }
    bytes.starts_with(b"PK\x03\x04").then(|| workbook::choose_sheet(bytes, wanted))
}

pub(crate) fn read(sheet: &Sheet) -> Result<ChartDef, Vec<Diagnostic>> {
    if let Some(problem) = &sheet.flaw {
        return Err(vec![problem.clone()]);
    }
    let header = Header::find(sheet).ok_or_else(|| {
        let problem = Diagnostic::new("the table has no header").at(sheet.first_place());
        vec![problem.help("name the columns in a row: `state`, `on`, `if`, `do` and `to`")]
    })?;
    let (mut problems, mut warnings) = (Problems::default(), Vec::new());
    let rows = match header.is_matrix {
        true => matrix::rows(sheet, &header, &mut problems),
        false => header.rows(sheet, &mut problems, &mut warnings),
    };
    let node = rows::document(rows, sheet.has_decimal_commas, &mut problems, &mut warnings);
    let mut def = document::read_node(&node, &mut problems);
    demeanor::tooling::infer_params(&mut def);
    def.warnings = warnings;
    problems.or(def)
}
