//! The steps that roll. They follow `engine::dice`, and hand it whatever is rare.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::arithmetic::{copy, largest_size, narrowed};
use super::entries::{Entries, with_entries};
use super::product::{high_product, reread};
use super::tape::{Column, Operand, Table};
use super::trouble::Trouble;
use super::vector::{Chunk, Mask, PAGE, Page, Source, Vector, Width, fill, splat, with_sources};
use crate::compile::key::Key;
use crate::engine::dice::{self, Hand, SMALL_DIE, Throw, throw_key};
use crate::language::arithmetic::Comparison;
use crate::language::limits;
use crate::language::syntax::{Dice, Faces, Reading};

/// The bits of a page's trajectories.
#[derive(Clone, Copy)]
pub struct Bits<'a, T: Width>([&'a [Chunk<T>]; 4]);

/// One throw of one die, ready for any chunk.
///
/// It works on 16-bit halves at either width: the upper half of a 32-bit lane is 0 throughout.
#[derive(Clone, Copy)]
pub struct Thrower<S: Simd> {
    key: Key,
    quarters: [u16x32<S>; 4],
}

#[inline(always)]
fn halves<S: Simd, T: Width>(simd: S, number: u64) -> u16x32<S> {
    splat::<S, T>(simd, (number & 0xffff) as i32).bitcast()
}

impl<S: Simd> Thrower<S> {
    #[inline(always)]
    pub fn new<T: Width>(simd: S, moment: Key, throw: u64) -> Self {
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

    #[inline(always)]
    fn words<T: Width>(&self, simd: S, bits: &Bits<T>, chunk: usize) -> u16x32<S> {
        let (a, b) = (self.quarter(simd, bits, chunk, 0), self.quarter(simd, bits, chunk, 1));
        let (c, d) = (self.quarter(simd, bits, chunk, 2), self.quarter(simd, bits, chunk, 3));
        high_product(a, b) ^ (a * b) ^ high_product(c, d) ^ (c * d)
    }

    /// Faces counted from 0. A product whose low half is under `doubt` may need rejecting.
    #[inline(always)]
    pub fn faces<T: Width>(
        &self,
        simd: S,
        bits: &Bits<T>,
        chunk: usize,
        sides: Vector<S, T>,
        doubt: Vector<S, T>,
    ) -> Vector<S, T> {
        let words = self.words(simd, bits, chunk);
        let sizes: u16x32<S> = sides.bitcast();
        let faces: Vector<S, T> = high_product(words, sizes).bitcast();
        let sure = (words * sizes).simd_ge(doubt.bitcast::<u16x32<S>>());
        if !sure.all_true() {
            return Vector::<S, T>::load_array(
                simd,
                bits.settle(
                    chunk,
                    self.key,
                    sides.to_array(),
                    faces.to_array(),
                    (!sure).to_bitmask(),
                ),
            );
        }
        faces
    }

    /// Faces counted from 1, for every chunk of a page.
    #[inline(always)]
    fn down_page<T: Width>(
        &self,
        simd: S,
        page: &Page<T>,
        sides: Operand,
        fallen: &mut [Vector<S, T>],
    ) {
        let (bits, one) = (Bits::of(page), splat::<S, T>(simd, 1));
        match sides {
            Operand::Number(sides) => {
                let (doubt, sides) = (doubt::<S, T>(simd, sides.max(1)), Cell::new(sides.max(1)));
                let sides = reread(&sides);
                for (chunk, fallen) in fallen[..page.chunks].iter_mut().enumerate() {
                    let sides = splat::<S, T>(simd, sides.get());
                    *fallen = self.faces(simd, &bits, chunk, sides, doubt) + one;
                }
            }
            Operand::Column(sides) => {
                for (chunk, (fallen, sides)) in
                    fallen.iter_mut().zip(page.column(sides)).enumerate()
                {
                    let sides = sides.load(simd).max(one);
                    *fallen = self.faces(simd, &bits, chunk, sides, sides) + one;
                }
            }
        }
    }
}

impl<'a, T: Width> Bits<'a, T> {
    #[inline(always)]
    pub fn of(page: &Page<'a, T>) -> Self {
        let [a, b, c, d] = Column::keys();
        Bits([page.column(a), page.column(b), page.column(c), page.column(d)])
    }

    pub fn lane(self, chunk: usize, lane: usize) -> u64 {
        self.0.iter().rev().fold(0, |bits, quarter| {
            bits << 16 | u64::from(quarter[chunk].0.get().as_ref()[lane].into() as u16)
        })
    }

    #[cold]
    #[inline(never)]
    fn settle(
        self,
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

/// How many of the 65,536 products a die must reject. A table spares each step a division.
#[inline(always)]
fn doubt<S: Simd, T: Width>(simd: S, sides: i32) -> Vector<S, T> {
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
                thrower.faces(simd, &bits, chunk, sides, doubt) + (plus.at(chunk) + one)
            });
        }
    });
}

/// A die that takes two words. The one product in 65,536 that may need rejecting is thrown alone.
#[inline(always)]
pub fn large_die<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    (moment, throw): (Key, u64),
    sides: i32,
    plus: Operand,
) {
    let (bits, first) = (Bits::of(page), Thrower::new::<T>(simd, moment, throw));
    let (second, one) = (Thrower::new::<T>(simd, first.key, 1), splat::<S, T>(simd, 1));
    let size = Cell::new(sides);
    for (chunk, target) in page.column(to).iter().enumerate() {
        let (high, low) = (first.words(simd, &bits, chunk), second.words(simd, &bits, chunk));
        let (mut faces, is_doubtful);
        if T::LARGEST < i32::MAX {
            let sizes = u16x32::splat(simd, reread(&size).get() as u16);
            let middle = high * sizes + high_product(low, sizes);
            let carry =
                middle.simd_lt(high * sizes).select(u16x32::splat(simd, 1), u16x32::splat(simd, 0));
            faces = (high_product(high, sizes) + carry).bitcast::<Vector<S, T>>().to_array();
            is_doubtful = middle.simd_eq(u16x32::splat(simd, 0)).any_true();
        } else {
            let words = high.bitcast::<Vector<S, T>>() << 16 | low.bitcast::<Vector<S, T>>();
            let (rejected, mut least) = (((1_u64 << 32) % sides as u64) as u32, u32::MAX);
            faces = words.to_array();
            for face in faces.as_mut() {
                let product = u64::from((*face).into() as u32) * sides as u64;
                (*face, least) = (T::wrap((product >> 32) as i32), least.min(product as u32));
            }
            is_doubtful = least < rejected;
        }
        if is_doubtful {
            let every_lane = if T::LARGEST < i32::MAX { u32::MAX } else { 0x5555_5555 };
            faces = bits.settle(
                chunk,
                first.key,
                splat::<S, T>(simd, sides).to_array(),
                faces,
                every_lane.into(),
            );
        }
        target.store::<S>(
            Vector::<S, T>::load_array(simd, faces) + one + page.load(simd, plus, chunk),
        );
    }
}

const MOST_KEPT: usize = 4;

/// Which dice of a handful are added up.
pub struct Kept {
    /// 0 for all.
    pub count: usize,
    pub are_lowest: bool,
}

impl Kept {
    /// None for a roll that is more than a [`handful`].
    pub fn of(dice: &Dice<Operand>) -> Option<Self> {
        let (count, are_lowest) = match (dice.reading, dice.count) {
            (None | Some((Reading::Count(_), _)), _) => (0, false),
            (Some((Reading::KeepHighest, Operand::Number(kept @ 1..))), _) => (kept, false),
            (Some((Reading::KeepLowest, Operand::Number(kept @ 1..))), _) => (kept, true),
            (
                Some((Reading::DropLowest, Operand::Number(dropped @ 0..))),
                Operand::Number(count),
            ) if count > dropped => (count - dropped, false),
            _ => return None,
        };
        let is_plain = dice.faces == Faces::Numbered
            && dice.reroll.is_none()
            && dice.explode.is_none()
            && dice.min.or(dice.max).is_none();
        (is_plain && count as usize <= MOST_KEPT)
            .then_some(Kept { count: count as usize, are_lowest })
    }
}

/// Any number of plain dice, summed, counted, or with the best or worst few kept. It throws each die
/// down the whole page. False, with nothing done, for any other roll.
#[inline(always)]
pub fn handful<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    (moment, key): (Key, Key),
    dice: &Dice<Operand>,
) -> bool {
    let (most, top) = (largest_size(simd, page, dice.count), largest_size(simd, page, dice.sides));
    let Some(Kept { count: kept, are_lowest: keeps_lowest }) = Kept::of(dice) else { return false };
    if top > SMALL_DIE.into() || most * top > T::LARGEST.into() {
        return false;
    }
    let (zero, one) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, 1));
    // The lowest are the highest when counted down from above the top face. 0 is no die at all.
    let (above, mut held) = (splat::<S, T>(simd, SMALL_DIE + 1), [[zero; PAGE]; MOST_KEPT]);
    let mut fallen = [zero; PAGE];
    let (fallen, count) = (&mut fallen[..page.chunks], dice.count);
    for die in 0..most as i32 {
        let thrower = Thrower::new::<T>(simd, moment, throw_key(key, die, Throw::First));
        thrower.down_page(simd, page, dice.sides, fallen);
        match dice.reading {
            Some((Reading::Count(test), target)) => {
                for (chunk, fallen) in fallen.iter_mut().enumerate() {
                    let target = page.load(simd, target, chunk);
                    *fallen = compare::<S, T>(test, *fallen, target).select(one, zero);
                }
            }
            _ if keeps_lowest => {
                for fallen in fallen.iter_mut() {
                    *fallen = above - *fallen;
                }
            }
            _ => {}
        }
        let (die, [best, lesser @ ..]) = (splat::<S, T>(simd, die), &mut held);
        with_sources!(simd, page, [count], {
            for (chunk, (held, fallen)) in best.iter_mut().zip(fallen.iter_mut()).enumerate() {
                let worth = die.simd_lt(count.at(chunk)).select(*fallen, zero);
                match kept {
                    0 => *held += worth,
                    1 => *held = held.max(worth),
                    _ => (*held, *fallen) = (held.max(worth), held.min(worth)),
                }
            }
        });
        for place in &mut lesser[..kept.max(1) - 1] {
            for (held, sinking) in place.iter_mut().zip(fallen.iter_mut()) {
                (*held, *sinking) = (held.max(*sinking), held.min(*sinking));
            }
        }
    }
    for (chunk, target) in page.column(to).iter().enumerate() {
        let mut total = zero;
        for place in &held[..kept.max(1)] {
            total += if keeps_lowest {
                place[chunk].simd_eq(zero).select(zero, above - place[chunk])
            } else {
                place[chunk]
            };
        }
        target.store::<S>(total);
    }
    true
}

#[inline(always)]
pub fn pool<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    totals: &[(Column, Table)],
    (moment, key): (Key, Key),
    count: Operand,
) -> Result<(), Trouble> {
    let faces = totals.first().map_or(1, |(_, table)| table.entries.len());
    let most = largest_size(simd, page, count).min(limits::DICE.into());
    let largest = totals.iter().map(|(_, table)| i64::from(table.size)).max();
    if faces > SMALL_DIE as usize || most * largest.unwrap_or(0) > T::LARGEST.into() {
        return pool_lane_by_lane(page, totals, (moment, key), count);
    }
    for (to, _) in totals {
        copy(simd, page, *to, Operand::Number(0));
    }
    let (one, sides) = (splat::<S, T>(simd, 1), Operand::Number(faces as i32));
    let mut fallen = [one; PAGE];
    for die in 0..most as i32 {
        let thrower = Thrower::new::<T>(simd, moment, throw_key(key, die, Throw::First));
        thrower.down_page(simd, page, sides, &mut fallen);
        let die = splat::<S, T>(simd, die);
        for (to, table) in totals {
            with_entries!(simd, table, |entries| {
                for (chunk, (total, fallen)) in page.column(*to).iter().zip(&fallen).enumerate() {
                    let (so_far, shown) =
                        (total.load(simd), Entries::<S, T>::at(entries, *fallen - one));
                    total.store::<S>(
                        die.simd_lt(page.load(simd, count, chunk)).select(so_far + shown, so_far),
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
