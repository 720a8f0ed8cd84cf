//! What a learner minimises in one game: the goal's loss, and a penalty for each limit and condition.
//!
//! A limit holds for the average of many games, so it is priced, as a Lagrange multiplier. Its price
//! rises while the learner breaks it, and falls while there is room.

use crate::analysis::stats::distribution::Distribution;
use crate::language::arithmetic::Comparison;
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::ColumnId;
use crate::model::game::intent::{Claim, Figure, Measure, Statistic};
use crate::study::search::evaluator::{Evaluator, Played};
use crate::study::search::objective::Objective;
use crate::study::search::wants::WantCheck;

/// A price starts at this many times the goal's spread, and stays within the next two.
const FIRST_PRICE: f64 = 1.0;
const LEAST_PRICE: f64 = 0.05;
const MOST_PRICE: f64 = 2_000.0;

#[derive(Clone)]
pub struct Reward {
    /// The goal's weight on each reading.
    weights: Vec<f64>,
    /// One for each risk, and then for each comparison that is wanted.
    penalties: Vec<Penalty>,
}

#[derive(Clone, Default)]
struct Penalty {
    /// In spreads of the goal, for each unit of `terms`.
    price: f64,
    terms: Vec<(Term, f64)>,
}

/// One game's share in a statistic of a reading.
#[derive(Clone, Copy)]
enum Term {
    Value(usize),
    SquareFrom(usize, f64),
    Holds(usize, Comparison, f64),
}

/// The goal's weights on the readings. A ratio is linearised about the readings' means.
fn goal_weights(
    evaluator: &Evaluator,
    objective: &Objective,
    mean: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let mut weights = vec![0.0; evaluator.readings()];
    for (estimator, by) in evaluator.columns.estimators.iter().zip(&objective.weights) {
        let slopes = estimator.slopes(&mean).filter(|(_, slope)| slope.is_finite());
        slopes.for_each(|(reading, slope)| weights[reading] += by * slope);
    }
    weights
}

impl Reward {
    /// `endings` are the readings of some games.
    pub fn new(evaluator: &Evaluator, objective: &Objective, endings: &[&[i32]]) -> Self {
        let mean = |reading: usize| {
            endings.iter().map(|it| f64::from(it[reading])).sum::<f64>() / endings.len() as f64
        };
        Reward { weights: goal_weights(evaluator, objective, mean), penalties: Vec::new() }
    }

    /// Whether [`Reward::adapt`] can change it.
    pub fn is_adaptive(evaluator: &Evaluator) -> bool {
        evaluator.risk_columns.iter().any(Option::is_some)
            || !evaluator.question.wants.is_empty()
            || evaluator.readings() > evaluator.columns.len()
    }

    /// The goal's loss, if the game ended now.
    pub fn so_far(&self, readings: &[i32]) -> f64 {
        self.weights.iter().zip(readings).map(|(by, &reading)| by * f64::from(reading)).sum()
    }

    /// The penalties of a game that has ended, in spreads of the goal.
    pub fn penalty(&self, readings: &[i32]) -> f64 {
        let read = |reading: usize| f64::from(readings[reading]);
        let of_term = |&(term, by): &(Term, f64)| {
            by * match term {
                Term::Value(reading) => read(reading),
                Term::SquareFrom(reading, mean) => (read(reading) - mean) * (read(reading) - mean),
                Term::Holds(reading, how, threshold) => {
                    f64::from(how.holds(read(reading), threshold))
                }
            }
        };
        self.penalties.iter().map(|it| it.price * it.terms.iter().map(of_term).sum::<f64>()).sum()
    }

    /// Reprices after a trial of the learner. The price of a limit that was broken is multiplied by
    /// `rise`, and that of one that was kept is divided by `fall`.
    pub fn adapt(
        &mut self,
        evaluator: &Evaluator,
        objective: &Objective,
        played: &Played,
        [rise, fall]: [f64; 2],
    ) {
        let mean = |reading: usize| Distribution::moments(&played.histograms[reading]).0;
        self.weights = goal_weights(evaluator, objective, mean);
        let sample = Sample { evaluator, played };
        let (own, most) = (played.score.risks.to_array(), objective.limits.to_array());
        // The last column counts those who finish, so less of it is the risk.
        let risks =
            evaluator.risk_columns.into_iter().zip([1.0, 1.0, -1.0]).enumerate().filter_map(
                |(risk, (column, sign))| {
                    Some((
                        own[risk] > most[risk],
                        vec![(Term::Value(evaluator.columns.place_of(column?)), sign)],
                    ))
                },
            );
        let check = WantCheck {
            distribution: &|column| sample.distribution(column),
            runs: evaluator.runs as f64,
        };
        let demands = evaluator.question.wants.iter().flat_map(|want| want.claim.demands(true));
        let wants = demands
            .map(|(leaf, truth)| (check.shortfall(leaf, truth) > 0.0, sample.terms(leaf, truth)));
        for (index, (is_broken, terms)) in risks.chain(wants).enumerate() {
            self.penalties.resize_with(self.penalties.len().max(index + 1), Penalty::default);
            let price = match (is_broken, self.penalties[index].price) {
                (true, 0.0) => FIRST_PRICE,
                (true, price) => (price * rise).min(MOST_PRICE),
                (false, price) => {
                    if price / fall < LEAST_PRICE {
                        0.0
                    } else {
                        price / fall
                    }
                }
            };
            self.penalties[index] = Penalty { price, terms };
        }
    }
}

struct Sample<'a> {
    evaluator: &'a Evaluator<'a>,
    played: &'a Played,
}

impl Sample<'_> {
    fn distribution(&self, column: ColumnId) -> Distribution {
        self.evaluator.distribution(&self.played.histograms, column)
    }

    fn value(&self, measure: Measure) -> f64 {
        let distribution = self.distribution(measure.column);
        match measure.statistic {
            Statistic::Mean => distribution.mean,
            Statistic::Sd => distribution.sd,
            Statistic::Min => distribution.min,
            Statistic::Max => distribution.max,
            Statistic::Percentile(share) => distribution.percentile(share),
        }
    }

    /// What each game adds to breaking a comparison, scaled to be about 1 in a bad game.
    fn terms(&self, leaf: &Claim, truth: bool) -> Vec<(Term, f64)> {
        let Claim::Compare(left, how, right) = leaf else { return Vec::new() };
        let how = if truth { *how } else { how.opposite() };
        // How far the comparison is from holding, with one measure moved.
        let excess = |moved: Option<Measure>, by: f64| {
            let read =
                |measure| self.value(measure) + if Some(measure) == moved { by } else { 0.0 };
            Figure::value(left, &read) - Figure::value(right, &read)
        };
        let is_too_high = match how {
            Comparison::Less | Comparison::AtMost => true,
            Comparison::Greater | Comparison::AtLeast => false,
            Comparison::Equal | Comparison::Unequal => excess(None, 0.0) >= 0.0,
        };
        let (sign, mut measures) = (if is_too_high { 1.0 } else { -1.0 }, leaf.measures());
        measures.dedup();
        let (mut terms, mut size) = (Vec::new(), 0.0);
        for measure in measures {
            const NUDGE: f64 = 1e-4;
            let slope = sign * (excess(Some(measure), NUDGE) - excess(None, 0.0)) / NUDGE;
            let Distribution { mean, sd, .. } = self.distribution(measure.column);
            let estimator @ Estimator { place, heads, .. } =
                self.evaluator.columns.estimator(measure.column);
            let sd = sd.max(1.0);
            size += slope.abs() * sd;
            match measure.statistic {
                Statistic::Mean => {
                    let slopes =
                        estimator.slopes(|it| Distribution::moments(&self.played.histograms[it]).0);
                    terms.extend(slopes.map(|(reading, by)| (Term::Value(reading), slope * by)))
                }
                Statistic::Sd => terms.push((
                    Term::SquareFrom(place, mean * heads),
                    slope / (2.0 * sd * heads * heads),
                )),
                // A percentile or an extreme is in bounds if few enough games are past the bound.
                _ => {
                    let bound =
                        (1e3 * heads * (self.value(measure) - sign * excess(None, 0.0) / slope))
                            .round()
                            / 1e3;
                    let is_strict = matches!(how, Comparison::Less | Comparison::Greater);
                    let past = if is_strict { Comparison::AtLeast } else { Comparison::Greater };
                    let past = if slope > 0.0 { past } else { past.mirrored() };
                    terms.push((Term::Holds(place, past, bound), slope.abs() * sd))
                }
            }
        }
        terms
            .into_iter()
            .map(|(term, by)| (term, by / size))
            .filter(|(_, by)| by.is_finite())
            .collect()
    }
}
