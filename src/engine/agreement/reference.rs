//! Plays a plan by walking the model's trees, as "How a trajectory is played" in
//! `docs/formats.md` says to.
//!
//! It shares nothing with the compiler but how dice are keyed, and must stay that way: a mistake
//! made in both places would go unseen. It does not count statements against their limit.

use super::reference_numbers::{dice_count, operate, roll, within_limit};
use super::throws::{Occasion, Throws};
use crate::compile::key::Key;
use crate::engine::dice::Throw;
use crate::language::arithmetic::{Fault, Op};
use crate::model::game::ids::{ChoiceId, MemberId, ValueId};
use crate::model::game::plan::Plan;
use crate::model::game::tree::{Aggregate, Block, Expr, Kind, Place, Step, Table, Target};
use crate::model::game::{Column, CustomDie, Game, Routine, Unit};

/// Every result column, or the fault and its day.
pub type Ending = Result<Vec<i32>, (Fault, u32)>;

pub fn play(plan: &Plan, throws: &mut dyn Throws) -> Ending {
    let game = &*plan.game;
    let mut player = Player {
        plan,
        game,
        throws,
        day: 0,
        passes: Vec::new(),
        values: game.values.iter().map(|value| vec![0; value.starts.len()]).collect(),
        picks: vec![vec![0; game.members.len()]; game.choices.len()],
    };
    player.trajectory().map_err(|fault| (fault, player.day))
}

type Played<T = ()> = Result<T, Fault>;

#[derive(Clone)]
enum Amount {
    Number(i64),
    /// By symbol.
    Pool(Vec<i64>),
}

impl Amount {
    fn number(&self) -> i64 {
        match self {
            Amount::Number(number) => *number,
            Amount::Pool(_) => unreachable!("a pool used as a number is refused"),
        }
    }

    /// 0 serves as the empty pool.
    fn symbol(&self, symbol: usize) -> i64 {
        if let Amount::Pool(totals) = self { totals[symbol] } else { 0 }
    }

    fn combined(&self, op: Op, other: &Amount) -> Played<Amount> {
        match (self, other) {
            (Amount::Number(a), Amount::Number(b)) => operate(*a, op, *b).map(Amount::Number),
            (Amount::Pool(totals), _) | (_, Amount::Pool(totals)) => (0..totals.len())
                .map(|symbol| operate(self.symbol(symbol), op, other.symbol(symbol)))
                .collect::<Played<_>>()
                .map(Amount::Pool),
        }
    }
}

/// The member at hand, and the path that dice are keyed by.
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

    fn through(self, place: &Place) -> Here {
        Here { key: self.key.with_place(place), ..self }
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
    day: u32,
    /// The pass that each loop under way is on.
    passes: Vec<u64>,
    /// By value and then by member, or once for the party.
    values: Vec<Vec<i64>>,
    /// By choice and then by member.
    picks: Vec<Vec<usize>>,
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
        let mut finished = self.is_over()?;
        while !finished && self.day < game.days {
            self.day += 1;
            self.morning()?;
            self.rules("rule", &game.rules)?;
            finished = self.is_over()?;
        }
        game.columns.iter().map(|&column| Ok(self.metric(column, finished)? as i32)).collect()
    }

    fn is_over(&mut self) -> Played<bool> {
        self.game.until.as_ref().map_or(Ok(false), |until| self.holds(until, Here::PARTY, &[]))
    }

    fn is_out(&mut self, here: Here) -> Played<bool> {
        self.game.out.as_ref().map_or(Ok(false), |out| self.holds(out, here, &[]))
    }

    fn morning(&mut self) -> Played {
        self.clamp_all()?;
        let (game, mut today) = (self.game, self.picks.clone());
        for member in game.member_ids() {
            for (id, choice) in game.choices.iter().enumerate() {
                let here = Here::top("plan", &choice.name.key).visiting(game, member);
                today[id][member.0] = self.planned(ChoiceId(id), here)?;
            }
        }
        self.picks = today;
        self.clamp_all()
    }

    fn planned(&mut self, choice: ChoiceId, here: Here) -> Played<usize> {
        for row in &self.plan.rows.by_choice[choice.0] {
            let is_theirs =
                row.who.as_ref().is_none_or(|who| who.contains(&MemberId(here.member())));
            if is_theirs && self.allows(&row.condition, here, &[])? {
                return Ok(row.option.0);
            }
        }
        Ok(0)
    }

    fn rules(&mut self, kind: &str, rules: &[Routine<Block>]) -> Played {
        for rule in rules {
            self.block(&rule.body, Here::top(kind, &rule.name.key), &mut Vec::new())?;
            self.clamp_all()?;
        }
        Ok(())
    }

    fn metric(&mut self, column: Column, finished: bool) -> Played<i64> {
        let metric = &self.game.metrics[column.metric];
        let Some(value) = &metric.value else { return Ok(finished.into()) };
        let here = Here { member: column.member, ..Here::PARTY };
        match (metric.per_member && column.member.is_none(), metric.unit == Unit::Chance) {
            (false, false) => self.number(value, here, &[]),
            (false, true) => self.holds(value, here, &[]).map(i64::from),
            (true, false) => self.over(Aggregate::Sum, value, here, &[]),
            (true, true) if metric.needs_all => self.over(Aggregate::All, value, here, &[]),
            (true, true) => self.over(Aggregate::Any, value, here, &[]),
        }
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

    fn step(&mut self, step: &Step, here: Here, lets: &mut Vec<Amount>) -> Played {
        let game = self.game;
        match step {
            Step::Assign { target, op, value, .. } => {
                let given = self.amount(value, here, lets)?;
                let changed =
                    |old: &Amount| op.map_or(Ok(given.clone()), |op| old.combined(op, &given));
                match *target {
                    Target::Local(slot) => lets[slot.0] = changed(&lets[slot.0])?,
                    Target::Value(id) => {
                        let new = changed(&Amount::Number(*self.value(id, here)))?;
                        self.set(id, new.number(), here)?;
                    }
                }
            }
            Step::Let(slot, value) => {
                let amount = self.amount(value, here, lets)?;
                lets.resize(lets.len().max(slot.0 + 1), Amount::Number(0));
                lets[slot.0] = amount;
            }
            Step::Pick { choice, option, .. } => self.picks[choice.0][here.member()] = option.0,
            Step::Decide { choice, place, .. } => {
                self.picks[choice.0][here.member()] = self.planned(*choice, here.through(place))?;
            }
            Step::Call { procedure, arguments, place, .. } => {
                let mut given = self.arguments(arguments, here, lets)?;
                self.block(&game.procedures[procedure.0].body, here.through(place), &mut given)?;
            }
            Step::If { condition, then, otherwise } => {
                let taken = if self.holds(condition, here, lets)? { then } else { otherwise };
                self.block(taken, here, lets)?;
            }
            Step::EachMember(body) => {
                for visit in game.member_ids().map(|member| here.visiting(game, member)) {
                    if !self.is_out(visit)? {
                        self.block(body, visit, lets)?;
                    }
                }
            }
            Step::BestMember { score, condition, then, otherwise } => {
                match self.best(score, condition, here, lets)? {
                    Some(visit) => self.block(then, visit, lets)?,
                    None => self.block(otherwise, here, lets)?,
                }
            }
            Step::Party(body) => self.block(body, Here { member: None, ..here }, lets)?,
            Step::Repeat { times, condition, body } => {
                self.repeat(times, condition, body, here, lets)?
            }
            Step::Table(table) => {
                let row = self.row(table, here, lets)?;
                self.block(row, here, lets)?;
            }
            Step::Mark(_) => {}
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
        let row = table.rows.iter().find(|row| row.span.low <= roll && roll <= row.span.high);
        row.map(|row| &row.body).ok_or(Fault::OffTable)
    }

    fn arguments(&mut self, all: &[Expr], here: Here, lets: &[Amount]) -> Played<Vec<Amount>> {
        all.iter().map(|argument| self.amount(argument, here, lets)).collect()
    }

    fn allows(&mut self, condition: &Option<Expr>, here: Here, lets: &[Amount]) -> Played<bool> {
        condition.as_ref().map_or(Ok(true), |condition| self.holds(condition, here, lets))
    }

    fn holds(&mut self, expr: &Expr, here: Here, lets: &[Amount]) -> Played<bool> {
        Ok(self.number(expr, here, lets)? != 0)
    }

    fn number(&mut self, expr: &Expr, here: Here, lets: &[Amount]) -> Played<i64> {
        Ok(self.amount(expr, here, lets)?.number())
    }

    fn amount(&mut self, expr: &Expr, here: Here, lets: &[Amount]) -> Played<Amount> {
        let game = self.game;
        Ok(Amount::Number(match &expr.kind {
            Kind::Number(number) => (*number).into(),
            Kind::Param(id) => game.params[id.0].value.into(),
            Kind::Value(id) => *self.value(*id, here),
            Kind::Local(slot) => return Ok(lets[slot.0].clone()),
            Kind::Day => self.day.into(),
            Kind::Horizon => game.days.into(),
            Kind::Members => game.members.len() as i64,
            Kind::Index => here.member() as i64 + 1,
            Kind::Out => self.is_out(here)?.into(),
            Kind::Picked(choice) => self.picks[choice.0][here.member()] as i64,
            Kind::Field { choice, field, place } => {
                let option = &game.choices[choice.0].options[self.picks[choice.0][here.member()]];
                let Some(field) = option.field(*field) else { return Ok(Amount::Number(0)) };
                return self.amount(field, here.through(place), &[]);
            }
            Kind::Symbol(pool, symbol) => self.amount(pool, here, lets)?.symbol(symbol.0),
            Kind::Call { formula, arguments, place } => {
                let given = self.arguments(arguments, here, lets)?;
                return self.amount(&game.formulas[formula.0].body, here.through(place), &given);
            }
            Kind::Dice(dice, place) => {
                let dice = dice.try_map(|number| self.number(number, here, lets))?;
                let key = here.through(place).key;
                roll(&dice, |die, throw| self.throw(key, die, throw, dice.sides as i32).into())?
            }
            Kind::CustomDice { count, die, place } => {
                let count = dice_count(self.number(count, here, lets)?)?;
                return self.custom_dice(count, &game.dice[die.0], here.through(place).key);
            }
            Kind::Abs(inner) => self.number(inner, here, lets)?.abs(),
            Kind::Chain(first, rest) => {
                return rest
                    .iter()
                    .try_fold(self.amount(first, here, lets)?, |left, (op, right)| {
                        left.combined(*op, &self.amount(right, here, lets)?)
                    });
            }
            Kind::And(parts) => (!self.any_is(false, parts, here, lets)?).into(),
            Kind::Or(parts) => self.any_is(true, parts, here, lets)?.into(),
            Kind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let taken = if self.holds(condition, here, lets)? { then } else { otherwise };
                return self.amount(taken, here, lets);
            }
            Kind::Over(aggregate, inner) => self.over(*aggregate, inner, here, lets)?,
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

    fn over(&mut self, how: Aggregate, inner: &Expr, here: Here, lets: &[Amount]) -> Played<i64> {
        let game = self.game;
        let mut total = match how {
            Aggregate::Sum | Aggregate::Count | Aggregate::Any => 0,
            Aggregate::All => 1,
            Aggregate::Highest => i64::MIN,
            Aggregate::Lowest => i64::MAX,
        };
        for member in game.member_ids() {
            let own = self.number(inner, here.visiting(game, member), lets)?;
            total = match how {
                Aggregate::Sum => within_limit(total + own)?,
                Aggregate::Count => total + i64::from(own != 0),
                Aggregate::Any => total | i64::from(own != 0),
                Aggregate::All => total & i64::from(own != 0),
                Aggregate::Highest => total.max(own),
                Aggregate::Lowest => total.min(own),
            };
        }
        Ok(total)
    }

    fn throw(&mut self, roll: Key, die: i32, throw: Throw, sides: i32) -> i32 {
        self.throws.throw(Occasion { roll, day: self.day, passes: &self.passes }, die, throw, sides)
    }

    fn custom_dice(&mut self, count: i32, die: &CustomDie, key: Key) -> Played<Amount> {
        let mut totals = vec![0; die.faces[0].len()];
        for place in 0..count {
            let face = self.throw(key, place, Throw::First, die.faces.len() as i32);
            let amounts = &die.faces[face as usize - 1];
            totals.iter_mut().zip(amounts).for_each(|(total, &more)| *total += i64::from(more));
        }
        totals.iter().try_for_each(|&total| within_limit(total).map(drop))?;
        Ok(if die.has_symbols { Amount::Pool(totals) } else { Amount::Number(totals[0]) })
    }
}
