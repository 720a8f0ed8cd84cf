//! Edits that set, add or clear one thing.

use serde_json::{Value, json};

use super::coin::with_its_coin;
use super::editor::Editor;
use super::knob;
use crate::language::diagnostic::{Error, Result};
use crate::language::effect::{Effect, with_effect};
use crate::language::span::labelled_key;
use crate::language::text::fold;
use crate::model::address::{below, is_replaced_whole};
use crate::model::address::{holder, in_rules, is_main_key, keys_of, layers, main_key, section_of};
use crate::model::edit::{Change, PathSegment, gone};
use crate::model::knob::{Location, with_default};
use crate::model::merge::overrides::Override;
use crate::model::read::document::Document;
use crate::model::read::node::Node;
use crate::model::read::tables::{BLOCKS, CHOICES};
use crate::model::settings::{draft_of, prose, settings};

impl Editor<'_> {
    pub fn set(&mut self, address: &[PathSegment], value: &Value) -> Result<()> {
        let Some(inside) = in_rules(address) else {
            return self.change_at(address, Change::Set(value));
        };
        let document = self.document()?;
        let layers = layers(&document);
        let holder = holder(&layers, inside);
        let old = prose(holder.and_then(|layer| layer.find(inside)));
        let value = match value.as_str().filter(|_| knob_at(inside).is_some()) {
            Some(typed) => with_its_coin(&document, &old, typed.trim())?.into(),
            None => value.clone(),
        };
        if let Some(knob) = knob_at(inside).filter(|knob| is_set_elsewhere(&document, knob)) {
            let typed = value.as_str().unwrap_or_default();
            self.project =
                (self.project.repriced(&[(knob.clone(), typed.into())])).or_else(|error| {
                    knob::turn(&self.project, self.saved, &knob, typed).or(Err(error))
                })?;
            return Ok(());
        } else if is_switch(inside) && holder.is_some_and(|layer| layer.is_built_in()) {
            let (file, base) = self.last_rulebook()?;
            return self.change(&(file, [&base, &inside[..2]].concat()), Change::Set(&Value::Null));
        }
        let location = self.writable(address, &value.to_string())?;
        let location = self.spelt_out(location, inside)?;
        self.change(&location, Change::Set(&value))?;
        self.drop_if_restated(address)
    }

    /// Makes room for a key in an entry that is written in short, as `hp: 5` and `[barn, inn]` are.
    pub fn spelt_out(&mut self, location: Location, inside: &[PathSegment]) -> Result<Location> {
        let Some(PathSegment::Key(_)) = inside.get(2) else { return Ok(location) };
        let entry =
            (location.0.clone(), location.1[..location.1.len() + 2 - inside.len()].to_vec());
        let section = section_of(inside);
        match (self.at(&entry), main_key(&section)) {
            (Some(Value::Object(_)), _) => {}
            (_, Some(_)) if is_main_key(inside) && !BLOCKS.contains(&&*section) => {
                return Ok(entry);
            }
            (Some(Value::Array(names)), None) if CHOICES.contains(&&*section) => {
                let name = |it: &Value| it.as_str().map_or(it.to_string(), String::from);
                let options = names.iter().map(|it| (name(it), json!({})));
                self.change(&entry, Change::Set(&options.collect()))?
            }
            (Some(Value::String(file)), None) if CHOICES.contains(&&*section) => {
                let error = Error::new(format!("these options are in {file}"));
                return Err(error.help("change them there, or bring them into the rules first"));
            }
            (None | Some(Value::Null), _) | (_, None) => {}
            (_, Some(key)) => self.change(&entry, Change::Nest(key))?,
        }
        Ok(location)
    }

    pub fn insert(&mut self, address: &[PathSegment], value: &Value) -> Result<()> {
        let location = self.writable(address, &value.to_string())?;
        self.change(&location, Change::Insert(value))
    }

    pub fn write(&mut self, address: &[PathSegment], text: &str) -> Result<()> {
        let location = self.writable(address, text)?;
        self.write_entry(&location, text)?;
        self.drop_if_restated(address)
    }

    pub fn effect(
        &mut self,
        address: &[PathSegment],
        place: usize,
        effect: Option<&Effect>,
    ) -> Result<()> {
        let location = self.writable(address, &effect.map(Effect::written).unwrap_or_default())?;
        let old = self.at(&location).and_then(|it| it.as_str().map(String::from));
        let text = with_effect(&old.unwrap_or_default(), place, effect);
        match (text.trim(), address.last()) {
            ("", Some(PathSegment::Index(_))) => self.change(&location, Change::Remove)?,
            // Right under a rule's name, nothing at all would remove the rule.
            ("", _) if address.len() == 3 => {
                self.change(&location, Change::Set(&json!({ "do": null })))?
            }
            ("", _) => self.change(&location, Change::Set(&Value::Null))?,
            _ => {
                let yaml = self.yaml(&location.0)?.with_text(&location.1, &text)?;
                self.project.put(&location.0, yaml.text)
            }
        }
        self.drop_if_restated(address)
    }

    pub fn relabel(&mut self, address: &[PathSegment], results: &str, label: &str) -> Result<()> {
        if results.trim().is_empty() {
            return Err(Error::new("a row needs its results").help("write them like `3` or `1-2`"));
        }
        self.change_at(address, Change::Rename(&labelled_key(results.trim(), label.trim())))?;
        self.drop_if_restated(address)
    }

    /// Gives the name that it got.
    pub fn add(
        &mut self,
        parent: &[PathSegment],
        name: &str,
        like: Option<&str>,
        value: Option<&Value>,
    ) -> Result<String> {
        self.check_members_are_shared(parent)?;
        let address = |name: &str| below(parent, name);
        let document = self.document()?;
        let (layers, draft) = (layers(&document), draft_of(&document));
        let main = with_default(self.yaml(&self.project.main)?, parent)?;
        let written = |name: &str| match in_rules(&address(name)) {
            Some(inside) => layers.iter().rev().find_map(|it| it.find(inside)).map(Node::to_json),
            None => main.at(&address(name)).cloned(),
        };
        let section = in_rules(parent).filter(|inside| inside.len() == 1).map(section_of);
        let shares_names = section.as_ref().is_some_and(|it| {
            CHOICES.contains(&&**it) || ["params", "party", "member"].contains(&&**it)
        });
        let is_declared = |name: &str| {
            [&draft.params, &draft.party, &draft.member].iter().any(|it| it.contains_key(name))
                || draft.choices.contains_key(name)
                || draft.formulas.contains_key(name)
                || draft.procedures.contains_key(name)
        };
        let is_free =
            |name: &String| written(name).is_none() && !(shares_names && is_declared(&fold(name)));
        let numbered = |number: usize| match section.as_deref() {
            None => format!("{name} {number}"),
            Some("currency") => format!("{name}{}", "x".repeat(number - 1)),
            Some(_) => format!("{name}_{number}"),
        };
        let mut names = [name.to_owned()].into_iter().chain((2..).map(numbered));
        let name = names.find(is_free).ok_or_else(gone)?;
        let model = like.and_then(written).or(value.cloned()).unwrap_or(json!({}));
        self.set(&address(&name), &model).map(|()| name)
    }

    pub fn check_members_are_shared(&self, address: &[PathSegment]) -> Result<()> {
        let party = self.project.party_in(&self.document()?);
        let party = party.filter(|it| it.node.given("members").is_some());
        let Some(party) = party.filter(|_| section_of(address) == "members") else { return Ok(()) };
        let message = format!("the party `{}` has members of its own", party.name.written());
        Err(Error::new(message).help("change them under “Other parties”"))
    }

    /// Removes something that has no name, from every rulebook that has it.
    pub fn clear(&mut self, address: &[PathSegment]) -> Result<()> {
        let Some(inside) = in_rules(address) else {
            return self.change_at(address, Change::Remove);
        };
        let (document, section) = (self.document()?, section_of(inside));
        let layers = layers(&document);
        let holder = holder(&layers, inside).ok_or_else(gone)?;
        let is_in_others = layers.iter().filter(|it| it.find(inside).is_some()).count() > 1;
        let is_overridden = knob_at(inside).is_some_and(|it| is_set_elsewhere(&document, &it));
        if is_switch(inside) && holder.find(&inside[..2]).is_some_and(Node::is_null) {
            return self.take_out(&holder.file, &holder.base, &inside[..2]);
        } else if is_replaced_whole(&section) && inside.len() > 2 {
            let location = self.writable(address, "")?;
            self.change(&location, Change::Remove)?;
            self.shorten(&location, inside)?;
            return self.drop_if_restated(address);
        } else if holder.find(inside).is_none() && !is_overridden {
            return Ok(());
        }
        // What another layer says can only be overruled.
        let nothing = match &*section {
            "until" | "lost" | "out" => "never".into(),
            _ if is_main_key(inside) || knob_at(inside).is_some() => "0".into(),
            _ => Value::Null,
        };
        let is_short = holder.node.find(inside).is_none();
        if holder.is_built_in() || is_in_others || is_overridden || is_short {
            return self.set(address, &nothing);
        }
        self.take_out(&holder.file, &holder.base, inside)?;
        self.shorten(&holder.location(inside), inside)
    }

    /// Writes an entry in short again, if one of its keys was all that kept it long.
    fn shorten(&mut self, (file, path): &Location, inside: &[PathSegment]) -> Result<()> {
        let Some(key) = main_key(&section_of(inside)).filter(|_| inside.len() == 3) else {
            return Ok(());
        };
        let entry = (file.clone(), path[..path.len() - 1].to_vec());
        let is_plain = |it: Value| {
            it.as_object().is_some_and(|map| {
                map.keys().eq([key]) && !map[key].is_object() && !map[key].is_null()
            })
        };
        if self.at(&entry).is_some_and(is_plain)
            && !self.was_at(&entry).is_some_and(|it| it.is_object())
        {
            // It is right as it is, if a comment stands in the way.
            _ = self.change(&entry, Change::Unnest);
        }
        Ok(())
    }
}

/// Whether it is the key that turns a rule off.
fn is_switch(inside: &[PathSegment]) -> bool {
    inside.len() == 3 && inside[2] == "off".into() && BLOCKS.contains(&&*section_of(inside))
}

/// The path that `--set` would take for it, if it has one.
fn knob_at(inside: &[PathSegment]) -> Option<String> {
    let keys = keys_of(inside);
    match keys.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["params", name, "value"] => Some(name.into()),
        ["party", name, "start"] => Some(format!("party.{name}")),
        [section, choice, option, field] if CHOICES.contains(&section) && field != "doc" => {
            Some(format!("{choice}.{option}.{field}"))
        }
        _ => None,
    }
}

/// Whether the value in force comes from a table's file, or from the scenario's `set` or `party`.
fn is_set_elsewhere(document: &Document, knob: &str) -> bool {
    let all = settings(document);
    let Some(at) = all.iter().find(|it| fold(&it.path) == knob).and_then(|it| it.at.as_ref())
    else {
        return false;
    };
    let set = Override::under(&document.root).unwrap_or_default();
    let starts = document.root.pairs_under("party").iter().map(|it| &it.1);
    let mut own = set.iter().map(|it| &it.value).chain(starts);
    at.is_in_table() || own.any(|node| node.at.identity() == at.identity())
}
