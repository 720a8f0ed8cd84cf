//! The ways that play ends, each with the conditions that a designer is likely to want.

use serde::Serialize;

use crate::answer::rules::Wording;
use crate::language::origin::Origin;
use crate::model::build::names::Names;
use crate::model::merge::draft::{Draft, Facets, Section, public};
use crate::model::read::node::Node;
use crate::model::settings::prose;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ending {
    key: &'static str,
    text: String,
    /// Each condition with its words. The one in force is among them.
    offered: Vec<(String, String)>,
}

/// That a value is at one of its bounds.
fn at_bounds(values: &Section<Facets>) -> Vec<String> {
    let tests = public(values).flat_map(|value| {
        let bounds = ["max", "min"].into_iter().filter_map(|key| value.body.get(key));
        bounds.map(|bound| format!("{} == {}", value.name.written(), prose(Some(&bound.node))))
    });
    tests.collect()
}

pub fn endings(draft: &Draft, names: &Names) -> Vec<Ending> {
    let (own, shared) = (at_bounds(&draft.member), at_bounds(&draft.party));
    let over = |word: &str| Vec::from_iter(own.iter().map(|test| format!("{word}({test})")));
    let all_out = Vec::from_iter(draft.singles.get("out").map(|_| "all(out)".to_owned()));
    let likely = [
        ("until", [over("all"), shared.clone()].concat()),
        ("out", own.clone()),
        ("lost", [all_out, shared, over("any")].concat()),
    ];
    let ending = |(key, mut texts): (&'static str, Vec<String>)| {
        let part = draft.singles.get(key);
        let text =
            Some(prose(part.map(|it| &it.node))).filter(|it| it != "never").unwrap_or_default();
        if !text.is_empty() && !texts.contains(&text) {
            texts.insert(0, text.clone());
        }
        let wording = Wording::new(draft, names, part.map_or(draft.scenario_layer, |it| it.layer));
        let worded = |text: String| {
            let words = wording.condition_in(&Node::of_text(Origin::loose(key, &text)));
            (text, words)
        };
        Ending { key, text, offered: texts.into_iter().map(worded).collect() }
    };
    likely.map(ending).into()
}
