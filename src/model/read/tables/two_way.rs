//! Reads a table with two axes, whose first row and first column both hold ranges.

use super::cell::AmountReader;
use super::heading::Unit;
use super::lexicon::Lexicon;
use super::mangled;
use super::sheet::{Line, Sheet, check_filled, filled, is_filled};
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::span::table_key;
use crate::language::syntax::Word;
use crate::model::read::node::Node;

pub fn read(sheet: Sheet, file: &Origin, lexicon: &Lexicon) -> Result<Node> {
    let is_key = |cell: &Origin| table_key(cell).is_ok() || mangled::is_date_for_range(cell);
    let keys = |line: &Line| line.iter().skip(1).filter(|cell| is_key(cell)).count();
    let header =
        sheet.lines.iter().position(|line| keys(line) > 0 && keys(line) + 1 >= filled(line));
    let first_wide = sheet.lines.iter().position(|line| filled(line) > 1);
    let header =
        header.filter(|&it| !is_key(&sheet.lines[it][0]) || Some(it) == first_wide).or(first_wide);
    let mut column = AmountReader::new(lexicon, Unit::Plain, sheet.has_decimal_commas);
    let (header, body) = sheet.split(header, file, "with each column's range")?;
    header
        .iter()
        .skip(1)
        .chain(body.iter().map(|line| &line[0]))
        .try_for_each(mangled::check_range)?;
    let rows = map_all(&body, |line| {
        check_filled(&line[0], line)?;
        let cells = header.iter().zip(line).skip(1).filter(|(_, cell)| is_filled(cell));
        let entries = map_all(cells, |(range, cell)| {
            Ok((Word::new(range.clone()), Node::of_text(column.amount(cell)?)))
        })?;
        Ok((Word::new(line[0].clone()), Node::of_entries(entries, &line[0].reworded(""))))
    })?;
    Node::of_entries(rows, file).with_merges()
}
