//! A page's brief sections as Markdown.

use super::terminal::{joined, one_line};
use crate::answer::page::{Item, Page, Table};

pub fn text(page: &Page) -> String {
    let plain = |text: &str| -> String {
        one_line(text)
            .chars()
            .flat_map(|c| ["\\`*_[]<>|#&~@$".contains(c).then_some('\\'), Some(c)])
            .flatten()
            .collect()
    };
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let table = |table: &Table| {
        let header = line(table.header.iter().map(|name| plain(name)).collect());
        let rule = |column| if table.is_numeric(column) { "---:" } else { "---" }.into();
        let rule = line((0..table.header.len()).map(rule).collect());
        let rows =
            table.rows.iter().map(|row| line(row.iter().map(|cell| plain(&cell.text)).collect()));
        joined([header, rule].into_iter().chain(rows))
    };
    let bullet = |text: &String| format!("- {}", plain(text));
    let (headline, rest) = page.finding.split_at(page.finding.len().min(1));
    let mut parts = vec![format!("## {}", plain(&page.heading())), plain(&headline.concat())];
    parts.extend(page.choices.iter().map(table).chain([plain(&rest.join(" "))]));
    for section in page.sections.iter().filter(|section| section.is_brief) {
        parts.push(format!("### {}", plain(&section.heading)));
        parts.extend(section.items.iter().filter_map(|item| match item {
            Item::Text(text) => Some(plain(text)),
            Item::List(lines) => Some(joined(lines.iter().map(bullet))),
            Item::Table(cells) => Some(table(cells)),
            Item::Code(..) | Item::Log(..) | Item::Chart(_) => None,
        }));
    }
    if !page.notes.is_empty() {
        parts.extend([format!("### {}", Page::NOTES), joined(page.notes.iter().map(bullet))]);
    }
    parts.push(plain(&page.basis));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}
