//! Groups one frame of runs after another, and keeps only each group's sums.

use std::collections::BTreeMap;

use polars::chunked_array::ops::arity::{binary_elementwise_values, unary_elementwise_values};
use polars::prelude::*;
use rayon::prelude::*;

use super::frame::{Frame, Layout, failed};
use super::{Breakdown, FEW, Group, Grouping, spans};
use crate::analysis::stats::distribution;
use crate::analysis::stats::interval::{Confidence, Interval};
use crate::language::diagnostic::Result;
use crate::model::game::Game;
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::ColumnId;

/// What is summed for each reading: itself, its square, and its product with any divisor.
const TERMS: usize = 3;

pub struct Totals<'a> {
    game: &'a Game,
    grouping: Grouping,
    layout: Layout<'a>,
    /// These two are set by the first frame. With one grouping column, all is in one band of the second.
    bands: [Bands; 2],
    /// Each reading is summed as its distance from this, so that the sums stay exact.
    origins: Vec<i32>,
    extremes: Vec<[i32; 2]>,
    cells: BTreeMap<[i32; 2], Cell>,
}

/// The highest value in each band but the last. None where each value is a band of its own.
#[derive(Default)]
struct Bands(Option<Vec<i32>>);

/// The runs that share a band in both columns.
#[derive(Clone)]
struct Cell {
    runs: u64,
    spans: [[i32; 2]; 2],
    sums: Float64Chunked,
}

fn covering(a: [i32; 2], b: [i32; 2]) -> [i32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn ends(results: &Int32Chunked) -> [i32; 2] {
    results.min_max().unwrap_or_default().into()
}

impl Bands {
    fn of(results: &Int32Chunked) -> PolarsResult<Self> {
        let groups = results.group_tuples(false, false)?.into_idx();
        let counts = groups
            .iter()
            .filter_map(|(first, rows)| Some((results.get(first as usize)?, rows.len() as u64)));
        let mut counts: Vec<(i32, u64)> = counts.collect();
        counts.sort_unstable();
        let tops = spans(&counts).into_iter().rev().skip(1).rev().map(|[_, top]| top);
        Ok(Bands((counts.len() > FEW).then(|| tops.collect())))
    }

    fn of_value(&self, value: i32) -> i32 {
        self.0.as_ref().map_or(value, |tops| tops.iter().filter(|&&top| top < value).count() as i32)
    }
}

impl Cell {
    fn merged(self, other: &Cell) -> Cell {
        Cell {
            runs: self.runs + other.runs,
            spans: [0, 1].map(|nth| covering(self.spans[nth], other.spans[nth])),
            sums: &self.sums + &other.sums,
        }
    }
}

impl<'a> Totals<'a> {
    pub fn new(game: &'a Game, grouping: Grouping, layout: Layout<'a>) -> Self {
        let (bands, origins, extremes, cells) = Default::default();
        Totals { game, grouping, layout, bands, origins, extremes, cells }
    }

    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        if frame.runs() == 0 {
            Ok(())
        } else {
            frame.readings().and_then(|it| self.add_readings(&it)).map_err(failed)
        }
    }

    fn add_readings(&mut self, readings: &[Int32Chunked]) -> PolarsResult<()> {
        let Grouping { by, then } = self.grouping;
        let keys = [by, then.unwrap_or(by)].map(|column| &readings[(self.layout)(column).place]);
        let extremes: Vec<[i32; 2]> = readings.iter().map(ends).collect();
        if self.cells.is_empty() {
            self.bands = [
                Bands::of(keys[0])?,
                if then.is_some() { Bands::of(keys[1])? } else { Bands(Some(Vec::new())) },
            ];
            (self.origins, self.extremes) =
                (extremes.iter().map(|it| it[0]).collect(), extremes.clone());
        }
        self.extremes.iter_mut().zip(&extremes).for_each(|(all, &own)| *all = covering(*all, own));
        let bands_of = |a, b| [self.bands[0].of_value(a), self.bands[1].of_value(b)];
        let both: Int64Chunked = binary_elementwise_values(keys[0], keys[1], |a, b| {
            let [first, second] = bands_of(a, b).map(i64::from);
            (first << 32) + second
        });
        let groups = both.group_tuples(false, false)?.into_idx();
        let mut divisors = vec![None; readings.len()];
        for Estimator { place, divisor, .. } in self.game.columns.keys().map(self.layout) {
            divisors[place] = divisor;
        }
        let cell_of = |rows: &[IdxSize]| {
            let from_origin = |place: usize| -> PolarsResult<Float64Chunked> {
                let origin = f64::from(self.origins[place]);
                Ok(unary_elementwise_values(&readings[place].take(rows)?, |it| {
                    f64::from(it) - origin
                }))
            };
            let sums_of = |place: usize| -> PolarsResult<[f64; TERMS]> {
                if extremes[place] == [self.origins[place]; 2] {
                    return Ok([0.0; TERMS]);
                }
                let own = from_origin(place)?;
                let product =
                    divisors[place].map(from_origin).transpose()?.and_then(|it| (&own * &it).sum());
                Ok([own.sum(), (&own * &own).sum(), product].map(Option::unwrap_or_default))
            };
            let sums: Vec<_> =
                (0..readings.len()).into_par_iter().map(sums_of).collect::<PolarsResult<_>>()?;
            let spans = [ends(&keys[0].take(rows)?), ends(&keys[1].take(rows)?)];
            let sums = Float64Chunked::from_vec(PlSmallStr::EMPTY, sums.into_flattened());
            Ok((bands_of(spans[0][0], spans[1][0]), Cell { runs: rows.len() as u64, spans, sums }))
        };
        let cells: Vec<_> =
            groups.all().par_iter().map(|rows| cell_of(rows)).collect::<PolarsResult<_>>()?;
        for (bands, cell) in cells {
            let earlier = self.cells.remove(&bands);
            self.cells.insert(bands, earlier.iter().fold(cell, Cell::merged));
        }
        Ok(())
    }

    pub fn breakdown(&self) -> Breakdown {
        let Grouping { by, then } = self.grouping;
        let all: Vec<&Cell> = self.cells.values().collect();
        let [firsts, seconds] = [0, 1].map(|nth| self.spans(nth));
        let within = |cells: &[&'_ Cell], nth: usize, span: [i32; 2]| -> Vec<Cell> {
            cells
                .iter()
                .filter(|cell| covering(cell.spans[nth], span) == span)
                .map(|&it| it.clone())
                .collect()
        };
        let group = |span: [i32; 2]| {
            let cells = within(&all, 0, span);
            let part = |&span| self.group(span, &within(&Vec::from_iter(&cells), 1, span));
            let parts = seconds.iter().filter(|_| then.is_some()).filter_map(part).collect();
            Some(Group { parts, ..self.group(span, &cells)? })
        };
        let extremes = |column: ColumnId| match (self.layout)(column) {
            Estimator { place, heads, divisor: None }
                if let Some(ends) = self.extremes.get(place) =>
            {
                ends.map(|end| f64::from(end) / heads)
            }
            _ => [f64::NAN; 2],
        };
        let span = firsts.iter().copied().reduce(covering);
        Breakdown {
            by,
            then,
            whole: span.and_then(|span| self.group(span, &within(&all, 0, span))),
            groups: firsts.iter().copied().filter_map(group).collect(),
            extremes: self.game.columns.keys().map(extremes).collect(),
        }
    }

    /// The least and the most in each group of the first column, or of the second.
    fn spans(&self, nth: usize) -> Vec<[i32; 2]> {
        let mut bands = BTreeMap::<i32, (u64, [i32; 2])>::new();
        for (key, cell) in &self.cells {
            let (runs, span) = bands.entry(key[nth]).or_insert((0, cell.spans[nth]));
            (*runs, *span) = (*runs + cell.runs, covering(*span, cell.spans[nth]));
        }
        let counts = Vec::from_iter(bands.iter().map(|(&band, &(runs, _))| (band, runs)));
        spans(&counts).iter().map(|[first, last]| covering(bands[first].1, bands[last].1)).collect()
    }

    fn group(&self, span: [i32; 2], cells: &[Cell]) -> Option<Group> {
        let Cell { runs, sums, .. } =
            cells.iter().skip(1).fold(cells.first()?.clone(), Cell::merged);
        let confidence = Confidence::new(Some(runs), 1);
        let term = |place: usize, nth: usize| sums.get(TERMS * place + nth).unwrap_or(0.0) as i128;
        let mean = |place: usize| {
            distribution::mean(
                term(place, 0) + i128::from(self.origins[place]) * i128::from(runs),
                runs,
            )
        };
        let covariance = |a: usize, b: usize| {
            distribution::covariance(
                runs,
                [term(a, 0), term(b, 0)],
                term(a, if a == b { 1 } else { 2 }),
            )
        };
        let figures = |column: ColumnId| -> (Interval, f64) {
            let Estimator { place, heads, divisor } = (self.layout)(column);
            let variance = covariance(place, place).max(0.0) / heads.powi(2);
            match divisor {
                None if self.game.is_chance(column) => {
                    (confidence.around_chance(mean(place)), variance.sqrt())
                }
                None => (
                    confidence.around(mean(place) / heads, variance / runs as f64),
                    variance.sqrt(),
                ),
                Some(divisor) => {
                    let pairs = [(place, place), (place, divisor), (divisor, divisor)];
                    let spread = pairs.map(|(a, b)| covariance(a, b) / runs as f64);
                    (confidence.around_ratio(mean(place), mean(divisor), spread), f64::NAN)
                }
            }
        };
        let (means, sds) = self.game.columns.keys().map(figures).unzip();
        Some(Group { span, runs, means, sds, parts: Vec::new() })
    }
}
