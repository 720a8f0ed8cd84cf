//! What a learner minimises in one game: the goal's loss, and a penalty for each limit and
//! condition. Despite the name, lower is better. It is computed from *readings*, the program's raw
//! outputs.
//!
//! A limit holds for the average of many games, so it is priced, as a Lagrange multiplier. Its
//! price rises while the learner breaks it, and falls while there is room.

use serde::{Deserialize, Serialize};

use crate::analysis::stats::distribution::Distribution;
use crate::language::arithmetic::Comparison;
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::ColumnId;
use crate::model::game::intent::{Claim, Figure, Measure, Statistic};
use crate::study::search::evaluator::{Evaluator, Played};
use crate::study::search::objective::Objective;
use crate::study::search::wants::WantCheck;

/// In units of `goal_sd`: the least price of a limit that is broken, and the most.
const FIRST_PRICE: f64 = 1.0;
const MOST_PRICE: f64 = 2_000.0;
/// A risk that is this far over its limit has been taken on purpose.
const GIVING_UP: f64 = 0.05;

#[derive(Clone, Deserialize, Serialize)]
pub struct Reward {
    /// The goal's weight on each reading.
    weights: Vec<f64>,
    /// How many penalties, from the first, are for losing the party or a member. Those count at once.
    immediate_risks: usize,
    /// About the standard deviation of the goal's loss. Prices are multiples of it.
    pub goal_sd: f64,
    /// One for each risk, then for each comparison that must hold. Those under an `or` have none.
    penalties: Vec<Penalty>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Penalty {
    /// In units of `goal_sd`, for each unit of `terms`.
    price: f64,
    /// The price never falls below this.
    floor: f64,
    was_kept: bool,
    terms: Vec<(Term, f64)>,
}

/// One game's share in a statistic of the reading with this index: the reading itself, its squared
/// distance from a mean, or 1 if it passes a comparison.
#[derive(Clone, Copy, Deserialize, Serialize)]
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
    for (estimator, weight) in evaluator.columns.estimators.iter().zip(&objective.weights) {
        let slopes = estimator.slopes(&mean).filter(|(_, slope)| slope.is_finite());
        slopes.for_each(|(reading, slope)| weights[reading] += weight * slope);
    }
    weights
}

impl Reward {
    /// `endings` are the readings of some games.
    pub fn new(evaluator: &Evaluator, objective: &Objective, endings: &[&[i32]]) -> Self {
        let mean = |reading: usize| {
            endings.iter().map(|it| f64::from(it[reading])).sum::<f64>() / endings.len() as f64
        };
        let immediate_risks = evaluator.risk_columns[..2].iter().flatten().count();
        let weights = goal_weights(evaluator, objective, mean);
        Reward { weights, immediate_risks, goal_sd: 1.0, penalties: Vec::new() }
    }

    /// Prices each risk above `saving`, the most that giving up was seen to save.
    pub fn with_risks_priced(self, evaluator: &Evaluator, goal_sd: f64, saving: f64) -> Self {
        let price = (FIRST_PRICE + 2.0 * saving / goal_sd).min(MOST_PRICE);
        let penalties =
            risk_terms(evaluator).map(|(_, terms)| Penalty { price, terms, ..Penalty::default() });
        Reward { goal_sd, penalties: penalties.collect(), ..self }
    }

    /// Whether [`Reward::adapt`] can change it: there is a limit, a `--want` or a ratio.
    pub fn is_adaptive(evaluator: &Evaluator) -> bool {
        evaluator.risk_columns.iter().any(Option::is_some)
            || !evaluator.question.wants.is_empty()
            || evaluator.readings() > evaluator.columns.len()
    }

    /// The loss that is already plain in the middle of a game.
    pub fn so_far(&self, readings: &[i32]) -> f64 {
        self.loss(readings, &self.penalties[..self.immediate_risks.min(self.penalties.len())])
    }

    pub fn at_end(&self, readings: &[i32]) -> f64 {
        self.loss(readings, &self.penalties)
    }

    fn loss(&self, readings: &[i32], penalties: &[Penalty]) -> f64 {
        let read = |reading: usize| f64::from(readings[reading]);
        let of_term = |&(term, weight): &(Term, f64)| {
            weight
                * match term {
                    Term::Value(reading) => read(reading),
                    Term::SquareFrom(reading, mean) => {
                        (read(reading) - mean) * (read(reading) - mean)
                    }
                    Term::Holds(reading, how, threshold) => {
                        f64::from(how.holds(read(reading), threshold))
                    }
                }
        };
        let prices =
            penalties.iter().map(|it| it.price * it.terms.iter().map(of_term).sum::<f64>());
        self.weights.iter().enumerate().map(|(reading, weight)| weight * read(reading)).sum::<f64>()
            + self.goal_sd * prices.sum::<f64>()
    }

    /// Reprices by how the learner `played`. The price of a limit that was broken is multiplied by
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
        let risks = risk_terms(evaluator).map(|(risk, terms)| (own[risk] - most[risk], terms));
        let check = WantCheck {
            distribution: &|column| sample.distribution(column),
            runs: evaluator.runs as f64,
        };
        let demands = evaluator.question.wants.iter().flat_map(|want| want.claim.demands(true));
        // The cap keeps a missed want from counting as giving up, below.
        let wants = demands.map(|(leaf, truth)| {
            (check.shortfall(leaf, truth).min(GIVING_UP), sample.terms(leaf, truth))
        });
        for (index, (excess, terms)) in risks.chain(wants).enumerate() {
            self.penalties.resize_with(self.penalties.len().max(index + 1), Penalty::default);
            let own = &mut self.penalties[index];
            // The price fell so far that giving up paid, so it must stay above that from now on.
            if excess > GIVING_UP && own.was_kept {
                own.floor = (1.5 * own.price).min(MOST_PRICE);
            }
            let price = if excess > 0.0 {
                (own.price * rise).clamp(FIRST_PRICE, MOST_PRICE)
            } else {
                own.price / fall
            };
            (own.price, own.terms, own.was_kept) = (price.max(own.floor), terms, excess <= 0.0);
        }
    }
}

/// Each risk that is limited, by its place in [`Risks::to_array`](crate::study::search::objective::Risks).
fn risk_terms(evaluator: &Evaluator) -> impl Iterator<Item = (usize, Vec<(Term, f64)>)> {
    let hows = [Comparison::Unequal, Comparison::Unequal, Comparison::Equal];
    // The last column counts those who finish, so a 0 there is the risk.
    let all = evaluator.risk_columns.into_iter().zip(hows).enumerate();
    all.filter_map(|(risk, (column, how))| {
        Some((risk, vec![(Term::Holds(evaluator.columns.place_of(column?), how, 0.0), 1.0)]))
    })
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
        let excess = |moved: Option<Measure>, shift: f64| {
            let read =
                |measure| self.value(measure) + if Some(measure) == moved { shift } else { 0.0 };
            Figure::value(left, &read) - Figure::value(right, &read)
        };
        let is_too_high = match how {
            Comparison::Less | Comparison::AtMost => true,
            Comparison::Greater | Comparison::AtLeast => false,
            Comparison::Equal | Comparison::Unequal => excess(None, 0.0) >= 0.0,
        };
        let (sign, mut measures) = (if is_too_high { 1.0 } else { -1.0 }, Vec::new());
        for measure in leaf.measures() {
            measures.extend((!measures.contains(&measure)).then_some(measure));
        }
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
                    terms.extend(
                        slopes.map(|(reading, weight)| (Term::Value(reading), slope * weight)),
                    )
                }
                Statistic::Sd => {
                    let weight = slope / (2.0 * sd * heads * heads);
                    terms.push((Term::SquareFrom(place, mean * heads), weight))
                }
                // A percentile or an extreme is in bounds if few enough games are past the bound.
                _ => {
                    let bound = self.value(measure) - sign * excess(None, 0.0) / slope;
                    // Rounding removes the error of the finite difference.
                    let bound = (1e3 * heads * bound).round() / 1e3;
                    let is_strict = matches!(how, Comparison::Less | Comparison::Greater);
                    let past = if is_strict { Comparison::AtLeast } else { Comparison::Greater };
                    let past = if slope > 0.0 { past } else { past.mirrored() };
                    terms.push((Term::Holds(place, past, bound), slope.abs() * sd))
                }
            }
        }
        let scaled = terms.into_iter().map(|(term, weight)| (term, weight / size));
        scaled.filter(|(_, weight)| weight.is_finite()).collect()
    }
}
