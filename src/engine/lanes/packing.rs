//! Moves the lanes that are still at work together, and later back to their places.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16};

use super::vector::{Chunk, Mask, Source, Vector, Width, splat};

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

/// Fills `to` with the marked lanes, at least one, and then copies of the last of them: a copy
/// can fail only where a real trajectory does. `buffer` has room for a chunk more than `from`.
#[inline(always)]
pub fn pack<S: Simd, T: Width>(
    simd: S,
    from: &[Chunk<T>],
    marks: &[u32],
    buffer: &mut [T],
    to: &[Chunk<T>],
) {
    let filled = append(simd, from, marks, true, buffer);
    Vector::<S, T>::splat(simd, buffer[filled - 1]).store_slice(&mut buffer[filled..][..T::LANES]);
    refill(simd, buffer, to);
}

/// Moves the marked lanes before the others.
#[inline(always)]
pub fn partition<S: Simd, T: Width>(simd: S, column: &[Chunk<T>], marks: &[u32], buffer: &mut [T]) {
    let filled = append(simd, column, marks, true, buffer);
    append(simd, column, marks, false, &mut buffer[filled..]);
    refill(simd, buffer, column);
}

/// Writes the lanes whose mark is `wanted` end to end, and counts them.
#[inline(always)]
fn append<S: Simd, T: Width>(
    simd: S,
    from: &[Chunk<T>],
    marks: &[u32],
    wanted: bool,
    buffer: &mut [T],
) -> usize {
    let mut filled = 0;
    for (chunk, &mark) in from.iter().zip(marks) {
        let mark = if wanted { mark } else { flipped::<T>(mark) };
        if packs_in_one(simd.level()) {
            chunk
                .load(simd)
                .compress(mask::<S, T>(simd, mark))
                .store_slice(&mut buffer[filled..][..T::LANES]);
            filled += mark.count_ones() as usize;
            continue;
        }
        let ((a, b), lanes) = (chunk.load(simd).to_bytes().split(), T::LANES / 4);
        let (quarters, room) = (
            [a.split().0, a.split().1, b.split().0, b.split().1],
            &mut buffer[filled..][..T::LANES],
        );
        let mut used = 0;
        for (place, quarter) in quarters.into_iter().enumerate() {
            let (moved, count) = shuffled::<S, T>(simd, quarter, mark >> (place * lanes), GATHER);
            T::Quarter::<S>::from_bytes(moved).store_slice(&mut room[used..][..lanes]);
            used += count;
        }
        filled += used;
    }
    filled
}

pub fn flipped<T: Width>(mark: u32) -> u32 {
    mark ^ (u32::MAX >> (32 - T::LANES))
}

#[inline(always)]
fn refill<S: Simd, T: Width>(simd: S, buffer: &[T], column: &[Chunk<T>]) {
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

/// Spreads `packed` over the marked lanes of `to`, and takes the others from `otherwise`.
#[inline(always)]
pub fn unpack<S: Simd, T: Width>(
    simd: S,
    packed: &[Chunk<T>],
    marks: &[u32],
    buffer: &mut [T],
    otherwise: impl Source<S, T>,
    to: &[Chunk<T>],
) {
    flatten(simd, packed, buffer);
    let mut taken = 0;
    for (chunk, (target, &mark)) in to.iter().zip(marks).enumerate() {
        let (next, marked) = (&buffer[taken..][..T::LANES], mask::<S, T>(simd, mark));
        taken += mark.count_ones() as usize;
        if packs_in_one(simd.level()) {
            target.store::<S>(
                Vector::<S, T>::from_slice(simd, next).expand_merge(marked, otherwise.at(chunk)),
            );
            continue;
        }
        let (lanes, mut used, mut quarters) = (T::LANES / 4, 0, [u8x16::splat(simd, 0); 4]);
        for (place, quarter) in quarters.iter_mut().enumerate() {
            let packed = T::Quarter::<S>::from_slice(simd, &next[used..][..lanes]).to_bytes();
            let (moved, count) = shuffled::<S, T>(simd, packed, mark >> (place * lanes), SPREAD);
            (*quarter, used) = (moved, used + count);
        }
        let [a, b, c, d] = quarters;
        let spread = Vector::<S, T>::from_bytes(a.combine(b).combine(c.combine(d)));
        target.store::<S>(marked.select(spread, otherwise.at(chunk)));
    }
}

/// AVX-512 packs a chunk in one instruction, and the others by a shuffle for each quarter.
#[inline(always)]
pub fn packs_in_one(level: Level) -> bool {
    #[cfg(target_arch = "x86_64")]
    if level.as_avx512().is_some() {
        return true;
    }
    let _ = level;
    false
}

const GATHER: usize = 0;
const SPREAD: usize = 1;

/// For each eight marks, the shuffles that gather and that spread lanes of so many bytes.
const fn shuffles(bytes: usize) -> [[[u8; 16]; 2]; 256] {
    let (mut all, mut each) = ([[[0; 16]; 2]; 256], 0);
    while each < 256 * 16 {
        let (marks, byte) = (each / 16, each % 16);
        if marks >> (byte / bytes) & 1 == 1 {
            let packed =
                (marks & ((1 << (byte / bytes)) - 1)).count_ones() as usize * bytes + byte % bytes;
            all[marks][GATHER][packed] = byte as u8;
            all[marks][SPREAD][byte] = packed as u8;
        }
        each += 1;
    }
    all
}

/// Also counts the marks that are for this quarter.
#[inline(always)]
fn shuffled<S: Simd, T: Width>(
    simd: S,
    quarter: u8x16<S>,
    marks: u32,
    way: usize,
) -> (u8x16<S>, usize) {
    static SHUFFLES: [[[[u8; 16]; 2]; 256]; 2] = [shuffles(2), shuffles(4)];
    let marks = marks as usize & ((1 << (T::LANES / 4)) - 1);
    let order = u8x16::load_array(simd, SHUFFLES[size_of::<T>() / 4][marks][way]);
    (quarter.swizzle_dyn_within_blocks(order), marks.count_ones() as usize)
}
