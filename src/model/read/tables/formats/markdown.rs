//! The tables of a Markdown note.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::FoundTable;
use crate::language::origin::{Origin, Source};
use crate::model::read::tables::sheet::{Line, Sheet, filled, unpadded};

const LONGEST_CAPTION: usize = 60;

pub fn tables(name: &str, text: &str) -> Vec<FoundTable> {
    let source = Source::new(name, text);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let (mut tables, mut lines) = (Vec::new(), Vec::<Line>::new());
    let (mut heading, mut caption) = (None, None);
    while let Some((event, bytes)) = events.next() {
        match event {
            Event::Start(tag @ Tag::Heading { .. }) => {
                (heading, caption) = (Some(inline(text, &mut events, tag.to_end())), None)
            }
            Event::Start(Tag::Paragraph) => {
                let words = inline(text, &mut events, TagEnd::Paragraph);
                caption = Some(words.trim_start_matches("Table:").trim().to_owned())
                    .filter(|it| it.len() <= LONGEST_CAPTION && !it.ends_with('.'));
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => lines.push(Line::new()),
            Event::Start(Tag::TableCell) => {
                let start = bytes.end - text[bytes].trim_start().len();
                let words = inline(text, &mut events, TagEnd::TableCell);
                if let Some(line) = lines.last_mut() {
                    line.push(Origin::new(&source, start, unpadded(&words)));
                }
            }
            Event::End(TagEnd::TableRow) => lines.last_mut().into_iter().for_each(mark_subheading),
            Event::End(TagEnd::Table) => {
                // Obsidian names a table on a line of its own below it.
                let id = lines.pop_if(|line| filled(line) == 1 && line[0].text().starts_with('^'));
                let first_heading = lines.first().and_then(|line| line.first());
                let cells = id.iter().map(|line| &line[0]).chain(first_heading);
                let more = cells.map(|cell| cell.text().to_owned());
                let names = heading.clone().into_iter().chain(caption.take()).chain(more).collect();
                tables.push(FoundTable {
                    names,
                    sheet: Sheet::new(name, std::mem::take(&mut lines)),
                });
            }
            _ => {}
        }
    }
    tables
}

/// A line that holds only emphasised words heads the rows below it.
fn mark_subheading(line: &mut Line) {
    let cell = &line[0];
    let is_emphasised = cell.source().text[cell.scalar_byte()..].starts_with(['*', '_']);
    if line.len() > 1 && filled(line) == 1 && is_emphasised && !cell.text().is_empty() {
        line[0] = cell.reworded(&format!("{}:", cell.text().trim_end_matches(':')));
    }
}

/// The words up to the end of a tag, as they are shown.
fn inline<'a>(
    text: &str,
    events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>,
    end: TagEnd,
) -> String {
    let (mut words, mut is_hidden) = (String::new(), false);
    // In `2*d4*5` the stars multiply, though Markdown takes them for emphasis.
    let multiplies = |bytes: &Range<usize>| {
        text[..bytes.start].ends_with(|c: char| c.is_alphanumeric() || c == ')')
    };
    for (event, bytes) in events {
        match event {
            Event::End(tag) if tag == end => break,
            Event::Start(Tag::Strikethrough) => is_hidden = true,
            Event::End(TagEnd::Strikethrough) => is_hidden = false,
            Event::InlineHtml(tag) if ["<sup>", "<s>", "<del>"].contains(&&*tag) => {
                is_hidden = true
            }
            Event::InlineHtml(tag) if ["</sup>", "</s>", "</del>"].contains(&&*tag) => {
                is_hidden = false
            }
            _ if is_hidden => {}
            Event::Text(part) | Event::Code(part) => words += &part,
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if multiplies(&bytes) => {
                words.push('*')
            }
            Event::InlineHtml(tag) if tag.starts_with("<br") => words.push('\n'),
            Event::SoftBreak => words.push(' '),
            _ => {}
        }
    }
    words
}

pub fn with_cell(text: &str, byte: usize, new: &str) -> Option<String> {
    let rest = text.get(byte..)?;
    let ends = |&(at, c): &(usize, char)| c == '\n' || c == '|' && !rest[..at].ends_with('\\');
    let old = rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)].trim_end();
    Some(format!("{}{}{}", &text[..byte], new.replace('|', "\\|"), &rest[old.len()..]))
}
