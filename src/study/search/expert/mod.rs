//! The expert: a player that learns a game by playing it, and is not held to rows.
//!
//! It is trained by approximate policy iteration, with two small neural networks. The `actor`
//! scores options from what a player sees, and the `critic` says how good an evening's state is.
//! In `self_play`, a day is played again on the same dice with one pick changed. The critic values
//! both evenings, and the actor learns the difference. Since the dice are shared, little of that
//! difference is luck.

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

pub fn knob(name: &str, usual: f32) -> f32 {
    static ALL: std::sync::OnceLock<Vec<(String, f32)>> = std::sync::OnceLock::new();
    let all = ALL.get_or_init(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("X_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    all.iter().find(|it| it.0 == name).map_or(usual, |it| it.1)
}
