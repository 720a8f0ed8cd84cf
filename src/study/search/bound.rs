//! What the best of all strategies gives.

use super::arena::Arena;
use super::menu::Restriction;
use super::standard::Dangers;
use crate::analysis::judging::goal::Goal;
use crate::compile::{Detail, compile};
use crate::engine::exact::decisions::{Decisions, MOST_EDGES, TooLarge};
use crate::language::diagnostic::{Error, Result};
use crate::language::stack::with_room;
use crate::language::text::{grouped, listing};
use crate::study::play::most_varied;

const SAMPLE: &str = "leave out `--exact`, or solve fewer members, days or choices";

pub struct Bound(Decisions);

#[derive(Clone, Copy, Debug)]
pub struct Solved {
    pub loss: f64,
    /// Its player is bound by no limit or condition. This says whether they kept to them even so.
    pub is_within_bounds: bool,
}

impl Bound {
    pub fn new(arena: &Arena) -> Result<Self> {
        let goal = arena.question.any_goal().column(&arena.scenario.game);
        let name = &arena.scenario.game.metric_of(goal).name.at;
        arena.scenario.game.check_not_ratio(goal, name, "be the goal of `--exact`")?;
        let program = compile(&arena.blind, &arena.columns, Detail::Results)?;
        // Where one morning's picks are too many, only enough is laid out to say what varies.
        let is_hopeless = arena.menu.ways_for(&arena.scenario.game) > MOST_EDGES as u64;
        let most_edges = if is_hopeless { MOST_EDGES / 20 } else { MOST_EDGES };
        let decisions = with_room(|| Decisions::new(&program, arena.menu.0.clone(), most_edges));
        decisions.map(Bound).map_err(|cause| refused(arena, cause))
    }

    /// None if the rules can fail under every strategy.
    pub fn solve(
        &self,
        arena: &Arena,
        goal: Goal,
        limits: Dangers,
        restriction: Option<Restriction>,
    ) -> Option<Solved> {
        let weights =
            arena.weights_of_readings(&arena.weights(&goal.terms(&arena.scenario.game)))?;
        let means =
            self.0.solve(&weights, |offer| restriction.is_none_or(|it| it.allows(offer)))?;
        let dangers = arena.dangers(|column| means[arena.columns.place_of(column)]);
        Some(Solved {
            loss: weights.iter().zip(&means).map(|(by, mean)| by * mean).sum(),
            is_within_bounds: dangers.excess(limits) == 0.0 && arena.question.wants.is_empty(),
        })
    }
}

fn refused(arena: &Arena, cause: TooLarge) -> Error {
    let game = &arena.scenario.game;
    let (when, named) = match cause {
        TooLarge::Roll(site) => {
            return site
                .at
                .error("this roll has too many results to work out exactly")
                .help(SAMPLE);
        }
        TooLarge::States { when, varying } => (when, most_varied(game, varying)),
    };
    let mut error = Error::new(format!(
        "best play is too large to solve exactly: by {} there are too many states",
        game.name_of(when)
    ));
    if !named.is_empty() {
        error = error.note(format!("the values that vary most are {}", listing(&named)));
    }
    error.note(format!("each member has {} ways to pick", grouped(arena.menu.ways()))).help(SAMPLE)
}
