//! Says which of two candidates is better: first the one that breaks the constraints less, and then
//! the one with the lower loss, after a small penalty for complexity.

use serde::{Deserialize, Serialize};

use super::wants::MARGIN_IN_ERRORS;
use crate::model::game::ids::ColumnId;
use crate::model::game::strategy::Strategy;
use crate::model::game::{Game, OUT_MARGIN};

/// How far a plan's chance of finishing may fall below the best seen, whatever `compare` allows.
const FINISHED_MARGIN: f64 = 0.01;
/// The penalty for one unit of complexity, as a share of the goal's scale.
const COMPLEXITY_PRICE: f64 = 1e-4;

/// The chances that the party is lost, that a member is out of play, and that the party does not
/// finish, by the rules' `lost`, `out` and `until` conditions. They are constrained because giving
/// up is otherwise the cheapest way to play.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Risks {
    pub lost: f64,
    pub out: f64,
    pub unfinished: f64,
}

/// The result columns of `lost`, `out` and `finished`. None for one that is not constrained.
pub type RiskColumns = [Option<ColumnId>; 3];

/// How far luck could move a measured chance in so many runs. 0 if no runs are given.
fn sampling_margin(chance: f64, runs: Option<u64>) -> f64 {
    runs.map_or(0.0, |runs| MARGIN_IN_ERRORS * (chance * (1.0 - chance) / runs as f64).sqrt())
}

impl Risks {
    pub const UNLIMITED: Risks = Risks { lost: 1.0, out: 1.0, unfinished: 1.0 };

    pub fn of(risk_columns: RiskColumns, mean: impl Fn(ColumnId) -> f64) -> Self {
        let [lost, out, finished] = risk_columns.map(|column| column.map(&mean));
        let unfinished = 1.0 - finished.unwrap_or(1.0);
        Risks { lost: lost.unwrap_or(0.0), out: out.unwrap_or(0.0), unfinished }
    }

    /// In the order of [`RiskColumns`].
    pub fn to_array(self) -> [f64; 3] {
        [self.lost, self.out, self.unfinished]
    }

    /// The highest risks allowed: a margin above the lowest that were `reached`. `lost` is settled
    /// first, then `out` among those that pass, then `unfinished` among those that pass both. With
    /// `runs`, each limit is tightened by the sampling error of that many runs.
    pub fn limits(game: &Game, reached: &[Risks], runs: Option<u64>) -> Self {
        let margin = game.compare.map_or(OUT_MARGIN, |it| it.out_margin);
        let mut within: Vec<[f64; 3]> = reached.iter().map(|it| it.to_array()).collect();
        let mut limit = |risk: usize, margin: f64| {
            let least = within.iter().map(|it| it[risk]).fold(1.0, f64::min);
            let most = (least + margin).min(1.0);
            // Not by the tightened limit, or tightening one risk could loosen the next.
            within.retain(|it| it[risk] <= most);
            (most - sampling_margin(most, runs)).max(least)
        };
        Risks {
            lost: limit(0, margin),
            out: limit(1, margin),
            unfinished: limit(2, FINISHED_MARGIN),
        }
    }

    /// These limits, widened by what luck could add in so many runs.
    pub fn loosened(self, runs: Option<u64>) -> Self {
        let wider = |most: f64| most + sampling_margin(most, runs);
        Risks { lost: wider(self.lost), out: wider(self.out), unfinished: wider(self.unfinished) }
    }

    /// 0 within the limits. Each risk over its limit adds about the share of it that is excess.
    pub fn violation(self, limits: Risks) -> f64 {
        // The 0.02 stops a tiny excess over a tiny limit from counting as a large one.
        let over = |own: f64, most: f64| (own - most - 1e-12).max(0.0) / (own + 0.02);
        over(self.lost, limits.lost)
            + over(self.out, limits.out)
            + over(self.unfinished, limits.unfinished)
    }
}

/// How a candidate did: the mean and standard deviation of each result column that the evaluator
/// reads, in the evaluator's order.
#[derive(Clone, Deserialize, Serialize)]
pub struct Score {
    pub means: Vec<f64>,
    pub sds: Vec<f64>,
    pub risks: Risks,
    /// How far it is from meeting the `--want` conditions. 0 if it meets them.
    pub unmet: f64,
    pub complexity: f64,
}

/// A strategy that has been scored.
#[derive(Clone)]
pub struct Candidate {
    pub strategy: Strategy,
    pub score: Score,
    /// Whether it has been through `rows::simplify`, for any goal. It may have come out unchanged.
    pub is_simplified: bool,
}

#[derive(Clone)]
pub struct Objective {
    /// The loss is the sum of the columns' means, each times its weight. Lower is better.
    pub weights: Vec<f64>,
    pub limits: Risks,
}

impl Objective {
    pub fn loss(&self, score: &Score) -> f64 {
        self.weights.iter().zip(&score.means).map(|(weight, mean)| weight * mean).sum()
    }

    /// How badly the constraints are broken. 0 if they all hold.
    pub fn violation(&self, score: &Score) -> f64 {
        score.unmet + score.risks.violation(self.limits)
    }

    /// An upper bound on the standard deviation of the loss, however the columns are correlated.
    pub fn sd_bound(&self, score: &Score) -> f64 {
        self.weights.iter().zip(&score.sds).map(|(weight, sd)| weight.abs() * sd).sum()
    }

    /// The size that gains are measured against: the size of the loss, held within a factor of 4 of
    /// `sd_bound`, because a loss that is near 0 or mostly a constant would mislead.
    pub fn scale(&self, score: &Score) -> f64 {
        let (sd, size) = (self.sd_bound(score), self.loss(score).abs());
        if sd > 0.0 { size.clamp(sd / 4.0, 4.0 * sd) } else { size.max(1e-6) }
    }

    /// What one unit of complexity must gain to be worth having.
    pub fn complexity_price(&self, score: &Score) -> f64 {
        COMPLEXITY_PRICE * self.scale(score)
    }

    pub fn best<'a>(&self, candidates: &'a [Candidate]) -> Option<&'a Candidate> {
        self.ranked(candidates).first().copied()
    }

    /// The best first.
    pub fn ranked<'a>(
        &self,
        candidates: impl IntoIterator<Item = &'a Candidate>,
    ) -> Vec<&'a Candidate> {
        let mut candidates: Vec<&Candidate> = candidates.into_iter().collect();
        let mut sort = |price: f64| {
            let rank = |it: &Candidate| {
                (self.violation(&it.score), self.loss(&it.score) + price * it.score.complexity)
            };
            candidates.sort_by(|a, b| {
                rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1))
            });
            candidates.first().map_or(0.0, |first| self.complexity_price(&first.score))
        };
        // The penalty depends on the best score, which takes a first sort to find.
        let price = sort(0.0);
        sort(price);
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allowing_for_luck_never_loosens_a_limit() {
        let none = Risks::default();
        let reached = [Risks { out: 0.3, ..none }, Risks { lost: 0.0097, ..none }];
        let [tight, plain] =
            [Some(4_096), None].map(|runs| Risks::limits(&Game::default(), &reached, runs));
        assert!(tight.lost < plain.lost && tight.out < plain.out && plain.out == OUT_MARGIN);
    }
}
