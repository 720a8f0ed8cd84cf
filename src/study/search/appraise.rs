//! Measures how much each option matters, by searching again with it banned and with it forced, and
//! comparing each result with the best unrestricted (`free`) play.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::explorer::Explorer;
use super::menu::Restriction;
use super::objective::Candidate;
use super::regret::regrets;
use crate::analysis::judging::appraisal::{Appraisal, Regret};
use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::{Interval, gap};
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::game::strategy::Strategy;
use crate::study::play::ledger_of;

/// The share of a whole search for a loss that is only reported.
const REPORT_SHARE: f64 = 0.01;
/// The share for a loss that decides a verdict.
const VERDICT_SHARE: f64 = 0.04;
/// The share for a second try at such a loss, if it is under `RETRY_BELOW` tolerances.
const RETRY_SHARE: f64 = 0.1;
const RETRY_BELOW: f64 = 4.0;
const MOST_ROUNDS: usize = 4;
const AUDITED: u64 = 8_192;

impl Explorer<'_> {
    pub fn appraise(&mut self, goals: &[Goal], offers: &[Offer]) -> Result<Vec<Appraisal>> {
        self.solve_ahead(goals, offers);
        goals.iter().try_for_each(|&goal| self.search_restricted(goal, offers))?;
        let (mut strategies, mut pairs, mut all) = (IndexSet::new(), Vec::new(), Vec::new());
        let mut unmeasured = Vec::new();
        for &goal in goals {
            let (free, objective) = (self.simplified_best(goal)?, self.objective(goal));
            self.try_all(self.substitutions(&free.strategy, offers));
            let scenario = &self.evaluator.scenario;
            let ledger = ledger_of(
                scenario,
                &self.evaluator.plan(&free.strategy)?,
                scenario.runs.min(AUDITED),
            )?;
            let optimum = self.solved(goal, None).filter(|solved| solved.is_within_bounds);
            let scale = optimum.map_or(objective.loss(&free.score), |solved| solved.loss);
            for &offer in offers {
                let [banned, forced] = restrictions(offer).map(|restriction| {
                    if let Some(exact) = self.exact_loss(goal, restriction) {
                        return Regret {
                            amount: Interval::exactly(exact),
                            is_out_of_bounds: false,
                        };
                    }
                    // The amount is filled in below, from fresh dice.
                    let amount = Interval::exactly(0.0);
                    let Some(best) = self.best_under(goal, &self.evaluator.menu.under(restriction))
                    else {
                        return Regret { amount, is_out_of_bounds: true };
                    };
                    let places =
                        [best, &free].map(|it| strategies.insert_full(it.strategy.clone()).0);
                    pairs.push((goal, places));
                    unmeasured.push((all.len(), restriction));
                    // These limits are the objective's, without its allowance for noise.
                    let violation = best.score.unmet + best.score.risks.violation(self.limits());
                    Regret { amount, is_out_of_bounds: violation > 0.0 }
                });
                let uptake = ledger.picks[offer.choice.0][offer.option.0];
                all.push(Appraisal {
                    goal,
                    offer,
                    scale: scale.abs(),
                    tolerance: Goal::tolerance(scenario, scale),
                    share: uptake.played,
                    banned,
                    forced,
                    is_usable: uptake.played > 0.0 || self.is_usable(goal, &free, offer),
                });
            }
        }
        let plans = strategies.iter().map(|it| self.evaluator.plan(it)).collect::<Result<_>>()?;
        let measured = regrets(&self.evaluator.scenario, plans, &pairs, self.evaluator.progress)?;
        for ((place, restriction), amount) in unmeasured.into_iter().zip(measured) {
            match restriction {
                Restriction::Ban(_) => all[place].banned.amount = amount,
                Restriction::Force(_) => all[place].forced.amount = amount,
            }
        }
        Ok(all)
    }

    /// None without `--exact`, or where optimal play breaks the limits.
    fn exact_loss(&self, goal: Goal, restriction: Restriction) -> Option<f64> {
        let solve = |restriction| self.solved(goal, restriction).filter(|it| it.is_within_bounds);
        let free = solve(None)?;
        Some(gap(solve(Some(restriction))?.loss, free.loss))
    }

    /// What `other` loses against `free` on the search's dice, in multiples of the goal's
    /// tolerance. Infinite if there is no other, or if it breaks the constraints more.
    fn shortfall(&self, goal: Goal, free: &Candidate, other: Option<&Candidate>) -> f64 {
        let objective = self.objective(goal);
        let Some(other) =
            other.filter(|it| objective.violation(&it.score) <= objective.violation(&free.score))
        else {
            return f64::INFINITY;
        };
        let [own, best] = [other, free].map(|it| objective.loss(&it.score));
        if own <= best {
            0.0
        } else {
            (own - best) / Goal::tolerance(&self.evaluator.scenario, best)
        }
    }

    fn shortfall_under(&self, goal: Goal, free: &Candidate, restriction: Restriction) -> f64 {
        self.shortfall(goal, free, self.best_under(goal, &self.evaluator.menu.under(restriction)))
    }

    /// Every way to put one option of a choice in place of another, where either is among `offers`.
    fn substitutions(&self, strategy: &Strategy, offers: &[Offer]) -> Vec<Strategy> {
        let swaps = strategy
            .offers()
            .flat_map(|old| self.evaluator.menu.of(old.choice).iter().map(move |&new| (old, new)));
        let wanted = swaps.filter(|(old, new)| offers.contains(old) || offers.contains(new));
        wanted.map(|(old, new)| strategy.replacing(old, new.option)).collect()
    }

    /// Whether `offer` can replace an option that best play uses, at a loss within the tolerance.
    fn is_usable(&self, goal: Goal, free: &Candidate, offer: Offer) -> bool {
        let mut rivals = free.strategy.offers().filter(|it| it.choice == offer.choice);
        rivals.any(|rival| {
            let swapped = self.candidate(&free.strategy.replacing(rival, offer.option));
            let without =
                self.best_under(goal, &self.evaluator.menu.under(Restriction::Ban(rival)));
            // The best plan without the rival counts too, if it really needs `offer`.
            let rebuilt = without.filter(|_| {
                let lacking = self
                    .evaluator
                    .menu
                    .under(Restriction::Ban(rival))
                    .under(Restriction::Ban(offer));
                lacking.of(offer.choice).is_empty()
                    || self.shortfall(goal, free, self.best_under(goal, &lacking)) > 1.0
            });
            [swapped, rebuilt]
                .into_iter()
                .any(|candidate| self.shortfall(goal, free, candidate) <= 1.0)
        })
    }

    /// Searches under each restriction. If one finds better than `free` play, that moves the
    /// baseline, and the others are searched again.
    fn search_restricted(&mut self, goal: Goal, offers: &[Offer]) -> Result<()> {
        let mut open: Vec<Restriction> =
            offers.iter().flat_map(|&offer| restrictions(offer)).collect();
        open.retain(|&restriction| self.exact_loss(goal, restriction).is_none());
        let mut last: Option<Candidate> = None;
        for round in 0..MOST_ROUNDS {
            let free = self.simplified_best(goal)?;
            let has_moved = last.is_none_or(|last| self.shortfall(goal, &free, Some(&last)) > 0.25);
            if open.is_empty() || (round > 1 && !has_moved) {
                break;
            }
            let adapted =
                open.iter().map(|&it| self.evaluator.menu.under(it).adapt(free.strategy.clone()));
            self.try_all(adapted.chain(self.substitutions(&free.strategy, offers)).collect());
            let share = |restriction: Restriction| {
                let (Restriction::Ban(offer) | Restriction::Force(offer)) = restriction;
                let decides = self.shortfall_under(goal, &free, Restriction::Ban(offer)) > 0.5;
                match (self.shortfall_under(goal, &free, restriction), decides) {
                    (..=0.25, _) => None,
                    (_, false) => (round == 0).then_some(REPORT_SHARE),
                    (0.5..RETRY_BELOW, true) if round > 0 => Some(RETRY_SHARE),
                    (_, true) => has_moved.then_some(VERDICT_SHARE),
                }
            };
            let searches: Vec<_> = open.iter().filter_map(|&it| Some((it, share(it)?))).collect();
            self.evaluator.expect(searches.iter().map(|(_, share)| share).sum());
            let seek = |(place, (restriction, share))| {
                self.seek(goal, self.evaluator.menu.under(restriction), share, place)
            };
            let found = searches.into_par_iter().enumerate().flat_map_iter(seek);
            self.adopt(found.collect());
            last = Some(free);
        }
        Ok(())
    }
}

fn restrictions(offer: Offer) -> [Restriction; 2] {
    [Restriction::Ban(offer), Restriction::Force(offer)]
}
