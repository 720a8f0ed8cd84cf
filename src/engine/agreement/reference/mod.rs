//! Plays a plan by walking the model's trees, as "How a trajectory is played" in
//! `docs/formats.md` says to.
//!
//! It shares nothing with the compiler but how dice are keyed and what counts as a fraction, and
//! must stay that way: a mistake made in both places would go unseen. It does not count statements
//! against their limit.

mod amounts;
mod numbers;
mod picks;
mod rolls;

use super::throws::Throws;
use crate::compile::key::Key;
use crate::engine::dice::Throw;
use crate::language::arithmetic::{Fault, Op};
use crate::model::game::campaign::When;
use crate::model::game::fractions::reaches;
use crate::model::game::ids::{ChoiceId, DeckId, MemberId, ShownId, ValueId};
use crate::model::game::plan::Plan;
use crate::model::game::tree::CampaignStat;
use crate::model::game::tree::{Aggregate, Block, Expr, Kind, Occurrence, Stmt, Table, Target};
use crate::model::game::{Aggregation, ChoiceKind, Column, Game, Routine, Unit};
use amounts::{Amount, whole};
use numbers::{dice_count, roll, within_limit};

/// Every result column, or the fault and its day.
pub type Ending = Result<Vec<i32>, (Fault, When)>;

pub fn play(plan: &Plan, throws: &mut dyn Throws) -> Ending {
    let game = &*plan.game;
    let mut player = Player {
        plan,
        game,
        throws,
        when: When::START,
        days_played: 0,
        is_lost: false,
        passes: Vec::new(),
        values: game.values.iter().map(|value| vec![0; value.starts.len()]).collect(),
        picks: game
            .choices
            .iter()
            .map(|it| it.starts.iter().map(|start| start.0).collect())
            .collect(),
        cards: game
            .decks
            .iter()
            .map(|deck| vec![deck.counts.clone(); game.members.len()])
            .collect(),
        today: None,
        shown: Vec::new(),
    };
    player.trajectory().map_err(|fault| (fault, player.when))
}

type Played<T = ()> = Result<T, Fault>;

fn are_fractions(lets: &[Amount]) -> impl Iterator<Item = bool> + Clone {
    lets.iter().map(|it| matches!(it, Amount::Fraction(_)))
}

/// The current member, and the path that dice are keyed by.
#[derive(Clone, Copy)]
struct Here {
    member: Option<MemberId>,
    key: Key,
}

impl Here {
    /// For what has no member and rolls no dice.
    const PARTY: Here = Here { member: None, key: Key::ROOT };

    fn top(kind: &str, name: &str) -> Here {
        Here { member: None, key: Key::ROOT.with_name(kind).with_name(name) }
    }

    fn through(self, occurrence: &Occurrence) -> Here {
        Here { key: self.key.with_occurrence(occurrence), ..self }
    }

    fn visiting(self, game: &Game, member: MemberId) -> Here {
        Here { member: Some(member), key: self.key.with_name(&game.members[member.0].key) }
    }

    fn member(self) -> usize {
        self.member.expect("what needs a member and has none is refused").0
    }
}

struct Player<'a> {
    plan: &'a Plan,
    game: &'a Game,
    throws: &'a mut dyn Throws,
    when: When,
    days_played: u32,
    is_lost: bool,
    /// The pass that each loop under way is on.
    passes: Vec<u64>,
    /// By value and then by member, or once for the party.
    values: Vec<Vec<i64>>,
    /// By choice and then by member. The party's is the first member's.
    picks: Vec<Vec<usize>>,
    /// During the morning, `picks` with those made so far.
    today: Option<Vec<Vec<usize>>>,
    /// Likewise by deck, and then by kind.
    cards: Vec<Vec<Vec<i32>>>,
    shown: Vec<(ShownId, i64)>,
}

impl Player<'_> {
    fn trajectory(&mut self) -> Played<Vec<i32>> {
        let game = self.game;
        for (id, value) in game.values.iter().enumerate() {
            for (owner, start) in value.starts.iter().enumerate() {
                let here = self.as_owner(Here::top("start", &value.name.key), ValueId(id), owner);
                let first = self.number(start, here, &[])?;
                self.set(ValueId(id), first, here)?;
            }
        }
        self.rules("setup", &game.setup)?;
        let mut finished = self.cycle()?;
        while !self.is_lost && self.when.cycle < game.cycles {
            self.when = When { cycle: self.when.cycle + 1, day: 0 };
            self.clamp_all()?;
            finished = self.cycle()?;
        }
        self.readings(finished)
    }

    /// Says whether `until` held at its end.
    fn cycle(&mut self) -> Played<bool> {
        let game = self.game;
        self.rules("adventure", &game.adventure)?;
        let mut finished = self.is_over()?;
        while !finished && !self.is_lost && self.when.day < game.days {
            self.when.day += 1;
            self.days_played += 1;
            self.morning()?;
            self.rules("rule", &game.rules)?;
            finished = self.is_over()?;
        }
        Ok(finished)
    }

    fn readings(&mut self, finished: bool) -> Played<Vec<i32>> {
        let game = self.game;
        let ratios = game.columns.iter().filter(|it| game.metrics[it.metric].per.is_some());
        let readings = game.columns.iter().map(|it| (it, false)).chain(ratios.map(|it| (it, true)));
        readings
            .map(|(&column, is_divisor)| Ok(self.metric(column, is_divisor, finished)? as i32))
            .collect()
    }

    fn is_over(&mut self) -> Played<bool> {
        self.is_lost =
            self.game.lost.as_ref().map_or(Ok(false), |it| self.holds(it, Here::PARTY, &[]))?;
        let until = self.game.until.as_ref().filter(|_| !self.is_lost);
        until.map_or(Ok(false), |until| self.holds(until, Here::PARTY, &[]))
    }

    fn is_out(&mut self, here: Here) -> Played<bool> {
        self.game.out.as_ref().map_or(Ok(false), |out| self.holds(out, here, &[]))
    }

    fn pick(&mut self, choice: ChoiceId, here: Here) -> &mut usize {
        let is_shared = self.game.choices[choice.0].kind == ChoiceKind::Party;
        &mut self.picks[choice.0][if is_shared { 0 } else { here.member() }]
    }

    fn cards(&mut self, deck: DeckId, here: Here) -> &mut Vec<i32> {
        &mut self.cards[deck.0][if self.game.decks[deck.0].per_member { here.member() } else { 0 }]
    }

    fn rules(&mut self, kind: &str, rules: &[Routine<Block>]) -> Played {
        for rule in rules {
            self.block(&rule.body, Here::top(kind, &rule.name.key), &mut Vec::new())?;
            self.clamp_all()?;
        }
        Ok(())
    }

    fn metric(&mut self, column: Column, is_divisor: bool, finished: bool) -> Played<i64> {
        let metric = &self.game.metrics[column.metric];
        let Some(value) = (if is_divisor { &metric.per } else { &metric.value }) else {
            return Ok(finished.into());
        };
        let members = self.game.members.len();
        let mut own = |member| {
            let number = self.number(value, Here { member, ..Here::PARTY }, &[])?;
            Ok(if metric.unit == Unit::Chance && metric.per.is_none() {
                (number != 0).into()
            } else {
                number
            })
        };
        if column.member.is_some() || !metric.reads_member[usize::from(is_divisor)] {
            return own(column.member);
        }
        let start = i64::from(metric.party == Aggregation::All);
        (0..members).try_fold(start, |total, member| {
            match (metric.party, own(Some(MemberId(member)))?) {
                (Aggregation::Sum | Aggregation::Mean, more) => within_limit(total + more),
                (Aggregation::Any, more) => Ok(total | more),
                (Aggregation::All, more) => Ok(total & more),
            }
        })
    }

    fn as_owner(&self, here: Here, id: ValueId, owner: usize) -> Here {
        if self.game.value(id).per_member {
            here.visiting(self.game, MemberId(owner))
        } else {
            here
        }
    }

    fn value(&mut self, id: ValueId, here: Here) -> &mut i64 {
        &mut self.values[id.0][if self.game.value(id).per_member { here.member() } else { 0 }]
    }

    fn set(&mut self, id: ValueId, mut number: i64, here: Here) -> Played {
        let value = self.game.value(id);
        if let Some(max) = &value.max {
            number = number.min(self.number(max, here, &[])?);
        }
        // Last, so that it wins where the bounds cross.
        if let Some(min) = &value.min {
            number = number.max(self.number(min, here, &[])?);
        }
        *self.value(id, here) = number;
        Ok(())
    }

    /// Does nothing to a value whose bounds have not moved, so nothing tracks which have.
    fn clamp_all(&mut self) -> Played {
        for id in (0..self.values.len()).map(ValueId) {
            for owner in 0..self.values[id.0].len() {
                let member = self.game.value(id).per_member.then_some(MemberId(owner));
                self.set(id, self.values[id.0][owner], Here { member, ..Here::PARTY })?;
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, here: Here, lets: &mut Vec<Amount>) -> Played {
        block.iter().try_for_each(|step| self.step(step, here, lets))
    }

    fn step(&mut self, step: &Stmt, here: Here, lets: &mut Vec<Amount>) -> Played {
        let game = self.game;
        match step {
            Stmt::Assign { target, op, value, .. } => {
                let given = self.amount(value, here, lets)?;
                let changed = |old: &Amount| {
                    op.map_or(Ok(given.clone()), |op| old.combined(op, &given, false))?.stored()
                };
                match *target {
                    Target::Local(slot) => lets[slot.0] = changed(&lets[slot.0])?,
                    Target::Value(id) => {
                        let new = changed(&Amount::Number(*self.value(id, here)))?;
                        self.set(id, new.rounded(Op::Divide)?, here)?;
                    }
                }
            }
            Stmt::Let(slot, value) => {
                let amount = self.amount(value, here, lets)?.stored()?;
                lets.resize(lets.len().max(slot.0 + 1), Amount::Number(0));
                lets[slot.0] = amount;
            }
            Stmt::Pick { choice, option, .. } => *self.pick(*choice, here) = option.0,
            Stmt::Decide { choice, shown, occurrence, .. } => {
                let shown = shown.iter().map(|(id, it)| Ok((*id, self.number(it, here, lets)?)));
                self.shown = shown.collect::<Played<_>>()?;
                *self.pick(*choice, here) = self.planned(*choice, here.through(occurrence))?;
                self.shown.clear();
            }
            Stmt::Shuffle { deck, .. } => {
                *self.cards(*deck, here) = game.decks[deck.0].counts.clone()
            }
            Stmt::Call { procedure, arguments, occurrence, .. } => {
                let mut given = self.arguments(arguments, here, lets)?;
                self.block(
                    &game.procedures[procedure.0].body,
                    here.through(occurrence),
                    &mut given,
                )?;
            }
            Stmt::If { condition, then, otherwise } => {
                let taken = if self.holds(condition, here, lets)? { then } else { otherwise };
                self.block(taken, here, lets)?;
            }
            Stmt::EachMember(body) => {
                for visit in game.member_ids().map(|member| here.visiting(game, member)) {
                    if !self.is_out(visit)? {
                        self.block(body, visit, lets)?;
                    }
                }
            }
            Stmt::BestMember { score, condition, then, otherwise } => {
                match self.best(score, condition, here, lets)? {
                    Some(visit) => self.block(then, visit, lets)?,
                    None => self.block(otherwise, here, lets)?,
                }
            }
            Stmt::Party(body) => self.block(body, Here { member: None, ..here }, lets)?,
            Stmt::Repeat { times, condition, body } => {
                self.repeat(times, condition, body, here, lets)?
            }
            Stmt::Table(table) => {
                let row = self.row(table, here, lets)?;
                self.block(row, here, lets)?;
            }
            Stmt::Mark(_) => {}
        }
        Ok(())
    }

    fn best(
        &mut self,
        score: &Expr,
        condition: &Option<Expr>,
        here: Here,
        lets: &[Amount],
    ) -> Played<Option<Here>> {
        let (game, mut best) = (self.game, None);
        for visit in game.member_ids().map(|member| here.visiting(game, member)) {
            if !self.is_out(visit)? && self.allows(condition, visit, lets)? {
                let own = self.number(score, visit, lets)?;
                if best.is_none_or(|(most, _)| own > most) {
                    best = Some((own, visit));
                }
            }
        }
        Ok(best.map(|(_, visit)| visit))
    }

    fn repeat(
        &mut self,
        times: &Expr,
        condition: &Option<Expr>,
        body: &Block,
        here: Here,
        lets: &mut Vec<Amount>,
    ) -> Played {
        let (times, depth) = (self.number(times, here, lets)?, self.passes.len());
        if times > 1_000 {
            return Err(Fault::Passes);
        }
        self.passes.push(0);
        while (self.passes[depth] as i64) < times && self.allows(condition, here, lets)? {
            self.block(body, here, lets)?;
            self.passes[depth] += 1;
        }
        self.passes.pop();
        Ok(())
    }

    fn row<'t, T>(&mut self, table: &'t Table<T>, here: Here, lets: &[Amount]) -> Played<&'t T> {
        let roll = self.number(&table.roll, here, lets)? as i32;
        let row = table
            .rows
            .iter()
            .find(|row| row.spans.iter().any(|it| it.low <= roll && roll <= it.high));
        row.map(|row| &row.body).ok_or(Fault::OffTable)
    }

    fn arguments(&mut self, all: &[Expr], here: Here, lets: &[Amount]) -> Played<Vec<Amount>> {
        let given = |argument| match (
            self.amount(argument, here, lets)?,
            self.game.fractions.is_one(argument, are_fractions(lets)),
        ) {
            (amount, true) => Ok(Amount::Fraction(amount.exact())),
            (amount, false) => Ok(amount),
        };
        all.iter().map(given).collect()
    }

    fn allows(&mut self, condition: &Option<Expr>, here: Here, lets: &[Amount]) -> Played<bool> {
        condition.as_ref().map_or(Ok(true), |condition| self.holds(condition, here, lets))
    }

    fn holds(&mut self, expr: &Expr, here: Here, lets: &[Amount]) -> Played<bool> {
        Ok(self.number(expr, here, lets)? != 0)
    }

    fn number(&mut self, expr: &Expr, here: Here, lets: &[Amount]) -> Played<i64> {
        self.amount(expr, here, lets)?.rounded(Op::Divide)
    }

    /// With `is_reached`, a fraction around it makes its `/` exact.
    fn operand(
        &mut self,
        expr: &Expr,
        is_reached: bool,
        here: Here,
        lets: &[Amount],
    ) -> Played<Amount> {
        let Kind::Chain(first, rest) = &expr.kind else { return self.amount(expr, here, lets) };
        let is_exact = is_reached || self.game.fractions.is_among(expr, are_fractions(lets));
        let first = self.operand(first, is_exact && reaches(rest[0].0, first, true), here, lets)?;
        rest.iter().try_fold(first, |left, (op, right)| {
            let right = self.operand(right, is_exact && reaches(*op, right, false), here, lets)?;
            left.combined(*op, &right, is_exact)
        })
    }

    fn amount(&mut self, expr: &Expr, here: Here, lets: &[Amount]) -> Played<Amount> {
        let game = self.game;
        Ok(Amount::Number(match &expr.kind {
            Kind::Number(number) => (*number).into(),
            Kind::Fraction(written) => return Ok(Amount::of(written)),
            Kind::Param(id) => match &game.params[id.0].value {
                value if let Some(whole) = value.whole() => whole.into(),
                value => return Ok(Amount::of(value)),
            },
            Kind::Shown(id) => self.shown.iter().find(|it| it.0 == *id).map_or(0, |it| it.1),
            Kind::Left(deck) => self.cards(*deck, here).iter().sum::<i32>().into(),
            Kind::Draw { count, deck, occurrence } => {
                return self.draw(count.as_deref(), *deck, here, occurrence, lets);
            }
            Kind::Pool(dice, occurrence) => {
                let (count, sides) =
                    (self.number(&dice[0], here, lets)?, self.number(&dice[1], here, lets)?);
                let throw = |die| {
                    self.throw(here.through(occurrence).key, die, Throw::First, sides as i32).into()
                };
                return Ok(Amount::Dice((0..dice_count(count)?).map(throw).collect()));
            }
            Kind::PoolQuery(tally, parts) => self
                .amount(&parts[0], here, lets)?
                .tally(*tally, self.number(&parts[1], here, lets)?)?,
            Kind::Rounded { rounding, inner, is_quotient } => self
                .operand(inner, !is_quotient && inner.is_arithmetic(), here, lets)?
                .rounded(*rounding)?,
            Kind::Chance(inner, occurrence) => {
                let chance = self.operand(inner, inner.is_arithmetic(), here, lets)?;
                self.is_under(&chance, here.through(occurrence).key).into()
            }
            Kind::Value(id) => *self.value(*id, here),
            Kind::Local(slot) => return Ok(lets[slot.0].clone()),
            Kind::Day => self.when.day.into(),
            Kind::CampaignStat(CampaignStat::Cycle) => self.when.cycle.into(),
            Kind::CampaignStat(CampaignStat::DaysPlayed) => self.days_played.into(),
            Kind::CampaignStat(CampaignStat::Lost) => self.is_lost.into(),
            Kind::Horizon => game.days.into(),
            Kind::Members => game.members.len() as i64,
            Kind::Index => here.member() as i64 + 1,
            Kind::Out => self.is_out(here)?.into(),
            Kind::Picked(choice) => *self.pick(*choice, here) as i64,
            Kind::Taken(choice) => self.taken(*choice, here)?,
            Kind::Field { choice, field, occurrence } => {
                let option = &game.choices[choice.0].options[*self.pick(*choice, here)];
                let Some(field) = option.field(*field) else { return Ok(Amount::Number(0)) };
                return self.amount(field, here.through(occurrence), &[]);
            }
            Kind::Symbol(pool, symbol) => self.amount(pool, here, lets)?.symbol(symbol.0),
            Kind::Call { formula, arguments, occurrence } => {
                let given = self.arguments(arguments, here, lets)?;
                return self.amount(
                    &game.formulas[formula.0].body,
                    here.through(occurrence),
                    &given,
                );
            }
            Kind::Dice(dice, occurrence) => {
                let dice = dice.try_map(|number| self.number(number, here, lets))?;
                let key = here.through(occurrence).key;
                roll(&dice, |die, throw| self.throw(key, die, throw, dice.sides as i32).into())?
            }
            Kind::CustomDice { count, die, occurrence } => {
                let count = dice_count(self.number(count, here, lets)?)?;
                return self.custom_dice(count, &game.dice[die.0], here.through(occurrence).key);
            }
            Kind::Abs(inner) => {
                let inner = self.amount(inner, here, lets)?;
                return inner.combined(
                    Op::Max,
                    &Amount::Number(0).combined(Op::Subtract, &inner, false)?,
                    false,
                );
            }
            Kind::Chain(..) => return self.operand(expr, false, here, lets),
            Kind::And(parts) => (!self.any_is(false, parts, here, lets)?).into(),
            Kind::Or(parts) => self.any_is(true, parts, here, lets)?.into(),
            Kind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let taken = if self.holds(condition, here, lets)? { then } else { otherwise };
                return self.amount(taken, here, lets);
            }
            Kind::Over(aggregate, inner) => return self.over(*aggregate, inner, here, lets),
            Kind::Table(table) => {
                let row = self.row(table, here, lets)?;
                return self.amount(row, here, lets);
            }
        }))
    }

    /// Works out no part after the first that has this truth.
    fn any_is(&mut self, truth: bool, parts: &[Expr], here: Here, lets: &[Amount]) -> Played<bool> {
        parts
            .iter()
            .try_fold(false, |found, part| Ok(found || self.holds(part, here, lets)? == truth))
    }

    fn over(
        &mut self,
        how: Aggregate,
        inner: &Expr,
        here: Here,
        lets: &[Amount],
    ) -> Played<Amount> {
        let (game, mut total) = (self.game, None::<Amount>);
        for member in game.member_ids() {
            let own = self.amount(inner, here.visiting(game, member), lets)?;
            let truth = || Amount::Number((own.exact() != whole(0)).into());
            let (op, own) = match how {
                Aggregate::Sum => (Op::Add, own),
                Aggregate::Highest => (Op::Max, own),
                Aggregate::Lowest => (Op::Min, own),
                Aggregate::Count => (Op::Add, truth()),
                Aggregate::Any => (Op::Max, truth()),
                Aggregate::All => (Op::Min, truth()),
            };
            total = Some(total.map_or(Ok(own.clone()), |total| total.combined(op, &own, false))?);
        }
        Ok(total.expect("a party has a member"))
    }
}
