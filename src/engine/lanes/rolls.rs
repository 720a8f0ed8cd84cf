//! The steps that roll. They follow `engine::dice`, and hand it whatever is rare.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::arithmetic::{copy, largest_size, narrowed};
use super::tape::{Column, Operand, Table};
use super::trouble::Trouble;
use super::vector::{
    Chunk, Mask, Page, Source, Vector, Width, high_product, look_up, reread, splat, with_sources,
};
use crate::compile::key::Key;
use crate::engine::dice::{self, Hand, SMALL_DIE, Throw, throw_key};
use crate::language::arithmetic::Comparison;
use crate::language::limits;
use crate::language::syntax::{Dice, Explode, Faces, Reading};

/// The most dice that are sorted in vectors, to keep or drop some.
const MOST_SORTED: usize = 24;

/// The bits of a page's trajectories.
#[derive(Clone, Copy)]
struct Bits<'a, T: Width>([&'a [Chunk<T>]; 4]);

/// One throw of one die, ready for any chunk.
///
/// It works on 16-bit halves at either width: the upper half of a 32-bit lane is 0 throughout.
#[derive(Clone, Copy)]
struct Thrower<S: Simd> {
    key: Key,
    quarters: [u16x32<S>; 4],
}

#[inline(always)]
fn halves<S: Simd, T: Width>(simd: S, number: u64) -> u16x32<S> {
    splat::<S, T>(simd, (number & 0xffff) as i32).bitcast()
}

impl<S: Simd> Thrower<S> {
    #[inline(always)]
    fn new<T: Width>(simd: S, moment: Key, throw: u64) -> Self {
        let key = moment.with(throw);
        let quarters = [
            halves::<S, T>(simd, key.0),
            halves::<S, T>(simd, key.0 >> 16),
            halves::<S, T>(simd, key.0 >> 32),
            halves::<S, T>(simd, key.0 >> 48),
        ];
        Thrower { key, quarters }
    }

    #[inline(always)]
    fn quarter<T: Width>(&self, simd: S, bits: &Bits<T>, chunk: usize, index: usize) -> u16x32<S> {
        bits.0[index][chunk].load(simd).bitcast::<u16x32<S>>() ^ self.quarters[index]
    }

    /// Faces counted from 0. A product whose low half is under `doubt` may need rejecting.
    #[inline(always)]
    fn faces<T: Width>(
        &self,
        simd: S,
        bits: &Bits<T>,
        chunk: usize,
        sides: Vector<S, T>,
        doubt: Vector<S, T>,
    ) -> Vector<S, T> {
        let (a, b) = (self.quarter(simd, bits, chunk, 0), self.quarter(simd, bits, chunk, 1));
        let (c, d) = (self.quarter(simd, bits, chunk, 2), self.quarter(simd, bits, chunk, 3));
        let words = high_product(a, b) ^ (a * b) ^ high_product(c, d) ^ (c * d);
        let sizes: u16x32<S> = sides.bitcast();
        let faces: Vector<S, T> = high_product(words, sizes).bitcast();
        let doubtful = (words * sizes).simd_lt(doubt.bitcast::<u16x32<S>>());
        if doubtful.any_true() {
            return Vector::<S, T>::load_array(
                simd,
                bits.settle(
                    chunk,
                    self.key,
                    sides.to_array(),
                    faces.to_array(),
                    doubtful.to_bitmask(),
                ),
            );
        }
        faces
    }
}

impl<'a, T: Width> Bits<'a, T> {
    #[inline(always)]
    fn of(page: &Page<'a, T>) -> Self {
        let [a, b, c, d] = Column::keys();
        Bits([page.column(a), page.column(b), page.column(c), page.column(d)])
    }

    fn lane(self, chunk: usize, lane: usize) -> u64 {
        self.0.iter().rev().fold(0, |bits, quarter| {
            bits << 16 | u64::from(quarter[chunk].0.get().as_ref()[lane].into() as u16)
        })
    }

    #[cold]
    #[inline(never)]
    fn settle(
        &self,
        chunk: usize,
        key: Key,
        sides: T::Array,
        mut faces: T::Array,
        mut doubtful_halves: u64,
    ) -> T::Array {
        while doubtful_halves != 0 {
            let lane = doubtful_halves.trailing_zeros() as usize * T::LANES / 32;
            faces.as_mut()[lane] =
                T::wrap(dice::face(self.lane(chunk, lane), key, sides.as_ref()[lane].into()) - 1);
            doubtful_halves &= doubtful_halves - 1;
        }
        faces
    }
}

#[inline(always)]
fn doubt<S: Simd, T: Width>(simd: S, sides: i32) -> Vector<S, T> {
    splat::<S, T>(simd, 0x1_0000 % sides.max(1))
}

#[inline(always)]
pub fn die<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    (moment, throw): (Key, u64),
    sides: i32,
    plus: Operand,
) {
    let (bits, thrower) = (Bits::of(page), Thrower::new::<T>(simd, moment, throw));
    let (doubt, one) = (doubt::<S, T>(simd, sides), splat::<S, T>(simd, 1));
    let (sides, target) = (Cell::new(sides), page.column(to));
    let sides = reread(&sides);
    with_sources!(simd, page, [plus], {
        for (chunk, target) in target.iter().enumerate() {
            let faces = thrower.faces(simd, &bits, chunk, splat::<S, T>(simd, sides.get()), doubt);
            target.store::<S>(faces + (plus.at(chunk) + one));
        }
    });
}

#[inline(always)]
pub fn pool<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    totals: &[(Column, Table)],
    (moment, key): (Key, Key),
    count: Operand,
) -> Result<(), Trouble> {
    let (bits, faces) =
        (Bits::of(page), totals.first().map_or(1, |(_, table)| table.entries.len()));
    let most = largest_size(simd, page, count).min(limits::DICE.into());
    let largest = totals
        .iter()
        .flat_map(|(_, table)| table.entries.iter())
        .map(|entry| i64::from(entry.abs()))
        .max();
    if faces > SMALL_DIE as usize || most * largest.unwrap_or(0) > T::LARGEST.into() {
        return pool_lane_by_lane(page, totals, (moment, key), count);
    }
    for (to, _) in totals {
        copy(simd, page, *to, Operand::Number(0));
    }
    let (sides, doubt) = (Cell::new(faces as i32), doubt::<S, T>(simd, faces as i32));
    let sides = reread(&sides);
    let mut fallen = [doubt; super::vector::PAGE];
    for die in 0..most as i32 {
        let thrower = Thrower::new::<T>(simd, moment, throw_key(key, die, Throw::First));
        for (chunk, fallen) in fallen[..page.chunks].iter_mut().enumerate() {
            *fallen = thrower.faces(simd, &bits, chunk, splat::<S, T>(simd, sides.get()), doubt);
        }
        let die = splat::<S, T>(simd, die);
        for (to, table) in totals {
            with_sources!(simd, page, [count], {
                for (chunk, (total, fallen)) in page.column(*to).iter().zip(&fallen).enumerate() {
                    let so_far = total.load(simd);
                    total.store::<S>(
                        die.simd_lt(count.at(chunk))
                            .select(so_far + look_up::<S, T>(simd, table, *fallen), so_far),
                    );
                }
            });
        }
    }
    Ok(())
}

#[inline(never)]
fn pool_lane_by_lane<T: Width>(
    page: &Page<T>,
    totals: &[(Column, Table)],
    (moment, roll): (Key, Key),
    count: Operand,
) -> Result<(), Trouble> {
    for (to, table) in totals {
        for (chunk, target) in page.column(*to).iter().enumerate() {
            let mut lanes = page.lanes_of(count, chunk);
            for (lane, result) in lanes.as_mut().iter_mut().enumerate() {
                let hand = Hand { bits: Bits::of(page).lane(chunk, lane), moment, roll };
                *result = narrowed(
                    hand.custom_faces((*result).into(), table.entries.len())
                        .map(|face| i64::from(table.entries[face]))
                        .sum(),
                )?;
            }
            target.0.set(lanes);
        }
    }
    Ok(())
}

#[inline(always)]
fn compare<S: Simd, T: Width>(
    comparison: Comparison,
    a: Vector<S, T>,
    b: Vector<S, T>,
) -> Mask<S, T> {
    match comparison {
        Comparison::Equal => a.simd_eq(b),
        Comparison::Unequal => a.simd_ne(b),
        Comparison::Less => a.simd_lt(b),
        Comparison::AtMost => a.simd_le(b),
        Comparison::Greater => a.simd_gt(b),
        Comparison::AtLeast => a.simd_ge(b),
    }
}

/// Any dice term, for one chunk.
pub struct AnyRoll<'a, T: Width> {
    pub page: &'a Page<'a, T>,
    pub dice: &'a Dice<Operand>,
    pub moment: Key,
    pub key: Key,
    /// Set when a die explodes as often as it may.
    pub capped: bool,
}

impl<T: Width> AnyRoll<'_, T> {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, to: Column) -> Result<(), Trouble> {
        let (page, dice) = (self.page, self.dice);
        let sorts = dice.reading.is_some_and(|(reading, _)| !matches!(reading, Reading::Count(_)));
        let throws = i64::from(dice.most_throws());
        let (zero, one) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, 1));
        for (chunk, target) in page.column(to).iter().enumerate() {
            let count = page.load(simd, dice.count, chunk);
            let sides = count.simd_gt(zero).select(page.load(simd, dice.sides, chunk), one);
            let (most, top): (i32, i32) = (count.reduce_max().into(), sides.reduce_max().into());
            let mut largest = dice.faces.show(top).max(top);
            if let Some(min) = dice.min {
                largest = largest.max(page.load(simd, min, chunk).reduce_max().into());
            }
            if top > SMALL_DIE
                || i64::from(most) * i64::from(largest) * throws > T::LARGEST.into()
                || (sorts && (most as usize > MOST_SORTED || dice.faces == Faces::Fudge))
            {
                target.0.set(self.lane_by_lane(chunk)?);
            } else if sorts {
                target.store::<S>(self.sorted(simd, chunk, count, most, sides));
            } else {
                let mut total = zero;
                for die in 0..most {
                    let rolled = splat::<S, T>(simd, die).simd_lt(count);
                    total += rolled.select(self.fall(simd, chunk, die, sides, rolled), zero);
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
        let thrower = Thrower::new::<T>(simd, self.moment, throw_key(self.key, die, throw));
        let place = thrower.faces(simd, &Bits::of(self.page), chunk, sides, sides);
        self.shown(simd, place)
    }

    /// What a face shows, by its place from 0.
    #[inline(always)]
    fn shown<S: Simd>(&self, simd: S, mut place: Vector<S, T>) -> Vector<S, T> {
        let mut shown = splat::<S, T>(simd, self.dice.faces.show(1));
        if let Faces::Digits(digits) = self.dice.faces {
            for digit in (1..digits).rev() {
                let step = splat::<S, T>(simd, 6_i32.pow(digit));
                let worth = splat::<S, T>(simd, 10_i32.pow(digit));
                for _ in 1..6 {
                    let carries = place.simd_ge(step);
                    place = carries.select(place - step, place);
                    shown = carries.select(shown + worth, shown);
                }
            }
        }
        shown + place
    }

    /// What one die is worth.
    #[inline(always)]
    fn fall<S: Simd>(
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
            Some((Reading::Count(test), number)) => {
                Some((test, self.page.load(simd, number, chunk)))
            }
            _ => None,
        };
        let (mut total, mut going, mut hits, mut top) = (last, rolled, zero, sides);
        if let Some(explode) = self.dice.explode {
            top = self.shown(simd, sides - one);
            let (trigger, number) = match explode {
                Explode::On(test, number) => (test, self.page.load(simd, number, chunk)),
                Explode::Top | Explode::Compounding => (Comparison::Equal, top),
            };
            for explosion in 0..=limits::EXPLOSIONS {
                if let Some((test, target)) = counted {
                    hits += (going & compare::<S, T>(test, last, target)).select(one, zero);
                }
                going &= compare::<S, T>(trigger, last, number);
                if explosion == limits::EXPLOSIONS || !going.any_true() {
                    break;
                }
                self.capped |= explosion + 1 == limits::EXPLOSIONS;
                last = self.throw(simd, chunk, die, Throw::Explosion(explosion), sides);
                total = going.select(total + last, total);
            }
        }
        let Some((test, target)) = counted else { return total };
        let whole = compare::<S, T>(test, total, target).select(one, zero);
        if !self.dice.may_score_each_throw() {
            return whole;
        }
        let in_reach =
            if test == Comparison::Greater { target.simd_lt(top) } else { target.simd_le(top) };
        in_reach.select(hits, whole)
    }

    /// Sorts from the highest down. A die that is not rolled counts as 0, and so sinks to the end.
    #[inline(always)]
    fn sorted<S: Simd>(
        &mut self,
        simd: S,
        chunk: usize,
        count: Vector<S, T>,
        most: i32,
        sides: Vector<S, T>,
    ) -> Vector<S, T> {
        let zero = splat::<S, T>(simd, 0);
        let mut falling = [zero; MOST_SORTED];
        for die in 0..most {
            let rolled = splat::<S, T>(simd, die).simd_lt(count);
            let mut sinking = rolled.select(self.fall(simd, chunk, die, sides, rolled), zero);
            for held in &mut falling[..=die as usize] {
                (*held, sinking) = (held.max(sinking), held.min(sinking));
            }
        }
        let (reading, number) =
            self.dice.reading.unwrap_or((Reading::DropLowest, Operand::Number(0)));
        let number = self.page.load(simd, number, chunk).max(zero).min(count);
        let (first, end) = match reading {
            Reading::KeepHighest => (zero, number),
            Reading::KeepLowest => (count - number, count),
            Reading::DropHighest => (number, count),
            Reading::DropLowest | Reading::Count(_) => (zero, count - number),
        };
        let mut total = zero;
        for (face, place) in falling.iter().zip(0..most) {
            let place = splat::<S, T>(simd, place);
            total += (first.simd_le(place) & place.simd_lt(end)).select(*face, zero);
        }
        total
    }

    #[inline(never)]
    fn lane_by_lane(&mut self, chunk: usize) -> Result<T::Array, Trouble> {
        let numbers = self.dice.map(|&operand| self.page.lanes_of(operand, chunk));
        let (mut results, mut falls) = (T::Array::default(), Vec::new());
        for (lane, result) in results.as_mut().iter_mut().enumerate() {
            let hand = Hand {
                bits: Bits::of(self.page).lane(chunk, lane),
                moment: self.moment,
                roll: self.key,
            };
            *result =
                narrowed(hand.roll(&numbers.map(|lanes| lanes.as_ref()[lane].into()), &mut falls))?;
            self.capped |= falls.iter().any(|fall| fall.explosions == limits::EXPLOSIONS);
        }
        Ok(results)
    }
}
