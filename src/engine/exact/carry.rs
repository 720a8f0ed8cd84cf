//! Carries a set of weighted states along a route.

use crate::language::halt;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::limits::{MOST_STATES, MOST_STEPS};
use super::odds::{self, Odds, both};
use super::route::{Leg, Memory, Passage, Route};
use super::states::{Layout, Numbering, States, Sums};
use crate::compile::program::{Instr, Join, SiteId};
use crate::engine::single::{Stop, calculate, read, total};
use crate::language::syntax::Dice;

/// The words that one set of states may take, however wide its states are.
const MOST_WORDS: usize = 4 * MOST_STATES;

pub enum Halt {
    Fault(Stop),
    TooManyStates,
    TooManySteps,
    RollTooLarge(SiteId),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Fault(stop)
    }
}

#[derive(PartialEq, Eq, Hash)]
pub enum Rolled {
    Dice(Dice<i32>),
    Pool(SiteId, i32),
}

type Then<'f, 'a> = &'f mut dyn FnMut(&mut Carrier<'a>, f64) -> Result<(), Halt>;

pub struct Carrier<'a> {
    pub registers: Vec<i32>,
    odds: FxHashMap<Rolled, Rc<Odds>>,
    /// Another thread may raise it, to stop the work.
    steps: &'a AtomicUsize,
    unreported_steps: usize,
    /// The words that all legs hold in memory.
    remembered: usize,
}

impl<'a> Carrier<'a> {
    pub fn new(registers: usize, steps: &'a AtomicUsize) -> Self {
        Carrier {
            registers: vec![0; registers],
            odds: FxHashMap::default(),
            steps,
            unreported_steps: 0,
            remembered: 0,
        }
    }

    /// Adds to `arrived` all that `states` lead to.
    pub fn follow(
        &mut self,
        route: &Route,
        mut states: States,
        arrived: &mut States,
    ) -> Result<(), Halt> {
        for passage in &route.passages {
            halt::if_asked();
            if states.len() == 0 {
                return Ok(());
            }
            states = self.passage(passage, states)?;
        }
        self.leg(&route.last, &states, arrived)
    }

    /// What `states` lead to over one place of a route: a passage, or the last leg.
    pub fn pass(&mut self, route: &Route, place: usize, states: States) -> Result<States, Halt> {
        if let Some(passage) = route.passages.get(place) {
            return self.passage(passage, states);
        }
        let mut arrived = States::new(route.last.after.words);
        self.leg(&route.last, &states, &mut arrived).map(|()| arrived)
    }

    fn passage(&mut self, passage: &Passage, mut states: States) -> Result<States, Halt> {
        Ok(match passage {
            Passage::Leg(leg) => {
                let mut next = States::new(leg.after.words);
                self.leg(leg, &states, &mut next)?;
                next
            }
            Passage::Fork { when, arms } => {
                let (mut untrue, mut next) =
                    (States::new(when.words), States::new(arms[0].last.after.words));
                let taken = self.split(states, when, true, &mut untrue);
                self.follow(&arms[0], taken, &mut next)?;
                self.follow(&arms[1], untrue, &mut next)?;
                next
            }
            Passage::Loop { going, body } => {
                let mut done = States::new(going.words);
                while states.len() > 0 {
                    let again = self.split(
                        std::mem::replace(&mut states, States::new(going.words)),
                        going,
                        true,
                        &mut done,
                    );
                    self.follow(body, again, &mut states)?;
                    check_size(&done)?;
                }
                done
            }
        })
    }

    /// Gives the states in which the one register of `test` has this truth, and adds the rest to `others`.
    pub fn split(
        &mut self,
        states: States,
        test: &Layout,
        truth: bool,
        others: &mut States,
    ) -> States {
        let mut chosen = States::new(test.words);
        for (state, weight) in states.iter() {
            test.unpack(state, &mut self.registers);
            let holds = test.regs().all(|reg| self.registers[reg.index()] != 0);
            if holds == truth { &mut chosen } else { &mut *others }
                .push(state.iter().copied(), weight);
        }
        chosen
    }

    /// A leg is played once for each distinct input, however many states share it. Only states
    /// that agree in what it leaves alone can merge, so each such group is summed on its own.
    fn leg(&mut self, leg: &Leg, states: &States, arrived: &mut States) -> Result<(), Halt> {
        let mut memory = leg.memory.borrow_mut();
        let remembered = memory.size_in_words();
        let Memory { inputs, changes, outcomes, starts } = &mut *memory;
        let (mut groups, mut sums, mut packed) =
            (Numbering::of(&leg.kept_before), Sums::default(), vec![0; leg.after.words]);
        let mut entries = Vec::with_capacity(states.len());
        for (state, weight) in states.iter() {
            let input = inputs.number(state);
            if input + 1 == starts.len() {
                leg.read.unpack(state, &mut self.registers);
                self.outcomes(leg, &mut packed, &mut |change, chance| {
                    sums.add(changes.number(change), chance)
                })?;
                outcomes.extend(sums.drain());
                starts.push(outcomes.len() as u32);
                if outcomes.len() > MOST_WORDS || changes.len() * packed.len() > MOST_WORDS / 2 {
                    return Err(Halt::TooManyStates);
                }
            }
            entries.push((groups.number(state) as u32, input as u32, weight));
        }
        self.spend((4 + packed.len()) * entries.len() + 10 * groups.len())?;
        for group in grouped(&entries, groups.len()).chunk_by(|a, b| a.0 == b.0) {
            for &(_, input, weight) in group {
                let outcomes =
                    &outcomes[starts[input as usize] as usize..starts[input as usize + 1] as usize];
                outcomes
                    .iter()
                    .for_each(|&(change, chance)| sums.add(change, both(weight, chance)));
                self.spend(outcomes.len())?;
            }
            leg.kept_before.unpack(groups.part(group[0].0 as usize), &mut self.registers);
            leg.kept_after.pack(&self.registers, &mut packed);
            for (change, chance) in sums.drain() {
                arrived.push(
                    packed.iter().zip(changes.part(change)).map(|(kept, change)| kept | change),
                    chance,
                );
            }
            check_size(arrived)?;
        }
        // Inputs come round again on later days, so legs remember them while there is room.
        self.remembered = self.remembered + memory.size_in_words() - remembered;
        if self.remembered > 2 * MOST_WORDS || memory.outcomes.len() > MOST_WORDS / 3 {
            let empty = Memory::new(&leg.read, &leg.written);
            self.remembered -= memory.size_in_words() - empty.size_in_words();
            *memory = empty;
        }
        Ok(())
    }

    fn outcomes(
        &mut self,
        leg: &Leg,
        packed: &mut [u64],
        found: &mut dyn FnMut(&[u64], f64),
    ) -> Result<(), Halt> {
        let mut moved = vec![0; leg.moves.len()];
        let swap = |this: &mut Self, moved: &mut [i32]| {
            leg.moves.iter().zip(moved).for_each(|((to, _), value)| {
                std::mem::swap(&mut this.registers[to.index()], value)
            });
        };
        self.explore(leg.instrs, 1.0, &mut |this, chance| {
            leg.moves
                .iter()
                .zip(&mut moved)
                .for_each(|((_, from), value)| *value = read(&this.registers, *from));
            // The moves may overwrite inputs that the next outcome needs, so they are undone.
            swap(this, &mut moved);
            leg.written.pack(&this.registers, packed);
            swap(this, &mut moved);
            found(packed, chance);
            this.spend(16 + 2 * leg.instrs.len())
        })
    }

    /// Calls `then` for each way that the block can go.
    pub fn explore(
        &mut self,
        block: &[Instr],
        chance: f64,
        then: Then<'_, 'a>,
    ) -> Result<(), Halt> {
        let Some(first) = self.run_until_roll(block)? else { return then(self, chance) };
        let rest = &block[first + 1..];
        let (odds, site, targets) = match &block[first] {
            Instr::Branch(branch) => {
                let taken = read(&self.registers, branch.when) != 0;
                return self.explore(
                    if taken { &branch.then } else { &branch.otherwise },
                    chance,
                    &mut |this, chance| {
                        this.join(&branch.joins, taken);
                        this.explore(rest, chance, then)
                    },
                );
            }
            instr @ Instr::Roll(roll) => {
                let dice = roll.dice.map(|&number| read(&self.registers, number));
                (
                    self.odds(Rolled::Dice(dice.clone()), || odds::of_dice(&dice)),
                    roll.site,
                    instr.sets(),
                )
            }
            instr @ Instr::Pool(pool) => {
                let count = read(&self.registers, pool.count);
                (
                    self.odds(Rolled::Pool(pool.site, count), || odds::of_pool(pool, count)),
                    pool.site,
                    instr.sets(),
                )
            }
            Instr::Compute { .. }
            | Instr::Select { .. }
            | Instr::Lookup { .. }
            | Instr::Choose(_)
            | Instr::Check { .. }
            | Instr::Note { .. }
            | Instr::Repeat(_) => unreachable!("only a roll, or a branch with one, stops a run"),
        };
        for (results, odds) in odds.ok_or(Halt::RollTooLarge(site))?.iter() {
            for (to, &result) in targets.iter().zip(results) {
                self.registers[to.index()] = total(result, site)?;
            }
            self.explore(rest, both(chance, *odds), then)?;
        }
        Ok(())
    }

    /// Runs a block up to the first instruction that would roll, and gives its place.
    fn run_until_roll(&mut self, block: &[Instr]) -> Result<Option<usize>, Stop> {
        for (index, instr) in block.iter().enumerate() {
            match instr {
                Instr::Roll(_) | Instr::Pool(_) => return Ok(Some(index)),
                Instr::Branch(branch) => {
                    let taken = read(&self.registers, branch.when) != 0;
                    if self
                        .run_until_roll(if taken { &branch.then } else { &branch.otherwise })?
                        .is_some()
                    {
                        return Ok(Some(index));
                    }
                    self.join(&branch.joins, taken);
                }
                Instr::Repeat(_) => unreachable!("a route gives each loop a passage of its own"),
                Instr::Compute { .. }
                | Instr::Select { .. }
                | Instr::Lookup { .. }
                | Instr::Choose(_)
                | Instr::Check { .. }
                | Instr::Note { .. } => calculate(instr, &mut self.registers)?,
            }
        }
        Ok(None)
    }

    fn join(&mut self, joins: &[Join], taken: bool) {
        for join in joins {
            self.registers[join.to.index()] =
                read(&self.registers, if taken { join.then } else { join.otherwise });
        }
    }

    fn odds(
        &mut self,
        rolled: Rolled,
        work_out: impl FnOnce() -> Option<Odds>,
    ) -> Option<Rc<Odds>> {
        if let Some(known) = self.odds.get(&rolled) {
            return Some(known.clone());
        }
        let odds = Rc::new(work_out()?);
        self.unreported_steps += 4 * odds.len();
        // Large tables are seldom needed twice, and many of them would fill the memory.
        if odds.len() * self.odds.len() < MOST_STATES {
            self.odds.insert(rolled, odds.clone());
        }
        Some(odds)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.unreported_steps += steps;
        if self.unreported_steps > 1 << 16
            && self.steps.fetch_add(std::mem::take(&mut self.unreported_steps), Ordering::Relaxed)
                > MOST_STEPS
        {
            return Err(Halt::TooManySteps);
        }
        Ok(())
    }
}

/// The entries in the order of their groups, by counting.
fn grouped(entries: &[(u32, u32, f64)], groups: usize) -> Vec<(u32, u32, f64)> {
    let mut places = vec![0; groups + 1];
    entries.iter().for_each(|entry| places[entry.0 as usize + 1] += 1);
    (1..groups).for_each(|group| places[group] += places[group - 1]);
    let mut sorted = vec![(0, 0, 0.0); entries.len()];
    for entry in entries {
        sorted[places[entry.0 as usize]] = *entry;
        places[entry.0 as usize] += 1;
    }
    sorted
}

#[inline]
pub fn check_size(states: &States) -> Result<(), Halt> {
    if states.len() > MOST_STATES || states.size_in_words() > MOST_WORDS {
        Err(Halt::TooManyStates)
    } else {
        Ok(())
    }
}
