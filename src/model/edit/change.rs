//! What a change means. It is made to the file's data and to its text, and the two must agree.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::splice::{Patch, inside_scalar, splice};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::fold;
use crate::model::read::node::Node;
use crate::model::read::yaml::layout::{Element, PathSegment};
use crate::model::read::yaml::{self, Plain};

#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// Also makes whatever is missing on the way.
    Set(&'a Value),
    Remove,
    Rename(&'a str),
    Lower,
}

#[derive(Clone)]
pub struct Yaml {
    pub text: String,
    pub root: Node,
    layout: Rc<Element>,
    data: Value,
}

fn key_in(map: &Map<String, Value>, key: &str) -> Option<String> {
    map.keys().find(|known| fold(known) == fold(key)).cloned()
}

pub fn child<'a>(value: &'a Value, step: &PathSegment) -> Option<&'a Value> {
    match (value, step) {
        (Value::Object(map), PathSegment::Key(key)) => map.get(&key_in(map, key)?),
        (Value::Array(items), PathSegment::Index(index)) => items.get(*index),
        (Value::Null, _) => None,
        (lone, step) => (*step == PathSegment::Index(0)).then_some(lone),
    }
}

impl Yaml {
    pub fn read(name: &str, text: &str) -> Result<Self> {
        let (root, layout) = yaml::parse_with_layout(name, text)?;
        Ok(Yaml { text: text.into(), data: root.to_json(), root, layout })
    }

    /// The path to the scalar that starts at a byte.
    pub fn path_to(&self, byte: usize) -> Option<Vec<PathSegment>> {
        self.layout.scalar_at(byte).map(|(path, _)| path)
    }

    pub fn at(&self, path: &[PathSegment]) -> Option<&Value> {
        path.iter().try_fold(&self.data, child)
    }

    pub fn changed(&self, path: &[PathSegment], change: Change) -> Result<Self> {
        let mut meant = self.data.clone();
        make(&mut meant, path, change)?;
        let patch = splice(&self.root.at.source().text, &self.layout, path, change, &meant);
        self.patched(patch.map(|patch| vec![patch]), &meant).ok_or_else(unsafe_to_change)
    }

    /// Gives new text to the scalar that starts at `byte`, and so to every alias of it. `meant` is
    /// the file's data after that.
    pub(super) fn respelt(&self, byte: usize, new: &str, meant: &Value) -> Result<Self> {
        let (path, scalar) = self.layout.scalar_at(byte).ok_or_else(unsafe_to_change)?;
        let (text, value) = (&self.root.at.source().text, Value::from(new));
        let whole = || splice(text, &self.layout, &path, Change::Set(&value), meant);
        self.patched(inside_scalar(text, scalar, new), meant)
            .or_else(|| self.patched(whole().map(|patch| vec![patch]), meant))
            .ok_or_else(unsafe_to_change)
    }

    /// None unless the new text says what is `meant`.
    fn patched(&self, patches: Option<Vec<Patch>>, meant: &Value) -> Option<Self> {
        let text = Plain::of(&self.text).patched(&patches?);
        let edited = Yaml::read(&self.root.at.source().name, &text).ok()?;
        (gist(&edited.data) == gist(meant)).then_some(edited)
    }
}

fn unsafe_to_change() -> Error {
    Error::new("this part is written in a way that Respite cannot safely change")
        .help("change it in the text: it may have an anchor, or a comment inside it")
}

fn make(value: &mut Value, path: &[PathSegment], change: Change) -> Result<()> {
    let gone = || Error::new("what was to be changed is no longer in the text");
    let Some((step, rest)) = path.split_first() else {
        let Change::Set(new) = change else { return Err(gone()) };
        *value = new.clone();
        return Ok(());
    };
    match step {
        PathSegment::Key(key) => {
            if value.is_null() {
                *value = Map::new().into();
            }
            let map = value.as_object_mut().ok_or_else(gone)?;
            let key = key_in(map, key).unwrap_or(key.clone());
            match (rest, change) {
                ([], Change::Remove) => _ = map.shift_remove(&key),
                ([], Change::Rename(name)) if key_in(map, name).is_some_and(|it| it != key) => {
                    return Err(Error::new(format!("`{name}` is taken")).help("give another name"));
                }
                ([], Change::Rename(name)) => {
                    let own = map.shift_remove(&key).ok_or_else(gone)?;
                    map.insert(name.into(), own);
                }
                _ => make(map.entry(key).or_insert(Value::Null), rest, change)?,
            }
        }
        &PathSegment::Index(index) => {
            let mut items = match value.take() {
                Value::Array(items) => items,
                Value::Null => Vec::new(),
                lone => vec![lone],
            };
            items.extend((index == items.len()).then_some(Value::Null));
            match (rest, change) {
                _ if index >= items.len() => return Err(gone()),
                ([], Change::Remove) => _ = items.remove(index),
                ([], Change::Lower) if index + 1 < items.len() => items.swap(index, index + 1),
                _ => make(&mut items[index], rest, change)?,
            }
            *value = items.into();
        }
    }
    Ok(())
}

/// The same for two values that a scenario reads alike.
fn gist(value: &Value) -> Value {
    match value {
        Value::Null => Value::Null,
        Value::String(text) => text.trim().into(),
        Value::Array(items) => match &items[..] {
            [] => Value::Null,
            [lone] => gist(lone),
            _ => items.iter().map(gist).collect(),
        },
        Value::Object(map) => {
            let entries = map.iter().map(|(key, value)| (key.clone(), gist(value)));
            let said: Map<_, _> = entries.filter(|(_, value)| !value.is_null()).collect();
            if said.is_empty() { Value::Null } else { said.into() }
        }
        plain => plain.to_string().into(),
    }
}
