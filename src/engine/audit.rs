//! A closer look at the first trajectories: each day's results, and what each rule did.

use super::histogram::Histogram;
use super::lanes::{Batch, Notes, Playable, Scratch, simd_level};
use super::look::{Look, Looks};
use super::readout::Readout;
use super::sample::lanes_within;

const AUDITED: usize = 32_768;

#[derive(Debug)]
pub struct Audit<T> {
    pub looks: Looks<T>,
    pub notes: Notes,
}

/// How many trajectories are audited: fewer than usual only if the state is enormous.
pub fn audited(runs: u64, state: usize) -> u64 {
    runs.min(lanes_within(256 << 20, state, AUDITED) as u64)
}

/// Keeps only what `summarise` makes of each look. None if a trajectory fails.
pub fn audit<T: Clone>(
    playable: &Playable,
    seed: u64,
    runs: u64,
    summarise: impl Fn(&Histogram) -> T,
) -> Option<Audit<T>> {
    let (level, readings) = (simd_level(), playable.program.code.readings.len());
    let (mut looks, mut dense) = (Looks::new(readings), Vec::new());
    let mut watcher = |look: Look, reading: usize, column: Option<&Readout>| {
        let summary = column.map(|column| {
            let mut histogram = Histogram::default();
            histogram.add(level, column, &mut dense);
            summarise(&histogram)
        });
        looks.keep(look, reading, summary);
    };
    let notes = playable.watch(
        &Batch::new(seed, 0, runs as usize),
        &mut Scratch::new(level),
        &mut watcher,
    )?;
    Some(Audit { looks, notes })
}
