//! Measures regret: how much each option loses against optimal play, wherever a pick is made.

use super::graph::{Day, Decisions, Node, loss};
use crate::model::game::ids::{ChoiceId, MemberId, Offer};
use crate::model::game::strategy::Strategy;

/// Consecutive picks are judged together, up to this many combinations of options.
const MOST_WAYS: usize = 512;

pub struct Guide<'a> {
    decisions: &'a Decisions,
    /// By day and node: the expected loss under optimal play from there on.
    losses: Vec<Vec<f64>>,
    /// Whether each option of `Decisions::allowed` may be picked.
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

impl Decisions {
    pub fn guide(&self, weights: &[f64], may_pick: impl Fn(Offer) -> bool) -> Option<Guide<'_>> {
        let mut losses = Vec::new();
        self.work_back(weights, &may_pick, |means| {
            losses.push(means.chunks(self.readings).map(|means| loss(means, weights)).collect())
        })?;
        losses.reverse();
        let open = |offers: &Vec<Offer>| offers.iter().map(|&offer| may_pick(offer)).collect();
        Some(Guide { decisions: self, losses, is_open: self.allowed.iter().map(open).collect() })
    }
}

impl<'a> Guide<'a> {
    /// Visits every decision point that a strategy reaches, or that optimal play does if None.
    pub fn follow(&self, strategy: Option<&Strategy>, mut visit: impl FnMut(DecisionPoint<'a>)) {
        let mut starts = vec![1.0];
        for (day, losses) in self.decisions.days.iter().zip(&self.losses) {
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
                        for (odds, &next) in self.decisions.chances[odds as usize].iter().zip(edges)
                        {
                            chances[next as usize] += chance * odds;
                        }
                    }
                    Node::Pick { view, .. } => {
                        let (member, seen) = &self.decisions.views[view as usize];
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
            Node::Pick { choice, view: own, first_edge } if own == view => {
                Some((ChoiceId(choice as usize), first_edge as usize))
            }
            _ => None,
        };
        while let Some((choice, _)) = ends.iter().flatten().next().and_then(pick)
            && ends.iter().flatten().all(|end| pick(end).is_some_and(|(own, _)| own == choice))
            && !choices.contains(&choice)
            && (choices.is_empty() || ends.len() * self.is_open[choice.0].len() <= MOST_WAYS)
        {
            let onward = |end: &Option<u32>| {
                let first_edge = end.as_ref().and_then(pick).map(|(_, first_edge)| first_edge);
                let open = self.is_open[choice.0].iter().enumerate();
                open.map(move |(way, &is_open)| {
                    Some(day.edges[first_edge.filter(|_| is_open)? + way])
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
                (self.decisions.offers(choice), strategy.pick(choice, here.member, here.seen, &[]));
            way * offers.len() + offers.iter().position(|offer| offer.option == option).unwrap_or(0)
        })
    }
}
