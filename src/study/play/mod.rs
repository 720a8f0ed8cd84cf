//! The ways in which studies play: tallied, one trajectory at a time, or solved.

mod books;
mod failure;
mod holdups;
mod horizon;
mod sampler;
mod solve;
mod stream;
mod wanted;
mod work;

pub use books::{audit_all, books_of, looked_at, with_books};
pub use failure::{failed, fault};
pub use holdups::holdups;
pub use horizon::over;
pub use sampler::{Sampler, play, play_one};
pub use solve::{most_varied, solve};
pub use stream::Stream;
pub use wanted::Wanted;
pub use work::{Progress, cancelled, each, in_the_pool};
