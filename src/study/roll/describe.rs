//! The answer of `respite roll`.

use serde::Serialize;

use super::bands::{Band, bands};
use super::measure::Odds;
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::page::{Page, Table, TableCell};
use crate::answer::sheet::{Sheet, row};
use crate::answer::words::to_places;
use crate::answer::{Answer, Products};
use crate::model::game::{Game, Unit};

pub const PRODUCTS: Products =
    Products { command: "roll", tables: &["roll.csv"], charts: &["roll"] };
/// More rolls than this in one table would not fit a terminal.
const ABREAST: usize = 2;

#[derive(Serialize)]
pub struct Facts {
    rolls: Vec<Roll>,
}

#[derive(Serialize)]
struct Roll {
    expression: String,
    mean: f64,
    sd: f64,
    min: i32,
    max: i32,
}

pub fn answer(game: &Game, rolls: &[Odds]) -> Answer<Facts> {
    let summary = |odds: &Odds| {
        let spread = &odds.distribution;
        match (odds.is_condition, spread.min == spread.max) {
            (true, _) => {
                format!("{} is true {} of the time.", odds.expression, likelihood(spread.mean))
            }
            (false, true) => format!("{} is always {}.", odds.expression, spread.min),
            (false, false) => format!(
                "{} gives {} to {}, and {} on average.{}",
                odds.expression,
                spread.min,
                spread.max,
                figure(spread.mean),
                usual_range(odds)
            ),
        }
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
    page.add_brief("Odds", tables.filter(|_| rolls.iter().any(|odds| !odds.is_condition)));
    let rows = rolls.iter().flat_map(|odds| {
        odds.distribution.odds().into_iter().map(|(value, [exactly, at_least, at_most])| {
            row![odds.expression.as_str(), value, exactly, at_least, at_most]
        })
    });
    let header = ["expression", "value", "exactly", "at_least", "at_most"];
    let of = |Odds { expression, distribution: it, .. }: &Odds| Roll {
        expression: expression.clone(),
        mean: it.mean,
        sd: it.sd,
        min: it.reading(it.min),
        max: it.reading(it.max),
    };
    let sheet = Sheet::new(PRODUCTS.tables[0], header, rows).printed_as("odds");
    Answer::new(page, Facts { rolls: rolls.iter().map(of).collect() }, vec![sheet], game)
}

/// The results from the first quartile to the third, unless those are all that there are.
fn usual_range(Odds { distribution: spread, .. }: &Odds) -> String {
    match [0.25, 0.75].map(|share| spread.percentile(share)) {
        ends if ends == [spread.min, spread.max] => String::new(),
        [low, high] if low == high => format!(" At least half of all rolls are {low}."),
        [low, high] => format!(" At least half of all rolls are from {low} to {high}."),
    }
}

/// Enough places to show four figures of a small number, and never fewer than four.
fn places(number: f64) -> usize {
    (3.0 - number.abs().log10().floor()).clamp(4.0, 12.0) as usize
}

fn figure(number: f64) -> String {
    to_places(number, places(number))
}

/// A chance with no idle zeros.
fn likelihood(share: f64) -> String {
    match share {
        0.0001..=0.9999 | 0.0 | 1.0 => {
            format!("{}%", to_places(100.0 * share, if share < 0.01 { 3 } else { 2 }))
        }
        _ => chance(share).text,
    }
}

fn chance(share: f64) -> TableCell {
    let text = match 100.0 * share {
        0.0 => "0".to_owned(),
        percent if percent < 1e-6 => format!("{percent:.3e}%"),
        percent if percent < 0.01 => format!("{percent:.*}%", places(percent)),
        percent if percent > 99.99995 && share < 1.0 - 1e-13 => ">99.9999%".to_owned(),
        percent => format!("{percent:.4}%"),
    };
    TableCell::figure(text, share)
}

fn table(rolls: &[Odds], first: usize, bands: &[Band]) -> Table {
    let shown = first..rolls.len().min(first + ABREAST);
    let tallest =
        bands.iter().flat_map(|band| &band.chances).map(|chances| chances[0]).fold(0.0, f64::max);
    let longest = if rolls.len() == 1 { 40.0 } else { 14.0 };
    let of_band = |band: &Band| {
        let of_roll = |chances: &[f64; 3]| {
            chances
                .map(chance)
                .into_iter()
                .chain(["█".repeat((longest * chances[0] / tallest).round() as usize).into()])
        };
        [TableCell::figure(band.name(), band.low as f64)]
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
            ink: Ink::nth(index),
        };
        bars.extend(bands.iter().filter(|band| band.chances[index][0] > 0.0).map(bar));
        lines.push(Mark::line(
            bands.iter().map(|band| (band.low as f64, band.chances[index][1])).collect(),
            Ink::nth(index),
        ));
    }
    let panel = |name: &str, which: usize, mut marks: Vec<Mark>| {
        let middles: Vec<f64> =
            bands.iter().map(|band| (band.low + band.high) as f64 / 2.0).collect();
        marks.extend(Mark::strips(&middles, |place| {
            let chances = rolls.iter().zip(&bands[place].chances);
            let chances = chances
                .map(|(odds, it)| format!("{}: {}", odds.expression, chance(it[which]).text));
            [format!("{name} {}", bands[place].name())].into_iter().chain(chances).collect()
        }));
        let heights =
            bands.iter().flat_map(|band| &band.chances).map(|chances| chances[which]).chain([0.0]);
        Panel::untitled(x.clone(), Axis::new(name.into(), game, &Unit::Chance, heights), marks)
    };
    let panels = vec![panel("exactly", 0, bars), panel("at least", 1, lines)];
    PRODUCTS
        .chart(&title, "Exact odds of each result.", panels)
        .with_plans(rolls.iter().map(|odds| odds.expression.as_str()))
}
