//! Asking for a search, and what it found.

use std::fmt;

use crate::analysis::judging::appraisal::Role;
use crate::answer::Answer;
use crate::language::diagnostic::Error;
use crate::language::origin::Origin;
use crate::report::{json, terminal};
use crate::study::optimize::{self, Facts};
use crate::study::search::{Aim, Request};

/// What to search for. Amounts, metrics and conditions are written as the command's flags are.
///
/// ```
/// use respite::{Role, Scenario, Search};
///
/// let scenario = Scenario::from_yaml(
///     "rules:
///        member: { hp: 0 }
///        choices: { bed: { floor: { dice: 1 }, cot: { dice: 2 } } }
///        rules: { sleep: hp += (bed.dice)d4 }
///        metrics: { hp: hp }
/// runs: 1000",
/// )?;
/// let best = scenario.optimize(&Search::maximize("hp").effort(0.01))?;
/// assert_eq!(best.plans(), ["best"]);
/// assert_eq!(best.roles("bed.cot"), [(None, Role::Dominant)]);
/// # Ok::<(), respite::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search(pub(super) Request);

impl Search {
    fn aiming(aim: Aim) -> Self {
        Search(Request { aim: Some(aim), ..Request::default() })
    }

    /// The goal in the scenario's `search` block or, if it has none, [`Search::frontier`].
    ///
    /// Every search takes that block's `want`, `rows` and `effort`, unless it is given its own.
    pub fn as_written() -> Self {
        Search(Request::default())
    }

    /// Best play at every worth of a unit of effect.
    pub fn frontier() -> Self {
        Self::aiming(Aim::Frontier)
    }

    /// The least cost, with a unit of effect worth `amount`.
    pub fn at_worth(amount: &str) -> Self {
        Self::aiming(Aim::Worth(amount.into()))
    }

    /// The highest mean of a metric.
    pub fn maximize(metric: &str) -> Self {
        Self::aiming(Aim::Most(metric.into()))
    }

    /// The lowest mean of a metric.
    pub fn minimize(metric: &str) -> Self {
        Self::aiming(Aim::Least(metric.into()))
    }

    /// Adds a condition on the plans found, such as `out < 1%`. These replace the scenario's.
    pub fn want(mut self, condition: &str) -> Self {
        self.0.wants.get_or_insert_default().push(condition.into());
        self
    }

    /// Bans an option, named as `choice.option`.
    pub fn forbid(mut self, option: &str) -> Self {
        self.0.forbidden.push(option.into());
        self
    }

    /// The most rows in a plan, in place of 8.
    pub fn rows(self, most: usize) -> Self {
        Search(Request { rows: Some(most), ..self.0 })
    }

    /// Multiplies the work that the search may do.
    pub fn effort(self, times: f64) -> Self {
        Search(Request { effort: Some(times), ..self.0 })
    }

    /// Skips the verdicts on options.
    pub fn without_verdicts(self) -> Self {
        Search(Request { skips_verdicts: true, ..self.0 })
    }

    /// Also solves for the best of all strategies. The search fails if there are too many states.
    pub fn exact(self) -> Self {
        Search(Request { is_exact: true, ..self.0 })
    }
}

/// The plans that a search found, and its verdicts on options.
pub struct BestPlay {
    pub(super) best: optimize::BestPlay,
    pub(super) answer: Answer<Facts>,
}

impl BestPlay {
    /// What was found, in the words that the command prints.
    pub fn finding(&self) -> String {
        self.answer.page.paragraph()
    }

    /// The names of the plans found, from the cheapest.
    pub fn plans(&self) -> Vec<&str> {
        self.best
            .found
            .iter()
            .map(|found| self.best.standing.results.plan_name(found.plan))
            .collect()
    }

    /// A scenario that holds the plans typed and those found, for [`Scenario::from_yaml`](super::Scenario::from_yaml).
    pub fn to_yaml(&self) -> Result<String, Error> {
        optimize::scenario_text(&self.best)
    }

    /// The verdict on `choice.option` at each worth, which is none where the goal is a metric.
    /// Empty if there is no such option, or it was not judged.
    pub fn roles(&self, option: &str) -> Vec<(Option<f64>, Role)> {
        let offer = self.best.scenario.read_offer(&Origin::loose("option", option)).ok();
        let own = self.best.appraisals.iter().filter(|it| Some(it.offer) == offer);
        own.map(|it| (it.goal.worth(), it.role())).collect()
    }

    /// The answer as `respite optimize --json` prints it, with every figure.
    pub fn to_json(&self) -> Result<String, Error> {
        json(&self.answer)
    }

    /// Writes the files, the charts and the page, as `respite optimize --out` does.
    #[cfg(feature = "cli")]
    pub fn write_report(&self, folder: impl AsRef<std::path::Path>) -> Result<(), Error> {
        super::write_report(&self.answer, &optimize::PRODUCTS, folder.as_ref())
    }
}

/// Shows the finding, the plans and the verdicts, as the command does.
impl fmt::Display for BestPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal::text(&self.answer.page))
    }
}

impl fmt::Debug for BestPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.best.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;

    /// The figures are sums of whole numbers, so any other step in the learning would move them.
    #[test]
    fn the_expert_is_pinned() {
        let scenario = Scenario::from_yaml(
            "rules:
  member: { hp: { start: 6, min: 0, max: 12 }, purse: 4, glory: 0 }
  choices:
    deed:
      rest: { heals: d4 }
      work: { pays: d6 }
      feast: { price: 5, heals: 2d4, fame: 1, allowed: purse >= 5 }
      quest: { fame: d6, hurts: 2d4, allowed: hp > 0 }
  rules:
    live: purse += deed.pays - deed.price; hp += deed.heals - deed.hurts; glory += deed.fame if hp > 0
  metrics: { glory: glory }
members: { a: {}, b: { hp: 2 } }
days: 12
runs: 2000",
        );
        let best = scenario.unwrap().optimize(&Search::maximize("glory").effort(0.01)).unwrap();
        let figures = best.best.appraisals.iter().map(|it| {
            let [banned, forced] = [it.banned, it.forced].map(|loss| loss.amount.value);
            format!(
                "glory {:.6}, share {:.6}, banned {banned:.6}, forced {forced:.6}",
                it.scale, it.share
            )
        });
        insta::assert_debug_snapshot!(Vec::from_iter(figures));
    }
}
