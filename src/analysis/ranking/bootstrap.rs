//! Tests whether luck could have changed a ranking, by a parametric bootstrap: the plans are ranked
//! again on means that are redrawn from their joint sampling error.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::frontier::{Criteria, PlanMeans, Ranking};
use crate::analysis::results::bounds::ResultBounds;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::Confidence;
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::{Compare, FINISHED_COLUMN};

const RESAMPLES: usize = 400;
/// As with a 95% interval, one side may be crossed one time in forty.
const DISSENT_ALLOWED: usize = RESAMPLES / 40;

/// Two chances that differ by less are as good as equal.
const SMALLEST_GAP: f64 = 1e-4;

pub struct Bootstrap {
    criteria: Criteria,
    points: ById<PlanId, PlanMeans>,
    /// For each resample, each plan's error.
    errors: Vec<ById<PlanId, PlanMeans>>,
}

impl Bootstrap {
    pub fn new(results: &Results, criteria: Criteria) -> Self {
        let Compare { cost, effect, out_margin, finished_margin } = criteria.compare;
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        let compared = JointError::new(results, &[cost, effect], SMALLEST_GAP);
        let [lost, out] = criteria
            .loss_columns
            .map(|column| JointError::new(results, column.as_slice(), out_margin / 2.0));
        let finished = JointError::new(results, &[FINISHED_COLUMN], finished_margin / 2.0);
        let mut resample = || {
            let [compared, lost, out, finished] =
                [&compared, &lost, &out, &finished].map(|error| error.draw(&mut generator));
            let of_plan = |PlanId(plan)| PlanMeans {
                cost: compared[2 * plan],
                benefit: criteria.sign * compared[2 * plan + 1],
                losses: [&lost, &out].map(|errors| errors.get(plan).copied().unwrap_or(0.0)),
                finished: finished[plan],
                overturned: 0,
            };
            results.plans().map(of_plan).collect()
        };
        let count = if results.runs().is_some() { RESAMPLES } else { 0 };
        let errors = (0..count).map(|_| resample()).collect();
        Bootstrap { criteria, points: criteria.points(results), errors }
    }

    /// The rankings that luck could have given, had there been `times` as many runs.
    pub fn rankings(&self, confidence: Confidence, times: f64) -> Rankings {
        let scale = confidence.critical_value() / 1.96 / times.sqrt();
        let resampled = |errors: &ById<PlanId, PlanMeans>| {
            let resample = |(point, error): (&PlanMeans, &PlanMeans)| PlanMeans {
                cost: point.cost + scale * error.cost,
                benefit: point.benefit + scale * error.benefit,
                losses: [0, 1].map(|loss| point.losses[loss] + scale * error.losses[loss]),
                finished: point.finished + scale * error.finished,
                ..*point
            };
            Ranking::new(&self.criteria, self.points.iter().zip(errors).map(resample).collect())
        };
        let resampled = scale.is_finite().then(|| self.errors.iter().map(resampled).collect());
        Rankings { seen: Ranking::new(&self.criteria, self.points.clone()), resampled }
    }
}

/// The joint sampling error of some columns' means, as the Cholesky factor of their covariance.
struct JointError(Vec<Vec<f64>>);

impl JointError {
    /// A chance that never varied still has an error, where that could be over `negligible`.
    fn new(results: &Results, columns: &[ColumnId], negligible: f64) -> Self {
        let cells = results
            .plans()
            .flat_map(|plan| columns.iter().map(move |&column| Cell { plan, column }));
        let cells: Vec<Cell> = cells.collect();
        let bound = results.confidence.around_chance(0.0).high;
        let unseen = |&cell: &Cell| {
            let never_varied = results.is_chance(cell.column) && results.of(cell).sd == 0.0;
            (never_varied && bound > negligible)
                .then(|| ResultBounds::of(results, cell))
                .filter(|bounds| !bounds.is_fixed)
        };
        let unseen: Vec<Option<ResultBounds>> = cells.iter().map(unseen).collect();
        JointError(cholesky(cells.len(), |a, b| match (unseen[a], unseen[b]) {
            // Each may be anywhere up to the bound, so their gap may be as large as it is.
            (Some(x), Some(y)) if a == b || x.moves_with(y) => (bound / 1.96).powi(2) / 2.0,
            _ => results.covariance(cells[a], cells[b]),
        }))
    }

    fn draw(&self, generator: &mut Xoshiro256PlusPlus) -> Vec<f64> {
        // A mean with no error of its own gives its draw no weight.
        let draw = |row: &Vec<f64>| {
            let bits = [generator.next_u64(), generator.next_u64()];
            if row.last() == Some(&0.0) { 0.0 } else { normal(bits) }
        };
        let draws: Vec<f64> = self.0.iter().map(draw).collect();
        let mixed = |row: &Vec<f64>| row.iter().zip(&draws).map(|(a, b)| a * b).sum::<f64>();
        self.0.iter().map(mixed).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Rankings {
    pub seen: Ranking,
    /// None after a single run, which says nothing of its own noise.
    resampled: Option<Vec<Ranking>>,
}

impl Rankings {
    /// Whether the answer to a question about the ranking is safe from luck.
    pub fn agree_on<T: PartialEq>(&self, question: impl Fn(&Ranking) -> T) -> bool {
        let answer = question(&self.seen);
        self.resampled.as_ref().is_some_and(|resampled| {
            resampled.iter().filter(|ranking| question(ranking) != answer).count()
                <= DISSENT_ALLOWED
        })
    }

    pub fn is_sure_of(&self, plan: PlanId) -> bool {
        (self.seen.statuses.len() == 1 && self.resampled.is_none())
            || self.agree_on(|ranking| ranking.statuses[plan].name())
    }

    /// The best buy, and then each plan that ties with it or is best too often to be ruled out.
    pub fn contenders(&self, worth: f64) -> Vec<PlanId> {
        let Some(best) = self.seen.best(worth) else { return Vec::new() };
        let contends = |&plan: &PlanId| {
            let wins = |all: &Vec<Ranking>| all.iter().filter(|it| it.is_best(plan, worth)).count();
            self.seen.is_best(plan, worth)
                || self.resampled.as_ref().is_none_or(|all| wins(all) > DISSENT_ALLOWED)
        };
        let others = self.seen.statuses.keys().filter(|&plan| plan != best).filter(contends);
        [best].into_iter().chain(others).collect()
    }
}

/// A standard normal deviate, by Box and Muller's method.
fn normal(bits: [u64; 2]) -> f64 {
    let [size, turn] = bits.map(|word| ((word >> 11) + 1) as f64 / (1_u64 << 53) as f64);
    (-2.0 * size.ln()).sqrt() * (std::f64::consts::TAU * turn).cos()
}

/// The lower factor of a covariance matrix. Equal plans make it singular, and stay equal.
fn cholesky(size: usize, covariance: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for index in 0..size {
        let mut row = Vec::new();
        for (other, earlier) in rows.iter().enumerate() {
            let rest =
                covariance(index, other) - row.iter().zip(earlier).map(|(a, b)| a * b).sum::<f64>();
            row.push(if earlier[other] > 0.0 { rest / earlier[other] } else { 0.0 });
        }
        let rest = covariance(index, index) - row.iter().map(|weight| weight * weight).sum::<f64>();
        row.push(if rest > 1e-10 * covariance(index, index) { rest.sqrt() } else { 0.0 });
        rows.push(row);
    }
    rows
}
