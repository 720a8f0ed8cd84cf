//! A game in, its mistakes and warnings out: what shows only once every name is known.

pub mod constants;
pub mod foresight;
pub mod slips;
pub mod structure;
pub mod unread;
