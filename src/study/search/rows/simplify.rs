//! Simplifies a strategy for people to read: removes rows and tests, and rounds thresholds,
//! wherever that costs nothing measurable.

use super::hill_climb::Advantage;
use super::mutation::invert;
use crate::analysis::audit::ledger::Uptake;
use crate::language::arithmetic::Comparison;
use crate::model::game::ids::OptionId;
use crate::model::game::strategy::{Against, Row, Strategy, Test};
use crate::study::play::ledger_of;
use crate::study::search::evaluator::{Evaluator, Played};
use crate::study::search::objective::{Candidate, Objective};

/// A loss under this many standard errors cannot be measured.
const MEASURABLE: f64 = 2.0;

pub fn simplified(
    evaluator: &Evaluator,
    objective: &Objective,
    mut candidate: Candidate,
) -> Candidate {
    while let Some(simpler) =
        best_costless(evaluator, objective, &candidate, simplifications(evaluator, &candidate))
    {
        candidate = simpler;
    }
    // Each swap removes an option that is never played, so this many are enough.
    for _ in 0..candidate.strategy.offers().count() {
        let swaps = as_played(evaluator, &candidate.strategy);
        let Some(swapped) = best_costless(evaluator, objective, &candidate, swaps) else { break };
        candidate = swapped;
    }
    Candidate { is_simplified: true, ..candidate }
}

/// The most promising alternative that costs nothing measurable, net of its credit for being
/// simpler. Two short, lenient trials weed and order them. The first to pass in full is taken.
fn best_costless(
    evaluator: &Evaluator,
    objective: &Objective,
    incumbent: &Candidate,
    mut alternatives: Vec<Strategy>,
) -> Option<Candidate> {
    let play = |all: &[&Strategy], runs| evaluator.play(all, 0..runs, &objective.weights, &mut 0);
    for runs in [evaluator.runs / 64, evaluator.runs / 8] {
        let mut played =
            play(&alternatives.iter().chain([&incumbent.strategy]).collect::<Vec<_>>(), runs);
        let baseline = played.pop()??;
        let compared = |(own, strategy): (&Option<Played>, Strategy)| {
            Some((Advantage::of(objective, own.as_ref()?, &baseline, incumbent), strategy))
        };
        let mut hopeful: Vec<_> = played.iter().zip(alternatives).filter_map(compared).collect();
        hopeful.retain(|(advantage, _)| advantage.gain >= -2.0 * MEASURABLE * advantage.error);
        hopeful.sort_by(|a, b| b.0.gain.total_cmp(&a.0.gain));
        alternatives = hopeful.into_iter().map(|(_, it)| it).collect();
    }
    let baseline = play(&[&incumbent.strategy], evaluator.runs).pop()??;
    alternatives.into_iter().find_map(|strategy| {
        let own = play(&[&strategy], evaluator.runs).pop()??;
        let advantage = Advantage::of(objective, &own, &baseline, incumbent);
        // Only a fall in complexity of 1 or more is worth a loss too small to measure.
        let allowed = if advantage.is_simpler { MEASURABLE * advantage.error } else { 0.0 };
        let is_costless = advantage.is_as_safe && advantage.gain >= -allowed;
        is_costless.then_some(Candidate { strategy, score: own.score, is_simplified: false })
    })
}

/// The valid, simpler strategies that are one edit away.
fn simplifications(evaluator: &Evaluator, candidate: &Candidate) -> Vec<Strategy> {
    let (strategy, mut all) = (&candidate.strategy, Vec::new());
    let mut add = |change: &dyn Fn(&mut Strategy)| {
        let mut changed = strategy.clone();
        change(&mut changed);
        all.push(changed.canonical());
    };
    for offer in strategy.last_row() {
        add(&|it| it.usual[offer.choice.0] = OptionId(0));
    }
    for (place, row) in strategy.rows.iter().enumerate() {
        add(&|it| drop(it.rows.remove(place)));
        add(&|it| it.rows[place].who = None);
        add(&|it| it.rows[place] = Row { picks: row.picks.clone(), ..Row::default() });
        add(&|it| _ = invert(it, place));
        for pick in 0..row.picks.len() {
            add(&|it| _ = it.rows[place].picks.remove(pick));
        }
        for other in (0..strategy.rows.len()).filter(|&other| other != place) {
            add(&|it| {
                it.rows[place].picks.clear();
                row.picks.iter().for_each(|&pick| it.rows[other].set(pick));
            });
        }
        for (index, &test) in row.tests.iter().enumerate() {
            add(&|it| _ = it.rows[place].tests.remove(index));
            for rounder in roundings(evaluator, test) {
                add(&|it| it.rows[place].tests[index] = rounder);
            }
        }
    }
    all.retain(|it| {
        evaluator.complexity(it) < candidate.score.complexity
            && evaluator.menu.covers(it)
            && evaluator.fits(it)
    });
    all.dedup();
    all
}

/// Tests of the same value against nearby round numbers. Money is rounded in its largest coin.
fn roundings(evaluator: &Evaluator, test: Test) -> Vec<Test> {
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    let Against::Number(number) = test.against else { return Vec::new() };
    let coin = i64::from(evaluator.complexity_model().coin_for(test.observable, number));
    let power = coin * 10_i64.pow((i64::from(number).abs() / coin).max(1).ilog10());
    let steps = [power, power / 2, power / 10, coin].into_iter().filter(|&step| step > 1);
    let multiples =
        steps.flat_map(|step| [0, 1].map(|up| (i64::from(number).div_euclid(step) + up) * step));
    let near = [-1, 0, 1].map(|by| i64::from(number) + by).into_iter().chain(multiples);
    let comparisons: &[Comparison] = match test.comparison {
        AtLeast | Greater => &[Greater, AtLeast, Equal],
        AtMost | Less => &[Less, AtMost, Equal],
        Equal | Unequal => &[Greater, AtLeast, Less, AtMost, Equal],
    };
    let numbers = near.filter_map(|it| i32::try_from(it).ok()).filter(|&it| it > i32::MIN);
    let test =
        move |comparison, number| Test { comparison, against: Against::Number(number), ..test };
    let with = |number| comparisons.iter().map(move |&comparison| test(comparison, number));
    numbers.flat_map(with).collect()
}

/// For each pick that the game's rules always replace with another option, the strategy that picks
/// instead the option that they impose most often, so that the plan says what really happens.
fn as_played(evaluator: &Evaluator, strategy: &Strategy) -> Vec<Strategy> {
    const RUNS: u64 = 1_024;
    let ledger =
        evaluator.plan(strategy).and_then(|plan| ledger_of(&evaluator.scenario, &plan, RUNS));
    let Ok(ledger) = ledger else { return Vec::new() };
    let written =
        strategy.rows.iter().flat_map(|row| row.picks.iter().copied()).chain(strategy.last_row());
    let swaps = written.filter_map(|offer| {
        let uptakes = &ledger.picks[offer.choice.0];
        let own = uptakes[offer.option.0];
        let instead = Uptake::stand_in(uptakes)
            .filter(|_| own.picked > 0.0 && own.overturned == own.picked)?;
        Some(strategy.replacing(offer, instead))
    });
    swaps.filter(|it| evaluator.menu.covers(it) && evaluator.fits(it)).collect()
}
