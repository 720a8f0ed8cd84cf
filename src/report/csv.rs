//! Sheets as CSV that a spreadsheet opens safely.

use crate::answer::sheet::{Field, Sheet};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;

/// A spreadsheet would run text that starts with one of these as a formula.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, harmless(text))
}

/// Where a comma marks decimals, a spreadsheet reads `436.859` as 436859. It leaves `436.8590` alone.
fn looks_like_thousands(number: f64) -> bool {
    let has_places = |scale: f64| (number * scale).round() / scale == number;
    number.abs() < 1e12 && has_places(1e3) && !has_places(1e2)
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
    sheet: &'a Sheet,
    rows: impl Iterator<Item = Vec<Field<'a>>>,
    header: bool,
) -> csv::Result<Vec<u8>> {
    let start = if header { "\u{feff}".into() } else { Vec::new() };
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(start);
    if header {
        let coin = sheet.coin.as_ref().map(|_| {
            if sheet.header.iter().any(|name| name == "coin") { "money coin" } else { "coin" }
        });
        writer.write_record(sheet.header.iter().map(String::as_str).chain(coin).map(as_text))?;
    }
    let is_plain = |text: &str| {
        text.starts_with(char::is_alphanumeric)
            && text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
    };
    let mut fields = Vec::new();
    for row in rows {
        fields.clear();
        fields.extend(row.into_iter().chain(sheet.coin.as_deref().map(Field::from)).map(|field| {
            match field {
                Field::Real(number) if looks_like_thousands(number) => format!("{number}0").into(),
                Field::Text(text) if !is_plain(&text) => as_text(&text).into(),
                field => field,
            }
        }));
        writer.serialize(&fields)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
