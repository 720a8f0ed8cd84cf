//! What are the exact odds of this roll?

mod bands;
mod describe;
mod measure;
mod opening;

use crate::answer::Answer;
use crate::language::diagnostic::{Result, Warning, map_all};
use crate::language::origin::Origin;
use crate::model::check::unread;
use crate::model::scenario::Scenario;

pub use describe::{Facts, PRODUCTS};
pub use opening::Opening;

/// `warn` hears what a file that held these rolls would be warned of.
pub fn roll(
    scenario: &Scenario,
    typed: &[String],
    warn: impl Fn(&[Warning]),
) -> Result<Answer<Facts>> {
    let expressions: Vec<_> = typed.iter().map(|text| Origin::loose("the roll", text)).collect();
    let asked: Vec<_> =
        expressions.iter().filter_map(|text| scenario.expression(text).ok()).collect();
    warn(&unread::warnings(&scenario.game, &[], &asked));
    let rolls = map_all(&expressions, |text| measure::roll(scenario, text))?;
    Ok(describe::answer(&scenario.game, &rolls.into_iter().flatten().collect::<Vec<_>>()))
}
