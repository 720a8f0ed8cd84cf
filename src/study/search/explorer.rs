//! Runs searches on one scenario, and keeps an archive of the strategies that they find. Each
//! answer is the best of the whole archive, so a search for one goal can improve the answer for
//! another.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::evaluator::Evaluator;
use super::expert::{Environment, Player};
use super::fairness::Unfairness;
use super::menu::Restriction;
use super::objective::{Candidate, Objective, Risks, Score};
use super::optimum::{ExactSolver, Solved};
use super::question::Question;
use super::rows::imitation::imitations;
use super::rows::multi_start::{MultiStart, last_runs};
use super::rows::simplify::simplified;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Results;
use crate::answer::options::goal_figure;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::game::strategy::Strategy;
use crate::model::game::written::WrittenRow;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, cancelled, each};

/// The share of a whole search that goes to finding how low the risks can be.
const SAFETY_SHARE: f64 = 0.25;
/// The share for searching again once there is an expert to imitate.
const REFIT_SHARE: f64 = 0.35;

pub struct Explorer<'a> {
    pub(super) evaluator: Evaluator<'a>,
    /// Each has been played on all of the evaluator's runs.
    pub(super) archive: Vec<Candidate>,
    /// The risks of every candidate that met every `--want`, even those since simplified away.
    reached: Vec<Risks>,
    /// Only with `--exact`.
    exact: Option<ExactSolver>,
    /// The scenario's own plans, less any with an [`Unfairness`] or under which the rules fail.
    /// They are scored as written, since a strategy may not express them.
    pub(super) user_plans: Vec<(PlanId, Score)>,
    /// Counts additions to the archive. It seeds each search, so that no two make the same moves.
    rounds: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(
        scenario: Arc<Scenario>,
        question: Question,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let evaluator = Evaluator::new(scenario, question, progress)?;
        let exact =
            evaluator.question.is_exact.then(|| ExactSolver::new(&evaluator)).transpose()?;
        let translated = evaluator.scenario.plans.iter().map(|plan| evaluator.strategy(plan));
        let starts = [evaluator.plain()].into_iter().chain(translated).collect();
        let plans = evaluator.scenario.plans.iter_enumerated();
        let fair = plans.filter(|(_, plan)| evaluator.unfairness(plan).is_none());
        let scored = each(fair, |(id, plan)| {
            Ok(evaluator.score_plan(plan, evaluator.runs)?.map(|score| (id, score)))
        })?;
        let mut explorer = Explorer {
            evaluator,
            archive: Vec::new(),
            reached: Vec::new(),
            exact,
            user_plans: scored.into_iter().flatten().collect(),
            rounds: 0,
        };
        explorer.try_all(starts);
        explorer.seek_safety();
        Ok(explorer)
    }

    /// Adds plans from another search, skipping any that this scenario cannot read.
    pub fn learn(&mut self, plans: &[Value]) {
        let plans =
            plans.iter().filter_map(|rows| self.evaluator.scenario.read_plan("found", rows).ok());
        self.try_all(plans.map(|plan| self.evaluator.strategy(&plan)).collect());
    }

    /// Scores and archives those that are new and valid.
    pub(super) fn try_all(&mut self, strategies: Vec<Strategy>) {
        let is_new = |it: &Strategy| self.candidate(it).is_none() && self.evaluator.fits(it);
        let new: IndexSet<Strategy> = strategies.into_iter().filter(is_new).collect();
        self.adopt(self.evaluator.evaluate(new.into_iter().collect(), self.evaluator.runs));
    }

    pub(super) fn candidate(&self, strategy: &Strategy) -> Option<&Candidate> {
        self.archive.iter().find(|candidate| candidate.strategy == *strategy)
    }

    /// Adds scored candidates to the archive, and notes their risks.
    pub(super) fn adopt(&mut self, candidates: Vec<Candidate>) {
        self.rounds += 1;
        for candidate in candidates {
            self.reached.extend((candidate.score.unmet == 0.0).then_some(candidate.score.risks));
            match self.archive.iter_mut().find(|known| known.strategy == candidate.strategy) {
                Some(known) => known.is_simplified |= candidate.is_simplified,
                None => self.archive.push(candidate),
            }
        }
    }

    /// Searches for the safest play, unless a nearly riskless plan is known. The limits on risk are
    /// set from the safest plan found, and the scenario's own plans may be far from safe.
    fn seek_safety(&mut self) {
        let is_safe = |it: &Risks| it.lost + it.out + it.unfinished < 0.001;
        // Losing the party counts most, then losing a member, then not finishing.
        let weighed = self.evaluator.risk_columns.into_iter().zip([16.0, 4.0, -1.0]);
        let terms: Vec<_> =
            weighed.filter_map(|(column, weight)| Some((column?, weight))).collect();
        if !terms.is_empty() && !self.reached.iter().any(is_safe) {
            let objective =
                Objective { weights: self.evaluator.weights(&terms), limits: Risks::UNLIMITED };
            self.evaluator.expect(SAFETY_SHARE);
            let (evaluator, key) = (&self.evaluator, self.evaluator.key);
            let search = MultiStart { evaluator, objective, share: SAFETY_SHARE, key };
            self.adopt(search.run(&self.archive, &[]));
        }
    }

    pub(super) fn objective(&self, goal: Goal) -> Objective {
        self.objective_for(goal, self.evaluator.runs)
    }

    /// The objective of a goal, with its limits on risk tightened for the noise of `runs` runs.
    fn objective_for(&self, goal: Goal, runs: u64) -> Objective {
        let game = &self.evaluator.scenario.game;
        Objective {
            weights: self.evaluator.weights(&goal.terms(game)),
            limits: Risks::limits(game, &self.reached, Some(runs)),
        }
    }

    /// The limits on risk, with no allowance for noise.
    pub(super) fn limits(&self) -> Risks {
        Risks::limits(&self.evaluator.scenario.game, &self.reached, None)
    }

    /// A search with `share` of a whole budget.
    fn search(&self, goal: Goal, share: f64) -> MultiStart<'_> {
        let objective = self.objective_for(goal, last_runs(&self.evaluator, share));
        let key = self.evaluator.key.with(self.rounds);
        MultiStart { evaluator: &self.evaluator, objective, share, key }
    }

    /// Searches, and returns the best so far.
    pub(super) fn improve(&mut self, goal: Goal, share: f64) -> Result<Candidate> {
        let (game, objective) = (&self.evaluator.scenario.game, self.objective(goal));
        let loss = objective.best(&self.archive).map(|best| objective.loss(&best.score));
        let best = loss.map(|loss| goal_figure(game, goal, loss));
        let so_far = best.map_or(String::new(), |best| format!(". Best so far: {best}"));
        self.evaluator.progress.stage(&format!("Searching for a plan{so_far}"));
        self.adopt(self.search(goal, share).run(&self.archive, &[]));
        self.simplified_best(goal)
    }

    /// Fits rows to an expert, and searches on from those and from the best so far.
    pub(super) fn refit(
        &mut self,
        goal: Goal,
        environment: &Environment,
        expert: &Player,
    ) -> Result<Candidate> {
        let (best, share) = (self.simplified_best(goal)?, REFIT_SHARE);
        self.evaluator.expect(share);
        let fitted = imitations(&self.search(goal, share), environment, expert, &best);
        let climbed = self.search(goal, share).run(&self.archive, &fitted);
        self.adopt([fitted, climbed].concat());
        self.simplified_best(goal)
    }

    /// The best strategy so far, simplified. Simplifying can change which is best, hence the loop.
    pub(super) fn simplified_best(&mut self, goal: Goal) -> Result<Candidate> {
        loop {
            if self.evaluator.progress.is_cancelled() {
                return Err(cancelled());
            }
            let Some(best) = self.objective(goal).best(&self.archive).cloned() else {
                return Err(match self.evaluator.failure() {
                    Some(failure) => failure.note("the rules fail under every plan that was tried"),
                    None => Error::new("a ratio has no value under any plan that was tried")
                        .help("what it is `per` is always 0: aim for another metric, or mend that"),
                });
            };
            if best.is_simplified {
                return Ok(best);
            }
            self.archive.retain(|candidate| candidate.strategy != best.strategy);
            self.adopt(vec![simplified(&self.evaluator, &self.objective(goal), best)]);
        }
    }

    /// As [`Explorer::simplified_best`], but simplifies anew a plan that was simplified for another goal.
    pub(super) fn resimplified_best(&mut self, goal: Goal) -> Result<Candidate> {
        let best = self.simplified_best(goal)?.strategy;
        for candidate in &mut self.archive {
            candidate.is_simplified &= candidate.strategy != best;
        }
        self.simplified_best(goal)
    }

    pub fn best(&mut self, goal: Goal) -> Result<Vec<WrittenRow>> {
        self.simplified_best(goal).map(|candidate| self.evaluator.written(&candidate.strategy))
    }

    /// The best plan for each goal, as a scenario would hold it.
    pub fn bests(&mut self, goals: &[Goal]) -> Result<Vec<Value>> {
        let json =
            |&goal| self.simplified_best(goal).map(|best| self.evaluator.to_json(&best.strategy));
        goals.iter().map(json).collect()
    }

    /// With `--exact`, solves at once all that [`Explorer::solved`] will be asked about these.
    pub fn solve_ahead(&self, goals: &[Goal], restrictions: &[Restriction]) {
        self.exact.iter().for_each(|exact| exact.prepare(&self.evaluator, goals, restrictions));
    }

    /// The exact optimum. None without `--exact`, or where [`ExactSolver::solve`] has none.
    pub fn solved(&self, goal: Goal, restriction: Option<Restriction>) -> Option<Solved> {
        self.exact.as_ref()?.solve(&self.evaluator, goal, self.limits(), restriction)
    }

    /// The options that have an alternative, and so can be judged.
    pub fn offers(&self) -> Vec<Offer> {
        self.evaluator.menu.contested()
    }

    pub fn is_forbidden(&self, offer: Offer) -> bool {
        self.evaluator.search.forbidden.contains(&offer)
    }

    pub fn unfairness(&self, plan: PlanId) -> Option<Unfairness> {
        self.evaluator.unfairness(&self.evaluator.scenario.plans[plan])
    }

    /// The first limit on risk that a plan breaks: its column, and the bound on that chance.
    pub fn broken_limit(&self, results: &Results, plan: PlanId) -> Option<(ColumnId, f64)> {
        let own = self.evaluator.risks(|column| results.mean(plan, column)).to_array();
        let most = self.limits().to_array();
        // The last column counts those who finish, so its bound is a minimum.
        let bounds = [most[0], most[1], 1.0 - most[2]];
        (0..3)
            .filter(|&risk| own[risk] > most[risk] + 1e-12)
            .find_map(|risk| Some((self.evaluator.risk_columns[risk]?, bounds[risk])))
    }

    /// Whether a plan keeps to those limits, and is not shown to miss what is wanted.
    pub fn keeps_to_limits(&self, results: &Results, plan: PlanId) -> bool {
        let judgements = || self.evaluator.question.judge(results, plan);
        self.broken_limit(results, plan).is_none()
            && judgements().iter().all(|it| it.verdict != Verdict::Fails)
    }

    /// How the rules failed, if they did under some candidate.
    pub fn failure(&self) -> Option<Error> {
        self.evaluator.failure()
    }
}
