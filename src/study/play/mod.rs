//! The ways in which studies play: tallied, one trajectory at a time, or solved.

mod advice;
mod books;
mod failure;
mod holdups;
mod sampler;
mod solve;
mod stream;
mod wanted;
mod work;

pub use advice::{advise, rank};
pub use books::{audit_all, looked_at, with_books};
pub use failure::failed;
pub use sampler::{Sampler, play, play_one};
pub use solve::solve;
pub use stream::Stream;
pub use wanted::Wanted;
pub use work::{Progress, each};
