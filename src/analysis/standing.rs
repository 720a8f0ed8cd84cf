//! Results, ranked and judged.

use super::frontier::Frontier;
use super::results::Results;
use super::verdict::{Judge, Judgement};
use crate::model::game::ids::PlanId;

#[derive(Clone, Debug)]
pub struct Standing {
    pub results: Results,
    pub frontier: Option<Frontier>,
    /// The plans whose status luck could change.
    pub doubtful: Vec<PlanId>,
    pub judgements: Vec<Judgement>,
}

impl Standing {
    pub fn of(results: Results) -> Self {
        let judge = Judge::new(&results, 1);
        let judgements =
            results.scenario.intents.iter().map(|intent| judge.judge(intent)).collect();
        Standing {
            frontier: Frontier::of(&results),
            doubtful: judge.doubtful_plans(),
            judgements,
            results,
        }
    }
}
