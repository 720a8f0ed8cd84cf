//! Draws a chart as PNG or SVG. `paint` lays it out the same way for both.

mod canvas;
mod face;
mod labels;
mod paint;
#[cfg(feature = "cli")]
mod png;
mod svg;

pub use paint::Frame;
#[cfg(feature = "cli")]
pub use png::png;
pub use svg::svg;
