//! Plays each plan's trajectories into frames, for polars to filter and group.

use std::mem::take;

use crate::analysis::breakdown::frame::Frame;
use crate::analysis::breakdown::totals::Totals;
use crate::analysis::breakdown::{Breakdown, Grouping};
use crate::analysis::results::ReadColumns;
use crate::engine::readout::Readout;
use crate::language::diagnostic::{Result, map_all};
use crate::model::game::ids::{ById, PlanId};
use crate::model::game::intent::Claim;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Stream, cancelled, each};

/// The most numbers in a frame, and the most rows.
const MOST_CELLS: usize = 4 << 20;
const MOST_ROWS: usize = 1 << 16;

/// Groups those of each plan's first `runs` that meet any `condition`. `endings` may have a plan's
/// readings of every column in those runs, which then need not be played.
pub fn breakdowns<'a>(
    scenario: &Scenario,
    (grouping, condition): (Grouping, Option<&Claim>),
    runs: u64,
    endings: &(dyn Fn(PlanId) -> &'a [Readout] + Sync),
    progress: &dyn Progress,
) -> Result<ById<PlanId, Breakdown>> {
    let game = &scenario.game;
    let tested = condition.iter().flat_map(|it| it.measures()).map(|it| it.column);
    let columns = ReadColumns::new(game, game.columns.keys().chain(tested).collect());
    let (layout, rows) =
        (|it| columns.estimator(it), (MOST_CELLS / columns.len()).clamp(512, MOST_ROWS));
    let of_plan = |plan: PlanId| {
        let mut totals = Totals::new(game, grouping, &layout);
        if let known @ [_, ..] = endings(plan) {
            totals.add(&Frame::new(known.iter().map(Readout::to_vec).collect())?)?;
            return Ok(totals.breakdown());
        }
        let stream = Stream::new(&scenario.plans[plan], &columns, scenario.seed)?;
        let frame_from = |first: u64| {
            let frame = Frame::new(stream.readings(first..runs.min(first + rows as u64), runs)?)?;
            progress.advance(frame.runs() as u64);
            condition.map(|it| frame.filtered(it, &layout)).unwrap_or(Ok(frame))
        };
        // Runs that meet a condition are held until they fill a frame, since the first sets the groups' bounds.
        let (mut held, mut firsts) = (Frame::default(), (0..runs).step_by(rows).peekable());
        while firsts.peek().is_some() {
            if progress.is_cancelled() {
                return Err(cancelled());
            }
            for frame in each(firsts.by_ref().take(rayon::current_num_threads()), frame_from)? {
                held.append(frame)?;
                if 2 * held.runs() >= rows {
                    totals.add(&take(&mut held))?;
                }
            }
        }
        totals.add(&held).map(|()| totals.breakdown())
    };
    let plans = scenario.plans.keys();
    if runs <= rows as u64 { each(plans, of_plan) } else { map_all(plans, of_plan) }.map(Into::into)
}
