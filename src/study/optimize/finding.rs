//! What `respite optimize` leads with: what clever players gain, and what they would not touch.

use indexmap::IndexMap;

use super::found::Found;
use super::measure::BestPlay;
use super::players;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::stats::interval::Interval;
use crate::answer::cautions::add_cautions;
use crate::answer::intents::meant;
use crate::answer::metrics::{does, given_worth};
use crate::answer::names::{named, offers_named, plan_named, plans_named};
use crate::answer::options::{Summary, change, figure_name, goal_name};
use crate::answer::page::Page;
use crate::answer::words::{amount, capitalised, is_or_are};
use crate::language::text::slug;
use crate::model::game::ids::{ColumnId, PlanId};

pub fn add_to(page: &mut Page, best: &BestPlay, options: &Summary) {
    let results = &best.standing.results;
    page.finding.push(headline(best));
    let missed =
        best.found.iter().flat_map(|it| &it.wants).filter(|it| it.verdict != Verdict::Holds);
    page.finding.extend(
        missed.map(|want| format!("On fresh dice, it is not shown that {}.", meant(results, want))),
    );
    page.finding.extend(gaps(best));
    add_cautions(page, &best.standing, "");
    page.finding.extend(options.sentences.iter().cloned().chain(players::ladder_sentence(best)));
    page.notes.extend(options.notes.iter().cloned().chain(omissions(best)));
}

pub fn next_steps(best: &BestPlay, options: &Summary) -> Vec<String> {
    let game = &best.scenario.game;
    let is_ahead = |found: &Found| gain(best, found).is_none_or(|(_, gain, _)| gain.low > 0.0);
    let steps = [
        best.found.iter().any(is_ahead).then(|| {
            "Read the plans found, since players will find them too. If you would not want to see one at your table, change the rule or the price that makes it work.".into()
        }),
        (!options.unneeded.is_empty()).then(|| {
            let [choice, option] = game.offer_names(options.unneeded[0]).map(slug);
            format!("Make what is never worth taking cheaper or better, or cut it. To have a price found for one, say that players should need it: add `needed({choice}.{option})` to your intents (under `expect`), and then use `respite balance`.")
        }),
        (!options.dominant.is_empty()).then(|| {
            format!("If there should be a choice, make the alternatives to {} cheaper or better.", offers_named(game, &options.dominant))
        }),
        players::lacks_decisions(best).then(|| {
            "To give players something to decide, make the best option depend on their state, such as how hurt or how rich they are.".into()
        }),
    ];
    match Vec::from_iter(steps.into_iter().flatten()) {
        none if none.is_empty() => vec!["Nothing here calls for a change. If some of your numbers are guesses, `respite sensitivity` says how much they matter.".into()],
        steps => steps,
    }
}

/// The best typed plan, what is gained over it, and that as a share of its figure.
pub fn gain(best: &BestPlay, found: &Found) -> Option<(PlanId, Interval, f64)> {
    let (results, versus) = (&best.standing.results, found.versus?);
    let gain = found.goal.regret(results, versus, found.plan);
    let size =
        found.goal.loss(results, versus).abs().max(found.goal.loss(results, found.plan).abs());
    Some((versus, gain, if size > 0.0 { gain.value / size } else { 0.0 }))
}

fn headline(best: &BestPlay) -> String {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let share = |found: &Found| gain(best, found).map_or(0.0, |(.., share)| share);
    let usual = players::middle(&best.ladders).and_then(|it| it.goal.worth());
    let is_ahead_at_usual_worth = |found: &&Found| {
        let [low, high] = found.edges;
        usual.is_some_and(|it| (low.unwrap_or(0.0)..high.unwrap_or(f64::INFINITY)).contains(&it))
            && gain(best, found).is_some_and(|(_, gain, _)| gain.low > 0.0)
    };
    let furthest_ahead = best.found.iter().max_by(|a, b| share(a).total_cmp(&share(b)));
    let Some(found) = best.found.iter().find(is_ahead_at_usual_worth).or(furthest_ahead) else {
        return "No plan was found.".into();
    };
    let (goal, columns) = (found.goal, found.goal.terms(game));
    let figure = |plan, column| amount(game, column, results.mean(plan, column));
    let figures = |versus: Option<PlanId>| {
        let each = columns.iter().map(|&(column, _): &(ColumnId, f64)| {
            let (own, other) = (figure(found.plan, column), versus.map(|it| figure(it, column)));
            let yours = |other: String| match own.starts_with('-') || other.starts_with('-') {
                false => format!(" (yours: {other})"),
                true => format!(" (yours {})", does(game, column, &other)),
            };
            let against = other.filter(|other| *other != own).map(yours);
            does(game, column, &own) + &against.unwrap_or_default()
        });
        Vec::from_iter(each).join(", and ")
    };
    let Some((versus, gain, _)) = gain(best, found) else {
        return format!(
            "The best plan found {}. None of your own can be compared with it, for the reasons at the end.",
            figures(None)
        );
    };
    let is_no_worse = |&(column, weight): &(ColumnId, f64)| {
        weight * (results.mean(found.plan, column) - results.mean(versus, column)) <= 0.0
    };
    let (yours, compared) = (plan_named(&results.scenario, versus), figures(Some(versus)));
    let theirs = format!("the plan that was found, {},", plan_named(&results.scenario, found.plan));
    let rest = match () {
        () if gain.high < 0.0 && best.rivals.sound().any(|it| it == versus) => {
            format!("no plan in so few rows was found to match your {yours}: the best {compared}.")
        }
        () if gain.high < 0.0 => {
            format!(
                "the best plan found keeps to tighter limits than your {yours}, and falls short of it: it {compared}."
            )
        }
        () if gain.low <= 0.0 && best.found.len() > 1 => {
            return "Clever players gain nothing: no plan was found that clearly beats the best of your own.".into();
        }
        () if gain.low <= 0.0 => {
            let rest = format!(
                "clever players gain nothing: no plan was found that clearly beats your {yours}."
            );
            // With no goal set, the one plan found is the best at every worth.
            if best.question.goal.is_none() {
                return capitalised(&rest);
            }
            rest
        }
        () if columns.iter().all(is_no_worse) => {
            return format!("Clever players can beat your {yours}: {theirs} {compared}.");
        }
        () => format!("clever players can beat your {yours}: {theirs} {compared}."),
    };
    goal.worth().map_or(capitalised(&rest), |worth| format!("{}, {rest}", given_worth(game, worth)))
}

/// How far each plan is from the best of all strategies.
fn gaps(best: &BestPlay) -> Vec<String> {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let gap = |found: &Found| {
        let (solved, goal) = (found.solved?, found.goal);
        let own = goal.figure(results, found.plan);
        let short = goal.sign() * own.value - solved.loss;
        let gap = Interval { value: short, low: short - own.margin(), high: short + own.margin() };
        let how_far = match short > own.margin() + 1e-9 * solved.loss.abs() {
            true => format!("falls short of that by {}", change(game, goal, gap)),
            false => "cannot be told from that".into(),
        };
        let worth = goal
            .worth()
            .filter(|_| best.found.len() > 1)
            .map(|_| format!(" at {}", goal_name(game, goal)));
        let name = if best.found.len() > 1 {
            named(results.plan_name(found.plan))
        } else {
            "the plan found".into()
        };
        let freedom =
            if solved.is_within_bounds { "" } else { " and is held to no limit or condition" };
        Some(format!(
            "The best possible {}{} is {}, for a player who sees every number{freedom}; {name} {how_far}.",
            figure_name(game, goal),
            worth.unwrap_or_default(),
            amount(game, goal.column(game), goal.sign() * solved.loss),
        ))
    };
    best.found.iter().filter_map(gap).collect()
}

/// The plans that were not measured against, or only with a reservation.
fn omissions(best: &BestPlay) -> Vec<String> {
    let scenario = &best.standing.results.scenario;
    let mut sentences = Vec::from_iter(best.rivals.past_limits.iter().filter_map(|(plan, how)| {
        let own = best.found.iter().filter(|it| it.versus == Some(*plan)).map(|it| it.plan);
        let own = Some(Vec::from_iter(own)).filter(|own| !own.is_empty())?;
        Some(format!(
            "{} {} compared with your {}, which is held to a looser limit: {how}.",
            plans_named(scenario, &own),
            is_or_are(own.len()),
            plan_named(scenario, *plan)
        ))
    }));
    let mut by_reason: IndexMap<&str, Vec<PlanId>> = IndexMap::new();
    best.rivals
        .excluded
        .iter()
        .for_each(|(plan, why)| by_reason.entry(why).or_default().push(*plan));
    sentences.extend(by_reason.iter().map(|(why, plans)| {
        let why = if plans.len() > 1 { why.replacen("it ", "each ", 1) } else { why.to_string() };
        format!(
            "Your {} {} not used as the plan to beat: {why}.",
            plans_named(scenario, plans),
            is_or_are(plans.len())
        )
    }));
    sentences.extend(best.failure.iter().map(|failure| {
        format!(
            "Some plans were passed over, since the rules fail under them: {}.",
            failure.headline()
        )
    }));
    sentences
}
