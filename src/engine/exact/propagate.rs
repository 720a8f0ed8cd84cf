//! Pushes a probability distribution over states through one stage of a program (see `route.rs`).

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::limits::{MOST_STATES, MOST_STEPS};
use super::odds::{Odds, RollKey, joint};
use super::route::{OutcomeCache, Route, Section, Segment};
use super::states::{Interner, Layout, SparseSums, States};
use crate::compile::program::{Instr, SiteId};
use crate::engine::single::{Stop, calculate, join, read, total};
use crate::language::halt;

/// The 64-bit words that one set of states may take, however wide its states are.
const MOST_WORDS: usize = 4 * MOST_STATES;

pub enum Abort {
    Fault(Stop),
    /// The states outgrew the memory or `MOST_STEPS`, or the work was cancelled.
    TooManyStates,
    RollTooLarge(SiteId),
}

impl From<Stop> for Abort {
    fn from(stop: Stop) -> Self {
        Abort::Fault(stop)
    }
}

/// Called for each outcome of the dice, with its chance.
type Continuation<'f, 'a> = &'f mut dyn FnMut(&mut Propagator<'a>, f64) -> Result<(), Abort>;

pub struct Propagator<'a> {
    pub registers: Vec<i32>,
    odds: FxHashMap<RollKey, Rc<Odds>>,
    /// The work done so far. Another thread may raise it past the limit, to cancel.
    steps: &'a AtomicUsize,
    unreported_steps: usize,
    /// The size of all segments' caches, in words.
    cached_words: usize,
}

impl<'a> Propagator<'a> {
    pub fn new(registers: usize, steps: &'a AtomicUsize) -> Self {
        Propagator {
            registers: vec![0; registers],
            odds: FxHashMap::default(),
            steps,
            unreported_steps: 0,
            cached_words: 0,
        }
    }

    /// Adds to `arrived` all that `states` lead to.
    pub fn follow(
        &mut self,
        route: &Route,
        mut states: States,
        arrived: &mut States,
    ) -> Result<(), Abort> {
        for section in &route.sections {
            halt::if_asked();
            if states.len() == 0 {
                return Ok(());
            }
            states = self.section(section, states)?;
        }
        self.segment(&route.last, &states, arrived)
    }

    /// Runs only the section at `index`. One past the last section is the final segment.
    pub fn follow_section(
        &mut self,
        route: &Route,
        index: usize,
        states: States,
    ) -> Result<States, Abort> {
        if let Some(section) = route.sections.get(index) {
            return self.section(section, states);
        }
        let mut arrived = States::new(route.last.after.words);
        self.segment(&route.last, &states, &mut arrived).map(|()| arrived)
    }

    fn section(&mut self, section: &Section, mut states: States) -> Result<States, Abort> {
        Ok(match section {
            Section::Segment(segment) => {
                let mut next = States::new(segment.after.words);
                self.segment(segment, &states, &mut next)?;
                next
            }
            Section::Branch { when, arms } => {
                let (mut not_taken, mut next) =
                    (States::new(when.words), States::new(arms[0].last.after.words));
                let taken = self.split(states, when, true, &mut not_taken);
                self.follow(&arms[0], taken, &mut next)?;
                self.follow(&arms[1], not_taken, &mut next)?;
                next
            }
            Section::Loop { test, body } => {
                let mut done = States::new(test.words);
                while states.len() > 0 {
                    let passing = std::mem::replace(&mut states, States::new(test.words));
                    let again = self.split(passing, test, true, &mut done);
                    self.follow(body, again, &mut states)?;
                    check_size(&done)?;
                }
                done
            }
        })
    }

    /// Returns the states whose `test` register has this truth, and adds the rest to `others`.
    pub fn split(
        &mut self,
        states: States,
        test: &Layout,
        truth: bool,
        others: &mut States,
    ) -> States {
        debug_assert_eq!(test.regs().count(), 1, "constant conditions are folded away");
        let mut chosen = States::new(test.words);
        for (state, weight) in states.iter() {
            test.unpack(state, &mut self.registers);
            let holds = test.regs().all(|reg| self.registers[reg.index()] != 0);
            let side = if holds == truth { &mut chosen } else { &mut *others };
            side.push(state.iter().copied(), weight);
        }
        chosen
    }

    /// Adds to `arrived` all that `states` lead to through one segment, which is run once for each
    /// distinct input. Two states can merge only if they agree on the fields that the segment
    /// passes on, so states are grouped by those fields and each group is summed on its own.
    fn segment(
        &mut self,
        segment: &Segment,
        states: &States,
        arrived: &mut States,
    ) -> Result<(), Abort> {
        let mut cache = segment.cache.borrow_mut();
        let words_before = cache.size_in_words();
        let OutcomeCache { inputs, changes, outcomes, starts } = &mut *cache;
        let (mut groups, mut sums) = (Interner::of(&segment.kept_before), SparseSums::default());
        let mut packed = vec![0; segment.after.words];
        let mut entries = Vec::with_capacity(states.len());
        for (state, weight) in states.iter() {
            let input = inputs.id(state);
            // Ids are given in order, so this is true only of an input that is not yet cached.
            if input + 1 == starts.len() {
                segment.read.unpack(state, &mut self.registers);
                self.each_outcome(segment, &mut packed, &mut |change, chance| {
                    sums.add(changes.id(change), chance)
                })?;
                outcomes.extend(sums.drain());
                starts.push(outcomes.len() as u32);
                if outcomes.len() > MOST_WORDS || changes.len() * packed.len() > MOST_WORDS / 2 {
                    return Err(Abort::TooManyStates);
                }
            }
            // States that pass on the same fields form a group, in which equal successors merge.
            entries.push((groups.id(state) as u32, input as u32, weight));
        }
        // The factors here and below are rough costs, in the steps that `MOST_STEPS` counts.
        self.spend((4 + packed.len()) * entries.len() + 10 * groups.len())?;
        for group in grouped(&entries, groups.len()).chunk_by(|a, b| a.0 == b.0) {
            for &(_, input, weight) in group {
                let (start, end) = (starts[input as usize], starts[input as usize + 1]);
                let outcomes = &outcomes[start as usize..end as usize];
                outcomes.iter().for_each(|&(id, chance)| sums.add(id, joint(weight, chance)));
                self.spend(outcomes.len())?;
            }
            segment.kept_before.unpack(groups.value(group[0].0 as usize), &mut self.registers);
            segment.kept_after.pack(&self.registers, &mut packed);
            for (change, chance) in sums.drain() {
                let words = packed.iter().zip(changes.value(change));
                arrived.push(words.map(|(kept, change)| kept | change), chance);
            }
            check_size(arrived)?;
        }
        // The same inputs recur on later days, so the cache is kept while there is room.
        self.cached_words = self.cached_words + cache.size_in_words() - words_before;
        if self.cached_words > 2 * MOST_WORDS || cache.outcomes.len() > MOST_WORDS / 3 {
            let empty = OutcomeCache::new(&segment.read, &segment.written);
            self.cached_words -= cache.size_in_words() - empty.size_in_words();
            *cache = empty;
        }
        Ok(())
    }

    /// Runs a segment from the registers as they stand. For each way that its dice can fall, it
    /// gives `found` the fields written, packed, and the chance.
    fn each_outcome(
        &mut self,
        segment: &Segment,
        packed: &mut [u64],
        found: &mut dyn FnMut(&[u64], f64),
    ) -> Result<(), Abort> {
        let mut moved = vec![0; segment.moves.len()];
        let swap = |this: &mut Self, moved: &mut [i32]| {
            for ((to, _), value) in segment.moves.iter().zip(moved) {
                std::mem::swap(&mut this.registers[to.index()], value);
            }
        };
        self.explore(segment.instrs, 1.0, &mut |this, chance| {
            for ((_, from), value) in segment.moves.iter().zip(&mut moved) {
                *value = read(&this.registers, *from);
            }
            // The moves may overwrite inputs that the next outcome needs, so they are undone.
            swap(this, &mut moved);
            segment.written.pack(&this.registers, packed);
            swap(this, &mut moved);
            found(packed, chance);
            this.spend(16 + 2 * segment.instrs.len())
        })
    }

    /// Calls `then` for each way that the dice in the block can fall, with the registers set.
    pub fn explore(
        &mut self,
        block: &[Instr],
        chance: f64,
        then: Continuation<'_, 'a>,
    ) -> Result<(), Abort> {
        let Some(first) = self.run_until_roll(block)? else { return then(self, chance) };
        let rest = &block[first + 1..];
        if let Instr::Branch(branch) = &block[first] {
            let taken = read(&self.registers, branch.when) != 0;
            return self.explore(branch.arm(taken), chance, &mut |this, chance| {
                join(branch, taken, &mut this.registers);
                this.explore(rest, chance, then)
            });
        }
        let ((odds, site), targets) = (self.odds(&block[first])?, block[first].sets());
        for (results, odds) in odds.iter() {
            for (to, &result) in targets.iter().zip(results) {
                self.registers[to.index()] = total(result, site)?;
            }
            self.explore(rest, joint(chance, *odds), then)?;
        }
        Ok(())
    }

    /// Runs a block up to the first instruction that would roll, and gives its index.
    fn run_until_roll(&mut self, block: &[Instr]) -> Result<Option<usize>, Stop> {
        for (index, instr) in block.iter().enumerate() {
            match instr {
                Instr::Roll(_) | Instr::Pool(_) => return Ok(Some(index)),
                Instr::Branch(branch) => {
                    let taken = read(&self.registers, branch.when) != 0;
                    if self.run_until_roll(branch.arm(taken))?.is_some() {
                        return Ok(Some(index));
                    }
                    join(branch, taken, &mut self.registers);
                }
                Instr::Repeat(_) => {
                    unreachable!("loops have their own sections, and readings have none")
                }
                _ => calculate(instr, &mut self.registers)?,
            }
        }
        Ok(None)
    }

    fn odds(&mut self, roll: &Instr) -> Result<(Rc<Odds>, SiteId), Abort> {
        let (key, site) = RollKey::of(roll, &self.registers);
        if let Some(known) = self.odds.get(&key) {
            return Ok((known.clone(), site));
        }
        let odds = Rc::new(key.odds(roll).ok_or(Abort::RollTooLarge(site))?);
        self.unreported_steps += 4 * odds.len();
        // Large tables are seldom needed twice, and many of them would fill the memory.
        if odds.len() * self.odds.len() < MOST_STATES {
            self.odds.insert(key, odds.clone());
        }
        Ok((odds, site))
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<(), Abort> {
        self.unreported_steps += steps;
        // Threads share the counter, so it is updated only now and then.
        if self.unreported_steps <= 1 << 16 {
            return Ok(());
        }
        let spent =
            self.steps.fetch_add(std::mem::take(&mut self.unreported_steps), Ordering::Relaxed);
        if spent > MOST_STEPS { Err(Abort::TooManyStates) } else { Ok(()) }
    }
}

/// A counting sort of `(group, input, chance)` by group.
fn grouped(entries: &[(u32, u32, f64)], groups: usize) -> Vec<(u32, u32, f64)> {
    let mut next_slot = vec![0; groups + 1];
    entries.iter().for_each(|entry| next_slot[entry.0 as usize + 1] += 1);
    (1..groups).for_each(|group| next_slot[group] += next_slot[group - 1]);
    let mut sorted = vec![(0, 0, 0.0); entries.len()];
    for entry in entries {
        sorted[next_slot[entry.0 as usize]] = *entry;
        next_slot[entry.0 as usize] += 1;
    }
    sorted
}

#[inline]
pub fn check_size(states: &States) -> Result<(), Abort> {
    let fits = states.len() <= MOST_STATES && states.size_in_words() <= MOST_WORDS;
    if fits { Ok(()) } else { Err(Abort::TooManyStates) }
}
