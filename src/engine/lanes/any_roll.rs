//! The interpreter's general dice step: rerolls, explosions, keeping and dropping.

use fearless_simd::prelude::*;

use super::arithmetic::narrowed;
use super::bailout::Bailout;
use super::rolls::{RandomBits, Thrower, compare};
use super::tape::{Column, Operand};
use super::vector::{Mask, Page, Vector, Width, splat};
use crate::compile::key::Key;
use crate::engine::dice::{Roller, SMALL_DIE, Throw, throw_key};
use crate::language::arithmetic::Comparison;
use crate::language::limits;
use crate::language::syntax::{Dice, DiceScoring, Explode, Faces};

/// The most dice that are sorted in vectors, to keep or drop some.
const MOST_SORTED: usize = 24;

pub struct AnyRoll<'a, T: Width> {
    pub page: &'a Page<'a, T>,
    pub dice: &'a Dice<Operand>,
    pub day_key: Key,
    pub key: Key,
    /// Set when a die explodes as often as it may.
    pub capped: bool,
}

impl<T: Width> AnyRoll<'_, T> {
    /// Rolls in every lane, into `to`. A chunk that vectors cannot handle is rolled lane by lane.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, to: Column) -> Result<(), Bailout> {
        let (page, dice) = (self.page, self.dice);
        let throws = i64::from(dice.most_throws());
        let (zero, one) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, 1));
        for (chunk, target) in page.column(to).iter().enumerate() {
            let count = page.load(simd, dice.count, chunk);
            let sides = count.simd_gt(zero).select(page.load(simd, dice.sides, chunk), one);
            let (most_dice, most_sides): (i32, i32) =
                (count.reduce_max().into(), sides.reduce_max().into());
            let mut largest = dice.faces.show(most_sides).max(most_sides);
            if let Some(min) = dice.min {
                largest = largest.max(page.load(simd, min, chunk).reduce_max().into());
            }
            let kept = self.kept_ranks(simd, chunk, count);
            // `sum_of_kept` needs every face to be at least 0, and a Fudge die shows -1, 0 or 1.
            let cannot_sort = most_dice as usize > MOST_SORTED || dice.faces == Faces::Fudge;
            let may_overflow =
                i64::from(most_dice) * i64::from(largest) * throws > T::LARGEST.into();
            if most_sides > SMALL_DIE || may_overflow || (kept.is_some() && cannot_sort) {
                target.0.set(self.lane_by_lane(chunk)?);
            } else if let Some(kept) = kept {
                target.store::<S>(self.sum_of_kept(simd, chunk, (count, most_dice), sides, kept));
            } else {
                let mut total = zero;
                for die in 0..most_dice {
                    let rolled = splat::<S, T>(simd, die).simd_lt(count);
                    total += rolled.select(self.die_value(simd, chunk, die, sides, rolled), zero);
                }
                target.store::<S>(total);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn throw<S: Simd>(
        &self,
        simd: S,
        chunk: usize,
        die: i32,
        throw: Throw,
        sides: Vector<S, T>,
    ) -> Vector<S, T> {
        let thrower = Thrower::new::<T>(simd, self.day_key.with(throw_key(self.key, die, throw)));
        // The true rejection threshold is below `sides`, and an overestimate saves a division.
        let threshold = sides;
        let index = thrower.faces(simd, &RandomBits::of(self.page), chunk, sides, threshold);
        self.face_value(simd, index)
    }

    /// The number on a face, given its index from 0.
    #[inline(always)]
    fn face_value<S: Simd>(&self, simd: S, mut index: Vector<S, T>) -> Vector<S, T> {
        let mut shown = splat::<S, T>(simd, self.dice.faces.show(1));
        if let Faces::Digits(digits) = self.dice.faces {
            // A die such as d66 shows the index's base-6 digits as decimal ones.
            for digit in (1..digits).rev() {
                let step = splat::<S, T>(simd, 6_i32.pow(digit));
                let worth = splat::<S, T>(simd, 10_i32.pow(digit));
                for _ in 1..6 {
                    let carries = index.simd_ge(step);
                    index = carries.select(index - step, index);
                    shown = carries.select(shown + worth, shown);
                }
            }
        }
        shown + index
    }

    /// What one die adds to the roll, after any reroll, `min`, `max`, explosions and scoring.
    #[inline(always)]
    fn die_value<S: Simd>(
        &mut self,
        simd: S,
        chunk: usize,
        die: i32,
        sides: Vector<S, T>,
        rolled: Mask<S, T>,
    ) -> Vector<S, T> {
        let mut last = self.throw(simd, chunk, die, Throw::First, sides);
        if let Some((test, number)) = self.dice.reroll {
            let again = compare::<S, T>(test, last, self.page.load(simd, number, chunk));
            last = again.select(self.throw(simd, chunk, die, Throw::Reroll, sides), last);
        }
        if let Some(max) = self.dice.max {
            last = last.min(self.page.load(simd, max, chunk));
        }
        if let Some(min) = self.dice.min {
            last = last.max(self.page.load(simd, min, chunk));
        }
        let (zero, one) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, 1));
        let counted = match self.dice.reading {
            Some((DiceScoring::Count(test), number)) => {
                Some((test, self.page.load(simd, number, chunk)))
            }
            _ => None,
        };
        let (mut total, mut exploding, mut score_of_throws, mut top_face) =
            (last, rolled, zero, sides);
        if let Some(explode) = self.dice.explode {
            top_face = self.face_value(simd, sides - one);
            let (trigger, number) = match explode {
                Explode::On(test, number) => (test, self.page.load(simd, number, chunk)),
                Explode::Top | Explode::Compounding => (Comparison::Equal, top_face),
            };
            for explosion in 0..=limits::EXPLOSIONS {
                if let Some((test, target)) = counted {
                    score_of_throws +=
                        (exploding & compare::<S, T>(test, last, target)).select(one, zero);
                }
                exploding &= compare::<S, T>(trigger, last, number);
                if explosion == limits::EXPLOSIONS || !exploding.any_true() {
                    break;
                }
                self.capped |= explosion + 1 == limits::EXPLOSIONS;
                last = self.throw(simd, chunk, die, Throw::Explosion(explosion), sides);
                total = exploding.select(total + last, total);
            }
        }
        let Some((test, target)) = counted else { return total };
        let score_of_total = compare::<S, T>(test, total, target).select(one, zero);
        if !self.dice.may_score_each_throw() {
            return score_of_total;
        }
        // Each throw scores by itself, unless the target is so high that only their total can.
        let one_throw_can_score = if test == Comparison::Greater {
            target.simd_lt(top_face)
        } else {
            target.simd_le(top_face)
        };
        one_throw_can_score.select(score_of_throws, score_of_total)
    }

    /// The range of ranks that are kept, where 0 is the highest die. None if no sort is needed.
    #[inline(always)]
    fn kept_ranks<S: Simd>(
        &self,
        simd: S,
        chunk: usize,
        count: Vector<S, T>,
    ) -> Option<[Vector<S, T>; 2]> {
        let ((scoring, number), zero) = (self.dice.reading?, splat::<S, T>(simd, 0));
        let number = self.page.load(simd, number, chunk).max(zero).min(count);
        match scoring {
            DiceScoring::KeepHighest => Some([zero, number]),
            DiceScoring::KeepLowest => Some([count - number, count]),
            DiceScoring::DropHighest => Some([number, count]),
            DiceScoring::DropLowest => Some([zero, count - number]),
            DiceScoring::Count(_) => None,
        }
    }

    /// Sorts the dice and adds up the kept ranks. A die that is not rolled is 0, and so sorts last.
    #[inline(always)]
    fn sum_of_kept<S: Simd>(
        &mut self,
        simd: S,
        chunk: usize,
        (count, most_dice): (Vector<S, T>, i32),
        sides: Vector<S, T>,
        [first, end]: [Vector<S, T>; 2],
    ) -> Vector<S, T> {
        let zero = splat::<S, T>(simd, 0);
        let mut descending = [zero; MOST_SORTED];
        for die in 0..most_dice {
            let rolled = splat::<S, T>(simd, die).simd_lt(count);
            let mut sinking = rolled.select(self.die_value(simd, chunk, die, sides, rolled), zero);
            for held in &mut descending[..=die as usize] {
                (*held, sinking) = (held.max(sinking), held.min(sinking));
            }
        }

        let mut total = zero;
        for (face, rank) in descending.iter().zip(0..most_dice) {
            let rank = splat::<S, T>(simd, rank);
            total += (first.simd_le(rank) & rank.simd_lt(end)).select(*face, zero);
        }
        total
    }

    #[inline(never)]
    fn lane_by_lane(&mut self, chunk: usize) -> Result<T::Array, Bailout> {
        let numbers = self.dice.map(|&operand| self.page.lanes_of(operand, chunk));
        let (mut results, mut dice_results) = (T::Array::default(), Vec::new());
        for (lane, result) in results.as_mut().iter_mut().enumerate() {
            let bits = RandomBits::of(self.page).lane(chunk, lane);
            let roller = Roller { bits, day_key: self.day_key, roll: self.key };
            let dice = numbers.map(|lanes| lanes.as_ref()[lane].into());
            *result = narrowed(roller.roll(&dice, &mut dice_results))?;
            self.capped |= dice_results.iter().any(|die| die.explosions == limits::EXPLOSIONS);
        }
        Ok(results)
    }
}
