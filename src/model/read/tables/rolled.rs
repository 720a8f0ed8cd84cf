//! Reads a table that is rolled on, and finds when each row comes up: by range, weight or position.

use super::heading::{Heading, Unit};
use super::lexicon::Lexicon;
use super::markup::without_markup;
use super::results::{Purpose, RESULT_HEADINGS, RollTable};
use super::sheet::{Line, Sheet, check_filled, filled};
use super::{mangled, two_way};
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::span::{labelled_key, table_key};
use crate::language::syntax::{Form, Word};
use crate::language::text::fold;
use crate::model::read::node::Node;

const WEIGHT_HEADINGS: [&str; 5] = ["weight", "chance", "probability", "odds", "frequency"];

/// The block, with its table written in place of the file's name.
pub fn read(
    sheet: Sheet,
    block: &Node,
    purpose: Purpose,
    file: &Origin,
    lexicon: &Lexicon,
) -> Result<Node> {
    let mut entries = block.entries("")?.to_vec();
    let table = match block.get("columns") {
        Some(_) => two_way::read(sheet, file, lexicon)?,
        None => {
            let has_decimal_commas = sheet.has_decimal_commas;
            let (header, body) = header_and_body(sheet, file, lexicon)?;
            let headings =
                header.iter().map(|cell| Heading::read(cell, &lexicon.currency)).collect();
            let rows = RollTable { headings, body, purpose, file, lexicon, has_decimal_commas };
            let (roll, table) = rows.table(block)?;
            entries
                .extend(roll.map(|roll| (Word::new(file.reworded("roll")), Node::of_text(roll))));
            table
        }
    };
    entries.retain(|(key, _)| key.folded != "column");
    entries
        .iter_mut()
        .filter(|(key, _)| key.folded == "table")
        .for_each(|(_, named)| *named = table.clone());
    Ok(Node::of_entries(entries, &block.at))
}

/// The roll that a heading such as `d20` or `dice: 1d20` names.
pub fn die_in(heading: &Origin, lexicon: &Lexicon) -> Option<Origin> {
    let text = without_markup(heading.text());
    let text = text
        .trim_start_matches("Roll")
        .trim_start_matches("roll")
        .trim_end_matches("Roll")
        .trim_end_matches("roll");
    let roll = heading.reworded(text.trim().trim_start_matches('(').trim_end_matches(')'));
    let syntax = parser::expression(&roll, &lexicon.currency).ok()?;
    let is_plain = !syntax.holds(&|it| matches!(it.form, Form::Name(_)));
    (is_plain && syntax.has_dice()).then_some(roll)
}

pub fn is_range(cell: &Origin, lexicon: &Lexicon) -> bool {
    let has_coin =
        cell.text().split(' ').nth(1).is_some_and(|word| lexicon.currency.is_named_in(word));
    table_key(cell).is_ok() && !has_coin || mangled::is_date_for_range(cell)
}

pub fn header_and_body(
    mut sheet: Sheet,
    file: &Origin,
    lexicon: &Lexicon,
) -> Result<(Line, Vec<Line>)> {
    let (lines, wide) = (&sheet.lines, sheet.first_wide_line());
    let names_result =
        |line: &Line| line.iter().any(|it| RESULT_HEADINGS.contains(&fold(it.text()).as_str()));
    let first_row = lines
        .iter()
        .position(|line| line.len() > 1 && filled(line) > 1 && is_range(&line[0], lexicon));
    let header = match (lines.iter().position(names_result), first_row) {
        (Some(header), _) => Some(header),
        (None, Some(row)) if Some(row) == wide => {
            // A table with no headings is given some.
            let columns = (1..=lines[row].len())
                .map(|number| lines[row][0].reworded(&format!("column {number}")));
            let header = columns.collect();
            sheet.lines.insert(row, header);
            Some(row)
        }
        (None, Some(row)) => (0..row).rfind(|&above| filled(&lines[above]) > 1).or(wide),
        (None, None) => wide,
    };
    sheet.split(header, file, "for the roll and for what it gives")
}

impl RollTable<'_> {
    /// Also gives the roll, if the block has none and a heading names it.
    fn table(&self, block: &Node) -> Result<(Option<Origin>, Node)> {
        let die = self
            .headings
            .iter()
            .enumerate()
            .find_map(|(index, it)| Some((index, die_in(it.at, self.lexicon)?)));
        let is_percent = |it: &Heading| it.names.is_empty() && it.unit == Unit::Percent;
        let weights = self.headed(&WEIGHT_HEADINGS).or(self.headings.iter().position(is_percent));
        let (roll, named) = match (block.get("roll"), &die, weights) {
            (Some(_), None, Some(0)) if self.headings[0].name() == "weight" => {
                let error = self.error("a table of weights takes no `roll`");
                return Err(error.help("remove the `roll`, or give each row its range"));
            }
            (Some(roll), ..) => (roll.at.clone(), None),
            // Beside a die's ranges, `Weight` is what the thing weighs.
            (None, Some((column, roll)), _) if weights.is_none() || self.has_ranges(*column) => {
                (roll.clone(), Some(roll.clone()))
            }
            (None, _, Some(weights)) => return Ok((None, self.weighted(block, weights)?)),
            (None, _, None) => {
                let error = self.error("this table does not say what is rolled");
                return Err(error.help("add a `roll` beside `table`, or head a column `weight`"));
            }
        };
        // A data frame numbers its rows from 0, under no heading.
        let is_index = |index: usize| {
            self.headings[index].is_a_reference()
                && self.cells(index).map(|it| it.text().parse()).eq((0..self.body.len()).map(Ok))
        };
        let first = usize::from(self.headings.len() > 1 && is_index(0));
        let could_be_ranges = |&index: &usize| {
            self.headings.len() > first + 1
                && !self.headings[index].is_any_of(&RESULT_HEADINGS)
                && !matches!(self.headings[index].unit, Unit::Coin(_))
                && self.has_ranges(index)
        };
        let ranges = die
            .map(|(index, _)| index)
            .or(self.headed(&["roll"]))
            .filter(could_be_ranges)
            .or(Some(first).filter(could_be_ranges));
        let keys = ranges.map_or_else(|| self.faces(&roll), |column| self.ranges(column, &roll))?;
        let rows =
            keys.into_iter().zip(self.results(block, ranges)?).map(|(range, (label, result))| {
                let key = labelled_key(range.text(), &label.unwrap_or_default());
                (Word::new(if key == range.text() { range } else { range.reworded(&key) }), result)
            });
        Ok((named, Node::of_entries(rows.collect(), self.file).with_merges()?))
    }

    fn has_ranges(&self, column: usize) -> bool {
        self.mostly(column, |cell| is_range(cell, self.lexicon))
    }

    fn ranges(&self, column: usize, roll: &Origin) -> Result<Vec<Origin>> {
        mangled::check_moved_sign(&self.cells(column).collect::<Vec<_>>(), roll.text())?;
        map_all(&self.body, |line| {
            check_filled(&line[column], line)?;
            mangled::check_range(&line[column])?;
            table_key(&line[column]).map(|_| line[column].clone())
        })
    }

    /// With no ranges, there is a line for each result of the roll.
    fn faces(&self, roll: &Origin) -> Result<Vec<Origin>> {
        let dice = match parser::expression(roll, &self.lexicon.currency).map(|it| it.form) {
            Ok(Form::Dice(dice)) if dice.is_bare() => dice.count.whole().zip(dice.sides.whole()),
            _ => None,
        };
        let results =
            dice.map(|(count, sides)| i64::from(count)..i64::from(count) * i64::from(sides) + 1);
        let lines = self.body.len();
        let results = results.filter(|it| it.end - it.start == lines as i64).ok_or_else(|| {
            let message = format!("this table has no column of ranges, and its {lines} lines are not one for each result of `{}`", roll.text());
            self.headings[0].at.error(message).see(roll, "the roll").help(format!("roll `d{lines}`, or give each line its range in a first column"))
        })?;
        Ok(results
            .zip(&self.body)
            .map(|(result, line)| line[0].reworded(&result.to_string()))
            .collect())
    }

    fn weighted(&self, block: &Node, weights: usize) -> Result<Node> {
        let (heading, mut column) = (&self.headings[weights], self.column(weights));
        let result_key = if self.purpose == Purpose::Value { "value" } else { "do" };
        let lines = self.body.iter().zip(self.results(block, Some(weights))?);
        let rows = map_all(lines, |(line, (label, result))| {
            let at = &line[weights];
            check_filled(at, line)?;
            let weight = column.amount(at)?;
            if column.has_measure() {
                return Err(at
                    .error("this is what the thing weighs, not how often it comes up")
                    .help("add a `roll` beside `table`"));
            }
            if !heading.is_any_of(&["weight", "frequency"])
                && !weight.text().contains('%')
                && weight.text() != "0"
            {
                return Err(at
                    .error("a chance needs its `%`")
                    .help("write it like `25%`, or head the column `weight`"));
            }
            let label = label.map(|text| ("label", Node::of_text(at.reworded(&text))));
            let entries =
                [("weight", Node::of_text(weight)), (result_key, result)].into_iter().chain(label);
            let given = entries
                .filter(|(_, node)| !node.is_null())
                .map(|(key, node)| (Word::new(at.reworded(key)), node));
            Ok(Node::of_entries(given.collect(), &at.reworded("")))
        })?;
        Ok(Node::of_items(rows, self.file))
    }
}
