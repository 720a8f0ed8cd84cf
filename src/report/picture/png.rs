//! A chart as a PNG, drawn large and scaled down to smooth it.

use std::cell::{RefCell, RefMut};
use std::io::Cursor;
use std::sync::{LazyLock, Once};

use ab_glyph::{Font, FontRef, InvalidFont, ScaleFont};
use image::{ImageFormat, RgbImage, imageops};
use plotters::prelude::*;
use plotters::style::{FontStyle, register_font};
use plotters_backend::text_anchor::HPos;

use super::canvas::{Canvas, SCALE, failed, pixel};
use super::face::Face;
use super::paint::{ChartLayout, Frame};
use crate::answer::chart::{Chart, Ink, Spot};
use crate::language::diagnostic::Result;

const FAMILY: &str = "respite";
const LACKS_LETTERS: &str = "This picture's font lacks some letters. The report's page has them, as does the SVG that --svg writes.";

static FONTS: LazyLock<[Result<FontRef, InvalidFont>; 2]> =
    LazyLock::new(|| [dejavu::sans::regular(), dejavu::sans::bold()].map(FontRef::try_from_slice));

fn lacks_letters(chart: &Chart) -> bool {
    let is_missing =
        |letter: char| FONTS[0].as_ref().is_ok_and(|font| font.glyph_id(letter).0 == 0);
    chart.texts().flat_map(|text| text.chars()).any(|it| !it.is_control() && is_missing(it))
}

pub fn png(chart: &Chart) -> Result<Vec<u8>> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        _ = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
        _ = register_font(FAMILY, FontStyle::Bold, dejavu::sans::bold());
    });
    let mut layout = ChartLayout::new(chart, Frame::PICTURE);
    if lacks_letters(chart) {
        layout = layout.with_remark(LACKS_LETTERS);
    }
    let (width, height) = layout.size();
    let size = (width * SCALE as u32, height * SCALE as u32);
    let mut large = RgbImage::from_pixel(size.0, size.1, image::Rgb([255; 3]));
    layout.paint(&Bitmap(BitMapBackend::with_buffer(&mut large, size).into()))?;
    let mut bytes = Cursor::new(Vec::new());
    imageops::thumbnail(&large, width, height)
        .write_to(&mut bytes, ImageFormat::Png)
        .map_err(failed)?;
    Ok(bytes.into_inner())
}

struct Bitmap<'a>(RefCell<BitMapBackend<'a>>);

impl<'a> Canvas for Bitmap<'a> {
    type Backend = BitMapBackend<'a>;

    fn backend(&self) -> RefMut<'_, Self::Backend> {
        self.0.borrow_mut()
    }

    /// plotters leaves out the space that the font puts before a letter, so each is placed here.
    fn text(&self, text: &str, at: Spot, align: HPos, face: Face) -> Result<()> {
        let metrics = FONTS[usize::from(face.is_bold)].as_ref().map_err(failed)?;
        let (metrics, width, mut pen) =
            (metrics.as_scaled(face.size as f32), face.width(text), 0.0);
        let weight = if face.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::Name(FAMILY), face.size * SCALE, weight);
        let style = font.color(&RGBColor(face.ink.0, face.ink.1, face.ink.2));
        let left = match align {
            HPos::Left => at.0,
            HPos::Center => at.0 - 0.5 * width,
            HPos::Right => at.0 - width,
        };
        let top = at.1 - 0.36 * face.size;
        let draw = |letter: char| {
            let start = pen + f64::from(metrics.h_side_bearing(metrics.glyph_id(letter)));
            pen += face.advance(letter);
            self.backend().draw_text(&letter.to_string(), &style, pixel((left + start, top)))
        };
        text.chars().try_for_each(draw).map_err(failed)
    }

    /// Stamps discs along the line, since plotters' own thick lines are jagged at their joints.
    fn stroke(&self, spots: &[Spot], width: f64, ink: Ink) -> Result<()> {
        for [(x, y), (to_x, to_y)] in spots.array_windows() {
            let stamps = ((to_x - x).hypot(to_y - y) * SCALE).ceil().max(1.0);
            for share in (0..=stamps as u32).map(|stamp| f64::from(stamp) / stamps) {
                self.disc((x + share * (to_x - x), y + share * (to_y - y)), width / 2.0, ink)?;
            }
        }
        Ok(())
    }
}
