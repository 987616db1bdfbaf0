//! Files with commas, semicolons, tabs or bars between the cells.

use demeanor::Diagnostic;

use super::{
    header::Header,
    sheet::{Sheet, looks_like_formula, place},
};

/// Enough rows to find the header in.
const SAMPLE: usize = 200;

pub(crate) fn read_csv(text: &str) -> Sheet {
    // The reader skips empty lines, which have to count as rows.
    let text = text.split('\n').map(|line| if line.is_empty() { " " } else { line });
    let text = text.collect::<Vec<_>>().join("\n");
    // A Chinese keyboard's comma parts the cells only where it parts the headings.
    let narrowed = text.replace('，', ",");
    let ways = [(&narrowed, b','), (&text, b'|'), (&text, b';'), (&text, b'\t'), (&text, b',')];
    let fitness = |&(text, delimiter): &(&String, u8)| {
        Header::find(&parse(text, delimiter, SAMPLE)).map(|it| it.fitness)
    };
    let (text, delimiter) = ways.into_iter().max_by_key(fitness).unwrap_or((&text, b','));
    parse(text, delimiter, usize::MAX)
}

fn parse(text: &str, delimiter: u8, rows: usize) -> Sheet {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut sheet = Sheet { has_decimal_commas: delimiter == b';', ..Sheet::default() };
    let mut last = (0, 0, 0);
    for (row, record) in (1..).zip(reader.into_records().flatten().take(rows)) {
        for (column, field) in (1..).zip(record.iter().map(str::trim)) {
            let guarded = field.strip_prefix('\'').filter(|rest| looks_like_formula(rest));
            sheet.set(row, column, guarded.unwrap_or(field));
        }
        last =
            (row, record.len() as u32, record.position().map_or(0, |start| start.byte() as usize));
    }
    // An open quote swallows the rest of the file into one cell.
    let (row, column, start) = last;
    let rest = text.get(start..).unwrap_or_default();
    if rest.matches('"').count() % 2 == 1 && rest.trim_end().contains('\n') {
        let problem = Diagnostic::new("a quote opens here and is never closed");
        sheet.flaw = Some(problem.at(place(row, column)).help("close it, or remove it"));
    }
    sheet
}

pub(crate) fn write_csv(grid: &[Vec<String>]) -> Result<Vec<u8>, Diagnostic> {
    // Excel takes a file without the mark for the computer's own encoding.
    let is_ascii = grid.iter().flatten().all(|cell| cell.is_ascii());
    let mut writer = csv::Writer::from_writer(Vec::from(if is_ascii { "" } else { "\u{feff}" }));
    let guarded =
        |cell: &String| if looks_like_formula(cell) { format!("'{cell}") } else { cell.clone() };
    let written = grid.iter().try_for_each(|row| writer.write_record(row.iter().map(guarded)));
    written.map_err(|error| Diagnostic::new(error.to_string()))?;
    writer.into_inner().map_err(|error| Diagnostic::new(error.to_string()))
}
