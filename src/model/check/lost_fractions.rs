//! Refuses arithmetic that would silently lose a fraction, or take a whole number for a chance.

use super::evaluate::{Evaluator, fixed};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::model::game::fractions::reaches;
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::model::game::{Callee, Game};

/// The parts of an expression that something is multiplied by.
pub fn factors(expr: &Expr, is_factor: bool) -> Vec<&Expr> {
    let Kind::Chain(first, rest) = &expr.kind else { return Vec::new() };
    let others =
        |wanted: fn(Op) -> bool| rest.iter().filter(move |(op, _)| wanted(*op)).map(|(_, it)| it);
    match rest[0].0 {
        // `(level / 2) gp` is a product only in the tree.
        _ if rest[0].1.at.text() == expr.at.text() => Vec::new(),
        Op::Add | Op::Subtract if is_factor => others(|_| true).chain([&**first]).collect(),
        Op::Multiply | Op::Power => others(|op| op == Op::Multiply).chain([&**first]).collect(),
        _ => others(|op| op == Op::Multiply).collect(),
    }
}

/// Refuses `3/2` and `debt * (rate / 100)`. A quotient such as `level / 4` rounds down, as books do.
pub fn lost(game: &Game, whole: &Expr, is_factor: bool, is_rounded: bool) -> Result<()> {
    let Kind::Chain(first, rest) = &whole.kind else { return Ok(()) };
    let mut above = None;
    for (index, (op, divisor)) in rest[..rest.len() - usize::from(is_rounded)].iter().enumerate() {
        if !rest[index..].iter().any(|(op, _)| *op == Op::Divide) {
            break;
        }
        let (known, below) =
            (if index == 0 { fixed(game, first) } else { above }, fixed(game, divisor));
        above = known.zip(below).and_then(|(a, b)| op.apply(a, b).ok());
        if *op != Op::Divide {
            continue;
        }
        let is_factor = is_factor || rest[index + 1..].iter().any(|(op, _)| *op == Op::Multiply);
        let at = quotient_text(whole, divisor);
        let is_literal = at.text().chars().all(|c| c.is_ascii_digit() || " /".contains(c));
        let is_percent = divisor.at.text() == "100";
        let is_lost = match (known.zip(below), above) {
            (Some((a, b)), Some(result)) => {
                let is_printed = is_literal && (result == 0 || !at.text().contains(' '));
                a % b != 0 && (is_factor || is_printed || is_percent && index == 0)
            }
            _ => index == 0 && is_factor && (is_percent || is_over_its_max(game, first, divisor)),
        };
        if !is_lost {
            continue;
        }
        let exact = match known.zip(below) {
            Some((a, b)) if is_literal => Fraction::new(a.into(), b.into()).to_string(),
            _ if is_percent && index == 0 && !at.text().starts_with('(') => {
                format!("{} * 1%", first.at.text())
            }
            _ => format!("100% * {}", at.text()),
        };
        let message =
            format!("whole numbers divide into whole numbers, so `{}` is rounded down", at.text());
        return Err(at.error(message).offer([
            Rewrite::new(&at, exact, "to keep the fraction"),
            Rewrite::new(&at, format!("floor({})", at.text()), "to round it").keeping_figures(),
        ]));
    }
    Ok(())
}

/// A chain's text up to the end of a divisor, and of any brackets round that.
fn quotient_text(chain: &Expr, divisor: &Expr) -> Origin {
    let (before, after) = chain.at.around(&divisor.at);
    let gap = before.trim_end().chars().rev().take_while(|&c| c == '(' || c == ' ');
    let opened = gap.filter(|&c| c == '(').count();
    let closed = opened.checked_sub(1).and_then(|last| after.match_indices(')').nth(last));
    chain.at.slice(0..chain.at.text().len() - after.len() + closed.map_or(0, |(at, _)| at + 1))
}

/// `hp / max_hp`, which is 0 until it is 1.
fn is_over_its_max(game: &Game, above: &Expr, below: &Expr) -> bool {
    let Kind::Value(id) = above.kind else { return false };
    game.value(id).max.as_ref().is_some_and(|max| max.at.text() == below.at.text())
}

/// The chains in an expression whose `/` is exact, and so loses nothing.
pub fn exact_chains<'a>(game: &Game, expr: &'a Expr) -> Vec<&'a Expr> {
    let mut chains = match &expr.kind {
        Kind::Chance(inner, _) | Kind::Rounded { inner, is_quotient: false, .. } => vec![&**inner],
        _ if game.fractions.is_among(expr, [].into_iter()) => vec![expr],
        _ => Vec::new(),
    };
    let mut next = 0;
    while let Some(chain) = chains.get(next) {
        if let Kind::Chain(first, rest) = &chain.kind {
            chains.extend(reaches(rest[0].0, first, true).then_some(&**first));
            chains.extend(rest.iter().filter(|(op, it)| reaches(*op, it, false)).map(|(_, it)| it));
        }
        next += 1;
    }
    chains
}

/// The constants that an expression gives as they stand: itself, a param's, or a field's.
fn constants<'a>(game: &'a Game, expr: &'a Expr) -> Vec<(&'a Expr, Fraction)> {
    let given = match expr.kind {
        Kind::Field { choice, field, .. } => game.body_of(Callee::Field(choice, field)),
        _ => vec![Piece::Expr(expr)],
    };
    let constant = |piece| match piece {
        Piece::Expr(
            it @ Expr { kind: Kind::Number(_) | Kind::Fraction(_) | Kind::Param(_), .. },
        ) => Some((it, Evaluator::new(game).constant(it).ok()?)),
        _ => None,
    };
    given.into_iter().filter_map(constant).collect()
}

/// Refuses `chance(15)` and `chance(10 * level)`, which lack their `%`.
pub fn whole_chance(game: &Game, expr: &Expr) -> Result<()> {
    let Kind::Chance(inner, _) = &expr.kind else { return Ok(()) };
    let parts = match &inner.kind {
        Kind::Chain(_, rest)
            if rest.iter().any(|(op, _)| !matches!(op, Op::Add | Op::Subtract | Op::Multiply)) =>
        {
            return Ok(());
        }
        Kind::Chain(first, rest) => rest.iter().map(|(_, part)| part).chain([&**first]).collect(),
        _ => vec![&**inner],
    };
    let is_large = |part: &&Expr| constants(game, part).iter().any(|(_, it)| *it > 1.into());
    let is_whole = |part: &&Expr| !matches!(part.kind, Kind::Chain(..) | Kind::Local(_));
    if game.fractions.is_one(inner, [].into_iter())
        || !parts.iter().all(is_whole)
        || !parts.iter().any(is_large)
    {
        return Ok(());
    }
    let written = inner.at.text();
    let [meant, kept] = match inner.kind {
        Kind::Number(_) => [format!("{written}%"), "100%".into()],
        Kind::Chain(..) => ["1%", "100%"].map(|share| format!("({written}) * {share}")),
        _ => ["1%", "100%"].map(|share| format!("{written} * {share}")),
    };
    Err(expr
        .error(format!("`{written}` is a whole number, and a chance of 1 or more is always true"))
        .offer([
            Rewrite::new(&expr.at, format!("chance({meant})"), "for a percentage"),
            Rewrite::new(&expr.at, format!("chance({kept})"), "for a certainty").keeping_figures(),
        ]))
}

/// Refuses a constant fraction that is kept in, or added to, something whole.
pub fn stored(game: &Game, value: &Expr, op: Option<Op>) -> Result<()> {
    let Some((given, fraction)) =
        constants(game, value).into_iter().find(|(_, it)| it.whole().is_none())
    else {
        return Ok(());
    };
    let written = value.at.text();
    let rounded =
        |how: &str, purpose| Rewrite::new(&value.at, format!("{how}({written})"), purpose);
    let [down, up] = [rounded("floor", "to round it down"), rounded("ceil", "to round it up")];
    let rewrites = if op == Some(Op::Subtract) {
        [down, up.keeping_figures()]
    } else {
        [down.keeping_figures(), up]
    };
    let error = value.error(format!("values are whole numbers, and `{written}` can be {fraction}"));
    let error =
        if std::ptr::eq(given, value) { error } else { error.see(&given.at, "the fraction") };
    Err(error
        .help("count in smaller units, give a price its coin, or keep the fraction in a param or a formula")
        .offer(rewrites))
}
