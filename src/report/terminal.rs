//! A page's brief sections as plain text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, presets};

use super::log;
use crate::answer::page::{Item, Page, Table};
use crate::language::text::harmless;

const WIDTH: usize = 100;

pub(super) fn one_line(text: &str) -> String {
    harmless(text).replace('\n', " ")
}

fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(rest)
        .break_words(false);
    textwrap::fill(&one_line(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

pub(super) fn joined(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// A command stays on one line, so that it can be copied.
fn sentence(text: &str, first: &str, rest: &str) -> String {
    if text.contains(": respite ") {
        first.to_owned() + &one_line(text)
    } else {
        wrapped(text, first, rest)
    }
}

fn list(lines: &[String]) -> String {
    joined(lines.iter().map(|line| sentence(line, "  ", "    ")))
}

pub fn text(page: &Page) -> String {
    let mut finding: Vec<String> = page.finding.iter().map(|it| sentence(it, "", "")).collect();
    if let Some(choices) = &page.choices {
        let end = if finding.len() > 1 { "\n" } else { "" };
        finding.insert(1, format!("\n{}{end}", table(choices)));
    }
    let mut parts = vec![wrapped(&page.heading(), "", ""), finding.join("\n")];
    for section in page.sections.iter().filter(|section| section.is_brief) {
        let items = section.items.iter().filter_map(|item| match item {
            Item::Text(text) => Some(wrapped(text, "", "")),
            Item::List(lines) => Some(list(lines)),
            Item::Table(cells) => Some(table(cells)),
            Item::Code(_, text) => Some(harmless(text)),
            Item::Log(_, lines) => Some(log::text(lines)),
            Item::Chart(_) => None,
        });
        parts.push(joined([one_line(&section.heading)].into_iter().chain(items)));
    }
    parts.extend(
        (!page.notes.is_empty()).then(|| format!("{}\n{}", Page::NOTES, list(&page.notes))),
    );
    parts.push(wrapped(&page.basis, "", ""));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn table(cells: &Table) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    // Only a table with sentences in it is worth wrapping, and its figures never are.
    let columns = || 0..cells.header.len();
    let longest = |column: usize| {
        cells.rows.iter().filter_map(|row| row.get(column)).map(|it| it.text.len()).max()
    };
    let has_figures = columns().any(|column| cells.is_numeric(column));
    let sentence = if has_figures { 2 * WIDTH / 3 } else { WIDTH / 3 };
    if columns().any(|column| !cells.is_numeric(column) && longest(column) > Some(sentence)) {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH as u16);
    }
    table.set_header(cells.header.iter().map(|name| one_line(name)));
    for row in &cells.rows {
        table.add_row(row.iter().map(|entry| one_line(&entry.text)).collect::<Vec<_>>());
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if cells.is_numeric(index) {
            column.set_cell_alignment(CellAlignment::Right);
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}
