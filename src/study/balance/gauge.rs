//! Measures the slack of every test at one list, quickly and always on the same dice.
//!
//! A slack is what is left once luck has been allowed for, so that a list which passes here also
//! passes with another seed.

use std::sync::Arc;

use super::knob::List;
use super::problem::Problem;
use super::slack::{Logic, Splitter, Test, TestKind};
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judge;
use crate::analysis::ranking::frontier::{Criteria, Ranking};
use crate::analysis::results::Results;
use crate::analysis::stats::interval::Interval;
use crate::compile::key::Key;
use crate::language::arithmetic::Comparison;
use crate::language::diagnostic::Result;
use crate::model::game::ids::PlanId;
use crate::model::game::intent::Claim;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, each, play_one, spread};
use crate::study::search::{Scout, ScoutEstimate};
use crate::study::worlds::{Player, draw};

const RUNS: f64 = 16_384.0;
const WORLDS: usize = 256;
const RUNS_IN_A_WORLD: u64 = 1_024;
/// A slack gives up this many margins of the scenario's runs, and this many of its own.
const FINAL_MARGINS: f64 = 2.0;
const OWN_MARGINS: f64 = 0.75;
/// In tolerances: a loss that is surely none, and the least that a scout may have mistaken for none.
const FREE: f64 = 0.3;
const DOUBTFUL: f64 = 0.75;

pub struct Gauge<'a> {
    problem: &'a Problem,
    pub tests: Vec<Test>,
    /// One for each demand, and a last which says that the rules play.
    pub logic: Vec<Logic>,
    /// For each party and goal. They know the game best at the most promising list so far.
    pub scouts: Vec<Vec<Scout>>,
}

/// The slack of each test, and the scouts as they are after learning at that list.
pub type Reading = (Vec<f64>, Vec<Vec<Scout>>);

/// One party's play at a list.
struct Played {
    results: Results,
    ranking: Option<Ranking>,
    estimates: Vec<ScoutEstimate>,
    /// How many of its own margins a slack gives up.
    margins: f64,
    /// For `--robust`: the slack of each test in each world, and the share of those to be met.
    worlds: (Vec<Vec<f64>>, f64),
}

impl<'a> Gauge<'a> {
    pub fn new(problem: &'a Problem, scouts: Vec<Vec<Scout>>) -> Self {
        let mut tests = Vec::new();
        let mut split = |asked @ (party, _): (usize, usize)| {
            let (plans, goals) = (problem.parties[party].plans.len(), scouts[party].len());
            let (mut splitter, intent) =
                (Splitter { tests: &mut tests, party, plans, goals }, problem.intent(asked));
            let today = splitter.split(&intent.claim, true);
            match problem.robustness.as_ref().is_some_and(|it| it.covers(party, intent)) {
                true => {
                    Logic::All(vec![splitter.test(TestKind::InWorlds(today.clone()), true), today])
                }
                false => today,
            }
        };
        let demands = problem.demands.iter();
        let mut logic: Vec<Logic> = demands
            .map(|it| Logic::Any(it.asked_of.iter().map(|&it| split(it)).collect()))
            .collect();
        logic.push(Logic::Test(tests.len()));
        tests.push(Test { party: 0, kind: TestKind::Plays, truth: true });
        Gauge { problem, tests, logic, scouts }
    }

    /// The slack between a loss that is surely over the tolerance and one that only may be.
    pub fn leeway(&self) -> f64 {
        let sure = self.scouts.iter().flatten().map(|scout| scout.sure_loss).fold(1.0, f64::max);
        softened(sure) - softened(DOUBTFUL)
    }

    pub fn read(&self, list: &List, progress: &dyn Progress) -> Result<Reading> {
        let played = each(0..self.scouts.len(), |party| self.play(party, list, progress))?;
        let slacks = self.tests.iter().map(|test| played[test.party].slack(test)).collect();
        let scouts = |it: Played| it.estimates.into_iter().map(|estimate| estimate.scout).collect();
        Ok((slacks, played.into_iter().map(scouts).collect()))
    }

    fn play(&self, party: usize, list: &List, progress: &dyn Progress) -> Result<Played> {
        let scenario = self.problem.scenario_at(party, list)?;
        let (seed, all_runs) =
            (Key::ROOT.with_name("balance").with(scenario.seed).0, scenario.runs);
        let scenario = Arc::new(Scenario { seed, ..scenario });
        let runs = all_runs.min((RUNS * self.problem.effort.max(0.25)) as u64);
        let results =
            play_one(Wanted::judged(scenario.clone(), &scenario.intents, &[]), runs, &())?;
        let question = self.problem.search_of(&scenario);
        let margins = OWN_MARGINS + FINAL_MARGINS * (runs as f64 / all_runs as f64).sqrt();
        Ok(Played {
            estimates: each(&self.scouts[party], |it| {
                it.estimate_at(&scenario, &question, progress)
            })?,
            worlds: self.play_worlds(party, &scenario)?,
            ..Played::of(results, margins)
        })
    }

    /// Leaves out the worlds in which the rules fail.
    fn play_worlds(&self, party: usize, scenario: &Arc<Scenario>) -> Result<(Vec<Vec<f64>>, f64)> {
        let robustness =
            self.problem.robustness.as_ref().filter(|it| !it.guesses[party].is_empty());
        let Some(robustness) = robustness else { return Ok(Default::default()) };
        let (guesses, runs) = (&robustness.guesses[party], scenario.runs.min(RUNS_IN_A_WORLD));
        let worlds = draw(guesses, WORLDS, scenario.seed);
        let player =
            Player::new(Wanted::judged(scenario.clone(), &scenario.intents, &[]), guesses, &worlds);
        let slacks = |results| {
            let played = Played::of(results, OWN_MARGINS);
            let is_typed = |test: &Test| test.party == party && !test.is_learned();
            self.tests.iter().map(|it| if is_typed(it) { played.slack(it) } else { 0.0 }).collect()
        };
        let all = spread(0..WORLDS, |world| Ok(player.play(world, runs).ok().map(slacks)))?;
        Ok((all.into_iter().flatten().collect(), robustness.aim()))
    }
}

impl Played {
    fn of(results: Results, margins: f64) -> Self {
        let ranking = Criteria::of(&results).map(|it| Ranking::new(&it, it.points(&results)));
        Played { results, ranking, estimates: Vec::new(), margins, worlds: Default::default() }
    }

    fn slack(&self, &Test { ref kind, truth, .. }: &Test) -> f64 {
        let sign = if truth { 1.0 } else { -1.0 };
        let slack = match *kind {
            TestKind::Plays => 1.0,
            TestKind::InWorlds(ref logic) => {
                let (worlds, share) = &self.worlds;
                let mut slacks = Vec::from_iter(worlds.iter().map(|it| logic.slack(it)));
                slacks.sort_by(f64::total_cmp);
                slacks.get(((1.0 - share) * slacks.len() as f64) as usize).copied().unwrap_or(-1.0)
            }
            TestKind::Compare { ref left, how, ref right, goal } => {
                let players = goal.and_then(|goal| self.estimates[goal].players.as_ref());
                let claim = Claim::Compare(left.clone(), how, right.clone());
                let Claim::Compare(left, _, right) =
                    claim.with_rungs_after(self.results.plan_count())
                else {
                    return 0.0;
                };
                let gap = Judge::new(players.unwrap_or(&self.results), 1).gap(&left, &right);
                self.of_gap(gap, if truth { how } else { how.opposite() })
            }
            TestKind::Comparable(plan) => {
                if self.is_comparable(plan) {
                    sign
                } else {
                    -sign
                }
            }
            TestKind::Beats { plan, rival, .. } | TestKind::Undercuts { plan, rival } => {
                let lead = match *kind {
                    _ if !self.is_comparable(rival) => None,
                    TestKind::Beats { worth, .. } => {
                        Some(Goal::Worth(worth).regret(&self.results, rival, plan))
                    }
                    _ => self.saving(plan, rival),
                };
                // Where the rival is no threat, the plan is taken to lead by its whole cost.
                let whole =
                    || self.ranking.as_ref().map_or(0.0, |it| it.points[plan].cost.abs()) + 1.0;
                let lead = lead.unwrap_or_else(|| Interval::exactly(whole()));
                self.of_gap(lead, if truth { Comparison::Greater } else { Comparison::Less })
            }
            TestKind::Costs { offer, is_forced, goal } => {
                let estimate = &self.estimates[goal];
                let line = if truth { estimate.scout.sure_loss } else { FREE };
                sign * (softened(estimate.loss(offer, is_forced)) - softened(line))
            }
        };
        if slack.is_finite() { slack } else { -1.0 }
    }

    /// The slack of `gap` against 0.
    fn of_gap(&self, Interval { value, low, high }: Interval, how: Comparison) -> f64 {
        /// Makes a tie pass or fail as the comparison says.
        const TIE: f64 = 1e-7;
        let room = |margin: f64| if margin.is_finite() { self.margins * margin } else { 0.0 };
        let [above, below] = [value - room(value - low), -value - room(high - value)];
        let tie = if how.holds(0.0, 0.0) { TIE } else { -TIE };
        tie + match how {
            Comparison::Greater | Comparison::AtLeast => above,
            Comparison::Less | Comparison::AtMost => below,
            Comparison::Equal => -value.abs(),
            Comparison::Unequal => above.max(below),
        }
    }

    fn is_comparable(&self, plan: PlanId) -> bool {
        self.ranking.as_ref().is_some_and(|ranking| ranking.statuses[plan].is_comparable())
    }

    /// How much less `plan` costs than the cheapest way to do as much with `rival`, alone or mixed
    /// with another. None if the rival does less.
    fn saving(&self, plan: PlanId, rival: PlanId) -> Option<Interval> {
        let points = &self.ranking.as_ref()?.points;
        let (own, more) = (points[plan], points[rival]);
        let does_less =
            |&other: &PlanId| self.is_comparable(other) && points[other].benefit < own.benefit;
        // At the worth where the two ends of a mix tie, the saving is the plan's lead over either.
        let worths = points.keys().filter(does_less).map(|less| {
            (more.cost - points[less].cost).max(0.0) / (more.benefit - points[less].benefit)
        });
        let lead = |worth: f64| more.cost - own.cost - worth * (more.benefit - own.benefit);
        let worth =
            worths.fold(0.0, |best, worth| if lead(worth) < lead(best) { worth } else { best });
        (more.benefit >= own.benefit).then(|| Goal::Worth(worth).regret(&self.results, rival, plan))
    }
}

/// A ban's loss grows about as the square of how far a price is under the one at which the option
/// starts to pay. This straightens that out, and keeps huge losses from swamping small ones.
fn softened(loss: f64) -> f64 {
    loss / (1.0 + loss.abs()).sqrt()
}
