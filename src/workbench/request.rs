//! The JSON that the page sends.

use serde::Deserialize;

use super::content::Content;
use super::edit::{Edit, Source};
use super::merge::Versions;
use super::project::Project;
use super::studies::StudyRequest;
use crate::model::address::Address;
use crate::study::run::Terms;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Request {
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<Project>", optional))]
    pub project: Project,
    /// What changes are measured against.
    #[cfg_attr(test, ts(optional))]
    pub saved: Option<Project>,
    /// Which of the scenario's parties is meant. The first, if it has none of this name.
    #[cfg_attr(test, ts(optional))]
    pub party: Option<String>,
    /// The room for a chart, in the page's pixels.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<f64>", optional))]
    pub width: f64,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Ask {
    Gallery,
    Read {
        /// Whether the page shows the game's editor.
        #[serde(default)]
        #[cfg_attr(test, ts(as = "Option<bool>", optional))]
        wants_outline: bool,
    },
    /// What names the thing at an address.
    Uses {
        path: Address,
    },
    /// The odds or the amount of what is being typed.
    Echo {
        text: String,
        is_money: bool,
    },
    /// How some cells would be read.
    Paste {
        source: Source,
    },
    Edit {
        edit: Edit,
    },
    Merge(Versions),
    Zip,
    Unzip {
        name: String,
        zip: Content,
    },
    /// A first answer, from a few thousand runs.
    Glimpse(Terms),
    /// Answers from more and more runs. With `shares`, the page's workers do the playing: this
    /// merges their results, and says which trajectories it wants next.
    Run {
        #[serde(flatten)]
        terms: Terms,
        #[cfg_attr(test, ts(optional))]
        shares: Option<Vec<String>>,
    },
    /// Plays some of a run's trajectories.
    Share {
        from: u64,
        to: u64,
    },
    Compare {
        is_rough: bool,
    },
    Study {
        study: StudyRequest,
    },
}
