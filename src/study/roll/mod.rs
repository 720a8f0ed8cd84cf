//! What are the exact odds of this roll?

mod bands;
mod describe;
mod measure;

use crate::answer::Answer;
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::model::scenario::Scenario;

pub use describe::{Facts, PRODUCTS};

pub fn roll(scenario: &Scenario, expressions: &[Origin]) -> Result<Answer<Facts>> {
    let rolls = map_all(expressions, |text| measure::roll(scenario, text))?;
    Ok(describe::answer(&scenario.game, &rolls.into_iter().flatten().collect::<Vec<_>>()))
}
