//! Gives each trajectory's own results, for studies that need more than totals.

use super::failure::failed;
use crate::compile::{Detail, compile};
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::readout::Readout;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ColumnId;
use crate::model::game::plan::Plan;

/// One plan's trajectories in order, a batch at a time.
pub struct Stream<'a> {
    plan: &'a Plan,
    playable: Playable,
    scratch: Scratch,
    seed: u64,
    left: std::ops::Range<u64>,
}

impl<'a> Stream<'a> {
    pub fn new(plan: &'a Plan, columns: &[ColumnId], seed: u64, runs: u64) -> Result<Self> {
        let playable = Playable::new(compile(plan, columns, Detail::Results)?);
        Ok(Stream { plan, playable, scratch: Scratch::new(simd_level()), seed, left: 0..runs })
    }
}

impl Iterator for Stream<'_> {
    /// The batch's first trajectory, and its columns.
    type Item = Result<(u64, Vec<Vec<i32>>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.left.is_empty() {
            return None;
        }
        let (first, count) = (self.left.start, (self.left.end - self.left.start).min(8_192));
        self.left.start += count;
        let batch = Batch::new(self.seed, first, count as usize);
        let mut columns = vec![Readout::default(); self.playable.program.code.readings.len()];
        let played = self.playable.play(&batch, &mut self.scratch, &mut columns);
        let columns = columns.iter().map(Readout::to_vec).collect();
        Some(played.map(|()| (first, columns)).map_err(|failure| failed(self.plan, &failure)))
    }
}
