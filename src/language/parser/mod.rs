//! The grammar: one parser, whose methods are in a file for each kind of text.

mod dice;
mod expression;
mod statement;

use super::diagnostic::Result;
use super::money::Currency;
use super::origin::Origin;
use super::syntax::{Form, Syntax};
use expression::Parser;

pub use expression::{KEYWORDS, QUOTE_ADVICE, Vocabulary};
pub use statement::statements;

pub fn expression(text: &Origin, vocabulary: &dyn Vocabulary) -> Result<Syntax> {
    Parser::new(text, vocabulary).whole()
}

pub fn reads_as_dice(name: &Origin) -> bool {
    name.text().starts_with(['d', 'D'])
        && expression(name, &Currency::default())
            .is_ok_and(|syntax| matches!(syntax.form, Form::Dice(_)))
}
