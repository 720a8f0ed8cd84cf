//! A plan's rows as a designer would type them.

use serde_json::{Map, Value};

use super::Game;
use super::ids::{MemberId, Offer};
use super::plan::Rows;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenRow {
    /// Empty for everyone.
    pub who: Vec<MemberId>,
    pub condition: Option<String>,
    pub picks: Vec<Offer>,
}

impl WrittenRow {
    pub fn all_of(rows: &Rows) -> Vec<Self> {
        let write = |(first, picks): (&super::plan::Pick, Vec<Offer>)| WrittenRow {
            who: first.who.clone().unwrap_or_default(),
            condition: first.condition.as_ref().map(|it| it.at.text().trim().to_owned()),
            picks,
        };
        rows.one_by_one().map(write).collect()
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
        let picks = self.picks.iter().map(|&pick| game.offer_names(pick));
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
