//! A table whose rows only give or add constants is looked up, where any other is searched.

use std::sync::Arc;

use super::lowering::{Detail, Lowering};
use super::typed::{Outcome, Typed};
use crate::compile::builder::EQUAL;
use crate::compile::program::{EventKind, Term};
use crate::language::arithmetic::{Fault, Op};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::model::game::Value;
use crate::model::game::ids::ValueId;
use crate::model::game::tree::{Block, Expr, Kind, Row, Stmt, Target};

/// Fewer are cheaper as selections.
const FEWEST_ROWS: usize = 5;
const MOST_RESULTS: i64 = 1 << 16;

/// Rising, each from its own number to the next's. A gap has no row.
pub type Cases<'t, T> = [(i32, Option<&'t Row<T>>)];

/// Which case a roll falls in.
struct Fall {
    index: Term,
    /// For each index.
    cases: Vec<usize>,
}

/// What a row does to one value.
#[derive(Clone, Copy)]
struct Change<'t> {
    value: ValueId,
    replaces: bool,
    amount: i32,
    at: &'t Origin,
}

/// A kind of row that may be only amounts.
pub trait Amounts: Sized {
    /// None, with nothing written, if the rows are anything more.
    fn look_up(
        lowering: &mut Lowering,
        roll: Term,
        cases: &Cases<Self>,
        at: &Origin,
    ) -> Option<Result<Outcome>>;
}

impl Amounts for Expr {
    fn look_up(
        lowering: &mut Lowering,
        roll: Term,
        cases: &Cases<Self>,
        at: &Origin,
    ) -> Option<Result<Outcome>> {
        let amount = |(_, row): &(i32, Option<&Row<Expr>>)| {
            row.map_or(Some(0), |it| lowering.amount(&it.body))
        };
        let amounts: Vec<i32> = cases.iter().map(amount).collect::<Option<_>>()?;
        let fall = lowering.fall(roll, cases, at)?;
        Some(Ok(Typed::Number(lowering.of_case(&fall, |case| amounts[case]))))
    }
}

impl Amounts for Block {
    fn look_up(
        lowering: &mut Lowering,
        roll: Term,
        cases: &Cases<Self>,
        at: &Origin,
    ) -> Option<Result<Outcome>> {
        let rows = cases.iter().map(|(_, row)| {
            row.iter().flat_map(|it| &it.body).map(|it| lowering.plain_change(it)).collect()
        });
        let rows: Vec<Vec<Change>> = rows.collect::<Option<_>>()?;
        // One value may bound another, so every row must change them in the same order.
        let mut values: Vec<ValueId> = Vec::new();
        for row in &rows {
            let mut next = 0;
            for change in row {
                let place =
                    values.iter().position(|it| *it == change.value).unwrap_or(values.len());
                values.extend((place == values.len()).then_some(change.value));
                next = (place >= next).then_some(place + 1)?;
            }
        }
        let fall = lowering.statements.is_none().then(|| lowering.fall(roll, cases, at))??;
        let change = |value: ValueId| {
            let of = |case: usize| rows[case].iter().find(|it| it.value == value);
            let amount = lowering.of_case(&fall, |case| of(case).map_or(0, |it| it.amount));
            let replaces =
                lowering.of_case(&fall, |case| of(case).is_some_and(|it| it.replaces).into());
            let largest = (0..rows.len()).filter_map(of).max_by_key(|it| it.amount.abs());
            let (old, at) =
                (lowering.read(lowering.value_variable(value)), largest.map_or(at, |it| it.at));
            let (kept, site) =
                (lowering.builder.select(replaces, Term::ZERO, old), lowering.site(at));
            let new = lowering.builder.compute(Op::Add, kept, amount, Some(site));
            // Storing applies the bounds. One that has moved must wait, in a row that skips the value.
            let Value { min, max, .. } = lowering.game.value(value);
            let is_stored = match min.iter().chain(max).all(|it| lowering.amount(it).is_some()) {
                true => Term::ONE,
                false => lowering.of_case(&fall, |case| of(case).is_some().into()),
            };
            lowering.count_statement(at)?;
            lowering.when(is_stored, false, &mut |this| this.store(value, new))
        };
        Some(values.into_iter().try_for_each(change).map(|()| Outcome::NOTHING))
    }
}

impl Lowering<'_> {
    fn amount(&self, expr: &Expr) -> Option<i32> {
        match expr.kind {
            Kind::Number(number) => Some(number),
            Kind::Param(id) => self.game.params[id.0].value.whole(),
            _ => None,
        }
    }

    fn plain_change<'t>(&self, step: &'t Stmt) -> Option<Change<'t>> {
        let Stmt::Assign { target: Target::Value(value), op, value: amount, at } = step else {
            return None;
        };
        let amount = match (op, self.amount(amount)?) {
            (None | Some(Op::Add), amount) => amount,
            (Some(Op::Subtract), amount) => -amount,
            _ => return None,
        };
        Some(Change { value: *value, replaces: op.is_none(), amount, at })
    }

    /// Also fails in a gap, and counts the rows.
    fn fall<T>(&mut self, roll: Term, cases: &Cases<T>, at: &Origin) -> Option<Fall> {
        let rows = cases.iter().filter(|(_, row)| row.is_some()).count();
        let (first, last) = (cases.get(1)?.0 - 1, cases.last()?.0);
        let is_too_long = i64::from(last) - i64::from(first) > MOST_RESULTS;
        if self.detail == Detail::Trace || rows < FEWEST_ROWS || is_too_long {
            return None;
        }
        let held = self.builder.safe(Op::Max, roll, Term::Const(first));
        let held = self.builder.safe(Op::Min, held, Term::Const(last));
        let case_of = |result| cases.partition_point(|(low, _)| *low <= result).max(1) - 1;
        let fall = Fall {
            index: self.builder.safe(Op::Subtract, held, Term::Const(first)),
            cases: (first..=last).map(case_of).collect(),
        };
        let (is_in_a_gap, site) =
            (self.of_case(&fall, |case| cases[case].1.is_none().into()), self.site(at));
        self.builder.check(is_in_a_gap, Fault::OffTable, roll, site);
        if self.detail == Detail::Ledger {
            let fallen = self.of_case(&fall, |case| case as i32);
            for (row, case) in
                cases.iter().zip(0..).filter_map(|((_, row), case)| Some(((*row)?, case)))
            {
                let is_it = self.builder.safe(EQUAL, fallen, Term::Const(case));
                self.note(EventKind::Ran(row.label.clone()), Term::ZERO, is_it);
            }
        }
        Some(fall)
    }

    fn of_case(&mut self, fall: &Fall, entry: impl Fn(usize) -> i32) -> Term {
        let table: Arc<[i32]> = fall.cases.iter().map(|&case| entry(case)).collect();
        self.builder.look_up(fall.index, &table)
    }
}
