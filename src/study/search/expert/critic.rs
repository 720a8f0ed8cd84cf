//! The critic: the network that says how much more a party will lose from a state on, if the actor
//! plays it.
//!
//! Each member passes through the same first layer, along with the party's values. Their outputs
//! are averaged, and a second layer learns how the members bear on one another.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use serde::{Deserialize, Serialize};

use super::embedding::Embedding;
use super::encoding::{Slot, StateSlots};
use super::feature::{Features, RowId};
use super::layers::{
    UNITS, Units, Weights, ZEROS, activated, add, add_scaled, dot, through_activation,
};
use crate::engine::lanes::simd_level;
use crate::model::game::campaign::When;
use crate::study::search::rng::SearchRng;

/// The value is linear in the second layer's inputs (a skip connection) and in its outputs. These
/// two rows of `dense` hold the weights for each.
const DIRECT: usize = UNITS;
const INDIRECT: usize = UNITS + 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Critic {
    embedding: Embedding,
    dense: Weights,
}

/// A state at the end of a day.
#[derive(Clone, Copy)]
pub struct Evening<'a> {
    pub when: When,
    pub state: &'a [i32],
}

/// What one pass through the network leaves behind, for learning from it.
#[derive(Default)]
struct Pass {
    /// The party's rows, and then each member's.
    rows: Vec<RowId>,
    /// Each member's sums in the first layer.
    members: Vec<Units>,
}

impl Critic {
    pub fn new(features: Arc<Features>, rng: &mut SearchRng) -> Self {
        let inputs = features.0.len();
        // A bound of about √(3 / UNITS) keeps the variance through the second layer. The last two
        // rows are small, so that the value starts near 0.
        let sizes = [vec![1.7 / (UNITS as f32).sqrt(); UNITS], vec![0.02; 2]].concat();
        Critic {
            embedding: Embedding::new(features, inputs, rng),
            dense: Weights::random(sizes, rng),
        }
    }

    /// For each evening, how far the loss to come is above the `Baseline`, in units of its `sd`.
    pub fn values(&self, slots: &StateSlots, evenings: &[Evening]) -> Vec<f32> {
        let (mut pass, mut values) = (Pass::default(), Vec::with_capacity(evenings.len()));
        dispatch!(simd_level(), simd => for &evening in evenings {
            values.push(self.forward(simd, slots, evening, &mut pass).0);
        });
        values
    }

    /// The value, and the inputs and sums of the second layer.
    #[inline(always)]
    fn forward(
        &self,
        simd: impl Simd,
        slots: &StateSlots,
        evening: Evening,
        pass: &mut Pass,
    ) -> (f32, Units, Units) {
        let (features, When { cycle, day }) = (&self.embedding.features.0, evening.when);
        let row = |slot: &Slot| features[slot.feature].row(evening.state[slot.index]);
        pass.rows.clear();
        pass.members.clear();
        for (feature, time) in slots.clock.into_iter().zip([cycle, day]) {
            pass.rows.push(feature.map_or(0, |feature| features[feature].row(time as i32)));
        }
        for slot in &slots.party {
            pass.rows.push(row(slot));
        }
        let (party, mut pooled) = (self.embedding.sum(&pass.rows), ZEROS);
        for (member, own) in slots.members.iter().enumerate() {
            let first = pass.rows.len();
            pass.rows.push(features[0].row(member as i32));
            for slot in own {
                pass.rows.push(row(slot));
            }
            let mut sum = self.embedding.sum(&pass.rows[first..]);
            add(&mut sum, &party);
            add_scaled(&mut pooled, 1.0 / slots.members.len() as f32, &activated(&sum));
            pass.members.push(sum);
        }
        let mut sums = ZEROS;
        for (&input, weights) in pooled.iter().zip(&self.dense.values) {
            add_scaled(&mut sums, input, weights);
        }
        let outputs = activated(&sums);
        let value = dot(simd, &self.dense.values[DIRECT], &pooled)
            + dot(simd, &self.dense.values[INDIRECT], &outputs);
        (value, pooled, sums)
    }

    /// One step of regression towards each evening's target.
    pub fn learn(&mut self, slots: &StateSlots, targets: &[(Evening, f32)], rate: f32) {
        dispatch!(simd_level(), simd => self.learn_inline(simd, slots, targets, rate))
    }

    #[inline(always)]
    fn learn_inline(
        &mut self,
        simd: impl Simd,
        slots: &StateSlots,
        targets: &[(Evening, f32)],
        rate: f32,
    ) {
        let mut pass = Pass::default();
        for &(evening, target) in targets {
            let (value, pooled, sums) = self.forward(simd, slots, evening, &mut pass);
            let (error, Weights { values, gradients, .. }) = (value - target, &mut self.dense);
            add_scaled(&mut gradients[DIRECT], error, &pooled);
            add_scaled(&mut gradients[INDIRECT], error, &activated(&sums));
            // Each `by_x` is the gradient with respect to x. The first layer's leaves out the
            // average's 1 / members, since Adam's steps hardly depend on a gradient's scale.
            let (mut by_outputs, mut by_pooled) = (ZEROS, ZEROS);
            add_scaled(&mut by_outputs, error, &values[INDIRECT]);
            let by_sums = through_activation(by_outputs, &sums);
            for unit in 0..UNITS {
                add_scaled(&mut gradients[unit], pooled[unit], &by_sums);
                by_pooled[unit] = dot(simd, &values[unit], &by_sums);
            }
            add_scaled(&mut by_pooled, error, &values[DIRECT]);
            let (party_rows, mut rest) = pass.rows.split_at(slots.clock.len() + slots.party.len());
            let mut by_party = ZEROS;
            for (own, sums) in slots.members.iter().zip(&pass.members) {
                let (gradient, rows);
                (gradient, (rows, rest)) =
                    (through_activation(by_pooled, sums), rest.split_at(1 + own.len()));
                self.embedding.add_gradient(rows, &gradient);
                add(&mut by_party, &gradient);
            }
            self.embedding.add_gradient(party_rows, &by_party);
        }
        self.dense.update(rate);
        self.embedding.update(rate);
    }
}
