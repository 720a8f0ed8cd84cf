//! Runs searches on one scenario, and keeps an archive of the strategies that they find. Each
//! answer is the best of the whole archive, so a search for one goal can improve the answer for
//! another.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::evaluator::Evaluator;
use super::imitation::Imitator;
use super::menu::{Menu, Restriction};
use super::multi_start::{MultiStart, last_runs};
use super::objective::{Candidate, Objective, Risks};
use super::optimum::{ExactSolver, Solved};
use super::question::Question;
use super::simplify::simplified;
use crate::analysis::judging::goal::Goal;
use crate::analysis::results::Results;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::ids::{Offer, PlanId};
use crate::model::game::strategy::Strategy;
use crate::model::game::written::WrittenRow;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, cancelled};

/// The share of a whole search that goes to finding how low the risks can be.
const SAFETY_SHARE: f64 = 0.25;
/// The share of a search's budget that imitation uses, in a game where it can be used.
const IMITATION_SHARE: f64 = 0.5;

pub struct Explorer<'a> {
    pub(super) evaluator: Evaluator<'a>,
    /// Each has been played on all of the evaluator's runs.
    pub(super) archive: Vec<Candidate>,
    /// The risks of every candidate that met the conditions, even those since simplified away.
    reached: Vec<Risks>,
    /// Only with `--exact`.
    exact: Option<ExactSolver>,
    imitator: Option<Imitator>,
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
        let typed = evaluator.scenario.plans.iter().map(|plan| evaluator.strategy(plan));
        let starts = [evaluator.plain()].into_iter().chain(typed).collect();
        let imitator = Imitator::new(&evaluator);
        let mut explorer = Explorer {
            evaluator,
            archive: Vec::new(),
            reached: Vec::new(),
            exact,
            imitator,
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

    /// Searches for the safest play. The limits on risk are set from it, and no typed plan need
    /// come near it.
    fn seek_safety(&mut self) {
        let is_safe = |it: &Risks| it.lost + it.out + it.unfinished < 0.001;
        // Losing the party counts most, then losing a member, then not finishing.
        let weighed = self.evaluator.risk_columns.into_iter().zip([16.0, 4.0, -1.0]);
        let terms: Vec<_> = weighed.filter_map(|(column, by)| Some((column?, by))).collect();
        if !terms.is_empty() && !self.reached.iter().any(is_safe) {
            let objective =
                Objective { weights: self.evaluator.weights(&terms), limits: Risks::UNLIMITED };
            self.evaluator.expect(SAFETY_SHARE);
            let (menu, key) = (self.evaluator.menu.clone(), self.evaluator.key);
            let search = MultiStart {
                evaluator: &self.evaluator,
                objective,
                menu,
                share: SAFETY_SHARE,
                key,
            };
            self.adopt(search.run(&self.archive));
        }
    }

    pub(super) fn objective(&self, goal: Goal) -> Objective {
        self.objective_for(goal, self.evaluator.runs)
    }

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

    /// One search, with `share` of a whole budget. `place` gives searches that run side by side
    /// different seeds.
    pub(super) fn seek(&self, goal: Goal, menu: Menu, share: f64, place: usize) -> Vec<Candidate> {
        let objective = self.objective_for(goal, last_runs(&self.evaluator, share));
        let key = self.evaluator.key.with(self.rounds).with(place as u64);
        let mut search = MultiStart { evaluator: &self.evaluator, objective, menu, share, key };
        let best = search.objective.ranked(&self.archive).first().copied();
        let imitated = self.imitator.as_ref().zip(best).map(|(it, best)| it.starts(&search, best));
        let imitated = imitated.unwrap_or_default();
        if !imitated.is_empty() {
            search.share *= 1.0 - IMITATION_SHARE;
            self.evaluator.advance((IMITATION_SHARE * share * self.evaluator.budget as f64) as u64);
        }
        let found = search.run(self.archive.iter().chain(&imitated));
        [imitated, found].concat()
    }

    /// Searches with no restriction, and returns the best so far.
    pub(super) fn improve(&mut self, goal: Goal, share: f64) -> Result<Candidate> {
        self.adopt(self.seek(goal, self.evaluator.menu.clone(), share, 0));
        self.simplified_best(goal)
    }

    pub(super) fn best_under(&self, goal: Goal, menu: &Menu) -> Option<&Candidate> {
        let allowed = self.archive.iter().filter(|candidate| menu.allows(&candidate.strategy));
        self.objective(goal).ranked(allowed).first().copied()
    }

    /// The best strategy so far, simplified. Simplifying can change which is best, hence the loop.
    pub(super) fn simplified_best(&mut self, goal: Goal) -> Result<Candidate> {
        loop {
            if self.evaluator.progress.is_cancelled() {
                return Err(cancelled());
            }
            let best = self.best_under(goal, &self.evaluator.menu).cloned().ok_or_else(|| {
                let failure = self.evaluator.failure().unwrap_or_else(cancelled);
                failure.note("the rules fail under every plan that was tried")
            })?;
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
        self.archive
            .iter_mut()
            .filter(|it| it.strategy == best)
            .for_each(|it| it.is_simplified = false);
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
    pub fn solve_ahead(&self, goals: &[Goal], offers: &[Offer]) {
        if let Some(exact) = &self.exact {
            let both = |&offer: &Offer| [Restriction::Ban(offer), Restriction::Force(offer)];
            exact.prepare(&self.evaluator, goals, &Vec::from_iter(offers.iter().flat_map(both)));
        }
    }

    /// The exact optimum. None without `--exact`.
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

    /// Whether a typed plan keeps to the bans and the limits that the search did.
    pub fn is_fair(&self, results: &Results, plan: PlanId) -> bool {
        let risks = self.evaluator.risks(|column| results.mean(plan, column));
        self.evaluator.is_obeyed_by(&results.scenario.plans[plan])
            && risks.violation(self.limits()) == 0.0
    }

    /// How the rules failed, if they did under some candidate.
    pub fn failure(&self) -> Option<Error> {
        self.evaluator.failure()
    }
}
