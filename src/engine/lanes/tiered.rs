//! Tiered execution: a tape is interpreted until it has been played enough to repay machine code.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::native::{self, MachineCode};
use super::tape::TapeStep;
use super::vector::{Page, Width};

/// Translating a tape takes about as long as interpreting it over this many chunks.
pub const JIT_THRESHOLD: usize = 1_500;

type Translation = (Vec<TapeStep>, MachineCode);

#[derive(Debug)]
pub struct TieredTape {
    pub steps: Vec<TapeStep>,
    /// Machine code fixes the distance between columns, so each size of batch needs its own.
    /// The sizes are the powers of two from 1 to 64 pages.
    tiers: [Tier; 7],
}

#[derive(Debug, Default)]
struct Tier {
    chunks_played: AtomicUsize,
    translated: OnceLock<Option<Translation>>,
}

impl TieredTape {
    pub fn new(steps: Vec<TapeStep>) -> Self {
        TieredTape { steps, tiers: Default::default() }
    }

    /// The steps to play on `page`, with their machine code once `jit_threshold` chunks have been
    /// played. Until then, it counts the page as played `days` times.
    pub fn for_page<T: Width>(
        &self,
        page: &Page<T>,
        days: usize,
        jit_threshold: usize,
        batch_pages: usize,
    ) -> (&[TapeStep], Option<&MachineCode>) {
        let Some(Tier { chunks_played, translated }) = self.tiers.get(batch_pages.ilog2() as usize)
        else {
            return (&self.steps, None);
        };
        if chunks_played.load(Ordering::Relaxed) < jit_threshold {
            chunks_played.fetch_add(page.chunks * days, Ordering::Relaxed);
            return (&self.steps, None);
        }
        match translated.get_or_init(|| native::translated(&self.steps, page.strides)) {
            Some((steps, code)) => (steps, Some(code)),
            None => (&self.steps, None),
        }
    }
}
