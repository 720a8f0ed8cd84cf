//! Dice notation: `3d4`, `d%`, `(n)d6`, `2d6ro<=2`, `d6!`, `4d6kh3`, `5d6cs>=5`.

use super::expression::Parser;
use crate::language::arithmetic::Comparison;
use crate::language::diagnostic::{Error, Result};
use crate::language::money::Currency;
use crate::language::syntax::{Dice, Form, Reading, Syntax};
use crate::language::text::is_name_char;

impl Parser<'_> {
    /// Reads from the `d` on.
    pub(super) fn dice(&mut self, start: usize, count: Syntax) -> Result<Syntax> {
        self.cursor.advance();
        let sides = match self.cursor.eat("%") {
            true => self.finish(start, Form::Number(100)),
            false => self.required_number()?,
        };
        let reroll = self.cursor.eat("ro").then(|| self.test()).transpose()?;
        let compares =
            self.cursor.rest().starts_with("!=") && !self.cursor.rest().starts_with("!==");
        let explode = !compares && self.cursor.eat("!");
        let reading = self.reading()?;
        let dice = Dice { count, sides, reroll, explode, reading };
        let dice = self.finish(start, Form::Dice(Box::new(dice)));
        let priced = self.in_coins(start, dice);
        let explodes_late = self.cursor.peek() == Some('!') && self.cursor.ahead(1) != Some('=');
        if explodes_late || self.cursor.peek().is_some_and(is_name_char) {
            return Err(self.unknown_suffix());
        }
        Ok(priced)
    }

    fn reading(&mut self) -> Result<Option<(Reading, Syntax)>> {
        const KEEPS: [(&str, Reading); 4] = [
            ("kh", Reading::KeepHighest),
            ("kl", Reading::KeepLowest),
            ("dh", Reading::DropHighest),
            ("dl", Reading::DropLowest),
        ];
        let start = self.cursor.position;
        if self.cursor.eat("cs") {
            let (test, number) = self.test()?;
            return Ok(Some((Reading::Count(test), number)));
        }
        let Some((_, reading)) = KEEPS.into_iter().find(|(suffix, _)| self.cursor.eat(suffix))
        else {
            return Ok(None);
        };
        let number = self.optional_number()?;
        Ok(Some((reading, number.unwrap_or_else(|| self.finish(start, Form::Number(1))))))
    }

    fn test(&mut self) -> Result<(Comparison, Syntax)> {
        let comparison = self.cursor.comparison().unwrap_or_else(|| {
            self.cursor.eat("=");
            Comparison::Equal
        });
        Ok((comparison, self.required_number()?))
    }

    fn required_number(&mut self) -> Result<Syntax> {
        let advice =
            "in a dice term, put anything but a plain number in brackets: `5d6cs>=(target)`";
        self.optional_number()?.ok_or_else(|| self.cursor.expected("a number").help(advice))
    }

    fn optional_number(&mut self) -> Result<Option<Syntax>> {
        if self.cursor.peek() == Some('(') {
            return self.bracketed().map(Some);
        }
        let start = self.cursor.position;
        if !self.cursor.peek().is_some_and(|c| c.is_ascii_digit()) {
            return Ok(None);
        }
        self.cursor.take_while(|c| c.is_ascii_digit() || c == '_');
        Parser::new(&self.cursor.since(start), &Currency::default()).whole().map(Some)
    }

    fn unknown_suffix(&self) -> Error {
        let suffix = self.cursor.token();
        if self.cursor.peek() == Some('r') && self.cursor.ahead(1) != Some('o') {
            return suffix
                .error("a bare `r` is not accepted, because dice tools disagree on what it means")
                .help(
                    "`ro1` rerolls each 1 once; to reroll ones for ever on a d6, write `d5 + 1`",
                );
        }
        suffix.error(format!("`{}` is not a dice suffix that can stand here", suffix.text())).help(
            "the suffixes, in order, are `ro1`, `!`, and one of `kh`, `kl`, `dh`, `dl` and `cs>=5`; \
             for a floor on the result, write `max(roll, 10)`",
        )
    }
}
