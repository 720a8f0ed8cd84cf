//! The time axis of `respite run`'s charts and sheets: the days of the first cycle, or the cycles.

use std::ops::RangeInclusive;

use super::measure::Run;
use crate::analysis::audit::timeline::{Snapshot, Timeline};
use crate::analysis::results::Results;
use crate::answer::chart::{Axis, HighlightedPlans, Mark, Panel, Spot};
use crate::answer::words::{amount, capitalised, counted};
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::game::{Game, Unit};

pub struct TimeAxis {
    name: String,
    pub all: RangeInclusive<u32>,
    pub snapshot: fn(&Timeline, u32, ColumnId) -> Option<Snapshot>,
}

impl TimeAxis {
    pub fn days(game: &Game) -> Self {
        TimeAxis { name: game.day_name.clone(), all: 0..=game.days, snapshot: Timeline::at }
    }

    pub fn cycles(game: &Game) -> Self {
        TimeAxis { name: "cycle".into(), all: 1..=game.cycles, snapshot: Timeline::after_cycle }
    }

    pub fn axis(&self, game: &Game) -> Axis {
        let ends = [self.all.start(), self.all.end()].map(|&end| f64::from(end));
        Axis::new(self.name.clone(), game, &Unit::Plain, ends).whole()
    }

    /// A tip for each day or cycle, with each plan's figure then.
    pub fn tips(
        &self,
        results: &Results,
        highlighted: &HighlightedPlans,
        figure: impl Fn(PlanId, u32) -> Option<String>,
    ) -> Vec<Mark> {
        Mark::strips(&self.all.clone().map(f64::from).collect::<Vec<_>>(), |place| {
            let time = self.all.start() + place as u32;
            let line = |plan| Some(format!("{}: {}", results.plan_name(plan), figure(plan, time)?));
            let heading = format!("{} {time}", capitalised(&self.name));
            [heading]
                .into_iter()
                .chain(highlighted.plans.iter().copied().filter_map(line))
                .collect()
        })
    }

    /// Each plan's average of a column, with bands where they are few.
    pub fn panel(&self, run: &Run, highlighted: &HighlightedPlans, column: ColumnId) -> Panel {
        let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
        let at = |plan: PlanId, time| (self.snapshot)(&run.timelines[plan], time, column);
        let (mut marks, mut lines, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for plan in highlighted.drawn() {
            let snapshot = |time| Some((f64::from(time), at(plan, time)?));
            let snapshots: Vec<_> = self.all.clone().filter_map(snapshot).collect();
            let [lows, highs]: [Vec<Spot>; 2] = [0, 2].map(|end| {
                snapshots.iter().map(|(time, it)| (*time, it.percentiles[end])).collect()
            });
            heights.extend(snapshots.iter().map(|(_, it)| it.mean));
            if has_bands(results) && !results.is_chance(column) && !game.is_ratio(column) {
                heights.extend(lows.iter().chain(&highs).map(|(_, height)| *height));
                marks.push(Mark::Band { lows, highs, ink: highlighted.ink(plan) });
            }
            lines.push(
                highlighted
                    .line(snapshots.iter().map(|(time, it)| (*time, it.mean)).collect(), plan),
            );
        }
        marks.extend(lines);
        marks.extend(self.tips(results, highlighted, |plan, time| {
            Some(amount(game, column, at(plan, time)?.mean))
        }));
        let (x, y) = (self.axis(game), Axis::of_column(game, column, heights));
        Panel::untitled(x, y, marks)
    }
}

fn has_bands(results: &Results) -> bool {
    results.plan_count() <= 4
}

/// Says how to read [`TimeAxis::panel`].
pub fn lines_note(run: &Run, ended: &str) -> String {
    let bands =
        if has_bands(&run.standing.results) { ", and a band holds nine runs of ten" } else { "" };
    format!(
        "A line is the average so far{bands}. A party that is {ended} keeps its last values. {}",
        sample_note(run)
    )
}

pub fn sample_note(run: &Run) -> String {
    run.audited
        .map_or("Exact.".to_owned(), |runs| format!("From the first {}.", counted(runs, "run")))
}
