//! The search for best play. `docs/architecture.md` says how its parts fit.

mod appraise;
mod arena;
mod bound;
mod climb;
mod complexity;
mod explorer;
mod lesson;
mod luck;
mod measure;
mod menu;
mod moves;
mod question;
mod standard;
mod survey;
mod tidy;
mod tournament;
mod translate;
mod tutor;
mod wants;

pub use bound::Solved;
pub use explorer::Explorer;
pub use measure::regrets;
pub use question::{Aim, Question, Request, offers_in};
