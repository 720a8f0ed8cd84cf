//! Running long work: in parallel, with progress reports, and with cancelling.

use rayon::prelude::*;

use crate::answer::page::Page;
use crate::language::diagnostic::{Error, Result};
use crate::language::halt;
use crate::language::stack::with_big_stack;

/// Follows long work, counted in trajectories.
pub trait Progress: Sync {
    fn expect(&self, _trajectories: u64) {}
    fn advance(&self, _trajectories: u64) {}

    /// What is being done now, in one short line.
    fn stage(&self, _text: &str) {}

    /// The answer as far as it is known. It replaces the one given before.
    fn settled(&self, _page: &Page) {}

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
    let run = |item| {
        halt::if_asked();
        with_big_stack(|| work(item))
    };
    let results: Vec<Result<T>> = items.into_par_iter().map(run).collect();
    results.into_iter().collect()
}

/// Runs `work` on a thread of the pool, with a large stack. Its parallel parts then start without a
/// hand-over between threads, and without each growing a stack.
pub fn in_the_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| with_big_stack(work))
}
