//! One compiled program with the players' picks left open, on which every candidate is played.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::menu::Menu;
use super::question::Question;
use super::standard::{Dangers, Entry, Guarded, Score};
use super::translate::Fixed;
use super::wants::Sample;
use crate::analysis::results::ReadColumns;
use crate::analysis::stats::distribution::Distribution;
use crate::compile::key::{Key, fingerprint};
use crate::compile::program::{Choose, Repeat, StateKind};
use crate::compile::{Detail, compile, cost};
use crate::engine::Failure;
use crate::engine::histogram::Histogram;
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::readout::{Readout, Values};
use crate::engine::single::{self, Observer};
use crate::language::diagnostic::{Error, Result};
use crate::language::stack::with_room;
use crate::model::game::campaign::When;
use crate::model::game::gauge::Gauge;
use crate::model::game::ids::{ById, ChoiceId, ColumnId, MemberId, ObservableId, Offer, OptionId};
use crate::model::game::plan::{Plan, Rows};
use crate::model::game::strategy::{Against, Row, Strategy, Test};
use crate::model::game::tree::Kind;
use crate::model::game::{ChoiceKind, DAYS_COLUMN, Game};
use crate::model::scenario::Scenario;
use crate::model::search::Search;
use crate::study::play::{Progress, fault};

/// The work of one goal's search, in additions on one lane: a few seconds' worth.
const BUDGET: f64 = 1.05e11;
/// A large game gets at least this many trajectories, whatever they cost.
const FEWEST_TRAJECTORIES: f64 = 2e6;
/// What a trajectory costs besides its days, and a day besides its rules.
const OVERHEAD: u64 = 200;
const DAILY_OVERHEAD: u64 = 12;
const USUAL_ROWS: usize = 8;
const BATCH: u64 = 4_096;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch::new(simd_level()));
}

pub struct Arena<'a> {
    pub scenario: Arc<Scenario>,
    pub question: Question,
    pub progress: &'a dyn Progress,
    /// With the question's bans too.
    pub search: Search,
    pub menu: Menu,
    pub fixed: Fixed,
    /// The most rows in a strategy, counting its last.
    pub most_rows: usize,
    /// Whether each observable bears on the results.
    pub matters: ById<ObservableId, bool>,
    pub columns: ReadColumns,
    pub guarded: Guarded,
    /// The trajectories that a plan is accepted on. It is a power of two.
    pub runs: u64,
    /// The work of a whole search for one goal.
    pub budget: u64,
    pub key: Key,
    /// With no observables, which keeps only the state that matters.
    pub blind: Plan,
    playable: Playable,
    day_cost: u64,
    trajectory_cost: u64,
    /// Of the candidates that the rules failed under, the one with the least hash.
    failure: Mutex<Option<(u64, Failure)>>,
}

pub struct Played {
    pub score: Score,
    /// For each trajectory.
    pub losses: Vec<f32>,
}

/// A moment at which a pick is made.
pub struct Situation {
    pub member: MemberId,
    pub choice: ChoiceId,
    pub seen: Vec<i32>,
}

struct Witness<'a> {
    strategy: &'a Strategy,
    situations: Vec<Situation>,
    days: u64,
    work_in_loops: u64,
}

impl Observer for Witness<'_> {
    fn begins(&mut self, _: When) {
        self.days += 1;
    }

    fn passed(&mut self, repeat: &Repeat) {
        self.work_in_loops += cost(&repeat.body) as u64;
    }

    fn choose(&mut self, &Choose { choice, member, .. }: &Choose, seen: &[i32]) -> OptionId {
        const MOST_KEPT: usize = 50_000;
        if self.situations.len() < MOST_KEPT {
            self.situations.push(Situation { member, choice, seen: seen.into() });
        }
        self.strategy.pick(choice, member, seen)
    }
}

impl<'a> Arena<'a> {
    pub fn new(
        scenario: Arc<Scenario>,
        question: Question,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let (game, mut search) = (&scenario.game, Search::clone(&scenario.search));
        search.forbidden.extend(&question.forbidden);
        let menu = Menu::new(game, &search);
        check_choices(game, &search, &menu)?;
        let wanted =
            question.wants.iter().flat_map(|want| want.claim.measures()).map(|it| it.column);
        let guarded = question.guarded(game);
        let aimed = question.any_goal().terms(game).into_iter().map(|(column, _)| column);
        let columns = ReadColumns::new(
            game,
            aimed.chain(wanted).chain(guarded.into_iter().flatten()).chain([DAYS_COLUMN]).collect(),
        );

        let first = &scenario.plans.raw[0];
        let rows = Rows { open: search.choices.clone(), ..first.rows.clone() };
        let blind = Plan { name: first.name.clone(), game: game.clone(), rows };
        let state = compile(&blind, &columns, Detail::Results)?.code.state;
        let matters = search.observables.iter().map(|observable| match observable.expr.kind {
            Kind::Value(id) => {
                let is_kept = state
                    .iter()
                    .any(|it| matches!(it.holds, StateKind::Value(own, _) if own == id));
                is_kept
                    && game
                        .compare
                        .is_none_or(|it| game.values_read(&game.metric_of(it.cost).value) != [id])
            }
            _ => true,
        });
        let mut sighted = blind.clone();
        sighted.rows.observables = search.observables.raw.clone();
        let fixed = Fixed::of(first, &search);
        let mut arena = Arena {
            playable: Playable::new(compile(&sighted, &columns, Detail::Results)?),
            matters: matters.collect(),
            most_rows: question.rows.unwrap_or(USUAL_ROWS).saturating_sub(fixed.rows.len()).max(1),
            key: Key::ROOT.with_name("search").with(scenario.seed),
            runs: 0,
            budget: 0,
            day_cost: 0,
            trajectory_cost: 0,
            failure: Mutex::default(),
            scenario,
            question,
            progress,
            search,
            menu,
            fixed,
            columns,
            guarded,
            blind,
        };
        arena.size_up();
        Ok(arena)
    }

    /// Sets the budget and the runs from what the game costs, which no clock or processor enters.
    fn size_up(&mut self) {
        const SAMPLE: u64 = 16;
        let (code, plain) = (&self.playable.program.code, self.plain());
        let mut witness =
            Witness { strategy: &plain, situations: Vec::new(), days: 0, work_in_loops: 0 };
        (0..SAMPLE).for_each(|run| {
            _ = single::play(&self.playable.program, self.key.0, run, &mut witness)
        });
        let in_loops = 2 * witness.work_in_loops / witness.days.max(1);
        self.day_cost =
            DAILY_OVERHEAD + (cost(&code.day.body) + code.state.len()) as u64 + in_loops;
        // Good play tends to end sooner than play that picks nothing.
        self.trajectory_cost =
            OVERHEAD + self.day_cost * (witness.days / SAMPLE).div_ceil(2).max(1);
        let trajectories = (BUDGET / self.trajectory_cost as f64).max(FEWEST_TRAJECTORIES);
        let effort = self.question.effort;
        self.budget = (trajectories * effort * self.trajectory_cost as f64) as u64;
        self.runs = ((trajectories * effort.sqrt() / 800.0) as u64)
            .next_power_of_two()
            .clamp(4_096, 1 << 20);
    }

    pub fn plain(&self) -> Strategy {
        self.menu.adapt(Strategy::plain(self.menu.0.len()))
    }

    /// Says that so many whole searches are to come.
    pub fn expect(&self, searches: f64) {
        self.progress.expect((searches * (self.budget / self.trajectory_cost) as f64) as u64);
    }

    pub fn advance(&self, work: u64) {
        self.progress.advance(work / self.trajectory_cost);
    }

    pub fn fits(&self, strategy: &Strategy) -> bool {
        let has_last_row = strategy.last_row().next().is_some() || !self.fixed.picks.is_empty();
        let is_sayable = |row: &Row| row.picks.iter().all(|&pick| self.may_name(row, pick));
        strategy.rows.len() + usize::from(has_last_row) <= self.most_rows
            && strategy.rows.iter().all(is_sayable)
    }

    /// A row that turns on a member cannot pick for the party.
    pub fn may_name(&self, row: &Row, pick: Offer) -> bool {
        let is_own = |observable: ObservableId| self.search.observables[observable].needs_member;
        let turns_on_member = |test: &Test| {
            is_own(test.observable) || matches!(test.against, Against::Observable(it) if is_own(it))
        };
        self.scenario.game.choices[pick.choice.0].kind != ChoiceKind::Party
            || (row.who.is_none() && !row.tests.iter().any(turns_on_member))
    }

    /// Weights for the program's readings. None if the goal is a ratio, which no sum of them gives.
    pub fn weights_of_readings(&self, weights: &[f64]) -> Option<Vec<f64>> {
        let gauged = self.columns.gauges.iter().zip(weights);
        let of = |(gauge, by): (&Gauge, &f64)| {
            (gauge.divisor.is_none() || *by == 0.0).then(|| by / gauge.heads)
        };
        gauged.map(of).collect()
    }

    pub fn weights(&self, terms: &[(ColumnId, f64)]) -> Vec<f64> {
        let mut weights = vec![0.0; self.columns.len()];
        terms.iter().for_each(|&(column, by)| weights[self.columns.place_of(column)] += by);
        weights
    }

    /// Some of the picks that a strategy comes to, from the trajectory `first` on.
    pub fn situations(&self, strategy: &Strategy, first: u64) -> Vec<Situation> {
        const ENOUGH: usize = 2_000;
        let mut witness = Witness { strategy, situations: Vec::new(), days: 0, work_in_loops: 0 };
        for run in first..first + 128 {
            _ = single::play(&self.playable.program, self.key.0, run, &mut witness);
            if witness.situations.len() >= ENOUGH {
                break;
            }
        }
        witness.situations
    }

    /// Scores each on all the runs, leaving out any that the rules fail under.
    pub fn enter(&self, strategies: Vec<Strategy>, runs: u64) -> Vec<Entry> {
        let played = self.play(&strategies.iter().collect::<Vec<_>>(), 0..runs, &[], &mut 0);
        let entry = |(strategy, played): (Strategy, Option<Played>)| {
            Some(Entry { strategy, score: played?.score, is_tidy: false })
        };
        strategies.into_iter().zip(played).filter_map(entry).collect()
    }

    /// Plays each on the same dice, and adds to `work`. With no `weights`, no losses are kept.
    pub fn play(
        &self,
        strategies: &[&Strategy],
        runs: Range<u64>,
        weights: &[f64],
        work: &mut u64,
    ) -> Vec<Option<Played>> {
        let firsts: Vec<u64> = runs.clone().step_by(BATCH as usize).collect();
        let batch =
            |&first: &u64| Batch::new(self.key.0, first, (runs.end - first).min(BATCH) as usize);
        let batches: Vec<Batch> = firsts.par_iter().map(batch).collect();
        let tasks: Vec<_> = strategies
            .iter()
            .flat_map(|it| batches.iter().map(move |batch| (*it, batch)))
            .collect();
        let shares =
            tasks.par_chunks(tasks.len().div_ceil(2 * rayon::current_num_threads()).max(1));
        let parts = shares.flat_map_iter(|some| {
            with_room(|| {
                some.iter()
                    .map(|&(it, batch)| self.play_batch(it, batch, weights))
                    .collect::<Vec<_>>()
            })
        });
        let mut parts = parts.collect::<Vec<_>>().into_iter();
        let gather = |strategy: &&Strategy| {
            let own: Vec<_> = parts.by_ref().take(batches.len()).collect();
            *work += (runs.end - runs.start) * OVERHEAD + 64 * self.trajectory_cost;
            let (tallies, losses) =
                own.into_iter().collect::<Option<Vec<_>>>()?.into_iter().reduce(
                    |mut all, more| {
                        all.0.iter_mut().zip(more.0).for_each(|(tally, more)| tally.merge(more));
                        all.1.extend(more.1);
                        all
                    },
                )?;
            let tests: usize =
                strategy.rows.iter().map(|row| row.tests.len() * row.picks.len()).sum();
            let days = tallies[self.columns.place_of(DAYS_COLUMN)].sum as u64;
            *work += days * (self.day_cost + (tests * self.scenario.game.members.len()) as u64);
            // A plan under which a ratio has nothing to divide by cannot be ranked by it.
            let score = Some(self.score(strategy, &tallies))
                .filter(|it| it.means.iter().all(|mean| !mean.is_nan()))?;
            Some(Played { score, losses })
        };
        strategies.iter().map(gather).collect()
    }

    fn play_batch(
        &self,
        strategy: &Strategy,
        batch: &Batch,
        weights: &[f64],
    ) -> Option<(Vec<Histogram>, Vec<f32>)> {
        let mut readouts = vec![Readout::default(); self.playable.program.code.readings.len()];
        let played = SCRATCH.with_borrow_mut(|scratch| {
            self.playable.follow(strategy, batch, scratch, &mut readouts).map(|()| scratch.level)
        });
        let level = played.map_err(|failure| self.note_failure(strategy, failure)).ok()?;
        let mut losses = vec![0.0; if weights.is_empty() { 0 } else { batch.lanes() }];
        let (mut tallies, mut dense) = (vec![Histogram::default(); readouts.len()], Vec::new());
        tallies.iter_mut().zip(&readouts).for_each(|(tally, it)| tally.add(level, it, &mut dense));
        let mean = |place: usize| Distribution::moments(&tallies[place]).0;
        let weighed = self.columns.gauges.iter().zip(weights).filter(|(_, by)| **by != 0.0);
        for (place, by) in weighed
            .flat_map(|(gauge, by)| gauge.slopes(mean).map(move |(it, slope)| (it, by * slope)))
        {
            let (by, sums) = (if by.is_finite() { by as f32 } else { 0.0 }, losses.iter_mut());
            match readouts[place].values() {
                Values::Same(all) => sums.for_each(|sum| *sum += by * all as f32),
                Values::Narrow(each) => {
                    sums.zip(each).for_each(|(sum, &it)| *sum += by * f32::from(it))
                }
                Values::Wide(each) => sums.zip(each).for_each(|(sum, &it)| *sum += by * it as f32),
            }
        }
        Some((tallies, losses))
    }

    fn score(&self, strategy: &Strategy, tallies: &[Histogram]) -> Score {
        let gauged = |gauge| {
            Distribution::gauged(gauge, |place| Distribution::sampled(&tallies[place]), 0.0)
        };
        let moments = |&gauge: &Gauge| match gauge.is_plain() {
            true => Distribution::moments(&tallies[gauge.place]),
            false => {
                let spread = gauged(gauge);
                (spread.mean, spread.sd)
            }
        };
        let (means, spreads): (Vec<f64>, Vec<f64>) =
            self.columns.gauges.iter().map(moments).unzip();
        let distribution = |column| gauged(self.columns.gauge(column));
        let sample = Sample { distribution: &distribution, runs: self.runs as f64 };
        Score {
            dangers: self.dangers(|column| means[self.columns.place_of(column)]),
            unmet: self.question.wants.iter().map(|want| sample.shortfall(&want.claim, true)).sum(),
            complexity: self.complexity(strategy),
            means,
            spreads,
        }
    }

    pub fn dangers(&self, mean: impl Fn(ColumnId) -> f64) -> Dangers {
        Dangers::of(self.guarded, mean)
    }

    fn note_failure(&self, strategy: &Strategy, failure: Failure) {
        let rank = fingerprint((strategy, failure.trajectory));
        if let Ok(mut known) = self.failure.lock()
            && known.as_ref().is_none_or(|(least, _)| rank < *least)
        {
            *known = Some((rank, failure));
        }
    }

    /// How the rules failed, if they did under some candidate.
    pub fn failure(&self) -> Option<Error> {
        let known = self.failure.lock().ok()?;
        known.as_ref().map(|(_, failure)| fault(&self.scenario.game, failure))
    }
}

fn check_choices(game: &Game, search: &Search, menu: &Menu) -> Result<()> {
    if let Some(choice) = search.choices.iter().find(|&&choice| menu.of(choice).is_empty()) {
        let name = game.choices[choice.0].name.text();
        return Err(Error::new(format!("every option of `{name}` is forbidden"))
            .help("leave at least one, or lift a rulebook's ban with `allow` under `search`"));
    }
    if search.choices.is_empty() {
        return Err(Error::new("these rules have no choices, so there is nothing to search")
            .help("add `choices` to the rulebook, and rules that depend on what is picked"));
    }
    Ok(())
}
