//! A page as one HTML file that needs no network.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::log;
use crate::answer::page::{Item, Page};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;

/// `pictures` are the markup of the page's charts, by name, and `files` those that lie beside it.
/// `parties` are the names and addresses of the pages that it compares.
pub fn render(
    page: &Page,
    pictures: &BTreeMap<&str, String>,
    files: &[&str],
    parties: &[[String; 2]],
) -> Result<String> {
    let items = page.sections.iter().flat_map(|section| &section.items);
    let logs = items.filter_map(|item| match item {
        Item::Log(title, log) => Some((title, log::opening(log))),
        _ => None,
    });
    let logs: BTreeMap<&String, String> = logs.collect();
    let values = context! { page => Serde(page), notes => Page::NOTES, pictures => Serde(pictures), logs => Serde(logs), files => Serde(files), parties => Serde(parties), version => env!("CARGO_PKG_VERSION") };
    let mut templates = Environment::new();
    templates.add_filter("length", |text: &str| text.chars().count());
    let html = templates.render_named_str("page.html", include_str!("page.html"), values);
    html.map(|html| harmless(&html))
        .map_err(|cause| Error::new(format!("cannot lay out the report: {cause}")))
}
