//! Plays the scenario with each guess alone at the two ends of its range.

use std::sync::Arc;

use crate::analysis::advice::standing::Standing;
use crate::analysis::ranking::frontier::Status;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::Interval;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::scenario::Scenario;
use crate::study::advice::{advise, rank};
use crate::study::play::{Progress, Wanted, each, play, play_one};
use crate::study::search::Question as SearchQuestion;
use crate::study::worlds::Guess;

pub struct Ends {
    pub base: Standing,
    /// The largest first.
    pub swings: Vec<Swing>,
}

/// What one guess does alone.
pub struct Swing {
    pub guess: Guess,
    pub ends: [End; 2],
    /// The most that it moves the cost or the effect of a plan that is compared, as a share of the
    /// largest such mean.
    pub size: f64,
}

pub struct End {
    pub level: u32,
    /// An error if the rules fail there.
    pub standing: Result<Standing>,
}

fn wanted(scenario: &Scenario) -> Wanted {
    let (scenario, game) = (Arc::new(scenario.without_searches()), &scenario.game);
    let goal = SearchQuestion::for_intents(&scenario).goal.map(|goal| goal.column(game));
    let columns: Vec<ColumnId> = goal.into_iter().chain([game.main_column()]).collect();
    Wanted::advised(scenario.clone(), &scenario.intents, &columns)
}

impl Ends {
    pub fn of(scenario: &Scenario, guesses: &[Guess], progress: &dyn Progress) -> Result<Self> {
        progress.stage("Trying each guess alone");
        let levels = || guesses.iter().flat_map(|guess| [(guess, 0), (guess, guess.top)]);
        let at_end = |(guess, level): (&Guess, u32)| {
            scenario.with(&[guess.set_to(level)]).map(|it| wanted(&it))
        };
        let mut ends: Vec<Result<Wanted>> = each(levels(), |end| Ok(at_end(end)))?;
        let mut played = play_paired(scenario, &ends, progress);
        if played.is_err() && !progress.is_cancelled() {
            // One failure stops them all, so find the ends at fault and play the rest without them.
            let is_playable = |end: Wanted| play_one(end.clone(), scenario.runs, &()).map(|_| end);
            is_playable(wanted(scenario))?;
            ends = each(ends, |end| Ok(end.and_then(is_playable)))?;
            played = play_paired(scenario, &ends, progress);
        }
        let mut played = played?;
        let base = advise(played.remove(0), progress)?;
        let mut ranked = each(played, |results| rank(results, progress))?.into_iter();
        let mut ends = ends.into_iter().zip(levels()).map(|(end, (_, level))| End {
            level,
            standing: end.map(|_| ranked.next().expect("each playable end was played")),
        });
        let swing = |guess: &Guess| {
            let ends = [ends.next()?, ends.next()?];
            let sizes = ends.iter().flat_map(|end| &end.standing).map(|moved| size(&base, moved));
            Some(Swing { guess: guess.clone(), size: sizes.fold(0.0, f64::max), ends })
        };
        let mut swings: Vec<Swing> = guesses.iter().filter_map(swing).collect();
        swings.sort_by(|a, b| b.size.total_cmp(&a.size));
        Ok(Ends { base, swings })
    }
}

/// The scenario, and then each end that is no error, on the same dice.
fn play_paired(
    scenario: &Scenario,
    ends: &[Result<Wanted>],
    progress: &dyn Progress,
) -> Result<Vec<Results>> {
    let all: Vec<Wanted> =
        [wanted(scenario)].into_iter().chain(ends.iter().flatten().cloned()).collect();
    let cells: Vec<Cell> = scenario
        .plans
        .keys()
        .flat_map(|plan| all[0].columns.iter().map(move |&column| Cell { plan, column }))
        .collect();
    let across: Vec<_> = (1..all.len())
        .flat_map(|other| cells.iter().map(move |&cell| (cell, other, cell)))
        .collect();
    progress.expect(scenario.runs.saturating_mul((all.len() * scenario.plans.len()) as u64));
    play(all, &across, scenario.runs, progress)
}

/// The plans that are compared in either or, if none is, all of them.
fn compared(base: &Standing, moved: &Standing) -> Vec<PlanId> {
    let in_either = |&plan: &PlanId| base.is_comparable(plan) || moved.is_comparable(plan);
    let plans: Vec<PlanId> = base.results.plans().filter(in_either).collect();
    if plans.is_empty() { base.results.plans().collect() } else { plans }
}

fn size(base: &Standing, moved: &Standing) -> f64 {
    let (plans, before, after) = (compared(base, moved), &base.results, &moved.results);
    let of_column = |column: ColumnId| {
        let scale =
            plans.iter().map(|&it| before.mean(it, column).abs()).fold(f64::MIN_POSITIVE, f64::max);
        let changes =
            plans.iter().map(|&it| (after.mean(it, column) - before.mean(it, column)).abs());
        changes.fold(0.0, f64::max) / scale
    };
    before.scenario.game.compared_columns().into_iter().map(of_column).fold(0.0, f64::max)
}

/// How far a mean moves from `base`.
pub fn difference(base: &Standing, moved: &Standing, cell: Cell) -> Interval {
    moved.results.difference(cell, &base.results, cell).interval(base.results.confidence)
}

/// Each plan that joins (true) or leaves the frontier, and whether that is beyond luck.
pub fn frontier_moves(base: &Standing, moved: &Standing) -> Vec<(PlanId, bool, bool)> {
    let is_on = |standing: &Standing, plan| standing.status(plan) == Some(Status::Frontier);
    let is_sure = |plan| !base.doubtful.contains(&plan) && !moved.doubtful.contains(&plan);
    let plans = base.results.plans().filter(|&plan| is_on(base, plan) != is_on(moved, plan));
    plans.map(|plan| (plan, is_on(moved, plan), is_sure(plan))).collect()
}

impl Swing {
    pub fn standings(&self) -> impl Iterator<Item = &Standing> {
        self.ends.iter().flat_map(|end| &end.standing)
    }

    /// Each end at which the rules fail.
    pub fn failures(&self) -> impl Iterator<Item = (u32, &Error)> {
        self.ends.iter().filter_map(|end| Some((end.level, end.standing.as_ref().err()?)))
    }

    /// Of the plans that are compared, the one whose mean it moves most.
    pub fn most_moved(&self, base: &Standing, column: ColumnId) -> Cell {
        let size = |plan| {
            let moved = self.standings().filter(|it| compared(base, it).contains(&plan));
            let sizes = moved.map(|it| difference(base, it, Cell { plan, column }).value.abs());
            sizes.fold(-1.0, f64::max)
        };
        Cell { plan: base.results.scenario.plan_with_most(size), column }
    }
}
