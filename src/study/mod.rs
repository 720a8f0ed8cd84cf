//! A scenario and a question in, an answer out. Each file is one command's work.

pub mod lint;
pub mod play;
pub mod run;
mod solve;
pub mod trace;
