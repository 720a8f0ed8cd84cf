//! Lays out every position, a day at a time, merging those that agree in all that is still to be read.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::flat::{Action, Flat};
use super::totals::totals;
use super::{Day, Decisions, Node};
use crate::compile::program::{FINISHED, Instr, Program, Site, StateKind, due};
use crate::engine::exact::carry::Rolled;
use crate::engine::exact::odds::{self, Odds};
use crate::engine::single::{calculate, read};
use crate::language::arithmetic::checked;
use crate::language::stack::with_room;
use crate::model::game::campaign::When;
use crate::model::game::ids::Offer;

/// The memory for telling one day's positions apart, and the size of the whole graph.
const MOST_BYTES_IN_A_DAY: usize = 200 << 20;
pub const MOST_EDGES: usize = 20_000_000;
const BYTES_BESIDE_A_KEY: usize = 64;

pub enum TooLarge {
    Roll(Site),
    /// What varies, and among how many values, the most first.
    States {
        when: When,
        varying: Vec<(StateKind, usize)>,
    },
}

enum Halt {
    Roll(Site),
    Full,
}

type Dawns = IndexSet<Box<[i32]>, FxBuildHasher>;

struct Builder<'a> {
    program: &'a Program,
    decisions: Decisions,
    totals: Vec<Option<Vec<f64>>>,
    readings: Vec<Flat<'a>>,
    odds: FxHashMap<Rolled, (u32, Rc<Odds>)>,
    registers: Vec<i32>,
    when: When,
    today: Day,
    tomorrow: Dawns,
    /// Today's nodes, by their live registers and then their place.
    known: FxHashMap<Box<[i32]>, u32>,
    key: Vec<i32>,
    bytes: usize,
    edges: usize,
    most_edges: usize,
}

impl Decisions {
    /// `allowed` has, for each choice that the program leaves open, the options that may be picked.
    pub fn new(
        program: &Program,
        allowed: Vec<Vec<Offer>>,
        most_edges: usize,
    ) -> Result<Self, TooLarge> {
        let code = &program.code;
        let mut builder = Builder {
            program,
            decisions: Decisions {
                days: Vec::new(),
                allowed,
                chances: Vec::new(),
                views: IndexSet::default(),
                readings: code.readings.len(),
            },
            totals: totals(program),
            readings: code.readings.iter().map(Flat::of).collect(),
            odds: FxHashMap::default(),
            registers: vec![0; program.ranges.len()],
            when: When::START,
            today: Day::default(),
            tomorrow: Dawns::from_iter([Box::default()]),
            known: FxHashMap::default(),
            key: Vec::new(),
            bytes: 0,
            edges: 0,
            most_edges,
        };
        let stages = code.changes().map(Flat::of);
        let days = |cycle| (0..=code.horizon).map(move |day| When { cycle, day });
        for when in (1..=code.cycles).flat_map(days) {
            let dawns = std::mem::take(&mut builder.tomorrow);
            builder.when = when;
            builder.day(due(when, stages.each_ref()), &dawns).map_err(|halt| match halt {
                Halt::Roll(site) => TooLarge::Roll(site),
                Halt::Full => TooLarge::States { when, varying: builder.varying(&dawns) },
            })?;
        }
        Ok(builder.decisions)
    }
}

impl Builder<'_> {
    fn day(&mut self, stage: &Flat, dawns: &Dawns) -> Result<(), Halt> {
        self.known.clear();
        self.bytes = 0;
        for dawn in dawns {
            self.set_state(dawn);
            let node = if self.when.day > 0 && dawn[FINISHED] != 0 {
                // It is waiting for the next cycle.
                let dusk = self.dusk(dawn.to_vec());
                self.add(dusk)
            } else {
                self.from(stage, 0, 0)?
            };
            self.today.dawns.push(node);
        }
        self.decisions.days.push(std::mem::take(&mut self.today));
        Ok(())
    }

    fn set_state(&mut self, values: &[i32]) {
        for (state, &value) in self.program.code.state.iter().zip(values) {
            self.registers[state.reg.index()] = value;
        }
    }

    fn add(&mut self, node: Node) -> u32 {
        self.today.nodes.push(node);
        self.today.nodes.len() as u32 - 1
    }

    /// The node that play comes to from a place, with the registers as they stand.
    fn from(&mut self, stage: &Flat, start: usize, depth: usize) -> Result<u32, Halt> {
        self.edges += 1;
        let Some(place) = advance(stage, start, &mut self.registers) else {
            return Ok(self.add(Node::Failure));
        };
        self.key.clear();
        self.key.extend(stage.live[place].iter().map(|reg| self.registers[reg.index()]));
        self.key.push(place as i32);
        if let Some(&known) = self.known.get(&self.key[..]) {
            return Ok(known);
        }
        let key: Box<[i32]> = self.key[..].into();
        self.bytes += size_of_val(&*key) + BYTES_BESIDE_A_KEY;
        if self.bytes > MOST_BYTES_IN_A_DAY || self.edges > self.most_edges {
            return Err(Halt::Full);
        }
        let node = match stage.actions[place] {
            Action::Do(instr) if depth % 1_024 == 1_023 => {
                with_room(|| self.fork(stage, place, instr, &key, depth))?
            }
            Action::Do(instr) => self.fork(stage, place, instr, &key, depth)?,
            Action::End(results) => {
                self.dusk(results.iter().map(|&it| read(&self.registers, it)).collect())
            }
            Action::Move(_) | Action::Unless(..) => unreachable!("`advance` does not stop there"),
        };
        let node = self.add(node);
        self.known.insert(key, node);
        Ok(node)
    }

    fn fork(
        &mut self,
        stage: &Flat,
        place: usize,
        instr: &Instr,
        key: &[i32],
        depth: usize,
    ) -> Result<Node, Halt> {
        let (targets, mut edges) = (instr.sets(), Vec::new());
        let mut follow = |this: &mut Self, results: &[i64]| {
            stage.live[place]
                .iter()
                .zip(key)
                .for_each(|(reg, &it)| this.registers[reg.index()] = it);
            let mut fits = true;
            for (to, &result) in targets.iter().zip(results) {
                fits &= checked(result).map(|it| this.registers[to.index()] = it).is_ok();
            }
            edges.push(if fits {
                this.from(stage, place + 1, depth + 1)?
            } else {
                this.add(Node::Failure)
            });
            Ok(())
        };
        let mut node = if let Instr::Choose(choose) = instr {
            let seen =
                choose.seen.iter().map(|&observable| read(&self.registers, observable)).collect();
            let view = self.decisions.views.insert_full((choose.member, seen)).0 as u32;
            for index in 0..self.decisions.offers(choose.choice).len() {
                follow(self, &[self.decisions.offers(choose.choice)[index].option.0 as i64])?;
            }
            Node::Pick { choice: choose.choice.0 as u32, view, first_edge: 0 }
        } else {
            let (chances, odds) = self.odds_of(instr)?;
            odds.iter().try_for_each(|(results, _)| follow(self, results))?;
            Node::Roll { chances, first_edge: 0 }
        };
        if let Node::Pick { first_edge, .. } | Node::Roll { first_edge, .. } = &mut node {
            *first_edge = self.today.edges.len() as u32;
        }
        self.today.edges.extend(edges);
        Ok(node)
    }

    fn odds_of(&mut self, instr: &Instr) -> Result<(u32, Rc<Odds>), Halt> {
        let number = |term: &_| read(&self.registers, *term);
        let (rolled, site) = match instr {
            Instr::Roll(roll) => (Rolled::Dice(roll.dice.map(number)), roll.site),
            Instr::Pool(pool) => (Rolled::Pool(pool.site, number(&pool.count)), pool.site),
            _ => unreachable!("only rolls and picks fork"),
        };
        if let Some(known) = self.odds.get(&rolled) {
            return Ok(known.clone());
        }
        let odds = match (&rolled, instr) {
            (Rolled::Pool(_, count), Instr::Pool(pool)) => odds::of_pool(pool, *count),
            (Rolled::Dice(dice), _) => odds::of_dice(dice),
            (Rolled::Pool(..), _) => None,
        };
        let odds = odds.ok_or_else(|| Halt::Roll(self.program.site(site).clone()))?;
        self.edges += 16 * odds.len();
        let known = (self.decisions.chances.len() as u32, Rc::new(odds));
        self.decisions.chances.push(known.1.iter().map(|(_, chance)| *chance).collect());
        self.odds.insert(rolled, known.clone());
        Ok(known)
    }

    /// Banks the running totals and, if play is over, the readings.
    fn dusk(&mut self, mut state: Vec<i32>) -> Node {
        let mut gains = vec![0.0; self.readings.len()];
        self.edges += 2 * gains.len();
        for (value, weights) in state.iter_mut().zip(&self.totals) {
            if let Some(weights) = weights {
                let banked = f64::from(std::mem::take(value));
                gains.iter_mut().zip(weights).for_each(|(gain, weight)| *gain += weight * banked);
            }
        }
        let (code, When { cycle, day }) = (&self.program.code, self.when);
        let dawn = if (state[FINISHED] == 0 && day < code.horizon)
            || (cycle < code.cycles && !code.is_lost(&state))
        {
            Some(self.tomorrow.insert_full(state.into()).0 as u32)
        } else {
            self.set_state(&state);
            for (gain, reading) in gains.iter_mut().zip(&self.readings) {
                let end = advance(reading, 0, &mut self.registers).map(|end| &reading.actions[end]);
                let Some(Action::End(results)) = end else { return Node::Failure };
                *gain += f64::from(read(&self.registers, results[0]));
            }
            None
        };
        let first_gain = self.today.gains.len() as u32;
        self.today.gains.extend(gains);
        Node::Dusk { first_gain, dawn }
    }

    fn varying(&self, dawns: &Dawns) -> Vec<(StateKind, usize)> {
        let states = || dawns.iter().chain(&self.tomorrow);
        let values =
            |part: usize| states().filter_map(|it| it.get(part)).collect::<BTreeSet<_>>().len();
        let all =
            self.program.code.state.iter().enumerate().map(|(part, it)| (it.holds, values(part)));
        let mut varying: Vec<_> = all.filter(|(_, values)| *values > 1).collect();
        varying.sort_by_key(|(_, values)| std::cmp::Reverse(*values));
        varying
    }
}

/// Runs up to the next roll, pick or end, and gives its place. None if the rules fail.
fn advance(stage: &Flat, mut place: usize, registers: &mut [i32]) -> Option<usize> {
    let mut moved = Vec::new();
    loop {
        match &stage.actions[place] {
            Action::Do(Instr::Roll(_) | Instr::Pool(_) | Instr::Choose(_)) | Action::End(_) => {
                return Some(place);
            }
            Action::Do(instr) => calculate(instr, registers).ok()?,
            Action::Move(moves) => {
                moved.extend(moves.iter().map(|(to, from)| (to, read(registers, *from))));
                moved.drain(..).for_each(|(to, value)| registers[to.index()] = value);
            }
            Action::Unless(term, target) if read(registers, *term) == 0 => {
                place = *target;
                continue;
            }
            Action::Unless(..) => {}
        }
        place += 1;
    }
}
