//! Stream compaction: gathers some lanes to the front of a column, and later scatters them back.
//!
//! The lanes are chosen by *marks*: a bitmask for each 64-byte chunk of the column.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i8x64, u8x16, u8x64};

use super::vector::{Chunk, Mask, Vector, Width, splat};

#[inline(always)]
pub fn any_true<S: Simd, T: Width>(simd: S, column: &[Chunk<T>]) -> bool {
    let mut all = splat::<S, T>(simd, 0);
    for chunk in column {
        all |= chunk.load(simd);
    }
    !all.simd_eq(splat::<S, T>(simd, 0)).all_true()
}

/// Sets a bit for each lane that is not 0, and counts them.
#[inline(always)]
pub fn mark_true<S: Simd, T: Width>(simd: S, column: &[Chunk<T>], marks: &mut [u32]) -> usize {
    let mut count = 0;
    for (chunk, mark) in column.iter().zip(marks) {
        *mark = chunk.load(simd).simd_ne(splat::<S, T>(simd, 0)).to_bitmask() as u32;
        count += mark.count_ones() as usize;
    }
    count
}

/// How many of the first `lanes` are marked.
pub fn marked_among<T: Width>(marks: &[u32], lanes: usize) -> usize {
    let whole: u32 = marks[..lanes / T::LANES].iter().map(|mark| mark.count_ones()).sum();
    let part = marks
        .get(lanes / T::LANES)
        .map_or(0, |mark| (mark & ((1 << (lanes % T::LANES)) - 1)).count_ones());
    (whole + part) as usize
}

#[inline(always)]
pub fn mask<S: Simd, T: Width>(simd: S, mark: u32) -> Mask<S, T> {
    Mask::<S, T>::from_bitmask(simd, mark.into())
}

/// How to move the marked lanes of some chunks, worked out once for all their columns.
#[derive(Default)]
pub struct PackPlan {
    marks: Vec<u32>,
    /// If they are few, they are moved one by one, and these are their chunks and lanes.
    few: Vec<(u16, u8)>,
    shuffles: Vec<Shuffle>,
}

/// Whether marked lanes go to the front, or come back from it.
#[derive(Clone, Copy)]
pub enum Direction {
    Gather,
    Spread,
}

/// How to move one chunk's marked lanes: an order of bytes for each quarter of it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Shuffle {
    orders: [[u8; 16]; 4],
    /// The packed position at which each quarter starts, and then the total of marked lanes.
    starts: [u8; 5],
}

impl PackPlan {
    /// Replaces the plan with one for `marks`. `spread` needs `Spread`, and the rest `Gather`.
    #[inline(always)]
    pub fn plan<S: Simd, T: Width>(&mut self, simd: S, marks: &[u32], direction: Direction) {
        self.marks.clear();
        self.marks.extend_from_slice(marks);
        self.few.clear();
        let mut marked = 0;
        for mark in marks {
            marked += mark.count_ones() as usize;
        }
        // Up to an average of two lanes a chunk, moving them one by one is cheaper than shuffling.
        if marked <= 2 * marks.len() {
            self.shuffles.clear();
            for (chunk, &(mut mark)) in marks.iter().enumerate() {
                while mark != 0 {
                    self.few.push((chunk as u16, mark.trailing_zeros() as u8));
                    mark &= mark - 1;
                }
            }
        } else if !has_compress(simd.level()) {
            self.shuffles.resize(marks.len(), Shuffle::default());
            for (shuffle, &mark) in self.shuffles.iter_mut().zip(marks) {
                shuffle.set::<T>(mark, direction);
            }
        }
    }

    /// The value of the marked lanes, if they all hold the same one, such as the day's number.
    #[inline(always)]
    pub fn shared<S: Simd, T: Width>(&self, simd: S, column: &[Chunk<T>]) -> Option<Vector<S, T>> {
        let first = self.marks.iter().position(|&mark| mark != 0)?;
        let lane = T::lane(&column[first], self.marks[first].trailing_zeros() as u8);
        let shared = Vector::<S, T>::splat(simd, lane.get());
        for (chunk, &mark) in column.iter().zip(&self.marks) {
            if mark & !chunk.load(simd).simd_eq(shared).to_bitmask() as u32 != 0 {
                return None;
            }
        }
        Some(shared)
    }

    /// Fills `to` with the marked lanes, and pads it with copies of the last, so that padding can
    /// overflow or break a rule only if a real lane does. At least one lane must be marked, and
    /// `buffer` must be two chunks longer than `from`.
    #[inline(always)]
    pub fn pack<S: Simd, T: Width>(
        &self,
        simd: S,
        from: &[Chunk<T>],
        buffer: &mut [T],
        to: &[Chunk<T>],
    ) {
        let filled = self.gather(simd, from, buffer);
        Vector::<S, T>::splat(simd, buffer[filled - 1])
            .store_slice(&mut buffer[filled..][..T::LANES]);
        refill(simd, buffer, to);
    }

    /// Writes the marked lanes at the start of `buffer`, and counts them. Junk may follow them.
    #[inline(always)]
    pub fn gather<S: Simd, T: Width>(&self, simd: S, from: &[Chunk<T>], buffer: &mut [T]) -> usize {
        let mut filled = self.few.len();
        if filled > 0 {
            for (packed, &(chunk, lane)) in buffer.iter_mut().zip(&self.few) {
                *packed = T::lane(&from[usize::from(chunk)], lane).get();
            }
        } else if has_compress(simd.level()) {
            for (chunk, &mark) in from.iter().zip(&self.marks) {
                let packed = chunk.load(simd).compress(mask::<S, T>(simd, mark));
                packed.store_slice(&mut buffer[filled..][..T::LANES]);
                filled += mark.count_ones() as usize;
            }
        } else {
            for (chunk, Shuffle { orders, starts }) in from.iter().zip(&self.shuffles) {
                let order = u8x64::from_slice(simd, orders.as_flattened());
                let (a, b) = chunk.load(simd).to_bytes().swizzle_dyn_within_blocks(order).split();
                let room = &mut buffer[filled..][..2 * T::LANES];
                for (quarter, start) in
                    [a.split().0, a.split().1, b.split().0, b.split().1].into_iter().zip(starts)
                {
                    let room = &mut room[usize::from(*start) % T::LANES..][..T::LANES / 4];
                    T::Quarter::<S>::from_bytes(quarter).store_slice(room);
                }
                filled += usize::from(starts[4]);
            }
        }
        filled
    }

    /// Fills the marked lanes of `to` from `buffer`, and the others from `otherwise`. At least one
    /// lane must be marked.
    #[inline(always)]
    pub fn spread<S: Simd, T: Width>(
        &self,
        simd: S,
        buffer: &[T],
        otherwise: &[Chunk<T>],
        to: &[Chunk<T>],
    ) {
        let (both, mut taken) = (to.iter().zip(otherwise), 0);
        if !self.few.is_empty() {
            if !std::ptr::eq(to, otherwise) {
                both.for_each(|(target, old)| target.0.set(old.0.get()));
            }
            for (&packed, &(chunk, lane)) in buffer.iter().zip(&self.few) {
                T::lane(&to[usize::from(chunk)], lane).set(packed);
            }
        } else if has_compress(simd.level()) {
            for ((target, old), &mark) in both.zip(&self.marks) {
                let next = Vector::<S, T>::from_slice(simd, &buffer[taken..][..T::LANES]);
                target.store::<S>(next.expand_merge(mask::<S, T>(simd, mark), old.load(simd)));
                taken += mark.count_ones() as usize;
            }
        } else {
            for ((target, old), Shuffle { orders, starts }) in both.zip(&self.shuffles) {
                let (next, mut quarters) =
                    (&buffer[taken..][..2 * T::LANES], [u8x16::splat(simd, 0); 4]);
                for (quarter, start) in quarters.iter_mut().zip(starts) {
                    let lanes = &next[usize::from(*start) % T::LANES..][..T::LANES / 4];
                    *quarter = T::Quarter::<S>::from_slice(simd, lanes).to_bytes();
                }
                let ([a, b, c, d], order) =
                    (quarters, u8x64::from_slice(simd, orders.as_flattened()));
                let spread = a.combine(b).combine(c.combine(d)).swizzle_dyn_within_blocks(order);
                let is_marked =
                    order.bitcast::<i8x64<S>>().simd_lt(i8x64::splat(simd, UNMARKED as i8));
                let merged = is_marked.select(spread, old.load(simd).to_bytes());
                target.store::<S>(Vector::<S, T>::from_bytes(merged));
                taken += usize::from(starts[4]);
            }
        }
    }
}

/// Marks the lanes of a chunk that `mark` does not.
pub fn flipped<T: Width>(mark: u32) -> u32 {
    mark ^ (u32::MAX >> (32 - T::LANES))
}

/// Fills a column from lanes that lie end to end: the reverse of [`flatten`].
#[inline(always)]
pub fn refill<S: Simd, T: Width>(simd: S, buffer: &[T], column: &[Chunk<T>]) {
    for (target, lanes) in column.iter().zip(buffer.chunks_exact(T::LANES)) {
        target.store::<S>(Vector::<S, T>::from_slice(simd, lanes));
    }
}

/// Lays a column's lanes end to end.
#[inline(always)]
pub fn flatten<S: Simd, T: Width>(simd: S, column: &[Chunk<T>], buffer: &mut [T]) {
    for (chunk, lanes) in column.iter().zip(buffer.chunks_exact_mut(T::LANES)) {
        chunk.load(simd).store_slice(lanes);
    }
}

/// Whether one instruction packs a chunk, as in AVX-512. If not, each quarter takes a shuffle.
#[inline(always)]
pub fn has_compress(level: Level) -> bool {
    #[cfg(target_arch = "x86_64")]
    if level.as_avx512().is_some() {
        return true;
    }
    let _ = level;
    false
}

/// In a shuffle that spreads, this stands for a byte of an unmarked lane.
const UNMARKED: u8 = 16;

/// The shuffle for each direction and each 8-bit mask, for lanes of this many `bytes`.
const fn orders(bytes: usize) -> [[[u8; 16]; 256]; 2] {
    let (mut all, mut each) = ([[[0; 16]; 256], [[UNMARKED; 16]; 256]], 0);
    while each < 256 * 16 {
        let (marks, byte) = (each / 16, each % 16);
        if marks >> (byte / bytes) & 1 == 1 {
            let packed =
                (marks & ((1 << (byte / bytes)) - 1)).count_ones() as usize * bytes + byte % bytes;
            all[Direction::Gather as usize][marks][packed] = byte as u8;
            all[Direction::Spread as usize][marks][byte] = packed as u8;
        }
        each += 1;
    }
    all
}

impl Shuffle {
    #[inline(always)]
    fn set<T: Width>(&mut self, mark: u32, direction: Direction) {
        static ORDERS: [[[[u8; 16]; 256]; 2]; 2] = [orders(2), orders(4)];
        let mut start = 0;
        for quarter in 0..4 {
            let marks = mark as usize >> (quarter * T::LANES / 4) & ((1 << (T::LANES / 4)) - 1);
            start += marks.count_ones() as u8;
            self.orders[quarter] = ORDERS[size_of::<T>() / 4][direction as usize][marks];
            self.starts[quarter + 1] = start;
        }
    }
}
