//! Where a piece of text came from.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file, or the text of a flag.
pub struct Source {
    pub name: String,
    pub text: String,
    /// Finds the byte at which a numbered node starts. It is slow, so only reports call it.
    pub locate: fn(&str, u32) -> Option<usize>,
}

struct Scalar {
    source: Arc<Source>,
    node: u32,
    text: Box<str>,
}

/// A stretch of one scalar's text, which can find its own line.
#[derive(Clone)]
pub struct Origin {
    scalar: Arc<Scalar>,
    start: u32,
    end: u32,
}

impl Origin {
    pub fn new(source: &Arc<Source>, node: u32, text: &str) -> Self {
        let scalar = Scalar { source: source.clone(), node, text: text.into() };
        Origin { scalar: Arc::new(scalar), start: 0, end: text.len() as u32 }
    }

    /// Text that is in no file, such as a flag's value.
    pub fn loose(name: &str, text: &str) -> Self {
        let source = Source { name: name.into(), text: text.into(), locate: |_, _| Some(0) };
        Origin::new(&Arc::new(source), 0, text)
    }

    /// A byte of a file that could not be parsed into nodes.
    pub fn at_byte(name: &str, text: &str, byte: usize) -> Self {
        let locate = |_: &str, byte: u32| Some(byte as usize);
        let source = Source { name: name.into(), text: text.into(), locate };
        Origin::new(&Arc::new(source), byte as u32, "")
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

    /// Other text, placed where this scalar is.
    pub fn reworded(&self, text: &str) -> Self {
        Origin::new(&self.scalar.source, self.scalar.node, text)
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
    pub fn place_of(&self, part: &Origin) -> Option<Range<usize>> {
        let inside = Arc::ptr_eq(&self.scalar, &part.scalar)
            && self.start <= part.start
            && part.end <= self.end;
        inside.then(|| (part.start - self.start) as usize..(part.end - self.start) as usize)
    }

    /// The text before `part` and the text after it.
    pub fn around(&self, part: &Origin) -> (&str, &str) {
        self.place_of(part)
            .map_or(("", ""), |place| (&self.text()[..place.start], &self.text()[place.end..]))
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
        let source = self.source();
        let node = (source.locate)(&source.text, self.scalar.node).unwrap_or(0);
        let node = source.text.floor_char_boundary(node);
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
