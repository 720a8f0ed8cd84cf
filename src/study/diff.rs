//! What does this change do?

use std::sync::Arc;

use super::play::{Entry, Progress, play};
use super::run::Standing;
use crate::analysis::change::{Changes, matching_cells};
use crate::language::diagnostic::Result;
use crate::model::inputs::{Edit, Inputs};
use crate::model::scenario::Scenario;

pub struct Diff {
    pub edits: Vec<Edit>,
    pub changes: Changes,
    pub old: Standing,
    pub new: Standing,
}

/// Both are played with the new one's runs and seed.
pub fn diff(old: Arc<Scenario>, new: Arc<Scenario>, progress: &dyn Progress) -> Result<Diff> {
    let edits = Inputs::of(&old).edits_to(&Inputs::of(&new));
    let across: Vec<_> =
        matching_cells(&old, &new).into_iter().map(|(before, after)| (before, 1, after)).collect();
    progress.expect(new.runs * (old.plans.len() + new.plans.len()) as u64);
    let entries = [(old, "before"), (new.clone(), "after")].map(|(scenario, when)| {
        let columns: Vec<usize> = (0..scenario.game.columns.len()).collect();
        Entry {
            context: Some(format!("this is {when} the change")),
            ..Entry::judged(scenario.clone(), &scenario.intents, &columns)
        }
    });
    let mut results = play(&entries, &across, new.runs, progress)?;
    let (new, old) = (results.remove(1), results.remove(0));
    Ok(Diff {
        edits,
        changes: Changes::new(old.clone(), new.clone()),
        old: Standing::of(old),
        new: Standing::of(new),
    })
}
