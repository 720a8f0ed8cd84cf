//! The questions that can be asked of a scenario, each giving one answer. In a study's folder,
//! `mod` takes the question, `measure` simulates, and `describe` makes words, tables and charts.

mod advice;
pub mod balance;
pub mod book;
pub mod check;
pub mod diff;
mod front_end;
pub mod grid;
pub mod lint;
pub mod optimize;
pub mod parties;
pub mod play;
pub mod roll;
pub mod rulebook;
pub mod run;
pub mod search;
pub mod sensitivity;
pub mod sweep;
pub mod trace;
pub mod tune;
mod worlds;

pub use front_end::{FrontEnd, Study};
