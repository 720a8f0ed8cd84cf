//! Plays two scenarios on the same dice.

use std::sync::Arc;

use crate::analysis::advice::change::{Changes, matching_cells};
use crate::analysis::advice::standing::Standing;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ColumnId;
use crate::model::inputs::{Edit, Inputs};
use crate::model::scenario::Scenario;
use crate::study::advice::{advise, rank};
use crate::study::play::{Progress, Wanted, play};

pub struct Diff {
    pub edits: Vec<Edit>,
    /// Whether the two ask for another seed, or other runs.
    pub has_new_dice: bool,
    pub changes: Changes,
    pub old: Standing,
    pub new: Standing,
}

/// Both are played with the new one's runs and seed.
pub fn diff(old: Arc<Scenario>, new: Arc<Scenario>, progress: &dyn Progress) -> Result<Diff> {
    let edits = Inputs::of(&old).edits_to(&Inputs::of(&new));
    let has_new_dice = (old.seed, old.runs) != (new.seed, new.runs);
    let across: Vec<_> =
        matching_cells(&old, &new).into_iter().map(|(before, after)| (before, 1, after)).collect();
    progress.expect(new.runs * (old.plans.len() + new.plans.len()) as u64);
    let wanted = [(old, "before"), (new.clone(), "after")].map(|(scenario, when)| {
        let columns: Vec<ColumnId> = scenario.game.all_columns();
        Wanted {
            context: Some(format!("this is {when} the change")),
            ..Wanted::judged(scenario.clone(), &scenario.intents, &columns)
        }
    });
    let mut results = play(wanted.into(), &across, new.runs, progress)?;
    let (new, old) = (advise(results.remove(1), progress)?, rank(results.remove(0), progress)?);
    Ok(Diff {
        edits,
        has_new_dice,
        changes: Changes::new(old.results.clone(), new.results.clone()),
        old,
        new,
    })
}
