//! Warns where a fraction is lost, or is not what it seems.

use super::foresight::Foresight;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Error;
use crate::language::fraction::Fraction;
use crate::model::game::fractions::reaches;
use crate::model::game::tree::{Expr, Kind};
use crate::model::game::{Game, Metric};

/// `3/2`, or `rate / 100`. `floor(rate / 100)` says that the rounding is meant.
pub fn lost(game: &Game, whole: &Expr, is_floored: bool) -> Option<Error> {
    let Kind::Chain(first, rest) = &whole.kind else { return None };
    let rest = &rest[..rest.len() - usize::from(is_floored)];
    let last = rest.iter().rposition(|(op, _)| *op == Op::Divide)?;
    let mut above = fixed(game, first)?;
    for (op, part) in &rest[..=last] {
        let below = fixed(game, part)?;
        let result = op.apply(above, below).ok()?;
        if *op == Op::Divide && above % below != 0 {
            let written = whole.at.text();
            let message = match rest.len() {
                1 => format!(
                    "whole numbers divide into whole numbers: `{written}` is rounded down to {result}"
                ),
                _ => format!(
                    "whole numbers divide into whole numbers: in `{written}`, {above}/{below} is rounded down to {result}"
                ),
            };
            let floored =
                if rest.len() == 1 { written.to_owned() } else { format!("{above} / {below}") };
            let exact = match Fraction::new(1, below.into()) {
                _ if !matches!(first.kind, Kind::Param(_)) || rest.len() > 1 => {
                    Fraction::new(above.into(), below.into()).to_string()
                }
                _ if below == 100 => format!("{} * 1%", first.at.text()),
                share => format!("{} * {share}", first.at.text()),
            };
            return Some(whole.at.error(message).help(format!(
                "write `{exact}` to keep the fraction, or `floor({floored})` if rounding is meant"
            )));
        }
        above = result;
    }
    None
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

/// `chance(15)`, and `1.500`.
pub fn misread(game: &Game, expr: &Expr) -> Option<Error> {
    match &expr.kind {
        Kind::Chance(inner, _) if !game.fractions.is_one(inner, [].into_iter()) => {
            let (whole, written) = (fixed(game, inner).filter(|&it| it > 1)?, inner.at.text());
            let meant = if written == whole.to_string() {
                format!("{whole}%")
            } else {
                format!("{written} * 1%")
            };
            let error = expr.at.error(format!("a chance of {whole} is always true"));
            Some(error.help(format!("write `chance({meant})`")))
        }
        Kind::Fraction(value) => {
            let (whole, decimals) = expr.at.text().split_once('.')?;
            let could_group = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
            (could_group && decimals.len() == 3 && decimals.ends_with('0')).then(|| {
                let error = expr.at.error(format!("`{}` is {value}", expr.at.text()));
                error.help(format!("write `{whole}{decimals}`, or `{value}` if that is meant"))
            })
        }
        _ => None,
    }
}

/// A constant fraction that is kept in, or added to, something whole.
pub fn stored(game: &Game, value: &Expr) -> Option<Error> {
    let is_bare = matches!(value.kind, Kind::Fraction(_) | Kind::Param(_));
    let exact = is_bare.then(|| Foresight::new(game).constant(value).ok())??;
    exact.whole().is_none().then(|| {
        let error = value.at.error(format!(
            "values are whole, so the fraction in `{}` is rounded off here",
            value.at.text()
        ));
        error.help("keep a fraction in a param, a field or a formula, or count in smaller units")
    })
}

/// `spent / healed`.
pub fn quotient_of_values(game: &Game, metric: &Metric) -> Option<Error> {
    let value = metric.value.as_ref()?;
    let Kind::Chain(first, rest) = &value.kind else { return None };
    let [(Op::Divide, divisor)] = &rest[..] else { return None };
    let varies = matches!(divisor.kind, Kind::Day | Kind::Course(_))
        || !game.values_read([divisor]).is_empty();
    varies.then(|| {
        let error = value.at.error("this quotient is rounded down in each run, and fails where it divides by 0");
        error.help(format!(
            "for the ratio of the two means, write `{{ value: {}, per: {} }}`; to keep it, `floor({})`",
            first.at.text(), divisor.at.text(), value.at.text()
        ))
    })
}

/// The one value of a small expression, if it is known before play.
pub fn fixed(game: &Game, expr: &Expr) -> Option<i32> {
    let mut foresight = Foresight::new(game);
    foresight.budget = 200;
    foresight.outcomes(expr).ok()?.only()
}
