//! Decides when a long run is worth a tape of its own, fitted to what its trajectories really do.

use std::sync::{Arc, Mutex, PoisonError};

use super::assemble::{Tapes, assemble};
use super::vector::Width;
use crate::compile::limbs::in_limbs;
use crate::compile::program::Program;
use crate::compile::{Seen, guessing, predicated};

const MOST_FITTINGS: u32 = 5;
/// A tape is kept while it plays this many batches for each that it cannot.
const HITS_PER_MISS: u32 = 6;

#[derive(Default)]
pub struct Tailor(Mutex<Fit>);

#[derive(Default)]
struct Fit {
    tapes: Option<Arc<Tapes>>,
    seen: Seen,
    fittings: u32,
    hits: u32,
    misses: u32,
}

impl Tailor {
    fn with<T>(&self, work: impl FnOnce(&mut Fit) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the tailored tape, if there is one, could `play` the batch.
    pub fn tries(&self, play: impl FnOnce(&Tapes) -> bool) -> bool {
        let Some(tapes) = self.with(|fit| fit.tapes.clone()) else { return false };
        let is_hit = play(&tapes);
        self.with(|fit| {
            *if is_hit { &mut fit.hits } else { &mut fit.misses } += 1;
            if fit.misses > 1 + fit.hits / HITS_PER_MISS {
                fit.tapes = None;
            }
        });
        is_hit
    }

    pub fn wants_a_look(&self) -> bool {
        self.with(|fit| fit.tapes.is_none() && fit.fittings < MOST_FITTINGS)
    }

    pub fn fit(&self, program: &Program, mut seen: Seen) {
        self.with(|fit| {
            for (holding, now) in &mut seen {
                *now = fit.seen.get(holding).map_or(*now, |before| now.union(*before));
            }
            fit.seen.clone_from(&seen);
        });
        let guessed = guessing(program, &seen);
        let tapes = assemble(&in_limbs(&predicated(&guessed)), i16::LARGEST);
        self.with(|fit| {
            fit.fittings = if tapes.is_some() { fit.fittings + 1 } else { MOST_FITTINGS };
            (fit.tapes, fit.hits, fit.misses) = (tapes.map(Arc::new), 0, 0);
        });
    }
}
