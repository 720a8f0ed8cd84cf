//! A CSV file as a grid of cells, each of which knows its place.

use std::sync::Arc;

use crate::language::diagnostic::{Error, Result};
use crate::language::origin::{Origin, Source};
use crate::language::text::{fold, plain_sign};

pub type Line = Vec<Origin>;

/// Without its empty rows and columns. Every line is as long as the longest.
pub struct Sheet(pub Vec<Line>);

impl Sheet {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let source =
            Arc::new(Source { name: name.into(), text, locate: |_, byte| Some(byte as usize) });
        // The right separator is the one that splits the most lines alike. The last wins a tie.
        let readings = [b',', b';', b'\t'].map(|separator| (separator, lines(&source, separator)));
        let fit = |(_, lines): &(u8, Vec<Line>)| {
            let alike = lines.chunk_by(|a, b| a.len() == b.len()).filter(|run| run[0].len() > 1);
            alike.map(|run| run.len()).max()
        };
        let (separator, mut lines) = readings.into_iter().max_by_key(fit).unwrap_or_default();
        // Some programs name the separator on a first line.
        lines.retain(|line| !line[0].text().starts_with("sep="));
        let width = lines.iter().map(Vec::len).max().unwrap_or(0);
        if width * lines.len() > 1 << 20 {
            return Err(Error::new(format!("{name} is past the limit of a million cells"))
                .help("delete the rows and columns that are not part of the table"));
        }
        lines.iter_mut().for_each(|line| line.resize(width, line[line.len() - 1].reworded("")));
        let is_used: Vec<bool> =
            (0..width).map(|column| lines.iter().any(|line| is_filled(&line[column]))).collect();
        for line in &mut lines {
            let mut used = is_used.iter();
            line.retain(|_| used.next() == Some(&true));
        }
        if separator == b';' {
            lines.iter().flatten().try_for_each(check_comma)?;
        }
        Ok(Sheet(lines))
    }
}

pub fn is_filled(cell: &Origin) -> bool {
    !cell.text().is_empty()
}

fn lines(source: &Arc<Source>, separator: u8) -> Vec<Line> {
    let text = &source.text;
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let cells = |record: csv::StringRecord| {
        let mut start = record.position().map_or(0, |it| it.byte() as usize);
        let cell = |raw: &str| {
            let content = plain(raw);
            let sought = content.split('"').next().unwrap_or_default();
            let own = start + text.get(start..).and_then(|rest| rest.find(sought)).unwrap_or(0);
            start = (own + sought.len()).max(start + raw.len() + 1).min(text.len());
            Origin::new(source, own as u32, content)
        };
        record.iter().map(cell).collect::<Line>()
    };
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.map(cells).filter(|line| line.iter().any(is_filled)).collect()
}

/// Without its padding, or the marks with which a spreadsheet is told that it is text.
fn plain(cell: &str) -> &str {
    let cell = cell.trim_matches(|c| matches!(plain_sign(c), ' ' | '\n'));
    let quoted = cell.trim_start_matches('=').strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    quoted.or(cell.strip_prefix('\'')).unwrap_or(cell).trim()
}

/// Semicolons are the mark of a spreadsheet that writes decimals with a comma.
fn check_comma(cell: &Origin) -> Result<()> {
    let Some((before, after)) = cell.text().split_once(',') else { return Ok(()) };
    let whole = before.trim_start_matches(|c: char| !c.is_alphanumeric());
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    if digits == 3 && !whole.is_empty() && whole.bytes().all(|it| it.is_ascii_digit()) {
        let error = cell.error("this comma could be a decimal point or a mark for thousands");
        return Err(error.help(format!("write `{before}.{after}` or `{before}{after}`")));
    }
    Ok(())
}

/// Spreadsheets turn a range such as `2-3` into a date, and it cannot be turned back.
pub fn check_not_a_date(cell: &Origin) -> Result<()> {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let text = fold(cell.text());
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let is_month = |part: &str| part.len() > 2 && MONTHS.iter().any(|it| it.starts_with(part));
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_date = match first_word.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [a, b, c] => is_number(a) && !b.is_empty() && is_number(c),
        [a, b] if is_number(a) && is_number(b) => first_word.contains('/'),
        [a, b] => {
            let is_word = |part: &str| part.len() > 2 && part.chars().all(char::is_alphabetic);
            (is_number(a) && is_word(b)) || (is_word(a) && is_number(b))
        }
        _ => false,
    };
    let words: Vec<&str> = text.split([' ', '.', ',']).filter(|it| !it.is_empty()).collect();
    let is_spelt =
        words.iter().any(|it| is_month(it)) && words.iter().all(|it| is_month(it) || is_number(it));
    if is_date || is_spelt {
        let error =
            cell.error(format!("`{}` is a date: the spreadsheet has changed a range", cell.text()));
        return Err(error
            .help("format the column as text and type the range again, or write it like `2..3`"));
    }
    Ok(())
}
