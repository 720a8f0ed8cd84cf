//! Speculative optimisation: a long run gets tapes that assume that its state stays near the ranges
//! seen so far. Guards catch a wrong guess, and tapes that miss too often are made again.

use std::sync::{Arc, Mutex, PoisonError};

use super::assemble::{Tapes, assemble};
use super::vector::Width;
use crate::compile::limbs::in_limbs;
use crate::compile::program::Program;
use crate::compile::{Guess, Profile, guessing, predicated};

/// After making tapes this many times, it gives up.
const MOST_FITTINGS: u32 = 5;
/// Tapes are kept while they play this many batches for each one that they bail out of.
const HITS_PER_MISS: u32 = 6;

pub fn tailored(program: &Program, profile: &Profile, guess: Guess) -> Option<Tapes> {
    assemble(&in_limbs(&predicated(&guessing(program, profile, guess))), i16::LARGEST)
}

#[derive(Default)]
pub struct Tailor(Mutex<Fit>);

#[derive(Default)]
struct Fit {
    tapes: Option<Arc<Tapes>>,
    profile: Profile,
    fittings: u32,
    hits: u32,
    misses: u32,
}

impl Tailor {
    fn with<T>(&self, work: impl FnOnce(&mut Fit) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the tailored tape, if there is one, could `play` the batch.
    pub fn try_play(&self, play: impl FnOnce(&Tapes) -> bool) -> bool {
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

    /// Whether the next batch should record its ranges, for [`Tailor::fit`].
    pub fn wants_profile(&self) -> bool {
        self.with(|fit| fit.tapes.is_none() && fit.fittings < MOST_FITTINGS)
    }

    /// Makes new tapes, for all the ranges that have been seen.
    pub fn fit(&self, program: &Program, mut profile: Profile, guess: Guess) {
        self.with(|fit| {
            for (kind, now) in &mut profile {
                *now = fit.profile.get(kind).map_or(*now, |before| now.union(*before));
            }
            fit.profile.clone_from(&profile);
        });
        let tapes = tailored(program, &profile, guess);
        self.with(|fit| {
            fit.fittings = if tapes.is_some() { fit.fittings + 1 } else { MOST_FITTINGS };
            (fit.tapes, fit.hits, fit.misses) = (tapes.map(Arc::new), 0, 0);
        });
    }
}
