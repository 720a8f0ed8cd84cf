//! Replays the first trajectories of a run, to record what each rule did, and each *reading* (a
//! reported number, such as a metric) as time passes.

use super::history::{History, TimePoint};
use super::lanes::{Batch, Notes, Playable, Scratch};
use super::readout::Readout;
use super::sample::lanes_within;

/// The most trajectories that are replayed.
const MOST_REPLAYED: usize = 32_768;

#[derive(Debug)]
pub struct Replay<T> {
    /// A summary of each reading at each [`TimePoint`].
    pub history: History<T>,
    /// The totals of the events that the rules recorded, for the ledger.
    pub notes: Notes,
    /// Each reading's final values. They share one order of trajectories, which may not be the
    /// batch's. Empty unless asked for, and also if `single` had to play.
    pub endings: Vec<Readout>,
}

/// How many of `runs` are replayed. `state` counts the numbers that one trajectory keeps: they are
/// all held at once, so a very large state means fewer trajectories.
pub fn replayed_runs(runs: u64, state: usize) -> u64 {
    runs.min(lanes_within(256 << 20, state, MOST_REPLAYED) as u64)
}

/// Replays `batch`. At each [`TimePoint`], `summarise` gets one reading's values and its summary
/// at the previous point. None if a trajectory fails.
pub fn replay<T: Clone>(
    playable: &Playable,
    batch: &Batch,
    keeps_endings: bool,
    scratch: &mut Scratch,
    summarise: impl Fn(&Readout, Option<&T>) -> T,
) -> Option<Replay<T>> {
    let readings = playable.program.code.readings.len();
    let (mut history, mut last) = (History::new(readings), vec![None; readings]);
    let mut watcher = |point: TimePoint, reading: usize, values: Option<&Readout>| {
        // Identical readings share one summary.
        last[reading] = match playable.first_alike[reading] {
            first if first < reading => Option::clone(&last[first]),
            _ => values.map(|values| summarise(values, last[reading].as_ref())),
        };
        history.keep(point, reading, last[reading].clone());
    };
    let mut endings = vec![Readout::default(); if keeps_endings { readings } else { 0 }];
    let notes = playable.watch(batch, scratch, &mut watcher, &mut endings)?;
    Some(Replay { history, notes, endings })
}
