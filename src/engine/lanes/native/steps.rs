//! Lowers a tape's steps to graph nodes. Each must do exactly what the interpreter does.

use super::builder::KernelBuilder;
use super::graph::Mask;
use super::node::{Binary, Node, Unary, Value};
use super::throws;
use super::workspace::Accumulator;
use crate::compile::program::EventId;
use crate::engine::lanes::tape::{Column, Operand, RangeTest, Region, Sum, Table, TapeStep, Test};
use crate::engine::lanes::vector::Width;
use crate::language::arithmetic::Op;

/// Past this cost in additions, not counting nested regions, a region (a branch or a loop) is left
/// to the interpreter, which can gather just the lanes that take it.
const COSTLY: usize = 130;
/// The limit with nested regions included, since a kernel cannot end inside a region.
const COSTLY_IN_ALL: usize = 600;

/// Whether a step can be part of a kernel. The others are left to the interpreter.
pub fn can_compile(step: &TapeStep, is_in_a_loop: bool) -> bool {
    match step {
        TapeStep::Copy { .. }
        | TapeStep::Sum { .. }
        | TapeStep::Unchecked { .. }
        | TapeStep::Divide { .. }
        | TapeStep::Select { .. }
        | TapeStep::Die { .. }
        | TapeStep::Check { .. }
        | TapeStep::Guard { .. } => true,
        TapeStep::Checked { op, .. } => {
            op.divides() || matches!(op, Op::Add | Op::Subtract | Op::SaturatingSub | Op::Multiply)
        }
        TapeStep::Lookup { table, .. } => can_shuffle(table),
        TapeStep::Roll { dice, most, .. } => throws::is_simple_roll(dice, *most),
        TapeStep::Pool { totals, most, .. } => totals.iter().all(|(_, table)| {
            can_shuffle(table) && table.largest_abs <= i16::LARGEST / (*most).max(1)
        }),
        // Over many passes, a total could outgrow its 32 bits.
        TapeStep::Note { .. } => !is_in_a_loop,
        TapeStep::Region(region) => {
            let Region { loops, ref body, cost, .. } = **region;
            let inner = body
                .iter()
                .map(|step| if let TapeStep::Region(inner) = step { inner.cost } else { 0 });
            // A kernel has only one register for a loop's pass, so such loops cannot nest.
            !(loops && is_in_a_loop)
                && cost <= COSTLY_IN_ALL.min(COSTLY + inner.sum::<usize>())
                && body.iter().all(|step| can_compile(step, is_in_a_loop || loops))
        }
        TapeStep::Choose(_) | TapeStep::Kernel(_) => false,
    }
}

/// Whether byte shuffles can read the table. They treat an index of 128 or more as negative.
fn can_shuffle(table: &Table) -> bool {
    (1..=8).contains(&table.bytes.len())
}

impl KernelBuilder {
    /// Adds a step, which must be one that [`can_compile`] accepts.
    pub fn add(&mut self, step: &TapeStep) {
        let (to, value) = match *step {
            TapeStep::Copy { to, from } => (to, self.operand(from)),
            TapeStep::Sum { to, sum, range_test } => (to, self.sum(sum, range_test)),
            TapeStep::Unchecked { to, op, a, b } => (to, self.unchecked(op, a, b)),
            TapeStep::Divide { to, a, plus, divisor } => (to, self.divide(a, plus, divisor)),
            TapeStep::Checked { to, op, a, b } => (to, self.checked(op, a, b)),
            TapeStep::Select { to, test, then, otherwise } => {
                let (test, then, otherwise) =
                    (self.test(test), self.operand(then), self.operand(otherwise));
                (to, self.graph.select(test, then, otherwise))
            }
            TapeStep::Lookup { to, index, ref table } => {
                let index = self.column(index);
                (to, self.graph.look_up(index, table))
            }
            TapeStep::Die { to, throw, sides, plus } => (to, self.die(throw, sides, plus)),
            TapeStep::Roll { to, key, ref dice, most, .. } => {
                (to, self.simple_roll(key, dice, most))
            }
            TapeStep::Pool { ref totals, key, count, most } => {
                return self.pool(totals, key, count, most);
            }
            TapeStep::Check { fails } => {
                let fails = self.operand(fails);
                return self.fail_where(fails);
            }
            TapeStep::Guard { column, low, high } => return self.guard(column, low, high),
            TapeStep::Note { event, before, after } => return self.note(event, before, after),
            TapeStep::Region(ref region) => return self.region(region),
            TapeStep::Choose(_) | TapeStep::Kernel(_) => unreachable!("`can_compile` is false"),
        };
        self.write(to, value);
    }

    fn guard(&mut self, column: Column, low: i32, high: i32) {
        let value = self.column(column);
        let (least, most) = self.graph.bounds(value);
        if least < low || most > high {
            // Values below `low` wrap to large unsigned numbers, so one test covers both ends.
            let above_low = self.graph.with_number(Binary::Subtract, value, low);
            let outside = match high - low {
                0 => above_low,
                span => self.graph.with_number(Binary::UnsignedSaturatingSub, above_low, span),
            };
            self.fail_where(outside);
        }
    }

    /// Adds each real lane's change from `before` to `after` to the event's rises or falls.
    fn note(&mut self, event: EventId, before: Operand, after: Operand) {
        use Binary::*;
        let (before, after, real) = (self.operand(before), self.operand(after), self.real_lanes());
        let higher = self.graph.binary(Max, before, after);
        for (total, lower) in
            [(Accumulator::Rises(event), before), (Accumulator::Falls(event), after)]
        {
            if lower == higher {
                continue;
            }
            let slot = self.new_slot(Some(total));
            let mut sum = self.graph.push(Node::Load(slot));
            // The change may not fit 16 bits, so each side is added up by itself.
            for (op, side) in [(Add32, higher), (Subtract32, lower)] {
                if self.graph.bounds(side) != (0, 0) {
                    let pairs = self.graph.binary(MultiplyAddPairs, side, real);
                    sum = self.graph.binary(op, sum, pairs);
                }
            }
            self.store(slot, sum);
        }
    }

    fn clamped(&mut self, mut value: Value, low: i32, high: i32) -> Value {
        if low != -i16::LARGEST {
            value = self.graph.with_number(Binary::Max, value, low);
        }
        if high == i16::LARGEST { value } else { self.graph.with_number(Binary::Min, value, high) }
    }

    fn sum(
        &mut self,
        Sum { a, b, subtract, low, high }: Sum,
        range_test: Option<RangeTest>,
    ) -> Value {
        let (a, mut b) = (self.operand(a), self.operand(b));
        if let Some(range_test) = range_test {
            let counts = self.within(range_test);
            b = self.graph.only_where(counts, b);
        }
        let sum = self.graph.binary(if subtract { Binary::Subtract } else { Binary::Add }, a, b);
        self.clamped(sum, low, high)
    }

    fn unchecked(&mut self, op: Op, a: Column, b: Operand) -> Value {
        let (a, b) = (self.column(a), self.operand(b));
        match op {
            Op::Min => self.graph.min(a, b),
            Op::Max => self.graph.binary(Binary::Max, a, b),
            Op::Remainder => {
                let bits = self.graph.with_number(Binary::Subtract, b, 1);
                self.graph.binary(Binary::And, a, bits)
            }
            _ => self.graph.binary(Binary::Multiply, a, b),
        }
    }

    fn divide(&mut self, a: Column, plus: i32, divisor: i32) -> Value {
        let (a, shift) = (self.column(a), (divisor - 1).ilog2() as u8);
        let numbers = self.graph.with_number(Binary::Add, a, plus);
        if divisor.count_ones() == 1 {
            return self.graph.unary(Unary::SignedShiftRight(shift + 1), numbers);
        }
        let signs = self.graph.unary(Unary::SignedShiftRight(15), numbers);
        let magnitudes = self.graph.binary(Binary::Xor, numbers, signs);
        let multiplier = (1_u32 << (16 + shift)).div_ceil(divisor as u32) as i32;
        let scaled = self.graph.with_number(Binary::UnsignedMulHigh, magnitudes, multiplier);
        let quotients = self.graph.unary(Unary::ShiftRight(shift), scaled);
        self.graph.binary(Binary::Xor, quotients, signs)
    }

    /// An operation that bails out where it overflows or divides by 0.
    fn checked(&mut self, op: Op, a: Operand, b: Operand) -> Value {
        use Binary::*;
        let (a, b, graph) = (self.operand(a), self.operand(b), &mut self.graph);
        let (result, failed) = match op {
            Op::Add | Op::Subtract => {
                let [wrapping, saturating] =
                    if op == Op::Add { [Add, SaturatingAdd] } else { [Subtract, SaturatingSub] };
                let (result, saturated) =
                    (graph.binary(wrapping, a, b), graph.binary(saturating, a, b));
                let saturated = graph.with_number(Max, saturated, -i16::LARGEST);
                (result, graph.binary(Xor, result, saturated))
            }
            Op::SaturatingSub => {
                let (gap, wrapped) =
                    (graph.binary(SaturatingSub, a, b), graph.binary(Subtract, a, b));
                let (overflow, is_top) =
                    (graph.binary(Xor, gap, wrapped), graph.with_number(Equal, gap, i16::LARGEST));
                (graph.with_number(Max, gap, 0), graph.binary(And, overflow, is_top))
            }
            Op::Multiply => {
                let (low, high) = (graph.binary(Multiply, a, b), graph.binary(SignedMulHigh, a, b));
                let signs = graph.unary(Unary::SignedShiftRight(15), low);
                let overflow = graph.binary(Xor, high, signs);
                let is_smallest = graph.with_number(Equal, low, i16::MIN.into());
                (low, graph.binary(Or, overflow, is_smallest))
            }
            _ => (self.division(op, a, b), self.graph.with_number(Equal, b, 0)),
        };
        self.fail_where(failed);
        result
    }

    /// Any kind of division, or a remainder. It divides absolute values as floats, which is exact:
    /// the even lanes, and then the odd ones.
    fn division(&mut self, op: Op, a: Value, b: Value) -> Value {
        use Binary::*;
        let graph = &mut self.graph;
        // With the signs moved into `a`, flipping its bits makes a negative one round down.
        let (abs_divisor, divisor_signs) =
            (graph.unary(Unary::Abs, b), graph.unary(Unary::SignedShiftRight(15), b));
        let dividend = graph.binary(Xor, a, divisor_signs);
        let dividend = graph.binary(Subtract, dividend, divisor_signs);
        let signs = graph.unary(Unary::SignedShiftRight(15), dividend);
        let unsigned = graph.binary(Xor, dividend, signs);
        let [even, odd] = [true, false].map(|is_even| {
            let [numerator, denominator] = [unsigned, abs_divisor].map(|value| {
                let raised = if is_even { graph.unary(Unary::ShiftUpHalf, value) } else { value };
                let alone = graph.unary(Unary::ShiftDownHalf, raised);
                graph.unary(Unary::ToFloat, alone)
            });
            let ratio = graph.binary(FloatDivide, numerator, denominator);
            graph.unary(Unary::Truncate, ratio)
        });
        let odd = graph.unary(Unary::ShiftUpHalf, odd);
        let joined = graph.binary(Or, even, odd);
        let quotient = graph.binary(Xor, joined, signs);
        let whole = graph.binary(Multiply, quotient, b);
        let remainder = graph.binary(Subtract, a, whole);
        let abs_remainder = graph.unary(Unary::Abs, remainder);
        let rounds_up = match op {
            Op::Remainder => return remainder,
            Op::DivideUp => graph.is_true(remainder),
            Op::DivideNearest => {
                let shortfall = graph.binary(Subtract, abs_divisor, abs_remainder);
                !graph.greater(shortfall, abs_remainder)
            }
            _ => return quotient,
        };
        let more = graph.one_where(rounds_up);
        graph.binary(Add, quotient, more)
    }

    fn test(&mut self, test: Test) -> Mask {
        match test {
            Test::Within(range_test) => self.within(range_test),
            Test::Less(a, b) => {
                let (a, b) = (self.column(a), self.column(b));
                self.graph.greater(b, a)
            }
            Test::Equal(a, b) => {
                let (a, b) = (self.column(a), self.column(b));
                self.graph.equal(a, b)
            }
        }
    }

    fn within(&mut self, RangeTest { column, bias, limit }: RangeTest) -> Mask {
        let (value, graph) = (self.column(column), &mut self.graph);
        let (bias, limit) = (bias as i16, limit as i16);
        let (first, end) = (i16::MIN.wrapping_sub(bias), limit.wrapping_sub(bias));
        let [before_first, first_one, end_one] =
            [first.wrapping_sub(1), first, end].map(|it| graph.number(it.into()));
        // The cases are an empty range, `!=`, `==`, `>=`, and any other range.
        match limit {
            i16::MIN => graph.always(false),
            i16::MAX => !graph.equal(value, end_one),
            _ if limit == i16::MIN + 1 => graph.equal(value, first_one),
            _ if end == i16::MIN => graph.greater(value, before_first),
            _ => {
                let moved = graph.with_number(Binary::Add, value, bias.into());
                let last = graph.number(i32::from(limit) - 1);
                !graph.greater(moved, last)
            }
        }
    }
}
