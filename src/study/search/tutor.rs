//! Fits rows to the best of all strategies, in a game that is small enough to solve.
//!
//! A climb misses play that pays only once several rows are in place, such as saving up for a cure.
//! Against the solution, each of those rows is a gain on its own. Rows are fitted where the solution
//! goes, and then again and again where the rows themselves lead (Ross and others' DAgger).

use rayon::prelude::*;

use super::arena::Arena;
use super::lesson::{Lesson, Notebook};
use super::luck::Luck;
use super::moves::Mover;
use super::standard::Entry;
use super::tournament::Tournament;
use crate::compile::program::StateKind;
use crate::compile::{Detail, compile};
use crate::engine::exact::decisions::{Decisions, Guide, running_totals};
use crate::language::stack::with_room;
use crate::model::game::ids::{ById, ObservableId, ValueId};
use crate::model::game::plan::Observable;
use crate::model::game::strategy::{Against, Strategy};
use crate::model::game::tree::{Expr, Kind, Piece, Step, Target};

/// A game is not tried if the party has more ways than this to pick on one morning.
const MOST_WAYS: u64 = 5_000;
const MOST_EDGES: f64 = 1.2e7;
const PUPILS: u64 = 4;
const ROUNDS: usize = 8;
/// The changes that a pupil tries in a round of a whole search.
const CHANGES: f64 = 20_000.0;
/// What the newest round counts for, against all before it.
const FADE: f64 = 0.4;
/// As shares of the goal: the loss that is taken in stride at first, and that of a failing pick.
const HEAT: f64 = 0.004;
const RUIN: f64 = 100.0;

pub struct Tutor {
    decisions: Decisions,
    /// A tally would multiply the positions, so the solution is not shown it.
    is_shown: ById<ObservableId, bool>,
}

impl Tutor {
    /// None if the game is too large.
    pub fn new(arena: &Arena) -> Option<Self> {
        let game = &arena.scenario.game;
        if arena.menu.ways_for(game) > MOST_WAYS {
            return None;
        }
        let tallies = tallies(arena)?;
        let observables = || arena.search.observables.iter();
        let is_shown = |observable: &Observable| {
            game.values_read([&observable.expr]).iter().all(|it| !tallies.contains(it))
        };
        let shown = |observable: &Observable| match is_shown(observable) {
            true => observable.clone(),
            false => Observable {
                expr: Expr { kind: Kind::Number(0), at: observable.expr.at.clone() },
                ..observable.clone()
            },
        };
        let mut plan = arena.blind.clone();
        plan.rows.observables = observables().map(shown).collect();
        let program = compile(&plan, &arena.columns, Detail::Results).ok()?;
        let most_edges = (MOST_EDGES * arena.question.effort.min(1.0).sqrt()) as usize;
        let decisions = with_room(|| Decisions::new(&program, arena.menu.0.clone(), most_edges));
        Some(Tutor { decisions: decisions.ok()?, is_shown: observables().map(is_shown).collect() })
    }

    /// Strategies for a tournament to start from. `best` is the best so far.
    pub fn teach(&self, tournament: &Tournament, best: &Entry) -> Vec<Entry> {
        let Tournament { arena, standard, menu, share, key } = tournament;
        let weights = arena.weights_of_readings(&standard.weights);
        let guide =
            weights.and_then(|by| self.decisions.guide(&by, |it| menu.of(it.choice).contains(&it)));
        let Some(guide) = guide else { return Vec::new() };
        let pupils = if *share < 0.2 { 1 } else { PUPILS };
        let work = share * arena.question.effort * (PUPILS / pupils) as f64;
        let learn = |place: u64| {
            let mut pupil = Pupil {
                tutor: self,
                tournament,
                luck: Luck(key.with_name("pupil").with(place)),
                scale: standard.scale(&best.score),
                price: standard.unit_price(&best.score),
                changes: (CHANGES * work) as usize,
            };
            pupil.learn(&guide)
        };
        let mut learned: Vec<Strategy> = (0..pupils).into_par_iter().flat_map_iter(learn).collect();
        learned.dedup();
        let tried = arena.enter(learned, arena.runs / 8);
        let kept = standard.ranked(&tried).into_iter().take(pupils as usize);
        arena.enter(kept.map(|it| it.strategy.clone()).collect(), arena.runs)
    }

    fn can_judge(&self, strategy: &Strategy) -> bool {
        let mut tests = strategy.rows.iter().flat_map(|row| &row.tests);
        tests.all(
            |test| !matches!(test.against, Against::Observable(other) if !self.is_shown[other]),
        )
    }
}

/// The values that only add things up: no rule turns on them.
fn tallies(arena: &Arena) -> Option<Vec<ValueId>> {
    let program = compile(&arena.blind, &arena.columns, Detail::Results).ok()?;
    let (banked, mut tallies) = (running_totals(&program), Vec::new());
    let decides = |id: ValueId| {
        let mut held = program.code.state.iter().map(|state| state.holds);
        held.any(|it| matches!(it, StateKind::Value(own, _) if own == id) && !banked.contains(&it))
    };
    arena.scenario.game.walk(&mut |piece| {
        if let Piece::Step(&Step::Assign { target: Target::Value(id), op: Some(_), .. }) = piece {
            tallies.extend((!decides(id)).then_some(id));
        }
    });
    Some(tallies)
}

struct Pupil<'a> {
    tutor: &'a Tutor,
    tournament: &'a Tournament<'a>,
    luck: Luck,
    scale: f64,
    /// Of a unit of complexity.
    price: f64,
    changes: usize,
}

impl Pupil<'_> {
    /// The strategy of each round.
    fn learn(&mut self, guide: &Guide) -> Vec<Strategy> {
        let Tournament { arena, menu, .. } = self.tournament;
        let (mut notebook, mut learned) = (Notebook::default(), Vec::new());
        for round in (0..ROUNDS).take_while(|_| !arena.progress.is_cancelled()) {
            notebook.add(guide, learned.last(), FADE, RUIN * self.scale);
            let start = learned.last().cloned().unwrap_or_else(|| menu.adapt(arena.plain()));
            let heat = HEAT * self.scale / (1.0 + round as f64 / 2.0);
            learned.push(self.anneal(Lesson::new(&notebook, &arena.menu), start, heat));
        }
        learned
    }

    /// Takes any change that loses less than a threshold, which falls from `heat` to nothing.
    fn anneal(&mut self, mut lesson: Lesson, mut held: Strategy, heat: f64) -> Strategy {
        let Tournament { arena, menu, .. } = self.tournament;
        let mover = Mover::among(arena, menu, &held, lesson.situations(&mut self.luck));
        let (mut picks, mut length) = (lesson.picks(&held), arena.complexity(&held));
        for left in (0..self.changes).rev() {
            let next = mover.neighbour(&held, &mut self.luck);
            let Some(next) = next.filter(|it| self.tutor.can_judge(it)) else { continue };
            let (own_picks, own_length) = (lesson.picks(&next), arena.complexity(&next));
            let lengthening = self.price * (own_length - length);
            let cooled = left as f64 / self.changes as f64;
            let is_taken = match lesson.worsening(&picks, &own_picks) {
                Some(worsening) => worsening + lengthening < heat * cooled * cooled,
                None => lengthening <= 0.0,
            };
            if is_taken {
                (held, picks, length) = (next, own_picks, own_length);
            }
        }
        held
    }
}
