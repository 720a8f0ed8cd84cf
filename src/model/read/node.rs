//! A YAML document as a tree of text, and the ways to read its parts with good messages.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::yaml::layout::PathSegment;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::parser::QUOTE_ADVICE;
use crate::language::syntax::Word;
use crate::language::text::{closest, fold, hint};

#[derive(Clone, Debug)]
pub struct Node {
    pub content: Content,
    /// For text, this holds the text too.
    pub at: Origin,
}

pub type KeyValue = (Word, Node);

#[derive(Clone, Debug)]
pub enum Content {
    Null,
    Text,
    List(Arc<[Node]>),
    Map(Arc<[KeyValue]>),
}

impl Node {
    pub fn null(at: Origin) -> Self {
        Node { content: Content::Null, at }
    }

    pub fn of_text(at: Origin) -> Self {
        Node { content: Content::Text, at }
    }

    pub fn of_items(items: Vec<Node>, at: &Origin) -> Self {
        Node { content: Content::List(items.into()), at: at.clone() }
    }

    pub fn of_entries(entries: Vec<KeyValue>, at: &Origin) -> Self {
        Node { content: Content::Map(entries.into()), at: at.clone() }
    }

    /// A mapping with new values. Anything else stays as it is.
    pub fn with_values(&self, mut new: impl FnMut(&KeyValue) -> Result<Node>) -> Result<Node> {
        let Content::Map(entries) = &self.content else { return Ok(self.clone()) };
        let entries = map_all(entries.iter(), |entry| Ok((entry.0.clone(), new(entry)?)))?;
        Ok(Node::of_entries(entries, &self.at))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.content, Content::Text)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.at.error(message)
    }

    /// `what` completes "… should be here".
    pub fn text(&self, what: &str) -> Result<&Origin> {
        let (found, advice) = match self.content {
            Content::Text => return Ok(&self.at),
            Content::Null => ("nothing", "write it after the colon, or remove the key"),
            Content::List(_) => ("a list", "give just one; quote text that starts with `[`"),
            Content::Map(_) => ("a mapping", "quote text that holds `: ` or starts with `{`"),
        };
        Err(self.error(format!("found {found} where {what} should be")).help(advice))
    }

    pub fn word(&self, what: &str) -> Result<Word> {
        self.text(what).map(|text| Word::new(text.trimmed()))
    }

    /// Which of `words` this is, as the value of `key`. `what` is as for [`Node::text`].
    pub fn one_of<'w>(&self, key: &str, what: &str, words: &[&'w str]) -> Result<&'w str> {
        let word = self.word(what)?;
        words.iter().copied().find(|known| *known == word.folded).ok_or_else(|| {
            let error = word.error(format!("`{key}` cannot be `{}`", word.written()));
            error.help(hint(word.written(), words.iter().copied()))
        })
    }

    /// The value of a `for` key.
    pub fn member_or_party(&self) -> Result<&'static str> {
        self.one_of("for", "`member` or `party`", &["member", "party"])
    }

    /// Free text, which may be left empty.
    pub fn prose(&self) -> Result<String> {
        let text = if self.is_null() { "" } else { self.text("text")?.text() };
        Ok(text.trim().to_owned())
    }

    /// The free text under its `doc` key, if it has one.
    pub fn doc(&self) -> Result<String> {
        self.get("doc").map_or(Ok(String::new()), Node::prose)
    }

    /// Nothing at all counts as an empty mapping.
    pub fn entries(&self, what: &str) -> Result<&[KeyValue]> {
        let advice = match &self.content {
            Content::Map(entries) => return Ok(entries),
            Content::Null => return Ok(&[]),
            Content::Text => "write `name: value` pairs, each with a space after its colon",
            Content::List(_) => "write `name: value` pairs, with no `-` before them",
        };
        Err(self.error(format!("{what} should be a mapping of names to values")).help(advice))
    }

    /// As [`Node::entries`], for what is under a key. Empty if the key is absent.
    pub fn entries_under(&self, key: &str) -> Result<&[KeyValue]> {
        self.get(key).map_or(Ok(&[]), |node| node.entries(&format!("`{key}`")))
    }

    /// One item may stand for a list of it.
    pub fn items(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            Content::Null => &[],
            Content::Text | Content::Map(_) => std::slice::from_ref(self),
        }
    }

    /// Empty if the key is absent.
    pub fn items_under(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// The entries of a mapping, and none for anything else.
    pub fn pairs(&self) -> &[KeyValue] {
        if let Content::Map(entries) = &self.content { entries } else { &[] }
    }

    pub fn pairs_under(&self, key: &str) -> &[KeyValue] {
        self.get(key).map_or(&[], Node::pairs)
    }

    /// A list's items, or a mapping's values except those under the `skipped` keys.
    pub fn children(&self, skipped: &[&str]) -> impl Iterator<Item = &Node> {
        let items: &[Node] = if let Content::List(items) = &self.content { items } else { &[] };
        let kept = self.pairs().iter().filter(|(key, _)| !skipped.contains(&&*key.folded));
        items.iter().chain(kept.map(|(_, value)| value))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// What lies at a path. Where a list may be, a lone item is its item 0.
    pub fn find(&self, path: &[PathSegment]) -> Option<&Node> {
        path.iter().try_fold(self, |node, segment| match segment {
            PathSegment::Key(key) => node.get(&fold(key)),
            &PathSegment::Index(index) => node.items().get(index),
        })
    }

    /// As [`Node::get`], but a key with nothing after it counts as absent.
    pub fn given(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|node| !node.is_null())
    }

    pub fn entry(&self, key: &str) -> Option<&KeyValue> {
        self.pairs().iter().find(|(word, _)| word.folded == key)
    }

    /// Refuses any key but the `known`.
    pub fn only_keys(&self, what: &str, known: &[&str]) -> Result<()> {
        let check = |entry: &KeyValue| match known.contains(&entry.0.folded.as_str()) {
            true => Ok(()),
            false => Err(unknown(entry, &format!("a key of {what}"), known.iter().copied())),
        };
        map_all(self.entries(what)?, check).map(drop)
    }

    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Text => {
                let text = self.at.text();
                let number = text.parse::<i64>().ok().filter(|number| number.to_string() == text);
                number.map_or_else(|| text.into(), Value::from)
            }
            Content::List(items) => items.iter().map(Node::to_json).collect(),
            Content::Map(entries) => {
                entries.iter().map(|(key, value)| (key.written(), value.to_json())).collect()
            }
        }
    }

    /// Refuses repeated keys, and spells out `<<` merges.
    pub(super) fn with_merges(&self) -> Result<Node> {
        let content = match &self.content {
            Content::List(items) => Content::List(map_all(items.iter(), Node::with_merges)?.into()),
            Content::Map(entries) => Content::Map(merged(entries)?.into()),
            plain => plain.clone(),
        };
        Ok(Node { content, at: self.at.clone() })
    }
}

fn merged(entries: &[KeyValue]) -> Result<Vec<KeyValue>> {
    let mut seen: FxHashMap<String, Origin> = FxHashMap::default();
    let own =
        map_all(entries, |(key, value)| match seen.insert(key.folded.clone(), key.at.clone()) {
            Some(first) => Err(key
                .complaint("is given twice")
                .see(&first, "first given here")
                .help("rename or remove one of them; letter case makes no difference")),
            None => Ok((key.clone(), value.with_merges()?)),
        })?;
    let Some(index) = own.iter().position(|(key, _)| key.folded == "<<") else { return Ok(own) };
    let mut inherited = Vec::new();
    for source in own[index].1.items() {
        let entries = source.entries("what `<<` merges")?.iter();
        let is_new =
            |(key, _): &&KeyValue| seen.insert(key.folded.clone(), key.at.clone()).is_none();
        inherited.extend(entries.filter(is_new).cloned());
    }
    Ok([&own[..index], &inherited, &own[index + 1..]].concat())
}

/// The mistake for a key that is none of the `known`.
pub fn unknown<'a>(
    entry: &KeyValue,
    what: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Error {
    let (key, value) = entry;
    if value.is_null() && key.written().contains(':') {
        return stray(key);
    }
    if value.is_null() && closest(key.written(), known.clone()).is_none() {
        return stray(key).help(hint(key.written(), known));
    }
    key.at.not_found(what, known)
}

/// The mistake for a key with no value, which is most often the tail of a value cut at a comma.
pub fn stray(key: &Word) -> Error {
    let error = key.complaint("has no value");
    error.help(if key.written().contains(':') {
        "put a space after the colon"
    } else {
        QUOTE_ADVICE
    })
}
