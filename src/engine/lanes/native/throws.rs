//! Lowers dice to graph nodes. They must fall exactly as in `engine::dice`.

use super::builder::KernelBuilder;
use super::graph::Mask;
use super::node::{Binary, DieKey, LoopKind, Node, ThrowKey, Unary, Value};
use crate::compile::key::Key;
use crate::engine::dice::{self, SMALL_DIE, throw_key};
use crate::engine::lanes::rolls::Kept;
use crate::engine::lanes::tape::{Column, Operand, Table};
use crate::engine::lanes::vector::Width;
use crate::language::arithmetic::Comparison;
use crate::language::syntax::{Dice, DiceScoring};

/// Whether [`KernelBuilder::simple_roll`] can do a roll of up to `most` dice.
pub fn is_simple_roll(dice: &Dice<Operand>, most: i32) -> bool {
    let is_small = |sides| (1..=SMALL_DIE).contains(&sides) && most <= i16::LARGEST / sides;
    matches!(dice.sides, Operand::Number(sides) if is_small(sides)) && Kept::of(dice).is_some()
}

impl KernelBuilder {
    /// A random 16-bit word for each lane, and the key that it was hashed with.
    fn words(&mut self, die: DieKey, is_second_word: bool) -> (Value, Value) {
        let key = self.graph.push(Node::Key(ThrowKey { die, is_second_word, block: self.block }));
        let [first, second] = [0, 2].map(|pair| {
            let [a, b] = [pair, pair + 1].map(|quarter| {
                let bits = self.column(Column::random_bits()[quarter]);
                let key = self.graph.push(Node::Quarter(key, quarter));
                self.graph.binary(Binary::Xor, key, bits)
            });
            let high = self.graph.binary(Binary::UnsignedMulHigh, a, b);
            let low = self.graph.binary(Binary::Multiply, a, b);
            self.graph.binary(Binary::Xor, high, low)
        });
        (self.graph.binary(Binary::Xor, first, second), key)
    }

    /// A die's faces, counted from 0, by Lemire's method.
    fn faces(&mut self, die: DieKey, sides: i32) -> Value {
        use Binary::*;
        let (words, key) = self.words(die, false);
        if sides > 1 && sides <= SMALL_DIE && sides.count_ones() == 1 {
            return self.graph.unary(Unary::ShiftRight(16 - sides.ilog2() as u8), words);
        }
        let mut faces = self.graph.with_number(UnsignedMulHigh, words, sides);
        let low_half = self.graph.with_number(Multiply, words, sides);
        let may_reject = if sides <= SMALL_DIE {
            let threshold = self.graph.number(0x1_0000 % sides);
            self.graph.binary(UnsignedSaturatingSub, threshold, low_half)
        } else {
            // A large die takes a 32-bit word, so its product is put together from 16-bit parts.
            let (second, _) = self.words(die, true);
            let more = self.graph.with_number(UnsignedMulHigh, second, sides);
            let middle = self.graph.binary(Add, low_half, more);
            let lost = self.graph.binary(UnsignedSaturatingSub, low_half, middle);
            let carries = self.graph.is_true(lost);
            let carry = self.graph.one_where(carries);
            faces = self.graph.binary(Add, faces, carry);
            self.graph.with_number(Equal, middle, 0)
        };
        let redone = Node::RedoRejected { faces, may_reject, key, sides: sides as i16 };
        self.graph.bounded(redone, (0, sides - 1))
    }

    pub fn die(&mut self, throw: u64, sides: i32, plus: Operand) -> Value {
        let (faces, plus) = (self.faces(DieKey::Fixed(throw), sides), self.operand(plus));
        // In this order, a constant `plus` absorbs the 1.
        let lowest = self.graph.with_number(Binary::Add, plus, 1);
        self.graph.binary(Binary::Add, faces, lowest)
    }

    /// Folds `change` over the dice of a roll, with `sum_count` accumulators that start at 0.
    /// `change` gets the mask of the lanes that throw that die.
    fn each_die(
        &mut self,
        (roll, count, most): (Key, Operand, i32),
        sum_count: usize,
        mut change: impl FnMut(&mut Self, DieKey, Mask, &mut [Value]),
    ) -> Vec<Value> {
        // A die costs twice as much in a loop as unrolled, but a loop stops at the largest count in
        // its vector. So a count that varies is unrolled less far than a constant one.
        let unrolls = most <= if count.column().is_some() { 5 } else { 12 };
        let (count, zero) = (self.operand(count), self.graph.number(0));
        let mut sums = vec![zero; sum_count];
        if unrolls {
            for die in 0..most {
                let earlier = self.graph.number(die);
                let is_thrown = self.graph.greater(count, earlier);
                let die = DieKey::Fixed(throw_key(roll, die, dice::Throw::First));
                change(self, die, is_thrown, &mut sums);
            }
            return sums;
        }
        sums.insert(0, self.graph.binary(Binary::Max, count, zero));
        let pass = |this: &mut Self, mut all: Vec<Value>| {
            let is_thrown = this.graph.is_true(all[0]);
            all[0] = this.graph.with_number(Binary::UnsignedSaturatingSub, all[0], 1);
            change(this, DieKey::Counted(roll), is_thrown, &mut all[1..]);
            all
        };
        self.build_loop(LoopKind::Dice, &sums, pass).split_off(1)
    }

    /// Ordinary dice of one small size: summed, counted, or with the best or worst few kept.
    pub fn simple_roll(&mut self, key: Key, dice: &Dice<Operand>, most: i32) -> Value {
        let (Operand::Number(sides), Some(kept)) = (dice.sides, Kept::of(dice)) else {
            unreachable!("`is_simple_roll` was checked")
        };
        // To keep the lowest, faces are flipped and the highest kept. 0 stands for no die.
        let past_highest = self.graph.number(sides + 1);
        let roll = (key, dice.count, most);
        let held = self.each_die(roll, kept.count.max(1), |this, die, is_thrown, held| {
            let faces = this.faces(die, sides);
            let mut worth = this.graph.with_number(Binary::Add, faces, 1);
            if let Some((DiceScoring::Count(test), target)) = dice.reading {
                let succeeds = this.compare(test, worth, target);
                worth = this.graph.one_where(succeeds);
            } else if kept.are_lowest {
                worth = this.graph.binary(Binary::Subtract, past_highest, worth);
            }
            worth = this.graph.only_where(is_thrown, worth);
            for kept_die in held {
                let op = if kept.count == 0 { Binary::Add } else { Binary::Max };
                let sinking = this.graph.binary(Binary::Min, *kept_die, worth);
                (*kept_die, worth) = (this.graph.binary(op, *kept_die, worth), sinking);
            }
        });
        let mut total = self.graph.number(0);
        for mut kept_die in held {
            if kept.are_lowest {
                let face = self.graph.binary(Binary::Subtract, past_highest, kept_die);
                let is_a_die = self.graph.is_true(kept_die);
                kept_die = self.graph.only_where(is_a_die, face);
            }
            total = self.graph.binary(Binary::Add, total, kept_die);
        }
        total
    }

    fn compare(&mut self, comparison: Comparison, a: Value, b: Operand) -> Mask {
        let b = self.operand(b);
        match comparison {
            Comparison::Equal => self.graph.equal(a, b),
            Comparison::Unequal => !self.graph.equal(a, b),
            Comparison::Less => self.graph.greater(b, a),
            Comparison::AtMost => !self.graph.greater(a, b),
            Comparison::Greater => self.graph.greater(a, b),
            Comparison::AtLeast => !self.graph.greater(b, a),
        }
    }

    pub fn pool(&mut self, totals: &[(Column, Table)], key: Key, count: Operand, most: i32) {
        let sides = totals.first().map_or(1, |(_, table)| table.entries.len() as i32);
        let sums = self.each_die((key, count, most), totals.len(), |this, die, is_thrown, sums| {
            let faces = this.faces(die, sides);
            for (sum, (_, table)) in sums.iter_mut().zip(totals) {
                let shown = this.graph.look_up(faces, table);
                let shown = this.graph.only_where(is_thrown, shown);
                *sum = this.graph.binary(Binary::Add, *sum, shown);
            }
        });
        totals.iter().zip(sums).for_each(|((to, _), sum)| self.write(*to, sum));
    }
}
