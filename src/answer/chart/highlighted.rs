//! Chooses which plans get a colour of their own in a chart. No reader can follow over a dozen.

use super::{Ink, Mark, Spot};
use crate::model::game::ids::PlanId;
use crate::model::scenario::Scenario;

const MOST_COLOURS: usize = 12;
const HIGHLIGHTS_IN_A_CROWD: usize = 6;

pub struct HighlightedPlans {
    /// Those with an ink of their own, in the scenario's order.
    pub plans: Vec<PlanId>,
    total: usize,
}

impl HighlightedPlans {
    /// If there are too many plans to colour, it picks some of the `notable` ones, evenly spaced.
    pub fn new(scenario: &Scenario, notable: &[PlanId]) -> Self {
        let total = scenario.plans.len();
        let mut plans: Vec<PlanId> = match notable.len() {
            _ if total <= MOST_COLOURS => scenario.plans.keys().collect(),
            0 => scenario.plans.keys().take(HIGHLIGHTS_IN_A_CROWD).collect(),
            count => (0..HIGHLIGHTS_IN_A_CROWD)
                .map(|nth| notable[nth * (count - 1) / (HIGHLIGHTS_IN_A_CROWD - 1)])
                .collect(),
        };
        plans.sort();
        plans.dedup();
        HighlightedPlans { plans, total }
    }

    fn position(&self, plan: PlanId) -> Option<usize> {
        self.plans.iter().position(|&own| own == plan)
    }

    pub fn contains(&self, plan: PlanId) -> bool {
        self.position(plan).is_some()
    }

    pub fn ink(&self, plan: PlanId) -> Ink {
        self.position(plan).map_or(Ink::CROWD, Ink::nth)
    }

    /// Every plan, with the highlighted ones last so that they are drawn on top.
    pub fn drawn(&self) -> impl Iterator<Item = PlanId> {
        let crowd = (0..self.total).map(PlanId).filter(|&plan| !self.contains(plan));
        crowd.chain(self.plans.iter().copied())
    }

    /// Past the sixth, colour alone is not enough to tell lines apart.
    pub fn line(&self, spots: Vec<Spot>, plan: PlanId) -> Mark {
        Mark::Line { spots, ink: self.ink(plan), is_dashed: self.position(plan) >= Some(6) }
    }

    pub fn own_legend(&self, scenario: &Scenario) -> Vec<(String, Ink)> {
        self.plans
            .iter()
            .map(|&plan| (scenario.plan_name(plan).to_owned(), self.ink(plan)))
            .collect()
    }

    pub fn legend(&self, scenario: &Scenario) -> Vec<(String, Ink)> {
        let others = self.total - self.plans.len();
        let crowd = (others > 0).then(|| (format!("{others} other plans"), Ink::CROWD));
        self.own_legend(scenario).into_iter().chain(crowd).collect()
    }

    /// A sentence for a chart that shows only the highlighted plans.
    pub fn omission(&self) -> String {
        match self.plans.len() {
            shown if shown == self.total => String::new(),
            shown => format!(" It shows {shown} of the {} plans.", self.total),
        }
    }
}
