//! What an expert's play says about a game.
//!
//! `expertise` trains experts for a goal. `restricted` has each go on learning with an option
//! banned or forced, and `appraise` turns what they lose into verdicts. A `scout` estimates those
//! losses at other prices. `ladder`, `habits` and `decision_map` describe the players.

mod appraise;
mod decision_map;
mod expertise;
mod findings;
mod habits;
mod ladder;
mod restricted;
mod scout;
mod uncounted;

pub use decision_map::{DecisionMap, MapAxis, Portrait};
pub use expertise::Expertise;
pub use findings::findings_for;
pub use habits::CostlyHabit;
pub use ladder::Ladder;
pub use scout::{Scout, ScoutEstimate};
