//! Figures as a designer reads them: in the game's coins, and to no more places than they deserve.

use crate::analysis::stats::interval::Interval;
use crate::language::money::{Coin, Currency};
use crate::language::text::{grouped, spoken};
use crate::model::game::ids::ColumnId;
use crate::model::game::{DAYS_COLUMN, Game, Unit};
use crate::model::scenario::Scenario;

/// About three figures, and never fewer than its whole part has.
pub fn number(value: f64) -> String {
    let decimals =
        if value == 0.0 { 0 } else { (2 - value.abs().log10().floor() as i32).clamp(0, 9) };
    to_places(value, decimals as usize)
}

pub fn to_places(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "undefined" } else { "unbounded" }.to_owned();
    }
    let text = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let shown = [grouped(whole), fraction.trim_end_matches('0').to_owned()].join(".");
    let shown = shown.trim_end_matches('.');
    format!("{}{shown}", if value < 0.0 && shown != "0" { "-" } else { "" })
}

/// Never rounds to 0% or 100% what is not.
pub fn percent(share: f64) -> String {
    let nearest_end = 100.0 * share.abs().min((1.0 - share).abs());
    let places =
        if nearest_end < 1e-9 { 0 } else { (1 - nearest_end.log10().floor() as i32).clamp(1, 10) };
    format!("{}%", to_places(100.0 * share, places as usize))
}

/// For a share that is known only to a point or two. It is 0% or 100% only if it is so.
pub fn whole_percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "under 1%".into(),
        100.0 if share < 1.0 => "over 99%".into(),
        points => format!("{points}%"),
    }
}

pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    match (count.as_str(), noun.strip_suffix("ry")) {
        ("1", _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ries"),
        _ => format!("{count} {noun}s"),
    }
}

/// "28 days".
pub fn span(game: &Game, days: u32) -> String {
    let unit = if days == 1 { game.day_name.clone() } else { game.days_name() };
    format!("{} {unit}", grouped(days))
}

/// "is" for one thing, and "are" for several.
pub fn is_or_are(count: usize) -> &'static str {
    if count == 1 { "is" } else { "are" }
}

pub fn in_unit(game: &Game, unit: &Unit, value: f64) -> String {
    match unit {
        Unit::Money if value.is_finite() => game.currency.show(value),
        Unit::Chance if value.is_finite() => percent(value),
        _ => number(value),
    }
}

pub fn amount(game: &Game, column: ColumnId, value: f64) -> String {
    in_unit(game, &game.metric_of(column).unit, value)
}

/// A change, with its sign. That of a chance is in points.
pub fn signed(game: &Game, column: ColumnId, change: f64) -> String {
    let size = match game.metric_of(column).unit {
        Unit::Chance if change.is_finite() => format!("{} points", number(100.0 * change.abs())),
        _ => amount(game, column, change.abs()),
    };
    match change {
        0.0 => size,
        ..0.0 => format!("-{size}"),
        _ => format!("+{size}"),
    }
}

pub fn between(interval: Interval, show: impl Fn(f64) -> String) -> String {
    match (interval.low.is_finite(), interval.high.is_finite()) {
        (true, true) if show(interval.low) == show(interval.high) => show(interval.value),
        (true, true) => format!("{} to {}", show(interval.low), show(interval.high)),
        (true, false) => format!("{} or more", show(interval.low)),
        (false, true) => format!("{} or less", show(interval.high)),
        (false, false) => "unknown".to_owned(),
    }
}

pub const NEVER: &str = "never";
pub const ALWAYS: &str = "always";

/// As [`estimate`], for a table that has a key underneath.
pub fn keyed_estimate(game: &Game, column: ColumnId, interval: Interval) -> String {
    match (&game.metric_of(column).unit, interval.value) {
        (Unit::Chance, 0.0) => NEVER.into(),
        (Unit::Chance, 1.0) => ALWAYS.into(),
        _ => estimate(game, column, interval),
    }
}

/// A mean, with its margin wherever that reaches the figures shown.
pub fn estimate(game: &Game, column: ColumnId, interval: Interval) -> String {
    let show = |value| amount(game, column, value);
    let is_chance = game.is_chance(column);
    match interval.margin() {
        0.0 => show(interval.value),
        _ if interval.value.is_nan() => show(interval.value),
        _ if is_chance && is_lopsided(interval.value, interval.high) => {
            format!("under {}", percent(rounded_up(interval.high)))
        }
        _ if is_chance && is_lopsided(1.0 - interval.value, 1.0 - interval.low) => {
            format!("over {}", percent(1.0 - rounded_up(1.0 - interval.low)))
        }
        reach if !reach.is_finite() => format!("{} ± ?", show(interval.value)),
        reach if reach < 0.005 * interval.value.abs() => show(interval.value),
        reach => format!("{} ± {}", show(interval.value), show(rounded_up(reach))),
    }
}

/// A chance seen so seldom that its interval is lopsided, and a margin would mislead.
fn is_lopsided(seen: f64, at_most: f64) -> bool {
    seen == 0.0 || (at_most < 0.05 && at_most > 1.5 * seen)
}

/// Rounds up to one significant figure.
pub fn rounded_up(value: f64) -> f64 {
    let step = 10_f64.powf(value.log10().floor());
    (value / step).ceil() * step
}

/// A metric as the game calls it, with its member if it has one.
pub fn column_name(game: &Game, column: ColumnId) -> String {
    let name = if column == DAYS_COLUMN {
        game.days_name()
    } else {
        spoken(game.metric_of(column).name.text())
    };
    let when = if game.is_chance(column) { "by" } else { "after" };
    let name = game
        .cycle_of(column)
        .map_or(name.clone(), |cycle| format!("{name} {when} adventure {cycle}"));
    game.columns[column]
        .member
        .map_or(name.clone(), |member| format!("{name} of {}", game.member_name(Some(member))))
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map_or(String::new(), |first| first.to_uppercase().chain(chars).collect())
}

/// Only for a sentence that does not start with a user's name for something.
pub fn uncapitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map_or(String::new(), |first| first.to_lowercase().chain(chars).collect())
}

/// What each coin is worth in the next below it, as in "1gp is 10sp".
pub fn rates(currency: &Currency) -> Vec<String> {
    let rate = |[coin, below]: &[Coin; 2]| match coin.worth % below.worth {
        0 => format!("{} is {}", coin.label("1"), below.label(&grouped(coin.worth / below.worth))),
        _ => format!(
            "{} is {}",
            coin.label("1"),
            Currency::new(
                currency.coins().iter().filter(|it| it.worth < coin.worth).cloned().collect()
            )
            .show(coin.worth.into())
        ),
    };
    currency.coins().array_windows().map(rate).collect()
}

/// What the figures rest on.
pub fn basis(scenario: &Scenario, runs: Option<u64>) -> String {
    let game = &scenario.game;
    let horizon = match (game.days, &game.until) {
        (1, _) => format!("one {}", game.day_name),
        (days, Some(_)) => format!("up to {}", span(game, days)),
        (days, None) => span(game, days),
    };
    let cycles = match game.is_campaign() {
        true => format!("{} adventures, each followed by ", grouped(game.cycles)),
        false => String::new(),
    };
    basis_over(&(cycles + &horizon), scenario, runs)
}

pub fn basis_over(horizon: &str, scenario: &Scenario, runs: Option<u64>) -> String {
    let stops = match scenario.game.lost {
        Some(_) => "A party that is lost stops there, so it spends and rests no more. ",
        None => "",
    };
    match runs {
        Some(runs) => format!(
            "Figures are averages of {} of each plan. A run is one party playing through {horizon}. {stops}The ± says how far luck could have moved a figure (95% sure), and is left off where that is tiny beside the figure. {}",
            counted(runs, "run"),
            dice_used(scenario.seed)
        ),
        None => {
            format!("Exact averages over {horizon}: every way that the dice can fall is counted.")
        }
    }
}

pub fn dice_used(seed: u64) -> String {
    format!("The dice came from seed {seed}, and another seed would roll them afresh.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_what_matters() {
        assert_eq!(
            [0.0, 1234.56, 12.345, -0.012_34].map(number),
            ["0", "1,235", "12.3", "-0.0123"]
        );
        assert_eq!(
            [0.0, 0.000_012, 0.5, 0.999_97, 1.0].map(percent),
            ["0%", "0.0012%", "50%", "99.997%", "100%"]
        );
    }
}
