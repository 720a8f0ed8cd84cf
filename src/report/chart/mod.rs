//! Charts as plain descriptions, which one painter turns into pictures.

mod axis;
mod canvas;
mod labels;
mod paint;

use serde::Serialize;

pub use axis::{Axis, round_step};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink(pub u8, pub u8, pub u8);

impl Ink {
    pub const TEXT: Ink = Ink(31, 36, 48);
    pub const QUIET: Ink = Ink(104, 111, 125);
    pub const GRID: Ink = Ink(229, 232, 237);
    pub const PAPER: Ink = Ink(255, 255, 255);

    /// A plan has the same ink in every chart. The first six are Okabe and Ito's colour-blind-safe
    /// ones, and the rest are from Paul Tol's muted set.
    pub fn of_plan(plan: usize) -> Ink {
        const INKS: [u32; 12] = [
            0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0x332288, 0x999933,
            0x882255, 0x44aa99, 0x000000, 0xddcc77,
        ];
        Ink::from_hex(INKS[plan % INKS.len()])
    }

    pub fn from_hex(hex: u32) -> Ink {
        let [_, red, green, blue] = hex.to_be_bytes();
        Ink(red, green, blue)
    }

    /// Part of the way to white.
    pub fn faded(self, share: f64) -> Ink {
        let fade = |part: u8| (f64::from(part) + share * f64::from(255 - part)) as u8;
        Ink(fade(self.0), fade(self.1), fade(self.2))
    }
}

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
}

impl Mark {
    pub fn line(spots: Vec<Spot>, ink: Ink) -> Self {
        Mark::Line { spots, ink, is_dashed: false }
    }

    /// Past the sixth plan, colour alone is not enough to tell lines apart.
    pub fn plan_line(spots: Vec<Spot>, plan: usize) -> Self {
        Mark::Line { spots, ink: Ink::of_plan(plan), is_dashed: plan >= 6 }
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

#[derive(Serialize)]
pub struct Chart {
    pub file: String,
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
    pub across: usize,
    /// Of each panel, in pixels.
    pub height: u32,
}

impl Chart {
    pub fn new(
        file: &str,
        csv: &'static str,
        title: String,
        subtitle: String,
        panels: Vec<Panel>,
    ) -> Self {
        Chart {
            file: file.into(),
            csv,
            title,
            subtitle,
            legend: Vec::new(),
            across: panels.len().clamp(1, 2),
            panels,
            height: 560,
        }
    }

    pub fn with_plans<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        Chart {
            legend: names
                .enumerate()
                .map(|(plan, name)| (name.to_owned(), Ink::of_plan(plan)))
                .collect(),
            ..self
        }
    }

    /// Tall enough for so many rows of the given height.
    pub fn with_rows(self, rows: usize, each: u32) -> Self {
        Chart { height: (120 + rows as u32 * each).clamp(260, 4_000), ..self }
    }
}
