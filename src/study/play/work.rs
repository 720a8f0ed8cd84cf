//! Long work: spread over threads, followed, and cancelled.

use rayon::prelude::*;

use crate::language::diagnostic::{Error, Result};
use crate::language::halt;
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
    let (mut done, work): (Vec<_>, _) = (items.iter().map(|_| None).collect(), &work);
    let jobs = items.into_iter().zip(&mut done);
    run_all(jobs.map(|(item, done)| Box::new(move || *done = Some(work(item))) as Job).collect());
    done.into_iter().flatten().collect()
}

/// Work with many parallel parts then neither waits to hand each over, nor maps a stack for each.
pub fn in_the_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| with_room(work))
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Not generic, since a copy of rayon for each caller swells the build and the static site.
fn run_all(jobs: Vec<Job>) {
    jobs.into_par_iter().inspect(|_| halt::if_asked()).for_each(with_room);
}
