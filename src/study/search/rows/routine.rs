//! Finds the best routine: a plan with no conditions, in which each member always does the same.

use crate::model::game::ids::{MemberId, Offer, OptionId};
use crate::model::game::strategy::{Members, Row, Strategy};
use crate::study::search::evaluator::Evaluator;
use crate::study::search::objective::{Candidate, Objective};
use crate::study::search::rng::SearchRng;

const RANDOM_STARTS: usize = 3;
const MOST_SWEEPS: usize = 12;
/// The trajectories that one sweep over all changes may play, as a multiple of a final score's.
const SWEEP_SCORES: u64 = 2;

/// For each choice, each member's option.
pub type Routine = Vec<Vec<OptionId>>;

/// Coordinate ascent, from `hint`, from the defaults and from random routines. None if the rules
/// fail under all of them.
pub fn best_routine(
    evaluator: &Evaluator,
    objective: &Objective,
    hint: Routine,
) -> Option<Candidate> {
    let (members, mut rng) =
        (evaluator.scenario.game.members.len(), SearchRng(evaluator.key.with_name("routine")));
    let plain: Routine =
        evaluator.plain().usual.iter().map(|&option| vec![option; members]).collect();
    let mut starts = vec![hint, plain.clone()];
    for _ in 0..RANDOM_STARTS {
        let drawn: Vec<Offer> =
            evaluator.menu.0.iter().filter_map(|offers| rng.choose(offers).copied()).collect();
        starts.push(
            drawn.into_iter().fold(plain.clone(), |routine, offer| changed(routine, (None, offer))),
        );
    }
    let optima =
        starts.into_iter().map(|start| strategy(evaluator, &ascend(evaluator, objective, start)));
    let candidates = evaluator.evaluate(optima.collect(), evaluator.runs);
    objective.best(&candidates).cloned()
}

/// An option for one member, or for all.
type Change = (Option<MemberId>, Offer);

fn changed(mut routine: Routine, (who, offer): Change) -> Routine {
    match who {
        Some(member) => routine[offer.choice.0][member.0] = offer.option,
        None => routine[offer.choice.0].fill(offer.option),
    }
    routine
}

/// Changes one pick or several at a time, for as long as that improves the routine.
fn ascend(evaluator: &Evaluator, objective: &Objective, mut routine: Routine) -> Routine {
    let changes_of = |offer: Offer| {
        let members = evaluator.members_apart(offer.choice).map(Some);
        members.chain([None]).map(move |who| (who, offer))
    };
    let changes: Vec<Change> =
        evaluator.menu.contested().into_iter().flat_map(changes_of).collect();
    let runs =
        (SWEEP_SCORES * evaluator.runs / changes.len().max(1) as u64).clamp(256, evaluator.runs);
    // Indices into `routines`, the best routine's first. The earlier wins a tie.
    let ranking = |routines: &[Routine]| -> Vec<usize> {
        let strategies: Vec<Strategy> = routines.iter().map(|it| strategy(evaluator, it)).collect();
        let candidates = evaluator.evaluate(strategies.clone(), runs);
        let place = |own: &&Candidate| strategies.iter().position(|it| *it == own.strategy);
        objective.ranked(&candidates).iter().filter_map(place).collect()
    };
    for _ in (0..MOST_SWEEPS).take_while(|_| !evaluator.progress.is_cancelled()) {
        let neighbours = changes.iter().map(|&change| changed(routine.clone(), change));
        let better = ranking(&[routine.clone()].into_iter().chain(neighbours).collect::<Vec<_>>());
        // Place 0 is the routine itself, so those ranked before it are improvements.
        let better = better.into_iter().take_while(|&place| place > 0);
        let better: Vec<Change> = better.map(|place| changes[place - 1]).collect();
        // The best 1, 2, 4, … changes are tried together. The best is made last, to win any clash.
        let together =
            |count: usize| better[..count].iter().rev().copied().fold(routine.clone(), changed);
        let counts = std::iter::successors(Some(1), |count| Some(2 * count))
            .take_while(|&count| count <= better.len());
        let combined: Vec<Routine> = counts.map(together).collect();
        let Some(&best) = ranking(&combined).first() else { break };
        routine = combined[best].clone();
    }
    routine
}

/// A routine as a strategy: each choice's commonest option is the usual one, and others get a row.
fn strategy(evaluator: &Evaluator, routine: &Routine) -> Strategy {
    let mut strategy = evaluator.plain();
    for offers in &evaluator.menu.0 {
        let takers = |offer: &Offer| {
            let members =
                routine[offer.choice.0].iter().enumerate().filter(|(_, own)| **own == offer.option);
            Members::of(members.map(|(member, _)| MemberId(member)))
        };
        let Some(usual) = offers.iter().rev().max_by_key(|offer| takers(offer).count()) else {
            continue;
        };
        strategy.usual[usual.choice.0] = usual.option;
        let others = offers.iter().filter(|&offer| offer != usual && takers(offer).count() > 0);
        strategy.rows.extend(others.map(|offer| Row {
            who: Some(takers(offer)),
            tests: Vec::new(),
            picks: vec![*offer],
        }));
    }
    strategy.canonical()
}
