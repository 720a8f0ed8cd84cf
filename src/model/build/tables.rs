//! Reads tables: by a roll, by weights, or by rows and columns.

use std::sync::OnceLock;

use super::blocks::label;
use super::expressions::number;
use super::scope::Scope;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Result, map_all};
use crate::language::fraction::{Fraction, common_divisor};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::rewrite::Rewrite;
use crate::language::span::{Span, table_key};
use crate::language::syntax::{Dice, Form, Word};
use crate::model::game::tree::{Expr, Kind, LabelKind, Row, Table};
use crate::model::read::keys;
use crate::model::read::node::{Content, KeyValue, Node, stray};

type Body<'f, 's, T> = &'f dyn Fn(&mut Scope<'s>, &Node) -> Result<T>;

fn looked_up(table: Table<Expr>) -> Expr {
    Expr { at: table.roll.at.clone(), kind: Kind::Table(Box::new(table)) }
}

impl<'s> Scope<'s> {
    /// A formula's expression, or its table of expressions.
    pub fn formula(&mut self, node: &Node) -> Result<Expr> {
        if node.is_null() {
            return Err(node.error("this gives no value").help("write one, even if it is 0"));
        } else if !node.is_map() {
            return self.expr_in(node);
        }
        node.only_keys("a formula", &keys::names(keys::FORMULA))?;
        match ["rows", "columns", "roll", "table"].map(|key| node.get(key)) {
            [None, None, ..] => self.table(node, "value", &Self::formula).map(looked_up),
            [Some(rows), Some(columns), None, Some(table)] => {
                let (rows, columns) = (self.expr_in(rows)?, self.expr_in(columns)?);
                let across = |scope: &mut Self, row: &Node| {
                    scope.keyed(columns.clone(), row, &Self::formula).map(looked_up)
                };
                self.keyed(rows, table, &across).map(looked_up)
            }
            _ => Err(node
                .error("`rows`, `columns` and `table` go together, with no `roll`")
                .help("for a table with one axis, write `roll` and `table`")),
        }
    }

    /// `result` is the key under which a weighted row has its body.
    pub(super) fn table<T>(
        &mut self,
        node: &Node,
        result: &str,
        body: Body<'_, 's, T>,
    ) -> Result<Table<T>> {
        match (node.get("roll"), node.given("table")) {
            (None, Some(table @ Node { content: Content::List(_), .. })) => self.weighted(table, result, body),
            (Some(roll), Some(table)) if !matches!(table.content, Content::List(_)) => {
                let roll = self.expr_in(roll)?;
                self.keyed(roll, table, body)
            }
            _ => Err(node.error("`roll` and `table` go together").help(format!(
                "give a `roll` and a row for each result or, with no `roll`, a list of `{{ weight, {result} }}`"
            ))),
        }
    }

    fn keyed<T>(&mut self, roll: Expr, table: &Node, body: Body<'_, 's, T>) -> Result<Table<T>> {
        let entries = table.entries("a table")?;
        check_not_cut_at_comma(entries)?;
        let rows = map_all(entries, |(key, value)| {
            Ok(Row {
                spans: table_key(&key.at)?,
                label: label(LabelKind::TableRow, &key.at),
                body: body(self, value)?,
            })
        })?;
        let mut table = Table { roll, rows, outcomes: OnceLock::new() };
        let spans = table.spans();
        let overlap =
            spans.array_windows().find(|[a, b]| a.0.high >= b.0.low).map(|[a, b]| [a.1, b.1]);
        let mut others = table.rows.iter().filter(|row| row.spans.is_empty());
        if let Some(mut pair) = overlap.or(others.next().zip(others.next()).map(Into::into)) {
            pair.sort_by_key(|row| std::ptr::from_ref(*row));
            let [first, second] = pair.map(|row| &row.label);
            let error =
                second.at.error(format!("the rows `{}` and `{}` overlap", first.text, second.text));
            return Err(error
                .see(&first.at, "the other row")
                .help("give each result to one row only"));
        }
        let gaps = Span::gaps(spans.iter().map(|(span, _)| *span));
        for row in table.rows.iter_mut().filter(|row| row.spans.is_empty()) {
            row.spans = gaps.clone();
        }
        let is_otherwise = |row: &Row<T>| row.spans == gaps;
        table.rows.sort_by_key(|row| (is_otherwise(row), row.spans.first().map(|span| span.low)));
        Ok(table)
    }

    /// A table for one die, with as many sides as the weights come to.
    fn weighted<T>(
        &mut self,
        table: &Node,
        result: &str,
        body: Body<'_, 's, T>,
    ) -> Result<Table<T>> {
        let known = [keys::names(keys::WEIGHTED), vec![result]].concat();
        let weights = map_all(table.items(), |row| {
            row.only_keys("a weighted row", &known)?;
            let missing =
                || row.error("this row has no `weight`").help("add one, such as `3` or `15%`");
            row.get("weight").ok_or_else(missing)?.text("a weight")
        })?;
        let occurrence = self.occurrence("");
        let (mut rows, mut sides) = (Vec::new(), 0);
        // What percentages leave over is one more row, in which nothing happens.
        let at = table.at.reworded("nothing happens");
        let mut entries = vec![(Word::new(at.reworded("label")), Node::of_text(at.clone()))];
        if result == "value" {
            entries.push((Word::new(at.reworded(result)), Node::of_text(at.reworded("0"))));
        }
        let rest = Node::of_entries(entries, &at);
        for (row, share) in
            table.items().iter().chain([&rest]).zip(self.shares(&weights, &table.at)?)
        {
            let nothing = Node::null(row.at.clone());
            let named = row.given("label").or(row.given(result)).filter(|it| it.is_text());
            let name = named
                .map_or(row.at.reworded(&format!("row {}", rows.len() + 1)), |it| it.at.clone());
            rows.push(Row {
                spans: Vec::from_iter(
                    (share > 0).then_some(Span { low: sides + 1, high: sides + share }),
                ),
                label: label(LabelKind::TableRow, &name),
                body: body(self, row.get(result).unwrap_or(&nothing))?,
            });
            sides += share;
        }
        let at = table.at.reworded(&format!("d({sides})"));
        let [count, sides] = [1, sides].map(|it| number(it, &at.slice(0..0)));
        let die = Dice::bare(count, sides);
        let roll = Expr { kind: Kind::Dice(die.into(), occurrence), at };
        Ok(Table { roll, rows, outcomes: OnceLock::new() })
    }

    /// What percentages leave of 100%. They may pass it by as much as rounding explains.
    fn left_over(&self, weights: &[&Origin], shares: &[Fraction]) -> Result<Option<Fraction>> {
        const MOST_ROUNDING: f64 = 0.02;
        let apply = |a: &Fraction, op, b: &Fraction| a.apply(op, b).unwrap_or_default();
        let total = shares.iter().fold(Fraction::default(), |sum, it| apply(&sum, Op::Add, it));
        let left = apply(&1.into(), Op::Subtract, &total);
        let half_a_place =
            |it: &Fraction| 0.5 / 10_f64.powi(it.places().unwrap_or(9).max(2) as i32);
        let rounding: f64 = shares.iter().map(half_a_place).sum();
        let is_over = -left.real() > (rounding - 1e-12).min(MOST_ROUNDING + 1e-12);
        let is_short = left > Fraction::default() && total > Fraction::default();
        if !(is_over || is_short && self.names.is_strict) {
            return Ok(is_short.then_some(left));
        }
        // A fourth decimal keeps a weight such as `1.250` from looking like thousands.
        let bare = |share: &Fraction| match apply(share, Op::Multiply, &100.into()) {
            points if points.places() == Some(3) => format!("{points}0"),
            points => points.to_string(),
        };
        let parts = weights.iter().zip(shares).map(|(&at, share)| (at.clone(), bare(share)));
        let purpose = "and so on, with no `%`, for shares of their total";
        let rewrite = Rewrite::new(weights[0], bare(&shares[0]), purpose).respelling(parts);
        let message =
            format!("these weights come to {}%", apply(&total, Op::Multiply, &100.into()));
        let error = weights[0].error(message).help("make them come to 100% or less");
        Err(error.offer([rewrite.keeping_figures()]))
    }

    /// The smallest whole numbers in the same proportion.
    fn shares(&self, weights: &[&Origin], table: &Origin) -> Result<Vec<i32>> {
        let is_percentage = |text: &Origin| text.text().contains('%');
        let mut exact = map_all(weights, |text| {
            match parser::expression(text, self)?.form {
            Form::Number(0) => Ok(Fraction::default()),
            _ if weights.iter().any(|it| is_percentage(it)) && !is_percentage(text) => {
                Err(text.error("some weights are percentages, and this one is not").help("write them all one way"))
            }
            Form::Number(whole) => Ok(whole.into()),
            Form::Fraction(fraction) => Ok(fraction),
            _ => Err(text.complaint("is not a weight").help("write a plain number or a percentage; for odds that change, use `cases` with `chance(…)`")),
        }
        })?;
        if weights.iter().any(|it| is_percentage(it)) {
            exact.extend(self.left_over(weights, &exact)?);
        }
        let whole = || {
            let places: Vec<u32> = exact.iter().map(Fraction::places).collect::<Option<_>>()?;
            let scale = Fraction::new(10_i128.pow(places.into_iter().max()?), 1);
            let scaled = |it: &Fraction| it.apply(Op::Multiply, &scale).ok()?.whole();
            let all: Vec<i32> = exact.iter().map(scaled).collect::<Option<_>>()?;
            let divisor =
                all.iter().fold(0, |so_far, it| common_divisor(so_far, it.unsigned_abs()));
            let all: Vec<i32> =
                all.iter().map(|it| it.checked_div(divisor as i32)).collect::<Option<_>>()?;
            (all.iter().map(|&it| i64::from(it)).sum::<i64>() <= limits::FACES.into())
                .then_some(all)
        };
        whole().ok_or_else(|| {
            table
                .error("the weights must come to more than 0, in at most 1,000,000 parts")
                .help("give some row a weight, and round them to fewer digits")
        })
    }
}

/// In `{ 1: x += 1,500 }` the `500` would pass for an empty row.
fn check_not_cut_at_comma(rows: &[KeyValue]) -> Result<()> {
    let source = rows.first().map_or("", |(key, _)| key.at.source().text.as_str());
    let mut suspects = rows.array_windows().filter(|[(_, before), (key, value)]| {
        value.is_null()
            && key.written().len() >= 3
            && before.at.text().ends_with(|c: char| c.is_ascii_digit())
    });
    let cut = suspects.by_ref().take(100).find(|[(_, before), (key, _)]| {
        source.contains(&format!("{},{}", before.at.text(), key.written()))
    });
    cut.map_or(Ok(()), |[_, (key, _)]| Err(stray(key)))
}
