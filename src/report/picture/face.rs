//! Measures and fits text, in the font that pictures are set in.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};

use crate::answer::chart::Ink;
use crate::language::text::harmless;

#[derive(Clone, Copy)]
pub struct Face {
    pub size: f64,
    pub is_bold: bool,
    pub ink: Ink,
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Align {
    /// The share of a text's width that lies to the left of its anchor.
    pub fn share(self) -> f64 {
        match self {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        }
    }
}

impl Face {
    /// Where each character's ink starts, and the whole width.
    pub fn set(self, text: &str) -> (Vec<(char, f64)>, f64) {
        static FONTS: LazyLock<[Option<FontRef>; 2]> = LazyLock::new(|| {
            [dejavu::sans::regular(), dejavu::sans::bold()]
                .map(|bytes| FontRef::try_from_slice(bytes).ok())
        });
        let Some(font) = &FONTS[usize::from(self.is_bold)] else { return (Vec::new(), 0.0) };
        let (font, mut pen) = (font.as_scaled(self.size as f32), 0.0);
        let place = |c: char| {
            let glyph = font.glyph_id(c);
            let start = pen + f64::from(font.h_side_bearing(glyph));
            pen += f64::from(font.h_advance(glyph));
            (c, start)
        };
        (text.chars().map(place).collect(), pen)
    }

    pub fn width(self, text: &str) -> f64 {
        self.set(text).1
    }

    /// One line, shortened in the middle if it is too wide, since names often differ at the end.
    pub fn fitted(self, text: &str, width: f64) -> String {
        let chars: Vec<char> = harmless(text).replace('\n', " ").chars().collect();
        let keeping = |kept: usize| match kept == chars.len() {
            true => chars.iter().collect::<String>(),
            false => chars[..kept - kept / 3]
                .iter()
                .chain(&['…'])
                .chain(&chars[chars.len() - kept / 3..])
                .collect(),
        };
        (0..=chars.len().min(300))
            .rev()
            .map(keeping)
            .find(|line| self.width(line) <= width)
            .unwrap_or_default()
    }

    pub fn wrapped(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace().take(500) {
            let is_last = lines.len() == most_lines;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => {
                    *line = format!("{line} {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fitted(line, width)).collect()
    }
}
