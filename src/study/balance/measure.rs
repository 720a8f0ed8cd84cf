//! Runs the whole search: verifies today's list, seeks a better one, and has that verified in turn.

use std::cell::RefCell;

use super::knob::List;
use super::list::{progress_line, provisional};
use super::obstacles::Obstacle;
use super::optimizer::{Budget, Optimizer};
use super::problem::Problem;
use super::proposal::Proposal;
use super::verification::Verification;
use crate::analysis::judging::judge::Evidence;
use crate::analysis::judging::verdict::Verdict;
use crate::answer::page::Page;
use crate::language::diagnostic::Result;
use crate::study::play::Progress;

/// How many lists may be verified after today's, where that is quick and where it takes learning.
const VERIFICATIONS: [usize; 2] = [6, 3];

#[derive(Debug)]
pub struct Balanced {
    pub problem: Problem,
    /// The nearest list that works or, if none does, the nearest miss.
    pub list: List,
    pub before: Verification,
    pub after: Verification,
    /// For each knob, the furthest places found to work. Empty unless the list works.
    pub ranges: Vec<[usize; 2]>,
    pub obstacles: Vec<Obstacle>,
    pub lists_tried: usize,
}

impl Balanced {
    pub fn works(&self) -> bool {
        self.after.unmet(&self.problem) == 0
    }

    /// Each path that changes, with its new value.
    pub fn changes(&self) -> Vec<(String, String)> {
        let changed = self.problem.changed(&self.list);
        changed.map(|(knob, place)| (knob.path.written().into(), knob.text(place).into())).collect()
    }
}

/// Passes on progress, with a heading before each stage of an inner search.
struct Headed<'a>(&'a str, &'a dyn Progress);

impl Progress for Headed<'_> {
    fn expect(&self, trajectories: u64) {
        self.1.expect(trajectories);
    }

    fn advance(&self, trajectories: u64) {
        self.1.advance(trajectories);
    }

    fn stage(&self, text: &str) {
        self.1.stage(&format!("{}. {}", self.0, text.split(". ").next().unwrap_or(text)));
    }

    fn settled(&self, _: &Page) {}

    fn is_cancelled(&self) -> bool {
        self.1.is_cancelled()
    }
}

/// For the whole search, and for each question about what stands in its way.
fn budgets(problem: &Problem) -> [Budget; 2] {
    let (knobs, times) = (problem.knobs.len(), problem.effort.max(1.0).sqrt());
    let budget = |[lists, patience, long_shots]: [usize; 3]| {
        let [lists, patience, long_shots] =
            [lists, patience, long_shots].map(|it| (it as f64 * times) as usize);
        Budget { lists, patience, long_shots }
    };
    match problem.takes_a_search() {
        true => [[22 + knobs, 10, 4], [2, 2, 0]].map(budget),
        false => [[80 + 4 * knobs, 30, 8], [24, 24, 0]].map(budget),
    }
}

pub fn balance(problem: Problem, progress: &dyn Progress) -> Result<Balanced> {
    let verify = |heading: &str, list: &List| {
        progress.stage(heading);
        Verification::of(&problem, list, &Headed(heading, progress))
    };
    let (before, scouts) = verify("Judging today's prices", &problem.today())?;
    let mut optimizer = Optimizer::new(&problem, scouts, progress)?;
    optimizer.calibrate(&problem.today(), &before);
    let shown = RefCell::new(None);
    let report = |best: &Proposal| {
        progress.stage(&progress_line(&problem, best));
        if shown.replace(Some(best.list.clone())).as_ref() != Some(&best.list) {
            progress.settled(&provisional(&problem, best));
        }
    };
    let [whole, brief] = budgets(&problem);
    let all = Vec::from_iter(0..problem.demands.len());
    let demands: Vec<usize> =
        all.iter().copied().filter(|&it| is_judged(&problem, &before, it)).collect();
    let (mut verified, mut obstacles) = (vec![(problem.today(), before)], Vec::new());
    let holds = |verification: &Verification, demand: &usize| {
        verification.verdict(&problem.demands[*demand]) == Verdict::Holds
    };
    let is_done = |verified: &[(List, Verification)]| {
        verified
            .iter()
            .any(|(_, verification)| demands.iter().all(|demand| holds(verification, demand)))
    };
    for _ in 0..VERIFICATIONS[usize::from(problem.takes_a_search())] {
        if is_done(&verified) {
            break;
        }
        let mut best = optimizer.seek(&demands, whole, &report)?;
        if best.miss == 0.0 && optimizer.shrink(best.list.clone(), &demands)? {
            best = optimizer.seek(&demands, brief, &report)?;
        }
        // A near miss may well pass a verification, which allows for luck less crudely.
        if !best.is_close() || verified.iter().any(|(list, _)| *list == best.list) {
            break;
        }
        report(&best);
        let mut verification = verify("Confirming the new prices", &best.list)?.0;
        verification.retry_unclear(
            &problem,
            &demands,
            &Headed("Settling what is close", progress),
        )?;
        optimizer.calibrate(&best.list, &verification);
        verified.push((best.list, verification));
    }
    if !is_done(&verified) {
        progress.stage("Finding what stands in the way");
        obstacles = optimizer.obstacles(&demands, brief)?;
        let possible = optimizer.most_that_fit(&demands, brief)?;
        let nearest = optimizer.seek(&possible, brief, &|_| ())?.list;
        if verified.iter().all(|(list, _)| *list != nearest) {
            let mut verification = verify("Judging the nearest list", &nearest)?.0;
            verification.retry_unclear(
                &problem,
                &demands,
                &Headed("Settling what is close", progress),
            )?;
            verified.push((nearest, verification));
        }
    }
    // A verification outranks the gauge, so what one finds to hold is no obstacle.
    obstacles
        .retain(|it| !verified.iter().any(|(_, own)| it.demands().iter().all(|it| holds(own, it))));
    let before = verified[0].1.clone();
    let nearest = (0..verified.len()).min_by_key(|&place| verified[place].1.unmet(&problem));
    let (list, after) = verified.swap_remove(nearest.unwrap_or(0));
    let mut ranges = Vec::new();
    if after.unmet(&problem) == 0 {
        progress.stage("Finding how far each price can move");
        ranges = optimizer.ranges(&list, &all)?;
    }
    let lists_tried = optimizer.tried.len();
    Ok(Balanced { problem, list, before, after, ranges, obstacles, lists_tried })
}

/// False for a demand about an option whose gain the goal does not count, which no price can mend.
fn is_judged(problem: &Problem, today: &Verification, demand: usize) -> bool {
    let judgement = today.judgement(today.best_for(&problem.demands[demand]));
    let is_uncounted = |evidence: &Evidence| matches!(evidence, Evidence::Roles(all) if all.iter().all(|it| it.uncounted.is_some()));
    judgement.verdict != Verdict::Unclear || !judgement.evidence.iter().any(is_uncounted)
}
