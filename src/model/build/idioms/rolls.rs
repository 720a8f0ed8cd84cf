//! Rolls as older books print them.

use super::chain::Chain;
use super::coins::{in_smallest_coin, is_uncoined};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::rewrite::Rewrite;
use crate::language::span::dice_spanning;
use crate::language::syntax::Form;
use crate::language::text::plain_sign;
use crate::model::build::scope::Scope;

/// Refuses `2-12` and `2-12 gp`, which could be ranges or subtractions.
pub fn printed_range(scope: &Scope, sum: &Chain) -> Result<()> {
    let (&[first, last], Some(Op::Subtract)) = (&sum.parts[..], sum.op_before(1)) else {
        return Ok(());
    };
    let Some((least, most)) = first.whole().zip(last.whole()) else {
        return Ok(());
    };
    let is_spaced_minus = [" -", " −"].iter().any(|it| sum.gap_before(1).starts_with(it));
    if is_spaced_minus || sum.is_bracketed(0) || sum.is_bracketed(1) {
        return Ok(());
    }
    let ends = [first, last].map(|end| number_and_coin(end.at.text()));
    let (low, high, coin) = match ends {
        [Some((low, own)), Some((high, coin))] if own.is_empty() || own == coin => {
            (low, high, coin)
        }
        _ => (least.into(), most.into(), ""),
    };
    if low >= high {
        return Ok(());
    }
    let (dice, purpose) = (dice_spanning(low, high), format!("to roll from {low} to {high}"));
    let roll = match coin {
        "" => Rewrite::of_sum(sum.at, &dice, purpose),
        _ if dice.contains(['+', '-']) => Rewrite::new(sum.at, format!("({dice}) {coin}"), purpose),
        _ => Rewrite::new(sum.at, format!("{dice} {coin}"), purpose),
    };
    let less = |first: &str, purpose| {
        Rewrite::new(sum.at, format!("{first} - {}", last.at.text()), purpose)
    };
    let message = format!("`{}` could be a range or a subtraction", sum.at.text());
    let differences = match is_uncoined(scope, first) && high != i64::from(most) {
        true => vec![
            Rewrite::new(sum.at, format!("({low} - {high}) {coin}"), "to subtract"),
            less(&in_smallest_coin(scope, first), "to subtract from the smallest coin")
                .keeping_figures(),
        ],
        false => vec![less(first.at.text(), "to subtract").keeping_figures()],
    };
    Err(sum.at.error(message).offer([roll].into_iter().chain(differences)))
}

/// Splits a text such as `12`, `12 gp` or `£12`.
fn number_and_coin(text: &str) -> Option<(i64, &str)> {
    let is_digit = |c: char| c.is_ascii_digit() || c == ',';
    let coin = text.trim_matches(is_digit);
    let number = text.replacen(coin, "", 1).replace(',', "").parse().ok()?;
    (!coin.contains(|c| is_digit(c) || c == '.')).then_some((number, coin.trim()))
}

/// Refuses `1d4+1 x 10`, where a book multiplies the whole roll.
pub fn multiplied_bonus(scope: &Scope, sum: &Chain) -> Result<()> {
    let [roll, rest] = sum.parts[..] else { return Ok(()) };
    let Some(product) = Chain::of(rest).filter(|it| it.op_before(1) == Some(Op::Multiply)) else {
        return Ok(());
    };
    let is_bonus =
        matches!(product.parts[0].form, Form::Number(_)) && is_uncoined(scope, product.parts[0]);
    let is_printed = !product.gap_before(1).contains('*');
    if !(matches!(roll.form, Form::Dice(_)) && is_bonus && is_printed) || sum.is_bracketed(1) {
        return Ok(());
    }
    let bonus = product.extent(0);
    let (whole, factor) = (sum.extent(0).through(&bonus), product.span(1, product.last()));
    let (whole, factor, sign) =
        (whole.text(), factor.text(), sum.gap_before(1).chars().map(plain_sign));
    let apart = format!(
        "{}{}({} * {factor})",
        sum.extent(0).text(),
        sign.collect::<String>(),
        bonus.text()
    );
    Err(sum
        .at
        .error(format!("`{factor}` could multiply the whole roll, or only `{}`", bonus.text()))
        .offer([
            Rewrite::new(sum.at, format!("({whole}) * {factor}"), "for the whole roll"),
            Rewrite::new(sum.at, apart, "for that part").keeping_figures(),
        ]))
}
