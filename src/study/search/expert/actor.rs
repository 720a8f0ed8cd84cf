//! The actor: the network that scores each option from what the player sees. Unless it follows a
//! plan, a player takes the permitted option with the highest score.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use serde::{Deserialize, Serialize};

use super::embedding::Embedding;
use super::encoding::{ActorEncoding, Slot};
use super::feature::RowId;
use super::layers::{Units, Weights, ZEROS, activated, add, add_scaled, dot, through_activation};
use crate::engine::lanes::simd_level;
use crate::model::game::policy::Decision;
use crate::study::search::rng::SearchRng;

/// An error is weighted by `closeness(FOCUS * gap)`, so learning favours close calls even more than
/// sampling does.
const FOCUS: f32 = 2.0;

#[derive(Clone, Deserialize, Serialize)]
pub struct Actor {
    pub encoding: Arc<ActorEncoding>,
    embedding: Embedding,
    /// A row for each option of each choice. Then one for each choice, which is added for the
    /// option that the adviser picks.
    heads: Weights,
    /// What a difference of 1 between two scores is worth, in the goal's units.
    pub unit: f64,
}

/// Two options of one choice, tried from one situation on the same dice.
pub struct Trial {
    pub rows: Vec<RowId>,
    pub choice: usize,
    pub options: [usize; 2],
    pub advice: usize,
    /// How much better the first did: in the goal's units, until the learner rescales it to scores.
    pub advantage: f32,
}

/// How much to study two options whose scores differ by `gap`. Only close calls change the play.
pub fn closeness(gap: f32) -> f32 {
    1.0 / (1.0 + gap.abs())
}

impl Actor {
    /// `advice_bonus` is the score that the adviser's pick is ahead by at first.
    pub fn new(encoding: Arc<ActorEncoding>, advice_bonus: f32, rng: &mut SearchRng) -> Self {
        let inputs =
            encoding.slots[0].iter().map(|slot| encoding.features.0[slot.feature].gain.powi(2));
        let embedding =
            Embedding::new(encoding.features.clone(), 1 + inputs.sum::<f32>() as usize, rng);
        let (choices, options) = (encoding.first_options.len() - 1, encoding.first_options.last());
        let options = options.copied().unwrap_or(0);
        let mut heads = Weights::random(vec![0.05; options + choices], rng);
        heads.values[options..].iter_mut().for_each(|row| row[0] = advice_bonus);
        Actor { encoding, embedding, heads, unit: 0.0 }
    }

    /// The index in `heads` of the row that is added for the adviser's pick.
    fn advice_head(&self, choice: usize) -> usize {
        self.heads.values.len() + 1 + choice - self.encoding.first_options.len()
    }

    /// The rows of the first layer that one lane of a decision selects.
    pub fn rows_in(&self, decision: &Decision, lane: usize) -> Vec<RowId> {
        let (encoding, features) = (&self.encoding, &self.encoding.features.0);
        let decider = encoding.decider(decision.choice, decision.member);
        let row = |slot: &Slot| features[slot.feature].row(decision.column(slot.index)[lane]);
        let mut rows = Vec::with_capacity(encoding.slots[decider].len() + 1);
        rows.push(features[0].row(decider as i32));
        rows.extend(encoding.slots[decider].iter().map(row).filter(|&row| row != 0));
        rows
    }

    /// One step of regression: the gap between two options' scores should be the trial's `advantage`.
    pub fn learn(&mut self, trials: &[Trial], rate: f32) {
        dispatch!(simd_level(), simd => self.learn_inline(simd, trials, rate))
    }

    #[inline(always)]
    fn learn_inline(&mut self, simd: impl Simd, trials: &[Trial], rate: f32) {
        for trial in trials {
            let sums = self.embedding.sum(&trial.rows);
            let outputs = activated(&sums);
            let [first, second] =
                trial.options.map(|it| self.encoding.first_options[trial.choice] + it);
            let favoured = |side: usize| f32::from(trial.options[side] == trial.advice);
            let heads = [
                (first, 1.0),
                (second, -1.0),
                (self.advice_head(trial.choice), favoured(0) - favoured(1)),
            ];
            let mut head_difference = ZEROS;
            for (head, sign) in heads {
                add_scaled(&mut head_difference, sign, &self.heads.values[head]);
            }
            let gap = dot(simd, &head_difference, &outputs);
            let error = closeness(FOCUS * gap) * (gap - trial.advantage);
            for (head, sign) in heads {
                add_scaled(&mut self.heads.gradients[head], sign * error, &outputs);
            }
            let mut gradient = ZEROS;
            add_scaled(&mut gradient, error, &head_difference);
            self.embedding.add_gradient(&trial.rows, &through_activation(gradient, &sums));
        }
        self.heads.update(rate);
        self.embedding.update(rate);
    }
}

/// Scores the options of decisions. A member's next pick differs from their last in few inputs, so
/// each lane's first layer is kept and updated.
pub struct Scorer<'a> {
    actor: &'a Actor,
    /// The last decision: its decider and lanes, and what it observed.
    last: (usize, usize),
    last_observed: Vec<i32>,
    /// Counts decisions. A lane's sum is that of the last one if its stamp is this count.
    count: u64,
    stamps: Vec<u64>,
    sums: Vec<Units>,
    rows: Vec<RowId>,
}

impl<'a> Scorer<'a> {
    pub fn new(actor: &'a Actor) -> Self {
        let (last_observed, stamps, sums, rows) = Default::default();
        Scorer { actor, last: (0, 0), last_observed, count: 1, stamps, sums, rows }
    }

    /// Sets `scores` to every option's score, for each of `lanes` in turn.
    pub fn score(&mut self, decision: &Decision, lanes: &[usize], scores: &mut Vec<f32>) {
        dispatch!(simd_level(), simd => {
            self.update_sums(decision, lanes);
            self.apply_heads(simd, decision, lanes, scores)
        })
    }

    #[inline(always)]
    fn update_sums(&mut self, decision: &Decision, lanes: &[usize]) {
        let Actor { encoding, embedding, .. } = self.actor;
        let (features, width) = (&encoding.features.0, decision.lanes());
        let decider = encoding.decider(decision.choice, decision.member);
        let before = |slot: &Slot| &self.last_observed[slot.index * width..][..width];
        let mut changed: Vec<&Slot> = Vec::new();
        let mut is_incremental = self.last == (decider, width);
        if is_incremental {
            changed.extend(
                encoding.slots[decider].iter().filter(|it| before(it) != decision.column(it.index)),
            );
            // An update takes two rows for each changed input, so it pays only if few changed.
            is_incremental = 3 * changed.len() < encoding.slots[decider].len();
        }
        self.stamps.resize(width, 0);
        self.sums.resize(width, ZEROS);
        let (kept, fresh): (Vec<usize>, Vec<usize>) =
            lanes.iter().partition(|&&lane| is_incremental && self.stamps[lane] == self.count);
        for slot in changed {
            let (feature, olds, news) =
                (&features[slot.feature], before(slot), decision.column(slot.index));
            for &lane in &kept {
                let mut sum = self.sums[lane];
                add(&mut sum, &embedding.rows[feature.row(news[lane]) as usize]);
                add_scaled(&mut sum, -1.0, &embedding.rows[feature.row(olds[lane]) as usize]);
                self.sums[lane] = sum;
            }
        }
        if !fresh.is_empty() {
            // An input that is the same in every lane is added once for them all.
            let (mut shared, mut varying) = (vec![features[0].row(decider as i32)], Vec::new());
            for slot in &encoding.slots[decider] {
                let (feature, values) = (&features[slot.feature], decision.column(slot.index));
                match values[1..] == values[..width - 1] {
                    true => shared.push(feature.row(values[0])),
                    false => varying.push((feature, values)),
                }
            }
            let (shared, count) = (embedding.sum(&shared), varying.len());
            self.rows.resize(count * fresh.len(), 0);
            for (place, (feature, values)) in varying.into_iter().enumerate() {
                let row = feature.row_lookup();
                for (rows, &lane) in self.rows.chunks_exact_mut(count).zip(&fresh) {
                    rows[place] = row(values[lane]);
                }
            }
            for (place, &lane) in fresh.iter().enumerate() {
                let mut sum = embedding.sum(&self.rows[place * count..][..count]);
                add(&mut sum, &shared);
                self.sums[lane] = sum;
            }
        }
        self.count += 1;
        lanes.iter().for_each(|&lane| self.stamps[lane] = self.count);
        self.last = (decider, width);
        self.last_observed.clear();
        self.last_observed.extend_from_slice(decision.observed);
    }

    #[inline(always)]
    fn apply_heads(
        &self,
        simd: impl Simd,
        decision: &Decision,
        lanes: &[usize],
        scores: &mut Vec<f32>,
    ) {
        let (actor, encoding) = (self.actor, &self.actor.encoding);
        let heads = &actor.heads.values[encoding.options(decision.choice)];
        let advice_bonus = &actor.heads.values[actor.advice_head(decision.choice.0)];
        let decider = encoding.decider(decision.choice, decision.member);
        let advice = decision.column(encoding.advice_column(decider, 0));
        scores.resize(lanes.len() * heads.len(), 0.0);
        for (own, &lane) in scores.chunks_exact_mut(heads.len()).zip(lanes) {
            let outputs = activated(&self.sums[lane]);
            for (score, head) in own.iter_mut().zip(heads) {
                *score = dot(simd, head, &outputs);
            }
            own[advice[lane] as usize] += dot(simd, advice_bonus, &outputs);
        }
    }
}
