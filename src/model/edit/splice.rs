//! Makes a change in the text, by replacing the fewest bytes that it can.

use std::ops::Range;

use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::change::{Change, child};
use super::style::Place;
use super::write;
use crate::model::read::yaml::layout::{Element, Entry, PathSegment, Shape};

/// The bytes to replace, and with what.
pub type Patch = (Range<usize>, String);

/// `meant` is the whole file's data after the change. None if there is no way to make it.
pub fn splice(
    text: &str,
    (root, place): (&Element, &Place),
    path: &[PathSegment],
    change: Change,
    meant: &Value,
) -> Option<Patch> {
    Splicer { text, change }.inside(root, place, path, meant)
}

/// An entry with its key and any comment at its end, moved to the margin.
pub fn entry_text(text: &str, entry: &Entry, is_flow: bool) -> String {
    let splicer = Splicer { text, change: Change::Remove };
    shifted(&text[splicer.extent(entry, is_flow)], splicer.column(entry.start), 0)
}

/// Moves every line but the first from one margin to another.
fn shifted(text: &str, from: usize, to: usize) -> String {
    let line = |(number, line): (usize, &str)| match line.trim_start_matches(' ') {
        _ if number == 0 => line.to_owned(),
        "" => String::new(),
        words => " ".repeat((line.len() - words.len()).saturating_sub(from) + to) + words,
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// Changes only the characters of a scalar that differ, so that one of several lines keeps them.
pub fn inside_scalar(text: &str, scalar: &Element, new: &str) -> Option<Vec<Patch>> {
    let Shape::Scalar { text: old, quote, is_block } = &scalar.shape else { return None };
    let written = &text[scalar.bytes.clone()];
    let opening = if *is_block { written.find('\n')? + 1 } else { usize::from(quote.is_some()) };
    // The text has indentation and escapes that the value lacks, so the two are matched in order.
    let mut rest = written.char_indices().skip_while(|(at, _)| *at < opening).peekable();
    let (old, new): (Vec<char>, Vec<char>) =
        (old.trim_end().chars().collect(), new.trim_end().chars().collect());
    let ranges = old.iter().map(|&wanted| {
        let (at, c) =
            rest.find(|&(_, c)| c == wanted || c.is_whitespace() && wanted.is_whitespace())?;
        Some(scalar.bytes.start + at..scalar.bytes.start + at + c.len_utf8())
    });
    let ranges: Vec<Range<usize>> = ranges.collect::<Option<_>>()?;
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
    let patches = changes.iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| {
        let (replaced, inserted) = (op.old_range(), new[op.new_range()].iter().collect());
        let bytes = match replaced.start.checked_sub(1) {
            _ if !replaced.is_empty() => ranges[replaced.start].start..ranges[replaced.end - 1].end,
            Some(before) if !old[before].is_whitespace() => ranges[before].end..ranges[before].end,
            _ => ranges.get(replaced.start).map(|next| next.start..next.start)?,
        };
        Some((bytes, inserted))
    });
    patches.collect()
}

struct Splicer<'a> {
    text: &'a str,
    change: Change<'a>,
}

impl Splicer<'_> {
    fn line_start(&self, byte: usize) -> usize {
        self.text[..byte].rfind('\n').map_or(0, |at| at + 1)
    }

    fn line_end(&self, byte: usize) -> usize {
        self.text[byte..].find('\n').map_or(self.text.len(), |at| byte + at)
    }

    fn column(&self, byte: usize) -> usize {
        self.text[self.line_start(byte)..byte].chars().count()
    }

    /// In a block, an entry takes the comment at its end along.
    fn extent(&self, entry: &Entry, is_flow: bool) -> Range<usize> {
        let end = entry.end();
        entry.start..if is_flow { end } else { self.line_end(end) }
    }

    /// As `extent`, with the lines of comment that stand directly above a block's entry.
    fn with_heading(&self, entry: &Entry, is_flow: bool) -> Range<usize> {
        let mut own = self.extent(entry, is_flow);
        let margin = &self.text[self.line_start(own.start)..own.start];
        while !is_flow && margin.trim().is_empty() && self.line_start(own.start) > 0 {
            let above = self.line_start(self.line_start(own.start) - 1);
            if !self.text[above..].strip_prefix(margin).is_some_and(|it| it.starts_with('#')) {
                break;
            }
            own.start = above + margin.len();
        }
        own
    }

    /// None if the group itself must be written anew.
    fn inside(
        &self,
        group: &Element,
        place: &Place,
        path: &[PathSegment],
        meant: &Value,
    ) -> Option<Patch> {
        let (segment, rest) = path.split_first()?;
        let &Shape::Group { is_map, is_flow, ref entries } = &group.shape else { return None };
        if is_map && *segment == PathSegment::Index(0) && !rest.is_empty() {
            return self.inside(group, &place.child(segment), rest, child(meant, segment)?);
        } else if is_map == matches!(segment, PathSegment::Index(_)) || entries.is_empty() {
            return None;
        }
        let found = (0..entries.len()).find(|&it| entries[it].is_at(it, segment));
        let Some(index) = found.filter(|_| !matches!((rest, self.change), ([], Change::Insert(_))))
        else {
            return match self.change {
                Change::Set(_) | Change::Insert(_) => {
                    Some(self.add(entries, is_flow, place, segment, child(meant, segment)?))
                }
                _ => Some((0..0, String::new())),
            };
        };
        let (entry, own) = (&entries[index], place.child(segment));
        let margin = self.column(entry.start);
        match (rest, self.change) {
            ([], Change::Remove) => self.remove(entries, index, is_flow),
            ([], Change::Rename(name)) => {
                Some((entry.key.as_ref()?.bytes.clone(), write::scalar(name, is_flow, None)))
            }
            ([], Change::Lower) => {
                let [a, b] =
                    [entry, entries.get(index + 1)?].map(|it| self.with_heading(it, is_flow));
                let parts = [b.clone(), a.end..b.start, a.clone()].map(|it| &self.text[it]);
                Some((a.start..b.end, parts.concat()))
            }
            ([], Change::Write(text, _)) => {
                Some((self.extent(entry, is_flow), shifted(text.trim(), 0, margin)))
            }
            ([], Change::Nest(key))
                if !is_flow && is_map && own.takes_lines(child(meant, segment)?) =>
            {
                let value = entry.opening..self.extent(entry, false).end;
                let moved = shifted(&self.text[value.clone()], 0, 2);
                Some((value, format!("\n{:1$}{key}:{moved}", "", margin + 2)))
            }
            ([], Change::Unnest)
                if let Shape::Group { is_flow: false, entries, .. } = &entry.value.shape
                    && self.text[entry.opening..entries[0].start].trim().is_empty() =>
            {
                let (only, end) = (&entries[0], self.extent(entry, false).end);
                let moved = shifted(&self.text[only.opening..end], self.column(only.start), margin);
                Some((entry.opening..end, moved))
            }
            _ => {
                let meant = child(meant, segment)?;
                let is_emptied = meant.as_array().is_some_and(Vec::is_empty)
                    || meant.as_object().is_some_and(|it| it.is_empty());
                if is_emptied && rest.len() == 1 && own.is_section() {
                    return self.remove(entries, index, is_flow);
                }
                self.inside(&entry.value, &own, rest, meant)
                    .or_else(|| self.replace(entry, is_flow, (&own, segment), meant))
            }
        }
    }

    fn add(
        &self,
        entries: &[Entry],
        is_flow: bool,
        place: &Place,
        segment: &PathSegment,
        value: &Value,
    ) -> Patch {
        let rank = |segment: &PathSegment| match segment {
            PathSegment::Key(key) => place.rank(key),
            &PathSegment::Index(index) => Some(index as i64),
        };
        let goes_after_it = |index: &usize| match (rank(&entries[*index].segment(*index)), segment)
        {
            (other, PathSegment::Index(_)) => other >= rank(segment),
            (other, key) => other.zip(rank(key)).is_some_and(|(other, own)| other > own),
        };
        let index = (0..entries.len()).find(goes_after_it).unwrap_or(entries.len());
        let key = if let PathSegment::Key(key) = segment { Some(key.as_str()) } else { None };
        let (entry, between) = match (is_flow, self.column(entries[0].start)) {
            (true, _) => (write::flow_entry(key, value), ", ".into()),
            (false, indent) => {
                // Where its neighbours stand a line apart, so does it.
                let second = index.max(1).min(entries.len() - 1);
                let is_spaced = second > 0
                    && self.text[entries[second - 1].end()..entries[second].start].contains("\n\n");
                let breaks = if is_spaced { "\n\n" } else { "\n" };
                (
                    write::block_entry(place, segment, value, indent),
                    format!("{breaks}{:indent$}", ""),
                )
            }
        };
        match index.checked_sub(1).map(|before| self.extent(&entries[before], is_flow).end) {
            None => (entries[0].start..entries[0].start, entry + &between),
            Some(end) => (end..end, between + &entry),
        }
    }

    fn remove(&self, entries: &[Entry], index: usize, is_flow: bool) -> Option<Patch> {
        let own = self.extent(&entries[index], is_flow);
        let bytes = match index.checked_sub(1) {
            None => {
                own.start..own.end.max(self.text.len() - self.rest_after(own.end, is_flow).len())
            }
            Some(before) if is_flow => entries[before].end()..own.end,
            // The blank line above goes too, unless it must now part two others.
            Some(_) if index + 1 == entries.len() || self.text[own.end..].starts_with("\n\n") => {
                self.text[..self.line_start(own.start)].trim_end_matches('\n').len()..own.end
            }
            Some(_) => self.line_start(own.start).checked_sub(1)?..own.end,
        };
        (entries.len() > 1).then(|| (bytes, String::new()))
    }

    /// The text from the next entry, or the comment above it, on.
    fn rest_after(&self, end: usize, is_flow: bool) -> &str {
        self.text[end..].trim_start_matches(|c: char| c.is_whitespace() || (is_flow && c == ','))
    }

    fn replace(
        &self,
        entry: &Entry,
        in_flow: bool,
        (place, segment): (&Place, &PathSegment),
        value: &Value,
    ) -> Option<Patch> {
        let Element { bytes, shape } = &*entry.value;
        let whole = entry.opening..entry.end();
        let would_lose_a_comment = matches!(shape, Shape::Group { .. })
            && !matches!(self.change, Change::Remove)
            && self.text[whole.clone()].contains(" #");
        Some(match (shape, value) {
            _ if would_lose_a_comment => return None,
            (Shape::Scalar { quote, is_block: false, text: old }, Value::String(text))
                if !bytes.is_empty() =>
            {
                // Quotes stay if they were the author's choice, and go if only the old text needed them.
                let is_plain = |text: &str| write::scalar(text, in_flow, None) == text;
                let quote = quote.filter(|_| is_plain(old) || !is_plain(text));
                (bytes.clone(), write::scalar(text, in_flow, quote))
            }
            _ if in_flow && entry.key.is_none() => (whole, write::inline(value, true)),
            _ if in_flow => (whole, format!(" {}", write::inline(value, true))),
            _ => (whole, write::after_lead(place, segment, value, self.column(entry.start))),
        })
    }
}
