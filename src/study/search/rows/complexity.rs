//! Scores how hard a plan is for a person to follow, so that the search can prefer simple ones. A
//! row with one plain test and one pick comes to about 10.

use crate::language::arithmetic::Comparison;
use crate::model::game::ids::{ById, ObservableId};
use crate::model::game::strategy::{Against, Row, Strategy, Test};
use crate::model::game::tree::Kind;
use crate::model::game::{Game, Unit};
use crate::model::search::Search;

pub struct ComplexityModel<'a> {
    pub game: &'a Game,
    pub search: &'a Search,
    /// As `Evaluator::matters`.
    pub matters: &'a ById<ObservableId, bool>,
}

impl ComplexityModel<'_> {
    pub fn of(&self, strategy: &Strategy) -> f64 {
        let of_row = |row: &Row| {
            let tests: f64 = row.tests.iter().map(|&test| self.of_test(test)).sum();
            4.0 + row.who.map_or(0.0, |who| 1.5 + 0.5 * who.count() as f64)
                + tests
                + 3.0 * row.picks.len() as f64
        };
        strategy.rows.iter().map(of_row).sum::<f64>() + 2.0 * strategy.last_row().count() as f64
    }

    fn of_test(&self, test: Test) -> f64 {
        // A counter that no rule reads is an odd thing to test, if something else will do.
        let oddness = |id: ObservableId| if self.matters[id] { 0.0 } else { 2.0 };
        let against = match test.against {
            Against::Observable(other) => 4.0 + oddness(other),
            Against::Number(number) => self.roughness(test.observable, number),
        };
        let is_pick = matches!(self.search.observables[test.observable].expr.kind, Kind::Picked(_));
        let form = match (test.comparison, test.against) {
            // What was picked reads well only when compared with the name of an option.
            (Comparison::Equal, _) if is_pick => 0.0,
            (Comparison::Unequal, _) if is_pick => 0.5,
            _ if is_pick => 2.0,
            (Comparison::Equal, Against::Number(0)) | (Comparison::Greater, _) => 0.0,
            (Comparison::Equal, _) => 0.5,
            (Comparison::Unequal, _) => 0.75,
            (Comparison::Less | Comparison::AtMost | Comparison::AtLeast, _) => 0.125,
        };
        3.0 + oddness(test.observable) + against + form
    }

    /// How far a threshold is from a round number, in the coin that it would be written in.
    fn roughness(&self, observable: ObservableId, number: i32) -> f64 {
        let (size, coin) =
            (number.unsigned_abs(), self.coin_for(observable, number).unsigned_abs());
        // Up to a dozen is round. Above it, each significant digit after the first costs 1, or a
        // half if it is a last 5.
        let digits = |whole: u32| match whole.to_string().trim_end_matches('0') {
            _ if whole <= 12 => 0.0,
            digits => digits.len() as f64 - if digits.ends_with('5') { 1.5 } else { 1.0 },
        };
        let rough =
            if size % coin == 0 { digits(size / coin).max(0.0) } else { 2.0 + digits(size % coin) };
        0.5 * rough + if number == 0 { 0.0 } else { 0.25 }
    }

    /// The largest coin in an amount of money. Anything else is counted in ones.
    pub fn coin_for(&self, observable: ObservableId, number: i32) -> i32 {
        let mut coins = self.game.currency.coins().iter().map(|coin| coin.worth);
        let is_money = self.search.observables[observable].unit == Unit::Money;
        coins.find(|&worth| is_money && worth <= number.saturating_abs()).unwrap_or(1)
    }
}
