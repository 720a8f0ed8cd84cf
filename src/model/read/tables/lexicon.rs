//! The names and coins of a game, by which a cell's expression is told from prose.

use rustc_hash::FxHashSet;

use crate::language::arithmetic::Op;
use crate::language::money::{Coin, Currency};
use crate::language::origin::Origin;
use crate::language::parser::{self, Vocabulary};
use crate::language::period;
use crate::language::syntax::{Action, Form, Syntax, Word};
use crate::language::text::{fold, plain_sign, without_arguments};
use crate::model::read::node::Node;

pub const CHOICES: [&str; 3] = ["choices", "party_choices", "traits"];
const BUILT_IN_NAMES: [&str; 11] =
    ["day", "cycle", "horizon", "members", "index", "out", "yes", "no", "on", "off", "none"];
const NOTHINGS: [&str; 6] = ["free", "none", "nothing", "nil", "no effect", "nothing happens"];

/// In lower case, from the value of the key `day_name`.
pub fn day_name(given: Option<&Node>) -> String {
    given.map(|node| fold(node.at.text())).filter(|it| !it.is_empty()).unwrap_or("day".into())
}

/// The game's words, as far as they can be known before its rulebooks are merged.
pub struct Lexicon {
    pub currency: Currency,
    declared: FxHashSet<String>,
    pub day_name: String,
    /// Whether a cell that Respite 0.1 read otherwise is refused.
    pub is_strict: bool,
}

impl Vocabulary for Lexicon {
    fn currency(&self) -> &Currency {
        &self.currency
    }

    fn declares(&self, name: &Word) -> bool {
        self.declares_name(&name.folded)
    }
}

impl Lexicon {
    pub fn of(rulebooks: &[&Node], scenario: &Node, is_strict: bool) -> Self {
        const SECTIONS: [&str; 5] = ["params", "party", "member", "formulas", "procedures"];
        let entries = |section: &'static str| {
            let roots = rulebooks.iter().copied().chain([scenario]);
            roots.flat_map(move |root| root.pairs_under(section))
        };
        let mut coins: Vec<Coin> = Vec::new();
        for (name, worth) in entries("currency") {
            let read =
                parser::expression(&worth.at, &Currency::new(coins.clone())).map(|it| it.form);
            if let Ok(Form::Number(worth @ 1..)) = read {
                coins.retain(|coin| fold(&coin.name) != name.folded);
                coins.push(Coin { name: name.written().into(), worth });
            }
        }
        let names = SECTIONS.into_iter().chain(CHOICES).flat_map(entries);
        Lexicon {
            currency: Currency::new(coins),
            declared: names.map(|(it, _)| without_arguments(&it.folded).trim().into()).collect(),
            day_name: day_name(rulebooks.iter().rev().find_map(|it| it.given("day_name"))),
            is_strict,
        }
    }

    pub fn declares_name(&self, folded: &str) -> bool {
        self.declared.contains(folded)
    }

    /// A dash, or a word such as `Free`.
    pub fn is_nothing(&self, text: &str) -> bool {
        let word = fold(text.trim_end_matches('.'));
        let is_dash = word.chars().any(|c| plain_sign(c) == '-')
            && word.split(|c| matches!(plain_sign(c), '-' | ' ')).all(|it| {
                it.is_empty()
                    || self.currency.is_named_in(it) && !it.contains(|c: char| c.is_ascii_digit())
            });
        is_dash || NOTHINGS.contains(&word.as_str()) && !self.declares_name(&word)
    }

    /// The tree of a text that is an expression, all of whose names are known.
    pub fn expression(&self, text: &str) -> Option<Syntax> {
        let is_known = |name: &str| {
            self.declares_name(name) || BUILT_IN_NAMES.contains(&name) || period::is_period(name)
        };
        let is_unknown =
            |part: &Syntax| matches!(&part.form, Form::Name(it) if !is_known(&it.folded));
        let syntax = parser::expression(&Origin::loose("", text), self).ok()?;
        let has_lookups = syntax.holds(&|part| match &part.form {
            Form::Field(owner, ..) => !is_unknown(owner),
            Form::Call(name, _) => !text.contains(&format!("{} ", name.written())),
            _ => false,
        });
        (has_lookups
            || !syntax.holds(&is_unknown) && !syntax.holds(&|it| matches!(it.form, Form::Call(..))))
        .then_some(syntax)
    }

    /// Whether a cell tells the game to do something.
    pub fn is_statement(&self, text: &str) -> bool {
        let does =
            |action: &Action| !matches!(action, Action::Call(name, _) if !self.declares(name));
        let statements = parser::statements(&Origin::loose("", text), self);
        statements.is_ok_and(|all| all.iter().all(|it| does(&it.action)))
    }

    /// Whether it is numbers and dice alone, with no coin or `%`.
    pub fn is_bare(&self, syntax: &Syntax) -> bool {
        !syntax.holds(&|part| match &part.form {
            Form::Number(_) | Form::Fraction(_) => {
                !part.at.text().chars().all(|c| c.is_ascii_digit() || ",._".contains(c))
                    && self.has_unit(part)
            }
            Form::Chain(_, rest) => matches!(rest[0].0, Op::Compare(_)),
            Form::Dice(_) | Form::Negative(_) => false,
            _ => true,
        })
    }

    fn has_unit(&self, number: &Syntax) -> bool {
        matches!(number.form, Form::Fraction(_)) || self.currency.is_named_in(number.at.text())
    }

    pub fn is_money(&self, syntax: &Syntax) -> bool {
        syntax.holds(&|part| matches!(part.form, Form::Number(_)) && self.has_unit(part))
    }
}
