//! Improves one strategy. Its neighbours race on shared dice, and most drop out after a few runs.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::arena::{Arena, Played};
use super::luck::Luck;
use super::menu::Menu;
use super::moves::{Mover, graft};
use super::standard::{Entry, Standard};
use crate::compile::key::fingerprint;
use crate::language::order::Arrange;
use crate::model::game::strategy::Strategy;

/// Each heat has this many times the runs of the last, and this many times fewer entrants.
const GROWTH: u64 = 4;
const FEWEST_RUNS: u64 = 128;
/// The standard errors by which a change must gain, unless it makes the plan simpler.
const SURE: f64 = 1.5;
/// The races without a winner after which a climb is over.
const PATIENCE: usize = 4;
const MOST_FRUITLESS_KICKS: f64 = 4.0;

/// How a candidate compares with the strategy in hand, on the same dice.
#[derive(Clone, Copy)]
pub struct Edge {
    /// Net of what it breaks, and of the price of its length.
    pub gain: f64,
    pub error: f64,
    pub is_simpler: bool,
    pub is_as_safe: bool,
}

impl Edge {
    pub fn of(standard: &Standard, own: &Played, held: &Played, holder: &Entry) -> Self {
        let [excess, held_excess] = [own, held].map(|it| standard.excess(&it.score));
        // Outside the limits, nothing counts beside getting back within them.
        let weight = if standard.excess(&holder.score) > 0.0 { 1e4 } else { 1.0 }
            * standard.scale(&holder.score);
        let shortening = held.score.complexity - own.score.complexity;
        Edge {
            gain: standard.loss(&held.score) - standard.loss(&own.score)
                + weight * (held_excess - excess)
                + standard.unit_price(&holder.score) * shortening,
            error: paired_error(&own.losses, &held.losses),
            is_simpler: shortening >= 1.0,
            is_as_safe: excess <= held_excess,
        }
    }
}

/// Sums in a fixed order, so that any processor gives the same.
fn paired_error(a: &[f32], b: &[f32]) -> f64 {
    let (mut sums, mut squares) = ([0_f32; 16], [0_f32; 16]);
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += a[lane] - b[lane];
            squares[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]);
        }
    }
    let [mean, square] =
        [sums, squares].map(|it| f64::from(it.iter().sum::<f32>()) / a.len() as f64);
    ((square - mean * mean).max(0.0) / a.len() as f64).sqrt()
}

pub struct Climber<'a> {
    pub arena: &'a Arena<'a>,
    pub standard: &'a Standard,
    pub menu: &'a Menu,
    pub luck: Luck,
    /// The runs of a race's last heat: a power of two.
    pub runs: u64,
    pub budget: u64,
    pub work: u64,
}

impl Climber<'_> {
    /// Climbs, and then again from near the best so far, until that stops paying.
    pub fn roam(mut self, start: Strategy) -> Option<Entry> {
        let mut best = self.climb(start);
        let mut fruitless = 0.0;
        while let Some(known) = best.as_ref().filter(|_| self.may_go_on())
            && fruitless < MOST_FRUITLESS_KICKS * self.arena.question.effort
        {
            let mover = Mover::new(self.arena, self.menu, &known.strategy, &mut self.luck);
            let start = mover.kicked(&known.strategy, &mut self.luck);
            let other = self.climb(start);
            let better = self.standard.ranked([known].into_iter().chain(&other))[0];
            fruitless = if better.strategy == known.strategy { fruitless + 1.0 } else { 0.0 };
            best = Some(better.clone());
        }
        self.arena.advance(self.budget.saturating_sub(self.work));
        best
    }

    fn may_go_on(&self) -> bool {
        self.work < self.budget && !self.arena.progress.is_cancelled()
    }

    fn first_heat(&self) -> u64 {
        (self.arena.runs / 256).min(self.runs / 4).max(FEWEST_RUNS).min(self.runs / GROWTH)
    }

    fn play(&mut self, strategies: &[&Strategy], first: u64, runs: u64) -> Vec<Option<Played>> {
        let before = self.work.min(self.budget);
        let played = self.arena.play(
            strategies,
            first..first + runs,
            &self.standard.weights,
            &mut self.work,
        );
        self.arena.advance(self.work.min(self.budget) - before);
        played
    }

    fn climb(&mut self, start: Strategy) -> Option<Entry> {
        let mut held = self.play(&[&start], 0, self.runs).pop()??;
        let mut holder = Entry { strategy: start, score: held.score.clone(), is_tidy: false };
        let field = (self.runs / self.first_heat()).clamp(64, 192) as usize;
        let (mut beaten, mut promising, mut idle) = (FxHashSet::default(), Vec::new(), 0);
        while idle < PATIENCE && self.may_go_on() {
            let mover = Mover::new(self.arena, self.menu, &holder.strategy, &mut self.luck);
            let mut entrants: IndexSet<Strategy, FxBuildHasher> = IndexSet::default();
            for _ in 0..4 * field {
                let next = match promising.pop() {
                    Some(grafted) => Some(mover.fitted(grafted, &mut self.luck)),
                    None => mover.neighbour(&holder.strategy, &mut self.luck),
                };
                entrants.extend(
                    next.filter(|it| *it != holder.strategy && !beaten.contains(&fingerprint(it))),
                );
                if entrants.len() == field {
                    break;
                }
            }
            let mut runners_up = Vec::new();
            let winner = self.race(
                entrants.into_iter().collect(),
                &holder,
                &held,
                &mut beaten,
                &mut runners_up,
            );
            let Some((strategy, played)) = winner else {
                idle += 1;
                continue;
            };
            // What also looked good is tried on top of the winner: each alone, and all together.
            let mut together = strategy.clone();
            for other in runners_up.iter().filter(|other| **other != strategy).take(field / 8) {
                together = graft(&holder.strategy, other, &together);
                promising.extend([graft(&holder.strategy, other, &strategy), together.clone()]);
            }
            holder = Entry { strategy, score: played.score.clone(), is_tidy: false };
            (held, idle) = (played, 0);
        }
        Some(holder)
    }

    fn race(
        &mut self,
        mut entrants: Vec<Strategy>,
        holder: &Entry,
        held: &Played,
        beaten: &mut FxHashSet<u64>,
        runners_up: &mut Vec<Strategy>,
    ) -> Option<(Strategy, Played)> {
        // The early heats move around the sample, so that no candidate is unlucky every time.
        let (start, mut runs) = (self.luck.below(self.runs as usize) as u64, self.first_heat());
        let (floor, mut places) = (10.0 * self.standard.unit_price(&holder.score), entrants.len());
        while runs < self.runs && !entrants.is_empty() {
            let all: Vec<&Strategy> = entrants.iter().chain([&holder.strategy]).collect();
            let mut played = self.play(&all, start / runs * runs, runs);
            let (held, is_first) = (played.pop()??, runs == self.first_heat());
            let mut ahead = Vec::new();
            for (strategy, played) in entrants.into_iter().zip(played) {
                let edge = played.map(|own| Edge::of(self.standard, &own, &held, holder));
                let lead = edge.map_or(f64::NEG_INFINITY, |it| it.gain / (it.error + floor));
                if lead > if is_first && edge.is_some_and(|it| it.error > 0.0) { -0.5 } else { 0.0 }
                {
                    ahead.push((lead, strategy));
                } else if lead < -2.5 || !is_first {
                    beaten.insert(fingerprint(&strategy));
                }
            }
            ahead.arrange_by(|a, b| b.0.total_cmp(&a.0));
            let sure =
                ahead.iter().filter(|(lead, _)| *lead > 1.0 && runs <= GROWTH * self.first_heat());
            runners_up.splice(0..0, sure.map(|(_, it)| it.clone()));
            places = (places / GROWTH as usize).max(2);
            entrants = ahead.into_iter().take(places).map(|(_, strategy)| strategy).collect();
            runs *= GROWTH;
        }
        beaten.extend(entrants.iter().map(fingerprint));
        let played = self.play(&entrants.iter().collect::<Vec<_>>(), 0, self.runs);
        let finishers = entrants.into_iter().zip(played).filter_map(|(strategy, played)| {
            let edge = Edge::of(self.standard, played.as_ref()?, held, holder);
            let needed = if edge.is_simpler { 0.0 } else { SURE * edge.error };
            (edge.is_as_safe && edge.gain > needed).then_some((edge.gain, strategy, played?))
        });
        finishers.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, strategy, played)| (strategy, played))
    }
}
