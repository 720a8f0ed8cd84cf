//! Stands in for `grouping` where there is no polars, as on the static site.

use crate::analysis::breakdown::{Breakdown, Grouping};
use crate::engine::readout::Readout;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::ids::{ById, PlanId};
use crate::model::game::intent::Claim;
use crate::model::scenario::Scenario;
use crate::study::play::Progress;

pub fn breakdowns<'a>(
    _: &Scenario,
    (_, condition): (Grouping, Option<&Claim>),
    _: u64,
    _: &(dyn Fn(PlanId) -> &'a [Readout] + Sync),
    _: &dyn Progress,
) -> Result<ById<PlanId, Breakdown>> {
    let refusal = Error::new("picking out runs needs the installed Respite")
        .help("open this with `respite serve`");
    condition.map_or(Ok(ById::new()), |_| Err(refusal))
}
