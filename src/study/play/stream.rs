//! Gives each trajectory's own results, for studies that need more than totals.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::failure::failed;
use crate::compile::{Detail, compile};
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::readout::Readout;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ColumnId;
use crate::model::game::plan::Plan;

const BATCH: u64 = 8_192;

/// For each reading, a result for each trajectory.
type Readings = Vec<Vec<i32>>;

/// One plan, ready to play any of its trajectories on any thread.
pub struct Stream<'a> {
    plan: &'a Plan,
    playable: Playable,
    seed: u64,
    spare_memory: Mutex<Vec<Scratch>>,
}

impl<'a> Stream<'a> {
    pub fn new(plan: &'a Plan, columns: &[ColumnId], seed: u64) -> Result<Self> {
        let playable = Playable::new(compile(plan, columns, Detail::Results)?);
        Ok(Stream { plan, playable, seed, spare_memory: Mutex::default() })
    }

    /// `runs` is how many will be played in all, which decides whether machine code repays making.
    pub fn readings(&self, trajectories: Range<u64>, runs: u64) -> Result<Readings> {
        let spares = || self.spare_memory.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = spares().pop().unwrap_or_else(|| Scratch::new(simd_level()));
        let mut results = vec![Readout::default(); self.playable.program.code.readings.len()];
        let room = (trajectories.end - trajectories.start) as usize;
        let mut readings: Readings = results.iter().map(|_| Vec::with_capacity(room)).collect();
        for first in trajectories.clone().step_by(BATCH as usize) {
            let mut batch =
                Batch::new(self.seed, first, (trajectories.end - first).min(BATCH) as usize);
            batch.to_come = runs - first - batch.lanes() as u64;
            let played = self.playable.play(&batch, &mut scratch, &mut results);
            played.map_err(|failure| failed(self.plan, &failure))?;
            results.iter().zip(&mut readings).for_each(|(more, all)| more.append_to(all));
        }
        spares().push(scratch);
        Ok(readings)
    }

    /// The first `runs` in order, a batch at a time, each with its first trajectory.
    pub fn batches(self, runs: u64) -> impl Iterator<Item = Result<(u64, Readings)>> {
        let batch = move |first| Ok((first, self.readings(first..runs.min(first + BATCH), runs)?));
        (0..runs).step_by(BATCH as usize).map(batch)
    }
}
