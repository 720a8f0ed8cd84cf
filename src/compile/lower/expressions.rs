//! Lowers expressions. Arithmetic is *exact* where a fraction is involved: `/` then does not round.

use std::mem::replace;
use std::sync::Arc;

use super::context::{DAY, Lowering};
use super::typed::{Local, Outcome, Ratio, Typed, not_a_number};
use super::variables::Variable;
use crate::compile::builder::LESS;
use crate::compile::program::Term;
use crate::compile::range::Range;
use crate::language::arithmetic::{Fault, LARGEST, Op};
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::{Dice, DiceScoring};
use crate::model::game::fractions::reaches;
use crate::model::game::ids::{ChoiceId, FieldId, Slot};
use crate::model::game::tree::{Aggregate, Expr, Kind, Occurrence};

impl Lowering<'_> {
    /// Lowers an expression that must give a number. A fraction is rounded down.
    pub(super) fn number(&mut self, expr: &Expr) -> Result<Term> {
        let outcome = self.outcome(expr)?;
        outcome.check_not_pool(&expr.at)?;
        Ok(self.rounded_down(outcome).parts()[0])
    }

    /// Rounds a fraction down, and leaves anything else as it is.
    pub(super) fn rounded_down(&mut self, outcome: Outcome) -> Outcome {
        let Typed::Fraction(ratio, at) = &outcome else { return outcome };
        Typed::Number(self.rounded(ratio, Op::Divide, at))
    }

    /// Lowers an expression that is true if it is not 0. A fraction is refused.
    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Term> {
        if self.is_fraction(expr) {
            let text = expr.at.text();
            let message = format!("`{text}` is a fraction, so it is neither true nor false");
            let help =
                format!("write `chance({text})` to roll for it, or compare it: `{text} > 0`");
            return Err(expr.at.error(message).help(help));
        }
        let outer = replace(&mut self.payers.in_condition, true);
        let truth = self.number(expr);
        self.payers.in_condition = outer;
        truth
    }

    fn is_fraction(&self, expr: &Expr) -> bool {
        self.game.fractions.is_one(expr, self.locals.iter().map(Local::is_fraction))
    }

    /// With `is_exact`, a `/` in it gives a fraction, even between whole numbers.
    fn operand(&mut self, expr: &Expr, is_exact: bool) -> Result<Outcome> {
        match &expr.kind {
            Kind::Chain(first, rest) if is_exact => self.chain(first, rest, true, &expr.at),
            _ => self.outcome(expr),
        }
    }

    /// Lowers a run of operators, such as `a + b - c`, from left to right.
    fn chain(
        &mut self,
        first: &Expr,
        rest: &[(Op, Expr)],
        is_exact: bool,
        at: &Origin,
    ) -> Result<Outcome> {
        let first = self.operand(first, is_exact && reaches(rest[0].0, first, true))?;
        if is_exact
            && rest.len() > 1
            && rest.iter().all(|(op, _)| matches!(op, Op::Multiply | Op::Divide))
        {
            return self.exact_product(first, rest, at);
        }
        rest.iter().try_fold(first, |left, (op, right)| {
            let right = self.operand(right, is_exact && reaches(*op, right, false))?;
            self.combine(&left, *op, &right, is_exact, at)
        })
    }

    /// Lowers a run of `*` and `/`, with constants first and whole numbers last, so that `debt *
    /// rate * 1%` does not overflow on the product of the two large factors.
    fn exact_product(
        &mut self,
        first: Outcome,
        rest: &[(Op, Expr)],
        at: &Origin,
    ) -> Result<Outcome> {
        let mut factors = vec![(Op::Multiply, first)];
        for (op, factor) in rest {
            factors.push((*op, self.operand(factor, reaches(*op, factor, false))?));
        }
        factors.sort_by_key(|(op, factor)| {
            // A pool is refused below, by `combine`.
            let is_pool = matches!(factor, Typed::Pool(..));
            match Ratio::of(if is_pool { &Outcome::ZERO } else { factor }) {
                Ratio::Known(_) | Ratio::Listed(..) => 0,
                Ratio::Mixed(_) if *op == Op::Divide || factor.is_fraction() => 1,
                Ratio::Mixed(_) => 2,
            }
        });
        let one = Typed::Fraction(Ratio::Known(1.into()), at.clone());
        factors
            .iter()
            .try_fold(one, |so_far, (op, next)| self.combine(&so_far, *op, next, true, at))
    }

    /// Lowers a number or a fraction without rounding it. `is_exact` is as for `operand`.
    fn ratio(&mut self, expr: &Expr, is_exact: bool) -> Result<Ratio> {
        let outcome = self.operand(expr, is_exact && expr.is_arithmetic())?;
        outcome.check_not_pool(&expr.at).map(|()| Ratio::of(&outcome))
    }

    /// Lowers any expression, to a number, a fraction or a pool of dice.
    pub(super) fn outcome(&mut self, expr: &Expr) -> Result<Outcome> {
        self.count_nodes(1, &expr.at)?;
        let (game, at) = (self.game, &expr.at);
        Ok(Typed::Number(match &expr.kind {
            Kind::Number(number) => Term::Const(*number),
            Kind::Fraction(known) => {
                return Ok(Typed::Fraction(Ratio::Known((**known).clone()), at.clone()));
            }
            Kind::Param(id) => return Ok(self.param(*id, at)),
            // A value passed by `decide ... with`. It is 0 where none was passed.
            Kind::Shown(id) => {
                let passed = self.shown.iter().rfind(|(shown, _)| shown == id);
                passed.map_or(Term::ZERO, |(_, term)| *term)
            }
            Kind::Horizon => Term::Const(game.days as i32),
            Kind::Members => Term::Const(game.members.len() as i32),
            Kind::Index => Term::Const(self.member_index() as i32 + 1),
            Kind::Out => {
                let out = self.is_out()?;
                self.builder.truth(out)
            }
            Kind::Day => self.read(DAY),
            Kind::CampaignStat(stat) => self.campaign_stat(*stat),
            Kind::Value(id) => self.read(self.value_variable(*id)),
            Kind::Picked(id) => {
                self.collect_choice(*id);
                self.read(self.choice_variable(*id))
            }
            Kind::Taken(id) => self.taken(*id, at)?,
            Kind::Local(slot) => return Ok(self.read_local(*slot)),
            Kind::Field { choice, field, occurrence } => {
                return self
                    .in_field_of(*choice, |this| this.field(*choice, *field, occurrence, at));
            }
            Kind::Symbol(pool, symbol) => self.symbol(pool, *symbol)?,
            Kind::Pool(dice, occurrence) => {
                return self.plain_pool(dice, self.key.with_occurrence(occurrence), at);
            }
            Kind::PoolQuery(query, parts) => self.pool_query(*query, parts, at)?,
            Kind::Draw { count, deck, occurrence } => {
                let key = self.key.with_occurrence(occurrence);
                return self.draw(count.as_deref(), *deck, key, at);
            }
            Kind::Left(deck) => self.cards_left(*deck),
            Kind::Chance(inner, occurrence) => {
                let chance = self.ratio(inner, true)?;
                self.chance(&chance, self.key.with_occurrence(occurrence), at)?
            }
            Kind::Rounded { rounding, inner, is_quotient } => {
                let ratio = self.ratio(inner, !is_quotient)?;
                self.rounded(&ratio, *rounding, at)
            }
            Kind::Call { formula, arguments, occurrence } => {
                let locals = self.arguments(arguments)?;
                return self.called(self.key.with_occurrence(occurrence), locals, |this| {
                    this.outcome(&game.formulas[formula.0].body)
                });
            }
            Kind::Dice(dice, occurrence) => self.dice(dice, occurrence, at)?,
            Kind::CustomDice { count, die, occurrence } => {
                let count = self.number(count)?;
                let key = self.key.with_occurrence(occurrence);
                return self.custom_dice(count, &game.dice[die.0], key, at);
            }
            Kind::Abs(inner) if self.is_fraction(inner) => {
                let inner = self.outcome(inner)?;
                let negated = self.combine(&Outcome::ZERO, Op::Subtract, &inner, true, at)?;
                return self.combine(&inner, Op::Max, &negated, true, at);
            }
            Kind::Abs(inner) => {
                let inner = self.number(inner)?;
                let negated = self.builder.safe(Op::Subtract, Term::ZERO, inner);
                self.builder.safe(Op::Max, inner, negated)
            }
            Kind::Chain(first, rest) => {
                let is_exact =
                    game.fractions.is_among(expr, self.locals.iter().map(Local::is_fraction));
                return self.chain(first, rest, is_exact, at);
            }
            Kind::And(parts) => self.short_circuit(parts, false)?,
            Kind::Or(parts) => self.short_circuit(parts, true)?,
            Kind::If(parts) => {
                let when = self.condition(&parts[0])?;
                return self.fork(when, &mut |this, truth| {
                    this.outcome(&parts[if truth { 1 } else { 2 }])
                });
            }
            Kind::Over(aggregate, inner) => return self.aggregate(*aggregate, inner),
            Kind::Table(table) => return self.table(table, Self::look_up_number, Self::outcome),
        }))
    }

    /// `left op right`. With `is_exact`, dividing whole numbers gives a fraction.
    pub(super) fn combine(
        &mut self,
        left: &Outcome,
        op: Op,
        right: &Outcome,
        is_exact: bool,
        at: &Origin,
    ) -> Result<Outcome> {
        let site = Some(self.site(at));
        match (left, right) {
            (Typed::Number(a), Typed::Number(b)) if !(is_exact && op.divides()) => {
                Ok(Typed::Number(self.builder.compute(op, *a, *b, site)))
            }
            (Typed::Pool(..), _) | (_, Typed::Pool(..)) if op == Op::Add => {
                let (shape, pairs) = left.paired_with(right)?;
                self.count_nodes(pairs.len(), at)?;
                let sums: Vec<Term> =
                    pairs.into_iter().map(|(a, b)| self.builder.compute(op, a, b, site)).collect();
                Ok(shape.holding(&sums))
            }
            (Typed::Pool(_, shows, roll), _) | (_, Typed::Pool(_, shows, roll)) => {
                Err(not_a_number(*shows, roll).see(at, "here"))
            }
            _ => {
                self.count_nodes(4, at)?;
                Ok(self.exactly(&Ratio::of(left), op, &Ratio::of(right), at))
            }
        }
    }

    /// Lowers a call's arguments. Unlike a `let`, an argument keeps its fraction.
    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> Result<Vec<Local>> {
        let local = |argument: &Expr| match self.is_fraction(argument) {
            true => {
                let (ratio, payer) = self.with_payer(|this| this.ratio(argument, false))?;
                let value = Typed::Fraction(ratio, argument.at.clone());
                Ok(Local { value, payer: self.payer_variable(payer) })
            }
            false => self.new_local(argument),
        };
        arguments.iter().map(local).collect()
    }

    /// Puts a value in new variables, for a `let` or an argument. A fraction is rounded down.
    pub(super) fn new_local(&mut self, value: &Expr) -> Result<Local> {
        let (outcome, payer) = self.with_payer(|this| this.outcome(value))?;
        let outcome = self.rounded_down(outcome);
        self.count_nodes(outcome.parts().len().saturating_sub(1), &value.at)?;
        let variables: Vec<Variable> =
            outcome.parts().iter().map(|&term| self.variables.add(term, Range::ANY)).collect();
        Ok(Local { value: outcome.holding(&variables), payer: self.payer_variable(payer) })
    }

    pub(super) fn read_local(&mut self, slot: Slot) -> Outcome {
        let payer = self.payer_in(self.locals[slot.0].payer);
        self.collect_payer(payer);
        let local = self.locals[slot.0].value.clone();
        let parts: Vec<Term> = local.parts().iter().map(|&variable| self.read(variable)).collect();
        local.holding(&parts)
    }

    /// Lowers `or`, which `stops_at` true, or `and`, which stops at false.
    fn short_circuit(&mut self, parts: &[Expr], stops_at: bool) -> Result<Term> {
        let payer_before = self.collected();
        parts.iter().try_fold(Term::Const((!stops_at).into()), |so_far, part| {
            self.fork_number(so_far, &mut |this, truth| {
                let next = if truth == stops_at {
                    Term::Const(stops_at.into())
                } else {
                    // Forget the payers of an `or`'s false parts: only the one that holds counts.
                    if stops_at {
                        this.reset_collected(payer_before);
                    }
                    this.condition(part)?
                };
                Ok(this.builder.truth(next))
            })
        })
    }

    fn aggregate(&mut self, aggregate: Aggregate, inner: &Expr) -> Result<Outcome> {
        let (op, as_truth) = match aggregate {
            Aggregate::Sum => (Op::Add, false),
            Aggregate::Count => (Op::Add, true),
            Aggregate::Any => (Op::Max, true),
            Aggregate::All => (Op::Min, true),
            Aggregate::Highest => (Op::Max, false),
            Aggregate::Lowest => (Op::Min, false),
        };
        let outer = replace(&mut self.payers.in_aggregate, true);
        let total = self.over_members(op, &inner.at, &|this| {
            if !as_truth {
                let own = this.outcome(inner)?;
                return own.check_not_pool(&inner.at).map(|()| own);
            }
            let own = this.condition(inner)?;
            Ok(Typed::Number(this.builder.truth(own)))
        });
        self.payers.in_aggregate = outer;
        total
    }

    /// Folds `op` over what `own` gives for each member, including those who are out.
    pub(super) fn over_members(
        &mut self,
        op: Op,
        at: &Origin,
        own: &dyn Fn(&mut Self) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let mut total = None;
        for member in self.game.member_ids() {
            let own = self.as_member(member, own)?;
            total = Some(
                total.map_or(Ok(own.clone()), |total| self.combine(&total, op, &own, false, at))?,
            );
        }
        Ok(total.unwrap_or(Outcome::ZERO))
    }

    /// A field of whichever option is picked, as in `bed.price`.
    fn field(
        &mut self,
        choice: ChoiceId,
        field: FieldId,
        occurrence: &Occurrence,
        at: &Origin,
    ) -> Result<Outcome> {
        let game = self.game;
        let picked = self.read(self.choice_variable(choice));
        let range = self.builder.range(picked);
        let all = &game.choices[choice.0].options;
        let options = &all[..=range.high.clamp(0, all.len() as i32 - 1) as usize];
        let cases =
            (range.low.max(0)..options.len() as i32).filter(|&option| range.contains(option));
        let cases: Vec<(i32, Option<&Expr>)> =
            cases.map(|option| (option, options[option as usize].field(field))).collect();
        self.count_nodes(cases.len() - 1, at)?;
        let constant = |expr: Option<&Expr>| expr.map_or(Some(0), |expr| self.constant(expr));
        // Two constants become one selection, which is cheaper than a lookup.
        if cases.len() > 2 && cases.iter().all(|(_, expr)| constant(*expr).is_some()) {
            let table: Arc<[i32]> =
                options.iter().map(|option| constant(option.field(field)).unwrap_or(0)).collect();
            return Ok(Typed::Number(self.builder.look_up(picked, &table)));
        }
        self.called(self.key.with_occurrence(occurrence), Vec::new(), |this| {
            this.switch(picked, &cases, &mut |this, expr| {
                expr.map_or(Ok(Outcome::ZERO), |expr| this.outcome(expr))
            })
        })
    }

    /// Emits a run-time check that `number` is in range, unless it is known to be.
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

    fn dice(&mut self, dice: &Dice<Expr>, occurrence: &Occurrence, at: &Origin) -> Result<Term> {
        let dice = dice.try_map(|number| self.number(number))?;
        self.check_within(dice.count, [0, limits::DICE], Fault::DiceCount, at);
        self.check_within(dice.sides, [1, limits::FACES], Fault::DieSize, at);
        for &bound in dice.min.iter().chain(&dice.max) {
            self.check_within(bound, [0, limits::FACES], Fault::DieBound, at);
        }
        if let Some((_, kept)) =
            dice.reading.filter(|(scoring, _)| !matches!(scoring, DiceScoring::Count(_)))
        {
            self.check_within(kept, [0, LARGEST], Fault::KeptCount, at);
        }
        let site = self.site(at);
        Ok(self.builder.roll(self.key.with_occurrence(occurrence), dice, site))
    }
}
