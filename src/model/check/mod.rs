//! A game in, its mistakes and warnings out: what shows only once every name is known.

pub mod constants;
mod dice_slips;
pub mod foresight;
mod fraction_slips;
pub mod slips;
pub mod structure;
pub mod unread;
pub mod upkeep;
