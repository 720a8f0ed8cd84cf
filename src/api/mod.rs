//! The library's public face.

mod run;
mod sampling;
mod scenario;

pub use run::{Run, Summary};
pub use sampling::Sampling;
pub use scenario::Scenario;
