//! How does the outcome follow this number?

mod charts;
mod describe;
mod measure;
mod sheets;

use super::grid::Grid;
use super::play::Progress;
use crate::answer::Answer;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ColumnId;

pub use sheets::PRODUCTS;

/// `extra` are columns to tally beside the usual ones.
pub fn sweep(
    grid: Grid,
    extra: &[ColumnId],
    worth: Option<f64>,
    progress: &dyn Progress,
) -> Result<Answer<()>> {
    measure::sweep(grid, extra, worth, progress).map(|sweep| describe::answer(&sweep))
}
