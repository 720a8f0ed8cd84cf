//! How do the results change as one or more numbers are varied?

mod charts;
mod describe;
mod measure;
mod sheets;

use std::sync::Arc;

use serde::Deserialize;

use super::grid::Vary;
use super::{FrontEnd, Study};
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::model::scenario::Scenario;

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SweepQuestion"))]
pub struct Question {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    vary: Vary,
    /// What one unit of effect is worth, to find the best buy at each point
    #[cfg_attr(feature = "cli", arg(long, value_name = "AMOUNT"))]
    worth: Option<String>,
    /// Also tally this metric, or metric[member]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    #[serde(skip)]
    metric: Vec<String>,
}

impl Study for Question {
    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        let grid = self.vary.grid(scenario.clone(), front_end)?;
        let metrics =
            map_all(&self.metric, |it| scenario.read_column(&Origin::loose("--metric", it)))?;
        let worth =
            self.worth.as_ref().map(|it| scenario.read_worth(&Origin::loose("--worth", it)));
        let worth = worth.transpose()?;
        front_end.deliver(&sheets::PRODUCTS, |progress| {
            Ok(describe::answer(&measure::sweep(grid, &metrics, worth, progress)?))
        })
    }
}
