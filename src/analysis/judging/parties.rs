//! Joins the parties' verdicts: an intent must hold for all that have it, or for one of them.

use super::verdict::Verdict;
use crate::model::scenario::{Intent, Scenario};

/// An intent of one party or of several.
pub struct JointIntent {
    pub intent: Intent,
    /// Whether it is written under one party.
    pub is_own: bool,
    /// Each party that has it, with its place among that party's intents.
    pub places: Vec<(usize, usize)>,
}

impl JointIntent {
    pub fn all(parties: &[(&Scenario, &[Intent])]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for (party, (scenario, intents)) in parties.iter().enumerate() {
            for (place, intent) in intents.iter().enumerate() {
                let is_own = scenario.is_partys_own(intent);
                let is_same = |known: &&mut Self| {
                    !is_own && !known.is_own && known.intent.at.text() == intent.at.text()
                };
                match all.iter_mut().find(is_same) {
                    Some(known) => known.places.push((party, place)),
                    None => all.push(JointIntent {
                        intent: intent.clone(),
                        is_own,
                        places: vec![(party, place)],
                    }),
                }
            }
        }
        all
    }

    /// `of` gives the verdict for a party and a place.
    pub fn verdict(&self, of: impl Fn(usize, usize) -> Verdict) -> Verdict {
        let each = self.places.iter().map(|&(party, place)| of(party, place));
        let decisive = if self.intent.needs_one_party { each.max() } else { each.min() };
        decisive.unwrap_or(Verdict::Unclear)
    }
}
