//! What differs between two scenarios that were played on the same dice.

use rustc_hash::FxHashSet;

use crate::analysis::results::bounds::ResultBounds;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::distribution::Distribution;
use crate::analysis::stats::interval::{Confidence, Interval, nearly_equal};
use crate::language::count::Quantity;
use crate::model::baseline::Figure;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::scenario::Scenario;

/// The least change in a chance that counts.
const SMALLEST_CHANCE: f64 = 0.0002;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Movement {
    Changed,
    Unclear,
    Minor,
    Same,
}

impl Movement {
    pub fn name(self) -> &'static str {
        match self {
            Movement::Changed => "changed",
            Movement::Unclear => "unclear",
            Movement::Minor => "minor",
            Movement::Same => "same",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub old: Cell,
    pub new: Cell,
    pub difference: Interval,
    pub tolerance: f64,
    pub movement: Movement,
    /// The difference as a share of the larger mean, or in points for a chance.
    pub size: f64,
}

#[derive(Debug)]
pub struct Changes {
    pub old: Results,
    pub new: Results,
    /// The largest first.
    pub changes: Vec<Change>,
    pub only_old: Vec<Cell>,
    pub only_new: Vec<Cell>,
}

/// The cells that two scenarios have in common, by the names of plan, metric and member.
pub fn matching_cells(old: &Scenario, new: &Scenario) -> Vec<(Cell, Cell)> {
    let in_old = |column: ColumnId| Some((old.game.column_like(&new.game, column)?, column));
    let columns: Vec<(ColumnId, ColumnId)> = new.game.columns.keys().filter_map(in_old).collect();
    let cell = |plan, column| Cell { plan, column };
    let cells = |(a, b)| columns.iter().map(move |&(x, y)| (cell(a, x), cell(b, y)));
    matching_plans(old, new).flat_map(cells).collect()
}

pub fn matching_plans(old: &Scenario, new: &Scenario) -> impl Iterator<Item = (PlanId, PlanId)> {
    new.plans.iter_enumerated().filter_map(|(index, plan)| {
        Some((old.plans.position(|other| other.name.folded == plan.name.folded)?, index))
    })
}

impl Changes {
    pub fn new(old: Results, new: Results) -> Self {
        let pairs = matching_cells(&old.scenario, &new.scenario);
        let confidence = Confidence::new(new.runs(), pairs.len());
        let mut changes: Vec<Change> = pairs
            .iter()
            .map(|&(before, after)| change(&old, before, &new, after, confidence))
            .collect();
        changes.sort_by(|a, b| a.movement.cmp(&b.movement).then(b.size.total_cmp(&a.size)));
        let (in_old, in_new): (FxHashSet<Cell>, FxHashSet<Cell>) = pairs.into_iter().unzip();
        Changes {
            only_old: old.cells().filter(|cell| !in_old.contains(cell)).collect(),
            only_new: new.cells().filter(|cell| !in_new.contains(cell)).collect(),
            changes,
            old,
            new,
        }
    }

    pub fn count(&self, movement: Movement) -> usize {
        self.changes.iter().filter(|change| change.movement == movement).count()
    }
}

/// Whether a replay agrees with a baseline's figure. False alarms must be very rare, so the
/// interval is wide, and allows for an outcome too rare for one of the two to have seen.
pub fn agrees_with_stored(
    replayed: &Distribution,
    runs: u64,
    stored: &Figure,
    stored_runs: u64,
    figures: usize,
) -> bool {
    let errors = Confidence::new(Some(runs.max(stored_runs)), 1_000 * figures).normal;
    let (sd, share) = (replayed.sd.max(stored.sd), 1.0 / runs as f64 + 1.0 / stored_runs as f64);
    let rare = (replayed.max - replayed.min)
        .max(sd * (stored_runs as f64).sqrt() * f64::from(replayed.sd == 0.0));
    nearly_equal(replayed.mean, stored.mean)
        || (replayed.mean - stored.mean).abs() <= errors * sd * share.sqrt() + errors * rare * share
}

fn change(
    old: &Results,
    before: Cell,
    new: &Results,
    after: Cell,
    confidence: Confidence,
) -> Change {
    let paired = new.difference(after, old, before);
    let (was, is_chance) = (old.of(before).mean, new.is_chance(after.column));
    let key = &new.scenario.game.metric_of(after.column).name.key;
    let tolerance = match new.scenario.tolerances.iter().find(|(metric, _)| metric == key) {
        Some((_, Quantity::Amount(amount))) => *amount,
        Some((_, Quantity::Percentage(share))) => share * was.abs(),
        None if is_chance => (was.min(1.0 - was) / 10.0).clamp(SMALLEST_CHANCE, 0.01),
        None => 0.02 * was.abs(),
    };
    // Two chances that never differed may still differ rarely, unless the same rules decide both.
    let is_same = paired.never_differs
        && (!is_chance
            || paired.interval(new.confidence).high <= tolerance.max(SMALLEST_CHANCE)
            || ResultBounds::of(old, before).moves_with(ResultBounds::of(new, after)));
    let difference = match is_same && !is_chance {
        true => Interval::exactly(0.0),
        false => paired.interval(confidence),
    };
    let is_outside = |end: f64| end.abs() > tolerance && !nearly_equal(end.abs(), tolerance);
    let movement = match (is_outside(difference.low), is_outside(difference.high)) {
        _ if is_same => Movement::Same,
        _ if difference.value.is_nan() => Movement::Unclear,
        (false, false) => Movement::Minor,
        (true, true) if (difference.low > 0.0) == (difference.high > 0.0) => Movement::Changed,
        _ => Movement::Unclear,
    };
    // Measured against at least one unit, so that a rare count that doubles does not lead the list.
    let size = difference.value.abs() / was.abs().max(new.of(after).mean.abs()).max(1.0);
    Change { old: before, new: after, difference, tolerance, movement, size }
}
