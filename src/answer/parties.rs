//! One answer that compares the answers for a scenario's parties, whatever the question was.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use super::claims::intent_in_words;
use super::names::{all_named, named};
use super::page::{Item, Page, Table, TableCell};
use super::words::{counted, uncapitalised};
use super::{Answer, premises};
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::parties::JointIntent;
use crate::analysis::judging::verdict::Verdict;
use crate::language::text::listing;
use crate::model::scenario::Scenario;

#[derive(Serialize)]
pub struct PartyAnswer {
    pub party: String,
    #[serde(flatten)]
    pub answer: Answer<Value>,
}

impl PartyAnswer {
    /// For whichever party `scenario` has picked.
    pub fn new(scenario: &Scenario, answer: Answer<impl Serialize>) -> Self {
        let (party, mut answer) = (scenario.party_name().unwrap_or_default(), answer.erased());
        answer.page.title = title_of(scenario);
        PartyAnswer { party: party.into(), answer }
    }
}

pub fn title_of(scenario: &Scenario) -> String {
    format!("{}: {}", scenario.title, scenario.party_name().unwrap_or_default())
}

/// What the comparison needs of an answer, beyond its page.
pub struct Gist {
    scenario: Arc<Scenario>,
    /// One for each of its intents.
    verdicts: Vec<Verdict>,
    /// The plans on the frontier, if they are the answer and luck could not change them.
    frontier: Vec<String>,
}

impl Gist {
    pub fn of_intents(standing: &Standing) -> Self {
        let verdicts = standing.judgements.iter().map(|judgement| judgement.verdict).collect();
        Gist { scenario: standing.results.scenario.clone(), verdicts, frontier: Vec::new() }
    }

    pub fn of_plans(standing: &Standing) -> Self {
        let results = &standing.results;
        let is_told = standing.frontier.is_some() && standing.doubtful.is_empty();
        let leading = standing.recommended();
        let plans = results.plans().filter(|plan| is_told && leading.contains(plan));
        let frontier = plans.map(|plan| results.plan_name(plan).into()).collect();
        Gist { frontier, ..Gist::of_intents(standing) }
    }
}

#[derive(Serialize)]
pub struct Facts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub intents: Vec<JointVerdict>,
}

#[derive(Serialize)]
pub struct JointVerdict {
    intent: String,
    /// The party under which it is written, if it is.
    party: Option<String>,
    verdict: &'static str,
}

impl Facts {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.intents.iter().filter(|intent| intent.verdict == verdict.name()).count()
    }
}

pub fn compare(scenario: &Scenario, parties: Vec<PartyAnswer>) -> Answer<Facts> {
    let mut page =
        Page { finding: Vec::from_iter(headline(&parties)), ..premises::page_of(scenario) };
    let pages = || parties.iter().map(|it| (named(&it.party), &it.answer.page));
    let is_shared =
        |line: &String| pages().all(|(_, it)| it.finding.contains(line) || it.notes.contains(line));
    let (mut shared, mut shared_notes) = (IndexSet::new(), IndexSet::new());
    match Vec::from_iter(pages().filter_map(|(_, it)| it.finding.first()))[..] {
        [first, _, ..] if is_shared(first) => {
            page.finding.push(format!("For every party, {}", uncapitalised(first)))
        }
        _ => page.finding.extend(pages().filter_map(|(party, it)| {
            Some(format!("For the party {party}: {}", uncapitalised(it.finding.first()?)))
        })),
    }
    for (party, own) in pages() {
        let rest = || own.finding.iter().skip(1);
        shared.extend(rest().filter(|line| is_shared(line)).cloned());
        shared_notes.extend(own.notes.iter().filter(|line| is_shared(line)).cloned());
        let notes = own.notes.iter().filter(|line| !is_shared(line));
        page.notes
            .extend(notes.map(|line| format!("For the party {party}: {}", uncapitalised(line))));
        let (choices, rest) =
            (own.choices.clone().map(Item::from), rest().filter(|line| !is_shared(line)));
        page.add_brief(
            &format!("For the party {party}"),
            choices.into_iter().chain([Item::List(rest.cloned().collect())]),
        );
    }
    let facts = add_intents(&mut page, &parties);
    page.notes.extend(shared_notes.into_iter().filter(|line| !shared.contains(line)));
    page.finding.extend(shared);
    add_sections(&mut page, &parties);
    let bases: IndexSet<&str> = parties.iter().map(|it| it.answer.page.basis.as_str()).collect();
    let own = |it: &PartyAnswer| format!("{}: {}", it.party, it.answer.page.basis);
    page.basis = match bases.len() {
        1 => bases[0].into(),
        _ => parties.iter().map(own).collect::<Vec<_>>().join(" "),
    };
    Answer { parties, ..Answer::without_sheets(page, facts) }
}

/// Sets the parties' best buys side by side, where those are the answer.
fn headline(parties: &[PartyAnswer]) -> Option<String> {
    let frontiers = parties.iter().map(|it| {
        it.answer.gist.as_ref().map(|gist| &gist.frontier).filter(|plans| !plans.is_empty())
    });
    let each: Vec<_> = frontiers.collect::<Option<_>>().filter(|_| parties.len() > 1)?;
    if each.iter().all(|plans| *plans == each[0]) {
        let parties = all_named(parties.iter().map(|it| &it.party));
        return Some(format!(
            "The parties {parties} have the same plans worth choosing: {}.",
            all_named(each[0])
        ));
    }
    let own = each
        .iter()
        .zip(parties)
        .map(|(plans, it)| format!("{} for {}", all_named(*plans), named(&it.party)));
    Some(format!(
        "The plans worth choosing depend on the party: {}.",
        Vec::from_iter(own).join("; ")
    ))
}

fn add_intents(page: &mut Page, parties: &[PartyAnswer]) -> Facts {
    let gists: Option<Vec<&Gist>> = parties.iter().map(|it| it.answer.gist.as_ref()).collect();
    let gists = gists.unwrap_or_default();
    let own: Vec<_> = gists.iter().map(|it| (&*it.scenario, &it.scenario.intents[..])).collect();
    let of = |party: usize, place: usize| gists[party].verdicts[place];
    let (mut facts, mut rows) = (Facts { intents: Vec::new() }, Vec::new());
    for joint in JointIntent::all(&own) {
        let (intent, verdict) = (joint.intent.at.text(), joint.verdict(of).name());
        let words = intent_in_words(own[joint.places[0].0].0, &joint.intent);
        let mut row: Vec<TableCell> = vec![verdict.into(), words.into()];
        row.resize(2 + parties.len(), "".into());
        for &(party, place) in &joint.places {
            row[2 + party] = of(party, place).name().into();
        }
        rows.push(row);
        let party = joint.is_own.then(|| parties[joint.places[0].0].party.clone());
        facts.intents.push(JointVerdict { intent: intent.into(), party, verdict });
    }
    let counts = [
        (Verdict::Holds, "met"),
        (Verdict::Fails, "not met"),
        (Verdict::Unclear, "too close to call"),
    ];
    let counts = counts.into_iter().filter(|(verdict, _)| facts.count(*verdict) > 0);
    let counts: Vec<String> = counts
        .map(|(verdict, word)| format!("{} {word}", counted(facts.count(verdict), "intent")))
        .collect();
    if facts.count(Verdict::Holds) < facts.intents.len() {
        page.finding.push(format!("Over all the parties: {}.", listing(&counts)));
    }
    let names = parties.iter().map(|it| it.party.as_str());
    let header = ["verdict", "you meant that"].into_iter().chain(names);
    page.add_brief("Intents over all the parties", [Table::new(header, rows).into()]);
    facts
}

/// The parties' brief sections, joined by heading. Tables with the same columns become one.
fn add_sections(page: &mut Page, parties: &[PartyAnswer]) {
    let mut sections: IndexMap<&str, Vec<Item>> = IndexMap::new();
    let mut keys: IndexMap<&str, Vec<(&str, &str)>> = IndexMap::new();
    for PartyAnswer { party, answer } in parties {
        for section in answer.page.sections.iter().filter(|section| section.is_brief) {
            let joined = sections.entry(&section.heading).or_default();
            let has_table = section.items.iter().any(|item| matches!(item, Item::Table(_)));
            let named = |line: &String| format!("{party}: {line}");
            let is_common = |line: &String| parties.iter().all(|it| it.answer.page.lists(line));
            for item in &section.items {
                match item {
                    Item::Table(table) => stack(joined, party, table),
                    Item::Text(key) if has_table => {
                        keys.entry(&section.heading).or_default().push((party, key))
                    }
                    Item::Text(text) => joined.push(Item::List(vec![named(text)])),
                    Item::List(lines) => {
                        let told = lines.iter().filter_map(|line| match is_common(line) {
                            true => (*party == parties[0].party).then(|| line.clone()),
                            false => Some(named(line)),
                        });
                        joined.push(Item::List(told.collect()))
                    }
                    Item::Chart(_) | Item::Code(..) | Item::Log(..) => {}
                }
            }
        }
    }
    for (heading, items) in sections {
        let key = keys.get(heading).map(|own| Item::Text(joined_key(own)));
        page.add_brief(heading, items.into_iter().chain(key));
    }
}

/// One key for a table, from each party's. A sentence that differs in a figure says whose it is.
fn joined_key(keys: &[(&str, &str)]) -> String {
    let all = keys.iter().flat_map(|&(party, key)| {
        key.split(". ").map(move |sentence| (party, sentence.trim_end_matches('.')))
    });
    let letters = |sentence: &str| sentence.replace(|it: char| !it.is_alphabetic(), "");
    let said = all.clone().map(|(party, sentence)| {
        match all.clone().any(|(_, other)| other != sentence && letters(other) == letters(sentence))
        {
            true => format!("For {}, {}.", named(party), uncapitalised(sentence)),
            false => format!("{sentence}."),
        }
    });
    Vec::from_iter(IndexSet::<String>::from_iter(said)).join(" ")
}

fn stack(joined: &mut Vec<Item>, party: &str, table: &Table) {
    let header = [&["party".to_owned()], &table.header[..]].concat();
    let rows = table.rows.iter().map(|row| [&[TableCell::from(party)], &row[..]].concat());
    for item in joined.iter_mut() {
        if let Item::Table(known) = item
            && known.header == header
        {
            return known.rows.extend(rows);
        }
    }
    joined.push(Table::new(header, rows).into());
}
