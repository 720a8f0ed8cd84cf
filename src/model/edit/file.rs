//! A YAML file being edited. Each change is made to its data and to its text, and the two must agree.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::change::{Change, apply_to_data, child};
use super::splice::{Patch, entry_text, inside_scalar, splice};
use super::style::Place;
use crate::language::diagnostic::{Error, Result};
use crate::language::text::fold;
use crate::model::read::document::is_scenario;
use crate::model::read::node::Node;
use crate::model::read::yaml::layout::{Element, PathSegment};
use crate::model::read::yaml::{self, Normalized};

#[derive(Clone)]
pub struct Yaml {
    pub text: String,
    pub root: Node,
    layout: Rc<Element>,
    data: Value,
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

    /// The path to the innermost entry that holds a byte, and whether that is in its key.
    pub fn path_around(&self, byte: usize) -> (Vec<PathSegment>, bool) {
        self.layout.path_around(byte)
    }

    /// An entry as it is written, with its key.
    pub fn entry_text(&self, path: &[PathSegment]) -> Option<String> {
        let (entry, is_flow) = self.layout.entry_at(path)?;
        Some(entry_text(&self.root.at.source().text, entry, is_flow))
    }

    /// With an entry replaced by `text`, which must have the same key.
    pub fn with_entry(&self, path: &[PathSegment], text: &str) -> Result<Self> {
        let typed = yaml::parse("the text", text)?;
        let value = match (typed.pairs(), path.last()) {
            ([(typed, value)], Some(PathSegment::Key(key))) if typed.folded == fold(key) => value,
            _ => {
                let first = self.entry_text(path).unwrap_or_default();
                let key = first.split(':').next().unwrap_or_default();
                let error = Error::new(format!("this must start with `{key}:`"));
                return Err(error.help("indent every line below that one"));
            }
        };
        let value = value.to_json();
        self.changed(path, Change::Write(text, &value))
            .or_else(|_| self.changed(path, Change::Set(&value)))
    }

    /// With new text at a path. A text of several lines keeps them.
    pub fn with_text(&self, path: &[PathSegment], new: &str) -> Result<Self> {
        let (value, mut meant) = (Value::from(new), self.data.clone());
        apply_to_data(&mut meant, path, Change::Set(&value))?;
        let text = &self.root.at.source().text;
        let long = self
            .layout
            .entry_at(path)
            .filter(|(it, _)| text[it.value.bytes.clone()].contains('\n'));
        self.patched(long.and_then(|(entry, _)| inside_scalar(text, &entry.value, new)), &meant)
            .map_or_else(|| self.changed(path, Change::Set(&value)), Ok)
    }

    fn spliced(&self, path: &[PathSegment], change: Change, meant: &Value) -> Option<Self> {
        let root = (&*self.layout, &Place::root(!is_scenario(&self.root)));
        let patch = splice(&self.root.at.source().text, root, path, change, meant);
        self.patched(patch.map(|patch| vec![patch]), meant)
    }

    pub fn at(&self, path: &[PathSegment]) -> Option<&Value> {
        path.iter().try_fold(&self.data, child)
    }

    pub fn changed(&self, path: &[PathSegment], change: Change) -> Result<Self> {
        let mut meant = self.data.clone();
        apply_to_data(&mut meant, path, change)?;
        self.spliced(path, change, &meant).ok_or_else(unsafe_to_change)
    }

    /// Gives new text to the scalar that starts at `byte`, and so to every alias of it. `meant` is
    /// the file's data after that.
    pub(super) fn respelt(&self, byte: usize, new: &str, meant: &Value) -> Result<Self> {
        let (path, scalar) = self.layout.scalar_at(byte).ok_or_else(unsafe_to_change)?;
        let (text, value) = (&self.root.at.source().text, Value::from(new));
        self.patched(inside_scalar(text, scalar, new), meant)
            .or_else(|| self.spliced(&path, Change::Set(&value), meant))
            .ok_or_else(unsafe_to_change)
    }

    /// None unless the new text says what is `meant`.
    fn patched(&self, patches: Option<Vec<Patch>>, meant: &Value) -> Option<Self> {
        let text = Normalized::of(&self.text).patched(&patches?);
        let edited = Yaml::read(&self.root.at.source().name, &text).ok()?;
        (canonical(&edited.data) == canonical(meant)).then_some(edited)
    }
}

fn unsafe_to_change() -> Error {
    Error::new("this part is written in a way that Respite cannot safely change")
        .help("change it in the text: it may have an anchor, or a comment inside it")
}

/// A form that is equal for any two values that a scenario reads alike.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Null => Value::Null,
        Value::String(text) => text.trim().into(),
        Value::Array(items) => match &items[..] {
            [] => Value::Null,
            [lone] => canonical(lone),
            _ => items.iter().map(canonical).collect(),
        },
        Value::Object(map) => {
            let entries = map.iter().map(|(key, value)| (key.clone(), canonical(value)));
            let said: Map<_, _> = entries.filter(|(_, value)| !value.is_null()).collect();
            if said.is_empty() { Value::Null } else { said.into() }
        }
        normalized => normalized.to_string().into(),
    }
}
