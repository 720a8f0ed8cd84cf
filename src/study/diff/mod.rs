//! What does a change to a scenario do to its results?

mod best_play;
pub(super) mod describe;
mod finding;
pub(super) mod measure;

use std::sync::Arc;

use super::play::Progress;
use crate::answer::Answer;
use crate::answer::page::Page;
use crate::language::diagnostic::Result;
use crate::model::scenario::Scenario;
use crate::study::search::Request;

pub use describe::{Facts, PRODUCTS};

/// With a `search`, it also says how best play moved.
pub fn diff(
    old: Arc<Scenario>,
    new: Arc<Scenario>,
    search: Option<&Request>,
    progress: &dyn Progress,
) -> Result<Answer<Facts>> {
    let shift =
        search.map(|request| best_play::shift(&old, &new, request, progress)).transpose()?;
    let mut answer = describe::answer(&measure::diff(old, new, progress)?);
    shift.iter().for_each(|shift| shift.add_to(&mut answer));
    Ok(answer)
}

/// Just what moved, to show beside a run.
pub fn changes_since(
    title: &str,
    old: Arc<Scenario>,
    new: Arc<Scenario>,
    progress: &dyn Progress,
) -> Result<Page> {
    measure::diff(old, new, progress).map(|diff| describe::changes_alone(title, &diff))
}
