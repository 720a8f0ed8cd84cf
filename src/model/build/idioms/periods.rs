//! Prices for a stretch of time: `4 sp/day`, and `7 gp per week`.

use super::chain::Chain;
use super::coins::{is_price, is_uncoined};
use super::dimensions::Dimension;
use super::{Found, Idiom};
use crate::language::arithmetic::Op;
use crate::language::parser::Vocabulary;
use crate::language::period;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::Form;
use crate::model::build::names::Meaning;
use crate::model::build::scope::Scope;

pub fn rate(scope: &Scope, product: &Chain) -> Found {
    let turn = scope.names.day_name.as_str();
    for index in (1..=product.last()).filter(|&it| product.op_before(it) == Some(Op::Divide)) {
        let Form::Name(word) = &product.parts[index].form else { continue };
        let (per, amount) = (word.folded.as_str(), product.parts[index - 1]);
        if scope.declares(word)
            || product.is_bracketed(index)
            || !(period::is_period(per) || per == turn)
        {
            continue;
        }
        // `day` is also the number of the day, which a value or a formula may well be divided by.
        let could_divide = per == "day" && !product.gap_before(index).contains(char::is_alphabetic);
        let is_constant = match &amount.form {
            Form::Name(name) => matches!(scope.meaning(name), Some(Meaning::Param(_))),
            Form::Field(owner, ..) => scope.choice_named_by(owner).is_some(),
            _ => index == 1 && is_uncoined(scope, amount),
        };
        let (is_money, is_tight) =
            (scope.dimension(amount) == Dimension::Money, product.is_tight_before(index));
        let is_clear = match product.op_before(index - 1) {
            _ if !could_divide => true,
            Some(Op::Divide | Op::Remainder) => continue,
            _ if is_price(scope, amount) => true,
            _ if !is_constant => continue,
            _ if is_uncoined(scope, amount) => is_tight,
            _ if is_money => is_tight,
            _ if is_tight => false,
            _ => continue,
        };
        let (at, price) = (product.span(index - 1, index), product.extent(index - 1));
        let (price, kept) =
            (price.text(), could_divide.then(|| format!("{} / (day)", price.text())));
        let is_paid_once = !scope.is_daily && index == product.last() && index == 1;
        if is_clear && period::is_same(per, turn) && !is_paid_once {
            return Ok(Some(Idiom { meant: price.to_owned(), at, kept }));
        }
        let rewrite = |spelling: String, purpose: String| Rewrite::new(&at, spelling, purpose);
        let (message, mut rewrites) = match period::days_in(per).zip(period::days_in(turn)) {
            _ if is_paid_once => (
                format!("this rule runs once, and not each {per}"),
                vec![rewrite(price.into(), "to pay it once".into())],
            ),
            _ if period::is_same(per, turn) => (
                format!(
                    "`{}` could be for each {per}, or be divided by the number of the day",
                    at.text()
                ),
                vec![rewrite(price.into(), format!("for each {per}"))],
            ),
            lengths => {
                let converted = match lengths {
                    Some((long, short)) if long % short == 0 => {
                        let turns = long / short;
                        let (first, part) = (
                            format!("if(day % {turns} == 1, {price}, 0)"),
                            format!("round({price} / {turns})"),
                        );
                        vec![
                            rewrite(first, format!("to pay at the start of each {per}")),
                            rewrite(part, format!("to pay a part each {turn}")),
                        ]
                    }
                    Some((short, long)) if long % short == 0 => {
                        let whole = format!("{price} * {}", long / short);
                        vec![rewrite(whole, format!("for a whole {turn}"))]
                    }
                    _ => Vec::new(),
                };
                let as_it_is =
                    rewrite(price.into(), format!("if the rule pays it only once a {per}"));
                let message =
                    format!("this is for a {per}, and the game is played a {turn} at a time");
                (message, converted.into_iter().chain([as_it_is]).collect())
            }
        };
        rewrites.extend(kept.map(|it| rewrite(it, "to divide".into()).keeping_figures()));
        return Err(at.error(message).offer(rewrites));
    }
    Ok(None)
}
