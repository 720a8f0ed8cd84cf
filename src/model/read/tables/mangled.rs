//! Refuses cells that a spreadsheet has corrupted, such as the range `2-3` saved as a date.

use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::span::{Span, table_key};
use crate::language::text::fold;

const MONTHS: &str =
    "january february march april may june july august september october november december";

fn is_number(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit())
}

fn is_month(part: &str) -> bool {
    part.len() > 2 && MONTHS.split(' ').any(|month| month.starts_with(part))
}

/// `01/03/26`, `2026-03-01` or `2-Mar`.
fn is_date(text: &str) -> bool {
    let words: Vec<&str> =
        text.split([' ', '.', ',', '-', '/']).filter(|it| !it.is_empty()).collect();
    let first_word: Vec<&str> =
        text.split([' ', 't']).next().unwrap_or_default().split(['-', '/', '.']).collect();
    let is_in_figures = matches!(first_word[..], [_, month, _] if month.len() < 3)
        && first_word.iter().all(|it| is_number(it));
    let is_spelt = words.len() > 1
        && words.iter().any(|it| is_month(it))
        && words.iter().all(|it| is_month(it) || is_number(it));
    is_in_figures || is_spelt
}

/// In place of a range, a date may also be `3/2`, or have a month in any language.
pub fn is_date_for_range(cell: &Origin) -> bool {
    let text = fold(cell.text());
    let is_word = |part: &str| part.len() > 2 && part.chars().all(char::is_alphabetic);
    let first_word = text.split(' ').next().unwrap_or_default();
    is_date(&text)
        || match first_word.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
            [a, b, c] => is_number(a) && !b.is_empty() && is_number(c),
            [a, b] if is_number(a) && is_number(b) => first_word.contains('/'),
            [a, b] => is_number(a) && is_word(b) || is_word(a) && is_number(b),
            _ => false,
        }
}

pub fn check_range(cell: &Origin) -> Result<()> {
    if !is_date_for_range(cell) {
        return Ok(());
    }
    Err(cell
        .complaint("is a date: the spreadsheet has changed a range")
        .help("format the column as text and type the range again, or write it like `2..3`"))
}

pub fn check_amount(cell: &Origin) -> Result<()> {
    let text = cell.text();
    if text.starts_with(['#', '=']) || text.starts_with("Err:") {
        let error = cell.complaint("is a spreadsheet's formula, or its mark for a failed one");
        return Err(error.help(
            "open the file in the spreadsheet, see that this cell shows a value, and save it again",
        ));
    } else if !is_date(&fold(text)) {
        return Ok(());
    }
    let error = cell
        .complaint("is a date: the spreadsheet has changed what was typed")
        .help("format the column as text, and type it again");
    let is_arithmetic = text.chars().all(|c| c.is_ascii_digit() || "/-".contains(c));
    let spaced = text.replace('/', " / ").replace('-', " - ");
    Err(error.offer(is_arithmetic.then(|| {
        Rewrite::new(cell, format!("({spaced}) * 1"), "if it is a sum").keeping_figures()
    })))
}

/// A spreadsheet saves `6-` as `-6`. Then no row is anywhere near that one.
pub fn check_moved_sign(ranges: &[&Origin], roll: &str) -> Result<()> {
    let spans: Vec<Span> = ranges.iter().flat_map(|it| table_key(it).unwrap_or_default()).collect();
    let is_alone = |top: i32| !spans.iter().any(|span| span.low <= top && span.high > -top);
    let moved = ranges.iter().find_map(|cell| {
        let top = cell.text().strip_prefix('-')?.parse::<i32>().ok()?;
        (top > 1 && is_alone(top)).then_some((cell, top))
    });
    let Some((cell, top)) =
        moved.filter(|_| !fold(roll).contains('-') && !fold(roll).contains("df"))
    else {
        return Ok(());
    };
    Err(cell
        .error(format!("`-{top}` looks like `{top}-` with its sign moved by the spreadsheet"))
        .offer([
            Rewrite::new(cell, format!("{top} or less"), ""),
            Rewrite::new(cell, format!("-{top}..-{top}"), "for the negative number")
                .keeping_figures(),
        ]))
}
