//! Works out exact results for every plan, or explains why one is too large.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::failure::failed;
use super::work::each;
use crate::analysis::audit::timeline::{Snapshot, Timeline};
use crate::analysis::results::{ReadColumns, Results};
use crate::analysis::stats::distribution::Distribution;
use crate::compile::program::{Program, Site, StateKind};
use crate::compile::{Detail, compile};
use crate::engine::exact::{self, Chances, MOST_STATES, MOST_STEPS, Refusal, Subproblem, TooLarge};
use crate::engine::history::{History, TimePoint};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::{grouped, listing};
use crate::model::game::Game;
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::plan::Plan;
use crate::model::scenario::Scenario;

/// Each independent part of a program may take hundreds of megabytes, so few are solved at once.
const AT_ONCE: usize = 2;
/// The most work that goes into seeing, beforehand, whether a plan is too large.
const TRIAL_STEPS: usize = MOST_STEPS / 4;

pub fn solve(scenario: Arc<Scenario>) -> Result<(Results, ById<PlanId, Timeline>)> {
    let measures = scenario.intents.iter().flat_map(|intent| intent.claim.measures());
    let columns = scenario.game.columns.keys().chain(measures.map(|it| it.column));
    let columns = ReadColumns::new(&scenario.game, columns.collect());
    let prepared = scenario.plans.iter().map(|plan| prepared(plan, &columns));
    let (programs, parts): (_, Vec<_>) = prepared.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let solved =
        scenario.plans.iter().zip(&parts).map(|(plan, parts)| solve_plan(plan, parts, &columns));
    let (distributions, timelines) = solved.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    Ok((Results::solved(scenario, columns, programs, distributions), timelines))
}

/// Compiles and splits a plan, and refuses it early if a short trial shows that it is too large.
fn prepared(plan: &Plan, columns: &[ColumnId]) -> Result<(Arc<Program>, Vec<Subproblem>)> {
    let program = compile(plan, columns, Detail::Results)?;
    let parts = exact::subproblems(&program);
    let steps = AtomicUsize::new(MOST_STEPS - TRIAL_STEPS);
    // The first part holds the most state.
    let refusal = parts.first().and_then(|part| part.foreseen_refusal(&steps));
    refusal.map_or(Ok((program.into(), parts)), |refusal| Err(refused(plan, refusal)))
}

fn solve_plan(
    plan: &Plan,
    parts: &[Subproblem],
    columns: &[ColumnId],
) -> Result<(Vec<Distribution>, Timeline)> {
    // Parts that are solved at once count their steps apart, and a refusal stops only later ones,
    // so the first refusal does not depend on which thread is ahead.
    let solve_part = |part: &Subproblem, steps: &AtomicUsize, later: &[AtomicUsize]| {
        let mut history = History::new(part.readings.len());
        let snapshot = |chances: &Chances| Snapshot::from(&Distribution::solved(chances.clone()));
        let finals = part.solve(steps, &mut |point, all| {
            all.iter()
                .enumerate()
                .for_each(|(own, it)| history.keep(point, own, it.as_ref().map(snapshot)))
        });
        if finals.is_err() {
            later.iter().for_each(|steps| steps.store(MOST_STEPS, Ordering::Relaxed));
        }
        Ok((finals.map_err(|refusal| refused(plan, refusal))?, history))
    };
    let readings = parts.iter().map(|part| part.readings.len()).sum();
    let mut distributions = vec![Distribution::solved(Vec::new()); readings];
    let mut history = History::new(readings);
    history.keep(TimePoint::AfterDay(plan.game.days), 0, None);
    if plan.game.is_campaign() {
        history.keep(TimePoint::AfterCycle(plan.game.cycles), 0, None);
    }
    let mut spent = 0;
    for some in parts.chunks(AT_ONCE) {
        let steps: Vec<AtomicUsize> = some.iter().map(|_| spent.into()).collect();
        let solved = each(0..some.len(), |at| solve_part(&some[at], &steps[at], &steps[at + 1..]))?;
        spent += steps.into_iter().map(|steps| steps.into_inner() - spent).sum::<usize>();
        for (part, (finals, timeline)) in some.iter().zip(solved) {
            for (own, (&column, chances)) in part.readings.iter().zip(finals).enumerate() {
                distributions[column] = Distribution::solved(chances);
                for (all, seen) in
                    [(&mut history.days, &timeline.days), (&mut history.cycles, &timeline.cycles)]
                {
                    all.iter_mut().zip(0_usize..).for_each(|(snapshots, place)| {
                        snapshots[column] = seen[place.min(seen.len() - 1)][own]
                    });
                }
            }
        }
    }
    let estimators = plan.game.estimators(columns);
    let estimated = |&estimator: &_| {
        Distribution::estimated(estimator, |place| distributions[place].clone(), 0.0)
    };
    Ok((estimators.iter().map(estimated).collect(), Timeline::new(&estimators, history)))
}

fn refused(plan: &Plan, refusal: Refusal) -> Error {
    const ADVICE: &str = "leave out `--exact` to sample it, or solve fewer members or days";
    let game = &plan.game;
    let (when, varying) = match refusal {
        Refusal::Fails(failure) => return failed(plan, &failure),
        Refusal::TooLarge(TooLarge::Roll(site)) => return roll_too_large(&site).help(ADVICE),
        Refusal::TooLarge(TooLarge::States { when, varying }) => (when, varying),
    };
    let message = format!(
        "the plan `{}` is too large to solve exactly: by {} it passes the limit of {} states, or of {} steps",
        plan.name.written(),
        game.name_of(when),
        grouped(MOST_STATES),
        grouped(MOST_STEPS),
    );
    let cause = most_varied(game, varying)
        .unwrap_or_else(|| "the rolls that one rule keeps at once make it large".into());
    Error::new(message).note(cause).help(ADVICE)
}

pub fn roll_too_large(site: &Site) -> Error {
    site.at.error("this roll has too many results to work out exactly")
}

/// A note that names the first few of `varying`. None if none has a name.
pub fn most_varied(game: &Game, varying: Vec<(StateKind, usize)>) -> Option<String> {
    let named = varying.into_iter().filter_map(|(holding, _)| match holding {
        StateKind::Value(value, member) => Some((game.value(value).name.text(), member)),
        StateKind::Choice(choice, member) => Some((game.choices[choice.0].name.text(), member)),
        StateKind::Cards(deck, member, _) => Some((game.decks[deck.0].name.text(), member)),
        StateKind::Finished
        | StateKind::Day
        | StateKind::Cycle
        | StateKind::EarlierDays
        | StateKind::Lost
        | StateKind::Checkpoint(_)
        | StateKind::Param(_) => None,
    });
    let describe = |(name, member): (&str, Option<_>)| match member {
        Some(_) => format!("`{name}` of {}", game.member_name(member)),
        None => format!("`{name}`"),
    };
    let named: indexmap::IndexSet<_> = named.collect();
    let names: Vec<String> = named.into_iter().take(8).map(describe).collect();
    (!names.is_empty()).then(|| format!("the values that vary most are {}", listing(&names)))
}
