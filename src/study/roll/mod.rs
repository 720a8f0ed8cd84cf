//! What are the exact odds of this roll?

mod bands;
mod describe;
mod measure;

use crate::answer::Answer;
use crate::language::diagnostic::{Result, Warning, map_all};
use crate::language::origin::Origin;
use crate::model::check::unread;
use crate::model::scenario::Scenario;

pub use describe::{Facts, PRODUCTS};

/// What a file that held these rolls would be warned of.
pub fn warnings(scenario: &Scenario, expressions: &[Origin]) -> Vec<Warning> {
    let asked: Vec<_> =
        expressions.iter().filter_map(|text| scenario.expression(text).ok()).collect();
    unread::warnings(&scenario.game, &[], &asked)
}

pub fn roll(scenario: &Scenario, expressions: &[Origin]) -> Result<Answer<Facts>> {
    let rolls = map_all(expressions, |text| measure::roll(scenario, text))?;
    Ok(describe::answer(&scenario.game, &rolls.into_iter().flatten().collect::<Vec<_>>()))
}
