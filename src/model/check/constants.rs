//! What can be worked out before play: params, tables with holes, and starts out of bounds.

use super::evaluate::{Evaluator, Unknown};
use super::structure::within;
use crate::language::arithmetic::Fault;
use crate::language::diagnostic::{Error, Mistakes, Result};
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::language::span::Span;
use crate::model::game::ids::ParamId;
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::model::game::{Game, Value};

/// The value of an expression that may read only the first `params`.
pub fn constant(game: &Game, expr: &Expr, params: usize, budget: &mut usize) -> Result<Fraction> {
    let mut evaluator = Evaluator::new(game);
    (evaluator.params, evaluator.budget) = (params, *budget);
    let found = evaluator.constant(expr);
    *budget = evaluator.budget;
    found.map_err(|unknown| match unknown {
        Unknown::Varies(at) => within(&at, expr, format!("`{}` is not a constant here", at.text()))
            .help("a param may use numbers, money and the params before it"),
        Unknown::Fails(error) => error,
        Unknown::TooLarge => too_many_nodes(&expr.at),
    })
}

pub fn too_many_nodes(at: &Origin) -> Error {
    at.error(
        "the rules are past the limit of 1,000,000 expression nodes once calls are written out",
    )
    .help("where a formula is used twice, call it once and keep the result with `let`")
}

pub fn check_tables(game: &Game, mistakes: &mut Mistakes) {
    let mut evaluator = Evaluator::new(game);
    game.walk(&mut |piece| {
        let Some(table) = piece.table() else { return };
        // Each table brings a little budget of its own, so that a huge one starves no other.
        evaluator.budget += 1_000;
        let Ok(outcomes) = evaluator.outcomes(table.roll) else { return };
        let spans: Vec<Span> = table.spans.iter().map(|(span, _)| *span).collect();
        if let Some(missed) = outcomes.first_outside(&spans) {
            let (message, advice) = Fault::OffTable.explain(missed);
            mistakes.add(table.roll.at.error(message).help(advice));
        }
        table.outcomes.get_or_init(|| outcomes);
    });
}

/// Every param's value, had some been `given` others. None if a param or a start would then be refused.
pub fn params_given(game: &Game, given: &[(ParamId, Fraction)]) -> Option<Vec<Fraction>> {
    let mut values = Vec::new();
    for (id, param) in game.params.iter().enumerate() {
        let mut evaluator = Evaluator::new(game);
        evaluator.supposed = &values;
        let own = given.iter().find(|(param, _)| param.0 == id).map(|(_, value)| value.clone());
        values.push(own.or_else(|| evaluator.constant(&param.definition).ok())?);
    }
    let mut mistakes = Mistakes::default();
    check_starts(game, &values, &mut mistakes);
    mistakes.finish().ok().map(|()| values)
}

/// Any `supposed` values stand in for those of the params.
pub fn check_starts(game: &Game, supposed: &[Fraction], mistakes: &mut Mistakes) {
    let mut evaluator = Evaluator::new(game);
    evaluator.supposed = supposed;
    for member in game.member_ids() {
        (evaluator.values, evaluator.index) = (Vec::new(), Some(member.0 as i32 + 1));
        for value in &game.values {
            evaluator.budget += 100;
            let start = &value.starts[if value.per_member { member.0 } else { 0 }];
            let mut fixed = |expr: Option<&Expr>| evaluator.outcomes(expr?).ok()?.only();
            let (first, min, max) =
                (fixed(Some(start)), fixed(value.min.as_ref()), fixed(value.max.as_ref()));
            mistakes.attempt(|| check_start(value, start, first, min, max));
            let bounds_are_fixed =
                min.is_some() == value.min.is_some() && max.is_some() == value.max.is_some();
            evaluator.values.push(first.filter(|_| bounds_are_fixed));
        }
    }
}

fn check_start(
    value: &Value,
    start: &Expr,
    first: Option<i32>,
    min: Option<i32>,
    max: Option<i32>,
) -> Result<()> {
    let name = value.name.text();
    let mut rolls = false;
    Piece::Expr(start).walk(&mut |piece| {
        rolls |= matches!(piece, Piece::Expr(Expr { kind: Kind::Dice(..), .. }))
    });
    let (first, side, limit, bound) = match (first.filter(|_| !rolls), min, max) {
        (_, Some(min), Some(max)) if min > max => {
            let error =
                value.name.error(format!("the min of `{name}`, {min}, is above its max, {max}"));
            return Err(error.help("correct one of them"));
        }
        (Some(first), Some(min), _) if first < min => (first, "below its min", min, &value.min),
        (Some(first), _, Some(max)) if first > max => (first, "above its max", max, &value.max),
        _ => return Ok(()),
    };
    let error = start.error(format!("`{name}` starts at {first}, {side} of {limit}"));
    let error = bound.iter().fold(error, |error, bound| error.see(&bound.at, "the bound"));
    Err(error.help("start it within its bounds, or move the bound"))
}
