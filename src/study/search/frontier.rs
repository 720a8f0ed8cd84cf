//! Searches for the best plan for one goal, or for the whole frontier of cost against effect.
//!
//! Cost and effect are two metrics, such as gold spent and health regained. A *worth* is the price
//! of a unit of effect, and gives one goal: least cost - worth * effect (if more effect is better).
//! The frontier is the plans that are best at some worth (weighted-sum scalarisation).

use std::sync::Arc;

use super::explorer::Explorer;
use super::objective::Candidate;
use crate::analysis::judging::goal::Goal;
use crate::analysis::ranking::frontier::Ranking;
use crate::answer::intents::judged;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::ids::PlanId;
use crate::model::game::written::WrittenRow;
use crate::model::game::{Game, Unit};
use crate::study::play::{Wanted, play_one};

/// The frontier is traced from `usual_worth` divided by this to `usual_worth` times this.
const WORTH_SPAN: f64 = 64.0;
/// The searches between the frontier's ends, and the share of a whole search that each gets.
const PROBES: usize = 4;
const PROBE_SHARE: f64 = 0.2;
/// The share of a whole search for each worth that options are judged at, and the most such worths.
const JUDGED_SHARE: f64 = 0.3;
const MOST_JUDGED: usize = 4;
/// A plan is shown on the frontier only if it gains this share of the goal at some worth.
const LEAST_GAIN_SHOWN: f64 = 0.01;
const MOST_SHOWN: usize = 6;

impl Explorer<'_> {
    /// Searches at the goals at which options get their verdicts, and returns them: the question's
    /// own goal, or else the scenario's worths, or else round worths that span the frontier.
    pub fn survey(&mut self, needs_frontier: bool) -> Result<Vec<Goal>> {
        let mut worths = self.evaluator.search.worths.clone();
        if let Some(goal) = self.evaluator.question.goal {
            return self.search_at(&[goal]).map(|()| vec![goal]);
        }
        if needs_frontier || worths.is_empty() {
            self.trace_frontier()?;
        }
        if worths.is_empty() {
            let ties = self.tie_worths();
            let usual = self.usual_worth();
            let ends = [ties.first(), ties.last()].map(|tie| *tie.unwrap_or(&usual));
            worths = round_worths(&self.evaluator.scenario.game, ends);
        }
        let goals: Vec<Goal> = worths.into_iter().map(Goal::Worth).collect();
        self.search_at(&goals).map(|()| goals)
    }

    pub fn search_at(&mut self, goals: &[Goal]) -> Result<()> {
        self.evaluator.expect(JUDGED_SHARE * goals.len() as f64);
        goals.iter().try_for_each(|&goal| self.improve(goal, JUDGED_SHARE).map(drop))
    }

    /// Searches at the usual worth and at both ends, and then at worths where two neighbouring
    /// plans tie, since a plan between them would gain most there.
    fn trace_frontier(&mut self) -> Result<()> {
        self.evaluator.expect(PROBE_SHARE * (3 + PROBES) as f64);
        self.improve(Goal::Worth(self.usual_worth()), PROBE_SHARE)?;
        let usual = self.usual_worth();
        let mut tried = vec![usual, usual * WORTH_SPAN, usual / WORTH_SPAN];
        for &worth in &tried[1..] {
            self.improve(Goal::Worth(worth), PROBE_SHARE)?;
        }
        for _ in 0..PROBES {
            // This is the ratio to the nearest worth tried. One within 25% is not worth a search.
            let distance = |worth: f64| {
                tried.iter().map(|it| (it / worth).max(worth / it)).fold(f64::MAX, f64::min)
            };
            let ties = self.tie_worths().into_iter().filter(|&worth| distance(worth) > 1.25);
            let Some(worth) = ties.max_by(|&a, &b| distance(a).total_cmp(&distance(b))) else {
                break;
            };
            self.improve(Goal::Worth(worth), PROBE_SHARE)?;
            tried.push(worth);
        }
        Ok(())
    }

    /// The worths at which neighbours on the frontier tie, rising.
    fn tie_worths(&self) -> Vec<f64> {
        self.ranking(&self.thinned(&[])).prices()
    }

    /// A candidate's cost and benefit, which is its effect signed so that more is better.
    fn point(&self, candidate: &Candidate) -> [f64; 2] {
        let [cost, both] =
            [0.0, 1.0].map(|worth| self.objective(Goal::Worth(worth)).loss(&candidate.score));
        [cost, cost - both]
    }

    fn ranking(&self, candidates: &[&Candidate]) -> Ranking {
        Ranking::of_safe(candidates.iter().map(|candidate| self.point(candidate)))
    }

    /// The typical cost over the typical effect: a first guess at the worths that matter.
    fn usual_worth(&self) -> f64 {
        let size =
            |part: usize| self.archive.iter().map(|it| self.point(it)[part].abs()).sum::<f64>();
        let [cost, effect] = [0, 1].map(|part| {
            Some(size(part)).filter(|it| *it > 0.0).unwrap_or(self.archive.len() as f64)
        });
        if effect > 0.0 { cost / effect } else { 1.0 }
    }

    /// The frontier from its cheapest plan up. Plans that add little are left out, unless `kept`.
    fn thinned(&self, kept: &[Candidate]) -> Vec<&Candidate> {
        let (usual, any) = (self.usual_worth(), self.objective(Goal::Worth(0.0)));
        let is_feasible = |it: &&Candidate| it.is_simplified && any.violation(&it.score) == 0.0;
        let feasible: Vec<&Candidate> = self.archive.iter().filter(is_feasible).collect();
        let mut plans: Vec<&Candidate> =
            self.ranking(&feasible).frontier.iter().map(|place| feasible[place.0]).collect();
        while plans.len() > 1 {
            // A plan's greatest lead over its neighbours, as a share of `Objective::scale`.
            let gain = |place: usize| {
                let (before, after) =
                    (place.checked_sub(1).map(|it| plans[it]), plans.get(place + 1).copied());
                let worth = match (before, after) {
                    (Some(before), Some(after)) => self.ranking(&[before, after]).prices()[0],
                    (None, _) => usual / WORTH_SPAN,
                    (_, None) => usual * WORTH_SPAN,
                };
                let objective = self.objective(Goal::Worth(worth));
                let rival = before.or(after).map_or(0.0, |it| objective.loss(&it.score));
                (rival - objective.loss(&plans[place].score)) / objective.scale(&plans[place].score)
            };
            let removable = (0..plans.len())
                .filter(|&place| kept.iter().all(|it| it.strategy != plans[place].strategy));
            let least = removable.min_by(|&a, &b| gain(a).total_cmp(&gain(b)));
            let Some(least) =
                least.filter(|&it| gain(it) < LEAST_GAIN_SHOWN || plans.len() > MOST_SHOWN)
            else {
                break;
            };
            plans.remove(least);
        }
        plans
    }

    /// The frontier's plans, from the cheapest. They include the best plan for each of `goals`.
    pub fn frontier(&mut self, goals: &[Goal]) -> Result<Vec<Vec<WrittenRow>>> {
        let usual = self.usual_worth();
        let ties = self.tie_worths();
        for worth in ties.into_iter().chain([usual / WORTH_SPAN, usual * WORTH_SPAN]) {
            self.simplified_best(Goal::Worth(worth))?;
        }
        // Each plan but the dearest is reported at the middle of its worths, so simplify it there.
        let ties = self.tie_worths();
        for (&low, &high) in [0.0].iter().chain(&ties).zip(&ties) {
            self.resimplified_best(Goal::Worth(f64::midpoint(low, high)))?;
        }
        let kept =
            goals.iter().map(|&goal| self.simplified_best(goal)).collect::<Result<Vec<_>>>()?;
        Ok(self.thinned(&kept).iter().map(|it| self.evaluator.written(&it.strategy)).collect())
    }

    /// Fails, with the figures of the nearest miss, if the best plan does not meet what is wanted.
    pub fn check_wants(&mut self, goal: Goal) -> Result<()> {
        let best = self.simplified_best(goal)?;
        if best.score.unmet == 0.0 {
            return Ok(());
        }
        let (evaluator, wants) = (&self.evaluator, &self.evaluator.question.wants);
        let nearest =
            Arc::new(evaluator.scenario.with_plans(vec![evaluator.plan(&best.strategy)?]));
        let results = play_one(Wanted::judged(nearest, wants, &[]), evaluator.runs, &())?;
        let judgements = evaluator.question.judge(&results, PlanId(0));
        let error = Error::new("no plan was found that surely meets what is wanted");
        let error = judged(&results, &judgements).into_iter().fold(error, |error, it| {
            let figures = it.figures.replace("found: ", "");
            error.note(format!("for `{}`, the nearest gives {figures}", it.intent))
        });
        Err(error.help("loosen `--want` or the `want` under `search`, lift a ban, or search longer with `--effort`"))
    }
}

/// Three or four round worths, from just under `low` to just over `high`. Round means 1, 2 or 5
/// times a power of ten. Money is counted in the largest coin that the amount reaches.
fn round_worths(game: &Game, [low, high]: [f64; 2]) -> Vec<f64> {
    let Some(compare) = game.compare else { return Vec::new() };
    let is_money = game.metric_of(compare.cost).unit == Unit::Money;
    let coins =
        || game.currency.coins().iter().map(|coin| f64::from(coin.worth)).filter(move |_| is_money);
    // A chance is priced by the percentage point, so that is the price which must be round.
    let points = if game.metric_of(compare.effect).unit == Unit::Chance { 100.0 } else { 1.0 };
    // Parsing gives the same powers of ten on every platform, which `powi` may not.
    let powers = (-9..=12_i32).map(|power| format!("1e{power}").parse().unwrap_or(1.0));
    let counts: Vec<f64> =
        powers.flat_map(|power: f64| [power, 2.0 * power, 5.0 * power]).collect();
    let in_coin = |coin: f64| {
        let is_largest = move |amount: &f64| coins().find(|it| it <= amount).unwrap_or(1.0) == coin;
        counts.iter().map(move |count| count * coin).filter(is_largest)
    };
    let mut amounts: Vec<f64> =
        coins().chain([1.0]).flat_map(in_coin).map(|it| it * points).collect();
    amounts.sort_by(f64::total_cmp);
    amounts.dedup();
    let first = amounts.partition_point(|&it| it < low).saturating_sub(1).min(amounts.len() - 3);
    let last = amounts.partition_point(|&it| it <= high).clamp(first + 2, amounts.len() - 1);
    let count = (last - first + 1).min(MOST_JUDGED);
    (0..count)
        .map(|step| amounts[first + (step * (last - first) + (count - 1) / 2) / (count - 1)])
        .collect()
}
