//! A plan as plain numbers, which one compiled program can follow without compiling again.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::Game;
use super::ids::{ChoiceId, MemberId, ObservableId, Offer, OptionId};
use crate::language::arithmetic::Comparison;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Strategy {
    /// For each choice, the first row that applies and names an allowed option wins.
    pub rows: Vec<Row>,
    /// For each choice, what is picked when no row does. See [`Strategy::fallbacks`].
    pub usual: Vec<OptionId>,
    /// The choices with a condition under `allowed`, whose rows may be passed over.
    pub conditional: Vec<ChoiceId>,
    /// The options that are not the players' to pick.
    pub forbidden: Vec<Offer>,
}

/// `conditional` and `forbidden` are the same for every strategy of a search.
impl Hash for Strategy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.rows, &self.usual).hash(state);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Row {
    /// None is everyone.
    pub who: Option<Members>,
    /// At most [`MOST_TESTS`], which must all hold.
    pub tests: Vec<Test>,
    pub picks: Vec<Offer>,
}

pub const MOST_TESTS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Test {
    pub observable: ObservableId,
    pub comparison: Comparison,
    pub against: Against,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Against {
    Number(i32),
    Observable(ObservableId),
}

/// A set of members. A party has at most 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Members(u64);

impl Members {
    pub fn of(members: impl IntoIterator<Item = MemberId>) -> Self {
        Members(members.into_iter().fold(0, |set, member| set | 1 << member.0))
    }

    pub fn has(self, member: MemberId) -> bool {
        self.0 >> member.0 & 1 == 1
    }

    pub fn toggled(self, member: MemberId) -> Self {
        Members(self.0 ^ 1 << member.0)
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Test {
    pub fn holds(self, seen: &[i32]) -> bool {
        let other = match self.against {
            Against::Number(number) => number,
            Against::Observable(observable) => seen[observable.0],
        };
        self.comparison.holds(seen[self.observable.0], other)
    }
}

impl Row {
    pub fn is_for(&self, member: MemberId) -> bool {
        self.who.is_none_or(|who| who.has(member))
    }

    pub fn is_unconditional(&self) -> bool {
        self.who.is_none() && self.tests.is_empty()
    }

    pub fn applies(&self, member: MemberId, seen: &[i32]) -> bool {
        self.is_for(member) && self.tests.iter().all(|test| test.holds(seen))
    }

    pub fn option(&self, choice: ChoiceId) -> Option<OptionId> {
        self.picks.iter().find(|pick| pick.choice == choice).map(|pick| pick.option)
    }

    pub fn set(&mut self, offer: Offer) {
        self.picks.retain(|pick| pick.choice != offer.choice);
        self.picks.push(offer);
        self.picks.sort_unstable();
    }
}

impl Strategy {
    /// The first option of every choice.
    pub fn plain(game: &Game) -> Self {
        let choices = (0..game.choices.len()).map(ChoiceId);
        Strategy {
            rows: Vec::new(),
            usual: vec![OptionId(0); game.choices.len()],
            conditional: choices.filter(|it| game.choices[it.0].allowed.is_some()).collect(),
            forbidden: Vec::new(),
        }
    }

    /// `allowed` has 0 for each option that may not be picked. It is empty if all may.
    pub fn pick(
        &self,
        choice: ChoiceId,
        member: MemberId,
        seen: &[i32],
        allowed: &[i32],
    ) -> OptionId {
        let of_row = |row: &Row| row.option(choice).filter(|_| row.applies(member, seen));
        let mut wanted =
            self.rows.iter().filter_map(of_row).chain(self.fallbacks(choice, allowed.len()));
        wanted.find(|option| allowed.get(option.0) != Some(&0)).unwrap_or(OptionId(0))
    }

    /// What is tried after the rows: the usual pick, and then each of so many `options` in order.
    /// Those that are forbidden come last.
    pub fn fallbacks(
        &self,
        choice: ChoiceId,
        options: usize,
    ) -> impl DoubleEndedIterator<Item = OptionId> {
        let all = (0..options).map(OptionId);
        let is_open = move |&option: &OptionId| !self.forbidden.contains(&Offer { choice, option });
        let open = [self.usual[choice.0]].into_iter().chain(all.clone()).filter(is_open);
        open.chain(all.filter(move |option| !is_open(option)))
    }

    pub fn usual_offers(&self) -> impl Iterator<Item = Offer> {
        self.usual.iter().enumerate().map(|(it, &option)| Offer { choice: ChoiceId(it), option })
    }

    /// The usual picks that must be written, since they are not the first option.
    pub fn last_row(&self) -> impl Iterator<Item = Offer> {
        self.usual_offers().filter(|offer| offer.option != OptionId(0))
    }

    /// Every pick that it can make, with repeats.
    pub fn offers(&self) -> impl Iterator<Item = Offer> {
        self.rows.iter().flat_map(|row| row.picks.iter().copied()).chain(self.usual_offers())
    }

    /// The same, with `option` wherever it had `old`.
    pub fn replacing(&self, old: Offer, option: OptionId) -> Self {
        let mut new = self.clone();
        let picks = new.rows.iter_mut().flat_map(|row| &mut row.picks);
        picks.filter(|pick| **pick == old).for_each(|pick| pick.option = option);
        if new.usual[old.choice.0] == old.option {
            new.usual[old.choice.0] = option;
        }
        new.canonical()
    }

    /// The same picks, without what can never matter, and with neighbours of one condition joined.
    pub fn canonical(mut self) -> Self {
        let is_conditional = |pick: &Offer| self.conditional.contains(&pick.choice);
        // Whether `later` cannot win in a row that applies only where that of `earlier` does.
        let hides = |earlier: &Offer, later: &Offer| {
            earlier == later || (earlier.choice == later.choice && !is_conditional(later))
        };
        let mut rows: Vec<Row> = Vec::new();
        let mut unconditional: Vec<Offer> = Vec::new();
        for mut row in std::mem::take(&mut self.rows) {
            row.tests.sort_by_key(|test| (test.observable, test.comparison as u8));
            row.tests.dedup();
            row.picks.retain(|pick| !unconditional.iter().any(|earlier| hides(earlier, pick)));
            if row.is_unconditional() {
                unconditional.extend(&row.picks);
                for pick in row.picks.extract_if(.., |pick| !is_conditional(pick)) {
                    self.usual[pick.choice.0] = pick.option;
                }
                if row.picks.is_empty() {
                    continue;
                }
            }
            if let Some(twin) =
                rows.iter().rposition(|it| (it.who, &it.tests) == (row.who, &row.tests))
            {
                row.picks.retain(|pick| !rows[twin].picks.iter().any(|it| hides(it, pick)));
                let can_rise = |pick: &mut Offer| {
                    rows[twin..].iter().all(|it| it.option(pick.choice).is_none())
                };
                let rising: Vec<Offer> = row.picks.extract_if(.., can_rise).collect();
                rising.into_iter().for_each(|pick| rows[twin].set(pick));
            }
            rows.push(row);
        }
        // A usual pick that a row always tries first adds nothing.
        for pick in unconditional.iter().filter(|pick| is_conditional(pick)) {
            if self.usual[pick.choice.0] == pick.option {
                self.usual[pick.choice.0] = OptionId(0);
            }
        }
        let mut differing: Vec<ChoiceId> = Vec::new();
        for row in rows.iter_mut().rev() {
            let is_unconditional = row.is_unconditional();
            row.picks.retain(|pick| {
                if differing.contains(&pick.choice) {
                    return true;
                }
                // The first option is fallen back on anyway, so the last row can take its place.
                let usual = &mut self.usual[pick.choice.0];
                if is_unconditional && *usual == OptionId(0) {
                    *usual = pick.option;
                }
                *usual != pick.option
            });
            differing.extend(row.picks.iter().map(|pick| pick.choice));
        }
        rows.retain(|row| !row.picks.is_empty());
        Strategy { rows, ..self }
    }
}
