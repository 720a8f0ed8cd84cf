//! What each pick loses against the best of all strategies, wherever play comes to one.

use super::{Day, Decisions, Node};
use crate::model::game::ids::{ChoiceId, MemberId, Offer};
use crate::model::game::strategy::Strategy;

/// Picks that are made at one go are weighed together, up to this many ways.
const MOST_WAYS: usize = 512;

pub struct Guide<'a> {
    decisions: &'a Decisions,
    /// By day and node, with the best play from there on.
    losses: Vec<Vec<f64>>,
    /// As `Decisions::allowed`.
    is_open: Vec<Vec<bool>>,
}

/// A moment at which one member makes some picks.
pub struct DecisionPoint<'a> {
    pub member: MemberId,
    pub seen: &'a [i32],
    pub choices: Vec<ChoiceId>,
    pub chance: f64,
    /// For each way to pick, with the last choice changing fastest. NaN where the rules fail.
    pub regrets: Vec<f64>,
}

impl Decisions {
    pub fn guide(&self, weights: &[f64], may_pick: impl Fn(Offer) -> bool) -> Option<Guide<'_>> {
        let mut losses = Vec::new();
        let loss = |means: &[f64]| means.iter().zip(weights).map(|(mean, by)| mean * by).sum();
        self.work_back(weights, &may_pick, |means| {
            losses.push(means.chunks(self.readings).map(loss).collect())
        })?;
        losses.reverse();
        let open = |offers: &Vec<Offer>| offers.iter().map(|&it| may_pick(it)).collect();
        Some(Guide { decisions: self, losses, is_open: self.allowed.iter().map(open).collect() })
    }
}

impl<'a> Guide<'a> {
    /// Every crossroads that a strategy comes to or, with none, that the best of all does.
    pub fn follow(&self, strategy: Option<&Strategy>, mut visit: impl FnMut(DecisionPoint<'a>)) {
        let mut dawns = vec![1.0];
        for (day, losses) in self.decisions.days.iter().zip(&self.losses) {
            let mut chances = vec![0.0; day.nodes.len()];
            day.dawns
                .iter()
                .zip(dawns.drain(..))
                .for_each(|(&it, more)| chances[it as usize] += more);
            for place in (0..day.nodes.len()).rev() {
                let chance: f64 = chances[place];
                match day.nodes[place] {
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
                        let (choices, ends) = self.ways(day, place as u32, view);
                        let regret = |end: &Option<u32>| {
                            end.map_or(f64::NAN, |end| losses[end as usize] - losses[place])
                        };
                        let regrets = ends.iter().map(regret).collect();
                        let here =
                            DecisionPoint { member: *member, seen, choices, chance, regrets };
                        if let Some(end) = ends[self.way_taken(&here, strategy)] {
                            chances[end as usize] += chance;
                        }
                        visit(here);
                    }
                    Node::Dusk { dawn: Some(dawn), .. } => {
                        dawns.resize(dawns.len().max(dawn as usize + 1), 0.0);
                        dawns[dawn as usize] += chance;
                    }
                    Node::Dusk { .. } | Node::Failure => {}
                }
            }
        }
    }

    /// The choices that are made on one view from a node on, and where each way that is open leads.
    fn ways(&self, day: &Day, start: u32, view: u32) -> (Vec<ChoiceId>, Vec<Option<u32>>) {
        let (mut choices, mut ends) = (Vec::new(), vec![Some(start)]);
        let pick = |node: &u32| match day.nodes[*node as usize] {
            Node::Pick { choice, view: own, first_edge } if own == view => {
                Some((ChoiceId(choice as usize), first_edge as usize))
            }
            _ => None,
        };
        while let Some((choice, _)) = ends.iter().flatten().next().and_then(pick)
            && ends.iter().flatten().all(|end| pick(end).is_some_and(|it| it.0 == choice))
            && !choices.contains(&choice)
            && (choices.is_empty() || ends.len() * self.is_open[choice.0].len() <= MOST_WAYS)
        {
            let onward = |end: &Option<u32>| {
                let first_edge = end.as_ref().and_then(pick).map(|it| it.1);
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
                (self.decisions.offers(choice), strategy.pick(choice, here.member, here.seen));
            way * offers.len() + offers.iter().position(|it| it.option == option).unwrap_or(0)
        })
    }
}
