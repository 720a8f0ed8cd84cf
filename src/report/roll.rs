//! The report of `respite roll`.

use serde_json::{Value, json};

use super::Report;
use super::chart::{Axis, Chart, Ink, Mark, Panel, round_step};
use super::page::{Entry, Page, Table};
use super::words::to_places;
use crate::analysis::frames::{self, row};
use crate::language::diagnostic::Result;
use crate::model::game::{Game, Unit};
use crate::study::roll::Odds;

pub const TABLES: [&str; 1] = ["roll.csv"];
pub const PICTURES: [&str; 2] = ["roll.png", super::PAGE_FILE];
const MOST_ROWS: f64 = 120.0;
/// More rolls than this in one table would not fit a terminal.
const ABREAST: usize = 2;

/// The results from `low` to `high`, with each roll's chances of them, at least and at most.
struct Band {
    low: i64,
    high: i64,
    chances: Vec<[f64; 3]>,
}

pub fn report(game: &Game, rolls: &[Odds]) -> Result<Report> {
    let summary = |odds: &Odds| {
        let spread = &odds.distribution;
        let (mean, sd) = (to_places(spread.mean, 4), to_places(spread.sd, 4));
        format!(
            "{}: mean {mean}, sd {sd}, median {}, from {} to {}.",
            odds.expression,
            spread.percentile(0.5),
            spread.min,
            spread.max
        )
    };
    let (bands, is_trimmed) = bands(rolls);
    let basis = if is_trimmed {
        "Exact odds. The rarest results at each end, under 0.001% in all, are left out of the table."
    } else {
        "Exact odds."
    };
    let mut page = Page {
        finding: rolls.iter().map(summary).collect(),
        basis: basis.into(),
        ..Page::default()
    };
    page.add("", [chart(game, rolls, &bands, page.finding.join(" ")).into()]);
    let tables = (0..rolls.len()).step_by(ABREAST).map(|first| table(rolls, first, &bands).into());
    page.add_brief("Odds", tables);
    let rows = rolls.iter().flat_map(|odds| {
        odds.distribution.odds().into_iter().map(|(value, [exactly, at_least, at_most])| {
            row![odds.expression.as_str(), value, exactly, at_least, at_most]
        })
    });
    let frame = frames::frame(&["expression", "value", "exactly", "at_least", "at_most"], rows)?;
    let of = |Odds { expression, distribution: it }: &Odds| json!({ "expression": expression, "mean": it.mean, "sd": it.sd, "min": it.min, "max": it.max });
    Ok(Report {
        page,
        json: json!({ "rolls": rolls.iter().map(of).collect::<Value>() }),
        frames: vec![(TABLES[0], frame)],
        texts: Vec::new(),
    })
}

/// A row for each result or, where there are too many, for each round span of the likely ones.
fn bands(rolls: &[Odds]) -> (Vec<Band>, bool) {
    let all: Vec<Vec<(i32, [f64; 3])>> =
        rolls.iter().map(|odds| odds.distribution.odds()).collect();
    let results = |least: f64| -> std::collections::BTreeSet<i64> {
        all.iter()
            .flatten()
            .filter(|(_, [_, at_least, at_most])| at_least.min(*at_most) >= least)
            .map(|(value, _)| i64::from(*value))
            .collect()
    };
    let every = results(0.0);
    let shown = if every.len() as f64 > MOST_ROWS { results(1e-5) } else { every.clone() };
    let span = shown.last().zip(shown.first()).map_or(0, |(last, first)| last - first);
    let width =
        if shown.len() as f64 > MOST_ROWS { round_step(span as f64 / 50.0) as i64 } else { 1 };
    let mut lows: Vec<i64> = shown.iter().map(|value| value.div_euclid(width) * width).collect();
    lows.dedup();
    let band = |low: i64| {
        let of_roll = |odds: &Vec<(i32, [f64; 3])>| {
            let [first, end] = [low, low + width]
                .map(|edge| odds.partition_point(|(value, _)| i64::from(*value) < edge));
            [
                odds[first..end].iter().map(|(_, chances)| chances[0]).sum(),
                odds.get(first).map_or(0.0, |(_, chances)| chances[1]),
                odds[..end].last().map_or(0.0, |(_, chances)| chances[2]),
            ]
        };
        Band { low, high: low + width - 1, chances: all.iter().map(of_roll).collect() }
    };
    (lows.into_iter().map(band).collect(), shown.len() < every.len())
}

fn chance(share: f64) -> Entry {
    let text = match 100.0 * share {
        0.0 => "0".to_owned(),
        percent if percent < 0.005 => "<0.01%".to_owned(),
        percent if percent > 99.995 && share < 1.0 - 1e-13 => ">99.99%".to_owned(),
        percent => format!("{percent:.2}%"),
    };
    Entry::figure(text, share)
}

fn table(rolls: &[Odds], first: usize, bands: &[Band]) -> Table {
    let shown = first..rolls.len().min(first + ABREAST);
    let tallest =
        bands.iter().flat_map(|band| &band.chances).map(|chances| chances[0]).fold(0.0, f64::max);
    let longest = if rolls.len() == 1 { 40.0 } else { 14.0 };
    let of_band = |band: &Band| {
        let result = if band.low == band.high {
            band.low.to_string()
        } else {
            format!("{} to {}", band.low, band.high)
        };
        let of_roll = |chances: &[f64; 3]| {
            chances
                .map(chance)
                .into_iter()
                .chain(["█".repeat((longest * chances[0] / tallest).round() as usize).into()])
        };
        [Entry::figure(result, band.low as f64)]
            .into_iter()
            .chain(band.chances[shown.clone()].iter().flat_map(of_roll))
            .collect()
    };
    let header = rolls[shown.clone()]
        .iter()
        .flat_map(|odds| ["exactly", "at least", "at most", &odds.expression]);
    Table::new(["result"].into_iter().chain(header), bands.iter().map(of_band))
}

fn chart(game: &Game, rolls: &[Odds], bands: &[Band], title: String) -> Chart {
    let x = Axis::new(
        "result".into(),
        game,
        &Unit::Plain,
        bands.iter().flat_map(|band| [band.low as f64 - 0.5, band.high as f64 + 0.5]),
    )
    .whole();
    let (mut bars, mut lines) = (Vec::new(), Vec::new());
    for index in 0..rolls.len() {
        let edge = |band: &Band, place: usize| {
            band.low as f64 - 0.5
                + (band.high - band.low + 1) as f64
                    * (0.08 + 0.84 * place as f64 / rolls.len() as f64)
        };
        let bar = |band: &Band| Mark::Block {
            from: (edge(band, index), 0.0),
            to: (edge(band, index + 1), band.chances[index][0]),
            ink: Ink::of_plan(index),
        };
        bars.extend(bands.iter().filter(|band| band.chances[index][0] > 0.0).map(bar));
        lines.push(Mark::plan_line(
            bands.iter().map(|band| (band.low as f64, band.chances[index][1])).collect(),
            index,
        ));
    }
    let panel = |name: &str, which: usize, marks| {
        let heights =
            bands.iter().flat_map(|band| &band.chances).map(|chances| chances[which]).chain([0.0]);
        Panel {
            title: String::new(),
            x: x.clone(),
            y: Axis::new(name.into(), game, &Unit::Chance, heights),
            marks,
        }
    };
    let panels = vec![panel("exactly", 0, bars), panel("at least", 1, lines)];
    Chart::new(PICTURES[0], TABLES[0], title, "Exact odds of each result.".into(), panels)
        .with_plans(rolls.iter().map(|odds| odds.expression.as_str()))
}
