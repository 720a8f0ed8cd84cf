//! Looks up the names in an expression.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::functions::FUNCTIONS;
use super::idioms;
use super::names::{Meaning, Names, check_name};
use crate::language::arithmetic::{Comparison, Op};
use crate::language::diagnostic::{Error, Result};
use crate::language::money::Currency;
use crate::language::origin::Origin;
use crate::language::parser::{self, Grammar, Vocabulary};
use crate::language::syntax::{Form, Syntax, Word};
use crate::language::text::{closest, hint};
use crate::model::game::ids::{ChoiceId, FieldId, OptionId, ShownId, Slot, SymbolId};
use crate::model::game::tree::CampaignStat;
use crate::model::game::tree::{Expr, Kind, Occurrence};
use crate::model::merge::draft::{Layer, key, option_place};
use crate::model::read::files::is_table;
use crate::model::read::node::Node;

/// Those that a slip may be meant for.
const BUILT_IN_NAMES: [&str; 4] = ["day", "horizon", "members", "index"];

/// The names in sight in one definition, and the rolls and calls counted in it so far.
pub struct Scope<'a> {
    pub names: &'a Names,
    pub layer: Layer,
    pub locals: IndexMap<String, Word>,
    /// How many of the locals are arguments.
    pub arguments: usize,
    /// False in a rule that runs only once, or once a cycle.
    pub is_daily: bool,
    places: FxHashMap<Box<str>, u32>,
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
        let (locals, places) = Default::default();
        Scope { names, layer, locals, arguments: 0, is_daily: true, places }
    }

    pub fn add_local(&mut self, name: &Word) -> Result<Slot> {
        check_name(name)?;
        match self.locals.insert_full(name.folded.clone(), name.clone()) {
            (slot, None) => Ok(Slot(slot)),
            (_, Some(first)) => Err(name
                .at
                .error(format!("`{}` is already in use here", name.written()))
                .see(&first.at, "first named here")
                .help("choose another name or, to change it, leave out `let`")),
        }
    }

    pub fn occurrence(&mut self, callee: &str) -> Occurrence {
        let count = self.places.entry(callee.into()).or_default();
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
        option_place(&choice.options, |option| option, name, self.layer).map(OptionId).ok_or_else(
            || {
                let message =
                    format!("`{}` is not an option of `{}`", name.written(), choice.name.text());
                name.at
                    .error(message)
                    .help(hint(name.written(), choice.options.values().map(Word::written)))
            },
        )
    }

    pub(super) fn among(
        &self,
        known: &IndexMap<String, Word>,
        name: &Word,
        what: impl Fn() -> String,
    ) -> Result<usize> {
        known.get_index_of(&key(name, self.layer)).ok_or_else(|| {
            let error = name.at.error(format!("`{}` is not {}", name.written(), what()));
            error.help(hint(name.written(), known.values().map(Word::written)))
        })
    }

    pub fn unknown(&self, name: &Word) -> Error {
        let error = name.at.error(format!("`{}` is not declared", name.written()));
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
            let is_a_cell = is_table(Path::new(name.at.source().name.split('#').next().unwrap_or_default()));
            match is_a_cell {
                true => "a rule reads this cell, so it needs a number, dice or a price; put any note in brackets after that",
                false => "declare it under `params`, `party` or `member`, or with `let`",
            }
            .to_owned()
        })
    }

    pub fn expr_in(&mut self, node: &Node) -> Result<Expr> {
        self.expr_of(node.text("a number or an expression")?)
    }

    pub fn expr_of(&mut self, text: &Origin) -> Result<Expr> {
        let expr = idioms::expression(self, text).and_then(|syntax| self.expr(&syntax));
        expr.map_err(|error| parser::with_rewrite(error, text, Grammar::Expression, self))
    }

    pub fn exprs(&mut self, all: &[Syntax]) -> Result<Vec<Expr>> {
        all.iter().map(|syntax| self.expr(syntax)).collect()
    }

    pub fn expr(&mut self, syntax: &Syntax) -> Result<Expr> {
        let at = &syntax.at;
        let kind = match &syntax.form {
            Form::Number(number) => Kind::Number(*number),
            Form::Name(name) => self.name(name)?,
            Form::Fraction(fraction) => Kind::Fraction(fraction.clone().into()),
            Form::Field(owner, field, None) => self.field(owner, field)?,
            Form::Field(owner, reading, Some(arguments)) => {
                self.tally(owner, reading, arguments)?
            }
            Form::Call(name, arguments) => self.call(name, arguments, at)?,
            Form::Negative(inner) => binary(number(0, at), Op::Subtract, self.expr(inner)?),
            Form::Not(inner) => {
                binary(self.expr(inner)?, Op::Compare(Comparison::Equal), number(0, at))
            }
            Form::Chain(first, rest) => self.chain(first, rest)?,
            Form::And(parts) => Kind::And(self.exprs(parts)?),
            Form::Or(parts) => Kind::Or(self.exprs(parts)?),
            Form::Dice(dice) => {
                let occurrence = self.occurrence("");
                Kind::Dice(Box::new(dice.try_map(|number| self.expr(number))?), occurrence)
            }
        };
        Ok(Expr { kind, at: at.clone() })
    }

    fn name(&mut self, name: &Word) -> Result<Kind> {
        if let Some(slot) = self.locals.get_index_of(&name.folded) {
            return Ok(Kind::Local(Slot(slot)));
        }
        let written = name.written();
        Ok(match (self.meaning(name), name.folded.as_str()) {
            (Some(Meaning::Param(param)), _) => Kind::Param(param),
            (Some(Meaning::Value(value)), _) => Kind::Value(value),
            (Some(Meaning::Formula(..) | Meaning::Procedure(..)), _) => {
                self.call(name, &[], &name.at)?
            }
            (Some(Meaning::Choice(_)), _) => {
                let error =
                    name.at.error(format!("`{written}` is a choice, and a number is needed"));
                return Err(error.help(format!("compare it, as in `{written} == option`, or read a field, as in `{written}.price`")));
            }
            (None, _) if let Some(id) = self.names.shown.get_index_of(&name.folded) => {
                Kind::Shown(ShownId(id))
            }
            (None, "day") => Kind::Day,
            (None, "cycle") => Kind::CampaignStat(CampaignStat::Cycle),
            (None, "horizon") => Kind::Horizon,
            (None, "members") => Kind::Members,
            (None, "index") => Kind::Index,
            (None, "out") if self.names.has_out => Kind::Out,
            (None, "yes" | "on") => Kind::Number(1),
            (None, "no" | "off" | "free" | "none" | "nothing") => Kind::Number(0),
            (None, _) => return Err(self.unknown(name)),
        })
    }

    fn field(&mut self, owner: &Syntax, name: &Word) -> Result<Kind> {
        if let Some(choice) = self.choice_named_by(owner) {
            let names = &self.names.choices[choice.0];
            let field = names.fields.get_index_of(&key(name, self.layer)).ok_or_else(|| {
                let (written, choice) = (name.written(), names.name.text());
                let known = names.fields.values().chain(&names.text_columns).map(Word::written);
                let message = format!("`{written}` is not a field of any option of `{choice}`");
                name.at.error(message).help(hint(written, known))
            })?;
            let occurrence = self.occurrence(&format!("{}.{}", names.name.key, name.folded));
            return Ok(Kind::Field { choice, field: FieldId(field), occurrence });
        }
        match self.names.symbols.get_index_of(&name.folded) {
            Some(symbol) => Ok(Kind::Symbol(Box::new(self.expr(owner)?), SymbolId(symbol))),
            None => self.tally(owner, name, &[]),
        }
    }

    fn chain(&mut self, first: &Syntax, rest: &[(Op, Syntax)]) -> Result<Kind> {
        if let [(op @ Op::Compare(Comparison::Equal | Comparison::Unequal), second)] = rest {
            let sides = [(first, second), (second, first)];
            if let Some((choice, option)) =
                sides.into_iter().find_map(|(a, b)| Some((self.choice_named_by(a)?, b)))
            {
                let picked = Expr { kind: Kind::Picked(choice), at: first.at.clone() };
                let index = self.option(choice, &Word::new(option.at.clone()))?;
                return Ok(binary(picked, *op, number(index.0 as i32, &option.at)));
            }
        }
        let first = Box::new(self.expr(first)?);
        let rest = rest.iter().map(|(op, part)| Ok((*op, self.expr(part)?)));
        Ok(Kind::Chain(first, rest.collect::<Result<_>>()?))
    }

    fn call(&mut self, name: &Word, arguments: &[Syntax], at: &Origin) -> Result<Kind> {
        match self.names.find(name, self.layer).map(|declared| declared.body) {
            Some(Meaning::Formula(formula, wanted)) => {
                check_count(name, arguments, wanted)?;
                let occurrence = self.occurrence(&name.folded);
                Ok(Kind::Call { formula, arguments: self.exprs(arguments)?, occurrence })
            }
            Some(Meaning::Procedure(..)) => {
                let error = name
                    .at
                    .error(format!("`{}` is a procedure, so it gives no number", name.written()));
                Err(error.help("call it as a statement of its own, or make it a formula"))
            }
            _ if FUNCTIONS.contains(&name.folded.as_str()) => self.function(name, arguments, at),
            Some(other) => {
                let error = name.at.error(format!(
                    "`{}` is {}, so it takes no brackets",
                    name.written(),
                    other.noun()
                ));
                Err(error.help("to multiply, write `*`"))
            }
            None => Err(self.unknown(name)),
        }
    }
}

pub fn check_count(name: &Word, arguments: &[Syntax], wanted: usize) -> Result<()> {
    if arguments.len() == wanted {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    let message = format!(
        "`{}` takes {wanted} argument{plural}, and is given {}",
        name.written(),
        arguments.len()
    );
    Err(name
        .at
        .error(message)
        .help("arguments go in brackets with commas between, so write a thousand there as `1000`"))
}

pub fn number(value: i32, at: &Origin) -> Expr {
    Expr { kind: Kind::Number(value), at: at.clone() }
}

pub fn binary(a: Expr, op: Op, b: Expr) -> Kind {
    Kind::Chain(Box::new(a), vec![(op, b)])
}
