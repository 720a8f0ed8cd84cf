//! Writes a game and a plan out as instructions. This file gives the outline of a trajectory.

mod amounts;
mod blocks;
mod bounds;
mod campaign;
mod decks;
mod dependents;
mod expressions;
mod forks;
mod fractions;
mod lowering;
mod mixed;
mod picks;
mod pools;
mod typed;
mod variables;

use super::key::Key;
use super::program::{Code, Phase, Program, Stage, State, StateKind, Term};
use super::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::model::game::ids::{ColumnId, MemberId, RuleId, ValueId};
use crate::model::game::plan::{Plan, Rows};
use crate::model::game::tree::{Block, Expr};
use crate::model::game::{Column, Game, Gathering, Routine, Unit};
pub use lowering::Detail;
use lowering::{CYCLE, DAY, Lowering, owners};
use typed::Typed;
use variables::Variable;

/// What a reading gives.
pub enum Probe {
    Column(ColumnId),
    /// What a ratio is divided by.
    Divisor(ColumnId),
    /// An expression, for a member or for the party.
    Formula(Expr, Option<MemberId>),
}

pub fn plan(plan: &Plan, probes: &[Probe], detail: Detail) -> Result<Program> {
    let mut lowering = Lowering::new(&plan.game, &plan.rows, detail).with_checkpoints(probes);
    let code = lowering.code(probes)?;
    if lowering.most_statements <= f64::from(limits::STATEMENTS) {
        return Ok(lowering.finish(code));
    }
    let mut counting = Lowering::new(&plan.game, &plan.rows, detail).with_checkpoints(probes);
    counting.statements = Some(counting.variables.add(Term::ZERO, Range::ANY));
    let code = counting.code(probes)?;
    Ok(counting.finish(code))
}

pub fn roll(game: &Game, expr: &Expr) -> Result<Program> {
    let rows = Rows::default();
    let mut lowering = Lowering::new(game, &rows, Detail::Results);
    let opening = lowering.stage(|this| {
        this.start_values()?;
        let result = this.as_member(MemberId(0), |this| this.number(expr))?;
        Ok(vec![Term::ONE, result])
    })?;
    let state = [StateKind::Finished, StateKind::Day].map(|holds| State {
        reg: lowering.builder.fresh(Range::ANY),
        holds,
        guess: None,
    });
    let keep = |states: &[State]| Stage {
        body: Vec::new(),
        results: states.iter().map(|state| Term::Reg(state.reg)).collect(),
    };
    Ok(lowering.finish(Code {
        opening,
        day: keep(&state),
        next_cycle: keep(&state),
        readings: vec![keep(&state[1..])],
        state: state.into(),
        horizon: 0,
        cycles: 1,
    }))
}

impl Lowering<'_> {
    fn code(&mut self, probes: &[Probe]) -> Result<Code> {
        let game = self.game;
        let opening = self.change(|this| {
            this.start_values()?;
            this.run_rules(&game.setup, "setup", Phase::Setup)?;
            this.adventure()
        })?;
        let mut state = Vec::new();
        for (index, (holds, limit)) in self.state.clone().into_iter().enumerate() {
            let reg = self.builder.fresh(limit);
            self.write(Variable(index), Term::Reg(reg));
            state.push(State { reg, holds, guess: None });
        }
        let day = self.change(|this| {
            let yesterday = this.read(DAY);
            let today = this.builder.safe(Op::Add, yesterday, Term::ONE);
            this.write(DAY, today);
            this.clamp_before(&game.rules, Phase::Rule)?;
            this.morning()?;
            this.clamp_before(&game.rules, Phase::Rule)?;
            this.run_rules(&game.rules, "rule", Phase::Rule)?;
            this.read_endings()?;
            this.count_picks();
            Ok(())
        })?;
        let next_cycle =
            self.change(|this| if game.is_campaign() { this.next_cycle(probes) } else { Ok(()) })?;
        let readings = (0..probes.len())
            .map(|place| self.stage(|this| Ok(vec![this.probe_in_its_cycle(probes, place)?])));
        Ok(Code {
            readings: readings.collect::<Result<_>>()?,
            state,
            opening,
            day,
            next_cycle,
            horizon: game.days,
            cycles: game.cycles,
        })
    }

    /// A stage that gives the state as `body` leaves it.
    fn change(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<Stage> {
        self.stage(|this| {
            body(this)?;
            Ok((0..this.state.len()).map(|index| this.read(Variable(index))).collect())
        })
    }

    fn stage(&mut self, body: impl FnOnce(&mut Self) -> Result<Vec<Term>>) -> Result<Stage> {
        let start = self.variables.checkpoint();
        self.builder.open();
        let results = body(self)?;
        self.variables.undo(start);
        Ok(Stage { body: self.builder.close().instrs, results })
    }

    fn start_values(&mut self) -> Result<()> {
        let game = self.game;
        self.write(CYCLE, Term::ONE);
        self.start_traits();
        self.start_decks();
        for (id, value) in game.values.iter().enumerate() {
            for (owner, start) in owners(game, value.per_member).zip(&value.starts) {
                self.begin(
                    Phase::Start(ValueId(id)),
                    Key::ROOT.with_name("start").with_name(&value.name.key),
                );
                self.as_owner(owner, |this| {
                    let first = this.number(start)?;
                    this.store(ValueId(id), first)
                })?;
            }
        }
        self.dependents.forget_changes();
        Ok(())
    }

    fn run_rules(
        &mut self,
        rules: &[Routine<Block>],
        kind: &str,
        phase: fn(RuleId) -> Phase,
    ) -> Result<()> {
        for (index, rule) in rules.iter().enumerate() {
            self.begin(phase(RuleId(index)), Key::ROOT.with_name(kind).with_name(&rule.name.key));
            self.block(&rule.body)?;
            self.clamp_to_moved_bounds()?;
        }
        Ok(())
    }

    fn probe(&mut self, probe: &Probe) -> Result<Term> {
        match probe {
            Probe::Column(column) => self.reading(self.game.columns[*column], false),
            Probe::Divisor(column) => self.reading(self.game.columns[*column], true),
            Probe::Formula(expr, member) => {
                self.begin(Phase::Until, Key::ROOT);
                self.as_owner(*member, |this| this.number(expr))
            }
        }
    }

    fn reading(&mut self, column: Column, is_divisor: bool) -> Result<Term> {
        let metric = &self.game.metrics[column.metric];
        self.begin(Phase::Metric(column.metric), Key::ROOT);
        let Some(value) = (if is_divisor { &metric.per } else { &metric.value }) else {
            return Ok(self.finished());
        };
        let is_chance = metric.unit == Unit::Chance && metric.per.is_none();
        let own = |this: &mut Self| {
            let result = if is_chance { this.condition(value)? } else { this.number(value)? };
            Ok(Typed::Number(if is_chance { this.builder.truth(result) } else { result }))
        };
        let reads_member = metric.reads_member[usize::from(is_divisor)];
        let outcome = match metric.party {
            _ if column.member.is_some() || !reads_member => self.as_owner(column.member, own),
            Gathering::Sum | Gathering::Mean => self.over_members(Op::Add, &value.at, &own),
            Gathering::Any => self.over_members(Op::Max, &value.at, &own),
            Gathering::All => self.over_members(Op::Min, &value.at, &own),
        };
        Ok(outcome?.parts()[0])
    }
}
