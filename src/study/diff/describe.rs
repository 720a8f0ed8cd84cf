//! The answer of `respite diff`, and the parts of it that `check` and `--watch` share.

use serde::Serialize;

use super::measure::Diff;
use crate::analysis::change::{Change, Changes, Movement};
use crate::analysis::frontier::Status;
use crate::analysis::results::{Cell, Results};
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::intents::{self, Judged};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::sheet::{Field, Sheet, row};
use crate::answer::summary::{ends, named};
use crate::answer::words::{self, amount, between, column_name, counted, signed};
use crate::answer::{Answer, Products, premises, standing};
use crate::language::text::listing;
use crate::model::game::Unit;
use crate::model::inputs::Edit;

pub const PRODUCTS: Products = Products { tables: &["diff.csv"], charts: &["diff"] };
const MOST_SHOWN: usize = 20;

#[derive(Serialize)]
pub struct Facts {
    inputs: Vec<Edit>,
    frontier_moves: Vec<Move>,
    intents: Vec<Judged>,
}

#[derive(Serialize)]
struct Move {
    plan: String,
    old: &'static str,
    new: &'static str,
}

pub fn answer(diff: &Diff) -> Answer<Facts> {
    let scenario = &diff.new.results.scenario;
    let mut page =
        Page { finding: finding(diff), basis: basis(diff), ..premises::page_of(scenario) };
    add_changes(&mut page, diff);
    page.add_brief("Intents", [intents::table(&diff.new.results, &diff.new.judgements).into()]);
    page.add("The changes against their tolerance", [chart(diff).into()]);
    let all_moved: Vec<&Change> = moved(&diff.changes).collect();
    page.add(
        "Everything that moved",
        (all_moved.len() > MOST_SHOWN).then(|| table(&diff.changes, all_moved.into_iter()).into()),
    );
    page.add("The plans before", [standing::plans(&diff.old, &[]).into()]);
    page.add("The plans after", [standing::plans(&diff.new, &[]).into()]);
    premises::add_premises(&mut page, scenario);
    let sheet = sheet(&diff.changes, |_| true).printed_as("diff");
    Answer::new(page, facts(diff), vec![sheet])
}

/// What `--watch` adds to a run: the changes, without the intents that the run has shown.
pub fn since_last_run(diff: &Diff) -> Page {
    let mut page =
        Page { title: "Since the last run".into(), finding: finding(diff), ..Page::default() };
    add_changes(&mut page, diff);
    page
}

pub fn basis(diff: &Diff) -> String {
    let (results, compared) = (&diff.new.results, diff.changes.changes.len());
    let runs = counted(results.runs().unwrap_or(0), "trajectory");
    format!(
        "Each plan played {runs} before and after, on the same dice, with seed {}. The ranges hold for all {compared} comparisons together, at 95%.",
        results.scenario.seed
    )
}

pub fn facts(diff: &Diff) -> Facts {
    let results = &diff.new.results;
    let moves = diff.changes.frontier_moves.iter().map(|(plan, old, new)| Move {
        plan: results.plan_name(*plan).into(),
        old: old.name(),
        new: new.name(),
    });
    Facts {
        inputs: diff.edits.clone(),
        frontier_moves: moves.collect(),
        intents: intents::judged(results, &diff.new.judgements),
    }
}

/// What is on one side only is always `shown`.
pub fn sheet(changes: &Changes, shown: fn(Movement) -> bool) -> Sheet {
    let (old, new) = (&changes.old, &changes.new);
    let both = changes.changes.iter().filter(|change| shown(change.movement)).map(|change| {
        let means = row![old.of(change.old).mean, new.of(change.new).mean];
        [
            named(new, change.new),
            means,
            ends(change.difference),
            row![change.movement.name(), change.tolerance],
        ]
        .concat()
    });
    let alone = |results, cell: &Cell, means: [Option<f64>; 2], verdict: &'static str| {
        [
            named(results, *cell),
            row![means[0], means[1]],
            vec![Field::Blank; 3],
            row![verdict, None::<f64>],
        ]
        .concat()
    };
    let removed = changes
        .only_old
        .iter()
        .map(|cell| alone(old, cell, [Some(old.of(*cell).mean), None], "removed"));
    let added = changes
        .only_new
        .iter()
        .map(|cell| alone(new, cell, [None, Some(new.of(*cell).mean)], "added"));
    let header = [
        "plan",
        "metric",
        "member",
        "old",
        "new",
        "difference",
        "ci_low",
        "ci_high",
        "verdict",
        "tolerance",
    ];
    Sheet::new(PRODUCTS.tables[0], header, both.chain(removed).chain(added))
}

fn moved(changes: &Changes) -> impl Iterator<Item = &Change> {
    changes.changes.iter().filter(|change| change.movement != Movement::Same)
}

fn subject(results: &Results, cell: Cell) -> String {
    format!(
        "{}: {}",
        results.plan_name(cell.plan),
        column_name(&results.scenario.game, cell.column)
    )
}

pub fn finding(diff: &Diff) -> Vec<String> {
    let Changes { old, new, changes, .. } = &diff.changes;
    let [changed, unclear, minor] = [Movement::Changed, Movement::Unclear, Movement::Minor]
        .map(|movement| diff.changes.count(movement));
    let compared = new.scenario.game.compared_columns();
    let clear = || changes.iter().filter(|change| change.movement == Movement::Changed);
    let headline = match clear()
        .find(|change| compared.contains(&change.new.column))
        .or(clear().next())
    {
        Some(change) => {
            let [was, is] = [(old, change.old), (new, change.new)].map(|(results, cell)| {
                amount(&results.scenario.game, cell.column, results.of(cell).mean)
            });
            let name = column_name(&new.scenario.game, change.new.column);
            format!(
                "{} changed. For {}, {name} goes from {was} to {is}.",
                counted(changed, "figure"),
                new.plan_name(change.new.plan)
            )
        }
        None if changes.is_empty() => {
            "The two have no plan and metric in common, so nothing can be compared.".to_owned()
        }
        None if unclear > 0 => format!(
            "Nothing clearly changed, but {} may have moved beyond the tolerance: play more runs to be sure.",
            counted(unclear, "figure")
        ),
        None if minor > 0 => format!(
            "Nothing moved beyond its tolerance; {} moved a little.",
            counted(minor, "figure")
        ),
        None => "Nothing changed: every trajectory played gives the same results.".to_owned(),
    };
    let moves = diff.changes.frontier_moves.iter().map(|&(plan, _, now)| {
        let was_doubtful =
            diff.old.doubtful.iter().any(|&other| old.plan_name(other) == new.plan_name(plan));
        let doubt = if was_doubtful || diff.new.doubtful.contains(&plan) {
            ", though luck could change that"
        } else {
            ""
        };
        format!(
            "{} {} the frontier{doubt}.",
            words::capitalised(new.plan_name(plan)),
            if now == Status::Frontier { "joined" } else { "left" }
        )
    });
    let sides =
        [("before", old, &diff.changes.only_old, new), ("after", new, &diff.changes.only_new, old)];
    let alone = sides.into_iter().filter(|(_, _, cells, _)| !cells.is_empty()).map(
        |(when, own, cells, other)| {
            format!(
                "Found only {when}, and so not compared: {}.",
                listing(&lone_parts(own, cells, other))
            )
        },
    );
    [headline].into_iter().chain(moves).chain(alone).chain(renaming(diff)).collect()
}

/// Dice are keyed by name, so a rename alone moves figures a little.
fn renaming(diff: &Diff) -> Option<String> {
    let is_renamed = |gone: &&Edit| {
        gone.new.is_none()
            && diff.edits.iter().any(|come| come.old.is_none() && come.new == gone.old)
    };
    let renamed = diff.edits.iter().find(is_renamed)?;
    (diff.changes.count(Movement::Unclear) > 0).then(|| {
        format!(
            "If {} was only renamed, it now rolls other dice, and that alone blurs the comparison.",
            renamed.path
        )
    })
}

/// The plans, members and metrics behind cells that the other side lacks.
fn lone_parts(own: &Results, cells: &[Cell], other: &Results) -> Vec<String> {
    let (game, others) = (&own.scenario.game, &other.scenario);
    let part = |cell: &Cell| {
        let (plan, member) = (
            &own.scenario.plans[cell.plan].name,
            game.columns[cell.column].member.map(|id| &game.members[id.0]),
        );
        match member
            .filter(|member| others.game.members.iter().all(|other| other.key != member.key))
        {
            _ if others.plans.iter().all(|other| other.name.folded != plan.folded) => {
                format!("the plan {}", plan.written())
            }
            Some(member) => format!("the member {}", member.text()),
            None => format!("the metric {}", game.metric_of(cell.column).name.text()),
        }
    };
    cells.iter().map(part).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

/// The inputs that differ, and the largest changes.
pub fn add_changes(page: &mut Page, diff: &Diff) {
    let shown = |text: &Option<String>| match text.as_deref() {
        None | Some("") => TableCell::from("(none)"),
        Some(text) if text.len() > 200 => {
            format!("{}…", &text[..text.floor_char_boundary(200)]).into()
        }
        Some(text) => text.into(),
    };
    let edits = Table::new(
        ["input", "before", "after"],
        diff.edits
            .iter()
            .map(|edit| vec![edit.path.as_str().into(), shown(&edit.old), shown(&edit.new)]),
    );
    page.add_brief(
        "Inputs that differ",
        [if edits.rows.is_empty() { Item::Text("None.".into()) } else { edits.into() }],
    );
    let more = moved(&diff.changes).count().saturating_sub(MOST_SHOWN);
    let rest =
        (more > 0).then(|| Item::Text(format!("… and {}.", counted(more, "smaller change"))));
    page.add_brief(
        "Changes, the largest first",
        [table(&diff.changes, moved(&diff.changes).take(MOST_SHOWN)).into()]
            .into_iter()
            .chain(rest),
    );
}

fn table<'a>(changes: &Changes, shown: impl Iterator<Item = &'a Change>) -> Table {
    let (old, new, game) = (&changes.old, &changes.new, &changes.new.scenario.game);
    let row = |change: &Change| {
        let column = change.new.column;
        let [was, is] = [(old, change.old), (new, change.new)].map(|(results, cell)| {
            TableCell::figure(
                amount(&results.scenario.game, cell.column, results.of(cell).mean),
                results.of(cell).mean,
            )
        });
        let difference = TableCell::figure(
            between(change.difference, |size| signed(game, column, size)),
            change.difference.value,
        );
        vec![
            new.plan_name(change.new.plan).into(),
            column_name(game, column).into(),
            was,
            is,
            difference,
            change.movement.name().into(),
        ]
    };
    Table::new(["plan", "metric", "before", "after", "change", "verdict"], shown.map(row))
}

fn chart(diff: &Diff) -> Chart {
    let (changes, new) = (&diff.changes, &diff.new.results);
    let game = &new.scenario.game;
    let mut shown: Vec<&Change> = moved(changes).take(MOST_SHOWN).collect();
    if shown.is_empty() {
        shown.extend(
            changes
                .changes
                .iter()
                .filter(|change| game.compared_columns().contains(&change.new.column))
                .take(MOST_SHOWN),
        );
    }
    let (mut marks, mut ends) = (Vec::new(), vec![0.0]);
    for (row, change) in shown.iter().enumerate() {
        let larger = changes.old.of(change.old).mean.abs().max(new.of(change.new).mean.abs());
        let scale = if new.is_chance(change.new.column) || larger == 0.0 { 1.0 } else { larger };
        let (y, ink) = (row as f64, Ink::of_plan(change.new.plan));
        let [value, low, high, tolerance] = [
            change.difference.value,
            change.difference.low,
            change.difference.high,
            change.tolerance,
        ]
        .map(|figure| figure / scale);
        marks.push(Mark::Block {
            from: (-tolerance, y - 0.4),
            to: (tolerance, y + 0.4),
            ink: Ink::QUIET.faded(0.7),
        });
        marks.extend([
            Mark::line(vec![(low, y), (high, y)], ink),
            Mark::Dot {
                at: (value, y),
                ink,
                is_hollow: change.movement != Movement::Changed,
                label: None,
            },
        ]);
        let tip = between(change.difference, |size| signed(game, change.new.column, size));
        marks.push(Mark::Tip {
            from: (f64::MIN, y - 0.5),
            to: (f64::MAX, y + 0.5),
            text: format!("{}: {tip}", subject(new, change.new)),
        });
        ends.extend([low, high, value, tolerance.min(1.0), -tolerance.min(1.0)]);
    }
    let names = shown.iter().map(|change| {
        format!(
            "{} ({})",
            subject(new, change.new),
            signed(game, change.new.column, change.difference.value)
        )
    });
    let x = Axis::new(
        "change, as a share of the larger average (a chance, in points)".into(),
        game,
        &Unit::Chance,
        ends,
    );
    let subtitle = "A filled dot has changed. Its line is the range that luck allows, and the grey band is the tolerance.";
    let panel = Panel { title: String::new(), x, y: Axis::of_rows(names), marks };
    Chart::new(
        PRODUCTS.charts[0],
        PRODUCTS.tables[0],
        finding(diff).swap_remove(0),
        subtitle.into(),
        vec![panel],
    )
    .with_rows(shown.len(), 32)
}
