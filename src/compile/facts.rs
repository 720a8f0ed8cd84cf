//! Works out the range of the state, and of what loops carry, by playing the days on ranges.

use rustc_hash::FxHashMap;

use super::program::{Branch, Code, FINISHED, Instr, Program, Reg, Repeat, Stage, Term};
use super::range::Range;

/// Instructions that may be followed before the rest is bounded roughly, in one step.
const BUDGET: usize = 3_000_000;
const MOST_PASSES: usize = 64;
/// A shorter one is followed as fast as its inputs are compared.
const LONG_ARM: usize = 5;

/// A range for each register. Those of the state and of loops are as tight as could be shown.
pub fn ranges(program: &Program) -> Vec<Range> {
    let (code, ranges, mut play) = (&program.code, &program.ranges, Play::new(program));
    let regs: Vec<Reg> = code.state.iter().map(|state| state.reg).collect();
    let seen = play.course(code, &regs);
    let mut facts: Vec<Range> =
        play.carried.iter().zip(ranges).map(|(found, given)| found.unwrap_or(*given)).collect();
    for (reg, range) in regs.iter().zip(seen) {
        facts[reg.index()] = range;
    }
    facts
}

fn unions(a: &[Range], b: &[Range]) -> Vec<Range> {
    a.iter().zip(b).map(|(a, b)| a.union(*b)).collect()
}

struct Play<'a> {
    given: &'a [Range],
    now: Vec<Range>,
    is_set: Vec<bool>,
    carried: Vec<Option<Range>>,
    /// What a long arm or a loop reads from outside, as it stood when that was last followed.
    inputs: FxHashMap<*const [Instr], Vec<(Reg, Range)>>,
    steps: usize,
}

impl<'a> Play<'a> {
    fn new(Program { ranges, .. }: &'a Program) -> Self {
        Play {
            given: ranges,
            now: ranges.clone(),
            is_set: vec![false; ranges.len()],
            carried: vec![None; ranges.len()],
            inputs: FxHashMap::default(),
            steps: 0,
        }
    }

    fn get(&self, term: Term) -> Range {
        match term {
            Term::Reg(reg) => self.now[reg.index()],
            Term::Const(value) => Range::exactly(value),
        }
    }

    fn put(&mut self, reg: Reg, range: Range) {
        (self.now[reg.index()], self.is_set[reg.index()]) = (range, true);
    }

    fn set(&mut self, regs: &[Reg], ranges: &[Range]) {
        regs.iter().zip(ranges).for_each(|(reg, range)| self.put(*reg, *range));
    }

    /// All that the state can be, in any cycle.
    fn course(&mut self, code: &Code, regs: &[Reg]) -> Vec<Range> {
        let mut in_cycle = self.stage(&code.opening);
        let mut seen = in_cycle.clone();
        for cycle in 1..=code.cycles {
            if cycle > 1 {
                in_cycle = self.after(&code.next_cycle, regs, &in_cycle);
            }
            for _ in 0..code.horizon {
                if self.steps > BUDGET || in_cycle[FINISHED].low > 0 {
                    break;
                }
                let next = unions(&in_cycle, &self.after(&code.day, regs, &in_cycle));
                if std::mem::replace(&mut in_cycle, next) == in_cycle {
                    break;
                }
            }
            seen = unions(&seen, &in_cycle);
            if self.steps > BUDGET {
                let stages = [&code.day, &code.next_cycle];
                let [a, b] = stages.map(|it| self.widest(regs, &it.results, &seen));
                let played = stages.into_iter().take(code.cycles as usize);
                return played
                    .fold(seen, |seen, it| unions(&seen, &self.after(it, regs, &unions(&a, &b))));
            }
        }
        seen
    }

    /// Ranges cannot see that a cycle's days end, so the state is held to what it is known to be.
    fn after(&mut self, stage: &Stage, regs: &[Reg], before: &[Range]) -> Vec<Range> {
        self.set(regs, before);
        self.steps += 1;
        let results = self.stage(stage);
        let held = |(range, reg): (Range, &Reg)| {
            let Range { low, high, .. } = self.given[reg.index()];
            if range.lies_within(low, high) {
                range
            } else {
                Range::new(range.low.clamp(low, high), range.high.clamp(low, high))
            }
        };
        results.into_iter().zip(regs).map(held).collect()
    }

    /// All that each register could ever be, unless it is never changed.
    fn widest(&self, regs: &[Reg], nexts: &[Term], so_far: &[Range]) -> Vec<Range> {
        let widen = |((reg, next), so_far): ((&Reg, &Term), &Range)| {
            if *next == Term::Reg(*reg) { *so_far } else { self.given[reg.index()].union(*so_far) }
        };
        regs.iter().zip(nexts).zip(so_far).map(widen).collect()
    }

    fn stage(&mut self, stage: &Stage) -> Vec<Range> {
        self.block(&stage.body);
        stage.results.iter().map(|&result| self.get(result)).collect()
    }

    /// On most days only a few counters have grown, and a block would give what it last did.
    fn has_news(&mut self, block: &[Instr]) -> bool {
        let mut has_news = false;
        let inputs = self.inputs.entry(block).or_insert_with(|| {
            has_news = true;
            // It has never been followed, so none of its own registers is set.
            let mut inputs = Vec::new();
            let mut note = |term: Term| {
                if let Some(reg) = term.reg().filter(|reg| self.is_set[reg.index()]) {
                    self.is_set[reg.index()] = false;
                    inputs.push((reg, Range::ANY));
                }
            };
            block.iter().for_each(|instr| instr.each_read(&mut note));
            inputs.iter().for_each(|(reg, _)| self.is_set[reg.index()] = true);
            inputs
        });
        self.steps += inputs.len() / 2;
        for (reg, last) in inputs {
            has_news |= std::mem::replace(last, self.now[reg.index()]) != *last;
        }
        has_news
    }

    fn block(&mut self, block: &[Instr]) {
        self.steps += block.len();
        for instr in block {
            match instr {
                Instr::Compute { to, op, a, b, .. } => {
                    self.put(*to, self.get(*a).apply(*op, self.get(*b)).range)
                }
                Instr::Select { to, when, then, otherwise } => {
                    self.put(*to, self.get(*when).select(self.get(*then), self.get(*otherwise)))
                }
                Instr::Lookup { to, index, table } => {
                    self.put(*to, self.get(*index).look_up(table))
                }
                Instr::Roll(roll) => {
                    let dice = roll.dice.map(|&number| self.get(number));
                    self.put(roll.to, Range::of_dice(&dice).range)
                }
                Instr::Pool(pool) => {
                    for &(symbol, to) in &pool.totals {
                        self.put(
                            to,
                            Range::of_symbol(self.get(pool.count), &pool.die, symbol).range,
                        );
                    }
                }
                Instr::Choose(_) | Instr::Check { .. } | Instr::Note { .. } => {}
                Instr::Branch(branch) => self.branch(branch),
                Instr::Repeat(repeat) => {
                    if self.has_news(std::slice::from_ref(instr)) {
                        self.repeat(repeat)
                    }
                }
            }
        }
    }

    fn branch(&mut self, branch: &Branch) {
        let when = self.get(branch.when);
        for (arm, skipped_if) in [(&branch.then, false), (&branch.otherwise, true)] {
            if when.truth() != Some(skipped_if) && (arm.len() < LONG_ARM || self.has_news(arm)) {
                self.block(arm);
            }
        }
        for join in &branch.joins {
            self.put(join.to, when.select(self.get(join.then), self.get(join.otherwise)));
        }
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let (regs, nexts): (Vec<Reg>, Vec<Term>) =
            repeat.carried.iter().map(|carried| (carried.reg, carried.next)).unzip();
        let mut current: Vec<Range> =
            repeat.carried.iter().map(|carried| self.get(carried.first)).collect();
        let mut seen = current.clone();
        for pass in 0.. {
            if current[0].truth() == Some(false) {
                break;
            }
            let is_rough = pass == MOST_PASSES || self.steps > BUDGET;
            if is_rough {
                current = self.widest(&regs, &nexts, &seen);
            }
            self.set(&regs, &current);
            self.block(&repeat.body);
            // A pass that starts within the last one's ranges can find nothing new.
            let mut is_settled = true;
            for (index, &next) in nexts.iter().enumerate() {
                is_settled &= current[index].holds(self.get(next));
                current[index] = self.get(next);
                seen[index] = seen[index].union(current[index]);
            }
            if is_rough || is_settled {
                break;
            }
        }
        self.set(&regs, &seen);
        for (reg, range) in regs.iter().zip(seen) {
            let known = &mut self.carried[reg.index()];
            *known = Some(known.map_or(range, |known| known.union(range)));
        }
    }
}
