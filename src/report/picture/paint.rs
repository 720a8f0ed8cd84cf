//! Lays a chart out and draws it.

use plotters_backend::text_anchor::HPos;

use super::canvas::{Canvas, Dashes};
use super::face::Face;
use super::labels::{self, Area};
use crate::answer::chart::{Align, Chart, Ink, Mark, Panel, Spot};
use crate::language::diagnostic::Result;

const TITLE: Face = Face { size: 30.0, is_bold: true, ink: Ink::TEXT };
const HEADING: Face = Face { size: 21.0, is_bold: true, ink: Ink::TEXT };
const BODY: Face = Face { size: 20.0, is_bold: false, ink: Ink::TEXT };
const QUIET: Face = Face { ink: Ink::QUIET, ..BODY };
const LINE: f64 = 28.0;
/// The size below which text is not worth drawing.
const SMALLEST: f64 = 11.0;

/// The room that a chart is drawn in.
#[derive(Clone, Copy)]
pub struct Frame {
    width: f64,
    margin: f64,
    has_title: bool,
}

impl Frame {
    /// For a picture that stands alone.
    pub const PICTURE: Frame = Frame { width: 1_400.0, margin: 36.0, has_title: true };

    /// For a page that sets the title itself, and shrinks the chart to so many of its pixels.
    pub fn in_page(pixels: f64) -> Self {
        Frame {
            width: (1.25 * pixels).round().clamp(480.0, 1_400.0),
            margin: 12.0,
            has_title: false,
        }
    }
}

/// A chart with its heading set: the title, the subtitle and the legend.
pub struct ChartLayout<'a> {
    chart: &'a Chart,
    frame: Frame,
    /// Panels side by side.
    across: usize,
    /// Of each panel.
    height: u32,
    lines: Vec<(String, Spot, Face)>,
    keys: Vec<(Spot, Ink)>,
    /// Where the panels start.
    top: f64,
}

impl<'a> ChartLayout<'a> {
    pub fn new(chart: &'a Chart, frame: Frame) -> Self {
        const NARROWEST_PANEL: f64 = 320.0;
        let Frame { width: whole, margin, has_title } = frame;
        let (room, mut y) = (whole - 2.0 * margin, margin);
        let mut lines = Vec::new();
        let headings = [(&chart.title, TITLE, 36.0), (&chart.subtitle, QUIET, LINE)];
        for (text, face, spacing) in headings.into_iter().filter(|_| has_title) {
            for line in face.wrapped(text, room, 4) {
                lines.push((line, (margin, y), face));
                y += spacing;
            }
        }
        let (mut keys, mut x) = (Vec::new(), margin);
        for (name, ink) in &chart.legend {
            let name = BODY.fitted(name, (room / 3.0).max(300.0));
            let width = 26.0 + BODY.width(&name);
            if x + width > whole - margin {
                (x, y) = (margin, y + LINE);
            }
            keys.push(((x, y + 6.0), *ink));
            lines.push((name, (x + 26.0, y + 6.0), BODY));
            x += width + 26.0;
        }
        let top = y + if keys.is_empty() { 0.0 } else { LINE + 6.0 };
        let across = chart.across.min((room / NARROWEST_PANEL) as usize);
        // Rows need their room, but a plot should fit on a screen with what is said of it.
        let has_rows = chart.panels.iter().any(|panel| !panel.y.has_grid);
        let height = if has_title || has_rows { chart.height } else { chart.height.min(460) };
        ChartLayout { chart, frame, across, height, lines, keys, top }
    }

    /// Adds a line between the heading and the panels.
    #[cfg(feature = "cli")]
    pub fn with_remark(mut self, remark: &str) -> Self {
        self.lines.push((remark.into(), (self.frame.margin, self.top), BODY));
        ChartLayout { top: self.top + LINE, ..self }
    }

    pub fn size(&self) -> (u32, u32) {
        let rows = self.chart.panels.len().div_ceil(self.across) as u32;
        (self.frame.width as u32, self.top as u32 + rows * self.height + 12)
    }

    pub fn paint(&self, canvas: &impl Canvas) -> Result<()> {
        for (line, at, face) in &self.lines {
            canvas.text(line, *at, HPos::Left, *face)?;
        }
        for &((x, y), ink) in &self.keys {
            canvas.block((x, y - 8.0), (x + 18.0, y + 8.0), ink)?;
        }
        let across = self.across;
        let (width, height) =
            ((self.frame.width - 2.0 * self.frame.margin) / across as f64, f64::from(self.height));
        self.chart.panels.iter().enumerate().try_for_each(|(index, panel)| {
            let left = self.frame.margin + width * (index % across) as f64;
            let top = self.top + height * (index / across) as f64;
            let gutter = if (index + 1) % across == 0 { 0.0 } else { 28.0 };
            let outer = Area { left, top, right: left + width - gutter, bottom: top + height };
            Plot::new(canvas, panel, outer).draw()
        })
    }
}

struct Plot<'a, C> {
    canvas: &'a C,
    panel: &'a Panel,
    outer: Area,
    inner: Area,
}

impl<'a, C: Canvas> Plot<'a, C> {
    fn new(canvas: &'a C, panel: &'a Panel, outer: Area) -> Self {
        let widest = panel.y.ticks.iter().map(|(_, label)| BODY.width(label)).fold(0.0, f64::max);
        let headings =
            [&panel.title, &panel.y.title].iter().filter(|text| !text.is_empty()).count();
        let left = outer.left + widest.min(0.36 * (outer.right - outer.left)) + 14.0;
        let inner = Area {
            left,
            top: outer.top + 10.0 + LINE * headings as f64,
            right: outer.right,
            bottom: outer.bottom - if panel.x.ticks.is_empty() { 0.0 } else { 2.0 * LINE + 16.0 },
        };
        Plot { canvas, panel, outer, inner }
    }

    fn at(&self, (x, y): Spot) -> Spot {
        let Area { left, top, right, bottom } = self.inner;
        (
            left + self.panel.x.share(x) * (right - left),
            bottom - self.panel.y.share(y) * (bottom - top),
        )
    }

    fn in_pixels(&self, spots: &[Spot]) -> Vec<Spot> {
        let known = spots.iter().filter(|(x, y)| !x.is_nan() && !y.is_nan());
        known.map(|&spot| self.at(spot)).collect()
    }

    fn draw(&self) -> Result<()> {
        let (canvas, panel, outer) = (self.canvas, self.panel, self.outer);
        let room = outer.right - outer.left;
        let headings = [(&panel.title, HEADING), (&panel.y.title, QUIET)]
            .into_iter()
            .filter(|(text, _)| !text.is_empty());
        for (line, (text, face)) in headings.enumerate() {
            let at = (outer.left, outer.top + 14.0 + LINE * line as f64);
            canvas.text(&face.fitted(text, room), at, HPos::Left, face)?;
        }
        let middle = ((self.inner.left + self.inner.right) / 2.0, self.inner.bottom + LINE + 22.0);
        let title = QUIET.fitted(&panel.x.title, self.inner.right - self.inner.left);
        canvas.text(&title, middle, HPos::Center, QUIET)?;
        self.draw_ticks()?;
        (0..panel.marks.len()).try_for_each(|index| self.draw_mark(index))?;
        self.draw_labels()
    }

    /// Where labels would touch, only every so many are shown.
    fn draw_ticks(&self) -> Result<()> {
        let (canvas, panel, inner) = (self.canvas, self.panel, self.inner);
        let grid = |value: f64| if value == 0.0 { Ink::QUIET.faded(0.45) } else { Ink::GRID };
        let mut last = f64::INFINITY;
        for (value, label) in &panel.y.ticks {
            let (_, y) = self.at((0.0, *value));
            if panel.y.has_grid {
                canvas.block((inner.left, y - 0.5), (inner.right, y + 0.5), grid(*value))?;
            }
            if (y - last).abs() >= 19.0 {
                let label = BODY.fitted(label, inner.left - self.outer.left - 13.0);
                canvas.text(&label, (inner.left - 12.0, y), HPos::Right, BODY)?;
                last = y;
            }
        }
        let widest = panel.x.ticks.iter().map(|(_, label)| BODY.width(label)).fold(0.0, f64::max);
        let x_of = |value: f64| self.at((value, 0.0)).0;
        let gaps = panel.x.ticks.array_windows().map(|[a, b]| x_of(b.0) - x_of(a.0));
        let stride =
            ((widest.min(220.0) + 16.0) / gaps.fold(f64::MAX, f64::min)).ceil().max(1.0) as usize;
        let zero = panel.x.ticks.iter().position(|(value, _)| *value == 0.0).unwrap_or(0);
        for (index, (value, label)) in panel.x.ticks.iter().enumerate() {
            let x = x_of(*value);
            if panel.x.has_grid {
                canvas.block((x - 0.5, inner.top), (x + 0.5, inner.bottom), grid(*value))?;
            }
            let label = BODY.fitted(label, 220.0);
            let half = BODY.width(&label) / 2.0;
            if index.abs_diff(zero) % stride == 0 && x + half <= inner.right + 24.0 {
                canvas.block((x - 0.5, inner.bottom), (x + 0.5, inner.bottom + 6.0), Ink::QUIET)?;
                canvas.text(&label, (x, inner.bottom + 21.0), HPos::Center, BODY)?;
            }
        }
        Ok(())
    }

    /// Lines that coincide are dashed in turn, so that none is hidden. Gives this line's turn, and
    /// how many lines take turns.
    fn turn_of(&self, index: usize, own: &[Spot]) -> (usize, usize) {
        let is_near = |(a, b): (&Spot, &Spot)| (a.0 - b.0).hypot(a.1 - b.1) < 1.5;
        let coincides = |mark: &&Mark| match mark {
            Mark::Line { spots, ink, .. } if *ink != Ink::CROWD => {
                spots.len() == own.len() && self.in_pixels(spots).iter().zip(own).all(is_near)
            }
            _ => false,
        };
        let (earlier, later) = self.panel.marks.split_at(index);
        let turn = earlier.iter().filter(coincides).count();
        (turn, turn + later.iter().filter(coincides).count().max(1))
    }

    fn draw_mark(&self, index: usize) -> Result<()> {
        let canvas = self.canvas;
        match &self.panel.marks[index] {
            Mark::Line { spots, ink, is_dashed } => match self.in_pixels(spots)[..] {
                [only] => canvas.disc(only, 5.0, *ink),
                ref all if *ink == Ink::CROWD => canvas.stroke(all, 2.0, *ink),
                ref all => {
                    let (turn, turns) = self.turn_of(index, all);
                    let dashes = match turns {
                        1 if !is_dashed => return canvas.stroke(all, 3.0, *ink),
                        1 => Dashes { offset: 0.0, on: 9.0, period: 16.0 },
                        _ => Dashes {
                            offset: 14.0 * turn as f64,
                            on: 14.0,
                            period: 14.0 * turns as f64,
                        },
                    };
                    canvas.dashed(all, 3.0, *ink, dashes)
                }
            },
            Mark::Band { lows, highs, ink } => {
                let outline: Vec<Spot> = lows.iter().chain(highs.iter().rev()).copied().collect();
                canvas.wash(&self.in_pixels(&outline), *ink)
            }
            Mark::Block { from, to, ink } => canvas.block(self.at(*from), self.at(*to), *ink),
            Mark::Tip { from, to, text } => {
                let ((x, y), (to_x, to_y)) = (self.at(*from), self.at(*to));
                let least = if from == to { 20.0 } else { 4.0 };
                let [width, height] = [to_x - x, to_y - y].map(|side| side.abs().max(least));
                canvas.tip(Area::around(((x + to_x) / 2.0, (y + to_y) / 2.0), width, height), text);
                Ok(())
            }
            Mark::Label { from, to_x, align, text, ink } => {
                let ((left, y), (right, _)) = (self.at(*from), self.at((*to_x, from.1)));
                let (face, (x, anchor)) = (
                    Face { ink: *ink, ..BODY },
                    match align {
                        Align::Left => (left, HPos::Left),
                        Align::Middle => (left.midpoint(right), HPos::Center),
                        Align::Right => (right, HPos::Right),
                    },
                );
                canvas.text(&face.fitted(text, right - left), (x, y), anchor, face)
            }
            Mark::Figure { from, to, text, ink } => {
                let ((x, y), (to_x, to_y)) = (self.at(*from), self.at(*to));
                let widest = BODY.size * ((to_x - x).abs() - 6.0) / BODY.width(text);
                let size = BODY.size.min(widest).min((to_y - y).abs() - 2.0).floor();
                let (middle, face) =
                    ((x.midpoint(to_x), y.midpoint(to_y)), Face { size, ink: *ink, ..BODY });
                if size < SMALLEST { Ok(()) } else { canvas.text(text, middle, HPos::Center, face) }
            }
            Mark::Link { from, to, rule } => {
                let ((left, top), (right, bottom)) = (self.at(*from), self.at(*to));
                canvas.link(Area { left, top, right, bottom }, rule);
                Ok(())
            }
            Mark::Dot { at, ink, is_hollow, label } => {
                let (at, radius) = (self.at(*at), if label.is_some() { 9.0 } else { 6.0 });
                canvas.disc(at, radius + 1.5, Ink::PAPER)?;
                canvas.disc(at, radius, *ink)?;
                if *is_hollow { canvas.disc(at, radius - 3.0, Ink::PAPER) } else { Ok(()) }
            }
        }
    }

    fn draw_labels(&self) -> Result<()> {
        let covered = |mark: &Mark| match mark {
            Mark::Dot { at, .. } => vec![Area::around(self.at(*at), 20.0, 20.0)],
            Mark::Line { spots, .. } => labels::along(&self.in_pixels(spots)),
            _ => Vec::new(),
        };
        let mut taken: Vec<Area> = self.panel.marks.iter().flat_map(covered).collect();
        // The last drawn lie on top and matter most, so they choose first.
        for mark in self.panel.marks.iter().rev() {
            let Mark::Dot { at, is_hollow, label: Some(label), .. } = mark else { continue };
            let (at, face) =
                (self.at(*at), if *is_hollow { QUIET } else { Face { is_bold: true, ..BODY } });
            let label = face.fitted(label, 420.0);
            let size = (face.width(&label) + 6.0, 24.0);
            let Some(area) = labels::place(at, size, self.inner, &taken) else { continue };
            let near = area.nearest_to(at);
            let distance = (near.0 - at.0).hypot(near.1 - at.1);
            if distance > 20.0 {
                let clear_of_dot = |from: f64, to: f64| from + (to - from) * 11.0 / distance;
                let leader = [(clear_of_dot(at.0, near.0), clear_of_dot(at.1, near.1)), near];
                self.canvas.stroke(&leader, 1.0, Ink::QUIET.faded(0.4))?;
                taken.extend(labels::along(&leader));
            }
            let start = (area.left + 3.0, (area.top + area.bottom) / 2.0);
            self.canvas.text(&label, start, HPos::Left, face)?;
            taken.push(area);
        }
        Ok(())
    }
}
