//! The compiled program that every engine runs.
//!
//! A program has *state*: registers that last from one day to the next. Its *stages* are blocks of
//! instructions with results. The opening gives the first state, the day gives the next state from
//! the last, and each *reading* gives one reported number, such as a metric, from the state. A
//! *trajectory* is one play of the game: one or more *cycles*, each a day 0 and the days after it.
//!
//! It is in SSA form: each register is set once. Control flow is nested, with no jumps, so that an
//! engine can run it for one trajectory, for many at once, or for a distribution.

use std::sync::Arc;

use super::key::Key;
use super::range::Range;
use crate::language::arithmetic::{Fault, Op};
use crate::language::origin::Origin;
use crate::language::syntax::Dice;
use crate::model::game::CustomDie;
use crate::model::game::campaign::When;
use crate::model::game::ids::{
    ChoiceId, DeckId, MemberId, MetricId, Offer, OptionId, ParamId, RuleId, SymbolId, ValueId,
};
use crate::model::game::tree::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub u32);

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Reg(Reg),
    Const(i32),
}

impl Term {
    pub const ZERO: Term = Term::Const(0);
    pub const ONE: Term = Term::Const(1);

    pub fn reg(self) -> Option<Reg> {
        if let Term::Reg(reg) = self { Some(reg) } else { None }
    }

    /// `ranges` has one for each register.
    pub fn range(self, ranges: &[Range]) -> Range {
        match self {
            Term::Reg(reg) => ranges[reg.index()],
            Term::Const(value) => Range::exactly(value),
        }
    }

    pub fn constant(self) -> Option<i32> {
        if let Term::Const(value) = self { Some(value) } else { None }
    }
}

/// An index into [`Program::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteId(pub u32);

/// Where a thing was written changes no result, so code that differs only in that hashes alike.
impl std::hash::Hash for SiteId {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instr {
    /// `risk` is the source location to blame if it fails, and None if it cannot fail.
    Compute {
        to: Reg,
        op: Op,
        a: Term,
        b: Term,
        risk: Option<SiteId>,
    },
    Select {
        to: Reg,
        when: Term,
        then: Term,
        otherwise: Term,
    },
    /// `table[index]`. Lowering keeps the index inside the table: the engines differ outside it.
    Lookup {
        to: Reg,
        index: Term,
        table: Arc<[i32]>,
    },
    Roll(Box<Roll>),
    Pool(Box<Pool>),
    Choose(Box<Choose>),
    /// Stops with `fault` if `fails` is true. `quoted` is the number that the message quotes.
    Check {
        fails: Term,
        fault: Fault,
        quoted: Term,
        site: SiteId,
    },
    /// Records a change for a trace or a ledger. To count an event, it records one from 0 to 1.
    Note {
        event: EventId,
        before: Term,
        after: Term,
    },
    Branch(Box<Branch>),
    Repeat(Box<Repeat>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Roll {
    pub to: Reg,
    pub key: Key,
    pub dice: Dice<Term>,
    pub site: SiteId,
    pub may_fail: bool,
}

/// An *open pick*: one that the plan leaves to a strategy, which is supplied at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choose {
    pub to: Reg,
    pub choice: ChoiceId,
    /// For a choice of the whole party, the first member.
    pub member: MemberId,
    /// The values that the strategy may base its pick on.
    pub observed: Vec<Term>,
    /// Whether each observed value is split in two (see `limbs.rs`). The low halves all come first.
    pub is_in_limbs: bool,
    /// For each option, 1 if it may be picked and 0 if not. Empty if the choice has no condition.
    pub allowed: Vec<Term>,
    /// True where play really reaches it. Before if-conversion it is always 1.
    pub active: Term,
    /// True for the pick that starts a day. False at a `decide`, and for an open param.
    pub is_morning: bool,
}

/// Custom dice, summed symbol by symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    /// Each symbol that is wanted, and where its total goes.
    pub totals: Vec<(SymbolId, Reg)>,
    pub key: Key,
    pub count: Term,
    pub die: Arc<CustomDie>,
    pub site: SiteId,
    pub may_fail: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    pub when: Term,
    /// Nearly every trajectory takes `then`, so `predicated` runs both arms for all of them.
    pub likely: bool,
    pub then: Vec<Instr>,
    pub otherwise: Vec<Instr>,
    pub joins: Vec<Join>,
}

impl Branch {
    /// The instructions of both arms.
    pub fn instrs(&self) -> impl Iterator<Item = &Instr> {
        self.then.iter().chain(&self.otherwise)
    }

    pub fn arm(&self, taken: bool) -> &[Instr] {
        if taken { &self.then } else { &self.otherwise }
    }

    /// Each register that the branch sets, and its value at the end of that arm.
    pub fn moves(&self, taken: bool) -> impl Iterator<Item = (Reg, Term)> {
        self.joins.iter().map(move |join| (join.to, if taken { join.then } else { join.otherwise }))
    }
}

/// A phi node: the only way that a value leaves an arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Join {
    pub to: Reg,
    pub then: Term,
    pub otherwise: Term,
}

/// Runs its body for as long as the first of its carried registers is true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repeat {
    pub carried: Vec<Carried>,
    pub body: Vec<Instr>,
}

/// A loop-carried register: `first` on entry, and `next` after each pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Carried {
    pub reg: Reg,
    pub first: Term,
    pub next: Term,
}

impl Repeat {
    /// Each carried register, and its value before the first pass.
    pub fn first_moves(&self) -> impl Iterator<Item = (Reg, Term)> {
        self.carried.iter().map(|carried| (carried.reg, carried.first))
    }

    /// Each carried register, and its value after a pass.
    pub fn next_moves(&self) -> impl Iterator<Item = (Reg, Term)> {
        self.carried.iter().map(|carried| (carried.reg, carried.next))
    }
}

impl Instr {
    /// Visits every term that it reads, inside its blocks too.
    pub fn each_read(&self, visit: &mut impl FnMut(Term)) {
        match self {
            Instr::Compute { a, b, .. } => [*a, *b].into_iter().for_each(visit),
            Instr::Select { when, then, otherwise, .. } => {
                [*when, *then, *otherwise].into_iter().for_each(visit)
            }
            Instr::Lookup { index, .. } => visit(*index),
            Instr::Roll(roll) => roll.dice.numbers().copied().for_each(visit),
            Instr::Pool(pool) => visit(pool.count),
            Instr::Choose(choose) => {
                let Choose { observed, allowed, active, .. } = &**choose;
                observed.iter().chain(allowed).chain([active]).copied().for_each(visit)
            }
            Instr::Check { fails, quoted, .. } => [*fails, *quoted].into_iter().for_each(visit),
            Instr::Note { before, after, .. } => [*before, *after].into_iter().for_each(visit),
            Instr::Branch(branch) => {
                visit(branch.when);
                branch.instrs().for_each(|inner| inner.each_read(visit));
                branch.joins.iter().flat_map(|join| [join.then, join.otherwise]).for_each(visit);
            }
            Instr::Repeat(repeat) => {
                repeat.body.iter().for_each(|inner| inner.each_read(visit));
                repeat.carried.iter().flat_map(|it| [it.first, it.next]).for_each(visit);
            }
        }
    }

    pub fn rolls(&self) -> bool {
        match self {
            Instr::Roll(_) | Instr::Pool(_) => true,
            Instr::Branch(branch) => branch.instrs().any(Instr::rolls),
            Instr::Repeat(repeat) => repeat.body.iter().any(Instr::rolls),
            Instr::Compute { .. }
            | Instr::Select { .. }
            | Instr::Lookup { .. }
            | Instr::Choose(_)
            | Instr::Check { .. }
            | Instr::Note { .. } => false,
        }
    }

    /// Whether it is pure: it cannot roll, pick, record, loop or fail.
    pub fn only_calculates(&self) -> bool {
        match self {
            Instr::Compute { risk, .. } => risk.is_none(),
            Instr::Select { .. } | Instr::Lookup { .. } => true,
            Instr::Branch(branch) => branch.instrs().all(Instr::only_calculates),
            _ => false,
        }
    }

    /// The registers that it sets for what follows it.
    pub fn sets(&self) -> Vec<Reg> {
        match self {
            Instr::Compute { to, .. } | Instr::Select { to, .. } | Instr::Lookup { to, .. } => {
                vec![*to]
            }
            Instr::Roll(roll) => vec![roll.to],
            Instr::Choose(choose) => vec![choose.to],
            Instr::Pool(pool) => pool.totals.iter().map(|(_, to)| *to).collect(),
            Instr::Check { .. } | Instr::Note { .. } => Vec::new(),
            Instr::Branch(branch) => branch.joins.iter().map(|join| join.to).collect(),
            Instr::Repeat(repeat) => repeat.carried.iter().map(|carried| carried.reg).collect(),
        }
    }
}

/// A block, and the terms that it gives: one for each part of the state, or a reading's number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stage {
    pub body: Vec<Instr>,
    pub results: Vec<Term>,
}

/// Drops iteratively, since deeply nested rules could overflow a small stack.
impl Drop for Stage {
    fn drop(&mut self) {
        while let Some(instr) = self.body.pop() {
            match instr {
                Instr::Branch(branch) => {
                    self.body.extend(branch.then);
                    self.body.extend(branch.otherwise);
                }
                Instr::Repeat(repeat) => self.body.extend(repeat.body),
                _ => {}
            }
        }
    }
}

/// Something that lasts from one day to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub reg: Reg,
    pub holds: StateKind,
    /// A range that the code was speculatively compiled for, which the engine must check.
    pub guess: Option<Range>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateKind {
    Finished,
    Day,
    Cycle,
    /// The days of the cycles before this one.
    EarlierDays,
    Lost,
    /// The reading with this index, as it stood when an earlier cycle ended.
    Checkpoint(usize),
    Value(ValueId, Option<MemberId>),
    Choice(ChoiceId, Option<MemberId>),
    /// How many cards are left in a deck, of all kinds up to and including this one.
    Cards(DeckId, Option<MemberId>, usize),
    /// An open param's value or, if that may be a fraction, its place among the values.
    Param(ParamId),
}

/// The index in [`Code::state`] of the flag that says whether the cycle's days are over, by `until`
/// or by `lost`. No pass drops or moves it.
pub const FINISHED: usize = 0;

/// All that decides the numbers that a program reports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub state: Vec<State>,
    /// Gives the first state.
    pub opening: Stage,
    /// Gives the next state from the last.
    pub day: Stage,
    /// Gives the state on day 0 of the next cycle. It leaves a lost party as it is.
    pub next_cycle: Stage,
    /// Each gives one reported number from the state.
    pub readings: Vec<Stage>,
    /// The most days in a cycle.
    pub horizon: u32,
    pub cycles: u32,
}

impl Code {
    pub fn state_regs(&self) -> impl Iterator<Item = Reg> {
        self.state.iter().map(|state| state.reg)
    }

    pub fn is_lost(&self, state: &[i32]) -> bool {
        self.state
            .iter()
            .zip(state)
            .any(|(state, &value)| state.holds == StateKind::Lost && value != 0)
    }

    /// What a trajectory plays next, if `played` left it in this state. None if it is over.
    pub fn after(&self, played: When, state: &[i32]) -> Option<When> {
        if state[FINISHED] == 0 && played.day < self.horizon {
            return Some(When { day: played.day + 1, ..played });
        }
        (played.cycle < self.cycles && !self.is_lost(state))
            .then_some(When { cycle: played.cycle + 1, day: 0 })
    }

    /// The stages that give a new state, as opposed to the readings.
    pub fn transitions(&self) -> [&Stage; 3] {
        [&self.opening, &self.day, &self.next_cycle]
    }
}

/// Selects the stage that is played at `when`, from three in the order of [`Code::transitions`].
pub fn stage_at<T>(when: When, [opening, day, next_cycle]: [T; 3]) -> T {
    match when {
        When::START => opening,
        When { day: 0, .. } => next_cycle,
        _ => day,
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub code: Code,
    /// One for each register.
    pub ranges: Vec<Range>,
    pub sites: Arc<[Site]>,
    pub events: Arc<[Event]>,
}

impl Program {
    pub fn range(&self, term: Term) -> Range {
        term.range(&self.ranges)
    }

    /// The output of a pass, which keeps the sites and events of its input.
    pub fn with_code(&self, code: Code, ranges: Vec<Range>) -> Program {
        Program { code, ranges, sites: self.sites.clone(), events: self.events.clone() }
    }

    pub fn site(&self, site: SiteId) -> &Site {
        &self.sites[site.0 as usize]
    }
}

/// Which part of a trajectory is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Traits,
    Start(ValueId),
    Setup(RuleId),
    Adventure(RuleId),
    Plan,
    Rule(RuleId),
    Lost,
    /// Reading `until`. A [`Probe::Formula`](super::Probe::Formula) is also given this phase.
    Until,
    Metric(MetricId),
}

/// Where something that rolls, or can fail, was written.
#[derive(Clone, Debug)]
pub struct Site {
    pub at: Origin,
    pub phase: Phase,
    pub member: Option<MemberId>,
    /// Whether it is a step of arithmetic on a fraction, so that an overflow's message can say so.
    pub is_in_fraction: bool,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub what: EventKind,
    pub phase: Phase,
    pub member: Option<MemberId>,
}

#[derive(Clone, Debug)]
pub enum EventKind {
    /// A rule, block or row ran. In a trace, a table's row records its roll in place of a count.
    Ran(Arc<Label>),
    Changed(ValueId),
    /// A change of money that belongs to an option. It is also recorded as `Changed`.
    ChangedFor(ValueId, Offer),
    Picked(ChoiceId),
    /// Records the kind of card.
    Drew(DeckId),
    Shuffled(DeckId),
    /// A member's day with an option.
    Day(ChoiceId, OptionId, Use),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// What the plan picked last that day.
    Picked,
    /// What the member had once the rules were done.
    Played,
    /// Picked, and not played.
    Overturned,
}
