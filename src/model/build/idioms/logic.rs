//! Conditions and statements that are written as they are spoken.

use super::chain::Chain;
use super::coins::is_price;
use crate::language::arithmetic::{Comparison, Op};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Form, Syntax};
use crate::model::build::scope::Scope;

fn number_in(part: &Syntax) -> Option<i32> {
    part.whole().filter(|_| part.at.text().contains(|c: char| c.is_ascii_digit()))
}

/// Refuses `day == 1 or 2`, or `5 gp or 10 gp`.
pub fn bare_number(scope: &Scope, whole: &Syntax, parts: &[Syntax]) -> Result<()> {
    let comparison_before = |index: usize| {
        let chain = Chain::of(&parts[index.checked_sub(1)?])?;
        let Some(Op::Compare(test)) = chain.op_before(1) else { return None };
        Some((chain, test))
    };
    let is_bare = |&index: &usize| {
        let is_no_truth = |number| {
            number > 1 || is_price(scope, &parts[index]) || comparison_before(index).is_some()
        };
        number_in(&parts[index]).is_some_and(is_no_truth)
    };
    let Some(first) = (0..parts.len()).find(is_bare) else { return Ok(()) };
    let bare: Vec<(&Syntax, i32)> =
        parts[first..].iter().map_while(|it| Some((it, number_in(it)?))).collect();
    let each_as = |spell: &dyn Fn(&Syntax, i32) -> String| {
        let parts: Vec<_> =
            bare.iter().map(|(it, number)| (it.at.clone(), spell(it, *number))).collect();
        whole.at.with_parts(&parts).text().to_owned()
    };
    let repeated =
        if let Form::Or(_) = whole.form { Comparison::Equal } else { Comparison::Unequal };
    let meant = comparison_before(first).filter(|(_, test)| *test == repeated).and_then(|(chain, test)| {
        let (subject, sign) = (chain.extent(0), test.sign());
        if !chain.parts[0].has_dice() {
            let in_full = each_as(&|part, _| format!("{} {sign} {}", subject.text(), part.at.text()));
            return Some(Rewrite::new(&whole.at, in_full, ""));
        }
        // Dice that are written twice are rolled twice.
        let faces = [number_in(chain.parts[1])?].into_iter().chain(bare.iter().map(|it| it.1));
        let (top, last) = (bare.len() as i32 + 1, bare.last()?.0);
        let is_one_die = matches!(&chain.parts[0].form, Form::Dice(it) if it.is_bare() && matches!(it.count.form, Form::Number(1)));
        let sign = if test == Comparison::Equal { "<=" } else { ">" };
        (is_one_die && faces.eq(1..=top) && whole.at.text().matches('(').count() == 0)
            .then(|| Rewrite::new(&chain.at.through(&last.at), format!("{} {sign} {top}", subject.text()), ""))
    });
    let kept = each_as(&|_, number| (number != 0).to_string());
    let kept = Rewrite::new(&whole.at, kept, "to take it as a truth").keeping_figures();
    let error = parts[first].at.complaint("is not compared with anything");
    let error = if meant.is_some() {
        error
    } else {
        error.help("write each comparison in full; keep a roll with `let` to test it twice")
    };
    Err(error.offer(meant.into_iter().chain([kept])))
}

/// Refuses `x =+ 1` and `x =- 1`. `x=-1` is surely a negative number.
pub fn turned_sign(statement: &Origin) -> Result<()> {
    let Some((name, value)) = statement.text().split_once('=') else { return Ok(()) };
    let sign = ["+", "- "].into_iter().find(|sign| value.starts_with(sign));
    let Some(sign) = sign.map(str::trim).filter(|_| !name.ends_with(['+', '-', '*'])) else {
        return Ok(());
    };
    let (name, amount) = (name.trim_end(), value[1..].trim_start());
    let signed = if sign == "-" { format!("-{amount}") } else { amount.to_owned() };
    Err(statement.error(format!("`={sign}` could change the value or replace it")).offer([
        Rewrite::new(statement, format!("{name} {sign}= {amount}"), "to change it"),
        Rewrite::new(statement, format!("{name} = {signed}"), "to replace it").keeping_figures(),
    ]))
}
