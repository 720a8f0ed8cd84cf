//! The report of `respite run`.

use serde_json::{Value, json};

use super::folder::Folder;
use super::page::{Entry, Item, Page, Table};
use super::words::{self, counted, in_unit};
use super::{Report, csv, finding, run_charts, standing};
use crate::analysis::frames::{self, Field, row};
use crate::analysis::results::{Cell, Results};
use crate::language::diagnostic::Result;
use crate::language::text::grouped;
use crate::model::keys::FORMAT;
use crate::model::scenario::Scenario;
use crate::study::play::Stream;
use crate::study::run::Run;
use crate::study::trace::{Pick, first_with, trace};

pub const TRAJECTORIES_FILE: &str = "trajectories.csv";
pub const TABLES: [&str; 8] = [
    "summary.csv",
    "effectiveness.csv",
    "differences.csv",
    "distribution.csv",
    "timeline.csv",
    "rules.csv",
    "ledger.csv",
    "run.json",
];
pub const PICTURES: [&str; 6] = [
    "effectiveness.png",
    "recovery.png",
    "outcomes.png",
    "timeline.png",
    "ledger.png",
    super::PAGE_FILE,
];

pub fn brief(run: &Run) -> Page {
    let (standing, results) = (&run.standing, &run.standing.results);
    let mut page = Page {
        finding: finding::sentences(standing),
        basis: words::basis(&results.scenario, results.runs()),
        ..standing::page_of(&results.scenario)
    };
    if results.cells().any(|cell| results.of(cell).bin_width > 1) {
        page.basis
            .push_str(" Some results take over 65,536 values, so their percentiles are from bins.");
    }
    page.add("Cost against effect", run_charts::effectiveness(standing).map(Item::from));
    page.add_brief("The plans side by side", [standing::plans(standing).into()]);
    page.add_brief("Intents", [standing::verdicts(results, &standing.judgements).into()]);
    page
}

/// `in_full` adds what only the HTML page shows.
pub fn report(run: &Run, in_full: bool) -> Result<Report> {
    let (standing, results) = (&run.standing, &run.standing.results);
    let mut page = brief(run);
    if in_full {
        add_details(&mut page, run)?;
    }
    let frontier = standing.frontier.as_ref();
    let reason =
        |plan| frontier.map_or(String::new(), |frontier| finding::reason(results, frontier, plan));
    let (timeline, others) = rayon::join(
        || frames::timeline(results, &run.timelines, run.audited),
        || {
            [
                frames::summary(results),
                frames::effectiveness(results, frontier, &standing.doubtful, reason),
                frames::differences(results),
                frames::distribution(results),
            ]
        },
    );
    let books = run.audited.into_iter().flat_map(|_| {
        [
            frames::rules(results, &run.books, run.audited),
            frames::ledger(results, &run.books, run.audited),
        ]
    });
    let frames = TABLES
        .into_iter()
        .zip(others.into_iter().chain([timeline]).chain(books))
        .map(|(name, frame)| Ok((name, frame?)));
    let json = json!({
        "title": page.title,
        "finding": page.finding,
        "exact": results.runs().is_none(),
        "runs": results.runs(),
        "seed": results.scenario.seed,
        "intents": standing::verdicts_json(results, &standing.judgements),
    });
    Ok(Report {
        page,
        json,
        frames: frames.collect::<Result<_>>()?,
        texts: vec![("run.json", format!("{:#}\n", record(run)))],
    })
}

fn record(run: &Run) -> Value {
    let (results, scenario) = (&run.standing.results, &run.standing.results.scenario);
    let assumptions = standing::assumed(&scenario.game).map(|param| {
        let range = param.range.as_ref().map(|ends| ends.each_ref().map(|(_, number)| *number));
        json!({ "param": param.name.text(), "value": param.value, "range": range, "assumed": param.assumed })
    });
    json!({
        "respite": env!("CARGO_PKG_VERSION"),
        "version": env!("CARGO_PKG_VERSION"),
        "format": FORMAT,
        "seed": scenario.seed,
        "runs": results.runs(),
        "exact": results.runs().is_none(),
        "runs_in_timeline_rules_and_ledger": run.audited,
        "assumptions": assumptions.collect::<Value>(),
        "scenario": scenario.standalone(),
    })
}

fn add_details(page: &mut Page, run: &Run) -> Result<()> {
    let (standing, results) = (&run.standing, &run.standing.results);
    let game = &results.scenario.game;
    let reasons = standing.frontier.iter().flat_map(|frontier| {
        results.plans().map(move |plan| (plan, finding::reason(results, frontier, plan)))
    });
    let reasons = reasons
        .filter(|(_, reason)| !reason.is_empty())
        .map(|(plan, reason)| format!("{}: {reason}.", results.plan_name(plan)));
    page.add("Why the others are not on the frontier", [Item::List(reasons.collect())]);
    let charts = [
        run_charts::recovery(results),
        Some(run_charts::outcomes(results)),
        Some(run_charts::timeline(run)),
    ];
    page.add("How it goes", charts.into_iter().flatten().map(Item::from));
    if standing.frontier.is_some() {
        page.add("Every metric", means(results, game.party_columns()));
    }
    let mut by_member: Vec<usize> = (0..game.columns.len())
        .filter(|&column| game.columns[column].member.is_some() && game.members.len() > 1)
        .collect();
    by_member.sort_by_key(|&column| game.columns[column].member);
    page.add("Each member", means(results, by_member.into_iter()));
    page.add(
        "Where it all went",
        run_charts::ledger(run).map(Item::from).into_iter().chain([ledger(run).into()]),
    );
    if results.runs().is_some() {
        page.add("A typical trajectory and the worst", examples(run)?);
    }
    standing::add_premises(page, &results.scenario);
    Ok(())
}

/// A table of the columns, with those that never leave 0 named under it instead.
fn means(results: &Results, columns: impl Iterator<Item = usize>) -> Vec<Item> {
    let (zero, shown): (Vec<usize>, Vec<usize>) = columns.partition(|&column| {
        let mut spreads = results.plans().map(|plan| results.of(Cell { plan, column }));
        spreads.all(|spread| (spread.min, spread.max) == (0, 0))
    });
    let game = &results.scenario.game;
    let zero: Vec<String> = zero.iter().map(|&column| words::column_name(game, column)).collect();
    let table = (!shown.is_empty()).then(|| standing::metrics(results, &shown).into());
    let rest =
        (!zero.is_empty()).then(|| format!("0 in every run of every plan: {}.", zero.join(", ")));
    table.into_iter().chain(rest.map(Item::Text)).collect()
}

fn ledger(run: &Run) -> Table {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let mut rows = Vec::new();
    for value in run_charts::ledger_values(run) {
        let figure =
            |amount: f64| Entry::figure(in_unit(game, &game.value(value).unit, amount), amount);
        for (plan, books) in run.books.iter().enumerate() {
            let flows = books.flows_of(value).into_iter();
            rows.extend(flows.map(|(rule, [gained, lost])| {
                vec![
                    game.value(value).name.text().into(),
                    results.plan_name(plan).into(),
                    rule.into(),
                    figure(gained),
                    figure(lost),
                ]
            }));
        }
    }
    Table::new(["value", "plan", "rule", "gained", "lost"], rows)
}

/// Two trajectories of the cheapest plan that can be recommended.
fn examples(run: &Run) -> Result<Vec<Item>> {
    const MOST_LINES: usize = 2_000;
    let (results, scenario) = (&run.standing.results, &run.standing.results.scenario);
    let plan = run
        .standing
        .frontier
        .as_ref()
        .and_then(|frontier| frontier.ranking.frontier.first().copied())
        .unwrap_or(0);
    let column = scenario.game.main_column();
    let worst = if scenario.game.metric_of(column).lower_is_better { Pick::Max } else { Pick::Min };
    let example = |(kind, pick): (&str, Pick)| {
        let number = first_with(results, Cell { plan, column }, pick)?;
        let trace = trace(&scenario.plans[plan], scenario.seed, number)?;
        let result = trace.ending.as_ref().map_or(String::new(), |columns| {
            words::amount(&scenario.game, column, columns[column].into())
        });
        let title = format!(
            "{kind} for {}: {} {result} (run {})",
            results.plan_name(plan),
            words::column_name(&scenario.game, column),
            grouped(number + 1)
        );
        let log = super::trace::text(&trace);
        let more =
            log.lines().count().checked_sub(MOST_LINES + 1).map(|more| {
                format!("… and {}: see `respite trace`", counted(more + 1, "more line"))
            });
        Ok(Item::Log(
            title,
            log.lines().take(MOST_LINES).chain(more.as_deref()).collect::<Vec<_>>().join("\n"),
        ))
    };
    [("Typical", Pick::Median), ("Worst", worst)].into_iter().map(example).collect()
}

/// Writes a row for each of the first `count` trajectories of each plan, a batch at a time.
pub fn stream_trajectories(results: &Results, count: u64, folder: &mut Folder) -> Result<()> {
    let scenario: &Scenario = &results.scenario;
    let game = &scenario.game;
    let apart = |name: String| if name == "plan" || name == "run" { name + "[]" } else { name };
    let names: Vec<String> =
        results.columns.iter().map(|&column| apart(game.column_path(column))).collect();
    let header: Vec<&str> =
        ["plan", "run"].into_iter().chain(names.iter().map(String::as_str)).collect();
    for (index, plan) in scenario.plans.iter().enumerate() {
        for batch in Stream::new(plan, &results.columns, scenario.seed, count.min(scenario.runs))? {
            let (first, columns) = batch?;
            let of_lane = |lane: usize| {
                row![plan.name.written(), first + lane as u64 + 1]
                    .into_iter()
                    .chain(columns.iter().map(|column| Field::from(column[lane])))
                    .collect()
            };
            let frame = frames::frame(&header, (0..columns[0].len()).map(of_lane))?;
            folder.add(TRAJECTORIES_FILE, &csv::bytes(&frame, index == 0 && first == 0)?)?;
        }
    }
    Ok(())
}
