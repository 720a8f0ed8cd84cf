//! A cursor over the text being parsed. It reads typographic signs, such as `×`, as their ASCII forms.

use super::arithmetic::Comparison;
use super::diagnostic::Error;
use super::origin::Origin;
use super::syntax::Word;
use super::text::{QUOTES, is_name_char, plain_sign};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    origin: &'a Origin,
    text: &'a str,
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(origin: &'a Origin) -> Self {
        Cursor { origin, text: origin.text(), position: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub fn peek(&self) -> Option<char> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Option<char> {
        self.rest().chars().nth(count).map(|c| plain_sign(c).to_ascii_lowercase())
    }

    pub fn advance(&mut self) {
        self.position += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    /// Consumes `wanted` if it comes next, in any letter case.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let mut trial = *self;
        for c in wanted.chars() {
            if trial.peek() != Some(c) {
                return false;
            }
            trial.advance();
        }
        *self = trial;
        true
    }

    /// Consumes `wanted` if it comes next as a whole word.
    pub fn eat_word(&mut self, wanted: &str) -> bool {
        let mut trial = *self;
        let found = trial.eat(wanted) && !trial.peek().is_some_and(is_name_char);
        if found {
            *self = trial;
        }
        found
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.position;
        while self.peek().is_some_and(&wanted) {
            self.advance();
        }
        &self.text[start..self.position]
    }

    pub fn word(&mut self) -> Option<Word> {
        let start = self.position;
        let found = !self.take_while(is_name_char).is_empty();
        found.then(|| Word::new(self.since(start)))
    }

    /// The text between quotation marks, if they come next and are closed.
    pub fn quoted(&mut self) -> Option<Word> {
        let (opening, closing) = QUOTES.into_iter().find(|(mark, _)| self.peek() == Some(*mark))?;
        let start = self.position + opening.len_utf8();
        let end = start + self.text[start..].find(closing)?;
        self.position = end + closing.len_utf8();
        Some(Word::new(self.origin.slice(start..end).trimmed()))
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        const SIGNS: [(&str, Comparison); 9] = [
            ("==", Comparison::Equal),
            ("!=", Comparison::Unequal),
            ("≠", Comparison::Unequal),
            ("<=", Comparison::AtMost),
            ("≤", Comparison::AtMost),
            (">=", Comparison::AtLeast),
            ("≥", Comparison::AtLeast),
            ("<", Comparison::Less),
            (">", Comparison::Greater),
        ];
        SIGNS.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, comparison)| comparison)
    }

    /// In a dice term, a single `=` compares too.
    pub fn dice_comparison(&mut self) -> Option<Comparison> {
        self.comparison().or_else(|| self.eat("=").then_some(Comparison::Equal))
    }

    /// Skips spaces, and a comment, up to the end of the line.
    pub fn skip_spaces(&mut self) {
        self.take_while(|c| c == ' ');
        if self.peek() == Some('#') {
            self.take_while(|c| c != '\n');
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_spaces();
        while self.eat("\n") {
            self.skip_spaces();
        }
    }

    pub fn since(&self, start: usize) -> Origin {
        self.origin.slice(start..self.position).trimmed()
    }

    /// The word or the sign that comes next.
    pub fn token(&self) -> Origin {
        let mut end = *self;
        if end.take_while(is_name_char).is_empty() {
            end.advance();
        }
        self.origin.slice(self.position..end.position)
    }

    pub fn expected(&self, what: &str) -> Error {
        let token = self.token();
        match token.text().trim() {
            "" => token.error(format!("the text ends where {what} should come")),
            found => token.error(format!("found `{found}` where {what} should come")),
        }
    }
}
