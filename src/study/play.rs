//! Compiles scenarios and plays them together on the same dice.

use std::sync::Arc;

use rayon::prelude::*;

use crate::analysis::results::{Cell, Results};
use crate::compile::program::Doing;
use crate::compile::{Detail, compile};
use crate::engine::Failure;
use crate::engine::lanes::{Batch, Level, Playable, Scratch};
use crate::engine::readout::Readout;
use crate::engine::sample::{Request, Series, sample};
use crate::language::diagnostic::{Error, Result};
use crate::language::intent::Statistic;
use crate::language::text::grouped;
use crate::model::game::Game;
use crate::model::plan::Plan;
use crate::model::scenario::{Intent, Scenario};

/// Follows long work, counted in trajectories.
pub trait Progress: Sync {
    fn expect(&self, _trajectories: u64) {}
    fn advance(&self, _trajectories: u64) {}
}

impl Progress for () {}

/// A scenario, and what is wanted of it.
pub struct Entry {
    pub scenario: Arc<Scenario>,
    /// Rising.
    pub columns: Vec<usize>,
    /// The cells whose covariance is wanted.
    pub pairs: Vec<(Cell, Cell)>,
    /// Added to any error, to say which of several scenarios it is in.
    pub context: Option<String>,
}

impl Entry {
    /// Every column, and each plan paired with the first.
    pub fn whole(scenario: Arc<Scenario>) -> Self {
        let columns: Vec<usize> = (0..scenario.game.columns.len()).collect();
        let mut entry = Self::judged(scenario.clone(), &scenario.intents, &columns);
        let cells = (1..scenario.plans.len())
            .flat_map(|plan| columns.iter().map(move |&column| Cell { plan, column }));
        entry.pairs.extend(cells.map(|cell| (Cell { plan: 0, ..cell }, cell)));
        entry
    }

    /// Enough for the frontier and for `intents`, and the `extra` columns.
    pub fn judged(scenario: Arc<Scenario>, intents: &[Intent], extra: &[usize]) -> Self {
        let mut columns = [scenario.game.headline_columns().as_slice(), extra].concat();
        let compared =
            scenario.game.compare.iter().flat_map(|compare| [compare.cost, compare.effect]);
        let mut groups = vec![
            compared
                .flat_map(|column| (0..scenario.plans.len()).map(move |plan| Cell { plan, column }))
                .collect::<Vec<_>>(),
        ];
        for claim in intents.iter().flat_map(|intent| intent.claim.leaves()) {
            columns.extend(claim.measures().iter().map(|measure| measure.column));
            let means =
                claim.measures().into_iter().filter(|measure| measure.statistic == Statistic::Mean);
            groups.push(
                means.map(|measure| Cell { plan: measure.plan, column: measure.column }).collect(),
            );
        }
        columns.sort_unstable();
        columns.dedup();
        let pairs = groups.iter().flat_map(|group| {
            group
                .iter()
                .enumerate()
                .flat_map(|(index, &a)| group[..index].iter().map(move |&b| (a, b)))
        });
        Entry { pairs: pairs.collect(), scenario, columns, context: None }
    }

    pub fn explained(&self, error: Error) -> Error {
        self.context.iter().fold(error, Error::note)
    }
}

/// Plays each entry's plans. `across` pairs cells of the first entry with cells of later ones.
pub fn play(
    entries: &[Entry],
    across: &[(Cell, usize, Cell)],
    runs: u64,
    progress: &dyn Progress,
) -> Result<Vec<Results>> {
    let plans: Vec<(&Entry, &Plan)> = entries
        .iter()
        .flat_map(|entry| entry.scenario.plans.iter().map(move |plan| (entry, plan)))
        .collect();
    let ready = |(entry, plan): &(&Entry, &Plan)| {
        compile(plan, &entry.columns, Detail::Results)
            .map(Playable::new)
            .map_err(|error| entry.explained(error))
    };
    let programs = in_order(plans.par_iter().map(ready))?;
    let firsts: Vec<usize> = entries
        .iter()
        .scan(0, |next, entry| Some(std::mem::replace(next, *next + entry.scenario.plans.len())))
        .collect();
    let series = |entry: usize, cell: Cell| Series {
        program: firsts[entry] + cell.plan,
        reading: entries[entry].columns.partition_point(|&column| column < cell.column),
    };
    let within = entries.iter().enumerate().flat_map(|(index, entry)| {
        entry.pairs.iter().map(move |&(a, b)| (series(index, a), series(index, b)))
    });
    let pairs = within
        .chain(across.iter().map(|&(a, entry, b)| (series(0, a), series(entry, b))))
        .collect();
    let seed = entries.last().map_or(1, |entry| entry.scenario.seed);
    let tally = sample(&Request {
        programs: &programs,
        pairs,
        runs,
        seed,
        progress: &|played| progress.advance(played),
    });
    let tally = Arc::new(tally.map_err(|(program, failure)| {
        plans[program].0.explained(failed(plans[program].1, &failure))
    })?);
    let results = |(entry, first): (&Entry, usize)| {
        Results::sampled(entry.scenario.clone(), entry.columns.clone(), tally.clone(), first)
    };
    Ok(entries.iter().zip(firsts).map(results).collect())
}

pub fn play_one(entry: Entry, runs: u64, progress: &dyn Progress) -> Result<Results> {
    play(&[entry], &[], runs, progress).map(|mut results| results.remove(0))
}

/// Collects parallel work, failing with the first error in order and not the first in time.
pub fn in_order<T: Send>(work: impl IndexedParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    work.collect::<Vec<_>>().into_iter().collect()
}

/// One plan's trajectories in order, a batch at a time.
pub struct Stream<'a> {
    plan: &'a Plan,
    playable: Playable,
    scratch: Scratch,
    seed: u64,
    left: std::ops::Range<u64>,
}

impl<'a> Stream<'a> {
    pub fn new(plan: &'a Plan, columns: &[usize], seed: u64, runs: u64) -> Result<Self> {
        let playable = Playable::new(compile(plan, columns, Detail::Results)?);
        Ok(Stream { plan, playable, scratch: Scratch::new(Level::new()), seed, left: 0..runs })
    }
}

impl Iterator for Stream<'_> {
    /// The batch's first trajectory, and its columns.
    type Item = Result<(u64, Vec<Vec<i32>>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let (first, count) = (self.left.start, (self.left.end - self.left.start).min(8_192));
        self.left.start += count;
        let mut columns = vec![Readout::default(); self.playable.program.code.readings.len()];
        let played = (count > 0).then(|| {
            self.playable.play(
                &Batch::new(self.seed, first, count as usize),
                &mut self.scratch,
                &mut columns,
            )
        })?;
        let columns = columns.iter().map(Readout::to_vec).collect();
        Some(played.map(|()| (first, columns)).map_err(|failure| failed(self.plan, &failure)))
    }
}

pub fn part_name(game: &Game, doing: Doing) -> String {
    match doing {
        Doing::Start(value) => format!("the start of `{}`", game.value(value).name.text()),
        Doing::Setup(rule) => format!("the setup rule `{}`", game.setup[rule].name.text()),
        Doing::Rule(rule) => format!("the rule `{}`", game.rules[rule].name.text()),
        Doing::Metric(metric) => format!("the metric `{}`", game.metrics[metric].name.text()),
        Doing::Plan => "the plan's condition".to_owned(),
        Doing::Until => "`until`".to_owned(),
    }
}

/// Names the rule, the day and the trajectory.
pub fn failed(plan: &Plan, failure: &Failure) -> Error {
    let (game, name) = (&plan.game, plan.name.written());
    let (message, advice) = failure.fault.explain(failure.number);
    let error = failure.site.as_ref().map_or_else(
        || Error::new(&message),
        |site| site.at.error(format!("in {}, {message}", part_name(game, site.doing))),
    );
    let member = failure
        .site
        .as_ref()
        .and_then(|site| site.member)
        .map_or(String::new(), |member| format!(" for {},", game.member_name(Some(member))));
    let when = format!("it happens{member} on {} {}", game.day_name, failure.day);
    match failure.trajectory.map(|index| index + 1) {
        Some(run) => error
            .note(format!("{when} of trajectory {}, in the plan `{name}`", grouped(run)))
            .help(advice)
            .note(format!("to watch it, use `respite trace` with `--plan \"{name}\" --run {run}`")),
        None => error.note(format!("{when}, in the plan `{name}`")).help(advice),
    }
}
