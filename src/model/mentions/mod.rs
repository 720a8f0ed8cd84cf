//! Every place where the files name a thing, so that it can be renamed or removed everywhere.
//!
//! It goes by the text, and so works while the rules have a mistake.

mod roles;
mod spelling;

use super::address::{Layer, below, holder, in_rules, keys_of};
use super::edit::PathSegment;
use super::merge::draft::Draft;
use super::read::node::{Content, Node};
use super::read::tables::CHOICES;
use crate::language::origin::Origin;
use crate::language::text::{fold, without_arguments, words_in};
use roles::{role_of_key, role_of_value};
use spelling::Renaming;

/// What kind of thing a text or a key names. A choice or a section is in lower case.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A param, value, choice, formula, procedure, die or deck.
    Name,
    Coin,
    Option {
        choice: String,
    },
    Field {
        choice: String,
    },
    Metric,
    Rule {
        section: String,
    },
    Plan,
    Member,
    Party,
}

pub struct Thing {
    pub kind: Kind,
    pub name: String,
}

impl Thing {
    /// None for an address of something that has no name, or that nothing else can name.
    /// A field's has `*` for its option.
    pub fn at(address: &[PathSegment]) -> Option<Self> {
        let (PathSegment::Key(name), parent) = address.split_last()? else { return None };
        let inside = in_rules(address).map_or(parent, |inside| &inside[..inside.len() - 1]);
        let keys = keys_of(inside);
        let kind =
            match (&keys.iter().map(String::as_str).collect::<Vec<_>>()[..], in_rules(address)) {
                (["plans"], None) => Kind::Plan,
                (["members"], None) => Kind::Member,
                (["parties"], None) => Kind::Party,
                (_, None) | (["allowed"], _) => return None,
                (&[section, _, option], _) if CHOICES.contains(&section) && option != "*" => {
                    return None;
                }
                (keys, _) => role_of_key(keys).kind()?,
            };
        let is_routine = keys.first().is_some_and(|it| ["formulas", "procedures"].contains(&&**it));
        let name = if is_routine { without_arguments(name) } else { name };
        Some(Thing { kind, name: name.trim().into() })
    }
}

pub struct Mention {
    /// An index into the layers.
    pub layer: usize,
    /// From the root of that layer.
    pub path: Vec<PathSegment>,
    /// The key at that path, or else its text.
    pub at: Origin,
    pub is_key: bool,
    /// What it would be with the new name.
    pub renamed: String,
}

/// In the order written, each key before what it holds. The declarations are among them.
pub fn mentions(
    layers: &[Layer],
    draft: &Draft,
    address: &[PathSegment],
    new: &str,
) -> Vec<Mention> {
    let Some(thing) = Thing::at(address) else { return Vec::new() };
    let home = in_rules(address).and_then(|inside| holder(layers, inside));
    let mut search = Search { renaming: Renaming { thing: &thing, new, draft }, found: Vec::new() };
    for (index, layer) in layers.iter().enumerate() {
        let is_private = thing.name.starts_with('_') && in_rules(address).is_some();
        if !is_private || home.is_some_and(|home| std::ptr::eq(home, layer)) {
            for (key, node) in layer.node.pairs() {
                if PathSegment::Key(key.folded.clone()) != layer.reference() {
                    search.visit(index, &[key.written().into()], node);
                }
            }
        }
    }
    search.found
}

struct Search<'a> {
    renaming: Renaming<'a>,
    found: Vec<Mention>,
}

impl Search<'_> {
    fn visit(&mut self, layer: usize, path: &[PathSegment], node: &Node) {
        let keys = keys_of(path);
        let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
        // A party has the keys of a scenario.
        let keys = if let ["parties", _, inside @ ..] = &keys[..] { inside } else { &keys };
        let mention = |path: &[PathSegment], at: &Origin, is_key, renamed: Option<String>| {
            Some(Mention { layer, path: path.into(), at: at.clone(), is_key, renamed: renamed? })
        };
        match &node.content {
            Content::Null => {}
            Content::Text => {
                let renamed =
                    self.renaming.of(&role_of_value(keys, self.renaming.draft), node.at.text());
                self.found.extend(mention(path, &node.at, false, renamed));
            }
            Content::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.visit(layer, &below(path, PathSegment::Index(index)), item);
                }
            }
            Content::Map(entries) => {
                for (key, value) in entries.iter() {
                    let (path, thing) = (below(path, key.written()), self.renaming.thing);
                    let renamed = self.renaming.of(&role_of_key(keys), key.written());
                    self.found.extend(mention(&path, &key.at, true, renamed));
                    let is_hidden_by_argument = matches!(keys, ["formulas" | "procedures"])
                        && thing.kind == Kind::Name
                        && words_in(&key.folded).iter().skip(1).any(|it| *it == fold(&thing.name));
                    if !is_hidden_by_argument {
                        self.visit(layer, &path, value);
                    }
                }
            }
        }
    }
}
