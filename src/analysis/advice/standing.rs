//! Results, ranked and judged: the one place that says what may be recommended.

use crate::analysis::audit::unmet::UnmetCondition;
use crate::analysis::judging::judge::{Findings, Judge, Judgement};
use crate::analysis::ranking::bootstrap::Rankings;
use crate::analysis::ranking::frontier::{Frontier, Status};
use crate::analysis::results::Results;
use crate::model::game::ids::PlanId;

#[derive(Clone, Debug)]
pub struct Standing {
    pub results: Results,
    pub frontier: Option<Frontier>,
    /// The plans whose status luck could change.
    pub doubtful: Vec<PlanId>,
    pub judgements: Vec<Judgement>,
    rankings: Option<Rankings>,
    /// For plans that often do not finish, what they lack.
    pub unmet: Vec<(PlanId, Vec<UnmetCondition>)>,
    /// The same plans over fewer days and over more.
    pub horizons: Vec<(u32, Results)>,
    /// The plans that a search found. If there are any, the rest are only there to compare with.
    pub found: Vec<PlanId>,
    /// Whether they were found for a goal that leaves out the cost.
    pub ignores_cost: bool,
}

impl Standing {
    /// `findings` may be empty unless an intent takes a search.
    pub fn of(results: Results, findings: &Findings) -> Self {
        let judge = Judge::new(&results, 1).with_findings(findings);
        let judgements = results.scenario.intents.iter().map(|it| judge.judge(it)).collect();
        let rankings = judge.into_rankings();
        let is_doubtful =
            |plan: &PlanId| rankings.as_ref().is_some_and(|all| !all.is_sure_of(*plan));
        Standing {
            frontier: Frontier::of(&results),
            doubtful: results.plans().filter(is_doubtful).collect(),
            judgements,
            rankings,
            unmet: Vec::new(),
            horizons: Vec::new(),
            found: Vec::new(),
            ignores_cost: false,
            results,
        }
    }

    /// The frontier from its cheapest plan up or, where nothing is compared, every plan.
    pub fn recommended(&self) -> Vec<PlanId> {
        if !self.found.is_empty() {
            return self.found.clone();
        }
        let all = || self.results.plans().collect();
        self.frontier.as_ref().map_or_else(all, |frontier| frontier.ranking.frontier.clone())
    }

    /// The plans that the answer is about.
    pub fn subjects(&self) -> impl Iterator<Item = PlanId> {
        self.results.plans().filter(|plan| self.found.is_empty() || self.found.contains(plan))
    }

    pub fn is_comparable(&self, plan: PlanId) -> bool {
        self.status(plan).is_none_or(Status::is_comparable)
    }

    /// None if the game does not compare plans.
    pub fn status(&self, plan: PlanId) -> Option<Status> {
        self.frontier.as_ref().map(|frontier| frontier.ranking.statuses[plan])
    }

    /// The best buy at a worth, and then any that ties with it, or that luck could put first.
    pub fn best_at(&self, worth: f64) -> Vec<PlanId> {
        self.rankings.as_ref().map_or(Vec::new(), |rankings| rankings.contenders(worth))
    }
}
