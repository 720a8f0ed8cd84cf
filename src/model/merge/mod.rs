//! Merges a scenario and its rulebooks by name into one `Draft`, and applies overrides to it.

pub mod draft;
mod layers;
pub mod overrides;
pub mod starts;
