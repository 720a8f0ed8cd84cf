//! Works out the exact odds of a dice expression.

use std::sync::atomic::AtomicUsize;

use crate::analysis::stats::distribution::Distribution;
use crate::compile::compile_roll;
use crate::engine::exact::{self, Refusal};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::model::game::Game;
use crate::model::game::ids::SymbolId;
use crate::model::game::tree::{Aggregate, Expr, Kind};
use crate::model::scenario::Scenario;

pub struct Odds {
    pub expression: String,
    pub distribution: Distribution,
    /// Whether it is true or false, and so has a chance and no average.
    pub is_condition: bool,
}

pub fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Chain(_, rest) => matches!(rest[0].0, Op::Compare(_)),
        Kind::Over(aggregate, _) => matches!(aggregate, Aggregate::Any | Aggregate::All),
        kind => matches!(kind, Kind::And(_) | Kind::Or(_) | Kind::Chance(..)),
    }
}

/// A pool gives the odds of each symbol that it can show.
pub fn roll(scenario: &Scenario, text: &Origin) -> Result<Vec<Odds>> {
    let expr = scenario.expression(text)?;
    let as_number = match solve(&scenario.game, &expr) {
        Ok(distribution) => {
            let (expression, is_condition) = (text.text().trim().into(), is_condition(&expr));
            return Ok(vec![Odds { expression, distribution, is_condition }]);
        }
        Err(error) => error,
    };
    let of_symbol = |(index, symbol): (usize, &String)| {
        let read = Expr {
            kind: Kind::Symbol(Box::new(expr.clone()), SymbolId(index)),
            at: expr.at.clone(),
        };
        solve(&scenario.game, &read).ok().map(|distribution| Odds {
            expression: symbol.clone(),
            distribution,
            is_condition: false,
        })
    };
    let symbols: Option<Vec<Odds>> =
        scenario.game.symbols.iter().enumerate().map(of_symbol).collect();
    let mut symbols = symbols.filter(|symbols| !symbols.is_empty()).ok_or(as_number)?;
    if symbols.iter().any(|odds| odds.distribution.sd > 0.0) {
        symbols.retain(|odds| (odds.distribution.min, odds.distribution.max) != (0.0, 0.0));
    }
    Ok(symbols)
}

pub fn solve(game: &Game, expr: &Expr) -> Result<Distribution> {
    let parts = exact::subproblems(&compile_roll(game, expr)?);
    let chances = parts[0]
        .solve(&AtomicUsize::new(0), &mut |_, _| {})
        .map_err(|refusal| refused(expr, refusal))?;
    Ok(Distribution::solved(chances.concat()))
}

fn refused(expr: &Expr, refusal: Refusal) -> Error {
    let Refusal::Fails(failure) = refusal else {
        return expr
            .at
            .error("this roll has too many results to work out exactly")
            .help("roll fewer or smaller dice, or sample it in a scenario");
    };
    let (message, advice) = failure.explain();
    failure.site.map_or(expr.at.clone(), |site| site.at).error(message).help(advice)
}
