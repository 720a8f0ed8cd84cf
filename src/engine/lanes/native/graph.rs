//! A kernel's dataflow graph. As nodes are added, it folds constants, tracks each value's bounds,
//! and shares common subexpressions.

use rustc_hash::FxHashMap;

use super::node::{Binary, Node, Unary, Value};
use crate::engine::lanes::tape::Table;

/// A boolean for each lane, held as all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask {
    pub bits: Value,
    /// If so, ones mean false. This makes negation free.
    pub is_flipped: bool,
}

impl std::ops::Not for Mask {
    type Output = Mask;

    fn not(self) -> Mask {
        Mask { is_flipped: !self.is_flipped, ..self }
    }
}

/// The least and the most that a value can be, in any lane.
type Bounds = (i32, i32);
const ANY: Bounds = (i16::MIN as i32, i16::MAX as i32);

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// The nodes that are in scope, for sharing.
    known: FxHashMap<Node, Value>,
    bounds: Vec<Bounds>,
    /// How each selection was made, so that a test of it can be a test of its parts.
    selections: FxHashMap<Value, (Mask, Value, Value)>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, value: Value) -> Node {
        self.nodes[value.0]
    }

    pub fn find(&self, node: Node) -> Option<Value> {
        self.known.get(&node).copied()
    }

    pub fn bounds(&self, value: Value) -> Bounds {
        self.bounds[value.0]
    }

    /// Adds a node with unknown bounds, or gives an equal one that is in scope.
    pub fn push(&mut self, node: Node) -> Value {
        self.bounded(node, ANY)
    }

    /// As `push`, with bounds. Any that exceed 16 bits are dropped, since the value may wrap.
    pub fn bounded(&mut self, node: Node, bounds: Bounds) -> Value {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.bounds.push(if bounds.0 < ANY.0 || bounds.1 > ANY.1 { ANY } else { bounds });
            Value(self.nodes.len() - 1)
        })
    }

    /// Adds a node with a side effect, which is never shared.
    pub fn effect(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        self.bounds.push(ANY);
        Value(self.nodes.len() - 1)
    }

    /// Stops sharing a node, such as a load from a cell that has since been written.
    pub fn forget(&mut self, node: Node) {
        self.known.remove(&node);
    }

    /// Ends the block that `opening` began. What it worked out cannot be used after it.
    pub fn close(&mut self, opening: Value) {
        for node in &self.nodes[opening.0..] {
            if !matches!(node, Node::Number(_) | Node::Bytes(_)) {
                self.known.remove(node);
            }
        }
        self.effect(Node::Close);
    }

    pub fn number(&mut self, number: i32) -> Value {
        let number = number as i16;
        self.bounded(Node::Number(number), (number.into(), number.into()))
    }

    fn constant(&self, value: Value) -> Option<i32> {
        Some(self.bounds(value)).filter(|(low, high)| low == high).map(|(only, _)| only)
    }

    pub fn unary(&mut self, op: Unary, a: Value) -> Value {
        let (low, high) = self.bounds(a);
        let bounds = match op {
            Unary::SignedShiftRight(by) => (low >> by, high >> by),
            Unary::ShiftRight(0) => return a,
            Unary::ShiftRight(by) => (0, 0xffff >> by),
            Unary::Abs if low >= 0 => return a,
            Unary::ShiftLeft(by) => (low << by, high << by),
            _ => ANY,
        };
        self.number_or_node(Node::Unary(op, a), bounds)
    }

    pub fn with_number(&mut self, op: Binary, a: Value, number: i32) -> Value {
        let number = self.number(number);
        self.binary(op, a, number)
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let order = |value| (self.constant(value).is_some(), value);
        let (a, b) = if op.commutes() && order(b) < order(a) { (b, a) } else { (a, b) };
        if let Some(simpler) = self.simplified(op, a, b) {
            return simpler;
        }
        let (left, right) = (self.bounds(a), self.bounds(b));
        let bounds = match op {
            Binary::Add => (left.0 + right.0, left.1 + right.1),
            Binary::Subtract => (left.0 - right.1, left.1 - right.0),
            Binary::Min => (left.0.min(right.0), left.1.min(right.1)),
            Binary::Max => (left.0.max(right.0), left.1.max(right.1)),
            Binary::And | Binary::UnsignedMulHigh if right.0 >= 0 => (0, right.1),
            Binary::UnsignedSaturatingSub if left.0 >= 0 => (0, left.1),
            _ => ANY,
        };
        self.number_or_node(Node::Binary(op, a, b), bounds)
    }

    fn number_or_node(&mut self, node: Node, bounds: Bounds) -> Value {
        if bounds.0 == bounds.1 { self.number(bounds.0) } else { self.bounded(node, bounds) }
    }

    /// A cheaper value that equals `a op b`, if an identity gives one.
    fn simplified(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        let (left, right) = (self.bounds(a), self.bounds(b));
        Some(match (op, self.constant(b)) {
            (Add | Subtract | Or | Xor, Some(0)) | (And, Some(-1)) => a,
            (And, Some(0)) | (Or, Some(-1)) => b,
            (AndNot, Some(0)) => b,
            (AndNot, _) if left == (0, 0) => b,
            (And | Or, _) if a == b => a,
            (Min, _) if left.1 <= right.0 => a,
            (Max, _) if left.0 >= right.1 => a,
            (Max, _) if right.0 >= left.1 => b,
            (Subtract, _) if a == b => self.number(0),
            // A true mask is -1, so adding a boolean is subtracting its mask.
            (Add | Subtract, None) if let Some(bits) = self.as_mask_bits(b) => {
                self.binary(if op == Add { Subtract } else { Add }, a, bits)
            }
            (Add, None) if let Some(bits) = self.as_mask_bits(a) => self.binary(Subtract, b, bits),
            (Max, Some(0)) => match self.node(a) {
                Node::Binary(Subtract, x, y) if self.bounds(x).0 >= 0 && self.bounds(y).0 >= 0 => {
                    self.binary(UnsignedSaturatingSub, x, y)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The bits of `as_mask`, if they are all ones where the value is 1.
    fn as_mask_bits(&self, value: Value) -> Option<Value> {
        self.as_mask(value).filter(|mask| !mask.is_flipped).map(|mask| mask.bits)
    }

    /// For a selection between 1 and 0, the mask that holds where it is 1.
    fn as_mask(&self, value: Value) -> Option<Mask> {
        let &(mask, then, otherwise) = self.selections.get(&value)?;
        match (self.constant(then)?, self.constant(otherwise)?) {
            (1, 0) => Some(mask),
            (0, 1) => Some(!mask),
            _ => None,
        }
    }

    pub fn always(&mut self, truth: bool) -> Mask {
        Mask { bits: self.number(-i32::from(truth)), is_flipped: false }
    }

    fn binary_mask(&mut self, op: Binary, a: Value, b: Value) -> Mask {
        let bits = self.binary(op, a, b);
        if self.constant(bits).is_none() {
            self.bounds[bits.0] = (-1, 0);
        }
        Mask { bits, is_flipped: false }
    }

    fn both(&mut self, a: Mask, b: Mask) -> Mask {
        match (self.constant_truth(a), self.constant_truth(b), a.is_flipped, b.is_flipped) {
            (Some(true), ..) | (_, Some(false), ..) => b,
            (Some(false), ..) | (_, Some(true), ..) => a,
            (.., false, false) => self.binary_mask(Binary::And, a.bits, b.bits),
            (.., true, false) => self.binary_mask(Binary::AndNot, a.bits, b.bits),
            (.., false, true) => self.binary_mask(Binary::AndNot, b.bits, a.bits),
            (.., true, true) => !self.binary_mask(Binary::Or, a.bits, b.bits),
        }
    }

    fn constant_truth(&self, mask: Mask) -> Option<bool> {
        self.constant(mask.bits).map(|bits| (bits != 0) != mask.is_flipped)
    }

    /// `then` where `when` holds, and the constant `elsewhere` in the other lanes.
    fn or_else(&mut self, when: Mask, then: Mask, elsewhere: bool) -> Mask {
        if elsewhere { !self.both(when, !then) } else { self.both(when, then) }
    }

    pub fn equal(&mut self, a: Value, b: Value) -> Mask {
        let (left, right) = (self.bounds(a), self.bounds(b));
        if left.1 < right.0 || right.1 < left.0 || left.0.min(right.0) == left.1.max(right.1) {
            return self.always(left == right);
        }
        // Comparing a selection with a number can often reuse the mask that made the selection.
        if let (Some(number), Some(&(when, then, otherwise))) =
            (self.constant(b), self.selections.get(&a))
        {
            for (when, varying, fixed) in [(when, then, otherwise), (!when, otherwise, then)] {
                if let Some(fixed) = self.constant(fixed)
                    && (number == 0 || self.constant(varying).is_some())
                {
                    let varying = self.equal(varying, b);
                    return self.or_else(when, varying, fixed == number);
                }
            }
        }
        self.binary_mask(Binary::Equal, a, b)
    }

    pub fn greater(&mut self, a: Value, b: Value) -> Mask {
        let (left, right) = (self.bounds(a), self.bounds(b));
        if left.0 > right.1 || left.1 <= right.0 {
            return self.always(left.0 > right.1);
        }
        self.binary_mask(Binary::Greater, a, b)
    }

    pub fn is_true(&mut self, value: Value) -> Mask {
        let zero = self.number(0);
        !self.equal(value, zero)
    }

    /// The lesser value. For two booleans that is their `and`, which stays a mask.
    pub fn min(&mut self, a: Value, b: Value) -> Value {
        let Some((a, b)) = self.as_mask(a).zip(self.as_mask(b)) else {
            return self.binary(Binary::Min, a, b);
        };
        let both = self.both(a, b);
        self.one_where(both)
    }

    /// 1 where it holds, and 0 elsewhere.
    pub fn one_where(&mut self, mask: Mask) -> Value {
        let (one, zero) = (self.number(1), self.number(0));
        self.select(mask, one, zero)
    }

    /// `value` where it holds, and 0 elsewhere.
    pub fn only_where(&mut self, mask: Mask, value: Value) -> Value {
        let zero = self.number(0);
        self.select(mask, value, zero)
    }

    pub fn select(&mut self, when: Mask, then: Value, otherwise: Value) -> Value {
        if let Some(truth) = self.constant_truth(when).or((then == otherwise).then_some(true)) {
            return if truth { then } else { otherwise };
        }
        for (when, varying, fixed) in [(when, then, otherwise), (!when, otherwise, then)] {
            if let (Some(varying), Some(fixed @ (0 | 1))) =
                (self.as_mask(varying), self.constant(fixed))
            {
                let truth = self.or_else(when, varying, fixed == 1);
                return self.one_where(truth);
            }
        }
        // Two selections that fall back on the same value are one.
        if let Some(&(inner, chosen, fallback)) = self.selections.get(&then)
            && fallback == otherwise
            && self.constant(otherwise).is_none()
        {
            let both = self.both(when, inner);
            return self.select(both, chosen, otherwise);
        }
        let (mask, (set, clear)) =
            (when.bits, if when.is_flipped { (otherwise, then) } else { (then, otherwise) });
        let node = match (self.constant(set), self.constant(clear)) {
            (Some(1), Some(0)) => Node::Unary(Unary::ShiftRight(15), mask),
            (_, Some(0)) => Node::Binary(Binary::And, mask, set),
            (Some(less), Some(more)) if less + 1 == more => Node::Binary(Binary::Add, mask, clear),
            (Some(0), _) => Node::Binary(Binary::AndNot, mask, clear),
            _ => Node::Blend { mask, then: set, otherwise: clear },
        };
        let (a, b) = (self.bounds(then), self.bounds(otherwise));
        let selected = self.bounded(node, (a.0.min(b.0), a.1.max(b.1)));
        self.selections.entry(selected).or_insert((when, then, otherwise));
        selected
    }

    /// The entry at `index`, by byte shuffles. A *plane* is the entries' low or high bytes.
    pub fn look_up(&mut self, index: Value, table: &Table) -> Value {
        use Binary::*;
        let first = table.bytes[0];
        let (low, high) = self.bounds(index);
        if table.bytes.len() == 1 && first[1] == [0; 16] && low >= 0 && high < 16 {
            // An index's high byte is 0, so the result's high byte is entry 0. That is subtracted.
            let (bytes, stray) = (self.push(Node::Bytes(first[0])), i32::from(first[0][0]) << 8);
            let most = i32::from(first[0].into_iter().fold(0, u8::max));
            let read = self.bounded(Node::Binary(Shuffle, bytes, index), (stray, stray + most));
            return self.with_number(Add, read, table.lowest - stray);
        }
        let mut planes = [0; 2].map(|zero| self.number(zero));
        let (mut indexes, mut before) = (index, [[0; 16]; 2]);
        for bytes in &table.bytes {
            // An index reads its own block of 16 and all earlier ones. So each block holds its XOR
            // with the one before, and the earlier ones cancel out.
            for plane in (0..2).filter(|&plane| bytes[plane] != before[plane]) {
                let change = std::array::from_fn(|byte| bytes[plane][byte] ^ before[plane][byte]);
                let change = self.push(Node::Bytes(change));
                let read = self.binary(Shuffle, change, indexes);
                planes[plane] = self.binary(Xor, planes[plane], read);
            }
            (indexes, before) = (self.with_number(Subtract, indexes, 16), *bytes);
        }
        let low = self.with_number(And, planes[0], 0xff);
        let high = self.unary(Unary::ShiftLeft(8), planes[1]);
        let entries = self.binary(Or, low, high);
        self.with_number(Add, entries, table.lowest)
    }
}
