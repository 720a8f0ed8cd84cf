//! The only module that knows serde_yaml.
//!
//! It has no call that gives both a document's shape and its scalars as typed, so one pass finds
//! the shape and a second reads the text. It gives positions only with errors, so a node's
//! position is found by a third pass that fails there on purpose.

mod anchors;
mod mistakes;

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::node::{Content, Node};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::{Origin, Source};
use crate::language::stack::with_room;
use crate::language::syntax::Word;
use mistakes::{Refusal, explain};

/// No file within the size limit reaches these, except through aliases that multiply.
const MOST_NODES: u32 = 1 << 20;
const MOST_REPEATED_TEXT: usize = 3 * limits::FILE_BYTES;

pub fn parse(name: &str, text: &str) -> Result<Node> {
    with_room(|| parse_here(name, text))
}

fn parse_here(name: &str, text: &str) -> Result<Node> {
    // Pasted text brings no-break spaces, which YAML would take for letters.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    mistakes::check_plain_text(name, &text)?;
    if let Some(byte) = too_deep(&text) {
        let error = Origin::at_byte(name, &text, byte)
            .error("this is past the limit of 64 levels of nesting");
        return Err(error.help("look for brackets that are never closed"));
    }
    let source = Arc::new(Source { name: name.into(), text, locate });
    let reader = || serde_yaml::Deserializer::from_str(&source.text);
    let explain = |error| explain(&source, &error);
    let outline =
        |document| Outline::of_document(&Tally::new(&source.text, None)).deserialize(document);
    // Read apart, what follows the first document gives an error that has a place.
    let mut documents = reader();
    let shape = documents.next().map_or(Ok(Shape::Null), outline).map_err(explain)?;
    if let Some(second) = documents.next() {
        mistakes::check_one_document(&source)?;
        outline(second).map_err(explain)?;
    }
    anchors::check(&source)?;
    let filler = Filler { shape: &shape, source: &source, tally: &Tally::new(&source.text, None) };
    filler.deserialize(reader()).map_err(explain)?.with_merges()
}

pub fn write(value: &serde_json::Value) -> Result<String> {
    serde_yaml::to_string(value).map_err(|error| Error::new(format!("cannot write YAML: {error}")))
}

fn locate(text: &str, node: u32) -> Option<usize> {
    let reader = serde_yaml::Deserializer::from_str(text);
    let error = Outline::of_document(&Tally::new(text, Some(node))).deserialize(reader).err()?;
    Some(error.location()?.index())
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

/// Numbers the nodes in the order written.
struct Tally {
    nodes: Cell<u32>,
    text_left: Cell<usize>,
    fail_at: Option<u32>,
}

impl Tally {
    fn new(file: &str, fail_at: Option<u32>) -> Self {
        Tally {
            nodes: Cell::new(0),
            text_left: Cell::new(file.len() + MOST_REPEATED_TEXT),
            fail_at,
        }
    }

    fn next<E: de::Error>(&self, text: &str) -> Result<u32, E> {
        let node = self.nodes.replace(self.nodes.get() + 1);
        self.text_left.set(self.text_left.get().saturating_sub(text.len()));
        if node > MOST_NODES || self.text_left.get() == 0 || self.fail_at == Some(node) {
            return Err(Refusal::Swollen.raise());
        }
        Ok(node)
    }
}

#[derive(Clone, Copy)]
struct Outline<'a> {
    tally: &'a Tally,
    depth: usize,
}

impl<'a> Outline<'a> {
    fn of_document(tally: &'a Tally) -> Self {
        Outline { tally, depth: 0 }
    }

    fn enter<E: de::Error>(self) -> Result<Self, E> {
        self.tally.next("")?;
        if self.depth == limits::NESTING {
            return Err(Refusal::Deep.raise());
        }
        Ok(Outline { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Outline<'_> {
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

impl<'de> Visitor<'de> for Outline<'_> {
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
        self.tally.next(text).map(|_| Shape::Scalar)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Shape, E> {
        self.tally.next("").map(|_| Shape::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Shape, E> {
        self.visit_unit()
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _: A) -> Result<Shape, A::Error> {
        Err(Refusal::Tag.raise())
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
                return Err(Refusal::ComplexKey.raise());
            }
            values.push(value);
        }
        Ok(Shape::Map(values))
    }
}

#[derive(Clone, Copy)]
struct Filler<'a> {
    shape: &'a Shape,
    source: &'a Arc<Source>,
    tally: &'a Tally,
}

impl<'a> Filler<'a> {
    fn origin<E: de::Error>(self, text: &str) -> Result<Origin, E> {
        Ok(Origin::new(self.source, self.tally.next(text)?, text))
    }

    fn inner(self) -> impl Iterator<Item = Filler<'a>> {
        let shapes = match self.shape {
            Shape::List(shapes) | Shape::Map(shapes) => shapes.as_slice(),
            Shape::Null | Shape::Scalar => &[],
        };
        shapes.iter().map(move |shape| Filler { shape, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Filler<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Node, D::Error> {
        match self.shape {
            Shape::Scalar => reader.deserialize_str(self),
            _ => reader.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Filler<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what the first pass saw")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node { content: Content::Text, at: self.origin(text)? })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node { content: Content::Null, at: self.origin("")? })
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let at = self.origin("")?;
        let items = self.inner().filter_map(|inner| items.next_element_seed(inner).transpose());
        Ok(Node { content: Content::List(items.collect::<Result<_, _>>()?), at })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let at = self.origin("")?;
        let key = Filler { shape: &Shape::Scalar, ..self };
        let entries =
            self.inner().filter_map(|inner| entries.next_entry_seed(key, inner).transpose());
        let entries =
            entries.map(|entry| entry.map(|(key, value)| (Word::new(key.at.trimmed()), value)));
        Ok(Node { content: Content::Map(entries.collect::<Result<_, _>>()?), at })
    }
}
