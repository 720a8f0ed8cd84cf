//! Statements: assignments, `let`, calls and `decide`, each with an optional `if`.

use super::expression::{Parser, Vocabulary};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::{Action, Statement, Syntax, Word};

pub fn statements(text: &Origin, vocabulary: &dyn Vocabulary) -> Result<Vec<Statement>> {
    let mut parser = Parser::new(text, vocabulary);
    let mut all = Vec::new();
    loop {
        parser.cursor.skip_lines();
        match parser.cursor.peek() {
            None => return Ok(all),
            Some(';') => parser.cursor.advance(),
            Some(_) => all.push(parser.statement()?),
        }
    }
}

impl Parser<'_> {
    fn statement(&mut self) -> Result<Statement> {
        let start = self.cursor.position;
        let action = self.action()?;
        let at = self.cursor.since(start);
        self.skip();
        let keyword = self.cursor.token();
        let condition = self.cursor.eat_word("if").then(|| self.expression()).transpose()?;
        if condition.is_some() && matches!(action, Action::Let(..)) {
            let error = keyword.error("a `let` cannot end in `if`: it would be left with no value");
            return Err(error.help("write `let x = if(condition, a, b)`"));
        }
        match self.cursor.peek() {
            None | Some(';' | '\n') => Ok(Statement { action, condition, at }),
            Some(_) => Err(self.leftover()),
        }
    }

    fn name(&mut self, what: &str) -> Result<Word> {
        let advice =
            "a statement is like `x = 1`, `x += d6 if hurt`, `let x = 1` or `procedure(1)`";
        let missing = self.cursor.expected(what);
        let word = self
            .cursor
            .word()
            .filter(|word| !word.folded.starts_with(|c: char| c.is_ascii_digit()));
        self.skip();
        word.ok_or_else(|| missing.help(advice))
    }

    /// `=`, and the expression after it.
    fn assigned(&mut self, advice: &str) -> Result<Syntax> {
        if !self.cursor.eat("=") {
            return Err(self.cursor.expected("`=`").help(advice));
        }
        self.expression()
    }

    /// `with a = 1, b = 2`, if it comes next.
    fn shown(&mut self) -> Result<Vec<(Word, Syntax)>> {
        let mut shown = Vec::new();
        while if shown.is_empty() { self.cursor.eat_word("with") } else { self.cursor.eat(",") } {
            self.cursor.skip_lines();
            let name = self.name("a name")?;
            shown.push((name, self.assigned("write `decide luck with shown = throw`")?));
        }
        Ok(shown)
    }

    fn action(&mut self) -> Result<Action> {
        const ASSIGNMENTS: [(&str, Option<Op>); 4] = [
            ("=", None),
            ("+=", Some(Op::Add)),
            ("-=", Some(Op::Subtract)),
            ("*=", Some(Op::Multiply)),
        ];
        let first = self.name("a statement")?;
        match first.folded.as_str() {
            "let" => {
                let name = self.name("a name")?;
                let value = self.assigned("write `let name = value`")?;
                self.lets.insert(name.folded.clone());
                return Ok(Action::Let(name, value));
            }
            "decide" if !self.vocabulary.declares(&first) => {
                return Ok(Action::Decide(self.name("a choice")?, self.shown()?));
            }
            "if" => {
                let error = first.at.error("a statement cannot begin with `if`");
                return Err(error.help(
                    "put the condition last, `x += 1 if hurt`, or use a block with `if:` and `do:`",
                ));
            }
            _ => {}
        }
        if self.cursor.rest().starts_with("==") {
            return Err(self
                .cursor
                .token()
                .error("`==` compares, and sets nothing")
                .help("set a value with one `=`"));
        }
        if let Some((_, op)) = ASSIGNMENTS.into_iter().find(|(sign, _)| self.cursor.eat(sign)) {
            let value = self.option_of(&first).map_or_else(|| self.expression(), Ok)?;
            return Ok(Action::Assign(first, op, value));
        }
        let mut trial = self.cursor;
        match self.cursor.peek() {
            Some('(') => {
                let arguments = self.arguments(&first)?;
                Ok(Action::Call(first, arguments))
            }
            None | Some(';' | '\n') => Ok(Action::Call(first, Vec::new())),
            _ if trial.eat_word("if") => Ok(Action::Call(first, Vec::new())),
            _ => Err(self
                .cursor
                .expected("`=`, `+=`, `-=` or `*=`")
                .help("a statement sets a value, as in `hp += 1` or `hp = hp / 2`")),
        }
    }
}
