//! Asking for a price list, and what was found.

use std::fmt;

use crate::answer::Answer;
use crate::language::diagnostic::Error;
use crate::report::{json, terminal};
use crate::study::balance::{self, Balanced, Facts, Question};

/// What may change, and what should be true. Both are written as the command's flags are. By default
/// every price may change, and the scenario's own intents must hold.
///
/// ```
/// use respite::{Balance, Scenario};
///
/// let scenario = Scenario::from_yaml(
///     "rules:
///        params: { rent: 9 }
///        party: { purse: 100 }
///        rules: { pay: { for: party, do: purse -= rent } }
///        metrics: { purse: purse }
/// days: 10",
/// )?;
/// let list = scenario.balance(&Balance::new().vary("rent=0..9").want("default.purse > 35"))?;
/// assert!(list.works());
/// assert_eq!(list.changes(), [("rent".to_owned(), "5".to_owned())]);
/// # Ok::<(), respite::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Balance(pub(super) Question);

impl Balance {
    /// Every price may change, and the scenario's own intents must hold.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets something change, as in `bed.*.price` or `bed.inn.price=1gp..5gp`. Nothing else then does.
    pub fn vary(mut self, path_and_values: &str) -> Self {
        self.0.vary.push(path_and_values.into());
        self
    }

    /// Adds an intent, such as `needed(bed.*)`. These replace the scenario's.
    pub fn want(mut self, intent: &str) -> Self {
        self.0.wants.push(intent.into());
        self
    }

    /// Asks that each intent also hold in this share of the ways that the guesses could turn out, such as `90%`.
    pub fn robust(mut self, share: &str) -> Self {
        self.0.robust = Some(share.into());
        self
    }

    /// Multiplies the work that the search may do.
    pub fn effort(mut self, times: f64) -> Self {
        self.0.effort = Some(times);
        self
    }
}

/// The nearest list that meets the intents or, if none was found, the nearest miss.
pub struct PriceList {
    pub(super) balanced: Balanced,
    pub(super) answer: Answer<Facts>,
}

impl PriceList {
    /// Whether every intent holds at it, for every party.
    pub fn works(&self) -> bool {
        self.balanced.works()
    }

    /// What was found, in the words that the command prints.
    pub fn finding(&self) -> String {
        self.answer.page.paragraph()
    }

    /// Each path that changes and its new value, as [`Scenario::set`](super::Scenario::set) takes them.
    pub fn changes(&self) -> Vec<(String, String)> {
        self.balanced.changes()
    }

    /// The scenario with the new prices, for [`Scenario::from_yaml`](super::Scenario::from_yaml).
    pub fn to_yaml(&self) -> Result<String, Error> {
        balance::scenario_text(&self.balanced)
    }

    /// The answer as `respite balance --json` prints it.
    pub fn to_json(&self) -> Result<String, Error> {
        json(&self.answer)
    }

    /// Writes the files, the chart and the page, as `respite balance --out` does.
    #[cfg(feature = "cli")]
    pub fn write_report(&self, folder: impl AsRef<std::path::Path>) -> Result<(), Error> {
        super::write_report(&self.answer, &balance::PRODUCTS, folder.as_ref())
    }
}

/// Shows the finding, the prices and the intents, as the command does.
impl fmt::Display for PriceList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal::text(&self.answer.page))
    }
}

impl fmt::Debug for PriceList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.balanced.fmt(f)
    }
}
