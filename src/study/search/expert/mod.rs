//! The expert: a player that learns a game by playing it, and is not held to rows.
//!
//! It is trained by approximate policy iteration, with two small neural networks. The `actor`
//! scores options from what a player sees, and the `critic` says how good an evening's state is.
//! In `self_play`, a day is played again on the same dice with one pick changed. The critic values
//! both evenings, and the actor learns the difference. Since the dice are shared, little of that
//! difference is luck. The actor is also told what the *adviser*, the best plan known, would pick.

mod actor;
mod critic;
mod embedding;
mod encoding;
mod environment;
mod exploring;
mod feature;
mod layers;
mod learner;
mod pilot;
mod player;
mod playouts;
mod reward;
mod self_play;
mod visits;

pub use environment::Environment;
pub use learner::Learner;
pub use player::{Habit, Lead, Player};
pub use playouts::missed_gains;
pub use visits::{Uptake, Visit, Visits};
