//! A game in, its mistakes and warnings out: what shows only once every name is known.

mod coin_slips;
pub mod constants;
mod dice_slips;
pub mod foresight;
mod fractions;
pub mod slips;
pub mod structure;
mod unread;
mod upkeep;

use super::game::Game;
use super::game::plan::Plan;
use super::game::tree::Expr;
use crate::language::diagnostic::Warning;

/// `asked` is what a command reads beside the game and its plans.
pub fn warnings(game: &Game, plans: &[Plan], asked: &[Expr]) -> Vec<Warning> {
    [
        unread::warnings(game, plans, asked),
        slips::warnings(game, plans, asked),
        upkeep::warnings(game),
    ]
    .concat()
}
