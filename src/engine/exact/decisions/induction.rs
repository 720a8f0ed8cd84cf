//! Backward induction: works out each node's mean results from those of the nodes that it leads to.
//! A *result* is a number that the program reports.

use super::graph::{Day, Fork, Node, Subgraph};
use crate::language::halt;
use crate::model::game::ids::{ChoiceId, MemberId, OptionId};

/// Given a fork's `allowed` options, removes any that this problem forbids the member. A choice of
/// the whole party is its first member's.
pub type Narrow<'a> = Box<dyn Fn(MemberId, ChoiceId, &mut Vec<OptionId>) + 'a>;

pub struct Problem<'a> {
    /// One for each result. Optimal play minimises the weighted sum.
    pub weights: Vec<f64>,
    pub narrow: Narrow<'a>,
}

/// A problem, solved from the end of play back to some morning.
pub struct Induction<'a> {
    problem: &'a Problem<'a>,
    /// The mean results from each state that morning can start in. NaN if every strategy can fail.
    tomorrow: Vec<f64>,
}

impl<'a> Induction<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Induction { problem, tomorrow: Vec::new() }
    }

    /// Goes back through the subgraph, and shows `each_day` the means of every node.
    pub fn work_back(&mut self, subgraph: &Subgraph, mut each_day: impl FnMut(&[f64])) {
        let pickable: Vec<_> = subgraph.forks.iter().map(|fork| self.pickable(fork)).collect();
        let (width, mut means) = (self.problem.weights.len(), Vec::new());
        for day in subgraph.days.iter().rev() {
            for _ in 0..day.times {
                halt::if_asked();
                self.solve_day(day, &subgraph.chances, &pickable, &mut means);
                each_day(&means);
                let of = |node: &u32| &means[*node as usize * width..][..width];
                self.tomorrow = day.starts.iter().flat_map(of).copied().collect();
            }
        }
    }

    /// The mean of each result, once the opening is reached. None if every strategy can fail.
    pub fn means(self) -> Option<Vec<f64>> {
        Some(self.tomorrow).filter(|means| !means[0].is_nan())
    }

    /// Which of the fork's edges may be taken.
    fn pickable(&self, fork: &Fork) -> Vec<usize> {
        let mut options = fork.allowed.clone();
        (self.problem.narrow)(fork.member, fork.choice, &mut options);
        if options.is_empty() {
            options.extend(fork.fallback);
        }
        let edges = fork.edges().enumerate();
        edges.filter(|(_, option)| options.contains(option)).map(|(edge, _)| edge).collect()
    }

    /// Fills `means` with a row for each node, of one mean for each result.
    fn solve_day(
        &self,
        day: &Day,
        all_chances: &[Vec<f64>],
        pickable: &[Vec<usize>],
        means: &mut Vec<f64>,
    ) {
        let weights = &self.problem.weights;
        let (width, mut own) = (weights.len(), vec![0.0; weights.len()]);
        means.clear();
        means.reserve_exact(day.nodes.len() * width);
        for node in &day.nodes {
            let of = |node: &u32| &means[*node as usize * width..][..width];
            match *node {
                Node::Roll { chances, first_edge } => {
                    own.fill(0.0);
                    let edges = &day.edges[first_edge as usize..];
                    for (chance, next) in all_chances[chances as usize].iter().zip(edges) {
                        own.iter_mut().zip(of(next)).for_each(|(sum, mean)| *sum += chance * mean);
                    }
                }
                Node::Pick { fork, first_edge } => {
                    let edges = &day.edges[first_edge as usize..];
                    let candidates = pickable[fork as usize].iter().map(|&edge| of(&edges[edge]));
                    let safe = candidates.filter(|means| !means[0].is_nan());
                    match safe.min_by(|a, b| loss(a, weights).total_cmp(&loss(b, weights))) {
                        Some(best) => own.copy_from_slice(best),
                        None => own.fill(f64::NAN),
                    }
                }
                Node::DayEnd { first_gain, start_state } => {
                    own.copy_from_slice(&day.gains[first_gain as usize..][..width]);
                    if let Some(start) = start_state {
                        let later = &self.tomorrow[start as usize * width..];
                        own.iter_mut().zip(later).for_each(|(sum, later)| *sum += later);
                    }
                }
                Node::Failure => own.fill(f64::NAN),
            }
            means.extend(&own);
        }
    }
}

/// The weighted sum of the results, which optimal play minimises.
fn loss(means: &[f64], weights: &[f64]) -> f64 {
    means.iter().zip(weights).map(|(mean, weight)| mean * weight).sum()
}
