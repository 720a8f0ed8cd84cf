//! A scenario's plans, as the rows of menus that the page shows.

use serde::Serialize;

use super::prose;
use crate::language::syntax::Word;
use crate::language::text::{fold, spelt, spelt_loosely};
use crate::model::merge::draft::{ChoiceKind, Draft, option_index, public_names};
use crate::model::merge::overrides::Override;
use crate::model::read::node::Node;
use crate::model::scenario::DEFAULT_PLAN;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    name: String,
    options: Vec<String>,
    /// Each option as an intent must write it.
    spelt: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plan {
    name: String,
    /// As an intent must write it.
    spelt: String,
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
    /// The row above that always makes this one's picks first, counted from 1.
    beaten_by: Option<usize>,
}

pub fn choices(draft: &Draft) -> Vec<Choice> {
    let picked =
        draft.each_choice().filter(|(_, it, kind)| *kind != ChoiceKind::Trait && !it.is_private());
    let all = picked.map(|(_, choice, _)| Choice {
        name: choice.name.written().into(),
        options: public_names(&choice.body).map(Into::into).collect(),
        spelt: public_names(&choice.body).map(spelt).collect(),
    });
    all.collect()
}

pub fn plans(root: &Node, draft: &Draft) -> Vec<Plan> {
    let plan = |name: &str, rows: &[Node]| {
        let mut rows: Vec<Row> = rows.iter().map(|it| row(it, draft)).collect();
        for place in 0..rows.len() {
            rows[place].beaten_by = beaten_by(&rows[..place], &rows[place], draft);
        }
        Plan { name: name.into(), spelt: spelt_loosely(name), rows }
    };
    match root.pairs_under("plans") {
        [] => vec![plan(DEFAULT_PLAN, &[])],
        plans => plans.iter().map(|(name, rows)| plan(name.written(), rows.items())).collect(),
    }
}

fn beaten_by(above: &[Row], own: &Row, draft: &Draft) -> Option<usize> {
    // With `allowed`, a row whose option is not to be had gives way to the next.
    let first = |choice: &String| {
        draft.choices.get(&fold(choice)).filter(|_| !draft.allowed.contains_key(&fold(choice)))?;
        above.iter().position(|row| {
            let is_for_them = row.who.is_empty()
                || !own.who.is_empty() && own.who.iter().all(|it| row.who.contains(it));
            row.condition.is_empty()
                && is_for_them
                && row.picks.iter().any(|(other, _)| other == choice)
        })
    };
    let places: Vec<usize> =
        own.picks.iter().map(|(choice, _)| first(choice)).collect::<Option<_>>()?;
    places.into_iter().max().map(|place| place + 1)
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
    let sets = Override::under(node).into_iter().flatten();

    Row {
        who: node.items_under("who").iter().map(|member| prose(Some(member))).collect(),
        condition: prose(node.get("if")),
        picks: picks.collect(),
        beaten_by: None,
        sets: sets.map(|it| format!("{} = {}", it.path.written(), it.value.at.text())).collect(),
    }
}
