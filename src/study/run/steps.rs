//! Lines that follow results through days or cycles.

use std::ops::RangeInclusive;

use super::measure::Run;
use crate::analysis::audit::timeline::{Snapshot, Timeline};
use crate::analysis::results::Results;
use crate::answer::chart::{Axis, HighlightedPlans, Mark, Panel, Spot};
use crate::answer::words::{amount, capitalised, counted};
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::game::{Game, Unit};

/// What a chart's lines run along: the days of the first cycle, or the cycles.
pub struct Steps {
    name: String,
    all: RangeInclusive<u32>,
    snapshot: fn(&Timeline, u32, ColumnId) -> Option<Snapshot>,
}

impl Steps {
    pub fn days(game: &Game) -> Self {
        Steps { name: game.day_name.clone(), all: 0..=game.days, snapshot: Timeline::at }
    }

    pub fn cycles(game: &Game) -> Self {
        Steps { name: "cycle".into(), all: 1..=game.cycles, snapshot: Timeline::after_cycle }
    }

    pub fn axis(&self, game: &Game) -> Axis {
        let ends = [self.all.start(), self.all.end()].map(|&end| f64::from(end));
        Axis::new(self.name.clone(), game, &Unit::Plain, ends).whole()
    }

    /// A tip for each step, with each plan's figure then.
    pub fn tips(
        &self,
        results: &Results,
        highlighted: &HighlightedPlans,
        figure: impl Fn(PlanId, u32) -> Option<String>,
    ) -> Vec<Mark> {
        Mark::strips(&self.all.clone().map(f64::from).collect::<Vec<_>>(), |place| {
            let step = self.all.start() + place as u32;
            let line = |plan| Some(format!("{}: {}", results.plan_name(plan), figure(plan, step)?));
            let heading = format!("{} {step}", capitalised(&self.name));
            [heading]
                .into_iter()
                .chain(highlighted.plans.iter().copied().filter_map(line))
                .collect()
        })
    }

    /// Each plan's average of a column, with bands where they are few.
    pub fn panel(&self, run: &Run, highlighted: &HighlightedPlans, column: ColumnId) -> Panel {
        let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
        let at = |plan: PlanId, step| (self.snapshot)(&run.timelines[plan], step, column);
        let (mut marks, mut lines, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for plan in highlighted.drawn() {
            let steps: Vec<_> = self
                .all
                .clone()
                .filter_map(|step| Some((f64::from(step), at(plan, step)?)))
                .collect();
            let [lows, highs]: [Vec<Spot>; 2] = [0, 2]
                .map(|end| steps.iter().map(|(step, it)| (*step, it.percentiles[end])).collect());
            heights.extend(steps.iter().map(|(_, it)| it.mean));
            if has_bands(results) && !results.is_chance(column) && !game.is_ratio(column) {
                heights.extend(lows.iter().chain(&highs).map(|(_, height)| *height));
                marks.push(Mark::Band { lows, highs, ink: highlighted.ink(plan) });
            }
            lines.push(
                highlighted.line(steps.iter().map(|(step, it)| (*step, it.mean)).collect(), plan),
            );
        }
        marks.extend(lines);
        marks.extend(self.tips(results, highlighted, |plan, step| {
            Some(amount(game, column, at(plan, step)?.mean))
        }));
        Panel {
            title: String::new(),
            x: self.axis(game),
            y: Axis::of_column(game, column, heights),
            marks,
        }
    }
}

fn has_bands(results: &Results) -> bool {
    results.plan_count() <= 4
}

/// Says how to read [`Steps::panel`].
pub fn lines_note(run: &Run, ended: &str) -> String {
    let bands =
        if has_bands(&run.standing.results) { ", and a band holds nine runs of ten" } else { "" };
    format!(
        "A line is the average so far{bands}. A party that is {ended} keeps its last values. {}",
        sample_note(run)
    )
}

pub fn sample_note(run: &Run) -> String {
    run.audited.map_or("Exact.".to_owned(), |runs| {
        format!("From the first {}.", counted(runs, "trajectory"))
    })
}
