//! The best of all strategies, by backward induction.
//!
//! Every position that open picks and dice can reach is laid out once, as a graph for each day.
//! Solving it for another goal, or with other options, is then a single pass from the last day back.

mod build;
mod flat;
mod guide;
mod totals;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::model::game::ids::{ChoiceId, MemberId, Offer};
pub use build::{MOST_EDGES, TooLarge};
pub use guide::{DecisionPoint, Guide};
pub use totals::running_totals;

pub struct Decisions {
    days: Vec<Day>,
    /// For each choice, the options that its picks have an edge for.
    allowed: Vec<Vec<Offer>>,
    /// The chances of each distinct roll's results.
    chances: Vec<Vec<f64>>,
    /// Each member who picks, with what they are shown.
    views: IndexSet<(MemberId, Vec<i32>), FxBuildHasher>,
    readings: usize,
}

/// A node comes after all that it leads to within the day.
#[derive(Default)]
struct Day {
    nodes: Vec<Node>,
    edges: Vec<u32>,
    /// The node of each state that the day can start in.
    dawns: Vec<u32>,
    /// What each dusk adds to each reading.
    gains: Vec<f64>,
}

#[derive(Clone, Copy)]
enum Node {
    Roll {
        chances: u32,
        first_edge: u32,
    },
    Pick {
        choice: u32,
        view: u32,
        first_edge: u32,
    },
    /// It leads to one of tomorrow's dawns, unless play is over.
    Dusk {
        first_gain: u32,
        dawn: Option<u32>,
    },
    /// The rules cannot go on, so no strategy may risk coming here.
    Failure,
}

impl Decisions {
    /// The mean of each reading, under the strategy whose weighted sum of them is least.
    /// None if every strategy can fail.
    pub fn solve(&self, weights: &[f64], may_pick: impl Fn(Offer) -> bool) -> Option<Vec<f64>> {
        self.work_back(weights, may_pick, |_| {})
    }

    /// Shows `each_day` the means of every node, from the last day to the first.
    fn work_back(
        &self,
        weights: &[f64],
        may_pick: impl Fn(Offer) -> bool,
        mut each_day: impl FnMut(&[f64]),
    ) -> Option<Vec<f64>> {
        let width = self.readings;
        let loss =
            |means: &[f64]| means.iter().zip(weights).map(|(mean, by)| mean * by).sum::<f64>();
        let (mut tomorrow, mut own): (Vec<f64>, _) = (Vec::new(), vec![0.0; width]);
        for day in self.days.iter().rev() {
            let mut means: Vec<f64> = Vec::with_capacity(day.nodes.len() * width);
            for node in &day.nodes {
                let of = |node: &u32| &means[*node as usize * width..][..width];
                own.fill(f64::NAN);
                match *node {
                    Node::Roll { chances, first_edge } => {
                        own.fill(0.0);
                        let edges = &day.edges[first_edge as usize..];
                        for (chance, next) in self.chances[chances as usize].iter().zip(edges) {
                            own.iter_mut().zip(of(next)).for_each(|(sum, it)| *sum += chance * it);
                        }
                    }
                    Node::Pick { choice, first_edge, .. } => {
                        let offers = self.offers(ChoiceId(choice as usize)).iter();
                        let edges = offers.zip(&day.edges[first_edge as usize..]);
                        let open =
                            edges.filter(|(offer, _)| may_pick(**offer)).map(|(_, it)| of(it));
                        let sound = open.filter(|means| !means[0].is_nan());
                        if let Some(best) = sound.min_by(|a, b| loss(a).total_cmp(&loss(b))) {
                            own.copy_from_slice(best);
                        }
                    }
                    Node::Dusk { first_gain, dawn } => {
                        own.copy_from_slice(&day.gains[first_gain as usize..][..width]);
                        let later = dawn.map_or(&[][..], |it| &tomorrow[it as usize * width..]);
                        own.iter_mut().zip(later).for_each(|(sum, later)| *sum += later);
                    }
                    Node::Failure => {}
                }
                means.extend(&own);
            }
            let of = |node: &u32| &means[*node as usize * width..][..width];
            each_day(&means);
            tomorrow = day.dawns.iter().flat_map(of).copied().collect();
        }
        Some(tomorrow).filter(|means| !means[0].is_nan())
    }

    fn offers(&self, choice: ChoiceId) -> &[Offer] {
        &self.allowed[choice.0]
    }
}
