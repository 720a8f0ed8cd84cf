//! A network's first layer: the sum of one row for each feature, chosen by the bin of its value.
//!
//! The rows of an *amount* (a feature whose values have an order) are not trained one by one. They
//! are a straight line plus a sum of steps between *knots*, which are evenly spaced among the bins.
//! So what is learned at one value carries over to its neighbours.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::feature::{Feature, Features, RowId};
use super::layers::{UNITS, Units, Weights, ZEROS, add, add_scaled};
use crate::study::search::rng::SearchRng;

/// Adding this and taking it away rounds to a multiple of 2^-14. Sums of such rows are exact, so a
/// sum that is updated equals one that is made afresh.
const ROUNDER: f32 = 768.0;
/// How fast an amount's steps learn, all together, relative to its straight line.
const STEPS_GAIN: f32 = 10.0;

#[derive(Clone, Deserialize, Serialize)]
pub struct Embedding {
    pub features: Arc<Features>,
    weights: Weights,
    pub rows: Vec<Units>,
    gradients: Vec<Units>,
}

impl Embedding {
    /// `inputs` is about how many rows make a sum.
    pub fn new(features: Arc<Features>, inputs: usize, rng: &mut SearchRng) -> Self {
        let size = 1.2 / (inputs as f32).sqrt();
        let sizes = features.0.iter().flat_map(|feature| {
            let is_step = |index: usize| index > 0 && !feature.z_scores.is_empty();
            (0..feature.weights.len())
                .map(move |index| if is_step(index) { size / 4.0 } else { size })
        });
        let (weights, rows) = (Weights::random(sizes, rng), vec![ZEROS; features.rows()]);
        let mut embedding = Embedding { features, weights, gradients: rows.clone(), rows };
        embedding.lay_out_rows();
        embedding
    }

    #[inline(always)]
    pub fn sum(&self, rows: &[RowId]) -> Units {
        let mut sum = ZEROS;
        for &row in rows {
            add(&mut sum, &self.rows[row as usize]);
        }
        sum
    }

    #[inline(always)]
    pub fn add_gradient(&mut self, rows: &[RowId], gradient: &Units) {
        for &row in rows {
            add(&mut self.gradients[row as usize], gradient);
        }
    }

    /// Passes the rows' gradients back to the weights, takes one step, and recomputes the rows.
    #[inline(always)]
    pub fn update(&mut self, rate: f32) {
        let mut knots = Vec::new();
        for feature in &self.features.0 {
            let of_rows = &self.gradients[feature.rows.clone()];
            let of_weights = &mut self.weights.gradients[feature.weights.clone()];
            if feature.z_scores.is_empty() {
                of_weights.copy_from_slice(of_rows);
                continue;
            }
            knots.clear();
            knots.resize(of_weights.len(), ZEROS);
            for (bin, gradient) in of_rows.iter().enumerate() {
                let (knot, past) = place_among_knots(feature, bin);
                add_scaled(&mut of_weights[0], feature.z_scores[bin], gradient);
                add_scaled(&mut knots[knot], 1.0 - past, gradient);
                add_scaled(&mut knots[knot + 1], past, gradient);
            }
            // A step moves every knot beyond it, counting outwards from the middle.
            let (middle, mut above, mut below) = (middle_knot(feature), ZEROS, ZEROS);
            for step in (middle + 1..knots.len()).rev() {
                add(&mut above, &knots[step]);
                of_weights[step] = above;
            }
            for step in 1..=middle {
                add(&mut below, &knots[step - 1]);
                of_weights[step] = below;
            }
        }
        self.gradients.fill(ZEROS);
        self.weights.update(rate);
        self.lay_out_rows();
    }

    /// Computes `rows` from `weights`. An amount's first weight is its line's slope, and the rest
    /// are steps. A feature with no `z_scores` has no order, and has one weight for each row.
    #[inline(always)]
    fn lay_out_rows(&mut self) {
        let mut knots = Vec::new();
        for feature in &self.features.0 {
            let weights = &self.weights.values[feature.weights.clone()];
            let rows = &mut self.rows[feature.rows.clone()];
            if feature.z_scores.is_empty() {
                rows.copy_from_slice(weights);
            } else {
                let stride = (STEPS_GAIN / weights.len() as f32).sqrt();
                knots.clear();
                knots.resize(weights.len(), ZEROS);
                let middle = middle_knot(feature);
                let upwards = (middle + 1..weights.len()).map(|step| (step - 1, step, step));
                let downwards = (1..=middle).rev().map(|step| (step, step, step - 1));
                for (from, step, to) in upwards.chain(downwards) {
                    knots[to] = knots[from];
                    add_scaled(&mut knots[to], stride, &weights[step]);
                }
                for (bin, row) in rows.iter_mut().enumerate() {
                    let ((knot, past), mut sum) = (place_among_knots(feature, bin), ZEROS);
                    add_scaled(&mut sum, feature.z_scores[bin], &weights[0]);
                    add_scaled(&mut sum, 1.0 - past, &knots[knot]);
                    add_scaled(&mut sum, past, &knots[knot + 1]);
                    *row = sum;
                }
            }
            for row in rows {
                for unit in 0..UNITS {
                    row[unit] = (feature.gain * row[unit] + ROUNDER) - ROUNDER;
                }
            }
        }
    }
}

/// The knot at or before a bin, and how far the bin lies towards the next, from 0 to 1.
#[inline(always)]
fn place_among_knots(feature: &Feature, bin: usize) -> (usize, f32) {
    let place = (bin * (feature.weights.len() - 1)) as f32 / (feature.rows.len() - 1) as f32;
    let knot = (place as usize).min(feature.weights.len() - 2);
    (knot, place - knot as f32)
}

/// The knot at about the feature's mean, from which the steps go outwards.
fn middle_knot(feature: &Feature) -> usize {
    let bin = feature.z_scores.partition_point(|&score| score < 0.0);
    place_among_knots(feature, bin.min(feature.rows.len() - 1)).0
}
