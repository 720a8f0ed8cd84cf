//! Guesses every slack at any list from the lists that were tried: Gaussian-process regression.
//!
//! Its kernel has three parts. A linear one carries most of the weight, so an effect that is in
//! proportion to a price is known from one try. A Brownian one for each knob bends that line through
//! the values tried, and a weaker one over all knobs takes up how they act together.

/// The weights of the linear part and of the joint one, where a knob's own has 1. What an option is
/// worth to an expert is far less straight than what a typed plan spends.
const WEIGHTS: [[f64; 2]; 2] = [[300.0, 0.15], [10.0, 0.5]];
const CONSTANT: f64 = 100.0;
/// The variance of a slack that is measured by play alone, and of one that takes learning.
const NOISE: [f64; 2] = [1e-8, 4e-3];

pub struct Surrogate {
    points: Vec<Vec<f64>>,
    lengths: Vec<f64>,
    kernel: Kernel,
    /// For each point, its weight in each slack.
    weights: Vec<Vec<f64>>,
}

fn length(point: &[f64]) -> f64 {
    point.iter().map(|it| it * it).sum::<f64>().sqrt()
}

#[derive(Clone, Copy)]
struct Kernel {
    linear: f64,
    joint: f64,
}

impl Kernel {
    /// Each point comes with its length.
    fn between(self, (a, a_length): (&[f64], f64), (b, b_length): (&[f64], f64)) -> f64 {
        let (mut sum, mut apart) = (CONSTANT, 0.0);
        for (a, b) in a.iter().zip(b) {
            sum += self.linear * a * b + (a.abs() + b.abs() - (a - b).abs()) / 2.0;
            apart += (a - b) * (a - b);
        }
        sum + self.joint * (a_length + b_length - apart.sqrt()) / 2.0
    }
}

impl Surrogate {
    /// `slacks` has a row for each of `points`, and `are_learned` an entry for each column.
    pub fn fit(points: Vec<Vec<f64>>, slacks: &[Vec<f64>], are_learned: &[bool]) -> Self {
        let lengths: Vec<f64> = points.iter().map(|point| length(point)).collect();
        let [linear, joint] = WEIGHTS[usize::from(are_learned.contains(&true))];
        let kernel = Kernel { linear, joint };
        let at = |place: usize| (&points[place][..], lengths[place]);
        let mut weights = vec![vec![0.0; are_learned.len()]; points.len()];
        for is_learned in [false, true].into_iter().filter(|it| are_learned.contains(it)) {
            let noise = NOISE[usize::from(is_learned)];
            let factor = Cholesky::of(points.len(), &|row, column| {
                kernel.between(at(row), at(column)) + if row == column { noise } else { 0.0 }
            });
            for test in (0..are_learned.len()).filter(|&test| are_learned[test] == is_learned) {
                let solved = factor.solve(slacks.iter().map(|row| row[test]).collect());
                weights.iter_mut().zip(solved).for_each(|(row, weight)| row[test] = weight);
            }
        }
        Surrogate { points, lengths, kernel, weights }
    }

    pub fn slacks(&self, point: &[f64]) -> Vec<f64> {
        let (own, mut slacks) = ((point, length(point)), vec![0.0; self.weights[0].len()]);
        for ((other, &length), weights) in self.points.iter().zip(&self.lengths).zip(&self.weights)
        {
            let likeness = self.kernel.between(own, (other, length));
            slacks.iter_mut().zip(weights).for_each(|(slack, weight)| *slack += likeness * weight);
        }
        slacks
    }
}

/// The lower triangular factor of a symmetric, positive definite matrix. It is written out so that
/// its sums are taken in one order on every processor.
pub struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    pub fn of(size: usize, entry: &dyn Fn(usize, usize) -> f64) -> Self {
        let mut rows: Vec<Vec<f64>> = Vec::with_capacity(size);
        for row in 0..size {
            let mut own = Vec::with_capacity(row + 1);
            for (column, earlier) in rows.iter().enumerate() {
                own.push((entry(row, column) - dot(&own, earlier)) / earlier[column]);
            }
            own.push((entry(row, row) - dot(&own, &own)).max(1e-12).sqrt());
            rows.push(own);
        }
        Cholesky(rows)
    }

    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (place, row) in self.0.iter().enumerate() {
            values[place] = (values[place] - dot(&row[..place], &values)) / row[place];
        }
        for (place, row) in self.0.iter().enumerate().rev() {
            values[place] /= row[place];
            let (earlier, solved) = values.split_at_mut(place);
            earlier.iter_mut().zip(row).for_each(|(value, by)| *value -= by * solved[0]);
        }
        values
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(truth: fn(&[f64]) -> f64, points: &[[f64; 2]]) -> Surrogate {
        let slacks: Vec<_> = points.iter().map(|point| vec![truth(point)]).collect();
        Surrogate::fit(points.iter().map(|point| point.to_vec()).collect(), &slacks, &[false])
    }

    #[test]
    fn a_sum_of_straight_effects_is_known_from_the_ends_of_each_knob() {
        let truth = |it: &[f64]| 2.0 + 3.0 * it[0] - 5.0 * it[1];
        let surrogate = fitted(truth, &[[0.0, 0.0], [-0.5, 0.0], [0.5, 0.0], [0.0, 1.0]]);
        assert!((surrogate.slacks(&[0.3, 0.7])[0] - truth(&[0.3, 0.7])).abs() < 0.01);
    }

    #[test]
    fn it_passes_through_every_list_that_was_tried() {
        let truth = |it: &[f64]| (it[0] * it[1] * 9.0).min(1.0);
        let points = [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [0.5, 0.5], [0.2, 0.3], [0.21, 0.3]];
        let surrogate = fitted(truth, &points);
        assert!(points.iter().all(|it| (surrogate.slacks(it)[0] - truth(it)).abs() < 1e-5));
    }
}
