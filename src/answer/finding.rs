//! The answer to "which plan is worth its price?", in sentences.

use super::cautions::{Urgency, cautions, no_plan_works};
use super::claims::intent_in_words;
use super::metrics::{does, given_worth, price, unit_of_effect};
use super::names::{plan_named, plans_named};
use super::page::{Page, Table};
use super::setbacks::{beaten, reason, ruled_out};
use super::words::{amount, column_name, counted, estimate, is_or_are};
use crate::analysis::advice::risk::{Risk, risks};
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::ranking::frontier::Frontier;
use crate::analysis::results::{Cell, Results};
use crate::language::text::slug;
use crate::model::game::Game;
use crate::model::game::ids::PlanId;
use crate::model::game::intent::Claim;
use crate::model::scenario::Scenario;

/// Adds the headline, and all that must be said beside it. A `worth` picks one best buy.
pub fn add_to(page: &mut Page, standing: &Standing, worth: Option<f64>) {
    let (results, scenario) = (&standing.results, &standing.results.scenario);
    page.finding.push(match (&standing.frontier, worth) {
        (None, _) => without_ranking(results),
        (Some(frontier), Some(worth)) if !frontier.ranking.frontier.is_empty() => {
            let best = best_buy(scenario, &standing.best_at(worth));
            format!("{}, the best buy is {best}.", given_worth(&scenario.game, worth))
        }
        (Some(frontier), _) => headline(results, frontier),
    });
    page.finding.extend((!standing.doubtful.is_empty()).then(|| {
        let plans = plans_named(scenario, &standing.doubtful);
        format!("Luck could change the verdict on {plans}: play more runs to be sure.")
    }));
    let all = cautions(standing, worth);
    let those =
        |urgency| all.iter().filter(move |it| it.urgency == urgency).map(|it| it.text.clone());
    page.finding.extend(those(Urgency::Grave).chain(failing_intents(standing)));
    if let Some(frontier) = &standing.frontier {
        page.finding.extend(ruled_out(results, &frontier.ranking));
        page.finding
            .extend(twins(results, frontier).into_iter().chain(never_best(results, frontier)));
    }
    page.finding.extend(those(Urgency::Notable));
    page.notes.extend(those(Urgency::Aside));
}

/// One plan's name, or those of several that cannot be told apart.
pub fn best_buy(scenario: &Scenario, contenders: &[PlanId]) -> String {
    let mut plans = contenders.to_vec();
    plans.sort();
    match plans.len() {
        0 => "none (no plan works)".into(),
        1 => plans_named(scenario, &plans),
        _ => format!("a tie between {}", plans_named(scenario, &plans)),
    }
}

fn failing_intents(standing: &Standing) -> Option<String> {
    let failing = standing.judgements.iter().filter(|it| it.verdict == Verdict::Fails);
    match &Vec::from_iter(failing.filter_map(|it| it.intent.as_ref()))[..] {
        [] => None,
        [only] => Some(format!(
            "One of your intents fails: you meant that {}.",
            intent_in_words(&standing.results.scenario, only)
        )),
        all => Some(format!("{} fail, and are listed below.", counted(all.len(), "intent"))),
    }
}

/// Names the plans that do just what a best buy does.
fn twins(results: &Results, frontier: &Frontier) -> Option<String> {
    let (plans, best_buys): (Vec<_>, Vec<_>) = frontier.ranking.twins_of_best_buys().unzip();
    let same_as = match best_buys.iter().all(|it| *it == best_buys[0]) {
        true => plan_named(&results.scenario, *best_buys.first()?),
        false => "a best buy".into(),
    };
    let comes = if plans.len() == 1 { "comes" } else { "come" };
    Some(format!(
        "{} {comes} out exactly the same as {same_as}.",
        plans_named(&results.scenario, &plans)
    ))
}

/// Where one plan beats all the rest, the headline has said so.
fn never_best(results: &Results, frontier: &Frontier) -> Option<String> {
    let plans = Some(beaten(&frontier.ranking)).filter(|_| !frontier.upgrades.is_empty())?;
    let why = match plans[..] {
        [] => return None,
        [only] => format!(": {}", reason(results, &frontier.ranking, only)),
        _ => String::new(),
    };
    let names = plans_named(&results.scenario, &plans);
    Some(format!("{names} {} never the best buy{why}.", is_or_are(plans.len())))
}

/// What the designer could do about the answer, the most pressing first.
pub fn next_steps(standing: &Standing, worth: Option<f64>) -> Vec<String> {
    let (scenario, frontier) = (&standing.results.scenario, standing.frontier.as_ref());
    let is_failing = standing.judgements.iter().any(|it| it.verdict == Verdict::Fails);
    let is_hopeless = frontier.is_some_and(|it| it.ranking.frontier.is_empty());
    let mut beaten = frontier.map_or(Vec::new(), |it| beaten(&it.ranking));
    let demands = || scenario.intents.iter().flat_map(|it| it.claim.demands(true));
    beaten.retain(|own| {
        !demands().any(|it| matches!(it, (Claim::Frontier { plan }, false) if plan == own))
    });
    let goes_wrong = is_hopeless
        || risks(standing, worth)
            .iter()
            .any(|it| matches!(it, Risk::Loss(..) | Risk::Unfinished(_)));
    let open = frontier.filter(|it| !it.upgrades.is_empty() && worth.is_none());
    let steps = [
        goes_wrong.then(|| "To see what goes wrong, follow one party die by die with `respite trace`.".into()),
        is_failing.then(|| "Find prices at which your intents hold with `respite balance`.".into()),
        open.map(|it| {
            let unit = unit_of_effect(&scenario.game, it.criteria.compare);
            format!("Decide what {unit} is worth to your players, and read off which plan they will choose.")
        }),
        (!beaten.is_empty() && !is_failing).then(|| {
            let plan = plan_named(scenario, beaten[0]);
            format!("If {plan} should tempt players, say so by adding `frontier({})` to your intents (under `expect`). Then `respite balance` looks for the prices.", slug(scenario.plan_name(beaten[0])))
        }),
        (!scenario.search.choices.is_empty()).then(|| {
            "Only your own plans were tried: `respite optimize` looks for better ones, as players will.".into()
        }),
    ];
    steps.into_iter().flatten().collect()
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
            plan_named(&results.scenario, low),
            mean(high),
            plan_named(&results.scenario, high)
        ),
        _ => format!("On average, {} comes to {}.", column_name(game, column), mean(PlanId(0))),
    }
}

pub fn headline(results: &Results, frontier: &Frontier) -> String {
    let (game, compare) = (&results.scenario.game, frontier.criteria.compare);
    let Some(&first) = frontier.ranking.frontier.first() else {
        return no_plan_works(&frontier.ranking.statuses.raw);
    };
    let name = plan_named(&results.scenario, first);
    let working = frontier.ranking.statuses.iter().filter(|status| status.is_comparable()).count();
    let (Some(lowest), Some(last)) = (frontier.upgrades.first(), frontier.upgrades.last()) else {
        let [costs, gives] = [compare.cost, compare.effect]
            .map(|column| does(game, column, &amount(game, column, results.mean(first, column))));
        let plan = if working < results.plan_count() { "plan that works" } else { "plan" };
        return match working {
            _ if results.plan_count() == 1 => format!("On average, {name} {costs} and {gives}."),
            1 => format!("{name} is the only plan that works: on average it {costs} and {gives}."),
            _ if frontier.ranking.is_flat() => {
                format!("Every {plan} {gives}, so the best buy is the cheapest: {name}.")
            }
            _ => format!("{name} is the best buy: no other {plan} costs less or does better."),
        };
    };
    let (unit, dearest) = (unit_of_effect(game, compare), plan_named(&results.scenario, last.to));
    let [low, high] = [lowest, last].map(|upgrade| price(game, compare, upgrade.price.value));
    let above = if frontier.upgrades.len() == 1 { "more".into() } else { format!("over {high}") };
    format!(
        "The best buy depends on what {unit} is worth to your players: {name} if under {low}, and {dearest} if {above}."
    )
}
