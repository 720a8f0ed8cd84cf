//! The search for best play: a scenario and a goal in, the best plans found and a verdict on each
//! option out.
//!
//! A candidate plan is a `Strategy`: a short list of rows such as "if hp < 3, pick the inn".
//! `explorer` is the way in. It runs `multi_start` searches, whose hill climbers change strategies
//! by `mutation`, have the `evaluator` play them, and compare them by an `objective`.

mod appraise;
mod complexity;
mod evaluator;
mod explorer;
mod fixed_rows;
mod frontier;
mod hill_climb;
mod imitation;
mod menu;
mod multi_start;
mod mutation;
mod objective;
mod optimum;
mod question;
mod regret;
mod rng;
mod simplify;
mod training_set;
mod translate;
mod wants;

pub use explorer::Explorer;
pub use optimum::Solved;
pub use question::{Aim, Question, Request, offers_in};
pub use regret::regrets;
