//! The values that `sweep`, `tune` and `balance` try.

pub mod points;
mod printable;
pub mod show;

use std::sync::Arc;

use serde::Deserialize;

use super::FrontEnd;
use crate::language::diagnostic::Result;
use crate::model::scenario::Scenario;

pub use points::{Axis, Grid, Setting, Spacing, number_of};
pub use printable::roughness;

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Vary {
    /// A path as for --set, and its values: a,b,c or low..high or low..high:step
    #[cfg_attr(feature = "cli", arg(long, required = true, value_name = "PATH=VALUES"))]
    vary: Vec<String>,
}

impl Vary {
    /// Also builds the last point, so that a range which goes too far fails before any simulation.
    pub fn grid(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<Grid> {
        let grid = Grid::new(scenario, &self.vary)?;
        front_end.warn(&grid.warnings()?);
        grid.scenario_at(grid.points().len() - 1).map(|_| grid)
    }
}
