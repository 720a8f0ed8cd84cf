//! The JIT's intermediate representation. Most nodes are one instruction, on a vector of 16 lanes.

use crate::compile::key::Key;
use crate::engine::lanes::tape::Column;

/// The result of a [`Node`], by its index in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub usize);

/// Memory for one vector: part of a column, or a slot that is private to the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Column(Column),
    Slot(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Load(Cell),
    Number(i16),
    /// A table for [`Binary::Shuffle`].
    Bytes([u8; 16]),
    /// Works out the 64-bit hash key of one throw of a die. It is kept in memory.
    Key(ThrowKey),
    /// One 16-bit quarter of a key, broadcast to every lane.
    Quarter(Value, usize),
    Binary(Binary, Value, Value),
    Unary(Unary, Value),
    Blend {
        mask: Value,
        then: Value,
        otherwise: Value,
    },
    /// The `faces` of a die, thrown again in scalar code in the lanes where `may_reject` is not 0.
    RedoRejected {
        faces: Value,
        may_reject: Value,
        key: Value,
        sides: i16,
    },
    Store(Cell, Value),
    /// Bails out if any lane is not 0.
    Fail(Value),
    /// Opens a block that is skipped if the mask is false in every lane. If flipped, 0 means true.
    If {
        mask: Value,
        is_flipped: bool,
    },
    /// Opens a block that runs until the cell is 0 in every lane.
    While(Cell, LoopKind),
    /// A copy of a value, which the next `If` block may overwrite with an `Assign`.
    Variable(Value),
    Assign {
        variable: Value,
        next: Value,
    },
    /// Ends a block. Values leave a block only through cells and variables.
    Close,
}

/// What a loop's counter means to the keys of the dice in it: a rule's passes, or a roll's dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopKind {
    Passes,
    Dice,
}

/// What decides the hash key of one throw: with a lane's random bits, the key decides the face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThrowKey {
    pub die: DieKey,
    /// A large die takes two random words.
    pub is_second_word: bool,
    /// The node that opened the block that it lies in.
    pub block: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DieKey {
    /// A die whose number is known, with the part of its key that never changes.
    Fixed(u64),
    /// The die of this roll whose number is the loop's counter.
    Counted(Key),
}

/// On 16-bit lanes, wrapping unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    SaturatingAdd,
    SaturatingSub,
    UnsignedSaturatingSub,
    Multiply,
    /// The high half of the unsigned product.
    UnsignedMulHigh,
    SignedMulHigh,
    Min,
    Max,
    And,
    /// `!first & second`.
    AndNot,
    Or,
    Xor,
    Equal,
    Greater,
    /// For each byte of the second, that byte of the first, or 0 if it is negative.
    Shuffle,
    /// Multiplies, and adds each pair of products into one 32-bit lane.
    MultiplyAddPairs,
    /// This and the rest work on 32-bit lanes.
    Add32,
    Subtract32,
    FloatDivide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    ShiftLeft(u8),
    ShiftRight(u8),
    SignedShiftRight(u8),
    Abs,
    /// Shifts left by 16. This and the rest work on 32-bit lanes.
    ShiftUpHalf,
    ShiftDownHalf,
    ToFloat,
    Truncate,
}

impl Binary {
    pub fn commutes(self) -> bool {
        use Binary::*;
        !matches!(
            self,
            Subtract
                | SaturatingSub
                | UnsignedSaturatingSub
                | AndNot
                | Greater
                | Shuffle
                | Subtract32
                | FloatDivide
        )
    }
}

impl Node {
    /// Every value that it reads.
    pub fn inputs(self) -> impl Iterator<Item = Value> {
        let inputs = match self {
            Node::Load(_) | Node::Number(_) | Node::Bytes(_) => [None; 3],
            Node::Key(_) | Node::While(..) | Node::Close => [None; 3],
            Node::Unary(_, a)
            | Node::Quarter(a, _)
            | Node::Variable(a)
            | Node::Store(_, a)
            | Node::Fail(a)
            | Node::If { mask: a, .. } => [Some(a), None, None],
            Node::Binary(_, a, b) | Node::Assign { variable: a, next: b } => {
                [Some(a), Some(b), None]
            }
            Node::RedoRejected { faces, may_reject, key, .. } => {
                [Some(faces), Some(may_reject), Some(key)]
            }
            Node::Blend { mask, then, otherwise } => [Some(mask), Some(then), Some(otherwise)],
        };
        inputs.into_iter().flatten()
    }
}
