//! Excel workbooks.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};
use demeanor::Diagnostic;
use rust_xlsxwriter::{Format, Workbook};

use super::{
    header::Header,
    number_format,
    sheet::{Sheet, place},
};

/// What a workbook may hold once it is unpacked, and once each cell has its own copy of its text.
const MOST_UNPACKED: usize = 128 << 20;

type Opened<'a> = Xlsx<Cursor<&'a [u8]>>;
type Chosen = (Sheet, Vec<Diagnostic>);

/// Every sheet, also hidden ones and those that hold a diagram.
pub(crate) fn sheet_names(bytes: &[u8]) -> Result<Vec<String>, Diagnostic> {
    if bytes.is_empty() { Ok(Vec::new()) } else { Ok(open(bytes)?.sheet_names()) }
}

fn open(bytes: &[u8]) -> Result<Opened<'_>, Diagnostic> {
    check_unpacked_size(bytes)?;
    Xlsx::new(Cursor::new(bytes)).map_err(unreadable)
}

pub(super) fn choose_sheet(bytes: &[u8], wanted: Option<&str>) -> Result<Chosen, Diagnostic> {
    let mut workbook = open(bytes)?;
    let listed = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    // A hidden sheet is read only by name.
    let listed = listed.filter(|it| it.visible == SheetVisible::Visible || wanted.is_some());
    let names: Vec<String> = listed.map(|sheet| sheet.name.clone()).collect();
    let mut room = MOST_UNPACKED;
    let is_stale = asks_to_be_calculated(bytes);
    if let Some(wanted) = wanted {
        let name = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
        let name = name.ok_or_else(|| {
            Diagnostic::unknown("sheet", wanted, names.iter().map(String::as_str))
        })?;
        return Ok((read_sheet(&mut workbook, name, is_stale, &mut room)?, Vec::new()));
    }
    let sheets = names.iter().map(|name| read_sheet(&mut workbook, name, is_stale, &mut room));
    let mut sheets = sheets.collect::<Result<Vec<_>, _>>()?;
    sheets.sort_by_cached_key(|sheet| {
        (!Header::find(sheet).is_some_and(|header| header.names_the_states), sheet.rows.is_empty())
    });
    let mut sheets = sheets.into_iter();
    let first = sheets.next().unwrap_or_default();
    let warnings = sheets.filter(|sheet| !sheet.rows.is_empty()).map(|other| {
        let [read, other] = [&first, &other].map(|sheet| sheet.name.as_deref().unwrap_or_default());
        let warning = Diagnostic::new(format!("the sheet `{read}` is read, and `{other}` is not"));
        warning.help("choose one with `--sheet`")
    });
    let warnings = warnings.collect();
    Ok((first, warnings))
}

/// Unpacks it once without keeping anything, since the sizes that it declares may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room = MOST_UNPACKED as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        if part.size() > room {
            return Err(too_large());
        }
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

/// A program that writes formulas cannot calculate them. It stores 0 for each, and sets this.
fn asks_to_be_calculated(bytes: &[u8]) -> bool {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok();
    let part = archive
        .as_mut()
        .and_then(|it| io::read_to_string(it.by_name("xl/workbook.xml").ok()?).ok());
    part.is_some_and(|it| {
        ["\"1\"", "\"true\""].iter().any(|yes| it.contains(&format!("fullCalcOnLoad={yes}")))
    })
}

fn read_sheet(
    workbook: &mut Opened,
    name: &str,
    is_stale: bool,
    room: &mut usize,
) -> Result<Sheet, Diagnostic> {
    let mut sheet = Sheet { name: Some(name.to_owned()), ..Sheet::default() };
    let from_one = |(row, column): (u32, u32)| (row.saturating_add(1), column.saturating_add(1));
    let mut set = |position, shown: Result<String, Diagnostic>| {
        let (row, column) = from_one(position);
        let text = shown.unwrap_or_else(|problem| {
            sheet.unreadable.insert(place(row, column), problem);
            "#VALUE!".to_owned()
        });
        *room = room.checked_sub(text.len() + 32).ok_or_else(too_large)?;
        sheet.set(row, column, &text);
        Ok::<(), Diagnostic>(())
    };
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
        set(cell.get_position(), shown(cell.get_value(), cells.styles().get(style)))?;
    }
    drop(cells);

    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        let has_no_result =
            cell.value == DataRef::Empty || is_stale && cell.value == DataRef::Float(0.0);
        if cell.formula.is_some() && has_no_result {
            let problem = Diagnostic::new("this cell's formula was never calculated");
            set(cell.pos, Err(problem.help("open the workbook in a spreadsheet, and save it")))?;
        }
    }
    drop(cells);
    let last_column =
        sheet.rows.values().filter_map(|cells| cells.keys().next_back()).max().copied();
    for range in workbook.merge_cells_by_sheet_name(name).map_err(unreadable)? {
        sheet.merge(from_one(range.start), from_one(range.end), last_column.unwrap_or_default());
    }
    Ok(sheet)
}

/// What a cell shows. It is an `Err` if no key could mean that.
fn shown(value: &DataRef, style: Option<&Style>) -> Result<String, Diagnostic> {
    let format = style.and_then(|style| style.number_format.as_ref());
    let number = |number: f64| {
        number_format::shown(number, format.map_or("", |it| &it.format_code)).map_err(|unit| {
            let problem = Diagnostic::new(format!(
                "this cell shows the unit `{unit}`, which a chart does not have"
            ));
            problem.help("give it a plain number format; times may show `s`, `ms` or `%`")
        })
    };
    let text = match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::Int(value) => number(*value as f64)?,
        DataRef::Float(value) => number(*value)?,
        DataRef::Error(error) => {
            let help = "correct its formula; text that starts with `=` needs the format Text";
            return Err(Diagnostic::new(format!("this cell holds the error {error}")).help(help));
        }
        _ => {
            let problem = Diagnostic::new("this cell holds a date or a time");
            return Err(problem.help("format it as text, and type it again"));
        }
    };
    if style.and_then(|it| it.font.as_ref()).is_some_and(|font| font.strikethrough)
        && !text.trim().is_empty()
    {
        let problem = Diagnostic::new(format!("`{text}` is struck through"));
        return Err(problem.help("delete it, or start its row with `#`"));
    }
    Ok(text)
}

fn unreadable(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read the workbook: {error}")).help("save it again as `.xlsx`")
}

fn too_large() -> Diagnostic {
    Diagnostic::new(format!(
        "the workbook unpacks to more than the limit of {} MiB",
        MOST_UNPACKED >> 20
    ))
}

pub(crate) fn write_workbook(grid: &[Vec<String>]) -> Result<Vec<u8>, Diagnostic> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    // As text, what is typed in later stays as it is typed.
    let text = Format::new().set_num_format("@");
    let heading = text.clone().set_bold().set_background_color(0x00E8_ECF2);
    for (row, cells) in (0..).zip(grid) {
        for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            let written = sheet.write_string_with_format(
                row,
                column,
                cell,
                if row == 0 { &heading } else { &text },
            );
            written.map_err(|error| {
                let problem = format!(
                    "a workbook cannot hold `{}` in row {}: {error}",
                    grid[0][usize::from(column)],
                    row + 1
                );
                Diagnostic::new(problem).help("write `.csv` or `.yaml`")
            })?;
        }
    }
    let last_column = grid[0].len() as u16 - 1;
    let dressed = sheet.set_name("States").and_then(|it| it.set_freeze_panes(1, 0));
    let dressed = dressed.and_then(|it| it.set_column_range_format(0, last_column, &text));
    let dressed = dressed.map(|sheet| _ = sheet.set_autofit_max_width(420).autofit());
    dressed
        .and_then(|()| workbook.save_to_buffer())
        .map_err(|error| Diagnostic::new(error.to_string()))
}
