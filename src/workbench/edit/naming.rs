//! Renames or removes a thing, wherever it is named.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use super::editor::Editor;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::{fold, is_name_char, spoken, without_arguments};
use crate::model::address::{
    Address, Layer, below, in_rules, is_replaced_whole, keys_of, layers, section_of,
};
use crate::model::build::names::check_name;
use crate::model::edit::rewrite::Changes;
use crate::model::edit::{Change, PathSegment, taken};
use crate::model::knob::with_default;
use crate::model::mentions::{Kind, Mention, Thing, mentions};
use crate::model::read::document::Document;
use crate::model::read::node::Node;
use crate::model::read::tables::CHOICES;
use crate::model::settings::draft_of;
use crate::workbench::content::Content;
use crate::workbench::project::Project;

/// Something that names a thing which is to be removed.
#[derive(Hash, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Use {
    /// Such as "the rule “sleep”".
    user: String,
    /// Whether it goes too. If not, it is left with a mistake.
    goes: bool,
}

pub fn uses(project: &Project, address: &[PathSegment]) -> Result<Vec<Use>> {
    let document = project.open().0?;
    let (layers, draft) = (layers(&document), draft_of(&document));
    let mut all = IndexSet::new();
    let twin = namesake_metric(&document, address);
    for address in [address].into_iter().chain(twin.as_deref()) {
        for mention in mentions(&layers, &draft, address, "") {
            let layer = &layers[mention.layer];
            let own = layer.address(&mention.path);
            let is_inside = |other: &[PathSegment]| is_under(&own, other, &mention);
            if !is_inside(address) {
                let goes =
                    twin.as_deref().is_some_and(is_inside) || dependant(layer, &mention).is_some();
                all.insert(Use { user: user(&mention), goes });
            }
        }
    }
    Ok(all.into_iter().collect())
}

/// Whether a mention at `own` is the declaration at `address`, or lies inside it.
fn is_under(own: &[PathSegment], address: &[PathSegment], mention: &Mention) -> bool {
    let (own, address) = (keys_of(own), keys_of(address));
    // An option in a list has no key of its own.
    let is_listed = !mention.is_key && own.len() == 3 && address.len() == 4;
    (own.len() >= address.len() || is_listed)
        && own.iter().zip(&address).all(|(own, other)| own == other || other == "*")
}

/// The measure that has a value's name, and reports just that value.
fn namesake_metric(document: &Document, address: &[PathSegment]) -> Option<Address> {
    let inside = in_rules(address).filter(|it| ["party", "member"].contains(&&*section_of(it)))?;
    let [_, name] = &keys_of(inside)[..] else { return None };
    let draft = draft_of(document);
    let metric = draft.metrics.get(name)?;
    let value = metric.body.node.get("value").unwrap_or(&metric.body.node);
    (fold(value.at.text()) == *name)
        .then(|| ["rules", "metrics", metric.name.written()].map(Into::into).into())
}

fn user(Mention { path, at, .. }: &Mention) -> String {
    let name = match path.get(1) {
        Some(PathSegment::Key(name)) => without_arguments(name),
        _ => at.text(),
    };
    let noun = match &*section_of(path) {
        "setup" | "adventure" | "rules" => "the rule",
        "procedures" => "the procedure",
        "formulas" => "the formula",
        "metrics" => "the measure",
        "params" => "the number",
        "party" | "member" => "the value",
        "members" => "the member",
        "parties" => "the party",
        "plans" => "the plan",
        "allowed" => "the limit on",
        "expect" => return format!("the intent {name}"),
        "set" => return format!("the scenario's own setting of {name}"),
        "until" | "lost" | "out" => return "the ending".into(),
        "compare" => return "what plans are compared on".into(),
        "search" => return "what best play aims for".into(),
        section if CHOICES.contains(&section) => "the choice",
        section => return format!("the {section}"),
    };
    format!("{noun} “{}”", spoken(name))
}

/// The part of a layer that has no sense without what it mentions, and can go with no harm.
fn dependant(layer: &Layer, mention: &Mention) -> Option<Vec<PathSegment>> {
    let keys = keys_of(&mention.path);
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let own = if let ["parties", _, inside @ ..] = &keys[..] { inside } else { &keys };
    let (path, parent) = (&mention.path, &mention.path[..mention.path.len() - 1]);
    let is_alone = |node: &Node| {
        node.pairs().iter().filter(|it| !["if", "who", "doc"].contains(&&*it.0.folded)).count() <= 1
    };
    // A plan that is one row keeps its name.
    let row = |row: &[PathSegment]| Some(row.to_vec()).filter(|it| it.len() > 2);
    let is_one_of_several = matches!(path.last(), Some(PathSegment::Index(_)))
        && layer.node.find(parent).is_some_and(|it| it.items().len() > 1);
    match own {
        ["expect"] | ["search", _] | ["setup" | "adventure" | "rules", _, "before" | "after"] => {
            Some(path.clone())
        }
        ["compare", _] => Some(parent.into()),
        ["plans", _, "who"] if is_one_of_several => Some(path.clone()),
        ["plans", _, "who"] => row(&path[..path.iter().position(|it| *it == "who".into())?]),
        ["plans", _, "if"] => None,
        ["plans", _, _] if layer.node.find(parent).is_some_and(is_alone) => {
            row(parent).or(Some(path.clone()))
        }
        ["plans", _, _] => Some(path.clone()),
        ["members", _, _] if !mention.at.text().contains(['+', '*', '(']) => Some(path.clone()),
        ["party", _] if layer.is_scenario && mention.is_key => Some(path.clone()),
        ["allowed" | "tolerance", _] | ["set", ..] | ["plans", _, "set", ..] if mention.is_key => {
            Some(path.clone())
        }
        _ => None,
    }
}

impl Editor<'_> {
    pub fn rename(&mut self, address: &[PathSegment], typed: &str) -> Result<()> {
        self.check_members_are_shared(address)?;
        let Some(thing) = Thing::at(address) else {
            return self.change_at(address, Change::Rename(typed));
        };
        let name = checked_name(&thing.kind, typed)?;
        self.write_out_default(address)?;
        let (was_sound, twin) =
            (self.project.whole().is_ok(), namesake_metric(&self.document()?, address));
        self.check_free(address, &thing, &name)?;
        if let Some(twin) = twin.filter(|_| !draft_has_metric(self, &name)) {
            self.respell(&twin, &name)?;
        }
        self.respell(address, &name)?;
        match self.project.whole() {
            Err(error) if was_sound => {
                Err(Error::new(format!("`{}` cannot be renamed `{name}`", thing.name))
                    .note(error.in_a_line()))
            }
            _ => Ok(()),
        }
    }

    /// A scenario that lists no members or no plans has one.
    fn write_out_default(&mut self, address: &[PathSegment]) -> Result<()> {
        let main = self.project.main.clone();
        self.project.put(&main, with_default(self.yaml(&main)?, address)?.text);
        Ok(())
    }

    fn check_free(&self, address: &[PathSegment], thing: &Thing, name: &str) -> Result<()> {
        let document = self.document()?;
        let other = below(&address[..address.len() - 1], name);
        let found = mentions(&layers(&document), &draft_of(&document), &other, "");
        let declares = |it: &Mention| {
            // Below a plan's name, a key only picks.
            let deepest = if section_of(&it.path) == "plans" { 2 } else { 4 };
            it.is_key
                && it.path.len() <= deepest
                && fold(without_arguments(it.at.text())) == fold(name)
        };
        if fold(name) != fold(&thing.name) && found.iter().any(declares) {
            return Err(taken(name));
        }
        Ok(())
    }

    fn respell(&mut self, address: &[PathSegment], name: &str) -> Result<()> {
        let document = self.document()?;
        let layers = layers(&document);
        let found = mentions(&layers, &draft_of(&document), address, name);
        if found.iter().any(|it| layers[it.layer].is_built_in()) {
            self.adopt()?;
            return self.respell(address, name);
        }
        let mut texts: IndexMap<String, Vec<&Mention>> = IndexMap::new();
        for mention in &found {
            let file = mention.at.file();
            if file != layers[mention.layer].file && (mention.is_key || !mention.at.is_rewritable())
            {
                let error = Error::new(format!("`{}` is written in {file}", mention.at.text()));
                return Err(error.help("bring that table into the rules first"));
            }
            texts.entry(file).or_default().extend((!mention.is_key).then_some(mention));
        }
        for (file, own) in texts {
            let whole = |it: &Mention| it.at.scalar().text_with(&it.at, it.renamed.clone());
            let changes = Changes::of_texts(own.iter().map(|it| (&it.at, whole(it))));
            if let Some(Content(bytes)) = self.project.files.get_mut(&file) {
                *bytes = changes.made_in_file(&file, bytes)?;
            }
        }
        // The last first, since a key's new name moves all that lies under it.
        for Mention { layer, path, renamed, .. } in found.iter().rev().filter(|it| it.is_key) {
            self.change(&layers[*layer].location(path), Change::Rename(renamed))?;
        }
        Ok(())
    }

    pub fn remove(&mut self, address: &[PathSegment]) -> Result<()> {
        if Thing::at(address).is_none() {
            return self.clear(address);
        }
        self.check_members_are_shared(address)?;
        if let Some(twin) = namesake_metric(&self.document()?, address) {
            self.remove(&twin)?;
        }
        let document = self.document()?;
        let layers = layers(&document);
        let mut doomed: Vec<(usize, Vec<PathSegment>)> = Vec::new();
        for mention in mentions(&layers, &draft_of(&document), address, "") {
            let layer = &layers[mention.layer];
            let is_declaration = is_under(&layer.address(&mention.path), address, &mention);
            let path = if is_declaration {
                Some(mention.path.clone())
            } else {
                dependant(layer, &mention)
            };
            let is_inside_another = |path: &Address| {
                doomed
                    .iter()
                    .any(|(other, outer)| *other == mention.layer && path.starts_with(outer))
            };
            if let Some(path) = path.filter(|path| !is_inside_another(path)) {
                doomed.push((mention.layer, path));
            }
        }
        let can_be_overruled = |path: &[PathSegment]| {
            is_replaced_whole(&section_of(path))
                && !["dice", "decks"].contains(&&*section_of(path))
                && path.len() == 2
                && !keys_of(path)[1].starts_with('_')
        };
        let built_in = || doomed.iter().filter(|(layer, _)| layers[*layer].is_built_in());
        if !built_in().all(|(_, path)| can_be_overruled(path)) {
            self.adopt()?;
            return self.remove(address);
        }
        for (layer, path) in doomed.iter().rev() {
            let layer = &layers[*layer];
            if layer.is_built_in() {
                let (file, base) = self.last_rulebook()?;
                self.change(&(file, [base, path.clone()].concat()), Change::Set(&Value::Null))?;
            } else if layer.node.find(path).is_some_and(|it| it.at.file() != layer.file) {
                return Err(Error::new("this is in a table's file")
                    .help("bring that table into the rules first"));
            } else {
                self.take_out(&layer.file, &layer.base, path)?;
            }
        }
        Ok(())
    }
}

fn draft_has_metric(editor: &Editor, name: &str) -> bool {
    editor.document().is_ok_and(|it| draft_of(&it).metrics.contains_key(&fold(name)))
}

/// A name that rules will use gets `_` for each space.
pub fn checked_name(kind: &Kind, typed: &str) -> Result<String> {
    if !typed.contains(is_name_char) && *kind != Kind::Coin || typed.is_empty() {
        return Err(Error::new("a name needs a letter or a digit"));
    }
    match kind {
        Kind::Name | Kind::Field { .. } | Kind::Metric | Kind::Rule { .. } => {
            let name =
                typed.split([' ', '-']).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("_");
            check_name(&Word::new(Origin::loose("a name", &name))).map(|()| name)
        }
        _ => Ok(typed.into()),
    }
}
