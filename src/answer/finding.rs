//! The answer to "which plan is worth its price?", in sentences.

use super::cautions::{cautions, names, no_plan_works};
use super::page::Table;
use super::words::{amount, capitalised, column_name, estimate, percent};
use crate::analysis::advice::standing::Standing;
use crate::analysis::ranking::frontier::{Frontier, Ranking, Status};
use crate::analysis::results::{Cell, Results};
use crate::language::text::listing;
use crate::model::game::ids::PlanId;
use crate::model::game::{Compare, DAYS_COLUMN, FINISHED_COLUMN, Game, Unit};
use crate::model::scenario::Scenario;

/// One unit of effect: "a day saved".
pub fn unit_of_effect(game: &Game, compare: Compare) -> String {
    let metric = game.metric_of(compare.effect);
    let (name, more) = (metric.name.text(), if metric.lower_is_better { "less" } else { "more" });
    match metric.unit {
        _ if compare.effect == DAYS_COLUMN => {
            let day = &game.day_name;
            let takes_an = day.starts_with(['a', 'e', 'i', 'o']) || day == "hour";
            format!("{} {day} saved", if takes_an { "an" } else { "a" })
        }
        Unit::Chance => format!("one point {more} chance of {name}"),
        Unit::Money => format!("{} {more} {name}", game.currency.show(1.0)),
        _ => format!("one {more} {name}"),
    }
}

/// What [`unit_of_effect`] costs, from the price of one whole unit.
pub fn price(game: &Game, compare: Compare, price: f64) -> String {
    let each =
        if game.metric_of(compare.effect).unit == Unit::Chance { price / 100.0 } else { price };
    match game.metric_of(compare.cost).unit {
        Unit::Money => amount(game, compare.cost, each),
        _ => format!("{} {}", amount(game, compare.cost, each), column_name(game, compare.cost)),
    }
}

/// "With a day saved worth £1".
pub fn given_worth(game: &Game, worth: f64) -> String {
    game.compare.map_or(String::new(), |compare| {
        format!("With {} worth {}", unit_of_effect(game, compare), price(game, compare, worth))
    })
}

/// The headline, and all that must be said beside it. A `worth` picks one best buy.
pub fn sentences(standing: &Standing, worth: Option<f64>) -> Vec<String> {
    let results = &standing.results;
    let mut sentences = vec![match (&standing.frontier, worth) {
        (None, _) => without_ranking(results),
        (Some(frontier), Some(worth)) if !frontier.ranking.frontier.is_empty() => {
            let best = best_buy(&results.scenario, &standing.best_at(worth));
            format!("{}, the best buy is {best}.", given_worth(&results.scenario.game, worth))
        }
        (Some(frontier), _) => headline(results, frontier),
    }];
    if !standing.doubtful.is_empty() {
        sentences.push(format!(
            "Luck could change the status of {}: play more runs to be sure.",
            names(results, &standing.doubtful)
        ));
    }
    sentences.extend(standing.frontier.iter().flat_map(|frontier| left_out(results, frontier)));
    sentences.extend(cautions(standing, worth).into_iter().map(|caution| caution.text));
    sentences
}

/// One plan's name, or those of several that cannot be told apart.
pub fn best_buy(scenario: &Scenario, contenders: &[PlanId]) -> String {
    let mut plans = contenders.to_vec();
    plans.sort();
    match &plans.into_iter().map(|plan| scenario.plan_name(plan)).collect::<Vec<_>>()[..] {
        [] => "none (no plan works)".into(),
        [only] => (*only).into(),
        tied => format!("a tie between {}", listing(tied)),
    }
}

fn left_out(results: &Results, frontier: &Frontier) -> Vec<String> {
    const MOST_EXPLAINED: usize = 4;
    let is_left_out = |plan: &PlanId| !frontier.ranking.statuses[*plan].is_comparable();
    let plans: Vec<PlanId> = results.plans().filter(is_left_out).collect();
    if plans.len() > MOST_EXPLAINED {
        let why = match results.scenario.game.lost {
            Some(_) => "too often they are lost, lose a member or fail to finish",
            None => "too often they lose a member or fail to finish",
        };
        return vec![format!("{} are not compared: {why}.", capitalised(&names(results, &plans)))];
    }
    let explain = |plan: PlanId| {
        let name = capitalised(results.plan_name(plan));
        format!("{name} is not compared: {}.", reason(results, &frontier.ranking, plan))
    };
    plans.into_iter().map(explain).collect()
}

/// The worths at which each plan of the frontier is the best buy.
pub fn stretches(game: &Game, frontier: &Frontier) -> Vec<(PlanId, String)> {
    let edge = |place: usize| {
        Some(price(game, frontier.criteria.compare, frontier.upgrades.get(place)?.price.value))
    };
    let of = |(place, &plan): (usize, &PlanId)| {
        (plan, stretch(place.checked_sub(1).and_then(edge), edge(place)))
    };
    frontier.ranking.frontier.iter().enumerate().map(of).collect()
}

pub fn stretch(low: Option<String>, high: Option<String>) -> String {
    match (low, high) {
        (None, None) => "any amount".into(),
        (None, Some(high)) => format!("under {high}"),
        (Some(low), None) => format!("over {low}"),
        (Some(low), Some(high)) => format!("{low} to {high}"),
    }
}

/// "If a day saved is worth… choose…", where that depends.
pub fn choices(standing: &Standing) -> Option<Table> {
    let (results, game) = (&standing.results, &standing.results.scenario.game);
    let frontier = standing.frontier.as_ref().filter(|it| !it.upgrades.is_empty())?;
    let row =
        |(plan, worths): (PlanId, String)| vec![worths.into(), results.plan_name(plan).into()];
    Some(Table::new(
        [
            format!("if {} is worth", unit_of_effect(game, frontier.criteria.compare)),
            "choose".into(),
        ],
        stretches(game, frontier).into_iter().map(row),
    ))
}

fn without_ranking(results: &Results) -> String {
    let game = &results.scenario.game;
    let column = game.main_column();
    let mean = |plan| estimate(game, column, results.interval(Cell { plan, column }));
    let by_mean =
        |a: &PlanId, b: &PlanId| results.mean(*a, column).total_cmp(&results.mean(*b, column));
    match (results.plans().min_by(by_mean), results.plans().max_by(by_mean)) {
        (Some(low), Some(high)) if mean(low) != mean(high) => format!(
            "On average, {} runs from {} with {} to {} with {}. To rank the plans, name a cost and an effect under `compare`.",
            column_name(game, column),
            mean(low),
            results.plan_name(low),
            mean(high),
            results.plan_name(high)
        ),
        _ => format!("On average, {} comes to {}.", column_name(game, column), mean(PlanId(0))),
    }
}

pub fn headline(results: &Results, frontier: &Frontier) -> String {
    let (game, compare) = (&results.scenario.game, frontier.criteria.compare);
    let Some(&first) = frontier.ranking.frontier.first() else {
        return no_plan_works(&frontier.ranking.statuses.raw);
    };
    let name = capitalised(results.plan_name(first));
    let figure = |column| estimate(game, column, results.interval(Cell { plan: first, column }));
    let (cost, effect) = (column_name(game, compare.cost), column_name(game, compare.effect));
    let comparable =
        frontier.ranking.statuses.iter().filter(|status| status.is_comparable()).count();
    let (Some(lowest), Some(last)) = (frontier.upgrades.first(), frontier.upgrades.last()) else {
        let [spent, gained] = [compare.cost, compare.effect].map(figure);
        let figures = format!("on average, {cost} {spent} and {effect} {gained}");
        let others = if comparable < results.plan_count() { "comparable plan" } else { "plan" };
        return match comparable {
            _ if results.plan_count() == 1 => format!("{name} gives, {figures}."),
            1 => format!("{name} is the only plan that can be recommended: {figures}."),
            _ if frontier.ranking.is_flat() => format!(
                "Every {others} gives the same {effect}, so only cost counts, and none is cheaper than {}.",
                results.plan_name(first)
            ),
            _ => format!("{name} is the best buy: no other {others} costs less or does better."),
        };
    };
    let (worth, dearest) = (unit_of_effect(game, compare), results.plan_name(last.to));
    let above = match frontier.upgrades.len() {
        1 => format!("Above that, choose {dearest}."),
        _ => format!("Above that, dearer plans pay off, up to {dearest}."),
    };
    let lowest = price(game, compare, lowest.price.value);
    format!("{name} is the best buy if {worth} is worth less than {lowest}. {above}")
}

pub fn reason(results: &Results, ranking: &Ranking, plan: PlanId) -> String {
    let name = |plan| results.plan_name(plan);
    let chance = |plan, column| match results.mean(plan, column) {
        0.0 if results.runs().is_some() => "none".to_owned(),
        1.0 if results.runs().is_some() => "all".to_owned(),
        share => percent(share),
    };
    let against = |other: PlanId, column| match chance(other, column) {
        share if share == chance(plan, column) => String::new(),
        share => format!(", against {share} for {}", name(other)),
    };
    match ranking.statuses[plan] {
        Status::Frontier => String::new(),
        Status::Dominated { by } => format!("{} costs no more and does no worse", name(by)),
        Status::Same { twin } => format!("it is the same as {}", name(twin)),
        Status::Extended { cheaper, dearer } => {
            format!("a mix of {} and {} does better for the cost", name(cheaper), name(dearer))
        }
        Status::TooRisky { loss, safest } => {
            let column = results.scenario.game.loss_column(loss).unwrap_or(FINISHED_COLUMN);
            let (whom, own) = (loss.of_whom(), chance(plan, column));
            format!("it loses {whom} in {own} of its runs{}", against(safest, column))
        }
        Status::TooSeldomFinished { surest } => format!(
            "it finishes in {} of its runs{}",
            chance(plan, FINISHED_COLUMN),
            against(surest, FINISHED_COLUMN)
        ),
    }
}
