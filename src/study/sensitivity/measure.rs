//! Plays the scenario with each guessed param at the two ends of its range.

use std::sync::Arc;

use crate::analysis::advice::standing::Standing;
use crate::analysis::ranking::frontier::Status;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::Interval;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::fraction::Fraction;
use crate::language::syntax::Word;
use crate::language::text::hint;
use crate::model::game::Param;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::merge::overrides::Override;
use crate::model::scenario::Scenario;
use crate::study::advice::{advise, rank};
use crate::study::play::{Progress, Wanted, each, play};

/// A param at one end of its range.
pub struct End {
    pub text: String,
    pub value: f64,
    pub standing: Standing,
}

pub struct Guess {
    pub name: String,
    pub ends: [End; 2],
    /// The most that it moves a cost or an effect, as a share of the largest such mean.
    pub swing: f64,
}

pub struct Sensitivity {
    pub base: Standing,
    /// The largest swing first.
    pub guesses: Vec<Guess>,
    /// Assumed params that have no range to move them over.
    pub without_range: Vec<String>,
}

pub fn sensitivity(
    scenario: Arc<Scenario>,
    named: &[Word],
    progress: &dyn Progress,
) -> Result<Sensitivity> {
    let game = &scenario.game;
    let public = || game.params.iter().filter(|param| !param.name.is_private());
    let find = |name: &Word| match public().find(|param| param.name.key == name.folded) {
        None => Err(name
            .complaint("is not a param")
            .help(hint(name.written(), public().map(|param| param.name.text())))),
        Some(param) if param.range.is_none() => Err(param
            .name
            .at
            .complaint("has no range")
            .help("add `range: low..high`, or use `respite sweep`")),
        Some(param) => Ok(param),
    };
    let chosen: Vec<&Param> = if named.is_empty() {
        public().filter(|param| param.assumed.is_some()).collect()
    } else {
        map_all(named, find)?
    };
    let ends: Vec<(&str, &(String, Fraction))> = chosen
        .iter()
        .flat_map(|param| param.range.iter().flatten().map(|end| (param.name.text(), end)))
        .collect();
    if ends.is_empty() {
        return Err(Error::new("no param is `assumed` and has a `range`").help("mark a guess like `{ value: 3, range: 0..10, assumed: why }`, or name the params to move"));
    }
    let wanted = |scenario: Arc<Scenario>| {
        let scenario = Arc::new(scenario.without_searches());
        Wanted::advised(scenario.clone(), &scenario.intents, &[game.main_column()])
    };
    let moved = map_all(&ends, |(name, (text, value))| {
        let typed = if text.contains('%') { text.clone() } else { value.to_string() };
        let context = format!("with {name} = {text}");
        let moved = scenario
            .with(&[Override::new("its range", name, &typed)])
            .map_err(|error| error.note(&context))?;
        Ok(Wanted { context: Some(context), ..wanted(Arc::new(moved)) })
    })?;
    let all: Vec<Wanted> = [wanted(scenario.clone())].into_iter().chain(moved).collect();
    let cells: Vec<Cell> = scenario
        .plans
        .keys()
        .flat_map(|plan| all[0].columns.iter().map(move |&column| Cell { plan, column }))
        .collect();
    let across: Vec<_> = (1..all.len())
        .flat_map(|other| cells.iter().map(move |&cell| (cell, other, cell)))
        .collect();
    progress.expect(scenario.runs.saturating_mul((all.len() * scenario.plans.len()) as u64));
    let mut results = play(all, &across, scenario.runs, progress)?;
    let base = advise(results.remove(0), progress)?;
    let ranked = each(results, |results| rank(results, progress))?;
    let mut played = ends.iter().zip(ranked).map(|((name, (text, value)), standing)| {
        (name, End { text: text.clone(), value: value.real(), standing })
    });
    let mut guesses = Vec::new();
    while let (Some((name, low)), Some((_, high))) = (played.next(), played.next()) {
        let swing = [&low, &high].map(|end| swing(&base.results, &end.standing.results));
        guesses.push(Guess {
            name: (*name).to_owned(),
            ends: [low, high],
            swing: swing[0].max(swing[1]),
        });
    }
    guesses.sort_by(|a, b| b.swing.total_cmp(&a.swing));
    let without_range = chosen
        .iter()
        .filter(|param| param.range.is_none())
        .map(|param| param.name.text().to_owned())
        .collect();
    Ok(Sensitivity { base, guesses, without_range })
}

fn swing(base: &Results, moved: &Results) -> f64 {
    let of_column = |column: ColumnId| {
        let scale = base
            .plans()
            .map(|plan| base.mean(plan, column).abs())
            .fold(f64::MIN_POSITIVE, f64::max);
        base.plans()
            .map(|plan| (moved.mean(plan, column) - base.mean(plan, column)).abs() / scale)
            .fold(0.0, f64::max)
    };
    base.scenario.game.compared_columns().into_iter().map(of_column).fold(0.0, f64::max)
}

impl Sensitivity {
    pub fn difference(&self, end: &End, cell: Cell) -> Interval {
        let base = &self.base.results;
        end.standing.results.difference(cell, base, cell).interval(base.confidence)
    }

    /// The plan whose mean a guess moves most.
    pub fn most_moved(&self, guess: &Guess, column: ColumnId) -> Cell {
        let size = |plan| {
            let sizes = guess.ends.iter().map(|end| self.difference(end, Cell { plan, column }));
            sizes.map(|size| size.value.abs()).fold(0.0, f64::max)
        };
        Cell { plan: self.base.results.scenario.plan_with_most(size), column }
    }

    /// Each plan that joins (true) or leaves the frontier, and whether that is beyond luck.
    pub fn frontier_moves(&self, end: &End) -> Vec<(PlanId, bool, bool)> {
        let is_on = |standing: &Standing, plan| standing.status(plan) == Some(Status::Frontier);
        let (base, moved) = (&self.base, &end.standing);
        let is_sure = |plan| !base.doubtful.contains(&plan) && !moved.doubtful.contains(&plan);
        let plans = base.results.plans().filter(|&plan| is_on(base, plan) != is_on(moved, plan));
        plans.map(|plan| (plan, is_on(moved, plan), is_sure(plan))).collect()
    }
}
