//! A scenario and a question in, one answer out. In each study's folder, `measure` plays and
//! `describe` puts what it found into words, tables and charts.

mod advice;
pub mod check;
pub mod diff;
pub mod grid;
pub mod lint;
pub mod optimize;
pub mod play;
pub mod roll;
pub mod rulebook;
pub mod run;
pub mod search;
pub mod sensitivity;
pub mod sweep;
pub mod trace;
pub mod tune;
