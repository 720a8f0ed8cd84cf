//! A scenario's inputs by path, as they stand once rulebooks are merged and overrides applied.

use indexmap::IndexMap;

use super::merge::draft::{Facets, Layered, Section};
use super::read::node::{Content, Node};
use super::scenario::Scenario;

/// Each path, in lower case, with its text line by line. Free text is left out.
#[derive(Default)]
pub struct Inputs(IndexMap<String, Vec<String>>);

/// One input that differs. For a rule, these are just the lines that do.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Edit {
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

fn lines(node: &Node, key: &str) -> Vec<String> {
    let labelled =
        |text: &str| if key.is_empty() { text.to_owned() } else { format!("{key}: {text}") };
    match &node.content {
        Content::Null => vec![labelled("nothing")],
        Content::Text => {
            vec![labelled(&node.at.text().split_whitespace().collect::<Vec<_>>().join(" "))]
        }
        Content::List(items) => items.iter().flat_map(|item| lines(item, key)).collect(),
        Content::Map(entries) => entries
            .iter()
            .filter(|(key, _)| key.folded != "doc")
            .flat_map(|(key, value)| lines(value, key.written()))
            .collect(),
    }
}

impl Inputs {
    pub fn of(scenario: &Scenario) -> Self {
        let draft = scenario.draft();
        let mut inputs = Inputs::default();
        inputs.put("days".into(), scenario.game.days.to_string());
        if scenario.game.is_campaign() {
            inputs.put("cycles".into(), scenario.game.cycles.to_string());
        }
        for (coin, (_, worth)) in &draft.currency {
            inputs.add(format!("currency.{coin}"), worth);
        }
        inputs.add_facets("", &draft.params);
        inputs.add_facets("party.", &draft.party);
        inputs.add_facets("member.", &draft.member);
        for (name, choice) in &draft.choices {
            inputs.put(format!("the options of {name}"), order(&choice.body));
            choice.body.iter().for_each(|(option, fields)| {
                inputs.add_parts(&format!("{name}.{option}"), &fields.body)
            });
        }
        for (kind, routines) in [("formulas", &draft.formulas), ("procedures", &draft.procedures)] {
            routines.iter().for_each(|(name, routine)| {
                inputs.add(format!("{kind}.{name}"), &routine.body.part.node)
            });
        }
        for (kind, section) in [
            ("allowed", &draft.allowed),
            ("dice", &draft.dice),
            ("decks", &draft.decks),
            ("setup", &draft.setup),
            ("adventure", &draft.adventure),
            ("rules", &draft.rules),
            ("metrics", &draft.metrics),
        ] {
            inputs.add_parts(kind, section);
        }
        let sections = [&draft.setup, &draft.adventure, &draft.rules];
        let orders = sections.into_iter().filter(|it| !it.is_empty()).map(order);
        inputs.put("the order of the rules".into(), orders.collect::<Vec<_>>().join(" "));
        for (key, part) in &draft.singles {
            if ["out", "until", "lost"].contains(&key.as_str()) {
                inputs.add(key.clone(), &part.node);
            }
        }
        inputs.add_each("compare", &draft.compare);
        let blocks = scenario.document.search_blocks().flat_map(|it| lines(it, ""));
        inputs.0.insert("search".into(), blocks.collect());
        inputs.put("members".into(), order(&draft.members));
        for (name, group) in &draft.groups {
            let Some(count) = group.body.count else { continue };
            inputs.put(format!("members.{name}.count"), count.to_string());
            inputs.add_each(&format!("members.{name}"), &group.body.starts);
        }
        for (name, member) in &draft.members {
            inputs.add_each(&format!("members.{name}"), &member.body);
        }
        for plan in &scenario.plans {
            inputs.0.insert(format!("plans.{}", plan.name.folded), plan.rows.described.clone());
        }
        inputs
    }

    fn put(&mut self, path: String, text: String) {
        self.0.insert(path, vec![text]);
    }

    fn add(&mut self, path: String, node: &Node) {
        self.0.insert(path, lines(node, ""));
    }

    fn add_each(&mut self, prefix: &str, facets: &Facets) {
        facets.iter().for_each(|(key, part)| self.add(format!("{prefix}.{key}"), &part.node));
    }

    fn add_parts(&mut self, prefix: &str, parts: &Section<Layered>) {
        for (name, part) in parts.iter().filter(|(name, _)| *name != "doc") {
            self.add(format!("{prefix}.{name}"), &part.body.node);
        }
    }

    fn add_facets(&mut self, prefix: &str, section: &Section<Facets>) {
        for (name, item) in section {
            self.put(format!("{prefix}{name}"), "0".into());
            for (facet, part) in &item.body {
                match facet.as_str() {
                    "value" | "start" => self.add(format!("{prefix}{name}"), &part.node),
                    "min" | "max" => self.add(format!("{prefix}{name}.{facet}"), &part.node),
                    _ => {}
                }
            }
        }
    }

    pub fn edits_to(&self, new: &Inputs) -> Vec<Edit> {
        let paths = new.0.keys().chain(self.0.keys().filter(|path| !new.0.contains_key(*path)));
        let edit = |path: &String| {
            let (old, new) = (self.0.get(path), new.0.get(path));
            let apart = |own: Option<&Vec<String>>, other: Option<&Vec<String>>| {
                let (own, other) = (own?, other.map_or(&[][..], Vec::as_slice));
                let same_start = own.iter().zip(other).take_while(|(a, b)| a == b).count();
                let (own, other) = (&own[same_start..], &other[same_start..]);
                let from_the_end = own.iter().rev().zip(other.iter().rev());
                let same_end = from_the_end.take_while(|(a, b)| a == b).count();
                Some(own[..own.len() - same_end].join("; "))
            };
            // A private name is filed with its layer, which means nothing to a reader.
            let shown = if path.contains("._") || path.starts_with('_') {
                path.split('#').next().unwrap_or(path)
            } else {
                path
            };
            (old != new).then(|| Edit {
                path: shown.to_owned(),
                old: apart(old, new),
                new: apart(new, old),
            })
        };
        paths.filter_map(edit).collect()
    }
}

fn order<T>(section: &Section<T>) -> String {
    section.values().map(|item| item.name.folded.as_str()).collect::<Vec<_>>().join(", ")
}
