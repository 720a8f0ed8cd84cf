//! The steps that the lane engine runs: a program's instructions, fused and given columns.

use std::sync::Arc;

use crate::compile::key::Key;
use crate::compile::program::{EventId, SiteId};
use crate::language::arithmetic::Op;
use crate::language::syntax::Dice;
use crate::model::game::ids::{ChoiceId, MemberId};

/// The first lasting columns hold the trajectories' bits, and the state follows.
pub const KEY_COLUMNS: u32 = 4;

/// Until columns are allocated, `index` is a register's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Column {
    pub index: u32,
    /// Each page of a batch has its own. The others are scratch that the pages share.
    pub lasting: bool,
}

impl Column {
    pub fn of_state(state: usize) -> Self {
        Column { index: KEY_COLUMNS + state as u32, lasting: true }
    }

    pub fn keys() -> [Column; 4] {
        [0, 1, 2, 3].map(|index| Column { index, lasting: true })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Column(Column),
    Number(i32),
}

/// True where `column + bias < limit`, wrapping, which serves for `<`, `==` and their opposites.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub column: Column,
    pub bias: i32,
    pub limit: i32,
}

impl Window {
    /// True for `length` numbers from `start` on, in a column whose lanes go up to `largest`.
    pub fn new(column: Column, start: i64, length: i64, largest: i32) -> Self {
        let smallest = -i64::from(largest) - 1;
        Window { column, bias: (smallest - start) as i32, limit: (smallest + length) as i32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Within(Window),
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
pub enum Step {
    Copy {
        to: Column,
        from: Operand,
    },
    /// With a window, `b` counts only in the lanes that lie within it.
    Sum {
        to: Column,
        sum: Sum,
        window: Option<Window>,
    },
    /// `Min`, `Max`, a `Multiply` that is known to fit, or the `Remainder` by a power of two.
    Plain {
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
    /// Any operation, watched for failure and for results too wide for the column.
    Checked {
        to: Column,
        op: Op,
        a: Operand,
        b: Operand,
    },
    Pick {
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
    /// One die, added to `plus`.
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
        /// The most dice that it can have.
        most: i32,
        site: SiteId,
    },
    Pool {
        totals: Vec<(Column, Table)>,
        key: Key,
        count: Operand,
        most: i32,
    },
    Check {
        fails: Operand,
    },
    /// Fails if a guess about the state was wrong.
    Guard {
        column: Column,
        low: i32,
        high: i32,
    },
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

/// A place among a tape's kernels.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub struct KernelId(pub usize);

/// A pick that is left open. Each strategy turns it into steps of its own.
#[derive(Clone, Debug)]
pub struct Chooser {
    /// Its place among the tapes' choosers.
    pub number: usize,
    pub to: Column,
    pub spare: Column,
    pub choice: ChoiceId,
    pub member: MemberId,
    pub seen: Vec<Operand>,
}

/// Steps that matter only where `when` is true.
#[derive(Clone, Debug)]
pub struct Region {
    pub when: Column,
    /// Runs again and again, until `when` is true nowhere.
    pub loops: bool,
    pub body: Vec<Step>,
    pub merges: Vec<Merge>,
    /// What the body reads from outside: all that packing must move.
    pub inputs: Vec<Column>,
    pub cost: usize,
}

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
    /// The furthest that an entry lies from 0.
    pub size: i32,
    /// The low and the high byte of each entry less the lowest, in blocks of 16, if it is short
    /// enough to shuffle.
    pub bytes: Vec<[[u8; 16]; 2]>,
}

impl Table {
    pub fn new(entries: Arc<[i32]>) -> Self {
        let lowest = entries.iter().copied().min().unwrap_or(0);
        let is_small =
            entries.len() <= 256 && entries.iter().all(|it| it.abs_diff(lowest) <= 0xffff);
        let planes = |block: &[i32]| {
            let byte = |index, shift: u32| {
                block.get(index).map_or(0, |it: &i32| (it.abs_diff(lowest) >> shift) as u8)
            };
            [0, 8].map(|shift| std::array::from_fn(|index| byte(index, shift)))
        };
        let size = entries.iter().map(|entry| entry.abs()).max().unwrap_or(0);
        Table {
            size,
            bytes: entries.chunks(16).filter(|_| is_small).map(planes).collect(),
            lowest,
            entries,
        }
    }
}

impl Step {
    /// Visits each column that it reads, but for those in a region's body and its `then`s.
    pub fn each_read(&mut self, visit: &mut dyn FnMut(&mut Column)) {
        let mut operand = |it: &mut Operand| it.column_mut().into_iter().for_each(&mut *visit);
        match self {
            Step::Copy { from: only, .. }
            | Step::Die { plus: only, .. }
            | Step::Pool { count: only, .. }
            | Step::Check { fails: only }
            | Step::Plain { b: only, .. } => operand(only),
            Step::Sum { sum: Sum { a, b, .. }, .. }
            | Step::Checked { a, b, .. }
            | Step::Note { before: a, after: b, .. }
            | Step::Pick { then: a, otherwise: b, .. } => [a, b].into_iter().for_each(operand),
            Step::Roll { dice, .. } => dice.numbers_mut().for_each(operand),
            Step::Choose(chooser) => chooser.seen.iter_mut().for_each(operand),
            Step::Region(it) => it.merges.iter_mut().for_each(|it| operand(&mut it.otherwise)),
            Step::Divide { .. } | Step::Guard { .. } | Step::Lookup { .. } | Step::Kernel(_) => {}
        }
        match self {
            Step::Sum { window: Some(Window { column: only, .. }), .. }
            | Step::Pick { test: Test::Within(Window { column: only, .. }), .. }
            | Step::Plain { a: only, .. }
            | Step::Divide { a: only, .. }
            | Step::Guard { column: only, .. }
            | Step::Lookup { index: only, .. } => visit(only),
            Step::Pick { test: Test::Less(a, b) | Test::Equal(a, b), .. } => {
                [a, b].into_iter().for_each(visit)
            }
            Step::Region(region) => visit(&mut region.when),
            _ => {}
        }
    }

    pub fn each_write(&mut self, visit: &mut dyn FnMut(&mut Column)) {
        match self {
            Step::Copy { to, .. }
            | Step::Sum { to, .. }
            | Step::Plain { to, .. }
            | Step::Divide { to, .. }
            | Step::Checked { to, .. }
            | Step::Pick { to, .. }
            | Step::Lookup { to, .. }
            | Step::Die { to, .. }
            | Step::Roll { to, .. } => visit(to),
            Step::Pool { totals, .. } => totals.iter_mut().for_each(|(to, _)| visit(to)),
            Step::Choose(it) => [&mut it.to, &mut it.spare].into_iter().for_each(visit),
            Step::Region(region) => region.merges.iter_mut().for_each(|it| visit(&mut it.to)),
            Step::Check { .. } | Step::Guard { .. } | Step::Note { .. } | Step::Kernel(_) => {}
        }
    }

    pub fn rolls(&self) -> bool {
        match self {
            Step::Region(region) => region.body.iter().any(Step::rolls),
            step => matches!(step, Step::Die { .. } | Step::Roll { .. } | Step::Pool { .. }),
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
