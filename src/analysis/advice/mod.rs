//! What to tell a designer: which plans to recommend, what to warn of, and what has changed.

pub mod change;
pub mod risk;
pub mod standing;
