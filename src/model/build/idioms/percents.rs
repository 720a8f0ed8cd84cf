//! Percentages where a book means a share of something, or points on a d100.

use super::chain::Chain;
use super::sorts::{Sort, is_literal};
use super::{Found, Idiom, Usage};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Form, Syntax, Word};
use crate::model::build::expressions::Scope;
use crate::model::build::names::Meaning;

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

/// `debt += 5%`.
pub fn added_to_value(scope: &Scope, name: &Word, op: Option<Op>, value: &Syntax) -> Found {
    let is_added =
        matches!(op, Some(Op::Add | Op::Subtract)) && !matches!(value.form, Form::Chain(..));
    if !is_added || scope.sort(value) != Sort::Percent || is_nought(value) {
        return Ok(None);
    }
    let (name_text, share) = (name.written(), value.at.text());
    let meant = format!("{name_text} * {share}");
    let kept = format!("{}({share})", if op == Some(Op::Add) { "floor" } else { "ceil" });
    if scope.sort_of_name(name, 1) == Sort::Money {
        return Ok(Some(Idiom { at: value.at.clone(), meant, kept: Some(kept) }));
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

/// `fee - 20%`, or `d100 + 10%`.
pub(super) fn in_sum(scope: &Scope, sum: &Chain, usage: Usage) -> Found {
    let is_share = |&place: &usize| {
        scope.sort(sum.parts[place]) == Sort::Percent && !is_nought(sum.parts[place])
    };
    let Some(place) = (1..=sum.last()).find(is_share) else { return Ok(None) };
    let (share, written, left) = (sum.parts[place], sum.extent(place), sum.span(0, place - 1));
    let sort = sum.parts[..place].iter().map(|part| scope.sort(part)).max().unwrap_or(Sort::Bit);
    let kept = as_fraction(share, &written);
    let is_clear = match (sort, usage) {
        (Sort::Percentile, _) => {
            return Ok(Some(Idiom {
                meant: in_points(share, &written),
                at: written,
                kept: Some(kept),
            }));
        }
        (Sort::Money, _) | (Sort::Bit | Sort::Number | Sort::Count, Usage::Stored) => true,
        (_, Usage::Chance) => return Ok(None),
        _ if is_literal(sum.parts[0], "1") => return Ok(None),
        (Sort::Number | Sort::Count, Usage::Other) => true,
        (Sort::Number | Sort::Count | Sort::Unknown, _)
        | (Sort::Fraction | Sort::Scaled, Usage::Stored) => false,
        _ => return Ok(None),
    };
    let (at, sign) =
        (sum.span(0, place), if sum.op_before(place) == Some(Op::Add) { '+' } else { '-' });
    let factor = format!("(1 {sign} {})", written.text());
    let kept = at.with_parts(&[(written.clone(), kept)]).text().to_owned();
    let is_alone = place == 1 && !(place + 1..=sum.last()).any(|it| is_share(&it));
    if is_clear && is_alone {
        return Ok(Some(Idiom {
            meant: format!("{} * {factor}", left.text()),
            at,
            kept: Some(kept),
        }));
    }
    let of_all = if place == 1 { left.text().to_owned() } else { format!("({})", left.text()) };
    let mut rewrites = vec![Rewrite::new(
        &at,
        format!("{of_all} * {factor}"),
        format!("for a share of `{}`", left.text()),
    )];
    if place > 1 {
        let last = sum.extent(place - 1);
        rewrites.push(Rewrite::new(
            &at,
            format!("{} * {factor}", left.text()),
            format!("for a share of `{}`", last.text()),
        ));
    }
    rewrites.push(Rewrite::new(&at, kept, "for the fraction itself").keeping_figures());
    Err(at.error(format!("`{}` of what?", written.text())).offer(rewrites))
}

/// `10% price`, and `tax / 100` where `tax` is a percentage already.
pub fn in_product(scope: &Scope, product: &Chain) -> Result<()> {
    for place in 1..=product.last() {
        let (at, left, right) =
            (product.span(place - 1, place), product.extent(place - 1), product.extent(place));
        let (left, right, gap) = (left.text(), right.text(), product.gap_before(place));
        let is_number = matches!(product.parts[place - 1].form, Form::Number(_));
        match product.op_before(place) {
            Some(Op::Remainder) if is_number && gap.starts_with("% ") => {
                return Err(at.error("this `%` could be a percentage or a remainder").offer([
                    Rewrite::new(&at, format!("{left}% * {right}"), "for the percentage"),
                    Rewrite::new(&at, format!("{left} % {right}"), "for the remainder")
                        .keeping_figures(),
                ]));
            }
            Some(Op::Divide)
                if right == "100"
                    && scope.sort(product.parts[place - 1]) == Sort::Percent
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

/// `d100 <= 35%`, or `hp < 50%`.
pub fn compared(scope: &Scope, comparison: &Chain) -> Found {
    let sorts = [0, 1].map(|side| scope.sort(comparison.parts[side]));
    for (own, other) in [(0, 1), (1, 0)] {
        let (share, written) = (comparison.parts[other], comparison.extent(other));
        match [sorts[own], sorts[other]] {
            [Sort::Percentile, _] => return against_percentile(scope, share, written),
            [Sort::Count | Sort::Money, Sort::Percent]
                if !is_nought(share) && !divides(comparison.parts[own]) =>
            {
                let whole = comparison.parts[own];
                let base = match &whole.form {
                    Form::Name(name) => max_of(scope, name),
                    Form::Dice(dice)
                        if dice.is_bare() && matches!(dice.count.form, Form::Number(1)) =>
                    {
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
        Some(sum) => (0..=sum.last()).map(|place| (sum.parts[place], sum.extent(place))).collect(),
        None => vec![(target, written.clone())],
    };
    let (mut meant, mut kept) = (Vec::new(), Vec::new());
    for (term, at) in terms {
        let as_it_is = format!("{} * 1", at.text());
        match scope.sort(term) {
            Sort::Percent if !is_nought(term) => {
                meant.push((at.clone(), in_points(term, &at)));
                kept.push((at, as_it_is));
            }
            Sort::Scaled | Sort::Decimal => {
                let message = format!(
                    "`{}` could be a chance, or a number that the d100 is compared with",
                    at.text()
                );
                return Err(at.error(message).offer([
                    Rewrite::new(&at, in_points(term, &at), "for a chance"),
                    Rewrite::new(&at, as_it_is, "for the number").keeping_figures(),
                ]));
            }
            _ => {}
        }
    }
    let [meant_text, kept] =
        [&meant, &kept].map(|parts| written.with_parts(parts).text().to_owned());
    Ok((!meant.is_empty()).then_some(Idiom { at: written, meant: meant_text, kept: Some(kept) }))
}
