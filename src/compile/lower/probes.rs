//! Lowers the numbers that a program reports, such as metrics.

use super::context::Lowering;
use super::typed::Typed;
use crate::compile::key::Key;
use crate::compile::program::{Phase, Term};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::ids::{ColumnId, MemberId};
use crate::model::game::tree::Expr;
use crate::model::game::{Aggregation, Column, Unit};

/// A number for the program to report.
pub enum Probe {
    Column(ColumnId),
    /// What that metric is divided by, if it is a ratio: its `per`.
    Divisor(ColumnId),
    /// An expression, for a member or for the party.
    Formula(Expr, Option<MemberId>),
}

impl Lowering<'_> {
    pub(super) fn probe(&mut self, probe: &Probe) -> Result<Term> {
        match probe {
            Probe::Column(column) => self.metric_value(self.game.columns[*column], false),
            Probe::Divisor(column) => self.metric_value(self.game.columns[*column], true),
            Probe::Formula(expr, member) => {
                self.begin(Phase::Until, Key::ROOT);
                self.as_owner(*member, |this| this.number(expr))
            }
        }
    }

    /// A metric's value, or its divisor, for the column's member or else for the party.
    fn metric_value(&mut self, column: Column, is_divisor: bool) -> Result<Term> {
        let metric = &self.game.metrics[column.metric];
        self.begin(Phase::Metric(column.metric), Key::ROOT);
        let Some(value) = (if is_divisor { &metric.per } else { &metric.value }) else {
            // Only the built-in metric `finished` has no expression.
            return Ok(self.until_held());
        };
        let is_chance = metric.unit == Unit::Chance && metric.per.is_none();
        let own = |this: &mut Self| {
            let result = if is_chance { this.condition(value)? } else { this.number(value)? };
            Ok(Typed::Number(if is_chance { this.builder.truth(result) } else { result }))
        };
        let reads_member = metric.reads_member[usize::from(is_divisor)];
        let outcome = match metric.party {
            _ if column.member.is_some() || !reads_member => self.as_owner(column.member, own),
            // A mean is only summed here. It is divided later, by `Game::heads`.
            Aggregation::Sum | Aggregation::Mean => self.over_members(Op::Add, &value.at, &own),
            Aggregation::Any => self.over_members(Op::Max, &value.at, &own),
            Aggregation::All => self.over_members(Op::Min, &value.at, &own),
        };
        Ok(outcome?.parts()[0])
    }
}
