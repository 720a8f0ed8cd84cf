//! The lane engine's instruction set. A tape is a list of steps that each work on whole columns. A
//! column has a number for each lane (trajectory), and is run a *page* of lanes at a time.

use std::sync::Arc;

use crate::compile::key::Key;
use crate::compile::program::{EventId, SiteId};
use crate::language::arithmetic::Op;
use crate::language::syntax::Dice;
use crate::model::game::ids::{ChoiceId, MemberId};

/// The first state columns hold the trajectories' random bits. The program's own state follows.
pub const BITS_COLUMNS: u32 = 4;

/// Until columns are allocated, `index` is a register's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Column {
    pub index: u32,
    /// A state column has room for the whole batch. A scratch column is reused by each page.
    pub is_state: bool,
}

impl Column {
    pub fn scratch(index: u32) -> Self {
        Column { index, is_state: false }
    }

    pub fn of_state(state: usize) -> Self {
        Column { index: BITS_COLUMNS + state as u32, is_state: true }
    }

    pub fn random_bits() -> [Column; 4] {
        [0, 1, 2, 3].map(|index| Column { index, is_state: true })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Column(Column),
    Number(i32),
}

/// The steps of a stage (a day, say, or a reported number), and the operands with its results.
pub type StageSteps = (Vec<TapeStep>, Vec<Operand>);

/// The least that a lane's bits can hold, in two's complement, if `largest` is the most.
pub fn smallest(largest: i32) -> i64 {
    -i64::from(largest) - 1
}

/// A range check: true where `column + bias < limit`. The sum wraps, and moves the range's start to
/// the least number, so one comparison serves for `<`, `>=`, `==` and `!=` against a constant.
#[derive(Clone, Copy, Debug)]
pub struct RangeTest {
    pub column: Column,
    pub bias: i32,
    pub limit: i32,
}

impl RangeTest {
    /// True for `length` numbers from `start` on, in a column whose lanes go up to `largest`.
    pub fn new(column: Column, start: i64, length: i64, largest: i32) -> Self {
        let smallest = smallest(largest);
        RangeTest { column, bias: (smallest - start) as i32, limit: (smallest + length) as i32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Within(RangeTest),
    Less(Column, Column),
    Equal(Column, Column),
}

/// A sum or a difference, then clamped.
#[derive(Clone, Copy, Debug)]
pub struct Sum<V = Operand> {
    pub a: V,
    pub b: V,
    pub subtract: bool,
    pub low: i32,
    pub high: i32,
}

#[derive(Clone, Debug)]
pub enum TapeStep {
    Copy {
        to: Column,
        from: Operand,
    },
    /// With a range test, `b` counts only in the lanes that pass it.
    Sum {
        to: Column,
        sum: Sum,
        range_test: Option<RangeTest>,
    },
    /// `Min`, `Max`, a `Multiply` that is known to fit, or the `Remainder` by a power of two.
    Unchecked {
        to: Column,
        op: Op,
        a: Column,
        b: Operand,
    },
    /// `a + plus`, which is known to fit, divided and rounded down.
    Divide {
        to: Column,
        a: Column,
        plus: i32,
        divisor: i32,
    },
    /// Any operation, checked for failure and for results too wide for the column.
    Checked {
        to: Column,
        op: Op,
        a: Operand,
        b: Operand,
    },
    Select {
        to: Column,
        test: Test,
        then: Operand,
        otherwise: Operand,
    },
    Lookup {
        to: Column,
        index: Column,
        table: Box<Table>,
    },
    /// One die, added to `plus`. `throw` is the part of its key that is the same every day.
    Die {
        to: Column,
        throw: u64,
        sides: i32,
        plus: Operand,
    },
    Roll {
        to: Column,
        key: Key,
        dice: Box<Dice<Operand>>,
        /// The most dice that it can throw.
        most: i32,
        site: SiteId,
    },
    /// Throws `count` custom dice, and adds up each symbol by its table of faces.
    Pool {
        totals: Vec<(Column, Table)>,
        key: Key,
        count: Operand,
        most: i32,
    },
    /// Bails out (a more general engine replays the batch) if `fails` is not 0 in some lane.
    Check {
        fails: Operand,
    },
    /// Bails out if the state leaves `low..=high`, a guessed range that the tape was compiled for.
    Guard {
        column: Column,
        low: i32,
        high: i32,
    },
    /// Adds the change from `before` to `after` to an event's totals.
    Note {
        event: EventId,
        before: Operand,
        after: Operand,
    },
    Region(Box<Region>),
    Choose(Box<Chooser>),
    /// Steps that have been made machine code, once they had their columns.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    Kernel(KernelId),
}

/// An index into a tape's kernels.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub struct KernelId(pub usize);

/// A place where a pick is left open, for a strategy or a `Picker` to make.
#[derive(Clone, Debug)]
pub struct Chooser {
    /// Its index among the tapes' choosers, once columns are allocated.
    pub number: usize,
    pub to: Column,
    /// Holds the pick part-way through a strategy's row that has several tests.
    pub spare: Column,
    /// Holds the result of a test on a value too wide for 16 bits, kept in two columns (*limbs*).
    /// If this is present, `observed` lists all the low limbs and then all the high ones.
    pub flag: Option<Column>,
    pub choice: ChoiceId,
    pub member: MemberId,
    /// The values that a strategy may test.
    pub observed: Vec<Operand>,
    /// For each option, 0 where it may not be picked. Empty if the choice has no condition.
    pub allowed: Vec<Operand>,
    /// True in the lanes that really reach it.
    pub active: Operand,
}

/// A branch or a loop: steps that matter only in the lanes where `when` is true.
#[derive(Clone, Debug)]
pub struct Region {
    pub when: Column,
    /// Runs again and again, until `when` is true nowhere.
    pub loops: bool,
    pub body: Vec<TapeStep>,
    pub merges: Vec<Merge>,
    /// The columns that the body reads from outside, to move if its lanes are *packed* (gathered).
    pub inputs: Vec<Column>,
    /// The body's rough cost in additions, to judge whether packing or machine code pays.
    pub cost: usize,
}

/// A region's result: `then` in the lanes that ran it, and `otherwise` in the rest.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    pub to: Column,
    /// If this is `to`, the body has done the merge.
    pub then: Operand,
    pub otherwise: Operand,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub entries: Arc<[i32]>,
    pub lowest: i32,
    /// The largest absolute value of an entry.
    pub largest_abs: i32,
    /// For byte shuffles: the low and high bytes of `entry - lowest`, in blocks of 16 entries.
    /// Empty if the table is too large for that.
    pub bytes: Vec<[[u8; 16]; 2]>,
}

impl Table {
    pub fn new(entries: Arc<[i32]>) -> Self {
        let lowest = entries.iter().copied().min().unwrap_or(0);
        let is_small =
            entries.len() <= 256 && entries.iter().all(|entry| entry.abs_diff(lowest) <= 0xffff);
        let planes = |block: &[i32]| {
            let byte = |index, shift: u32| {
                block.get(index).map_or(0, |entry: &i32| (entry.abs_diff(lowest) >> shift) as u8)
            };
            [0, 8].map(|shift| std::array::from_fn(|index| byte(index, shift)))
        };
        let largest_abs = entries.iter().map(|entry| entry.abs()).max().unwrap_or(0);
        let bytes = entries.chunks(16).filter(|_| is_small).map(planes).collect();
        Table { entries, lowest, largest_abs, bytes }
    }
}

impl TapeStep {
    /// Visits each column that it reads, except in a kernel, a region's body or a merge's `then`.
    pub fn each_read(&mut self, visit: &mut dyn FnMut(&mut Column)) {
        let mut operand = |it: &mut Operand| it.column_mut().into_iter().for_each(&mut *visit);
        match self {
            TapeStep::Copy { from: only, .. }
            | TapeStep::Die { plus: only, .. }
            | TapeStep::Pool { count: only, .. }
            | TapeStep::Check { fails: only }
            | TapeStep::Unchecked { b: only, .. } => operand(only),
            TapeStep::Sum { sum: Sum { a, b, .. }, .. }
            | TapeStep::Checked { a, b, .. }
            | TapeStep::Note { before: a, after: b, .. }
            | TapeStep::Select { then: a, otherwise: b, .. } => {
                [a, b].into_iter().for_each(operand)
            }
            TapeStep::Roll { dice, .. } => {
                **dice = dice.map(|&(mut number)| {
                    operand(&mut number);
                    number
                })
            }
            TapeStep::Choose(chooser) => {
                let Chooser { observed, allowed, active, .. } = &mut **chooser;
                observed.iter_mut().chain(allowed).chain([active]).for_each(operand)
            }
            TapeStep::Region(it) => it.merges.iter_mut().for_each(|it| operand(&mut it.otherwise)),
            TapeStep::Divide { .. }
            | TapeStep::Guard { .. }
            | TapeStep::Lookup { .. }
            | TapeStep::Kernel(_) => {}
        }
        match self {
            TapeStep::Sum { range_test: Some(RangeTest { column: only, .. }), .. }
            | TapeStep::Select { test: Test::Within(RangeTest { column: only, .. }), .. }
            | TapeStep::Unchecked { a: only, .. }
            | TapeStep::Divide { a: only, .. }
            | TapeStep::Guard { column: only, .. }
            | TapeStep::Lookup { index: only, .. } => visit(only),
            TapeStep::Select { test: Test::Less(a, b) | Test::Equal(a, b), .. } => {
                [a, b].into_iter().for_each(visit)
            }
            TapeStep::Region(region) => visit(&mut region.when),
            _ => {}
        }
    }

    /// Visits each column that it sets, except in a kernel or a region's body.
    pub fn each_write(&mut self, visit: &mut dyn FnMut(&mut Column)) {
        match self {
            TapeStep::Copy { to, .. }
            | TapeStep::Sum { to, .. }
            | TapeStep::Unchecked { to, .. }
            | TapeStep::Divide { to, .. }
            | TapeStep::Checked { to, .. }
            | TapeStep::Select { to, .. }
            | TapeStep::Lookup { to, .. }
            | TapeStep::Die { to, .. }
            | TapeStep::Roll { to, .. } => visit(to),
            TapeStep::Pool { totals, .. } => totals.iter_mut().for_each(|(to, _)| visit(to)),
            TapeStep::Choose(it) => {
                [&mut it.to, &mut it.spare].into_iter().chain(&mut it.flag).for_each(visit)
            }
            TapeStep::Region(region) => region.merges.iter_mut().for_each(|it| visit(&mut it.to)),
            TapeStep::Check { .. }
            | TapeStep::Guard { .. }
            | TapeStep::Note { .. }
            | TapeStep::Kernel(_) => {}
        }
    }

    pub fn rolls(&self) -> bool {
        match self {
            TapeStep::Region(region) => region.body.iter().any(TapeStep::rolls),
            TapeStep::Die { .. } | TapeStep::Roll { .. } | TapeStep::Pool { .. } => true,
            _ => false,
        }
    }
}

impl Operand {
    pub fn column(self) -> Option<Column> {
        if let Operand::Column(column) = self { Some(column) } else { None }
    }

    pub fn column_mut(&mut self) -> Option<&mut Column> {
        if let Operand::Column(column) = self { Some(column) } else { None }
    }
}
