//! Charts as plain descriptions, which `report::picture` draws as PNG or as SVG.

mod axis;
mod highlighted;
mod plane;

use serde::Serialize;

use crate::model::game::ids::PlanId;
pub use axis::{Axis, money_step, round_step};
pub use highlighted::HighlightedPlans;
pub use plane::Plane;

/// A colour: red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink(pub u8, pub u8, pub u8);

impl Ink {
    pub const TEXT: Ink = Ink(31, 36, 48);
    pub const QUIET: Ink = Ink(104, 111, 125);
    /// For lines that are not told apart.
    pub const CROWD: Ink = Ink(205, 209, 217);
    pub const GRID: Ink = Ink(229, 232, 237);
    pub const PAPER: Ink = Ink(255, 255, 255);

    /// A plan has the same ink in every chart.
    pub fn of_plan(plan: PlanId) -> Ink {
        Ink::nth(plan.0)
    }

    /// A colour of the palette. The first six are Okabe and Ito's colour-blind-safe ones, and the
    /// rest are from Paul Tol's muted set.
    pub fn nth(place: usize) -> Ink {
        const INKS: [u32; 12] = [
            0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0x332288, 0x999933,
            0x882255, 0x44aa99, 0x000000, 0xddcc77,
        ];
        Ink::from_hex(INKS[place % INKS.len()])
    }

    pub fn from_hex(hex: u32) -> Ink {
        let [_, red, green, blue] = hex.to_be_bytes();
        Ink(red, green, blue)
    }

    /// The ink for text on top of this one.
    pub fn legible(self) -> Ink {
        let light = 3 * u32::from(self.0) + 6 * u32::from(self.1) + u32::from(self.2);
        if light > 1_280 { Ink::TEXT } else { Ink::PAPER }
    }

    /// Part of the way to white.
    pub fn faded(self, share: f64) -> Ink {
        let fade = |part: u8| (f64::from(part) + share * f64::from(255 - part)) as u8;
        Ink(fade(self.0), fade(self.1), fade(self.2))
    }
}

/// A position, as x and y.
pub type Spot = (f64, f64);

pub enum Mark {
    Line {
        spots: Vec<Spot>,
        ink: Ink,
        is_dashed: bool,
    },
    /// A see-through area between two lines.
    Band {
        lows: Vec<Spot>,
        highs: Vec<Spot>,
        ink: Ink,
    },
    Block {
        from: Spot,
        to: Spot,
        ink: Ink,
    },
    Dot {
        at: Spot,
        ink: Ink,
        is_hollow: bool,
        label: Option<String>,
    },
    /// Unseen, but shows its text while the pointer is over it.
    Tip {
        from: Spot,
        to: Spot,
        text: String,
    },
    /// Words at the left, the middle or the right of a stretch, cut to fit it.
    Label {
        from: Spot,
        to_x: f64,
        align: Align,
        text: String,
        ink: Ink,
    },
    /// A number in the middle of a rectangle, made smaller to fit, or left out if it cannot.
    Figure {
        from: Spot,
        to: Spot,
        text: String,
        ink: Ink,
    },
    /// Unseen. In the workbench, a click on it opens the rule.
    Link {
        from: Spot,
        to: Spot,
        rule: String,
    },
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Middle,
    Right,
}

impl Mark {
    pub fn line(spots: Vec<Spot>, ink: Ink) -> Self {
        Mark::Line { spots, ink, is_dashed: false }
    }

    pub fn tip(at: Spot, text: String) -> Self {
        Mark::Tip { from: at, to: at, text }
    }

    /// A rectangle with a tooltip.
    pub fn bar(from: Spot, to: Spot, ink: Ink, text: String) -> [Self; 2] {
        [Mark::Block { from, to, ink }, Mark::Tip { from, to, text }]
    }

    /// Full-height tooltips, one around each x in `places`, for lines that run side by side.
    pub fn strips(places: &[f64], lines: impl Fn(usize) -> Vec<String>) -> Vec<Self> {
        const MOST_STRIPS: usize = 120;
        const MOST_LINES: usize = 17;
        let shown: Vec<usize> =
            (0..places.len()).step_by(places.len().div_ceil(MOST_STRIPS).max(1)).collect();
        let strip = |(order, &own): (usize, &usize)| {
            let edge = |neighbour: Option<&usize>, or: f64| {
                neighbour.map_or(or, |&other| (places[own] + places[other]) / 2.0)
            };
            let mut lines = lines(own);
            if lines.len() > MOST_LINES {
                lines.splice(MOST_LINES - 1.., ["…".to_owned()]);
            }
            Mark::Tip {
                from: (edge(shown[..order].last(), f64::MIN), f64::MIN),
                to: (edge(shown.get(order + 1), f64::MAX), f64::MAX),
                text: lines.join("\n"),
            }
        };
        shown.iter().enumerate().map(strip).collect()
    }

    pub fn dot(at: Spot, ink: Ink) -> Self {
        Mark::Dot { at, ink, is_hollow: false, label: None }
    }
}

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
}

impl Panel {
    pub fn untitled(x: Axis, y: Axis, marks: Vec<Mark>) -> Self {
        Panel { title: String::new(), x, y, marks }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chart {
    /// Its files' name, without the extension.
    pub name: &'static str,
    /// The file that holds its figures.
    pub csv: &'static str,
    /// States the finding.
    pub title: String,
    /// Says how to read it.
    pub subtitle: String,
    #[serde(skip)]
    pub legend: Vec<(String, Ink)>,
    #[serde(skip)]
    pub panels: Vec<Panel>,
    /// Panels side by side.
    #[serde(skip)]
    pub across: usize,
    /// Of each panel, in pixels.
    #[serde(skip)]
    pub height: u32,
}

impl Chart {
    pub fn new(
        name: &'static str,
        csv: &'static str,
        title: String,
        subtitle: String,
        panels: Vec<Panel>,
    ) -> Self {
        let across = panels.len().clamp(1, 2);
        Chart { name, csv, title, subtitle, legend: Vec::new(), across, panels, height: 560 }
    }

    pub fn with_legend(self, legend: Vec<(String, Ink)>) -> Self {
        Chart { legend, ..self }
    }

    /// A legend in which the names take the inks in order.
    pub fn with_plans<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        self.with_legend(
            names.zip(0..).map(|(name, place)| (name.to_owned(), Ink::nth(place))).collect(),
        )
    }

    /// All the words that are drawn.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let in_panels = self.panels.iter().flat_map(|Panel { title, x, y, marks }| {
            let labels = marks.iter().filter_map(|mark| match mark {
                Mark::Dot { label, .. } => label.as_ref(),
                Mark::Label { text, .. } | Mark::Figure { text, .. } => Some(text),
                _ => None,
            });
            let ticks = x.ticks.iter().chain(&y.ticks).map(|(_, label)| label);
            [title, &x.title, &y.title].into_iter().chain(ticks).chain(labels)
        });
        let legend = self.legend.iter().map(|(name, _)| name);
        [&self.title, &self.subtitle].into_iter().chain(legend).chain(in_panels)
    }

    /// Tall enough for so many rows of the given height.
    pub fn with_rows(self, rows: usize, each: u32) -> Self {
        Chart { height: (120 + rows as u32 * each).clamp(260, 4_000), ..self }
    }
}
