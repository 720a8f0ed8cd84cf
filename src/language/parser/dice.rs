//! Dice notation: `3d4`, `d%`, `(n)d6`, `d66`, `4dF`, `2d6ro<=2`, `d6!`, `4d6kh3`, `5d6cs>=5`.

use super::expression::Parser;
use crate::language::arithmetic::Comparison;
use crate::language::cursor::Cursor;
use crate::language::diagnostic::{Error, Result};
use crate::language::money::Currency;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Dice, DiceScoring, Explode, Faces, Form, Syntax};
use crate::language::text::is_name_char;

impl Parser<'_> {
    /// Reads from the `d` on.
    pub(super) fn dice(&mut self, start: usize, count: Syntax) -> Result<Syntax> {
        self.cursor.advance();
        let (sides, faces) = self.size()?;
        let after_size = self.cursor;
        let reroll = self.cursor.eat("ro").then(|| self.test()).transpose()?;
        let (min, max) = (self.numbered("min")?, self.numbered("max")?);
        let min = if min.is_none() { self.numbered("min")? } else { min };
        let explode = if min.is_none() && max.is_none() { self.explode()? } else { None };
        let reading = self.reading()?;
        let top = sides.whole().map(|sides| faces.show(sides));
        let dice = Dice { count, sides, faces, reroll, min, max, explode, reading };
        let dice = self.finish(start, Form::Dice(Box::new(dice)));
        let priced = self.in_coins(start, dice);
        let explodes_late = self.cursor.peek() == Some('!') && self.cursor.ahead(1) != Some('=');
        // `x6` could also mean exploding on a 6, but not where the die has no such face.
        let multiplies = self
            .tight_factor()
            .zip(top)
            .is_some_and(|((factor, is_money), top)| is_money || factor > i128::from(top));
        if explodes_late || self.cursor.peek().is_some_and(is_name_char) && !multiplies {
            let reroll = self.bare_reroll(start, after_size.position);
            return Err(reroll.unwrap_or_else(|| self.unknown_suffix()));
        }
        Ok(priced)
    }

    pub(super) fn starts_fudge(&self, mut cursor: Cursor) -> bool {
        !self.starts_coin(cursor) && cursor.eat("df")
    }

    fn starts_coin(&self, mut cursor: Cursor) -> bool {
        self.vocabulary.currency().eat_coin(&mut cursor).is_some()
    }

    fn size(&mut self) -> Result<(Syntax, Faces)> {
        let start = self.cursor.position;
        let (sides, faces) = if self.cursor.eat("%") {
            (100, Faces::Numbered)
        } else if self.cursor.eat("f") {
            (3, Faces::Fudge)
        } else {
            let sides = self.required_number()?;
            match self.cursor.since(start).text() {
                "66" => (36, Faces::Digits(2)),
                "666" => (216, Faces::Digits(3)),
                "00" | "000" => {
                    return Err(sides
                        .at
                        .error("a die cannot have 0 sides")
                        .help("percentile dice are `d100`"));
                }
                _ => return Ok((sides, Faces::Numbered)),
            }
        };
        Ok((self.finish(start, Form::Number(sides)), faces))
    }

    /// A suffix that needs its number. Without one, the same letters may be a coin.
    fn numbered(&mut self, suffix: &str) -> Result<Option<Syntax>> {
        let before = self.cursor;
        let number = if self.cursor.eat(suffix) { self.optional_number()? } else { None };
        if number.is_none() {
            self.cursor = before;
        }
        Ok(number)
    }

    fn explode(&mut self) -> Result<Option<Explode<Syntax>>> {
        if self.eat_bang() {
            return Ok(Some(if self.eat_bang() { Explode::Compounding } else { Explode::Top }));
        }
        let mut trial = self.cursor;
        if self.starts_coin(trial) || !trial.eat("x") {
            return Ok(None);
        }
        let after = trial;
        if let Some(test) = trial.dice_comparison() {
            self.cursor = trial;
            return Ok(Some(Explode::On(test, self.required_number()?)));
        }
        // With a number after it, `x` may as well mean times.
        trial.take_while(|c| c == ' ');
        if trial.peek().is_some_and(|c| c.is_ascii_digit() || c == '(') {
            return Ok(None);
        }
        self.cursor = after;
        Ok(Some(Explode::Top))
    }

    /// Consumes a `!` that does not begin `!=`.
    fn eat_bang(&mut self) -> bool {
        let compares = self.cursor.ahead(1) == Some('=') && self.cursor.ahead(2) != Some('=');
        !compares && self.cursor.eat("!")
    }

    fn reading(&mut self) -> Result<Option<(DiceScoring, Syntax)>> {
        const KEEPS: [(&str, DiceScoring); 4] = [
            ("kh", DiceScoring::KeepHighest),
            ("kl", DiceScoring::KeepLowest),
            ("dh", DiceScoring::DropHighest),
            ("dl", DiceScoring::DropLowest),
        ];
        let start = self.cursor.position;
        if self.cursor.eat("cs") {
            let (test, number) = self.test()?;
            return Ok(Some((DiceScoring::Count(test), number)));
        }
        let Some((_, reading)) = KEEPS.into_iter().find(|(suffix, _)| self.cursor.eat(suffix))
        else {
            return Ok(self.numbered("k")?.map(|number| (DiceScoring::KeepHighest, number)));
        };
        let number = self.optional_number()?;
        Ok(Some((reading, number.unwrap_or_else(|| self.finish(start, Form::Number(1))))))
    }

    fn test(&mut self) -> Result<(Comparison, Syntax)> {
        Ok((self.cursor.dice_comparison().unwrap_or(Comparison::Equal), self.required_number()?))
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

    /// `r1` or `rr<3`. The dice's size ends at `after_size`.
    fn bare_reroll(&self, start: usize, after_size: usize) -> Option<Error> {
        let mut end = self.cursor;
        if !["r", "rr"].contains(&end.take_while(char::is_alphabetic).to_lowercase().as_str()) {
            return None;
        }
        let test = end.dice_comparison().unwrap_or(Comparison::Equal);
        let face: i32 = end.take_while(|c| c.is_ascii_digit()).parse().unwrap_or(1);
        let before = self.cursor.since(start);
        let (dice, earlier) = before.text().split_at(after_size - start);
        let later = end.take_while(|c| c.is_ascii_alphanumeric() || "!<>=".contains(c));
        let (whole, suffixes) = (end.since(start), format!("{earlier}{later}"));
        let once = |test: &str, face: i32, purpose: String| {
            Rewrite::new(&whole, format!("{dice}ro{test}{face}{suffixes}"), purpose)
        };
        let (sign, face, lowest) = match test {
            Comparison::Equal => ("", face, (face == 1).then_some(1)),
            Comparison::AtMost => ("<=", face, Some(face)),
            Comparison::Less => ("<=", face - 1, Some(face - 1)),
            Comparison::Greater => (">=", face.saturating_add(1), None),
            test => (test.sign(), face, None),
        };
        let mut rewrites = vec![once(sign, face, "to reroll once".into())];
        let for_ever =
            lowest.and_then(|lowest| without_faces(&format!("{dice}{suffixes}"), lowest));
        rewrites.extend(for_ever.map(|sum| Rewrite::of_sum(&whole, &sum, "to reroll for ever")));
        if let Comparison::Less | Comparison::Greater = test {
            let edge = if test == Comparison::Less { face + 1 } else { face - 1 };
            rewrites.push(once(sign, edge, format!("to reroll a {edge} too")));
        }
        let message = "a bare `r` is not accepted, because dice tools disagree on what it means";
        Some(self.cursor.token().error(message).offer(rewrites))
    }

    fn unknown_suffix(&self) -> Error {
        let suffix = self.cursor.token();
        suffix.complaint("is not a dice suffix that can stand here").help(
            "the suffixes, in order, are `ro1`; `min2` and `max5`, or one of `!`, `!!` and `x>=9`; \
             and one of `kh`, `kl`, `dh`, `dl` and `cs>=5`",
        )
    }
}

/// The same roll with dice that never show `lowest` or less: `2d6` without its 1s is `2d5 + 2`.
fn without_faces(roll: &str, lowest: i32) -> Option<String> {
    let text = Origin::loose("", roll);
    let Form::Dice(dice) = super::expression(&text, &Currency::default()).ok()?.form else {
        return None;
    };
    let plain = dice.try_map(|it| it.whole().ok_or(())).ok()?;
    let only_keeps = Dice { reading: None, ..plain.clone() }.is_bare()
        && !matches!(plain.reading, Some((DiceScoring::Count(_), _)));
    let (before, after) = text.around(&dice.sides.at);
    let raised = plain.kept().len() as i64 * i64::from(lowest);
    (only_keeps && (1..plain.sides).contains(&lowest))
        .then(|| format!("{before}{}{after} + {raised}", plain.sides - lowest))
}
