//! Writes a study's answer as a report: CSV files, pictures and an HTML page.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::HtmlEscape;

use super::folder::{Claim, Folder, LATEST_PAGE, page_of};
use crate::answer::chart::Chart;
use crate::answer::{Answer, Products};
use crate::language::diagnostic::Result;
use crate::report::picture::{Frame, png, svg};
use crate::report::{csv, html};
use crate::study::play::each;

/// A browser labours over more shapes than this, so the page shows such a chart's PNG.
const MOST_MARKS_IN_PAGE: usize = 30_000;

/// Each choice writes what those before it do, and more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Pictures {
    None,
    /// The PNG files, and the page.
    Png,
    Svg,
}

impl Pictures {
    /// Every file that a report may hold.
    pub fn files(self, products: &Products) -> Claim {
        let kinds = [(Pictures::Png, "png"), (Pictures::Svg, "svg")];
        let pictures = kinds
            .into_iter()
            .filter(|(kind, _)| self >= *kind)
            .flat_map(|(_, end)| products.charts.iter().map(move |name| format!("{name}.{end}")));
        let pages =
            (self > Pictures::None).then(|| [page_of(products.command), LATEST_PAGE.into()]);
        let tables = products.tables.iter().map(|name| name.to_string());
        let names = tables.chain(pages.into_iter().flatten()).chain(pictures).collect();
        Claim { command: products.command, names }
    }
}

/// Replaces the command's last report in the folder, and gives the folder's path.
pub fn write<Facts>(
    answer: &Answer<Facts>,
    mut folder: Folder,
    pictures: Pictures,
) -> Result<PathBuf> {
    for own in &answer.parties {
        add(&own.answer, folder.of_party(&own.party)?, pictures)?;
    }
    add(answer, &mut folder, pictures)?;
    folder.commit()
}

fn add<Facts>(answer: &Answer<Facts>, folder: &mut Folder, pictures: Pictures) -> Result<()> {
    for sheet in &answer.sheets {
        csv::pieces(sheet, true).try_for_each(|piece| folder.add(sheet.file, &piece?))?;
    }
    answer.texts.iter().try_for_each(|(name, text)| folder.add(name, text.as_bytes()))?;
    if pictures == Pictures::None {
        return Ok(());
    }
    let mut in_page = BTreeMap::new();
    for (chart, png, svg) in
        each(answer.page.charts(), |chart| Ok((chart, png(chart)?, svg(chart, Frame::PICTURE)?)))?
    {
        folder.add(&format!("{}.png", chart.name), &png)?;
        if pictures == Pictures::Svg {
            folder.add(&format!("{}.svg", chart.name), svg.as_bytes())?;
        }
        in_page.insert(chart.name, if is_dense(chart) { image(chart, &png) } else { svg });
    }
    let sheets = answer.sheets.iter().map(|sheet| sheet.file);
    let beside: Vec<&str> = sheets.chain(answer.texts.iter().map(|(name, _)| *name)).collect();
    let parties = answer.parties.iter().map(|own| &own.party);
    let links: Vec<_> =
        parties.map(|name| [name.clone(), format!("{name}/{}", folder.page())]).collect();
    folder.add_page(&html::render(&answer.page, &in_page, &beside, &links)?)
}

fn is_dense(chart: &Chart) -> bool {
    chart.panels.iter().map(|panel| panel.marks.len()).sum::<usize>() > MOST_MARKS_IN_PAGE
}

fn image(chart: &Chart, png: &[u8]) -> String {
    let (title, bytes) = (HtmlEscape(&chart.title), STANDARD.encode(png));
    format!("<img alt=\"{title}\" src=\"data:image/png;base64,{bytes}\">")
}
