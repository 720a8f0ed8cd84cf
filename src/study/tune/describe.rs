//! The answer of `respite tune`.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Value, json};

use super::measure::Tuning;
use crate::analysis::judging::verdict::Verdict;
use crate::answer::cautions::beside;
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::finding::given_worth;
use crate::answer::page::{Item, Page};
use crate::answer::sheet::row;
use crate::answer::words::counted;
use crate::answer::{Answer, Products, intents, premises};
use crate::language::diagnostic::Result;
use crate::language::text::grouped;
use crate::model::game::intent::Claim;
use crate::model::read::yaml;
use crate::study::grid::show::{cell, cells, sheet_by_point};

pub const PRODUCTS: Products =
    Products { command: "tune", tables: &["tune.csv"], charts: &["tune"] };
const VERDICTS: [(Verdict, Ink); 3] = [
    (Verdict::Holds, Ink(0, 114, 178)),
    (Verdict::Unclear, Ink(230, 159, 0)),
    (Verdict::Fails, Ink(214, 218, 225)),
];

#[derive(Serialize)]
pub struct Facts {
    pub works: bool,
    ranges: Vec<String>,
    #[serde(flatten)]
    chosen: Chosen,
}

/// Each varied path with its value.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Chosen {
    Set(Value),
    NearestMiss(Value),
}

pub fn answer(tuning: &Tuning) -> Result<Answer<Facts>> {
    let (grid, scenario) = (&tuning.grid, &tuning.grid.scenario);
    let played = || tuning.trials.iter().map(|trial| trial.runs);
    let [fewest, most] = [played().min(), played().max()].map(|runs| grouped(runs.unwrap_or(0)));
    let times = match fewest == most {
        true => format!("{most} times"),
        false => {
            format!(
                "{fewest} to {most} times, with more runs for the values named and where the verdict stayed unclear"
            )
        }
    };
    let basis = format!(
        "{} on the same dice, each played {times}. Seed {}.",
        counted(grid.points().len(), "value"),
        scenario.seed
    );
    let mut page = Page { finding: finding(tuning), basis, ..premises::page_of(scenario) };
    let set = grid.settings(tuning.chosen).map(|(axis, setting)| {
        let text = setting.text.text();
        (axis.path.written(), text.parse::<i32>().map_or(text.into(), Value::from))
    });
    let (set, ranges): (Value, _) = (set.collect(), ranges(tuning, Verdict::Holds));
    if grid.axes.len() > 1 {
        page.add_brief("Every range that works", [Item::List(ranges.clone())]);
    }
    if tuning.works() {
        let lines = yaml::write(&json!({ "set": set }))?;
        let code = Item::Code("Lines for the scenario".into(), lines.trim_end().into());
        page.add_brief("The working value nearest to today's", [code]);
    }
    let at = &tuning.at_chosen;
    page.add_brief(
        &format!("The intents at {}", grid.describe(tuning.chosen)),
        [intents::table(&at.results, &at.judgements).into()],
    );
    page.add("Where the intents hold", chart(tuning, &page.finding[0]).map(Item::from));
    premises::add_premises(&mut page, scenario);
    let rows = tuning.trials.iter().enumerate().flat_map(|(point, trial)| {
        tuning.intents.iter().zip(&trial.verdicts).map(move |(intent, verdict)| {
            (point, row![intent.at.text(), verdict.name(), trial.runs])
        })
    });
    let chosen = if tuning.works() { Chosen::Set(set) } else { Chosen::NearestMiss(set) };
    let sheet = sheet_by_point(grid, PRODUCTS.tables[0], &["intent", "verdict", "runs"], rows);
    Ok(Answer::new(
        page,
        Facts { works: tuning.works(), ranges, chosen },
        vec![sheet.printed_as("tune")],
        &grid.scenario.game,
    ))
}

/// Each range of values that has this verdict, in words.
fn ranges(tuning: &Tuning, verdict: Verdict) -> Vec<String> {
    tuning.stretches(verdict).iter().map(|stretch| describe(tuning, stretch)).collect()
}

/// "from £1 to £1 16p", after the values of any other axes.
fn describe(tuning: &Tuning, stretch: &RangeInclusive<usize>) -> String {
    let grid = &tuning.grid;
    let ends = grid.settings(*stretch.start()).zip(grid.settings(*stretch.end()));
    let parts = ends.map(|((axis, first), (_, last))| {
        match (axis.path.written(), first.text.text(), last.text.text()) {
            (path, first, last) if first == last => format!("{path} is {first}"),
            (path, ..) if axis.is_list => {
                let tried = stretch.clone().filter_map(|point| grid.settings(point).last());
                let tried: Vec<&str> = tried.map(|(_, setting)| setting.text.text()).collect();
                format!("{path} is {}", tried.join(" or "))
            }
            (path, first, last) => format!("{path} is from {first} to {last}"),
        }
    });
    parts.collect::<Vec<_>>().join(" and ")
}

fn finding(tuning: &Tuning) -> Vec<String> {
    let (grid, scenario) = (&tuning.grid, &tuning.grid.scenario);
    let spans = |verdict| ranges(tuning, verdict).join(", or ");
    let count = |verdict| tuning.trials.iter().filter(|trial| trial.verdict() == verdict).count();
    let wanted = match &tuning.intents[..] {
        [only] => match only.claim {
            Claim::Best { plan, worth } => format!(
                "{}, {} is the best buy",
                given_worth(&scenario.game, worth),
                scenario.plans[plan].name.written()
            ),
            _ => format!("The intent {} holds", only.at.text()),
        },
        all => format!("All {} intents hold", all.len()),
    };
    let mut sentences = vec![match (tuning.works(), grid.axes.len()) {
        (true, 1) => format!("{wanted} when {}.", spans(Verdict::Holds)),
        (true, _) => format!(
            "{wanted} at {} of the {} tried.",
            count(Verdict::Holds),
            counted(grid.points().len(), "point")
        ),
        (false, _) => format!(
            "No value tried is shown to meet the intents. The nearest miss is {}.",
            grid.describe(tuning.chosen)
        ),
    }];
    let holds_at = |point: usize| tuning.trials[point].verdict() == Verdict::Holds;
    if let [axis] = &grid.axes[..]
        && let [first, _, .., last] = &axis.settings[..]
        && axis.is_numeric()
    {
        let ends =
            [("below", first, holds_at(0)), ("above", last, holds_at(axis.settings.len() - 1))];
        let open = ends
            .iter()
            .filter(|(side, end, holds)| *holds && (*side, end.number) != ("below", Some(0.0)));
        let open: Vec<String> =
            open.map(|(side, end, _)| format!("{side} {}", end.text.text())).collect();
        if !open.is_empty() {
            sentences.push(format!("Nothing {} was tried, so more may work.", open.join(" or ")));
        }
    }
    if tuning.works() && grid.axes.last().is_some_and(|axis| axis.skips_values()) {
        sentences.push("The values between its steps were not tried.".into());
    }
    match count(Verdict::Unclear) {
        0 => {}
        _ if grid.axes.len() == 1 => {
            sentences.push(format!("It is too close to call when {}.", spans(Verdict::Unclear)))
        }
        unclear => {
            sentences.push(format!("It is too close to call at {}.", counted(unclear, "point")))
        }
    }
    let there = grid.describe(tuning.chosen);
    sentences.extend(beside(&tuning.at_chosen).iter().map(|text| format!("{text} (At {there}.)")));
    sentences
}

fn chart(tuning: &Tuning, finding: &str) -> Option<Chart> {
    let grid = &tuning.grid;
    let ink = |verdict| {
        VERDICTS.iter().find(|(known, _)| *known == verdict).map_or(Ink::GRID, |(_, ink)| *ink)
    };
    let (y, marks, rows) = match &grid.axes[..] {
        [_] => {
            let blocks = tuning.trials.iter().enumerate().flat_map(|(point, trial)| {
                let block = move |(row, &verdict): (usize, &Verdict)| {
                    let (x, y) = (point as f64, row as f64);
                    let tip = format!("{}: {}", grid.describe(point), verdict.name());
                    Mark::bar((x - 0.5, y - 0.3), (x + 0.5, y + 0.3), ink(verdict), tip)
                };
                trial.verdicts.iter().enumerate().flat_map(block)
            });
            (
                Axis::of_rows(tuning.intents.iter().map(|intent| intent.at.text().to_owned())),
                blocks.collect(),
                tuning.intents.len(),
            )
        }
        [_, second] => {
            let blocks = tuning.trials.iter().enumerate().flat_map(|(point, trial)| {
                cell(grid, point, (ink(trial.verdict()), trial.verdict().name().into()))
            });
            (cells(second), blocks.collect(), 9)
        }
        _ => return None,
    };
    let panel = Panel::untitled(cells(&grid.axes[0]), y, marks);
    let chart = PRODUCTS.chart(finding, "The verdict at each value tried.", vec![panel]);
    let legend = VERDICTS.map(|(verdict, ink)| (verdict.name().to_owned(), ink));
    Some(chart.with_rows(rows, 64).with_legend(legend.into()))
}
