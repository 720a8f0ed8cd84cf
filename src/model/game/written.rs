//! A plan's rows as a designer would type them.

use serde_json::{Map, Value};

use super::Game;
use super::ids::{ChoiceId, MemberId, Offer};
use super::plan::{Pick, RANDOM, Rows, Selection};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenRow {
    /// Empty for everyone.
    pub who: Vec<MemberId>,
    pub condition: Option<String>,
    pub picks: Vec<Offer>,
    /// The choices that it picks at random.
    pub random: Vec<ChoiceId>,
}

impl WrittenRow {
    pub fn all_of(rows: &Rows) -> Vec<Self> {
        rows.one_by_one().map(|(first, selections)| Self::of(first, &selections)).collect()
    }

    /// A row with the `who` and `if` of `first`.
    pub fn of(first: &Pick, selections: &[(ChoiceId, &Selection)]) -> Self {
        let mut row = WrittenRow {
            who: first.who.clone().unwrap_or_default(),
            condition: first.condition.as_ref().map(|it| it.at.text().trim().to_owned()),
            ..WrittenRow::default()
        };
        for &(choice, selection) in selections {
            match *selection {
                Selection::Named(option) => row.picks.push(Offer { choice, option }),
                Selection::Random(_) => row.random.push(choice),
            }
        }
        row
    }

    /// Those of `picks`, and then those of `random`.
    pub fn choices(&self) -> impl Iterator<Item = ChoiceId> {
        self.picks.iter().map(|pick| pick.choice).chain(self.random.iter().copied())
    }

    pub fn is_empty(&self) -> bool {
        self.choices().next().is_none()
    }

    /// The same row, for one of its choices alone.
    pub fn only(&self, choice: ChoiceId) -> Self {
        let mut row = self.clone();
        row.picks.retain(|pick| pick.choice == choice);
        row.random.retain(|&other| other == choice);
        row
    }

    /// The name of each choice, with that of its option or `random`.
    pub fn pick_names<'a>(&self, game: &'a Game) -> Vec<[&'a str; 2]> {
        let random = self.random.iter().map(|it| [game.choices[it.0].name.text(), RANDOM]);
        self.picks.iter().map(|&pick| game.offer_names(pick)).chain(random).collect()
    }

    pub fn is_unconditional(&self) -> bool {
        self.who.is_empty() && self.condition.is_none()
    }

    pub fn names<'a>(&self, game: &'a Game) -> Vec<&'a str> {
        self.who.iter().map(|&member| game.member_name(Some(member))).collect()
    }

    fn to_json(&self, game: &Game) -> Value {
        let mut row = Map::new();
        match &self.names(game)[..] {
            [] => {}
            [only] => drop(row.insert("who".into(), (*only).into())),
            several => drop(row.insert("who".into(), several.into())),
        }
        row.extend(self.condition.clone().map(|condition| ("if".into(), condition.into())));
        let picks = self.pick_names(game).into_iter();
        row.extend(picks.map(|[choice, option]| (choice.into(), option.into())));
        row.into()
    }
}

/// A plan as it stands under its name in a scenario.
pub fn to_json(game: &Game, rows: &[WrittenRow]) -> Value {
    match rows {
        [] => Map::new().into(),
        rows => rows.iter().map(|row| row.to_json(game)).collect(),
    }
}
