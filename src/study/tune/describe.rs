//! The answer of `respite tune`.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Value, json};

use super::measure::{Tuning, counted_intents};
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::verdict::Verdict;
use crate::answer::cautions::add_cautions;
use crate::answer::chart::{Axis, Chart, Mark, Panel};
use crate::answer::claims::intent_in_words;
use crate::answer::intents::{verdict_ink, verdict_legend};
use crate::answer::names::{all_named, named};
use crate::answer::page::{Item, Page};
use crate::answer::parties::PartyAnswer;
use crate::answer::sheet::row;
use crate::answer::words::{capitalised, counted, uncapitalised};
use crate::answer::{Answer, Products, intents, premises};
use crate::language::diagnostic::{Result, map_all};
use crate::language::text::grouped;
use crate::model::read::yaml;
use crate::study::grid::points;
use crate::study::grid::show::{cell, cells, sheet_by_point};

pub const PRODUCTS: Products =
    Products { command: "tune", tables: &["tune.csv"], charts: &["tune"] };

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

/// The answer for all the parties together, which holds the answer for `each`.
pub fn joint_answer(joint: &Tuning, each: &[Tuning]) -> Result<Answer<Facts>> {
    let parties = map_all(each, |own| Ok(PartyAnswer::new(&own.grid.scenario, answer(own)?)))?;
    let mut answer = answer(joint)?;
    let alone = parties.iter().map(|it| {
        format!("For {}: {}", named(&it.party), uncapitalised(&it.answer.page.finding[0]))
    });
    answer.page.add_brief("Each party alone", [Item::List(alone.collect())]);
    Ok(Answer { parties, ..answer })
}

/// Names the party of one of the tuning's standings, if it has several.
fn for_party(tuning: &Tuning, at: &Standing) -> String {
    let name =
        at.results.scenario.party_name().filter(|_| !tuning.grid.scenario.parties.is_empty());
    name.map_or(String::new(), |name| format!(", for {}", named(name)))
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
    for at in &tuning.at_chosen {
        add_cautions(
            &mut page,
            at,
            &format!("where {}{}", grid.describe(tuning.chosen), for_party(tuning, at)),
        );
    }
    let set = grid.settings(tuning.chosen).map(|(axis, setting)| {
        let text = setting.text.text();
        (axis.path.written(), text.parse::<i32>().map_or(text.into(), Value::from))
    });
    let set: Value = set.collect();
    if grid.axes.len() > 1 {
        let all = ranges(tuning, Verdict::Holds, &|axis| grid.name_of(axis));
        page.add_brief("Every range that works", [Item::List(all)]);
    }
    if tuning.works() {
        let lines = yaml::write(&json!({ "set": set }))?;
        let code = Item::Code("Lines for the scenario".into(), lines.trim_end().into());
        page.add_brief("The working value nearest to today's", [code]);
    }
    for at in &tuning.at_chosen {
        page.add_brief(
            &format!("The intents where {}{}", grid.describe(tuning.chosen), for_party(tuning, at)),
            [intents::table(&at.results, &at.judgements).into()],
        );
    }
    page.add("Where the intents hold", chart(tuning, &page.finding[0]).map(Item::from));
    if scenario.parties.is_empty() {
        premises::add_premises(&mut page, scenario);
    }
    let rows = tuning.trials.iter().enumerate().flat_map(|(point, trial)| {
        tuning.intents.iter().zip(&trial.verdicts).map(move |(intent, verdict)| {
            (point, row![intent.at.text(), verdict.name(), trial.runs])
        })
    });
    let chosen = if tuning.works() { Chosen::Set(set) } else { Chosen::NearestMiss(set) };
    let sheet = sheet_by_point(grid, PRODUCTS.tables[0], &["intent", "verdict", "runs"], rows);
    Ok(Answer::new(
        page,
        Facts {
            works: tuning.works(),
            ranges: ranges(tuning, Verdict::Holds, &|axis| axis.path.written().into()),
            chosen,
        },
        vec![sheet.printed_as("tune")],
        &grid.scenario.game,
    ))
}

/// Scripts are given an axis's path, and people its words.
type AxisName<'a> = &'a dyn Fn(&points::Axis) -> String;

/// Each range of values that has this verdict, in words.
fn ranges(tuning: &Tuning, verdict: Verdict, name: AxisName) -> Vec<String> {
    tuning.stretches(verdict).iter().map(|stretch| describe(tuning, stretch, name)).collect()
}

/// "from £1 to £1 16p", after the values of any other axes.
fn describe(tuning: &Tuning, stretch: &RangeInclusive<usize>, name: AxisName) -> String {
    let grid = &tuning.grid;
    let ends = grid.settings(*stretch.start()).zip(grid.settings(*stretch.end()));
    let parts = ends.map(|((axis, first), (_, last))| {
        match (name(axis), first.text.text(), last.text.text()) {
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
    let spans = |verdict| ranges(tuning, verdict, &|axis| grid.name_of(axis)).join(", or ");
    let count = |verdict| tuning.trials.iter().filter(|trial| trial.verdict() == verdict).count();
    let places = counted_intents(scenario, &tuning.intents);
    let is_joint = !scenario.parties.is_empty();
    let wanted = match places[..] {
        [only] => capitalised(&intent_in_words(scenario, &tuning.intents[only])) + ",",
        _ => format!("All {} intents hold", places.len()),
    };
    let mut sentences = vec![match (tuning.works(), grid.axes.len()) {
        (true, 1) => format!("{wanted} as long as {}.", spans(Verdict::Holds)),
        (true, _) => format!(
            "{wanted} at {} of the {} tried.",
            count(Verdict::Holds),
            counted(grid.points().len(), "point")
        ),
        (false, _) => format!(
            "No value tried is shown to meet the intents. The nearest miss is where {}.",
            grid.describe(tuning.chosen)
        ),
    }];
    if is_joint {
        let names = tuning.at_chosen.iter().filter_map(|at| at.results.scenario.party_name());
        let names = all_named(names);
        sentences[0] = format!("For {names} together: {}", uncapitalised(&sentences[0]));
    }
    if places.len() < tuning.intents.len() {
        sentences
            .push("What needs only some party is not counted, since another may meet it.".into());
    }
    for axis in grid.axes.iter().filter(|axis| scenario.is_set_by_party(&axis.path.folded)) {
        let path = capitalised(&grid.name_of(axis));
        sentences
            .push(format!("{path} is also set under `parties`, and must be changed there too."));
    }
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
    sentences
}

fn chart(tuning: &Tuning, finding: &str) -> Option<Chart> {
    let grid = &tuning.grid;
    let (y, marks, rows) = match &grid.axes[..] {
        [_] => {
            let blocks = tuning.trials.iter().enumerate().flat_map(|(point, trial)| {
                let block = move |(row, &verdict): (usize, &Verdict)| {
                    let (x, y) = (point as f64, row as f64);
                    let tip = format!("Where {}: {}", grid.describe(point), verdict.name());
                    Mark::bar((x - 0.5, y - 0.3), (x + 0.5, y + 0.3), verdict_ink(verdict), tip)
                };
                trial.verdicts.iter().enumerate().flat_map(block)
            });
            (
                Axis::of_rows(tuning.intents.iter().map(|it| intent_in_words(&grid.scenario, it))),
                blocks.collect(),
                tuning.intents.len(),
            )
        }
        [_, second] => {
            let blocks = tuning.trials.iter().enumerate().flat_map(|(point, trial)| {
                cell(grid, point, (verdict_ink(trial.verdict()), trial.verdict().name().into()))
            });
            (cells(grid, second), blocks.collect(), 9)
        }
        _ => return None,
    };
    let panel = Panel::untitled(cells(grid, &grid.axes[0]), y, marks);
    let chart = PRODUCTS.chart(finding, "The verdict at each value tried.", vec![panel]);
    Some(chart.with_rows(rows, 64).with_legend(verdict_legend()))
}
