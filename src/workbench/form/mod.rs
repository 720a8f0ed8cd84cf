//! A scenario as the page's controls show it.
//!
//! It is read from the files as merged, before they are checked, so that a control which made a
//! mistake is still there to mend it.

mod knobs;
mod names;
mod parties;
mod plans;

use std::sync::Arc;

use serde::Serialize;

use super::outline::{Outline, outline};
use super::problems::{self, Problem};
use super::project::{Project, Texts};
use crate::answer::claims::intent_in_words;
use crate::answer::metrics::unit_of_effect;
use crate::answer::words::column_name;
use crate::model::merge::draft::Draft;
use crate::model::parties::Party;
use crate::model::read::document::{BUILT_IN_MARK, Document};
use crate::model::read::node::Node;
use crate::model::scenario::{Adjustments, Scenario};
use crate::model::search::Target;
use crate::model::settings::{draft_of, prose};

/// What the page learns from having its files read.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inspection {
    problems: Vec<Problem>,
    /// Every file that the scenario rests on, whether or not the project has it.
    paths: Vec<String>,
    /// The text of each file that is in UTF-16.
    decoded: Texts,
    /// None if the text is too broken to show.
    form: Option<Form>,
    outline: Option<Outline>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Form {
    title: String,
    doc: String,
    knobs: Vec<knobs::Knob>,
    parties: Vec<parties::PartyForm>,
    /// What an expression may name.
    names: Vec<names::Completion>,
    members: Vec<String>,
    /// Where the scenario gives a starting value that the rules do not declare.
    strays: Vec<Vec<String>>,
    choices: Vec<plans::Choice>,
    plans: Vec<plans::Plan>,
    intents: Vec<String>,
    /// Each that can be read and has no `*`, in words, by its text.
    meanings: Texts,
    metrics: Vec<Metric>,
    /// Such as "a day saved". None if no cost is set against an effect.
    unit_of_effect: Option<String>,
    built_in: Texts,
    search: SearchStart,
}

/// What the files ask of a search, for its panel to start from.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SearchStart {
    most: Option<String>,
    least: Option<String>,
    wants: Vec<String>,
    effort: Option<f64>,
}

impl SearchStart {
    fn of(scenario: &Scenario) -> Self {
        let (game, asked) = (&scenario.game, &scenario.search.asked);
        let (most, least) = match asked.goal {
            Some(Target::Most(column)) => (Some(game.column_path(column)), None),
            Some(Target::Least(column)) => (None, Some(game.column_path(column))),
            None => (None, None),
        };
        let wants = asked.wants.iter().map(|want| want.at.text().into()).collect();
        SearchStart { most, least, wants, effort: asked.effort }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Metric {
    path: String,
    name: String,
    doc: String,
    lower_is_better: bool,
}

pub fn inspect(project: &Project, saved: &Project, wants_outline: bool) -> Inspection {
    let (document, paths) = project.open();
    let built = document.clone().and_then(|read| Scenario::new(read, Adjustments::default()));
    let built = built.map(Arc::new);
    let mut problems =
        built.as_ref().map_or_else(problems::of_error, |it| problems::of_warnings(&it.warnings));
    let outline = document.as_ref().ok().filter(|_| wants_outline).map(outline);
    let form = document.ok().map(|document| {
        let valid = built.as_ref().map(|whole| project.pick(whole)).or_else(|_| saved.scenario());
        let document = project.for_party(document);

        problems::place(&mut problems, &document, &|file| project.text_of(file));
        let saved = saved.document().unwrap_or_else(|_| document.clone());
        form(&document, &saved, valid.ok().as_deref(), project.party_in(&document))
    });
    let encoded = project.files.iter().filter(|(_, content)| content.as_utf8().is_none());
    let decoded = encoded.filter_map(|(path, bytes)| Some((path.clone(), bytes.text()?))).collect();
    Inspection { problems, paths, decoded, form, outline }
}

fn strays(root: &Node, draft: &Draft) -> Vec<Vec<String>> {
    let shared = root
        .pairs_under("party")
        .iter()
        .filter(|(name, _)| !draft.party.contains_key(&name.folded));
    let own = root.pairs_under("members").iter().flat_map(|(member, starts)| {
        let is_known = |name: &str| {
            name == "count" || draft.member.contains_key(name) || draft.choices.contains_key(name)
        };
        let names = starts.pairs().iter().map(|(name, _)| name);
        names
            .filter(move |it| !is_known(&it.folded))
            .map(|it| vec!["members", member.written(), it.written()])
    });
    let paths = shared.map(|(name, _)| vec!["party", name.written()]).chain(own);
    paths.map(|path| path.into_iter().map(Into::into).collect()).collect()
}

/// `valid` is this scenario or, if it has a mistake, the saved one.
fn form(
    document: &Document,
    saved: &Document,
    valid: Option<&Scenario>,
    party: Option<Party>,
) -> Form {
    let (root, draft, game) = (&document.root, draft_of(document), valid.map(|it| &*it.game));
    let metrics = game.into_iter().flat_map(|game| {
        game.party_columns().map(move |column| Metric {
            path: game.column_path(column),
            name: column_name(game, column),
            doc: game.metric_of(column).doc.clone(),
            lower_is_better: game.metric_of(column).lower_is_better,
        })
    });
    let sources = document.layers.iter().map(|layer| layer.at.source());
    let built_in = sources.filter(|source| source.name.ends_with(BUILT_IN_MARK));

    Form {
        title: prose(root.get("title")),
        doc: prose(root.get("doc")),
        knobs: knobs::knobs(document, saved, valid, party.as_ref()),
        parties: parties::parties(document),
        names: names::completions(&draft),
        members: draft.groups.values().map(|group| group.name.written().into()).collect(),
        strays: strays(root, &draft),
        choices: plans::choices(&draft),
        plans: plans::plans(root, &draft),
        intents: root.items_under("expect").iter().map(|intent| prose(Some(intent))).collect(),
        meanings: Texts::from_iter(valid.into_iter().flat_map(|scenario| {
            scenario.intents.iter().map(|it| (it.at.text().into(), intent_in_words(scenario, it)))
        })),
        metrics: metrics.collect(),
        unit_of_effect: game.and_then(|game| Some(unit_of_effect(game, game.compare?))),
        built_in: built_in.map(|source| (source.name.clone(), source.text.clone())).collect(),
        search: valid.map(SearchStart::of).unwrap_or_default(),
    }
}
