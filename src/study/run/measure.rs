//! Plays every plan, and replays the first trajectories for timelines and ledgers.

use std::sync::Arc;

use super::grouping;
use crate::analysis::advice::standing::Standing;
use crate::analysis::audit::ledger::Ledger;
use crate::analysis::audit::timeline::Timeline;
use crate::analysis::breakdown::{Breakdown, Grouping};
use crate::analysis::judging::judge::Findings;
use crate::analysis::results::{Cell, Results};
use crate::answer::log::Log;
use crate::language::diagnostic::Result;
use crate::language::stack::with_big_stack;
use crate::model::game::ids::{ById, PlanId};
use crate::model::scenario::Scenario;
use crate::study::advice::advise;
use crate::study::play::{
    Progress, Wanted, audit_all, check_room, each, in_the_pool, looked_at, play_one, solve,
};
use crate::study::trace::{Pick, first_with, trace};

#[derive(Debug)]
pub struct Run {
    pub standing: Standing,
    pub timelines: Arc<ById<PlanId, Timeline>>,
    /// How many trajectories the timelines and ledgers rest on. None for an exact run.
    pub audited: Option<u64>,
}

/// A trajectory worth reading, with its result in the main column.
pub struct Example {
    pub kind: &'static str,
    pub result: f64,
    pub log: Log,
}

impl Run {
    pub fn sampled(scenario: Arc<Scenario>, progress: &dyn Progress) -> Result<Self> {
        check_room(&scenario)?;
        progress.expect(scenario.runs * scenario.plans.len() as u64);
        in_the_pool(|| {
            let (results, audits) = rayon::join(
                || play_one(Wanted::whole(scenario.clone()), scenario.runs, progress),
                || audit_all(&scenario, &scenario.game.all_columns(), scenario.runs),
            );
            // A failing trajectory fails both, and only the results say which it was.
            Self::new(results?, audits?, progress)
        })
    }

    /// For results that were sampled elsewhere, with every column.
    pub fn of(results: Results) -> Result<Self> {
        let audits = audit_all(
            &results.scenario,
            &results.scenario.game.all_columns(),
            results.runs().unwrap_or(0),
        )?;
        Self::new(results, audits, &())
    }

    /// A quick preview. It lacks the cautions that take more play.
    pub fn rough(mut results: Results) -> Result<Self> {
        const AUDITED: u64 = 4_096;
        let scenario = Arc::new(results.scenario.without_searches());
        results.scenario = scenario.clone();
        // Where the money is heading is a campaign's headline.
        let runs = results.runs().filter(|_| scenario.game.is_campaign()).map(|it| it.min(AUDITED));
        let audits = runs.map(|runs| audit_all(&scenario, &scenario.game.all_columns(), runs));
        let (timelines, ledgers) = audits.transpose()?.into_iter().flatten().unzip();
        results.ledgers = Arc::new(ledgers);
        let audited = runs.map(|runs| looked_at(&scenario, runs));
        Ok(Run {
            standing: Standing::of(results, &Findings::default()),
            timelines: Arc::new(timelines),
            audited,
        })
    }

    fn new(
        mut results: Results,
        audits: Vec<(Timeline, Ledger)>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let audited = results.runs().map(|runs| looked_at(&results.scenario, runs));
        let (timelines, ledgers) = audits.into_iter().unzip();
        results.ledgers = Arc::new(ledgers);
        Ok(Run { standing: advise(results, progress)?, timelines: Arc::new(timelines), audited })
    }

    /// The results are exact, but the counts of picks are still sampled.
    pub fn exact(scenario: Arc<Scenario>) -> Result<Self> {
        let (results, timelines) = with_big_stack(|| solve(scenario.clone()))?;
        Ok(Run {
            timelines: Arc::new(timelines),
            ..Self::new(results, audit_all(&scenario, &[], u64::MAX)?, &())?
        })
    }

    pub fn ledgers(&self) -> &ById<PlanId, Ledger> {
        &self.standing.results.ledgers
    }

    /// The cheapest plan that can be recommended.
    pub fn leading_plan(&self) -> PlanId {
        let frontier = self.standing.frontier.as_ref();
        frontier.and_then(|it| it.ranking.frontier.first().copied()).unwrap_or(PlanId(0))
    }

    /// A typical trajectory of the leading plan, and its worst. An exact run has none.
    pub fn examples(&self) -> Result<Vec<Example>> {
        let (results, scenario) = (&self.standing.results, &self.standing.results.scenario);
        let (plan, column) = (self.leading_plan(), scenario.game.main_column());
        let worst =
            if scenario.game.metric_of(column).lower_is_better { Pick::Max } else { Pick::Min };
        let picks = [("Typical", Pick::Median), ("Worst", worst)];
        each(picks.into_iter().filter(|_| results.runs().is_some()), |(kind, pick)| {
            let number = first_with(results, Cell { plan, column }, pick)?;
            let (log, _) = trace(&scenario.plans[plan], scenario.seed, number)?;
            Ok(Example { kind, result: log.metrics.get(column.0).map_or(0.0, |it| it.value), log })
        })
    }

    /// Groups every run as `asked`, or else the first few by the effect. Groups need whole
    /// trajectories, so even an exact run samples them.
    pub fn breakdowns(&self, asked: Option<Grouping>) -> Result<ById<PlanId, Breakdown>> {
        let scenario = &self.standing.results.scenario;
        let all = self.standing.results.runs().unwrap_or(scenario.runs);
        let runs = if asked.is_some() {
            all
        } else {
            self.audited.unwrap_or_else(|| looked_at(scenario, all))
        };
        let grouping = asked.unwrap_or(Grouping { by: scenario.game.main_column(), then: None });
        let endings = |plan: PlanId| {
            let timeline = self.timelines.get(plan).filter(|_| self.audited == Some(runs));
            timeline.map_or(&[][..], |it| &it.endings[..])
        };
        grouping::breakdowns(scenario, (grouping, None), runs, &endings, &())
    }
}
