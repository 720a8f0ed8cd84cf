//! Instruction selection: turns a program's instructions into steps, fusing neighbours into one
//! step to save trips to memory.
//!
//! It works from the last instruction to the first, so an instruction that all its users have
//! absorbed is never asked for, and is left out. A *plain* roll sums a few dice of a fixed size.

use rustc_hash::FxHashMap;

use super::tape::{
    self, Chooser, Column, Merge, Operand, RangeTest, Region, StageSteps, Sum, Table, TapeStep,
    Test,
};
use crate::compile::key::Key;
use crate::compile::program::{Branch, Instr, Program, Reg, Repeat, Roll, Stage, Term};
use crate::compile::{cost, is_plain};
use crate::engine::dice::{Throw, throw_key};
use crate::language::arithmetic::{Comparison, Op};
use crate::model::game::ids::SymbolId;

pub struct Fuser<'a> {
    program: &'a Program,
    /// The most that a lane holds.
    largest: i32,
    /// By register: the instruction that sets it, if that can be fused.
    sources: Vec<Option<&'a Instr>>,
    read_counts: Vec<u32>,
    /// By register: whether a step made so far reads it.
    wanted: Vec<bool>,
    /// A roll such as `3d4` shares its first dice with an earlier, smaller roll of the same key.
    /// This gives that roll and its count, so that only the extra dice are thrown.
    continues: FxHashMap<Reg, (Reg, i32)>,
    /// How many loops lie around the current block, and around each plain roll.
    depth: usize,
    roll_depths: FxHashMap<Reg, usize>,
    /// The steps of the current block, last first.
    steps: Vec<TapeStep>,
    /// Set when a value cannot fit a lane, or a step needs a column where it has a constant.
    has_failed: bool,
}

/// A register's column until allocation. Use [`Fuser::want`] for one that a step reads.
fn column(reg: Reg) -> Column {
    Column::scratch(reg.0)
}

impl<'a> Fuser<'a> {
    pub fn new(program: &'a Program, largest: i32) -> Self {
        let count = program.ranges.len();
        Fuser {
            program,
            largest,
            sources: vec![None; count],
            read_counts: vec![0; count],
            wanted: vec![false; count],
            continues: FxHashMap::default(),
            depth: 0,
            roll_depths: FxHashMap::default(),
            steps: Vec::new(),
            has_failed: false,
        }
    }

    pub fn registers(&self) -> usize {
        self.wanted.len()
    }

    /// A stage's steps and results, with registers for columns. None once `has_failed` is set.
    pub fn stage(&mut self, stage: &'a Stage) -> Option<StageSteps> {
        let mut count =
            |term: Term| term.reg().into_iter().for_each(|reg| self.read_counts[reg.index()] += 1);
        stage.body.iter().for_each(|instr| instr.each_read(&mut count));
        stage.results.iter().copied().for_each(count);
        let results = self.operands(&stage.results);
        let steps = self.fuse_block(&stage.body, Vec::new());
        (!self.has_failed).then_some((steps, results))
    }

    /// The steps of a block, in order. `last_steps` end it, and are given last first.
    fn fuse_block(&mut self, block: &'a [Instr], last_steps: Vec<TapeStep>) -> Vec<TapeStep> {
        self.record_sources(block);
        let outer = std::mem::replace(&mut self.steps, last_steps);
        block.iter().rev().for_each(|instr| self.fuse_instr(instr));
        let mut steps = std::mem::replace(&mut self.steps, outer);
        steps.reverse();
        steps
    }

    /// Records what sets each register of a block, before any step is made.
    fn record_sources(&mut self, block: &'a [Instr]) {
        let mut rolled: FxHashMap<(Key, Term), (Reg, i32)> = FxHashMap::default();
        for instr in block {
            match instr {
                Instr::Compute { to, .. } | Instr::Select { to, .. } => {
                    self.sources[to.index()] = Some(instr)
                }
                Instr::Roll(roll) if is_plain(&roll.dice) => {
                    self.sources[roll.to.index()] = Some(instr);
                    self.roll_depths.insert(roll.to, self.depth);
                    let count = roll.dice.count.constant().unwrap_or(0);
                    let earlier = rolled.insert((roll.key, roll.dice.sides), (roll.to, count));
                    if let Some(earlier) = earlier.filter(|(_, thrown)| *thrown < count) {
                        self.continues.insert(roll.to, earlier);
                        self.read_counts[earlier.0.index()] += 1;
                    }
                }
                _ => {}
            }
        }
    }

    fn fits(&self, term: Term) -> bool {
        self.program.range(term).lies_within(-self.largest, self.largest)
    }

    fn operand(&mut self, term: Term) -> Operand {
        match term {
            Term::Reg(reg) => Operand::Column(self.want(reg)),
            Term::Const(number) => {
                self.has_failed |= !self.fits(term);
                Operand::Number(number)
            }
        }
    }

    fn operands(&mut self, terms: &[Term]) -> Vec<Operand> {
        terms.iter().map(|&term| self.operand(term)).collect()
    }

    /// Gives a register's column, and records that the instruction which sets it is needed.
    fn want(&mut self, reg: Reg) -> Column {
        self.wanted[reg.index()] = true;
        column(reg)
    }

    fn fresh_column(&mut self) -> Column {
        self.wanted.push(true);
        column(Reg(self.wanted.len() as u32 - 1))
    }

    /// The instruction behind a term that nothing else reads, if it may be moved here. A roll may
    /// not enter a loop, where each pass would throw it anew.
    fn sole_source(&self, term: Term) -> Option<&'a Instr> {
        let reg = term.reg().filter(|reg| self.read_counts[reg.index()] == 1)?;
        let may_move = self.roll_depths.get(&reg).is_none_or(|&depth| depth == self.depth);
        self.sources[reg.index()].filter(|_| may_move)
    }

    fn fuse_instr(&mut self, instr: &'a Instr) {
        let step = match instr {
            Instr::Compute { to, risk: None, .. }
            | Instr::Select { to, .. }
            | Instr::Lookup { to, .. }
                if !self.wanted[to.index()] =>
            {
                return;
            }
            Instr::Compute { to, op, a, b, .. } => {
                self.unchecked_step(column(*to), instr).unwrap_or_else(|| {
                    let (a, b) = (self.operand(*a), self.operand(*b));
                    TapeStep::Checked { to: column(*to), op: *op, a, b }
                })
            }
            Instr::Select { to, when, then, otherwise } => {
                self.select_step(column(*to), *when, *then, *otherwise)
            }
            Instr::Lookup { to, index, table } => {
                self.has_failed |= !self.fits(Term::Reg(*to));
                let table = Box::new(Table::new(table.clone()));
                TapeStep::Lookup { to: column(*to), index: self.in_column(*index), table }
            }
            Instr::Roll(roll) if is_plain(&roll.dice) && !self.wanted[roll.to.index()] => return,
            Instr::Roll(roll) if is_plain(&roll.dice) => match self.continues.get(&roll.to) {
                Some(&(earlier, thrown)) => {
                    self.die_steps(column(roll.to), roll, thrown, Term::Reg(earlier))
                }
                None => self.die_steps(column(roll.to), roll, 0, Term::ZERO),
            },
            Instr::Roll(roll) => TapeStep::Roll {
                to: column(roll.to),
                key: roll.key,
                dice: Box::new(roll.dice.map(|&n| self.operand(n))),
                most: self.program.range(roll.dice.count).high,
                site: roll.site,
            },
            Instr::Pool(pool) => {
                let table = |symbol: SymbolId| {
                    Table::new(pool.die.faces.iter().map(|face| face[symbol.0]).collect())
                };
                let totals =
                    pool.totals.iter().map(|&(symbol, to)| (column(to), table(symbol))).collect();
                let most = self.program.range(pool.count).high;
                TapeStep::Pool { totals, key: pool.key, count: self.operand(pool.count), most }
            }
            Instr::Choose(choose) => TapeStep::Choose(Box::new(Chooser {
                number: 0,
                to: column(choose.to),
                spare: self.fresh_column(),
                flag: choose.is_in_limbs.then(|| self.fresh_column()),
                choice: choose.choice,
                member: choose.member,
                observed: self.operands(&choose.observed),
                allowed: self.operands(&choose.allowed),
                active: self.operand(choose.active),
            })),
            Instr::Check { fails, .. } => TapeStep::Check { fails: self.operand(*fails) },
            Instr::Note { event, before, after } => TapeStep::Note {
                event: *event,
                before: self.operand(*before),
                after: self.operand(*after),
            },
            Instr::Branch(branch) => self.branch_step(branch),
            Instr::Repeat(repeat) => return self.push_loop(repeat),
        };
        self.steps.push(step);
    }

    /// [`Fuser::want`] for an index or a condition. The compiler has folded the constant ones.
    fn in_column(&mut self, term: Term) -> Column {
        self.has_failed |= term.reg().is_none();
        self.want(term.reg().unwrap_or(Reg(0)))
    }

    /// A step that needs no overflow check, if there is one.
    fn unchecked_step(&mut self, to: Column, instr: &'a Instr) -> Option<TapeStep> {
        let &Instr::Compute { to: reg, op, a, b, risk: None } = instr else { return None };
        if let Some(sum) = self.as_sum(instr) {
            return Some(self.sum_step(to, sum));
        }
        let is_unchecked = match op {
            Op::Multiply => self.fits(Term::Reg(reg)),
            Op::Remainder => matches!(b, Term::Const(divisor @ 2..) if divisor.count_ones() == 1),
            _ => matches!(op, Op::Min | Op::Max),
        };
        Some(match (op, a, b) {
            (Op::Compare(_), ..) => self.select_step(to, Term::Reg(reg), Term::ONE, Term::ZERO),
            (_, Term::Reg(a), _) if is_unchecked => {
                TapeStep::Unchecked { to, op, a: self.want(a), b: self.operand(b) }
            }
            (Op::Divide, Term::Reg(a), Term::Const(divisor @ 2..)) if self.fits(b) => {
                let (a, plus) = match self.sole_source(Term::Reg(a)) {
                    Some(&Instr::Compute {
                        op: Op::Add,
                        a: Term::Reg(inner),
                        b: Term::Const(plus),
                        risk: None,
                        ..
                    }) if self.fits(Term::Reg(a)) && self.fits(Term::Const(plus)) => (inner, plus),
                    _ => (a, 0),
                };
                TapeStep::Divide { to, a: self.want(a), plus, divisor }
            }
            _ => return None,
        })
    }

    /// Matches a sum that cannot overflow, with any constant `min` and `max` around it.
    fn as_sum(&self, instr: &Instr) -> Option<Sum<Term>> {
        let &Instr::Compute { op, a, b, risk: None, .. } = instr else { return None };
        let fits = |op| {
            let estimate = self.program.range(a).apply(op, self.program.range(b));
            !estimate.may_fail && estimate.range.lies_within(-self.largest, self.largest)
        };
        let sum = |subtract, low| Sum { a, b, subtract, low, high: self.largest };
        match (op, b) {
            // A die's step can add a number, but not take one away.
            (Op::Subtract, Term::Const(less))
                if fits(op) && matches!(self.sole_source(a), Some(Instr::Roll(_))) =>
            {
                Some(Sum { b: Term::Const(-less), ..sum(false, -self.largest) })
            }
            (Op::Add | Op::Subtract, _) if fits(op) => Some(sum(op == Op::Subtract, -self.largest)),
            (Op::SaturatingSub, _) if fits(Op::Subtract) => Some(sum(true, 0)),
            (Op::Min | Op::Max, Term::Const(bound)) if self.fits(b) => {
                let inner = self.as_sum(self.sole_source(a)?)?;
                let [low, high] = [inner.low, inner.high]
                    .map(|end| if op == Op::Min { end.min(bound) } else { end.max(bound) });
                Some(Sum { low, high, ..inner })
            }
            _ => None,
        }
    }

    fn sum_step(&mut self, to: Column, mut sum: Sum<Term>) -> TapeStep {
        let Sum { subtract, low, high, .. } = sum;
        let (orders, mut range_test) = ([(sum.a, sum.b), (sum.b, sum.a)], None);
        // The sum absorbs a die, or an amount that is 0 unless a test passes, from either side.
        for (a, b) in orders.into_iter().take(if subtract { 1 } else { 2 }) {
            match self.sole_source(b) {
                Some(Instr::Roll(roll))
                    if !subtract
                        && (low, high) == (-self.largest, self.largest)
                        && !self.continues.contains_key(&roll.to) =>
                {
                    return self.die_steps(to, roll, 0, a);
                }
                Some(&Instr::Select { when, then, otherwise, .. })
                    if then == Term::ZERO || otherwise == Term::ZERO =>
                {
                    let (amount, counts_when_true) =
                        if otherwise == Term::ZERO { (then, true) } else { (otherwise, false) };
                    if let (None, Term::Reg(_)) = (self.comparison_of_columns(when), a) {
                        (sum.a, sum.b) = (a, amount);
                        range_test = Some(self.range_test(when, counts_when_true));
                        break;
                    }
                }
                _ => {}
            }
        }
        let (a, b) = (self.operand(sum.a), self.operand(sum.b));
        TapeStep::Sum { to, sum: Sum { a, b, subtract, low, high }, range_test }
    }

    /// Adds a plain roll's dice, from number `first` on, to `plus`. Steps are listed last first,
    /// so this pushes those of the later dice and returns the earliest, for the caller to push.
    fn die_steps(&mut self, mut to: Column, roll: &Roll, first: i32, plus: Term) -> TapeStep {
        let (Term::Const(count), Term::Const(sides)) = (roll.dice.count, roll.dice.sides) else {
            unreachable!("a plain roll has a constant count and size")
        };
        self.has_failed |= !self.fits(Term::Reg(roll.to));
        let throw = |die| throw_key(roll.key, die, Throw::First);
        let die = |to, die, plus| TapeStep::Die { to, throw: throw(die), sides, plus };
        for later in (first + 1..count).rev() {
            let so_far = self.fresh_column();
            self.steps.push(die(to, later, Operand::Column(so_far)));
            to = so_far;
        }
        die(to, first, self.operand(plus))
    }

    /// The comparison that sets `when`. The compiler has reduced every one to `Less` or `Equal`.
    fn comparison(&self, when: Term) -> Option<(Comparison, Reg, Term)> {
        match self.sources[when.reg()?.index()]? {
            &Instr::Compute { op: Op::Compare(comparison), a: Term::Reg(a), b, .. } => {
                Some((comparison, a, b))
            }
            _ => None,
        }
    }

    fn comparison_of_columns(&self, when: Term) -> Option<(Comparison, Reg, Reg)> {
        self.comparison(when).and_then(|(comparison, a, b)| Some((comparison, a, b.reg()?)))
    }

    /// The test that passes where `when` has the given truth.
    fn range_test(&mut self, when: Term, truth: bool) -> RangeTest {
        let smallest = tape::smallest(self.largest);
        let size = -2 * smallest;
        let (subject, mut start, mut length) = match self.comparison(when) {
            Some((comparison, reg, Term::Const(number))) => {
                self.has_failed |= !self.fits(Term::Const(number));
                match comparison {
                    Comparison::Less => (Term::Reg(reg), smallest, i64::from(number) - smallest),
                    _ => (Term::Reg(reg), number.into(), 1),
                }
            }
            // Ranges wrap around, so this one holds every number but 0.
            _ => (when, 1, size - 1),
        };
        if !truth {
            (start, length) = (start + length, size - length);
        }
        RangeTest::new(self.in_column(subject), start, length, self.largest)
    }

    fn select_step(&mut self, to: Column, when: Term, then: Term, otherwise: Term) -> TapeStep {
        let test = match self.comparison_of_columns(when) {
            Some((Comparison::Less, a, b)) => Test::Less(self.want(a), self.want(b)),
            Some((_, a, b)) => Test::Equal(self.want(a), self.want(b)),
            None => Test::Within(self.range_test(when, true)),
        };
        TapeStep::Select { to, test, then: self.operand(then), otherwise: self.operand(otherwise) }
    }

    fn branch_step(&mut self, branch: &'a Branch) -> TapeStep {
        debug_assert!(branch.otherwise.is_empty(), "a predicated branch has one arm");
        let merges = branch.joins.iter().map(|join| Merge {
            to: column(join.to),
            then: self.operand(join.then),
            otherwise: self.operand(join.otherwise),
        });
        let merges = merges.collect();
        let (when, body) = (self.in_column(branch.when), self.fuse_block(&branch.then, Vec::new()));
        let (inputs, cost) = (Vec::new(), cost(&branch.then));
        TapeStep::Region(Box::new(Region { when, loops: false, body, merges, inputs, cost }))
    }

    /// Pushes a loop's region, and the copies that give its carried registers their first values.
    fn push_loop(&mut self, repeat: &'a Repeat) {
        let mut copies = Vec::new();
        let mut merges = Vec::new();
        for carried in &repeat.carried {
            let mut then = self.operand(carried.next);
            // Merges are written one by one, so none may read what another writes.
            if repeat.carried.iter().any(|other| Term::Reg(other.reg) == carried.next) {
                let to = self.fresh_column();
                copies.push(TapeStep::Copy { to, from: then });
                then = Operand::Column(to);
            }
            let to = column(carried.reg);
            merges.push(Merge { to, then, otherwise: Operand::Column(to) });
        }
        self.depth += 1;
        let (when, body) = (merges[0].to, self.fuse_block(&repeat.body, copies));
        self.depth -= 1;
        let region = Region {
            when,
            loops: true,
            body,
            merges,
            inputs: Vec::new(),
            cost: cost(&repeat.body),
        };
        self.steps.push(TapeStep::Region(Box::new(region)));
        for carried in &repeat.carried {
            let from = self.operand(carried.first);
            self.steps.push(TapeStep::Copy { to: column(carried.reg), from });
        }
    }
}
