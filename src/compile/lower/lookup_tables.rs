//! Lowers a table to array lookups, if its rows only give constants, or set, raise or lower values
//! by constants. `branches.rs` makes any other table a binary search.

use std::sync::Arc;

use super::context::{Detail, Lowering};
use super::typed::{Outcome, Typed};
use crate::compile::builder::EQUAL;
use crate::compile::program::{EventKind, Term};
use crate::language::arithmetic::{Fault, Op};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::model::game::Value;
use crate::model::game::ids::ValueId;
use crate::model::game::tree::{Block, Expr, Kind, Row, Stmt, Target};

/// A shorter table is cheaper as branches.
const FEWEST_ROWS: usize = 5;
/// The widest span of rolls that a lookup may cover.
const MOST_ENTRIES: i64 = 1 << 16;

/// Sorted. Each case runs from its number up to the next one. A gap has no row.
pub type Cases<'t, T> = [(i32, Option<&'t Row<T>>)];

/// Maps a roll to its case: `cases[index]`.
struct CaseIndex {
    index: Term,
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

/// Tries to lower a table as lookups. None, with nothing emitted, if it is not suited to that.
pub type LookUp<'a, T> = fn(&mut Lowering<'a>, Term, &Cases<T>, &Origin) -> Option<Result<Outcome>>;

impl Lowering<'_> {
    /// For a table in an expression.
    pub(super) fn look_up_number(
        &mut self,
        roll: Term,
        cases: &Cases<Expr>,
        at: &Origin,
    ) -> Option<Result<Outcome>> {
        let amount = |(_, row): &(i32, Option<&Row<Expr>>)| {
            row.map_or(Some(0), |row| self.constant(&row.body))
        };
        let amounts: Vec<i32> = cases.iter().map(amount).collect::<Option<_>>()?;
        let case_index = self.case_index(roll, cases, at)?;
        Some(Ok(Typed::Number(self.look_up_by_case(&case_index, |case| amounts[case]))))
    }

    /// For a table of statements.
    pub(super) fn look_up_changes(
        &mut self,
        roll: Term,
        cases: &Cases<Block>,
        at: &Origin,
    ) -> Option<Result<Outcome>> {
        let rows = cases.iter().map(|(_, row)| {
            row.iter().flat_map(|row| &row.body).map(|stmt| self.plain_change(stmt)).collect()
        });
        let rows: Vec<Vec<Change>> = rows.collect::<Option<_>>()?;
        // Give up unless every row changes its values in the same order: one may bound another.
        let mut values: Vec<ValueId> = Vec::new();
        for row in &rows {
            let mut next = 0;
            for change in row {
                let position =
                    values.iter().position(|value| *value == change.value).unwrap_or(values.len());
                values.extend((position == values.len()).then_some(change.value));
                next = (position >= next).then_some(position + 1)?;
            }
        }
        // If statements are counted at run time, each row needs a branch in which to count its own.
        let case_index = self.statements.is_none().then(|| self.case_index(roll, cases, at))??;
        let change = |value: ValueId| {
            let of = |case: usize| rows[case].iter().find(|change| change.value == value);
            let amount = self
                .look_up_by_case(&case_index, |case| of(case).map_or(0, |change| change.amount));
            let replaces = self.look_up_by_case(&case_index, |case| {
                of(case).is_some_and(|change| change.replaces).into()
            });
            let largest = (0..rows.len()).filter_map(of).max_by_key(|change| change.amount.abs());
            let (old, at) =
                (self.read(self.value_variable(value)), largest.map_or(at, |change| change.at));
            let (kept, site) = (self.builder.select(replaces, Term::ZERO, old), self.site(at));
            let new = self.builder.compute(Op::Add, kept, amount, Some(site));
            // Storing clamps to the bounds. If they can move, a row that leaves the value alone
            // must not store it.
            let Value { min, max, .. } = self.game.value(value);
            let are_fixed = min.iter().chain(max).all(|bound| self.constant(bound).is_some());
            let is_stored = match are_fixed {
                true => Term::ONE,
                false => self.look_up_by_case(&case_index, |case| of(case).is_some().into()),
            };
            self.count_statement(at)?;
            self.when(is_stored, false, &mut |this| this.store(value, new))
        };
        Some(values.into_iter().try_for_each(change).map(|()| Outcome::ZERO))
    }

    /// The value of a whole literal, or of a whole param that is fixed at compile time.
    pub(super) fn constant(&self, expr: &Expr) -> Option<i32> {
        match expr.kind {
            Kind::Number(number) => Some(number),
            Kind::Param(id) if !self.is_open(id) => self.game.params[id.0].value.whole(),
            _ => None,
        }
    }

    fn plain_change<'t>(&self, statement: &'t Stmt) -> Option<Change<'t>> {
        let Stmt::Assign { target: Target::Value(value), op, value: amount, at } = statement else {
            return None;
        };
        let amount = match (op, self.constant(amount)?) {
            (None | Some(Op::Add), amount) => amount,
            (Some(Op::Subtract), amount) => -amount,
            _ => return None,
        };
        Some(Change { value: *value, replaces: op.is_none(), amount, at })
    }

    /// Emits the index for a roll, the failure for a roll in a gap, and the events that count each
    /// row. None in a trace, or if the table has too few rows or too wide a span.
    fn case_index<T>(&mut self, roll: Term, cases: &Cases<T>, at: &Origin) -> Option<CaseIndex> {
        let rows = cases.iter().filter(|(_, row)| row.is_some()).count();
        let (first, last) = (cases.get(1)?.0 - 1, cases.last()?.0);
        let is_too_long = i64::from(last) - i64::from(first) > MOST_ENTRIES;
        if self.detail == Detail::Trace || rows < FEWEST_ROWS || is_too_long {
            return None;
        }
        let clamped = self.builder.clamp(roll, first, last);
        let case_of = |result| cases.partition_point(|(low, _)| *low <= result).max(1) - 1;
        let case_index = CaseIndex {
            index: self.builder.safe(Op::Subtract, clamped, Term::Const(first)),
            cases: (first..=last).map(case_of).collect(),
        };
        let (is_in_a_gap, site) = (
            self.look_up_by_case(&case_index, |case| cases[case].1.is_none().into()),
            self.site(at),
        );
        self.builder.check(is_in_a_gap, Fault::OffTable, roll, site);
        if self.detail == Detail::Ledger {
            let rolled_case = self.look_up_by_case(&case_index, |case| case as i32);
            for (row, case) in
                cases.iter().zip(0..).filter_map(|((_, row), case)| Some(((*row)?, case)))
            {
                let is_this_row = self.builder.safe(EQUAL, rolled_case, Term::Const(case));
                self.note(EventKind::Ran(row.label.clone()), Term::ZERO, is_this_row);
            }
        }
        Some(case_index)
    }

    fn look_up_by_case(&mut self, case_index: &CaseIndex, entry: impl Fn(usize) -> i32) -> Term {
        let table: Arc<[i32]> = case_index.cases.iter().map(|&case| entry(case)).collect();
        self.builder.look_up(case_index.index, &table)
    }
}
