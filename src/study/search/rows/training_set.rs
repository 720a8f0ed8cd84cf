//! The training data for `imitation`: situations that came up in play, each with the regret of every
//! option there (how much worse the expert thinks it than the best).
//!
//! A sample of them is indexed by bitsets, so that two strategies are compared only where they pick
//! differently.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::game::ids::{ChoiceId, MemberId, Offer};
use crate::model::game::strategy::{Row, Strategy, Test};
use crate::study::search::evaluator::{Evaluator, Situation};
use crate::study::search::expert::Visits;

/// A training set holds at most 64 times this many situations.
const WORDS: usize = 32;

/// The weight of the newest round's data, against all earlier rounds'.
const NEWEST_WEIGHT: f64 = 0.4;

/// One bit for each situation of a training set.
type BitSet = [u64; WORDS];
const NONE: BitSet = [0; WORDS];

/// The situations met in all rounds so far.
#[derive(Default)]
pub struct Dataset(IndexMap<Situation, Totals, FxBuildHasher>);

struct Totals {
    /// How often the situation comes up in a game.
    times: f64,
    /// For each option, its regret on all those times together.
    regrets: Vec<f64>,
}

impl Dataset {
    /// Blends in a round's visits, as an exponential moving average.
    pub fn add(&mut self, evaluator: &Evaluator, visits: Visits) {
        let share = if self.0.is_empty() { 1.0 } else { NEWEST_WEIGHT };
        for known in self.0.values_mut() {
            known.times *= 1.0 - share;
            known.regrets.iter_mut().for_each(|regret| *regret *= 1.0 - share);
        }
        let each = share / visits.games as f64;
        for visit in visits.all {
            // Situations that differ only in observables that cannot affect play are merged.
            let observed = evaluator.matters.iter().zip(visit.observed);
            let seen = observed.map(|(&matters, value)| if matters { value } else { 0 });
            let situation = Situation {
                member: visit.member,
                choice: visit.pick.choice,
                seen: seen.collect(),
                allowed: visit.allowed,
            };
            let blank = || Totals { times: 0.0, regrets: vec![0.0; visit.regrets.len()] };
            let known = self.0.entry(situation).or_insert_with(blank);
            known.times += each;
            // An option that is ruled out has infinite regret, which would swamp the sums. So it
            // counts as the worst of the others.
            let finite = visit.regrets.iter().copied().filter(|regret| regret.is_finite());
            let worst = finite.fold(0.0, f32::max);
            for (sum, regret) in known.regrets.iter_mut().zip(visit.regrets) {
                *sum += each * f64::from(regret.min(worst));
            }
        }
    }
}

pub struct TrainingSet<'a> {
    /// A *point* is a sampled situation, with its regrets and its sampling weight.
    points: Vec<(&'a Situation, &'a [f64], f64)>,
    /// For each choice and option, the points of that choice at which the option is allowed.
    allowed: Vec<Vec<BitSet>>,
    /// For each choice, its points.
    of_choice: Vec<BitSet>,
    of_member: FxHashMap<MemberId, BitSet>,
    /// A cache of where each test holds.
    true_of: FxHashMap<Test, BitSet>,
}

/// The points at which a strategy picks each option. An option that is not listed is never picked.
pub struct PickSets(Vec<(Offer, BitSet)>);

fn insert(set: &mut BitSet, place: usize) {
    set[place / 64] |= 1 << (place % 64);
}

impl<'a> TrainingSet<'a> {
    /// Takes a systematic sample, in which a situation's chance goes with how often it comes up.
    pub fn new(dataset: &'a Dataset) -> Self {
        let mut times: Vec<f64> = dataset.0.values().map(|totals| totals.times).collect();
        times.sort_by(|a, b| b.total_cmp(a));
        // The commonest are always taken: each that has at least one slot's share of `times_left`.
        let (mut times_left, mut slots_left) = (times.iter().sum::<f64>(), 64 * WORDS - 1);
        for commonest in times {
            if commonest * (slots_left as f64) < times_left || slots_left == 1 {
                break;
            }
            (times_left, slots_left) = (times_left - commonest, slots_left - 1);
        }
        // Of the rarer ones, one is taken whenever their `times` add up to another `stride`. It is
        // weighted to stand for that whole stride.
        let (stride, mut unsampled) = (times_left.max(0.0) / slots_left as f64, 0.0);
        let points = dataset.0.iter().filter_map(|(situation, Totals { times, regrets })| {
            unsampled += times.min(stride);
            (unsampled >= stride).then(|| {
                unsampled -= stride;
                (situation, &regrets[..], (stride / times).max(1.0))
            })
        });
        let (allowed, of_choice, of_member, true_of) = Default::default();
        let points = points.take(64 * WORDS).collect();
        let mut set = TrainingSet { points, allowed, of_choice, of_member, true_of };
        for (place, (situation, regrets, _)) in set.points.iter().enumerate() {
            let ChoiceId(choice) = situation.choice;
            set.of_choice.resize(set.of_choice.len().max(choice + 1), NONE);
            set.allowed.resize(set.of_choice.len(), Vec::new());
            set.allowed[choice].resize(regrets.len(), NONE);
            insert(&mut set.of_choice[choice], place);
            insert(set.of_member.entry(situation.member).or_default(), place);
            let options = set.allowed[choice].iter_mut().enumerate();
            options
                .filter(|(option, _)| situation.allowed.get(*option) != Some(&0))
                .for_each(|(_, own)| insert(own, place));
        }
        set
    }

    pub fn situations(&self) -> Vec<Situation> {
        self.points.iter().map(|&(situation, ..)| situation.clone()).collect()
    }

    /// Where a strategy picks each option: by its first row that applies, or else by default.
    pub fn picks(&mut self, strategy: &Strategy) -> PickSets {
        let applies: Vec<BitSet> =
            strategy.rows.iter().map(|row| self.where_applies(row)).collect();
        let mut picks = Vec::with_capacity(2 * self.of_choice.len() + applies.len());
        for (index, (allowed, mut undecided)) in
            self.allowed.iter().zip(self.of_choice.iter().copied()).enumerate()
        {
            let choice = ChoiceId(index);
            let rows = strategy.rows.iter().zip(&applies);
            let named = rows.filter_map(|(row, applies)| Some((row.option(choice)?, applies)));
            let defaults = strategy.fallbacks(choice, allowed.len());
            for (option, applies) in
                named.chain(defaults.map(|option| (option, &[u64::MAX; WORDS])))
            {
                if undecided == NONE {
                    break;
                }
                let picked: BitSet = std::array::from_fn(|word| {
                    undecided[word] & applies[word] & allowed[option.0][word]
                });
                undecided = std::array::from_fn(|word| undecided[word] & !picked[word]);
                let offer = Offer { choice, option };
                match picks.iter_mut().find(|(known, _)| *known == offer) {
                    Some((_, all)) => unite(all, &picked),
                    None => picks.push((offer, picked)),
                }
            }
        }
        PickSets(picks)
    }

    fn where_applies(&mut self, row: &Row) -> BitSet {
        let mut all = NONE;
        let members = self.of_member.iter().filter(|(member, _)| row.is_for(**member));
        members.for_each(|(_, own)| unite(&mut all, own));
        for &test in &row.tests {
            let holds = self.true_of.entry(test).or_insert_with(|| {
                let mut holds = NONE;
                for (place, (situation, ..)) in self.points.iter().enumerate() {
                    holds[place / 64] |= u64::from(test.holds(&situation.seen)) << (place % 64);
                }
                holds
            });
            all.iter_mut().zip(holds).for_each(|(word, holds)| *word &= *holds);
        }
        all
    }

    /// How much more regret `new` has than `old`. None if they pick alike everywhere.
    pub fn worsening(&self, old: &PickSets, new: &PickSets) -> Option<f64> {
        let mut total = None;
        for (own, other, sign) in [(new, old, 1.0), (old, new, -1.0)] {
            for (offer, picked) in &own.0 {
                let theirs = other.0.iter().find(|(known, _)| known == offer);
                let shared = theirs.map_or(&NONE, |(_, theirs)| theirs);
                for word in 0..WORDS {
                    let mut only = picked[word] & !shared[word];
                    while only != 0 {
                        let (_, regrets, weight) =
                            self.points[64 * word + only.trailing_zeros() as usize];
                        *total.get_or_insert(0.0) += sign * weight * regrets[offer.option.0];
                        only &= only - 1;
                    }
                }
            }
        }
        total
    }
}

fn unite(all: &mut BitSet, more: &BitSet) {
    all.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}
