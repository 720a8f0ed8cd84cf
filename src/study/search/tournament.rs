//! One search: several climbers start apart on few runs, and the best go on with more.

use rayon::prelude::*;

use super::arena::Arena;
use super::climb::Climber;
use super::luck::Luck;
use super::menu::Menu;
use super::standard::{Entry, Standard};
use crate::compile::key::Key;
use crate::language::stack::with_room;
use crate::model::game::strategy::Strategy;

const FEWEST_RUNS: u64 = 512;

pub struct Tournament<'a> {
    pub arena: &'a Arena<'a>,
    pub standard: Standard,
    pub menu: Menu,
    /// Of a whole search's budget.
    pub share: f64,
    pub key: Key,
}

/// The runs that a search with this share of the budget ends on.
pub fn last_runs(arena: &Arena, share: f64) -> u64 {
    ((arena.runs as f64 * share.sqrt()) as u64)
        .next_power_of_two()
        .clamp(4 * FEWEST_RUNS, arena.runs)
}

impl Tournament<'_> {
    /// Half of the climbers start from the best of what is `known`, and the rest at random.
    pub fn hold<'a>(&self, known: impl IntoIterator<Item = &'a Entry>) -> Vec<Entry> {
        let (arena, mut luck) = (self.arena, Luck(self.key));
        let width = match self.share {
            ..0.2 => 2,
            ..0.9 => 4,
            _ => 8,
        };
        let fair = known.into_iter().filter(|entry| self.menu.allows(&entry.strategy));
        let best = self.standard.ranked(fair).into_iter().take(width / 2);
        let mut field: Vec<Strategy> = best.map(|entry| entry.strategy.clone()).collect();
        field.resize_with(width, || self.at_random(&mut luck));
        for (round, fewer) in [16, 4, 1].into_iter().enumerate() {
            let runs = (last_runs(arena, self.share) / fewer).max(FEWEST_RUNS);
            if round > 0 {
                let entries = arena.enter(field, runs);
                let ranked =
                    self.standard.ranked(&entries).into_iter().map(|it| it.strategy.clone());
                field = ranked.collect();
                field.dedup();
                field.truncate((width >> round).max(1));
            }
            let budget =
                (self.share * arena.budget as f64 / 3.0) as u64 / field.len().max(1) as u64;
            let climb = |(place, start): (usize, Strategy)| {
                let luck = Luck(self.key.with(round as u64).with(place as u64));
                let climber = Climber {
                    arena,
                    standard: &self.standard,
                    menu: &self.menu,
                    luck,
                    runs,
                    budget,
                    work: 0,
                };
                with_room(|| climber.roam(start)).map(|entry| entry.strategy)
            };
            field = field.into_par_iter().enumerate().filter_map(climb).collect();
        }
        arena.enter(field, arena.runs)
    }

    fn at_random(&self, luck: &mut Luck) -> Strategy {
        let mut strategy = self.menu.adapt(self.arena.plain());
        for offers in &self.menu.0 {
            if let Some(offer) = luck.one_of(offers).filter(|_| luck.percent(60)) {
                strategy.usual[offer.choice.0] = offer.option;
            }
        }
        strategy
    }
}
