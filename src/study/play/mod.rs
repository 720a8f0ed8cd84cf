//! The ways in which studies play a scenario: sampled, one trajectory at a time, or solved exactly.

mod audit;
pub mod crew;
mod failure;
mod horizon;
mod meter;
mod sampler;
mod solve;
mod stream;
mod unmet;
mod wanted;
mod work;

pub use audit::{audit_all, check_room, ledger_of, looked_at, with_ledgers};
pub use crew::{spread, spread_surely};
pub use failure::{failed, fault};
pub use horizon::over;
pub use meter::Meter;
pub use sampler::{Sampler, play, play_one};
pub use solve::{most_varied, roll_too_large, solve};
pub use stream::Stream;
pub use unmet::unmet_conditions;
pub use wanted::Wanted;
pub use work::{Progress, cancelled, each, in_the_pool};
