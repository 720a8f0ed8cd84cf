//! Keeps every strategy that a search has come to, so that each answer is the best of them all.

use std::sync::Arc;

use serde_json::Value;

use super::arena::Arena;
use super::bound::{Bound, Solved};
use super::menu::{Menu, Restriction};
use super::question::Question;
use super::standard::{Dangers, Entry, Standard};
use super::tidy::tidied;
use super::tournament::{Tournament, last_runs};
use super::tutor::Tutor;
use crate::analysis::judging::goal::Goal;
use crate::analysis::results::Results;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::ids::{Offer, PlanId};
use crate::model::game::strategy::Strategy;
use crate::model::game::written::WrittenRow;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, cancelled};

/// The share of a search that goes to seeing how safe a party can be.
const SAFETY_SHARE: f64 = 0.25;
/// The part of a search that a tutor takes over.
const TUTORS_PART: f64 = 0.5;

pub struct Explorer<'a> {
    pub(super) arena: Arena<'a>,
    /// Each has been played on all of the arena's runs.
    pub(super) pool: Vec<Entry>,
    /// What a tidied strategy had reached before it was, too.
    reached: Vec<Dangers>,
    bound: Option<Bound>,
    tutor: Option<Tutor>,
    /// Each round of searches has dice of its own for its moves.
    rounds: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(
        scenario: Arc<Scenario>,
        question: Question,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let arena = Arena::new(scenario, question, progress)?;
        let bound = arena.question.is_exact.then(|| Bound::new(&arena)).transpose()?;
        let typed = arena.scenario.plans.iter().map(|plan| arena.strategy(plan));
        let starts = [arena.plain()].into_iter().chain(typed).collect();
        let tutor = Tutor::new(&arena);
        let mut explorer =
            Explorer { arena, pool: Vec::new(), reached: Vec::new(), bound, tutor, rounds: 0 };
        explorer.try_all(starts);
        explorer.seek_safety();
        Ok(explorer)
    }

    /// Takes in plans from another search, as far as they can be read here.
    pub fn learn(&mut self, plans: &[Value]) {
        let plans =
            plans.iter().filter_map(|rows| self.arena.scenario.read_plan("found", rows).ok());
        self.try_all(plans.map(|plan| self.arena.strategy(&plan)).collect());
    }

    pub(super) fn try_all(&mut self, strategies: Vec<Strategy>) {
        let mut new: Vec<Strategy> = Vec::new();
        for strategy in strategies {
            if self.entry(&strategy).is_none()
                && !new.contains(&strategy)
                && self.arena.fits(&strategy)
            {
                new.push(strategy);
            }
        }
        self.adopt(self.arena.enter(new, self.arena.runs));
    }

    pub(super) fn entry(&self, strategy: &Strategy) -> Option<&Entry> {
        self.pool.iter().find(|entry| entry.strategy == *strategy)
    }

    pub(super) fn adopt(&mut self, entries: Vec<Entry>) {
        self.rounds += 1;
        for entry in entries {
            self.reached.extend((entry.score.unmet == 0.0).then_some(entry.score.dangers));
            match self.pool.iter_mut().find(|known| known.strategy == entry.strategy) {
                Some(known) => known.is_tidy |= entry.is_tidy,
                None => self.pool.push(entry),
            }
        }
    }

    /// The limits rest on the safest play there is, which no typed plan need come near.
    fn seek_safety(&mut self) {
        let is_safe = |it: &Dangers| it.lost + it.out + it.unfinished < 0.001;
        let weighed = self.arena.guarded.into_iter().zip([16.0, 4.0, -1.0]);
        let terms: Vec<_> = weighed.filter_map(|(column, by)| Some((column?, by))).collect();
        if !terms.is_empty() && !self.reached.iter().any(is_safe) {
            let standard =
                Standard { weights: self.arena.weights(&terms), limits: Dangers::UNLIMITED };
            self.arena.expect(SAFETY_SHARE);
            let (menu, key) = (self.arena.menu.clone(), self.arena.key);
            let tournament =
                Tournament { arena: &self.arena, standard, menu, share: SAFETY_SHARE, key };
            self.adopt(tournament.hold(&self.pool));
        }
    }

    pub(super) fn standard(&self, goal: Goal) -> Standard {
        self.standard_for(goal, self.arena.runs)
    }

    fn standard_for(&self, goal: Goal, runs: u64) -> Standard {
        let game = &self.arena.scenario.game;
        Standard {
            weights: self.arena.weights(&goal.terms(game)),
            limits: Dangers::limits(game, &self.reached, Some(runs)),
        }
    }

    pub(super) fn limits(&self) -> Dangers {
        Dangers::limits(&self.arena.scenario.game, &self.reached, None)
    }

    /// `place` tells apart the searches of one round.
    pub(super) fn seek(&self, goal: Goal, menu: Menu, share: f64, place: usize) -> Vec<Entry> {
        let standard = self.standard_for(goal, last_runs(&self.arena, share));
        let key = self.arena.key.with(self.rounds).with(place as u64);
        let mut tournament = Tournament { arena: &self.arena, standard, menu, share, key };
        let best = tournament.standard.ranked(&self.pool).first().copied();
        let taught = self.tutor.as_ref().zip(best).map(|(it, best)| it.teach(&tournament, best));
        let taught = taught.unwrap_or_default();
        if !taught.is_empty() {
            tournament.share *= 1.0 - TUTORS_PART;
            self.arena.advance((TUTORS_PART * share * self.arena.budget as f64) as u64);
        }
        let found = tournament.hold(self.pool.iter().chain(&taught));
        [taught, found].concat()
    }

    pub(super) fn improve(&mut self, goal: Goal, share: f64) -> Result<Entry> {
        self.adopt(self.seek(goal, self.arena.menu.clone(), share, 0));
        self.settled(goal)
    }

    pub(super) fn best_under(&self, goal: Goal, menu: &Menu) -> Option<&Entry> {
        let fair = self.pool.iter().filter(|entry| menu.allows(&entry.strategy));
        self.standard(goal).ranked(fair).first().copied()
    }

    /// The best strategy so far, made fit to read.
    pub(super) fn settled(&mut self, goal: Goal) -> Result<Entry> {
        loop {
            if self.arena.progress.is_cancelled() {
                return Err(cancelled());
            }
            let best = self.best_under(goal, &self.arena.menu).cloned().ok_or_else(|| {
                let failure = self.arena.failure().unwrap_or_else(cancelled);
                failure.note("the rules fail under every plan that was tried")
            })?;
            if best.is_tidy {
                return Ok(best);
            }
            self.pool.retain(|entry| entry.strategy != best.strategy);
            self.adopt(vec![tidied(&self.arena, &self.standard(goal), best)]);
        }
    }

    /// As [`Explorer::settled`], where the best may have been made fit for another goal.
    pub(super) fn resettled(&mut self, goal: Goal) -> Result<Entry> {
        let best = self.settled(goal)?.strategy;
        self.pool.iter_mut().filter(|it| it.strategy == best).for_each(|it| it.is_tidy = false);
        self.settled(goal)
    }

    pub fn best(&mut self, goal: Goal) -> Result<Vec<WrittenRow>> {
        self.settled(goal).map(|entry| self.arena.written(&entry.strategy))
    }

    /// The best plan for each goal, as a scenario would hold it.
    pub fn bests(&mut self, goals: &[Goal]) -> Result<Vec<Value>> {
        goals
            .iter()
            .map(|&goal| self.settled(goal).map(|it| self.arena.to_json(&it.strategy)))
            .collect()
    }

    pub fn solved(&self, goal: Goal) -> Option<Solved> {
        self.solved_under(goal, None)
    }

    pub(super) fn solved_under(
        &self,
        goal: Goal,
        restriction: Option<Restriction>,
    ) -> Option<Solved> {
        self.bound.as_ref()?.solve(&self.arena, goal, self.limits(), restriction)
    }

    /// The options that have a rival, and so can be judged.
    pub fn offers(&self) -> Vec<Offer> {
        self.arena.menu.contested()
    }

    pub fn is_forbidden(&self, offer: Offer) -> bool {
        self.arena.search.forbidden.contains(&offer)
    }

    /// Whether a typed plan keeps to the bans and the limits that the search did.
    pub fn is_fair(&self, results: &Results, plan: PlanId) -> bool {
        let dangers = self.arena.dangers(|column| results.mean(plan, column));
        self.arena.is_obeyed_by(&results.scenario.plans[plan])
            && dangers.excess(self.limits()) == 0.0
    }

    /// How the rules failed, if they did under some candidate.
    pub fn failure(&self) -> Option<Error> {
        self.arena.failure()
    }
}
