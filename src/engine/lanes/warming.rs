//! Interprets a tape until it has been played enough to repay machine code.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::native::{self, Code};
use super::tape::Step;
use super::vector::{Page, Width};

/// Chunks that a tape is played over in about the time that it takes to translate.
pub const WARM: usize = 1_500;

type Translation = (Vec<Step>, Code);

#[derive(Debug)]
pub struct Warming {
    pub steps: Vec<Step>,
    /// For each size of batch, since a kernel knows how far apart its columns lie.
    sizes: [Size; 7],
}

#[derive(Debug, Default)]
struct Size {
    chunks_played: AtomicUsize,
    translated: OnceLock<Option<Translation>>,
}

impl Warming {
    pub fn new(steps: Vec<Step>) -> Self {
        Warming { steps, sizes: Default::default() }
    }

    /// The steps to play over a page for so many days, with their kernels once `warm` chunks have been played.
    pub fn for_page<T: Width>(
        &self,
        page: &Page<T>,
        days: usize,
        warm: usize,
        batch_pages: usize,
    ) -> (&[Step], Option<&Code>) {
        let Some(Size { chunks_played, translated }) = self.sizes.get(batch_pages.ilog2() as usize)
        else {
            return (&self.steps, None);
        };
        if chunks_played.load(Ordering::Relaxed) < warm {
            chunks_played.fetch_add(page.chunks * days, Ordering::Relaxed);
            return (&self.steps, None);
        }
        match translated.get_or_init(|| native::translated(&self.steps, page.strides)) {
            Some((steps, code)) => (steps, Some(code)),
            None => (&self.steps, None),
        }
    }
}
