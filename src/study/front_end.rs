//! The two traits that let the terminal and the page run a study with the same code.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::play::Progress;
use crate::answer::{Answer, Products};
use crate::language::diagnostic::{Result, Warning};
use crate::model::scenario::Scenario;

/// A question about one scenario, parsed from flags or from the page's JSON.
pub trait Study {
    /// Whether it answers for all of a scenario's parties at once. If not, it is asked for each.
    const SPANS_PARTIES: bool = false;

    /// Checks the question against the scenario, and hands the work to [`FrontEnd::deliver`].
    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()>;
}

/// The terminal or the page, as a study sees it.
pub trait FrontEnd {
    fn warn(&self, warnings: &[Warning]);

    /// Does the slow `work` while showing its progress, and then shows its answer.
    fn deliver<Facts: Serialize>(
        &self,
        products: &Products,
        work: impl FnOnce(&dyn Progress) -> Result<Answer<Facts>>,
    ) -> Result<()>;

    /// Offers named plans that the user may add to the scenario. Only the page can add them.
    fn offer_plans(&self, _plans: Vec<(&str, Value)>) {}

    /// Refuses, before any long work, a scenario that [`FrontEnd::write_values`] could not change.
    fn check_writable(&self, _scenario: &Scenario) -> Result<()> {
        Ok(())
    }

    /// Gives each path its new value in the user's files, all or none, and gives a sentence for
    /// each change. Only the terminal has files to write.
    fn write_values(
        &self,
        _scenario: &Scenario,
        _values: &[(String, String)],
    ) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Notes that the design misses its intents. Only the terminal has an exit status to set.
    fn note_unmet_intents(&self) {}
}
