//! Results as polars frames, with the columns that the CSV files promise.

use polars::prelude::{Column, DataFrame, PolarsError};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::books::Books;
use super::change::Changes;
use super::distribution::Snapshot;
use super::frontier::Frontier;
use super::interval::Interval;
use super::results::{Cell, Results};
use crate::language::diagnostic::{Error, Result};
use crate::model::tree::LabelKind;

pub fn failed(error: PolarsError) -> Error {
    Error::new(format!("cannot build a table: {error}"))
}

/// One cell of a frame. An empty text and a number that is not finite are left blank.
#[derive(Clone, Debug)]
pub enum Field<'a> {
    Text(std::borrow::Cow<'a, str>),
    Whole(i64),
    Real(f64),
    Blank,
}

impl Field<'_> {
    pub fn into_owned(self) -> Field<'static> {
        match self {
            Field::Text(text) => Field::Text(text.into_owned().into()),
            Field::Whole(number) => Field::Whole(number),
            Field::Real(number) => Field::Real(number),
            Field::Blank => Field::Blank,
        }
    }
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(text: &'a str) -> Self {
        Field::Text(text.into())
    }
}

impl From<String> for Field<'_> {
    fn from(text: String) -> Self {
        Field::Text(text.into())
    }
}

impl From<f64> for Field<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Field::Real(number + 0.0) } else { Field::Blank }
    }
}

impl From<i32> for Field<'_> {
    fn from(number: i32) -> Self {
        Field::Whole(number.into())
    }
}

impl From<u64> for Field<'_> {
    fn from(number: u64) -> Self {
        Field::Whole(number as i64)
    }
}

impl<'a, T: Into<Field<'a>>> From<Option<T>> for Field<'a> {
    fn from(field: Option<T>) -> Self {
        field.map_or(Field::Blank, Into::into)
    }
}

/// A row of fields from values of mixed types.
macro_rules! row {
    ($($field:expr),* $(,)?) => { vec![$($crate::analysis::frames::Field::from($field)),*] };
}
pub(crate) use row;

/// `header` names the columns. Each takes the type of its first field that is not blank.
pub fn frame<'a>(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<Field<'a>>>,
) -> Result<DataFrame> {
    let rows: Vec<Vec<Field>> = rows.into_iter().collect();
    let column = |(index, name): (usize, &&str)| {
        let (name, fields) = ((*name).into(), rows.iter().map(|row| &row[index]));
        match fields.clone().find(|field| !matches!(field, Field::Blank)) {
            Some(Field::Text(_)) => Column::new(
                name,
                fields
                    .map(|field| {
                        if let Field::Text(text) = field {
                            Some(&**text).filter(|text| !text.is_empty())
                        } else {
                            None
                        }
                    })
                    .collect::<Vec<_>>(),
            ),
            Some(Field::Whole(_)) => Column::new(
                name,
                fields
                    .map(
                        |field| if let Field::Whole(number) = field { Some(*number) } else { None },
                    )
                    .collect::<Vec<_>>(),
            ),
            _ => Column::new(
                name,
                fields
                    .map(|field| if let Field::Real(number) = field { Some(*number) } else { None })
                    .collect::<Vec<_>>(),
            ),
        }
    };
    DataFrame::new(rows.len(), header.par_iter().enumerate().map(column).collect()).map_err(failed)
}

/// `plan`, `metric` and `member`.
fn names(results: &Results, cell: Cell) -> [&str; 3] {
    let game = &results.scenario.game;
    [
        results.plan_name(cell.plan),
        game.metric_of(cell.column).name.text(),
        game.member_name(game.columns[cell.column].member),
    ]
}

fn named(results: &Results, cell: Cell) -> Vec<Field<'_>> {
    names(results, cell).map(Field::from).into()
}

fn ends<'a>(interval: Interval) -> Vec<Field<'a>> {
    row![interval.value, interval.low, interval.high]
}

pub const SUMMARY: [&str; 17] = [
    "plan",
    "metric",
    "member",
    "unit",
    "runs",
    "mean",
    "sd",
    "ci_low",
    "ci_high",
    "min",
    "p5",
    "p25",
    "p50",
    "p75",
    "p95",
    "max",
    "bin_width",
];

pub fn summary_row(results: &Results, cell: Cell) -> Vec<Field<'_>> {
    let (spread, interval) = (results.of(cell), results.interval(cell));
    let unit = results.scenario.game.metric_of(cell.column).unit.name();
    let mut fields = named(results, cell);
    fields.extend(row![
        unit,
        results.runs(),
        spread.mean,
        spread.sd,
        interval.low,
        interval.high,
        spread.min
    ]);
    fields.extend([0.05, 0.25, 0.5, 0.75, 0.95].map(|share| spread.percentile(share).into()));
    fields.extend(row![spread.max, u64::from(spread.bin_width)]);
    fields
}

pub fn summary(results: &Results) -> Result<DataFrame> {
    frame(&SUMMARY, results.cells().map(|cell| summary_row(results, cell)))
}

pub fn distribution(results: &Results) -> Result<DataFrame> {
    let of_cell = |cell| {
        let spread = results.of(cell);
        let [plan, metric, member] = names(results, cell);
        spread.shares().map(move |(value, share)| {
            row![plan, metric, member, value, share, u64::from(spread.bin_width)]
        })
    };
    frame(
        &["plan", "metric", "member", "value", "share", "bin_width"],
        results.cells().flat_map(of_cell),
    )
}

pub fn differences(results: &Results) -> Result<DataFrame> {
    let against_first = |cell: Cell| {
        let paired = results.difference(cell, results, Cell { plan: 0, ..cell });
        let mut fields = [
            named(results, cell),
            ends(results.confidence.around(paired.mean, paired.variance_of_mean)),
        ]
        .concat();
        fields.insert(1, results.plan_name(0).into());
        fields
    };
    let header = ["plan", "versus", "metric", "member", "difference", "ci_low", "ci_high"];
    frame(&header, results.cells().filter(|cell| cell.plan > 0).map(against_first))
}

/// `reason` says in words why a plan has its status.
pub fn effectiveness(
    results: &Results,
    frontier: Option<&Frontier>,
    doubtful: &[usize],
    reason: impl Fn(usize) -> String,
) -> Result<DataFrame> {
    let of_plan = |frontier: &Frontier, plan: usize| {
        let (compare, upgrade) = (frontier.terms.compare, frontier.upgrade_to(plan));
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
        fields.extend(row![if doubtful.contains(&plan) { "no" } else { "yes" }, reason(plan)]);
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
    ];
    frame(
        &header,
        frontier
            .into_iter()
            .flat_map(|frontier| results.plans().map(move |plan| of_plan(frontier, plan))),
    )
}

/// For one plan, each day's snapshots by column. It stops once every trajectory has ended.
#[derive(Clone, Debug, Default)]
pub struct Timeline(pub Vec<Vec<Option<Snapshot>>>);

impl Timeline {
    pub fn at(&self, day: u32, column: usize) -> Option<Snapshot> {
        self.0.get(day as usize).or(self.0.last())?[column]
    }
}

pub fn timeline(
    results: &Results,
    timelines: &[Timeline],
    audited: Option<u64>,
) -> Result<DataFrame> {
    let of_day = move |cell: Cell, day: u32| {
        let Snapshot { mean, percentiles: [p5, p50, p95] } =
            timelines[cell.plan].at(day, cell.column)?;
        let [plan, metric, member] = names(results, cell);
        Some(row![plan, metric, member, u64::from(day), mean, p5, p50, p95, audited])
    };
    let rows = results
        .cells()
        .flat_map(|cell| (0..=results.scenario.game.days).filter_map(move |day| of_day(cell, day)));
    frame(&["plan", "metric", "member", "day", "mean", "p5", "p50", "p95", "runs"], rows)
}

pub fn rules(results: &Results, books: &[Books], audited: Option<u64>) -> Result<DataFrame> {
    let mut rows = Vec::new();
    for (plan, books) in books.iter().enumerate() {
        let mut seen: FxHashMap<(&str, &str), usize> = FxHashMap::default();
        for count in &books.counts {
            let Some(rule) = count.rule.as_deref() else { continue };
            let label =
                if count.label.kind == LabelKind::Rule { "" } else { count.label.text.as_str() };
            let repeats = seen.entry((rule, label)).or_default();
            *repeats += 1;
            let label =
                if *repeats == 1 { label.to_owned() } else { format!("{label} ({repeats})") };
            rows.push(row![results.plan_name(plan), rule, label, count.times, audited]);
        }
    }
    frame(&["plan", "rule", "row", "times", "runs"], rows)
}

pub fn ledger(results: &Results, books: &[Books], audited: Option<u64>) -> Result<DataFrame> {
    let game = &results.scenario.game;
    let entries = books
        .iter()
        .enumerate()
        .flat_map(|(plan, books)| books.ledger.iter().map(move |entry| (plan, entry)));
    let rows = entries.map(|(plan, entry)| {
        row![
            results.plan_name(plan),
            entry.rule.as_str(),
            game.value(entry.value).name.text(),
            game.member_name(entry.member),
            entry.gained,
            entry.lost,
            audited
        ]
    });
    frame(&["plan", "rule", "value", "member", "gained", "lost", "runs"], rows)
}

pub fn changes(changes: &Changes) -> Result<DataFrame> {
    let (old, new) = (&changes.old, &changes.new);
    let both = changes.changes.iter().map(|change| {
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
    frame(&header, both.chain(removed).chain(added))
}
