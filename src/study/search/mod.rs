//! The search for best play: a scenario and a goal in, the best plans found and a verdict on each
//! option out.
//!
//! `explorer` is the way in. It searches for plans of `rows` that people can read, and keeps the
//! best that it finds. For each goal an `expert` then learns to play with no rows, and `verdicts`
//! come from what that expert loses when an option is banned or forced. Every player is scored by
//! the `evaluator`, and compared by an `objective`.

mod evaluator;
mod expert;
mod explorer;
mod fairness;
mod frontier;
mod menu;
mod objective;
mod optimum;
mod question;
mod regret;
mod rng;
mod rows;
mod verdicts;
mod wants;

pub use explorer::Explorer;
pub use fairness::Unfairness;
pub use optimum::Solved;
pub use question::{Aim, Question, Request};
pub use verdicts::{
    CostlyHabit, DecisionMap, Expertise, Ladder, MapAxis, Portrait, Scout, ScoutEstimate,
    findings_for,
};
