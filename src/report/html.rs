//! A page as one HTML file that needs no network.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::page::Page;
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;

/// `pictures` are the page's charts, in order, and `files` those that lie beside it.
pub fn render(page: &Page, pictures: &[Vec<u8>], files: Vec<&str>) -> Result<String> {
    let encoded =
        page.charts().zip(pictures).map(|(chart, png)| (chart.file.as_str(), STANDARD.encode(png)));
    let pictures: std::collections::BTreeMap<&str, String> = encoded.collect();
    let values = context! { page => Serde(page), pictures => Serde(pictures), files => Serde(files), version => env!("CARGO_PKG_VERSION") };
    // The name's extension is what turns escaping on.
    let html = Environment::new().render_named_str("page.html", include_str!("page.html"), values);
    html.map(|html| harmless(&html))
        .map_err(|cause| Error::new(format!("cannot lay out the report: {cause}")))
}
