//! Lowers pools of dice. A pool of plain dice is kept as how many show at least 1, at least 2, and
//! so on. That answers every question about it, and makes it a roll of custom dice to the engines.
//! Such a pool is marked `Shows::Reach`.

use std::sync::Arc;

use super::context::{Detail, Lowering};
use super::typed::{Outcome, Typed};
use crate::compile::builder::EQUAL;
use crate::compile::key::Key;
use crate::compile::program::Term;
use crate::language::arithmetic::{Fault, LARGEST, Op};
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::model::game::ids::SymbolId;
use crate::model::game::tree::{Expr, PoolQuery};
use crate::model::game::{CustomDie, Shows};

impl Lowering<'_> {
    pub(super) fn custom_dice(
        &mut self,
        count: Term,
        die: &Arc<CustomDie>,
        key: Key,
        at: &Origin,
    ) -> Result<Outcome> {
        // The table of faces is data and not code, so 64 of its entries count as one node.
        self.count_nodes(die.faces.len() * die.faces[0].len() / 64, at)?;
        self.check_within(count, [0, limits::DICE], Fault::DiceCount, at);
        let site = self.site(at);
        let symbols = (0..die.faces[0].len()).map(SymbolId);
        let totals = self.builder.pool(key, count, die, symbols, site);
        Ok(match die.shows {
            Shows::Number => Typed::Number(totals[0]),
            shows => Typed::Pool(totals, shows, at.clone()),
        })
    }

    /// Rolls `pool(NdS)`. If the size is known only at run time, each possible one gets a branch.
    pub(super) fn plain_pool(
        &mut self,
        [count, size]: &[Expr; 2],
        key: Key,
        at: &Origin,
    ) -> Result<Outcome> {
        let (count, sides) = (self.number(count)?, self.number(size)?);
        let range = self.builder.range(sides);
        // A trace's ranges are too loose to check. `compile_probes` has checked an untraced copy.
        if !range.lies_within(1, limits::POOL_SIDES) && self.detail != Detail::Trace {
            let most = limits::POOL_SIDES;
            let message = format!("the dice of a pool have 1 to {most} sides, and these may not");
            let error = size.at.error(message);
            return Err(error.help("hold the size in range, as in `d(clamp(size, 4, 12))`"));
        }
        let sizes = (1..=limits::POOL_SIDES).filter(|&size| range.contains(size));
        let sizes: Vec<(i32, i32)> = sizes.map(|size| (size, size)).collect();
        self.switch(sides, &sizes, &mut |this, &sides| {
            let face = |face| (1..=sides).map(|number| i32::from(face >= number)).collect();
            let faces = (1..=sides).map(face).collect();
            let die = CustomDie { name: format!("d{sides}"), shows: Shows::Reach, faces };
            this.custom_dice(count, &Arc::new(die), key, at)
        })
    }

    pub(super) fn symbol(&mut self, pool: &Expr, symbol: SymbolId) -> Result<Term> {
        match self.outcome(pool)? {
            Typed::Pool(totals, Shows::Symbols, _) => Ok(totals[symbol.0]),
            Typed::Number(Term::ZERO) => Ok(Term::ZERO),
            other => {
                let is_pool = matches!(other, Typed::Pool(..));
                let kind = if is_pool { "a pool of plain dice" } else { "a number" };
                let error =
                    pool.at.error(format!("`{}` is {kind}, so it has no symbols", pool.at.text()));
                Err(error
                    .help("only a `roll` or a `draw` with symbols gives them; keep it with `let`"))
            }
        }
    }

    /// Answers a question such as `r.at_least(5)`, by going through the faces from 1 up.
    pub(super) fn pool_query(
        &mut self,
        query: PoolQuery,
        [pool, asked]: &[Expr; 2],
        at: &Origin,
    ) -> Result<Term> {
        let at_least = match self.outcome(pool)? {
            Typed::Pool(at_least, Shows::Reach, _) => at_least,
            Typed::Number(Term::ZERO) => vec![Term::ZERO],
            _ => {
                let error =
                    pool.at.error(format!("`{}` is not a pool of plain dice", pool.at.text()));
                return Err(error.help(
                    "keep the dice with `let r = pool(5d6)`; a pool of symbols is read by symbol",
                ));
            }
        };
        self.count_nodes(at_least.len(), at)?;
        let (number, all) = (self.number(asked)?, at_least[0]);
        if matches!(query, PoolQuery::Highest | PoolQuery::Lowest) {
            self.check_within(number, [0, LARGEST], Fault::KeptCount, at);
        }
        // For each face, `reach` dice show it or more, and `beyond` dice show more.
        let beyond = at_least.iter().skip(1).chain([&Term::ZERO]);
        let (site, mut total) = (self.site(at), Term::ZERO);
        for ((&reach, &beyond), face) in at_least.iter().zip(beyond).zip((1..).map(Term::Const)) {
            let builder = &mut self.builder;
            let part = match query {
                PoolQuery::Sum => reach,
                PoolQuery::Highest => builder.safe(Op::Min, reach, number),
                PoolQuery::Lowest => {
                    let left_out = builder.safe(Op::SaturatingSub, all, number);
                    builder.safe(Op::SaturatingSub, reach, left_out)
                }
                PoolQuery::MostAlike => builder.safe(Op::SaturatingSub, reach, beyond),
                PoolQuery::AtLeast | PoolQuery::AtMost | PoolQuery::Exactly => {
                    // Only the face asked about adds to the total. "At least 0" means "at least 1",
                    // and "at most 9" of a d6 "at most 6". Any other number off the die gives 0.
                    let (low, high) = match query {
                        PoolQuery::AtLeast => (1, LARGEST),
                        PoolQuery::AtMost => (0, at_least.len() as i32),
                        _ => (0, LARGEST),
                    };
                    let clamped = builder.clamp(number, low, high);
                    let is_this_face = builder.safe(EQUAL, clamped, face);
                    let count = match query {
                        PoolQuery::AtLeast => reach,
                        PoolQuery::AtMost => builder.safe(Op::SaturatingSub, all, beyond),
                        _ => builder.safe(Op::SaturatingSub, reach, beyond),
                    };
                    builder.select(is_this_face, count, Term::ZERO)
                }
            };
            let op = if query == PoolQuery::MostAlike { Op::Max } else { Op::Add };
            total = builder.compute(op, total, part, Some(site));
        }
        Ok(total)
    }
}
