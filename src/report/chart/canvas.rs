//! The only file that knows plotters. It draws at twice the size, and scales down to smooth.

use std::io::Cursor;
use std::sync::{LazyLock, Once};

use ab_glyph::{Font, FontRef, ScaleFont};
use image::{ImageFormat, RgbImage, imageops};
use plotters::coord::Shift;
use plotters::prelude::*;

use plotters::style::{FontStyle, register_font};

use super::{Ink, Spot};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;

const SCALE: f64 = 2.0;
const FAMILY: &str = "respite";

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

fn colour(Ink(red, green, blue): Ink) -> RGBColor {
    RGBColor(red, green, blue)
}

fn pixel((x, y): Spot) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw a chart: {cause}"))
}

impl Face {
    fn font(self) -> FontDesc<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            _ = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
            _ = register_font(FAMILY, FontStyle::Bold, dejavu::sans::bold());
        });
        FontDesc::new(
            FontFamily::Name(FAMILY),
            self.size * SCALE,
            if self.is_bold { FontStyle::Bold } else { FontStyle::Normal },
        )
    }

    /// Where each character's ink starts, and the whole width. plotters leaves out the space that
    /// the font puts before a letter, so letters are placed here one by one.
    fn set(self, text: &str) -> (Vec<(char, f64)>, f64) {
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

/// Positions are in pixels of the finished picture, from its top left.
pub struct Canvas<'a>(DrawingArea<BitMapBackend<'a>, Shift>);

pub fn png(width: u32, height: u32, paint: impl FnOnce(&Canvas) -> Result<()>) -> Result<Vec<u8>> {
    let size = (width * SCALE as u32, height * SCALE as u32);
    let mut large = RgbImage::from_pixel(size.0, size.1, image::Rgb([255; 3]));
    paint(&Canvas(BitMapBackend::with_buffer(&mut large, size).into_drawing_area()))?;
    let mut bytes = Cursor::new(Vec::new());
    imageops::thumbnail(&large, width, height)
        .write_to(&mut bytes, ImageFormat::Png)
        .map_err(failed)?;
    Ok(bytes.into_inner())
}

impl Canvas<'_> {
    /// `at` is halfway up the text.
    pub fn text(&self, text: &str, at: Spot, align: Align, face: Face) -> Result<()> {
        let (letters, width) = face.set(text);
        let left = match align {
            Align::Left => at.0,
            Align::Centre => at.0 - width / 2.0,
            Align::Right => at.0 - width,
        };
        let (style, top) = (face.font().color(&colour(face.ink)), at.1 - 0.36 * face.size);
        let draw = |(letter, start): (char, f64)| {
            self.0.draw_text(&letter.to_string(), &style, pixel((left + start, top)))
        };
        letters.into_iter().try_for_each(draw).map_err(failed)
    }

    pub fn block(&self, from: Spot, to: Spot, ink: Ink) -> Result<()> {
        self.0.draw(&Rectangle::new([pixel(from), pixel(to)], colour(ink).filled())).map_err(failed)
    }

    pub fn disc(&self, at: Spot, radius: f64, ink: Ink) -> Result<()> {
        self.0
            .draw(&Circle::new(pixel(at), (radius * SCALE).round() as i32, colour(ink).filled()))
            .map_err(failed)
    }

    pub fn wash(&self, outline: &[Spot], ink: Ink) -> Result<()> {
        self.0
            .draw(&Polygon::new(
                outline.iter().copied().map(pixel).collect::<Vec<_>>(),
                colour(ink).mix(0.14).filled(),
            ))
            .map_err(failed)
    }

    /// Stamps discs along the line, since plotters' own thick lines are jagged at their joints.
    /// `is_inked` is asked at each distance along it.
    pub fn line(
        &self,
        spots: &[Spot],
        width: f64,
        ink: Ink,
        is_inked: impl Fn(f64) -> bool,
    ) -> Result<()> {
        let mut travelled = 0.0;
        for [(x, y), (to_x, to_y)] in spots.array_windows() {
            let length = (to_x - x).hypot(to_y - y);
            let stamps = (length * SCALE).ceil().max(1.0);
            for share in (0..=stamps as u32).map(|stamp| f64::from(stamp) / stamps) {
                if is_inked(travelled + share * length) {
                    self.disc((x + share * (to_x - x), y + share * (to_y - y)), width / 2.0, ink)?;
                }
            }
            travelled += length;
        }
        Ok(())
    }
}
