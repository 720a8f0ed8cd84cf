//! The names that the page offers while an expression is typed.

use indexmap::IndexSet;
use serde::Serialize;

use crate::language::text::spelt;
use crate::model::merge::draft::{Draft, public, public_names};

const BUILT_IN: [(&str, &str); 12] = [
    ("day", "today's number, from 1"),
    ("members", "how many there are"),
    ("chance(", "true this often, as in chance(25%)"),
    ("min(", "the lesser"),
    ("max(", "the greater"),
    ("if(", "if(test, then, otherwise)"),
    ("all(", "true of every member"),
    ("any(", "true of some member"),
    ("sum(", "added up over the members"),
    ("count(", "how many members it is true of"),
    ("highest(", "the most that a member has"),
    ("taken(", "how many already have this option"),
];

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Completion {
    text: String,
    meaning: &'static str,
    /// For an option, the choice that it must follow.
    after: Option<String>,
    /// Whether a statement can change it.
    is_target: bool,
}

pub fn completions(draft: &Draft) -> Vec<Completion> {
    let mut all = Vec::new();
    let mut add = |text: &str, meaning, after: Option<&str>, is_target| {
        all.push(Completion { text: text.into(), meaning, after: after.map(Into::into), is_target })
    };
    public_names(&draft.member).for_each(|it| add(it, "a member's value", None, true));
    public_names(&draft.party).for_each(|it| add(it, "the party's value", None, true));
    public_names(&draft.params).for_each(|it| add(it, "a fixed number", None, false));
    for choice in public(&draft.choices) {
        let name = choice.name.written();
        add(name, "the option picked", None, true);
        let fields =
            IndexSet::<_>::from_iter(choice.body.values().flat_map(|it| public_names(&it.body)));
        for field in fields.into_iter().filter(|field| *field != "doc") {
            add(&format!("{name}.{field}"), "of the option picked", None, false);
        }
        public_names(&choice.body).for_each(|it| add(&spelt(it), "an option", Some(name), false));
    }
    public_names(&draft.formulas).for_each(|it| add(it, "a formula", None, false));
    public_names(&draft.procedures).for_each(|it| add(it, "a procedure", None, false));
    BUILT_IN.iter().for_each(|&(text, meaning)| add(text, meaning, None, false));
    all
}
