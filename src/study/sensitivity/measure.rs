//! Runs the whole study: finds any plans asked for, and moves the guesses alone and then together.

use std::sync::Arc;

use super::ends::{Ends, Swing};
use super::together::Together;
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::goal::Goal;
use crate::language::diagnostic::Result;
use crate::model::scenario::{Adjustments, Scenario};
use crate::study::optimize::{as_typed, optimize};
use crate::study::play::Progress;
use crate::study::search::Question as SearchQuestion;
use crate::study::worlds::{Guesses, readers};

pub struct Asked {
    pub guesses: Guesses,
    pub worlds: usize,
    pub worth: Option<f64>,
    /// Whether to add the plans that a search finds.
    pub searches: bool,
}

pub struct Sensitivity {
    pub base: Standing,
    /// The guesses that some plan tries, the largest swing first.
    pub swings: Vec<Swing>,
    /// Those that none does, or none that is ever compared.
    pub untried: Vec<Swing>,
    pub without_range: Vec<String>,
    /// The scenario's intents that are not judged.
    pub left_out: Vec<String>,
    pub together: Option<Together>,
}

pub fn sensitivity(
    written: Arc<Scenario>,
    Asked { guesses, worlds, worth, searches }: Asked,
    progress: &dyn Progress,
) -> Result<Sensitivity> {
    let scenario =
        if searches { with_best_plans(&written, worth, progress)? } else { written.clone() };
    let Ends { base, swings } = Ends::of(&scenario, &guesses.ranged, progress)?;
    let guessed: Vec<_> = swings.iter().map(|swing| swing.guess.clone()).collect();
    let together =
        (worlds > 0).then(|| Together::of(&base, guessed.clone(), worlds, worth, progress));
    let together = together.transpose()?;
    let is_compared = |plan| {
        swings.iter().flat_map(|it| it.standings()).chain([&base]).any(|it| it.is_comparable(plan))
            || together.as_ref().is_some_and(|it| it.candidates.contains(&plan))
    };
    let readers = readers(&scenario, &guessed, &scenario.game.all_columns());
    let are_tried: Vec<bool> =
        readers.into_iter().map(|plans| plans.into_iter().any(is_compared)).collect();
    let (mut tried, mut untried) = (Vec::new(), Vec::new());
    for (swing, is_tried) in swings.into_iter().zip(are_tried) {
        if is_tried { &mut tried } else { &mut untried }.push(swing);
    }
    let intents = written.intents.iter().map(|intent| intent.at.text().to_owned());
    let left_out =
        intents.filter(|text| base.judgements.iter().all(|it| it.text != *text)).collect();
    Ok(Sensitivity {
        base,
        swings: tried,
        untried,
        without_range: guesses.without_range,
        left_out,
        together,
    })
}

fn with_best_plans(
    scenario: &Arc<Scenario>,
    worth: Option<f64>,
    progress: &dyn Progress,
) -> Result<Arc<Scenario>> {
    let usual = SearchQuestion::for_intents(scenario);
    let goal = worth.map(Goal::Worth).or(usual.goal);
    let best = optimize(
        scenario.clone(),
        SearchQuestion { goal, has_verdicts: false, ..usual },
        progress,
    )?;
    let found = as_typed(&best).into_iter().map(|(name, rows)| (name.into(), rows)).collect();
    scenario.adjusted(Adjustments { found, ..scenario.adjustments.clone() }).map(Arc::new)
}
