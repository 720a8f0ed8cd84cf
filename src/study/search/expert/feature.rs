//! How a whole number of the game, such as a purse, selects a row of a network's first layer.

use std::hash::Hash;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A wider range of values is cut into at most this many bins.
const MOST_BINS: usize = 120;
/// The most weights that an amount has. Its bins' rows are interpolated between these *knots*.
const MOST_KNOTS: usize = 42;
/// How many values, from the lowest, have their row listed. The rest are searched for.
const MOST_LISTED: i64 = 4_096;

/// A row of the first layer. Row 0 is all zeros, and stands for "nothing".
pub type RowId = u32;

/// One input of a network. Each bin of its values has a row.
#[derive(Deserialize, Serialize)]
pub struct Feature {
    /// The lowest value of each bin.
    edges: Vec<i32>,
    lowest: i32,
    /// The row of each value from `lowest` on, as far as they are listed.
    listed: Vec<RowId>,
    pub rows: Range<usize>,
    /// Its range of the embedding's trained weights, from which its `rows` are computed.
    pub weights: Range<usize>,
    /// For an amount, how far each bin's edge is from the mean, scaled by the spread. Empty for a
    /// label.
    pub z_scores: Vec<f32>,
    /// Scales how much it counts at first, and how fast it learns.
    pub gain: f32,
}

impl Feature {
    #[inline(always)]
    pub fn row(&self, value: i32) -> RowId {
        self.row_lookup()(value)
    }

    /// As [`Feature::row`], for a loop, which can then keep the list in registers.
    #[inline(always)]
    pub fn row_lookup(&self) -> impl Fn(i32) -> RowId {
        let (lowest, listed) = (self.lowest, &self.listed[..]);
        move |value| match listed.get(value.wrapping_sub(lowest) as u32 as usize) {
            Some(&row) => row,
            None => self.search(value),
        }
    }

    #[cold]
    fn search(&self, value: i32) -> RowId {
        (self.rows.start + self.edges.partition_point(|&edge| edge <= value).saturating_sub(1))
            as RowId
    }
}

/// The features of one network.
#[derive(Default, Deserialize, Serialize)]
pub struct Features(pub Vec<Feature>);

impl Features {
    pub fn rows(&self) -> usize {
        self.0.last().map_or(1, |last| last.rows.end)
    }

    pub fn weights(&self) -> usize {
        self.0.last().map_or(0, |last| last.weights.end)
    }

    /// Adds a *label*, whose values from 0 up to `count` are names and -1 is "nothing". Gives its
    /// index.
    pub fn add_label(&mut self, count: usize, gain: f32) -> usize {
        self.add((0..count as i32).collect(), Vec::new(), gain);
        let own = self.0.last_mut().expect("it was just added");
        own.lowest = -1;
        own.listed = [0].into_iter().chain(own.rows.clone().map(|row| row as RowId)).collect();
        self.0.len() - 1
    }

    /// Adds an *amount*, whose values have an order, binned to suit a sample. None if it never
    /// varied.
    pub fn add_amount(&mut self, mut sample: Vec<i32>, gain: f32) -> Option<usize> {
        sample.sort_unstable();
        let [low, high] = [sample.first()?, sample.last()?].map(|&end| i64::from(end));
        if low == high {
            return None;
        }
        // Good play may go further than the sample did.
        let room = (high - low + 2) / 6;
        let (first, span) = (low - room, high - low + 2 * room);
        let mut edges: Vec<i64> = (first..=first + span).take(MOST_BINS + 1).collect();
        if edges.len() > MOST_BINS {
            // A third of the edges are evenly spaced, and the rest are quantiles of the sample.
            let (even, ranked) = (MOST_BINS as i64 / 3, 2 * MOST_BINS / 3);
            edges = (0..even).map(|step| first + span * step / (even - 1)).collect();
            edges.extend((0..ranked).map(|step| i64::from(sample[sample.len() * step / ranked])));
        }
        let mut edges: Vec<i32> = edges.into_iter().flat_map(i32::try_from).collect();
        edges.sort_unstable();
        edges.dedup();
        let mean_of = |part: &dyn Fn(f64) -> f64| {
            sample.iter().map(|&value| part(value.into())).sum::<f64>() / sample.len() as f64
        };
        let mean = mean_of(&|value| value);
        let sd = mean_of(&|value| (value - mean) * (value - mean)).sqrt().max(span as f64 / 8.0);
        let z_scores = edges.iter().map(|&edge| ((f64::from(edge) - mean) / sd) as f32).collect();
        self.add(edges, z_scores, gain);
        Some(self.0.len() - 1)
    }

    fn add(&mut self, edges: Vec<i32>, z_scores: Vec<f32>, gain: f32) {
        let weights = if z_scores.is_empty() { edges.len() } else { edges.len().min(MOST_KNOTS) };
        let mut feature = Feature {
            rows: self.rows()..self.rows() + edges.len(),
            weights: self.weights()..self.weights() + weights,
            lowest: edges[0],
            listed: Vec::new(),
            edges,
            z_scores,
            gain,
        };
        let values = feature.edges[0]..=feature.edges[feature.edges.len() - 1];
        feature.listed = values.take(MOST_LISTED as usize).map(|it| feature.search(it)).collect();
        self.0.push(feature);
    }
}

/// The values that each input took in trial play, with the inputs in the order first met.
pub struct Samples<Input>(pub IndexMap<Input, Vec<i32>, FxBuildHasher>);

impl<Input: Hash + Eq> Samples<Input> {
    pub fn new() -> Self {
        Samples(IndexMap::default())
    }

    pub fn extend(&mut self, input: Input, values: impl IntoIterator<Item = i32>) {
        self.0.entry(input).or_default().extend(values);
    }
}
