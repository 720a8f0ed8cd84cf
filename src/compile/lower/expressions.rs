//! Writes out expressions.

use std::sync::Arc;

use super::lowering::{DAY, Lowering};
use super::typed::{Local, Outcome, Typed, not_a_number};
use super::variables::Variable;
use crate::compile::builder::LESS;
use crate::compile::program::Term;
use crate::compile::range::Range;
use crate::language::arithmetic::{Fault, LARGEST, Op};
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::{Dice, Reading};
use crate::model::game::ids::{ChoiceId, DieId, FieldId, Slot, SymbolId};
use crate::model::game::tree::{Aggregate, Expr, Kind, Place};

impl Lowering<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Result<Term> {
        match self.outcome(expr)? {
            Typed::Number(term) => Ok(term),
            Typed::Pool(..) => Err(not_a_number(&expr.at)),
        }
    }

    pub(super) fn outcome(&mut self, expr: &Expr) -> Result<Outcome> {
        self.count_nodes(1, &expr.at)?;
        let (game, at) = (self.game, &expr.at);
        Ok(Typed::Number(match &expr.kind {
            Kind::Number(number) => Term::Const(*number),
            Kind::Param(id) => Term::Const(game.params[id.0].value),
            Kind::Horizon => Term::Const(game.days as i32),
            Kind::Members => Term::Const(game.members.len() as i32),
            Kind::Index => Term::Const(self.member_index() as i32 + 1),
            Kind::Out => match &game.out {
                Some(out) => {
                    let holds = self.called(self.key, Vec::new(), |this| this.number(out))?;
                    self.builder.truth(holds)
                }
                None => Term::ZERO,
            },
            Kind::Day => self.read(DAY),
            Kind::Value(id) => self.read(self.value_variable(*id)),
            Kind::Picked(id) => self.read(self.choice_variable(*id)),
            Kind::Local(slot) => return Ok(self.read_local(*slot)),
            Kind::Field { choice, field, place } => return self.field(*choice, *field, place, at),
            Kind::Symbol(pool, symbol) => match self.outcome(pool)? {
                Typed::Pool(totals, _) => totals[symbol.0],
                Typed::Number(Term::ZERO) => Term::ZERO,
                Typed::Number(_) => {
                    let error = pool
                        .at
                        .error(format!("`{}` is a number, so it has no symbols", pool.at.text()));
                    return Err(error.help(
                        "only a `roll` of dice with symbols gives a pool; keep it with `let`",
                    ));
                }
            },
            Kind::Call { formula, arguments, place } => {
                let locals = self.arguments(arguments)?;
                return self.called(self.key.with_place(place), locals, |this| {
                    this.outcome(&game.formulas[formula.0].body)
                });
            }
            Kind::Dice(dice, place) => self.dice(dice, place, at)?,
            Kind::CustomDice { count, die, place } => {
                return self.custom_dice(count, *die, place, at);
            }
            Kind::Abs(inner) => {
                let inner = self.number(inner)?;
                let negated = self.builder.safe(Op::Subtract, Term::ZERO, inner);
                self.builder.safe(Op::Max, inner, negated)
            }
            Kind::Chain(first, rest) => {
                let first = self.outcome(first)?;
                return rest.iter().try_fold(first, |left, (op, right)| {
                    let right = self.outcome(right)?;
                    self.combine(&left, *op, &right, at)
                });
            }
            Kind::And(parts) => self.short_circuit(parts, false)?,
            Kind::Or(parts) => self.short_circuit(parts, true)?,
            Kind::If(parts) => {
                let when = self.number(&parts[0])?;
                return self.fork(when, &mut |this, truth| {
                    this.outcome(&parts[if truth { 1 } else { 2 }])
                });
            }
            Kind::Over(aggregate, inner) => self.over_members(*aggregate, inner)?,
            Kind::Table(table) => return self.table(table, Self::outcome),
        }))
    }

    pub(super) fn combine(
        &mut self,
        left: &Outcome,
        op: Op,
        right: &Outcome,
        at: &Origin,
    ) -> Result<Outcome> {
        let site = Some(self.site(at));
        match (left, right) {
            (Typed::Number(a), Typed::Number(b)) => {
                Ok(Typed::Number(self.builder.compute(op, *a, *b, site)))
            }
            _ if op == Op::Add => {
                let (shape, pairs) = left.paired_with(right)?;
                self.count_nodes(pairs.len(), at)?;
                let sums: Vec<Term> =
                    pairs.into_iter().map(|(a, b)| self.builder.compute(op, a, b, site)).collect();
                Ok(shape.holding(&sums))
            }
            (Typed::Pool(_, roll), _) | (_, Typed::Pool(_, roll)) => {
                Err(not_a_number(roll).see(at, "here"))
            }
        }
    }

    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> Result<Vec<Local>> {
        arguments.iter().map(|argument| self.new_local(argument)).collect()
    }

    pub(super) fn new_local(&mut self, value: &Expr) -> Result<Local> {
        let outcome = self.outcome(value)?;
        self.count_nodes(outcome.parts().len() - 1, &value.at)?;
        let variables: Vec<Variable> =
            outcome.parts().iter().map(|&term| self.variables.add(term, Range::ANY)).collect();
        Ok(outcome.holding(&variables))
    }

    pub(super) fn read_local(&mut self, slot: Slot) -> Outcome {
        let local = self.locals[slot.0].clone();
        local
            .holding(&local.parts().iter().map(|&variable| self.read(variable)).collect::<Vec<_>>())
    }

    fn short_circuit(&mut self, parts: &[Expr], stops_at: bool) -> Result<Term> {
        parts.iter().try_fold(Term::Const((!stops_at).into()), |so_far, part| {
            let outcome = self.fork(so_far, &mut |this, truth| {
                let next = if truth == stops_at {
                    Term::Const(stops_at.into())
                } else {
                    this.number(part)?
                };
                Ok(Typed::Number(this.builder.truth(next)))
            })?;
            Ok(outcome.parts()[0])
        })
    }

    pub(super) fn over_members(&mut self, aggregate: Aggregate, inner: &Expr) -> Result<Term> {
        let (op, as_truth) = match aggregate {
            Aggregate::Sum => (Op::Add, false),
            Aggregate::Count => (Op::Add, true),
            Aggregate::Any => (Op::Max, true),
            Aggregate::All => (Op::Min, true),
            Aggregate::Highest => (Op::Max, false),
            Aggregate::Lowest => (Op::Min, false),
        };
        let site = Some(self.site(&inner.at));
        let mut total = None;
        for member in self.game.member_ids() {
            let own = self.as_member(member, |this| this.number(inner))?;
            let own = if as_truth { self.builder.truth(own) } else { own };
            total = Some(total.map_or(own, |total| self.builder.compute(op, total, own, site)));
        }
        Ok(total.unwrap_or(Term::ZERO))
    }

    fn field(
        &mut self,
        choice: ChoiceId,
        field: FieldId,
        place: &Place,
        at: &Origin,
    ) -> Result<Outcome> {
        let game = self.game;
        let picked = self.read(self.choice_variable(choice));
        let range = self.builder.range(picked);
        let options = &game.choices[choice.0].options
            [..=range.high.clamp(0, game.choices[choice.0].options.len() as i32 - 1) as usize];
        let cases =
            (range.low.max(0)..options.len() as i32).filter(|&option| range.contains(option));
        let cases: Vec<(i32, Option<&Expr>)> =
            cases.map(|option| (option, options[option as usize].field(field))).collect();
        self.count_nodes(cases.len() - 1, at)?;
        let constant = |expr: Option<&Expr>| match expr.map(|expr| &expr.kind) {
            None => Some(0),
            Some(Kind::Number(number)) => Some(*number),
            Some(Kind::Param(id)) => Some(game.params[id.0].value),
            Some(_) => None,
        };
        if cases.len() > 2 && cases.iter().all(|(_, expr)| constant(*expr).is_some()) {
            let table: Arc<[i32]> =
                options.iter().map(|option| constant(option.field(field)).unwrap_or(0)).collect();
            return Ok(Typed::Number(self.builder.look_up(picked, &table)));
        }
        self.called(self.key.with_place(place), Vec::new(), |this| {
            this.switch(picked, &cases, &mut |this, expr| {
                expr.map_or(Ok(Outcome::NOTHING), |expr| this.outcome(expr))
            })
        })
    }

    pub(super) fn check_within(
        &mut self,
        number: Term,
        [low, high]: [i32; 2],
        fault: Fault,
        at: &Origin,
    ) {
        if !self.builder.range(number).lies_within(low, high) {
            let site = self.site(at);
            let below = self.builder.safe(LESS, number, Term::Const(low));
            let above = self.builder.safe(LESS, Term::Const(high), number);
            let outside = self.builder.safe(Op::Max, below, above);
            self.builder.check(outside, fault, number, site);
        }
    }

    fn dice(&mut self, dice: &Dice<Expr>, place: &Place, at: &Origin) -> Result<Term> {
        let dice = dice.try_map(|number| self.number(number))?;
        self.check_within(dice.count, [0, limits::DICE], Fault::DiceCount, at);
        self.check_within(dice.sides, [1, limits::FACES], Fault::DieSize, at);
        for &bound in dice.min.iter().chain(&dice.max) {
            self.check_within(bound, [0, limits::FACES], Fault::DieBound, at);
        }
        if let Some((_, kept)) =
            dice.reading.filter(|(reading, _)| !matches!(reading, Reading::Count(_)))
        {
            self.check_within(kept, [0, LARGEST], Fault::KeptCount, at);
        }
        let site = self.site(at);
        Ok(self.builder.roll(self.key.with_place(place), dice, site))
    }

    fn custom_dice(
        &mut self,
        count: &Expr,
        die: DieId,
        place: &Place,
        at: &Origin,
    ) -> Result<Outcome> {
        let die = &self.game.dice[die.0];
        let count = self.number(count)?;
        self.count_nodes(die.faces.len() * die.faces[0].len() / 64, at)?;
        self.check_within(count, [0, limits::DICE], Fault::DiceCount, at);
        let site = self.site(at);
        let symbols = (0..die.faces[0].len()).map(SymbolId);
        let totals = self.builder.pool(self.key.with_place(place), count, die, symbols, site);
        Ok(if die.has_symbols { Typed::Pool(totals, at.clone()) } else { Typed::Number(totals[0]) })
    }
}
