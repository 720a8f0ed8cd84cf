//! Finds which columns of a table hold each row's result and label, and reads them.

use super::cell::AmountReader;
use super::heading::Heading;
use super::lexicon::Lexicon;
use super::markup::without_markup;
use super::sheet::{Line, is_filled};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::text::{fold, hint, listing, slug};
use crate::model::read::node::Node;

pub const RESULT_HEADINGS: [&str; 2] = ["do", "value"];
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

/// The headings and lines of a table that is rolled on.
pub struct RollTable<'a> {
    pub headings: Vec<Heading<'a>>,
    pub body: Vec<Line>,
    pub purpose: Purpose,
    pub file: &'a Origin,
    pub lexicon: &'a Lexicon,
    pub has_decimal_commas: bool,
}

impl RollTable<'_> {
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Origin> {
        self.body.iter().map(move |line| &line[column]).filter(|cell| is_filled(cell))
    }

    pub fn mostly(&self, column: usize, mut test: impl FnMut(&Origin) -> bool) -> bool {
        const ENOUGH: usize = 200;
        2 * self.cells(column).take(ENOUGH).filter(|cell| test(cell)).count()
            > self.cells(column).take(ENOUGH).count()
    }

    pub fn headed(&self, names: &[&str]) -> Option<usize> {
        self.headings.iter().position(|heading| heading.is_any_of(names))
    }

    pub fn column(&self, column: usize) -> AmountReader<'_> {
        AmountReader::new(self.lexicon, self.headings[column].unit, self.has_decimal_commas)
    }

    /// A mistake in the table as a whole.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.headings[0].at.error(message).see(self.file, "named here")
    }

    /// Each row's label and result. `taken` is the column of ranges or weights.
    pub fn results(
        &self,
        block: &Node,
        taken: Option<usize>,
    ) -> Result<Vec<(Option<String>, Node)>> {
        let others: Vec<usize> = (0..self.headings.len()).filter(|&it| Some(it) != taken).collect();
        let chosen = self.result_columns(block, &others)?;
        let is_text = |index: &&usize| {
            let heading = &self.headings[**index];
            !chosen.contains(index)
                && !heading.is_a_reference()
                && heading.name() != "doc"
                && !self.could_be_results(**index)
        };
        let labels = self.headed(&["label"]).or(others.iter().find(is_text).copied());
        let mut columns: Vec<AmountReader> =
            chosen.iter().map(|&index| self.column(index)).collect();
        map_all(&self.body, |line| {
            let label = labels.map(|index| {
                let is_a_label = self.headings[index].name() == "label";
                shortened(&without_markup(line[index].text()), is_a_label)
            });
            let cells = chosen
                .iter()
                .map(|&index| &line[index])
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
                [] => Node::null(line[0].reworded("")),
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

    fn could_be_results(&self, index: usize) -> bool {
        let (mut column, lexicon) = (self.column(index), self.lexicon);
        let says_something = self.cells(index).any(|cell| !lexicon.is_nothing(cell.text()));
        says_something
            && self.mostly(index, |cell| match self.purpose {
                Purpose::Value => column.takes(cell),
                Purpose::Action => {
                    lexicon.is_nothing(cell.text())
                        || lexicon.is_statement(&without_markup(cell.text()))
                }
            })
    }

    /// One column, or one for each coin.
    fn result_columns(&self, block: &Node, others: &[usize]) -> Result<Vec<usize>> {
        let heading = |index: &usize| &self.headings[*index];
        let coins: Vec<usize> =
            others.iter().copied().filter(|it| heading(it).is_a_coin()).collect();
        if let Some(picked) = block.given("column") {
            let picked = picked.text("a heading")?;
            let found = others.iter().find(|it| {
                heading(it).names.contains(&slug(picked.text()))
                    || heading(it).at.text() == picked.text()
            });
            let summed = (fold(picked.text()) == ALL_COINS && !coins.is_empty()).then_some(coins);
            return found.map(|&index| vec![index]).or(summed).ok_or_else(|| {
                let error = picked.complaint("heads no column of the table");
                error.help(hint(picked.text(), others.iter().map(|it| heading(it).at.text())))
            });
        } else if let Some(index) = self.headed(&RESULT_HEADINGS) {
            return Ok(vec![index]);
        }
        let is_free = |index: &usize| {
            !heading(index).is_a_reference()
                && !heading(index).is_any_of(&["label", "doc", "weight"])
        };
        let free: Vec<usize> = others.iter().copied().filter(is_free).collect();
        let is_candidate = |index: &usize| {
            self.purpose == Purpose::Value && heading(index).is_a_coin()
                || self.could_be_results(*index)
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
                let mut picks = names.clone();
                if coins.len() > 1 {
                    let rest = candidates.iter().filter(|it| !coins.contains(it));
                    picks = [ALL_COINS]
                        .into_iter()
                        .chain(rest.map(|it| heading(it).at.text()))
                        .collect();
                }
                let pick =
                    |name: &&str| Rewrite::adding_key(self.file, "column", name, "beside `table`");
                let message =
                    format!("the columns {} could each be what the table gives", listing(&names));
                let error =
                    self.file.error(message).see(heading(&candidates[0]).at, "the headings");
                Err(error.offer(picks.iter().map(pick)))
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
        self.error(format!("no column of this table {what}")).help(advice)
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
