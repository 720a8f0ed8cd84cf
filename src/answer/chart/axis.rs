//! Axes, with ticks at round amounts of the game's own units.

use crate::answer::words::{column_name, to_places};
use crate::language::money::Currency;
use crate::model::game::ids::ColumnId;
use crate::model::game::{Game, Unit};

#[derive(Clone, Debug)]
pub struct Axis {
    pub title: String,
    /// The first is at the left or the bottom.
    pub ends: (f64, f64),
    pub ticks: Vec<(f64, String)>,
    pub has_grid: bool,
}

impl Axis {
    pub fn of_column(game: &Game, column: ColumnId, values: impl IntoIterator<Item = f64>) -> Self {
        Axis::new(column_name(game, column), game, &game.metric_of(column).unit, values)
    }

    /// Covers `values`, with a little room at each end.
    pub fn new(
        title: String,
        game: &Game,
        unit: &Unit,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let ends = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let room = match high - low {
            span if span > 1e-9 * high.abs().max(1e-3) => 0.04 * span,
            _ if *unit == Unit::Chance => 0.01,
            _ => (0.05 * high.abs()).max(1.0),
        };
        let (low, high) = (low - room, high + room);
        let rough = (high - low) / 9.0;
        let step = if *unit == Unit::Money {
            money_step(&game.currency, rough)
        } else {
            round_step(rough)
        };
        let places = |step: f64| (-step.log10().floor()).max(0.0) as usize;
        let label = |value: f64| match unit {
            Unit::Money if step >= 1.0 || high.abs().max(low.abs()) < 20.0 => {
                game.currency.show(value)
            }
            Unit::Chance => format!("{}%", to_places(100.0 * value, places(100.0 * step))),
            _ => to_places(value, places(step)),
        };
        let ticks = ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(|count| (count as f64 * step, label(count as f64 * step)));
        Axis { title, ends: (low, high), ticks: ticks.collect(), has_grid: true }
    }

    /// Says which way is better.
    pub fn with_better(self, game: &Game, column: ColumnId) -> Self {
        let way = if game.metric_of(column).lower_is_better { "lower" } else { "higher" };
        Axis { title: format!("{} ({way} is better)", self.title), ..self }
    }

    /// Drops the ticks between whole numbers.
    pub fn whole(mut self) -> Self {
        self.ticks.retain(|(value, _)| (value - value.round()).abs() < 1e-9);
        self
    }

    /// For a diagram, which has no scale.
    pub fn blank(ends: (f64, f64)) -> Self {
        Axis { title: String::new(), ends, ticks: Vec::new(), has_grid: false }
    }

    /// A place for each name, at 0, 1, 2 and so on.
    pub fn of_names(title: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<(f64, String)> =
            names.into_iter().enumerate().map(|(place, name)| (place as f64, name)).collect();
        let ends = (-0.5, ticks.len().max(1) as f64 - 0.5);
        Axis { title: title.into(), ends, ticks, has_grid: false }
    }

    /// As [`Axis::of_names`], from the top down.
    pub fn of_rows(names: impl IntoIterator<Item = String>) -> Self {
        let axis = Axis::of_names("", names);
        Axis { ends: (axis.ends.1, axis.ends.0), ..axis }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.ends.0) / (self.ends.1 - self.ends.0)).clamp(0.0, 1.0)
    }
}

/// The first of 1, 2, 5, 10 and so on that is at least `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|step| step * power);
    steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power)
}

/// As [`round_step`], in the largest coin that is not much more than `rough`.
pub fn money_step(currency: &Currency, rough: f64) -> f64 {
    let mut coins = currency.coins().iter().map(|coin| f64::from(coin.worth));
    let coin = coins.find(|&worth| worth <= 1.5 * rough);
    coin.map_or_else(|| round_step(rough), |coin| coin * round_step((rough / coin).max(1.0)))
}
