//! Trees of text in, one draft out: rulebooks merged by name, and overrides applied.

pub mod draft;
pub mod overrides;
pub mod starts;
