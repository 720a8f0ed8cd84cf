//! Changes to a project's files that touch only what they must, so that comments and layout survive.

mod change;
mod edited;
mod file;
pub mod rewrite;
mod splice;
mod style;
mod write;

pub use super::read::yaml::layout::PathSegment;
pub use change::{Change, gone, taken};
pub use edited::Edited;
pub use file::Yaml;
