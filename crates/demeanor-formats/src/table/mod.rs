//! State tables: one transition in each row, or a matrix.
//!
//! A file becomes a [`Sheet`], the sheet becomes rows of keys and values, and the rows become the
//! nodes of a YAML document. So a table can hold every key, and the keys are read in one place.

mod cell;
mod csv_file;
mod header;
mod markdown;
mod matrix;
mod rows;
mod sheet;
mod trigger;
mod workbook;
mod write;

pub(crate) use csv_file::{has_chinese_header, read_csv, write_csv};
use demeanor::{ChartDef, Diagnostic};
use header::Header;
pub(crate) use markdown::write_markdown;
pub(crate) use sheet::Sheet;
pub(crate) use workbook::{read_workbook, sheet_names, write_workbook};
pub(crate) use write::grid;

use crate::{document, problems::Problems};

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
    def.infer_params();
    def.warnings = warnings;
    problems.or(def)
}
