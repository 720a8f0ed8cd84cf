//! Judges the intents at every point of a grid, playing more runs where the verdict is unclear.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::judge::{Findings, Judge, Judgement};
use crate::analysis::judging::parties::JointIntent;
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
    shortfalls: Vec<f64>,
    /// The worst verdict, and the whole shortfall, of the intents that count.
    outcome: Option<(Verdict, f64)>,
    /// A verdict rests on some outcome not having come up yet, so more runs could change it.
    is_provisional: bool,
    pub runs: u64,
}

impl Trial {
    pub fn verdict(&self) -> Verdict {
        self.outcome.map_or(Verdict::Unclear, |(verdict, _)| verdict)
    }

    fn shortfall(&self) -> f64 {
        self.outcome.map_or(0.0, |(_, shortfall)| shortfall)
    }

    fn is_open(&self) -> bool {
        self.verdict() == Verdict::Unclear
            || (self.verdict() == Verdict::Fails && self.is_provisional)
    }

    fn counting(mut self, places: &[usize]) -> Self {
        let verdict = places.iter().map(|&place| self.verdicts[place]).min();
        let shortfall = places.iter().map(|&place| self.shortfalls[place]).sum();
        self.outcome = verdict.map(|verdict| (verdict, shortfall));
        self
    }
}

pub struct Tuning {
    pub grid: Grid,
    pub intents: Vec<Intent>,
    pub trials: Vec<Trial>,
    /// The working point nearest to today's values or, if none works, the nearest miss.
    pub chosen: usize,
    /// One for each party that it is about.
    pub at_chosen: Vec<Standing>,
}

/// The places of the intents that decide whether a point works. Those that another party may meet
/// do so only if there are no others.
pub fn counted_intents(scenario: &Scenario, intents: &[Intent]) -> Vec<usize> {
    let has_no_others = intents.iter().all(|intent| scenario.excuses(intent));
    (0..intents.len()).filter(|&it| has_no_others || !scenario.excuses(&intents[it])).collect()
}

/// One party's trials, as they are played.
struct Tuner {
    grid: Grid,
    intents: Vec<Intent>,
    findings: Vec<Findings>,
    trials: Vec<Trial>,
}

impl Tuner {
    /// The size of the party may differ from point to point, and the columns with it.
    fn intents_at(&self, scenario: &Scenario) -> Result<Vec<Intent>> {
        map_all(&self.intents, |it| scenario.intent(&it.at))
    }

    fn judge(&self, point: usize, results: &Results) -> Result<Vec<Judgement>> {
        let is_early = results.runs() < Some(self.grid.scenario.runs);
        let judge = Judge::new(results, if is_early { EARLY_CAUTION } else { 1 }).wary(is_early);
        let judge = judge.with_findings(&self.findings[point]);
        Ok(self.intents_at(&results.scenario)?.iter().map(|intent| judge.judge(intent)).collect())
    }

    fn try_at(&mut self, points: Vec<usize>, runs: u64, progress: &dyn Progress) -> Result<()> {
        let ranks_plans = self.intents.iter().any(|intent| intent.claim.ranks_plans());
        let wanted = |scenario: Arc<Scenario>| {
            Ok(Wanted::judged(scenario.clone(), &self.intents_at(&scenario)?, &[]))
        };
        let digest = |point: usize, results: Results| {
            self.judge(point, &if ranks_plans { with_ledgers(results)? } else { results })
        };
        let played = self.grid.play(&points, runs, progress, wanted, digest);
        let played = played.map_err(|error| self.grid.scenario.blame(error))?;
        let counted = counted_intents(&self.grid.scenario, &self.intents);
        for (judgements, point) in played.iter().zip(points) {
            let trial = Trial {
                verdicts: judgements.iter().map(|judgement| judgement.verdict).collect(),
                shortfalls: judgements.iter().map(|judgement| judgement.shortfall).collect(),
                outcome: None,
                is_provisional: judgements.iter().any(|it| it.covers_only_runs_played),
                runs,
            };
            self.trials[point] = trial.counting(&counted);
        }
        Ok(())
    }

    fn standing_at(&self, point: usize) -> Result<Standing> {
        let there = Scenario { intents: Vec::new(), ..self.grid.scenario_at(point)? };
        let (own, runs) = (self.intents_at(&there)?, self.trials[point].runs);
        let mut standing =
            advise(play_one(Wanted::advised(there.into(), &own, &[]), runs, &())?, &())?;
        standing.judgements = self.judge(point, &standing.results)?;
        Ok(standing)
    }
}

/// The trials for all the parties together. Each must have been played at every point.
fn joint_trials(joint: &[JointIntent], tuners: &[Tuner]) -> Vec<Trial> {
    let at = |point: usize| {
        let of = |party: usize| &tuners[party].trials[point];
        let shortfall = |it: &JointIntent| {
            let each = it.places.iter().map(|&(party, place)| of(party).shortfalls[place]);
            if it.intent.needs_one_party { each.fold(f64::INFINITY, f64::min) } else { each.sum() }
        };
        let verdict = |it: &JointIntent| it.verdict(|party, place| of(party).verdicts[place]);
        let trial = Trial {
            verdicts: joint.iter().map(verdict).collect(),
            shortfalls: joint.iter().map(shortfall).collect(),
            outcome: None,
            is_provisional: (0..tuners.len()).any(|party| of(party).is_provisional),
            runs: (0..tuners.len()).map(|party| of(party).runs).min().unwrap_or(0),
        };
        trial.counting(&Vec::from_iter(0..joint.len()))
    };
    tuners[0].grid.points().map(at).collect()
}

/// The best point, and those that the answer would name though they have not had all the runs.
fn unconfirmed(grid: &Grid, trials: &[Trial]) -> (usize, BTreeSet<usize>) {
    let is_list = grid.axes.last().is_some_and(|axis| axis.is_list);
    let chosen = best_point(trials, &distances_from_today(grid));
    let working = stretches(grid, trials, Verdict::Holds).into_iter().flat_map(|stretch| {
        if is_list { stretch.collect() } else { vec![*stretch.start(), *stretch.end()] }
    });
    let named = working.chain([chosen]).filter(|&point| trials[point].runs < grid.scenario.runs);
    (chosen, named.collect())
}

/// A tuning for each of the `parties`, whose grids have the axes of the `whole`. If its scenario
/// has several parties, there is also one for them all together.
pub fn tune(
    whole: Grid,
    parties: Vec<(Grid, Vec<Intent>)>,
    progress: &dyn Progress,
) -> Result<(Vec<Tuning>, Option<Tuning>)> {
    let (most, is_joint) = (whole.scenario.runs, !whole.scenario.parties.is_empty());
    let own: Vec<_> =
        parties.iter().map(|(grid, intents)| (&*grid.scenario, &intents[..])).collect();
    let joint = JointIntent::all(&own);
    let mut tuners = Vec::new();
    for (grid, intents) in parties {
        let findings = search_each_point(&grid, &intents, progress)?;
        let trials = vec![Trial::default(); grid.points().len()];
        tuners.push(Tuner { grid, intents, findings, trials });
    }
    let mut together = vec![Trial::default(); whole.points().len()];
    let more = |&runs: &u64| (runs < most).then(|| (runs * GROWTH).min(most));
    for runs in std::iter::successors(Some(FIRST_RUNS.min(most)), more) {
        for tuner in &mut tuners {
            let is_open = |&point: &usize| {
                let own = &tuner.trials[point];
                let may_change = own.is_provisional || own.verdicts.contains(&Verdict::Unclear);
                own.is_open() || (is_joint && may_change && together[point].is_open())
            };
            let open = whole.points().filter(is_open).collect();
            tuner.try_at(open, runs, progress)?;
        }
        together = joint_trials(&joint, &tuners);
    }
    // A few runs can miss a rare disaster, so every value that an answer names gets them all.
    loop {
        let shared = if is_joint { unconfirmed(&whole, &together).1 } else { BTreeSet::new() };
        let mut is_confirmed = true;
        for tuner in &mut tuners {
            let mut named = unconfirmed(&tuner.grid, &tuner.trials).1;
            named.extend(shared.iter().filter(|&&point| tuner.trials[point].runs < most));
            is_confirmed &= named.is_empty();
            tuner.try_at(named.into_iter().collect(), most, progress)?;
        }
        together = joint_trials(&joint, &tuners);
        if is_confirmed {
            break;
        }
    }
    let tuning = |grid: Grid, intents: Vec<Intent>, trials: Vec<Trial>, about: &[Tuner]| {
        let chosen = unconfirmed(&grid, &trials).0;
        let at_chosen = map_all(about, |tuner| tuner.standing_at(chosen))?;
        Ok(Tuning { grid, intents, trials, chosen, at_chosen })
    };
    let each = map_all(tuners.chunks(1), |own| {
        tuning(own[0].grid.clone(), own[0].intents.clone(), own[0].trials.clone(), own)
    })?;
    let labelled = |JointIntent { intent, is_own, places }: JointIntent| {
        let party = tuners[places[0].0].grid.scenario.party_name().filter(|_| is_own);
        let label = party.map(|name| intent.at.reworded(&format!("{} ({name})", intent.at.text())));
        Intent { at: label.unwrap_or(intent.at.clone()), ..intent }
    };
    let intents = joint.into_iter().map(labelled).collect();
    Ok((each, is_joint.then(|| tuning(whole, intents, together, &tuners)).transpose()?))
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
        (std::cmp::Reverse(trials[point].verdict()), trials[point].shortfall(), distances[point])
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
