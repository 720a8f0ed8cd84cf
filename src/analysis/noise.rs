//! Whether luck could have changed a ranking: the plans are ranked again on means that are
//! shaken by as much as their sampling error, and together as their shared dice move them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::frontier::{Point, Ranking, Terms};
use super::interval::Confidence;
use super::results::{Cell, Results};
use crate::model::game::FINISHED_COLUMN;
use crate::model::game::ids::{ById, PlanId};

const SHAKES: usize = 400;
/// As with a 95% interval, one side may be crossed one time in forty.
const DISSENT_ALLOWED: usize = SHAKES / 40;

pub struct Noise {
    terms: Terms,
    points: ById<PlanId, Point>,
    /// For each shake, each plan's error.
    errors: Vec<ById<PlanId, Point>>,
}

impl Noise {
    pub fn new(results: &Results, terms: Terms) -> Self {
        let columns = [terms.compare.cost, terms.compare.effect];
        let cells: Vec<Cell> =
            results.plans().flat_map(|plan| columns.map(|column| Cell { plan, column })).collect();
        let factor = cholesky(cells.len(), |a, b| results.covariance(cells[a], cells[b]));
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        let error_of =
            |plan, column| results.covariance(Cell { plan, column }, Cell { plan, column }).sqrt();
        let mut shake = || {
            let draws: Vec<f64> = cells.iter().map(|_| normal(&mut generator)).collect();
            let error = |cell: usize| {
                factor[cell].iter().zip(&draws).map(|(weight, draw)| weight * draw).sum::<f64>()
            };
            let of_plan = |plan: PlanId| Point {
                cost: error(2 * plan.0),
                benefit: terms.sign * error(2 * plan.0 + 1),
                out: terms
                    .out_column
                    .map_or(0.0, |column| error_of(plan, column) * normal(&mut generator)),
                finished: error_of(plan, FINISHED_COLUMN) * normal(&mut generator),
            };
            results.plans().map(of_plan).collect()
        };
        let shakes = if results.runs().is_some() { SHAKES } else { 0 };
        Noise {
            terms,
            points: terms.points(results),
            errors: (0..shakes).map(|_| shake()).collect(),
        }
    }

    /// The rankings that luck could have given, had there been `times` as many runs.
    pub fn rankings(&self, confidence: Confidence, times: f64) -> Rankings {
        let scale = confidence.errors() / 1.96 / times.sqrt();
        let shaken = |errors: &ById<PlanId, Point>| {
            let shake = |(point, error): (&Point, &Point)| Point {
                cost: point.cost + scale * error.cost,
                benefit: point.benefit + scale * error.benefit,
                out: point.out + scale * error.out,
                finished: point.finished + scale * error.finished,
            };
            Ranking::new(&self.terms, self.points.iter().zip(errors).map(shake).collect())
        };
        let shaken = scale.is_finite().then(|| self.errors.iter().map(shaken).collect());
        Rankings { seen: Ranking::new(&self.terms, self.points.clone()), shaken }
    }
}

pub struct Rankings {
    pub seen: Ranking,
    /// None after a single run, which says nothing of its own noise.
    shaken: Option<Vec<Ranking>>,
}

impl Rankings {
    /// Whether the answer to a question about the ranking is safe from luck.
    pub fn agree_on<T: PartialEq>(&self, question: impl Fn(&Ranking) -> T) -> bool {
        let answer = question(&self.seen);
        self.shaken.as_ref().is_some_and(|shaken| {
            shaken.iter().filter(|ranking| question(ranking) != answer).count() <= DISSENT_ALLOWED
        })
    }

    pub fn is_sure_of(&self, plan: PlanId) -> bool {
        self.seen.statuses.len() == 1 || self.agree_on(|ranking| ranking.statuses[plan].name())
    }
}

/// By Box and Muller's method.
fn normal(generator: &mut Xoshiro256PlusPlus) -> f64 {
    let mut uniform = || ((generator.next_u64() >> 11) + 1) as f64 / (1_u64 << 53) as f64;
    (-2.0 * uniform().ln()).sqrt() * (std::f64::consts::TAU * uniform()).cos()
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
