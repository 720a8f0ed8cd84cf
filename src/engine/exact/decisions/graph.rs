//! The game graph, with a node for each roll, pick and end of day, solved by backward induction.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::model::game::ids::{ChoiceId, MemberId, Offer};

pub struct Decisions {
    pub(super) days: Vec<Day>,
    /// For each choice, the options that its picks have an edge for.
    pub(super) allowed: Vec<Vec<Offer>>,
    /// The chances of each distinct roll's results.
    pub(super) chances: Vec<Vec<f64>>,
    /// Each member who picks, with what they are shown.
    pub(super) views: IndexSet<(MemberId, Vec<i32>), FxBuildHasher>,
    pub(super) readings: usize,
}

/// Nodes are in reverse topological order: each comes after all that it leads to.
#[derive(Default)]
pub(super) struct Day {
    pub nodes: Vec<Node>,
    pub edges: Vec<u32>,
    /// The node of each state that the day can start in.
    pub starts: Vec<u32>,
    /// What each `DayEnd` node adds to each result.
    pub gains: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    Roll {
        chances: u32,
        first_edge: u32,
    },
    Pick {
        choice: u32,
        view: u32,
        first_edge: u32,
    },
    /// Leads to one of the next day's `starts`, unless play is over.
    DayEnd {
        first_gain: u32,
        start_state: Option<u32>,
    },
    /// The rules cannot go on, so no strategy may risk coming here.
    Failure,
}

impl Decisions {
    /// The mean of each result, under the strategy that minimises their weighted sum. None if every
    /// strategy can fail.
    pub fn solve(&self, weights: &[f64], may_pick: impl Fn(Offer) -> bool) -> Option<Vec<f64>> {
        self.work_back(weights, may_pick, |_| {})
    }

    /// Shows `each_day` the means of every node, from the last day to the first.
    pub(super) fn work_back(
        &self,
        weights: &[f64],
        may_pick: impl Fn(Offer) -> bool,
        mut each_day: impl FnMut(&[f64]),
    ) -> Option<Vec<f64>> {
        let width = self.readings;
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
                            own.iter_mut()
                                .zip(of(next))
                                .for_each(|(sum, mean)| *sum += chance * mean);
                        }
                    }
                    Node::Pick { choice, first_edge, .. } => {
                        let offers = self.offers(ChoiceId(choice as usize)).iter();
                        let edges = offers.zip(&day.edges[first_edge as usize..]);
                        let open =
                            edges.filter(|(offer, _)| may_pick(**offer)).map(|(_, next)| of(next));
                        let sound = open.filter(|means| !means[0].is_nan());
                        if let Some(best) =
                            sound.min_by(|a, b| loss(a, weights).total_cmp(&loss(b, weights)))
                        {
                            own.copy_from_slice(best);
                        }
                    }
                    Node::DayEnd { first_gain, start_state } => {
                        own.copy_from_slice(&day.gains[first_gain as usize..][..width]);
                        let later = start_state
                            .map_or(&[][..], |start| &tomorrow[start as usize * width..]);
                        own.iter_mut().zip(later).for_each(|(sum, later)| *sum += later);
                    }
                    Node::Failure => {}
                }
                means.extend(&own);
            }
            let of = |node: &u32| &means[*node as usize * width..][..width];
            each_day(&means);
            tomorrow = day.starts.iter().flat_map(of).copied().collect();
        }
        Some(tomorrow).filter(|means| !means[0].is_nan())
    }

    pub(super) fn offers(&self, choice: ChoiceId) -> &[Offer] {
        &self.allowed[choice.0]
    }
}

/// The weighted sum of the results, which optimal play minimises.
pub fn loss(means: &[f64], weights: &[f64]) -> f64 {
    means.iter().zip(weights).map(|(mean, weight)| mean * weight).sum()
}
