//! The file system: where scenarios are read from, and where reports and baselines go.

pub mod baselines;
mod files;
pub mod folder;
mod manifest;
mod owner;
pub mod report;
pub mod save;
pub mod staging;
mod transaction;

pub use files::Disk;
