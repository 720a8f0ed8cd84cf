//! Counts of each outcome, and exact sums, which merge to the same result in any order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64, i16x32};
use rustc_hash::FxHashMap;

use super::bins::Bins;
use super::readout::{Readout, Values};

/// Past this many distinct values, neighbours share a bin.
pub const MOST_DISTINCT: usize = 65_536;

#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Histogram {
    pub count: u64,
    pub sum: i128,
    pub squares: i128,
    pub min: i32,
    pub max: i32,
    /// A bin holds the values that agree once shifted right by this.
    shift: u32,
    /// The *loose* bins, which are quick to add to. A bin may be both here and among the `packed`.
    bins: FxHashMap<i32, u64>,
    packed: Bins,
}

impl Default for Histogram {
    fn default() -> Self {
        Histogram {
            count: 0,
            sum: 0,
            squares: 0,
            min: i32::MAX,
            max: i32::MIN,
            shift: 0,
            bins: FxHashMap::default(),
            packed: Bins::default(),
        }
    }
}

impl Histogram {
    /// Counts every value of `results`. `dense` is scratch space.
    pub fn add(&mut self, level: Level, results: &Readout, dense: &mut Vec<u32>) {
        /// Up to this span, a vector pass for each possible value beats counting one by one.
        const FEW: usize = 56;
        let (low, high) = results.ends();
        let (span, count) = (high.abs_diff(low) as usize + 1, results.count());
        match results.values() {
            _ if count == 0 => return,
            Values::Same(value) => self.record(value, count as u32),
            Values::Narrow(values) if span <= FEW => {
                let counts = &mut [0; FEW][..span];
                dispatch!(level, simd => count_each(simd, values, low as i16, counts));
                (low..).zip(counts).for_each(|(value, &mut times)| self.record(value, times));
            }
            Values::Narrow(values) => self.add_each(values, low, span, dense),
            Values::Wide(values) => self.add_each(values, low, span, dense),
        }
        (self.min, self.max) = (self.min.min(low), self.max.max(high));
        self.coarsen(self.shift);
    }

    fn add_each(
        &mut self,
        values: &[impl Copy + Into<i32>],
        low: i32,
        span: usize,
        dense: &mut Vec<u32>,
    ) {
        // An array of `span` counters pays only while that is not far above the number of values.
        if span <= values.len() / 4 {
            self.add_densely::<4>(values, low, span, dense);
        } else if span <= values.len() * 8 {
            self.add_densely::<1>(values, low, span, dense);
        } else {
            values.iter().for_each(|&value| self.record(value.into(), 1));
        }
    }

    /// Counts in an array. Several counters per value keep equal values from queueing on one store.
    fn add_densely<const WAYS: usize>(
        &mut self,
        values: &[impl Copy + Into<i32>],
        low: i32,
        span: usize,
        dense: &mut Vec<u32>,
    ) {
        dense.clear();
        dense.resize(span * WAYS, 0);
        let (counters, _) = dense.as_chunks_mut::<WAYS>();
        let (groups, rest) = values.as_chunks::<WAYS>();
        for group in groups {
            for (way, &value) in group.iter().enumerate() {
                counters[value.into().wrapping_sub(low) as u32 as usize][way] += 1;
            }
        }
        rest.iter().for_each(|&value| counters[value.into().abs_diff(low) as usize][0] += 1);
        for (offset, ways) in counters.iter().enumerate() {
            self.record(low + offset as i32, ways.iter().sum());
        }
    }

    #[inline]
    fn record(&mut self, value: i32, times: u32) {
        if times > 0 {
            self.count += u64::from(times);
            self.sum += i128::from(i64::from(value) * i64::from(times));
            self.squares += i128::from(i64::from(value).pow(2)) * i128::from(times);
            *self.bins.entry(value >> self.shift).or_default() += u64::from(times);
        }
    }

    /// Widens the bins to at least `shift`, and then until they are few enough.
    fn coarsen(&mut self, shift: u32) {
        while self.shift < shift || self.bins.len() + self.packed.len() > MOST_DISTINCT {
            if !self.packed.is_empty() && !self.bins.is_empty() {
                self.pack();
                continue;
            }
            self.shift += 1;
            self.packed = Bins::of(self.packed.iter().map(|(bin, count)| (bin >> 1, count)));
            for (bin, count) in std::mem::take(&mut self.bins) {
                *self.bins.entry(bin >> 1).or_default() += count;
            }
        }
    }

    pub fn merge(&mut self, mut other: Histogram) {
        self.coarsen(other.shift);
        other.coarsen(self.shift);
        other.bins.into_iter().for_each(|(bin, count)| *self.bins.entry(bin).or_default() += count);
        if !other.packed.is_empty() {
            self.packed = self.packed.with(other.packed.iter());
        }
        (self.count, self.sum, self.squares) =
            (self.count + other.count, self.sum + other.sum, self.squares + other.squares);
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        self.coarsen(self.shift);
    }

    /// A copy without the bins, which are most of its size.
    pub fn sums_alone(&self) -> Self {
        Histogram { bins: FxHashMap::default(), packed: Bins::default(), ..*self }
    }

    pub fn bin_width(&self) -> u32 {
        1 << self.shift
    }

    /// Packs the loose bins if there are more than `most`, which trades speed for memory.
    pub fn pack_beyond(&mut self, most: usize) {
        if self.bins.len() > most {
            self.pack();
        }
    }

    fn pack(&mut self) {
        self.packed = self.bins();
        self.bins = FxHashMap::default();
    }

    /// Each bin's number and its count, rising. Its lowest value is its number times the width.
    pub fn bins(&self) -> Bins {
        let mut loose = Vec::from_iter(self.bins.iter().map(|(&bin, &count)| (bin, count)));
        loose.sort_unstable();
        if loose.is_empty() { self.packed.clone() } else { self.packed.with(loose.into_iter()) }
    }
}

/// Adds to `counts[i]` how often `low + i` occurs. It compares bytes, to fit more in a vector.
#[inline(always)]
fn count_each<S: Simd>(simd: S, values: &[i16], low: i16, counts: &mut [u32]) {
    /// So few vectors are counted at once that no lane's byte can overflow.
    const PART: usize = 64;
    let (groups, rest) = values.as_chunks::<64>();
    rest.iter().for_each(|&value| counts[usize::from(value.abs_diff(low))] += 1);
    let (zero, one) = (i8x64::splat(simd, 0), i8x64::splat(simd, 1));
    let mut bytes = [zero; PART];
    for part in groups.chunks(PART) {
        for (bytes, group) in bytes.iter_mut().zip(part) {
            let first = i16x32::from_slice(simd, &group[..32]) - i16x32::splat(simd, low);
            let second = i16x32::from_slice(simd, &group[32..]) - i16x32::splat(simd, low);
            *bytes = first.saturating_narrow(second);
        }
        let mut left = 64 * part.len() as u32;
        let (last, others) = counts.split_last_mut().expect("there is a value");
        for (count, value) in others.iter_mut().zip(0..) {
            let mut found = zero;
            for bytes in &bytes[..part.len()] {
                found += bytes.simd_eq(i8x64::splat(simd, value)).select(one, zero);
            }
            let (first, second) = found.widen();
            let found = (first + second).reduce_sum() as u32;
            (*count, left) = (*count + found, left - found);
        }
        *last += left;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(parts: &[&[i32]]) -> Histogram {
        let mut whole = Histogram::default();
        for part in parts {
            let (mut own, mut results) = (Histogram::default(), Readout::default());
            results.set(Level::new(), part);
            own.add(Level::new(), &results, &mut Vec::new());
            whole.merge(own);
        }
        whole
    }

    #[test]
    fn every_way_of_counting_gives_the_true_counts() {
        for span in [1, 5, 100, 5_000, 1_000_000] {
            let values: Vec<i32> = (0..1_001).map(|n| n * 7_919 % span - 3).collect();
            let histogram = of(&[&values]);
            assert_eq!(histogram.sum, values.iter().map(|&value| i128::from(value)).sum::<i128>());
            assert_eq!(histogram.count, 1_001);
            for (value, count) in histogram.bins().iter() {
                assert_eq!(count as usize, values.iter().filter(|&&other| other == value).count());
            }
        }
    }

    #[test]
    fn packing_changes_no_count_and_no_width() {
        for span in [300, 60_000, 500_000] {
            let values = Vec::from_iter((0..150_000_i64).map(|n| (n * 7_919 % span - 99) as i32));
            let mut packed = Histogram::default();
            for (turn, part) in values.chunks(20_000).enumerate() {
                let mut own = of(&[part]);
                own.pack_beyond(if turn % 3 == 0 { usize::MAX } else { 0 });
                packed.merge(own);
            }
            let plain = of(&[&values]);
            assert_eq!((packed.bin_width(), packed.bins()), (plain.bin_width(), plain.bins()));
        }
    }

    #[test]
    fn binning_does_not_depend_on_the_order_of_merging() {
        let values: Vec<i32> = (-100_000..100_000).collect();
        let (a, b) = values.split_at(1_000);
        assert_eq!(of(&[a, b]), of(&[b, a]));
        assert_eq!(of(&[a, b]), of(&[&values]));
        assert_eq!(of(&[&values]).bin_width(), 4);
    }
}
