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
    let of_party = |it: &Arc<Scenario>| measure::check(it, baseline.as_ref(), progress);
    let checks = for_each(scenario, of_party)?;
    let stored = baseline.iter().flat_map(|it| &it.records).map(|it| &it.scenario);
    let removed = stored.filter(|old| !scenario.parties.iter().any(|it| it.is_same_party(old)));
    let removed: Vec<&str> = removed.filter_map(|old| old.party_name()).collect();
    Ok(describe::answer(scenario, &checks, &removed, places))
}

/// Gives the text of the new baseline too. `source` is the scenario's path from its folder.
pub fn accept(
    scenario: &Arc<Scenario>,
    source: &str,
    places: Places,
    progress: &dyn Progress,
) -> Result<(Answer<Facts>, String)> {
    let accepted = for_each(scenario, |party| measure::accept(party, progress))?;
    let (checks, records): (Vec<_>, Vec<_>) = accepted.into_iter().unzip();
    let text = Baseline::text(scenario, source, &records)?;
    Ok((describe::answer(scenario, &checks, &[], places), text))
}

fn for_each<T>(scenario: &Scenario, work: impl Fn(&Arc<Scenario>) -> Result<T>) -> Result<Vec<T>> {
    scenario.each_party()?.iter().map(|party| work(party).map_err(|it| party.blame(it))).collect()
}
