//! Judges options by searching again with each banned, and with each forced.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::explorer::Explorer;
use super::measure::regrets;
use super::menu::Restriction;
use super::standard::Entry;
use crate::analysis::judging::appraisal::{Appraisal, Regret};
use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::{Interval, gap};
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::game::strategy::Strategy;
use crate::study::play::books_of;

/// Shares of a whole search: for a loss that is only reported, for one that a verdict turns on, and
/// for a second try at one of those that a better plan could bring under the tolerance.
const GLANCE: f64 = 0.01;
const LOOK: f64 = 0.04;
const SECOND_LOOK: f64 = 0.1;
/// In tolerances.
const WITHIN_REACH: f64 = 4.0;
const MOST_ROUNDS: usize = 4;
const AUDITED: u64 = 8_192;

impl Explorer<'_> {
    pub fn appraise(&mut self, goals: &[Goal], offers: &[Offer]) -> Result<Vec<Appraisal>> {
        goals.iter().try_for_each(|&goal| self.contest(goal, offers))?;
        let (mut strategies, mut pairs, mut all) = (IndexSet::new(), Vec::new(), Vec::new());
        let mut unmeasured = Vec::new();
        for &goal in goals {
            let (free, standard) = (self.settled(goal)?, self.standard(goal));
            self.try_all(self.stand_ins(&free.strategy, offers));
            let scenario = &self.arena.scenario;
            let ledger =
                books_of(scenario, &self.arena.plan(&free.strategy)?, scenario.runs.min(AUDITED))?;
            let scale = self
                .solved(goal)
                .filter(|it| it.is_within_bounds)
                .map_or(standard.loss(&free.score), |it| it.loss);
            for &offer in offers {
                let losses =
                    restrictions(offer).into_iter().enumerate().map(|(side, restriction)| {
                        let mut loss =
                            Regret { amount: Interval::exactly(0.0), is_out_of_bounds: false };
                        if let Some(exact) = self.exact_loss(goal, restriction) {
                            loss.amount = Interval::exactly(exact);
                        } else if let Some(best) =
                            self.best_under(goal, &self.arena.menu.under(restriction))
                        {
                            // Only the room that was left for luck separates the two kinds of limit.
                            loss.is_out_of_bounds =
                                best.score.unmet + best.score.dangers.excess(self.limits()) > 0.0;
                            let places = [best, &free]
                                .map(|it| strategies.insert_full(it.strategy.clone()).0);
                            pairs.push((goal, places));
                            unmeasured.push((all.len(), side));
                        } else {
                            loss.is_out_of_bounds = true;
                        }
                        loss
                    });
                let losses: Vec<Regret> = losses.collect();
                let uptake = ledger.picks[offer.choice.0][offer.option.0];
                all.push(Appraisal {
                    goal,
                    offer,
                    scale: scale.abs(),
                    tolerance: Goal::tolerance(scenario, scale),
                    share: uptake.played,
                    banned: losses[0],
                    forced: losses[1],
                    is_usable: uptake.played > 0.0 || self.is_usable(goal, &free, offer),
                });
            }
        }
        let plans = strategies.iter().map(|it| self.arena.plan(it)).collect::<Result<_>>()?;
        let measured = regrets(&self.arena.scenario, plans, &pairs, self.arena.progress)?;
        for ((place, side), amount) in unmeasured.into_iter().zip(measured) {
            if side == 0 { &mut all[place].banned } else { &mut all[place].forced }.amount = amount;
        }
        Ok(all)
    }

    /// None without `--exact`, or where the best of all strategies breaks the limits.
    fn exact_loss(&self, goal: Goal, restriction: Restriction) -> Option<f64> {
        let solve =
            |restriction| self.solved_under(goal, restriction).filter(|it| it.is_within_bounds);
        let free = solve(None)?;
        Some(gap(solve(Some(restriction))?.loss, free.loss))
    }

    /// What a strategy loses against `free` on the search's dice, in tolerances.
    fn shortfall(&self, goal: Goal, free: &Entry, other: Option<&Entry>) -> f64 {
        let standard = self.standard(goal);
        let Some(other) =
            other.filter(|it| standard.excess(&it.score) <= standard.excess(&free.score))
        else {
            return f64::INFINITY;
        };
        let [own, best] = [other, free].map(|it| standard.loss(&it.score));
        if own <= best { 0.0 } else { (own - best) / Goal::tolerance(&self.arena.scenario, best) }
    }

    fn shortfall_under(&self, goal: Goal, free: &Entry, restriction: Restriction) -> f64 {
        self.shortfall(goal, free, self.best_under(goal, &self.arena.menu.under(restriction)))
    }

    /// Every way to put one option of a choice in place of another, where either is among `offers`.
    fn stand_ins(&self, strategy: &Strategy, offers: &[Offer]) -> Vec<Strategy> {
        let swaps = strategy
            .offers()
            .flat_map(|old| self.arena.menu.of(old.choice).iter().map(move |&new| (old, new)));
        let wanted = swaps.filter(|(old, new)| offers.contains(old) || offers.contains(new));
        wanted.map(|(old, new)| strategy.replacing(old, new.option)).collect()
    }

    fn is_usable(&self, goal: Goal, free: &Entry, offer: Offer) -> bool {
        let mut rivals = free.strategy.offers().filter(|it| it.choice == offer.choice);
        rivals.any(|rival| {
            let swapped = self.entry(&free.strategy.replacing(rival, offer.option));
            let without = self.best_under(goal, &self.arena.menu.under(Restriction::Ban(rival)));
            // A plan that has been rebuilt around it counts, if it would miss it.
            let rebuilt = without.filter(|_| {
                let lacking =
                    self.arena.menu.under(Restriction::Ban(rival)).under(Restriction::Ban(offer));
                lacking.of(offer.choice).is_empty()
                    || self.shortfall(goal, free, self.best_under(goal, &lacking)) > 1.0
            });
            [swapped, rebuilt].into_iter().any(|entry| self.shortfall(goal, free, entry) <= 1.0)
        })
    }

    /// Searches under each restriction. One that beats free play is adopted, and the rest go on from it.
    fn contest(&mut self, goal: Goal, offers: &[Offer]) -> Result<()> {
        let mut open: Vec<Restriction> =
            offers.iter().flat_map(|&offer| restrictions(offer)).collect();
        open.retain(|&restriction| self.exact_loss(goal, restriction).is_none());
        let mut last: Option<Entry> = None;
        for round in 0..MOST_ROUNDS {
            let free = self.settled(goal)?;
            let has_moved = last.is_none_or(|last| self.shortfall(goal, &free, Some(&last)) > 0.25);
            if open.is_empty() || (round > 1 && !has_moved) {
                break;
            }
            let adapted =
                open.iter().map(|&it| self.arena.menu.under(it).adapt(free.strategy.clone()));
            self.try_all(adapted.chain(self.stand_ins(&free.strategy, offers)).collect());
            let share = |restriction: Restriction| {
                let (Restriction::Ban(offer) | Restriction::Force(offer)) = restriction;
                let decides = self.shortfall_under(goal, &free, Restriction::Ban(offer)) > 0.5;
                match (self.shortfall_under(goal, &free, restriction), decides) {
                    (..=0.25, _) => None,
                    (_, false) => (round == 0).then_some(GLANCE),
                    (0.5..WITHIN_REACH, true) if round > 0 => Some(SECOND_LOOK),
                    (_, true) => has_moved.then_some(LOOK),
                }
            };
            let searches: Vec<_> = open.iter().filter_map(|&it| Some((it, share(it)?))).collect();
            self.arena.expect(searches.iter().map(|(_, share)| share).sum());
            let found = searches.into_par_iter().enumerate().flat_map_iter(
                |(place, (restriction, share))| {
                    self.seek(goal, self.arena.menu.under(restriction), share, place)
                },
            );
            self.adopt(found.collect());
            last = Some(free);
        }
        Ok(())
    }
}

fn restrictions(offer: Offer) -> [Restriction; 2] {
    [Restriction::Ban(offer), Restriction::Force(offer)]
}
