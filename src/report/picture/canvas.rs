//! What a chart is painted on: one of plotters' back ends. plotters itself would bring a
//! browser's bindings into the WebAssembly, so only a PNG's text goes through it.

use std::cell::RefMut;

use plotters_backend::text_anchor::HPos;
use plotters_backend::{BackendColor, DrawingBackend};

use super::face::Face;
use super::labels::Area;
use crate::answer::chart::{Ink, Spot};
use crate::language::diagnostic::{Error, Result};

/// plotters counts in whole pixels, so pictures are drawn at this many times their size.
pub const SCALE: f64 = 2.0;

pub fn colour(Ink(red, green, blue): Ink) -> BackendColor {
    BackendColor { alpha: 1.0, rgb: (red, green, blue) }
}

pub fn pixel((x, y): Spot) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

pub fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw a chart: {cause}"))
}

/// A dashed line is inked for `on` pixels in every `period`, from `offset` on.
#[derive(Clone, Copy)]
pub struct Dashes {
    pub offset: f64,
    pub on: f64,
    pub period: f64,
}

/// Positions are in pixels of the finished picture, from its top left.
pub trait Canvas {
    type Backend: DrawingBackend;

    fn backend(&self) -> RefMut<'_, Self::Backend>;

    /// `at` is halfway up the text.
    fn text(&self, text: &str, at: Spot, align: HPos, face: Face) -> Result<()>;

    fn stroke(&self, spots: &[Spot], width: f64, ink: Ink) -> Result<()>;

    /// Shows `text` while the pointer is over the area, in a picture that can.
    fn tip(&self, _area: Area, _text: &str) {}

    /// Marks the area as standing for a rule, in a picture that can.
    fn link(&self, _area: Area, _rule: &str) {}

    fn block(&self, from: Spot, to: Spot, ink: Ink) -> Result<()> {
        let corners = [(from.0.min(to.0), from.1.min(to.1)), (from.0.max(to.0), from.1.max(to.1))];
        self.backend()
            .draw_rect(pixel(corners[0]), pixel(corners[1]), &colour(ink), true)
            .map_err(failed)
    }

    fn disc(&self, at: Spot, radius: f64, ink: Ink) -> Result<()> {
        let radius = (radius * SCALE).round() as u32;
        self.backend().draw_circle(pixel(at), radius, &colour(ink), true).map_err(failed)
    }

    /// Fills a polygon with a see-through colour.
    fn wash(&self, outline: &[Spot], ink: Ink) -> Result<()> {
        let faint = BackendColor { alpha: 0.14, ..colour(ink) };
        self.backend().fill_polygon(outline.iter().copied().map(pixel), &faint).map_err(failed)
    }

    fn dashed(&self, spots: &[Spot], width: f64, ink: Ink, dashes: Dashes) -> Result<()> {
        let (mut travelled, mut dash) = (0.0, Vec::new());
        for [(x, y), (to_x, to_y)] in spots.array_windows() {
            let length = (to_x - x).hypot(to_y - y);
            let steps = length.ceil().max(1.0);
            for share in (1..=steps as u32).map(|step| f64::from(step) / steps) {
                if (travelled + share * length - dashes.offset).rem_euclid(dashes.period)
                    < dashes.on
                {
                    // A dash is short enough to be straight.
                    dash.truncate(1);
                    dash.push((x + share * (to_x - x), y + share * (to_y - y)));
                } else if !dash.is_empty() {
                    self.stroke(&std::mem::take(&mut dash), width, ink)?;
                }
            }
            travelled += length;
        }
        self.stroke(&dash, width, ink)
    }
}
