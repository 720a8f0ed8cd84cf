//! What makes one candidate better than another: first its limits, then its goal and its length.

use super::wants::ROOM;
use crate::language::order::Arrange;
use crate::model::game::ids::ColumnId;
use crate::model::game::strategy::Strategy;
use crate::model::game::{Game, OUT_MARGIN};

/// How much less often than the best that was reached a plan may finish.
const FINISHED_MARGIN: f64 = 0.01;
/// What one unit of complexity must gain, as a share of the goal.
const UNIT_PRICE: f64 = 1e-4;

/// The chances that a plan could win by, if nothing held them down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dangers {
    pub lost: f64,
    pub out: f64,
    pub unfinished: f64,
}

/// The columns of `lost`, `out` and `finished`, where they are held.
pub type Guarded = [Option<ColumnId>; 3];

impl Dangers {
    pub const UNLIMITED: Dangers = Dangers { lost: 1.0, out: 1.0, unfinished: 1.0 };

    pub fn of(guarded: Guarded, mean: impl Fn(ColumnId) -> f64) -> Self {
        let [lost, out, finished] = guarded.map(|column| column.map(&mean));
        Dangers {
            lost: lost.unwrap_or(0.0),
            out: out.unwrap_or(0.0),
            unfinished: 1.0 - finished.unwrap_or(1.0),
        }
    }

    /// The most that is allowed, given what was `reached`. With `runs`, there is room for the luck
    /// of a sample of that size.
    pub fn limits(game: &Game, reached: &[Dangers], runs: Option<u64>) -> Self {
        let limit = |least: f64, margin: f64| {
            let most = (least + margin).min(1.0);
            let room = runs.map_or(0.0, |runs| ROOM * (most * (1.0 - most) / runs as f64).sqrt());
            (most - room).max(least)
        };
        let margin = game.compare.map_or(OUT_MARGIN, |it| it.out_margin);
        let lost = limit(reached.iter().map(|it| it.lost).fold(1.0, f64::min), margin);
        let lasting = reached.iter().filter(|it| it.lost <= lost);
        let out = limit(lasting.clone().map(|it| it.out).fold(1.0, f64::min), margin);
        let safe = lasting.filter(|it| it.out <= out);
        Dangers {
            lost,
            out,
            unfinished: limit(safe.map(|it| it.unfinished).fold(1.0, f64::min), FINISHED_MARGIN),
        }
    }

    /// 0 within the limits, and nearly 1 for each that is far exceeded.
    pub fn excess(self, limits: Dangers) -> f64 {
        let over = |own: f64, most: f64| (own - most - 1e-12).max(0.0) / (own + 0.02);
        over(self.lost, limits.lost)
            + over(self.out, limits.out)
            + over(self.unfinished, limits.unfinished)
    }
}

/// How a candidate did. Its lists go by the arena's columns.
#[derive(Clone)]
pub struct Score {
    pub means: Vec<f64>,
    pub spreads: Vec<f64>,
    pub dangers: Dangers,
    /// How far it is from meeting the conditions.
    pub unmet: f64,
    pub complexity: f64,
}

#[derive(Clone)]
pub struct Entry {
    pub strategy: Strategy,
    pub score: Score,
    pub is_tidy: bool,
}

#[derive(Clone)]
pub struct Standard {
    pub weights: Vec<f64>,
    pub limits: Dangers,
}

impl Standard {
    pub fn loss(&self, score: &Score) -> f64 {
        self.weights.iter().zip(&score.means).map(|(by, mean)| by * mean).sum()
    }

    pub fn excess(&self, score: &Score) -> f64 {
        score.unmet + score.dangers.excess(self.limits)
    }

    /// What gains are small or large against. The spread serves where the goal is near 0, or is
    /// mostly a constant.
    pub fn scale(&self, score: &Score) -> f64 {
        let spread: f64 =
            self.weights.iter().zip(&score.spreads).map(|(by, sd)| by.abs() * sd).sum();
        let size = self.loss(score).abs();
        if spread > 0.0 { size.clamp(spread / 4.0, 4.0 * spread) } else { size.max(1e-6) }
    }

    pub fn unit_price(&self, score: &Score) -> f64 {
        UNIT_PRICE * self.scale(score)
    }

    /// The best first.
    pub fn ranked<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
        let mut entries: Vec<&Entry> = entries.into_iter().collect();
        let mut sort = |price: f64| {
            let rank = |it: &Entry| {
                (self.excess(&it.score), self.loss(&it.score) + price * it.score.complexity)
            };
            entries.arrange_by(|a, b| {
                rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1))
            });
            entries.first().map_or(0.0, |first| self.unit_price(&first.score))
        };
        let price = sort(0.0);
        sort(price);
        entries
    }
}
