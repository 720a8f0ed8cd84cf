//! What a name means inside one rule, formula or procedure.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::names::{FUNCTIONS, Meaning, Names, check_name};
use crate::language::diagnostic::{Error, Result};
use crate::language::money::Currency;
use crate::language::parser::Vocabulary;
use crate::language::syntax::{Form, Syntax, Word};
use crate::language::text::closest;
use crate::model::game::ids::{ChoiceId, OptionId, Slot};
use crate::model::game::tree::Occurrence;
use crate::model::merge::draft::{Layer, key, option_index};

/// The built-in names that are suggested for a misspelt one.
const BUILT_IN_NAMES: [&str; 4] = ["day", "horizon", "members", "index"];

/// The names visible in one definition, and the rolls and calls counted in it so far.
pub struct Scope<'a> {
    pub names: &'a Names,
    pub layer: Layer,
    pub locals: IndexMap<String, Word>,
    /// How many of the locals are arguments.
    pub arguments: usize,
    /// False in a rule that runs only once, or once a cycle.
    pub is_daily: bool,
    occurrences: FxHashMap<Box<str>, u32>,
}

impl Vocabulary for Scope<'_> {
    fn currency(&self) -> &Currency {
        &self.names.currency
    }

    fn declares(&self, name: &Word) -> bool {
        self.locals.contains_key(&name.folded)
            || self.names.find(name, self.layer).is_some()
            || self.names.shown.contains_key(&name.folded)
    }

    fn has_option(&self, choice: &Word, option: &Word) -> bool {
        self.choice(choice).is_some_and(|choice| self.option(choice, option).is_ok())
    }
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a Names, layer: Layer) -> Self {
        let (locals, occurrences) = Default::default();
        Scope { names, layer, locals, arguments: 0, is_daily: true, occurrences }
    }

    pub fn add_local(&mut self, name: &Word) -> Result<Slot> {
        check_name(name)?;
        match self.locals.insert_full(name.folded.clone(), name.clone()) {
            (slot, None) => Ok(Slot(slot)),
            (_, Some(first)) => Err(name
                .complaint("is already in use here")
                .see(&first.at, "first named here")
                .help("choose another name or, to change it, leave out `let`")),
        }
    }

    pub fn occurrence(&mut self, callee: &str) -> Occurrence {
        let count = self.occurrences.entry(callee.into()).or_default();
        *count += 1;
        Occurrence { callee: callee.into(), ordinal: *count - 1 }
    }

    /// What a name means, unless a local hides it.
    pub fn meaning(&self, name: &Word) -> Option<Meaning> {
        let declared = self.names.find(name, self.layer).map(|declared| declared.body);
        declared.filter(|_| !self.locals.contains_key(&name.folded))
    }

    pub fn choice(&self, name: &Word) -> Option<ChoiceId> {
        if let Some(Meaning::Choice(choice)) = self.meaning(name) { Some(choice) } else { None }
    }

    pub(super) fn choice_named_by(&self, syntax: &Syntax) -> Option<ChoiceId> {
        if let Form::Name(name) = &syntax.form { self.choice(name) } else { None }
    }

    pub fn option(&self, choice: ChoiceId, name: &Word) -> Result<OptionId> {
        let choice = &self.names.choices[choice.0];
        let found = option_index(&choice.options, |option| option, name, self.layer);
        found.map(OptionId).ok_or_else(|| {
            let what = format!("an option of `{}`", choice.name.text());
            name.at.not_found(&what, choice.options.values().map(Word::written))
        })
    }

    pub fn index_in(
        &self,
        known: &IndexMap<String, Word>,
        name: &Syntax,
        what: &str,
    ) -> Result<usize> {
        let index = known.get_index_of(&key(&Word::new(name.at.clone()), self.layer));
        index.ok_or_else(|| name.at.not_found(what, known.values().map(Word::written)))
    }

    pub fn unknown(&self, name: &Word) -> Error {
        let error = name.complaint("is not declared");
        let visible = |word: &&Word| self.names.find(word, self.layer).is_some();
        let declared = self.names.shared.values().map(|declared| &declared.name);
        let mut known: Vec<&str> = declared
            .clone()
            .filter(visible)
            .chain(self.locals.values().chain(self.names.shown.values()))
            .map(Word::written)
            .collect();
        known.sort();
        let owner =
            self.names.choices.iter().find(|choice| choice.options.contains_key(&name.folded));
        let holder =
            self.names.choices.iter().find(|choice| choice.fields.contains_key(&name.folded));
        error.help(if declared.into_iter().any(|word| word.folded == name.folded) {
            "a name that starts with `_` is private to its own file".to_owned()
        } else if let Some(choice) = owner {
            format!("it is an option: write `{} == {}`", choice.name.text(), name.written())
        } else if let Some(choice) = holder {
            format!("it is a field: write `{}.{}`", choice.name.text(), name.written())
        } else if self.names.dice.contains_key(&name.folded) {
            format!("it is a die: write `roll(1, {})`", name.written())
        } else if self.names.decks.contains_key(&name.folded) {
            format!("it is a deck: write `draw({0})` or `left({0})`", name.written())
        } else if let Some(near) =
            closest(name.written(), known.into_iter().chain(FUNCTIONS).chain(BUILT_IN_NAMES))
        {
            format!("did you mean `{near}`?")
        } else {
            match name.at.is_in_table() {
                true => "a rule reads this cell, so it needs a number, dice or a price; put any note in brackets after that",
                false => "declare it under `params`, `party` or `member`, or with `let`",
            }
            .to_owned()
        })
    }
}
