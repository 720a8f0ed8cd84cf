//! At which values of a number do the designer's intents hold?

mod describe;
mod measure;

use std::sync::Arc;

use serde::Deserialize;

use super::grid::Vary;
use super::{FrontEnd, Study};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::scenario::Scenario;

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TuneQuestion"))]
pub struct Question {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    vary: Vary,
    /// An intent that must hold [default: the scenario's `expect`]
    #[cfg_attr(feature = "cli", arg(long = "want", value_name = "INTENT"))]
    wants: Vec<String>,
}

impl Study for Question {
    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        let grid = self.vary.grid(scenario.clone(), front_end)?;
        let wanted =
            map_all(&self.wants, |text| scenario.intents_of(&Origin::loose("--want", text)))?
                .concat();
        let intents = if wanted.is_empty() { scenario.intents.clone() } else { wanted };
        if intents.is_empty() {
            return Err(Error::new("there is no intent to meet")
                .help("give one with `--want`, or under the scenario's `expect`"));
        }
        front_end.deliver(&describe::PRODUCTS, |progress| {
            let answer = describe::answer(&measure::tune(grid, intents, progress)?)?;
            if !answer.facts.works {
                front_end.note_unmet_intents();
            }
            Ok(answer)
        })
    }
}
