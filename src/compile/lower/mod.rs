//! Lowers a game and a plan from syntax trees to a program. This file lays out the stages. Most
//! of the others add the methods of `Lowering` for one part of the language.

mod allowed;
mod attribution;
mod bounds;
mod branches;
mod campaign;
mod context;
mod decks;
mod expressions;
mod fractions;
mod lookup_tables;
mod mixed_numbers;
mod moved_bounds;
mod open_params;
mod open_picks;
mod payers;
mod picks;
mod pools;
mod probes;
mod statements;
mod typed;
mod variables;

use super::key::Key;
use super::program::{Code, Phase, Program, Stage, State, StateKind, Term};
use super::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::model::game::ids::{MemberId, RuleId, ValueId};
use crate::model::game::plan::{Plan, Rows};
use crate::model::game::tree::{Block, Expr};
use crate::model::game::{Game, Routine};
pub use context::Detail;
use context::{CYCLE, DAY, Lowering, owners};
use payers::Payers;
pub use probes::Probe;
use variables::Variable;

/// The program, not yet pruned, that plays `plan` and reports one number for each probe.
pub fn plan(plan: &Plan, probes: &[Probe], detail: Detail) -> Result<Program> {
    // A ledger splits money by option (see `payers`). If that fails or is too large, do without.
    if detail == Detail::Ledger
        && let Ok((lowering, code)) = lowered(plan, probes, detail, Payers::new)
        && !lowering.payers.are_too_many()
    {
        return Ok(lowering.finish(code));
    }
    let (lowering, code) = lowered(plan, probes, detail, |_, _| Payers::default())?;
    Ok(lowering.finish(code))
}

fn lowered<'a>(
    plan: &'a Plan,
    probes: &[Probe],
    detail: Detail,
    payers: fn(&Game, &Rows) -> Payers,
) -> Result<(Lowering<'a>, Code)> {
    let start = || {
        let mut lowering = Lowering::new(&plan.game, &plan.rows, detail)
            .with_open_params()
            .with_checkpoints(probes);
        lowering.payers = payers(&plan.game, &plan.rows);
        lowering
    };
    let mut lowering = start();
    let code = lowering.code(probes)?;
    if lowering.most_statements <= f64::from(limits::STATEMENTS) {
        return Ok((lowering, code));
    }
    // The rules could run too many statements in a day, so lower them again with a counter.
    let mut counting = start();
    counting.statements = Some(counting.variables.add(Term::ZERO, Range::ANY));
    let code = counting.code(probes)?;
    Ok((counting, code))
}

/// A program with no days, whose one reading is `expr`. The opening leaves that number in the
/// second part of the state, which is labelled `Day` only because it needs some label.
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
    /// Lowers the stages: the opening, the day, the next cycle, and a reading for each probe.
    fn code(&mut self, probes: &[Probe]) -> Result<Code> {
        let game = self.game;
        self.declare_open_picks();
        let opening = self.transition(|this| {
            this.start_open_params();
            this.start_values()?;
            this.run_rules(&game.setup, "setup", Phase::Setup)?;
            this.adventure()
        })?;
        // Every later stage starts from the state's own registers.
        let mut state = Vec::new();
        for (index, (holds, range)) in self.state.clone().into_iter().enumerate() {
            let reg = self.builder.fresh(range);
            self.write(Variable(index), Term::Reg(reg));
            state.push(State { reg, holds, guess: None });
        }
        let day = self.transition(|this| {
            let yesterday = this.read(DAY);
            let today = this.builder.safe(Op::Add, yesterday, Term::ONE);
            this.write(DAY, today);
            this.clamp_before(&game.rules, Phase::Rule)?;
            this.make_picks()?;
            this.clamp_before(&game.rules, Phase::Rule)?;
            this.run_rules(&game.rules, "rule", Phase::Rule)?;
            this.read_endings()?;
            this.note_picks();
            Ok(())
        })?;
        let next_cycle = self
            .transition(|this| if game.is_campaign() { this.next_cycle(probes) } else { Ok(()) })?;
        let readings = (0..probes.len())
            .map(|index| self.stage(|this| Ok(vec![this.probe_in_its_cycle(probes, index)?])));
        let readings = readings.collect::<Result<_>>()?;
        let (horizon, cycles) = (game.days, game.cycles);
        Ok(Code { state, opening, day, next_cycle, readings, horizon, cycles })
    }

    /// A stage whose results are the state as `body` leaves it.
    fn transition(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<Stage> {
        self.stage(|this| {
            body(this)?;
            Ok((0..this.state.len()).map(|index| this.read(Variable(index))).collect())
        })
    }

    /// Lowers `body` as a block of its own, and then undoes its writes to the variables.
    fn stage(&mut self, body: impl FnOnce(&mut Self) -> Result<Vec<Term>>) -> Result<Stage> {
        let start = self.variables.savepoint();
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
                let key = Key::ROOT.with_name("start").with_name(&value.name.key);
                self.begin(Phase::Start(ValueId(id)), key);
                self.as_owner(owner, |this| {
                    let first = this.number(start)?;
                    this.store(ValueId(id), first)
                })?;
            }
        }
        self.moved_bounds.forget_changes();
        Ok(())
    }

    /// Lowers rules in order. `kind` goes into their dice keys, so changing it changes the dice.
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
}
