//! A project as it is being edited, and the file in which each edit goes.
//!
//! A built-in rulebook is changed by one that `extends` it. Where that cannot say the change, the
//! project gets a copy of its own.

use std::path::Path;

use serde_json::Value;

use crate::language::diagnostic::Result;
use crate::language::text::words_in;
use crate::model::address::{holder, in_rules, is_replaced_whole, keys_of, layers, section_of};
use crate::model::edit::{Change, PathSegment, Yaml, gone};
use crate::model::knob::{Location, with_default};
use crate::model::read::document::{BUILT_IN_MARK, Document};
use crate::model::read::files::{folder_of, portable};
use crate::workbench::project::Project;

pub struct Editor<'a> {
    pub project: Project,
    pub saved: &'a Project,
    pub news: Option<String>,
}

fn has_private_name(text: &str) -> bool {
    words_in(&text.replace("\\n", " ")).iter().any(|word| word.starts_with('_'))
}

impl Editor<'_> {
    /// With no party laid over it.
    pub fn document(&self) -> Result<Document> {
        self.project.open().0
    }

    pub fn yaml(&self, file: &str) -> Result<Yaml> {
        Yaml::read(file, &self.project.text(file))
    }

    pub fn at(&self, (file, path): &Location) -> Option<Value> {
        self.yaml(file).ok()?.at(path).cloned()
    }

    /// What the saved file has there.
    pub fn was_at(&self, (file, path): &Location) -> Option<Value> {
        Yaml::read(file, &self.saved.text(file)).ok()?.at(path).cloned()
    }

    pub fn change(&mut self, (file, path): &Location, change: Change) -> Result<()> {
        let yaml = self.yaml(file)?;
        let yaml = if *file == self.project.main { with_default(yaml, path)? } else { yaml };
        self.project.put(file, yaml.changed(path, change)?.text);
        Ok(())
    }

    /// Makes a change that brings no new text, wherever the address is written.
    pub fn change_at(&mut self, address: &[PathSegment], change: Change) -> Result<()> {
        let location = self.writable(address, "")?;
        self.change(&location, change)
    }

    pub fn write_entry(&mut self, (file, path): &Location, text: &str) -> Result<()> {
        self.project.put(file, self.yaml(file)?.with_entry(path, text)?.text);
        Ok(())
    }

    /// Where to change what is at an address. `new` is the text that will go there.
    pub fn writable(&mut self, address: &[PathSegment], new: &str) -> Result<Location> {
        let Some(inside) = in_rules(address) else {
            return Ok((self.project.main.clone(), address.into()));
        };
        let document = self.document()?;
        let layers = layers(&document);
        let holder = holder(&layers, inside);
        if let Some(own) = holder.filter(|layer| !layer.is_built_in()) {
            return Ok(own.location(inside));
        }
        let entry = &inside[..inside.len().min(2)];
        let copied = holder.filter(|_| is_replaced_whole(&section_of(inside)));
        let copied = copied.and_then(|layer| Some((layer, layer.find(entry)?.to_json())));
        let texts = keys_of(inside).join(" ") + " " + new;
        let is_private = has_private_name(&texts)
            || copied.as_ref().is_some_and(|(_, value)| has_private_name(&value.to_string()));
        if is_private && holder.is_some() {
            self.adopt()?;
            return self.writable(address, new);
        }
        let (file, base) = self.last_rulebook()?;
        if let Some((layer, value)) = copied {
            let own = (file.clone(), [&base, entry].concat());
            self.change(&own, Change::Set(&value))?;
            let source = layer.node.at.source();
            let text = Yaml::read(&source.name, &source.text)?.entry_text(entry);
            text.iter().try_for_each(|text| self.write_entry(&own, text))?;
        }
        Ok((file, [&base, inside].concat()))
    }

    /// The rulebook that has the last word, which is made if that is a built-in one.
    pub fn last_rulebook(&mut self) -> Result<Location> {
        let document = self.document()?;
        let [.., rulebook, scenario] = &layers(&document)[..] else { return Err(gone()) };
        if !rulebook.is_built_in() {
            return Ok(rulebook.location(&[]));
        }
        let own = scenario.location(&[scenario.reference()]);
        self.change(&own, Change::Nest("extends")).map(|()| own)
    }

    /// Puts a copy of the built-in rulebook in its place.
    pub fn adopt(&mut self) -> Result<()> {
        let document = self.document()?;
        let layers = layers(&document);
        let index = layers.iter().rposition(|layer| layer.is_built_in()).ok_or_else(gone)?;
        let (built_in, above) = (&layers[index], &layers[index + 1]);
        let game = built_in.file.trim_end_matches(BUILT_IN_MARK);
        let path = |name: &str| portable(folder_of(Path::new(&above.file)).join(name));
        let numbers = [String::new()].into_iter().chain((2..).map(|it| format!("-{it}")));
        let mut names = numbers.map(|number| format!("{}-rules{number}.yaml", document.stem));
        let name = names.find(|it| !self.project.has(&path(it))).unwrap_or_default();
        self.project.put(&path(&name), built_in.node.at.source().text.clone());
        self.change(&above.location(&[above.reference()]), Change::Set(&name.as_str().into()))?;
        self.news = Some(format!(
            "That change needs rules of your own, so the built-in “{game}” was copied to {name}."
        ));
        Ok(())
    }

    /// Takes out an entry that only repeats the rulebook below, unless the saved file has it.
    pub fn drop_if_restated(&mut self, address: &[PathSegment]) -> Result<()> {
        let Some(inside) = in_rules(address) else { return Ok(()) };
        let is_whole = is_replaced_whole(&section_of(inside));
        let inside = if is_whole { &inside[..inside.len().min(2)] } else { inside };
        let document = self.document()?;
        let layers = layers(&document);
        let mut having = layers.iter().rev().filter_map(|it| Some((it, it.find(inside)?)));
        let (Some((own, node)), Some((_, below))) = (having.next(), having.next()) else {
            return Ok(());
        };
        let written = if own.node.find(inside).is_some() { inside } else { &inside[..2] };
        if node.to_json() == below.to_json() && self.was_at(&own.location(written)).is_none() {
            self.take_out(&own.file, &own.base, written)?;
        }
        Ok(())
    }

    /// Removes an entry of the layer at `base`, and whatever was made only to hold it.
    pub fn take_out(
        &mut self,
        file: &str,
        base: &[PathSegment],
        inside: &[PathSegment],
    ) -> Result<()> {
        let location = |inside: &[PathSegment]| (file.to_owned(), [base, inside].concat());
        self.change(&location(inside), Change::Remove)?;
        let (parent, document) = (&inside[..inside.len() - 1], self.document()?);
        let left = self.at(&location(parent)).and_then(|it| it.as_object().cloned());
        let was = self.was_at(&location(parent));
        let is_elsewhere =
            layers(&document).iter().filter(|it| it.find(parent).is_some()).count() > 1;
        let only_extends = |it: Value| it.as_object().is_some_and(|it| it.keys().eq(["extends"]));
        if left.is_some_and(|it| it.is_empty()) && was.is_none() && is_elsewhere {
            self.take_out(file, base, parent)
        } else if !base.is_empty()
            && self.at(&location(&[])).is_some_and(only_extends)
            && self.was_at(&location(&[])).is_some_and(|it| it.is_string())
        {
            self.change(&location(&[]), Change::Unnest)
        } else {
            Ok(())
        }
    }
}
