//! What is asked: the knobs, the parties, and what must hold for them.

use std::sync::Arc;

use super::Question;
use super::knob::{Knob, List, knobs};
use super::robustness::Robustness;
use crate::analysis::judging::parties::JointIntent;
use crate::answer::claims::intent_in_words;
use crate::answer::names::{named, setting_label, setting_named};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::merge::overrides::Override;
use crate::model::scenario::{Intent, Scenario};
use crate::model::search;
use crate::study::search::Question as SearchQuestion;

#[derive(Debug)]
pub struct Problem {
    /// With all its parties.
    pub scenario: Arc<Scenario>,
    /// Each with the intents that are asked of it as its own.
    pub parties: Vec<Arc<Scenario>>,
    pub knobs: Vec<Knob>,
    pub demands: Vec<Demand>,
    /// Whether the intents are other than those in the file.
    pub has_new_intents: bool,
    pub effort: f64,
    pub robustness: Option<Robustness>,
}

/// One intent for one party or, for `some_party(…)`, for any of several.
#[derive(Debug)]
pub struct Demand {
    pub text: String,
    /// A party, and the place of the intent among that party's.
    pub asked_of: Vec<(usize, usize)>,
}

impl Problem {
    pub fn read(scenario: Arc<Scenario>, question: &Question) -> Result<Self> {
        let written = scenario.each_party()?;
        let knobs = knobs(&scenario, &written[0], &question.vary)?;
        let is_unsaid = written.iter().all(|party| party.intents.is_empty());
        let wants = match &question.wants[..] {
            [] if is_unsaid => every_option_needed(&written, &knobs)?,
            wants => wants.to_vec(),
        };
        let parties = map_all(&written, |party| {
            if wants.is_empty() {
                return Ok(party.clone());
            }
            let read = map_all(&wants, |text| party.intents_of(&Origin::loose("--want", text)))?;
            Ok(Arc::new(Scenario { intents: read.concat(), ..Scenario::clone(party) }))
        })?;
        let effort = question.effort.map(|it| search::effort(&it.to_string(), Error::new));
        Ok(Problem {
            demands: demands(&parties),
            robustness: question
                .robust
                .as_ref()
                .map(|it| Robustness::read(it, &parties))
                .transpose()?,
            has_new_intents: !wants.is_empty(),
            effort: effort.transpose()?.or(parties[0].search.asked.effort).unwrap_or(1.0),
            scenario,
            parties,
            knobs,
        })
    }

    pub fn today(&self) -> List {
        self.knobs.iter().map(|knob| knob.today).collect()
    }

    /// Each knob that a list changes, with its place there.
    pub fn changed<'a>(&'a self, list: &'a List) -> impl Iterator<Item = (&'a Knob, usize)> {
        self.knobs.iter().zip(list.iter().copied()).filter(|(knob, place)| *place != knob.today)
    }

    /// What makes one list nearer than another: how many knobs it changes, and then by how much.
    pub fn distance(&self, list: &List) -> (usize, f64) {
        let costs = self.changed(list).map(|(knob, place)| knob.cost(place));
        (self.changed(list).count(), costs.sum())
    }

    pub fn overrides(&self, list: &List) -> Vec<Override> {
        self.changed(list).map(|(knob, place)| knob.set_to(place)).collect()
    }

    /// A party's scenario at a list, with the intents that are asked of it.
    pub fn scenario_at(&self, party: usize, list: &List) -> Result<Scenario> {
        let mut scenario = self.parties[party].with(&self.overrides(list))?;
        scenario.intents = map_all(&self.parties[party].intents, |it| scenario.intent(&it.at))?;
        Ok(scenario)
    }

    pub fn intent(&self, (party, place): (usize, usize)) -> &Intent {
        &self.parties[party].intents[place]
    }

    /// Whether any intent is about best play, which makes each list far slower to try.
    pub fn takes_a_search(&self) -> bool {
        self.parties.iter().flat_map(|party| &party.intents).any(|it| it.claim.takes_a_search())
    }

    pub fn search_of(&self, scenario: &Scenario) -> SearchQuestion {
        SearchQuestion { effort: self.effort, ..SearchQuestion::for_intents(scenario) }
    }

    /// "needed(bed.inn) for poor", or the intent alone where there is no other party to tell it from.
    pub fn name_of(&self, demand: &Demand) -> String {
        match demand.asked_of[..] {
            [(party, _)] if self.parties.len() > 1 => {
                format!(
                    "for {}, {}",
                    named(self.party_name(party)),
                    self.in_words(demand.asked_of[0])
                )
            }
            _ => self.in_words(demand.asked_of[0]),
        }
    }

    pub fn in_words(&self, asked: (usize, usize)) -> String {
        intent_in_words(&self.parties[asked.0], self.intent(asked))
    }

    pub fn knob_named(&self, knob: &Knob) -> String {
        setting_named(&self.scenario.game, knob.path.written())
    }

    pub fn knob_label(&self, knob: &Knob) -> String {
        setting_label(&self.scenario.game, knob.path.written())
    }

    pub fn party_name(&self, party: usize) -> &str {
        self.parties[party].party_name().unwrap_or_default()
    }
}

/// One list must serve all parties, so it is enough that one of them needs an option.
fn every_option_needed(parties: &[Arc<Scenario>], knobs: &[Knob]) -> Result<Vec<String>> {
    let mut wants = Vec::new();
    for offer in knobs.iter().filter_map(|knob| knob.offer) {
        let want = format!("needed({})", parties[0].game.offer_names(offer).join("."));
        let want = if parties.len() > 1 { format!("some_party({want})") } else { want };
        if !wants.contains(&want) && parties[0].intent(&Origin::loose("--want", &want)).is_ok() {
            wants.push(want);
        }
    }
    if wants.is_empty() {
        return Err(Error::new("there is no intent to meet")
            .help("say what should be true with `--want`, or under the scenario's `expect`"));
    }
    Ok(wants)
}

fn demands(parties: &[Arc<Scenario>]) -> Vec<Demand> {
    let asked: Vec<_> = parties.iter().map(|party| (&**party, &party.intents[..])).collect();
    let of_intent = |JointIntent { intent, places, .. }| -> Vec<Demand> {
        let together = if intent.needs_one_party { places.len() } else { 1 };
        let demand =
            |asked_of: &[_]| Demand { text: intent.at.text().into(), asked_of: asked_of.into() };
        places.chunks(together).map(demand).collect()
    };
    JointIntent::all(&asked).into_iter().flat_map(of_intent).collect()
}
