//! A closer look at the first trajectories: each day's results, and what each rule did.

use super::histogram::Histogram;
use super::lanes::{Batch, Level, Notes, Playable, Scratch};
use super::readout::Readout;
use super::sample::lanes_within;

const AUDITED: usize = 32_768;

#[derive(Debug)]
pub struct Audit<T> {
    /// For each day that anyone played, from day 0, and each reading that could be read that day.
    pub days: Vec<Vec<Option<T>>>,
    pub notes: Notes,
}

/// How many trajectories are audited: fewer than usual only if the state is enormous.
pub fn audited(runs: u64, state: usize) -> u64 {
    runs.min(lanes_within(256 << 20, state, AUDITED) as u64)
}

/// Keeps only what `summarise` makes of each day. None if a trajectory fails.
pub fn audit<T: Clone>(
    playable: &Playable,
    seed: u64,
    runs: u64,
    summarise: impl Fn(&Histogram) -> T,
) -> Option<Audit<T>> {
    let (level, readings) = (Level::new(), playable.program.code.readings.len());
    let (mut days, mut dense): (Vec<Vec<Option<T>>>, _) = (Vec::new(), Vec::new());
    let mut watcher = |day: u32, reading: usize, column: Option<&Readout>| {
        days.resize_with(day as usize + 1, || vec![None; readings]);
        days[day as usize][reading] = column.map(|column| {
            let mut histogram = Histogram::default();
            histogram.add(level, column, &mut dense);
            summarise(&histogram)
        });
    };
    let notes = playable.watch(
        &Batch::new(seed, 0, runs as usize),
        &mut Scratch::new(level),
        &mut watcher,
    )?;
    Some(Audit { days, notes })
}
