//! What an intent asks, in words.

use super::metrics::{chance_of, does, given_worth, is_a_bill, outdoes};
use super::names::{offer_named, plan_named};
use super::words::{amount, column_name, number, percent, to_places, uncapitalised};
use crate::language::arithmetic::Comparison;
use crate::model::game::ids::ColumnId;
use crate::model::game::intent::{Arithmetic, Claim, Figure, Measure, Statistic};
use crate::model::scenario::{Intent, Scenario};

pub fn intent_in_words(scenario: &Scenario, intent: &Intent) -> String {
    let whom = if intent.needs_one_party { "for some party, " } else { "" };
    format!("{whom}{}", in_words(scenario, &intent.claim, true))
}

/// The claim or, if not `is_so`, its opposite.
fn in_words(scenario: &Scenario, claim: &Claim, is_so: bool) -> String {
    let (game, not) = (&scenario.game, if is_so { "" } else { "not " });
    let is_all = |claim: &Claim| matches!(claim, Claim::Both(..)) == is_so;
    match *claim {
        Claim::Not(ref inner) => in_words(scenario, inner, !is_so),
        Claim::Both(ref a, ref b) | Claim::Either(ref a, ref b) => {
            let part = |part: &Claim| match part {
                Claim::Both(..) | Claim::Either(..) if is_all(part) == is_all(claim) => {
                    in_words(scenario, part, is_so)
                }
                _ if part.leaves().len() > 1 => format!("({})", in_words(scenario, part, is_so)),
                _ => in_words(scenario, part, is_so),
            };
            format!("{}, {} {}", part(a), if is_all(claim) { "and" } else { "or" }, part(b))
        }
        Claim::Compare(ref a, how, ref b) if is_so => comparison(scenario, a, how, b),
        Claim::Compare(ref a, how, ref b) => {
            format!("it is not so that {}", comparison(scenario, a, how, b))
        }
        Claim::Frontier { plan } => {
            let is = if is_so { "the best buy for some players" } else { "nobody's best buy" };
            format!("{} is {is}", plan_named(scenario, plan))
        }
        Claim::Best { plan, worth } => {
            let given = uncapitalised(&given_worth(game, worth));
            format!("{} is {not}the best buy {given}", plan_named(scenario, plan))
        }
        Claim::Needed(offer) => {
            let needs = if is_so { "needs" } else { "can do without" };
            format!("good play {needs} {}", offer_named(game, offer))
        }
        Claim::Dominant(offer) => format!("{} is {not}always right", offer_named(game, offer)),
        Claim::RealChoice(offer) => format!("{} is {not}a real choice", offer_named(game, offer)),
    }
}

fn comparison(scenario: &Scenario, left: &Figure, how: Comparison, right: &Figure) -> String {
    let (game, subject) = (&scenario.game, |it: Measure| plan_named(scenario, it.plan));
    let unit = left.measures().first().or(right.measures().first()).map(|it| it.column);
    let bound = match how {
        Comparison::Less => "under",
        Comparison::AtMost => "at most",
        Comparison::Greater => "over",
        Comparison::AtLeast => "at least",
        Comparison::Equal => "exactly",
        Comparison::Unequal => "not",
    };
    let is_mean = |it: Measure| it.statistic == Statistic::Mean;
    let is_alike = |a: Measure, b: Measure| is_mean(a) && is_mean(b) && a.column == b.column;
    match (left, how, right) {
        (&Figure::Measure(a), Comparison::Less | Comparison::Greater, &Figure::Measure(b))
            if is_alike(a, b) =>
        {
            let verb = outdoes(game, a.column, how == Comparison::Greater);
            format!("{} {verb} than {}", subject(a), subject(b))
        }
        (&Figure::Measure(a), Comparison::Equal, &Figure::Measure(b)) if is_alike(a, b) => {
            let name = column_name(game, a.column);
            format!("{} and {} come out the same on {name}", subject(a), subject(b))
        }
        (&Figure::Measure(a), _, &Figure::Number(size))
            if is_mean(a) && how != Comparison::Unequal =>
        {
            let size = format!("{bound} {}", amount(game, a.column, size));
            let on_average = if game.is_chance(a.column) { "" } else { " on average" };
            format!("{} {}{on_average}", subject(a), does(game, a.column, &size))
        }
        _ => {
            format!("{} is {bound} {}", figure(scenario, left, unit), figure(scenario, right, unit))
        }
    }
}

/// A bare number is in the unit of that column, if one is given.
fn figure(scenario: &Scenario, whole: &Figure, unit: Option<ColumnId>) -> String {
    let (a, op, b) = match *whole {
        Figure::Number(size) => {
            return unit.map_or(number(size), |column| amount(&scenario.game, column, size));
        }
        Figure::Measure(measure) => return measure_in_words(scenario, measure),
        Figure::Combine(ref a, op, ref b) => (&**a, op, &**b),
    };
    let part = |part: &Figure, unit| match part {
        Figure::Combine(..) => format!("({})", figure(scenario, part, unit)),
        _ => figure(scenario, part, unit),
    };
    match (a, op, b) {
        (_, Arithmetic::Add, _) => format!("{} plus {}", part(a, unit), part(b, unit)),
        (_, Arithmetic::Subtract, _) => format!("{} less {}", part(a, unit), part(b, unit)),
        (&Figure::Number(by), Arithmetic::Multiply, rest)
        | (rest, Arithmetic::Multiply, &Figure::Number(by)) => match by {
            0.0..1.0 => format!("{} of {}", percent(by), part(rest, unit)),
            _ => format!("{} times {}", number(by), part(rest, unit)),
        },
        (_, Arithmetic::Multiply, _) => format!("{} times {}", part(a, None), part(b, None)),
        (_, Arithmetic::Divide, Figure::Number(2.0)) => format!("half {}", part(a, unit)),
        (_, Arithmetic::Divide, _) => format!("{} divided by {}", part(a, unit), part(b, None)),
    }
}

/// "the cost of “inn”", or "the 95th percentile of days with “inn”".
pub fn measure_in_words(
    scenario: &Scenario,
    Measure { plan, column, statistic }: Measure,
) -> String {
    let (game, plan) = (&scenario.game, plan_named(scenario, plan));
    let what = match column {
        _ if is_a_bill(game, column) => format!("cost of {plan}"),
        _ if game.is_chance(column) => format!("chance of {} with {plan}", chance_of(game, column)),
        _ if game.is_campaign() && game.purse_column() == Some(column) => {
            format!("final {} with {plan}", column_name(game, column))
        }
        _ => format!("{} with {plan}", column_name(game, column)),
    };
    match statistic {
        Statistic::Mean => format!("the {what}"),
        Statistic::Sd => format!("the spread (sd) of the {what}"),
        Statistic::Min => format!("the lowest {what} in any run"),
        Statistic::Max => format!("the highest {what} in any run"),
        Statistic::Percentile(share) => {
            format!("the {what}, in the lowest {}% of runs,", to_places(100.0 * share, 4))
        }
    }
}
