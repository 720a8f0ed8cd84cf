//! Finds the options whose gain the goal does not count, such as wages where the cost is only what
//! is spent. Good play has no use for them, and that says nothing about their price.

use std::sync::Arc;

use crate::analysis::audit::income;
use crate::analysis::judging::appraisal::{Appraisal, Gain, Uncounted};
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Cell;
use crate::compile::program::StateKind;
use crate::compile::{Detail, compile};
use crate::language::diagnostic::Result;
use crate::model::game::Unit;
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::game::strategy::{Row, Strategy};
use crate::study::play::{Wanted, ledger_of, play_one};
use crate::study::search::explorer::Explorer;

const RUNS: u64 = 2_048;

impl Explorer<'_> {
    /// Marks each option that is not surely needed and has an uncounted gain. Its rivals that may
    /// be needed are marked too, since counting that gain could displace them. `best` is the best
    /// plan found.
    pub(super) fn mark_uncounted(
        &self,
        goal: Goal,
        best: &Strategy,
        all: &mut [Appraisal],
    ) -> Result<()> {
        let unproven: Vec<Offer> =
            all.iter().filter(|it| it.is_needed() != Verdict::Holds).map(|it| it.offer).collect();
        let found =
            [self.uncounted_income(goal, &unproven), self.uncounted_metrics(best, &unproven)?]
                .concat();
        for appraisal in all {
            let could_overturn = |it: &&Uncounted| {
                it.offer.choice == appraisal.offer.choice && appraisal.is_needed() != Verdict::Fails
            };
            let own = found.iter().find(|it| it.offer == appraisal.offer);
            appraisal.uncounted = own.or(found.iter().find(could_overturn)).copied();
        }
        Ok(())
    }

    /// Options that earn money, where the goal counts what is paid and not what is earned.
    fn uncounted_income(&self, goal: Goal, offers: &[Offer]) -> Vec<Uncounted> {
        let (scenario, game) = (&self.evaluator.scenario, &self.evaluator.scenario.game);
        let columns: Vec<ColumnId> =
            goal.terms(game).into_iter().map(|(column, _)| column).collect();
        let is_a_cost = goal.worth().is_some()
            || (goal.sign() > 0.0 && game.metric_of(columns[0]).unit == Unit::Money);
        let purses = if is_a_cost { income::purses_beside(game, &columns) } else { Vec::new() };
        // Random play takes every option, so its ledger shows what each earns.
        let play = || ledger_of(scenario, &self.random_plan(), RUNS).ok();
        let Some(ledger) = (!purses.is_empty()).then(play).flatten() else { return Vec::new() };
        let earns =
            |offer: &&Offer| income::earned_by(game, columns[0], &purses, &ledger, **offer) > 1e-9;
        offers.iter().filter(earns).map(|&offer| Uncounted { offer, gain: Gain::Income }).collect()
    }

    /// Options that raise a metric which is constant under best play, and on which the goal never depends.
    fn uncounted_metrics(&self, best: &Strategy, offers: &[Offer]) -> Result<Vec<Uncounted>> {
        let (evaluator, game) = (&self.evaluator, &self.evaluator.scenario.game);
        // Compiling drops the state that the goal does not depend on.
        let state = compile(&evaluator.blind, &evaluator.columns, Detail::Results)?.code.state;
        let is_unseen_by_goal = |column: &ColumnId| {
            let (metric, is_held) = (game.metric_of(*column), |id| {
                state.iter().any(|it| matches!(it.holds, StateKind::Value(own, _) if own == id))
            });
            let read = game.values_read(&metric.value);
            !metric.lower_is_better
                && metric.unit != Unit::Money
                && metric.per.is_none()
                && !read.is_empty()
                && !read.into_iter().any(is_held)
        };
        let unseen: Vec<ColumnId> = game.party_columns().filter(is_unseen_by_goal).collect();
        if unseen.is_empty() {
            return Ok(Vec::new());
        }
        let play = |strategy: &Strategy| {
            let scenario =
                Arc::new(evaluator.scenario.with_plans(vec![evaluator.plan(strategy).ok()?]));
            play_one(Wanted::judged(scenario, &[], &unseen), RUNS, &()).ok()
        };
        let Some(usual) = play(best) else { return Ok(Vec::new()) };
        let is_constant = |&column: &ColumnId| usual.of(Cell { plan: PlanId(0), column }).sd == 0.0;
        let untouched: Vec<ColumnId> = unseen.iter().copied().filter(is_constant).collect();
        let uncounted = |&offer: &Offer| {
            let mut forced = best.clone();
            forced.rows.insert(0, Row { picks: vec![offer], ..Row::default() });
            let forced = play(&forced.canonical())?;
            let raised = untouched
                .iter()
                .find(|&&column| forced.mean(PlanId(0), column) > usual.mean(PlanId(0), column))?;
            Some(Uncounted { offer, gain: Gain::Metric(*raised) })
        };
        Ok(offers.iter().filter(|_| !untouched.is_empty()).filter_map(uncounted).collect())
    }
}
