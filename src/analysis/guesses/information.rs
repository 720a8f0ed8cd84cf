//! The expected value of partial perfect information: how much less regret there would be, on
//! average, if one guess were known before a plan was chosen.
//!
//! Choosing the best plan for each bin of the guess flatters it, since that also fits the noise.
//! Choosing on some worlds and scoring on the others errs the other way. The truth lies between.

use super::Binned;
use crate::analysis::stats::interval::{Confidence, Interval};

/// Worlds are held out a block at a time, since each block of a Halton sequence is evenly spread.
const FOLDS: usize = 8;

/// For each world, the regret of each plan that could be chosen.
pub type Regrets = [Vec<Interval>];

#[derive(Clone, Copy, Debug)]
pub struct Knowledge {
    pub value: Interval,
    /// Whether it is over 0 beyond luck.
    pub is_real: bool,
}

impl Knowledge {
    pub fn worthless() -> Self {
        Knowledge { value: Interval::exactly(0.0), is_real: false }
    }
}

/// The place of the plan with the least regret over all worlds.
pub fn best_on_average(regrets: &Regrets) -> usize {
    let total = |plan: usize| regrets.iter().map(|world| world[plan].value).sum::<f64>();
    (0..regrets[0].len()).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0)
}

pub fn value_of_knowing(guess: &Binned, regrets: &Regrets) -> Knowledge {
    let (worlds, plans, usual) = (regrets.len(), regrets[0].len(), best_on_average(regrets));
    let gain = |world: usize, plan: usize| regrets[world][usual].value - regrets[world][plan].value;
    let fold_of = |world: usize| world * FOLDS / worlds;
    // The plan to choose in each bin, from all the worlds but those of one fold.
    let policy = |held_out: usize| -> Vec<usize> {
        let mut totals = vec![vec![0.0; plans]; guess.tops.len()];
        for world in (0..worlds).filter(|&world| fold_of(world) != held_out) {
            (0..plans).for_each(|plan| totals[guess.bins[world]][plan] += gain(world, plan));
        }
        let best = |totals: &Vec<f64>| {
            (0..plans)
                .fold(usual, |best, plan| if totals[plan] > totals[best] { plan } else { best })
        };
        totals.iter().map(best).collect()
    };
    let policies: Vec<Vec<usize>> = (0..=FOLDS).map(policy).collect();
    let chosen = |world: usize, held_out: usize| policies[held_out][guess.bins[world]];
    let fitted = mean((0..worlds).map(|world| gain(world, chosen(world, FOLDS))));
    let tested = mean((0..worlds).map(|world| gain(world, chosen(world, fold_of(world)))));
    // Where a bin's choice is a close one, another plan may truly gain more there.
    let overlooked = |(bin, &own): (usize, &usize)| {
        let within = || (0..worlds).filter(move |&world| guess.bins[world] == bin);
        let lead = |plan| mean(within().map(|world| gain(world, plan) - gain(world, own)));
        let most = (0..plans).map(lead).map(|it| it.value + it.margin() / 2.0);
        most.filter(|it| it.is_finite()).fold(0.0, f64::max) * within().count() as f64
            / worlds as f64
    };
    let overlooked: f64 = policies[FOLDS].iter().enumerate().map(overlooked).sum();
    // The worlds share their dice, so that error does not average out. Nor can it make a guess matter.
    let of_dice = |world: usize| match chosen(world, FOLDS) {
        plan if plan == usual => 0.0,
        plan => regrets[world][plan].margin() + regrets[world][usual].margin(),
    };
    let of_dice = mean((0..worlds).map(of_dice)).value;
    let value = f64::midpoint(fitted.value, tested.value).max(0.0);
    let low = (tested.low - of_dice).max(0.0).min(value);
    let high = (fitted.high + overlooked + of_dice).max(value);
    Knowledge { value: Interval { value, low, high }, is_real: tested.low > 0.0 }
}

fn mean(all: impl Iterator<Item = f64> + Clone) -> Interval {
    let count = all.clone().count() as f64;
    let mean = all.clone().sum::<f64>() / count;
    let variance = all.map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    Confidence::new(Some(count as u64), 1).around(mean, variance / count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::key::Key;

    /// The second plan is better by `a - 3 + 2 * (b - 4)`, and `c` does nothing.
    fn knowledge(seed: u64) -> [Knowledge; 3] {
        let level = |world: u32, guess| {
            (Key::ROOT.with(seed).with(guess).with(world.into()).0 >> 32) as u32 % 9
        };
        let regrets = (0..1_024).map(|world| {
            let lead = f64::from(level(world, 0) + 2 * level(world, 1)) - 11.0;
            vec![Interval::exactly(lead.max(0.0)), Interval::exactly((-lead).max(0.0))]
        });
        let regrets = Vec::from_iter(regrets);
        [0, 1, 2].map(|guess| {
            value_of_knowing(&Binned::new((0..1_024).map(|it| level(it, guess)), 8), &regrets)
        })
    }

    #[test]
    fn the_margin_holds_the_true_value_and_an_idle_guess_is_not_named() {
        let (all, truths) = (Vec::from_iter((0..60).map(knowledge)), [6.0 / 9.0, 16.0 / 9.0, 0.0]);
        for (guess, truth) in truths.into_iter().enumerate() {
            let count =
                |test: &dyn Fn(Knowledge) -> bool| all.iter().filter(|it| test(it[guess])).count();
            assert!(count(&|it| (it.value.low..=it.value.high).contains(&truth)) >= 55, "{guess}");
            assert!(count(&|it| it.is_real == (truth > 0.0)) >= 58, "{guess}");
        }
    }
}
