//! Plays candidate strategies and scores them.
//!
//! The game is compiled once with the players' picks left open, so a candidate needs no compiling.
//! All candidates meet the same dice (common random numbers). Work is counted in estimated
//! operations and never by a clock, so a search gives the same result on any machine.

use std::cell::RefCell;
use std::iter::repeat;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::menu::Menu;
use super::objective::{Candidate, RiskColumns, Risks, Score};
use super::question::Question;
use super::rows::complexity::ComplexityModel;
use super::rows::fixed_rows::FixedRows;
use super::wants::WantCheck;
use crate::analysis::results::ReadColumns;
use crate::analysis::stats::distribution::Distribution;
use crate::compile::key::{Key, fingerprint};
use crate::compile::program::{Choose, Repeat, StateKind};
use crate::compile::{Detail, compile, cost};
use crate::engine::Failure;
use crate::engine::exact::decisions::running_totals;
use crate::engine::histogram::Histogram;
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::readout::{Readout, Values};
use crate::engine::single::{self, Observer};
use crate::language::diagnostic::{Error, Result};
use crate::model::game::campaign::When;
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::{ById, ChoiceId, ColumnId, MemberId, ObservableId, Offer, OptionId};
use crate::model::game::plan::{Plan, Rows};
use crate::model::game::strategy::{Against, Row, Strategy, Test};
use crate::model::game::tree::Kind;
use crate::model::game::{ChoiceKind, DAYS_COLUMN, Game};
use crate::model::scenario::Scenario;
use crate::model::search::Search;
use crate::study::play::{Progress, crew, fault, spread_surely};

/// The work of a whole search for one goal, counted in additions: a few seconds' worth.
const BUDGET: f64 = 1.05e11;
/// A large game gets at least this many trajectories, whatever they cost.
const FEWEST_TRAJECTORIES: f64 = 2e6;
/// The work that a trajectory takes besides its days, and a day besides its rules.
const OVERHEAD: u64 = 200;
const DAILY_OVERHEAD: u64 = 12;
/// The limit on a strategy's rows, unless the question sets one.
const USUAL_ROWS: usize = 8;
const BATCH: u64 = 4_096;
/// The additions that SIMD does in one cycle of a processor, roughly.
pub const WORK_PER_CYCLE: f64 = 5.0;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch::new(simd_level()));
}

pub struct Evaluator<'a> {
    pub scenario: Arc<Scenario>,
    pub question: Question,
    pub progress: &'a dyn Progress,
    /// The scenario's `search` settings, with the question's bans added.
    pub search: Search,
    pub menu: Menu,
    pub fixed: FixedRows,
    /// The most rows in a strategy, counting its last.
    pub most_rows: usize,
    /// Whether each observable can affect play, as opposed to only keeping count. The value that
    /// the cost is read from is taken to keep count, even if a rule reads it.
    pub matters: ById<ObservableId, bool>,
    /// Whether play depends on a value that the players cannot see.
    pub has_secrets: bool,
    pub columns: ReadColumns,
    pub risk_columns: RiskColumns,
    /// How many trajectories a final score rests on. A power of two.
    pub runs: u64,
    /// The work of a whole search for one goal.
    pub budget: u64,
    /// Seeds the search's dice and its random moves, apart from the scenario's own dice.
    pub key: Key,
    /// The first plan, with the players' picks left open and no observables. Compiled, it keeps
    /// only the state that the rules and the results need.
    pub blind: Plan,
    playable: Playable,
    day_cost: u64,
    trajectory_cost: u64,
    /// One of the failures met, chosen by least hash so that thread timing does not decide which.
    failure: Mutex<Option<(u64, Failure)>>,
}

#[derive(Deserialize, Serialize)]
pub struct Played {
    pub score: Score,
    /// The objective's loss in each trajectory, for paired comparisons.
    pub losses: Vec<f32>,
    /// One for each of the program's readings.
    pub histograms: Vec<Histogram>,
}

/// The histograms and the losses of one batch.
type BatchResult = (Vec<Histogram>, Vec<f32>);

/// Plays a batch, and fills a readout for each reading.
type Play<'a> = &'a (dyn Fn(&Batch, &mut Scratch, &mut [Readout]) -> Result<(), Failure> + Sync);

/// A moment in play at which a member makes a choice.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Situation {
    pub member: MemberId,
    pub choice: ChoiceId,
    /// The value of each observable.
    pub seen: Vec<i32>,
    /// For each option, 0 if it may not be picked. Empty if the choice has no condition.
    pub allowed: Vec<i32>,
}

/// Follows a strategy one trajectory at a time, noting its situations and the work done.
struct Recorder<'a> {
    strategy: &'a Strategy,
    situations: Vec<Situation>,
    days: u64,
    work_in_loops: u64,
}

impl<'a> Recorder<'a> {
    fn new(strategy: &'a Strategy) -> Self {
        Recorder { strategy, situations: Vec::new(), days: 0, work_in_loops: 0 }
    }
}

impl Observer for Recorder<'_> {
    fn begins(&mut self, _: When) {
        self.days += 1;
    }

    fn pass_begins(&mut self, Repeat { body, .. }: &Repeat) {
        self.work_in_loops += cost(body) as u64;
    }

    fn choose(
        &mut self,
        &Choose { choice, member, .. }: &Choose,
        seen: &[i32],
        allowed: &[i32],
    ) -> OptionId {
        const MOST_KEPT: usize = 50_000;
        if self.situations.len() < MOST_KEPT {
            let (seen, allowed) = (seen.into(), allowed.into());
            self.situations.push(Situation { member, choice, seen, allowed });
        }
        self.strategy.pick(choice, member, seen, allowed)
    }
}

impl<'a> Evaluator<'a> {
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
        let risk_columns = question.risk_columns(game);
        let aimed = question.any_goal().terms(game).into_iter().map(|(column, _)| column);
        let read = aimed.chain(wanted).chain(risk_columns.into_iter().flatten());
        let columns = ReadColumns::new(game, read.chain([DAYS_COLUMN]).collect());

        let first = &scenario.plans.raw[0];
        let rows = Rows { open: search.choices.clone(), ..first.rows.clone() };
        let blind = Plan { name: first.name.clone(), game: game.clone(), rows };
        let program = compile(&blind, &columns, Detail::Results)?;
        let (state, totals) = (&program.code.state, running_totals(&program));
        let holds = |kind, id| matches!(kind, StateKind::Value(own, _) if own == id);
        let matters = search.observables.iter().map(|observable| {
            let Kind::Value(id) = observable.expr.kind else { return true };
            let is_the_cost = |column| game.values_read(&game.metric_of(column).value) == [id];
            state.iter().any(|slot| holds(slot.holds, id))
                && !totals.iter().any(|&kind| holds(kind, id))
                && !game.compare.is_some_and(|compare| is_the_cost(compare.cost))
        });
        let seen = || search.observables.iter().map(|observable| &observable.expr.kind);
        let is_seen = |id| seen().any(|kind| matches!(*kind, Kind::Value(own) if own == id));
        let is_secret = |kind| match kind {
            StateKind::Value(id, _) => !is_seen(id) && !totals.contains(&kind),
            _ => false,
        };
        let mut observing = blind.clone();
        observing.rows.observables = search.observables.raw.clone();
        let fixed = FixedRows::of(first, &search);
        let mut evaluator = Evaluator {
            playable: Playable::new(compile(&observing, &columns, Detail::Results)?),
            matters: matters.collect(),
            has_secrets: state.iter().any(|slot| is_secret(slot.holds)),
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
            risk_columns,
            blind,
        };
        evaluator.calibrate();
        Ok(evaluator)
    }

    /// Estimates the work of a trajectory, and sets `budget` and `runs` from it.
    fn calibrate(&mut self) {
        const SAMPLE: u64 = 16;
        let (code, plain) = (&self.playable.program.code, self.plain());
        let mut recorder = Recorder::new(&plain);
        for run in 0..SAMPLE {
            _ = single::play(&self.playable.program, self.key.0, run, &mut recorder);
        }
        let in_loops = 2 * recorder.work_in_loops / recorder.days.max(1);
        self.day_cost =
            DAILY_OVERHEAD + (cost(&code.day.body) + code.state.len()) as u64 + in_loops;
        // Good play tends to end sooner than play that picks nothing.
        self.trajectory_cost =
            OVERHEAD + self.day_cost * (recorder.days / SAMPLE).div_ceil(2).max(1);
        let trajectories = (BUDGET / self.trajectory_cost as f64).max(FEWEST_TRAJECTORIES);
        let effort = self.question.effort;
        self.budget = (trajectories * effort * self.trajectory_cost as f64) as u64;
        // At the usual effort, the budget pays for several hundred final scores.
        self.runs = ((trajectories * effort.sqrt() / 800.0) as u64)
            .next_power_of_two()
            .clamp(4_096, 1 << 20);
    }

    /// The strategy that always picks the first option allowed.
    pub fn plain(&self) -> Strategy {
        let mut plain = Strategy::plain(&self.scenario.game);
        let is_conditional = |offer: &&Offer| plain.conditional.contains(&offer.choice);
        plain.forbidden = self.search.forbidden.iter().filter(is_conditional).copied().collect();
        self.menu.adapt(plain)
    }

    /// Tells `progress` that this many whole searches are to come.
    pub fn expect(&self, searches: f64) {
        self.expect_work(searches * self.budget as f64);
    }

    pub fn expect_work(&self, work: f64) {
        self.progress.expect(work as u64 / self.trajectory_cost);
    }

    /// How many *readings* (raw outputs) a run gives: one for each column and each ratio's divisor.
    pub fn readings(&self) -> usize {
        self.playable.program.code.readings.len()
    }

    pub fn advance(&self, work: u64) {
        self.progress.advance(work / self.trajectory_cost);
    }

    /// Whether a strategy can be written as a valid plan within the limit on rows.
    pub fn fits(&self, strategy: &Strategy) -> bool {
        let has_last_row = strategy.last_row().next().is_some() || !self.fixed.picks.is_empty();
        let is_valid = |row: &Row| row.picks.iter().all(|&pick| self.may_name(row, pick));
        strategy.rows.len() + usize::from(has_last_row) <= self.most_rows
            && strategy.rows.iter().all(is_valid)
    }

    /// Whether `row` may make `pick`. One that depends on a member cannot pick for the whole party.
    pub fn may_name(&self, row: &Row, pick: Offer) -> bool {
        let is_own = |observable: ObservableId| self.search.observables[observable].needs_member;
        let reads_member = |test: &Test| {
            is_own(test.observable) || matches!(test.against, Against::Observable(it) if is_own(it))
        };
        self.scenario.game.choices[pick.choice.0].kind != ChoiceKind::Party
            || (row.who.is_none() && !row.tests.iter().any(reads_member))
    }

    /// The members who can pick differently in a choice: none, for a party's choice or a party of
    /// 1.
    pub fn members_apart(&self, choice: ChoiceId) -> impl Iterator<Item = MemberId> {
        let game = &self.scenario.game;
        let can_differ = game.choices[choice.0].kind != ChoiceKind::Party && game.members.len() > 1;
        game.member_ids().filter(move |_| can_differ)
    }

    /// Turns weights on the columns into weights on the program's readings. None if the goal is a
    /// ratio, which no weighted sum can give.
    pub fn weights_of_readings(&self, weights: &[f64]) -> Option<Vec<f64>> {
        let estimated = self.columns.estimators.iter().zip(weights);
        let of = |(estimator, weight): (&Estimator, &f64)| {
            (estimator.divisor.is_none() || *weight == 0.0).then(|| weight / estimator.heads)
        };
        estimated.map(of).collect()
    }

    /// One weight for each of `columns`, from the terms of a goal.
    pub fn weights(&self, terms: &[(ColumnId, f64)]) -> Vec<f64> {
        let mut weights = vec![0.0; self.columns.len()];
        terms.iter().for_each(|&(column, weight)| weights[self.columns.place_of(column)] += weight);
        weights
    }

    /// A sample of the situations that a strategy meets, from trajectory `first` on.
    pub fn situations(&self, strategy: &Strategy, first: u64) -> Vec<Situation> {
        const ENOUGH: usize = 2_000;
        let mut recorder = Recorder::new(strategy);
        for run in first..first + 128 {
            _ = single::play(&self.playable.program, self.key.0, run, &mut recorder);
            if recorder.situations.len() >= ENOUGH {
                break;
            }
        }
        recorder.situations
    }

    /// Scores each strategy on `runs` trajectories, leaving out any for which `play` gives None.
    pub fn evaluate(&self, strategies: Vec<Strategy>, runs: u64) -> Vec<Candidate> {
        let played = self.play(&strategies.iter().collect::<Vec<_>>(), 0..runs, &[], &mut 0);
        let candidate = |(strategy, played): (Strategy, Option<Played>)| {
            Some(Candidate { strategy, score: played?.score, is_simplified: false })
        };
        strategies.into_iter().zip(played).filter_map(candidate).collect()
    }

    /// Plays each strategy on the same dice, and adds the cost to `work`. A strategy under which
    /// the rules fail, or a ratio has no value, gives None. With no `weights`, `losses` is empty.
    pub fn play(
        &self,
        strategies: &[&Strategy],
        runs: Range<u64>,
        weights: &[f64],
        work: &mut u64,
    ) -> Vec<Option<Played>> {
        let batch =
            |&first: &u64| Batch::new(self.key.0, first, (runs.end - first).min(BATCH) as usize);
        let firsts: Vec<u64> = runs.clone().step_by(BATCH as usize).collect();
        let batches: Vec<Batch> = firsts.par_iter().map(batch).collect();
        let tasks: Vec<_> = strategies.iter().flat_map(|&it| repeat(it).zip(&batches)).collect();
        // Growing the stack is slow, so it is done once for a chunk of tasks.
        let chunk_size =
            tasks.len().div_ceil(crew::hands().max(2 * rayon::current_num_threads())).max(1);
        let play = |&(strategy, batch): &(&Strategy, &Batch)| {
            let follow: Play = &|batch, scratch, readouts| {
                let played = self.playable.follow(strategy, batch, scratch, readouts);
                played.inspect_err(|failure| self.note_failure(strategy, failure.clone()))
            };
            self.play_batch(follow, batch, weights)
        };
        let play_chunk = |chunk: &[_]| Vec::from_iter(chunk.iter().map(play));
        let mut outcomes =
            spread_surely(tasks.chunks(chunk_size), play_chunk).into_iter().flatten();
        let gather = |strategy: &&Strategy| {
            // Setting a strategy up is charged as 64 trajectories.
            *work += (runs.end - runs.start) * OVERHEAD + 64 * self.trajectory_cost;
            let mut played = self.gathered(outcomes.by_ref().take(batches.len()).collect())?;
            let tests: usize =
                strategy.rows.iter().map(|row| row.tests.len() * row.picks.len()).sum();
            let days = played.histograms[self.columns.place_of(DAYS_COLUMN)].sum as u64;
            *work += days * (self.day_cost + (tests * self.scenario.game.members.len()) as u64);
            played.score.complexity = self.complexity(strategy);
            Some(played)
        };
        strategies.iter().map(gather).collect()
    }

    /// Scores any player whose program reads `columns`. None if the rules fail under it.
    pub fn play_by(&self, runs: u64, weights: &[f64], play: Play) -> Option<Played> {
        const SMALL_BATCH: u64 = 1_024;
        let batch =
            |first: u64| Batch::new(self.key.0, first, (runs - first).min(SMALL_BATCH) as usize);
        let firsts = (0..runs).step_by(SMALL_BATCH as usize);
        self.gathered(spread_surely(firsts, |first| self.play_batch(play, &batch(first), weights)))
    }

    /// Scores a plan that leaves no pick open. None if the rules fail under it.
    pub fn score_plan(&self, plan: &Plan, runs: u64) -> Result<Option<Score>> {
        let playable = Playable::new(compile(plan, &self.columns, Detail::Results)?);
        let played = self.play_by(runs, &[], &|batch, scratch, readouts| {
            playable.play(batch, scratch, readouts)
        });
        Ok(played.map(|played| played.score))
    }

    /// Merges one player's batches and scores them. None if any failed, or if a ratio has no value.
    fn gathered(&self, batches: Vec<Option<BatchResult>>) -> Option<Played> {
        let mut batches = batches.into_iter();
        let (mut histograms, mut losses) = batches.next()??;
        for batch in batches {
            let (more, more_losses) = batch?;
            histograms.iter_mut().zip(more).for_each(|(histogram, more)| histogram.merge(more));
            losses.extend(more_losses);
        }
        // A plan under which a ratio has nothing to divide by cannot be ranked by it.
        let score = self.score(&histograms);
        let can_be_ranked = score.means.iter().all(|mean| !mean.is_nan());
        can_be_ranked.then_some(Played { score, losses, histograms })
    }

    fn play_batch(&self, play: Play, batch: &Batch, weights: &[f64]) -> Option<BatchResult> {
        let mut readouts = vec![Readout::default(); self.readings()];
        let level = SCRATCH
            .with_borrow_mut(|scratch| play(batch, scratch, &mut readouts).map(|()| scratch.level))
            .ok()?;
        let mut losses = vec![0.0; if weights.is_empty() { 0 } else { batch.lanes() }];
        let (mut histograms, mut dense) = (vec![Histogram::default(); readouts.len()], Vec::new());
        for (histogram, readout) in histograms.iter_mut().zip(&readouts) {
            histogram.add(level, readout, &mut dense);
        }
        let mean = |place: usize| Distribution::moments(&histograms[place]).0;
        let weighed =
            self.columns.estimators.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        // A ratio has no value in one trajectory, so it is linearised about the means.
        let terms = weighed.flat_map(|(estimator, weight)| {
            estimator.slopes(mean).map(move |(place, slope)| (place, weight * slope))
        });
        for (place, weight) in terms {
            let (weight, sums) =
                (if weight.is_finite() { weight as f32 } else { 0.0 }, losses.iter_mut());
            match readouts[place].values() {
                Values::Same(all) => sums.for_each(|sum| *sum += weight * all as f32),
                Values::Narrow(each) => {
                    sums.zip(each).for_each(|(sum, &it)| *sum += weight * f32::from(it))
                }
                Values::Wide(each) => {
                    sums.zip(each).for_each(|(sum, &it)| *sum += weight * it as f32)
                }
            }
        }
        Some((histograms, losses))
    }

    pub fn distribution(&self, histograms: &[Histogram], column: ColumnId) -> Distribution {
        let read = |place| Distribution::sampled(&histograms[place]);
        Distribution::estimated(self.columns.estimator(column), read, 0.0)
    }

    fn score(&self, histograms: &[Histogram]) -> Score {
        let distribution = |column| self.distribution(histograms, column);
        let moments = |(&column, estimator): (&ColumnId, &Estimator)| match estimator.is_plain() {
            true => Distribution::moments(&histograms[estimator.place]),
            false => {
                let estimated = distribution(column);
                (estimated.mean, estimated.sd)
            }
        };
        let (means, sds): (Vec<f64>, Vec<f64>) =
            self.columns.iter().zip(&self.columns.estimators).map(moments).unzip();
        let sample = WantCheck { distribution: &distribution, runs: self.runs as f64 };
        Score {
            risks: self.risks(|column| means[self.columns.place_of(column)]),
            unmet: self.question.wants.iter().map(|want| sample.shortfall(&want.claim, true)).sum(),
            complexity: 0.0,
            means,
            sds,
        }
    }

    pub fn complexity_model(&self) -> ComplexityModel<'_> {
        ComplexityModel { game: &self.scenario.game, search: &self.search, matters: &self.matters }
    }

    pub fn complexity(&self, strategy: &Strategy) -> f64 {
        self.complexity_model().of(strategy)
    }

    pub fn risks(&self, mean: impl Fn(ColumnId) -> f64) -> Risks {
        Risks::of(self.risk_columns, mean)
    }

    fn note_failure(&self, strategy: &Strategy, failure: Failure) {
        crew::note_side_effect();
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
