//! The grammar of expressions.

use crate::language::arithmetic::{Comparison, LARGEST, Op};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::money::{Currency, at_thousands, is_coin_char, starts_die};
use crate::language::origin::Origin;
use crate::language::period::is_period;
use crate::language::syntax::{Form, Syntax, Word};
use crate::language::text::is_name_char;

pub const KEYWORDS: [&str; 7] = ["and", "or", "not", "if", "let", "true", "false"];
pub const QUOTE_ADVICE: &str =
    "inside `{ }` or `[ ]` a comma ends the value, so quote the whole text: \"min(a, b)\"";

/// What the parser must know of the game, to tell `Cr250` from a name and `d6` from an option.
pub trait Vocabulary {
    fn currency(&self) -> &Currency;

    fn declares(&self, _name: &Word) -> bool {
        false
    }

    fn has_option(&self, _choice: &Word, _option: &Word) -> bool {
        false
    }
}

impl Vocabulary for Currency {
    fn currency(&self) -> &Currency {
        self
    }
}

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub vocabulary: &'a dyn Vocabulary,
    /// Names that `let` has introduced earlier in this same text.
    pub lets: rustc_hash::FxHashSet<String>,
    lines_end_statements: bool,
    commas_group_digits: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a Origin, vocabulary: &'a dyn Vocabulary) -> Self {
        Parser {
            cursor: Cursor::new(text),
            vocabulary,
            lets: Default::default(),
            lines_end_statements: true,
            commas_group_digits: true,
            depth: 0,
        }
    }

    /// Reads all of its text as one expression.
    pub fn whole(mut self) -> Result<Syntax> {
        self.lines_end_statements = false;
        let syntax = self.expression()?;
        match self.cursor.peek() {
            None => Ok(syntax),
            Some(_) => Err(self.leftover()),
        }
    }

    pub fn skip(&mut self) {
        if self.lines_end_statements { self.cursor.skip_spaces() } else { self.cursor.skip_lines() }
    }

    pub fn finish(&self, start: usize, form: Form) -> Syntax {
        Syntax { form, at: self.cursor.since(start) }
    }

    fn start(&mut self) -> usize {
        self.cursor.skip_lines();
        self.cursor.position
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            let error = self.cursor.token().error("this is past the limit of 64 levels of nesting");
            return Err(error.help("move a part of it into a `let` or a formula"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub fn expression(&mut self) -> Result<Syntax> {
        self.joined("or", Form::Or, |parser| parser.joined("and", Form::And, Self::negation))
    }

    fn joined(
        &mut self,
        word: &str,
        form: fn(Vec<Syntax>) -> Form,
        part: fn(&mut Self) -> Result<Syntax>,
    ) -> Result<Syntax> {
        let start = self.start();
        let first = part(self)?;
        if !self.cursor.eat_word(word) {
            return Ok(first);
        }
        let mut parts = vec![first, part(self)?];
        while self.cursor.eat_word(word) {
            parts.push(part(self)?);
        }
        Ok(self.finish(start, form(parts)))
    }

    fn negation(&mut self) -> Result<Syntax> {
        let start = self.start();
        if !self.cursor.eat_word("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.finish(start, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Result<Syntax> {
        let start = self.start();
        let left = self.sum()?;
        let Some(comparison) = self.cursor.comparison() else { return Ok(left) };
        let right = match (&left.form, comparison) {
            (Form::Name(choice), Comparison::Equal | Comparison::Unequal) => self.option_of(choice),
            _ => None,
        };
        let right = right.map_or_else(|| self.sum(), Ok)?;
        let second = self.cursor.position;
        if self.cursor.comparison().is_some() {
            let error = self.cursor.since(second).error("comparisons cannot be chained");
            return Err(error.help("write `a < b and b < c`"));
        }
        Ok(self.finish(start, Form::Chain(Box::new(left), vec![(Op::Compare(comparison), right)])))
    }

    /// An option's name may look like dice or a number, so it is read apart from the grammar.
    pub fn option_of(&mut self, choice: &Word) -> Option<Syntax> {
        let mut trial = self.cursor;
        trial.skip_lines();
        let is_option = |option: &Word| self.vocabulary.has_option(choice, option);
        let option = trial.quoted().or_else(|| trial.word().filter(is_option))?;
        self.cursor = trial;
        self.skip();
        Some(Syntax { at: option.at.clone(), form: Form::Name(option) })
    }

    fn sum(&mut self) -> Result<Syntax> {
        const PRODUCT: [(&str, Op); 3] =
            [("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)];
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], |parser| {
            parser.chain(&PRODUCT, Self::signed)
        })
    }

    fn chain(
        &mut self,
        signs: &[(&str, Op)],
        part: fn(&mut Self) -> Result<Syntax>,
    ) -> Result<Syntax> {
        let start = self.start();
        let first = part(self)?;
        let mut rest = Vec::new();
        while let Some(&(_, op)) = signs.iter().find(|(sign, _)| self.eat_sign(sign)) {
            let advice = "`%` is the remainder, unless it follows a number: write `rate * 1%`, or `chance(25%)`";
            let explained =
                |error: Error| if op == Op::Remainder { error.help(advice) } else { error };
            rest.push((op, part(self).map_err(explained)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.finish(start, Form::Chain(Box::new(first), rest)))
    }

    fn eat_sign(&mut self, sign: &str) -> bool {
        self.cursor.eat(sign) || sign == "*" && self.eat_times() || sign == "/" && self.eat_per()
    }

    /// The `per` of `4 sp per day`.
    fn eat_per(&mut self) -> bool {
        let mut trial = self.cursor;
        if !trial.eat_word("per") {
            return false;
        }
        let after = trial;
        trial.skip_spaces();
        let found =
            trial.word().is_some_and(|it| is_period(&it.folded) && !self.vocabulary.declares(&it));
        if found {
            self.cursor = after;
        }
        found
    }

    /// The `x` of `2d6 x 10`. In `2 x - 1` it is more likely a name.
    fn eat_times(&mut self) -> bool {
        let mut trial = self.cursor;
        if !trial.eat("x") {
            return false;
        }
        let is_spaced = !trial.take_while(|c| c == ' ').is_empty();
        let starts_operand =
            |c: char| c.is_ascii_digit() || is_spaced && (c == '(' || is_coin_char(c));
        let mut name = self.cursor;
        let is_name =
            name.word().is_some_and(|word| word.folded != "x" && self.vocabulary.declares(&word));
        let found = !is_name && trial.peek().is_some_and(starts_operand);
        if found {
            self.cursor = trial;
        }
        found
    }

    fn signed(&mut self) -> Result<Syntax> {
        let start = self.start();
        if self.cursor.eat("+") {
            return self.nested(Self::signed);
        }
        if self.cursor.eat("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(self.finish(start, Form::Negative(Box::new(inner))));
        }
        let mut syntax = self.primary()?;
        if self.cursor.eat(".") {
            let field = self.cursor.word().ok_or_else(|| self.cursor.expected("a field's name"))?;
            let arguments = (self.cursor.peek() == Some('(')).then(|| self.arguments(&field));
            syntax =
                self.finish(start, Form::Field(Box::new(syntax), field, arguments.transpose()?));
        }
        self.skip();
        Ok(syntax)
    }

    fn primary(&mut self) -> Result<Syntax> {
        let start = self.cursor.position;
        let mut after_word = self.cursor;
        let word =
            after_word.word().filter(|word| !word.folded.starts_with(|c: char| c.is_ascii_digit()));
        let declared = word
            .as_ref()
            .is_some_and(|w| self.lets.contains(&w.folded) || self.vocabulary.declares(w));
        let is_fudge = word.as_ref().is_some_and(|word| word.folded == "df");
        if !declared && (starts_die(&self.cursor) || is_fudge && self.starts_fudge(self.cursor)) {
            return self.dice(start, self.finish(start, Form::Number(1)));
        }
        if self.cursor.peek() == Some('(') {
            let inner = self.bracketed()?;
            return self.counting(start, inner);
        }
        if !declared && let Some(number) = self.number()? {
            return self.counting(start, number);
        }
        match word {
            Some(word) if !["and", "or", "not", "let"].contains(&word.folded.as_str()) => {
                self.cursor = after_word;
                self.named(start, word)
            }
            _ if self.cursor.peek().is_some_and(is_coin_char) && word.is_none() => {
                Err(self.vocabulary.currency().unknown_coin(&self.cursor))
            }
            _ => Err(self.cursor.expected("a number, a name or a roll")),
        }
    }

    fn named(&mut self, start: usize, word: Word) -> Result<Syntax> {
        let mut trial = self.cursor;
        trial.take_while(|c| c == ' ');
        let form = match word.folded.as_str() {
            "true" => Form::Number(1),
            "false" => Form::Number(0),
            _ if trial.peek() == Some('(') => {
                self.cursor = trial;
                let arguments = self.arguments(&word)?;
                Form::Call(word, arguments)
            }
            _ => Form::Name(word),
        };
        Ok(self.finish(start, form))
    }

    /// A number or a bracket may be the count of a dice term.
    fn counting(&mut self, start: usize, count: Syntax) -> Result<Syntax> {
        let mut trial = self.cursor;
        trial.take_while(|c| c == ' ');
        if starts_die(&trial) || self.starts_fudge(trial) {
            if matches!(count.form, Form::Fraction(_)) {
                let error = count.at.error("dice are rolled whole");
                return Err(error.help("to take a part of a roll, multiply it: `2d6 * 1.5`"));
            }
            self.cursor = trial;
            return self.dice(start, count);
        }
        let priced = self.in_coins(start, count);
        if self.cursor.peek().is_some_and(is_coin_char) && self.tight_factor().is_none() {
            return Err(self.vocabulary.currency().unknown_coin(&self.cursor));
        }
        Ok(priced)
    }

    /// The number after an `x` that touches it, as in `2d6x100`, and whether a coin follows.
    pub fn tight_factor(&self) -> Option<(i128, bool)> {
        let mut trial = self.cursor;
        (trial.eat("x") && trial.peek()?.is_ascii_digit()).then_some(())?;
        let amount = self.vocabulary.currency().amount(&mut trial, true).ok()??;
        let is_last = !trial.peek().is_some_and(is_name_char);
        Some((amount.whole().filter(|_| is_last)?, amount.is_money))
    }

    /// `2d6 gp`: so many of a coin.
    pub fn in_coins(&mut self, start: usize, count: Syntax) -> Syntax {
        let mut trial = self.cursor;
        trial.take_while(|c| c == ' ');
        let is_number = matches!(count.form, Form::Number(_));
        let coin = self.vocabulary.currency().eat_coin(&mut trial).filter(|_| !is_number);
        let Some(coin) = coin else { return count };
        self.cursor = trial;
        let worth = self.finish(start, Form::Number(coin.worth));
        self.finish(start, Form::Chain(Box::new(count), vec![(Op::Multiply, worth)]))
    }

    fn number(&mut self) -> Result<Option<Syntax>> {
        let start = self.cursor.position;
        let currency = self.vocabulary.currency();
        let Some(amount) = currency.amount(&mut self.cursor, self.commas_group_digits)? else {
            return Ok(None);
        };
        if !amount.is_money && self.eat_percent() {
            return Ok(Some(self.finish(start, Form::Fraction(amount.exact(100)))));
        }
        let at = self.cursor.since(start);
        let text = at.text();
        match amount.whole() {
            Some(whole) if whole <= i128::from(LARGEST) => {
                Ok(Some(Syntax { form: Form::Number(whole as i32), at }))
            }
            Some(_) => Err(at
                .error(format!("{text} is past the limit of 2,147,483,647"))
                .help("use larger units")),
            None if amount.is_money => Err(at
                .error(format!("{text} is not a whole number of the smallest coin"))
                .help("round it, or add a smaller coin to `currency`")),
            None => Ok(Some(Syntax { form: Form::Fraction(amount.exact(1)), at })),
        }
    }

    /// A `%` with nothing after it to divide by, or one that hugs its number before a sign.
    fn eat_percent(&mut self) -> bool {
        let mut after = self.cursor;
        let hugs = after.take_while(|c| c == ' ').is_empty();
        if !after.eat("%") {
            return false;
        }
        let mut next = after;
        if hugs && self.lines_end_statements {
            next.skip_spaces()
        } else {
            next.skip_lines()
        }
        let mut word = next;
        let is_keyword = word.word().is_some_and(|it| match it.folded.as_str() {
            "if" => word.peek() != Some('('),
            other => ["and", "or"].contains(&other),
        });
        let is_remainder = match next.peek() {
            Some('-') => !hugs || (next.position == after.position && next.ahead(1) != Some(' ')),
            Some('+') => !hugs,
            Some(c) => !is_keyword && (c.is_ascii_digit() || c == '(' || is_coin_char(c)),
            None => false,
        };
        if !is_remainder {
            self.cursor = after;
        }
        !is_remainder
    }

    fn in_brackets<T>(
        &mut self,
        commas_group_digits: bool,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let opening = self.cursor.token();
        let outer = (self.lines_end_statements, self.commas_group_digits);
        (self.lines_end_statements, self.commas_group_digits) = (false, commas_group_digits);
        self.cursor.advance();
        let inside = self.nested(inner)?;
        (self.lines_end_statements, self.commas_group_digits) = outer;
        match self.cursor.peek() {
            Some(')') => self.cursor.advance(),
            None => return Err(opening.error("this bracket is never closed").help(QUOTE_ADVICE)),
            Some(_) => return Err(self.leftover()),
        }
        Ok(inside)
    }

    pub fn bracketed(&mut self) -> Result<Syntax> {
        self.in_brackets(true, Self::expression)
    }

    pub fn arguments(&mut self, function: &Word) -> Result<Vec<Syntax>> {
        self.in_brackets(false, |parser| {
            parser.skip();
            let mut arguments = Vec::new();
            let mut doubtful_comma = None;
            while parser.cursor.peek() != Some(')') {
                let argument = parser.expression()?;
                let text = argument.at.text();
                let before_digits = text.trim_end_matches(|c: char| c.is_ascii_digit());
                let ends_in_number =
                    before_digits.len() < text.len() && !before_digits.ends_with(is_name_char);
                if ends_in_number && at_thousands(&parser.cursor) {
                    doubtful_comma = Some(parser.cursor.token());
                }
                arguments.push(argument);
                if !parser.cursor.eat(",") {
                    break;
                }
            }
            // Only these two take any number of arguments, so only they would hide the slip.
            match doubtful_comma {
                Some(comma)
                    if arguments.len() > 2
                        && ["min", "max"].contains(&function.folded.as_str()) =>
                {
                    Err(comma
                        .error("this comma could group digits or separate two numbers")
                        .help("write one number as `1500` or `1_500`, and two as `1, 500`"))
                }
                _ => Ok(arguments),
            }
        })
    }

    /// The mistake when a whole expression has been read and text remains.
    pub fn leftover(&self) -> Error {
        let error = self.cursor.expected("an operator or the end");
        let mut word = self.cursor;
        let word = word.word().map(|word| word.folded).unwrap_or_default();
        error.help(match self.cursor.peek().unwrap_or(' ') {
            '=' => "compare with `==`, `<=` or `>=`; a single `=` sets a value",
            '&' | '|' => "write `and` and `or` as words",
            '^' => "write a power as `pow(base, power)`",
            ')' => "this bracket was never opened",
            ',' => "write decimals with a point and thousands as `1,000`; separate statements with `;`",
            '0'..='9' => "write a number with no spaces in it, and give each part of a price its coin",
            _ if word == "if" => "inside an expression, choose with `if(condition, a, b)`",
            _ if word == "x" => "multiply with `*`",
            _ if word == "else" => "a statement has no `else`: use a block with `if`, `do` and `else`, or with `cases`",
            _ if starts_die(&self.cursor) => "put a count that is not a number in brackets: `(n)d6`",
            _ => "a name has no spaces, a coin is written as in `currency`, and statements are separated by `;`",
        })
    }
}
