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
    write(sheet, header)
        .map_err(|cause| Error::new(format!("cannot write {}: {cause}", sheet.file)))
}

fn write(sheet: &Sheet, header: bool) -> csv::Result<Vec<u8>> {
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
    for row in sheet.rows() {
        fields.clear();
        fields.extend(row.map(|field| match field {
            Field::Text(text) if !is_plain(&text) => as_text(&text).into(),
            field => field,
        }));
        writer.serialize(&fields)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
