//! Which price list, nearest to today's, makes every intent hold for every party?
//!
//! `problem` reads the knobs and the intents. `gauge` measures by how much each intent holds at one
//! list, and a `surrogate` fitted to those measurements guesses at every other. `proposal` finds the
//! nearest list that the surrogate expects to work, and `optimizer` tries it and fits again. `measure`
//! has the result confirmed by a full `verification`, or asks `obstacles` why there is none.

mod chart;
mod describe;
mod gauge;
mod knob;
mod list;
mod measure;
mod obstacles;
mod optimizer;
mod problem;
mod proposal;
mod ranges;
mod reach;
mod robustness;
mod slack;
mod surrogate;
mod verification;

use std::sync::Arc;

use serde::Deserialize;

use super::{FrontEnd, Study};
use crate::answer::Products;
use crate::answer::page::Item;
use crate::language::diagnostic::{Error, Result};
use crate::model::scenario::Scenario;

pub use describe::{Facts, answer, scenario_text};
pub use measure::{Balanced, balance};
use problem::Problem;

pub const PRODUCTS: Products = Products {
    command: "balance",
    tables: &["balance.csv", "balanced.yaml", "intents.csv"],
    charts: &["balance"],
};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BalanceQuestion"))]
pub struct Question {
    /// What may change, as in `bed.*.price` or `bed.inn.price=1gp..5gp`; may be given more than once [default: every price, from 0 to four times today's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH[=VALUES]"))]
    pub vary: Vec<String>,
    /// An intent that must hold; may be given more than once [default: the scenario's `expect`, or that every option with a price is needed]
    #[cfg_attr(feature = "cli", arg(long = "want", value_name = "INTENT"))]
    pub wants: Vec<String>,
    /// Each intent must also hold in this share of the ways that the guesses could turn out, such as 90%
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHARE"))]
    #[cfg_attr(test, ts(optional))]
    pub robust: Option<String>,
    /// Multiplies the work that the search may do [default: the file's, or 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub effort: Option<f64>,
    /// Put the new prices into your files, if they work
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip)]
    pub write: bool,
}

impl Question {
    /// Refuses what cannot be asked, before any long work.
    pub fn problem(&self, scenario: Arc<Scenario>) -> Result<Problem> {
        let problem = Problem::read(scenario, self)?;
        reach::check_reach(&problem).map(|()| problem)
    }
}

impl Study for Question {
    const SPANS_PARTIES: bool = true;

    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        if self.write {
            front_end.check_writable(&scenario)?;
            let written = scenario.document.written_root.as_ref();
            if written.and_then(|root| root.get("parties")).is_some_and(|it| it.pairs().len() > 1) {
                return Err(Error::new("`--write` would change the prices of every party, and `--party` tests only one")
                    .help("leave out one of the two"));
            }
        }
        let (problem, mut refusal) = (self.problem(scenario.clone())?, None);
        front_end.deliver(&PRODUCTS, |progress| {
            let balanced = balance(problem, progress)?;
            let (mut answer, changes) = (answer(&balanced)?, balanced.changes());
            if !balanced.works() {
                front_end.note_unmet_intents();
            }
            if self.write && !(balanced.works() && changes.is_empty()) {
                // A file that cannot be written must not cost the answer.
                let written = balanced.works().then(|| front_end.write_values(&scenario, &changes));
                match written.transpose() {
                    Ok(Some(lines)) => answer.page.add_brief("Written", [Item::List(lines)]),
                    other => {
                        answer.page.finding.push("Your files were not changed.".into());
                        refusal = other.err();
                    }
                }
            }
            Ok(answer)
        })?;
        refusal.map_or(Ok(()), Err)
    }
}
