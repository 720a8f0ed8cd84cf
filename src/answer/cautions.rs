//! The warnings that go with a recommendation, in sentences.

use std::mem::{Discriminant, discriminant};

use super::metrics::chance_of;
use super::names::{all_named, named, offer_named, plan_named, plans_named, some_of};
use super::page::Page;
use super::setbacks::Setback;
use super::words::{amount, column_name, number, percent, span, whole_percent};
use crate::analysis::advice::risk::{Risk, risks};
use crate::analysis::advice::standing::Standing;
use crate::analysis::audit::unmet::{GapTrend, UnmetCondition};
use crate::analysis::ranking::frontier::Status;
use crate::language::text::{grouped, spoken};
use crate::model::game::campaign::Loss;
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::game::{FINISHED_COLUMN, Game};

const MOST_NAMED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    /// The advice is dangerous without it.
    Grave,
    /// It could change the advice.
    Notable,
    /// It only explains.
    Aside,
}

pub struct Caution {
    pub urgency: Urgency,
    /// The same for two that differ only in their figures.
    pub topic: (Discriminant<Risk>, Vec<usize>),
    pub text: String,
}

pub fn cautions(standing: &Standing, worth: Option<f64>) -> Vec<Caution> {
    let mut all = risks(standing, worth);
    // What the dead lack is no news.
    all.retain(|risk| {
        !matches!(risk, Risk::Stuck(plan, _) if Setback::behind(&standing.results, *plan).0.is_some())
    });
    let of_kind = |kind: &[Risk]| {
        let mut said: Vec<Caution> =
            kind.iter().map(|risk| caution(standing, risk, worth)).collect();
        if let more @ 1.. = kind.len().saturating_sub(MOST_NAMED) {
            said[MOST_NAMED - 1].text += &format!(" There are {more} more like this.");
        }
        said.into_iter().take(MOST_NAMED)
    };
    all.chunk_by(|a, b| discriminant(a) == discriminant(b)).flat_map(of_kind).collect()
}

impl Caution {
    /// `context` is added in brackets, unless it is empty.
    pub fn add_to(&self, page: &mut Page, context: &str) {
        let list = if self.urgency == Urgency::Aside { &mut page.notes } else { &mut page.finding };
        list.push(within(&self.text, context));
    }
}

fn within(sentence: &str, context: &str) -> String {
    match context {
        "" => sentence.into(),
        _ => format!("{} ({context}).", sentence.trim_end_matches('.')),
    }
}

/// For a command whose own headline says something else: that no plan works, and the cautions.
pub fn add_cautions(page: &mut Page, standing: &Standing, context: &str) {
    let hopeless = standing.frontier.iter().filter(|frontier| frontier.ranking.frontier.is_empty());
    page.finding
        .extend(hopeless.map(|it| within(&no_plan_works(&it.ranking.statuses.raw), context)));
    cautions(standing, None).iter().for_each(|caution| caution.add_to(page, context));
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

fn caution(standing: &Standing, risk: &Risk, worth: Option<f64>) -> Caution {
    let (results, scenario) = (&standing.results, &standing.results.scenario);
    let (game, name) = (&scenario.game, |plan: &PlanId| plan_named(scenario, *plan));
    let chances = |plans: &[PlanId], chance: &dyn Fn(PlanId) -> f64| {
        some_of(plans.iter().map(|plan| format!("{} with {}", percent(chance(*plan)), name(plan))))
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
                    "Beware: the chance that a party is still not done after {horizon} is {list}."
                ),
            }
        }
        Risk::Unranked { column, plans, safest } => {
            let metric = chance_of(game, *column);
            let (risky, safe) = (means(plans, *column), means(&[*safest], *column));
            format!(
                "Beware: the chance of {metric} is {risky}, against {safe}, and the ranking does not count that."
            )
        }
        Risk::Swap { plan, choice, option, uptake, instead } => {
            let picked = offer_named(game, Offer { choice: *choice, option: *option });
            let stand_in = Offer { choice: *choice, option: *instead };
            let how_often = match uptake.overturned / uptake.picked {
                1.0 => "every time".into(),
                share => format!("{} of the time", whole_percent(share)),
            };
            format!(
                "The plan {} asks for {picked}, but {} with {} {how_often}.",
                name(plan),
                replaced_by(game, stand_in),
                named(game.offer_names(stand_in)[1])
            )
        }
        Risk::Stuck(plan, unmet) => {
            let lacks: Vec<String> = unmet.iter().take(2).map(|it| still_unmet(game, it)).collect();
            format!(
                "When a run of {} does not finish, this is why: {}.",
                name(plan),
                lacks.join("; and ")
            )
        }
        Risk::Income(earned) => {
            let cost = game.compare.map_or(FINISHED_COLUMN, |compare| compare.cost);
            let with = |(plan, sum): &(PlanId, f64)| {
                format!("{} with {}", amount(game, cost, *sum), name(plan))
            };
            let mut rising = earned.clone();
            rising.sort_by(|a, b| a.1.total_cmp(&b.1));
            let amounts = match &rising[..] {
                [least, _, .., most]
                    if amount(game, cost, least.1) == amount(game, cost, most.1) =>
                {
                    let plans = some_of(earned.iter().map(|(plan, _)| name(plan)));
                    format!("{} with {plans}", amount(game, cost, most.1))
                }
                [least, _, _, .., most] => format!("between {} and {}", with(least), with(most)),
                _ => some_of(earned.iter().map(with)),
            };
            let cost = named(&column_name(game, cost));
            format!(
                "Plans are compared by {cost}, which does not count all that parties earn. The earnings left out come to {amounts}."
            )
        }
        Risk::Horizon { days, joining, leaving } => {
            let role = if worth.is_some() { "the best buy" } else { "a best buy" };
            let [joins, leaves] = [(joining, "would become"), (leaving, "would no longer be")].map(
                |(plans, verb)| {
                    let role = if plans.len() > 1 && worth.is_none() { "best buys" } else { role };
                    (!plans.is_empty())
                        .then(|| format!("{} {verb} {role}", plans_named(scenario, plans)))
                },
            );
            let change = [joins, leaves].into_iter().flatten().collect::<Vec<_>>().join(", and ");
            let (other, usual) = (span(game, *days), grouped(game.days));
            let when = if game.is_campaign() { "between adventures" } else { "of downtime" };
            format!("The time allowed matters: with {other} {when} and not {usual}, {change}.")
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
    let urgency = match risk {
        Risk::Loss(..) | Risk::Unfinished(_) | Risk::Unranked { .. } => Urgency::Grave,
        Risk::Swap { uptake, .. } if uptake.overturned == uptake.picked => Urgency::Notable,
        Risk::Swap { plan, .. } if standing.recommended().contains(plan) => Urgency::Notable,
        Risk::Income(earned) if could_reorder(standing, earned) => Urgency::Notable,
        Risk::Horizon { .. } => Urgency::Notable,
        Risk::Swap { .. } | Risk::Stuck(..) | Risk::Income(_) => Urgency::Aside,
    };
    Caution { urgency, topic: (discriminant(risk), subject), text }
}

/// "the rule “pay” replaces that", from the rules that can pick this option.
fn replaced_by(game: &Game, stand_in: Offer) -> String {
    let names = game.rules_that_pick(stand_in).map(|name| named(&spoken(name.text())));
    match Vec::from_iter(names)[..] {
        [] => "a rule replaces that".into(),
        [ref only] => format!("the rule {only} replaces that"),
        ref several => format!("one of the rules {} replaces that", some_of(several.to_vec())),
    }
}

/// Whether the plans that could be chosen earn unlike amounts. One that is not listed earns next to nothing.
fn could_reorder(standing: &Standing, earned: &[(PlanId, f64)]) -> bool {
    let of = |plan| earned.iter().find(|it| it.0 == plan).map_or(0.0, |it| it.1);
    let rivals = || standing.subjects().filter(|&plan| standing.is_comparable(plan)).map(of);
    rivals().count() == 1 && standing.found.is_empty()
        || rivals().fold(f64::INFINITY, f64::min) < 0.95 * rivals().fold(0.0, f64::max)
}

fn still_unmet(game: &Game, condition: &UnmetCondition) -> String {
    let whose = match all_named(condition.members.iter().map(|&it| game.member_name(Some(it)))) {
        nobody if nobody.is_empty() => nobody,
        members => format!(" for {members}"),
    };
    let often = match condition.share {
        ..0.9 => format!("in {} of such runs, ", whole_percent(condition.share)),
        _ => String::new(),
    };
    let text = named(&spoken(&condition.text));
    let Some(sides) = condition.sides else {
        return format!("{often}{text} never becomes true{whose}");
    };
    let trend = match sides.trend {
        GapTrend::Improving => format!("more {} would help", game.days_name()),
        GapTrend::Stalled => format!("more {} would not help", game.days_name()),
        GapTrend::Worsening => "it is getting worse".to_owned(),
    };
    let [is, wanted] = [sides.is, sides.wanted].map(number);
    format!("{often}{text}{whose} is still {is} on average, and must reach {wanted} ({trend})")
}
