//! What an answer is made of, and the sentences, tables and charts that several studies share.
//!
//! An answer is plain data: whatever shows it needs no scenario, and works nothing out.

pub mod cautions;
pub mod chart;
pub mod claims;
pub mod finding;
pub mod intents;
pub mod key;
pub mod log;
pub mod metrics;
pub mod names;
pub mod options;
pub mod page;
pub mod parties;
pub mod premises;
pub mod rules;
pub mod setbacks;
pub mod sheet;
pub mod standing;
pub mod summary;
pub mod words;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::model::game::Game;
use chart::{Chart, Panel};
use page::Page;
use parties::{Gist, PartyAnswer};
use sheet::Sheet;

/// All that a study has to say. `--json` prints it, but for the marks of charts and the sheets
/// that are too long to be wanted there.
#[derive(Serialize)]
pub struct Answer<Facts> {
    #[serde(flatten)]
    pub page: Page,
    /// What a script would ask of this kind of study.
    #[serde(flatten)]
    pub facts: Facts,
    #[serde(flatten, serialize_with = "printed")]
    pub sheets: Vec<Sheet>,
    /// Other files, with their names.
    #[serde(skip)]
    pub texts: Vec<(&'static str, String)>,
    #[serde(skip)]
    pub gist: Option<Gist>,
    /// The answers that this one compares. Each gets a folder of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parties: Vec<PartyAnswer>,
}

impl<Facts> Answer<Facts> {
    pub fn new(page: Page, facts: Facts, sheets: Vec<Sheet>, game: &Game) -> Self {
        let sheets = sheets.into_iter().map(|sheet| sheet.in_coins_of(game)).collect();
        Answer { sheets, ..Answer::without_sheets(page, facts) }
    }

    /// An answer that has no tables to go with it.
    pub fn without_sheets(page: Page, facts: Facts) -> Self {
        let (sheets, texts, gist, parties) = Default::default();
        Answer { page: page.folded(), facts, sheets, texts, gist, parties }
    }

    /// The same answer with its facts as JSON, so that it can stand beside those of any study.
    pub fn erased(self) -> Answer<Value>
    where
        Facts: Serialize,
    {
        let Answer { page, facts, sheets, texts, gist, parties } = self;
        let facts = serde_json::to_value(facts).expect("the keys of facts are all text");
        Answer { page, facts, sheets, texts, gist, parties }
    }
}

fn printed<S: Serializer>(sheets: &[Sheet], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(sheets.iter().filter_map(|sheet| Some((sheet.key?, sheet))))
}

/// The files that a study may give, so that a folder can be tried before any work is done.
#[derive(Clone, Copy)]
pub struct Products {
    /// It names the page, and says whose files a report replaces.
    pub command: &'static str,
    pub tables: &'static [&'static str],
    /// Without their extensions.
    pub charts: &'static [&'static str],
}

impl Products {
    /// The study's first chart, whose figures are in its first table.
    pub fn chart(&self, title: &str, subtitle: &str, panels: Vec<Panel>) -> Chart {
        Chart::new(self.charts[0], self.tables[0], title.into(), subtitle.into(), panels)
    }
}
