//! The answer of `respite diff`, and the parts of it that `check` and `--watch` share.

use serde::Serialize;

use super::finding::{choices, finding};
use super::measure::Diff;
use crate::analysis::advice::change::{Change, Changes, Movement, matching_plans};
use crate::analysis::ranking::frontier::Status;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::Interval;
use crate::answer::cautions::add_cautions;
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::intents::{self, Judged};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::parties::Gist;
use crate::answer::sheet::{Field, Sheet, row};
use crate::answer::summary::{ends, named};
use crate::answer::words::{amount, between, column_name, counted, signed};
use crate::answer::{Answer, Products, premises, standing};
use crate::model::game::{Game, Unit};
use crate::model::inputs::Edit;

pub const PRODUCTS: Products = Products {
    command: "diff",
    tables: &["diff.csv", "diff-best.csv", "diff-options.csv"],
    charts: &["diff"],
};
const MOST_SHOWN: usize = 20;

#[derive(Serialize)]
pub struct Facts {
    inputs: Vec<Edit>,
    frontier_moves: Vec<FrontierMove>,
    intents: Vec<Judged>,
}

/// A plan that joined or left the frontier, with its two statuses.
#[derive(Serialize)]
struct FrontierMove {
    plan: String,
    old: &'static str,
    new: &'static str,
}

pub fn answer(diff: &Diff) -> Answer<Facts> {
    let scenario = &diff.new.results.scenario;
    let mut page = premises::page_of(scenario);
    add_findings(&mut page, diff);
    page.add("The changes against their tolerance", [chart(diff).into()]);
    let all_moved: Vec<&Change> = moved(&diff.changes).collect();
    page.add(
        "Everything that moved",
        (all_moved.len() > MOST_SHOWN).then(|| table(&diff.changes, all_moved.into_iter()).into()),
    );
    page.add("The plans before", standing::plans(&diff.old, &[]));
    page.add("The plans after", standing::plans(&diff.new, &[]));
    premises::add_premises(&mut page, scenario);
    let sheet = sheet(&diff.changes, |_| true).printed_as("diff");
    let gist = Some(Gist::of_intents(&diff.new));
    Answer { gist, ..Answer::new(page, facts(diff), vec![sheet], &diff.changes.new.scenario.game) }
}

/// The changes, without the intents that a run has shown.
pub fn changes_alone(title: &str, diff: &Diff) -> Page {
    // A game that is being built from nothing has no figure to compare with.
    if diff.changes.changes.is_empty() {
        return Page { title: title.into(), ..Page::default() };
    }
    let mut page = Page {
        title: title.into(),
        finding: finding(diff),
        choices: choices(diff),
        ..Page::default()
    };
    add_changes(&mut page, diff);
    page
}

pub fn add_findings(page: &mut Page, diff: &Diff) {
    page.finding = finding(diff);
    add_cautions(page, &diff.new, "");
    (page.choices, page.basis) = (choices(diff), basis(diff));
    page.add_brief("Intents", [intents::table(&diff.new.results, &diff.new.judgements).into()]);
    add_changes(page, diff);
}

fn basis(diff: &Diff) -> String {
    let (results, compared) = (&diff.new.results, diff.changes.changes.len());
    let runs = counted(results.runs().unwrap_or(0), "run");
    format!(
        "Each plan played {runs} before and after, on the same dice, with seed {}. The ranges hold for all {compared} comparisons together, at 95%.",
        results.scenario.seed
    )
}

pub fn facts(diff: &Diff) -> Facts {
    let results = &diff.new.results;
    let plans = matching_plans(&diff.old.results.scenario, &results.scenario);
    let moves = plans.filter_map(|(before, after)| {
        let (old, new) = (diff.old.status(before)?, diff.new.status(after)?);
        let has_moved = (old == Status::Frontier) != (new == Status::Frontier);
        let plan = results.plan_name(after).into();
        has_moved.then(|| FrontierMove { plan, old: old.name(), new: new.name() })
    });
    Facts {
        inputs: diff.edits.clone(),
        frontier_moves: moves.collect(),
        intents: intents::judged(results, &diff.new.judgements),
    }
}

/// The changes that are `shown`, and every result that is on one side only.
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

/// What changed in cost or effect comes first, and the rest by verdict and size.
fn moved(changes: &Changes) -> impl Iterator<Item = &Change> {
    let compared = changes.new.scenario.game.compared_columns();
    let mut all: Vec<&Change> =
        changes.changes.iter().filter(|it| it.movement != Movement::Same).collect();
    all.sort_by_key(|it| (it.movement, !compared.contains(&it.new.column)));
    all.into_iter()
}

fn difference(game: &Game, change: &Change) -> String {
    between(change.difference, |size| signed(game, change.new.column, size))
}

fn subject(results: &Results, cell: Cell) -> String {
    format!(
        "{}: {}",
        results.plan_name(cell.plan),
        column_name(&results.scenario.game, cell.column)
    )
}

/// The chief changes, and the inputs that differ.
fn add_changes(page: &mut Page, diff: &Diff) {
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
    let more = moved(&diff.changes).count().saturating_sub(MOST_SHOWN);
    let rest = (more > 0).then(|| Item::Text(format!("… and {}.", counted(more, "other change"))));
    page.add_brief(
        "Changes, with cost and effect first",
        [table(&diff.changes, moved(&diff.changes).take(MOST_SHOWN)).into()]
            .into_iter()
            .chain(rest),
    );
    page.add_brief(
        "Inputs that differ",
        [if edits.rows.is_empty() { Item::Text("None.".into()) } else { edits.into() }],
    );
}

fn table<'a>(changes: &Changes, shown: impl Iterator<Item = &'a Change>) -> Table {
    let (old, new, game) = (&changes.old, &changes.new, &changes.new.scenario.game);
    let row = |change: &Change| {
        let column = change.new.column;
        let [was, is] = [(old, change.old), (new, change.new)].map(|(results, cell)| {
            let mean = results.of(cell).mean;
            TableCell::figure(amount(&results.scenario.game, cell.column, mean), mean)
        });
        let difference = TableCell::figure(difference(game, change), change.difference.value);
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
        let is_compared = |change: &&Change| game.compared_columns().contains(&change.new.column);
        shown.extend(changes.changes.iter().filter(is_compared).take(MOST_SHOWN));
    }
    let (mut marks, mut ends) = (Vec::new(), vec![0.0]);
    for (row, change) in shown.iter().enumerate() {
        let larger = changes.old.of(change.old).mean.abs().max(new.of(change.new).mean.abs());
        let scale = if new.is_chance(change.new.column) || larger == 0.0 { 1.0 } else { larger };
        let (y, ink) = (row as f64, Ink::of_plan(change.new.plan));
        let Interval { value, low, high } = change.difference;
        let [value, low, high, tolerance] =
            [value, low, high, change.tolerance].map(|figure| figure / scale);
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
        let tip = difference(game, change);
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
    let panel = Panel::untitled(x, Axis::of_rows(names), marks);
    PRODUCTS.chart(&finding(diff)[0], subtitle, vec![panel]).with_rows(shown.len(), 32)
}
