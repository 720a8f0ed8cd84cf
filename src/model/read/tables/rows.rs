//! A table to roll on: by ranges, by weights, a line for each face, or by two axes.

use super::cell::Column;
use super::heading::{Heading, Unit};
use super::lexicon::Lexicon;
use super::mangled;
use super::markup::without_markup;
use super::sheet::{Line, Sheet, check_filled, filled, is_filled};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::rewrite::{Replacement, Rewrite};
use crate::language::span::table_key;
use crate::language::syntax::{Form, Word};
use crate::language::text::{fold, hint, listing, slug};
use crate::model::read::node::{Content, Node};

const RESULT_HEADINGS: [&str; 2] = ["do", "value"];
const WEIGHT_HEADINGS: [&str; 5] = ["weight", "chance", "probability", "odds", "frequency"];
/// As a `column`, it picks the sum of the columns that are headed with a coin.
const ALL_COINS: &str = "coins";
const LONGEST_LABEL: usize = 40;

/// What a table's rows hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// In a formula.
    Value,
    /// In a block.
    Action,
}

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
        Some(_) => two_ways(sheet, file, lexicon)?,
        None => {
            let has_decimal_commas = sheet.has_decimal_commas;
            let (header, body) = header_and_body(sheet, file, lexicon)?;
            let headings =
                header.iter().map(|cell| Heading::read(cell, &lexicon.currency)).collect();
            let rows = Rows { headings, body, purpose, file, lexicon, has_decimal_commas };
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
fn die_in(heading: &Origin, lexicon: &Lexicon) -> Option<Origin> {
    let text = without_markup(heading.text());
    let text = text
        .trim_start_matches("Roll")
        .trim_start_matches("roll")
        .trim_end_matches("Roll")
        .trim_end_matches("roll");
    let roll = heading.reworded(text.trim().trim_start_matches('(').trim_end_matches(')'));
    let syntax = parser::expression(&roll, &lexicon.currency).ok()?;
    let is_plain = !syntax.holds(&|it| matches!(it.form, Form::Name(_)));
    (is_plain && syntax.holds(&|it| matches!(it.form, Form::Dice(_)))).then_some(roll)
}

fn is_range(cell: &Origin, lexicon: &Lexicon) -> bool {
    let has_coin = cell
        .text()
        .split(' ')
        .nth(1)
        .is_some_and(|word| lexicon.currency.named_in(word).next().is_some());
    table_key(cell).is_ok() && !has_coin || mangled::is_date_for_range(cell)
}

fn header_and_body(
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

struct Rows<'a> {
    headings: Vec<Heading<'a>>,
    body: Vec<Line>,
    purpose: Purpose,
    file: &'a Origin,
    lexicon: &'a Lexicon,
    has_decimal_commas: bool,
}

impl Rows<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &Origin> {
        self.body.iter().map(move |line| &line[column]).filter(|cell| is_filled(cell))
    }

    fn mostly(&self, column: usize, mut test: impl FnMut(&Origin) -> bool) -> bool {
        const ENOUGH: usize = 200;
        2 * self.cells(column).take(ENOUGH).filter(|cell| test(cell)).count()
            > self.cells(column).take(ENOUGH).count()
    }

    fn headed(&self, names: &[&str]) -> Option<usize> {
        self.headings.iter().position(|heading| heading.is_any_of(names))
    }

    fn column(&self, column: usize) -> Column<'_> {
        Column::new(self.lexicon, self.headings[column].unit, self.has_decimal_commas)
    }

    /// Also gives the roll, if the block has none and a heading names it.
    fn table(&self, block: &Node) -> Result<(Option<Origin>, Node)> {
        let die = self
            .headings
            .iter()
            .enumerate()
            .find_map(|(place, it)| Some((place, die_in(it.at, self.lexicon)?)));
        let is_percent = |it: &Heading| it.names.is_empty() && it.unit == Unit::Percent;
        let weights = self.headed(&WEIGHT_HEADINGS).or(self.headings.iter().position(is_percent));
        let (roll, named) = match (block.get("roll"), &die, weights) {
            (Some(_), None, Some(0)) if self.headings[0].name() == "weight" => {
                let error = self.headings[0]
                    .at
                    .error("a table of weights takes no `roll`")
                    .see(self.file, "named here");
                return Err(error.help("remove the `roll`, or give each row its range"));
            }
            (Some(roll), ..) => (roll.at.clone(), None),
            (None, _, Some(weights)) => return Ok((None, self.weighted(block, weights)?)),
            (None, Some((_, roll)), None) => (roll.clone(), Some(roll.clone())),
            (None, None, None) => {
                let error = self.headings[0]
                    .at
                    .error("this table does not say what is rolled")
                    .see(self.file, "named here");
                return Err(error.help("add a `roll` beside `table`, or head a column `weight`"));
            }
        };
        // A data frame numbers its rows from 0, under no heading.
        let is_index = |place: usize| {
            self.headings[place].is_a_reference()
                && self.cells(place).map(|it| it.text().parse()).eq((0..self.body.len()).map(Ok))
        };
        let first = usize::from(self.headings.len() > 1 && is_index(0));
        let could_be_ranges = |&place: &usize| {
            self.headings.len() > first + 1
                && !self.headings[place].is_any_of(&RESULT_HEADINGS)
                && !matches!(self.headings[place].unit, Unit::Coin(_))
                && self.mostly(place, |cell| is_range(cell, self.lexicon))
        };
        let ranges = die
            .map(|(place, _)| place)
            .or(self.headed(&["roll"]))
            .filter(could_be_ranges)
            .or(Some(first).filter(could_be_ranges));
        let keys = ranges.map_or_else(|| self.faces(&roll), |column| self.ranges(column, &roll))?;
        let rows =
            keys.into_iter().zip(self.results(block, ranges)?).map(|(range, (label, result))| {
                // A label that could be taken for more of the range goes in brackets.
                let keys = label.iter().flat_map(|it| {
                    [format!("{} {it}", range.text()), format!("{} ({it})", range.text())]
                });
                let key = keys
                    .map(|key| range.reworded(&key))
                    .find(|key| table_key(key).ok() == table_key(&range).ok());
                (Word::new(key.unwrap_or(range)), result)
            });
        Ok((named, Node::of_entries(rows.collect(), self.file).with_merges()?))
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
        let results = match parser::expression(roll, &self.lexicon.currency).map(|it| it.form) {
            Ok(Form::Dice(dice)) if dice.is_bare() => match [&dice.count.form, &dice.sides.form] {
                [&Form::Number(count), &Form::Number(sides)] => {
                    Some(i64::from(count)..i64::from(count) * i64::from(sides) + 1)
                }
                _ => None,
            },
            _ => None,
        };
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
        let rows = map_all(
            self.body.iter().zip(self.results(block, Some(weights))?),
            |(line, (label, result))| {
                let at = &line[weights];
                check_filled(at, line)?;
                let weight = column.amount(at)?;
                if !heading.is_any_of(&["weight", "frequency"])
                    && !weight.text().contains('%')
                    && weight.text() != "0"
                {
                    return Err(at
                        .error("a chance needs its `%`")
                        .help("write it like `25%`, or head the column `weight`"));
                }
                let label = label.map(|text| ("label", Node::of_text(at.reworded(&text))));
                let entries = [("weight", Node::of_text(weight)), (result_key, result)]
                    .into_iter()
                    .chain(label);
                let given = entries
                    .filter(|(_, node)| !node.is_null())
                    .map(|(key, node)| (Word::new(at.reworded(key)), node));
                Ok(Node::of_entries(given.collect(), &at.reworded("")))
            },
        )?;
        Ok(Node { content: Content::List(rows.into()), at: self.file.clone() })
    }

    /// Each row's label and result. `taken` is the column of ranges or weights.
    fn results(&self, block: &Node, taken: Option<usize>) -> Result<Vec<(Option<String>, Node)>> {
        let others: Vec<usize> = (0..self.headings.len()).filter(|&it| Some(it) != taken).collect();
        let chosen = self.result_columns(block, &others)?;
        let is_text = |place: &&usize| {
            let heading = &self.headings[**place];
            !chosen.contains(place)
                && !heading.is_a_reference()
                && heading.name() != "doc"
                && !self.could_be_results(**place)
        };
        let labels = self.headed(&["label"]).or(others.iter().find(is_text).copied());
        let mut columns: Vec<Column> = chosen.iter().map(|&place| self.column(place)).collect();
        map_all(&self.body, |line| {
            let label = labels.map(|place| {
                shortened(
                    &without_markup(line[place].text()),
                    self.headings[place].name() == "label",
                )
            });
            let cells = chosen
                .iter()
                .map(|&place| &line[place])
                .zip(&mut columns)
                .filter(|(cell, _)| is_filled(cell));
            let mut parts = map_all(cells, |(cell, column)| match self.purpose {
                Purpose::Value => column.amount(cell),
                Purpose::Action if self.lexicon.is_nothing(cell.text()) => Ok(cell.reworded("")),
                Purpose::Action => Ok(cell.respelt(&without_markup(cell.text()))),
            })?;
            parts.retain(|part| is_filled(part) && (chosen.len() == 1 || part.text() != "0"));
            let result = match &parts[..] {
                [] if chosen.len() > 1 => Node::of_text(line[0].reworded("0")),
                [] => Node { content: Content::Null, at: line[0].reworded("") },
                [only] => Node::of_text(only.clone()),
                [first, ..] => {
                    let terms: Vec<String> =
                        parts.iter().map(|it| format!("({})", it.text())).collect();
                    Node::of_text(first.reworded(&terms.join(" + ")))
                }
            };
            Ok((label.filter(|it| !it.is_empty()), result))
        })
    }

    fn could_be_results(&self, place: usize) -> bool {
        let (mut column, lexicon) = (self.column(place), self.lexicon);
        let says_something = self.cells(place).any(|cell| !lexicon.is_nothing(cell.text()));
        says_something
            && self.mostly(place, |cell| match self.purpose {
                Purpose::Value => column.takes(cell),
                Purpose::Action => {
                    lexicon.is_nothing(cell.text())
                        || lexicon.is_statement(&without_markup(cell.text()))
                }
            })
    }

    /// One column, or one for each coin.
    fn result_columns(&self, block: &Node, others: &[usize]) -> Result<Vec<usize>> {
        let heading = |place: &usize| &self.headings[*place];
        let coins: Vec<usize> =
            others.iter().copied().filter(|it| heading(it).is_a_coin()).collect();
        if let Some(picked) = block.given("column") {
            let picked = picked.text("a heading")?;
            let found = others.iter().find(|it| {
                heading(it).names.contains(&slug(picked.text()))
                    || heading(it).at.text() == picked.text()
            });
            let summed = (fold(picked.text()) == ALL_COINS && !coins.is_empty()).then_some(coins);
            return found.map(|&place| vec![place]).or(summed).ok_or_else(|| {
                let error =
                    picked.error(format!("`{}` heads no column of the table", picked.text()));
                error.help(hint(picked.text(), others.iter().map(|it| heading(it).at.text())))
            });
        } else if let Some(place) = self.headed(&RESULT_HEADINGS) {
            return Ok(vec![place]);
        }
        let is_free = |place: &usize| {
            !heading(place).is_a_reference()
                && !heading(place).is_any_of(&["label", "doc", "weight"])
        };
        let free: Vec<usize> = others.iter().copied().filter(is_free).collect();
        let is_candidate = |place: &usize| {
            self.purpose == Purpose::Value && heading(place).is_a_coin()
                || self.could_be_results(*place)
        };
        let candidates: Vec<usize> = free.iter().copied().filter(is_candidate).collect();
        match (&candidates[..], &free[..]) {
            ([], [only]) if self.purpose == Purpose::Value => Ok(vec![*only]),
            ([], _) => Err(self.no_results()),
            ([_], _) => Ok(candidates),
            _ if candidates.iter().all(|it| heading(it).is_a_coin()) => Ok(candidates),
            _ => {
                let names: Vec<&str> = candidates.iter().map(|it| heading(it).at.text()).collect();
                // One coin's column is never what is meant, where there are several.
                let picks = match coins.len() > 1 {
                    true => [ALL_COINS]
                        .into_iter()
                        .chain(
                            candidates
                                .iter()
                                .filter(|it| !coins.contains(it))
                                .map(|it| heading(it).at.text()),
                        )
                        .collect(),
                    false => names.clone(),
                };
                let pick = |name: &&str| Rewrite {
                    edits: vec![(
                        self.file.clone(),
                        Replacement::Beside(vec![("column", name.to_string())]),
                    )],
                    ..Rewrite::new(self.file, format!("column: {name}"), "beside `table`")
                };
                let message =
                    format!("the columns {} could each be what the table gives", listing(&names));
                Err(self
                    .file
                    .error(message)
                    .see(heading(&candidates[0]).at, "the headings")
                    .offer(picks.iter().map(pick)))
            }
        }
    }

    fn no_results(&self) -> Error {
        let (what, advice) = match self.purpose {
            Purpose::Value => (
                "gives an amount",
                "add a column headed `value`, with a number, dice or a price in each row",
            ),
            Purpose::Action => (
                "says what to do",
                "add a column headed `do`, with a statement such as `purse -= 5 gp` in each row; a table of amounts goes under `formulas`",
            ),
        };
        self.headings[0]
            .at
            .error(format!("no column of this table {what}"))
            .see(self.file, "named here")
            .help(advice)
    }
}

/// A description serves as a label by its first words.
fn shortened(text: &str, is_a_label: bool) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(LONGEST_LABEL).filter(|_| !is_a_label) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text,
    }
}

fn two_ways(sheet: Sheet, file: &Origin, lexicon: &Lexicon) -> Result<Node> {
    let is_key = |cell: &Origin| table_key(cell).is_ok() || mangled::is_date_for_range(cell);
    let keys = |line: &Line| line.iter().skip(1).filter(|cell| is_key(cell)).count();
    let header =
        sheet.lines.iter().position(|line| keys(line) > 0 && keys(line) + 1 >= filled(line));
    let first_wide = sheet.lines.iter().position(|line| filled(line) > 1);
    let header =
        header.filter(|&it| !is_key(&sheet.lines[it][0]) || Some(it) == first_wide).or(first_wide);
    let mut column = Column::new(lexicon, Unit::Plain, sheet.has_decimal_commas);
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
