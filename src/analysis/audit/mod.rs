//! What happened along the way, from a sample of runs that is watched closely.

pub mod income;
pub mod ledger;
pub mod money_trend;
pub mod timeline;
pub mod unmet;
