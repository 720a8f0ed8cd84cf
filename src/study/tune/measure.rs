//! Judges the intents at every point of a grid, playing more runs where the verdict is unclear.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::judge::{Findings, Judge};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Results;
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::fold;
use crate::model::prices::written;
use crate::model::scenario::{Intent, Scenario};
use crate::study::advice::advise;
use crate::study::grid::{Axis, Grid, number_of};
use crate::study::play::{Progress, Wanted, play_one, with_ledgers};
use crate::study::search::{Explorer, Question};

const FIRST_RUNS: u64 = 8_192;
/// Each look plays this many times the runs of the last.
const GROWTH: u64 = 4;
/// A search that starts from its neighbour's plans needs less work.
const POINT_EFFORT: f64 = 0.4;
/// Haybittle and Peto's rule: an early look must be 99.9% sure, so the last need not be widened.
const EARLY_CAUTION: usize = 50;

/// How the intents fared at one point.
#[derive(Clone, Default)]
pub struct Trial {
    /// One for each intent.
    pub verdicts: Vec<Verdict>,
    pub shortfall: f64,
    /// A verdict rests on some outcome not having come up yet, so more runs could change it.
    is_provisional: bool,
    pub runs: u64,
}

impl Trial {
    pub fn verdict(&self) -> Verdict {
        self.verdicts.iter().copied().min().unwrap_or(Verdict::Unclear)
    }
}

pub struct Tuning {
    pub grid: Grid,
    pub intents: Vec<Intent>,
    pub trials: Vec<Trial>,
    /// The working point nearest to today's values or, if none works, the nearest miss.
    pub chosen: usize,
    pub at_chosen: Standing,
}

pub fn tune(grid: Grid, intents: Vec<Intent>, progress: &dyn Progress) -> Result<Tuning> {
    let most = grid.scenario.runs;
    let run_counts: Vec<u64> = std::iter::successors(Some(FIRST_RUNS.min(most)), |&runs| {
        (runs < most).then(|| (runs * GROWTH).min(most))
    })
    .collect();
    let mut trials = vec![Trial::default(); grid.points().len()];
    // The size of the party may differ from point to point, and the columns with it.
    let intents_at = |scenario: &Scenario| map_all(&intents, |it| scenario.intent(&it.at));
    let judge = |results: &Results, findings: &Findings| -> Result<Vec<_>> {
        let is_early = results.runs() < Some(most);
        let judge = Judge::new(results, if is_early { EARLY_CAUTION } else { 1 }).wary(is_early);
        let judge = judge.with_findings(findings);
        Ok(intents_at(&results.scenario)?.iter().map(|intent| judge.judge(intent)).collect())
    };
    let ranks_plans = intents.iter().any(|intent| intent.claim.ranks_plans());
    let findings = search_each_point(&grid, &intents, progress)?;
    let digest = |point: usize, results: Results| {
        judge(&if ranks_plans { with_ledgers(results)? } else { results }, &findings[point])
    };
    let distances = distances_from_today(&grid);
    let is_list = grid.axes.last().is_some_and(|axis| axis.is_list);
    let try_at = |trials: &mut [Trial], points: Vec<usize>, runs| -> Result<()> {
        let wanted = |scenario: Arc<Scenario>| {
            Ok(Wanted::judged(scenario.clone(), &intents_at(&scenario)?, &[]))
        };
        for (judgements, point) in
            grid.play(&points, runs, progress, wanted, digest)?.iter().zip(points)
        {
            trials[point] = Trial {
                verdicts: judgements.iter().map(|judgement| judgement.verdict).collect(),
                shortfall: judgements.iter().map(|judgement| judgement.shortfall).sum(),
                is_provisional: judgements.iter().any(|it| it.covers_only_runs_played),
                runs,
            };
        }
        Ok(())
    };
    for &runs in &run_counts {
        let is_open = |it: &Trial| {
            it.verdict() == Verdict::Unclear
                || (it.verdict() == Verdict::Fails && it.is_provisional)
        };
        let open = grid.points().filter(|&point| is_open(&trials[point])).collect();
        try_at(&mut trials, open, runs)?;
    }
    // A few runs can miss a rare disaster, so every value that the answer names gets them all.
    let chosen = loop {
        let chosen = best_point(&trials, &distances);
        let working = stretches(&grid, &trials, Verdict::Holds).into_iter().flat_map(|stretch| {
            if is_list { stretch.collect() } else { vec![*stretch.start(), *stretch.end()] }
        });
        let named: BTreeSet<usize> =
            working.chain([chosen]).filter(|&point| trials[point].runs < most).collect();
        if named.is_empty() {
            break chosen;
        }
        try_at(&mut trials, named.into_iter().collect(), most)?;
    };
    let there = Scenario { intents: Vec::new(), ..grid.scenario_at(chosen)? };
    let own = intents_at(&there)?;
    let mut at_chosen =
        advise(play_one(Wanted::advised(there.into(), &own, &[]), trials[chosen].runs, &())?, &())?;
    at_chosen.judgements = judge(&at_chosen.results, &findings[chosen])?;
    Ok(Tuning { grid, intents, trials, chosen, at_chosen })
}

/// Options are judged at today's worths throughout, and each search goes on from the last one's plans.
fn search_each_point(
    grid: &Grid,
    intents: &[Intent],
    progress: &dyn Progress,
) -> Result<Vec<Findings>> {
    let question = Question::for_intents(&grid.scenario);
    if !intents.iter().any(|intent| intent.claim.takes_a_search()) {
        return Ok(vec![Findings::default(); grid.points().len()]);
    }
    let mut today = Explorer::new(grid.scenario.clone(), question.clone(), progress)?;
    let goals = today.survey(false)?;
    let (usual, mut last) = (today.bests(&goals)?, Vec::new());
    let of_point = |point| {
        let scenario = grid.scenario_at(point)?;
        // A want may read the parameter that is varied.
        let wants = scenario.search.asked.wants.clone();
        let question =
            Question { effort: POINT_EFFORT * question.effort, wants, ..question.clone() };
        let intents = map_all(intents, |it| scenario.intent(&it.at))?;
        let mut explorer = Explorer::new(scenario.into(), question, progress)?;
        explorer.learn(&[&usual[..], &last].concat());
        explorer.search_at(&goals)?;
        let findings = explorer.findings(&goals, &intents)?;
        last = explorer.bests(&goals)?;
        Ok(findings)
    };
    grid.points().map(of_point).collect()
}

fn best_point(trials: &[Trial], distances: &[f64]) -> usize {
    let rank = |point: usize| {
        (std::cmp::Reverse(trials[point].verdict()), trials[point].shortfall, distances[point])
    };
    (0..trials.len())
        .min_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
        .unwrap_or(0)
}

/// For each point, how far it is from today's values, with each axis scaled to its own span.
fn distances_from_today(grid: &Grid) -> Vec<f64> {
    let from_one = |axis: &Axis, path: &Word| -> Vec<f64> {
        let today = &written(&grid.scenario, path).unwrap_or("0".into());
        let numbers: Option<Vec<f64>> =
            axis.settings.iter().map(|setting| setting.number).collect();
        let (today, places) =
            match (number_of(&grid.scenario, &Origin::loose("today", today)), numbers) {
                (Ok(today), Some(numbers)) => (today.real(), numbers),
                _ => {
                    let mut texts = axis.settings.iter().map(|setting| fold(setting.text.text()));
                    let place = texts.position(|text| text == fold(today)).unwrap_or(0);
                    (place as f64, (0..axis.settings.len()).map(|place| place as f64).collect())
                }
            };
        let span = places.iter().map(|place| (place - places[0]).abs()).fold(1e-9, f64::max);
        places.iter().map(|place| (place - today).abs() / span).collect()
    };
    // A path with `*` has a value today for each option.
    let along = |axis: &Axis| -> Vec<f64> {
        let paths = grid.scenario.paths_of(&axis.path).unwrap_or_default();
        let each: Vec<Vec<f64>> = paths.iter().map(|path| from_one(axis, path)).collect();
        let mean = |place| each.iter().map(|it: &Vec<f64>| it[place] / each.len() as f64).sum();
        (0..axis.settings.len()).map(mean).collect()
    };
    let axes: Vec<Vec<f64>> = grid.axes.iter().map(along).collect();
    let distance = |point| grid.places(point).into_iter().zip(&axes).map(|(at, axis)| axis[at]);
    grid.points().map(|point| distance(point).sum()).collect()
}

impl Tuning {
    pub fn works(&self) -> bool {
        self.trials[self.chosen].verdict() == Verdict::Holds
    }

    /// Each unbroken stretch of the last axis that has this verdict.
    pub fn stretches(&self, verdict: Verdict) -> Vec<RangeInclusive<usize>> {
        stretches(&self.grid, &self.trials, verdict)
    }
}

fn stretches(grid: &Grid, trials: &[Trial], verdict: Verdict) -> Vec<RangeInclusive<usize>> {
    let row = grid.axes.last().map_or(1, |axis| axis.settings.len());
    let points: Vec<usize> =
        grid.points().filter(|&point| trials[point].verdict() == verdict).collect();
    points
        .chunk_by(|&a, &b| a + 1 == b && b % row != 0)
        .map(|stretch| stretch[0]..=stretch[stretch.len() - 1])
        .collect()
}
