//! The answer to "which plan is worth its price?", in sentences.

use super::words::{amount, capitalised, column_name, estimate, percent};
use crate::analysis::frontier::{Frontier, Status};
use crate::analysis::results::{Cell, Results};
use crate::analysis::standing::Standing;
use crate::language::text::listing;
use crate::model::game::ids::PlanId;
use crate::model::game::{Compare, DAYS_COLUMN, FINISHED_COLUMN, Game, Unit};

/// One unit of effect: "a day saved".
pub fn unit_of_effect(game: &Game, compare: Compare) -> String {
    let metric = game.metric_of(compare.effect);
    let (name, more) = (metric.name.text(), if metric.lower_is_better { "less" } else { "more" });
    match metric.unit {
        _ if compare.effect == DAYS_COLUMN => format!(
            "{} {} saved",
            if game.day_name.starts_with(['a', 'e', 'i', 'o']) || game.day_name == "hour" {
                "an"
            } else {
                "a"
            },
            game.day_name
        ),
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

pub fn sentences(standing: &Standing) -> Vec<String> {
    let results = &standing.results;
    let Some(frontier) = &standing.frontier else {
        return [
            vec![without_ranking(results)],
            risks(results, &results.plans().collect::<Vec<_>>()),
        ]
        .concat();
    };
    let mut sentences = vec![headline(results, frontier)];
    if !standing.doubtful.is_empty() {
        sentences.push(format!(
            "Luck could change the status of {}: play more runs to be sure.",
            names(results, &standing.doubtful)
        ));
    }
    let left_out = results.plans().filter(|&plan| !frontier.ranking.statuses[plan].is_comparable());
    sentences.extend(left_out.map(|plan| {
        format!(
            "{} is not compared: {}.",
            capitalised(results.plan_name(plan)),
            reason(results, frontier, plan)
        )
    }));
    sentences.extend(risks(results, &frontier.ranking.frontier));
    sentences
}

fn names(results: &Results, plans: &[PlanId]) -> String {
    listing(&plans.iter().map(|&plan| results.plan_name(plan)).collect::<Vec<_>>())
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
    let (game, compare) = (&results.scenario.game, frontier.terms.compare);
    let first = frontier.ranking.frontier.first().copied().unwrap_or(PlanId(0));
    let name = capitalised(results.plan_name(first));
    let figure = |column| estimate(game, column, results.interval(Cell { plan: first, column }));
    let (cost, effect) = (column_name(game, compare.cost), column_name(game, compare.effect));
    let comparable =
        frontier.ranking.statuses.iter().filter(|status| status.is_comparable()).count();
    let prices: Vec<String> =
        frontier.upgrades.iter().map(|upgrade| price(game, compare, upgrade.price.value)).collect();
    let (Some(lowest), Some(last)) = (prices.first(), frontier.upgrades.last()) else {
        let figures = format!(
            "on average, {cost} {} and {effect} {}",
            figure(compare.cost),
            figure(compare.effect)
        );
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
    let middle =
        frontier.upgrades.iter().zip(prices.array_windows()).map(|(upgrade, [low, high])| {
            format!("; {}, from {low} to {high}", results.plan_name(upgrade.to))
        });
    let worth = unit_of_effect(game, compare);
    format!(
        "{name} is the best buy if {worth} is worth less than {lowest}{}; above that, {}.",
        middle.collect::<String>(),
        results.plan_name(last.to)
    )
}

pub fn reason(results: &Results, frontier: &Frontier, plan: PlanId) -> String {
    let name = |plan| results.plan_name(plan);
    let chance = |plan, column| match results.mean(plan, column) {
        0.0 if results.runs().is_some() => "none".to_owned(),
        1.0 if results.runs().is_some() => "all".to_owned(),
        share => percent(share),
    };
    match frontier.ranking.statuses[plan] {
        Status::Frontier => String::new(),
        Status::Dominated { by } => format!("{} costs no more and does no worse", name(by)),
        Status::Extended { cheaper, dearer } => {
            format!("a mix of {} and {} does better for the cost", name(cheaper), name(dearer))
        }
        Status::TooOftenOut { safest } => {
            let out = frontier.terms.out_column.unwrap_or(FINISHED_COLUMN);
            format!(
                "it loses a member in {} of its runs, against {} for {}",
                chance(plan, out),
                chance(safest, out),
                name(safest)
            )
        }
        Status::TooSeldomFinished { surest } => {
            format!(
                "it finishes in {} of its runs, against {} for {}",
                chance(plan, FINISHED_COLUMN),
                chance(surest, FINISHED_COLUMN),
                name(surest)
            )
        }
    }
}

/// Even the best of a bad lot must not pass for safe.
fn risks(results: &Results, plans: &[PlanId]) -> Vec<String> {
    let game = &results.scenario.game;
    let among = |risk: &dyn Fn(PlanId) -> f64, from: f64| {
        let risky = plans.iter().filter(|&&plan| risk(plan) >= from);
        Some(listing(
            &risky
                .map(|&plan| format!("{} with {}", percent(risk(plan)), results.plan_name(plan)))
                .collect::<Vec<_>>(),
        ))
        .filter(|list| !list.is_empty())
    };
    let lost = game.out_column().and_then(|column| among(&|plan| results.mean(plan, column), 0.01));
    let unfinished = game
        .until
        .as_ref()
        .and_then(|_| among(&|plan| 1.0 - results.mean(plan, FINISHED_COLUMN), 0.05));
    let lost = lost.map(|list| format!("Beware: the chance of losing a member is {list}."));
    let unfinished = unfinished.map(|list| format!("Beware: the chance of not finishing in {} {} is {list}, and those runs are cut off there.", game.days, game.days_name()));
    lost.into_iter().chain(unfinished).collect()
}
