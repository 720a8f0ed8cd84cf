//! What the page may ask, and what it is told. `web/page/protocol.js` has the same shapes.

use crate::study::search::Aim;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::content::Content;
use super::edit::Edit;
use super::form::Reading;
use super::gallery::Gallery;
use super::merge::{Merged, Versions};
use super::problems::Problem;
use super::project::{Contents, Project, Texts};

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    pub project: Project,
    /// What changes are measured against.
    pub saved: Option<Project>,
    /// The room for a chart, in the page's pixels.
    #[serde(default)]
    pub width: f64,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Ask {
    Gallery,
    Read,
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
    Glimpse(RunTerms),
    /// Ever sharper answers. With `shares`, others do the playing: it merges what they have
    /// played, and says what it wants next.
    Run {
        #[serde(flatten)]
        terms: RunTerms,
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
        study: Study,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RunTerms {
    pub worth: Option<String>,
    pub by: Option<String>,
    pub is_exact: bool,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Study {
    Optimize { aim: Aim, wants: Vec<String>, forbidden: Vec<String>, effort: f64 },
    Sweep { vary: Vec<String>, worth: Option<String> },
    Tune { vary: Vec<String>, wants: Vec<String> },
    Sensitivity,
    Trace { plan: String, run: String, pick: Option<String> },
    Roll { rolls: Vec<String> },
    Rules,
    Lint,
}

#[derive(Serialize)]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum Reply<'a> {
    Gallery(Gallery),
    Reading(Box<Reading>),
    Edited {
        files: Contents,
    },
    Merged(Merged),
    Zipped {
        zip: Content,
    },
    Unzipped(Project),
    Progress {
        share: f64,
    },
    Answer {
        /// As `--json` prints it.
        answer: Value,
        /// Each chart's SVG, by its name, and each log's text, by its title.
        drawn: IndexMap<&'a str, String>,
        is_final: bool,
    },
    /// What the last answer's command would write.
    Files {
        files: Texts,
        too_large: Vec<&'a str>,
    },
    /// Plans that an edit can add as they are.
    Found {
        plans: Vec<(&'a str, Value)>,
    },
    Wants {
        from: u64,
        to: u64,
    },
    Share {
        tally: String,
    },
    Warnings {
        problems: Vec<Problem>,
    },
    Failed {
        problems: Vec<Problem>,
    },
}

impl Reply<'_> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a reply's keys are all text")
    }
}
