//! The exact optimum for `--exact`: what a player who sees the whole state can achieve, by backward
//! induction. No plan can beat it, so it shows how much the search may have missed.

use super::evaluator::Evaluator;
use super::menu::Restriction;
use super::objective::Risks;
use crate::analysis::judging::goal::Goal;
use crate::compile::{Detail, compile};
use crate::engine::exact::decisions::{Decisions, MOST_EDGES, TooLarge};
use crate::language::diagnostic::{Error, Result};
use crate::language::stack::with_big_stack;
use crate::language::text::grouped;
use crate::study::play::{most_varied, roll_too_large};

const ADVICE: &str = "leave out `--exact`, or solve fewer members, days or choices";

pub struct ExactSolver(Decisions);

#[derive(Clone, Copy, Debug)]
pub struct Solved {
    pub loss: f64,
    /// The optimum ignores limits and conditions. This says whether it keeps to them anyway.
    pub is_within_bounds: bool,
}

impl ExactSolver {
    pub fn new(evaluator: &Evaluator) -> Result<Self> {
        let goal = evaluator.question.any_goal().column(&evaluator.scenario.game);
        let name = &evaluator.scenario.game.metric_of(goal).name.at;
        evaluator.scenario.game.check_not_ratio(goal, name, "be the goal of `--exact`")?;
        let program = compile(&evaluator.blind, &evaluator.columns, Detail::Results)?;
        // If one morning already has too many picks, build only enough to say what varies.
        let is_hopeless = evaluator.menu.ways_for(&evaluator.scenario.game) > MOST_EDGES as u64;
        let most_edges = if is_hopeless { MOST_EDGES / 20 } else { MOST_EDGES };
        let decisions =
            with_big_stack(|| Decisions::new(&program, evaluator.menu.0.clone(), most_edges));
        decisions.map(ExactSolver).map_err(|cause| refused(evaluator, cause))
    }

    /// None if the rules can fail under every strategy.
    pub fn solve(
        &self,
        evaluator: &Evaluator,
        goal: Goal,
        limits: Risks,
        restriction: Option<Restriction>,
    ) -> Option<Solved> {
        let weights = evaluator
            .weights_of_readings(&evaluator.weights(&goal.terms(&evaluator.scenario.game)))?;
        let means =
            self.0.solve(&weights, |offer| restriction.is_none_or(|it| it.allows(offer)))?;
        let risks = evaluator.risks(|column| means[evaluator.columns.place_of(column)]);
        Some(Solved {
            loss: weights.iter().zip(&means).map(|(by, mean)| by * mean).sum(),
            is_within_bounds: risks.violation(limits) == 0.0 && evaluator.question.wants.is_empty(),
        })
    }
}

fn refused(evaluator: &Evaluator, cause: TooLarge) -> Error {
    let game = &evaluator.scenario.game;
    let (when, varying) = match cause {
        TooLarge::Roll(site) => return roll_too_large(&site).help(ADVICE),
        TooLarge::States { when, varying } => (game.name_of(when), varying),
    };
    let message =
        format!("best play is too large to solve exactly: by {when} there are too many states");
    let error = most_varied(game, varying).into_iter().fold(Error::new(message), Error::note);
    error
        .note(format!("each member has {} ways to pick", grouped(evaluator.menu.ways())))
        .help(ADVICE)
}
