//! The values that `sweep` and `tune` try.

mod points;
pub mod show;

pub use points::{Axis, Grid, number_of};
