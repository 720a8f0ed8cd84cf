//! A chart as SVG, with its figures on hover.

use std::cell::RefCell;

use minijinja::HtmlEscape;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::FontStyle;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, SCALE, colour, failed, pixel};
use super::face::{Align, Face};
use super::labels::Area;
use super::paint::{Frame, Layout};
use crate::answer::chart::{Chart, Ink, Spot};
use crate::language::diagnostic::Result;
use crate::language::text::harmless;

/// Text is fitted in the first. The second has nearly its widths, and the others are narrower.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub fn svg(chart: &Chart, frame: Frame) -> Result<String> {
    let layout = Layout::new(chart, frame);
    let (width, height) = layout.size();
    let (size, mut drawn) = ((width * SCALE as u32, height * SCALE as u32), String::new());
    let tips = {
        let area = SVGBackend::with_string(&mut drawn, size).into_drawing_area();
        area.fill(&colour(Ink::PAPER)).map_err(failed)?;
        let vectors = Vectors { area, tips: RefCell::default() };
        layout.paint(&vectors)?;
        vectors.area.present().map_err(failed)?;
        vectors.tips.take()
    };
    // plotters can give no element a title, and no picture a size other than its own.
    let shapes =
        drawn.split_once('>').map_or("", |(_, rest)| rest).trim_end().trim_end_matches("</svg>");
    let (label, (across, down)) = (HtmlEscape(&chart.title), size);
    Ok(harmless(&format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {across} {down}\" role=\"img\" aria-label=\"{label}\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">{shapes}\
         <g class=\"tips\" fill-opacity=\"0\">\n{tips}</g></svg>\n"
    )))
}

struct Vectors<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    tips: RefCell<String>,
}

impl<'a> Canvas for Vectors<'a> {
    type Backend = SVGBackend<'a>;

    fn area(&self) -> &DrawingArea<Self::Backend, Shift> {
        &self.area
    }

    fn text(&self, text: &str, at: Spot, align: Align, face: Face) -> Result<()> {
        let weight = if face.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        let side = match align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let font = FontDesc::new(FontFamily::Name(FAMILY), face.size * SCALE, weight);
        let style = font.color(&colour(face.ink)).pos(Pos::new(side, VPos::Center));
        self.area.draw_text(text, &style, pixel(at)).map_err(failed)
    }

    fn stroke(&self, spots: &[Spot], width: f64, ink: Ink) -> Result<()> {
        let mut path: Vec<_> = spots.iter().copied().map(pixel).collect();
        path.dedup();
        if path.is_empty() {
            return Ok(());
        }
        let style = colour(ink).stroke_width((width * SCALE) as u32);
        self.area.draw(&PathElement::new(path, style)).map_err(failed)
    }

    fn tip(&self, area: Area, text: &str) {
        let ((x, y), (right, bottom)) =
            (pixel((area.left, area.top)), pixel((area.right, area.bottom)));
        let (width, height, text) = (right - x, bottom - y, HtmlEscape(text));
        self.tips.borrow_mut().push_str(&format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"><title>{text}</title></rect>\n"
        ));
    }
}
