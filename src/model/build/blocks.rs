//! Reads blocks and tables from YAML, and looks up the names in their statements.

use std::sync::{Arc, OnceLock};

use super::expressions::{Scope, check_count};
use super::names::Meaning;
use crate::language::diagnostic::{Error, Mistakes, Result, map_all};
use crate::language::origin::Origin;
use crate::language::parser::{self, Grammar};
use crate::language::span::table_key;
use crate::language::syntax::{Action, Statement, Word};
use crate::language::text::hint;
use crate::model::game::ids::Slot;
use crate::model::game::tree::{Block, Expr, Kind, Label, LabelKind, Row, Step, Table, Target};
use crate::model::read::keys;
use crate::model::read::node::{Content, KeyValue, Node, stray};

impl Scope<'_> {
    pub fn rule(&mut self, name: &Word, node: &Node) -> Result<Block> {
        let mut block = match node.content {
            Content::Map(_) => self.mapping(node, true)?,
            _ => vec![Step::EachMember(self.block(node)?)],
        };
        mark(&mut block, label(LabelKind::Rule, &name.at));
        Ok(block)
    }

    /// A formula's expression, or its table of expressions.
    pub fn formula(&mut self, node: &Node) -> Result<Expr> {
        if !node.is_map() {
            return self.expr_in(node);
        }
        node.only_keys("a formula", &["roll", "table", "doc"])?;
        let table = self.table(node, Self::formula)?;
        Ok(Expr { at: table.roll.at.clone(), kind: Kind::Table(Box::new(table)) })
    }

    pub fn block(&mut self, node: &Node) -> Result<Block> {
        let outer = self.locals.len();
        let block = map_all(node.items(), |item| match item.content {
            Content::Text => self.statements(&item.at),
            Content::Map(_) => self.mapping(item, false),
            Content::List(_) | Content::Null => self.block(item),
        });
        self.locals.truncate(outer);
        Ok(block?.into_iter().flatten().collect())
    }

    fn optional_block(&mut self, node: &Node, key: &str) -> Result<Block> {
        node.get(key).map_or(Ok(Vec::new()), |inner| self.block(inner))
    }

    fn optional_expr(&mut self, node: &Node, key: &str) -> Result<Option<Expr>> {
        node.get(key).map(|inner| self.expr_in(inner)).transpose()
    }

    fn mapping(&mut self, node: &Node, is_rule: bool) -> Result<Block> {
        check_keys(node, is_rule)?;
        let whom = match node.get("for").map(|whom| whom.word("`member` or `party`")).transpose()? {
            Some(whom) if !["member", "party"].contains(&whom.folded.as_str()) => {
                let error = whom.at.error(format!("`for` cannot be `{}`", whom.written()));
                return Err(error.help(hint(whom.written(), ["member", "party"])));
            }
            Some(whom) => Some(whom.folded),
            None => is_rule.then(|| "member".to_owned()),
        };
        if let Some((best, _)) = node.entry("best").filter(|_| whom.as_deref() != Some("member")) {
            return Err(best
                .at
                .error("`best` picks among members")
                .help("add `for: member` beside it"));
        }
        let mut mistakes = Mistakes::default();
        let [score, condition, times, going] = ["best", "if", "repeat", "while"]
            .map(|key| mistakes.attempt(|| self.optional_expr(node, key)).flatten());
        let body = mistakes.attempt(|| match node.get("table") {
            Some(_) => Ok(vec![Step::Table(self.table(node, Self::block)?)]),
            None => self.optional_block(node, "do"),
        });
        let otherwise = mistakes.attempt(|| self.optional_block(node, "else")).unwrap_or_default();
        mistakes.finish()?;

        let mut block = body.unwrap_or_default();
        if let Some(name) = node.given("name") {
            mark(&mut block, label(LabelKind::Block, name.text("a name")?));
        }
        if let Some(times) = times {
            block = vec![Step::Repeat { times, condition: going, body: block }];
        }
        if let Some(score) = score {
            return Ok(vec![Step::BestMember { score, condition, then: block, otherwise }]);
        }
        if let Some(condition) = condition {
            block = vec![Step::If { condition, then: block, otherwise }];
        }
        Ok(match whom.as_deref() {
            Some("member") => vec![Step::EachMember(block)],
            Some(_) => vec![Step::Party(block)],
            None => block,
        })
    }

    fn table<T>(
        &mut self,
        node: &Node,
        body: fn(&mut Self, &Node) -> Result<T>,
    ) -> Result<Table<T>> {
        let (Some(roll), Some(table)) = (node.get("roll"), node.given("table")) else {
            return Err(node
                .at
                .error("`roll` and `table` go together")
                .help("give a `roll`, and a `table` with a row for each result"));
        };
        let roll = self.expr_in(roll)?;
        let entries = table.entries("a table")?;
        check_not_cut_at_comma(entries)?;
        let mut rows = map_all(entries.iter().enumerate(), |(written, (key, value))| {
            let span = table_key(&key.at)?;
            Ok((
                written,
                Row { span, label: label(LabelKind::TableRow, &key.at), body: body(self, value)? },
            ))
        })?;
        rows.sort_by_key(|(_, row)| row.span.low);
        if let Some([a, b]) = rows.array_windows().find(|[a, b]| a.1.span.high >= b.1.span.low) {
            let (first, second) = if a.0 < b.0 { (&a.1, &b.1) } else { (&b.1, &a.1) };
            let message =
                format!("the rows `{}` and `{}` overlap", first.label.text, second.label.text);
            let error = second.label.at.error(message).see(&first.label.at, "the other row");
            return Err(error.help("give each result to one row only"));
        }
        Ok(Table {
            roll,
            rows: rows.into_iter().map(|(_, row)| row).collect(),
            outcomes: OnceLock::new(),
        })
    }

    fn statements(&mut self, text: &Origin) -> Result<Block> {
        let hinted =
            |error, scope: &Self| parser::with_rewrite(error, text, Grammar::Statements, scope);
        let statements = parser::statements(text, self).map_err(|error| hinted(error, self))?;
        map_all(&statements, |statement| {
            self.statement(statement).map_err(|error| hinted(error, self))
        })
    }

    fn statement(&mut self, statement: &Statement) -> Result<Step> {
        let step = self.action(&statement.action, statement.at.clone())?;
        let Some(condition) = &statement.condition else { return Ok(step) };
        Ok(Step::If { condition: self.expr(condition)?, then: vec![step], otherwise: Vec::new() })
    }

    fn action(&mut self, action: &Action, at: Origin) -> Result<Step> {
        match action {
            Action::Let(name, value) => {
                // The name is declared even if its value is wrong, so that one slip is one message.
                let value = self.expr(value);
                let slot = self.add_local(name)?;
                if let Some(hidden) = self
                    .names
                    .find(name, self.layer)
                    .filter(|declared| declared.layer <= self.layer)
                {
                    let error = name.at.error(format!(
                        "`{}` is already {}",
                        name.written(),
                        hidden.body.noun()
                    ));
                    return Err(error
                        .see(&hidden.name.at, "declared here")
                        .help("choose another name or, to change it, leave out `let`"));
                }
                Ok(Step::Let(slot, value?))
            }
            Action::Assign(name, op, value) => {
                let target = match (self.locals.get_index_of(&name.folded), self.meaning(name)) {
                    (Some(slot), _) => Target::Local(Slot(slot)),
                    (_, Some(Meaning::Value(id))) => Target::Value(id),
                    (_, Some(Meaning::Choice(choice))) if op.is_none() => {
                        return Ok(Step::Pick { choice, option: self.option(choice, &Word::new(value.at.clone()))?, at });
                    }
                    _ => return Err(self.misused(name, "cannot be changed this way", "only a value of `party` or `member`, or a `let`, holds a number that changes")),
                };
                Ok(Step::Assign { target, op: *op, value: self.expr(value)?, at })
            }
            Action::Call(name, arguments) => {
                let Some(Meaning::Procedure(procedure, wanted)) = self.meaning(name) else {
                    return Err(self.misused(
                        name,
                        "does nothing on its own",
                        "a statement sets a value, as in `x += 1`, or calls a procedure",
                    ));
                };
                check_count(name, arguments, wanted)?;
                let place = self.place(&name.folded);
                Ok(Step::Call { procedure, arguments: self.exprs(arguments)?, place, at })
            }
            Action::Decide(name) => match self.choice(name) {
                Some(choice) => Ok(Step::Decide {
                    choice,
                    place: self.place(&format!("decide {}", name.folded)),
                    at,
                }),
                None => Err(self.misused(name, "cannot be decided", "`decide` takes a choice")),
            },
        }
    }

    fn misused(&self, name: &Word, fault: &str, advice: &str) -> Error {
        let built_in = ["day", "horizon", "members", "index"].contains(&name.folded.as_str());
        let noun = match self.meaning(name) {
            Some(meaning) => meaning.noun(),
            None if self.locals.contains_key(&name.folded) => "a `let`",
            None if built_in => "built in",
            None => return self.unknown(name),
        };
        name.at.error(format!("`{}` is {noun}, which {fault}", name.written())).help(advice)
    }
}

fn check_keys(node: &Node, is_rule: bool) -> Result<()> {
    let mut known = keys::names(keys::BLOCK);
    if is_rule {
        known.extend(keys::names(keys::PLACING));
    }
    node.only_keys("a block", &known)?;
    let needs = [("else", "if"), ("while", "repeat"), ("roll", "table"), ("table", "roll")];
    for (key, needed) in needs {
        if let Some((word, _)) = node.entry(key).filter(|_| node.get(needed).is_none()) {
            let error = word.at.error(format!("`{key}` needs `{needed}` beside it"));
            return Err(error.help(format!("add `{needed}:`, indented as `{key}:` is")));
        }
    }
    match (node.entry("do"), node.get("table"), node.get("else")) {
        (Some((word, _)), Some(_), _) => Err(word
            .at
            .error("a block has both `do` and `table`")
            .help("put the `roll` and `table` in a list under `do`")),
        (None, None, None) => Err(node
            .at
            .error("this block has nothing to do")
            .help("add `do:`, or `roll:` with `table:`")),
        _ => Ok(()),
    }
}

/// In `{ 1: x += 1,500 }` the `500` would pass for an empty row.
fn check_not_cut_at_comma(rows: &[KeyValue]) -> Result<()> {
    let source = rows.first().map_or("", |(key, _)| key.at.source().text.as_str());
    let mut suspects = rows.array_windows().filter(|[(_, before), (key, value)]| {
        value.is_null()
            && key.written().len() >= 3
            && before.at.text().ends_with(|c: char| c.is_ascii_digit())
    });
    let cut = suspects.by_ref().take(100).find(|[(_, before), (key, _)]| {
        source.contains(&format!("{},{}", before.at.text(), key.written()))
    });
    cut.map_or(Ok(()), |[_, (key, _)]| Err(stray(key)))
}

pub fn label(kind: LabelKind, at: &Origin) -> Arc<Label> {
    Arc::new(Label { text: at.text().trim().to_owned(), kind, at: at.clone() })
}

/// Puts the mark inside whatever decides if the block runs at all.
fn mark(block: &mut Block, label: Arc<Label>) {
    match block.as_mut_slice() {
        [Step::EachMember(inner) | Step::Party(inner) | Step::Repeat { body: inner, .. }] => {
            mark(inner, label)
        }
        [Step::If { then, otherwise, .. } | Step::BestMember { then, otherwise, .. }]
            if otherwise.is_empty() =>
        {
            mark(then, label)
        }
        _ => block.insert(0, Step::Mark(label)),
    }
}
