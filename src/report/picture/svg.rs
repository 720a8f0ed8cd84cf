//! A chart as SVG, with its figures on hover.

use std::cell::{RefCell, RefMut};
use std::convert::Infallible;

use minijinja::HtmlEscape;
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, FontFamily,
    FontStyle,
};
use plotters_svg::SVGBackend;

use super::canvas::{Canvas, SCALE, colour, failed, pixel};
use super::face::Face;
use super::labels::Area;
use super::paint::{ChartLayout, Frame};
use crate::answer::chart::{Chart, Ink, Spot};
use crate::language::diagnostic::Result;
use crate::language::text::{harmless, spoken};

/// Text is fitted in the first. The second has nearly its widths, and the others are narrower.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub fn svg(chart: &Chart, frame: Frame) -> Result<String> {
    let layout = ChartLayout::new(chart, frame);
    let (width, height) = layout.size();
    let (size, mut drawn) = ((width * SCALE as u32, height * SCALE as u32), String::new());
    let tips = {
        let backend = SVGBackend::with_string(&mut drawn, size).into();
        let vectors = Vectors { backend, tips: RefCell::default() };
        vectors.block((0.0, 0.0), (width.into(), height.into()), Ink::PAPER)?;
        layout.paint(&vectors)?;
        vectors.backend().present().map_err(failed)?;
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
    backend: RefCell<SVGBackend<'a>>,
    tips: RefCell<String>,
}

impl<'a> Canvas for Vectors<'a> {
    type Backend = SVGBackend<'a>;

    fn backend(&self) -> RefMut<'_, Self::Backend> {
        self.backend.borrow_mut()
    }

    fn text(&self, text: &str, at: Spot, align: HPos, face: Face) -> Result<()> {
        self.backend().draw_text(text, &Lettering(face, align), pixel(at)).map_err(failed)
    }

    fn stroke(&self, spots: &[Spot], width: f64, ink: Ink) -> Result<()> {
        let mut path: Vec<_> = spots.iter().copied().map(pixel).collect();
        path.dedup();
        if path.is_empty() {
            return Ok(());
        }
        self.backend().draw_path(path, &Pen(ink, width)).map_err(failed)
    }

    fn tip(&self, area: Area, text: &str) {
        self.overlay(area, "", text);
    }

    fn link(&self, area: Area, rule: &str) {
        let attribute = format!(" data-rule=\"{}\"", HtmlEscape(rule));
        self.overlay(area, &attribute, &format!("The rule “{}”", spoken(rule)));
    }
}

impl Vectors<'_> {
    fn overlay(&self, area: Area, attributes: &str, title: &str) {
        let ((x, y), (right, bottom)) =
            (pixel((area.left, area.top)), pixel((area.right, area.bottom)));
        let (width, height, title) = (right - x, bottom - y, HtmlEscape(title));
        self.tips.borrow_mut().push_str(&format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"{attributes}><title>{title}</title></rect>\n"
        ));
    }
}

struct Pen(Ink, f64);

impl BackendStyle for Pen {
    fn color(&self) -> BackendColor {
        colour(self.0)
    }

    fn stroke_width(&self) -> u32 {
        (self.1 * SCALE) as u32
    }
}

struct Lettering(Face, HPos);

impl BackendTextStyle for Lettering {
    type FontError = Infallible;

    fn color(&self) -> BackendColor {
        colour(self.0.ink)
    }

    fn size(&self) -> f64 {
        self.0.size * SCALE
    }

    fn style(&self) -> FontStyle {
        if self.0.is_bold { FontStyle::Bold } else { FontStyle::Normal }
    }

    fn anchor(&self) -> Pos {
        Pos::new(self.1, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name(FAMILY)
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Infallible> {
        Ok(((0, 0), pixel((self.0.width(text), self.0.size))))
    }

    /// An SVG's reader draws the letters.
    fn draw<E, Plot>(
        &self,
        _: &str,
        _: BackendCoord,
        _: Plot,
    ) -> Result<Result<(), E>, Infallible> {
        Ok(Ok(()))
    }
}
