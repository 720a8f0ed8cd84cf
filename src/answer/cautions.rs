//! The warnings that go with a recommendation, in sentences.

use std::mem::{Discriminant, discriminant};

use super::words::{amount, capitalised, column_name, number, percent};
use crate::analysis::advice::risk::{Risk, risks};
use crate::analysis::advice::standing::Standing;
use crate::analysis::audit::unmet::{GapTrend, UnmetCondition};
use crate::analysis::ranking::frontier::Status;
use crate::analysis::results::Results;
use crate::language::text::{grouped, listing};
use crate::model::game::campaign::Loss;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::game::{FINISHED_COLUMN, Game};

const MOST_NAMED: usize = 6;

pub struct Caution {
    /// The same for two that differ only in their figures.
    pub topic: (Discriminant<Risk>, Vec<usize>),
    pub text: String,
}

pub fn cautions(standing: &Standing, worth: Option<f64>) -> Vec<Caution> {
    let all = risks(standing, worth);
    let of_kind = |kind: &[Risk]| {
        let mut said: Vec<Caution> =
            kind.iter().map(|risk| caution(&standing.results, risk, worth)).collect();
        if let more @ 1.. = kind.len().saturating_sub(MOST_NAMED) {
            said[MOST_NAMED - 1].text += &format!(" There are {more} more like this.");
        }
        said.into_iter().take(MOST_NAMED)
    };
    all.chunk_by(|a, b| discriminant(a) == discriminant(b)).flat_map(of_kind).collect()
}

/// For a command whose own headline says something else: that no plan works, and the cautions.
pub fn beside(standing: &Standing) -> Vec<String> {
    let hopeless = standing.frontier.iter().filter(|frontier| frontier.ranking.frontier.is_empty());
    let hopeless = hopeless.map(|frontier| no_plan_works(&frontier.ranking.statuses.raw));
    hopeless.chain(cautions(standing, None).into_iter().map(|caution| caution.text)).collect()
}

pub fn no_plan_works(statuses: &[Status]) -> String {
    let loses = |wanted: Loss| {
        let is_seen = statuses
            .iter()
            .any(|it| matches!(it, Status::TooRisky { loss, .. } if *loss == wanted));
        is_seen.then(|| format!("loses {}", wanted.of_whom()))
    };
    let stalls = statuses.iter().any(|it| matches!(it, Status::TooSeldomFinished { .. }));
    let why =
        Loss::ALL.into_iter().filter_map(loses).chain(stalls.then(|| "fails to finish".into()));
    let why = why.collect::<Vec<_>>().join(" or ");
    format!("No plan works: in most runs, each one {why}.")
}

fn some_of(mut parts: Vec<String>) -> String {
    if parts.len() > MOST_NAMED + 1 {
        let rest = format!("{} more", parts.len() - MOST_NAMED);
        parts.splice(MOST_NAMED.., [rest]);
    }
    listing(&parts)
}

pub fn names(results: &Results, plans: &[PlanId]) -> String {
    some_of(plans.iter().map(|&plan| results.plan_name(plan).to_owned()).collect())
}

fn caution(results: &Results, risk: &Risk, worth: Option<f64>) -> Caution {
    let (game, name) = (&results.scenario.game, |plan: &PlanId| results.plan_name(*plan));
    let chances = |plans: &[PlanId], chance: &dyn Fn(PlanId) -> f64| {
        some_of(
            plans
                .iter()
                .map(|plan| format!("{} with {}", percent(chance(*plan)), name(plan)))
                .collect(),
        )
    };
    let means =
        |plans: &[PlanId], column: ColumnId| chances(plans, &|plan| results.mean(plan, column));
    let text = match risk {
        Risk::Loss(loss, plans) => {
            let list = means(plans, game.loss_column(*loss).unwrap_or(FINISHED_COLUMN));
            format!("Beware: the chance of losing {} is {list}.", loss.of_whom())
        }
        Risk::Unfinished(plans) => {
            let list = chances(plans, &|plan| results.cut_off(plan));
            let horizon = span(game, game.days);
            match game.is_campaign() {
                true => format!(
                    "Beware: the chance that the last downtime is not over in {horizon} is {list}."
                ),
                false => format!(
                    "Beware: the chance of not finishing in {horizon} is {list}, and those runs are cut off there."
                ),
            }
        }
        Risk::Unranked { column, plans, safest } => {
            let metric = column_name(game, *column);
            let (risky, safe) = (means(plans, *column), means(&[*safest], *column));
            format!(
                "Beware: the chance of {metric} is {risky}, against {safe}. The ranking does not count that."
            )
        }
        Risk::Swap { plan, choice, option, uptake, instead } => {
            let [picked, had] =
                [option, instead].map(|id| game.choices[choice.0].options[id.0].name.text());
            let how_often = match uptake.overturned / uptake.picked {
                1.0 => "never has it".to_owned(),
                share => {
                    format!("goes without it on {} of those {}", percent(share), game.days_name())
                }
            };
            let is_named = results.scenario.plans[*plan].rows.names(*choice, *option);
            let picks = if is_named { "picks" } else { "defaults to" };
            let (plan_name, choice_name) =
                (capitalised(name(plan)), game.choices[choice.0].name.text());
            format!(
                "{plan_name} {picks} {choice_name} {picked}, but {how_often}: the rules put {had} in its place."
            )
        }
        Risk::Stuck(plan, unmet) => {
            let lacks: Vec<String> = unmet.iter().take(2).map(|it| still_unmet(game, it)).collect();
            format!("Where {} does not finish, {}.", name(plan), lacks.join("; and "))
        }
        Risk::Income(earned) => {
            let cost = game.compare.map_or(FINISHED_COLUMN, |compare| compare.cost);
            let each = earned
                .iter()
                .map(|(plan, sum)| format!("{} with {}", amount(game, cost, *sum), name(plan)));
            let (cost, list) = (column_name(game, cost), some_of(each.collect()));
            format!("The cost, {cost}, does not count what the party earns: {list}.")
        }
        Risk::Horizon { days, joining, leaving } => {
            let role = if worth.is_some() { "the best buy" } else { "a best buy" };
            let [joins, leaves] =
                [(joining, "would"), (leaving, "would not")].map(|(plans, verb)| {
                    let role = if plans.len() > 1 && worth.is_none() { "best buys" } else { role };
                    (!plans.is_empty())
                        .then(|| format!("{} {verb} be {role}", names(results, plans)))
                });
            let change = [joins, leaves].into_iter().flatten().collect::<Vec<_>>().join(", and ");
            match game.is_campaign() {
                true => format!("With {} between adventures, {change}.", span(game, *days)),
                false => format!("With a horizon of {}, {change}.", span(game, *days)),
            }
        }
    };
    let subject = match risk {
        Risk::Loss(loss, _) => vec![*loss as usize],
        Risk::Unranked { column, .. } => vec![column.0],
        Risk::Swap { plan, choice, .. } => vec![plan.0, choice.0],
        Risk::Stuck(plan, _) => vec![plan.0],
        Risk::Horizon { days, .. } => vec![usize::from(*days > game.days)],
        Risk::Unfinished(_) | Risk::Income(_) => Vec::new(),
    };
    Caution { topic: (discriminant(risk), subject), text }
}

fn span(game: &Game, days: u32) -> String {
    let unit = if days == 1 { game.day_name.clone() } else { game.days_name() };
    format!("{} {unit}", grouped(days))
}

fn still_unmet(game: &Game, condition: &UnmetCondition) -> String {
    let members = condition.members.iter().map(|&member| game.member_name(Some(member)).to_owned());
    let whose = match some_of(members.collect()) {
        nobody if nobody.is_empty() => nobody,
        members => format!(" for {members}"),
    };
    let often = match condition.share {
        0.9.. => String::new(),
        share => format!("{:.0}% of the time ", 100.0 * share),
    };
    let Some(sides) = condition.sides else {
        return format!("{often}\"{}\" is still false{whose}", condition.text);
    };
    let way = if sides.is > sides.wanted { "falling" } else { "rising" };
    let trend = match sides.trend {
        GapTrend::Improving => format!("is still {way}"),
        GapTrend::Stalled => format!("has stopped {way}"),
        GapTrend::Worsening => "is getting worse".to_owned(),
    };
    let [is, wanted] = [sides.is, sides.wanted].map(number);
    format!(
        "{often}{}{whose} is about {is} when it should reach {wanted}, and {trend}",
        condition.text
    )
}
