//! Moves the lanes that are still at work together, and later back to their places.

use fearless_simd::prelude::*;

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
        chunk
            .load(simd)
            .compress(mask::<S, T>(simd, mark))
            .store_slice(&mut buffer[filled..][..T::LANES]);
        filled += mark.count_ones() as usize;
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
        let next = Vector::<S, T>::from_slice(simd, &buffer[taken..][..T::LANES]);
        target.store::<S>(next.expand_merge(mask::<S, T>(simd, mark), otherwise.at(chunk)));
        taken += mark.count_ones() as usize;
    }
}
