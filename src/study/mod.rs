//! A scenario and a question in, an answer out. Each file is one command's work.

pub mod check;
pub mod diff;
pub mod grid;
pub mod lint;
pub mod play;
pub mod roll;
pub mod run;
pub mod sensitivity;
mod solve;
pub mod sweep;
pub mod trace;
pub mod tune;
