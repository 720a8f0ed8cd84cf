//! All guesses at once. A *world* is one value for every guess, drawn evenly from its range.
//!
//! `guess` reads the guesses, `draw` makes worlds of them, `player` plays any world without compiling
//! again, and `survey` asks each world which plan is best and which intents hold.

mod draw;
mod guess;
mod player;
mod survey;

pub use draw::{World, draw};
pub use guess::{Guess, Guesses};
pub use player::{Player, readers};
pub use survey::{Aim, Share, Survey};

pub const USUAL_WORLDS: usize = 1_024;
