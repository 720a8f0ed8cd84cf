//! Ranges and lists whose unit is written once, at the end: `1..3gp`, and `5,10,25%`.

use super::coins::{in_coin, in_smallest_coin};
use super::dimensions::Dimension;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Form, Syntax};
use crate::model::build::scope::Scope;

fn number_of(syntax: &Syntax) -> Option<Fraction> {
    match &syntax.form {
        Form::Number(whole) => Some((*whole).into()),
        Form::Fraction(fraction) => Some(fraction.clone()),
        _ => None,
    }
}

/// Gives the last value's coin or `%` to the bare numbers before it. The first `values` of the
/// `parts` are the values, and any other is a step. `join` writes them out as the user did.
pub fn with_one_unit(
    scope: &Scope,
    parts: &[Origin],
    values: usize,
    join: &dyn Fn(&[String]) -> String,
) -> Result<Vec<Origin>> {
    let Ok(read) =
        parts.iter().map(|part| parser::expression(part, scope)).collect::<Result<Vec<_>>>()
    else {
        return Ok(parts.to_vec());
    };
    let is_bare = |part: &Syntax| {
        (number_of(part).is_some_and(|it| it != 0.into()) || matches!(part.form, Form::Dice(_)))
            && ![Dimension::Money, Dimension::Percent].contains(&scope.dimension(part))
    };
    let coined = read.iter().filter(|part| scope.dimension(part) == Dimension::Money);
    let coin =
        coined.filter_map(|part| scope.names.currency.named_in(part.at.text()).last()).next();
    let last = &read[values - 1];
    let is_count = |part: &Syntax| matches!(part.form, Form::Number(_));
    let unit = match coin {
        _ if !read.iter().any(is_bare) => return Ok(parts.to_vec()),
        Some(coin) if coin.worth > 1 => Fraction::from(coin.worth),
        None if scope.dimension(last) == Dimension::Percent
            && number_of(last).is_some_and(|it| it < 1.into())
            && read.iter().filter(|it| is_bare(it)).all(is_count) =>
        {
            Fraction::new(1, 100)
        }
        _ => return Ok(parts.to_vec()),
    };
    let spelt = |spell: &dyn Fn(&Syntax) -> String| -> Vec<String> {
        read.iter()
            .map(|part| if is_bare(part) { spell(part) } else { part.at.text().to_owned() })
            .collect()
    };
    let meant =
        spelt(&|part| coin.map_or(format!("{}%", part.at.text()), |coin| in_coin(part, coin)));
    let rises = |part: &Syntax| {
        let own = number_of(part).and_then(|it| it.apply(Op::Multiply, &unit).ok());
        own.zip(number_of(last)).is_none_or(|(own, last)| own <= last)
    };
    let is_clear = read.iter().enumerate().all(|(index, part)| match index + 1 < values {
        true => {
            is_bare(part) && rises(part)
                || number_of(part) == Some(0.into()) && scope.dimension(part) == Dimension::Bit
        }
        false => !is_bare(part) || coin.is_none(),
    });
    if coin.is_none() || is_clear && !scope.names.is_strict {
        let respelt = |(part, text): (&Syntax, &String)| {
            part.at.with_parts(&[(part.at.clone(), text.clone())])
        };
        return Ok(read.iter().zip(&meant).map(respelt).collect());
    }
    let rewrite = |texts: Vec<String>, purpose: &str| {
        let parts = read.iter().map(|part| part.at.clone());
        Rewrite::new(&last.at, join(&texts), purpose).respelling(parts.zip(texts))
    };
    let first = read.iter().find(|part| is_bare(part)).unwrap_or(last);
    Err(first.at.complaint("has no coin, and its neighbours have").offer([
        rewrite(meant, ""),
        rewrite(spelt(&|part| in_smallest_coin(scope, part)), "for the smallest coin")
            .keeping_figures(),
    ]))
}
