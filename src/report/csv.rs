//! Sheets as CSV that a spreadsheet opens safely.

use crate::answer::sheet::{Field, Sheet};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;

/// A spreadsheet would run text that starts with one of these as a formula.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, harmless(text))
}

/// With `header`, it starts with the byte-order mark that Excel needs to read UTF-8.
pub fn bytes(sheet: &Sheet, header: bool) -> Result<Vec<u8>> {
    pieces(sheet, header).collect::<Result<Vec<_>>>().map(|pieces| pieces.concat())
}

/// The same bytes, a few at a time.
pub fn pieces(sheet: &Sheet, header: bool) -> impl Iterator<Item = Result<Vec<u8>>> {
    const ROWS: usize = 1 << 15;
    let (mut rows, mut is_first) = (sheet.rows().peekable(), true);
    std::iter::from_fn(move || {
        let is_first = std::mem::take(&mut is_first);
        let piece = (is_first || rows.peek().is_some())
            .then(|| write(sheet, rows.by_ref().take(ROWS), header && is_first))?;
        Some(piece.map_err(|cause| Error::new(format!("cannot write {}: {cause}", sheet.file))))
    })
}

fn write<'a>(
    sheet: &Sheet,
    rows: impl Iterator<Item = Vec<Field<'a>>>,
    header: bool,
) -> csv::Result<Vec<u8>> {
    let start = if header { "\u{feff}".into() } else { Vec::new() };
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(start);
    if header {
        writer.write_record(sheet.header.iter().map(|name| as_text(name)))?;
    }
    let is_plain = |text: &str| {
        text.starts_with(char::is_alphanumeric)
            && text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
    };
    let mut fields = Vec::new();
    for row in rows {
        fields.clear();
        fields.extend(row.into_iter().map(|field| match field {
            Field::Text(text) if !is_plain(&text) => as_text(&text).into(),
            field => field,
        }));
        writer.serialize(&fields)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
