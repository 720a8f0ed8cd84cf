//! Measures regret: how much each option loses against optimal play, wherever a pick is made.

use super::build::{DayStarts, GraphBuilder};
use super::graph::{Day, Node, Segment};
use super::induction::{Induction, Problem, loss};
use crate::compile::program::Program;
use crate::model::game::campaign::When;
use crate::model::game::ids::{ChoiceId, MemberId, Offer};
use crate::model::game::strategy::Strategy;

/// Consecutive picks are judged together, up to this many combinations of options.
const MOST_WAYS: usize = 512;

/// The graph of a game that fits in one segment.
pub struct WholeGraph {
    segment: Segment,
    menu: Vec<Vec<Offer>>,
}

pub struct Guide<'a> {
    graph: &'a WholeGraph,
    /// By day and node: the expected loss under optimal play from there on.
    losses: Vec<Vec<f64>>,
    /// Whether each option on the menu may be picked.
    is_open: Vec<Vec<bool>>,
}

/// A moment at which one member makes some picks.
pub struct DecisionPoint<'a> {
    pub member: MemberId,
    pub seen: &'a [i32],
    pub choices: Vec<ChoiceId>,
    pub chance: f64,
    /// For each combination of options, the last choice changing fastest. NaN if the rules fail.
    pub regrets: Vec<f64>,
}

impl WholeGraph {
    /// None if it is too large.
    pub fn new(program: &Program, menu: Vec<Vec<Offer>>, most_edges: usize) -> Option<Self> {
        let mut builder = GraphBuilder::new(program, &menu);
        let mut starts = DayStarts::from_iter([Box::default()]);
        let days = |cycle| (0..=program.code.horizon).map(move |day| When { cycle, day });
        for when in (1..=program.code.cycles).flat_map(days) {
            starts = builder.add_day(when, &starts, most_edges).ok()?;
        }
        let segment = builder.segment;
        Some(WholeGraph { segment, menu })
    }

    pub fn guide(&self, weights: &[f64], may_pick: impl Fn(Offer) -> bool) -> Option<Guide<'_>> {
        let problem = Problem {
            weights: weights.to_vec(),
            narrow: Box::new(|_, choice, open| {
                open.retain(|&option| may_pick(Offer { choice, option }))
            }),
        };
        let (mut induction, mut losses) = (Induction::new(&problem), Vec::new());
        induction.work_back(&self.segment, |means| {
            losses.push(means.chunks(weights.len()).map(|means| loss(means, weights)).collect())
        });
        induction.means()?;
        losses.reverse();
        let open = |offers: &Vec<Offer>| offers.iter().map(|&offer| may_pick(offer)).collect();
        Some(Guide { graph: self, losses, is_open: self.menu.iter().map(open).collect() })
    }
}

impl<'a> Guide<'a> {
    /// Visits every decision point that a strategy reaches, or that optimal play does if None.
    pub fn follow(&self, strategy: Option<&Strategy>, mut visit: impl FnMut(DecisionPoint<'a>)) {
        let mut starts = vec![1.0];
        for (day, losses) in self.graph.segment.days.iter().zip(&self.losses) {
            let mut chances = vec![0.0; day.nodes.len()];
            for (&node, chance) in day.starts.iter().zip(starts.drain(..)) {
                chances[node as usize] += chance;
            }
            for index in (0..day.nodes.len()).rev() {
                let chance: f64 = chances[index];
                match day.nodes[index] {
                    _ if chance == 0.0 => {}
                    Node::Roll { chances: odds, first_edge } => {
                        let edges = &day.edges[first_edge as usize..];
                        for (odds, &next) in
                            self.graph.segment.chances[odds as usize].iter().zip(edges)
                        {
                            chances[next as usize] += chance * odds;
                        }
                    }
                    Node::Pick { view, .. } => {
                        let (member, seen) = &self.graph.segment.views[view as usize];
                        let (choices, ends) = self.ways(day, index as u32, view);
                        let regret = |end: &Option<u32>| {
                            end.map_or(f64::NAN, |end| losses[end as usize] - losses[index])
                        };
                        let regrets = ends.iter().map(regret).collect();
                        let here =
                            DecisionPoint { member: *member, seen, choices, chance, regrets };
                        if let Some(end) = ends[self.way_taken(&here, strategy)] {
                            chances[end as usize] += chance;
                        }
                        visit(here);
                    }
                    Node::DayEnd { start_state: Some(start_state), .. } => {
                        starts.resize(starts.len().max(start_state as usize + 1), 0.0);
                        starts[start_state as usize] += chance;
                    }
                    Node::DayEnd { .. } | Node::Failure => {}
                }
            }
        }
    }

    /// The choices made in a row from `start` on the same view, and the node that each combination
    /// of options leads to. None where an option may not be picked.
    fn ways(&self, day: &Day, start: u32, view: u32) -> (Vec<ChoiceId>, Vec<Option<u32>>) {
        let (mut choices, mut ends) = (Vec::new(), vec![Some(start)]);
        let pick = |node: &u32| match day.nodes[*node as usize] {
            Node::Pick { fork, view: own, first_edge } if own == view => {
                let fork = &self.graph.segment.forks[fork as usize];
                Some((fork.choice, (fork, first_edge as usize)))
            }
            _ => None,
        };
        while let Some((choice, _)) = ends.iter().flatten().next().and_then(pick)
            && ends.iter().flatten().all(|end| pick(end).is_some_and(|(own, _)| own == choice))
            && !choices.contains(&choice)
            && (choices.is_empty() || ends.len() * self.is_open[choice.0].len() <= MOST_WAYS)
        {
            let onward = |end: &Option<u32>| {
                let here = end.as_ref().and_then(pick).map(|(_, here)| here);
                let open = self.graph.menu[choice.0].iter().zip(&self.is_open[choice.0]);
                open.map(move |(offer, &is_open)| {
                    let (fork, first_edge) = here.filter(|_| is_open)?;
                    // An option that the rules do not allow is passed over for one that they do.
                    let edge = fork.edges().position(|option| option == offer.option);
                    Some(day.edges[first_edge + edge.unwrap_or(0)])
                })
            };
            ends = ends.iter().flat_map(onward).collect();
            choices.push(choice);
        }
        (choices, ends)
    }

    fn way_taken(&self, here: &DecisionPoint, strategy: Option<&Strategy>) -> usize {
        let Some(strategy) = strategy else {
            let sound = (0..here.regrets.len()).filter(|&way| !here.regrets[way].is_nan());
            return sound.min_by(|&a, &b| here.regrets[a].total_cmp(&here.regrets[b])).unwrap_or(0);
        };
        here.choices.iter().fold(0, |way, &choice| {
            let (offers, option) =
                (&self.graph.menu[choice.0], strategy.pick(choice, here.member, here.seen, &[]));
            way * offers.len() + offers.iter().position(|offer| offer.option == option).unwrap_or(0)
        })
    }
}
