//! Where each part of a YAML file lies in its text, for messages and for edits.
//!
//! It comes from libyaml-safer, a port of the parser inside serde_yaml, so both take the same files.

use std::ops::Range;
use std::rc::Rc;

use libyaml_safer::{Event, EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};
use rustc_hash::FxHashMap;

use crate::language::text::fold;

/// One segment of a path into a file. Where a list may be, a lone item is its item 0.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum PathSegment {
    Index(usize),
    Key(String),
}

impl From<&str> for PathSegment {
    fn from(key: &str) -> Self {
        PathSegment::Key(key.into())
    }
}

pub struct Element {
    /// Without any anchor. Empty for a value that is left out.
    pub bytes: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    /// `quote` is the mark that it is written between.
    Scalar {
        text: String,
        quote: Option<char>,
        is_block: bool,
    },
    Alias(Rc<Element>),
    /// A mapping or a list. A flow is one in brackets.
    Group {
        is_map: bool,
        is_flow: bool,
        entries: Vec<Entry>,
    },
}

pub struct Entry {
    /// None in a list.
    pub key: Option<Rc<Element>>,
    pub value: Rc<Element>,
    /// Where its key, its dash or, in a flow, its value starts.
    pub start: usize,
    /// Just past its colon or its dash.
    pub opening: usize,
}

impl Entry {
    pub fn end(&self) -> usize {
        if self.value.bytes.is_empty() { self.opening } else { self.value.bytes.end }
    }

    pub fn segment(&self, index: usize) -> PathSegment {
        match self.key.as_ref().map(|key| &key.shape) {
            Some(Shape::Scalar { text, .. }) => text.as_str().into(),
            _ => PathSegment::Index(index),
        }
    }

    pub fn is_at(&self, index: usize, wanted: &PathSegment) -> bool {
        match (self.segment(index), wanted) {
            (PathSegment::Key(key), PathSegment::Key(wanted)) => fold(&key) == fold(wanted),
            (segment, wanted) => segment == *wanted,
        }
    }
}

impl Element {
    /// For an alias, what it stands for.
    pub fn resolved(&self) -> &Element {
        if let Shape::Alias(anchored) = &self.shape { anchored } else { self }
    }

    /// The entry at a path, and whether it is in a flow.
    pub fn entry_at(&self, path: &[PathSegment]) -> Option<(&Entry, bool)> {
        let (Shape::Group { entries, is_flow, .. }, [segment, rest @ ..]) = (&self.shape, path)
        else {
            return None;
        };
        let (_, entry) = entries.iter().enumerate().find(|(at, it)| it.is_at(*at, segment))?;
        if rest.is_empty() { Some((entry, *is_flow)) } else { entry.value.entry_at(rest) }
    }

    /// The path to the innermost entry that holds a byte, and whether that is in its key.
    pub fn path_around(&self, byte: usize) -> (Vec<PathSegment>, bool) {
        let Shape::Group { entries, .. } = &self.shape else { return (Vec::new(), false) };
        let Some(index) = entries.partition_point(|it| it.start <= byte).checked_sub(1) else {
            return (Vec::new(), false);
        };
        let (inner, is_in_key) = entries[index].value.path_around(byte);
        let path = [vec![entries[index].segment(index)], inner].concat();
        (path, is_in_key || byte < entries[index].opening)
    }

    /// The scalar that starts at a byte, and the path to it.
    pub fn scalar_at(&self, byte: usize) -> Option<(Vec<PathSegment>, &Element)> {
        let Shape::Group { entries, .. } = &self.shape else {
            return (self.bytes.start == byte && !self.bytes.is_empty())
                .then(|| (Vec::new(), self));
        };
        let index = entries.partition_point(|entry| entry.start <= byte).checked_sub(1)?;
        let (inner, scalar) = entries[index].value.scalar_at(byte)?;
        Some(([vec![entries[index].segment(index)], inner].concat(), scalar))
    }
}

/// An `&name`, or a `*name`.
pub struct AnchorToken {
    pub byte: usize,
    pub name: String,
    pub is_anchor: bool,
}

pub struct Layout {
    pub root: Rc<Element>,
    /// In the order written.
    pub marks: Vec<AnchorToken>,
}

impl Layout {
    /// For text that serde_yaml has taken, and so is within the limits on depth.
    pub fn parse(text: &str) -> Option<Self> {
        // The port panics at a block of text that ends the file with no line break, and at a tag
        // that touches a comma.
        let padded = format!("{}\n", without_tags_before_commas(text));
        let (mut bytes, mut parser) = (padded.as_bytes(), Parser::new());
        parser.set_input_string(&mut bytes);
        let events = std::iter::from_fn(|| parser.parse().ok());
        let mut reader =
            EventReader { text, events, anchors: FxHashMap::default(), marks: Vec::new() };
        // The first two events open the stream and the document, if there is one.
        let root = match reader.events.nth(1)?.data {
            EventData::StreamEnd => Rc::new(scalar(String::new(), ScalarStyle::Plain, 0..0)),
            _ => reader.element()?,
        };
        Some(Layout { root, marks: reader.marks })
    }
}

/// `!!null,` becomes `__null,`, which takes the same room.
fn without_tags_before_commas(text: &str) -> String {
    let mut plain = text.to_owned();
    for (at, _) in text.match_indices("!!") {
        let after = text[at + 2..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        if after.starts_with(',') {
            plain.replace_range(at..at + 2, "__");
        }
    }
    plain
}

fn scalar(text: String, style: ScalarStyle, bytes: Range<usize>) -> Element {
    let quote = match style {
        ScalarStyle::SingleQuoted => Some('\''),
        ScalarStyle::DoubleQuoted => Some('"'),
        _ => None,
    };
    let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
    Element { bytes, shape: Shape::Scalar { text, quote, is_block } }
}

struct EventReader<'a, Events> {
    text: &'a str,
    events: Events,
    anchors: FxHashMap<String, Rc<Element>>,
    marks: Vec<AnchorToken>,
}

impl<Events: Iterator<Item = Event>> EventReader<'_, Events> {
    /// Without the white space that follows a block of text.
    fn range(&self, event: &Event) -> Range<usize> {
        let [start, end] = [event.start_mark, event.end_mark]
            .map(|mark| self.text.floor_char_boundary(mark.index as usize));
        start..start + self.text[start..end.max(start)].trim_end().len()
    }

    /// Where a node's own text starts, past its anchor and its tag.
    fn past_properties(&self, bytes: &Range<usize>) -> usize {
        let mut rest = &self.text[bytes.clone()];
        while rest.starts_with(['&', '!', '#']) {
            let is_comment = rest.starts_with('#');
            let ends = |c: char| c == '\n' || !is_comment && c.is_whitespace();
            rest = rest.find(ends).map_or("", |end| rest[end..].trim_start());
        }
        bytes.end - rest.len()
    }

    fn element(&mut self) -> Option<Rc<Element>> {
        let event = self.events.next()?;
        self.element_from(event)
    }

    fn element_from(&mut self, event: Event) -> Option<Rc<Element>> {
        let whole = self.range(&event);
        let anchor = match &event.data {
            EventData::Scalar { anchor, .. }
            | EventData::MappingStart { anchor, .. }
            | EventData::SequenceStart { anchor, .. } => anchor.clone(),
            _ => None,
        };
        let mark = |name: &String, is_anchor| AnchorToken {
            byte: whole.start,
            name: name.clone(),
            is_anchor,
        };
        self.marks.extend(anchor.iter().map(|name| mark(name, true)));
        let bytes = self.past_properties(&whole)..whole.end;
        let element = Rc::new(match event.data {
            EventData::Scalar { value, style, .. } => scalar(value, style, bytes),
            EventData::Alias { anchor } => {
                self.marks.push(mark(&anchor, false));
                Element { bytes, shape: Shape::Alias(self.anchors.get(&anchor)?.clone()) }
            }
            EventData::MappingStart { style, .. } => {
                self.group(true, style == MappingStyle::Flow, bytes.start)?
            }
            EventData::SequenceStart { style, .. } => {
                self.group(false, style == SequenceStyle::Flow, bytes.start)?
            }
            _ => return None,
        });
        self.anchors.extend(anchor.map(|name| (name, element.clone())));
        Some(element)
    }

    fn group(&mut self, is_map: bool, is_flow: bool, opener: usize) -> Option<Element> {
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            let event = self.events.next()?;
            let own = self.range(&event);
            let so_far = entries.last().map(Entry::end);
            if matches!(event.data, EventData::MappingEnd | EventData::SequenceEnd) {
                // A pair inside a list's brackets, as in `[a: 1]`, has none of its own.
                let bytes = match is_flow && self.text[opener..].starts_with(['{', '[']) {
                    true => opener..own.end,
                    false => entries.first()?.start..so_far?,
                };
                return Some(Element { bytes, shape: Shape::Group { is_map, is_flow, entries } });
            }
            let first = self.element_from(event)?;
            entries.push(if is_map {
                let end = first.bytes.end;
                let gap = self.text[end..].trim_start();
                let opening = gap.strip_prefix(':').map_or(end, |it| self.text.len() - it.len());
                Entry { key: Some(first), value: self.element()?, start: own.start, opening }
            } else if is_flow {
                Entry { key: None, value: first, start: own.start, opening: own.start }
            } else {
                let dash = self.next_dash(so_far.unwrap_or(opener.saturating_sub(1)), own.start);
                Entry { key: None, value: first, start: dash, opening: dash + 1 }
            });
        }
    }

    /// The last dash before `end` that is in no comment.
    fn next_dash(&self, start: usize, end: usize) -> usize {
        let (mut dash, mut is_in_comment) = (end.saturating_sub(1), false);
        let start = self.text.floor_char_boundary(start).min(end);
        for (at, c) in self.text[start..end].char_indices() {
            is_in_comment = c == '#' || is_in_comment && c != '\n';
            if c == '-' && !is_in_comment {
                dash = start + at;
            }
        }
        dash
    }
}
