//! A game as the page's editor shows it, each part with the address that an edit takes.
//!
//! It is read from the files as merged, before they are checked, as the rest of the form is.

mod blocks;
mod endings;
mod rolls;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::edit::{Offered, offered};
use super::project::Texts;
use crate::answer::rules::Wording;
use crate::language::diagnostic::Mistakes;
use crate::language::origin::Origin;
use crate::language::text::{fold, without_arguments};
use crate::model::address::{Address, Layer, holder, layers};
use crate::model::build::{self, is_off, names::Names};
use crate::model::edit::{PathSegment, Yaml};
use crate::model::mentions::mentions;
use crate::model::merge::draft::{
    ChoiceKind, Draft, Facets, Layered, Named, Options, Section, fields_in,
};
use crate::model::read::document::Document;
use crate::model::read::node::Node;
use crate::model::read::tables::BLOCKS;
use crate::model::settings::{draft_of, prose};
use crate::study::roll::Opening;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    title: String,
    day_name: String,
    /// Each with its worth.
    coins: Vec<(String, String)>,
    party: Vec<Declared>,
    member: Vec<Declared>,
    params: Vec<Declared>,
    choices: Vec<Grid>,
    rules: Vec<Rule>,
    kinds: Vec<Offered>,
    /// What no form covers.
    texts: Vec<Written>,
    endings: Vec<endings::Ending>,
    metrics: Vec<Declared>,
    compare: Texts,
}

/// A value, a param or a metric.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Declared {
    name: String,
    /// The text of each key that it has.
    keys: Texts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Grid {
    section: &'static str,
    name: String,
    fields: Vec<String>,
    /// Each with a cell for each field, and then its note.
    options: Vec<(String, Vec<String>)>,
    allowed: String,
    /// The table's file, if it is in one.
    file: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Rule {
    section: &'static str,
    sentence: String,
    is_off: bool,
    block: blocks::Block,
    #[serde(flatten)]
    written: Written,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Written {
    name: String,
    path: Address,
    /// The whole entry, with its key. Empty if it comes through an alias.
    text: String,
}

/// What every part of an outline is made from.
struct Reader<'a> {
    layers: &'a [Layer<'a>],
    draft: &'a Draft,
    names: &'a Names,
    opening: Opening,
    files: FxHashMap<&'a str, Yaml>,
}

pub fn outline(document: &Document) -> Outline {
    let (document, removed) = without_removals(document);
    let (layers, draft) = (&layers(&document), &draft_of(&document));
    let names = &build::names(draft, &mut Mistakes::default());
    let sources =
        IndexMap::<_, _>::from_iter(layers.iter().map(|it| (&*it.file, it.node.at.source())));
    let files = sources
        .into_iter()
        .filter_map(|(file, it)| Some((file, Yaml::read(&it.name, &it.text).ok()?)));
    let reader =
        Reader { layers, draft, names, opening: Opening::of(draft), files: files.collect() };

    let sections =
        [("setup", &draft.setup), ("adventure", &draft.adventure), ("rules", &draft.rules)];
    let rules =
        sections.into_iter().flat_map(|(section, all)| all.values().map(move |it| (section, it)));
    let is_removed =
        |section: &str, name: &str| removed.contains(&[section.to_owned(), name.to_owned()]);
    let choices: Vec<Grid> =
        draft.each_choice().map(|(key, it, kind)| reader.grid(key, it, kind)).collect();
    Outline {
        title: prose(draft.single("title")),
        day_name: prose(draft.single("day_name")),
        coins: draft
            .currency
            .values()
            .map(|(name, worth)| (name.written().into(), prose(Some(worth))))
            .collect(),
        party: declared(&draft.party),
        member: declared(&draft.member),
        params: declared(&draft.params),
        rules: rules
            .map(|(section, it)| reader.rule(section, it, is_removed(section, &it.name.folded)))
            .collect(),
        kinds: offered(draft, &names.currency, &reader.unread_fields(&choices)),
        choices,
        texts: reader.texts(),
        endings: endings::endings(draft, names),
        metrics: draft.metrics.values().map(metric).collect(),
        compare: texts_of(&draft.compare),
    }
}

/// A rule that a later rulebook removes is shown, as turned off. Also gives each one's section and name.
fn without_removals(document: &Document) -> (Document, IndexSet<[String; 2]>) {
    let (mut document, mut removed) = (document.clone(), IndexSet::new());
    let rulebooks = document.layers.iter_mut().skip(1).map(|it| (it, &BLOCKS[1..]));
    for (layer, sections) in rulebooks.chain([(&mut document.root, &["adventure"][..])]) {
        let kept = layer.with_values(|(section, rules)| {
            if !sections.contains(&&*section.folded) {
                return Ok(rules.clone());
            }
            let (gone, kept): (Vec<_>, Vec<_>) =
                rules.pairs().iter().cloned().partition(|(_, it)| it.is_null());
            kept.iter().for_each(|(name, _)| {
                _ = removed.shift_remove(&[section.folded.clone(), name.folded.clone()])
            });
            removed.extend(gone.into_iter().map(|(name, _)| [section.folded.clone(), name.folded]));
            Ok(Node::of_entries(kept, &rules.at))
        });
        *layer = kept.unwrap_or(layer.clone());
    }
    (document, removed)
}

fn texts_of(facets: &Facets) -> Texts {
    let text = |part: &Layered| {
        part.node.items().iter().map(|it| prose(Some(it))).collect::<Vec<_>>().join("..")
    };
    facets.iter().map(|(key, part)| (key.clone(), text(part))).collect()
}

fn declared(section: &Section<Facets>) -> Vec<Declared> {
    section
        .values()
        .map(|it| Declared { name: it.name.written().into(), keys: texts_of(&it.body) })
        .collect()
}

fn metric(metric: &Named<Layered>) -> Declared {
    let node = &metric.body.node;
    let keys = node.pairs().iter().map(|(key, value)| (key.folded.clone(), prose(Some(value))));
    let keys = keys.chain(node.is_text().then(|| ("value".into(), prose(Some(node)))));
    Declared { name: metric.name.written().into(), keys: keys.collect() }
}

impl Reader<'_> {
    /// `inside` is a path into the rules.
    fn written(&self, name: &str, inside: &[PathSegment]) -> Written {
        let text = holder(self.layers, inside)
            .and_then(|layer| self.files.get(&*layer.file)?.entry_text(&layer.location(inside).1));
        let path = [&["rules".into()], inside].concat();
        Written { name: name.into(), path, text: text.unwrap_or_default() }
    }

    /// The table's file that a text was read from, if it is in none of the rulebooks.
    fn table_file(&self, at: &Origin) -> Option<String> {
        let file = at.file();
        self.layers.iter().all(|layer| layer.file != file).then_some(file)
    }

    fn grid(&self, key: &str, choice: &Named<Options>, kind: ChoiceKind) -> Grid {
        let all = fields_in(&choice.body);
        let mut fields = IndexMap::new();
        all.for_each(|(key, field)| _ = fields.entry(key.as_str()).or_insert(field.name.written()));
        let row = |option: &Named<Section<Layered>>| {
            let cell = |key: &str| prose(option.body.get(key).map(|it| &it.body.node));
            let cells = fields.keys().chain(&["doc"]).map(|key| cell(key));
            (option.name.written().into(), cells.collect())
        };
        Grid {
            section: kind.section(),
            name: choice.name.written().into(),
            options: choice.body.values().map(row).collect(),
            fields: fields.values().map(|&name| name.into()).collect(),
            allowed: prose(self.draft.allowed.get(key).map(|it| &it.body.node)),
            file: choice.body.values().find_map(|it| self.table_file(&it.name.at)),
        }
    }

    /// Each as its choice and its name.
    fn unread_fields(&self, grids: &[Grid]) -> Vec<[String; 2]> {
        let all = grids.iter().flat_map(|grid| grid.fields.iter().map(move |field| (grid, field)));
        let unread = all.filter(|(grid, field)| {
            let address = ["rules", grid.section, &grid.name, "*", field].map(Into::into);
            mentions(self.layers, self.draft, &address, "").iter().all(|it| it.is_key)
        });
        unread.map(|(grid, field)| [grid.name.clone(), field.clone()]).collect()
    }

    fn rule(&self, section: &'static str, rule: &Named<Layered>, is_removed: bool) -> Rule {
        let written =
            self.written(rule.name.written(), &[section.into(), rule.name.written().into()]);
        Rule {
            section,
            sentence: Wording::of_rule(self.draft, self.names, &rule.body),
            is_off: is_removed || is_off(&rule.body.node).unwrap_or(false),
            block: self.block(&rule.body.node, rule.body.layer, &written.path),
            written,
        }
    }

    fn texts(&self) -> Vec<Written> {
        let mut all: IndexMap<(&str, String), Option<&str>> = IndexMap::new();
        for layer in self.layers.iter().filter(|it| !it.is_scenario) {
            for section in ["formulas", "procedures", "dice", "decks"] {
                for (heading, node) in layer.node.pairs_under(section) {
                    let name = fold(without_arguments(heading.written()));
                    all.insert((section, name), (!node.is_null()).then_some(heading.written()));
                }
            }
        }
        all.sort_by_cached_key(|(section, _), _| *section == "dice" || *section == "decks");
        let entries =
            all.iter().filter_map(|(&(section, _), heading)| Some((section, (*heading)?)));
        let search = holder(self.layers, &["search".into()])
            .map(|_| self.written("search", &["search".into()]));
        entries
            .map(|(section, name)| self.written(name, &[section.into(), name.into()]))
            .chain(search)
            .collect()
    }
}
