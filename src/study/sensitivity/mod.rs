//! How sure is the advice, given the rulebook's guesses, and which guess should be settled first?
//!
//! `ends` moves each guess alone, and `together` reads a survey of worlds in which all have moved.

mod charts;
mod describe;
mod ends;
mod finding;
mod measure;
mod sheets;
mod together;

use std::sync::Arc;

use serde::Deserialize;

use super::worlds::{Guesses, USUAL_WORLDS};
use super::{FrontEnd, Study};
use crate::answer::Products;
use crate::language::count;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::scenario::Scenario;

/// Fewer say too little of any guess to be worth a margin.
const FEWEST_WORLDS: usize = 16;

const PRODUCTS: Products = Products {
    command: "sensitivity",
    tables: &[
        "sensitivity.csv",
        "acceptability.csv",
        "holds.csv",
        "settle.csv",
        "worlds.csv",
        "failures.csv",
    ],
    charts: &["sensitivity", "acceptability", "settle"],
};

#[derive(Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SensitivityQuestion"))]
pub struct Question {
    /// The params to move [default: every assumed one]
    #[cfg_attr(feature = "cli", arg(value_name = "PARAM"))]
    #[serde(skip)]
    params: Vec<String>,
    /// How many ways to draw all the guesses at once; 0 to move each only alone [default: 1,024]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", allow_negative_numbers = true))]
    worlds: Option<String>,
    /// What one unit of effect is worth [default: a few amounts along the frontier]
    #[cfg_attr(feature = "cli", arg(long, value_name = "AMOUNT"))]
    worth: Option<String>,
    /// Also try the plans that a search for the best play finds
    #[cfg_attr(feature = "cli", arg(long, alias = "optimise"))]
    optimize: bool,
}

impl Study for Question {
    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        let names = self.params.iter().flat_map(|names| names.split(','));
        let named: Vec<Word> =
            names.map(|name| Word::new(Origin::loose("the command", name))).collect();
        let worlds = self.worlds.as_ref().map(|it| count::worlds(&Origin::loose("--worlds", it)));
        let worth =
            self.worth.as_ref().map(|it| scenario.read_worth(&Origin::loose("--worth", it)));
        let asked = measure::Asked {
            guesses: Guesses::of(&scenario, &named)?,
            worlds: worlds.transpose()?.unwrap_or(USUAL_WORLDS),
            worth: worth.transpose()?,
            searches: self.optimize,
        };
        if (1..FEWEST_WORLDS).contains(&asked.worlds) {
            return Err(Error::new("that is too few worlds to say anything of a guess")
                .help(format!("give `--worlds` {FEWEST_WORLDS} or more, or 0 for none")));
        }
        front_end.deliver(&PRODUCTS, |progress| {
            Ok(describe::answer(&measure::sensitivity(scenario, asked, progress)?))
        })
    }
}
