//! Resolves calls of built-in functions, and queries of a dice pool such as `r.highest(2)`.

use super::expressions::{binary, check_count, number};
use super::scope::Scope;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::{Form, Syntax, Word};
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{DeckId, DieId};
use crate::model::game::tree::{Aggregate, Expr, Kind, PoolQuery};

/// Each query's name, with the fewest and the most arguments that it takes.
const QUERIES: [(&str, PoolQuery, [usize; 2]); 7] = [
    ("sum", PoolQuery::Sum, [0, 0]),
    ("highest", PoolQuery::Highest, [0, 1]),
    ("lowest", PoolQuery::Lowest, [0, 1]),
    ("at_least", PoolQuery::AtLeast, [1, 1]),
    ("at_most", PoolQuery::AtMost, [1, 1]),
    ("exactly", PoolQuery::Exactly, [1, 1]),
    ("most_alike", PoolQuery::MostAlike, [0, 0]),
];

impl Scope<'_> {
    fn fixed<const N: usize>(&mut self, name: &Word, arguments: &[Syntax]) -> Result<[Expr; N]> {
        check_count(name, arguments, N)?;
        let exprs = self.exprs(arguments)?;
        Ok(std::array::from_fn(|index| exprs[index].clone()))
    }

    pub(super) fn function(
        &mut self,
        name: &Word,
        arguments: &[Syntax],
        at: &Origin,
    ) -> Result<Kind> {
        let mut over = |aggregate| {
            self.fixed(name, arguments).map(|[inner]| Kind::Over(aggregate, Box::new(inner)))
        };
        match name.folded.as_str() {
            "sum" => over(Aggregate::Sum),
            "count" => over(Aggregate::Count),
            "any" => over(Aggregate::Any),
            "all" => over(Aggregate::All),
            "highest" => over(Aggregate::Highest),
            "lowest" => over(Aggregate::Lowest),
            "min" => self.extreme(Op::Min, name, arguments),
            "max" => self.extreme(Op::Max, name, arguments),
            "abs" => self.fixed(name, arguments).map(|[inner]| Kind::Abs(Box::new(inner))),
            "clamp" => self
                .fixed(name, arguments)
                .map(|[x, low, high]| Kind::Chain(x.into(), vec![(Op::Min, high), (Op::Max, low)])),
            "pow" => {
                self.fixed(name, arguments).map(|[base, power]| binary(base, Op::Power, power))
            }
            "if" => self.fixed(name, arguments).map(|parts| Kind::If(Box::new(parts))),
            "floor" => self.rounded(Op::Divide, name, arguments),
            "ceil" => self.rounded(Op::DivideUp, name, arguments),
            "round" => self.rounded(Op::DivideNearest, name, arguments),
            "chance" => {
                let occurrence = self.occurrence("");
                self.fixed(name, arguments).map(|[inner]| Kind::Chance(inner.into(), occurrence))
            }
            "pool" => {
                check_count(name, arguments, 1)?;
                self.pool(&arguments[0]).map(|pool| pool.kind)
            }
            "draw" => {
                check_count(name, arguments, arguments.len().clamp(1, 2))?;
                let (deck, occurrence) =
                    (self.deck(&arguments[arguments.len() - 1])?, self.occurrence(""));
                let count = (arguments.len() == 2).then(|| self.expr(&arguments[0]).map(Box::new));
                Ok(Kind::Draw { count: count.transpose()?, deck, occurrence })
            }
            "left" => check_count(name, arguments, 1)
                .and_then(|()| self.deck(&arguments[0]))
                .map(Kind::Left),
            "taken" => check_count(name, arguments, 1).and_then(|()| self.taken(&arguments[0])),
            "roll" => {
                check_count(name, arguments, 2)?;
                let die = self.index_in(&self.names.dice, &arguments[1], "a die under `dice`")?;
                let occurrence = self.occurrence("");
                let count = self.expr(&arguments[0])?.into();
                Ok(Kind::CustomDice { count, die: DieId(die), occurrence })
            }
            _ => {
                check_count(name, arguments, 1)?;
                let Some(choice) = self.choice_named_by(&arguments[0]) else {
                    let error = arguments[0].at.error("`place` takes a choice");
                    return Err(error.help("write it like `place(lodging)`"));
                };
                let picked = Expr { kind: Kind::Picked(choice), at: at.clone() };
                Ok(binary(picked, Op::Add, number(1, at)))
            }
        }
    }

    fn taken(&self, name: &Syntax) -> Result<Kind> {
        match self.choice_named_by(name) {
            Some(choice) if self.names.choices[choice.0].kind == ChoiceKind::Party => Err(name
                .at
                .complaint("is picked for the whole party")
                .help("`taken` counts members, so give it a choice that each member makes")),
            Some(choice) => Ok(Kind::Taken(choice)),
            None => {
                Err(name.at.error("`taken` takes a choice").help("write it like `taken(lodging)`"))
            }
        }
    }

    fn extreme(&mut self, op: Op, name: &Word, arguments: &[Syntax]) -> Result<Kind> {
        let mut all = self.exprs(arguments)?.into_iter();
        let Some(first) = all.next().filter(|_| arguments.len() > 1) else {
            let error = name.complaint("takes two or more numbers");
            return Err(error.help("over the party, use `highest(…)` or `lowest(…)`"));
        };
        Ok(Kind::Chain(first.into(), all.map(|expr| (op, expr)).collect()))
    }

    fn rounded(&mut self, rounding: Op, name: &Word, arguments: &[Syntax]) -> Result<Kind> {
        let [mut inner] = self.fixed(name, arguments)?;
        let mut is_quotient = false;
        if let Kind::Chain(_, rest) = &mut inner.kind
            && let Some((op @ Op::Divide, _)) = rest.last_mut()
        {
            (*op, is_quotient) = (rounding, true);
        }
        Ok(Kind::Rounded { rounding, inner: inner.into(), is_quotient })
    }

    pub(super) fn deck(&self, name: &Syntax) -> Result<DeckId> {
        self.index_in(&self.names.decks, name, "a deck under `decks`").map(DeckId)
    }

    /// Plain dice, or a sum of them.
    fn pool(&mut self, dice: &Syntax) -> Result<Expr> {
        let kind = match &dice.form {
            Form::Dice(bare) if bare.is_bare() => {
                let occurrence = self.occurrence("");
                Kind::Pool([self.expr(&bare.count)?, self.expr(&bare.sides)?].into(), occurrence)
            }
            Form::Chain(first, rest) if rest.iter().all(|(op, _)| *op == Op::Add) => {
                let first = self.pool(first)?;
                let rest = rest.iter().map(|(op, more)| Ok((*op, self.pool(more)?)));
                Kind::Chain(first.into(), rest.collect::<Result<_>>()?)
            }
            _ => {
                let error =
                    dice.at.error("a pool holds plain dice, such as `5d6` or `2d6 + (n)d8`");
                return Err(error.help("keep, count and add when you read it: `r.highest(3)`, `r.at_least(5)`, `r.sum + 2`"));
            }
        };
        Ok(Expr { kind, at: dice.at.clone() })
    }

    pub(super) fn query(
        &mut self,
        pool: &Syntax,
        name: &Word,
        arguments: &[Syntax],
    ) -> Result<Kind> {
        let pool = self.expr(pool)?;
        let Some(&(_, query, [fewest, most])) = QUERIES.iter().find(|it| it.0 == name.folded)
        else {
            let known = self.names.symbols.iter().map(String::as_str).chain(QUERIES.map(|it| it.0));
            let error = name.at.not_found("a symbol on any die, or a way to read a pool", known);
            return Err(error.note("`.` reads a field of a choice, or a pool"));
        };
        check_count(name, arguments, arguments.len().clamp(fewest, most))?;
        let asked = arguments.first().map_or(Ok(number(1, &name.at)), |it| self.expr(it))?;
        Ok(Kind::PoolQuery(query, [pool, asked].into()))
    }
}
