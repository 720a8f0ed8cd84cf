//! The exact optimum for `--exact`: what a player who sees the whole state can achieve, by backward
//! induction. No plan can beat it, so it shows how much the search may have missed.

use std::sync::{Mutex, PoisonError};

use super::evaluator::Evaluator;
use super::menu::Restriction;
use super::objective::Risks;
use crate::analysis::judging::goal::Goal;
use crate::compile::{Detail, compile};
use crate::engine::exact::TooLarge;
use crate::engine::exact::decisions::{DecisionGraph, Limits, Problem};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::grouped;
use crate::study::play::{most_varied, roll_too_large};

const ADVICE: &str = "leave out `--exact`, or solve fewer members, days or choices";

/// The share of a whole search that a pass over the game is shown as.
const PASS_SHARE: f64 = 0.5;

pub struct ExactSolver {
    decisions: DecisionGraph,
    /// The mean results of all that has been solved, since a pass over a long game is slow.
    known: Mutex<Vec<(Asked, Option<Vec<f64>>)>>,
}

/// One problem to solve: a goal, as weights on the program's outputs, under any restriction.
#[derive(PartialEq)]
struct Asked {
    weights: Vec<f64>,
    restriction: Option<Restriction>,
}

#[derive(Clone, Copy, Debug)]
pub struct Solved {
    pub loss: f64,
    /// Whether the optimum happens to keep to the limits on risk, which the solver ignores. The
    /// solver ignores a `--want` too, so this is always false if there is one.
    pub is_within_bounds: bool,
}

impl ExactSolver {
    pub fn new(evaluator: &Evaluator) -> Result<Self> {
        Self::within(evaluator, Limits::USUAL)
    }

    fn within(evaluator: &Evaluator, mut limits: Limits) -> Result<Self> {
        let goal = evaluator.question.any_goal().column(&evaluator.scenario.game);
        let name = &evaluator.scenario.game.metric_of(goal).name.at;
        evaluator.scenario.game.check_not_ratio(goal, name, "be the goal of `--exact`")?;
        let program = compile(&evaluator.blind, &evaluator.columns, Detail::Results)?;
        // With this many ways to pick, a refusal is likely, so build only enough to explain it.
        if evaluator.menu.combinations(&evaluator.scenario.game) > limits.free_edges as u64 {
            limits.free_edges /= 20;
            limits.day_edges /= 20;
        }
        let report = pass(evaluator, "Listing every situation");
        let decisions = DecisionGraph::new(program, evaluator.menu.0.clone(), limits, &report)
            .map_err(|cause| refused(evaluator, cause))?;
        Ok(ExactSolver { decisions, known: Mutex::default() })
    }

    /// Solves each goal in one pass, unrestricted and under each restriction, for `solve` to look
    /// up.
    pub fn prepare(&self, evaluator: &Evaluator, goals: &[Goal], restrictions: &[Restriction]) {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let mut new = Vec::new();
        for &goal in goals {
            let all = [None].into_iter().chain(restrictions.iter().copied().map(Some));
            for asked in all.filter_map(|restriction| Asked::new(evaluator, goal, restriction)) {
                if !new.contains(&asked) && known.iter().all(|(old, _)| *old != asked) {
                    new.push(asked);
                }
            }
        }
        if !new.is_empty() {
            let problems: Vec<_> = new.iter().map(Asked::problem).collect();
            let solutions = self.decisions.solve(&problems, &pass(evaluator, "Solving exactly"));
            known.extend(new.into_iter().zip(solutions));
        }
    }

    /// None if the rules can fail under every strategy, or if [`Asked::new`] refuses the problem.
    pub fn solve(
        &self,
        evaluator: &Evaluator,
        goal: Goal,
        limits: Risks,
        restriction: Option<Restriction>,
    ) -> Option<Solved> {
        let asked = Asked::new(evaluator, goal, restriction)?;
        self.prepare(evaluator, &[goal], restriction.as_slice());
        let known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let means = known.iter().find(|(old, _)| *old == asked)?.1.as_ref()?;
        let risks = evaluator.risks(|column| means[evaluator.columns.place_of(column)]);
        Some(Solved {
            loss: asked.weights.iter().zip(means).map(|(weight, mean)| weight * mean).sum(),
            is_within_bounds: risks.violation(limits) == 0.0 && evaluator.question.wants.is_empty(),
        })
    }
}

impl Asked {
    /// None if the goal is no weighted sum, or if a forbidden option is forced.
    fn new(evaluator: &Evaluator, goal: Goal, restriction: Option<Restriction>) -> Option<Self> {
        if let Some(Restriction::Force(forced)) = restriction
            && let offers @ [_, ..] = evaluator.menu.of(forced.choice)
            && !offers.contains(&forced)
        {
            return None;
        }
        let weights = evaluator.weights(&goal.terms(&evaluator.scenario.game));
        Some(Asked { weights: evaluator.weights_of_readings(&weights)?, restriction })
    }

    fn problem(&self) -> Problem<'static> {
        let restriction = self.restriction;
        Problem {
            weights: self.weights.clone(),
            narrow: Box::new(move |member, choice, open| {
                restriction.iter().for_each(|it| it.narrow(member, choice, open))
            }),
        }
    }
}

/// Announces a pass over the game, and returns a callback that reports each share of it as done.
fn pass(evaluator: &Evaluator, stage: &str) -> impl Fn(f64) {
    evaluator.progress.stage(stage);
    evaluator.expect(PASS_SHARE);
    move |share| evaluator.advance((share * PASS_SHARE * evaluator.budget as f64) as u64)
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
    let ways = grouped(evaluator.menu.combinations(game));
    error.note(format!("each morning, the party has {ways} ways to pick")).help(ADVICE)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::compile::fixtures::scenario;
    use crate::study::search::question::{Aim, Request};

    /// Each day is a subgraph, and all checkpoints but two are thinned out.
    const CRAMPED: Limits = Limits { subgraph_edges: 0, bytes: 0, ..Limits::USUAL };

    /// Solitaire Pig, a turn a day. Each turn costs its number, up to `dearest`.
    fn pig(target: usize, days: usize, dearest: usize) -> String {
        format!(
            "rules:
  member:
    pot: {{ min: 0 }}
    banked: {{ min: 0, max: {target} }}
    over: {{ min: 0, max: 1 }}
    toll: {{ min: 0, max: {dearest} }}
    paid: 0
  choices: {{ move: {{ throw: {{}}, hold: {{}} }} }}
  rules:
    begin: toll += 1; paid += toll; over = 0
    turn:
      repeat: 51
      while: not over
      do:
        - decide move
        - if: move == hold or banked + pot >= {target}
          do: banked += pot; pot = 0; over = 1
          else:
            - let face = d6
            - {{ if: face == 1, do: pot = 0; over = 1, else: pot += face }}
  until: all(banked >= {target})
  metrics: {{ bill: paid }}
days: {days}
plans: {{ naive: {{ move: throw }} }}
"
        )
    }

    /// The least mean bill, by the textbook recurrence.
    fn least_bill(target: usize, days: usize, dearest: usize) -> f64 {
        let mut later = vec![0.0; target];
        for day in (1..=days).rev() {
            let turn = |banked: usize| {
                let mut by_pot = vec![0.0; target + 6];
                for pot in (0..target - banked).rev() {
                    let throw =
                        (later[banked] + by_pot[pot + 2..=pot + 6].iter().sum::<f64>()) / 6.0;
                    by_pot[pot] = f64::min(throw, later[banked + pot]);
                }
                day.min(dearest) as f64 + by_pot[0]
            };
            later = (0..target).map(turn).collect();
        }
        later[0]
    }

    fn evaluator(text: &str) -> Evaluator<'static> {
        let scenario = Arc::new(scenario(text).unwrap());
        let request = Request { aim: Some(Aim::Least("bill".into())), ..Request::default() };
        Evaluator::new(scenario.clone(), request.read(&scenario).unwrap(), &()).unwrap()
    }

    /// With no restriction, with the second option banned, and with it forced.
    fn losses(text: &str, limits: Limits) -> [f64; 3] {
        let evaluator = evaluator(text);
        let solver = ExactSolver::within(&evaluator, limits).unwrap();
        let (goal, second) = (evaluator.question.any_goal(), evaluator.menu.contested()[1]);
        let [ban, force] = [Restriction::Ban(second), Restriction::Force(second)];
        solver.prepare(&evaluator, &[goal], &[ban, force]);
        [None, Some(ban), Some(force)].map(|restriction| {
            solver.solve(&evaluator, goal, Risks::UNLIMITED, restriction).unwrap().loss
        })
    }

    #[test]
    fn pig_to_100_takes_the_published_number_of_turns() {
        let [least, ..] = losses(&pig(100, 100, 1), Limits::USUAL);
        assert!((least - 12.545).abs() < 1e-3, "{least}");
    }

    #[test]
    fn a_game_has_the_same_solution_in_one_subgraph_and_in_many() {
        // The days become alike at once, after a while, and never.
        for dearest in [1, 9, 30] {
            let text = pig(20, 23, dearest);
            let whole @ [least, never_holding, always_holding] = losses(&text, Limits::USUAL);
            assert!((least - least_bill(20, 23, dearest)).abs() < 1e-9, "{whole:?}");
            assert!(never_holding >= least, "{whole:?}");
            assert_eq!(always_holding, (1..=23).map(|day| dearest.min(day) as f64).sum::<f64>());
            assert_eq!(losses(&text, CRAMPED), whole);
            assert_eq!(losses(&text, Limits { subgraph_edges: 20_000, ..Limits::USUAL }), whole);
        }
    }

    /// Three nights, at an inn for 5, a barn for 1 or a farm for 3.
    fn beds(allowed: &str) -> String {
        format!(
            "rules:
  member: {{ night: 0, paid: 0 }}
  choices: {{ bed: {{ inn: {{ price: 5 }}, barn: {{ price: 1 }}, farm: {{ price: 3 }} }} }}
  allowed: {{ bed: {allowed} }}
  rules: {{ sleep: paid += bed.price; night += 1 }}
  metrics: {{ bill: paid }}
days: 3
plans: {{ plain: {{ bed: inn }} }}
"
        )
    }

    #[test]
    fn a_pick_is_free_where_the_forced_option_is_not_allowed() {
        let text = beds("night > 0 or bed.price > 1");
        assert_eq!(losses(&text, Limits::USUAL), [5.0, 9.0, 5.0]);
    }

    #[test]
    fn with_nothing_left_the_pick_is_the_first_allowed_or_else_the_first() {
        // All are allowed, then only the barn, and then none.
        let text = beds("night == 0 or (night == 1 and bed.price == 1)");
        assert_eq!(losses(&text, CRAMPED), [7.0, 9.0, 7.0]);
    }

    #[test]
    fn only_the_size_of_a_day_can_have_a_game_refused() {
        let evaluator = evaluator(&pig(20, 100, 100));
        let within = |day_edges| {
            ExactSolver::within(&evaluator, Limits { free_edges: 1_000, day_edges, ..CRAMPED })
        };
        assert!(within(50_000).is_ok());
        assert!(within(500).is_err());
    }
}
