//! The tables that several reports share: plans side by side, verdicts, and what they rest on.

use serde_json::{Value, json};

use super::finding;
use super::page::{Entry, Item, Page, Table};
use super::words::{self, amount, between, column_name, counted, mean_entry};
use crate::analysis::results::{Cell, Results};
use crate::analysis::verdict::{Evidence, Judgement, Verdict};
use crate::language::intent::{Measure, Statistic};
use crate::language::text::grouped;
use crate::model::game::{Game, Param};
use crate::model::node::Node;
use crate::model::scenario::Scenario;
use crate::study::run::Standing;

pub fn page_of(scenario: &Scenario) -> Page {
    Page { title: scenario.title.clone(), question: scenario.doc.clone(), ..Page::default() }
}

/// Cost, effect, the risks and the status of each plan.
pub fn plans(standing: &Standing) -> Table {
    let (results, game) = (&standing.results, &standing.results.scenario.game);
    let Some(frontier) = &standing.frontier else {
        return metrics(results, &game.party_columns().collect::<Vec<_>>());
    };
    let mut columns = game.headline_columns();
    columns.retain(|column| game.party_columns().any(|shown| shown == *column));
    let compare = frontier.terms.compare;
    let of_plan = |plan: usize| {
        let doubt = if standing.doubtful.contains(&plan) { "?" } else { "" };
        let price = frontier.upgrade_to(plan).map_or("".into(), |upgrade| {
            let show = |price| finding::price(game, compare, price);
            let is_tight = upgrade.price.reach() < 0.01 * upgrade.price.value;
            Entry::figure(
                if is_tight { show(upgrade.price.value) } else { between(upgrade.price, show) },
                upgrade.price.value,
            )
        });
        let means = columns.iter().map(|&column| mean_entry(results, Cell { plan, column }));
        let status = format!("{}{doubt}", frontier.ranking.statuses[plan].name().replace('_', " "));
        [results.plan_name(plan).into()]
            .into_iter()
            .chain(means)
            .chain([status.into(), price])
            .collect()
    };
    let mut order: Vec<usize> = results.plans().collect();
    order.sort_by(|&a, &b| results.mean(a, compare.cost).total_cmp(&results.mean(b, compare.cost)));
    let names = columns.iter().map(|&column| column_name(game, column));
    let last = ["status".to_owned(), finding::unit_of_effect(game, compare)];
    Table::new(
        ["plan".to_owned()].into_iter().chain(names).chain(last),
        order.into_iter().map(of_plan),
    )
}

/// Means of `columns` for every plan, with whichever are fewer across the top.
pub fn metrics(results: &Results, columns: &[usize]) -> Table {
    let game = &results.scenario.game;
    let plans = || results.plans().map(|plan| results.plan_name(plan).to_owned());
    let names = || columns.iter().map(|&column| column_name(game, column));
    let labelled = |label: String, cells: Vec<Cell>| {
        [label.into()]
            .into_iter()
            .chain(cells.into_iter().map(|cell| mean_entry(results, cell)))
            .collect()
    };
    if results.plans().len() > columns.len() {
        let rows = plans().enumerate().map(|(plan, name)| {
            labelled(name, columns.iter().map(|&column| Cell { plan, column }).collect())
        });
        return Table::new(["plan".to_owned()].into_iter().chain(names()), rows);
    }
    let rows = names().zip(columns).map(|(name, &column)| {
        labelled(name, results.plans().map(|plan| Cell { plan, column }).collect())
    });
    Table::new(["metric".to_owned()].into_iter().chain(plans()), rows)
}

fn measure_name(results: &Results, measure: Measure) -> String {
    let statistic = match measure.statistic {
        Statistic::Mean => String::new(),
        Statistic::Sd => "sd of ".into(),
        Statistic::Min => "least ".into(),
        Statistic::Max => "most ".into(),
        Statistic::Percentile(share) => format!("p{} of ", words::to_places(100.0 * share, 4)),
    };
    format!(
        "{}: {statistic}{}",
        results.plan_name(measure.plan),
        column_name(&results.scenario.game, measure.column)
    )
}

/// The figures behind a verdict.
pub fn grounds(results: &Results, judgement: &Judgement) -> String {
    let game = &results.scenario.game;
    let describe = |evidence: &Evidence| match *evidence {
        Evidence::Measure(measure, interval) => {
            let figure = match measure.statistic {
                Statistic::Mean => words::estimate(game, measure.column, interval),
                _ => between(interval, |value| amount(game, measure.column, value)),
            };
            format!("{} {figure}", measure_name(results, measure))
        }
        Evidence::Status(plan, status) => {
            format!("{}: {}", results.plan_name(plan), status.name().replace('_', " "))
        }
        Evidence::Best { worth, plan } => {
            let worth =
                game.compare.map_or(String::new(), |compare| amount(game, compare.cost, worth));
            format!(
                "the best buy at {worth} is {}",
                plan.map_or("none", |plan| results.plan_name(plan))
            )
        }
    };
    let mut parts: Vec<String> = judgement.evidence.iter().map(describe).collect();
    parts.dedup();
    match (judgement.verdict, judgement.runs_needed) {
        (Verdict::Unclear, Some(runs)) => {
            parts.push(format!("about {} runs would settle it", grouped(runs)))
        }
        (Verdict::Unclear, None) => parts
            .push("more runs are unlikely to settle it: it is on the line, or divides by 0".into()),
        _ if judgement.covers_only_runs_played => {
            parts.push("this covers only the runs played".into())
        }
        _ => {}
    }
    parts.join("; ")
}

pub fn verdicts(results: &Results, judgements: &[Judgement]) -> Table {
    let row = |judgement: &Judgement| {
        vec![
            judgement.verdict.name().into(),
            judgement.text.as_str().into(),
            grounds(results, judgement).into(),
        ]
    };
    Table::new(["verdict", "intent", "figures"], judgements.iter().map(row))
}

pub fn verdicts_json(results: &Results, judgements: &[Judgement]) -> Value {
    let of = |it: &Judgement| json!({ "intent": it.text, "verdict": it.verdict.name(), "figures": grounds(results, it), "runs_needed": it.runs_needed });
    judgements.iter().map(of).collect()
}

pub fn assumed(game: &Game) -> impl Iterator<Item = &Param> {
    game.params.iter().filter(|param| param.assumed.is_some())
}

pub fn range_text(param: &Param) -> String {
    param.range.as_ref().map_or(String::new(), |[low, high]| format!("{} to {}", low.0, high.0))
}

pub fn assumptions(game: &Game) -> Table {
    let row = |param: &Param| {
        vec![
            param.name.text().into(),
            param.definition.at.text().into(),
            range_text(param).into(),
            param.assumed.clone().unwrap_or_default().into(),
        ]
    };
    Table::new(["param", "taken as", "could be", "why it is a guess"], assumed(game).map(row))
}

/// The closing sections of a page: the party, the plans and the guesses.
pub fn add_premises(page: &mut Page, scenario: &Scenario) {
    let game = &scenario.game;
    let plans = scenario.plans.iter().map(|plan| {
        let rows = if plan.rows.described.is_empty() {
            "the first option of every choice".to_owned()
        } else {
            plan.rows.described.join("; ")
        };
        vec![plan.name.written().into(), rows.into()]
    });
    let starts = |node: Option<&Node>| {
        let entries = node.and_then(|node| node.entries("").ok()).unwrap_or_default();
        entries
            .iter()
            .map(|(name, start)| format!("{} {}", name.written(), start.at.text()))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let root = &scenario.document.root;
    let members = game.members.iter().map(|member| {
        (member.text(), starts(root.get("members").and_then(|all| all.get(&member.key))))
    });
    let party = [("the party", starts(root.get("party")))]
        .into_iter()
        .chain(members)
        .filter(|(_, starts)| !starts.is_empty());
    let set = scenario
        .overrides()
        .into_iter()
        .map(|set| format!("{} is set to {}", set.path.written(), set.value.at.text()));
    let rules = format!(
        "{}. {}",
        if game.title.is_empty() { "The scenario's own rules" } else { &game.title },
        game.doc
    );
    page.add(
        "The party and the plans",
        [
            Item::Text(format!(
                "{} and {}.",
                counted(game.members.len(), "member"),
                counted(scenario.plans.len(), "plan")
            )),
            Table::new(
                ["who", "starts with"],
                party.map(|(who, starts)| vec![who.into(), starts.into()]),
            )
            .into(),
            Table::new(["plan", "picks"], plans).into(),
            Item::List(set.collect()),
        ],
    );
    page.add("The rules and their guesses", [Item::Text(rules), assumptions(game).into()]);
}
