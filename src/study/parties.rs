//! Asks any study once for each of a scenario's parties, and gives one answer that compares them.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::play::Progress;
use super::{FrontEnd, Study};
use crate::answer::parties::{self, PartyAnswer};
use crate::answer::{Answer, Products};
use crate::language::diagnostic::{Result, Warning};
use crate::model::scenario::Scenario;

pub fn ask<S: Study>(study: &S, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
    if S::SPANS_PARTIES || scenario.parties.is_empty() {
        return study.answer(scenario, front_end);
    }
    // A first round does no work, so that a question which one party cannot take fails at once.
    let trial = Collector::default();
    for party in &scenario.parties {
        study.answer(party.clone(), &trial).map_err(|error| party.blame(error))?;
    }
    front_end.warn(&trial.warnings.take());
    let Some(products) = trial.products.get() else { return Ok(()) };
    front_end.deliver(&products, |progress| {
        for_each(&scenario, |party| {
            let collector = Collector { progress: Some(progress), ..Collector::default() };
            // Work that is stopped prints this title over what it had settled.
            let party = Scenario { title: parties::title_of(party), ..Scenario::clone(party) };
            study.answer(party.into(), &collector)?;
            if collector.has_unmet_intents.get() {
                front_end.note_unmet_intents();
            }
            Ok(collector.answer.take().expect("a study delivers its answer"))
        })
    })
}

/// The answer of `work` or, if the scenario has parties, the comparison of its answers for each.
pub fn for_each(
    scenario: &Arc<Scenario>,
    mut work: impl FnMut(&Arc<Scenario>) -> Result<Answer<Value>>,
) -> Result<Answer<Value>> {
    if scenario.parties.is_empty() {
        return work(scenario);
    }
    let mut answers = Vec::new();
    for party in &scenario.parties {
        answers.push(PartyAnswer::new(party, work(party).map_err(|error| party.blame(error))?));
    }
    Ok(parties::compare(scenario, answers).erased())
}

/// Stands in for the front end, and keeps what a study gives it.
#[derive(Default)]
struct Collector<'a> {
    /// With none, the work is not done.
    progress: Option<&'a dyn Progress>,
    products: Cell<Option<Products>>,
    warnings: RefCell<Vec<Warning>>,
    answer: Cell<Option<Answer<Value>>>,
    has_unmet_intents: Cell<bool>,
}

impl FrontEnd for Collector<'_> {
    fn warn(&self, warnings: &[Warning]) {
        let mut known = self.warnings.borrow_mut();
        for warning in warnings {
            if !known.iter().any(|it| it.subject() == warning.subject()) {
                known.push(warning.clone());
            }
        }
    }

    fn deliver<Facts: Serialize>(
        &self,
        products: &Products,
        work: impl FnOnce(&dyn Progress) -> Result<Answer<Facts>>,
    ) -> Result<()> {
        self.products.set(Some(*products));
        self.answer.set(self.progress.map(work).transpose()?.map(Answer::erased));
        Ok(())
    }

    fn note_unmet_intents(&self) {
        self.has_unmet_intents.set(true);
    }
}
