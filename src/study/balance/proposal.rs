//! Finds the lists that a surrogate expects to work, changing as few knobs as it can.
//!
//! It is a beam search over sets of knobs, one more at each step. Within a set, the knobs move freely
//! by Levenberg and Marquardt's method, and are then fixed one by one at amounts that can be printed.

use super::knob::{Knob, List};
use super::problem::Problem;
use super::slack::Logic;
use super::surrogate::{Cholesky, Surrogate, dot};

/// The sets of knobs that are kept at each step, times the number of knobs, and the most in all.
const BEAM_WORK: usize = 200;
const WIDEST_BEAM: usize = 24;
/// How many sets are rounded at a step: of those that work, and otherwise of the near misses.
const ROUNDED: [usize; 2] = [8, 3];
/// Free movement aims at this much slack, so that it ends inside and not on the edge.
const AIM: f64 = 1e-4;
/// A miss this small may still pass verification.
const CLOSE: f64 = 0.2;
/// A value is on the edge if one this share away fails. Standing there costs as a sizeable change does.
const EDGE: f64 = 0.04;
const EDGE_COST: f64 = 0.3;

/// The surrogate's view of some of the demands.
pub struct Forecast<'a> {
    pub problem: &'a Problem,
    pub surrogate: &'a Surrogate,
    /// Each with what is added to its slack.
    pub demands: Vec<(&'a Logic, f64)>,
}

#[derive(Clone)]
pub struct Proposal {
    pub list: List,
    /// 0 if it is expected to work.
    pub miss: f64,
    pub changes: usize,
    pub cost: f64,
}

/// A point between the printable values, with the knobs that may move.
#[derive(Clone)]
struct Draft {
    point: Vec<f64>,
    free: Vec<usize>,
    miss: f64,
}

impl Proposal {
    /// Whether it misses by no more than the room that the gauge leaves for luck and for learning.
    pub fn is_close(&self) -> bool {
        self.miss <= CLOSE
    }

    /// Less is better. Of lists that miss, one with more changes must miss by clearly less.
    pub fn rank(&self) -> (f64, usize, f64) {
        (self.miss * (1.0 + 0.1 * self.changes as f64), self.changes, self.cost)
    }

    pub fn best(all: impl Iterator<Item = Proposal>) -> Option<Proposal> {
        all.reduce(|best, it| if it.rank() < best.rank() { it } else { best })
    }
}

pub fn point_of(problem: &Problem, list: &List) -> Vec<f64> {
    problem.knobs.iter().zip(list).map(|(knob, &place)| knob.positions[place]).collect()
}

impl Forecast<'_> {
    /// By how much each test falls short of `aim`.
    fn shortfalls_of(&self, slacks: &[f64], aim: f64) -> Vec<f64> {
        let mut shortfalls = vec![0.0; slacks.len()];
        for (logic, allowance) in &self.demands {
            logic.deciding(slacks, &mut |test| {
                shortfalls[test] = (aim - slacks[test] - allowance).max(0.0);
            });
        }
        shortfalls
    }

    /// The length of the shortfalls.
    pub fn miss_of(&self, slacks: &[f64]) -> f64 {
        let shortfalls = self.shortfalls_of(slacks, 0.0);
        dot(&shortfalls, &shortfalls).sqrt()
    }

    fn miss(&self, point: &[f64]) -> f64 {
        // A fit is only so exact, and a tie must not fail by that.
        Some(self.miss_of(&self.surrogate.slacks(point))).filter(|&it| it > 1e-6).unwrap_or(0.0)
    }

    pub fn works(&self, list: &List) -> bool {
        self.miss(&point_of(self.problem, list)) == 0.0
    }

    pub fn proposal(&self, list: List) -> Proposal {
        let (changes, distance) = self.problem.distance(&list);
        let miss = self.miss(&point_of(self.problem, &list));
        let on_edge = |(index, knob): (usize, &Knob)| {
            let fails = |times: &f64| {
                let mut beside = list.clone();
                beside[index] = knob.place_times(list[index], *times);
                !self.works(&beside)
            };
            let is_checked = miss == 0.0 && list[index] != knob.today && knob.is_numeric();
            [1.0 - EDGE, 1.0 + EDGE].iter().filter(|it| is_checked && fails(it)).count()
        };
        let edges: usize = self.problem.knobs.iter().enumerate().map(on_edge).sum();
        Proposal { cost: distance + EDGE_COST * edges as f64, list, miss, changes }
    }

    /// The best few lists for each number of changes, up to the first at which one works.
    pub fn proposals(&self) -> Vec<Proposal> {
        let count = self.problem.knobs.len();
        let (width, point) = ((BEAM_WORK / count).clamp(2, WIDEST_BEAM), vec![0.0; count]);
        let mut beam = vec![Draft { miss: self.miss(&point), point, free: Vec::new() }];
        let (mut found, mut idle_steps) = (Vec::new(), 0);
        while idle_steps < 2 && beam[0].free.len() < count {
            let (before, mut wider) = (beam[0].miss, self.widened(&beam));
            keep_best(&mut wider, 3 * width, self.problem);
            wider.iter_mut().for_each(|it| it.miss = self.descend(&mut it.point, &it.free));
            keep_best(&mut wider, width, self.problem);
            beam = wider;
            let working = beam.iter().filter(|it| it.miss == 0.0).count();
            let rounded = beam.iter().take(working.clamp(ROUNDED[1], ROUNDED[0]));
            found.extend(rounded.map(|draft| self.rounded(draft)));
            if found.iter().any(|it| it.miss == 0.0) {
                break;
            }
            idle_steps = if beam[0].miss < 0.98 * before { 0 } else { idle_steps + 1 };
        }
        found
    }

    /// Each draft with each other knob set free, and moved alone to where it helps most.
    fn widened(&self, beam: &[Draft]) -> Vec<Draft> {
        const SHARES: [f64; 6] = [0.03, 0.1, 0.25, 0.45, 0.7, 1.0];
        let mut wider: Vec<Draft> = Vec::new();
        for parent in beam {
            for (index, knob) in self.problem.knobs.iter().enumerate() {
                let (mut own, Err(place)) = (parent.clone(), parent.free.binary_search(&index))
                else {
                    continue;
                };
                own.free.insert(place, index);
                let ends = [knob.positions[0], knob.positions[knob.last()]];
                let tried = match knob.is_numeric() {
                    true => SHARES.iter().flat_map(|share| ends.map(|end| share * end)).collect(),
                    false => knob.positions.clone(),
                };
                let mut point = own.point.clone();
                for position in tried.into_iter().filter(|&it| it != 0.0) {
                    point[index] = position;
                    let miss = self.miss(&point);
                    if miss < own.miss {
                        (own.point[index], own.miss) = (position, miss);
                    }
                }
                match wider.iter_mut().find(|it| it.free == own.free) {
                    Some(same) if own.miss < same.miss => *same = own,
                    Some(_) => {}
                    None => wider.push(own),
                }
            }
        }
        wider
    }

    /// Moves the `free` knobs to where the demands are missed least, and gives that miss.
    fn descend(&self, point: &mut Vec<f64>, free: &[usize]) -> f64 {
        const STEPS: usize = 14;
        const NUDGE: f64 = 1e-4;
        let knobs = &self.problem.knobs;
        let (mut slacks, mut damping) = (self.surrogate.slacks(point), 1e-3);
        for _ in (0..STEPS).filter(|_| !free.is_empty()) {
            let shortfalls = self.shortfalls_of(&slacks, AIM);
            let size = dot(&shortfalls, &shortfalls);
            if self.miss_of(&slacks) == 0.0 {
                break;
            }
            let slopes_by = |&index: &usize| {
                let (mut moved, knob) = (point.clone(), &knobs[index]);
                let nudge =
                    if knob.clamped(point[index] + NUDGE) > point[index] { NUDGE } else { -NUDGE };
                moved[index] += nudge;
                let changes =
                    self.surrogate.slacks(&moved).into_iter().zip(&slacks).zip(&shortfalls);
                let slope = |((new, old), &short): ((f64, &f64), &f64)| {
                    if short > 0.0 { (new - old) / nudge } else { 0.0 }
                };
                let slopes: Vec<f64> = changes.map(slope).collect();
                // A knob that is pushed against the end of its range stays out of this step.
                let push = NUDGE * dot(&slopes, &shortfalls).signum();
                let is_blocked = knob.clamped(point[index] + push) == point[index];
                if is_blocked { vec![0.0; slopes.len()] } else { slopes }
            };
            let slopes: Vec<Vec<f64>> = free.iter().map(slopes_by).collect();
            let steepest = slopes.iter().map(|it| dot(it, it)).fold(1e-12, f64::max);
            let step_with = |damping: f64| {
                let factor = Cholesky::of(free.len(), &|a, b| {
                    dot(&slopes[a], &slopes[b]) + if a == b { damping * steepest } else { 0.0 }
                });
                let steps = factor.solve(slopes.iter().map(|it| dot(it, &shortfalls)).collect());
                let mut moved = point.clone();
                for (&index, step) in free.iter().zip(steps) {
                    moved[index] = knobs[index].clamped(moved[index] + step);
                }
                let slacks = self.surrogate.slacks(&moved);
                let shortfalls = self.shortfalls_of(&slacks, AIM);
                (dot(&shortfalls, &shortfalls) < 0.999 * size).then_some((
                    moved,
                    slacks,
                    damping / 8.0,
                ))
            };
            let dampings = [1.0, 30.0, 1e3, 3e4].map(|times| times * damping);
            let Some(better) = dampings.into_iter().find_map(step_with) else { break };
            (*point, slacks, damping) = better;
        }
        self.miss(point)
    }

    /// Fixes each free knob in turn at the value that leaves the rest the least to do.
    fn rounded(&self, Draft { point, free, .. }: &Draft) -> Proposal {
        let (knobs, mut point, mut list) =
            (&self.problem.knobs, point.clone(), self.problem.today());
        for (done, &index) in free.iter().enumerate() {
            let (knob, rest) = (&knobs[index], &free[done + 1..]);
            let mut best = ((f64::MAX, 0.0), point.clone());
            for place in knob.places_near(point[index]) {
                let mut moved = point.clone();
                moved[index] = knob.positions[place];
                let miss = self.descend(&mut moved, rest);
                let others = rest.iter().map(|&other| knobs[other].distance(moved[other]));
                let rank = (miss, knob.cost(place) + others.sum::<f64>());
                if rank < best.0 {
                    (best, list[index]) = ((rank, moved), place);
                }
            }
            point = best.1;
        }
        self.polished(self.proposal(list))
    }

    /// Moves one knob at a time while that gives a better list.
    pub fn polished(&self, mut best: Proposal) -> Proposal {
        for _ in 0..2 {
            for (index, knob) in self.problem.knobs.iter().enumerate() {
                if best.list[index] == knob.today {
                    continue;
                }
                let moved = |place: usize| {
                    let mut list = best.list.clone();
                    list[index] = place;
                    self.proposal(list)
                };
                let others =
                    knob.places_near(knob.positions[best.list[index]]).into_iter().map(moved);
                best = Proposal::best([best.clone()].into_iter().chain(others)).unwrap_or(best);
            }
        }
        best
    }
}

/// Those that miss least and, of those that work, the nearest to today.
fn keep_best(drafts: &mut Vec<Draft>, count: usize, problem: &Problem) {
    let distance = |draft: &Draft| -> f64 {
        draft.free.iter().map(|&index| problem.knobs[index].distance(draft.point[index])).sum()
    };
    drafts.sort_by(|a, b| {
        a.miss.total_cmp(&b.miss).then_with(|| distance(a).total_cmp(&distance(b)))
    });
    drafts.truncate(count);
}
