//! How the shipped files are laid out, so that what an edit adds looks like what a person writes.

use serde_json::Value;

use crate::language::origin::Origin;
use crate::language::span::table_key;
use crate::language::text::fold;
use crate::model::read::keys;
use crate::model::read::yaml::layout::PathSegment;

const BLOCK_ORDER: [&str; 15] = [
    "doc",
    "off",
    "before",
    "after",
    "for",
    "even_when_out",
    "best",
    "if",
    "name",
    "repeat",
    "while",
    "roll",
    "do",
    "table",
    "else",
];

/// A place in a file, as far as its layout depends on it.
#[derive(Clone)]
pub struct Place {
    is_in_rulebook: bool,
    /// From the root of its scenario or rulebook. A list's item is an empty key.
    keys: Vec<String>,
}

impl Place {
    pub fn root(is_in_rulebook: bool) -> Self {
        Place { is_in_rulebook, keys: Vec::new() }
    }

    pub fn child(&self, segment: &PathSegment) -> Self {
        let key = if let PathSegment::Key(key) = segment { fold(key) } else { String::new() };
        let holds_a_rulebook = if self.is_in_rulebook { "extends" } else { "rules" };
        if self.keys.is_empty() && key == holds_a_rulebook {
            return Place::root(true);
        }
        Place { keys: [self.keys.clone(), vec![key]].concat(), ..*self }
    }

    fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(String::as_str).collect()
    }

    /// Whether it is a key such as `members` or `choices`, which is left out when it is empty.
    pub fn is_section(&self) -> bool {
        self.keys.len() == 1
    }

    /// Whether it is an entry of a section, where `null` removes one of an earlier rulebook.
    pub fn is_in_section(&self) -> bool {
        self.keys.len() == 2
    }

    /// Whether a mapping or a list here takes a line for each entry.
    pub fn takes_lines(&self, value: &Value) -> bool {
        let inside: Vec<&Value> = match value {
            Value::Object(map) => map.values().collect(),
            Value::Array(items) => items.iter().collect(),
            _ => Vec::new(),
        };
        let is_deep = inside.iter().any(|it| it.is_object() || it.is_array());
        match self.keys()[..] {
            _ if inside.is_empty() => false,
            ["currency" | "compare"] => false,
            [] | [_] => true,
            ["choices" | "party_choices" | "traits", _] => value.is_object(),
            ["setup" | "adventure" | "rules" | "procedures" | "formulas", _, ref inner @ ..] => {
                is_deep || value.is_array() || matches!(inner, [] | [.., "table"])
            }
            _ => value.is_array() && is_deep,
        }
    }

    /// Where a key goes among the others of a mapping here. None goes last.
    pub fn rank(&self, key: &str) -> Option<i64> {
        let among = |order: &[&str]| Some(order.iter().position(|it| *it == fold(key))? as i64);
        match self.keys()[..] {
            [] if self.is_in_rulebook => among(&keys::names(keys::RULEBOOK)),
            [] => among(&["title", "doc", "rules", "members", "parties", "plans", "expect"]),
            // A row reads as a sentence, with its condition first.
            ["plans", _, ..] => among(&["who", "if"]).or(Some(2)),
            ["params", _] => among(&["value", "range", "assumed", "doc"]),
            ["party" | "member", _] => among(&keys::names(keys::VALUE)),
            ["metrics", _] => among(&["value", "per", "unit", "better", "party", "doc"]),
            ["compare"] => among(&keys::names(keys::COMPARE)),
            ["choices" | "party_choices" | "traits", _, _] => Some(i64::from(fold(key) == "doc")),
            [_, _, .., "table"] => {
                Some(table_key(&Origin::loose("a row", key)).ok()?.first()?.low.into())
            }
            ["setup" | "adventure" | "rules" | "procedures", _, ..] => among(&BLOCK_ORDER),
            _ => None,
        }
    }
}
