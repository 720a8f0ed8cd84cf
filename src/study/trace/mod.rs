//! What happened in one simulated run, day by day and die by die?

mod describe;
mod measure;

use serde::Deserialize;

use super::play::Progress;
use crate::answer::log::Log;
use crate::language::count;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::model::game::ids::PlanId;
use crate::model::game::plan::Plan;
use crate::model::scenario::Scenario;

pub use measure::{Pick, first_with};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TraceQuestion"))]
pub struct Question {
    /// Which trajectory, counted from 1 [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", conflicts_with = "pick"))]
    #[cfg_attr(feature = "cli", arg(allow_negative_numbers = true))]
    run: Option<String>,
    /// The trajectory with the min, median or max of a metric, as in days=max or injury[scout]=min
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC=WHICH"))]
    pick: Option<String>,
}

impl Question {
    /// Finds the trajectory that is asked for, and gives its [`trace`].
    pub fn trace(
        &self,
        scenario: &Scenario,
        plan: PlanId,
        progress: &dyn Progress,
    ) -> Result<(Log, Option<Error>)> {
        let trajectory = match (&self.pick, &self.run) {
            (Some(pick), _) => {
                measure::find(scenario, plan, &Origin::loose("--pick", pick), progress)?
            }
            (None, Some(run)) => count::runs(&Origin::loose("--run", run))? - 1,
            (None, None) => 0,
        };
        trace(&scenario.plans[plan], scenario.seed, trajectory)
    }
}

/// `trajectory` is counted from 0. One that fails has a log up to that point, and its error.
pub fn trace(plan: &Plan, seed: u64, trajectory: u64) -> Result<(Log, Option<Error>)> {
    let trace = measure::trace(plan, seed, trajectory)?;
    Ok((describe::log(&trace), trace.ending.err()))
}
