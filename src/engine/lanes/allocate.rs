//! Register allocation for tapes: gives each register a column, reusing columns so that the
//! working set stays in the first-level cache. On entry each `Column::index` is a register's
//! number. It is rewritten in place, to that of the register's column.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tape::{BITS_COLUMNS, Chooser, Column, Operand, Region, StageSteps, TapeStep};
use crate::compile::program::Reg;

#[derive(Default)]
pub struct ColumnAllocator {
    /// The register of each value that lasts from day to day, in the order of the state columns.
    state: Vec<Reg>,
    /// The column that each register has been given.
    columns: Vec<Column>,
    free_scratch: Vec<Column>,
    pub scratch_columns: u32,
    /// Every chooser so far, with its columns.
    pub choosers: Vec<Chooser>,
    state_is_free: Vec<bool>,
    /// The state column in which a register should end the stage.
    destinations: FxHashMap<u32, usize>,
}

type Registers = FxHashSet<u32>;

/// The registers whose lives end at one step.
struct Deaths {
    /// The step sets these, and nothing reads them afterwards.
    unread: Vec<u32>,
    last_read: Vec<u32>,
}

/// Visits the registers that a step reads and does not itself set.
fn each_outside_read(step: &mut TapeStep, visit: &mut dyn FnMut(u32)) {
    if let TapeStep::Region(region) = step {
        region.inputs.iter().for_each(|input| visit(input.index));
    }
    step.each_read(&mut |column| visit(column.index));
}

fn registers_in<'a>(operands: impl IntoIterator<Item = &'a Operand>) -> Registers {
    operands.into_iter().filter_map(|operand| Some(operand.column()?.index)).collect()
}

/// Fills in each region's `inputs`, as registers. Inner regions come first, so that no step is
/// visited once for every region around it.
fn find_inputs(steps: &mut [TapeStep]) {
    for step in steps {
        let TapeStep::Region(region) = step else { continue };
        find_inputs(&mut region.body);
        let mut reads = registers_in(region.merges.iter().map(|merge| &merge.then));
        for step in region.body.iter_mut().rev() {
            step.each_write(&mut |column| _ = reads.remove(&column.index));
            each_outside_read(step, &mut |index| _ = reads.insert(index));
        }
        region.inputs = reads.into_iter().map(Column::scratch).collect();
    }
}

impl ColumnAllocator {
    pub fn new(registers: usize, state: Vec<Reg>) -> Self {
        let columns = vec![Column::of_state(0); registers];
        ColumnAllocator { state, columns, ..Self::default() }
    }

    fn start_stage(&mut self) {
        for (index, reg) in self.state.iter().enumerate() {
            self.columns[reg.index()] = Column::of_state(index);
        }
        self.state_is_free = vec![false; self.state.len()];
        self.free_scratch = (0..self.scratch_columns).rev().map(Column::scratch).collect();
        self.destinations.clear();
    }

    /// Allocates a stage whose results are the next state, and leaves them in the state columns.
    pub fn allocate_stage(&mut self, (mut steps, mut results): StageSteps) -> Vec<TapeStep> {
        self.start_stage();
        find_inputs(&mut steps);
        let destination =
            |(state, result): (usize, &Operand)| Some((result.column()?.index, state));
        self.destinations = results.iter().enumerate().filter_map(destination).collect();
        let state = self.state.iter().map(|reg| reg.0).collect();
        self.allocate_block(&mut steps, state, &mut results, true);
        // A result in another state's column is moved out first, or it could be overwritten.
        for (state, result) in results.iter_mut().enumerate() {
            if result.column().is_some_and(|at| at.is_state && at != Column::of_state(state)) {
                let to = self.take_scratch();
                steps.push(TapeStep::Copy { to, from: *result });
                *result = Operand::Column(to);
            }
        }
        for (to, from) in (0..).map(Column::of_state).zip(results) {
            if from != Operand::Column(to) {
                steps.push(TapeStep::Copy { to, from });
            }
        }
        steps
    }

    /// Allocates the readings (the reported numbers), and also gives the state columns they read.
    pub fn allocate_readings(
        &mut self,
        readings: Vec<StageSteps>,
    ) -> (Vec<StageSteps>, Vec<Column>) {
        self.start_stage();
        let mut read = Registers::default();
        let allocate = |(mut steps, mut results): StageSteps| {
            find_inputs(&mut steps);
            for step in &mut steps {
                each_outside_read(step, &mut |index| _ = read.insert(index));
            }
            read.extend(registers_in(&results));
            let held = self.allocate_block(&mut steps, Registers::default(), &mut results, false);
            held.into_iter().for_each(|column| self.release(column));
            (steps, results)
        };
        let readings = readings.into_iter().map(allocate).collect();
        let state = self.state.iter().enumerate().filter(|(_, reg)| read.contains(&reg.0));
        (readings, state.map(|(state, _)| Column::of_state(state)).collect())
    }

    fn take_scratch(&mut self) -> Column {
        self.free_scratch.pop().unwrap_or_else(|| {
            self.scratch_columns += 1;
            Column::scratch(self.scratch_columns - 1)
        })
    }

    fn release(&mut self, column: Column) {
        if column.is_state {
            self.state_is_free[(column.index - BITS_COLUMNS) as usize] = true
        } else {
            self.free_scratch.push(column)
        }
    }

    /// Gives a register its destination in the state if it can, and otherwise a scratch column.
    fn assign_column(&mut self, register: &mut Column, is_outermost: bool) {
        let column = match self.destinations.get(&register.index) {
            // A region's body may run on packed lanes or not at all, so it never writes the state.
            Some(&state) if is_outermost && self.state_is_free[state] => {
                self.state_is_free[state] = false;
                Column::of_state(state)
            }
            _ => self.take_scratch(),
        };
        self.columns[register.index as usize] = column;
        *register = column;
    }

    /// Allocates a list of steps, and gives the columns that still hold its own `results`. It frees
    /// only the registers that it `owns` or sets, so that outer ones outlive any loop.
    fn allocate_block(
        &mut self,
        steps: &mut Vec<TapeStep>,
        mut owns: Registers,
        results: &mut [Operand],
        is_outermost: bool,
    ) -> Vec<Column> {
        let mut live = registers_in(&*results);
        let kept = live.clone();
        let mut deaths = Vec::with_capacity(steps.len());
        for step in steps.iter_mut().rev() {
            let (mut unread, mut last_read) = (Vec::new(), Vec::new());
            step.each_write(&mut |to| {
                unread.extend((!live.contains(&to.index)).then_some(to.index))
            });
            each_outside_read(step, &mut |read| {
                last_read.extend(live.insert(read).then_some(read))
            });
            deaths.push(Deaths { unread, last_read });
        }
        owns.iter()
            .filter(|index| !live.contains(index))
            .for_each(|&index| self.release(self.columns[index as usize]));
        let mut dying = Vec::new();
        for (step, Deaths { unread, last_read }) in steps.iter_mut().zip(deaths.into_iter().rev()) {
            let last_read = last_read.into_iter().filter(|index| owns.contains(index));
            dying.extend(last_read.map(|index| self.columns[index as usize]));
            let loops = matches!(step, TapeStep::Region(region) if region.loops);
            step.each_write(&mut |column| _ = owns.insert(column.index));
            self.allocate_step(step, &mut dying, is_outermost);
            // A loop reads all that it sets, so its unread registers were in `last_read` too.
            // Adding them again would free their columns twice.
            let unread = unread.into_iter().filter(|_| !loops);
            dying.extend(unread.map(|index| self.columns[index as usize]));
            dying.drain(..).for_each(|column| self.release(column));
        }
        steps.retain(
            |step| !matches!(step, TapeStep::Copy { to, from } if Operand::Column(*to) == *from),
        );
        for column in results.iter_mut().filter_map(Operand::column_mut) {
            *column = self.columns[column.index as usize];
        }
        kept.intersection(&owns).map(|&index| self.columns[index as usize]).collect()
    }

    /// Allocates one step. `dying` has the columns that it is the last to read, and is left with
    /// those that the caller must free.
    fn allocate_step(&mut self, step: &mut TapeStep, dying: &mut Vec<Column>, is_outermost: bool) {
        step.each_read(&mut |column| *column = self.columns[column.index as usize]);
        match step {
            TapeStep::Region(region) => return self.allocate_region(region, dying, is_outermost),
            // These write before they have finished reading, so they cannot reuse an input's column.
            TapeStep::Pool { .. } | TapeStep::Choose(_) | TapeStep::Kernel(_) => {}
            TapeStep::Copy { .. }
            | TapeStep::Sum { .. }
            | TapeStep::Unchecked { .. }
            | TapeStep::Divide { .. }
            | TapeStep::Checked { .. }
            | TapeStep::Select { .. }
            | TapeStep::Lookup { .. }
            | TapeStep::Die { .. }
            | TapeStep::Roll { .. }
            | TapeStep::Check { .. }
            | TapeStep::Guard { .. }
            | TapeStep::Note { .. } => dying.drain(..).for_each(|column| self.release(column)),
        }
        step.each_write(&mut |register| self.assign_column(register, is_outermost));
        if let TapeStep::Choose(chooser) = step {
            chooser.number = self.choosers.len();
            self.choosers.push((**chooser).clone());
        }
    }

    fn allocate_region(
        &mut self,
        region: &mut Region,
        dying: &mut Vec<Column>,
        is_outermost: bool,
    ) {
        region.inputs.iter_mut().for_each(|input| *input = self.columns[input.index as usize]);
        if region.body.iter().any(TapeStep::rolls) {
            region.inputs.extend(Column::random_bits());
        }
        let mut thens: Vec<Operand> = region.merges.iter().map(|merge| merge.then).collect();
        let held = self.allocate_block(&mut region.body, Registers::default(), &mut thens, false);
        let mut readers: FxHashMap<Column, u32> = FxHashMap::default();
        let otherwises = region.merges.iter().map(|merge| merge.otherwise);
        for column in thens.iter().copied().chain(otherwises).filter_map(Operand::column) {
            *readers.entry(column).or_default() += 1;
        }
        for (merge, then) in region.merges.iter_mut().zip(thens) {
            merge.then = then;
            // Merging in place costs nothing when the region is skipped.
            match merge.otherwise.column() {
                Some(old) if region.loops => merge.to = old,
                Some(old) if readers[&old] == 1 && dying.contains(&old) => {
                    dying.retain(|&column| column != old);
                    self.columns[merge.to.index as usize] = old;
                    merge.to = old;
                }
                _ => self.assign_column(&mut merge.to, is_outermost),
            }
        }
        dying.extend(held);
    }
}
