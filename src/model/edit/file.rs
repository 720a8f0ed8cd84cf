//! A YAML file being edited. Each change is made to its data and to its text, and the two must agree.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::change::{Change, apply_to_data, child};
use super::splice::{Patch, inside_scalar, splice};
use crate::language::diagnostic::{Error, Result};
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

    pub fn at(&self, path: &[PathSegment]) -> Option<&Value> {
        path.iter().try_fold(&self.data, child)
    }

    pub fn changed(&self, path: &[PathSegment], change: Change) -> Result<Self> {
        let mut meant = self.data.clone();
        apply_to_data(&mut meant, path, change)?;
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
