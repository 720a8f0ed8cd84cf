//! Spellings from books that the grammar alone would read as something else.
//!
//! One that has a single sensible reading is respelt and parsed again, so that nothing later knows
//! of it. One that has two is refused, with a spelling for each.

mod chain;
mod coins;
mod dimensions;
mod logic;
mod percents;
mod periods;
mod rolls;

mod spans;

use super::scope::Scope;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::syntax::{Action, Form, Statement, Syntax};
use chain::Chain;
pub use spans::with_one_unit;

/// A stretch of text with one sensible reading.
pub struct Idiom {
    pub at: Origin,
    /// That reading, in a spelling that the grammar reads right.
    pub meant: String,
    /// A spelling of what Respite 0.1 took it for. None if that version refused it.
    pub kept: Option<String>,
}

impl Idiom {
    pub fn new(at: &Origin, meant: String, kept: String) -> Self {
        Idiom { at: at.clone(), meant, kept: Some(kept) }
    }
}

/// An idiom, nothing, or a refusal.
type Found = Result<Option<Idiom>>;

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// It is kept in a value or a `let`.
    Stored,
    Chance,
    Factor,
    Other,
}

pub fn expression(scope: &Scope, text: &Origin) -> Result<Syntax> {
    let look = |syntax: &Syntax, found: &mut _| gather(scope, syntax, Usage::Other, found);
    read(scope, text, |text| parser::expression(text, scope), look)
}

pub fn statements(scope: &Scope, text: &Origin) -> Result<Vec<Statement>> {
    let look = |all: &Vec<Statement>, found: &mut _| {
        map_all(all, |statement| gather_in_statement(scope, statement, found)).map(drop)
    };
    read(scope, text, |text| parser::statements(text, scope), look)
}

/// One idiom may lie inside another, as in `1d4+1 gp/day`, so the text is read until none is left.
fn read<T>(
    scope: &Scope,
    text: &Origin,
    parse: impl Fn(&Origin) -> Result<T>,
    look: impl Fn(&T, &mut Vec<Idiom>) -> Result<()>,
) -> Result<T> {
    let mut text = text.clone();
    for _ in 0..limits::NESTING {
        let (parsed, mut found) = (parse(&text)?, Vec::new());
        look(&parsed, &mut found)?;
        if found.is_empty() {
            return Ok(parsed);
        }
        text = respelt(scope, &text, found)?;
    }
    Err(text.error("this is too long to be read safely").help("split it, with `let` or a formula"))
}

/// The text as it is meant.
pub fn respelt(scope: &Scope, text: &Origin, idioms: Vec<Idiom>) -> Result<Origin> {
    let refuse = |idiom: &Idiom| match &idiom.kept {
        Some(kept) if scope.names.is_strict => Err(idiom.at.changed_meaning(&idiom.meant, kept)),
        _ => Ok(()),
    };
    map_all(&idioms, refuse)?;
    Ok(text.with_parts(&idioms.into_iter().map(|it| (it.at, it.meant)).collect::<Vec<_>>()))
}

/// The outermost idioms of an amount that stands in other text, such as an intent.
pub fn in_amount(scope: &Scope, amount: &Syntax, found: &mut Vec<Idiom>) -> Result<()> {
    gather(scope, amount, Usage::Chance, found)
}

fn gather_in_statement(scope: &Scope, statement: &Statement, found: &mut Vec<Idiom>) -> Result<()> {
    let (parts, usage) = match &statement.action {
        Action::Assign(name, op, value) => {
            logic::turned_sign(&statement.at)?;
            if let Some(idiom) = percents::added_to_value(scope, name, *op, value)? {
                found.push(idiom);
                (Vec::new(), Usage::Other)
            } else if *op == Some(Op::Multiply) {
                (vec![value], Usage::Factor)
            } else {
                (vec![value], Usage::Stored)
            }
        }
        Action::Let(_, value) => (vec![value], Usage::Stored),
        Action::Call(_, arguments) => (arguments.iter().collect(), Usage::Other),
        Action::Decide(_, shown) => (shown.iter().map(|(_, value)| value).collect(), Usage::Stored),
    };
    parts.into_iter().try_for_each(|part| gather(scope, part, usage, found))?;
    statement.condition.iter().try_for_each(|it| gather(scope, it, Usage::Other, found))
}

/// Finds the outermost idioms. Those inside them are found when the text is read again.
fn gather(scope: &Scope, syntax: &Syntax, usage: Usage, found: &mut Vec<Idiom>) -> Result<()> {
    let chain = Chain::of(syntax);
    let own = match (&syntax.form, &chain) {
        (_, Some(chain)) => in_chain(scope, chain, usage)?,
        (Form::And(parts), _) if let Some(idiom) = coins::joined_by_and(scope, parts) => {
            Some(idiom)
        }
        (Form::And(parts) | Form::Or(parts), _) => {
            logic::bare_number(scope, syntax, parts).map(|()| None)?
        }
        (Form::Dice(dice), _) => coins::before_dice(scope, syntax, dice),
        (Form::Number(_) | Form::Fraction(_), _) => {
            coins::point_for_thousands(scope, syntax).map(|()| None)?
        }
        _ => None,
    };
    if let Some(idiom) = own {
        found.push(idiom);
        return Ok(());
    }
    let inner = match (&syntax.form, chain) {
        (Form::Call(name, _), _) if name.folded == "chance" => Usage::Chance,
        (Form::Call(name, _), _) if name.folded == "pow" => Usage::Factor,
        (Form::Call(name, _), _) if ["if", "min", "max", "clamp"].contains(&&*name.folded) => usage,
        (_, Some(chain)) if chain.is_sum() || usage == Usage::Chance => usage,
        (_, Some(chain)) if chain.is_product() => Usage::Factor,
        _ => Usage::Other,
    };
    // The worth in `2d6 gp` is no text of its own.
    let parts =
        syntax.inside().into_iter().take(if coins::is_priced(syntax) { 1 } else { usize::MAX });
    parts.into_iter().try_for_each(|part| gather(scope, part, inner, found))
}

fn in_chain(scope: &Scope, chain: &Chain, usage: Usage) -> Found {
    if let Some(idiom) = coins::joined_by_strokes(scope, chain) {
        Ok(Some(idiom))
    } else if chain.is_sum() {
        rolls::printed_range(scope, chain)?;
        rolls::multiplied_bonus(scope, chain)?;
        coins::last_of_a_sum(scope, chain)?
            .map_or_else(|| percents::in_sum(scope, chain, usage), |it| Ok(Some(it)))
    } else if chain.is_product() {
        percents::in_product(scope, chain)?;
        coins::squared(scope, chain)?;
        periods::rate(scope, chain)?
            .map_or_else(|| coins::on_divisor(scope, chain), |it| Ok(Some(it)))
    } else {
        percents::compared(scope, chain)
    }
}
