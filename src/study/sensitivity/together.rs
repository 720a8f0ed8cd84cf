//! Reads a survey of worlds: how sure today's advice is, where it turns, and what each guess is worth.

use crate::analysis::advice::standing::Standing;
use crate::analysis::guesses::Binned;
use crate::analysis::guesses::information::{Knowledge, best_on_average, value_of_knowing};
use crate::analysis::guesses::region::{Region, region_of};
use crate::analysis::judging::goal::Goal;
use crate::analysis::ranking::frontier::{Frontier, PlanMeans};
use crate::analysis::stats::interval::Interval;
use crate::answer::chart::{money_step, round_step};
use crate::language::diagnostic::Result;
use crate::model::game::ids::PlanId;
use crate::model::game::{Game, Unit};
use crate::study::play::{Progress, each};
use crate::study::search::Question as SearchQuestion;
use crate::study::worlds::{Aim, Guess, Survey, readers};

const MOST_WORTHS: usize = 5;
const CURVE_POINTS: f64 = 32.0;

pub struct Together {
    pub survey: Survey,
    /// The plans that are compared today, or are the best in some world.
    pub candidates: Vec<PlanId>,
    /// One for each key aim. None if there is only one plan.
    pub advice: Vec<Advice>,
}

/// What the worlds say at one goal.
pub struct Advice {
    /// Its index among the survey's aims.
    pub aim: usize,
    pub goal: Goal,
    /// The best with the guesses as they are written. None if no plan works.
    pub today: Option<PlanId>,
    /// The one to choose while no guess is known.
    pub on_average: PlanId,
    /// The other plans that are ever the best, the most often first, each with where that is.
    pub rivals: Vec<(Option<PlanId>, Option<Region>)>,
    /// For each of the survey's guesses.
    pub knowledge: Vec<Knowledge>,
    /// The size of the figures compared, which puts different worths on one scale.
    stakes: f64,
}

impl Together {
    pub fn of(
        base: &Standing,
        guesses: Vec<Guess>,
        worlds: usize,
        worth: Option<f64>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (results, scenario) = (&base.results, &base.results.scenario);
        let survey = Survey::take(results, guesses, worlds, aims(base, worth), progress)?;
        let choices = || survey.played.iter().flat_map(|(_, outcome)| &outcome.choices);
        let is_a_candidate =
            |&plan: &PlanId| base.is_comparable(plan) || choices().any(|it| it.best == Some(plan));
        let candidates: Vec<PlanId> = results.plans().filter(is_a_candidate).collect();
        let binned = |(index, guess): (usize, &Guess)| {
            Binned::new(survey.played.iter().map(|(world, _)| world[index]), guess.top)
        };
        let binned: Vec<Binned> = survey.guesses.iter().enumerate().map(binned).collect();
        let goal_columns = survey.aims.first().map(|aim| aim.goal.column(&scenario.game));
        let deciding = [scenario.game.headline_columns(), Vec::from_iter(goal_columns)].concat();
        let readers = readers(scenario, &survey.guesses, &deciding);
        let advise = |aim: usize| {
            let goal = survey.aims[aim].goal;
            let choices = || survey.played.iter().map(|(_, outcome)| &outcome.choices[aim]);
            let regrets: Vec<Vec<Interval>> = choices()
                .map(|it| candidates.iter().map(|&plan| it.regrets[plan]).collect())
                .collect();
            let knowledge = binned.iter().zip(&readers).map(|(guess, readers)| {
                match readers.iter().any(|plan| candidates.contains(plan)) {
                    true => value_of_knowing(guess, &regrets),
                    false => Knowledge::worthless(),
                }
            });
            let today = match goal.worth() {
                Some(worth) => base.best_at(worth).first().copied(),
                None => Some(scenario.plan_with_most(|plan| -goal.loss(results, plan))),
            };
            let share = |plan| survey.best_in(aim, plan).seen;
            let mut rivals: Vec<_> = candidates.iter().copied().map(Some).chain([None]).collect();
            rivals.retain(|&plan| plan != today && share(plan) > 0.0);
            rivals.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
            let region =
                |plan| region_of(&binned, &Vec::from_iter(choices().map(|it| it.best == plan)));
            let on_average = candidates[best_on_average(&regrets)];
            let terms = goal.terms(&scenario.game).into_iter();
            Ok(Advice {
                aim,
                goal,
                today,
                on_average,
                rivals: rivals.into_iter().map(|plan| (plan, region(plan))).collect(),
                knowledge: knowledge.collect(),
                stakes: terms
                    .map(|(it, by)| (by * results.mean(on_average, it)).abs())
                    .sum::<f64>()
                    .max(1e-9),
            })
        };
        let key_aims =
            (0..survey.aims.len()).filter(|&it| survey.aims[it].is_key && !candidates.is_empty());
        let advice = each(key_aims, advise)?;
        Ok(Together { survey, candidates, advice })
    }

    /// The indices of the guesses that are surely worth knowing, the most valuable first, each with the
    /// goal at which it matters most.
    pub fn worth_settling(&self) -> Vec<(usize, &Advice)> {
        let weight =
            |guess: usize, advice: &Advice| advice.knowledge[guess].value.value / advice.stakes;
        let total = |guess: usize| self.advice.iter().map(|it| weight(guess, it)).sum::<f64>();
        let at_its_best = |guess: usize| {
            let real = self.advice.iter().filter(|it| it.knowledge[guess].is_real);
            Some((guess, real.max_by(|a, b| weight(guess, a).total_cmp(&weight(guess, b)))?))
        };
        let mut all: Vec<_> = (0..self.survey.guesses.len()).filter_map(at_its_best).collect();
        all.sort_by(|a, b| total(b.0).total_cmp(&total(a.0)));
        all
    }

    /// The share of worlds in which today's advice stands.
    pub fn sureness(&self, advice: &Advice) -> f64 {
        self.survey.best_in(advice.aim, advice.today).seen
    }
}

/// The goals at which to name the best plan, rising.
fn aims(base: &Standing, worth: Option<f64>) -> Vec<Aim> {
    let scenario = &base.results.scenario;
    let key = |goal| Aim { goal, is_key: true };
    let frontier = match (&base.frontier, worth) {
        _ if scenario.plans.len() == 1 => return Vec::new(),
        (None, _) => return Vec::from_iter(SearchQuestion::for_intents(scenario).goal.map(key)),
        (_, Some(worth)) => return vec![key(Goal::Worth(worth))],
        (Some(frontier), None) => frontier,
    };
    let worths = along(base, frontier);
    let highest = 1.5 * worths.last().unwrap_or(&0.0);
    let step = (highest > 0.0).then(|| step_of(&scenario.game, highest / CURVE_POINTS));
    let curve = step
        .into_iter()
        .flat_map(|step| (0..=(highest / step).ceil() as u32).map(move |it| f64::from(it) * step));
    let mut all: Vec<f64> = curve.chain(worths.iter().copied()).map(tidy).collect();
    all.sort_by(f64::total_cmp);
    all.dedup();
    all.into_iter().map(|it| Aim { goal: Goal::Worth(it), is_key: worths.contains(&it) }).collect()
}

/// A round worth near the middle of each stretch of the frontier.
fn along(base: &Standing, frontier: &Frontier) -> Vec<f64> {
    let (game, ranking) = (&base.results.scenario.game, &frontier.ranking);
    let mut edges = ranking.prices();
    if edges.is_empty() {
        // One plan is best at any worth today, so try about what it pays for each unit of effect.
        let size = |part: fn(&PlanMeans) -> f64| {
            ranking.points.iter().map(part).map(f64::abs).fold(0.0, f64::max)
        };
        let rate = size(|it| it.cost) / size(|it| it.benefit);
        return vec![if rate.is_normal() { tidy(step_of(game, rate / 2.0)) } else { 0.0 }];
    }
    edges.insert(0, 0.0);
    edges.push(2.0 * edges[edges.len() - 1]);
    let middle = |&[low, high]: &[f64; 2]| {
        let step = step_of(game, (high - low) / 4.0);
        Some(tidy((f64::midpoint(low, high) / step).round() * step)).filter(|it| it.is_finite())
    };
    let all: Vec<f64> = edges.array_windows().filter_map(middle).collect();
    let count = all.len().min(MOST_WORTHS);
    (0..count).map(|nth| all[nth * (all.len() - 1) / (count - 1).max(1)]).collect()
}

fn step_of(game: &Game, rough: f64) -> f64 {
    let is_money = game.compare.is_some_and(|it| game.metric_of(it.cost).unit == Unit::Money);
    if is_money { money_step(&game.currency, rough) } else { round_step(rough) }
}

/// 0.3, and not 0.30000000000000004.
fn tidy(worth: f64) -> f64 {
    format!("{worth:.9e}").parse().unwrap_or(worth)
}
