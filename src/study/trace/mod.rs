//! What happened in one trajectory?

mod describe;
mod measure;

use crate::answer::log::Log;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::plan::Plan;

pub use measure::{Pick, find, first_with};

/// `trajectory` is counted from 0. One that fails has a log up to that point, and its error.
pub fn trace(plan: &Plan, seed: u64, trajectory: u64) -> Result<(Log, Option<Error>)> {
    let trace = measure::trace(plan, seed, trajectory)?;
    Ok((describe::log(&trace), trace.ending.err()))
}
