//! Draws a chart. `paint` lays it out once, on a canvas that is either kind of picture.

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
