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
    let mut filled = 0;
    for (chunk, &mark) in from.iter().zip(marks) {
        chunk
            .load(simd)
            .compress(mask::<S, T>(simd, mark))
            .store_slice(&mut buffer[filled..][..T::LANES]);
        filled += mark.count_ones() as usize;
    }
    Vector::<S, T>::splat(simd, buffer[filled - 1]).store_slice(&mut buffer[filled..][..T::LANES]);
    for (target, lanes) in to.iter().zip(buffer.chunks_exact(T::LANES)) {
        target.store::<S>(Vector::<S, T>::from_slice(simd, lanes));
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
    for (chunk, lanes) in packed.iter().zip(buffer.chunks_exact_mut(T::LANES)) {
        chunk.load(simd).store_slice(lanes);
    }
    let mut taken = 0;
    for (chunk, (target, &mark)) in to.iter().zip(marks).enumerate() {
        let next = Vector::<S, T>::from_slice(simd, &buffer[taken..][..T::LANES]);
        target.store::<S>(next.expand_merge(mask::<S, T>(simd, mark), otherwise.at(chunk)));
        taken += mark.count_ones() as usize;
    }
}
