//! The operations that a kernel is made of. Most are one instruction, on one vector of lanes.

use crate::compile::key::Key;
use crate::engine::lanes::tape::Column;

/// The result of a [`Node`], by its place in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub usize);

/// Memory for one vector. A slot is the kernel's own.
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
    /// Works out a throw's key, which is kept in memory and not in a register.
    Key(Throw),
    /// A quarter of a key, in every lane.
    Quarter(Value, usize),
    Binary(Binary, Value, Value),
    Unary(Unary, Value),
    Blend {
        mask: Value,
        then: Value,
        otherwise: Value,
    },
    /// The `faces` of a die, thrown again with care in the lanes where `doubt` is not 0.
    Settled {
        faces: Value,
        doubt: Value,
        key: Value,
        sides: i16,
    },
    Store(Cell, Value),
    /// Fails where it is not 0.
    Fail(Value),
    /// Opens a block that is skipped if no lane's mask is set, or if flipped, clear.
    If {
        mask: Value,
        is_flipped: bool,
    },
    /// Opens a block that runs until the cell is 0 in every lane.
    While(Cell, Counting),
    /// A copy that the next `If` block may `Assign` to.
    Variable(Value),
    Assign {
        variable: Value,
        next: Value,
    },
    /// Values leave a block only through cells and variables.
    Close,
}

/// What the passes of a loop stand for in the keys of its dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counting {
    Passes,
    Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Throw {
    pub die: Die,
    /// A large die takes two words.
    pub is_second_word: bool,
    /// Where the block that it lies in was opened.
    pub block: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Die {
    /// With the part of its key that never changes.
    Fixed(u64),
    /// The die of this roll that the loop has counted to.
    Counted(Key),
}

/// On 16-bit lanes, wrapping unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    SaturatingAdd,
    SaturatingSubtract,
    /// Of unsigned numbers.
    Excess,
    Multiply,
    /// Of unsigned numbers.
    HighProduct,
    SignedHighProduct,
    Min,
    Max,
    And,
    /// The second, where the first is clear.
    AndNot,
    Or,
    Xor,
    Equal,
    Greater,
    /// For each byte of the second, that byte of the first, or 0 if it is negative.
    Shuffle,
    /// These take each pair of lanes as one of 32 bits. The first adds up the pair's products.
    PairProducts,
    PairAdd,
    PairSubtract,
    FloatDivide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Left(u8),
    Right(u8),
    SignedRight(u8),
    Size,
    /// These take each pair of lanes as one of 32 bits.
    PairLeft,
    PairRight,
    ToFloat,
    Truncate,
}

impl Binary {
    pub fn commutes(self) -> bool {
        use Binary::*;
        !matches!(
            self,
            Subtract
                | SaturatingSubtract
                | Excess
                | AndNot
                | Greater
                | Shuffle
                | PairSubtract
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
            Node::Settled { faces, doubt, key, .. } => [Some(faces), Some(doubt), Some(key)],
            Node::Blend { mask, then, otherwise } => [Some(mask), Some(then), Some(otherwise)],
        };
        inputs.into_iter().flatten()
    }
}
