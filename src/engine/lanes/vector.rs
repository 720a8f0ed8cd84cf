//! Columns in memory and vectors in registers, at either width.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x32, i32x4, i32x16, u8x16, u8x64, u16x32};

use super::tape::{Column, Operand, Table};

/// Chunks in a page. A column of a page is 1 KiB, so a day's columns fit the first-level cache.
pub const PAGE: usize = 16;

pub type Vector<S, T> = <T as Width>::Vector<S>;
pub type Mask<S, T> = <Vector<S, T> as SimdBase<S>>::Mask;

/// What a lane holds.
pub trait Width: SimdIntElement + Into<i32> + Default {
    const LARGEST: i32;
    /// Lanes in a chunk of 64 bytes.
    const LANES: usize;
    type Array: Copy + Default + AsRef<[Self]> + AsMut<[Self]> + Send;
    type Vector<S: Simd>: SimdInt<S, Element = Self, Array = Self::Array, ByteVector = u8x64<S>>;

    /// A quarter of a chunk, which every processor can shuffle.
    type Quarter<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x16<S>>;

    fn wrap(number: i32) -> Self;

    /// Rounded down. Floats with room to spare give them exactly, and in vectors.
    fn quotients(above: Self::Array, below: Self::Array) -> Self::Array;

    /// Divides numbers that are not negative by a constant of 2 or more, by Granlund and
    /// Montgomery's multiplication.
    fn divide<S: Simd>(numbers: Self::Vector<S>, multiplier: u32, shift: u32) -> Self::Vector<S>;
}

impl Width for i16 {
    const LARGEST: i32 = i16::MAX as i32;
    const LANES: usize = 32;
    type Array = [i16; 32];
    type Vector<S: Simd> = i16x32<S>;
    type Quarter<S: Simd> = i16x8<S>;

    #[inline(always)]
    fn quotients(mut above: [i16; 32], below: [i16; 32]) -> [i16; 32] {
        /// Adding this leaves a whole number in the last bits, where a cast would not vectorise.
        const ALIGNER: f32 = (3 << 22) as f32;
        for (a, b) in above.iter_mut().zip(below) {
            *a = ((f32::from(*a) / f32::from(b)).floor() + ALIGNER).to_bits() as i16;
        }
        above
    }

    #[inline(always)]
    fn wrap(number: i32) -> Self {
        number as i16
    }

    #[inline(always)]
    fn divide<S: Simd>(numbers: i16x32<S>, multiplier: u32, shift: u32) -> i16x32<S> {
        (high_product(numbers.bitcast(), u16x32::splat(numbers.simd, multiplier as u16)) >> shift)
            .bitcast()
    }
}

impl Width for i32 {
    const LARGEST: i32 = i32::MAX;
    const LANES: usize = 16;
    type Array = [i32; 16];
    type Vector<S: Simd> = i32x16<S>;
    type Quarter<S: Simd> = i32x4<S>;

    #[inline(always)]
    fn quotients(mut above: [i32; 16], below: [i32; 16]) -> [i32; 16] {
        const ALIGNER: f64 = (3_u64 << 51) as f64;
        for (a, b) in above.iter_mut().zip(below) {
            *a = ((f64::from(*a) / f64::from(b)).floor() + ALIGNER).to_bits() as i32;
        }
        above
    }

    #[inline(always)]
    fn wrap(number: i32) -> Self {
        number
    }

    #[inline(always)]
    fn divide<S: Simd>(numbers: i32x16<S>, multiplier: u32, shift: u32) -> i32x16<S> {
        let mut lanes = numbers.to_array();
        for lane in &mut lanes {
            *lane = ((u64::from(*lane as u32) * u64::from(multiplier)) >> (32 + shift)) as i32;
        }
        i32x16::load_array(numbers.simd, lanes)
    }
}

/// A cell, because a step may write the column that it reads.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Chunk<T: Width>(pub Cell<T::Array>);

impl<T: Width> Chunk<T> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S, T> {
        Vector::<S, T>::load_array(simd, self.0.get())
    }

    #[inline(always)]
    pub fn store<S: Simd>(&self, vector: Vector<S, T>) {
        self.0.set(vector.to_array());
    }
}

#[inline(always)]
pub fn splat<S: Simd, T: Width>(simd: S, number: i32) -> Vector<S, T> {
    Vector::<S, T>::splat(simd, T::wrap(number))
}

/// One page of every column.
#[derive(Clone, Copy)]
pub struct Page<'a, T: Width> {
    pub memory: &'a [Chunk<T>],
    /// For scratch columns and then for lasting ones: where the first starts, and the next.
    pub starts: [usize; 2],
    pub strides: [usize; 2],
    pub chunks: usize,
    /// Lanes past these only repeat the last, to fill its chunk.
    pub lanes: usize,
    /// How many packed regions it lies in.
    pub depth: usize,
}

impl<'a, T: Width> Page<'a, T> {
    #[inline(always)]
    pub fn column(&self, column: Column) -> &'a [Chunk<T>] {
        let kind = usize::from(column.lasting);
        &self.memory[self.starts[kind] + column.index as usize * self.strides[kind]..]
            [..self.chunks]
    }

    /// So many of its chunks, from the `first` on.
    pub fn part(self, first: usize, chunks: usize) -> Self {
        Page {
            starts: [self.starts[0], self.starts[1] + first],
            chunks,
            lanes: self.lanes.saturating_sub(first * T::LANES).min(chunks * T::LANES),
            ..self
        }
    }

    /// Cuts a longer run of chunks into real pages.
    pub fn pages(self) -> impl Iterator<Item = Self> {
        (0..self.chunks)
            .step_by(PAGE)
            .map(move |first| self.part(first, PAGE.min(self.chunks - first)))
    }

    /// For steps in which a branch on the kind of operand is a small part of the work.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, operand: Operand, chunk: usize) -> Vector<S, T> {
        match operand {
            Operand::Column(column) => self.column(column)[chunk].load(simd),
            Operand::Number(number) => splat::<S, T>(simd, number),
        }
    }

    pub fn lanes_of(&self, operand: Operand, chunk: usize) -> T::Array {
        let mut lanes = T::Array::default();
        match operand {
            Operand::Column(column) => lanes = self.column(column)[chunk].0.get(),
            Operand::Number(number) => lanes.as_mut().fill(T::wrap(number)),
        }
        lanes
    }
}

/// Where a step's vectors come from. Each kind gets a loop of its own, so constants stay in
/// registers.
pub trait Source<S: Simd, T: Width>: Copy {
    fn at(self, chunk: usize) -> Vector<S, T>;
}

#[derive(Clone, Copy)]
pub struct FromColumn<'a, S, T: Width>(pub S, pub &'a [Chunk<T>]);

#[derive(Clone, Copy)]
pub struct FromNumber<S: Simd, T: Width>(pub Vector<S, T>);

impl<S: Simd, T: Width> Source<S, T> for FromColumn<'_, S, T> {
    #[inline(always)]
    fn at(self, chunk: usize) -> Vector<S, T> {
        self.1[chunk].load(self.0)
    }
}

impl<S: Simd, T: Width> Source<S, T> for FromNumber<S, T> {
    #[inline(always)]
    fn at(self, _: usize) -> Vector<S, T> {
        self.0
    }
}

/// Repeats `body` for each kind of each named operand, with the name bound to its [`Source`].
macro_rules! with_sources {
    ($simd:ident, $page:ident, [], $body:expr) => { $body };
    ($simd:ident, $page:ident, [$first:ident $(, $rest:ident)*], $body:expr) => {
        match $first {
            Operand::Column(column) => {
                let $first = super::vector::FromColumn($simd, $page.column(column));
                with_sources!($simd, $page, [$($rest),*], $body)
            }
            Operand::Number(number) => {
                let $first = super::vector::FromNumber::<S, T>(super::vector::splat::<S, T>($simd, number));
                with_sources!($simd, $page, [$($rest),*], $body)
            }
        }
    };
}
pub(super) use with_sources;

/// A table, ready for any vector of indexes.
pub trait Entries<S: Simd, T: Width>: Copy {
    fn at(self, indexes: Vector<S, T>) -> Vector<S, T>;
}

/// Up to 16 entries that each fit a byte: the lowest, and what each adds to it.
#[derive(Clone, Copy)]
pub struct FewEntries<S: Simd, T: Width>(pub S, pub Vector<S, T>, pub [u8; 16]);

impl<S: Simd, T: Width> Entries<S, T> for FewEntries<S, T> {
    #[inline(always)]
    fn at(self, indexes: Vector<S, T>) -> Vector<S, T> {
        shuffle::<S, T>(self.0, self.2, indexes) + self.1
    }
}

#[derive(Clone, Copy)]
pub struct AnyEntries<'a, S>(pub S, pub &'a Table);

impl<S: Simd, T: Width> Entries<S, T> for AnyEntries<'_, S> {
    #[inline(always)]
    fn at(self, indexes: Vector<S, T>) -> Vector<S, T> {
        let AnyEntries(simd, table) = self;
        if table.bytes.is_empty() {
            let mut lanes = indexes.to_array();
            for lane in lanes.as_mut() {
                *lane = T::wrap(table.entries.get((*lane).into() as usize).copied().unwrap_or(0));
            }
            return Vector::<S, T>::load_array(simd, lanes);
        }
        let (places, mut entries) = (indexes & splat::<S, T>(simd, 15), splat::<S, T>(simd, 0));
        let mut blocks = indexes >> 4;
        for &[low, high] in &table.bytes {
            let mut own = shuffle::<S, T>(simd, low, places);
            if high != [0; 16] {
                own |= shuffle::<S, T>(simd, high, places) << 8;
            }
            entries = blocks.simd_eq(splat::<S, T>(simd, 0)).select(own, entries);
            blocks -= splat::<S, T>(simd, 1);
        }
        entries + splat::<S, T>(simd, table.lowest)
    }
}

/// Repeats `body` for each kind of table, with the name bound to its [`Entries`].
macro_rules! with_entries {
    ($simd:ident, $table:ident, |$entries:ident| $body:expr) => {
        if let [[low, high]] = $table.bytes[..]
            && high == [0; 16]
        {
            let lowest = super::vector::splat::<S, T>($simd, $table.lowest);
            let $entries = super::vector::FewEntries::<S, T>($simd, lowest, low);
            $body
        } else {
            let $entries = super::vector::AnyEntries($simd, $table);
            $body
        }
    };
}
pub(super) use with_entries;

#[inline(always)]
fn shuffle<S: Simd, T: Width>(simd: S, bytes: [u8; 16], indexes: Vector<S, T>) -> Vector<S, T> {
    let bytes = u8x64::block_splat(u8x16::load_array(simd, bytes));
    Vector::<S, T>::from_bytes(bytes.swizzle_dyn_within_blocks(indexes.to_bytes()))
        & splat::<S, T>(simd, 0xff)
}

/// Makes a loop read a factor of [`high_product`] afresh on each pass. If LLVM can hoist it, it
/// turns the one instruction into eight.
#[inline(always)]
pub fn reread<N>(factor: &Cell<N>) -> &Cell<N> {
    std::hint::black_box(factor)
}

/// The high half of each product. fearless_simd has no such operation, and x86 has it in one.
#[inline(always)]
pub fn high_product<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(product) = x86::high_product(a, b) {
        return product;
    }
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if a.simd.level().as_wasm_simd128().is_some() {
        return wasm_high_product(a, b);
    }
    portable_high_product(a, b)
}

/// One shuffle takes the high halves, where shifting and narrowing would take five steps.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn wasm_high_product<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    use std::arch::wasm32::{i16x8_shuffle, u32x4_extmul_high_u16x8, u32x4_extmul_low_u16x8};
    let of = |a: fearless_simd::u16x8<S>, b: fearless_simd::u16x8<S>| {
        let (low, high) = (
            u32x4_extmul_low_u16x8(a.into(), b.into()),
            u32x4_extmul_high_u16x8(a.into(), b.into()),
        );
        fearless_simd::u16x8::simd_from(
            a.simd,
            i16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(low, high),
        )
    };
    let in_halves = |a: fearless_simd::u16x16<S>, b: fearless_simd::u16x16<S>| {
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        of(a0, b0).combine(of(a1, b1))
    };
    let ((a0, a1), (b0, b1)) = (a.split(), b.split());
    in_halves(a0, b0).combine(in_halves(a1, b1))
}

#[inline(always)]
fn portable_high_product<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    let (first, second) = a.widening_mul(b);
    (first >> 16).narrow(second >> 16)
}

/// Every SIMD level that this processor can run, once each.
#[cfg(test)]
pub fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_avx2().map(Level::Avx2).into_iter().chain(best.as_sse4_2().map(Level::Sse4_2)),
    );
    levels.push(Level::baseline());
    #[cfg(feature = "test-without-simd")]
    levels.push(Level::fallback());
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m128i, __m256i, __m512i, _mm_mulhi_epu16, _mm256_mulhi_epu16, _mm512_mulhi_epu16,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::{Sse2, kernel, u16x8, u16x16, u16x32};

    kernel!(
        #[inline(always)]
        fn of_512(simd: Avx512, a: __m512i, b: __m512i) -> __m512i {
            _mm512_mulhi_epu16(a, b)
        }
    );

    kernel!(
        #[inline(always)]
        fn of_256(simd: Avx2, a: __m256i, b: __m256i) -> __m256i {
            _mm256_mulhi_epu16(a, b)
        }
    );

    kernel!(
        #[inline(always)]
        fn of_128(simd: Sse2, a: __m128i, b: __m128i) -> __m128i {
            _mm_mulhi_epu16(a, b)
        }
    );

    #[inline(always)]
    pub fn high_product<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> Option<u16x32<S>> {
        let simd = a.simd;
        if let Some(avx512) = simd.level().as_avx512() {
            return Some(u16x32::simd_from(simd, of_512(avx512, a.into(), b.into())));
        }
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        if let Some(avx2) = simd.level().as_avx2() {
            let first = u16x16::simd_from(simd, of_256(avx2, a0.into(), b0.into()));
            return Some(
                first.combine(u16x16::simd_from(simd, of_256(avx2, a1.into(), b1.into()))),
            );
        }
        let sse2 = simd.level().as_sse2()?;
        Some(in_halves(sse2, a0, b0).combine(in_halves(sse2, a1, b1)))
    }

    #[inline(always)]
    fn in_halves<S: Simd>(sse2: Sse2, a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        let first = u16x8::simd_from(a.simd, of_128(sse2, a0.into(), b0.into()));
        first.combine(u16x8::simd_from(a.simd, of_128(sse2, a1.into(), b1.into())))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    /// The portable product, and the one that this processor uses.
    #[inline(always)]
    fn products<S: Simd>(simd: S, a: [u16; 32], b: [u16; 32]) -> [[u16; 32]; 2] {
        let (a, b) = (u16x32::load_array(simd, a), u16x32::load_array(simd, b));
        [portable_high_product(a, b).to_array(), high_product(a, b).to_array()]
    }

    #[test]
    fn both_high_products_are_those_of_scalars_at_every_level() {
        const EDGES: [u16; 11] = [0, 1, 2, 6, 0xff, 0x100, 0x7fff, 0x8000, 0x8001, 0xfffe, 0xffff];
        for level in levels() {
            // Every number meets every edge, and lanes differ so that none can change places.
            for (first, turn) in (0..=u16::MAX)
                .step_by(32)
                .flat_map(|first| (0..=EDGES.len()).map(move |turn| (first, turn)))
            {
                let a: [u16; 32] = std::array::from_fn(|lane| first + lane as u16);
                let b: [u16; 32] = std::array::from_fn(|lane| {
                    let scattered = a[lane].wrapping_mul(40_503);
                    EDGES.get((lane + turn) % (EDGES.len() + 1)).copied().unwrap_or(scattered)
                });
                let expected = std::array::from_fn(|lane| {
                    ((u32::from(a[lane]) * u32::from(b[lane])) >> 16) as u16
                });
                let found = dispatch!(level, simd => products(simd, a, b));
                assert_eq!(found, [expected; 2], "{a:?} by {b:?} at {level:?}");
            }
        }
    }
}
