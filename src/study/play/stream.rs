//! Gives each trajectory's own results, for studies that need more than totals.

use super::failure::failed;
use crate::compile::{Detail, compile};
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::readout::Readout;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ColumnId;
use crate::model::game::plan::Plan;

const BATCH: u64 = 8_192;

/// A batch's first trajectory, and its columns.
type Played = (u64, Vec<Vec<i32>>);

/// One plan's trajectories in order, a batch at a time.
pub fn stream(
    plan: &Plan,
    columns: &[ColumnId],
    seed: u64,
    runs: u64,
) -> Result<impl Iterator<Item = Result<Played>>> {
    let playable = Playable::new(compile(plan, columns, Detail::Results)?);
    let mut scratch = Scratch::new(simd_level());
    Ok((0..runs).step_by(BATCH as usize).map(move |first| {
        let batch = Batch::new(seed, first, (runs - first).min(BATCH) as usize);
        let mut columns = vec![Readout::default(); playable.program.code.readings.len()];
        playable
            .play(&batch, &mut scratch, &mut columns)
            .map_err(|failure| failed(plan, &failure))?;
        Ok((first, columns.iter().map(Readout::to_vec).collect()))
    }))
}
