//! What each declared name means.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::definitions::Definitions;
use crate::language::diagnostic::{Mistakes, Result};
use crate::language::money::Currency;
use crate::language::parser::{KEYWORDS, QUOTE_ADVICE, reads_as_dice};
use crate::language::syntax::Word;
use crate::language::text::{fold, is_name_char, loosely};
use crate::model::game::Name;
use crate::model::game::ids::{ChoiceId, FormulaId, OptionId, ParamId, ProcedureId, ValueId};
use crate::model::merge::draft::{ChoiceKind, Draft, Layer, Named, Section, fields_in, key};
use crate::model::read::keys;
use crate::model::read::tables::day_name;

pub const FUNCTIONS: [&str; 22] = [
    "min", "max", "abs", "clamp", "pow", "if", "floor", "ceil", "round", "sum", "count", "any",
    "all", "highest", "lowest", "roll", "place", "chance", "pool", "draw", "left", "taken",
];

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Param(ParamId),
    Value(ValueId),
    Choice(ChoiceId),
    Formula(FormulaId, usize),
    Procedure(ProcedureId, usize),
}

impl Meaning {
    pub fn noun(self) -> &'static str {
        match self {
            Meaning::Param(_) => "a param",
            Meaning::Value(_) => "a value",
            Meaning::Choice(_) => "a choice",
            Meaning::Formula(..) => "a formula",
            Meaning::Procedure(..) => "a procedure",
        }
    }
}

#[derive(Debug)]
pub struct ChoiceNames {
    pub name: Name,
    pub kind: ChoiceKind,
    pub options: IndexMap<String, Word>,
    pub fields: IndexMap<String, Word>,
    /// The columns of its table that nothing reads, for hints.
    pub text_columns: Vec<Word>,
}

impl ChoiceNames {
    /// The options that `random` draws from: all that are not private.
    pub fn public_options(&self) -> Vec<OptionId> {
        let public = self.options.keys().enumerate().filter(|(_, key)| !key.starts_with('_'));
        public.map(|(index, _)| OptionId(index)).collect()
    }
}

#[derive(Debug, Default)]
pub struct Names {
    pub currency: Currency,
    pub shared: FxHashMap<String, Named<Meaning>>,
    pub choices: Vec<ChoiceNames>,
    pub dice: IndexMap<String, Word>,
    pub decks: IndexMap<String, Word>,
    /// The results that `decide` shows to plans.
    pub shown: IndexMap<String, Word>,
    pub symbols: IndexSet<String>,
    pub has_out: bool,
    /// In lower case.
    pub day_name: String,
    pub definitions: Definitions,
    /// Whether the dialect is `Dialect::Strict`.
    pub is_strict: bool,
}

impl Names {
    pub fn new(draft: &Draft, currency: Currency, mistakes: &mut Mistakes) -> Self {
        let has_out = draft.singles.contains_key("out");
        let mut names = Names {
            currency,
            dice: words(&draft.dice),
            decks: words(&draft.decks),
            has_out,
            day_name: day_name(draft.single("day_name")),
            definitions: Definitions::of(draft),
            is_strict: draft.is_strict,
            ..Names::default()
        };
        let party = draft.party.len();
        names.declare(&draft.params, |index, _| Meaning::Param(ParamId(index)), mistakes);
        names.declare(&draft.party, |index, _| Meaning::Value(ValueId(index)), mistakes);
        names.declare(&draft.member, |index, _| Meaning::Value(ValueId(party + index)), mistakes);
        names.declare(&draft.choices, |index, _| Meaning::Choice(ChoiceId(index)), mistakes);
        names.declare(
            &draft.formulas,
            |index, it| Meaning::Formula(FormulaId(index), it.arguments.len()),
            mistakes,
        );
        names.declare(
            &draft.procedures,
            |index, it| Meaning::Procedure(ProcedureId(index), it.arguments.len()),
            mistakes,
        );
        for (choice_key, choice, kind) in draft.each_choice() {
            mistakes.attempt(|| check_choice(choice));
            let mut fields = IndexMap::new();
            for (field_key, field) in fields_in(&choice.body) {
                mistakes.attempt(|| check_spelling(&field.name));
                fields.entry(field_key.clone()).or_insert_with(|| field.name.clone());
            }
            let text_columns =
                draft.text_columns.get(&choice.name.folded).cloned().unwrap_or_default();
            let (name, options) = (name_of(choice_key, choice), words(&choice.body));
            names.choices.push(ChoiceNames { name, kind, options, fields, text_columns });
        }
        let Draft { dice, decks, setup, adventure, rules, metrics, .. } = draft;
        for (_, own) in [dice, decks, setup, adventure, rules, metrics].into_iter().flatten() {
            mistakes.attempt(|| check_not_dice(&own.name));
        }
        names
    }

    fn declare<T>(
        &mut self,
        section: &Section<T>,
        meaning: impl Fn(usize, &T) -> Meaning,
        mistakes: &mut Mistakes,
    ) {
        for (index, (key, item)) in section.iter().enumerate() {
            mistakes.attempt(|| check_name(&item.name));
            let declared = Named {
                name: item.name.clone(),
                layer: item.layer,
                body: meaning(index, &item.body),
            };
            if let Some(other) = self.shared.insert(key.clone(), declared.clone()) {
                let (first, second) = if other.layer > declared.layer {
                    (declared, other)
                } else {
                    (other, declared)
                };
                let error = second.name.complaint(format!("is already {}", first.body.noun()));
                let advice = "rename one: params, values, choices, formulas and procedures share their names";
                mistakes.add(error.see(&first.name.at, "declared here").help(advice));
            }
        }
    }

    pub fn find(&self, name: &Word, layer: Layer) -> Option<&Named<Meaning>> {
        self.shared.get(&key(name, layer))
    }
}

/// Finds a name as typed or, failing that, with `_` for its spaces and hyphens.
pub fn find_loosely<'a>(
    name: &Word,
    known: impl Iterator<Item = &'a str> + Clone,
    what: &str,
) -> Result<usize> {
    let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        known.clone().enumerate().filter(|(_, text)| same(text)).map(|(index, _)| index).collect()
    };
    match (
        &matching(&|text| fold(text) == name.folded)[..],
        &matching(&|text| loosely(text) == loosely(&name.folded))[..],
    ) {
        ([index], _) | ([], [index]) => Ok(*index),
        (_, []) => Err(name.at.not_found(what, known)),
        _ => Err(name
            .complaint("could be more than one name")
            .help("quote the name as it is written")),
    }
}

pub fn name_of<T>(key: &str, item: &Named<T>) -> Name {
    Name { key: key.to_owned(), at: item.name.at.clone() }
}

fn words<T>(section: &Section<T>) -> IndexMap<String, Word> {
    section.iter().map(|(key, item)| (key.clone(), item.name.clone())).collect()
}

fn check_choice<T>(choice: &Named<Section<T>>) -> Result<()> {
    let name = &choice.name;
    if keys::names(keys::ROW).contains(&name.folded.as_str()) {
        return Err(name.complaint("has a meaning of its own in a plan").help("rename the choice"));
    }
    if choice.body.is_empty() {
        return Err(name
            .complaint("has no options")
            .help("list them under it; the first is the default"));
    }
    // An option keeps its printed name, unless that looks like YAML gone wrong.
    let is_doubtful = |option: &&Named<T>| {
        let text = option.name.written();
        let is_cut = text.matches('(').count() != text.matches(')').count();
        !text.contains(is_name_char) || is_cut || text.contains(':') && !text.contains(' ')
    };
    choice.body.values().filter(is_doubtful).try_for_each(|option| check_spelling(&option.name))
}

pub fn check_spelling(name: &Word) -> Result<()> {
    if !name.folded.is_empty() && name.written().chars().all(is_name_char) {
        return Ok(());
    }
    let error = name.complaint("cannot be a name");
    Err(error.help(match name.written() {
        text if text.contains(':') => "put a space after the colon",
        text if text.contains(')') => QUOTE_ADVICE,
        _ => "a name is letters, digits and `_`: write `_` for a space or a hyphen",
    }))
}

fn check_not_dice(name: &Word) -> Result<()> {
    check_spelling(name)?;
    if reads_as_dice(&name.at) {
        return Err(name.complaint("reads as dice, so it cannot be a name").help("rename it"));
    }
    Ok(())
}

/// Checks a name that expressions will use.
pub fn check_name(name: &Word) -> Result<()> {
    check_not_dice(name)?;
    let (fault, advice) = match name.folded.as_str() {
        text if text.bytes().all(|byte| byte.is_ascii_digit()) => ("is a number", QUOTE_ADVICE),
        text if text.starts_with(|c: char| c.is_ascii_digit()) => {
            ("starts with a digit", "start it with a letter")
        }
        text if KEYWORDS.contains(&text) => ("is a word of the language", "rename it"),
        _ => return Ok(()),
    };
    Err(name.complaint(format!("{fault}, so it cannot be a name")).help(advice))
}
