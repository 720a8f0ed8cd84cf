//! Which guesses matter?

mod describe;
mod measure;

use std::sync::Arc;

use super::play::Progress;
use crate::answer::Answer;
use crate::language::diagnostic::Result;
use crate::language::syntax::Word;
use crate::model::scenario::Scenario;

pub use describe::{Facts, PRODUCTS};

/// With none `named`, it moves every assumed param.
pub fn sensitivity(
    scenario: Arc<Scenario>,
    named: &[Word],
    progress: &dyn Progress,
) -> Result<Answer<Facts>> {
    measure::sensitivity(scenario, named, progress).map(|study| describe::answer(&study))
}
