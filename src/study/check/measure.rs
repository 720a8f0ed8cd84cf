//! Replays a stored baseline beside today's scenario, to see whether the balance has moved.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::advice::change::{Movement, agrees_with_stored};
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Results;
use crate::language::diagnostic::Result;
use crate::model::baseline::{Baseline, Figure, Record};
use crate::model::scenario::Scenario;
use crate::study::advice::advise;
use crate::study::diff::measure::{Diff, diff};
use crate::study::play::{Progress, Wanted, play_one};

pub enum Check {
    /// With the names of the parties that the baseline does have, if there is one.
    Missing(Box<Standing>, Option<Vec<String>>),
    Accepted(Box<Standing>),
    Compared {
        diff: Box<Diff>,
        /// Stored figures that the stored inputs no longer give, with what they give now.
        stale: Vec<(Figure, Option<f64>)>,
    },
}

impl Check {
    pub fn standing(&self) -> &Standing {
        match self {
            Check::Missing(standing, _) | Check::Accepted(standing) => standing,
            Check::Compared { diff, .. } => &diff.new,
        }
    }

    /// Leaves out those that another party may meet.
    pub fn intents(&self, verdict: Verdict) -> usize {
        let Standing { results, judgements, .. } = self.standing();
        let all = results.scenario.intents.iter().zip(judgements);
        all.filter(|(intent, it)| it.verdict == verdict && !results.scenario.excuses(intent))
            .count()
    }

    pub fn passes(&self) -> bool {
        match self {
            Check::Missing(..) => false,
            Check::Accepted(_) => true,
            Check::Compared { diff, stale } => {
                stale.is_empty()
                    && !diff.changes.changes.is_empty()
                    && diff.changes.count(Movement::Changed) + self.intents(Verdict::Fails) == 0
            }
        }
    }
}

fn play_today(scenario: &Arc<Scenario>, progress: &dyn Progress) -> Result<Box<Standing>> {
    progress.expect(scenario.runs * scenario.plans.len() as u64);
    advise(play_one(Wanted::whole(scenario.clone()), scenario.runs, progress)?, progress)
        .map(Box::new)
}

pub fn accept(scenario: &Arc<Scenario>, progress: &dyn Progress) -> Result<(Check, Record)> {
    let standing = play_today(scenario, progress)?;
    let mut figures = figures(&standing.results);
    figures.retain(|figure| figure.mean.is_finite());
    Ok((Check::Accepted(standing), Record { scenario: scenario.clone(), figures }))
}

pub fn check(
    scenario: &Arc<Scenario>,
    baseline: Option<&Baseline>,
    progress: &dyn Progress,
) -> Result<Check> {
    let mut records = baseline.iter().flat_map(|it| &it.records);
    let Some(record) = records.find(|it| it.scenario.is_same_party(scenario)) else {
        let names = |it: &Baseline| {
            it.records.iter().filter_map(|it| Some(it.scenario.party_name()?.into())).collect()
        };
        return Ok(Check::Missing(play_today(scenario, progress)?, baseline.map(names)));
    };
    let (mut old, mut stored) = (Scenario::clone(&record.scenario), record.figures.clone());
    let is_chosen = |name: &str| {
        scenario.adjustments.plans.is_empty()
            || scenario.plans.iter().any(|plan| plan.name.written() == name)
    };
    if old.plans.iter().any(|plan| is_chosen(plan.name.written())) {
        old.plans.retain(|plan| is_chosen(plan.name.written()));
        stored.retain(|figure| is_chosen(&figure.plan));
    }
    old.intents.clear();
    let stored_runs = old.runs;
    let diff = Box::new(diff(Arc::new(old), scenario.clone(), progress)?);
    let (replayed, count) = (&diff.old.results, stored.len());
    let cells: FxHashMap<_, _> = figures(replayed)
        .into_iter()
        .zip(replayed.cells())
        .map(|(figure, cell)| ((figure.plan, figure.column), replayed.of(cell)))
        .collect();
    let stale = stored.into_iter().filter_map(|figure| {
        match cells.get(&(figure.plan.clone(), figure.column.clone())) {
            Some(now) if agrees_with_stored(now, scenario.runs, &figure, stored_runs, count) => {
                None
            }
            now => Some((figure, now.map(|now| now.mean))),
        }
    });
    Ok(Check::Compared { stale: stale.collect(), diff })
}

fn figures(results: &Results) -> Vec<Figure> {
    let figure = |cell| {
        let spread = results.of(cell);
        Figure {
            plan: results.plan_name(cell.plan).into(),
            column: results.scenario.game.column_path(cell.column),
            mean: spread.mean,
            sd: spread.sd,
        }
    };
    results.cells().map(figure).collect()
}
