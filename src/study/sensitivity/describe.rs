//! The answer of `respite sensitivity`.

use serde::Serialize;

use super::measure::{End, Guess, Sensitivity};
use crate::analysis::advice::standing::Standing;
use crate::analysis::stats::interval::Interval;
use crate::answer::cautions::{beside, cautions};
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::sheet::{Field, Sheet, row};
use crate::answer::words::{self, between, column_name, signed};
use crate::answer::{Answer, Products, premises, standing};
use crate::language::text::listing;
use crate::model::game::ids::ColumnId;

pub const PRODUCTS: Products =
    Products { command: "sensitivity", tables: &["sensitivity.csv"], charts: &["sensitivity"] };

#[derive(Serialize)]
pub struct Facts {
    consequences: Vec<String>,
}

pub fn answer(study: &Sensitivity) -> Answer<Facts> {
    let (results, scenario) = (&study.base.results, &study.base.results.scenario);
    let consequences: Vec<String> = study
        .guesses
        .iter()
        .flat_map(|guess| guess.ends.iter().filter_map(|end| consequence(study, guess, end)))
        .collect();
    let basis = format!(
        "Each guess is moved alone, on the same dice. {}",
        words::basis(scenario, results.runs())
    );
    let mut page = Page { finding: finding(study), basis, ..premises::page_of(scenario) };
    page.add_brief("What would change", [Item::List(consequences.clone())]);
    page.add("How far each guess moves the results", [tornado(study, &page.finding[0]).into()]);
    page.add_brief("The guesses, by how far they move any plan", [table(study).into()]);
    page.add("The plans as they stand", standing::plans(&study.base, &[]));
    premises::add_premises(&mut page, scenario);
    let ends =
        study.guesses.iter().flat_map(|guess| guess.ends.iter().map(move |end| (guess, end)));
    let cells =
        || results.cells().filter(|cell| scenario.game.columns[cell.column].member.is_none());
    let rows = ends.flat_map(|(guess, end)| {
        cells().map(move |cell| {
            let difference = study.difference(end, cell);
            let status = end.standing.status(cell.plan).map(|status| status.name());
            let metric = scenario.game.metric_of(cell.column).name.text();
            row![
                guess.name.as_str(),
                Field::exact(end.value),
                results.plan_name(cell.plan),
                metric,
                end.standing.results.of(cell).mean,
                difference.value,
                status,
                difference.low,
                difference.high
            ]
        })
    });
    let header =
        ["param", "value", "plan", "metric", "mean", "difference", "status", "ci_low", "ci_high"];
    let sheet = Sheet::new(PRODUCTS.tables[0], header, rows).printed_as("sensitivity");
    Answer::new(page, Facts { consequences }, vec![sheet], &scenario.game)
}

fn consequence(study: &Sensitivity, guess: &Guess, end: &End) -> Option<String> {
    let moves = study.frontier_moves(end).into_iter().map(|(plan, joins, is_sure)| {
        let verb = match (joins, is_sure) {
            (true, true) => "joins",
            (false, true) => "leaves",
            (true, false) => "may join",
            (false, false) => "may leave",
        };
        format!("{} {verb} the frontier", study.base.results.plan_name(plan))
    });
    let verdicts = study
        .base
        .judgements
        .iter()
        .zip(&end.standing.judgements)
        .filter(|(was, is)| was.verdict != is.verdict);
    let verdicts = verdicts.map(|(was, is)| {
        format!("\"{}\" goes from {} to {}", is.text, was.verdict.name(), is.verdict.name())
    });
    let is_hopeless = |standing: &Standing| standing.recommended().is_empty();
    let ruin = (is_hopeless(&end.standing) && !is_hopeless(&study.base))
        .then(|| "no plan works".to_owned());
    let parts: Vec<String> = ruin.into_iter().chain(moves).chain(verdicts).collect();
    let usual = cautions(&study.base, None);
    let new = cautions(&end.standing, None)
        .into_iter()
        .filter(|it| usual.iter().all(|old| old.topic != it.topic));
    let new: String = new.map(|caution| format!(" {}", caution.text)).collect();
    (!parts.is_empty())
        .then(|| format!("With {} = {}, {}.{new}", guess.name, end.text, listing(&parts)))
}

fn finding(study: &Sensitivity) -> Vec<String> {
    let names = |wanted: &dyn Fn(&Guess) -> bool| {
        let guesses = study.guesses.iter().filter(|guess| wanted(guess));
        guesses.map(|guess| guess.name.as_str()).collect::<Vec<_>>()
    };
    let decisive =
        names(&|guess| guess.ends.iter().any(|end| consequence(study, guess, end).is_some()));
    let mut sentences = vec![match decisive.len() {
        0 => "No guess, moved alone over its range, changes the frontier or a verdict.".to_owned(),
        count => format!(
            "{count} of {} can change the frontier or a verdict: {}.",
            if study.guesses.len() == 1 {
                "1 guess".into()
            } else {
                format!("{} guesses", study.guesses.len())
            },
            listing(&decisive)
        ),
    }];
    sentences.extend(
        study
            .guesses
            .first()
            .filter(|guess| guess.swing > 0.0)
            .map(|guess| format!("The one that moves the figures most is {}.", guess.name)),
    );
    for (lead, names) in [
        ("These move no plan's cost or effect", names(&|guess| guess.swing == 0.0)),
        (
            "These have no range, and were not moved",
            study.without_range.iter().map(String::as_str).collect(),
        ),
    ] {
        sentences.extend((!names.is_empty()).then(|| format!("{lead}: {}.", listing(&names))));
    }
    sentences.extend(beside(&study.base));
    sentences
}

/// The guesses that move anything or, if none does, all of them.
fn moving(study: &Sensitivity) -> impl Iterator<Item = &Guess> {
    study.guesses.iter().filter(|guess| guess.swing > 0.0 || study.guesses[0].swing == 0.0)
}

fn table(study: &Sensitivity) -> Table {
    let (results, game) = (&study.base.results, &study.base.results.scenario.game);
    let columns = game.compared_columns();
    let of_guess = |guess: &Guess| {
        let swing = |&column: &ColumnId| {
            let cell = study.most_moved(guess, column);
            let [low, high] = guess.ends.each_ref().map(|end| study.difference(end, cell));
            let show = |change: Interval| {
                if change.margin() < 0.1 * change.value.abs() {
                    signed(game, column, change.value)
                } else {
                    between(change, |size| signed(game, column, size))
                }
            };
            let text = if low.value == 0.0 && high.value == 0.0 {
                "no change".to_owned()
            } else {
                format!("{} / {} ({})", show(low), show(high), results.plan_name(cell.plan))
            };
            TableCell::figure(text, low.value.abs().max(high.value.abs()))
        };
        [
            guess.name.as_str().into(),
            format!("{} / {}", guess.ends[0].text, guess.ends[1].text).into(),
        ]
        .into_iter()
        .chain(columns.iter().map(swing))
        .collect()
    };
    Table::new(
        ["param".to_owned(), "low / high".to_owned()]
            .into_iter()
            .chain(columns.iter().map(|&column| column_name(game, column))),
        moving(study).map(of_guess),
    )
}

fn tornado(study: &Sensitivity, finding: &str) -> Chart {
    const ENDS: [(&str, Ink); 2] =
        [("at the low end", Ink(176, 182, 193)), ("at the high end", Ink(62, 69, 84))];
    let game = &study.base.results.scenario.game;
    let panel = |column: ColumnId| {
        let (mut marks, mut sizes) = (Vec::new(), vec![0.0]);
        for (row, guess) in moving(study).enumerate() {
            for (index, (end, (_, ink))) in guess.ends.iter().zip(ENDS).enumerate() {
                let size = study.difference(end, study.most_moved(guess, column)).value;
                let top = row as f64 - 0.36 + 0.36 * index as f64;
                let tip = format!("{} = {}: {}", guess.name, end.text, signed(game, column, size));
                marks.extend(Mark::bar((0.0, top), (size, top + 0.36), ink, tip));
                sizes.push(size);
            }
        }
        let x = Axis {
            title: format!("change in {}", column_name(game, column)),
            ..Axis::of_column(game, column, sizes)
        };
        Panel::untitled(x, Axis::of_rows(moving(study).map(|guess| guess.name.clone())), marks)
    };
    let subtitle = "Each guess at the two ends of its range, for the plan that it moves most.";
    let panels = game.compared_columns().into_iter().map(panel).collect();
    let chart = PRODUCTS.chart(finding, subtitle, panels);
    let legend = ENDS.map(|(name, ink)| (name.to_owned(), ink));
    chart.with_rows(moving(study).count(), 44).with_legend(legend.into())
}
