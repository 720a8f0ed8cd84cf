//! What does a change to a scenario do to its results?

mod best_play;
pub(super) mod describe;
mod finding;
pub(super) mod measure;

use std::sync::Arc;

use serde_json::Value;

use super::play::Progress;
use crate::answer::Answer;
use crate::answer::names::named;
use crate::answer::page::Page;
use crate::answer::parties::{self, PartyAnswer};
use crate::language::diagnostic::{Error, Result};
use crate::model::scenario::Scenario;
use crate::study::search::Request;

pub use describe::PRODUCTS;

/// With a `search`, it also says how best play moved.
pub fn diff(
    old: Arc<Scenario>,
    new: Arc<Scenario>,
    search: Option<&Request>,
    progress: &dyn Progress,
) -> Result<Answer<Value>> {
    for_each_pair(old, new, &|old, new| {
        let shift =
            search.map(|request| best_play::shift(&old, &new, request, progress)).transpose()?;
        let mut answer = describe::answer(&measure::diff(old, new, progress)?);
        shift.iter().for_each(|shift| shift.add_to(&mut answer));
        Ok(Answer { page: answer.page.folded(), ..answer }.erased())
    })
}

/// Just what moved, to show beside a run.
pub fn changes_since(
    title: &str,
    old: Arc<Scenario>,
    new: Arc<Scenario>,
    progress: &dyn Progress,
) -> Result<Page> {
    let answer = for_each_pair(old, new, &|old, new| {
        let page = describe::changes_alone(title, &measure::diff(old, new, progress)?);
        Ok(Answer::without_sheets(page, Value::Null))
    })?;
    Ok(Page { title: title.into(), ..answer.page })
}

type Comparer<'a> = &'a dyn Fn(Arc<Scenario>, Arc<Scenario>) -> Result<Answer<Value>>;

/// Pairs the parties by name. A side that has none stands against each of the other's.
fn for_each_pair(old: Arc<Scenario>, new: Arc<Scenario>, work: Comparer) -> Result<Answer<Value>> {
    if old.parties.is_empty() && new.parties.is_empty() {
        return work(old, new);
    }
    let twin = |side: &Arc<Scenario>, party: &Scenario| match side.parties.is_empty() {
        true => Some(side.clone()),
        false => side.parties.iter().find(|it| it.is_same_party(party)).cloned(),
    };
    let removed =
        old.parties.iter().filter(|it| !new.parties.iter().any(|new| new.is_same_party(it)));
    let (mut answers, mut alone) = (Vec::new(), Vec::new());
    for party in new.parties.iter().chain(removed) {
        match (twin(&old, party), twin(&new, party)) {
            (Some(old), Some(new)) => {
                let answer = work(old, new).map_err(|error| party.blame(error))?;
                answers.push(PartyAnswer::new(party, answer));
            }
            (old, _) => alone.push(format!(
                "The party {} was {}, so it is not compared.",
                named(party.party_name().unwrap_or_default()),
                if old.is_some() { "removed" } else { "added" }
            )),
        }
    }
    if answers.is_empty() {
        return Err(Error::new("the two scenarios have no party in common")
            .help("give a party the same name in both"));
    }
    let mut answer = parties::compare(&new, answers);
    answer.page.finding.extend(alone);
    Ok(answer.erased())
}
