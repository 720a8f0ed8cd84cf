//! Long work: spread over threads, followed, and cancelled.

use crate::language::halt;
use rayon::prelude::*;

use crate::language::diagnostic::{Error, Result};
use crate::language::stack::with_room;

/// Follows long work, counted in trajectories.
pub trait Progress: Sync {
    fn expect(&self, _trajectories: u64) {}
    fn advance(&self, _trajectories: u64) {}

    /// Asked between batches.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

pub fn cancelled() -> Error {
    Error::new("the work was cancelled")
}

/// Maps in parallel, failing with the first error in order and not the first in time.
pub fn each<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let items: Vec<I> = items.into_iter().collect();
    let items = items.into_par_iter().inspect(|_| halt::if_asked());
    let done: Vec<_> = items.map(|item| with_room(|| work(item))).collect();
    done.into_iter().collect()
}
