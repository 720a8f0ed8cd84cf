//! Judges a designer's intents, and what each option is worth to a good player.

pub mod appraisal;
pub mod goal;
pub mod judge;
pub mod parties;
pub mod verdict;
