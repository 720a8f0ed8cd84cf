//! The grammar: one parser, whose methods are in a file for each kind of text.

mod dice;
mod expression;
mod foreign;
mod pattern;
mod statement;
mod translate;

use super::diagnostic::Result;
use super::money::Currency;
use super::origin::Origin;
use super::syntax::{Form, Syntax};
use expression::Parser;

pub use expression::{KEYWORDS, QUOTE_ADVICE, Vocabulary};
pub use statement::statements;
pub use translate::{Grammar, with_rewrite};

pub fn expression(text: &Origin, vocabulary: &dyn Vocabulary) -> Result<Syntax> {
    Parser::new(text, vocabulary).whole()
}

/// Whether a name is refused for reading as dice. One such as `df` or `d6k3` is allowed, and hides
/// the roll.
pub fn reads_as_dice(name: &Origin) -> bool {
    let letters = name.text().to_ascii_lowercase().replace("kh", "").replace("kl", "");
    letters.starts_with('d')
        && !letters.contains(['f', 'k', 'm', 'x'])
        && expression(name, &Currency::default())
            .is_ok_and(|syntax| matches!(syntax.form, Form::Dice(_)))
}
