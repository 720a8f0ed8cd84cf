//! Runs a scenario for the page: a rough answer at once, then better ones as more runs are played.

use std::ops::Range;
use std::sync::Arc;

use super::replies::{Replies, Reply};
use crate::language::diagnostic::{Error, Result};
use crate::model::scenario::Scenario;
use crate::study::diff::changes_since;
use crate::study::play::{Progress, Sampler, Wanted, check_room, play_one};
use crate::study::run::{self, Run, Terms};

const ROUGH_RUNS: u64 = 4_096;
/// Each answer has this many times the runs of the last, up to `MOST_BETWEEN_ANSWERS` more.
const GROWTH: u64 = 16;
const MOST_BETWEEN_ANSWERS: u64 = 1 << 23;

/// The scenario cut to a few runs, and without the intents that need a slow search.
fn rough(scenario: &Scenario) -> Arc<Scenario> {
    Arc::new(Scenario { runs: scenario.runs.min(ROUGH_RUNS), ..scenario.without_searches() })
}

pub fn glimpse(scenario: Arc<Scenario>, terms: &Terms, replies: &Replies) -> Result<()> {
    let (question, scenario) = (terms.read(&scenario)?, rough(&scenario));
    if let Some(condition) = &question.condition {
        let mut page = run::subset(&scenario, condition, &question, &())?.page;
        page.sections.retain(|section| section.is_brief);
        return replies.page(page, false);
    }
    let results = play_one(Wanted::whole(scenario.clone()), scenario.runs, &())?;
    replies.page(run::brief(&Run::rough(results)?, &question), false)
}

pub fn compare(
    saved: &Scenario,
    new: Arc<Scenario>,
    is_rough: bool,
    replies: &Replies,
) -> Result<()> {
    // A party that is new is set against what it was laid over.
    let twin = saved.parties.iter().find(|party| party.is_same_party(&new)).cloned();
    let saved = twin.unwrap_or_else(|| Scenario { parties: Vec::new(), ..saved.clone() }.into());
    let [saved, new] = [saved, new].map(|side| if is_rough { rough(&side) } else { side });
    replies.page(changes_since("Against the saved file", saved, new, &())?, !is_rough)
}

pub fn run(
    scenario: Arc<Scenario>,
    terms: &Terms,
    shares: Option<Vec<String>>,
    replies: &Replies,
) -> Result<()> {
    let (question, runs) = (terms.read(&scenario)?, scenario.runs);
    if let Some(condition) = &question.condition {
        return replies.answer(&run::subset(&scenario, condition, &question, replies)?);
    } else if terms.is_exact {
        return replies.answer(&run::answer(&Run::exact(scenario)?, &question)?);
    }
    check_room(&scenario)?;
    let mut sampler = Sampler::new(vec![Wanted::whole(scenario.clone())], &[])?;
    for share in shares.iter().flatten() {
        let unread = |cause| Error::new(format!("a share of the run cannot be read: {cause}"));
        sampler.add(serde_json::from_str(share).map_err(unread)?);
    }
    replies.expect(runs * scenario.plans.len() as u64);
    replies.advance(sampler.played() * scenario.plans.len() as u64);
    loop {
        let from = sampler.played();
        match sampler.results().and_then(|mut all| all.pop()) {
            Some(results) if from >= runs => {
                return replies.answer(&run::answer(&Run::of(results)?, &question)?);
            }
            Some(results) => replies.page(run::brief(&Run::rough(results)?, &question), false)?,
            None => {}
        }
        let to = (from.max(ROUGH_RUNS) * GROWTH).min(from + MOST_BETWEEN_ANSWERS).min(runs);
        if shares.is_some() {
            replies.send(&Reply::Wants { from, to });
            return Ok(());
        }
        sampler.play_to(to, replies)?;
    }
}

pub fn share(scenario: Arc<Scenario>, trajectories: Range<u64>, replies: &Replies) -> Result<()> {
    let tally = Sampler::new(vec![Wanted::whole(scenario)], &[])?.tally_of(trajectories, &())?;
    // Sent as a string, since JavaScript's numbers would round its sums.
    let tally = serde_json::to_string(&tally).expect("a tally's keys are all numbers");
    replies.send(&Reply::Share { tally });
    Ok(())
}
