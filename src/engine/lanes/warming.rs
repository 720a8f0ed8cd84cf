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
    chunks_played: AtomicUsize,
    /// For each size of batch, since a kernel knows how far apart its columns lie.
    translated: [OnceLock<Option<Translation>>; 7],
}

impl Warming {
    pub fn new(steps: Vec<Step>) -> Self {
        Warming { steps, chunks_played: AtomicUsize::new(0), translated: Default::default() }
    }

    /// The steps to play over a page, with their kernels once `warm` chunks have been played.
    pub fn for_page<T: Width>(
        &self,
        page: &Page<T>,
        warm: usize,
        batch_pages: usize,
    ) -> (&[Step], Option<&Code>) {
        let is_warm = self.chunks_played.load(Ordering::Relaxed) >= warm;
        if !is_warm {
            self.chunks_played.fetch_add(page.chunks, Ordering::Relaxed);
        }
        let size = batch_pages.ilog2() as usize;
        let cell = self.translated.get(size).filter(|_| is_warm);
        match cell.and_then(|it| {
            it.get_or_init(|| native::translated(&self.steps, page.strides)).as_ref()
        }) {
            Some((steps, code)) => (steps, Some(code)),
            None => (&self.steps, None),
        }
    }
}
