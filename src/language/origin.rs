//! Text that remembers its file and position, so that an error can point at it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file, or the text of a flag.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Source { name: name.into(), text: text.into() })
    }

    /// The line that holds a byte, counted from 1.
    pub fn line_at(&self, byte: usize) -> usize {
        1 + self.text.bytes().take(byte).filter(|&it| it == b'\n').count()
    }
}

struct Scalar {
    source: Arc<Source>,
    /// Where it starts in the source.
    byte: usize,
    text: Box<str>,
    /// Whether the text means what the source says there, and so may be written in its place.
    is_rewritable: bool,
    /// The text that it was expanded from, at which its errors point.
    written: Option<Origin>,
}

/// A stretch of one scalar's text, which can find its own line.
#[derive(Clone)]
pub struct Origin {
    scalar: Arc<Scalar>,
    start: u32,
    end: u32,
}

impl Origin {
    /// The scalar that starts at `byte` of the source.
    pub fn new(source: &Arc<Source>, byte: usize, text: &str) -> Self {
        Self::of(source, byte, text, true, None)
    }

    fn of(
        source: &Arc<Source>,
        byte: usize,
        text: &str,
        is_rewritable: bool,
        written: Option<Origin>,
    ) -> Self {
        let scalar =
            Scalar { source: source.clone(), byte, text: text.into(), is_rewritable, written };
        Origin { start: 0, end: text.len() as u32, scalar: Arc::new(scalar) }
    }

    /// Text that is in no file, such as a flag's value.
    pub fn loose(name: &str, text: &str) -> Self {
        Origin::at_byte(name, text, 0).reworded(text)
    }

    /// A byte of a file that could not be parsed into nodes.
    pub fn at_byte(name: &str, text: &str, byte: usize) -> Self {
        Origin::new(&Source::new(name, text), byte, "")
    }

    pub fn text(&self) -> &str {
        &self.scalar.text[self.start as usize..self.end as usize]
    }

    pub fn source(&self) -> &Source {
        &self.scalar.source
    }

    /// A part of this text, by bytes from its start.
    pub fn slice(&self, part: Range<usize>) -> Self {
        let (start, end) = (self.start + part.start as u32, self.start + part.end as u32);
        Origin { scalar: self.scalar.clone(), start, end }
    }

    /// Other text, such as a label, whose errors point at this scalar. It cannot be rewritten.
    pub fn reworded(&self, text: &str) -> Self {
        Self::of(&self.scalar.source, self.scalar.byte, text, false, None)
    }

    /// One of the texts that this stands for. Every error in it points at all of this.
    pub fn expanded(&self, text: &str) -> Self {
        Self::of(&self.scalar.source, self.scalar.byte, text, false, Some(self.clone()))
    }

    /// The whole scalar in another spelling, which could stand in the file in its place.
    pub fn respelt(&self, text: &str) -> Self {
        let Scalar { source, byte, is_rewritable, written, .. } = &*self.scalar;
        Self::of(source, *byte, text, *is_rewritable, written.clone())
    }

    /// This text with some parts of it respelt. They must not overlap.
    pub fn with_parts(&self, parts: &[(Origin, String)]) -> Self {
        let mut parts: Vec<_> = parts.iter().filter(|it| self.range_of(&it.0).is_some()).collect();
        parts.sort_by_key(|(part, _)| std::cmp::Reverse(part.start));
        let mut text = self.scalar.text.to_string();
        for (part, new) in parts {
            text.replace_range(part.start as usize..part.end as usize, new);
        }
        let after = self.scalar.text.len() - self.end as usize;
        self.respelt(&text).slice(self.start as usize..text.len() - after)
    }

    /// The same for one part, as plain text.
    pub fn text_with(&self, part: &Origin, new: String) -> String {
        self.with_parts(&[(part.clone(), new)]).text().to_owned()
    }

    /// All of the scalar that this is a part of.
    pub fn scalar(&self) -> Self {
        Origin { scalar: self.scalar.clone(), start: 0, end: self.scalar.text.len() as u32 }
    }

    /// Where its scalar starts in the source.
    pub fn scalar_byte(&self) -> usize {
        self.scalar.byte
    }

    /// Whether both are in the same scalar of the same file, even if that was read twice.
    pub fn shares_scalar(&self, other: &Origin) -> bool {
        self.scalar.byte == other.scalar.byte && self.source().name == other.source().name
    }

    pub fn is_rewritable(&self) -> bool {
        self.scalar.is_rewritable
    }

    /// The text from the start of this to the end of `last`, which is in the same scalar.
    pub fn through(&self, last: &Origin) -> Self {
        Origin { end: last.end, ..self.clone() }
    }

    pub fn trimmed(&self) -> Self {
        let start = self.text().len() - self.text().trim_start().len();
        self.slice(start..start + self.text().trim().len())
    }

    /// The text on each side of the first `separator`.
    pub fn split_once(&self, separator: &str) -> Option<(Self, Self)> {
        let at = self.text().find(separator)?;
        let after = self.slice(at + separator.len()..self.text().len());
        Some((self.slice(0..at).trimmed(), after.trimmed()))
    }

    /// Where `part` lies in this text, if it does.
    pub fn range_of(&self, part: &Origin) -> Option<Range<usize>> {
        let inside = Arc::ptr_eq(&self.scalar, &part.scalar)
            && self.start <= part.start
            && part.end <= self.end;
        inside.then(|| (part.start - self.start) as usize..(part.end - self.start) as usize)
    }

    /// The text before `part` and the text after it.
    pub fn around(&self, part: &Origin) -> (&str, &str) {
        self.range_of(part)
            .map_or(("", ""), |range| (&self.text()[..range.start], &self.text()[range.end..]))
    }

    /// Equal for two origins only if they are the same place.
    pub fn identity(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.scalar) as usize, self.start)
    }

    /// The bytes of the source that hold this text.
    ///
    /// YAML drops quotes and indentation, so the two are matched character by character.
    pub fn bytes(&self) -> Range<usize> {
        const NEARBY: usize = 24;
        if let Some(written) = &self.scalar.written {
            return written.bytes();
        }
        let source = self.source();
        let node = source.text.floor_char_boundary(self.scalar.byte);
        let mut written = source.text[node..].char_indices();
        let mut found: Option<Range<usize>> = None;
        for (at, wanted) in self.scalar.text[..self.end as usize].char_indices() {
            if wanted.is_whitespace() {
                continue;
            }
            let mut nearby = written.by_ref().filter(|(_, c)| !c.is_whitespace()).take(NEARBY);
            let Some((offset, _)) = nearby.find(|&(_, c)| c == wanted) else {
                return node..node;
            };
            let (start, end) = (node + offset, node + offset + wanted.len_utf8());
            found = Some(match found {
                _ if at < self.start as usize => end..end,
                Some(so_far) if !so_far.is_empty() => so_far.start..end,
                _ => start..end,
            });
        }
        found.unwrap_or(node..node)
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {}", self.text(), self.source().name)
    }
}
