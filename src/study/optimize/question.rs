//! What the user asks of a search for the best play.

use std::sync::Arc;

use serde::Deserialize;

use super::{PRODUCTS, describe, measure, sheets};
use crate::language::diagnostic::Result;
use crate::model::scenario::Scenario;
use crate::study::search::{Aim, Request};
use crate::study::{FrontEnd, Study};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OptimizeQuestion"))]
pub struct Question {
    /// Also solve for the best of all strategies, if the scenario is small enough
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip)]
    exact: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    search: SearchFlags,
}

#[derive(Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "The search"))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SearchFlags {
    /// The goal as the page gives it. The terminal has the next three flags instead.
    #[cfg_attr(feature = "cli", arg(skip))]
    aim: Option<Aim>,
    /// One goal: the least cost, with a unit of effect worth this much [default: the file's goal, or every worth]
    #[cfg_attr(feature = "cli", arg(long, value_name = "AMOUNT", group = "goal"))]
    #[serde(skip)]
    worth: Option<String>,
    /// One goal: the highest mean of this metric
    #[cfg_attr(
        feature = "cli",
        arg(long, alias = "maximise", value_name = "METRIC", group = "goal")
    )]
    #[serde(skip)]
    maximize: Option<String>,
    /// One goal: the lowest mean of this metric
    #[cfg_attr(
        feature = "cli",
        arg(long, alias = "minimise", value_name = "METRIC", group = "goal")
    )]
    #[serde(skip)]
    minimize: Option<String>,
    /// A condition on the plan found, such as "out < 1%", in place of the file's; may be given more than once
    #[cfg_attr(feature = "cli", arg(long = "want", value_name = "INTENT"))]
    wants: Option<Vec<String>>,
    /// Ban an option; may be given more than once
    #[cfg_attr(feature = "cli", arg(long = "forbid", value_name = "CHOICE.OPTION"))]
    forbidden: Vec<String>,
    /// The most rows in a plan [default: the file's, or 8]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(skip)]
    rows: Option<usize>,
    /// Multiplies the work that the search may do [default: the file's, or 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", allow_negative_numbers = true))]
    effort: Option<f64>,
    /// Skip the verdicts on options
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(skip)]
    no_verdicts: bool,
}

impl SearchFlags {
    pub fn request(&self) -> Request {
        let aims = [
            self.worth.clone().map(Aim::Worth),
            self.maximize.clone().map(Aim::Most),
            self.minimize.clone().map(Aim::Least),
        ];
        Request {
            aim: aims.into_iter().flatten().next().or_else(|| self.aim.clone()),
            wants: self.wants.clone(),
            forbidden: self.forbidden.clone(),
            rows: self.rows,
            effort: self.effort,
            skips_verdicts: self.no_verdicts,
            is_exact: false,
        }
    }
}

impl Study for Question {
    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        let question = Request { is_exact: self.exact, ..self.search.request() }.read(&scenario)?;
        front_end.deliver(&PRODUCTS, |progress| {
            let best = measure::optimize(scenario, question, progress)?;
            front_end.offer_plans(sheets::as_typed(&best));
            describe::answer(&best)
        })
    }
}
