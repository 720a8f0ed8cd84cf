//! A roll table as a grid, with each row's odds, and its gaps and overlaps.

use serde::Serialize;

use super::Reader;
use super::blocks::Steps;
use crate::answer::words::percent;
use crate::language::arithmetic::LARGEST;
use crate::language::span::{Span, results_and_label, table_key};
use crate::language::text::listing;
use crate::model::address::{Address, below};
use crate::model::edit::PathSegment;
use crate::model::game::outcomes::OutcomeSet;
use crate::model::merge::draft::Layer;
use crate::model::read::node::Node;
use crate::model::settings::prose;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rolls {
    path: Address,
    is_weighted: bool,
    rows: Vec<RollRow>,
    /// The results that no row has, each as a row's key would give them.
    gaps: Vec<String>,
    /// The results of a row to add.
    next: String,
    /// Whose odds they are, where that matters.
    note: String,
    /// The table's file, if it is in one.
    file: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RollRow {
    path: Address,
    /// Or its weight.
    results: String,
    label: String,
    odds: String,
    /// Such as "overlaps 3-4".
    fault: String,
    steps: Steps,
}

fn as_key(span: Span) -> String {
    span.printed().replace('–', "-")
}

impl Reader<'_> {
    pub(super) fn rolls(
        &self,
        block: &Node,
        table: &Node,
        layer: Layer,
        path: &[PathSegment],
    ) -> Rolls {
        let first = table.pairs().first().map(|(key, _)| &key.at);
        let first =
            first.or(table.items().first().and_then(|row| row.get("weight")).map(|it| &it.at));
        let rolls = Rolls {
            path: path.into(),
            is_weighted: block.get("roll").is_none(),
            rows: Vec::new(),
            gaps: Vec::new(),
            next: "1".into(),
            note: String::new(),
            file: first.and_then(|at| self.table_file(at)),
        };
        match block.get("roll") {
            Some(roll) => self.keyed(roll, table, layer, rolls),
            None => self.weighted(table, layer, rolls),
        }
    }

    fn keyed(&self, roll: &Node, table: &Node, layer: Layer, rolls: Rolls) -> Rolls {
        let keys = Vec::from_iter(table.pairs().iter().map(|(key, _)| table_key(&key.at).ok()));
        let taken = OutcomeSet::of(keys.iter().flatten().flatten().copied().collect());
        let free = Span::gaps(taken.0.iter().copied());
        let opened = self.opening.odds(&roll.at, layer);
        let share = |spans: &[Span]| {
            let shares = opened.as_ref()?.distribution.shares();
            let inside =
                shares.filter(|(value, _)| spans.iter().any(|it| it.contains(*value as i32)));
            Some(inside.map(|(_, share)| share).sum::<f64>())
        };
        let meet = |a: &[Span], b: &[Span]| {
            a.iter().any(|a| b.iter().any(|b| a.low <= b.high && b.low <= a.high))
        };
        let rows =
            table.pairs().iter().zip(&keys).enumerate().map(|(index, ((key, node), spans))| {
                let (path, (results, label)) =
                    (below(&rolls.path, key.written()), results_and_label(key.written()));
                let overlaps = |&other: &usize| {
                    other != index
                        && spans.as_ref().zip(keys[other].as_ref()).is_some_and(|(a, b)| meet(a, b))
                };
                let results_of =
                    |other: usize| results_and_label(table.pairs()[other].0.written()).0;
                let others = Vec::from_iter((0..keys.len()).filter(overlaps).map(results_of));
                let odds =
                    spans.as_ref().and_then(|it| share(if it.is_empty() { &free } else { it }));
                RollRow {
                    results: results.into(),
                    label: label.into(),
                    odds: odds.map_or(String::new(), |it| {
                        if it > 0.0 { percent(it.min(1.0)) } else { "never".into() }
                    }),
                    fault: if others.is_empty() {
                        String::new()
                    } else {
                        format!("overlaps {}", listing(&others))
                    },
                    steps: self.steps(Some(node), layer, &path),
                    path,
                }
            });
        let (low, high) = opened.as_ref().map_or((LARGEST, -LARGEST), |it| {
            (it.distribution.min as i32, it.distribution.max as i32)
        });
        let caveat = opened.as_ref().and_then(|it| it.caveat.as_ref());
        let is_fixed = opened.as_ref().is_some_and(|it| it.caveat.is_none());
        // A roll that turns on play may land between any two rows, whatever it does at the start.
        let gap = |gap: &Span| match gap.low > -LARGEST && gap.high < LARGEST && !is_fixed {
            true => Some(*gap),
            false => Some(Span { low: gap.low.max(low), high: gap.high.min(high) })
                .filter(|it| share(&[*it]) > Some(0.0)),
        };
        let has_otherwise = keys.iter().flatten().any(Vec::is_empty);
        let gaps =
            Vec::from_iter(free.iter().filter(|_| !has_otherwise).filter_map(gap).map(as_key));
        let above = free.iter().rfind(|it| it.low > -LARGEST).or(free.first());
        let above = above.map(|it| if it.low > -LARGEST { it.low } else { it.high.min(1) });
        Rolls {
            rows: rows.collect(),
            next: gaps.first().cloned().unwrap_or(above.unwrap_or(0).to_string()),
            gaps,
            note: caveat.map_or(String::new(), |it| format!("The odds are those {it}.")),
            ..rolls
        }
    }

    fn weighted(&self, table: &Node, layer: Layer, rolls: Rolls) -> Rolls {
        let weight = |row: &Node| prose(row.get("weight"));
        let total: f64 =
            table.items().iter().filter_map(|row| weight(row).parse::<f64>().ok()).sum();
        let rows = table.items().iter().enumerate().map(|(index, row)| {
            let path = below(&rolls.path, PathSegment::Index(index));
            RollRow {
                odds: weight(row).parse::<f64>().map_or(weight(row), |it| percent(it / total)),
                results: weight(row),
                label: prose(row.get("label")),
                fault: String::new(),
                steps: self.steps(row.get("do"), layer, &below(&path, "do")),
                path,
            }
        });
        Rolls { rows: rows.collect(), next: if total > 0.0 { "1" } else { "0%" }.into(), ..rolls }
    }
}
