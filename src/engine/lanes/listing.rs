//! A program's tapes (the SIMD engine's lists of steps) as text, for a developer to read.

use std::fmt::{self, Display, Formatter};

use super::assemble::{Tapes, assemble};
use super::tape::{self, BITS_COLUMNS, Column, Operand, RangeTest, Region, Sum, TapeStep, Test};
use super::vector::Width;
use crate::compile::key::Key;
use crate::compile::listing::{self, Names, assignment, line, operation, short_key};
use crate::compile::predicated;
use crate::compile::program::Program;
use crate::language::arithmetic::Op;
use crate::model::game::Game;

pub struct TapeListing {
    tapes: Tapes,
    names: Names,
    /// The most that a lane holds.
    largest: i32,
}

impl TapeListing {
    /// Lists the general 16-bit tapes, which assume nothing about the state, or else the 32-bit
    /// ones. None if neither can be made.
    pub fn new(program: &Program, game: &Game) -> Option<Self> {
        let program = predicated(program);
        [i16::LARGEST, i32::LARGEST].into_iter().find_map(|largest| {
            let tapes = assemble(&program, largest)?;
            Some(TapeListing { tapes, names: Names::new(&program, game), largest })
        })
    }

    /// The width of a lane: 16 or 32.
    pub fn bits(&self) -> u32 {
        self.largest.count_ones() + 1
    }
}

impl Display for TapeListing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "opening")?;
        self.write_steps(f, 1, &self.tapes.opening.steps)?;
        writeln!(f, "each day, up to {}", self.tapes.horizon)?;
        self.write_steps(f, 1, &self.tapes.day.steps)?;
        if self.tapes.cycles > 1 {
            writeln!(f, "each later cycle, up to {}", self.tapes.cycles)?;
            self.write_steps(f, 1, &self.tapes.next_cycle.steps)?;
        }
        writeln!(f, "readings")?;
        for ((steps, result), name) in self.tapes.readings.iter().zip(&self.names.readings) {
            self.write_steps(f, 1, steps)?;
            line(f, 1, &format!("{name} <- {}", self.operand(result[0])))?;
        }
        Ok(())
    }
}

impl TapeListing {
    /// `s3` is a scratch column, `bits0` holds random bits, and other state goes by its name.
    fn column(&self, column: Column) -> String {
        match (column.is_state, column.index.checked_sub(BITS_COLUMNS)) {
            (false, _) => format!("s{}", column.index),
            (true, None) => format!("bits{}", column.index),
            (true, Some(state)) => self.names.state[state as usize].clone(),
        }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Column(column) => self.column(column),
            Operand::Number(number) => number.to_string(),
        }
    }

    fn write_steps(&self, f: &mut Formatter, depth: usize, steps: &[TapeStep]) -> fmt::Result {
        steps.iter().try_for_each(|step| self.write_step(f, depth, step))
    }

    fn write_step(&self, f: &mut Formatter, depth: usize, step: &TapeStep) -> fmt::Result {
        let operand = |operand: &Operand| self.operand(*operand);
        let text = match step {
            TapeStep::Copy { from, .. } => operand(from),
            TapeStep::Sum { sum, range_test: None, .. } => self.sum(sum, &operand(&sum.b)),
            TapeStep::Sum { sum, range_test: Some(range_test), .. } => self
                .sum(sum, &format!("if({}, {}, 0)", self.range_test(*range_test), operand(&sum.b))),
            TapeStep::Unchecked { op, a, b, .. } => operation(*op, &self.column(*a), &operand(b)),
            TapeStep::Divide { a, plus: 0, divisor, .. } => {
                format!("{} / {divisor}", self.column(*a))
            }
            TapeStep::Divide { a, plus, divisor, .. } => {
                format!("({} + {plus}) / {divisor}", self.column(*a))
            }
            TapeStep::Checked { op, a, b, .. } => {
                operation(*op, &operand(a), &operand(b)) + ", checked"
            }
            TapeStep::Select { test, then, otherwise, .. } => {
                format!("if({}, {}, {})", self.test(*test), operand(then), operand(otherwise))
            }
            TapeStep::Choose(chooser) => format!("choose #{}", chooser.number),
            TapeStep::Lookup { index, table, .. } => {
                format!("{:?}[{}]", table.entries, self.column(*index))
            }
            TapeStep::Die { throw, sides, plus: Operand::Number(0), .. } => {
                format!("d{sides} {}", short_key(Key(*throw)))
            }
            TapeStep::Die { throw, sides, plus, .. } => {
                format!("{} + d{sides} {}", operand(plus), short_key(Key(*throw)))
            }
            TapeStep::Roll { key: roll, dice, .. } => {
                format!("{} {}", listing::dice(&dice.map(operand)), short_key(*roll))
            }
            TapeStep::Pool { totals, key: roll, count, .. } => {
                let faces: Vec<_> = totals.iter().map(|(_, table)| &table.entries).collect();
                format!("roll({}, {faces:?}) {}", operand(count), short_key(*roll))
            }
            TapeStep::Guard { column, low, high } => {
                format!("keep {} in {low}..{high}", self.column(*column))
            }
            TapeStep::Check { fails } => format!("fail if {}", operand(fails)),
            TapeStep::Note { event, before, after } => {
                format!("note event {} from {} to {}", event.0, operand(before), operand(after))
            }
            TapeStep::Kernel(_) => "machine code".into(),
            TapeStep::Region(region) => return self.write_region(f, depth, region),
        };
        let mut targets = Vec::new();
        step.clone().each_write(&mut |to| targets.push(self.column(*to)));
        line(f, depth, &assignment(targets.into_iter(), &text))
    }

    fn write_region(&self, f: &mut Formatter, depth: usize, region: &Region) -> fmt::Result {
        let kind = if region.loops { "while" } else { "where" };
        line(f, depth, &format!("{kind} {}", self.column(region.when)))?;
        self.write_steps(f, depth + 1, &region.body)?;
        region.merges.iter().try_for_each(|merge| {
            let (to, then) = (self.column(merge.to), self.operand(merge.then));
            let otherwise = self.operand(merge.otherwise);
            line(f, depth + 1, &format!("{to} <- {then}, elsewhere {otherwise}"))
        })
    }

    /// A sum as text, without any bound that is only the limit of the lane's width.
    fn sum(&self, sum: &Sum, b: &str) -> String {
        let op = if sum.subtract { Op::Subtract } else { Op::Add };
        let total = operation(op, &self.operand(sum.a), b);
        match (sum.low > -self.largest, sum.high < self.largest) {
            (false, false) => total,
            (true, false) => format!("max({total}, {})", sum.low),
            (false, true) => format!("min({total}, {})", sum.high),
            (true, true) => format!("clamp({total}, {}, {})", sum.low, sum.high),
        }
    }

    fn test(&self, test: Test) -> String {
        match test {
            Test::Within(range_test) => self.range_test(range_test),
            Test::Less(a, b) => format!("{} < {}", self.column(a), self.column(b)),
            Test::Equal(a, b) => format!("{} == {}", self.column(a), self.column(b)),
        }
    }

    /// Turns a [`RangeTest`], which wraps, back into the comparison that it stands for.
    fn range_test(&self, range_test: RangeTest) -> String {
        let (column, smallest) = (self.column(range_test.column), tape::smallest(self.largest));
        let wrapped = |number: i64| (number - smallest).rem_euclid(-2 * smallest) + smallest;
        let start = wrapped(smallest - i64::from(range_test.bias));
        let end = wrapped(i64::from(range_test.limit) - i64::from(range_test.bias));
        if end == start + 1 {
            format!("{column} == {start}")
        } else if start == end + 1 {
            format!("{column} != {end}")
        } else if start == smallest {
            format!("{column} < {end}")
        } else {
            format!("{column} >= {start}")
        }
    }
}
