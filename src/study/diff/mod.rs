//! What does this change do?

pub(super) mod describe;
mod finding;
pub(super) mod measure;

use std::sync::Arc;

use super::play::Progress;
use crate::answer::Answer;
use crate::answer::page::Page;
use crate::language::diagnostic::Result;
use crate::model::scenario::Scenario;

pub use describe::{Facts, PRODUCTS};

pub fn diff(
    old: Arc<Scenario>,
    new: Arc<Scenario>,
    progress: &dyn Progress,
) -> Result<Answer<Facts>> {
    measure::diff(old, new, progress).map(|diff| describe::answer(&diff))
}

pub fn since_last_run(
    old: Arc<Scenario>,
    new: Arc<Scenario>,
    progress: &dyn Progress,
) -> Result<Page> {
    measure::diff(old, new, progress).map(|diff| describe::since_last_run(&diff))
}
