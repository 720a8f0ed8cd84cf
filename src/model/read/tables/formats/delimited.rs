//! Cells separated by commas, semicolons or tabs.

use std::sync::Arc;

use crate::language::diagnostic::Result;
use crate::language::origin::{Origin, Source};
use crate::model::read::tables::sheet::{Line, Sheet, filled, unpadded};

pub fn sheet(name: &str, text: &str) -> Result<Sheet> {
    // Old Macs end a line with `\r` alone. Every byte keeps its place.
    let source =
        Source::new(name, if text.contains('\n') { text.into() } else { text.replace('\r', "\n") });
    let separator = separator(&source);
    let mut lines = lines(&source, separator);
    // Some programs name the separator on a first line.
    lines.retain(|line| !line[0].text().starts_with("sep="));
    Ok(Sheet { has_decimal_commas: separator == b';', ..Sheet::new(name, lines)? })
}

/// The one that splits the most lines alike. The last wins a tie.
fn separator(source: &Arc<Source>) -> u8 {
    let fit = |&separator: &u8| {
        let lines = lines(source, separator);
        let alike = lines.chunk_by(|a, b| a.len() == b.len()).filter(|run| run[0].len() > 1);
        alike.map(|run| run.len()).max()
    };
    [b',', b';', b'\t'].into_iter().max_by_key(fit).unwrap_or(b',')
}

fn lines(source: &Arc<Source>, separator: u8) -> Vec<Line> {
    let text = &source.text;
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let cells = |record: csv::StringRecord| {
        let start = record.position().map_or(0, |it| it.byte() as usize);
        let mut start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let cell = |raw: &str| {
            let own = start;
            start = (end_of_cell(text, own, separator) + 1).min(text.len());
            Origin::new(source, own, &unpadded(raw).replace("\r\n", "\n"))
        };
        record.iter().map(cell).collect::<Line>()
    };
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.map(cells).filter(|line| filled(line) > 0).collect()
}

/// The csv crate gives the place of a record, but not of its cells.
fn end_of_cell(text: &str, start: usize, separator: u8) -> usize {
    let bytes = &text.as_bytes()[start..];
    let mut is_quoted = false;
    let ends = |&byte: &u8| {
        is_quoted ^= byte == b'"' && bytes[0] == b'"';
        !is_quoted && [separator, b'\r', b'\n'].contains(&byte)
    };
    start + bytes.iter().position(ends).unwrap_or(bytes.len())
}

pub fn with_cell(text: &str, byte: usize, new: &str) -> Option<String> {
    let separator = separator(&Source::new("", text));
    let old = text.get(byte..end_of_cell(text, byte, separator))?;
    let cell = match old.starts_with('"') || new.contains([separator.into(), '"', '\n']) {
        true => format!("\"{}\"", new.replace('"', "\"\"")),
        false => old.replacen(old.trim(), new, 1),
    };
    Some(format!("{}{cell}{}", &text[..byte], &text[byte + old.len()..]))
}
