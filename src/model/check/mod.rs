//! The errors and warnings that can be found only once every name is resolved.

pub mod ambiguity;
mod ambiguous_dice;
pub mod constants;
pub mod evaluate;
mod lost_fractions;
pub mod structure;
pub mod unread;
pub mod upkeep;
