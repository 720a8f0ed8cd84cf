//! A scenario's plans, as the rows of menus that the page shows.

use serde::Serialize;

use super::prose;
use crate::language::syntax::Word;
use crate::model::merge::draft::{
    ChoiceKind, Draft, Layered, Named, Section, option_index, public_names,
};
use crate::model::merge::overrides::Override;
use crate::model::read::node::Node;
use crate::model::scenario::DEFAULT_PLAN;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    name: String,
    options: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plan {
    name: String,
    rows: Vec<Row>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Row {
    who: Vec<String>,
    condition: String,
    /// A choice and its option, each spelt as in the menus if it is known.
    picks: Vec<(String, String)>,
    /// The row's `set`, which only the text can change.
    sets: Vec<String>,
}

fn pickable(draft: &Draft) -> impl Iterator<Item = &Named<Section<Section<Layered>>>> {
    let kinds = draft.choices.values().zip(&draft.choice_kinds);
    kinds.filter(|(_, kind)| **kind != ChoiceKind::Trait).map(|(choice, _)| choice)
}

pub fn choices(draft: &Draft) -> Vec<Choice> {
    let public = pickable(draft).filter(|choice| !choice.name.folded.starts_with('_'));
    let of = |choice: &Named<Section<_>>| Choice {
        name: choice.name.written().into(),
        options: public_names(&choice.body).map(Into::into).collect(),
    };
    public.map(of).collect()
}

pub fn plans(root: &Node, draft: &Draft) -> Vec<Plan> {
    match root.get("plans").map_or(&[][..], Node::pairs) {
        [] => vec![Plan { name: DEFAULT_PLAN.into(), rows: Vec::new() }],
        plans => Vec::from_iter(plans.iter().map(|(name, rows)| Plan {
            name: name.written().into(),
            rows: rows.items().iter().map(|it| row(it, draft)).collect(),
        })),
    }
}

fn row(node: &Node, draft: &Draft) -> Row {
    let entries = node.pairs().iter();
    let picks = entries.filter(|(key, _)| !["if", "who", "set", "doc"].contains(&&*key.folded));
    let picks = picks.map(|(key, option)| {
        let (choice, option) = (draft.choices.get(&key.folded), prose(Some(option)));
        let known = choice.and_then(|choice| {
            let name = Word::new(key.at.reworded(&option));
            let place = option_index(&choice.body, |it| &it.name, &name, draft.scenario_layer)?;
            Some(choice.body[place].name.written().to_owned())
        });
        let option = known.unwrap_or(option);
        (choice.map_or(key, |choice| &choice.name).written().to_owned(), option)
    });
    let sets = node.get("set").and_then(|set| Override::all_in(set).ok()).into_iter().flatten();
    let who = node.get("who").map_or(&[][..], Node::items);
    Row {
        who: who.iter().map(|member| prose(Some(member))).collect(),
        condition: prose(node.get("if")),
        picks: picks.collect(),
        sets: sets.map(|it| format!("{} = {}", it.path.written(), it.value.at.text())).collect(),
    }
}
