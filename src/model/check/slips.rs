//! Warnings about what the grammar allows but a designer rarely means.

use rustc_hash::FxHashSet;

use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Error, MOST_SHOWN, Warning};
use crate::language::origin::Origin;
use crate::model::game::Game;
use crate::model::game::plan::{Plan, walk_all};
use crate::model::game::tree::{Expr, Kind, Piece, Step};

pub fn warnings(game: &Game, plans: &[Plan]) -> Vec<Warning> {
    let (mut seen, mut warnings) = (FxHashSet::default(), Vec::new());
    walk_all(game, plans, &mut |piece| {
        let (at, slip) = match piece {
            Piece::Expr(expr) => (&expr.at, in_expression(game, expr)),
            Piece::Step(Step::Assign { op: None, at, .. }) => (at, turned_sign(at)),
            Piece::Step(_) => return,
        };
        // Each member has a copy of a start, and each plan with a `set` a copy of everything.
        let is_new =
            |_: &Error| seen.len() < MOST_SHOWN && seen.insert((at.identity(), at.bytes()));
        warnings.extend(slip.filter(is_new).map(Error::into_warning));
    });
    warnings
}

fn in_expression(game: &Game, expr: &Expr) -> Option<Error> {
    match &expr.kind {
        Kind::Chain(first, rest) => {
            fraction(expr, first, rest).or_else(|| half_in_coins(game, first, rest))
        }
        Kind::And(parts) | Kind::Or(parts) => bare_alternative(parts),
        _ => None,
    }
}

fn is_digits(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Number(_)) && expr.at.text().bytes().all(|byte| byte.is_ascii_digit())
}

/// `3/2`, or `1/2 gp`.
fn fraction(whole: &Expr, first: &Expr, rest: &[(Op, Expr)]) -> Option<Error> {
    let (Kind::Number(above), (Op::Divide, Expr { kind: Kind::Number(below), at })) =
        (&first.kind, rest.first()?)
    else {
        return None;
    };
    let rounded = Op::Divide.apply(*above, *below).ok().filter(|_| above % below != 0)?;
    let message = format!(
        "there are no fractions: `{}/{}` is rounded down to {rounded}",
        first.at.text(),
        at.text()
    );
    let advice = "multiply before dividing, as in `x = x * 3 / 2`; write half a coin as `0.5gp`, or in a smaller one";
    is_digits(first).then(|| whole.at.error(message).help(advice))
}

/// `1d4+1 gp`, or `2-5 gp`.
fn half_in_coins(game: &Game, first: &Expr, rest: &[(Op, Expr)]) -> Option<Error> {
    let (Op::Add | Op::Subtract, last @ Expr { kind: Kind::Number(_), .. }) = rest.last()? else {
        return None;
    };
    let coin = game.currency.named_in(last.at.text()).find(|coin| coin.worth > 1)?;
    let message = format!(
        "only `{}` is in {}: `{}` counts in the smallest coin",
        last.at.text(),
        coin.name,
        first.at.text()
    );
    let advice = "give each part its coin, or bracket the sum and multiply it by one coin; for a range, roll dice";
    (is_digits(first) || matches!(first.kind, Kind::Dice(..)))
        .then(|| first.at.error(message).help(advice))
}

/// `day == 1 or 2`.
fn bare_alternative(parts: &[Expr]) -> Option<Error> {
    let compares = |part: &Expr| matches!(&part.kind, Kind::Chain(_, rest) if matches!(rest[..], [(Op::Compare(_), _)]));
    let [_, bare] = parts.array_windows().find(|[a, b]| compares(a) && is_digits(b))?;
    let error = bare.at.error(format!("`{}` is not compared with anything", bare.at.text()));
    Some(error.help("write each comparison in full, as in `day == 1 or day == 2`"))
}

/// `x =+ 1`, or `x =- 1`.  `x=-1` is surely a negative number.
fn turned_sign(statement: &Origin) -> Option<Error> {
    let (_, value) = statement.text().split_once('=')?;
    let sign = ["+", "- "].into_iter().find(|sign| value.starts_with(sign))?.trim();
    let error = statement.error(format!("`={sign}` replaces the value"));
    Some(error.help(format!("write `{sign}=` to change it, or put a space after `=`")))
}
