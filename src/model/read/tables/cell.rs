//! Turns a cell as a book prints it, such as `4d6 (14) cp`, into an expression.

use std::path::Path;

use super::heading::Unit;
use super::lexicon::Lexicon;
use super::mangled;
use super::markup::without_markup;
use super::numerals::{AmbiguousNumber, plain_coins, plain_numbers};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::language::money::Coin;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::span::dice_spanning;
use crate::language::syntax::{Form, Syntax};
use crate::language::text::{fold, words_in};
use crate::language::{parser, period};
use crate::model::read::files::extension;

/// Words that may follow a number with no coin, if every cell of the column has the same one.
const MEASURES: [&str; 9] = ["lb", "oz", "kg", "ft", "feet", "yd", "mile", "km", "xp"];

/// A column of amounts, read from the top down.
pub struct AmountReader<'a> {
    lexicon: &'a Lexicon,
    unit: Unit<'a>,
    /// Whether its heading is a name, such as `cost_gp`, that Respite 0.1 took for a plain field's.
    pub had_coin_in_name: bool,
    has_decimal_commas: bool,
    /// The word, such as `lb`, that its first such cell had.
    measure: Option<String>,
}

impl<'a> AmountReader<'a> {
    pub fn new(lexicon: &'a Lexicon, unit: Unit<'a>, has_decimal_commas: bool) -> Self {
        AmountReader { lexicon, unit, had_coin_in_name: false, has_decimal_commas, measure: None }
    }

    /// Whether a cell so far had a word such as `lb` after its number.
    pub fn has_measure(&self) -> bool {
        self.measure.is_some()
    }

    /// Whether a cell holds an amount, even a faulty one, rather than prose.
    pub fn takes(&mut self, cell: &Origin) -> bool {
        self.amount(cell).map_or(true, |amount| self.lexicon.expression(amount.text()).is_some())
    }

    /// The cell as an expression. One that cannot be made one is left for the parser to refuse.
    pub fn amount(&mut self, cell: &Origin) -> Result<Origin> {
        mangled::check_amount(cell)?;
        let text = without_markup(cell.text());
        if self.lexicon.is_nothing(&text) {
            return Ok(cell.respelt("0"));
        }
        // Among a call's arguments, commas part numbers.
        let is_call = |part: &Syntax| matches!(part.form, Form::Call(..));
        if self.lexicon.expression(&text).is_some_and(|it| it.holds(&is_call)) {
            return Ok(cell.respelt(&text));
        }
        let text = plain_numbers(&text, self.has_decimal_commas).map_err(
            |AmbiguousNumber { readings: [decimal, thousands] }| {
                cell.error("this comma could be a decimal point or a mark for thousands").offer([
                    Rewrite::new(cell, decimal, "for the decimal"),
                    Rewrite::new(cell, thousands, "for thousands"),
                ])
            },
        )?;
        let text = self.without_average(&plain_coins(&text, &self.lexicon.currency));
        let (amount, note) = self.without_note(&text);
        let amount = self.as_printed(cell, amount)?;
        let amount = self.in_unit(cell, amount)?;
        let amount = match self.other_period(note) {
            Some(period) => format!("{amount}/{period}"),
            None => amount,
        };
        // The note stays as a comment, so that a rewrite of the cell keeps it.
        let comment = if note.is_empty() { "" } else { " # " };
        let whole = format!("{amount}{comment}{}", note.replace('\n', " "));
        Ok(cell.respelt(&whole).slice(0..amount.len()))
    }

    /// `4d6 (14) cp` and `14 (4d6) cp` are both `4d6 cp`.
    fn without_average(&self, text: &str) -> String {
        let respelt = || {
            let (before, rest) = text.split_once('(')?;
            let (inside, after) = rest.split_once(')')?;
            let [outer, inner] = [before, inside]
                .map(|it| self.lexicon.expression(it).filter(|it| self.lexicon.is_bare(it)));
            match (outer?, inner?) {
                _ if !before.ends_with(' ') => None,
                (dice, mean) if dice.has_dice() && mean.is_number() => {
                    Some(format!("{}{after}", before.trim_end()))
                }
                (mean, dice) if dice.has_dice() && mean.is_number() => {
                    Some(format!("{inside}{after}"))
                }
                _ => None,
            }
        };
        respelt().unwrap_or_else(|| text.to_owned())
    }

    /// The longest start of the text that is an amount, and the note after it.
    fn without_note<'t>(&mut self, text: &'t str) -> (&'t str, &'t str) {
        const LONGEST_AMOUNT: usize = 80;
        let lexicon = self.lexicon;
        // In `4/day` under a coin's heading, the 4 is what takes the coin.
        let is_bare_rate = |it: &Syntax| {
            let is_period = |part: &Syntax| matches!(&part.form, Form::Name(name) if period::is_period(&name.folded));
            self.unit != Unit::Plain && it.holds(&is_period) && !lexicon.is_money(it)
        };
        if lexicon.expression(text).is_some_and(|it| !is_bare_rate(&it)) {
            return (text, "");
        }
        let breaks =
            text.char_indices().take(LONGEST_AMOUNT).filter(|(_, c)| " (/,;\n".contains(*c));
        let split = breaks.collect::<Vec<_>>().into_iter().rev().find_map(|(at, _)| {
            let (amount, note) = (text[..at].trim_end(), text[at..].trim_start_matches([' ', ',', ';', '\n']));
            match lexicon.is_nothing(amount) {
                true => Some(("0", note, true)).filter(|_| note.starts_with('(')),
                false => {
                    let syntax = lexicon.expression(amount).filter(|it| !it.holds(&|part| matches!(part.form, Form::Name(_))))?;
                    // In `5 gp + 1 sp per mile`, the note is about one part only.
                    let is_sum = matches!(&syntax.form, Form::Chain(_, rest) if matches!(rest[0].0, Op::Add | Op::Subtract));
                    let is_mixed = is_sum && syntax.inside().iter().filter(|it| lexicon.is_money(it)).count() > 1;
                    Some((amount, note, lexicon.is_money(&syntax) && !is_mixed))
                }
            }
        });
        split
            .filter(|&(_, note, is_price)| self.is_a_note(note, is_price))
            .map_or((text, ""), |(amount, note, _)| (amount, note))
    }

    /// Whether the amount means the same without it.
    fn is_a_note(&mut self, note: &str, follows_a_price: bool) -> bool {
        let folded = fold(note);
        let words = words_in(&folded);
        let is_per = note.starts_with('/')
            || words.first().is_some_and(|it| ["per", "a", "each"].contains(it));
        let is_declared = |word: &&str| self.lexicon.declares_name(word);
        match words[..] {
            _ if note.starts_with('(') && note.trim_end_matches('.').ends_with(')') => true,
            [] => false,
            _ if !note.starts_with(|c: char| c.is_alphabetic() || c == '/') => false,
            _ if is_per && words.iter().any(is_declared) => false,
            ["x" | "to" | "or" | "plus" | "minus" | "times" | "less" | "if", ..] => false,
            _ if follows_a_price || is_per && matches!(self.unit, Unit::Coin(_)) => {
                let is_price = |text: &str| {
                    text.starts_with(|c: char| c.is_ascii_digit())
                        && self.lexicon.currency.is_named_in(text)
                };
                !words.array_windows().any(|[number, coin]| is_price(&format!("{number} {coin}")))
                    && !words.last().is_some_and(|last| is_price(last))
            }
            [word] if self.unit == Unit::Plain => {
                let single = word.strip_suffix('s').unwrap_or(word);
                let is_a_measure = MEASURES.contains(&single)
                    || is_declared(&word)
                    || single == self.lexicon.day_name;
                is_a_measure && *self.measure.get_or_insert_with(|| single.to_owned()) == single
            }
            _ => false,
        }
    }

    /// The period that a note says the price is for, unless that is the game's own.
    fn other_period(&self, note: &str) -> Option<&'static str> {
        let folded = fold(note);
        let words = words_in(&folded);
        let is_per = |index: usize| match index.checked_sub(1) {
            _ if words[index].ends_with("ly") => true,
            Some(before) => {
                ["per", "a", "an", "each", "every", "the"].contains(&words[before])
                    || folded.contains(&format!("/{}", words[index]))
            }
            None => folded.trim_start_matches('(').starts_with('/'),
        };
        let periods = (0..words.len())
            .filter(|&index| is_per(index))
            .filter_map(|index| period::meant_by(words[index]));
        periods.into_iter().find(|period| !period::is_same(period, &self.lexicon.day_name))
    }

    /// `(5 gp)` is a debt, `1/2` is a half, and `5 - 10` is a range.
    fn as_printed(&self, cell: &Origin, amount: &str) -> Result<String> {
        let Some(syntax) = self.lexicon.expression(amount) else { return Ok(amount.to_owned()) };
        let inner = syntax.at.text();
        let ends = syntax.inside().into_iter().map(Syntax::whole).collect::<Option<Vec<_>>>();
        let (meant, kept) = match (&syntax.form, ends.as_deref()) {
            (Form::Number(1..) | Form::Fraction(_), _) if amount.starts_with('(') => {
                (format!("-{inner}"), inner.to_owned())
            }
            (Form::Chain(_, rest), Some(&[above, below @ (1..)]))
                if rest[0].0 == Op::Divide
                    && above < below
                    && self.lexicon.is_bare(&syntax)
                    && !inner.contains(' ') =>
            {
                (Fraction::new(above.into(), below.into()).to_string(), format!("floor({inner})"))
            }
            (Form::Chain(_, rest), Some(&[low, high]))
                if rest[0].0 == Op::Subtract && low < high && self.lexicon.is_bare(&syntax) =>
            {
                let dice = dice_spanning(low.into(), high.into());
                let error = cell.error(format!("`{inner}` could be a range or a subtraction"));
                return Err(error.offer([
                    Rewrite::new(cell, dice, format!("to roll from {low} to {high}")),
                    Rewrite::new(cell, (low - high).to_string(), "to subtract").keeping_figures(),
                ]));
            }
            _ => return Ok(amount.to_owned()),
        };
        self.changed(cell, meant, kept)
    }

    /// Gives a bare number or roll the unit in its column's heading.
    fn in_unit(&self, cell: &Origin, amount: String) -> Result<String> {
        let syntax = self.lexicon.expression(&amount).filter(|it| self.lexicon.is_bare(it));
        let Some(syntax) = syntax.filter(|it| !matches!(it.form, Form::Number(0))) else {
            return Ok(amount);
        };
        let is_literal =
            syntax.is_number() || matches!(&syntax.form, Form::Negative(it) if it.is_number());
        let in_coin = |coin: &Coin| match syntax.form {
            _ if is_literal => format!("{amount} {}", coin.name),
            Form::Dice(_) => format!("{amount} {}", coin.name),
            _ => format!("({amount}) {}", coin.name),
        };
        match self.unit {
            Unit::Percent if is_literal => Ok(format!("{amount}%")),
            Unit::Coin(coin) if coin.worth > 1 => {
                let kept = match self.lexicon.currency.coins().last().filter(|it| it.worth == 1) {
                    Some(smallest) if !amount.contains('.') => in_coin(smallest),
                    _ => format!("if(true, {}, 0)", amount.replace(',', "_")),
                };
                let meant = in_coin(coin);
                if self.had_coin_in_name { self.changed(cell, meant, kept) } else { Ok(meant) }
            }
            // No fraction of the smallest coin is a price, though it may be a factor.
            Unit::Coin(coin) if !syntax.holds(&|it| matches!(it.form, Form::Fraction(_))) => {
                Ok(in_coin(coin))
            }
            _ => Ok(amount),
        }
    }

    /// Gives `meant`. The strict dialect instead refuses a cell that Respite 0.1 read as `kept`.
    fn changed(&self, cell: &Origin, meant: String, kept: String) -> Result<String> {
        let was_read = extension(Path::new(&cell.source().name)) == "csv"
            && parser::expression(cell, self.lexicon).is_ok();
        if self.lexicon.is_strict && was_read {
            Err(cell.changed_meaning(&meant, &kept))
        } else {
            Ok(meant)
        }
    }
}
