//! Replays the first trajectories in detail, for a ledger of what each rule and pick did.

use std::sync::{Arc, Mutex, PoisonError};

use super::work::each;
use crate::analysis::audit::income::purses;
use crate::analysis::audit::ledger::Ledger;
use crate::analysis::audit::timeline::{Snapshot, Timeline};
use crate::analysis::results::Results;
use crate::compile::{Detail, compile};
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::replay::{replay, replayed_runs};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::text::grouped;
use crate::model::game::ids::ColumnId;
use crate::model::game::plan::Plan;
use crate::model::game::tree::{Piece, Stmt};
use crate::model::scenario::Scenario;

/// How many of the first `runs` trajectories are replayed in detail.
pub fn looked_at(scenario: &Scenario, runs: u64) -> u64 {
    let game = &scenario.game;
    let cards: usize = game.decks.iter().map(|deck| deck.counts.len()).sum();
    replayed_runs(runs, (game.values.len() + game.choices.len() + cards) * game.members.len())
}

/// Refuses a scenario whose timelines are sure to be too large, before any of it is played.
pub fn check_room(scenario: &Scenario) -> Result<()> {
    let game = &scenario.game;
    // With an ending, the days may stop long before the horizon.
    let days = if game.until.is_some() || game.lost.is_some() { 1 } else { game.days };
    let figures = scenario.plans.len() * game.columns.len() * (days + game.cycles) as usize;
    if figures <= limits::TIMELINE_FIGURES {
        return Ok(());
    }
    let (asked, most) = (grouped(figures), grouped(limits::TIMELINE_FIGURES));
    Err(Error::new(format!(
        "the report would follow {asked} figures over time, past the limit of {most}"
    ))
    .note("there is one for each plan, member and metric, on each day and after each cycle")
    .help("run a few plans at a time with `--plan`, or have fewer days, members or metrics"))
}

/// Each plan's timeline of `columns`, and its ledger.
pub fn audit_all(
    scenario: &Scenario,
    columns: &[ColumnId],
    runs: u64,
) -> Result<Vec<(Timeline, Ledger)>> {
    // Keeping each trajectory's final results takes memory, so do it only where a replay is slow.
    let (days, cells) =
        (scenario.game.days * scenario.game.cycles, columns.len() * scenario.plans.len());
    let keeps_endings = days > 60 && cells <= 512;
    // Fresh memory for each plan would take as long to map as a short plan takes to play.
    let spares = Mutex::new(Vec::new());
    let spares = || spares.lock().unwrap_or_else(PoisonError::into_inner);
    let batch = first_of(scenario, runs);
    each(&scenario.plans, |plan| {
        let mut scratch = spares().pop().unwrap_or_else(|| Scratch::new(simd_level()));
        let audit = audit_plan(plan, columns, &batch, keeps_endings, &mut scratch);
        spares().push(scratch);
        audit
    })
}

/// One plan's ledger, from at most `runs` trajectories.
pub fn ledger_of(scenario: &Scenario, plan: &Plan, runs: u64) -> Result<Ledger> {
    audit_plan(plan, &[], &first_of(scenario, runs), false, &mut Scratch::new(simd_level()))
        .map(|(_, ledger)| ledger)
}

fn first_of(scenario: &Scenario, runs: u64) -> Batch {
    Batch::new(scenario.seed, 0, looked_at(scenario, runs) as usize)
}

fn audit_plan(
    plan: &Plan,
    columns: &[ColumnId],
    batch: &Batch,
    keeps_endings: bool,
    scratch: &mut Scratch,
) -> Result<(Timeline, Ledger)> {
    let playable = Playable::new(compile(plan, columns, Detail::Ledger)?);
    let audit = replay(&playable, batch, keeps_endings, scratch, Snapshot::sampled);
    let audit = audit.ok_or_else(|| {
        Error::new(format!("cannot keep the books of the plan `{}`", plan.name.written()))
    })?;
    let mut timeline = Timeline::new(&plan.game.estimators(columns), audit.history);
    timeline.endings = audit.endings;
    Ok((timeline, Ledger::new(plan, &playable.program, &audit.notes, batch.lanes() as u64)))
}

/// Adds ledgers from a few runs, if there are none and the rules could overturn a pick or pay a
/// wage.
pub fn with_ledgers(mut results: Results) -> Result<Results> {
    const RUNS: u64 = 2_048;
    let (scenario, mut overturns) = (results.scenario.clone(), false);
    scenario.game.walk(&mut |piece| overturns |= matches!(piece, Piece::Stmt(Stmt::Pick { .. })));
    if results.ledgers.is_empty() && (overturns || !purses(&scenario.game).is_empty()) {
        let audits = audit_all(&scenario, &[], results.runs().unwrap_or(RUNS).min(RUNS))?;
        results.ledgers = Arc::new(audits.into_iter().map(|(_, ledger)| ledger).collect());
    }
    Ok(results)
}
