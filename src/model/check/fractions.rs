//! Warns of a quotient of constants that drops a fraction.

use super::foresight::Foresight;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Error;
use crate::model::game::Game;
use crate::model::game::tree::{Expr, Kind};

/// `3/2`, or `rate / 100`. `floor(rate / 100)` says that the rounding is meant.
pub fn lost(game: &Game, whole: &Expr) -> Option<Error> {
    let Kind::Chain(first, rest) = &whole.kind else { return None };
    let is_floored = whole.at.around(&first.at).0.to_lowercase().starts_with("floor");
    let rest = &rest[..rest.len() - usize::from(is_floored)];
    let last = rest.iter().rposition(|(op, _)| *op == Op::Divide)?;
    let mut above = fixed(game, first)?;
    for (op, part) in &rest[..=last] {
        let below = fixed(game, part)?;
        let result = op.apply(above, below).ok()?;
        if *op == Op::Divide && above % below != 0 {
            let written = whole.at.text();
            let message = match rest.len() {
                1 => format!("there are no fractions: `{written}` is rounded down to {result}"),
                _ => format!(
                    "there are no fractions: in `{written}`, {above}/{below} is rounded down to {result}"
                ),
            };
            let floored =
                if rest.len() == 1 { written.to_owned() } else { format!("{above} / {below}") };
            return Some(whole.at.error(message).help(format!(
                "multiply before dividing, as in `x * {} / {}`, or write `floor({floored})` if rounding is meant",
                if matches!(first.kind, Kind::Param(_)) && rest.len() == 1 { first.at.text().to_owned() } else { above.to_string() },
                below
            )));
        }
        above = result;
    }
    None
}

/// The one value of a small expression, if it is known before play.
pub fn fixed(game: &Game, expr: &Expr) -> Option<i32> {
    let mut foresight = Foresight::new(game);
    foresight.budget = 200;
    foresight.outcomes(expr).ok()?.only()
}
