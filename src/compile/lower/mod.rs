//! Writes a game and a plan out as instructions. This file gives the outline of a trajectory.

mod blocks;
mod bounds;
mod expressions;
mod forks;
mod picks;
mod variables;

use super::builder::Builder;
use super::key::Key;
use super::program::{
    Code, Doing, Event, EventId, FINISHED, Happening, Holding, Program, Site, SiteId, Stage, State,
    Term,
};
use super::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::model::checks::too_many_nodes;
use crate::model::game::{Column, Game, Routine, Unit};
use crate::model::plan::{Plan, Rows};
use crate::model::tree::{Aggregate, Block, ChoiceId, Expr, MemberId, ValueId};
use bounds::Dependents;
use expressions::Local;
use variables::{Variable, Variables};

/// How much a program notes as it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Results,
    /// Counts of rules and rows, and changes to values.
    Ledger,
    /// Everything, with nothing optimised.
    Trace,
}

const DAY: Variable = Variable(1);

pub fn plan(plan: &Plan, columns: &[usize], detail: Detail) -> Result<Program> {
    let mut lowering = Lowering::new(&plan.game, &plan.rows, detail);
    let code = lowering.code(columns)?;
    if lowering.most_statements <= f64::from(limits::STATEMENTS) {
        return Ok(lowering.finish(code));
    }
    let mut counting = Lowering::new(&plan.game, &plan.rows, detail);
    counting.statements = Some(counting.variables.add(Term::ZERO, Range::ANY));
    let code = counting.code(columns)?;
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
    let state = [Holding::Finished, Holding::Day]
        .map(|holds| State { reg: lowering.builder.fresh(Range::ANY), holds });
    let keep = |states: &[State]| Stage {
        body: Vec::new(),
        results: states.iter().map(|state| Term::Reg(state.reg)).collect(),
    };
    Ok(lowering.finish(Code {
        opening,
        day: keep(&state),
        readings: vec![keep(&state[1..])],
        state: state.into(),
        horizon: 0,
    }))
}

struct Lowering<'a> {
    game: &'a Game,
    rows: &'a Rows,
    detail: Detail,
    builder: Builder,
    variables: Variables,
    /// What the first variables hold, and the most that each can be.
    state: Vec<(Holding, Range)>,
    first_of_value: Vec<usize>,
    first_choice: usize,
    dependents: Dependents,
    sites: Vec<Site>,
    events: Vec<Event>,

    doing: Doing,
    member: Option<MemberId>,
    key: Key,
    locals: Vec<Local>,

    nodes: usize,
    /// The most times that the code being written can run in a day.
    most_passes: f64,
    most_statements: f64,
    /// Counts statements as they run, where they could pass the limit.
    statements: Option<Variable>,
}

impl<'a> Lowering<'a> {
    fn new(game: &'a Game, rows: &'a Rows, detail: Detail) -> Self {
        let mut state = vec![
            (Holding::Finished, Range::new(0, 1)),
            (Holding::Day, Range::new(0, game.days as i32)),
        ];
        let mut first_of_value = Vec::new();
        for (id, value) in game.values.iter().enumerate() {
            first_of_value.push(state.len());
            state.extend(
                owners(game, value.per_member)
                    .map(|owner| (Holding::Value(ValueId(id), owner), Range::ANY)),
            );
        }
        let first_choice = state.len();
        for (id, choice) in game.choices.iter().enumerate() {
            let options = Range::new(0, choice.options.len() as i32 - 1);
            state.extend(
                game.member_ids().map(|member| (Holding::Choice(ChoiceId(id), member), options)),
            );
        }
        let mut variables = Variables::default();
        state.iter().for_each(|&(_, limit)| _ = variables.add(Term::ZERO, limit));
        Lowering {
            game,
            rows,
            detail,
            builder: if detail == Detail::Trace { Builder::literal() } else { Builder::default() },
            variables,
            state,
            first_of_value,
            first_choice,
            dependents: Dependents::new(game),
            sites: Vec::new(),
            events: Vec::new(),
            doing: Doing::Until,
            member: None,
            key: Key::ROOT,
            locals: Vec::new(),
            nodes: 0,
            most_passes: 1.0,
            most_statements: 0.0,
            statements: None,
        }
    }

    fn finish(self, code: Code) -> Program {
        Program {
            code,
            ranges: self.builder.ranges,
            sites: self.sites.into(),
            events: self.events.into(),
        }
    }

    fn code(&mut self, columns: &[usize]) -> Result<Code> {
        let game = self.game;
        let opening = self.stage(|this| {
            this.start_values()?;
            this.run_rules(&game.setup, "setup", Doing::Setup)
        })?;
        let mut state = Vec::new();
        for (index, (holds, limit)) in self.state.clone().into_iter().enumerate() {
            let reg = self.builder.fresh(limit);
            self.write(Variable(index), Term::Reg(reg));
            state.push(State { reg, holds });
        }
        let day = self.stage(|this| {
            let yesterday = this.read(DAY);
            let today = this.builder.safe(Op::Add, yesterday, Term::ONE);
            this.write(DAY, today);
            this.morning()?;
            this.run_rules(&game.rules, "rule", Doing::Rule)
        })?;
        let readings = columns
            .iter()
            .map(|&column| self.stage(|this| Ok(vec![this.reading(game.columns[column])?])));
        Ok(Code {
            readings: readings.collect::<Result<_>>()?,
            state,
            opening,
            day,
            horizon: game.days,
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
        for (id, value) in game.values.iter().enumerate() {
            for (owner, start) in owners(game, value.per_member).zip(&value.starts) {
                self.begin(
                    Doing::Start(ValueId(id)),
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

    /// Runs the rules, reads `until`, and gives the state that they leave.
    fn run_rules(
        &mut self,
        rules: &[Routine<Block>],
        kind: &str,
        doing: fn(usize) -> Doing,
    ) -> Result<Vec<Term>> {
        for (index, rule) in rules.iter().enumerate() {
            self.begin(doing(index), Key::ROOT.with_name(kind).with_name(&rule.name.key));
            self.block(&rule.body)?;
            self.clamp_to_moved_bounds()?;
        }
        self.begin(Doing::Until, Key::ROOT);
        if let Some(until) = &self.game.until {
            let holds = self.number(until)?;
            let finished = self.builder.truth(holds);
            self.write(Variable(FINISHED), finished);
        }
        Ok((0..self.state.len()).map(|index| self.read(Variable(index))).collect())
    }

    fn reading(&mut self, column: Column) -> Result<Term> {
        let metric = &self.game.metrics[column.metric];
        self.begin(Doing::Metric(column.metric), Key::ROOT);
        let Some(value) = &metric.value else { return Ok(self.read(Variable(FINISHED))) };
        let is_chance = metric.unit == Unit::Chance;
        if metric.per_member && column.member.is_none() {
            let chance = if metric.needs_all { Aggregate::All } else { Aggregate::Any };
            return self.over_members(if is_chance { chance } else { Aggregate::Sum }, value);
        }
        let result = self.as_owner(column.member, |this| this.number(value))?;
        Ok(if is_chance { self.builder.truth(result) } else { result })
    }

    fn begin(&mut self, doing: Doing, key: Key) {
        (self.doing, self.key, self.member) = (doing, key, None);
        self.locals.clear();
    }

    fn as_member<T>(
        &mut self,
        member: MemberId,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.as_owner(Some(member), body)
    }

    fn as_owner<T>(
        &mut self,
        owner: Option<MemberId>,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (self.member, self.key);
        self.member = owner;
        self.key =
            owner.map_or(self.key, |member| self.key.with_name(&self.game.members[member.0].key));
        let result = body(self);
        (self.member, self.key) = outer;
        result
    }

    /// Runs another definition, which sees `locals` and none of the caller's.
    fn called<T>(
        &mut self,
        key: Key,
        locals: Vec<Local>,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer =
            (std::mem::replace(&mut self.key, key), std::mem::replace(&mut self.locals, locals));
        let result = body(self);
        (self.key, self.locals) = outer;
        result
    }

    fn read(&mut self, variable: Variable) -> Term {
        self.variables.read(variable, &mut self.builder)
    }

    fn write(&mut self, variable: Variable, term: Term) {
        self.variables.write(variable, term, &mut self.builder);
    }

    /// The model has checked that a member is at hand wherever one is needed.
    fn member_index(&self) -> usize {
        self.member.map_or(0, |member| member.0)
    }

    fn value_variable(&self, id: ValueId) -> Variable {
        Variable(
            self.first_of_value[id.0]
                + if self.game.value(id).per_member { self.member_index() } else { 0 },
        )
    }

    fn choice_variable(&self, id: ChoiceId) -> Variable {
        Variable(self.first_choice + id.0 * self.game.members.len() + self.member_index())
    }

    fn count_nodes(&mut self, count: usize, at: &Origin) -> Result<()> {
        self.nodes += count;
        if self.nodes > limits::NODES { Err(too_many_nodes(at)) } else { Ok(()) }
    }

    fn site(&mut self, at: &Origin) -> SiteId {
        self.sites.push(Site { at: at.clone(), doing: self.doing, member: self.member });
        SiteId(self.sites.len() as u32 - 1)
    }

    fn note(&mut self, what: Happening, before: Term, after: Term) {
        let in_a_rule = matches!(self.doing, Doing::Setup(_) | Doing::Rule(_));
        let wanted = match (self.detail, &what) {
            (Detail::Trace, _) => true,
            (Detail::Ledger, Happening::Ran(_)) => in_a_rule || self.doing == Doing::Plan,
            (Detail::Ledger, Happening::Changed(id)) => {
                in_a_rule && !self.game.value(*id).name.is_private()
            }
            (Detail::Ledger, Happening::Picked(_)) | (Detail::Results, _) => false,
        };
        if wanted {
            self.events.push(Event { what, doing: self.doing, member: self.member });
            self.builder.note(EventId(self.events.len() as u32 - 1), before, after);
        }
    }
}

/// Each member, or the party once.
fn owners(game: &Game, per_member: bool) -> impl Iterator<Item = Option<MemberId>> + use<> {
    (0..if per_member { game.members.len() } else { 1 })
        .map(move |index| per_member.then_some(MemberId(index)))
}
