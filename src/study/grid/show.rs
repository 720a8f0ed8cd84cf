//! Lays out a grid's points as the rows of a sheet, or the cells of a chart.

use super::points::{self, Grid};
use crate::answer::chart::{Axis, Ink, Mark, Spot};
use crate::answer::sheet::{Field, Sheet, apart};

/// A sheet with a column for each varied path, and then those of `header`.
pub fn sheet_by_point<'a>(
    grid: &'a Grid,
    file: &'static str,
    header: &[&str],
    rows: impl Iterator<Item = (usize, Vec<Field<'a>>)>,
) -> Sheet {
    let paths = grid.axes.iter().map(|axis| apart(axis.path.written().into(), header, " (varied)"));
    let fields: Vec<Vec<Field>> = grid.axes.iter().map(fields).collect();
    let place =
        |point| grid.places(point).into_iter().zip(&fields).map(|(at, all)| all[at].clone());
    Sheet::new(
        file,
        paths.chain(header.iter().map(|name| name.to_string())),
        rows.map(|(point, rest)| place(point).chain(rest).collect()),
    )
}

/// An axis's settings: as numbers, unless one of them is not.
pub fn fields(axis: &points::Axis) -> Vec<Field<'_>> {
    let (is_numeric, settings) = (axis.is_numeric(), axis.settings.iter());
    settings
        .map(|it| it.number.filter(|_| is_numeric).map_or(it.text.text().into(), Field::exact))
        .collect()
}

/// An axis with an equal cell for each setting.
pub fn cells(grid: &Grid, axis: &points::Axis) -> Axis {
    Axis::of_names(
        &grid.label_of(axis),
        axis.settings.iter().map(|setting| setting.text.text().to_owned()),
    )
}

/// A point's figure, written on its cell.
pub fn figure_on(grid: &Grid, point: usize, (ink, text): (Ink, String)) -> Mark {
    let [from, to] = corners(grid, point);
    Mark::Figure { from, to, text, ink: ink.legible() }
}

fn corners(grid: &Grid, point: usize) -> [Spot; 2] {
    let places = grid.places(point);
    [-0.5, 0.5].map(|side| (places[0] as f64 + side, places[1] as f64 + side))
}

/// A point's cell, with the first axis across and the second up.
pub fn cell(grid: &Grid, point: usize, (ink, figure): (Ink, String)) -> [Mark; 2] {
    let [from, to] = corners(grid, point);
    Mark::bar(from, to, ink, format!("Where {}: {figure}", grid.describe(point)))
}
