//! One reported number's value in every trajectory of a batch, held in 16 bits where the values allow.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

#[derive(Clone, Debug, Default)]
pub struct Readout {
    count: usize,
    low: i32,
    high: i32,
    /// Worked out when it is first asked for.
    sum: OnceLock<i128>,
    /// `low` and `high` decide which of these is in use: neither, if they are equal. The next batch
    /// reuses the memory of both.
    narrow: Vec<i16>,
    wide: Vec<i32>,
}

#[derive(Clone, Copy)]
pub enum Values<'a> {
    Same(i32),
    Narrow(&'a [i16]),
    Wide(&'a [i32]),
}

impl Readout {
    pub fn set_same(&mut self, value: i32, count: usize) {
        self.reset(count, (value, value));
    }

    fn reset(&mut self, count: usize, ends: (i32, i32)) {
        (self.count, (self.low, self.high), self.sum) = (count, ends, OnceLock::new());
    }

    pub fn set<T: SimdIntElement + Into<i32>>(&mut self, level: Level, values: &[T]) {
        self.reset(values.len(), dispatch!(level, simd => ends(simd, values)));
        let values = values.iter().map(|&value| value.into());
        if self.is_narrow() {
            self.narrow.clear();
            dispatch!(level, _ => self.narrow.extend(values.map(|value| value as i16)));
        } else {
            self.wide.clear();
            self.wide.extend(values);
        }
    }

    /// `fill` writes `count` values, padded to `room`, and returns their least and most.
    pub fn set_narrow<E>(
        &mut self,
        count: usize,
        room: usize,
        fill: impl FnOnce(&mut [i16]) -> Result<(i32, i32), E>,
    ) -> Result<(), E> {
        self.narrow.resize(self.narrow.len().max(room), 0);
        fill(&mut self.narrow[..room]).map(|ends| self.reset(count, ends))
    }

    fn is_narrow(&self) -> bool {
        i16::try_from(self.low).is_ok() && i16::try_from(self.high).is_ok()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The smallest and the largest.
    pub fn ends(&self) -> (i32, i32) {
        (self.low, self.high)
    }

    pub fn values(&self) -> Values<'_> {
        match self.is_narrow() {
            _ if self.low == self.high => Values::Same(self.low),
            true => Values::Narrow(&self.narrow[..self.count]),
            false => Values::Wide(&self.wide),
        }
    }

    pub fn to_vec(&self) -> Vec<i32> {
        let mut all = Vec::new();
        self.append_to(&mut all);
        all
    }

    pub fn append_to(&self, all: &mut Vec<i32>) {
        match self.values() {
            Values::Same(value) => all.resize(all.len() + self.count, value),
            Values::Narrow(values) => all.extend(values.iter().map(|&value| i32::from(value))),
            Values::Wide(values) => all.extend_from_slice(values),
        }
    }

    pub fn sum(&self, level: Level) -> i128 {
        match self.values() {
            Values::Same(value) => i128::from(value) * self.count as i128,
            Values::Narrow(values) => *self.sum.get_or_init(|| sum(level, values)),
            Values::Wide(values) => *self.sum.get_or_init(|| sum(level, values)),
        }
    }

    /// How many values are at most `limit`, which must lie between the smallest and the largest.
    pub fn at_most(&self, level: Level, limit: i32) -> usize {
        match self.values() {
            Values::Same(_) => self.count,
            Values::Narrow(values) => dispatch!(level, simd => at_most(simd, values, limit as i16)),
            Values::Wide(values) => dispatch!(level, simd => at_most(simd, values, limit)),
        }
    }

    /// The `rank`th smallest value, from 1. A galloping search from `near` with SIMD counts, which
    /// for a good guess beats sorting.
    pub fn ranked(&self, level: Level, rank: usize, near: i32) -> i32 {
        let (mut low, mut high) = (i64::from(self.low), i64::from(self.high));
        let (mut next, mut stride) = (i64::from(near), 1);
        while low < high {
            // The first guess is clamped. Once a stride overshoots, it bisects.
            let tried = if (low..high).contains(&next) {
                next
            } else if stride == 1 {
                next.clamp(low, high - 1)
            } else {
                (low + high) >> 1
            };
            if rank <= self.at_most(level, tried as i32) {
                (high, next) = (tried, tried - stride);
            } else {
                (low, next) = (tried + 1, tried + stride);
            }
            stride = (2 * stride).min(1 << 32);
        }
        low as i32
    }

    fn largest_magnitude(&self) -> i128 {
        i128::from(self.low).abs().max(self.high.into())
    }

    /// The sum of the products, trajectory by trajectory.
    pub fn dot(&self, level: Level, other: &Readout) -> i128 {
        use Values::{Narrow, Same, Wide};
        let largest = self.largest_magnitude() * other.largest_magnitude();
        match (self.values(), other.values()) {
            (Same(0), _) | (_, Same(0)) => 0,
            (Same(a), _) => i128::from(a) * other.sum(level),
            (_, Same(b)) => i128::from(b) * self.sum(level),
            (Narrow(a), Narrow(b)) => dot(level, largest, a, b),
            (Narrow(a), Wide(b)) | (Wide(b), Narrow(a)) => dot(level, largest, a, b),
            (Wide(a), Wide(b)) => dot(level, largest, a, b),
        }
    }
}

/// The smallest and the largest value.
#[inline(always)]
fn ends<S: Simd, T: SimdIntElement + Into<i32>>(simd: S, values: &[T]) -> (i32, i32) {
    let mut ends = [T::Native::<S>::splat(simd, values.first().copied().unwrap_or_default()); 2];
    let mut chunks = values.chunks_exact(ends[0].as_slice().len());
    for chunk in &mut chunks {
        let chunk = T::Native::<S>::from_slice(simd, chunk);
        ends = [ends[0].min(chunk), ends[1].max(chunk)];
    }
    let rest = chunks.remainder().iter().copied();
    (
        rest.clone().fold(ends[0].reduce_min(), T::min).into(),
        rest.fold(ends[1].reduce_max(), T::max).into(),
    )
}

#[inline(always)]
fn at_most<S: Simd, T: SimdIntElement + Into<i32>>(simd: S, values: &[T], limit: T) -> usize {
    // `bool` converts to every integer type.
    let (zero, one) =
        (T::Native::<S>::splat(simd, false.into()), T::Native::<S>::splat(simd, true.into()));
    let (limits, mut above) = (T::Native::<S>::splat(simd, limit), 0);
    // Short enough that the count fits in a 16-bit lane.
    for part in values.chunks(1 << 14) {
        let (mut chunks, mut counts) = (part.chunks_exact(zero.as_slice().len()), zero);
        for chunk in &mut chunks {
            counts += T::Native::<S>::from_slice(simd, chunk).simd_gt(limits).select(one, zero);
        }
        above += counts.reduce_sum().into() as usize;
        above += chunks.remainder().iter().filter(|&&value| value > limit).count();
    }
    values.len() - above
}

fn sum<T: Copy + Into<i32>>(level: Level, values: &[T]) -> i128 {
    #[inline(always)]
    fn in_type<N: From<i32> + std::ops::AddAssign>(values: &[impl Copy + Into<i32>]) -> N {
        let mut sum = N::from(0);
        for &value in values {
            sum += N::from(value.into());
        }
        sum
    }
    // Fewer than 2^16 values of 16 bits cannot overflow an `i32`, which is faster to add.
    match size_of::<T>() == 2 && values.len() < 1 << 16 {
        true => dispatch!(level, _ => in_type::<i32>(values)).into(),
        false => dispatch!(level, _ => in_type::<i64>(values)).into(),
    }
}

/// The sum of the products, in the narrowest type that holds it given the `largest` product.
fn dot<A: Copy + Into<i32>, B: Copy + Into<i32>>(
    level: Level,
    largest: i128,
    a: &[A],
    b: &[B],
) -> i128 {
    #[inline(always)]
    fn in_type<N: From<i32> + std::ops::Mul<Output = N> + std::ops::AddAssign>(
        a: &[impl Copy + Into<i32>],
        b: &[impl Copy + Into<i32>],
    ) -> N {
        let mut sum = N::from(0);
        for (&a, &b) in a.iter().zip(b) {
            sum += N::from(a.into()) * N::from(b.into());
        }
        sum
    }
    match largest * a.len() as i128 {
        most if most <= i128::from(i32::MAX) => dispatch!(level, _ => in_type::<i32>(a, b)).into(),
        most if most <= i128::from(i64::MAX) => dispatch!(level, _ => in_type::<i64>(a, b)).into(),
        _ => in_type(a, b),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_products_are_exact_however_they_are_held() {
        let kinds = [(0, 0), (7, 7), (i32::MIN, i32::MIN), (-3, 9), (-32_767, 32_767), (0, 32_768)];
        let columns = kinds.into_iter().chain([(-32_768, 0), (i32::MIN, i32::MAX)]).map(|ends| {
            let values: Vec<i32> = (0..999).map(|n| [ends.0, ends.1, ends.1][n % 3]).collect();
            let mut readout = Readout::default();
            readout.set(Level::new(), &[1, 100_000]);
            readout.set(Level::new(), &values);
            assert_eq!((readout.ends(), &readout.to_vec()), (ends, &values));
            for near in [i32::MIN, -4, 0, 8, i32::MAX] {
                let ranked =
                    [1, 333, 334, 999].map(|rank| readout.ranked(Level::new(), rank, near));
                assert_eq!(ranked, [ends.0, ends.0, ends.1, ends.1]);
            }
            (readout, values)
        });
        let columns: Vec<_> = columns.collect();
        for ((a, left), (b, right)) in
            columns.iter().flat_map(|a| columns.iter().map(move |b| (a, b)))
        {
            let products = left.iter().zip(right).map(|(&x, &y)| i128::from(x) * i128::from(y));
            assert_eq!(a.dot(Level::new(), b), products.sum::<i128>());
        }
    }
}
