//! Where each part of a game is written.
//!
//! An *address* is a path into the scenario as it would read with all its rulebooks merged under
//! `rules`, and every value spelt out: `rules.member.hp.start`, or `plans.inn`.

use super::edit::PathSegment;
use super::knob::{Location, TextOf, yaml_holding};
use super::read::document::{BUILT_IN_MARK, Document};
use super::read::node::Node;
use super::read::tables::BLOCKS;
use crate::language::origin::Origin;
use crate::language::text::fold;

pub type Address = Vec<PathSegment>;

/// The parts of a rulebook that a scenario may add to or replace.
const SHARED: [&str; 6] = ["params", "adventure", "until", "lost", "metrics", "compare"];

/// A rulebook or the scenario, and where it lies in its file.
pub struct Layer<'a> {
    pub node: &'a Node,
    pub file: String,
    pub base: Vec<PathSegment>,
    pub is_scenario: bool,
}

impl Layer<'_> {
    pub fn is_built_in(&self) -> bool {
        self.file.ends_with(BUILT_IN_MARK)
    }

    pub fn location(&self, inside: &[PathSegment]) -> Location {
        (self.file.clone(), [&self.base, inside].concat())
    }

    /// The key under which it names the rulebook below it.
    pub fn reference(&self) -> PathSegment {
        if self.is_scenario { "rules" } else { "extends" }.into()
    }

    pub fn address(&self, inside: &[PathSegment]) -> Address {
        let is_of_rules = !self.is_scenario || SHARED.contains(&&*section_of(inside));
        is_of_rules.then(|| "rules".into()).into_iter().chain(inside.iter().cloned()).collect()
    }

    /// What it has at a path into the rules. `hp: 5` has a `start`.
    pub fn find(&self, inside: &[PathSegment]) -> Option<&Node> {
        if self.is_scenario && !SHARED.contains(&&*section_of(inside)) {
            return None;
        }
        let short = || self.node.find(&inside[..2]).filter(|it| it.is_text());
        self.node.find(inside).or_else(|| is_main_key(inside).then(short)?)
    }
}

/// The rulebook that extends no other comes first, and the scenario last.
pub fn layers<'a>(document: &'a Document) -> Vec<Layer<'a>> {
    let layer =
        |node: &'a Node, base, is_scenario| Layer { node, file: node.at.file(), base, is_scenario };
    let mut all = vec![layer(&document.root, Vec::new(), true)];
    for node in document.layers.iter().rev() {
        let (above, key) = (&all[0], [all[0].reference()]);
        let is_in_place = above.node.find(&key).is_some_and(Node::is_map);
        let base = if is_in_place { above.location(&key).1 } else { Vec::new() };
        all.insert(0, layer(node, base, false));
    }
    all
}

pub fn below(path: &[PathSegment], segment: impl Into<PathSegment>) -> Address {
    [path, &[segment.into()]].concat()
}

/// The path into the rules, for an address that is one.
pub fn in_rules(address: &[PathSegment]) -> Option<&[PathSegment]> {
    address.strip_prefix(&["rules".into()]).filter(|inside| !inside.is_empty())
}

/// The keys of a path in lower case, without the places in lists.
pub fn keys_of(path: &[PathSegment]) -> Vec<String> {
    let key =
        |it: &PathSegment| if let PathSegment::Key(key) = it { Some(fold(key)) } else { None };
    path.iter().filter_map(key).collect()
}

pub fn section_of(inside: &[PathSegment]) -> String {
    keys_of(inside).into_iter().next().unwrap_or_default()
}

/// Whether a later rulebook replaces an entry of this section whole, and not key by key.
pub fn is_replaced_whole(section: &str) -> bool {
    BLOCKS.contains(&section) || ["formulas", "metrics", "dice", "decks"].contains(&section)
}

/// The key that an entry of this section stands for when it is no mapping.
pub fn main_key(section: &str) -> Option<&'static str> {
    match section {
        "params" | "metrics" => Some("value"),
        "party" | "member" => Some("start"),
        "setup" | "adventure" | "rules" => Some("do"),
        _ => None,
    }
}

pub fn is_main_key(inside: &[PathSegment]) -> bool {
    inside.len() == 3 && main_key(&section_of(inside)).is_some_and(|key| inside[2] == key.into())
}

/// The layer whose word counts at a path into the rules or, if none has it, the one that has most
/// of the way there. None for something quite new.
pub fn holder<'a, 'n>(layers: &'a [Layer<'n>], inside: &[PathSegment]) -> Option<&'a Layer<'n>> {
    let section = section_of(inside);
    let deepest = if is_replaced_whole(&section) { inside.len().min(2) } else { inside.len() };
    let shallowest = if section == "compare" { 1 } else { inside.len().min(2) };
    let mut depths = (shallowest..=deepest).rev();
    depths.find_map(|depth| layers.iter().rfind(|layer| layer.find(&inside[..depth]).is_some()))
}

/// The address of what a mistake points at. None if that is in a table's file.
pub fn address_of(layers: &[Layer], at: &Origin, text_of: TextOf) -> Option<Address> {
    let (file, yaml) = yaml_holding(at, text_of)?;
    let (path, is_in_key) = yaml.path_around(at.scalar_byte());
    let layer = layers.iter().find(|it| it.file == file && path.starts_with(&it.base))?;
    let inside = &path[layer.base.len()..];
    let mut address = layer.address(inside);
    let is_short = inside.len() == 2 && !is_in_key && in_rules(&address).is_some();
    let key = main_key(&section_of(inside)).filter(|key| is_short && *key != "do");
    address.extend(key.map(PathSegment::from));
    Some(address)
}
