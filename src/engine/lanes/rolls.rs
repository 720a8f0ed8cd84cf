//! The interpreter's common dice steps: `engine::dice` in SIMD. Rare cases fall back on it.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::arithmetic::{copy, largest_abs, narrowed};
use super::bailout::Bailout;
use super::lookup::{Entries, with_entries};
use super::mul_high::{mul_high, reread};
use super::tape::{Column, Operand, Table};
use super::vector::{Chunk, Mask, PAGE, Page, Source, Vector, Width, fill, splat, with_sources};
use crate::compile::key::Key;
use crate::engine::dice::{self, Roller, SMALL_DIE, Throw, throw_key};
use crate::language::arithmetic::Comparison;
use crate::language::limits;
use crate::language::syntax::{Dice, DiceScoring, Faces};

/// The random bits of a page's trajectories.
#[derive(Clone, Copy)]
pub struct RandomBits<'a, T: Width>([&'a [Chunk<T>]; 4]);

/// One throw of one die, ready for any chunk.
///
/// It works on 16-bit numbers at either width: the upper half of a 32-bit lane is 0 throughout.
#[derive(Clone, Copy)]
pub struct Thrower<S: Simd> {
    key: Key,
    quarters: [u16x32<S>; 4],
}

#[inline(always)]
fn splat_low_16<S: Simd, T: Width>(simd: S, number: u64) -> u16x32<S> {
    splat::<S, T>(simd, (number & 0xffff) as i32).bitcast()
}

impl<S: Simd> Thrower<S> {
    #[inline(always)]
    pub fn new<T: Width>(simd: S, key: Key) -> Self {
        let quarters = [
            splat_low_16::<S, T>(simd, key.0),
            splat_low_16::<S, T>(simd, key.0 >> 16),
            splat_low_16::<S, T>(simd, key.0 >> 32),
            splat_low_16::<S, T>(simd, key.0 >> 48),
        ];
        Thrower { key, quarters }
    }

    #[inline(always)]
    fn keyed<T: Width>(
        &self,
        simd: S,
        bits: &RandomBits<T>,
        chunk: usize,
        index: usize,
    ) -> u16x32<S> {
        bits.0[index][chunk].load(simd).bitcast::<u16x32<S>>() ^ self.quarters[index]
    }

    /// A random 16-bit *word* for each lane, as `dice::word` gives.
    #[inline(always)]
    fn words<T: Width>(&self, simd: S, bits: &RandomBits<T>, chunk: usize) -> u16x32<S> {
        let (a, b) = (self.keyed(simd, bits, chunk, 0), self.keyed(simd, bits, chunk, 1));
        let (c, d) = (self.keyed(simd, bits, chunk, 2), self.keyed(simd, bits, chunk, 3));
        mul_high(a, b) ^ (a * b) ^ mul_high(c, d) ^ (c * d)
    }

    /// Faces counted from 0, by Lemire's method. A lane is redone in scalar code if the low half of
    /// `word * sides` is under `threshold`: the [`rejection_threshold`], or any overestimate.
    #[inline(always)]
    pub fn faces<T: Width>(
        &self,
        simd: S,
        bits: &RandomBits<T>,
        chunk: usize,
        sides: Vector<S, T>,
        threshold: Vector<S, T>,
    ) -> Vector<S, T> {
        let words = self.words(simd, bits, chunk);
        let sizes: u16x32<S> = sides.bitcast();
        let faces: Vector<S, T> = mul_high(words, sizes).bitcast();
        let accepted = (words * sizes).simd_ge(threshold.bitcast::<u16x32<S>>());
        if !accepted.all_true() {
            let (sides, suspects) = (sides.to_array(), (!accepted).to_bitmask());
            let redone = bits.redo_rejected(chunk, self.key, sides, faces.to_array(), suspects);
            return Vector::<S, T>::load_array(simd, redone);
        }
        faces
    }

    /// Faces counted from 1, for every chunk of a page.
    #[inline(always)]
    fn throw_page<T: Width>(
        &self,
        simd: S,
        page: &Page<T>,
        sides: Operand,
        thrown: &mut [Vector<S, T>],
    ) {
        let (bits, one) = (RandomBits::of(page), splat::<S, T>(simd, 1));
        match sides {
            Operand::Number(sides) => {
                let (threshold, sides) =
                    (rejection_threshold::<S, T>(simd, sides.max(1)), Cell::new(sides.max(1)));
                let sides = reread(&sides);
                for (chunk, thrown) in thrown[..page.chunks].iter_mut().enumerate() {
                    let sides = splat::<S, T>(simd, sides.get());
                    *thrown = self.faces(simd, &bits, chunk, sides, threshold) + one;
                }
            }
            Operand::Column(sides) => {
                for (chunk, (thrown, sides)) in
                    thrown.iter_mut().zip(page.column(sides)).enumerate()
                {
                    let sides = sides.load(simd).max(one);
                    *thrown = self.faces(simd, &bits, chunk, sides, sides) + one;
                }
            }
        }
    }
}

impl<'a, T: Width> RandomBits<'a, T> {
    #[inline(always)]
    pub fn of(page: &Page<'a, T>) -> Self {
        let [a, b, c, d] = Column::random_bits();
        RandomBits([page.column(a), page.column(b), page.column(c), page.column(d)])
    }

    pub fn lane(self, chunk: usize, lane: usize) -> u64 {
        self.0.iter().rev().fold(0, |bits, quarter| {
            bits << 16 | u64::from(quarter[chunk].0.get().as_ref()[lane].into() as u16)
        })
    }

    /// Works out the suspect lanes' faces in scalar code. The mask has a bit for each 16 bits.
    #[cold]
    #[inline(never)]
    fn redo_rejected(
        self,
        chunk: usize,
        key: Key,
        sides: T::Array,
        mut faces: T::Array,
        mut suspect_halves: u64,
    ) -> T::Array {
        while suspect_halves != 0 {
            let lane = suspect_halves.trailing_zeros() as usize * T::LANES / 32;
            faces.as_mut()[lane] =
                T::wrap(dice::face(self.lane(chunk, lane), key, sides.as_ref()[lane].into()) - 1);
            suspect_halves &= suspect_halves - 1;
        }
        faces
    }
}

/// How many of the 65,536 random words a fair die must reject. The table saves a division.
#[inline(always)]
fn rejection_threshold<S: Simd, T: Width>(simd: S, sides: i32) -> Vector<S, T> {
    static REJECTED: [u16; SMALL_DIE as usize + 1] = {
        let (mut all, mut sides) = ([0; _], 1);
        while sides < all.len() {
            all[sides] = (0x1_0000 % sides) as u16;
            sides += 1;
        }
        all
    };
    splat::<S, T>(simd, REJECTED[sides as usize].into())
}

/// Sets `to` to the sum of `plus` and one die, of at most [`SMALL_DIE`] sides.
#[inline(always)]
pub fn die<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    key: Key,
    sides: i32,
    plus: Operand,
) {
    let (bits, thrower) = (RandomBits::of(page), Thrower::new::<T>(simd, key));
    let (threshold, one) = (rejection_threshold::<S, T>(simd, sides), splat::<S, T>(simd, 1));
    let (shift, never_rejects) = (16 - sides.ilog2(), sides > 1 && sides.count_ones() == 1);
    let sides = Cell::new(sides);
    let sides = reread(&sides);
    with_sources!(simd, page, [plus], {
        if never_rejects {
            fill!(page, to, |chunk| {
                let faces = thrower.words(simd, &bits, chunk) >> shift;
                faces.bitcast::<Vector<S, T>>() + (plus.at(chunk) + one)
            });
        } else {
            fill!(page, to, |chunk| {
                let sides = splat::<S, T>(simd, sides.get());
                thrower.faces(simd, &bits, chunk, sides, threshold) + (plus.at(chunk) + one)
            });
        }
    });
}

/// As [`die`], for one so large that it takes two random words. In the rare case that a lane may
/// need rejecting, its chunk is thrown again in scalar code.
#[inline(always)]
pub fn large_die<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    key: Key,
    sides: i32,
    plus: Operand,
) {
    let (bits, first) = (RandomBits::of(page), Thrower::new::<T>(simd, key));
    let (second, one) = (Thrower::new::<T>(simd, key.with(1)), splat::<S, T>(simd, 1));
    let size = Cell::new(sides);
    for (chunk, target) in page.column(to).iter().enumerate() {
        let (high, low) = (first.words(simd, &bits, chunk), second.words(simd, &bits, chunk));
        let (mut faces, may_reject);
        // Narrow lanes put the 48-bit product together from 16-bit parts. Its top is the face.
        if T::LARGEST < i32::MAX {
            let sizes = u16x32::splat(simd, reread(&size).get() as u16);
            let middle = high * sizes + mul_high(low, sizes);
            let carry =
                middle.simd_lt(high * sizes).select(u16x32::splat(simd, 1), u16x32::splat(simd, 0));
            faces = (mul_high(high, sizes) + carry).bitcast::<Vector<S, T>>().to_array();
            may_reject = middle.simd_eq(u16x32::splat(simd, 0)).any_true();
        } else {
            let words = high.bitcast::<Vector<S, T>>() << 16 | low.bitcast::<Vector<S, T>>();
            let (rejected, mut least) = (((1_u64 << 32) % sides as u64) as u32, u32::MAX);
            faces = words.to_array();
            for face in faces.as_mut() {
                let product = u64::from((*face).into() as u32) * sides as u64;
                (*face, least) = (T::wrap((product >> 32) as i32), least.min(product as u32));
            }
            may_reject = least < rejected;
        }
        if may_reject {
            // The mask has a bit for each 16-bit half, so a 32-bit lane needs every other one.
            let every_lane = if T::LARGEST < i32::MAX { u32::MAX } else { 0x5555_5555 };
            let sides = splat::<S, T>(simd, sides).to_array();
            faces = bits.redo_rejected(chunk, key, sides, faces, every_lane.into());
        }
        let faces = Vector::<S, T>::load_array(simd, faces);
        target.store::<S>(faces + one + page.load(simd, plus, chunk));
    }
}

/// The most dice that a [`simple_roll`] can keep, unless it keeps them all.
const MOST_KEPT: usize = 4;

/// Which dice of a [`simple_roll`] are added up.
pub struct Kept {
    /// 0 for all.
    pub count: usize,
    pub are_lowest: bool,
}

impl Kept {
    /// None for a roll that [`simple_roll`] cannot do.
    pub fn of(dice: &Dice<Operand>) -> Option<Self> {
        let (count, are_lowest) = match (dice.reading, dice.count) {
            (None | Some((DiceScoring::Count(_), _)), _) => (0, false),
            (Some((DiceScoring::KeepHighest, Operand::Number(kept @ 1..))), _) => (kept, false),
            (Some((DiceScoring::KeepLowest, Operand::Number(kept @ 1..))), _) => (kept, true),
            (
                Some((DiceScoring::DropLowest, Operand::Number(dropped @ 0..))),
                Operand::Number(count),
            ) if count > dropped => (count - dropped, false),
            _ => return None,
        };
        let is_ordinary = dice.faces == Faces::Numbered
            && dice.reroll.is_none()
            && dice.explode.is_none()
            && dice.min.or(dice.max).is_none();
        (is_ordinary && count as usize <= MOST_KEPT)
            .then_some(Kept { count: count as usize, are_lowest })
    }
}

/// Rolls any number of ordinary dice: summed, counted, or with the best or worst few kept. False,
/// with nothing done, for any other roll, or if the dice are large or their sum could overflow.
#[inline(always)]
pub fn simple_roll<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    (day_key, key): (Key, Key),
    dice: &Dice<Operand>,
) -> bool {
    let (most_dice, most_sides) =
        (largest_abs(simd, page, dice.count), largest_abs(simd, page, dice.sides));
    let Some(Kept { count: kept, are_lowest: keeps_lowest }) = Kept::of(dice) else { return false };
    if most_sides > SMALL_DIE.into() || most_dice * most_sides > T::LARGEST.into() {
        return false;
    }
    let (zero, one) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, 1));
    // To keep the lowest, faces are flipped and the highest kept. 0 stands for no die.
    let (past_highest, mut kept_dice) =
        (splat::<S, T>(simd, SMALL_DIE + 1), [[zero; PAGE]; MOST_KEPT]);
    let mut thrown = [zero; PAGE];
    let (thrown, count) = (&mut thrown[..page.chunks], dice.count);
    for die in 0..most_dice as i32 {
        let thrower = Thrower::new::<T>(simd, day_key.with(throw_key(key, die, Throw::First)));
        thrower.throw_page(simd, page, dice.sides, thrown);
        match dice.reading {
            Some((DiceScoring::Count(test), target)) => {
                for (chunk, thrown) in thrown.iter_mut().enumerate() {
                    let target = page.load(simd, target, chunk);
                    *thrown = compare::<S, T>(test, *thrown, target).select(one, zero);
                }
            }
            _ if keeps_lowest => {
                for thrown in thrown.iter_mut() {
                    *thrown = past_highest - *thrown;
                }
            }
            _ => {}
        }
        let (die, [best, lesser @ ..]) = (splat::<S, T>(simd, die), &mut kept_dice);
        with_sources!(simd, page, [count], {
            for (chunk, (best, thrown)) in best.iter_mut().zip(thrown.iter_mut()).enumerate() {
                let worth = die.simd_lt(count.at(chunk)).select(*thrown, zero);
                match kept {
                    0 => *best += worth,
                    1 => *best = best.max(worth),
                    _ => (*best, *thrown) = (best.max(worth), best.min(worth)),
                }
            }
        });
        // This is an insertion sort: each place keeps the higher die and passes the lower on.
        for place in &mut lesser[..kept.max(1) - 1] {
            for (held, sinking) in place.iter_mut().zip(thrown.iter_mut()) {
                (*held, *sinking) = (held.max(*sinking), held.min(*sinking));
            }
        }
    }
    for (chunk, target) in page.column(to).iter().enumerate() {
        let mut total = zero;
        for place in &kept_dice[..kept.max(1)] {
            total += if keeps_lowest {
                place[chunk].simd_eq(zero).select(zero, past_highest - place[chunk])
            } else {
                place[chunk]
            };
        }
        target.store::<S>(total);
    }
    true
}

/// Throws `count` custom dice. Each of `totals` is a symbol's column, and its amount on each face.
#[inline(always)]
pub fn pool<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    totals: &[(Column, Table)],
    (day_key, key): (Key, Key),
    count: Operand,
) -> Result<(), Bailout> {
    let faces = totals.first().map_or(1, |(_, table)| table.entries.len());
    let most_dice = largest_abs(simd, page, count).min(limits::DICE.into());
    let largest = totals.iter().map(|(_, table)| i64::from(table.largest_abs)).max();
    if faces > SMALL_DIE as usize || most_dice * largest.unwrap_or(0) > T::LARGEST.into() {
        return pool_lane_by_lane(page, totals, (day_key, key), count);
    }
    for (to, _) in totals {
        copy(simd, page, *to, Operand::Number(0));
    }
    let (one, sides) = (splat::<S, T>(simd, 1), Operand::Number(faces as i32));
    let mut thrown = [one; PAGE];
    for die in 0..most_dice as i32 {
        let thrower = Thrower::new::<T>(simd, day_key.with(throw_key(key, die, Throw::First)));
        thrower.throw_page(simd, page, sides, &mut thrown);
        let die = splat::<S, T>(simd, die);
        for (to, table) in totals {
            with_entries!(simd, table, |entries| {
                for (chunk, (total, thrown)) in page.column(*to).iter().zip(&thrown).enumerate() {
                    let (so_far, shown) =
                        (total.load(simd), Entries::<S, T>::at(entries, *thrown - one));
                    let is_thrown = die.simd_lt(page.load(simd, count, chunk));
                    total.store::<S>(is_thrown.select(so_far + shown, so_far));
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
    (day_key, roll): (Key, Key),
    count: Operand,
) -> Result<(), Bailout> {
    for (to, table) in totals {
        for (chunk, target) in page.column(*to).iter().enumerate() {
            let mut lanes = page.lanes_of(count, chunk);
            for (lane, result) in lanes.as_mut().iter_mut().enumerate() {
                let roller = Roller { bits: RandomBits::of(page).lane(chunk, lane), day_key, roll };
                let faces = roller.custom_faces((*result).into(), table.entries.len());
                *result = narrowed(faces.map(|face| i64::from(table.entries[face])).sum())?;
            }
            target.0.set(lanes);
        }
    }
    Ok(())
}

#[inline(always)]
pub fn compare<S: Simd, T: Width>(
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
