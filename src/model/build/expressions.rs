//! Turns an expression's syntax into a tree with every name resolved.

use super::idioms;
use super::names::{FUNCTIONS, Meaning};
use super::scope::Scope;
use crate::language::arithmetic::{Comparison, Op};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::parser::{self, Grammar};
use crate::language::syntax::{Form, Syntax, Word};
use crate::model::game::ids::{FieldId, ShownId, Slot, SymbolId};
use crate::model::game::tree::{CampaignStat, Expr, Kind};
use crate::model::merge::draft::key;
use crate::model::read::node::Node;

impl Scope<'_> {
    pub fn expr_in(&mut self, node: &Node) -> Result<Expr> {
        self.expr_of(node.text("a number or an expression")?)
    }

    pub fn expr_of(&mut self, text: &Origin) -> Result<Expr> {
        let expr = idioms::expression(self, text).and_then(|syntax| self.expr(&syntax));
        expr.map_err(|error| parser::with_rewrite(error, text, Grammar::Expression, self))
    }

    pub fn exprs(&mut self, all: &[Syntax]) -> Result<Vec<Expr>> {
        all.iter().map(|syntax| self.expr(syntax)).collect()
    }

    pub fn expr(&mut self, syntax: &Syntax) -> Result<Expr> {
        let at = &syntax.at;
        let kind = match &syntax.form {
            Form::Number(number) => Kind::Number(*number),
            Form::Name(name) => self.name(name)?,
            Form::Fraction(fraction) => Kind::Fraction(fraction.clone().into()),
            Form::Field(owner, field, None) => self.field(owner, field)?,
            Form::Field(owner, reading, Some(arguments)) => {
                self.query(owner, reading, arguments)?
            }
            Form::Call(name, arguments) => self.call(name, arguments, at)?,
            Form::Negative(inner) => binary(number(0, at), Op::Subtract, self.expr(inner)?),
            Form::Not(inner) => {
                binary(self.expr(inner)?, Op::Compare(Comparison::Equal), number(0, at))
            }
            Form::Chain(first, rest) => self.chain(first, rest)?,
            Form::And(parts) => Kind::And(self.exprs(parts)?),
            Form::Or(parts) => Kind::Or(self.exprs(parts)?),
            Form::Dice(dice) => {
                let occurrence = self.occurrence("");
                Kind::Dice(Box::new(dice.try_map(|number| self.expr(number))?), occurrence)
            }
        };
        Ok(Expr { kind, at: at.clone() })
    }

    fn name(&mut self, name: &Word) -> Result<Kind> {
        if let Some(slot) = self.locals.get_index_of(&name.folded) {
            return Ok(Kind::Local(Slot(slot)));
        }
        let written = name.written();
        Ok(match (self.meaning(name), name.folded.as_str()) {
            (Some(Meaning::Param(param)), _) => Kind::Param(param),
            (Some(Meaning::Value(value)), _) => Kind::Value(value),
            (Some(Meaning::Formula(..) | Meaning::Procedure(..)), _) => {
                self.call(name, &[], &name.at)?
            }
            (Some(Meaning::Choice(_)), _) => {
                let error = name.error(format!("`{written}` is a choice, and a number is needed"));
                return Err(error.help(format!("compare it, as in `{written} == option`, or read a field, as in `{written}.price`")));
            }
            (None, _) if let Some(id) = self.names.shown.get_index_of(&name.folded) => {
                Kind::Shown(ShownId(id))
            }
            (None, "day") => Kind::Day,
            (None, "cycle") => Kind::CampaignStat(CampaignStat::Cycle),
            (None, "horizon") => Kind::Horizon,
            (None, "members") => Kind::Members,
            (None, "index") => Kind::Index,
            (None, "out") if self.names.has_out => Kind::Out,
            (None, "yes" | "on") => Kind::Number(1),
            (None, "no" | "off" | "free" | "none" | "nothing") => Kind::Number(0),
            (None, _) => return Err(self.unknown(name)),
        })
    }

    fn field(&mut self, owner: &Syntax, name: &Word) -> Result<Kind> {
        if let Some(choice) = self.choice_named_by(owner) {
            let names = &self.names.choices[choice.0];
            let field = names.fields.get_index_of(&key(name, self.layer)).ok_or_else(|| {
                let known = names.fields.values().chain(&names.text_columns).map(Word::written);
                name.at
                    .not_found(&format!("a field of any option of `{}`", names.name.text()), known)
            })?;
            let occurrence = self.occurrence(&format!("{}.{}", names.name.key, name.folded));
            return Ok(Kind::Field { choice, field: FieldId(field), occurrence });
        }
        match self.names.symbols.get_index_of(&name.folded) {
            Some(symbol) => Ok(Kind::Symbol(Box::new(self.expr(owner)?), SymbolId(symbol))),
            None => self.query(owner, name, &[]),
        }
    }

    fn chain(&mut self, first: &Syntax, rest: &[(Op, Syntax)]) -> Result<Kind> {
        if let [(op @ Op::Compare(Comparison::Equal | Comparison::Unequal), second)] = rest {
            let sides = [(first, second), (second, first)];
            if let Some((choice, option)) =
                sides.into_iter().find_map(|(a, b)| Some((self.choice_named_by(a)?, b)))
            {
                let picked = Expr { kind: Kind::Picked(choice), at: first.at.clone() };
                let index = self.option(choice, &Word::new(option.at.clone()))?;
                return Ok(binary(picked, *op, number(index.0 as i32, &option.at)));
            }
        }
        let first = Box::new(self.expr(first)?);
        let rest = rest.iter().map(|(op, part)| Ok((*op, self.expr(part)?)));
        Ok(Kind::Chain(first, rest.collect::<Result<_>>()?))
    }

    fn call(&mut self, name: &Word, arguments: &[Syntax], at: &Origin) -> Result<Kind> {
        match self.names.find(name, self.layer).map(|declared| declared.body) {
            Some(Meaning::Formula(formula, wanted)) => {
                check_count(name, arguments, wanted)?;
                let occurrence = self.occurrence(&name.folded);
                Ok(Kind::Call { formula, arguments: self.exprs(arguments)?, occurrence })
            }
            Some(Meaning::Procedure(..)) => {
                let error = name.complaint("is a procedure, so it gives no number");
                Err(error.help("call it as a statement of its own, or make it a formula"))
            }
            _ if FUNCTIONS.contains(&name.folded.as_str()) => self.function(name, arguments, at),
            Some(other) => {
                let error = name.complaint(format!("is {}, so it takes no brackets", other.noun()));
                Err(error.help("to multiply, write `*`"))
            }
            None => Err(self.unknown(name)),
        }
    }
}

pub fn check_count(name: &Word, arguments: &[Syntax], wanted: usize) -> Result<()> {
    if arguments.len() == wanted {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    Err(name
        .complaint(format!("takes {wanted} argument{plural}, and is given {}", arguments.len()))
        .help("arguments go in brackets with commas between, so write a thousand there as `1000`"))
}

pub fn number(value: i32, at: &Origin) -> Expr {
    Expr { kind: Kind::Number(value), at: at.clone() }
}

pub fn binary(a: Expr, op: Op, b: Expr) -> Kind {
    Kind::Chain(Box::new(a), vec![(op, b)])
}
