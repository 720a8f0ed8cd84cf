//! The sheets of `respite run` that can have millions of rows, and so are made as they are written.

use std::sync::Arc;

use super::measure::Run;
use super::time_axis::TimeAxis;
use crate::analysis::audit::ledger::Flow;
use crate::analysis::audit::timeline::{Snapshot, Timeline};
use crate::analysis::results::{Cell, Results};
use crate::answer::sheet::{Field, Rows, Sheet, Source, row};
use crate::answer::summary::names;
use crate::model::game::ids::{ById, PlanId};

pub fn distribution(results: &Results) -> Sheet {
    let header = ["plan", "metric", "member", "value", "share", "bin_width"];
    Sheet::streamed("distribution.csv", &header, Outcomes(results.clone()))
}

struct Outcomes(Results);

impl Source for Outcomes {
    fn rows(&self) -> Rows<'_> {
        Box::new(self.0.cells().flat_map(|cell| {
            let (spread, [plan, metric, member]) = (self.0.of(cell), names(&self.0, cell));
            spread.shares().map(move |(value, share)| {
                row![plan, metric, member, Field::exact(value), share, u64::from(spread.bin_width)]
            })
        }))
    }
}

pub fn over_time(run: &Run, file: &'static str, step: &str, times: TimeAxis) -> Sheet {
    let header = ["plan", "metric", "member", step, "mean", "p5", "p50", "p95", "runs"];
    let (results, timelines) = (run.standing.results.clone(), run.timelines.clone());
    Sheet::streamed(file, &header, Course { results, timelines, times, audited: run.audited })
}

struct Course {
    results: Results,
    timelines: Arc<ById<PlanId, Timeline>>,
    times: TimeAxis,
    audited: Option<u64>,
}

impl Source for Course {
    fn rows(&self) -> Rows<'_> {
        let of_step = move |cell: Cell, step: u32| {
            let Snapshot { mean, percentiles } =
                (self.times.snapshot)(&self.timelines[cell.plan], step, cell.column)?;
            let [p5, p50, p95] = percentiles.map(Field::exact);
            let [plan, metric, member] = names(&self.results, cell);
            Some(row![plan, metric, member, u64::from(step), mean, p5, p50, p95, self.audited])
        };
        let of_cell = move |cell| self.times.all.clone().filter_map(move |it| of_step(cell, it));
        Box::new(self.results.cells().flat_map(of_cell))
    }
}

pub fn ledger(run: &Run) -> Sheet {
    let header = ["plan", "rule", "value", "member", "gained", "lost", "runs", "cycle"];
    Sheet::streamed("ledger.csv", &header, Flows(run.standing.results.clone(), run.audited))
}

struct Flows(Results, Option<u64>);

impl Source for Flows {
    fn rows(&self) -> Rows<'_> {
        let (Flows(results, audited), game) = (self, &self.0.scenario.game);
        let of_flow = move |plan: PlanId, cycle: u64, flow: Flow| {
            let (value, member) =
                (game.value(flow.value).name.text(), game.member_name(flow.member));
            let (plan, rule) = (results.plan_name(plan), flow.rule.to_string());
            row![plan, rule, value, member, flow.gained, flow.lost, *audited, cycle]
        };
        Box::new(results.ledgers.iter_enumerated().flat_map(move |(plan, ledger)| {
            let cycles = ledger.cycles().zip(1..);
            cycles.flat_map(move |(all, cycle)| {
                all.into_iter().map(move |it| of_flow(plan, cycle, it))
            })
        }))
    }
}
