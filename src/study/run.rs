//! How do the plans compare?

use std::sync::Arc;

use rayon::prelude::*;

use super::play::{Entry, Progress, in_order, play_one};
use super::solve::solve;
use crate::analysis::books::Books;
use crate::analysis::distribution::{Distribution, Snapshot};
use crate::analysis::frames::Timeline;
use crate::analysis::frontier::Frontier;
use crate::analysis::results::Results;
use crate::analysis::verdict::{Judge, Judgement};
use crate::compile::{Detail, compile};
use crate::engine::audit::{audit, audited};
use crate::engine::lanes::Playable;
use crate::language::diagnostic::{Error, Result};
use crate::model::plan::Plan;
use crate::model::scenario::Scenario;

/// Results, ranked and judged.
#[derive(Clone, Debug)]
pub struct Standing {
    pub results: Results,
    pub frontier: Option<Frontier>,
    /// The plans whose status luck could change.
    pub doubtful: Vec<usize>,
    pub judgements: Vec<Judgement>,
}

impl Standing {
    pub fn of(results: Results) -> Self {
        let judge = Judge::new(&results, 1);
        let judgements =
            results.scenario.intents.iter().map(|intent| judge.judge(intent)).collect();
        Standing {
            frontier: Frontier::of(&results),
            doubtful: judge.doubtful_plans(),
            judgements,
            results,
        }
    }
}

#[derive(Debug)]
pub struct Run {
    pub standing: Standing,
    pub timelines: Vec<Timeline>,
    /// Empty for an exact run.
    pub books: Vec<Books>,
    /// How many trajectories the timelines and books rest on.
    pub audited: Option<u64>,
}

pub fn sampled(scenario: Arc<Scenario>, progress: &dyn Progress) -> Result<Run> {
    let game = &scenario.game;
    let audited =
        audited(scenario.runs, (game.values.len() + game.choices.len()) * game.members.len());
    progress.expect(scenario.runs * scenario.plans.len() as u64);
    let (results, audits) = rayon::join(
        || play_one(Entry::whole(scenario.clone()), scenario.runs, progress),
        || in_order(scenario.plans.par_iter().map(|plan| audit_plan(plan, scenario.seed, audited))),
    );
    // A failing trajectory fails both, and only the results say which it was.
    let standing = Standing::of(results?);
    let (timelines, books) = audits?.into_iter().unzip();
    Ok(Run { standing, timelines, books, audited: Some(audited) })
}

pub fn exact(scenario: Arc<Scenario>) -> Result<Run> {
    let (results, timelines) = solve(scenario)?;
    Ok(Run { standing: Standing::of(results), timelines, books: Vec::new(), audited: None })
}

fn audit_plan(plan: &Plan, seed: u64, runs: u64) -> Result<(Timeline, Books)> {
    let columns: Vec<usize> = (0..plan.game.columns.len()).collect();
    let playable = Playable::new(compile(plan, &columns, Detail::Ledger)?);
    let audit =
        audit(&playable, seed, runs, |histogram| Snapshot::from(&Distribution::sampled(histogram)));
    let audit = audit.ok_or_else(|| {
        Error::new(format!("cannot keep the books of the plan `{}`", plan.name.written()))
    })?;
    Ok((Timeline(audit.days), Books::new(plan, &playable.program, &audit.notes, runs)?))
}
