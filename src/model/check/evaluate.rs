//! Evaluates an expression of dice and constants before play, to the set of values that it can give.

use crate::language::arithmetic::{Fault, Op, checked};
use crate::language::diagnostic::Error;
use crate::language::fraction::Fraction;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::span::Span;
use crate::language::syntax::{Dice, DiceScoring};
use crate::model::game::fractions::reaches;
use crate::model::game::ids::ParamId;
use crate::model::game::outcomes::OutcomeSet;
use crate::model::game::tree::{Expr, Kind};
use crate::model::game::{Game, Shows};

pub enum Unknown {
    /// It reads something that is known only in play.
    Varies(Origin),
    TooLarge,
    Fails(Error),
}

type Found = Result<OutcomeSet, Unknown>;

/// A formula's argument.
#[derive(Clone)]
enum Argument {
    Whole(i32),
    Fraction(Fraction),
}

fn are_fractions(arguments: &[Argument]) -> impl Iterator<Item = bool> + Clone {
    arguments.iter().map(|it| matches!(it, Argument::Fraction(_)))
}

pub struct Evaluator<'a> {
    game: &'a Game,
    /// How many params have been worked out.
    pub params: usize,
    /// Values that stand in for those of the first params.
    pub supposed: &'a [Fraction],
    /// The values that are fixed at this point, by their ids.
    pub values: Vec<Option<i32>>,
    pub index: Option<i32>,
    /// Steps that may still be taken.
    pub budget: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(game: &'a Game) -> Self {
        Evaluator {
            game,
            params: game.params.len(),
            supposed: &[],
            values: Vec::new(),
            index: None,
            budget: limits::NODES,
        }
    }

    fn param(&self, ParamId(id): ParamId) -> Option<&Fraction> {
        self.supposed.get(id).or(self.game.params[..self.params].get(id).map(|it| &it.value))
    }

    fn spend(&mut self, steps: usize) -> Result<(), Unknown> {
        self.budget = self.budget.checked_sub(steps).ok_or(Unknown::TooLarge)?;
        Ok(())
    }

    pub fn outcomes(&mut self, expr: &Expr) -> Found {
        self.of(expr, &[])
    }

    /// Its one value, which may be a fraction.
    pub fn constant(&mut self, expr: &Expr) -> Result<Fraction, Unknown> {
        self.exact(expr, &[], false)
    }

    /// An expression that involves fractions can be evaluated only if it is a constant.
    fn of(&mut self, expr: &Expr, arguments: &[Argument]) -> Found {
        let is_one = |it: &Expr| self.game.fractions.is_one(it, are_fractions(arguments));
        let is_exact = match &expr.kind {
            Kind::Chain(..) => self.game.fractions.is_among(expr, are_fractions(arguments)),
            Kind::Call { arguments: given, .. } => is_one(expr) || given.iter().any(is_one),
            Kind::Rounded { inner, is_quotient, .. } => !is_quotient || is_one(inner),
            _ => is_one(expr),
        };
        if !is_exact {
            return self.whole(expr, arguments);
        }
        let rounded = self.exact(expr, arguments, false)?.rounded(Op::Divide);
        rounded.map(OutcomeSet::one).map_err(|fault| fails(fault, 0, expr))
    }

    fn only(&mut self, expr: &Expr, arguments: &[Argument]) -> Result<i32, Unknown> {
        self.of(expr, arguments)?.only().ok_or_else(|| Unknown::Varies(expr.at.clone()))
    }

    /// `is_reached` says that a fraction in the enclosing chain makes this one's `/` exact.
    fn exact(
        &mut self,
        expr: &Expr,
        arguments: &[Argument],
        is_reached: bool,
    ) -> Result<Fraction, Unknown> {
        self.spend(1)?;
        let (game, varies) = (self.game, || Unknown::Varies(expr.at.clone()));
        let is_one = |it: &Expr| game.fractions.is_one(it, are_fractions(arguments));
        match &expr.kind {
            Kind::Fraction(fraction) => Ok((**fraction).clone()),
            Kind::Param(id) => self.param(*id).cloned().ok_or_else(varies),
            Kind::Local(slot) if let Some(Argument::Fraction(given)) = arguments.get(slot.0) => {
                Ok(given.clone())
            }
            Kind::Abs(inner) => Ok(self.exact(inner, arguments, false)?.abs()),
            Kind::Rounded { rounding, inner, is_quotient } => {
                let inner = self.exact(inner, arguments, !is_quotient && inner.is_arithmetic())?;
                inner.rounded(*rounding).map(Into::into).map_err(|fault| fails(fault, 0, expr))
            }
            Kind::Chain(first, rest)
                if is_reached || game.fractions.is_among(expr, are_fractions(arguments)) =>
            {
                let first = self.exact(first, arguments, reaches(rest[0].0, first, true))?;
                rest.iter().try_fold(first, |a, (op, b)| {
                    let b = self.exact(b, arguments, reaches(*op, b, false))?;
                    self.spend(16)?;
                    a.apply(*op, &b).map_err(|fault| fails(fault, b.whole().unwrap_or(0), expr))
                })
            }
            Kind::If(parts) => {
                let taken = if self.only(&parts[0], arguments)? != 0 { 1 } else { 2 };
                self.exact(&parts[taken], arguments, false)
            }
            Kind::Call { formula, arguments: given, .. } => {
                let given = given.iter().map(|it| match is_one(it) {
                    true => self.exact(it, arguments, false).map(Argument::Fraction),
                    false => self.only(it, arguments).map(Argument::Whole),
                });
                let given = given.collect::<Result<Vec<_>, _>>()?;
                self.exact(&game.formulas[formula.0].body, &given, false)
            }
            Kind::Table(table) => {
                let roll = self.only(&table.roll, arguments)?;
                let row = table.row(roll).ok_or_else(|| fails(Fault::OffTable, roll, expr))?;
                self.exact(&row.body, arguments, false)
            }
            _ => self.whole(expr, arguments)?.only().map(Into::into).ok_or_else(varies),
        }
    }

    fn whole(&mut self, expr: &Expr, arguments: &[Argument]) -> Found {
        self.spend(1)?;
        let game = self.game;
        let known = |value: Option<i32>| {
            value.map(OutcomeSet::one).ok_or_else(|| Unknown::Varies(expr.at.clone()))
        };
        match &expr.kind {
            Kind::Number(number) => known(Some(*number)),
            Kind::Param(id) => known(self.param(*id).and_then(Fraction::whole)),
            Kind::Value(id) => known(self.values.get(id.0).copied().flatten()),
            Kind::Local(slot) if let Some(&Argument::Whole(given)) = arguments.get(slot.0) => {
                known(Some(given))
            }
            Kind::Rounded { inner, .. } => self.of(inner, arguments),
            Kind::Horizon => known(Some(game.days as i32)),
            Kind::Members => known(Some(game.members.len() as i32)),
            Kind::Index => known(self.index),
            Kind::Abs(inner) => {
                self.each(&[inner], arguments, |_, value| Ok(OutcomeSet::one(value[0].abs())))
            }
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(self.of(first, arguments)?, |a, (op, b)| {
                    let b = self.of(b, arguments)?;
                    self.combine(&a, *op, &b, expr)
                })
            }
            Kind::And(parts) => self.short_circuit(parts, false, arguments),
            Kind::Or(parts) => self.short_circuit(parts, true, arguments),
            Kind::If(parts) => self.each(&[&parts[0]], arguments, |this, value| {
                this.of(&parts[if value[0] != 0 { 1 } else { 2 }], arguments)
            }),
            Kind::Call { formula, arguments: given, .. } => {
                self.each(&given.iter().collect::<Vec<_>>(), arguments, |this, values| {
                    let values: Vec<Argument> =
                        values.iter().copied().map(Argument::Whole).collect();
                    this.of(&game.formulas[formula.0].body, &values)
                })
            }
            Kind::Table(table) => self.each(&[&table.roll], arguments, |this, roll| {
                let row = table.row(roll[0]);
                this.spend(table.rows.len() / 8)?;
                this.of(&row.ok_or_else(|| fails(Fault::OffTable, roll[0], expr))?.body, arguments)
            }),
            Kind::Dice(dice, _) => {
                self.each(&dice.numbers().collect::<Vec<_>>(), arguments, |this, numbers| {
                    let mut numbers = numbers.iter();
                    this.dice(&dice.map(|_| numbers.next().copied().unwrap_or(0)), expr)
                })
            }
            Kind::CustomDice { count, die, .. } if game.dice[die.0].shows == Shows::Number => {
                let faces = OutcomeSet::of_values(game.dice[die.0].faces.iter().map(|it| it[0]));
                self.each(&[count], arguments, |this, count| this.repeated(&faces, count[0], expr))
            }
            _ => known(None),
        }
    }

    /// The union of `then` over every way that `inputs` can fall.
    fn each(
        &mut self,
        inputs: &[&Expr],
        arguments: &[Argument],
        mut then: impl FnMut(&mut Self, &[i32]) -> Found,
    ) -> Found {
        let mut ways = vec![Vec::new()];
        for input in inputs {
            let outcomes = self.of(input, arguments)?;
            self.spend(
                ways.len().saturating_mul(outcomes.count()).saturating_mul(1 + ways[0].len() / 8),
            )?;
            ways = ways
                .iter()
                .flat_map(|way: &Vec<i32>| {
                    outcomes.values().map(move |value| [way, &[value][..]].concat())
                })
                .collect();
        }
        let mut spans = Vec::new();
        for way in ways {
            spans.extend(then(self, &way)?.0);
        }
        Ok(OutcomeSet::of(spans))
    }

    fn short_circuit(&mut self, parts: &[Expr], stops_at: bool, arguments: &[Argument]) -> Found {
        let mut spans = Vec::new();
        for part in parts {
            let outcomes = self.of(part, arguments)?;
            let may_be = |truth: bool| match truth {
                true => outcomes.only() != Some(0),
                false => outcomes.meets(Span { low: 0, high: 0 }),
            };
            if may_be(stops_at) {
                spans.extend(OutcomeSet::one(stops_at.into()).0);
            }
            if !may_be(!stops_at) {
                return Ok(OutcomeSet::of(spans));
            }
        }
        spans.extend(OutcomeSet::one((!stops_at).into()).0);
        Ok(OutcomeSet::of(spans))
    }

    fn combine(&mut self, a: &OutcomeSet, op: Op, b: &OutcomeSet, expr: &Expr) -> Found {
        let apply = |a: i32, b: i32| op.apply(a, b).map_err(|fault| fails(fault, b, expr));
        let mut spans = Vec::new();
        if matches!(op, Op::Add | Op::Subtract) {
            self.spend(a.0.len().saturating_mul(b.0.len()))?;
            for (a, b) in a.0.iter().flat_map(|a| b.0.iter().map(move |b| (a, b))) {
                let (for_low, for_high) =
                    if op == Op::Add { (b.low, b.high) } else { (b.high, b.low) };
                spans.push(Span { low: apply(a.low, for_low)?, high: apply(a.high, for_high)? });
            }
        } else {
            self.spend(a.count().saturating_mul(b.count()))?;
            for (a, b) in a.values().flat_map(|a| b.values().map(move |b| (a, b))) {
                spans.extend(OutcomeSet::one(apply(a, b)?).0);
            }
        }
        Ok(OutcomeSet::of(spans))
    }

    fn dice(&mut self, dice: &Dice<i32>, expr: &Expr) -> Found {
        if !(1..=limits::FACES).contains(&dice.sides) {
            return Err(fails(Fault::DieSize, dice.sides, expr));
        }
        if let Some(&bound) =
            dice.min.iter().chain(&dice.max).find(|bound| !(0..=limits::FACES).contains(bound))
        {
            return Err(fails(Fault::DieBound, bound, expr));
        }
        let mut die = self.throws(dice, expr)?;
        if let Some((DiceScoring::Count(test), target)) =
            dice.reading.filter(|_| !dice.scores_each_throw())
        {
            die = self.combine(&die, Op::Compare(test), &OutcomeSet::one(target), expr)?;
        }
        if !(0..=limits::DICE).contains(&dice.count) {
            return Err(fails(Fault::DiceCount, dice.count, expr));
        }
        self.repeated(&die, dice.kept().len() as i32, expr)
    }

    /// What the throws of one die can gain in all.
    fn throws(&mut self, dice: &Dice<i32>, expr: &Expr) -> Found {
        if dice.is_bare() {
            return Ok(OutcomeSet(vec![Span { low: 1, high: dice.sides }]));
        }
        self.spend(dice.sides as usize / 64)?;
        let gains = |wanted: &dyn Fn(i32) -> bool| {
            let faces = dice.face_values().filter(|&face| wanted(face));
            OutcomeSet::of_values(faces.map(|face| dice.gain(dice.held(face))))
        };
        let (ending, exploding) =
            (gains(&|face| !dice.explodes_on(face)), gains(&|face| dice.explodes_on(face)));
        // From the last throw back: only it can end on a face that explodes.
        (1..dice.most_throws()).try_fold(gains(&|_| true), |later, _| {
            let longer = self.combine(&exploding, Op::Add, &later, expr)?;
            Ok(OutcomeSet::of([ending.0.clone(), longer.0].concat()))
        })
    }

    fn repeated(&mut self, die: &OutcomeSet, count: i32, expr: &Expr) -> Found {
        if !(0..=limits::DICE).contains(&count) {
            return Err(fails(Fault::DiceCount, count, expr));
        }
        if let [Span { low, high }] = die.0[..] {
            let times = |face: i32| {
                checked(i64::from(face) * i64::from(count)).map_err(|fault| fails(fault, 0, expr))
            };
            return Ok(OutcomeSet(vec![Span { low: times(low)?, high: times(high)? }]));
        }
        (0..count).try_fold(OutcomeSet::one(0), |sum, _| self.combine(&sum, Op::Add, die, expr))
    }
}

fn fails(fault: Fault, number: i32, expr: &Expr) -> Unknown {
    let (message, advice) = fault.explain(number);
    Unknown::Fails(expr.error(message).help(advice))
}

/// The one value of a small expression, if it is known before play.
pub fn fixed(game: &Game, expr: &Expr) -> Option<i32> {
    let mut evaluator = Evaluator::new(game);
    evaluator.budget = 200;
    evaluator.outcomes(expr).ok()?.only()
}
