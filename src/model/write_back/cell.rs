//! Changes the amount in a table's cell, and keeps any note or emphasis around it.

use std::path::Path;

use crate::language::count::{self, Quantity};
use crate::language::cursor::Cursor;
use crate::language::money::Currency;
use crate::language::origin::Origin;
use crate::model::read::files::extension;
use crate::model::read::tables::with_cell;

/// The table's text for each spelling that the cell might need, the likeliest first. A bare number
/// is in its heading's unit, so only reading the table again shows which is right.
pub fn respelt(
    file: &Path,
    text: &str,
    at: &Origin,
    value: &str,
    currency: &Currency,
) -> Option<Vec<String>> {
    const HOLE: &str = "\u{1}";
    if !["csv", "tsv", "md"].contains(&extension(file).as_str()) {
        return None;
    }
    let marked = with_cell(file, text, at.scalar_byte(), HOLE)?;
    let (before, after) = marked.split_once(HOLE)?;
    let cell = Origin::loose("a cell", text.strip_prefix(before)?.strip_suffix(after)?);
    let mut cursor = Cursor::new(&cell);
    let opening = cursor.take_while(|c| c == '*' || c == ' ');
    let is_a_number =
        count::next_quantity(&mut cursor, currency).ok()?.is_some() && cursor.peek() != Some('d');
    if !is_a_number {
        // A dash, `Free` or dice. What follows a bracket is a note.
        cursor.take_while(|c| c != '(' && c != '*');
    }
    let old = cell.text()[opening.len()..cursor.position].trim_end();
    let rest = &cell.text()[opening.len() + old.len()..];
    // A note with no brackets would be lost, and an escaped sign in one would be escaped twice.
    if !is_a_number && old.split_whitespace().count() > 2 || rest.contains(['"', '|']) {
        return None;
    }

    let mut spellings = Vec::new();
    if let Ok(Quantity::Amount(amount)) =
        count::quantity(&Origin::loose("a value", value), currency)
        && !currency.is_named_in(old)
    {
        let coins = currency.coins().iter().map(|coin| coin.worth).chain([1]);
        let numbers = coins.map(|worth| (amount / f64::from(worth)).to_string());
        // A sheet with semicolons may have decimal commas.
        let most_places = if text.contains(';') { 0 } else { 2 };
        spellings.extend(
            numbers.filter(|it| it.split_once('.').is_none_or(|(_, it)| it.len() <= most_places)),
        );
    }
    // A bare number in a column of prices that name their coins would be out of place.
    spellings.insert(if is_a_number { spellings.len() } else { 0 }, value.to_owned());
    let with =
        |new: &String| with_cell(file, text, at.scalar_byte(), &format!("{opening}{new}{rest}"));
    Some(spellings.iter().filter_map(with).collect())
}
