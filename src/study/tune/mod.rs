//! Which values meet the intents?

mod describe;
mod measure;

use super::grid::Grid;
use super::play::Progress;
use crate::answer::Answer;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::scenario::{Intent, Scenario};

pub use describe::{Facts, PRODUCTS};

/// Those `wanted` or, with none, the scenario's own.
pub fn intents(scenario: &Scenario, wanted: &[String]) -> Result<Vec<Intent>> {
    let wanted = map_all(wanted, |text| scenario.intent(&Origin::loose("--want", text)))?;
    let intents = if wanted.is_empty() { scenario.intents.clone() } else { wanted };
    if intents.is_empty() {
        return Err(Error::new("there is no intent to meet")
            .help("give one with `--want`, or under the scenario's `expect`"));
    }
    Ok(intents)
}

pub fn tune(grid: Grid, intents: Vec<Intent>, progress: &dyn Progress) -> Result<Answer<Facts>> {
    describe::answer(&measure::tune(grid, intents, progress)?)
}
