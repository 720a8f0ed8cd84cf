//! Where each part of a YAML file lies in its text. The only module that knows saphyr.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::change::Step;
use crate::language::text::fold;

pub struct Part {
    /// Empty for a value that is left out.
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
    Alias,
    /// A mapping or a list. A flow is one in brackets.
    Group {
        is_map: bool,
        is_flow: bool,
        entries: Vec<Entry>,
    },
}

pub struct Entry {
    /// None in a list.
    pub key: Option<Part>,
    pub value: Part,
    /// Where its key, its dash or, in a flow, its value starts.
    pub start: usize,
    /// Just past its colon or its dash.
    pub opening: usize,
}

impl Entry {
    pub fn step(&self, index: usize) -> Step {
        match self.key.as_ref().map(|key| &key.shape) {
            Some(Shape::Scalar { text, .. }) => text.as_str().into(),
            _ => Step::Index(index),
        }
    }

    pub fn is_at(&self, index: usize, wanted: &Step) -> bool {
        match (self.step(index), wanted) {
            (Step::Key(key), Step::Key(wanted)) => fold(&key) == fold(wanted),
            (step, wanted) => step == *wanted,
        }
    }
}

impl Part {
    /// For text that has been parsed once, and so is within the limits on depth.
    pub fn parse(text: &str) -> Option<Part> {
        let body = text.trim_start_matches('\u{feff}');
        let mark = text.len() - body.len();
        let starts = body.char_indices().map(|(at, _)| at + mark).chain([text.len()]);
        let events = Parser::new_from_str(body).collect::<Result<Vec<_>, _>>().ok()?;
        // The first two events open the stream and the document.
        Reader { text, bytes: starts.collect(), events: events.into_iter().skip(2) }.part()
    }

    /// The path to the scalar that holds a byte.
    pub fn path_to(&self, byte: usize) -> Option<Vec<Step>> {
        let Shape::Group { entries, .. } = &self.shape else {
            return self.bytes.contains(&byte).then(Vec::new);
        };
        entries.iter().enumerate().find_map(|(index, entry)| {
            Some([vec![entry.step(index)], entry.value.path_to(byte)?].concat())
        })
    }
}

struct Reader<'a, Events> {
    text: &'a str,
    /// saphyr counts characters.
    bytes: Vec<usize>,
    events: Events,
}

impl<'a, Events: Iterator<Item = (Event<'a>, Span)>> Reader<'a, Events> {
    fn range(&self, span: Span) -> Range<usize> {
        let [start, end] = [span.start, span.end]
            .map(|mark| self.bytes.get(mark.index()).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..end.max(start)].trim_end().len()
    }

    fn part(&mut self) -> Option<Part> {
        let (event, span) = self.events.next()?;
        self.part_from(event, span)
    }

    fn part_from(&mut self, event: Event, span: Span) -> Option<Part> {
        let bytes = self.range(span);
        match event {
            Event::Scalar(text, style, ..) => Some(self.scalar(&text, style, bytes)),
            Event::Alias(_) => Some(Part { bytes, shape: Shape::Alias }),
            Event::MappingStart(..) => self.group(true, bytes),
            Event::SequenceStart(..) => self.group(false, bytes),
            _ => None,
        }
    }

    fn scalar(&self, text: &str, style: ScalarStyle, mut bytes: Range<usize>) -> Part {
        let quote = match style {
            ScalarStyle::SingleQuoted => Some('\''),
            ScalarStyle::DoubleQuoted => Some('"'),
            _ => None,
        };
        let written = &self.text[bytes.clone()];
        if let Some(quote) = quote {
            bytes.end = bytes.start + quoted_length(written, quote);
        } else if style == ScalarStyle::Plain && ["", "~"].contains(&text) && written != "~" {
            bytes.end = bytes.start;
        }
        let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
        Part { bytes, shape: Shape::Scalar { text: text.into(), quote, is_block } }
    }

    fn group(&mut self, is_map: bool, opener: Range<usize>) -> Option<Part> {
        let is_flow = self.text[opener.clone()].starts_with(['{', '[']);
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            let (event, span) = self.events.next()?;
            if matches!(event, Event::MappingEnd | Event::SequenceEnd) {
                let bytes = match is_flow {
                    true => opener.start..self.range(span).start + 1,
                    false => entries.first()?.start..entries.last()?.value.bytes.end,
                };
                return Some(Part { bytes, shape: Shape::Group { is_map, is_flow, entries } });
            }
            let first = self.part_from(event, span)?;
            let (start, end) = (first.bytes.start, first.bytes.end);
            let mut entry = if is_map {
                let gap = self.text[end..].trim_start();
                let opening = gap.strip_prefix(':').map_or(end, |it| self.text.len() - it.len());
                Entry { key: Some(first), value: self.part()?, start, opening }
            } else if is_flow {
                Entry { key: None, value: first, start, opening: start }
            } else {
                let dash = self.text[..start].rfind('-')?;
                Entry { key: None, value: first, start: dash, opening: dash + 1 }
            };
            if entry.value.bytes.is_empty() {
                entry.value.bytes = entry.opening..entry.opening;
            }
            entries.push(entry);
        }
    }
}

/// A quoted scalar's span takes in any comment after it.
fn quoted_length(written: &str, quote: char) -> usize {
    let mut chars = written.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        let is_escape = match quote {
            '"' => c == '\\',
            _ => c == quote && chars.peek().is_some_and(|(_, next)| *next == quote),
        };
        if is_escape {
            chars.next();
        } else if c == quote {
            return at + 1;
        }
    }
    written.len()
}
