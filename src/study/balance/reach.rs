//! Refuses, before any long work, an intent that no knob can move.
//!
//! A compiled program holds only what its results depend on. So if it is the same at every list, the
//! knobs do not reach those results.

use std::sync::Arc;

use serde_json::Value;

use super::knob::{Knob, List};
use super::problem::Problem;
use crate::analysis::judging::judge::Judge;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::ReadColumns;
use crate::compile::key::{Key, fingerprint};
use crate::compile::{Detail, compile};
use crate::language::diagnostic::{Result, map_all};
use crate::language::text::listing;
use crate::model::game::plan::RANDOM;
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::{Wanted, play_one};

/// Enough to see that an intent plainly fails.
const RUNS: u64 = 16_384;
const SCATTERED: u64 = 48;
const MOST_NAMED: usize = 4;

pub fn check_reach(problem: &Problem) -> Result<()> {
    let counts = problem.knobs.iter().filter(|knob| knob.path.folded.starts_with("members."));
    if let Some(knob) =
        counts.filter(|_| problem.takes_a_search()).find(|it| it.path.folded.ends_with(".count"))
    {
        return Err(knob
            .path
            .complaint("cannot change while an intent is about best play")
            .help("put each size of party under `parties`"));
    }
    for demand in &problem.demands {
        let stuck = map_all(&demand.asked_of, |&asked| is_stuck(problem, asked))?;
        if stuck.iter().all(|&is_stuck| is_stuck) {
            let paths: Vec<&str> = problem.knobs.iter().map(|knob| knob.path.written()).collect();
            let varied = match paths.len() {
                1..=MOST_NAMED => listing(&paths),
                count => format!("the {count} values that may change"),
            };
            return Err(problem
                .intent(demand.asked_of[0])
                .at
                .error(format!("nothing that is varied can move `{}`", demand.text))
                .note(format!("what it measures does not depend on {varied}"))
                .help(
                    "add a `--vary` for something that it does depend on, or leave the intent out",
                ));
        }
    }
    Ok(())
}

/// Whether the knobs do not reach an intent, unless it may hold as it is.
fn is_stuck(problem: &Problem, asked @ (party, place): (usize, usize)) -> Result<bool> {
    let (scenario, intent) = (&problem.parties[party], problem.intent(asked));
    let today = programs(problem, scenario, intent)?;
    let moves = |list: List| {
        let there = problem.scenario_at(party, &list);
        !there.and_then(|it| programs(problem, &it, &it.intents[place])).is_ok_and(|it| it == today)
    };
    if samples(problem).any(moves) {
        return Ok(false);
    } else if intent.claim.takes_a_search() {
        return Ok(true);
    }
    let wanted = Wanted::judged(Arc::clone(scenario), std::slice::from_ref(intent), &[]);
    let results = play_one(wanted, RUNS.min(scenario.runs), &())?;
    Ok(Judge::new(&results, 1).judge(intent).verdict == Verdict::Fails)
}

/// All knobs at one end, each alone at either, and then scattered lists, since it may take several
/// knobs together to make a difference.
fn samples(problem: &Problem) -> impl Iterator<Item = List> {
    let knobs = &problem.knobs;
    let together = [knobs.iter().map(|knob| knob.last()).collect(), vec![0; knobs.len()]];
    let alone = knobs.iter().enumerate().flat_map(|(index, knob)| {
        [0, knob.last()].map(|place| {
            let mut list = problem.today();
            list[index] = place;
            list
        })
    });
    let scattered = (0..SCATTERED).map(|list| {
        let place = |(index, knob): (usize, &Knob)| {
            let bits = (Key::ROOT.with(list).with(index as u64).0 >> 32) as usize;
            if list % 4 == 0 { bits % knob.settings.len() } else { bits % 2 * knob.last() }
        };
        knobs.iter().enumerate().map(place).collect()
    });
    together.into_iter().chain(alone).chain(scattered)
}

/// A fingerprint of each program that an intent rests on. Random play stands for best play, since it
/// takes every option.
fn programs(problem: &Problem, scenario: &Scenario, intent: &Intent) -> Result<Vec<u64>> {
    let (game, claim) = (&scenario.game, &intent.claim);
    let mut columns: Vec<_> = claim.measures().iter().map(|measure| measure.column).collect();
    let is_named = |plan| claim.ranks_plans() || claim.measures().iter().any(|it| it.plan == plan);
    let named = scenario.plans.iter_enumerated().filter(|(plan, _)| is_named(*plan));
    let mut plans: Vec<_> = named.map(|(_, plan)| plan.clone()).collect();
    if claim.ranks_plans() {
        columns.extend(game.headline_columns());
    }
    if claim.takes_a_search() {
        let question = problem.search_of(scenario);
        let wanted = question.wants.iter().flat_map(|want| want.claim.measures());
        columns.extend(wanted.map(|measure| measure.column));
        columns.extend(question.any_goal().terms(game).into_iter().map(|(column, _)| column));
        columns.extend(question.risk_columns(game).into_iter().flatten());
        let choices = scenario.search.choices.iter().map(|choice| &game.choices[choice.0]);
        let picks: Value = choices.map(|choice| (choice.name.text(), RANDOM)).collect();
        plans.extend([scenario.read_plan(RANDOM, &picks)?, scenario.plans.raw[0].clone()]);
    }
    let columns = ReadColumns::new(game, columns);
    map_all(&plans, |plan| Ok(fingerprint(&compile(plan, &columns, Detail::Results)?.code)))
}
