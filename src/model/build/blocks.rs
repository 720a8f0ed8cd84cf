//! Reads blocks from YAML, and looks up the names in their statements.

use std::sync::Arc;

use indexmap::IndexMap;

use super::expressions::check_count;
use super::idioms;
use super::names::{Meaning, check_name};
use super::scope::Scope;
use crate::language::diagnostic::{Error, Mistakes, Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::parser::{self, Grammar};
use crate::language::syntax::{Action, Statement, Syntax, Word};
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{ShownId, Slot};
use crate::model::game::tree::{Block, Expr, Label, LabelKind, Stmt, Target};
use crate::model::read::keys;
use crate::model::read::node::{Content, Node};

impl Scope<'_> {
    pub fn rule(&mut self, name: &Word, node: &Node) -> Result<Block> {
        let mut block = match node.content {
            _ if is_off(node)? => return Ok(Vec::new()),
            Content::Map(_) => self.mapping(node, true)?,
            _ => vec![Stmt::EachMember(self.block(node)?)],
        };
        mark(&mut block, label(LabelKind::Rule, &name.at));
        Ok(block)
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
        let whom =
            node.get("for").map(Node::member_or_party).transpose()?.or(is_rule.then_some("member"));
        if let Some((best, _)) = node.entry("best").filter(|_| whom != Some("member")) {
            return Err(best
                .error("`best` picks among members")
                .help("add `for: member` beside it"));
        }
        let mut mistakes = Mistakes::default();
        let [score, condition, times, going] = ["best", "if", "repeat", "while"]
            .map(|key| mistakes.attempt(|| self.optional_expr(node, key)).flatten());
        let body = mistakes.attempt(|| match (node.get("table"), node.get("cases")) {
            (Some(_), _) => Ok(vec![Stmt::Table(self.table(node, "do", &Self::block)?)]),
            (_, Some(cases)) => self.cases(cases),
            _ => self.optional_block(node, "do"),
        });
        let otherwise = mistakes.attempt(|| self.optional_block(node, "else")).unwrap_or_default();
        mistakes.finish()?;

        let mut block = body.unwrap_or_default();
        if let Some(name) = node.given("name") {
            mark(&mut block, label(LabelKind::Block, name.text("a name")?));
        }
        if let Some(times) = times {
            block = vec![Stmt::Repeat { times, condition: going, body: block }];
        }
        if let Some(score) = score {
            return Ok(vec![Stmt::BestMember { score, condition, then: block, otherwise }]);
        }
        if let Some(condition) = condition {
            block = vec![Stmt::If { condition, then: block, otherwise }];
        }
        Ok(match whom {
            Some("member") => vec![Stmt::EachMember(block)],
            Some(_) => vec![Stmt::Party(block)],
            None => block,
        })
    }

    /// Builds a chain of `if` and `else`, so that only the first case that holds runs.
    fn cases(&mut self, cases: &Node) -> Result<Block> {
        let all = cases.items();
        if !(1..=limits::CASES).contains(&all.len()) {
            return Err(cases
                .error("`cases` holds 1 to 256 cases")
                .help("list them under it, each like `- { if: hurt, do: hp += 1 }`"));
        }
        let read = map_all(all.iter().enumerate(), |(place, case)| {
            case.only_keys("a case", &["if", "do", "name", "doc"])?;
            if case.get("do").is_none() || (case.get("if").is_none() && place + 1 < all.len()) {
                return Err(case
                    .error("a case needs `if` and `do`")
                    .help("only the last may leave out `if`"));
            }
            let (condition, mut then) =
                (self.optional_expr(case, "if")?, self.optional_block(case, "do")?);
            if let Some(name) = case.given("name") {
                then.insert(0, Stmt::Mark(label(LabelKind::Block, name.text("a name")?)));
            }
            Ok((condition, then))
        })?;
        Ok(read.into_iter().rfold(Vec::new(), |otherwise, (condition, then)| match condition {
            Some(condition) => vec![Stmt::If { condition, then, otherwise }],
            None => then,
        }))
    }

    /// Notes the names that `decide` shows, since plans may read them before any rule is built.
    pub fn gather_shown(&self, block: &Node, shown: &mut IndexMap<String, Word>) {
        if block.is_text() && block.at.text().to_lowercase().contains("with") {
            for statement in parser::statements(&block.at, self).unwrap_or_default() {
                if let Action::Decide(_, own) = statement.action {
                    own.into_iter()
                        .for_each(|(name, _)| _ = shown.entry(name.folded.clone()).or_insert(name));
                }
            }
        }
        block.children(&["doc"]).for_each(|inner| self.gather_shown(inner, shown));
    }

    fn shown(&mut self, (name, value): &(Word, Syntax)) -> Result<(ShownId, Expr)> {
        check_name(name)?;
        let is_built_in =
            ["day", "horizon", "members", "index", "out"].contains(&name.folded.as_str());
        let is_free = self.names.find(name, self.layer).is_none() && !is_built_in;
        let id = self.names.shown.get_index_of(&name.folded).filter(|_| is_free);
        let taken = || {
            name.complaint("already has a meaning")
                .help("show it under a new name; a plan can read any value as it is")
        };
        Ok((ShownId(id.ok_or_else(taken)?), self.expr(value)?))
    }

    fn statements(&mut self, text: &Origin) -> Result<Block> {
        let hinted =
            |error, scope: &Self| parser::with_rewrite(error, text, Grammar::Statements, scope);
        let statements = idioms::statements(self, text).map_err(|error| hinted(error, self))?;
        map_all(&statements, |statement| {
            self.statement(statement).map_err(|error| hinted(error, self))
        })
    }

    fn statement(&mut self, statement: &Statement) -> Result<Stmt> {
        let stmt = self.action(&statement.action, statement.at.clone())?;
        let Some(condition) = &statement.condition else { return Ok(stmt) };
        Ok(Stmt::If { condition: self.expr(condition)?, then: vec![stmt], otherwise: Vec::new() })
    }

    fn action(&mut self, action: &Action, at: Origin) -> Result<Stmt> {
        match action {
            Action::Let(name, value) => {
                // The name is declared even if its value is wrong, so that its uses cause no more errors.
                let value = self.expr(value);
                let slot = self.add_local(name)?;
                let hidden = self.names.find(name, self.layer);
                if let Some(hidden) = hidden.filter(|declared| declared.layer <= self.layer) {
                    let error = name.complaint(format!("is already {}", hidden.body.noun()));
                    return Err(error
                        .see(&hidden.name.at, "declared here")
                        .help("choose another name or, to change it, leave out `let`"));
                }
                Ok(Stmt::Let(slot, value?))
            }
            Action::Assign(name, op, value) => {
                let target = match (self.locals.get_index_of(&name.folded), self.meaning(name)) {
                    (Some(slot), _) => Target::Local(Slot(slot)),
                    (_, Some(Meaning::Value(id))) => Target::Value(id),
                    (_, Some(Meaning::Choice(choice))) if op.is_none() => {
                        return Ok(Stmt::Pick { choice, option: self.option(choice, &Word::new(value.at.clone()))?, at });
                    }
                    _ => return Err(self.misused(name, "cannot be changed this way", "only a value of `party` or `member`, or a `let`, holds a number that changes")),
                };
                Ok(Stmt::Assign { target, op: *op, value: self.expr(value)?, at })
            }
            Action::Call(name, arguments)
                if name.folded == "shuffle"
                    && !matches!(self.meaning(name), Some(Meaning::Procedure(..))) =>
            {
                check_count(name, arguments, 1)?;
                Ok(Stmt::Shuffle { deck: self.deck(&arguments[0])?, at })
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
                let occurrence = self.occurrence(&name.folded);
                Ok(Stmt::Call { procedure, arguments: self.exprs(arguments)?, occurrence, at })
            }
            Action::Decide(name, shown) => match self.choice(name) {
                Some(choice) if self.names.choices[choice.0].kind == ChoiceKind::Trait => {
                    let error = name.complaint("is a trait, which no plan picks");
                    Err(error.help("set it in a rule, or move it under `choices`"))
                }
                Some(choice) => Ok(Stmt::Decide {
                    choice,
                    occurrence: self.occurrence(&format!("decide {}", name.folded)),
                    shown: map_all(shown, |it| self.shown(it))?,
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
        name.complaint(format!("is {noun}, which {fault}")).help(advice)
    }
}

pub fn is_off(rule: &Node) -> Result<bool> {
    const TRUTHS: [&str; 4] = ["true", "yes", "false", "no"];
    let said = rule.given("off").map(|off| off.one_of("off", "`true` or `false`", &TRUTHS));
    Ok(said.transpose()?.is_some_and(|word| TRUTHS[..2].contains(&word)))
}

fn check_keys(node: &Node, is_rule: bool) -> Result<()> {
    let mut known = keys::names(keys::BLOCK);
    if is_rule {
        known.extend(keys::names(keys::RULE));
    }
    node.only_keys("a block", &known)?;
    let needs = [("else", "if"), ("while", "repeat"), ("roll", "table"), ("column", "table")];
    for (key, needed) in needs {
        if let Some((word, _)) = node.entry(key).filter(|_| node.get(needed).is_none()) {
            let error = word.error(format!("`{key}` needs `{needed}` beside it"));
            return Err(error.help(format!("add `{needed}:`, indented as `{key}:` is")));
        }
    }
    let bodies: Vec<_> =
        ["do", "cases", "table"].into_iter().filter_map(|key| node.entry(key)).collect();
    match bodies[..] {
        [(first, _), (second, _), ..] => Err(first
            .error(format!("a block has both `{}` and `{}`", first.folded, second.folded))
            .help("put one after the other, in a list under `do`")),
        [] if node.get("else").is_none() => Err(node
            .error("this block has nothing to do")
            .help("add `do:`, `cases:`, or `roll:` with `table:`")),
        _ => Ok(()),
    }
}

pub fn label(kind: LabelKind, at: &Origin) -> Arc<Label> {
    Arc::new(Label { text: at.text().trim().to_owned(), kind, at: at.clone() })
}

/// Puts the mark inside whatever decides if the block runs at all.
fn mark(block: &mut Block, label: Arc<Label>) {
    match block.as_mut_slice() {
        [Stmt::EachMember(inner) | Stmt::Party(inner) | Stmt::Repeat { body: inner, .. }] => {
            mark(inner, label)
        }
        [Stmt::If { then, otherwise, .. } | Stmt::BestMember { then, otherwise, .. }]
            if otherwise.is_empty() =>
        {
            mark(then, label)
        }
        _ => block.insert(0, Stmt::Mark(label)),
    }
}
