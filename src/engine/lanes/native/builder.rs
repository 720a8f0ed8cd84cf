//! Builds the graph of one kernel (a run of tape steps that becomes one machine-code loop). It
//! tracks what each column holds, so that values stay in registers from step to step.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Mask};
use super::node::{Binary, Cell, LoopKind, Node, Value};
use super::workspace::Accumulator;
use crate::engine::lanes::tape::{Column, Merge, Operand, Region, TapeStep};

#[derive(Default)]
pub struct KernelBuilder {
    pub graph: Graph,
    /// For each slot (a vector of memory private to the kernel), the total that it keeps, if any.
    pub slots: Vec<Option<Accumulator>>,
    /// The node that opened the current block.
    pub block: Option<Value>,
    /// What each column that has been written now holds, and the node that would store it.
    written: FxHashMap<Column, (Value, Value)>,
    /// Not 0 where anything in this block has failed.
    failed: Option<Value>,
    /// The nodes that must run, whatever is read later.
    kept: Vec<Value>,
}

impl KernelBuilder {
    pub fn column(&mut self, column: Column) -> Value {
        match self.written.get(&column) {
            Some(&(value, _)) => value,
            None => self.graph.push(Node::Load(Cell::Column(column))),
        }
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Column(column) => self.column(column),
            Operand::Number(number) => self.graph.number(number),
        }
    }

    /// Sets a column lazily: it reaches memory only if this is its last value, and it is read after
    /// the kernel.
    pub fn write(&mut self, column: Column, value: Value) {
        let store = self.graph.effect(Node::Store(Cell::Column(column), value));
        self.written.insert(column, (value, store));
    }

    /// Writes to memory at once, unlike `write`, unless the cell is known to hold the value.
    pub fn store(&mut self, cell: Cell, value: Value) {
        if self.graph.find(Node::Load(cell)) != Some(value) {
            self.keep(Node::Store(cell, value));
        }
        self.graph.forget(Node::Load(cell));
    }

    pub fn new_slot(&mut self, total: Option<Accumulator>) -> Cell {
        self.slots.push(total);
        Cell::Slot(self.slots.len() - 1)
    }

    /// Adds a node that must run, even if nothing reads it.
    fn keep(&mut self, node: Node) -> Value {
        self.kept.push(self.graph.effect(node));
        self.kept[self.kept.len() - 1]
    }

    /// Bails out if `failed` is not 0 in some lane. Failures are combined, so that a straight run
    /// of code needs only one test.
    pub fn fail_where(&mut self, failed: Value) {
        let so_far = self.failed.unwrap_or_else(|| self.graph.number(0));
        self.failed = Some(self.graph.binary(Binary::Or, so_far, failed));
    }

    fn emit_failure_check(&mut self) {
        if let Some(failed) = self.failed.take().filter(|&it| self.graph.bounds(it) != (0, 0)) {
            self.keep(Node::Fail(failed));
        }
    }

    /// Builds a block. What `body` gives to `store` outlasts it, but not what it gives to `write`.
    fn nested_block(&mut self, opening: Node, body: impl FnOnce(&mut Self)) {
        self.emit_failure_check();
        let (written, opening) = (self.written.clone(), self.keep(opening));
        let outer = self.block.replace(opening);
        body(self);
        self.emit_failure_check();
        self.graph.close(opening);
        self.kept.push(Value(self.graph.len() - 1));
        (self.written, self.block) = (written, outer);
    }

    /// Builds a loop that carries values until the first is 0 in every lane, and returns them.
    pub fn build_loop(
        &mut self,
        kind: LoopKind,
        firsts: &[Value],
        mut pass: impl FnMut(&mut Self, Vec<Value>) -> Vec<Value>,
    ) -> Vec<Value> {
        let slots: Vec<Cell> = firsts.iter().map(|_| self.new_slot(None)).collect();
        let load =
            |this: &mut Self| slots.iter().map(|&slot| this.graph.push(Node::Load(slot))).collect();
        slots.iter().zip(firsts).for_each(|(&slot, &first)| self.store(slot, first));
        self.nested_block(Node::While(slots[0], kind), |this| {
            let olds = load(this);
            slots.iter().zip(pass(this, olds)).for_each(|(&slot, next)| this.store(slot, next));
        });
        load(self)
    }

    /// Builds a region (a branch or a loop), with a jump over it for a vector in which no lane
    /// takes it.
    pub fn region(&mut self, region: &Region) {
        let when = self.truth_of(region.when);
        let olds: Vec<Value> =
            region.merges.iter().map(|merge| self.operand(merge.otherwise)).collect();
        // An old value that is still in the target column needs no variable, so skipping is free.
        let variable = |(merge, &old): (&Merge, &Value)| {
            let stays = self.block.is_none()
                && self.graph.find(Node::Load(Cell::Column(merge.to))) == Some(old);
            (!stays).then(|| self.graph.effect(Node::Variable(old)))
        };
        let variables: Vec<_> = region.merges.iter().zip(&olds).map(variable).collect();
        self.nested_block(Node::If { mask: when.bits, is_flipped: when.is_flipped }, |this| {
            let news = match region.loops {
                false => this.body_results(region, when, olds),
                true => this.build_loop(LoopKind::Passes, &olds, |this, olds| {
                    for (merge, &old) in region.merges.iter().zip(&olds) {
                        this.write(merge.to, old);
                    }
                    let when = this.truth_of(region.when);
                    this.body_results(region, when, olds)
                }),
            };
            for ((merge, variable), next) in region.merges.iter().zip(&variables).zip(news) {
                match *variable {
                    Some(variable) => _ = this.keep(Node::Assign { variable, next }),
                    None => this.store(Cell::Column(merge.to), next),
                }
            }
        });
        for (merge, variable) in region.merges.iter().zip(variables) {
            match variable {
                Some(variable) => self.write(merge.to, variable),
                None => _ = self.written.remove(&merge.to),
            }
        }
    }

    /// Builds a region's body, and returns its results: new where `when` holds, `olds` elsewhere.
    fn body_results(&mut self, region: &Region, when: Mask, olds: Vec<Value>) -> Vec<Value> {
        // A loop's only branch is usually its `while`. Some lane nearly always takes that, so a
        // jump over it would not pay.
        let branches = region.body.iter().filter(|step| matches!(step, TapeStep::Region(_)));
        let never_jumps = region.loops && branches.count() == 1;
        for step in &region.body {
            match step {
                TapeStep::Region(branch) if never_jumps => self.add_without_jump(branch),
                _ => self.add(step),
            }
        }
        let merged = |(merge, old): (&Merge, Value)| {
            let then = self.operand(merge.then);
            self.graph.select(when, then, old)
        };
        region.merges.iter().zip(olds).map(merged).collect()
    }

    fn add_without_jump(&mut self, branch: &Region) {
        let when = self.truth_of(branch.when);
        let olds = branch.merges.iter().map(|merge| self.operand(merge.otherwise)).collect();
        for (merge, new) in branch.merges.iter().zip(self.body_results(branch, when, olds)) {
            self.write(merge.to, new);
        }
    }

    fn truth_of(&mut self, column: Column) -> Mask {
        let value = self.column(column);
        self.graph.is_true(value)
    }

    /// Builds the merges of a region that stays interpreted. All are read before any is written.
    pub fn add_merges(&mut self, region: &Region) {
        let when = self.truth_of(region.when);
        let merged = |merge: &Merge| {
            let (then, otherwise) = (self.operand(merge.then), self.operand(merge.otherwise));
            (merge.to, self.graph.select(when, then, otherwise))
        };
        let merged: Vec<_> = region.merges.iter().map(merged).collect();
        merged.into_iter().for_each(|(to, value)| self.write(to, value));
    }

    /// 1 in lanes that hold a trajectory, and 0 in the padding that fills out the last vector.
    pub fn real_lanes(&mut self) -> Value {
        let slot =
            self.lanes_left_slot().unwrap_or_else(|| self.new_slot(Some(Accumulator::LanesLeft)));
        let (left, zero) = (self.graph.push(Node::Load(slot)), self.graph.number(0));
        let is_real = self.graph.greater(left, zero);
        self.graph.one_where(is_real)
    }

    fn lanes_left_slot(&self) -> Option<Cell> {
        self.slots.iter().position(|it| matches!(it, Some(Accumulator::LanesLeft))).map(Cell::Slot)
    }

    /// Dead code elimination: returns the nodes that are needed, given the columns read later.
    pub fn finish(&mut self, is_read: impl Fn(Column) -> bool) -> Vec<Value> {
        self.emit_failure_check();
        if let Some(slot) = self.lanes_left_slot() {
            let left = self.graph.push(Node::Load(slot));
            // The kernel's next pass takes the next vector, 16 lanes on.
            let later = self.graph.with_number(Binary::Subtract, left, 16);
            self.store(slot, later);
        }
        let mut needed = vec![false; self.graph.len()];
        self.kept.iter().for_each(|kept| needed[kept.0] = true);
        for (&column, &(value, store)) in &self.written {
            let is_new = self.graph.find(Node::Load(Cell::Column(column))) != Some(value);
            needed[store.0] = is_read(column) && is_new;
        }
        for index in (0..needed.len()).rev() {
            if needed[index] {
                self.graph.node(Value(index)).inputs().for_each(|input| needed[input.0] = true);
            }
        }
        (0..needed.len()).filter(|&index| needed[index]).map(Value).collect()
    }
}
