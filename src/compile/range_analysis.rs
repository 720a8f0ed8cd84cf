//! Range analysis by abstract interpretation: plays the days with a range in each register, to
//! bound the state and the values that loops carry. Where that takes too long, it *widens*: a bound
//! that is still moving jumps to the limit that the program was declared with, which is always safe.

use rustc_hash::FxHashMap;

use super::program::{Branch, Code, FINISHED, Instr, Program, Reg, Repeat, Stage, Term};
use super::range::Range;

/// About how many instructions may be interpreted before the analysis widens.
const BUDGET: usize = 3_000_000;
/// From this cycle on, each remaining cycle is forecast to take as much work as the last one did.
const TRIAL_CYCLES: u32 = 4;
/// A loop that has not settled after this many passes is widened.
const MOST_PASSES: usize = 64;
/// A shorter arm is as quick to interpret again as its inputs are to compare.
const LONG_ARM: usize = 5;

/// A range for each register. Only those of the state and those that loops carry are tightened.
pub fn ranges(program: &Program) -> Vec<Range> {
    let Program { code, ranges, .. } = program;
    let mut analysis = Analysis {
        declared: ranges,
        now: ranges.clone(),
        has_been_set: vec![false; ranges.len()],
        carried: vec![None; ranges.len()],
        inputs: FxHashMap::default(),
        steps: 0,
    };
    let regs: Vec<Reg> = code.state_regs().collect();
    let seen = analysis.all_cycles(code, &regs);
    let found = analysis.carried.iter().zip(ranges);
    let mut tightest: Vec<Range> =
        found.map(|(found, declared)| found.unwrap_or(*declared)).collect();
    for (reg, range) in regs.iter().zip(seen) {
        tightest[reg.index()] = range;
    }
    tightest
}

fn unions(a: &[Range], b: &[Range]) -> Vec<Range> {
    a.iter().zip(b).map(|(a, b)| a.union(*b)).collect()
}

/// `next`, with each bound that has moved since `last` taken to its `limit`. A falling bound that
/// is not yet negative goes only to 0, since that is most values' floor.
fn extrapolated(last: Range, next: Range, limit: Range) -> Range {
    let floor = if next.low >= 0 { limit.low.max(0) } else { limit.low };
    let low = if next.low < last.low { floor } else { next.low };
    let high = if next.high > last.high { limit.high } else { next.high };
    next.union(Range::new(low, high))
}

struct Analysis<'a> {
    /// By register, like the next three: the range that the program came with.
    declared: &'a [Range],
    now: Vec<Range>,
    has_been_set: Vec<bool>,
    /// For a register that a loop carries, all that it has held so far.
    carried: Vec<Option<Range>>,
    /// The inputs of each long arm or loop, and their ranges when it was last interpreted.
    inputs: FxHashMap<*const [Instr], Vec<(Reg, Range)>>,
    steps: usize,
}

impl Analysis<'_> {
    fn get(&self, term: Term) -> Range {
        term.range(&self.now)
    }

    fn put(&mut self, reg: Reg, range: Range) {
        (self.now[reg.index()], self.has_been_set[reg.index()]) = (range, true);
    }

    fn put_all(&mut self, regs: &[Reg], ranges: &[Range]) {
        regs.iter().zip(ranges).for_each(|(reg, range)| self.put(*reg, *range));
    }

    /// All that the state can be, in any cycle.
    fn all_cycles(&mut self, code: &Code, regs: &[Reg]) -> Vec<Range> {
        let mut in_cycle = self.stage(&code.opening);
        let mut seen = in_cycle.clone();
        for cycle in 1..=code.cycles {
            let steps_before = self.steps;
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
            // Widen now if the budget has run out, or is forecast to by a wide margin.
            let to_come =
                (self.steps - steps_before).saturating_mul((code.cycles - cycle) as usize);
            if self.steps > BUDGET || (cycle >= TRIAL_CYCLES && to_come > 2 * BUDGET) {
                // With only one cycle, `next_cycle` is never played.
                let stages = &[&code.day, &code.next_cycle][..code.cycles.min(2) as usize];
                let invariant = self.invariant(stages, regs, seen.clone());
                // Playing once more recovers the bounds that the rules put on what was widened. It
                // also makes `carried` cover the invariant, even if finding that ran out of budget.
                return self.after_any(stages, regs, &invariant, seen);
            }
        }
        seen
    }

    /// Ranges that include `ranges`, and that the stages can never leave, however often they are
    /// played. If even this runs out of budget, everything that can change is widened.
    fn invariant(&mut self, stages: &[&Stage], regs: &[Reg], mut ranges: Vec<Range>) -> Vec<Range> {
        let mut has_moved = vec![false; regs.len()];
        while self.steps <= BUDGET + BUDGET / 4 {
            let next = self.after_any(stages, regs, &ranges, ranges.clone());
            if next == ranges {
                return ranges;
            }
            for (place, (range, next)) in ranges.iter_mut().zip(next).enumerate() {
                // The first move is let through, since many ranges (0 to 0..1, say) move just once.
                let moves_again = next != *range && std::mem::replace(&mut has_moved[place], true);
                let limit = self.declared[regs[place].index()];
                *range = if moves_again { extrapolated(*range, next, limit) } else { next };
            }
        }
        let widened = stages.iter().map(|stage| self.widened(regs, &stage.results, &ranges));
        widened.fold(ranges.clone(), |all, widened| unions(&all, &widened))
    }

    /// `so_far`, joined with the state after each of the stages is played from `before`.
    fn after_any(
        &mut self,
        stages: &[&Stage],
        regs: &[Reg],
        before: &[Range],
        so_far: Vec<Range>,
    ) -> Vec<Range> {
        stages.iter().fold(so_far, |all, stage| unions(&all, &self.after(stage, regs, before)))
    }

    /// The state after a stage, clamped to its declared ranges so that the clocks stop growing.
    fn after(&mut self, stage: &Stage, regs: &[Reg], before: &[Range]) -> Vec<Range> {
        self.put_all(regs, before);
        self.steps += 1;
        let results = self.stage(stage);
        let clamped = |(range, reg): (Range, &Reg)| {
            let Range { low, high, .. } = self.declared[reg.index()];
            if range.lies_within(low, high) {
                range
            } else {
                Range::new(range.low.clamp(low, high), range.high.clamp(low, high))
            }
        };
        results.into_iter().zip(regs).map(clamped).collect()
    }

    /// Each register's declared range joined with `so_far`, or just `so_far` if it is its own next.
    fn widened(&self, regs: &[Reg], nexts: &[Term], so_far: &[Range]) -> Vec<Range> {
        let widen = |((reg, next), so_far): ((&Reg, &Term), &Range)| {
            let is_fixed = *next == Term::Reg(*reg);
            if is_fixed { *so_far } else { self.declared[reg.index()].union(*so_far) }
        };
        regs.iter().zip(nexts).zip(so_far).map(widen).collect()
    }

    fn stage(&mut self, stage: &Stage) -> Vec<Range> {
        self.block(&stage.body);
        stage.results.iter().map(|&result| self.get(result)).collect()
    }

    /// Whether a block's inputs differ from last time. If not, its results are still right.
    fn inputs_changed(&mut self, block: &[Instr]) -> bool {
        let mut inputs_changed = false;
        let inputs = self.inputs.entry(block).or_insert_with(|| {
            inputs_changed = true;
            // The block has not run yet, so any register that is set comes from outside it.
            let mut inputs = Vec::new();
            let mut note = |term: Term| {
                if let Some(reg) = term.reg().filter(|reg| self.has_been_set[reg.index()]) {
                    // Cleared for now, so that a register that is read twice is listed once.
                    self.has_been_set[reg.index()] = false;
                    inputs.push((reg, Range::ANY));
                }
            };
            block.iter().for_each(|instr| instr.each_read(&mut note));
            inputs.iter().for_each(|(reg, _)| self.has_been_set[reg.index()] = true);
            inputs
        });
        self.steps += inputs.len() / 2;
        for (reg, last) in inputs {
            inputs_changed |= std::mem::replace(last, self.now[reg.index()]) != *last;
        }
        inputs_changed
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
                        let total = Range::of_symbol(self.get(pool.count), &pool.die, symbol);
                        self.put(to, total.range);
                    }
                }
                Instr::Choose(_) | Instr::Check { .. } | Instr::Note { .. } => {}
                Instr::Branch(branch) => self.branch(branch),
                Instr::Repeat(repeat) => {
                    if self.inputs_changed(std::slice::from_ref(instr)) {
                        self.repeat(repeat)
                    }
                }
            }
        }
    }

    fn branch(&mut self, branch: &Branch) {
        let when = self.get(branch.when);
        for taken in [true, false] {
            let arm = branch.arm(taken);
            if when.truth() != Some(!taken) && (arm.len() < LONG_ARM || self.inputs_changed(arm)) {
                self.block(arm);
            }
        }
        for join in &branch.joins {
            self.put(join.to, when.select(self.get(join.then), self.get(join.otherwise)));
        }
    }

    /// Interprets passes until the loop ends, settles or is widened, and joins what they carry.
    fn repeat(&mut self, repeat: &Repeat) {
        let (regs, nexts): (Vec<Reg>, Vec<Term>) = repeat.next_moves().unzip();
        let mut current: Vec<Range> =
            repeat.carried.iter().map(|carried| self.get(carried.first)).collect();
        let mut seen = current.clone();
        for pass in 0.. {
            if current[0].truth() == Some(false) {
                break;
            }
            let must_widen = pass == MOST_PASSES || self.steps > BUDGET;
            if must_widen {
                current = self.widened(&regs, &nexts, &seen);
            }
            self.put_all(&regs, &current);
            self.block(&repeat.body);
            // A pass that starts within the last one's ranges can find nothing new.
            let mut is_settled = true;
            for (index, &next) in nexts.iter().enumerate() {
                is_settled &= current[index].holds(self.get(next));
                current[index] = self.get(next);
                seen[index] = seen[index].union(current[index]);
            }
            if must_widen || is_settled {
                break;
            }
        }
        self.put_all(&regs, &seen);
        for (reg, range) in regs.iter().zip(seen) {
            let known = &mut self.carried[reg.index()];
            *known = Some(known.map_or(range, |known| known.union(range)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::program::StateKind;
    use crate::compile::{Detail, fixtures};

    #[test]
    fn a_long_campaign_loses_only_the_bounds_that_keep_moving() {
        let plan = fixtures::first_plan(
            "rules:
  party: { purse: { start: 900, min: 0 }, broke: 0 }
  adventure: { loot: purse += d20 }
  rules: { pay: purse -= d4; broke = 1 if purse == 0 }
  metrics: { purse: purse, broke: broke }
days: 3000
cycles: 300",
        );
        let program = fixtures::program(&plan, Detail::Results);
        let values =
            program.code.state.iter().filter(|it| matches!(it.holds, StateKind::Value(..)));
        let ranges = Vec::from_iter(values.map(|it| program.ranges[it.reg.index()]));
        assert_eq!(ranges, [Range::new(0, Range::ANY.high), Range::new(0, 1)]);
    }
}
