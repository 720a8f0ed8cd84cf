//! A game's metrics in words: what a plan does to each, and what one unit of its effect is worth.

use super::names::named;
use super::words::{amount, column_name};
use crate::model::game::campaign::Loss;
use crate::model::game::ids::ColumnId;
use crate::model::game::{Compare, DAYS_COLUMN, FINISHED_COLUMN, Game, Unit};

/// The loss whose chance a column is, at the end or after any cycle.
pub fn loss_in(game: &Game, column: ColumnId) -> Option<Loss> {
    let is_its = |own: ColumnId| game.columns[own] == game.columns[column];
    Loss::ALL.into_iter().find(|&loss| game.loss_column(loss).is_some_and(is_its))
}

/// "the party", or "the party by adventure 3".
fn what_is_lost(game: &Game, column: ColumnId) -> Option<String> {
    let when = game.cycle_of(column).map(|cycle| format!(" by adventure {cycle}"));
    Some(loss_in(game, column)?.of_whom().to_owned() + &when.unwrap_or_default())
}

/// What happens in a run of which a chance is true, with a plan as its subject.
fn event(game: &Game, column: ColumnId) -> String {
    match what_is_lost(game, column) {
        Some(lost) => format!("loses {lost}"),
        None if column == FINISHED_COLUMN => "finishes in time".into(),
        None => format!("ends up {}", named(&column_name(game, column))),
    }
}

/// Completes "the chance of …".
pub fn chance_of(game: &Game, column: ColumnId) -> String {
    match what_is_lost(game, column) {
        Some(lost) => format!("losing {lost}"),
        None if column == FINISHED_COLUMN => "finishing in time".into(),
        None => named(&column_name(game, column)),
    }
}

/// "costs £3" or "takes 5 days", where `size` is "£3" or "5".
pub fn does(game: &Game, column: ColumnId, size: &str) -> String {
    match column {
        DAYS_COLUMN => format!("takes {size} {}", game.days_name()),
        _ if is_a_bill(game, column) => match size.strip_prefix('-') {
            Some(profit) => format!("makes a profit of {profit}"),
            None => format!("costs {size}"),
        },
        _ if game.is_chance(column) => format!("{} in {size} of runs", event(game, column)),
        _ => format!("brings {} to {size}", named(&column_name(game, column))),
    }
}

/// "costs less" or "takes more days".
pub fn outdoes(game: &Game, column: ColumnId, is_more: bool) -> String {
    let (more, many) = if is_more { ("more", "more") } else { ("less", "fewer") };
    match column {
        DAYS_COLUMN => format!("takes {many} {}", game.days_name()),
        _ if is_a_bill(game, column) => format!("costs {more}"),
        _ if game.is_chance(column) => format!("{} {more} often", event(game, column)),
        _ => format!("ends with {more} {}", column_name(game, column)),
    }
}

/// Whether a column is the cost, and in money.
pub fn is_a_bill(game: &Game, column: ColumnId) -> bool {
    game.compare.is_some_and(|it| it.cost == column) && game.metric_of(column).unit == Unit::Money
}

/// One unit of effect: "a day saved".
pub fn unit_of_effect(game: &Game, compare: Compare) -> String {
    let metric = game.metric_of(compare.effect);
    let (name, more) =
        (column_name(game, compare.effect), if metric.lower_is_better { "less" } else { "more" });
    match metric.unit {
        _ if compare.effect == DAYS_COLUMN => {
            let day = &game.day_name;
            let takes_an = day.starts_with(['a', 'e', 'i', 'o']) || day == "hour";
            format!("{} {day} saved", if takes_an { "an" } else { "a" })
        }
        Unit::Chance => {
            let way = if metric.lower_is_better { "lower" } else { "higher" };
            format!("a 1% {way} chance of {}", chance_of(game, compare.effect))
        }
        Unit::Money => format!("{} {more} {name}", game.currency.show(1.0)),
        _ => format!("one {more} {name}"),
    }
}

/// What [`unit_of_effect`] costs, from the price of one whole unit.
pub fn price(game: &Game, compare: Compare, price: f64) -> String {
    let each =
        if game.metric_of(compare.effect).unit == Unit::Chance { price / 100.0 } else { price };
    match game.metric_of(compare.cost).unit {
        Unit::Money => amount(game, compare.cost, each),
        _ => format!("{} {}", amount(game, compare.cost, each), column_name(game, compare.cost)),
    }
}

/// "If a day saved is worth £1".
pub fn given_worth(game: &Game, worth: f64) -> String {
    game.compare.map_or(String::new(), |compare| {
        format!("If {} is worth {}", unit_of_effect(game, compare), price(game, compare, worth))
    })
}
