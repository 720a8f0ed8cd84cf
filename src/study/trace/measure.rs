//! Finds a trajectory, and notes all that happens in it.

use std::sync::Arc;

use crate::analysis::results::{Cell, Results};
use crate::compile::program::{EventId, EventKind, Phase, Pool, Program, Roll, Site};
use crate::compile::{Detail, compile};
use crate::engine::dice::DieResult;
use crate::engine::single::{self, Observer};
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::language::text::{fold, hint};
use crate::model::game::CustomDie;
use crate::model::game::campaign::When;
use crate::model::game::ids::{ById, ColumnId, MemberId, PlanId};
use crate::model::game::plan::Plan;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Stream, Wanted, failed, play_one};

/// A log is cut off at this many moments, far past what anyone reads.
const MOST_MOMENTS: usize = 1_000_000;

pub enum Occurrence {
    Roll { written: String, falls: Vec<DieResult>, result: i32 },
    CustomRoll { die: Arc<CustomDie>, faces: Vec<usize> },
    Note { what: EventKind, before: i32, after: i32 },
}

pub struct Moment {
    pub when: When,
    pub phase: Phase,
    pub member: Option<MemberId>,
    pub occurrence: Occurrence,
}

pub struct Trace {
    pub plan: Plan,
    /// Counted from 0.
    pub trajectory: u64,
    pub moments: Vec<Moment>,
    pub is_cut_off: bool,
    /// Every result column, or why the trajectory stopped short.
    pub ending: Result<ById<ColumnId, f64>>,
}

pub fn trace(plan: &Plan, seed: u64, trajectory: u64) -> Result<Trace> {
    let columns: Vec<ColumnId> = plan.game.all_columns();
    let program = compile(plan, &columns, Detail::Trace)?;
    let mut log = MomentRecorder { program: &program, when: When::START, moments: Vec::new() };
    let estimators = plan.game.estimators(&columns);
    let ending = single::play(&program, seed, trajectory, &mut log)
        .map(|read| {
            estimators
                .iter()
                .map(|estimator| estimator.figure(|place| read[place].into()))
                .collect()
        })
        .map_err(|failure| failed(plan, &failure));
    let is_cut_off = log.moments.len() == MOST_MOMENTS;
    Ok(Trace { plan: plan.clone(), trajectory, moments: log.moments, is_cut_off, ending })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Min,
    Median,
    Max,
}

fn read_pick(scenario: &Scenario, text: &Origin) -> Result<(ColumnId, Pick)> {
    let picks = [("min", Pick::Min), ("median", Pick::Median), ("max", Pick::Max)];
    let (metric, which) = text.split_once("=").ok_or_else(|| {
        text.error("--pick takes a metric, `=` and which run")
            .help("write it like `--pick days=max`")
    })?;
    let (_, pick) =
        picks.into_iter().find(|(name, _)| *name == fold(which.text())).ok_or_else(|| {
            which
                .complaint("is not a run to pick")
                .help(hint(which.text(), picks.map(|(name, _)| name)))
        })?;
    let column = scenario.read_column(&metric)?;
    scenario.game.check_not_ratio(column, &metric, "pick out one run").map(|()| (column, pick))
}

/// Plays one plan to find which trajectory has the smallest, the median or the largest result.
pub fn find(
    scenario: &Scenario,
    plan: PlanId,
    pick: &Origin,
    progress: &dyn Progress,
) -> Result<u64> {
    let (column, pick) = read_pick(scenario, pick)?;
    let alone = scenario.with_plans(vec![scenario.plans[plan].clone()]);
    progress.expect(scenario.runs);
    let results =
        play_one(Wanted::judged(Arc::new(alone), &[], &[column]), scenario.runs, progress)?;
    first_with(&results, Cell { plan: PlanId(0), column }, pick)
}

/// The first trajectory counted in `results` that has the picked value.
pub fn first_with(results: &Results, cell: Cell, pick: Pick) -> Result<u64> {
    let (spread, scenario) = (results.of(cell), &results.scenario);
    let (result, width) = match pick {
        Pick::Min => (spread.min, 1),
        Pick::Max => (spread.max, 1),
        Pick::Median => (spread.percentile(0.5), spread.bin_width),
    };
    let wanted = spread.reading(result)..=spread.reading(result).saturating_add_unsigned(width - 1);
    let (plan, runs) = (&scenario.plans[cell.plan], results.runs().unwrap_or(0));
    for batch in Stream::new(plan, &[cell.column], scenario.seed)?.batches(runs) {
        let (first, columns) = batch?;
        if let Some(lane) = columns[0].iter().position(|value| wanted.contains(value)) {
            return Ok(first + lane as u64);
        }
    }
    Err(Error::new("no run has that result"))
}

struct MomentRecorder<'a> {
    program: &'a Program,
    when: When,
    moments: Vec<Moment>,
}

impl MomentRecorder<'_> {
    fn add(&mut self, phase: Phase, member: Option<MemberId>, occurrence: Occurrence) {
        if self.moments.len() < MOST_MOMENTS {
            self.moments.push(Moment { when: self.when, phase, member, occurrence });
        }
    }
}

impl Observer for MomentRecorder<'_> {
    fn begins(&mut self, when: When) {
        self.when = when;
    }

    fn rolled(&mut self, roll: &Roll, falls: &[DieResult], result: i32) {
        let Site { at, phase, member, .. } = self.program.site(roll.site);
        self.add(
            *phase,
            *member,
            Occurrence::Roll { written: at.text().to_owned(), falls: falls.to_vec(), result },
        );
    }

    fn rolled_custom(&mut self, pool: &Pool, faces: &[usize]) {
        let Site { phase, member, .. } = self.program.site(pool.site);
        self.add(
            *phase,
            *member,
            Occurrence::CustomRoll { die: pool.die.clone(), faces: faces.to_vec() },
        );
    }

    fn noted(&mut self, event: EventId, before: i32, after: i32) {
        let event = &self.program.events[event.0 as usize];
        self.add(
            event.phase,
            event.member,
            Occurrence::Note { what: event.what.clone(), before, after },
        );
    }
}
