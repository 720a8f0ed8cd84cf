//! Which values meet the intents?

mod describe;
mod measure;

use super::grid::Grid;
use super::play::Progress;
use crate::answer::Answer;
use crate::language::diagnostic::Result;
use crate::model::scenario::Intent;

pub use describe::{Facts, PRODUCTS};

pub fn tune(grid: Grid, intents: Vec<Intent>, progress: &dyn Progress) -> Result<Answer<Facts>> {
    describe::answer(&measure::tune(grid, intents, progress)?)
}
