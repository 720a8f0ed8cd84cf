//! The crossroads that matter most, laid out so that a strategy's regret over them is quick to find.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arena::Situation;
use super::luck::Luck;
use super::menu::Menu;
use crate::engine::exact::decisions::{DecisionPoint, Guide};
use crate::model::game::ids::{ChoiceId, MemberId};
use crate::model::game::strategy::{Row, Strategy, Test};

const WORDS: usize = 32;
const DRAWN: usize = 1_500;

/// A bit for each crossroads of a lesson.
type Set = [u64; WORDS];

/// The crossroads met so far. Each regret is weighted by its chance.
#[derive(Default)]
pub struct Notebook<'a>(
    IndexMap<(MemberId, &'a [i32], Vec<ChoiceId>), DecisionPoint<'a>, FxBuildHasher>,
);

impl<'a> Notebook<'a> {
    /// Fades what is there, and adds where a strategy goes. A way that fails counts as `ruin`.
    pub fn add(&mut self, guide: &Guide<'a>, strategy: Option<&Strategy>, fade: f64, ruin: f64) {
        let share = if self.0.is_empty() { 1.0 } else { fade };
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
                *sum += share * chance * if regret.is_nan() { ruin } else { regret };
            }
        });
    }
}

pub struct Lesson<'a> {
    /// The likeliest.
    crossroads: Vec<&'a DecisionPoint<'a>>,
    /// All that the crossroads have a way for.
    menu: &'a Menu,
    true_of: FxHashMap<Test, Set>,
    of_member: FxHashMap<MemberId, Set>,
}

/// For each choice, where each of its options is picked.
pub struct Picks(Vec<Vec<Set>>);

impl<'a> Lesson<'a> {
    pub fn new(notebook: &'a Notebook<'a>, menu: &'a Menu) -> Self {
        let mut crossroads: Vec<&DecisionPoint> = notebook.0.values().collect();
        crossroads.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        crossroads.truncate(64 * WORDS);
        let mut of_member: FxHashMap<MemberId, Set> = FxHashMap::default();
        for (place, it) in crossroads.iter().enumerate() {
            of_member.entry(it.member).or_default()[place / 64] |= 1 << (place % 64);
        }
        Lesson { crossroads, menu, true_of: FxHashMap::default(), of_member }
    }

    /// Some of its moments, the likelier ones more often.
    pub fn situations(&self, luck: &mut Luck) -> Vec<Situation> {
        let draw = |_| {
            let among = 1 + luck.below(self.crossroads.len().max(1));
            let it = luck.one_of(self.crossroads.get(..among)?)?;
            let choice = *luck.one_of(&it.choices)?;
            Some(Situation { member: it.member, choice, seen: it.seen.into() })
        };
        (0..DRAWN).filter_map(draw).collect()
    }

    pub fn picks(&mut self, strategy: &Strategy) -> Picks {
        let applies: Vec<Set> = strategy.rows.iter().map(|row| self.where_applies(row)).collect();
        let of_choice = |(choice, offers): (usize, &Vec<_>)| {
            let (choice, mut open) = (ChoiceId(choice), [u64::MAX; WORDS]);
            let mut picked = vec![[0; WORDS]; offers.len()];
            let rows = strategy.rows.iter().zip(&applies);
            let named = rows.filter_map(|(row, applies)| Some((row.option(choice)?, applies)));
            for (option, applies) in named.chain([(strategy.usual[choice.0], &[u64::MAX; WORDS])]) {
                let way = self.menu.of(choice).iter().position(|it| it.option == option);
                let Some(way) = way else { continue };
                for word in 0..WORDS {
                    picked[way][word] |= open[word] & applies[word];
                    open[word] &= !applies[word];
                }
            }
            picked
        };
        Picks(self.menu.0.iter().enumerate().map(of_choice).collect())
    }

    fn where_applies(&mut self, row: &Row) -> Set {
        let mut all = [0; WORDS];
        for (_, own) in self.of_member.iter().filter(|(member, _)| row.is_for(**member)) {
            all.iter_mut().zip(own).for_each(|(word, own)| *word |= own);
        }
        for &test in &row.tests {
            let holds = self.true_of.entry(test).or_insert_with(|| {
                let mut holds = [0; WORDS];
                for (place, it) in self.crossroads.iter().enumerate() {
                    holds[place / 64] |= u64::from(test.holds(it.seen)) << (place % 64);
                }
                holds
            });
            all.iter_mut().zip(holds).for_each(|(word, holds)| *word &= *holds);
        }
        all
    }

    /// How much more `new` regrets than `old`. None if they pick alike.
    pub fn worsening(&self, old: &Picks, new: &Picks) -> Option<f64> {
        let mut total = None;
        for word in 0..self.crossroads.len().div_ceil(64) {
            let sets = old.0.iter().flatten().zip(new.0.iter().flatten());
            let mut differing = sets.fold(0, |bits, (old, new)| bits | (old[word] ^ new[word]));
            while differing != 0 {
                let bit = differing.trailing_zeros();
                if let Some(here) = self.crossroads.get(64 * word + bit as usize) {
                    let regret = |picks: &Picks| {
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
