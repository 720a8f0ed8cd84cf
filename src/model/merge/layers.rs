//! Lays each rulebook over the one that it extends, and the scenario over them all.

use super::draft::{ChoiceKind, Draft, Facets, Layer, Layered, Named, Options, Routine, Section};
use super::draft::{key, public_names, replace};
use crate::language::diagnostic::{Mistakes, Result, map_all};
use crate::language::parser::QUOTE_ADVICE;
use crate::language::syntax::Word;
use crate::language::text::{fold, hint, is_name_char, slug};
use crate::model::read::document::{Dialect, Document};
use crate::model::read::keys;
use crate::model::read::node::{Content, KeyValue, Node, stray};

impl Draft {
    pub fn new(document: &Document, mistakes: &mut Mistakes) -> Self {
        let mut draft = Draft {
            scenario_layer: document.layers.len(),
            text_columns: document.text_columns.clone(),
            is_strict: document.dialect == Dialect::Strict,
            ..Draft::default()
        };
        for (layer, rulebook) in document.layers.iter().enumerate() {
            for (section, node) in rulebook.pairs() {
                mistakes.attempt(|| draft.merge(&section.folded, node, layer));
            }
        }
        let (root, layer) = (&document.root, draft.scenario_layer);
        for section in
            ["params", "days", "cycles", "adventure", "until", "lost", "metrics", "compare"]
        {
            if let Some(node) = root.given(section) {
                mistakes.attempt(|| draft.merge(section, node, layer));
            }
        }
        mistakes.attempt(|| draft.start_party(root));
        mistakes.attempt(|| draft.start_members(root));
        draft
    }

    fn merge(&mut self, section: &str, node: &Node, layer: Layer) -> Result<()> {
        let part = |node: &Node| Layered { node: node.clone(), layer };
        match section {
            "format" | "extends" | "search" => return Ok(()),
            "title" | "doc" | "day_name" | "out" | "until" | "lost" | "days" | "cycles" => {
                self.singles.insert(section.into(), part(node));
                return Ok(());
            }
            "compare" => {
                return merge_facets(&mut self.compare, node, layer, "`compare`", keys::COMPARE);
            }
            _ => {}
        }
        let merge_entry = |entry: &KeyValue| {
            let (name, node) = entry;
            match section {
                "currency" => drop(self.currency.insert(name.folded.clone(), entry.clone())),
                "params" | "party" | "member" => {
                    let (declared, what, known) = match section {
                        "params" => (&mut self.params, "a param", keys::PARAM),
                        "party" => (&mut self.party, "a value", keys::VALUE),
                        _ => (&mut self.member, "a value", keys::VALUE),
                    };
                    merge_facets(declare(declared, name, layer), node, layer, what, known)?
                }
                "choices" => self.merge_choice(ChoiceKind::Member, entry, layer)?,
                "party_choices" => self.merge_choice(ChoiceKind::Party, entry, layer)?,
                "traits" => self.merge_choice(ChoiceKind::Trait, entry, layer)?,
                "allowed" if node.is_null() => remove(&mut self.allowed, name, layer)?,
                "allowed" => replace(&mut self.allowed, name, layer, part(node)),
                "decks" => replace(&mut self.decks, name, layer, part(node)),
                "dice" => replace(&mut self.dice, name, layer, part(node)),
                "formulas" => merge_routine(&mut self.formulas, entry, layer)?,
                "procedures" => merge_routine(&mut self.procedures, entry, layer)?,
                "setup" => merge_rule(&mut self.setup, entry, layer)?,
                "adventure" => merge_rule(&mut self.adventure, entry, layer)?,
                "rules" => merge_rule(&mut self.rules, entry, layer)?,
                _ if node.is_null() => remove(&mut self.metrics, name, layer)?,
                _ => replace(&mut self.metrics, name, layer, part(node)),
            }
            Ok(())
        };
        map_all(node.entries(&format!("`{section}`"))?, merge_entry).map(drop)
    }

    fn merge_choice(
        &mut self,
        kind: ChoiceKind,
        (name, node): &KeyValue,
        layer: Layer,
    ) -> Result<()> {
        match self.kind_of(&key(name, layer)) {
            None => self.choice_kinds.push(kind),
            Some(known) if known == kind => {}
            Some(known) => {
                let error = name.complaint(format!("is already under `{}`", known.section()));
                return Err(error.help("move it there, or rename it"));
            }
        }
        merge_options(declare(&mut self.choices, name, layer), node, layer)
    }
}

fn declare<'a, T: Default>(section: &'a mut Section<T>, name: &Word, layer: Layer) -> &'a mut T {
    let fresh = || Named { name: name.clone(), layer, body: T::default() };
    &mut section.entry(key(name, layer)).or_insert_with(fresh).body
}

/// An option is filed under its slug, unless another has that, as `Rope +1` has that of `Rope -1`.
fn declare_option<'a, T: Default>(
    options: &'a mut Section<T>,
    name: &Word,
    layer: Layer,
) -> &'a mut T {
    let is_plain = name.folded.chars().all(|c| is_name_char(c) || c == ' ');
    let is_other = |known: &Named<T>| {
        fold(known.name.written()) != name.folded && (known.layer == layer || !is_plain)
    };
    let folded = match if is_plain { name.folded.replace(' ', "_") } else { slug(name.written()) } {
        taken if options.get(&taken).is_some_and(is_other) => format!("({})", name.folded),
        free => free,
    };
    declare(options, &Word { folded, at: name.at.clone() }, layer)
}

fn remove<T>(section: &mut Section<T>, name: &Word, layer: Layer) -> Result<()> {
    section.shift_remove(&key(name, layer)).map(drop).ok_or_else(|| {
        name.complaint("has no value, and there is none of that name to remove")
            .help(hint(name.written(), public_names(section)))
    })
}

/// Plain text stands for the first of the `known` keys.
fn merge_facets(
    facets: &mut Facets,
    node: &Node,
    layer: Layer,
    what: &str,
    known: keys::Keys,
) -> Result<()> {
    if matches!(node.content, Content::Text) && known != keys::COMPARE {
        facets.insert(known[0].0.into(), Layered { node: node.clone(), layer });
        return Ok(());
    }
    node.only_keys(what, &keys::names(known))?;
    for (facet, node) in node.entries(what)? {
        match node.content {
            Content::Null => drop(facets.shift_remove(&facet.folded)),
            _ => drop(facets.insert(facet.folded.clone(), Layered { node: node.clone(), layer })),
        }
    }
    Ok(())
}

fn merge_options(options: &mut Options, node: &Node, layer: Layer) -> Result<()> {
    if let Content::List(names) = &node.content {
        return names.iter().try_for_each(|name| {
            name.word("an option's name").map(|name| _ = declare_option(options, &name, layer))
        });
    }
    for (option, fields) in node.entries("a choice")? {
        let known = declare_option(options, option, layer);
        for (field, node) in fields.entries("an option")? {
            if node.is_null() {
                return Err(stray(field));
            }
            replace(known, field, layer, Layered { node: node.clone(), layer });
        }
    }
    Ok(())
}

fn merge_routine(
    section: &mut Section<Routine>,
    (heading, node): &KeyValue,
    layer: Layer,
) -> Result<()> {
    let (name, mut rest) = match heading.at.split_once("(") {
        Some((name, rest)) => (Word::new(name), Some(rest)),
        None => (heading.clone(), None),
    };
    let mut arguments = Vec::new();
    while let Some(text) = rest.take() {
        let last = text.split_once(")").filter(|(_, after)| after.text().is_empty());
        match (text.split_once(","), last) {
            (Some((argument, more)), _) => {
                arguments.push(Word::new(argument));
                rest = Some(more);
            }
            (None, Some((argument, _))) => {
                arguments.extend(Some(Word::new(argument)).filter(|word| !word.folded.is_empty()))
            }
            (None, None) => {
                return Err(heading.error("this bracket is never closed").help(QUOTE_ADVICE));
            }
        }
    }
    let known = section.get(&key(&name, layer));
    if known.is_some_and(|known| known.body.part.layer == layer) {
        return Err(name.complaint("is given twice").help("rename or remove one of them"));
    }
    if node.is_null() && layer > 0 {
        return remove(section, &name, layer);
    }
    let part = Layered { node: node.clone(), layer };
    replace(section, &name, layer, Routine { arguments, part });
    Ok(())
}

fn merge_rule(rules: &mut Section<Layered>, (name, node): &KeyValue, layer: Layer) -> Result<()> {
    if node.is_null() && layer > 0 {
        return remove(rules, name, layer);
    }
    replace(rules, name, layer, Layered { node: node.clone(), layer });
    let (anchor, offset) = match (node.get("before"), node.get("after")) {
        (None, None) => return Ok(()),
        (Some(before), None) => (before.word("a rule's name")?, 0),
        (None, Some(after)) => (after.word("a rule's name")?, 1),
        (Some(_), Some(after)) => {
            return Err(after
                .error("a rule has both `before` and `after`")
                .help("keep one of them"));
        }
    };
    let Some((own_key, rule)) = rules.shift_remove_entry(&key(name, layer)) else { return Ok(()) };
    let index = rules.get_index_of(&key(&anchor, layer)).ok_or_else(|| {
        anchor.at.not_found("a rule written before this one", public_names(rules))
    })?;
    rules.shift_insert(index + offset, own_key, rule);
    Ok(())
}
