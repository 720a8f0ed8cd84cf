//! The merged rulebooks and scenario, with every expression still text.

use indexmap::IndexMap;

use crate::language::diagnostic::Result;
use crate::language::syntax::Word;
use crate::language::text::{fold, is_name_char, slug};
use crate::model::read::node::{KeyValue, Node, stray};
use crate::model::read::tables::TextColumns;

/// Which file something was written in: 0 for the base rulebook, and highest for the scenario.
pub type Layer = usize;

/// What a name is filed under. A private name is filed with its layer, so no other layer finds it.
pub fn key(name: &Word, layer: Layer) -> String {
    if name.folded.starts_with('_') {
        format!("{}#{layer}", name.folded)
    } else {
        name.folded.clone()
    }
}

/// Where an option is, by its printed name or by that name with `_` for whatever is not a letter.
pub fn option_index<T>(
    options: &IndexMap<String, T>,
    name_of: impl Fn(&T) -> &Word,
    name: &Word,
    layer: Layer,
) -> Option<usize> {
    let letters = |text: &str| fold(text).replace(|c: char| !c.is_alphanumeric(), "");
    let only = |same: &dyn Fn(&Word) -> bool| {
        let mut found = options.values().enumerate().filter(|(_, it)| same(name_of(it)));
        found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
    };
    let is_it = |known: &Word| fold(known.written()) == name.folded;
    let filed = options.get_index_of(&key(name, layer));
    filed
        .filter(|&index| is_it(name_of(&options[index])))
        .or_else(|| only(&is_it).filter(|_| !name.folded.starts_with('_')))
        .or(filed)
        .or_else(|| {
            options.get_index_of(&slug(name.written())).filter(|_| !name.folded.starts_with('_'))
        })
        .or_else(|| {
            only(&|known| {
                letters(known.written()) == letters(name.written())
                    && !known.written().chars().all(is_name_char)
            })
        })
}

/// A YAML node, with the file that it was written in.
#[derive(Clone, Debug)]
pub struct Layered {
    pub node: Node,
    pub layer: Layer,
}

#[derive(Clone, Debug)]
pub struct Named<T> {
    /// As first declared.
    pub name: Word,
    pub layer: Layer,
    pub body: T,
}

impl<T> Named<T> {
    pub fn is_private(&self) -> bool {
        self.name.folded.starts_with('_')
    }
}

impl Named<Facets> {
    pub fn facet(&self, key: &str) -> Option<&Node> {
        self.body.get(key).map(|part| &part.node)
    }
}

pub type Section<T> = IndexMap<String, Named<T>>;
/// A choice's options, each with its fields.
pub type Options = Section<Section<Layered>>;
/// The keys of one param, value or comparison.
pub type Facets = IndexMap<String, Layered>;

#[derive(Clone, Debug)]
pub struct Routine {
    pub arguments: Vec<Word>,
    pub part: Layered,
}

/// One entry under `members`, which with a count stands for several.
#[derive(Clone, Debug, Default)]
pub struct MemberGroup {
    pub starts: Facets,
    pub count: Option<usize>,
}

/// Who picks a choice's option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChoiceKind {
    Member,
    Party,
    /// The scenario gives it, and only rules change it.
    Trait,
}

impl ChoiceKind {
    pub fn section(self) -> &'static str {
        match self {
            ChoiceKind::Member => "choices",
            ChoiceKind::Party => "party_choices",
            ChoiceKind::Trait => "traits",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// `title`, `doc`, `day_name`, `out`, `until`, `lost`, `days` and `cycles`.
    pub singles: Facets,
    pub currency: IndexMap<String, KeyValue>,
    pub params: Section<Facets>,
    pub dice: Section<Layered>,
    pub decks: Section<Layered>,
    pub party: Section<Facets>,
    pub member: Section<Facets>,
    pub choices: Section<Options>,
    /// One for each of `choices`.
    pub choice_kinds: Vec<ChoiceKind>,
    /// By the key of a choice, its condition.
    pub allowed: Section<Layered>,
    pub formulas: Section<Routine>,
    pub procedures: Section<Routine>,
    pub setup: Section<Layered>,
    pub adventure: Section<Layered>,
    pub rules: Section<Layered>,
    pub metrics: Section<Layered>,
    pub compare: Facets,
    /// The members as the scenario lists them.
    pub groups: Section<MemberGroup>,
    /// Each member's own starts, by the key of the value or trait.
    pub members: Section<Facets>,
    pub scenario_layer: Layer,
    pub text_columns: TextColumns,
    pub is_strict: bool,
}

impl Draft {
    pub fn single(&self, key: &str) -> Option<&Node> {
        self.singles.get(key).map(|part| &part.node)
    }

    /// None if no choice is filed under the key.
    pub fn kind_of(&self, key: &str) -> Option<ChoiceKind> {
        self.choices.get_index_of(key).map(|index| self.choice_kinds[index])
    }

    /// Each choice, with its key and its kind.
    pub fn each_choice(
        &self,
    ) -> impl Iterator<Item = (&String, &Named<Options>, ChoiceKind)> + Clone {
        self.choices.iter().zip(&self.choice_kinds).map(|((key, it), &kind)| (key, it, kind))
    }

    pub fn traits(&self) -> impl Iterator<Item = &Named<Options>> + Clone {
        self.each_choice().filter(|(.., kind)| *kind == ChoiceKind::Trait).map(|(_, it, _)| it)
    }

    pub fn scenario_part(&self, (name, node): &KeyValue) -> Result<Layered> {
        if node.is_null() {
            return Err(stray(name));
        }
        Ok(Layered { node: node.clone(), layer: self.scenario_layer })
    }
}

/// The fields of every option but `doc`, by their keys, with repeats.
pub fn fields_in(options: &Options) -> impl Iterator<Item = (&String, &Named<Layered>)> {
    options.values().flat_map(|option| &option.body).filter(|(key, _)| *key != "doc")
}

pub fn public<T>(section: &Section<T>) -> impl Iterator<Item = &Named<T>> {
    section.values().filter(|item| !item.is_private())
}

pub fn public_names<T>(section: &Section<T>) -> impl Iterator<Item = &str> + Clone {
    section.values().map(|item| item.name.written()).filter(|name| !name.starts_with('_'))
}

pub fn replace<T>(section: &mut Section<T>, name: &Word, layer: Layer, body: T) {
    match section.get_mut(&key(name, layer)) {
        Some(known) => known.body = body,
        None => drop(section.insert(key(name, layer), Named { name: name.clone(), layer, body })),
    }
}
