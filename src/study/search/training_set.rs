//! The training data for `imitation`: decision points from the solved game, each with the regret of
//! every way to pick there (how much worse it is than the best way).
//!
//! The likeliest points are indexed by bitsets, so that two strategies are compared only where they
//! pick differently.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::evaluator::Situation;
use super::menu::Menu;
use super::rng::SearchRng;
use crate::engine::exact::decisions::{DecisionPoint, Guide};
use crate::model::game::ids::{ChoiceId, MemberId};
use crate::model::game::strategy::{Row, Strategy, Test};

/// A training set holds at most 64 times this many decision points.
const WORDS: usize = 32;
/// How many situations are drawn for the mutator.
const DRAWN: usize = 1_500;

/// One bit for each decision point of a training set.
type BitSet = [u64; WORDS];

/// The decision points met in all rounds so far. Each regret is weighted by its chance.
#[derive(Default)]
pub struct Dataset<'a>(
    IndexMap<(MemberId, &'a [i32], Vec<ChoiceId>), DecisionPoint<'a>, FxBuildHasher>,
);

impl<'a> Dataset<'a> {
    /// Blends in, with weight `weight`, the points that `strategy` reaches (or optimal play, if
    /// None). A pick under which the rules fail gets the regret `failure_regret`.
    pub fn add(
        &mut self,
        guide: &Guide<'a>,
        strategy: Option<&Strategy>,
        weight: f64,
        failure_regret: f64,
    ) {
        let share = if self.0.is_empty() { 1.0 } else { weight };
        for known in self.0.values_mut() {
            known.chance *= 1.0 - share;
            known.regrets.iter_mut().for_each(|regret| *regret *= 1.0 - share);
        }
        guide.follow(strategy, |DecisionPoint { member, seen, choices, chance, regrets }| {
            let known =
                self.0.entry((member, seen, choices.clone())).or_insert_with(|| DecisionPoint {
                    member,
                    seen,
                    choices,
                    chance: 0.0,
                    regrets: vec![0.0; regrets.len()],
                });
            known.chance += share * chance;
            for (sum, regret) in known.regrets.iter_mut().zip(regrets) {
                *sum += share * chance * if regret.is_nan() { failure_regret } else { regret };
            }
        });
    }
}

pub struct TrainingSet<'a> {
    /// The likeliest first.
    points: Vec<&'a DecisionPoint<'a>>,
    /// The options that the regrets are listed for.
    menu: &'a Menu,
    /// A cache of where each test holds.
    true_of: FxHashMap<Test, BitSet>,
    of_member: FxHashMap<MemberId, BitSet>,
}

/// For each choice and option, the points at which a strategy picks it.
pub struct PickSets(Vec<Vec<BitSet>>);

impl<'a> TrainingSet<'a> {
    pub fn new(dataset: &'a Dataset<'a>, menu: &'a Menu) -> Self {
        let mut points: Vec<&DecisionPoint> = dataset.0.values().collect();
        points.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        points.truncate(64 * WORDS);
        let mut of_member: FxHashMap<MemberId, BitSet> = FxHashMap::default();
        for (place, it) in points.iter().enumerate() {
            of_member.entry(it.member).or_default()[place / 64] |= 1 << (place % 64);
        }
        TrainingSet { points, menu, true_of: FxHashMap::default(), of_member }
    }

    /// A random sample of the points, the likelier ones more often.
    pub fn situations(&self, rng: &mut SearchRng) -> Vec<Situation> {
        let draw = |_| {
            let among = 1 + rng.below(self.points.len().max(1));
            let it = rng.choose(self.points.get(..among)?)?;
            let choice = *rng.choose(&it.choices)?;
            Some(Situation { member: it.member, choice, seen: it.seen.into(), allowed: Vec::new() })
        };
        (0..DRAWN).filter_map(draw).collect()
    }

    pub fn picks(&mut self, strategy: &Strategy) -> PickSets {
        let applies: Vec<BitSet> =
            strategy.rows.iter().map(|row| self.where_applies(row)).collect();
        let of_choice = |(choice, offers): (usize, &Vec<_>)| {
            let (choice, mut undecided) = (ChoiceId(choice), [u64::MAX; WORDS]);
            let mut picked = vec![[0; WORDS]; offers.len()];
            let rows = strategy.rows.iter().zip(&applies);
            let named = rows.filter_map(|(row, applies)| Some((row.option(choice)?, applies)));
            for (option, applies) in named.chain([(strategy.usual[choice.0], &[u64::MAX; WORDS])]) {
                let way = self.menu.of(choice).iter().position(|it| it.option == option);
                let Some(way) = way else { continue };
                for word in 0..WORDS {
                    picked[way][word] |= undecided[word] & applies[word];
                    undecided[word] &= !applies[word];
                }
            }
            picked
        };
        PickSets(self.menu.0.iter().enumerate().map(of_choice).collect())
    }

    fn where_applies(&mut self, row: &Row) -> BitSet {
        let mut all = [0; WORDS];
        for (_, own) in self.of_member.iter().filter(|(member, _)| row.is_for(**member)) {
            all.iter_mut().zip(own).for_each(|(word, own)| *word |= own);
        }
        for &test in &row.tests {
            let holds = self.true_of.entry(test).or_insert_with(|| {
                let mut holds = [0; WORDS];
                for (place, it) in self.points.iter().enumerate() {
                    holds[place / 64] |= u64::from(test.holds(it.seen)) << (place % 64);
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
        for word in 0..self.points.len().div_ceil(64) {
            let sets = old.0.iter().flatten().zip(new.0.iter().flatten());
            let mut differing = sets.fold(0, |bits, (old, new)| bits | (old[word] ^ new[word]));
            while differing != 0 {
                let bit = differing.trailing_zeros();
                if let Some(here) = self.points.get(64 * word + bit as usize) {
                    let regret = |picks: &PickSets| {
                        here.regrets[here.choices.iter().fold(0, |way, choice| {
                            let sets = &picks.0[choice.0];
                            let own = sets.iter().position(|set| set[word] >> bit & 1 == 1);
                            way * sets.len() + own.unwrap_or(0)
                        })]
                    };
                    *total.get_or_insert(0.0) += regret(new) - regret(old);
                }
                differing &= differing - 1;
            }
        }
        total
    }
}
