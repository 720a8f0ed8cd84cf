//! Answers in, words and files out: the terminal, CSV, PNG and HTML. It computes no statistic.

pub mod chart;
pub mod check;
pub mod csv;
pub mod diff;
pub mod finding;
pub mod folder;
mod html;
pub mod page;
pub mod roll;
pub mod rulebook;
pub mod run;
mod run_charts;
pub mod schema;
pub mod sensitivity;
pub mod standing;
pub mod sweep;
mod sweep_charts;
pub mod terminal;
pub mod trace;
pub mod tune;
pub mod words;

use std::path::PathBuf;

use polars::prelude::DataFrame;
use rayon::prelude::*;

use crate::language::diagnostic::Result;
use crate::study::play::in_order;
use chart::Chart;
use folder::Folder;
use page::Page;

pub const PAGE_FILE: &str = "report.html";

/// All that a command has to show.
pub struct Report {
    pub page: Page,
    /// What `--json` prints.
    pub json: serde_json::Value,
    pub frames: Vec<(&'static str, DataFrame)>,
    pub texts: Vec<(&'static str, String)>,
}

impl Report {
    /// Replaces the folder's last report, and gives the folder's path.
    pub fn write(&self, mut folder: Folder, with_charts: bool) -> Result<PathBuf> {
        let tables = in_order(self.frames.par_iter().map(|(_, frame)| csv::bytes(frame, true)))?;
        for ((name, _), bytes) in self.frames.iter().zip(tables) {
            folder.add(name, &bytes)?;
        }
        self.texts.iter().try_for_each(|(name, text)| folder.add(name, text.as_bytes()))?;
        if with_charts {
            let charts: Vec<&Chart> = self.page.charts().collect();
            let pictures = in_order(charts.par_iter().map(|chart| chart.png()))?;
            charts
                .iter()
                .zip(&pictures)
                .try_for_each(|(chart, png)| folder.add(&chart.file, png))?;
            let tables = self
                .frames
                .iter()
                .map(|(name, _)| *name)
                .chain(self.texts.iter().map(|(name, _)| *name));
            folder.add(
                PAGE_FILE,
                html::render(&self.page, &pictures, tables.collect())?.as_bytes(),
            )?;
        }
        folder.commit()
    }
}
