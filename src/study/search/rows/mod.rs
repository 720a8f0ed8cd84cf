//! The search for plans that people can read.
//!
//! A candidate is a `Strategy`: a short list of rows such as "if hp < 3, pick the inn". The hill
//! climbers of a `multi_start` search change strategies by `mutation`, and `imitation` gives them
//! starts that mimic the *expert*, a neural network trained on the game. `simplify` then drops the
//! rows and tests that gain nothing measurable.

pub mod complexity;
pub mod fixed_rows;
pub mod hill_climb;
pub mod imitation;
pub mod multi_start;
mod mutation;
pub mod routine;
pub mod simplify;
mod training_set;
mod translate;
