//! The sheets of `respite run`, and its record.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::measure::Run;
use super::streams;
use super::time_axis::TimeAxis;
use crate::analysis::advice::standing::Standing;
use crate::analysis::audit::ledger::Ledger;
use crate::analysis::ranking::frontier::Frontier;
use crate::analysis::results::{Cell, Results};
use crate::answer::sheet::{Field, Sheet, apart, row, yes_or_no};
use crate::answer::summary::{best_and_tied, ends, named, summary_of};
use crate::answer::{premises, setbacks};
use crate::language::diagnostic::Result;
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{ById, PlanId};
use crate::model::game::tree::LabelKind;
use crate::model::read::keys::FORMAT;
use crate::model::scenario::Scenario;
use crate::study::play::Stream;

pub const TRAJECTORIES_FILE: &str = "trajectories.csv";

pub fn all(run: &Run, best: Option<&[PlanId]>) -> Vec<Sheet> {
    let (standing, results) = (&run.standing, &run.standing.results);
    let game = &results.scenario.game;
    let mut sheets = vec![
        summary_of(results, results.cells()),
        plans(results),
        effectiveness(standing, best),
        differences(results),
        picks(results),
        streams::distribution(results),
        streams::over_time(run, "timeline.csv", "day", TimeAxis::days(game)),
    ];
    if game.is_campaign() {
        sheets.push(streams::over_time(run, "cycles.csv", "cycle", TimeAxis::cycles(game)));
    }
    if run.audited.is_some() {
        let [rules, money] = [rules, money].map(|sheet| sheet(results, run.ledgers(), run.audited));
        sheets.extend([rules, streams::ledger(run), money]);
    }
    sheets
}

/// A row for each plan, and a column for each of the party's means.
fn plans(results: &Results) -> Sheet {
    let game = &results.scenario.game;
    let columns = || game.columns.keys().filter(|&column| game.columns[column].member.is_none());
    let metrics = columns().map(|column| apart(game.column_path(column), &["plan"], "[]"));
    let of_plan = |plan| {
        let means = columns().map(|column| Field::from(results.mean(plan, column)));
        [results.plan_name(plan).into()].into_iter().chain(means).collect()
    };
    let header = ["plan".to_owned()].into_iter().chain(metrics);
    Sheet::new("plans.csv", header, results.plans().map(of_plan))
}

fn picks(results: &Results) -> Sheet {
    let mut rows = Vec::new();
    for (plan, ledger) in results.ledgers.iter_enumerated() {
        let plan = results.plan_name(plan);
        let choices = results.scenario.game.choices.iter().zip(&ledger.picks);
        for (choice, uptakes) in choices.filter(|(choice, _)| choice.kind != ChoiceKind::Trait) {
            rows.extend(choice.options.iter().zip(uptakes).map(|(option, uptake)| {
                row![plan, choice.name.text(), option.name.text(), uptake.picked, uptake.played]
            }));
        }
    }
    Sheet::new("picks.csv", ["plan", "choice", "option", "picked", "played"], rows)
}

fn differences(results: &Results) -> Sheet {
    let against_first = |cell: Cell| {
        let mut fields = [named(results, cell), ends(results.against_first(cell))].concat();
        fields.insert(1, results.plan_name(PlanId(0)).into());
        fields
    };
    let header = ["plan", "versus", "metric", "member", "difference", "ci_low", "ci_high"];
    Sheet::new(
        "differences.csv",
        header,
        results.cells().filter(|cell| cell.plan > PlanId(0)).map(against_first),
    )
}

fn effectiveness(standing: &Standing, best: Option<&[PlanId]>) -> Sheet {
    let Standing { results, frontier, doubtful, .. } = standing;
    let of_plan = |frontier: &Frontier, plan: PlanId| {
        let (compare, upgrade) = (frontier.criteria.compare, frontier.upgrade_to(plan));
        let mut fields = row![
            results.plan_name(plan),
            results.mean(plan, compare.cost),
            results.mean(plan, compare.effect),
            frontier.ranking.statuses[plan].name()
        ];
        fields.extend(row![
            upgrade.map(|it| results.plan_name(it.from)),
            upgrade.map(|it| it.extra_cost),
            upgrade.map(|it| it.extra_effect)
        ]);
        fields.extend(upgrade.map_or_else(|| vec![Field::Blank; 3], |upgrade| ends(upgrade.price)));
        fields.extend(row![
            yes_or_no(!doubtful.contains(&plan)),
            setbacks::reason(results, &frontier.ranking, plan),
        ]);
        fields.extend(best_and_tied(best, plan));
        fields
    };
    let header = [
        "plan",
        "cost",
        "effect",
        "status",
        "versus",
        "extra_cost",
        "extra_effect",
        "price",
        "price_low",
        "price_high",
        "settled",
        "reason",
        "best",
        "tied",
    ];
    Sheet::new(
        "effectiveness.csv",
        header,
        frontier
            .iter()
            .flat_map(|frontier| results.plans().map(move |plan| of_plan(frontier, plan))),
    )
    .printed_as("effectiveness")
}

fn rules(results: &Results, ledgers: &ById<PlanId, Ledger>, audited: Option<u64>) -> Sheet {
    let mut rows = Vec::new();
    for (plan, ledger) in ledgers.iter_enumerated() {
        let mut seen: FxHashMap<(&str, &str), usize> = FxHashMap::default();
        for count in &ledger.counts {
            let Some(rule) = count.rule.as_deref() else { continue };
            let label =
                if count.label.kind == LabelKind::Rule { "" } else { count.label.text.as_str() };
            let repeats = seen.entry((rule, label)).or_default();
            *repeats += 1;
            let label =
                if *repeats == 1 { label.to_owned() } else { format!("{label} ({repeats})") };
            // A spreadsheet reads a bare `1-2` as a date.
            let worded =
                if label.is_empty() { "the whole rule".into() } else { format!("row {label}") };
            rows.push(row![results.plan_name(plan), rule, label, count.times, audited, worded]);
        }
    }
    Sheet::new("rules.csv", ["plan", "rule", "row", "times", "runs", "label"], rows)
}

fn money(results: &Results, ledgers: &ById<PlanId, Ledger>, audited: Option<u64>) -> Sheet {
    let game = &results.scenario.game;
    let mut rows = Vec::new();
    for (plan, ledger) in ledgers.iter_enumerated() {
        for share in &ledger.shares {
            let [choice, option] = share.offer.map_or([""; 2], |offer| game.offer_names(offer));
            rows.push(row![
                results.plan_name(plan),
                share.rule.as_str(),
                game.value(share.value).name.text(),
                choice,
                option,
                share.gained,
                share.lost,
                audited
            ]);
        }
    }
    Sheet::new(
        "money.csv",
        ["plan", "rule", "value", "choice", "option", "gained", "lost", "runs"],
        rows,
    )
}

/// What `run.json` holds.
pub fn record(run: &Run) -> Value {
    let (results, scenario) = (&run.standing.results, &run.standing.results.scenario);
    let assumptions = premises::assumed(&scenario.game).map(|param| {
        let range = param.range.as_ref().map(|ends| ends.each_ref().map(|(_, number)| Field::exact(number.real())));
        json!({ "param": param.name.text(), "value": Field::exact(param.value.real()), "range": range, "assumed": param.assumed })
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

/// Hands over a row for each of the first `count` trajectories of each plan, a batch at a time.
pub fn trajectories(
    scenario: &Scenario,
    count: u64,
    mut take: impl FnMut(&Sheet) -> Result<()>,
) -> Result<()> {
    const OWN: [&str; 2] = ["plan", "run"];
    let (game, columns) = (&scenario.game, scenario.game.all_columns());
    let metrics = columns.iter().map(|&column| apart(game.column_path(column), &OWN, "[]"));
    let header: Vec<String> = OWN.map(String::from).into_iter().chain(metrics).collect();
    let estimators = game.estimators(&columns);
    for plan in &scenario.plans {
        for batch in Stream::new(plan, &columns, scenario.seed)?.batches(count.min(scenario.runs)) {
            let (first, results) = batch?;
            let of_lane = |lane: usize| {
                let figures = estimators
                    .iter()
                    .map(|estimator| estimator.figure(|place| results[place][lane].into()));
                let mut row = row![plan.name.written(), first + lane as u64 + 1];
                row.extend(figures.map(Field::exact));
                row
            };
            let rows = (0..results[0].len()).map(of_lane);
            take(&Sheet::new(TRAJECTORIES_FILE, &header, rows).in_coins_of(game))?;
        }
    }
    Ok(())
}
