//! Every value that a control or a new price list can change, and where it is written.

use serde::Serialize;

use super::build::DEFAULT_DAYS;
use super::game::ids::{ChoiceId, Offer, OptionId};
use super::merge::draft::{Draft, Facets, Layered, Named, Section, public, public_names};
use super::merge::overrides::Override;
use super::read::document::Document;
use super::read::keys;
use super::read::node::Node;
use super::read::tables::is_column_of_coins;
use super::scenario::DEFAULT_RUNS;
use crate::language::origin::Origin;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SettingKind {
    Length,
    Party,
    Member,
    /// A param that the scenario declares.
    Own,
    Field,
    #[default]
    Param,
    /// `runs` and `seed`, which no sweep can vary.
    Sampling,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setting {
    /// Its path, as `--set` takes it.
    pub path: String,
    pub kind: SettingKind,
    /// The member or the choice that it belongs to.
    pub owner: String,
    pub name: String,
    pub value: String,
    pub doc: String,
    /// Why it is a guess.
    pub guess: Option<String>,
    /// Where the value in force is written.
    #[serde(skip)]
    pub at: Option<Origin>,
    #[serde(skip)]
    pub bounds: [Option<String>; 2],
    #[serde(skip)]
    pub is_money: bool,
    /// The options to choose from, if it is a trait.
    #[serde(skip)]
    pub options: Vec<String>,
    /// The option whose field it is.
    #[serde(skip)]
    pub offer: Option<Offer>,
    /// Whether it is in a table's column whose heading names a coin.
    #[serde(skip)]
    pub is_in_coins: bool,
}

impl Setting {
    fn new(kind: SettingKind, path: String, name: &str, node: Option<&Node>, usual: &str) -> Self {
        let (at, name) = (node.map(|node| node.at.clone()), name.into());
        let value = node.map_or(usual.into(), |_| prose(node));
        Setting { path, kind, name, value, at, ..Setting::default() }
    }

    fn of_scenario(kind: SettingKind, key: &str, node: Option<&Node>, usual: &str) -> Self {
        let doc = keys::SCENARIO.iter().find(|(known, _)| *known == key).map_or("", |it| it.1);
        let bounds = [Some("1".into()), None];
        Setting { doc: doc.into(), bounds, ..Setting::new(kind, key.into(), key, node, usual) }
    }

    fn of_value(
        kind: SettingKind,
        path: String,
        value: &Named<Facets>,
        own: Option<&Layered>,
    ) -> Self {
        let start = own.map(|part| &part.node).or(value.facet("start"));
        Setting {
            doc: prose(value.facet("doc")),
            bounds: ["min", "max"].map(|end| value.facet(end).map(|it| prose(Some(it)))),
            is_money: prose(value.facet("unit")) == "money",
            ..Setting::new(kind, path, value.name.written(), start, "0")
        }
    }
}

/// The public items, each with its index among them all.
fn numbered<T>(section: &Section<T>) -> impl Iterator<Item = (usize, &Named<T>)> {
    section.values().enumerate().filter(|(_, item)| !item.is_private())
}

/// Merges the files and applies the scenario's `set`, skipping whatever is in error.
pub fn draft_of(document: &Document) -> Draft {
    Draft::lenient(document, &Override::under(&document.root).unwrap_or_default())
}

pub fn prose(node: Option<&Node>) -> String {
    node.and_then(|node| node.prose().ok()).unwrap_or_default()
}

/// As the files have them, with no flag.
pub fn settings(document: &Document) -> Vec<Setting> {
    settings_in(document, &draft_of(document))
}

pub(super) fn settings_in(document: &Document, draft: &Draft) -> Vec<Setting> {
    let lengths = [("days", DEFAULT_DAYS), ("cycles", 1)].into_iter().filter_map(|(key, usual)| {
        let node = draft.single(key);
        let is_of_use = key == "days" || node.is_some() || !draft.adventure.is_empty();
        (is_of_use && !draft.params.contains_key(key))
            .then(|| Setting::of_scenario(SettingKind::Length, key, node, &usual.to_string()))
    });
    let party = public(&draft.party).map(|value| {
        let path = format!("party.{}", value.name.written());
        Setting::of_value(SettingKind::Party, path, value, None)
    });
    let sampling = [("runs", DEFAULT_RUNS), ("seed", 1)].map(|(key, usual)| {
        let (node, usual) = (document.root.given(key), usual.to_string());
        // A param may have the same name.
        let path = format!(".{key}");
        Setting { path, ..Setting::of_scenario(SettingKind::Sampling, key, node, &usual) }
    });
    let params = public(&draft.params).map(|it| param(it, draft));
    let all = lengths.chain(party).chain(params).chain(fields(draft)).chain(members(draft));
    all.chain(sampling).collect()
}

fn param(param: &Named<Facets>, draft: &Draft) -> Setting {
    let kind =
        if param.layer == draft.scenario_layer { SettingKind::Own } else { SettingKind::Param };
    let ends = param.facet("range").and_then(|range| match range.items() {
        [low, high] => Some((low.at.clone(), high.at.clone())),
        _ => range.at.split_once(".."),
    });
    let name = param.name.written();
    Setting {
        doc: prose(param.facet("doc")),
        guess: param.facet("assumed").map(|why| prose(Some(why))),
        bounds: ends
            .map_or([None, None], |(low, high)| [low, high].map(|it| Some(it.text().into()))),
        ..Setting::new(kind, name.into(), name, param.facet("value"), "0")
    }
}

fn fields(draft: &Draft) -> Vec<Setting> {
    let mut all = Vec::new();
    for (choice_index, choice) in numbered(&draft.choices) {
        for (index, option) in numbered(&choice.body) {
            for field in public(&option.body).filter(|field| field.name.folded != "doc") {
                let [owner, offer, name] =
                    [&choice.name, &option.name, &field.name].map(|it| it.written());
                let (path, name) = (format!("{owner}.{offer}.{name}"), format!("{offer} {name}"));
                all.push(Setting {
                    owner: owner.into(),
                    offer: Some(Offer { choice: ChoiceId(choice_index), option: OptionId(index) }),
                    is_in_coins: is_column_of_coins(&field.name),
                    doc: prose(option.body.get("doc").map(|doc| &doc.body.node)),
                    ..Setting::new(SettingKind::Field, path, &name, Some(&field.body.node), "0")
                });
            }
        }
    }
    all
}

fn members(draft: &Draft) -> Vec<Setting> {
    let mut all = Vec::new();
    for group in draft.groups.values() {
        let (owner, starts) = (group.name.written(), &group.body.starts);
        let path = |name: &str| format!("members.{owner}.{name}");
        let traits = draft.traits().map(|choice| {
            let options: Vec<String> = public_names(&choice.body).map(Into::into).collect();
            let (name, own) =
                (choice.name.written(), starts.get(&choice.name.folded).map(|part| &part.node));
            let usual = options.first().cloned().unwrap_or_default();
            Setting { options, ..Setting::new(SettingKind::Member, path(name), name, own, &usual) }
        });
        let values = public(&draft.member).map(|value| {
            let own = starts.get(&value.name.folded);
            Setting::of_value(SettingKind::Member, path(value.name.written()), value, own)
        });
        let is_named = draft.member.contains_key("count") || draft.choices.contains_key("count");
        let count = (!is_named).then(|| Setting {
            value: group.body.count.unwrap_or(1).to_string(),
            doc: "How many members are like this one".into(),
            bounds: [Some("1".into()), None],
            ..Setting::new(SettingKind::Member, path("count"), "count", None, "")
        });
        let own = traits.chain(values).chain(count);
        all.extend(own.map(|setting| Setting { owner: owner.into(), ..setting }));
    }
    all
}
