//! The answer of `respite check`.

use serde::Serialize;

use super::measure::Check;
use crate::analysis::advice::change::Movement;
use crate::analysis::judging::verdict::Verdict;
use crate::answer::cautions::add_cautions;
use crate::answer::intents::{self, Judged};
use crate::answer::names::all_named;
use crate::answer::page::{Item, Page};
use crate::answer::parties::{self, Gist, PartyAnswer};
use crate::answer::sheet::{Sheet, row};
use crate::answer::words::{self, counted, to_places};
use crate::answer::{Answer, premises, standing};
use crate::language::diagnostic::Error;
use crate::language::text::listing;
use crate::model::scenario::Scenario;
use crate::study::diff::describe as diff;

/// The paths that the answer mentions, as the user would type them.
#[derive(Clone, Serialize)]
pub struct Places {
    pub scenario: String,
    pub baseline: String,
    /// The command that would store today's figures.
    #[serde(skip)]
    pub accepting: String,
}

#[derive(Serialize)]
pub struct Facts {
    pub passed: bool,
    #[serde(flatten)]
    places: Places,
    accept: Option<String>,
    #[serde(flatten)]
    against: Against,
    pub unclear_changes: usize,
    pub unclear_intents: usize,
    pub uncompared_figures: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Against {
    Nothing {
        intents: Vec<Judged>,
    },
    Parties {
        #[serde(flatten)]
        joint: parties::Facts,
        removed_parties: Vec<String>,
    },
    Unchecked {
        error: String,
    },
    Baseline {
        #[serde(flatten)]
        diff: Box<diff::Facts>,
        stale: Box<Sheet>,
        changes: Box<Sheet>,
    },
}

/// `checks` has one for each party. The `removed` are parties that only the baseline has.
pub fn answer(
    scenario: &Scenario,
    checks: &[Check],
    removed: &[&str],
    places: Places,
) -> Answer<Facts> {
    if scenario.parties.is_empty() {
        return of_one(&checks[0], places);
    }
    let each: Vec<_> = checks.iter().map(|check| of_one(check, places.clone())).collect();
    let sum = |of: fn(&Facts) -> usize| each.iter().map(|it| of(&it.facts)).sum::<usize>();
    let (unclear_changes, uncompared_figures) =
        (sum(|it| it.unclear_changes), sum(|it| it.uncompared_figures));
    let has_moved = !removed.is_empty() || each.iter().any(|it| it.facts.accept.is_some());
    let each = scenario.parties.iter().zip(each).map(|(party, it)| PartyAnswer::new(party, it));
    let Answer { mut page, facts: joint, parties, .. } = parties::compare(scenario, each.collect());
    let failed = parties.iter().zip(checks).filter(|(_, check)| !check.passes());
    let failed: Vec<&str> = failed.map(|(own, _)| own.party.as_str()).collect();
    let (is_accepted, unmet) =
        (matches!(checks[0], Check::Accepted(_)), joint.count(Verdict::Fails));
    let faults = [
        (!failed.is_empty()).then(|| format!("the check of {} fails", all_named(&failed))),
        (!removed.is_empty()).then(|| format!("only the baseline has {}", all_named(removed))),
        (unmet > 0).then(|| format!("the design fails {}", counted(unmet, "intent"))),
    ];
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    let verdict = match &faults[..] {
        _ if is_accepted => "Accepted for every party.".into(),
        [] => "Passed for every party.".into(),
        faults => format!("Failed. Over all the parties, {}.", listing(faults)),
    };
    page.finding.insert(0, verdict);
    if has_moved && !page.lists(&places.advice()) {
        page.add_next_steps([places.advice()]);
    }
    let facts = Facts {
        passed: is_accepted || faults.is_empty(),
        accept: has_moved.then(|| places.accepting.clone()),
        places,
        unclear_changes,
        unclear_intents: joint.count(Verdict::Unclear),
        uncompared_figures,
        against: Against::Parties {
            joint,
            removed_parties: removed.iter().map(|name| name.to_string()).collect(),
        },
    };
    Answer { parties, ..Answer::without_sheets(page, facts) }
}

impl Places {
    fn advice(&self) -> String {
        format!("To accept today's figures: {}", self.accepting)
    }
}

fn of_one(check: &Check, places: Places) -> Answer<Facts> {
    let (baseline, accept) = (&places.baseline, &places.accepting);
    let today = check.standing();
    let scenario = &today.results.scenario;
    let mut page =
        Page { basis: words::basis(scenario, today.results.runs()), ..premises::page_of(scenario) };
    let mut against =
        Against::Nothing { intents: intents::judged(&today.results, &today.judgements) };
    let (mut sheets, mut unclear_changes, mut uncompared_figures) = (Vec::new(), 0, 0);
    match check {
        Check::Missing(_, Some(names)) => page.finding.push(format!(
            "Failed: the baseline at {baseline} is only for {}.",
            if names.is_empty() { "a scenario with no parties".into() } else { listing(names) }
        )),
        Check::Missing(_, None) => {
            page.finding.push(format!("Failed: there is no baseline at {}.", baseline))
        }
        Check::Accepted(_) => page
            .finding
            .push(format!("Accepted: today's figures are now the baseline, in {}.", baseline)),
        Check::Compared { diff, stale } => {
            diff::add_findings(&mut page, diff);
            page.finding[0].insert_str(0, if check.passes() { "Passed. " } else { "Failed. " });
            if !stale.is_empty() {
                page.finding.insert(1, format!("The stored inputs no longer give {}: the baseline was edited or is damaged, or Respite now plays it differently.", counted(stale.len(), "stored figure")));
            }
            let header = ["plan", "metric", "stored", "replayed"];
            let rows = stale.iter().map(|(figure, now)| {
                let now = now.map_or("none".into(), |now| to_places(now, 6));
                [figure.plan.clone(), figure.column.clone(), to_places(figure.mean, 6), now]
            });
            page.add_table("Stored figures that no longer come out", header, rows);
            sheets.push(diff::sheet(&diff.changes, |_| true));
            let stale = stale
                .iter()
                .map(|(it, now)| row![it.plan.as_str(), it.column.as_str(), it.mean, *now]);
            against = Against::Baseline {
                diff: diff::facts(diff).into(),
                stale: Sheet::new("stale", header, stale).into(),
                changes: diff::sheet(&diff.changes, |movement| movement != Movement::Same).into(),
            };
            unclear_changes = diff.changes.count(Movement::Unclear);
            uncompared_figures = diff.changes.only_old.len() + diff.changes.only_new.len();
        }
    }
    if !matches!(check, Check::Compared { .. }) {
        add_cautions(&mut page, today, "");
        page.add_brief("The plans side by side", standing::plans(today, &[]));
        page.add_brief("Intents", [intents::table(&today.results, &today.judgements).into()]);
    }
    if let failing @ 1.. = check.intents(Verdict::Fails) {
        page.finding.insert(1, format!(
            "The design fails {}, which no baseline can accept: change the rules, or the intent.",
            counted(failing, "intent")
        ));
    }
    let has_moved = match check {
        Check::Compared { diff, stale } => {
            !(diff.edits.is_empty() && stale.is_empty())
                || diff.changes.count(Movement::Changed) > 0
        }
        other => matches!(other, Check::Missing(..)),
    };
    page.add_next_steps(has_moved.then(|| places.advice()));
    let facts = Facts {
        passed: check.passes(),
        accept: has_moved.then(|| accept.clone()),
        places,
        against,
        unclear_changes,
        unclear_intents: check.intents(Verdict::Unclear),
        uncompared_figures,
    };
    let gist = Some(Gist::of_intents(today));
    Answer { gist, ..Answer::new(page, facts, sheets, &scenario.game) }
}

/// For a scenario that an error kept from being checked.
pub fn unchecked(error: &Error, places: Places) -> Answer<Facts> {
    let finding = vec![format!("Failed: {} could not be checked.", places.scenario)];
    let mut page = Page { title: places.scenario.clone(), finding, ..Page::default() };
    page.add_brief("Why", [Item::Text(error.headline().into())]);
    let facts = Facts {
        passed: false,
        places,
        accept: None,
        against: Against::Unchecked { error: error.to_string() },
        unclear_changes: 0,
        unclear_intents: 0,
        uncompared_figures: 0,
    };
    Answer::without_sheets(page, facts)
}

/// For a baseline whose scenario is gone.
pub fn orphaned(news: &str) -> Page {
    let finding = vec![format!("Not checked: {news}.")];
    Page { title: "A baseline with no scenario".into(), finding, ..Page::default() }
}
