//! Ranks plans by cost and effect, and tests whether luck could have changed the order.

pub mod bootstrap;
pub mod frontier;
