//! The context of lowering: variables, the current member, the dice key and the `let`s in scope.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::moved_bounds::MovedBounds;
use super::payers::Payers;
use super::typed::Local;
use super::variables::{Variable, Variables};
use crate::compile::builder::Builder;
use crate::compile::key::Key;
use crate::compile::program::{
    Code, Event, EventId, EventKind, Phase, Program, Site, SiteId, StateKind, Term,
};
use crate::compile::range::Range;
use crate::compile::verify::debug_verify;
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::model::check::constants::too_many_nodes;
use crate::model::game::ids::{ChoiceId, DeckId, MemberId, ShownId, ValueId};
use crate::model::game::plan::Rows;
use crate::model::game::{ChoiceKind, Game};

/// Which events a program records as it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// None: only the results are wanted.
    Results,
    /// Counts of rules, rows and picks, and changes to values.
    Ledger,
    /// Each step of play, with the code left close to how the rules are written.
    Trace,
}

// The built-in state, by its index in the list in `Lowering::new`. Index 0 is `FINISHED`.
pub const DAY: Variable = Variable(1);
pub const CYCLE: Variable = Variable(2);
pub const EARLIER_DAYS: Variable = Variable(3);
pub const LOST: Variable = Variable(4);

/// All that is tracked while a game and a plan are turned into a program. Calls and visits to
/// members are inlined, so the current member is always known at compile time.
pub struct Lowering<'a> {
    pub game: &'a Game,
    /// The plan: its rows say which options to pick, and when.
    pub plan_rows: &'a Rows,
    pub detail: Detail,
    pub builder: Builder,
    pub variables: Variables,
    /// The program's state, with a range for each part. Part `i` is `Variable(i)`, so all of it
    /// must be added before any other variable.
    pub state: IndexMap<StateKind, Range, FxBuildHasher>,
    pub moved_bounds: MovedBounds,
    sites: Vec<Site>,
    events: Vec<Event>,

    pub phase: Phase,
    pub member: Option<MemberId>,
    /// A hash of the path to the code being lowered, which gives each roll its own dice.
    pub key: Key,
    pub locals: Vec<Local>,
    /// The values that the current `decide` statement passes to the plan.
    pub shown: Vec<(ShownId, Term)>,
    /// For a policy, which picks at run time: today's latest pick of each choice left to it.
    pub open_picks: FxHashMap<(Option<MemberId>, ChoiceId), Variable>,
    /// For a ledger: whether each member is in play this morning, and each choice as planned.
    pub planned_today: Vec<(Term, Vec<Variable>)>,
    pub payers: Payers,
    /// The picks made so far this morning, which take effect only once all are made.
    pub pending_picks: Vec<(Variable, Term)>,
    /// True while an option is only being tried for `allowed`, when nothing is recorded.
    pub is_hypothetical: bool,

    /// A rough size of the code lowered so far, counted against `limits::NODES`.
    nodes: usize,
    /// The most times that the code being lowered can run in a day.
    pub most_passes: f64,
    /// The most statements that the code lowered so far can run in a day.
    pub most_statements: f64,
    /// A run-time count of statements, kept only if the rules could exceed `limits::STATEMENTS`.
    pub statements: Option<Variable>,
}

impl<'a> Lowering<'a> {
    pub fn new(game: &'a Game, plan_rows: &'a Rows, detail: Detail) -> Self {
        let mut state = IndexMap::from_iter([
            (StateKind::Finished, Range::new(0, 1)),
            (StateKind::Day, Range::new(0, game.days as i32)),
            (StateKind::Cycle, Range::new(0, game.cycles as i32)),
            (StateKind::EarlierDays, Range::new(0, (game.days * (game.cycles - 1)) as i32)),
            (StateKind::Lost, Range::new(0, 1)),
        ]);
        for (id, value) in game.values.iter().enumerate() {
            let owners = owners(game, value.per_member);
            state.extend(owners.map(|owner| (StateKind::Value(ValueId(id), owner), Range::ANY)));
        }
        for (id, choice) in game.choices.iter().enumerate() {
            let options = Range::new(0, choice.options.len() as i32 - 1);
            let owners = owners(game, choice.kind != ChoiceKind::Party);
            state.extend(owners.map(|owner| (StateKind::Choice(ChoiceId(id), owner), options)));
        }
        for (id, deck) in game.decks.iter().enumerate() {
            for owner in owners(game, deck.per_member) {
                let kinds = deck.running_counts().enumerate();
                state.extend(kinds.map(|(kind, full)| {
                    (StateKind::Cards(DeckId(id), owner, kind), Range::new(0, full))
                }));
            }
        }
        let mut variables = Variables::default();
        state.values().for_each(|&range| _ = variables.add(Term::ZERO, range));
        Lowering {
            game,
            plan_rows,
            detail,
            builder: if detail == Detail::Trace { Builder::literal() } else { Builder::default() },
            variables,
            state,
            moved_bounds: MovedBounds::new(game),
            sites: Vec::new(),
            events: Vec::new(),
            phase: Phase::Until,
            member: None,
            key: Key::ROOT,
            locals: Vec::new(),
            shown: Vec::new(),
            open_picks: FxHashMap::default(),
            planned_today: Vec::new(),
            payers: Payers::default(),
            pending_picks: Vec::new(),
            is_hypothetical: false,
            nodes: 0,
            most_passes: 1.0,
            most_statements: 0.0,
            statements: None,
        }
    }

    pub fn finish(self, code: Code) -> Program {
        let (sites, events) = (self.sites.into(), self.events.into());
        let program = Program { code, ranges: self.builder.ranges, sites, events };
        debug_verify(&program, "lowering");
        program
    }

    /// Starts a top-level piece of code, such as a rule, with no current member and no `let`s.
    pub fn begin(&mut self, phase: Phase, key: Key) {
        (self.phase, self.key, self.member) = (phase, key, None);
        self.locals.clear();
    }

    pub fn as_member<T>(
        &mut self,
        member: MemberId,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.as_owner(Some(member), body)
    }

    /// Lowers `body` for one member, who gets dice of their own, or with None for the party.
    pub fn as_owner<T>(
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

    /// Lowers the body of a call, which sees `locals` and none of the caller's.
    pub fn called<T>(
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

    pub fn read(&mut self, variable: Variable) -> Term {
        self.variables.read(variable, &mut self.builder)
    }

    pub fn write(&mut self, variable: Variable, term: Term) {
        self.variables.write(variable, term, &mut self.builder);
    }

    /// 0 if there is no current member. The model has checked that there is one where it matters.
    pub fn member_index(&self) -> usize {
        self.member.map_or(0, |member| member.0)
    }

    fn owner(&self, per_member: bool) -> Option<MemberId> {
        per_member.then_some(MemberId(self.member_index()))
    }

    pub fn variable(&self, kind: StateKind) -> Variable {
        Variable(self.state.get_index_of(&kind).expect("all state is declared before lowering"))
    }

    pub fn value_variable(&self, id: ValueId) -> Variable {
        self.variable(StateKind::Value(id, self.owner(self.game.value(id).per_member)))
    }

    pub fn choice_variable(&self, id: ChoiceId) -> Variable {
        let owner = self.owner(self.game.choices[id.0].kind != ChoiceKind::Party);
        self.variable(StateKind::Choice(id, owner))
    }

    /// One for each kind of card, in the party's deck or the current member's.
    pub fn deck_variables(&self, id: DeckId) -> Vec<Variable> {
        let deck = &self.game.decks[id.0];
        let cards = |kind| self.variable(StateKind::Cards(id, self.owner(deck.per_member), kind));
        (0..deck.counts.len()).map(cards).collect()
    }

    /// Charges for code emitted, and fails once inlining has made the program too large.
    pub fn count_nodes(&mut self, count: usize, at: &Origin) -> Result<()> {
        self.nodes += count;
        if self.nodes > limits::NODES { Err(too_many_nodes(at)) } else { Ok(()) }
    }

    /// Records a *site*: the source location, phase and member, for an error or a trace to show.
    pub fn site(&mut self, at: &Origin) -> SiteId {
        let (phase, member) = (self.phase, self.member);
        self.sites.push(Site { at: at.clone(), phase, member, is_in_fraction: false });
        SiteId(self.sites.len() as u32 - 1)
    }

    pub fn site_in_fraction(&mut self, at: &Origin) -> SiteId {
        let site = self.site(at);
        self.sites[site.0 as usize].is_in_fraction = true;
        site
    }

    /// Emits an instruction that records an event, if this level of [`Detail`] wants it.
    pub fn note(&mut self, what: EventKind, before: Term, after: Term) {
        let in_a_rule =
            matches!(self.phase, Phase::Setup(_) | Phase::Adventure(_) | Phase::Rule(_));
        let wanted = match (self.detail, &what) {
            (Detail::Trace, _) | (Detail::Ledger, EventKind::Day(..)) => true,
            (Detail::Ledger, EventKind::Ran(_)) => in_a_rule || self.phase == Phase::Plan,
            (Detail::Ledger, EventKind::Changed(id) | EventKind::ChangedFor(id, _)) => {
                in_a_rule && !self.game.value(*id).name.is_private()
            }
            (Detail::Ledger | Detail::Results, _) => false,
        };
        if wanted && !self.is_hypothetical {
            self.events.push(Event { what, phase: self.phase, member: self.member });
            self.builder.note(EventId(self.events.len() as u32 - 1), before, after);
        }
    }
}

/// Who has a copy of a value, choice or deck: each member, or just the party (None).
pub fn owners(game: &Game, per_member: bool) -> impl Iterator<Item = Option<MemberId>> + use<> {
    (0..if per_member { game.members.len() } else { 1 })
        .map(move |index| per_member.then_some(MemberId(index)))
}
