//! Asks every world which plan is best and which intents hold. Each gets a few runs on the same
//! dice, and more if luck could change its answer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::draw::{World, draw};
use super::guess::Guess;
use super::player::Player;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judge;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::ranking::bootstrap::Rankings;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::{Confidence, Interval};
use crate::compile::cost;
use crate::language::diagnostic::{Error, Result};
use crate::language::text::listing;
use crate::model::game::ids::{ById, PlanId};
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, cancelled, each, spread};

const FIRST_RUNS: u64 = 1_024;
/// What the second looks may take for the average world, in the units of [`cost`], or else this share
/// of the scenario's runs, if that is more.
const WORK: u64 = 300_000_000;
const SHARE_OF_RUNS: u64 = 512;
/// The work of counting one trajectory's results.
const TALLYING: u64 = 200;

/// A goal at which each world is asked for its best plan.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub goal: Goal,
    /// False for one that only fills in a curve. It gets no more runs, and no regrets.
    pub is_key: bool,
}

pub struct Survey {
    pub guesses: Vec<Guess>,
    pub aims: Vec<Aim>,
    /// What each world's means are of.
    pub cells: Vec<Cell>,
    pub played: Vec<(World, Outcome)>,
    pub failed: Vec<(World, Error)>,
}

/// What one world says.
#[derive(Deserialize, Serialize)]
pub struct Outcome {
    pub runs: u64,
    pub means: Vec<f64>,
    /// One for each aim.
    pub choices: Vec<Choice>,
    /// For each intent, its verdict, and whether it seems to hold.
    intents: Vec<(Verdict, bool)>,
}

#[derive(Deserialize, Serialize)]
pub struct Choice {
    /// None if no plan works.
    pub best: Option<PlanId>,
    /// Whether another plan comes out exactly the same as the best.
    has_twin: bool,
    /// The plans that luck could put first. Empty if it could change nothing.
    contenders: Vec<PlanId>,
    /// How far each plan is from the best.
    pub regrets: ById<PlanId, Interval>,
}

/// In what share of the worlds something is so.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub seen: f64,
    /// With the worlds that are too close to call counted against it, and for it.
    pub least: f64,
    pub most: f64,
    worlds: usize,
}

impl Share {
    /// For each world: whether it is so for sure, whether it seems so, and whether it may be.
    fn of(worlds: impl ExactSizeIterator<Item = [bool; 3]> + Clone) -> Self {
        let share =
            |nth: usize| worlds.clone().filter(|it| it[nth]).count() as f64 / worlds.len() as f64;
        Share { least: share(0), seen: share(1), most: share(2), worlds: worlds.len() }
    }

    /// Allows both for the luck of the dice and for that of the worlds drawn.
    pub fn interval(self) -> Interval {
        let around = |share| Confidence::new(Some(self.worlds as u64), 1).around_chance(share);
        Interval { value: self.seen, low: around(self.least).low, high: around(self.most).high }
    }
}

impl Survey {
    /// `today` has the results of the scenario as written. None of its intents may take a search.
    pub fn take(
        today: &Results,
        guesses: Vec<Guess>,
        count: usize,
        aims: Vec<Aim>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (scenario, worlds) = (&today.scenario, draw(&guesses, count, today.scenario.seed));
        let wanted = wanted(scenario, &aims);
        let is_shown = |cell: &Cell| {
            scenario.game.columns[cell.column].member.is_none()
                && wanted.columns.contains(&cell.column)
        };
        let cells: Vec<Cell> = today.cells().filter(is_shown).collect();
        let player = Player::new(wanted, &guesses, &worlds);
        let look = |worlds: &[usize], runs: u64| {
            let work = runs * scenario.plans.len() as u64;
            progress.expect(work * worlds.len() as u64);
            let play = |world: usize| {
                // The ledgers only settle which of two equal plans stays.
                let results = player.play(world, runs)?.with_ledgers(today.ledgers.clone());
                Ok(Outcome::of(&results, &aims, &cells))
            };
            let outcomes = spread(worlds, |&world| {
                let outcome =
                    (!progress.is_cancelled()).then(|| play(world)).ok_or_else(cancelled)?;
                progress.advance(work);
                Ok(outcome.ok())
            })?;
            // An error cannot be sent round a crew, so a world that failed is played again for it.
            each(worlds.iter().zip(outcomes), |(&world, it)| Ok(it.map_or_else(|| play(world), Ok)))
        };
        progress.stage("Trying all the guesses at once");
        let mut runs = FIRST_RUNS.min(scenario.runs);
        let mut outcomes = look(&Vec::from_iter(0..count), runs)?;
        let mut spare_runs = count as u64 * allowance(today);
        loop {
            let is_close =
                |&world: &usize| outcomes[world].as_ref().is_ok_and(|it| it.is_close(&aims));
            let close: Vec<usize> = (0..count).filter(is_close).collect();
            let affordable = spare_runs.checked_div(close.len() as u64).unwrap_or(0);
            let more = affordable.min(4 * runs).min(scenario.runs);
            if more < 2 * runs {
                break;
            }
            (runs, spare_runs) = (more, spare_runs - more * close.len() as u64);
            close.iter().zip(look(&close, runs)?).for_each(|(&world, it)| outcomes[world] = it);
        }
        drop(player);
        let mut survey = Survey { guesses, aims, cells, played: Vec::new(), failed: Vec::new() };
        for (world, outcome) in worlds.into_iter().zip(outcomes) {
            match outcome {
                Ok(outcome) => survey.played.push((world, outcome)),
                Err(error) => survey.failed.push((world, error)),
            }
        }
        if survey.played.is_empty() {
            let (world, error) = survey.failed.swap_remove(0);
            let values = survey.describe(&world);
            return Err(error.note(format!("the rules fail in every world, as here with {values}")));
        }
        Ok(survey)
    }

    /// "wage = 12p and bed_price = 3p".
    pub fn describe(&self, world: &World) -> String {
        let values = self.guesses.iter().zip(world).map(|(guess, &level)| guess.describe(level));
        listing(&values.collect::<Vec<_>>())
    }

    /// How often a plan is the best at the aim with this index. With None, how often no plan works.
    pub fn best_in(&self, aim: usize, plan: Option<PlanId>) -> Share {
        Share::of(self.played.iter().map(|(_, outcome)| {
            let Choice { best, contenders, .. } = &outcome.choices[aim];
            let (seems, contends) =
                (*best == plan, plan.is_some_and(|it| contenders.contains(&it)));
            [seems && contenders.is_empty(), seems, seems || contends]
        }))
    }

    /// The share of worlds in which a plan is the best, and another comes out exactly the same.
    pub fn tied_in(&self, aim: usize, plan: Option<PlanId>) -> f64 {
        let choices = self.played.iter().map(|(_, outcome)| &outcome.choices[aim]);
        choices.filter(|it| it.best == plan && it.has_twin).count() as f64
            / self.played.len() as f64
    }

    /// How often the intent with this index holds.
    pub fn holds_in(&self, intent: usize) -> Share {
        Share::of(self.played.iter().map(|(_, outcome)| {
            let (verdict, seems) = outcome.intents[intent];
            [seems && verdict == Verdict::Holds, seems, seems || verdict != Verdict::Fails]
        }))
    }
}

fn wanted(scenario: &Arc<Scenario>, aims: &[Aim]) -> Wanted {
    let game = &scenario.game;
    let own = aims.first().map(|aim| aim.goal).filter(|_| game.compare.is_none());
    let columns = Vec::from_iter(own.map(|goal| goal.column(game)));
    let mut wanted = Wanted::judged(scenario.clone(), &scenario.intents, &columns);
    for (goal, plan) in own.iter().flat_map(|goal| scenario.plans.keys().map(move |it| (goal, it)))
    {
        wanted.pairs.extend((0..plan.0).flat_map(|other| goal.pairs(game, [PlanId(other), plan])));
    }
    wanted
}

/// The runs that may be spent on second looks, for each world.
fn allowance(today: &Results) -> u64 {
    let scenario = &today.scenario;
    let days = u64::from(scenario.game.days * scenario.game.cycles);
    let work = today.programs.iter().map(|it| TALLYING + days * cost(&it.code.day.body) as u64);
    (WORK / work.sum::<u64>()).max(scenario.runs / SHARE_OF_RUNS).min(2 * scenario.runs)
}

impl Outcome {
    fn of(results: &Results, aims: &[Aim], cells: &[Cell]) -> Self {
        let judge = Judge::new(results, 1);
        let intents = results.scenario.intents.iter();
        let intents =
            intents.map(|it| (judge.judge(it).verdict, judge.seems_true(&it.claim))).collect();
        let rankings = (!aims.is_empty()).then(|| judge.into_rankings()).flatten();
        Outcome {
            runs: results.runs().unwrap_or(0),
            means: cells.iter().map(|&cell| results.of(cell).mean).collect(),
            choices: aims.iter().map(|&aim| Choice::of(results, rankings.as_ref(), aim)).collect(),
            intents,
        }
    }

    fn is_close(&self, aims: &[Aim]) -> bool {
        aims.iter().zip(&self.choices).any(|(aim, it)| aim.is_key && !it.contenders.is_empty())
            || self.intents.iter().any(|(verdict, _)| *verdict == Verdict::Unclear)
    }
}

impl Choice {
    fn of(results: &Results, rankings: Option<&Rankings>, Aim { goal, is_key }: Aim) -> Self {
        let (best, contenders) = match rankings.zip(goal.worth()) {
            Some((rankings, worth)) if rankings.agree_on(|it| it.best(worth)) => {
                (rankings.seen.best(worth), Vec::new())
            }
            Some((rankings, worth)) => (rankings.seen.best(worth), rankings.contenders(worth)),
            None => {
                let best = results.scenario.plan_with_most(|plan| -goal.loss(results, plan));
                let rivals = results.plans().filter(|&it| goal.regret(results, it, best).low < 0.0);
                (Some(best), rivals.collect())
            }
        };
        // A plan that is set aside as too risky may cost less than the best. Choosing it is a mistake
        // of at least that size, since the designer's limits put that much on safety.
        let regret = |plan| {
            let gap = best.map_or(Interval::exactly(0.0), |best| goal.regret(results, plan, best));
            if gap.value < 0.0 {
                Interval { value: -gap.value, low: -gap.high, high: -gap.low }
            } else {
                gap
            }
        };
        let mut twins = rankings.into_iter().flat_map(|it| it.seen.twins_of_best_buys());
        Choice {
            best,
            has_twin: twins.any(|(_, twin)| Some(twin) == best),
            contenders,
            regrets: results.plans().filter(|_| is_key).map(regret).collect(),
        }
    }
}
