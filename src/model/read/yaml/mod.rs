//! The only module that knows a YAML library.
//!
//! serde_yaml has no call that gives both a document's shape and its scalars as typed, so one pass
//! finds the shape and a second reads the text. It gives no positions, so those come from `layout`.

pub mod layout;
mod mistakes;
mod normalized;

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::node::{Content, Node};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::{Origin, Source};
use crate::language::stack::with_big_stack;
use crate::language::syntax::Word;
use layout::{Element, Layout};
use mistakes::{Rejection, explain};
pub use normalized::Normalized;

/// No file within the size limit reaches these, except through aliases that multiply.
const MOST_NODES: u32 = 1 << 20;
const MOST_REPEATED_TEXT: usize = 3 * limits::FILE_BYTES;

pub fn parse(name: &str, text: &str) -> Result<Node> {
    parse_with_layout(name, text).map(|(root, _)| root)
}

/// The layout, like every origin, counts the bytes of the text as [`Normalized`] gives it.
pub fn parse_with_layout(name: &str, text: &str) -> Result<(Node, Rc<Element>)> {
    with_big_stack(|| parse_here(name, Normalized::of(text).text))
}

fn parse_here(name: &str, text: String) -> Result<(Node, Rc<Element>)> {
    mistakes::check_plain_text(name, &text)?;
    if let Some(byte) = too_deep(&text) {
        let error = Origin::at_byte(name, &text, byte)
            .error("this is past the limit of 64 levels of nesting");
        return Err(error.help("look for brackets that are never closed"));
    }
    let source = Source::new(name, text);
    let reader = || serde_yaml::Deserializer::from_str(&source.text);
    let explain = |error| explain(&source, &error);
    let outline = |document| {
        ShapePass { budget: &NodeBudget::new(&source.text), depth: 0 }.deserialize(document)
    };
    // Read apart, what follows the first document gives an error that has a place.
    let mut documents = reader();
    let shape = documents.next().map_or(Ok(Shape::Null), outline).map_err(explain)?;
    if let Some(second) = documents.next() {
        mistakes::check_one_document(&source)?;
        outline(second).map_err(explain)?;
    }
    let Layout { root: element, marks } = Layout::parse(&source.text).ok_or_else(|| {
        Origin::new(&source, 0, "")
            .error("this YAML is written in a way that Respite cannot follow")
            .help("take out any tags, which start with `!`, and any `%` lines")
    })?;
    mistakes::check_anchors(&source, &marks)?;
    let budget = &NodeBudget::new(&source.text);
    let text_pass = TextPass { shape: &shape, element: &element, source: &source, budget };
    Ok((text_pass.deserialize(reader()).map_err(explain)?.with_merges()?, element))
}

pub fn write(value: &serde_json::Value) -> Result<String> {
    serde_yaml::to_string(value).map_err(|error| Error::new(format!("cannot write YAML: {error}")))
}

/// serde_yaml takes quadratic time over deep brackets, so they are counted first.
fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut previous, mut skip_to) = (0_usize, '\n', None);
    let mut after_space = true;
    for (at, c) in text.char_indices() {
        match (skip_to, c) {
            (Some(end), _) if c == end => skip_to = None,
            (Some(_), _) => {}
            (None, '#') if after_space => skip_to = Some('\n'),
            (None, '"' | '\'') if depth > 0 && "[{,:".contains(previous) => skip_to = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limits::NESTING {
            return Some(at);
        }
        after_space = c.is_whitespace();
        previous = if after_space { previous } else { c };
    }
    None
}

enum Shape {
    Null,
    Scalar,
    List(Vec<Shape>),
    Map(Vec<Shape>),
}

/// Counts nodes and their text, so that aliases cannot multiply them without end.
struct NodeBudget {
    nodes: Cell<u32>,
    text_left: Cell<usize>,
}

impl NodeBudget {
    fn new(file: &str) -> Self {
        NodeBudget { nodes: Cell::new(0), text_left: Cell::new(file.len() + MOST_REPEATED_TEXT) }
    }

    fn next<E: de::Error>(&self, text: &str) -> Result<(), E> {
        let node = self.nodes.replace(self.nodes.get() + 1);
        self.text_left.set(self.text_left.get().saturating_sub(text.len()));
        if node > MOST_NODES || self.text_left.get() == 0 {
            return Err(Rejection::ALIAS_BOMB.raise());
        }
        Ok(())
    }
}

/// The first pass, which finds the shape and enforces the limits.
#[derive(Clone, Copy)]
struct ShapePass<'a> {
    budget: &'a NodeBudget,
    depth: usize,
}

impl ShapePass<'_> {
    fn enter<E: de::Error>(self) -> Result<Self, E> {
        self.budget.next("")?;
        if self.depth == limits::NESTING {
            return Err(Rejection::DEEP.raise());
        }
        Ok(ShapePass { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for ShapePass<'_> {
    type Value = Shape;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Shape, D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($kind:ty)),*) => {$(
        fn $method<E: de::Error>(self, _: $kind) -> Result<Shape, E> {
            self.visit_str("")
        }
    )*};
}

impl<'de> Visitor<'de> for ShapePass<'_> {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a list or a mapping")
    }

    scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Shape, E> {
        self.budget.next(text).map(|()| Shape::Scalar)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Shape, E> {
        self.budget.next("").map(|()| Shape::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Shape, E> {
        self.visit_unit()
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _: A) -> Result<Shape, A::Error> {
        Err(Rejection::TAG.raise())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        let inner = self.enter()?;
        let items = std::iter::from_fn(|| items.next_element_seed(inner).transpose());
        items.collect::<Result<_, _>>().map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        let inner = self.enter()?;
        let mut values = Vec::new();
        while let Some((key, value)) = entries.next_entry_seed(inner, inner)? {
            if matches!(key, Shape::List(_) | Shape::Map(_)) {
                return Err(Rejection::COMPLEX_KEY.raise());
            }
            values.push(value);
        }
        Ok(Shape::Map(values))
    }
}

/// The second pass, which reads each scalar as typed and gives it its position.
#[derive(Clone, Copy)]
struct TextPass<'a> {
    shape: &'a Shape,
    element: &'a Element,
    source: &'a Arc<Source>,
    budget: &'a NodeBudget,
}

impl<'a> TextPass<'a> {
    fn origin<E: de::Error>(self, text: &str) -> Result<Origin, E> {
        self.budget.next(text)?;
        Ok(Origin::new(self.source, self.element.resolved().bytes.start, text))
    }

    /// A reader for each key, and for its value. In a list, only the second has a use.
    fn inner(self) -> impl Iterator<Item = [TextPass<'a>; 2]> {
        let shapes = match self.shape {
            Shape::List(shapes) | Shape::Map(shapes) => shapes.as_slice(),
            Shape::Null | Shape::Scalar => &[],
        };
        let entries = match &self.element.resolved().shape {
            layout::Shape::Group { entries, .. } => entries.as_slice(),
            _ => &[],
        };
        shapes.iter().enumerate().map(move |(index, shape)| {
            let entry = entries.get(index);
            let element = entry.map_or(self.element, |entry| &entry.value);
            let key = entry.and_then(|entry| entry.key.as_deref()).unwrap_or(element);
            [
                TextPass { shape: &Shape::Scalar, element: key, ..self },
                TextPass { shape, element, ..self },
            ]
        })
    }
}

impl<'de> DeserializeSeed<'de> for TextPass<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Node, D::Error> {
        match self.shape {
            Shape::Scalar => reader.deserialize_str(self),
            _ => reader.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for TextPass<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what the first pass saw")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node::of_text(self.origin(text)?))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node::null(self.origin("")?))
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let at = self.origin("")?;
        let items =
            self.inner().filter_map(|[_, inner]| items.next_element_seed(inner).transpose());
        Ok(Node { content: Content::List(items.collect::<Result<_, _>>()?), at })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let at = self.origin("")?;
        let entries =
            self.inner().filter_map(|[key, inner]| entries.next_entry_seed(key, inner).transpose());
        let entries =
            entries.map(|entry| entry.map(|(key, value)| (Word::new(key.at.trimmed()), value)));
        Ok(Node { content: Content::Map(entries.collect::<Result<_, _>>()?), at })
    }
}
