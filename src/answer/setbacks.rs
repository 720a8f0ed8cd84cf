//! Why a plan is not a best buy, with the figure that shows it.

use indexmap::IndexMap;

use super::names::{named, plan_named, plans_named};
use super::words::{is_or_are, percent, span};
use crate::analysis::ranking::frontier::{Ranking, Status};
use crate::analysis::results::Results;
use crate::model::game::FINISHED_COLUMN;
use crate::model::game::campaign::Loss;
use crate::model::game::ids::PlanId;
use crate::model::scenario::Scenario;

/// What goes wrong in a run: a loss or, with none, running out of days.
#[derive(Clone, Copy)]
pub struct Setback(pub Option<Loss>);

impl Setback {
    /// What rules a plan out, and the plan that does best on that count. A plan that does not finish
    /// because someone dies is said to lose them.
    pub fn of(results: &Results, plan: PlanId, status: Status) -> Option<(Self, PlanId)> {
        match status {
            Status::TooRisky { loss, safest } => Some((Setback(Some(loss)), safest)),
            Status::TooSeldomFinished { surest } => Some((Setback::behind(results, plan), surest)),
            _ => None,
        }
    }

    /// The chief cause of a plan's unfinished runs.
    pub fn behind(results: &Results, plan: PlanId) -> Self {
        let unfinished = Setback(None).share(results, plan);
        let explains = |loss: &Loss| Setback(Some(*loss)).share(results, plan) > 0.8 * unfinished;
        Setback(Loss::ALL.into_iter().find(explains))
    }

    pub fn share(self, results: &Results, plan: PlanId) -> f64 {
        match self.0.map(|loss| results.scenario.game.loss_column(loss)) {
            Some(column) => column.map_or(0.0, |column| results.mean(plan, column)),
            None => 1.0 - results.mean(plan, FINISHED_COLUMN),
        }
    }

    /// "loses a member in 3% of runs", for one plan or for each of several.
    pub fn in_words(self, results: &Results, plans: &[PlanId]) -> String {
        let (game, shares) =
            (&results.scenario.game, || plans.iter().map(|&it| self.share(results, it)));
        let [low, high] = [shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)].map(percent);
        let share = if low == high { low } else { format!("{low} to {high}") };
        match self.0 {
            Some(Loss::Member) => format!("loses {} in {share} of runs", casualty(results, plans)),
            Some(Loss::Party) => format!("loses the party in {share} of runs"),
            None => {
                format!("leaves {share} of parties still not done after {}", span(game, game.days))
            }
        }
    }
}

/// The one member who is ever lost under these plans, or else "a member".
fn casualty(results: &Results, plans: &[PlanId]) -> String {
    let game = &results.scenario.game;
    let may_be_lost = |member: &_| {
        let own = game.out_column().and_then(|out| game.of_member(out, *member));
        let own = own.filter(|column| results.columns.contains(column));
        own.is_none_or(|column| plans.iter().any(|&plan| results.mean(plan, column) > 0.0))
    };
    match Vec::from_iter(game.member_ids().filter(may_be_lost))[..] {
        [only] if game.members.len() > 1 => named(game.member_name(Some(only))),
        _ => "a member".into(),
    }
}

/// A status in a word or two, for a table.
pub fn status_name(scenario: &Scenario, status: Status) -> String {
    match status {
        Status::Frontier => "a best buy".into(),
        Status::Dominated { by } => format!("beaten by {}", scenario.plan_name(by)),
        Status::Same { twin } => format!("same as {}", scenario.plan_name(twin)),
        Status::Extended { .. } => "beaten by a mix".into(),
        Status::TooRisky { .. } | Status::TooSeldomFinished { .. } => "ruled out".into(),
    }
}

/// Why a plan is not a best buy. Empty if it is one.
pub fn reason(results: &Results, ranking: &Ranking, plan: PlanId) -> String {
    let (name, status) = (|plan| plan_named(&results.scenario, plan), ranking.statuses[plan]);
    if let Some((setback, best)) = Setback::of(results, plan, status) {
        let against = match setback.share(results, best) {
            share if percent(share) == percent(setback.share(results, plan)) => String::new(),
            0.0 => format!(", against none with {}", name(best)),
            share => format!(", against {} with {}", percent(share), name(best)),
        };
        return format!("it {}{against}", setback.in_words(results, &[plan]));
    }
    match status {
        Status::Dominated { by } => format!("{} costs no more and does no worse", name(by)),
        Status::Same { twin } => format!("it comes out the same as {}", name(twin)),
        Status::Extended { cheaper, dearer } => {
            format!("either {} or {} is always better value", name(cheaper), name(dearer))
        }
        _ => String::new(),
    }
}

/// A sentence for each kind of setback that rules plans out.
pub fn ruled_out(results: &Results, ranking: &Ranking) -> Vec<String> {
    let mut alike: IndexMap<_, (Setback, Vec<PlanId>)> = IndexMap::new();
    for plan in results.plans() {
        if let Some((setback, _)) = Setback::of(results, plan, ranking.statuses[plan]) {
            let kind = setback.0.map(|loss| loss as usize);
            alike.entry(kind).or_insert((setback, Vec::new())).1.push(plan);
        }
    }
    let sentence = |(setback, plans): (Setback, Vec<PlanId>)| {
        let why = match plans[..] {
            [only] => reason(results, ranking, only),
            _ => format!("each {}", setback.in_words(results, &plans)),
        };
        format!(
            "{} {} ruled out: {why}.",
            plans_named(&results.scenario, &plans),
            is_or_are(plans.len())
        )
    };
    alike.into_values().map(sentence).collect()
}

/// The plans that work, and that no worth would make the best buy.
pub fn beaten(ranking: &Ranking) -> Vec<PlanId> {
    let is_beaten = |&plan: &PlanId| {
        ranking.statuses[plan].is_comparable()
            && !ranking.frontier.contains(&plan)
            && ranking.twins_of_best_buys().all(|(twin, _)| twin != plan)
    };
    ranking.statuses.keys().filter(is_beaten).collect()
}
