//! At which values of a number do the designer's intents hold?

mod describe;
mod measure;

use std::sync::Arc;

use serde::Deserialize;

use super::grid::{Grid, Vary};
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
    /// The values must suit all the parties at once.
    const SPANS_PARTIES: bool = true;

    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        let each = scenario.each_party()?;
        let axes = self.vary.grid(each[0].clone(), front_end)?.axes;
        let of_party = |party: Arc<Scenario>| {
            let wanted =
                map_all(&self.wants, |text| party.intents_of(&Origin::loose("--want", text)))?
                    .concat();
            let intents = if wanted.is_empty() { party.intents.clone() } else { wanted };
            let grid = Grid { scenario: party, axes: axes.clone() };
            grid.scenario_at(grid.points().len() - 1).map(|_| (grid, intents))
        };
        let mut parties =
            map_all(each, |it| of_party(it.clone()).map_err(|error| it.blame(error)))?;
        parties.retain(|(_, intents)| !intents.is_empty());
        if parties.is_empty() {
            return Err(Error::new("there is no intent to meet")
                .help("give one with `--want`, or under the scenario's `expect`"));
        }
        let must_work = parties[0].1.iter().any(|intent| !scenario.excuses(intent));
        front_end.deliver(&describe::PRODUCTS, |progress| {
            let (each, joint) = measure::tune(Grid { scenario, axes }, parties, progress)?;
            let answer = match joint {
                Some(joint) => describe::joint_answer(&joint, &each)?,
                None => describe::answer(&each[0])?,
            };
            if must_work && !answer.facts.works {
                front_end.note_unmet_intents();
            }
            Ok(answer)
        })
    }
}
