//! Speculative optimisation: makes tapes that assume that the state stays near a *profile*, the
//! ranges seen so far. Guards catch a wrong guess, and tapes that miss too often are made again.

use std::sync::{Arc, Mutex, PoisonError};

use super::assemble::{Tapes, assemble};
use super::vector::Width;
use crate::compile::limbs::in_limbs;
use crate::compile::program::Program;
use crate::compile::{Guess, Profile, guessing, predicated};

/// After making tapes this many times, a [`Tailor`] gives up.
const MOST_FITTINGS: u32 = 5;
/// Tapes are allowed one *miss* (a bailout), and earn another each time they play so many batches.
const HITS_PER_MISS: u32 = 6;

/// 16-bit tapes that assume the ranges that `guess` draws from `profile`, if they can be made.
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

    /// Calls `play` on the tapes, and counts a hit or a miss. False if it fails or there are none.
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

    /// Whether it has no tapes and has not given up, so that [`Tailor::fit`] should be called.
    pub fn wants_profile(&self) -> bool {
        self.with(|fit| fit.tapes.is_none() && fit.fittings < MOST_FITTINGS)
    }

    /// Makes new tapes, for the ranges in `profile` and in every earlier one.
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
