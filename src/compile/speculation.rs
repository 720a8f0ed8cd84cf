//! Recompiles a program on the guess that its state stays near the values seen so far.
//!
//! Most of a rulebook is for rare events, such as a death, and code that the guess rules out folds
//! away. The engine checks the guess after each day, and plays again without it if it fails.

use rustc_hash::FxHashMap;

use super::limbs::{BASE, NARROW};
use super::program::{Program, StateKind};
use super::range::Range;
use super::tightened;
use crate::language::arithmetic::LARGEST;

/// The range that each part of the state has been seen to take.
pub type Profile = FxHashMap<StateKind, Range>;

/// Gives the range to assume, from the one that is proved and the one that was seen.
pub type Guess = fn(Range, Range) -> Range;

/// The program, simplified for a guessed range of each part of the state that `profile` has seen.
/// Each guess that narrows the proved range is left in `State::guess`, for the engine to check.
pub fn guessing(program: &Program, profile: &Profile, guess: Guess) -> Program {
    let mut program = program.clone();
    for state in &mut program.code.state {
        let Some(&seen) = profile.get(&state.holds) else { continue };
        let known = &mut program.ranges[state.reg.index()];
        let is_a_clock =
            matches!(state.holds, StateKind::Finished | StateKind::Day | StateKind::Cycle);
        let guess = guess(*known, seen);
        if !is_a_clock && !known.lies_within(guess.low, guess.high) {
            state.guess = Some(guess);
            *known = Range::new(guess.low.max(known.low), guess.high.min(known.high));
        }
    }
    tightened(&program)
}

/// Guesses only whether a value takes one 16-bit column or two, which a few trajectories can tell.
pub fn by_width(_: Range, seen: Range) -> Range {
    // A value is taken to stay narrow only if it has room to triple.
    match seen.lies_within(-NARROW / 3, NARROW / 3) {
        true => Range::new(-NARROW, NARROW),
        false => Range::new(-BASE * BASE * 2, BASE * BASE * 2 - 1),
    }
}

/// Guesses a range near the one seen. It narrows only in the three ways that repay their check:
/// that a value is constant, that it stays above its floor, and that it fits in 16 bits.
pub fn closely(known: Range, seen: Range) -> Range {
    let (low, high) = (i64::from(seen.low), i64::from(seen.high));
    let [narrow, base, largest] = [NARROW, BASE, LARGEST].map(i64::from);
    // A value that has stayed under three quarters of `NARROW` is guessed to stay narrow.
    let (span, is_small) = (high - low, low.abs().max(high) < narrow * 3 / 4);
    let extrapolated = |end: i64, direction: i64| {
        let end = end + direction * 2 * span;
        if is_small { end.clamp(-narrow, narrow) } else { end.clamp(-largest, largest) }
    };
    let floor = match i64::from(known.low) {
        _ if span == 0 => low,
        // Half the span that was seen is left as room to fall.
        floor @ 0.. => floor.max(low - span / 2 - 1),
        floor if floor < -narrow => extrapolated(low, -1),
        floor => floor,
    };
    let ceiling = match i64::from(known.high) {
        _ if span == 0 => high,
        ceiling if ceiling > narrow => extrapolated(high, 1).min(ceiling),
        ceiling => ceiling,
    };
    if floor >= -narrow && ceiling <= narrow {
        return Range::new(floor as i32, ceiling as i32);
    }
    // Round out to multiples of `BASE`, since only the high limb of a wide value is checked.
    let [floor, ceiling] =
        [floor & -base, ceiling | (base - 1)].map(|end| end.max(-largest) as i32);
    Range::new(floor, ceiling)
}
