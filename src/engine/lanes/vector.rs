//! The memory layout of columns, and SIMD vectors of 16-bit or 32-bit lanes.
//!
//! A column has a number for each *lane* (trajectory), and is cut into 64-byte *chunks*. A *page*
//! is the same few chunks of every column.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x32, i32x4, i32x16, u8x16, u8x64, u16x32};

use super::mul_high::mul_high;
use super::tape::{Column, Operand};

/// Chunks in a page. A column of a page is 1 KiB, so a day's columns fit the first-level cache.
pub const PAGE: usize = 16;

pub type Vector<S, T> = <T as Width>::Vector<S>;
pub type Mask<S, T> = <Vector<S, T> as SimdBase<S>>::Mask;

/// The integer type of a lane: `i16` or `i32`.
pub trait Width: SimdIntElement + Into<i32> + Default {
    const LARGEST: i32;
    /// Lanes in a chunk of 64 bytes.
    const LANES: usize;
    type Array: Copy + Default + AsRef<[Self]> + AsMut<[Self]> + Send;
    type Vector<S: Simd>: SimdInt<S, Element = Self, Array = Self::Array, ByteVector = u8x64<S>>;

    /// A quarter of a chunk, which every processor can shuffle.
    type Quarter<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x16<S>>;

    /// Keeps the low bits.
    fn wrap(number: i32) -> Self;

    fn lane(chunk: &Chunk<Self>, lane: u8) -> &Cell<Self>;

    /// Divides lane by lane, rounding down. It uses floats, which vectorise and are exact here.
    fn quotients(numer: Self::Array, denom: Self::Array) -> Self::Array;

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
    fn quotients(mut numer: [i16; 32], denom: [i16; 32]) -> [i16; 32] {
        /// Adding this leaves a whole number in the last bits, where a cast would not vectorise.
        const ALIGNER: f32 = (3 << 22) as f32;
        for (a, b) in numer.iter_mut().zip(denom) {
            *a = ((f32::from(*a) / f32::from(b)).floor() + ALIGNER).to_bits() as i16;
        }
        numer
    }

    #[inline(always)]
    fn wrap(number: i32) -> Self {
        number as i16
    }

    #[inline(always)]
    fn lane(chunk: &Chunk<Self>, lane: u8) -> &Cell<Self> {
        &chunk.0.as_array_of_cells()[usize::from(lane) % Self::LANES]
    }

    #[inline(always)]
    fn divide<S: Simd>(numbers: i16x32<S>, multiplier: u32, shift: u32) -> i16x32<S> {
        (mul_high(numbers.bitcast(), u16x32::splat(numbers.simd, multiplier as u16)) >> shift)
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
    fn quotients(mut numer: [i32; 16], denom: [i32; 16]) -> [i32; 16] {
        const ALIGNER: f64 = (3_u64 << 51) as f64;
        for (a, b) in numer.iter_mut().zip(denom) {
            *a = ((f64::from(*a) / f64::from(b)).floor() + ALIGNER).to_bits() as i32;
        }
        numer
    }

    #[inline(always)]
    fn wrap(number: i32) -> Self {
        number
    }

    #[inline(always)]
    fn lane(chunk: &Chunk<Self>, lane: u8) -> &Cell<Self> {
        &chunk.0.as_array_of_cells()[usize::from(lane) % Self::LANES]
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

/// 64 bytes of a column. It is a `Cell`, because a step may write the column that it reads.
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

/// A view of the same `chunks` of every column. Steps run on at most [`PAGE`] chunks, so a longer
/// view is first cut into `pages`.
#[derive(Clone, Copy)]
pub struct Page<'a, T: Width> {
    pub memory: &'a [Chunk<T>],
    /// Where the first scratch column and the first state column start in `memory`. Scratch columns
    /// hold one page's temporaries, and state columns span the batch.
    pub starts: [usize; 2],
    /// The distance from one column to the next, for the same two kinds.
    pub strides: [usize; 2],
    pub chunks: usize,
    /// The number of real lanes. The rest of the last chunk is padding: copies of the last lane.
    /// It is stale once finished lanes are dropped, so only `Machine::watch`, which drops none,
    /// relies on it.
    pub lanes: usize,
    /// The nesting depth of branches and loops that are running on gathered lanes.
    pub depth: usize,
}

impl<'a, T: Width> Page<'a, T> {
    #[inline(always)]
    pub fn column(&self, column: Column) -> &'a [Chunk<T>] {
        let kind = usize::from(column.is_state);
        &self.memory[self.starts[kind] + column.index as usize * self.strides[kind]..]
            [..self.chunks]
    }

    /// `chunks` chunks of the state, from the `first` on. All parts share the scratch columns.
    pub fn part(self, first: usize, chunks: usize) -> Self {
        Page {
            starts: [self.starts[0], self.starts[1] + first],
            chunks,
            lanes: self.lanes.saturating_sub(first * T::LANES).min(chunks * T::LANES),
            ..self
        }
    }

    /// Splits it into pages of at most [`PAGE`] chunks.
    pub fn pages(self) -> impl Iterator<Item = Self> {
        (0..self.chunks)
            .step_by(PAGE)
            .map(move |first| self.part(first, PAGE.min(self.chunks - first)))
    }

    /// One chunk of an operand. It tests the kind each time, so hot loops use `with_sources!`.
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

/// Compiles `body` once for each kind of each named operand, with the name bound to its [`Source`].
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

/// Sets each chunk of a column, with `$chunk` bound to its number.
macro_rules! fill {
    ($page:ident, $to:expr, |$chunk:ident| $vector:expr) => {{
        let target = $page.column($to);
        // Every column has this length, so counting up to it leaves no bounds to check.
        for $chunk in 0..$page.chunks {
            target[$chunk].store::<S>($vector);
        }
    }};
}
pub(super) use fill;
