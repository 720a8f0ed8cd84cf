//! Writes steps into a draft. Each does what the interpreter does with it.

use super::draft::Draft;
use super::graph::Mask;
use super::node::{Binary, Node, Unary, Value};
use super::throws;
use super::workspace::Total;
use crate::compile::program::EventId;
use crate::engine::lanes::tape::{Column, Operand, Region, Step, Sum, Table, Test, Window};
use crate::engine::lanes::vector::Width;
use crate::language::arithmetic::Op;

/// Past this cost, a region that few lanes take is faster packed than run for their whole vectors.
const COSTLY: usize = 130;
/// The same, with all the regions inside it. A kernel cannot be cut in the middle of one.
const COSTLY_IN_ALL: usize = 600;

/// Whether a draft can take it. The others are left to the interpreter.
pub fn fits(step: &Step, is_in_a_loop: bool) -> bool {
    match step {
        Step::Copy { .. }
        | Step::Sum { .. }
        | Step::Plain { .. }
        | Step::Divide { .. }
        | Step::Pick { .. }
        | Step::Die { .. }
        | Step::Check { .. }
        | Step::Guard { .. } => true,
        Step::Checked { op, .. } => {
            op.divides() || matches!(op, Op::Add | Op::Subtract | Op::Excess | Op::Multiply)
        }
        Step::Lookup { table, .. } => shuffles(table),
        Step::Roll { dice, most, .. } => throws::handful_fits(dice, *most),
        Step::Pool { totals, most, .. } => {
            totals.iter().all(|(_, it)| shuffles(it) && it.size <= i16::LARGEST / (*most).max(1))
        }
        // Over many passes, a total could outgrow its 32 bits.
        Step::Note { .. } => !is_in_a_loop,
        Step::Region(region) => {
            let Region { loops, ref body, cost, .. } = **region;
            let inner = body.iter().map(|it| if let Step::Region(it) = it { it.cost } else { 0 });
            !(loops && is_in_a_loop)
                && cost <= COSTLY_IN_ALL.min(COSTLY + inner.sum::<usize>())
                && body.iter().all(|step| fits(step, is_in_a_loop || loops))
        }
        Step::Choose(_) | Step::Kernel(_) => false,
    }
}

/// A shuffle takes an index of 128 or more for a negative one.
fn shuffles(table: &Table) -> bool {
    (1..=8).contains(&table.bytes.len())
}

impl Draft {
    /// For a step that [`fits`].
    pub fn add(&mut self, step: &Step) {
        let (to, value) = match *step {
            Step::Copy { to, from } => (to, self.operand(from)),
            Step::Sum { to, sum, window } => (to, self.sum(sum, window)),
            Step::Plain { to, op, a, b } => (to, self.plain(op, a, b)),
            Step::Divide { to, a, plus, divisor } => (to, self.divide(a, plus, divisor)),
            Step::Checked { to, op, a, b } => (to, self.checked(op, a, b)),
            Step::Pick { to, test, then, otherwise } => {
                let (test, then, otherwise) =
                    (self.test(test), self.operand(then), self.operand(otherwise));
                (to, self.graph.select(test, then, otherwise))
            }
            Step::Lookup { to, index, ref table } => {
                let index = self.column(index);
                (to, self.graph.look_up(index, table))
            }
            Step::Die { to, throw, sides, plus } => (to, self.die(throw, sides, plus)),
            Step::Roll { to, key, ref dice, most, .. } => (to, self.handful(key, dice, most)),
            Step::Pool { ref totals, key, count, most } => {
                return self.pool(totals, key, count, most);
            }
            Step::Check { fails } => {
                let fails = self.operand(fails);
                return self.fail_where(fails);
            }
            Step::Guard { column, low, high } => return self.guard(column, low, high),
            Step::Note { event, before, after } => return self.note(event, before, after),
            Step::Region(ref region) => return self.region(region),
            Step::Choose(_) | Step::Kernel(_) => {
                unreachable!("these do not fit")
            }
        };
        self.write(to, value);
    }

    fn guard(&mut self, column: Column, low: i32, high: i32) {
        let value = self.column(column);
        let (least, most) = self.graph.ends(value);
        if least < low || most > high {
            // As unsigned numbers, those below the range lie above it.
            let above_low = self.graph.with_number(Binary::Subtract, value, low);
            let strays = match high - low {
                0 => above_low,
                span => self.graph.with_number(Binary::Excess, above_low, span),
            };
            self.fail_where(strays);
        }
    }

    fn note(&mut self, event: EventId, before: Operand, after: Operand) {
        use Binary::*;
        let (before, after, real) = (self.operand(before), self.operand(after), self.real_lanes());
        let higher = self.graph.binary(Max, before, after);
        for (total, lower) in [(Total::Rises(event), before), (Total::Falls(event), after)] {
            if lower == higher {
                continue;
            }
            let slot = self.slot(Some(total));
            let mut sum = self.graph.push(Node::Load(slot));
            // The change may not fit 16 bits, so each side is added up by itself.
            for (op, side) in [(PairAdd, higher), (PairSubtract, lower)] {
                if self.graph.ends(side) != (0, 0) {
                    let pairs = self.graph.binary(PairProducts, side, real);
                    sum = self.graph.binary(op, sum, pairs);
                }
            }
            self.store(slot, sum);
        }
    }

    fn clamped(&mut self, mut value: Value, low: i32, high: i32) -> Value {
        for (op, end) in [(Binary::Max, low), (Binary::Min, high)] {
            if end != if op == Binary::Max { -i16::LARGEST } else { i16::LARGEST } {
                value = self.graph.with_number(op, value, end);
            }
        }
        value
    }

    fn sum(&mut self, Sum { a, b, subtract, low, high }: Sum, window: Option<Window>) -> Value {
        let (a, mut b) = (self.operand(a), self.operand(b));
        if let Some(window) = window {
            let counts = self.within(window);
            b = self.graph.only_where(counts, b);
        }
        let sum = self.graph.binary(if subtract { Binary::Subtract } else { Binary::Add }, a, b);
        self.clamped(sum, low, high)
    }

    fn plain(&mut self, op: Op, a: Column, b: Operand) -> Value {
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
            return self.graph.unary(Unary::SignedRight(shift + 1), numbers);
        }
        let signs = self.graph.unary(Unary::SignedRight(15), numbers);
        let sizes = self.graph.binary(Binary::Xor, numbers, signs);
        let multiplier = (1_u32 << (16 + shift)).div_ceil(divisor as u32) as i32;
        let scaled = self.graph.with_number(Binary::HighProduct, sizes, multiplier);
        let quotients = self.graph.unary(Unary::Right(shift), scaled);
        self.graph.binary(Binary::Xor, quotients, signs)
    }

    fn checked(&mut self, op: Op, a: Operand, b: Operand) -> Value {
        use Binary::*;
        let (a, b, graph) = (self.operand(a), self.operand(b), &mut self.graph);
        let (result, wrong) = match op {
            Op::Add | Op::Subtract => {
                let [wrapping, saturating] = if op == Op::Add {
                    [Add, SaturatingAdd]
                } else {
                    [Subtract, SaturatingSubtract]
                };
                let (result, held) = (graph.binary(wrapping, a, b), graph.binary(saturating, a, b));
                let held = graph.with_number(Max, held, -i16::LARGEST);
                (result, graph.binary(Xor, result, held))
            }
            Op::Excess => {
                let (gap, wrapped) =
                    (graph.binary(SaturatingSubtract, a, b), graph.binary(Subtract, a, b));
                let (spilt, is_top) =
                    (graph.binary(Xor, gap, wrapped), graph.with_number(Equal, gap, i16::LARGEST));
                (graph.with_number(Max, gap, 0), graph.binary(And, spilt, is_top))
            }
            Op::Multiply => {
                let (low, high) =
                    (graph.binary(Multiply, a, b), graph.binary(SignedHighProduct, a, b));
                let signs = graph.unary(Unary::SignedRight(15), low);
                let spilt = graph.binary(Xor, high, signs);
                let is_smallest = graph.with_number(Equal, low, i16::MIN.into());
                (low, graph.binary(Or, spilt, is_smallest))
            }
            _ => (self.quotient(op, a, b), self.graph.with_number(Equal, b, 0)),
        };
        self.fail_where(wrong);
        result
    }

    /// Sizes are divided as floats, the even lanes and then the odd ones, which is exact.
    fn quotient(&mut self, op: Op, a: Value, b: Value) -> Value {
        use Binary::*;
        let graph = &mut self.graph;
        // With the signs moved into `a`, flipping its bits makes a negative one round down.
        let (size, turns) = (graph.unary(Unary::Size, b), graph.unary(Unary::SignedRight(15), b));
        let turned = graph.binary(Xor, a, turns);
        let turned = graph.binary(Subtract, turned, turns);
        let signs = graph.unary(Unary::SignedRight(15), turned);
        let above = graph.binary(Xor, turned, signs);
        let [even, odd] = [true, false].map(|is_even| {
            let [above, below] = [above, size].map(|value| {
                let raised = if is_even { graph.unary(Unary::PairLeft, value) } else { value };
                let alone = graph.unary(Unary::PairRight, raised);
                graph.unary(Unary::ToFloat, alone)
            });
            let ratio = graph.binary(FloatDivide, above, below);
            graph.unary(Unary::Truncate, ratio)
        });
        let odd = graph.unary(Unary::PairLeft, odd);
        let joined = graph.binary(Or, even, odd);
        let quotient = graph.binary(Xor, joined, signs);
        let whole = graph.binary(Multiply, quotient, b);
        let rest = graph.binary(Subtract, a, whole);
        let part = graph.unary(Unary::Size, rest);
        let rounds_up = match op {
            Op::Remainder => return rest,
            Op::DivideUp => graph.is_true(rest),
            Op::DivideNearest => {
                let other_part = graph.binary(Subtract, size, part);
                !graph.greater(other_part, part)
            }
            _ => return quotient,
        };
        let more = graph.count(rounds_up);
        graph.binary(Add, quotient, more)
    }

    fn test(&mut self, test: Test) -> Mask {
        match test {
            Test::Within(window) => self.within(window),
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

    fn within(&mut self, Window { column, bias, limit }: Window) -> Mask {
        let (value, graph) = (self.column(column), &mut self.graph);
        let (bias, limit) = (bias as i16, limit as i16);
        let (first, end) = (i16::MIN.wrapping_sub(bias), limit.wrapping_sub(bias));
        let [before_first, first_one, end_one] =
            [first.wrapping_sub(1), first, end].map(|it| graph.number(it.into()));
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
