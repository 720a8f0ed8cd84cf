//! Percentages where a book means a share of something, or points on a d100.

use super::chain::Chain;
use super::dimensions::{Dimension, is_literal};
use super::{Found, Idiom, Usage};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Form, Syntax, Word};
use crate::model::build::names::Meaning;
use crate::model::build::scope::Scope;

/// `35%` as 35, and `risk` as `risk * 100`.
fn in_points(share: &Syntax, written: &Origin) -> String {
    match &share.form {
        Form::Fraction(it) if let Ok(points) = it.apply(Op::Multiply, &100.into()) => {
            points.to_string()
        }
        _ => format!("{} * 100", written.text()),
    }
}

/// `20%` as 0.2, and `rate` as `rate * 1`.
fn as_fraction(share: &Syntax, written: &Origin) -> String {
    match &share.form {
        Form::Fraction(it) if it.whole().is_none() => it.to_string(),
        _ => format!("{} * 1", written.text()),
    }
}

fn is_nought(share: &Syntax) -> bool {
    matches!(&share.form, Form::Fraction(it) if it.whole() == Some(0))
}

/// Reads `debt += 5%` as a share of the debt if that is money, and otherwise refuses it.
pub fn added_to_value(scope: &Scope, name: &Word, op: Option<Op>, value: &Syntax) -> Found {
    let is_added =
        matches!(op, Some(Op::Add | Op::Subtract)) && !matches!(value.form, Form::Chain(..));
    if !is_added || scope.dimension(value) != Dimension::Percent || is_nought(value) {
        return Ok(None);
    }
    let (name_text, share) = (name.written(), value.at.text());
    let meant = format!("{name_text} * {share}");
    let kept = format!("{}({share})", if op == Some(Op::Add) { "floor" } else { "ceil" });
    if scope.dimension_of_name(name, 1) == Dimension::Money {
        return Ok(Some(Idiom::new(&value.at, meant, kept)));
    }
    let rewrite = |spelling, purpose: &str| Rewrite::new(&value.at, spelling, purpose);
    let of_max = max_of(scope, name)
        .map(|max| rewrite(format!("{max} * {share}"), "for a share of its max"));
    let others = [
        rewrite(meant, "for a share of what it is now"),
        rewrite(in_points(value, &value.at), "for so many points"),
        rewrite(kept, "to round the fraction").keeping_figures(),
    ];
    Err(value.at.error(format!("`{share}` of what?")).offer(of_max.into_iter().chain(others)))
}

fn max_of(scope: &Scope, name: &Word) -> Option<String> {
    let Some(Meaning::Value(id)) = scope.meaning(name) else { return None };
    let max = scope.names.definitions.max_of(id)?;
    Some(if max.contains(['+', '-']) { format!("({max})") } else { max.to_owned() })
}

/// Reads `fee - 20%` as a fifth off, and `d100 + 10%` as 10 points more.
pub(super) fn in_sum(scope: &Scope, sum: &Chain, usage: Usage) -> Found {
    let is_share = |&index: &usize| {
        scope.dimension(sum.parts[index]) == Dimension::Percent && !is_nought(sum.parts[index])
    };
    let Some(index) = (1..=sum.last()).find(is_share) else { return Ok(None) };
    let (share, written, left) = (sum.parts[index], sum.extent(index), sum.span(0, index - 1));
    let dimension =
        sum.parts[..index].iter().map(|part| scope.dimension(part)).max().unwrap_or(Dimension::Bit);
    let kept = as_fraction(share, &written);
    let is_clear = match (dimension, usage) {
        (Dimension::Percentile, _) => {
            return Ok(Some(Idiom::new(&written, in_points(share, &written), kept)));
        }
        (Dimension::Money, _)
        | (Dimension::Bit | Dimension::Number | Dimension::Count, Usage::Stored) => true,
        (_, Usage::Chance) => return Ok(None),
        _ if is_literal(sum.parts[0], "1") => return Ok(None),
        (Dimension::Number | Dimension::Count, Usage::Other) => true,
        (Dimension::Number | Dimension::Count | Dimension::Unknown, _)
        | (Dimension::Fraction | Dimension::Scaled, Usage::Stored) => false,
        _ => return Ok(None),
    };
    let (at, sign) =
        (sum.span(0, index), if sum.op_before(index) == Some(Op::Add) { '+' } else { '-' });
    let factor = format!("(1 {sign} {})", written.text());
    let kept = at.text_with(&written, kept);
    let is_alone = index == 1 && !(index + 1..=sum.last()).any(|it| is_share(&it));
    if is_clear && is_alone {
        return Ok(Some(Idiom::new(&at, format!("{} * {factor}", left.text()), kept)));
    }
    let of_all = if index == 1 { left.text().to_owned() } else { format!("({})", left.text()) };
    let share_of = |base: &str, whole: &Origin| {
        let purpose = format!("for a share of `{}`", whole.text());
        Rewrite::new(&at, format!("{base} * {factor}"), purpose)
    };
    let mut rewrites = vec![share_of(&of_all, &left)];
    if index > 1 {
        rewrites.push(share_of(left.text(), &sum.extent(index - 1)));
    }
    rewrites.push(Rewrite::new(&at, kept, "for the fraction itself").keeping_figures());
    Err(at.error(format!("`{}` of what?", written.text())).offer(rewrites))
}

/// Refuses `10% price`, and `tax / 100` where `tax` is a percentage already.
pub fn in_product(scope: &Scope, product: &Chain) -> Result<()> {
    for index in 1..=product.last() {
        let (at, left, right) =
            (product.span(index - 1, index), product.extent(index - 1), product.extent(index));
        let (left, right, gap) = (left.text(), right.text(), product.gap_before(index));
        let is_number = matches!(product.parts[index - 1].form, Form::Number(_));
        match product.op_before(index) {
            Some(Op::Remainder) if is_number && gap.starts_with("% ") => {
                return Err(at.error("this `%` could be a percentage or a remainder").offer([
                    Rewrite::new(&at, format!("{left}% * {right}"), "for the percentage"),
                    Rewrite::new(&at, format!("{left} % {right}"), "for the remainder")
                        .keeping_figures(),
                ]));
            }
            Some(Op::Divide)
                if right == "100"
                    && scope.dimension(product.parts[index - 1]) == Dimension::Percent
                    && !left.contains('%') =>
            {
                return Err(at.error(format!("`{left}` is a percentage already")).offer([
                    Rewrite::new(&at, left, "for that share"),
                    Rewrite::new(&at, format!("{left} / (100)"), "for a hundredth of it")
                        .keeping_figures(),
                ]));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads `d100 <= 35%` as `d100 <= 35`, and refuses `hp < 50%`.
pub fn compared(scope: &Scope, comparison: &Chain) -> Found {
    let dimensions = [0, 1].map(|side| scope.dimension(comparison.parts[side]));
    for (own, other) in [(0, 1), (1, 0)] {
        let (share, written) = (comparison.parts[other], comparison.extent(other));
        match [dimensions[own], dimensions[other]] {
            [Dimension::Percentile, _] => return against_percentile(scope, share, written),
            [Dimension::Count | Dimension::Money, Dimension::Percent]
                if !is_nought(share) && !divides(comparison.parts[own]) =>
            {
                let whole = comparison.parts[own];
                let base = match &whole.form {
                    Form::Name(name) => max_of(scope, name),
                    Form::Dice(dice) if dice.is_bare() && dice.count.whole() == Some(1) => {
                        Some(dice.sides.at.text().to_owned()).filter(|it| it.parse::<u32>().is_ok())
                    }
                    _ => None,
                };
                let rewrite = |spelling, purpose: &str| Rewrite::new(&written, spelling, purpose);
                let of_base = base.map(|base| {
                    rewrite(format!("{base} * {}", written.text()), "for a share of its most")
                });
                let others = [
                    rewrite(in_points(share, &written), "for so many points"),
                    rewrite(as_fraction(share, &written), "for the fraction itself")
                        .keeping_figures(),
                ];
                let message = format!(
                    "`{}` is a whole number, so `{}` of what?",
                    whole.at.text(),
                    written.text()
                );
                return Err(comparison.at.error(message).offer(of_base.into_iter().chain(others)));
            }
            _ => {}
        }
    }
    Ok(None)
}

fn divides(syntax: &Syntax) -> bool {
    syntax.holds(&|it| matches!(&it.form, Form::Chain(_, rest) if rest.iter().any(|(op, _)| *op == Op::Divide)))
}

/// Each term of the target that is a percentage counts in points.
fn against_percentile(scope: &Scope, target: &Syntax, written: Origin) -> Found {
    let terms: Vec<(&Syntax, Origin)> = match Chain::of(target).filter(Chain::is_sum) {
        Some(sum) => (0..=sum.last()).map(|index| (sum.parts[index], sum.extent(index))).collect(),
        None => vec![(target, written.clone())],
    };
    let (mut meant, mut kept) = (Vec::new(), Vec::new());
    for (term, at) in terms {
        let as_it_is = format!("{} * 1", at.text());
        match scope.dimension(term) {
            Dimension::Percent if !is_nought(term) => {
                meant.push((at.clone(), in_points(term, &at)));
                kept.push((at, as_it_is));
            }
            Dimension::Scaled | Dimension::Decimal => {
                let fault = "could be a chance, or a number that the d100 is compared with";
                return Err(at.complaint(fault).offer([
                    Rewrite::new(&at, in_points(term, &at), "for a chance"),
                    Rewrite::new(&at, as_it_is, "for the number").keeping_figures(),
                ]));
            }
            _ => {}
        }
    }
    let [meant_text, kept] =
        [&meant, &kept].map(|parts| written.with_parts(parts).text().to_owned());
    Ok((!meant.is_empty()).then_some(Idiom::new(&written, meant_text, kept)))
}
