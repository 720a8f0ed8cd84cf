//! The arithmetic of the expert's two small neural networks, and the optimiser that trains them.
//!
//! It uses only operations that IEEE 754 rounds exactly, in a fixed order, so that every processor
//! learns the same weights. The loops are inlined into callers that are compiled for each SIMD level.

use std::ops::{Deref, DerefMut};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::study::search::rng::SearchRng;

pub const UNITS: usize = 32;

/// One number for each unit of a layer. It fills whole cache lines.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[repr(align(64))]
pub struct Units(pub [f32; UNITS]);

pub const ZEROS: Units = Units([0.0; UNITS]);

impl Deref for Units {
    type Target = [f32; UNITS];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Units {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[inline(always)]
pub fn add(sum: &mut Units, more: &Units) {
    for unit in 0..UNITS {
        sum[unit] += more[unit];
    }
}

#[inline(always)]
pub fn add_scaled(sum: &mut Units, by: f32, more: &Units) {
    for unit in 0..UNITS {
        sum[unit] += by * more[unit];
    }
}

/// The vectors are explicit, since the compiler would vectorise across calls, which is slow.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &Units, b: &Units) -> f32 {
    let mut sums = f32x8::splat(simd, 0.0);
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums += f32x8::load_array(simd, *a) * f32x8::load_array(simd, *b);
    }
    let (low, high) = sums.split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// 1 for each unit but the first, whose output is always 1, as the next layer's bias.
const LIVE: Units = {
    let mut live = [1.0; UNITS];
    live[0] = 0.0;
    Units(live)
};

/// A unit that is off keeps a small slope, which lets it learn to come on again.
#[inline(always)]
fn slope(sum: f32) -> f32 {
    if sum > 0.0 { 1.0 } else { 0.125 }
}

/// The leaky rectifier.
#[inline(always)]
pub fn activated(sums: &Units) -> Units {
    let mut outputs = ZEROS;
    for unit in 0..UNITS {
        outputs[unit] = LIVE[unit] * slope(sums[unit]) * sums[unit] + (1.0 - LIVE[unit]);
    }
    outputs
}

/// Turns a gradient with respect to the outputs of [`activated`] into one with respect to its sums.
#[inline(always)]
pub fn through_activation(mut gradient: Units, sums: &Units) -> Units {
    for unit in 0..UNITS {
        gradient[unit] *= LIVE[unit] * slope(sums[unit]);
    }
    gradient
}

/// Rows of weights, with what Kingma and Ba's Adam keeps to train them.
#[derive(Clone, Deserialize, Serialize)]
pub struct Weights {
    pub values: Vec<Units>,
    /// Summed since the last update.
    pub gradients: Vec<Units>,
    /// Running means of the gradient and of its square.
    moments: Vec<[Units; 2]>,
    /// The weight that the mean of squares still gives to its start at 0, for bias correction.
    start_weight: f32,
}

impl Weights {
    /// One row for each of `sizes`, with its numbers drawn evenly between minus and plus that size.
    pub fn random(sizes: impl IntoIterator<Item = f32>, rng: &mut SearchRng) -> Self {
        let row = |size: f32| Units(std::array::from_fn(|_| size * (2.0 * rng.share() - 1.0)));
        let values: Vec<Units> = sizes.into_iter().map(row).collect();
        let (gradients, moments) = (vec![ZEROS; values.len()], vec![[ZEROS; 2]; values.len()]);
        Weights { values, gradients, moments, start_weight: 1.0 }
    }

    /// Takes one step down the gradient, and clears it.
    #[inline(always)]
    pub fn update(&mut self, rate: f32) {
        const BETAS: [f32; 2] = [0.9, 0.995];
        // This keeps the moments of unused rows from shrinking to subnormals, which are slow.
        const TINY: f32 = 1e-12;
        self.start_weight = (self.start_weight * BETAS[1]).max(TINY);
        let step = rate * (1.0 - self.start_weight).sqrt();
        let rows = self.values.iter_mut().zip(&mut self.gradients).zip(&mut self.moments);
        for ((values, gradients), [means, squares]) in rows {
            for unit in 0..UNITS {
                let gradient = gradients[unit] + TINY;
                means[unit] = BETAS[0] * means[unit] + (1.0 - BETAS[0]) * gradient;
                squares[unit] = BETAS[1] * squares[unit] + (1.0 - BETAS[1]) * gradient * gradient;
                values[unit] -= step * means[unit] / (squares[unit].sqrt() + 1e-3);
            }
            *gradients = ZEROS;
        }
    }
}
