//! Has the balance moved since it was accepted, and do the intents hold?

mod describe;
mod measure;

use std::sync::Arc;

use super::play::Progress;
use crate::answer::{Answer, Products};
use crate::language::diagnostic::Result;
use crate::model::baseline::Baseline;
use crate::model::scenario::Scenario;

pub use describe::{Facts, Places, orphaned, unchecked};

pub const PRODUCTS: Products = Products { command: "check", ..super::diff::PRODUCTS };

pub fn check(
    scenario: &Arc<Scenario>,
    baseline: Option<Baseline>,
    places: Places,
    progress: &dyn Progress,
) -> Result<Answer<Facts>> {
    measure::check(scenario, baseline, progress).map(|check| describe::answer(&check, places))
}

/// Gives the text of the new baseline too. `source` is the scenario's path from its folder.
pub fn accept(
    scenario: &Arc<Scenario>,
    source: &str,
    places: Places,
    progress: &dyn Progress,
) -> Result<(Answer<Facts>, String)> {
    let (check, text) = measure::accept(scenario, source, progress)?;
    Ok((describe::answer(&check, places), text))
}
