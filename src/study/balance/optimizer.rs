//! Tries the lists that the surrogate proposes, and fits it again to each result.

use super::gauge::Gauge;
use super::knob::{Knob, List};
use super::problem::Problem;
use super::proposal::{Forecast, Proposal, point_of};
use super::slack::{Test, TestKind};
use super::surrogate::Surrogate;
use super::verification::Verification;
use crate::analysis::judging::verdict::Verdict;
use crate::compile::key::Key;
use crate::language::diagnostic::Result;
use crate::study::play::{Progress, cancelled, each};
use crate::study::search::Scout;

/// The slack of a learned test is already in units that compare: this many make 1.
const LEARNED_SCALE: f64 = 2.0;
/// What is asked beyond the slack of a demand that has failed verification: if it is measured by
/// play alone, and if it takes learning.
const TIGHTENING: [f64; 2] = [1e-3, 0.08];

/// A list that is expected to miss by this much is not worth a long shot.
const FAR: f64 = 0.5;
/// A miss was foreseen if the surrogate was within this share of it.
const FORESEEN: f64 = 0.02;

/// How many lists a search may try.
#[derive(Clone, Copy)]
pub struct Budget {
    pub lists: usize,
    /// In a row, with no gain.
    pub patience: usize,
    /// Lists with fewer changes than the best, which are tried though they are expected to miss.
    pub long_shots: usize,
}

pub struct Optimizer<'a> {
    pub problem: &'a Problem,
    pub gauge: Gauge<'a>,
    pub progress: &'a dyn Progress,
    pub tried: Vec<List>,
    /// For each list tried, the slack of each test over its scale.
    slacks: Vec<Vec<f64>>,
    scales: Vec<Scale>,
    /// For each demand, what verifications have shown must be added to its slack.
    allowances: Vec<f64>,
    surrogate: Surrogate,
}

impl<'a> Optimizer<'a> {
    /// Tries today's list, and then each knob alone.
    pub fn new(
        problem: &'a Problem,
        scouts: Vec<Vec<Scout>>,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let mut gauge = Gauge::new(problem, scouts);
        progress.stage("Trying each price alone");
        let (today, scouts) = gauge.read(&problem.today(), progress)?;
        gauge.scouts = scouts;
        let mut tried = probes(problem, &gauge, &today);
        let read =
            |list| Ok(gauge.read(list, progress).map_or_else(|_| unplayable(&today), |it| it.0));
        let mut slacks = each(&tried, read)?;
        let scale = |(place, test): (usize, &Test)| {
            let changes = slacks.iter().map(|row| (row[place] - today[place]).abs());
            let moved: Vec<f64> = changes.filter(|&change| change > 0.0).collect();
            match () {
                () if matches!(test.kind, TestKind::Costs { .. }) => Scale::of(LEARNED_SCALE),
                // Today's may be a mere tie, beside which any later change would look vast.
                () if moved.is_empty() => Scale { unit: today[place].abs().max(1e-7), most: 1.0 },
                // One test that fails by far must not drown the rest.
                () => {
                    Scale::of((moved.iter().sum::<f64>() / moved.len() as f64).max(-today[place]))
                }
            }
        };
        let scales: Vec<Scale> = gauge.tests.iter().enumerate().map(scale).collect();
        tried.insert(0, problem.today());
        slacks.insert(0, today);
        slacks.iter_mut().for_each(|row| *row = scaled(row, &scales));
        let surrogate = fitted(problem, &gauge, &tried, &slacks);
        let allowances = vec![0.0; gauge.logic.len()];
        Ok(Optimizer { problem, gauge, progress, tried, slacks, scales, allowances, surrogate })
    }

    /// `demands` are indices into the problem's.
    pub fn forecast(&self, demands: &[usize]) -> Forecast<'_> {
        let all = demands.iter().copied().chain([self.problem.demands.len()]);
        let demands = all.map(|it| (&self.gauge.logic[it], self.allowances[it])).collect();
        Forecast { problem: self.problem, surrogate: &self.surrogate, demands }
    }

    /// The best of the lists tried.
    pub fn best(&self, demands: &[usize]) -> Proposal {
        let forecast = self.forecast(demands);
        let all = self.tried.iter().map(|list| forecast.proposal(list.clone()));
        Proposal::best(all).unwrap_or_else(|| forecast.proposal(self.problem.today()))
    }

    /// By how much the gauge may say that a demand is missed, when in truth it holds.
    pub fn leeway(&self, demand: usize) -> f64 {
        const BY_LUCK: f64 = 0.01;
        let claim = &self.problem.intent(self.problem.demands[demand].asked_of[0]).claim;
        if claim.offers().is_empty() { BY_LUCK } else { self.gauge.leeway() / LEARNED_SCALE }
    }

    /// Whether the demands are met at a list. It is measured, and then forgotten.
    pub fn passes(&self, list: &List, demands: &[usize]) -> bool {
        let reading = self.gauge.read(list, self.progress);
        reading.is_ok_and(|it| self.forecast(demands).miss_of(&scaled(&it.0, &self.scales)) == 0.0)
    }

    /// Measures a list, unless it has been. If it is the best for `demands`, the scouts move there.
    pub fn try_list(&mut self, list: List, demands: &[usize]) -> Result<()> {
        if self.tried.contains(&list) {
            return Ok(());
        }
        let reading = self.gauge.read(&list, self.progress);
        if self.progress.is_cancelled() {
            return Err(cancelled());
        }
        self.slacks.push(match &reading {
            Ok((slacks, _)) => scaled(slacks, &self.scales),
            Err(_) => unplayable(&self.surrogate.slacks(&point_of(self.problem, &list))),
        });
        self.tried.push(list.clone());
        self.surrogate = fitted(self.problem, &self.gauge, &self.tried, &self.slacks);
        if let Ok((_, scouts)) = reading
            && self.best(demands).list == list
        {
            self.gauge.scouts = scouts;
        }
        Ok(())
    }

    /// Searches for the nearest list that meets `demands`, and tells `report` of each better one.
    pub fn seek(
        &mut self,
        demands: &[usize],
        Budget { lists, patience, mut long_shots }: Budget,
        report: &dyn Fn(&Proposal),
    ) -> Result<Proposal> {
        // A slightly nearer list is not worth another round of learning.
        let least_gain = if self.problem.takes_a_search() { 0.2 } else { 1e-3 };
        let (mut best, mut idle) = (self.best(demands), 0);
        for _ in 0..lists {
            report(&best);
            let forecast = self.forecast(demands);
            let mut untried = forecast.proposals();
            untried.push(forecast.polished(best.clone()));
            untried.retain(|it| !self.tried.contains(&it.list));
            let is_nearer = |it: &Proposal| {
                it.miss == 0.0 && (it.changes, it.cost + least_gain) < (best.changes, best.cost)
            };
            let restart = self.restart(&best.list, idle);
            let restarts = best.miss > 0.0
                && self.tried.len().is_multiple_of(3)
                && !self.problem.takes_a_search();
            let next = match Proposal::best(untried.iter().cloned()) {
                _ if restarts && !self.tried.contains(&restart) => Some(restart),
                Some(next) if best.miss > 0.0 || is_nearer(&next) => Some(next.list),
                None if best.miss > 0.0 => Some(restart),
                _ if long_shots > 0 => {
                    long_shots -= 1;
                    untried.retain(|it| it.changes < best.changes && it.miss < FAR);
                    Proposal::best(untried.into_iter()).map(|it| it.list)
                }
                _ => None,
            };
            let patience = if best.is_close() && self.problem.takes_a_search() {
                patience / 3
            } else {
                patience
            };
            let Some(next) = next.filter(|_| idle < patience) else { break };
            let expected = forecast.proposal(next.clone()).miss;
            self.try_list(next.clone(), demands)?;
            // A surrogate that foresaw a miss so well needs no more testing.
            let missed = self.forecast(demands).proposal(next).miss;
            if best.miss == 0.0 && (missed - expected).abs() < FORESEEN * expected {
                long_shots = 0;
            }
            let (before, now) =
                (self.forecast(demands).proposal(best.list).miss, self.best(demands));
            idle = if now.miss <= 0.9 * before { 0 } else { idle + 1 };
            best = now;
        }
        Ok(best)
    }

    /// An untried corner of a few knobs, or else a list like `from` with about half its knobs at
    /// random, and often at an end. A surrogate cannot foresee what happens only in a far corner.
    fn restart(&self, from: &List, attempt: usize) -> List {
        let knobs = &self.problem.knobs;
        let corner = |bits: usize| -> List {
            knobs.iter().zip(0..).map(|(knob, bit)| (bits >> bit & 1) * knob.last()).collect()
        };
        let corners = if knobs.len() <= 3 { 1 << knobs.len() } else { 0 };
        if let Some(list) = (0..corners).map(corner).find(|it| !self.tried.contains(it)) {
            return list;
        }
        let key = Key::ROOT
            .with(self.problem.scenario.seed)
            .with(self.tried.len() as u64)
            .with(attempt as u64);
        let place = |(index, knob): (usize, &Knob)| {
            let bits = (key.with(index as u64).0 >> 32) as usize;
            [0, knob.last(), bits / 5 % knob.settings.len(), from[index], from[index]][bits % 5]
        };
        knobs.iter().enumerate().map(place).collect()
    }

    /// Tries each change of a working list a little smaller than the surrogate expects to work. Where
    /// a slack jumps, as a chance of going broke does, the true edge can be far from that. Says
    /// whether any such try worked.
    pub fn shrink(&mut self, mut list: List, demands: &[usize]) -> Result<bool> {
        let (problem, start) = (self.problem, list.clone());
        for (index, knob) in problem.knobs.iter().enumerate() {
            let with = |place: usize| [&list[..index], &[place], &list[index + 1..]].concat();
            let edge = last_that(list[index], knob.today, &|place| {
                self.forecast(demands).works(&with(place))
            });
            let (mut good, mut bad) = (edge, knob.today);
            let mut next = knob.place_times(edge, if knob.today < edge { 0.95 } else { 1.05 });
            // Each try takes learning, so there is one, and only where it would gain much.
            let mut tries = usize::MAX;
            if problem.takes_a_search() {
                next = good.midpoint(bad);
                tries = usize::from(knob.cost(good) - knob.cost(next) > 0.3);
            }
            while tries > 0 && next > good.min(bad) && next < good.max(bad) {
                self.try_list(with(next), demands)?;
                *(if self.forecast(demands).works(&with(next)) { &mut good } else { &mut bad }) =
                    next;
                (next, tries) = (good.midpoint(bad), if good == edge { 0 } else { tries - 1 });
            }
            if good != edge {
                list[index] = good;
            }
        }
        Ok(list != start)
    }

    /// Moves each demand's line to agree with a verification, which knows better than the gauge.
    pub fn calibrate(&mut self, list: &List, verification: &Verification) {
        let slacks = self.surrogate.slacks(&point_of(self.problem, list));
        for (place, demand) in self.problem.demands.iter().enumerate() {
            let (slack, allowance) =
                (self.gauge.logic[place].slack(&slacks), &mut self.allowances[place]);
            let is_learned = self.problem.intent(demand.asked_of[0]).claim.takes_a_search();
            *allowance = match verification.verdict(demand) {
                Verdict::Holds => allowance.max(1e-5 - slack),
                _ if slack + *allowance < 0.0 => *allowance,
                _ => -slack - TIGHTENING[usize::from(is_learned)],
            };
        }
    }
}

/// What one test's slack is measured in, and the most that it can come to.
struct Scale {
    unit: f64,
    most: f64,
}

impl Scale {
    fn of(unit: f64) -> Self {
        Scale { unit, most: f64::INFINITY }
    }
}

fn scaled(slacks: &[f64], scales: &[Scale]) -> Vec<f64> {
    slacks.iter().zip(scales).map(|(slack, scale)| (slack / scale.unit).min(scale.most)).collect()
}

/// The slacks to note where the rules fail: those `expected`, but for the last, which says that they play.
fn unplayable(expected: &[f64]) -> Vec<f64> {
    [&expected[..expected.len() - 1], &[-1.0]].concat()
}

fn fitted(problem: &Problem, gauge: &Gauge, lists: &[List], slacks: &[Vec<f64>]) -> Surrogate {
    let are_learned: Vec<bool> = gauge.tests.iter().map(Test::is_learned).collect();
    Surrogate::fit(lists.iter().map(|list| point_of(problem, list)).collect(), slacks, &are_learned)
}

/// Today's list with one knob moved. Where experts must learn each list, a knob is moved only once:
/// down if it is the price of an option that is too little needed, and otherwise up.
fn probes(problem: &Problem, gauge: &Gauge, today: &[f64]) -> Vec<List> {
    const MOST_LISTED: usize = 8;
    let mut lists: Vec<List> = Vec::new();
    for (index, knob) in problem.knobs.iter().enumerate() {
        let is_unneeded = gauge.tests.iter().zip(today).any(|(test, &slack)| {
            matches!(test.kind, TestKind::Costs { offer, .. } if Some(offer) == knob.offer && slack < 0.0)
        });
        let higher = knob.place_times(knob.today, 1.6).max(knob.place_at(0.15));
        let places = match () {
            () if !knob.is_numeric() => {
                (0..=knob.last()).step_by(knob.last().div_ceil(MOST_LISTED)).collect()
            }
            () if !problem.takes_a_search() => {
                vec![0, knob.place_times(knob.today, 0.6), higher, knob.last()]
            }
            () if knob.today == knob.last() || (is_unneeded && knob.today > 0) => {
                vec![knob.place_times(knob.today, 0.35)]
            }
            () => vec![higher],
        };
        for place in places.into_iter().filter(|&place| place != knob.today) {
            let mut list = problem.today();
            list[index] = place;
            lists.extend((!lists.contains(&list)).then_some(list));
        }
    }
    lists
}

/// Going from `start`, which passes, towards `end`: the last place that does, by bisection.
pub fn last_that(start: usize, end: usize, passes: &dyn Fn(usize) -> bool) -> usize {
    if start == end || passes(end) {
        return end;
    }
    let (mut good, mut bad) = (start, end);
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        *(if passes(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}
