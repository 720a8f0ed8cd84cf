//! Register allocation for a kernel, in one pass. When registers run out, it spills a value whose
//! next use is far off. A *time* is a node's index among those that are needed.

use super::graph::Graph;
use super::node::{Binary, Cell, LoopKind, Node, ThrowKey, Unary, Value};

/// AVX2 has sixteen registers, and the encoder keeps the last as a temporary.
const REGISTERS: usize = 15;
/// A value in memory is worth a register if it is needed again within so many nodes.
const SOON: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Register(pub u8);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    Register(Register),
    Cell(Cell),
    Number(i16),
    Bytes([u8; 16]),
}

/// An index into the workspace's keys.
#[derive(Clone, Copy, Debug)]
pub struct KeyIndex(pub usize);

/// A [`Node`], with locations for its values. The destination comes first.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Load(Register, Location),
    Key(KeyIndex, ThrowKey),
    Quarter(Register, KeyIndex, usize),
    Binary(Register, Binary, Register, Location),
    Unary(Register, Unary, Register),
    Blend { to: Register, mask: Register, then: Location, otherwise: Register },
    RedoRejected { faces: Register, may_reject: Register, key: KeyIndex, sides: i16 },
    Store(Cell, Register),
    Fail(Register),
    If { mask: Register, is_flipped: bool },
    While(Cell, LoopKind),
    Close,
}

/// Turns the `needed` nodes into instructions. Values are spilled to slots from `first_spill` on.
pub fn allocate(graph: &Graph, needed: &[Value], first_spill: usize) -> Vec<Instruction> {
    let nodes: Vec<Node> = needed.iter().map(|&value| graph.node(value)).collect();
    let constant = |index| match graph.node(Value(index)) {
        Node::Number(number) => Some(Location::Number(number)),
        Node::Bytes(bytes) => Some(Location::Bytes(bytes)),
        _ => None,
    };
    let mut allocator = RegisterAllocator {
        instructions: Vec::with_capacity(2 * nodes.len()),
        slots: first_spill,
        time: 0,
        uses: Uses::new(&nodes, needed, graph.len()),
        now: Assignment {
            held: [None; REGISTERS],
            homes: (0..graph.len()).map(constant).collect(),
            free_spills: Vec::new(),
        },
        outer: Vec::new(),
        values_in_cells: Vec::new(),
        first_spill,
        keys: Vec::new(),
    };
    for (time, &value) in needed.iter().enumerate() {
        allocator.time = time;
        allocator.allocate_node(value, &nodes[time..]);
    }
    allocator.instructions
}

/// For each value, the times at which it is still to be used, with the soonest last.
struct Uses(Vec<Vec<usize>>);

impl Uses {
    fn new(nodes: &[Node], values: &[Value], count: usize) -> Self {
        let (mut all, mut open) = (Vec::new(), Vec::new());
        for (time, node) in nodes.iter().enumerate() {
            all.extend(node.inputs().map(|input| (time, input)));
            match node {
                Node::If { .. } | Node::While(..) => open.push((time, all.len())),
                // What a loop reads from outside is needed again on its next pass.
                Node::Close if let Some((start, first)) = open.pop() => {
                    let loops = matches!(nodes[start], Node::While(..));
                    let outside =
                        all[first..].iter().filter(|&&(_, input)| loops && input < values[start]);
                    all.extend(outside.map(|&(_, value)| (time, value)).collect::<Vec<_>>());
                }
                _ => {}
            }
        }
        let mut times = vec![Vec::new(); count];
        all.into_iter().rev().for_each(|(time, value)| times[value.0].push(time));
        Uses(times)
    }

    /// Drops its uses up to `time`, and says whether any are left.
    fn outlasts(&mut self, value: Value, time: usize) -> bool {
        while self.0[value.0].pop_if(|next| *next <= time).is_some() {}
        !self.0[value.0].is_empty()
    }
}

/// Where every value is, at one point in the kernel.
#[derive(Clone)]
struct Assignment {
    held: [Option<Value>; REGISTERS],
    /// Where each value lies in memory, if it does.
    homes: Vec<Option<Location>>,
    free_spills: Vec<usize>,
}

struct RegisterAllocator {
    instructions: Vec<Instruction>,
    /// How many slots are in use, spills included.
    slots: usize,
    /// The index of the current node.
    time: usize,
    uses: Uses,
    now: Assignment,
    /// The assignment at the start of each open block, which must be restored at its end.
    outer: Vec<Assignment>,
    /// Each value that has been loaded from a cell or stored to one, spills aside.
    values_in_cells: Vec<(Cell, Value)>,
    first_spill: usize,
    keys: Vec<Value>,
}

impl RegisterAllocator {
    /// Allocates for the first of the `remaining` nodes, whose result is `value`.
    fn allocate_node(&mut self, value: Value, remaining: &[Node]) {
        let node = remaining[0];
        let instruction = match node {
            Node::Number(_) | Node::Bytes(_) => return,
            Node::Load(cell) => {
                self.now.homes[value.0] = Some(Location::Cell(cell));
                return self.values_in_cells.push((cell, value));
            }
            Node::Key(throw) => {
                self.keys.push(value);
                Instruction::Key(self.key_index(value), throw)
            }
            Node::Quarter(key, quarter) => Instruction::Quarter(
                self.result_register(value, node),
                self.key_index(key),
                quarter,
            ),
            Node::Binary(op, a, b) => {
                let merit =
                    |input: Value| (self.register_of(input).is_some(), self.is_reused_soon(input));
                let (a, b) = if op.commutes() && merit(b) > merit(a) { (b, a) } else { (a, b) };
                let (a, b) = (self.in_register(a), self.anywhere(b));
                Instruction::Binary(self.result_register(value, node), op, a, b)
            }
            Node::Unary(op, a) => {
                let a = self.in_register(a);
                Instruction::Unary(self.result_register(value, node), op, a)
            }
            Node::Blend { mask, then, otherwise } => {
                let (mask, otherwise) = (self.in_register(mask), self.in_register(otherwise));
                let then = self.anywhere(then);
                Instruction::Blend { to: self.result_register(value, node), mask, then, otherwise }
            }
            Node::RedoRejected { faces: first_throw, may_reject, key, sides } => {
                let (from, may_reject) =
                    (self.in_register(first_throw), self.in_register(may_reject));
                let faces = if self.uses_ahead(first_throw).nth(1).is_none() {
                    from
                } else {
                    self.vacate_register()
                };
                self.push(Instruction::Load(faces, Location::Register(from)));
                self.release_dead(node.inputs());
                self.now.held[usize::from(faces.0)] = Some(value);
                Instruction::RedoRejected { faces, may_reject, key: self.key_index(key), sides }
            }
            Node::Store(cell, stored) => {
                self.evict(cell, self.time);
                let from = self.in_register(stored);
                self.now.homes[stored.0].get_or_insert(Location::Cell(cell));
                self.values_in_cells.push((cell, stored));
                self.release_dead([stored]);
                Instruction::Store(cell, from)
            }
            Node::Variable(first) => {
                let first = self.anywhere(first);
                Instruction::Load(self.result_register(value, node), first)
            }
            Node::Assign { variable, next } => return self.assign(variable, next),
            Node::Fail(failed) => {
                let register = self.in_register(failed);
                self.release_dead([failed]);
                Instruction::Fail(register)
            }
            Node::If { mask, is_flipped } => {
                self.evict_for_block(remaining);
                let register = self.in_register(mask);
                self.release_dead([mask]);
                self.outer.push(self.now.clone());
                Instruction::If { mask: register, is_flipped }
            }
            Node::While(cell, kind) => {
                self.evict_for_block(remaining);
                self.outer.push(self.now.clone());
                Instruction::While(cell, kind)
            }
            Node::Close => {
                self.restore_registers();
                Instruction::Close
            }
        };
        self.push(instruction);
    }

    /// Puts `next` wherever the variable was as the block began.
    fn assign(&mut self, variable: Value, next: Value) {
        let from = self.in_register(next);
        let home = self.outer.last().and_then(|outer| outer.homes[variable.0]);
        if let Some(Location::Cell(cell)) = home {
            self.push(Instruction::Store(cell, from));
        }
        self.release_dead([next]);
        let to = self.register_of(variable).unwrap_or_else(|| self.vacate_register());
        self.push(Instruction::Load(to, Location::Register(from)));
        (self.now.held[usize::from(to.0)], self.now.homes[variable.0]) = (Some(variable), home);
        self.release_dead([variable]);
    }

    fn push(&mut self, instruction: Instruction) {
        if !matches!(instruction, Instruction::Load(to, Location::Register(from)) if to == from) {
            self.instructions.push(instruction);
        }
    }

    fn key_index(&self, key: Value) -> KeyIndex {
        KeyIndex(self.keys.partition_point(|&other| other < key))
    }

    /// Loads whatever lies in a cell that is to be written, if it is needed from `time` on.
    fn evict(&mut self, cell: Cell, time: usize) {
        for index in 0..self.values_in_cells.len() {
            let (home, value) = self.values_in_cells[index];
            if home == cell
                && self.now.homes[value.0] == Some(Location::Cell(cell))
                && self.uses_ahead(value).any(|then| then >= time)
            {
                self.in_register(value);
                self.now.homes[value.0] = None;
            }
        }
    }

    /// Evicts beforehand from every cell that a block writes, since it may be skipped or repeat.
    fn evict_for_block(&mut self, block: &[Node]) {
        let (mut depth, loops) = (0, matches!(block[0], Node::While(..)));
        for (wait, node) in block.iter().enumerate() {
            match *node {
                Node::If { .. } | Node::While(..) => depth += 1,
                Node::Close if depth == 1 => break,
                Node::Close => depth -= 1,
                Node::Store(cell, _) => self.evict(cell, self.time + if loops { 0 } else { wait }),
                _ => {}
            }
        }
    }

    /// Ends a block with every register as it found it.
    fn restore_registers(&mut self) {
        let outer = self.outer.pop().expect("a block was opened");
        let moved: Vec<(usize, Value)> = (0..REGISTERS)
            .filter(|&index| outer.held[index] != self.now.held[index])
            .filter_map(|index| Some((index, outer.held[index]?)))
            .filter(|&(_, value)| self.uses_ahead(value).next().is_some())
            .collect();
        let homes: Vec<Location> = moved.iter().map(|&(_, value)| self.in_memory(value)).collect();
        for (&(index, _), home) in moved.iter().zip(homes) {
            self.push(Instruction::Load(Register(index as u8), home));
        }
        self.now = outer;
        self.release_dead(self.now.held.into_iter().flatten());
    }

    fn uses_ahead(&self, value: Value) -> impl Iterator<Item = usize> {
        self.uses.0[value.0].iter().rev().copied().skip_while(|&then| then < self.time)
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.now.held.iter().position(|&held| held == Some(value)).map(|it| Register(it as u8))
    }

    fn is_reused_soon(&self, value: Value) -> bool {
        self.uses_ahead(value).nth(1).is_some_and(|then| then < self.time + SOON)
    }

    /// A value's register, or else its home. It is loaded if needed again soon and there is room.
    fn anywhere(&mut self, value: Value) -> Location {
        let is_worth_holding = self.is_reused_soon(value) && self.now.held.contains(&None);
        match (self.register_of(value), self.now.homes[value.0]) {
            (None, Some(home)) if !is_worth_holding => home,
            _ => Location::Register(self.in_register(value)),
        }
    }

    fn in_register(&mut self, value: Value) -> Register {
        self.register_of(value).unwrap_or_else(|| {
            let (home, register) = (self.in_memory(value), self.vacate_register());
            self.push(Instruction::Load(register, home));
            self.now.held[usize::from(register.0)] = Some(value);
            register
        })
    }

    /// A value's home in memory. It is spilled first if it has none.
    fn in_memory(&mut self, value: Value) -> Location {
        self.now.homes[value.0].unwrap_or_else(|| {
            let register = self.register_of(value).expect("a value with no home is in a register");
            let spill = self.now.free_spills.pop().unwrap_or(self.slots);
            self.slots = self.slots.max(spill + 1);
            self.push(Instruction::Store(Cell::Slot(spill), register));
            *self.now.homes[value.0].insert(Location::Cell(Cell::Slot(spill)))
        })
    }

    /// Frees a register, spilling if need be. It never takes an input of the current node, since
    /// that is needed soonest.
    fn vacate_register(&mut self) -> Register {
        let wait = |index: &usize| {
            let value = self.now.held[*index]?;
            let wait = self.uses_ahead(value).next()? - self.time;
            // A value that is already in memory needs no store, so it is cheaper to give up.
            Some(wait * if self.now.homes[value.0].is_some() { 2 } else { 1 })
        };
        let free = self.now.held.iter().position(Option::is_none);
        let index = free.or_else(|| (0..REGISTERS).max_by_key(wait)).unwrap_or(0);
        if let Some(value) = self.now.held[index] {
            self.in_memory(value);
        }
        self.now.held[index] = None;
        Register(index as u8)
    }

    /// Finds a register for a node's result, which may be that of an input that is now dead.
    fn result_register(&mut self, value: Value, node: Node) -> Register {
        // A spill that the node has yet to read must not be handed out for this.
        let free = self.now.free_spills.len();
        self.release_dead(node.inputs());
        let spills = self.now.free_spills.split_off(free);
        let register = self.vacate_register();
        self.now.free_spills.extend(spills);
        self.now.held[usize::from(register.0)] = Some(value);
        register
    }

    /// Frees the registers and spill slots of those values that have no later use.
    fn release_dead(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            if self.uses.outlasts(value, self.time) {
                continue;
            }
            self.now.held.iter_mut().for_each(|held| _ = held.take_if(|it| *it == value));
            if let Some(Location::Cell(Cell::Slot(slot))) = self.now.homes[value.0].take()
                && slot >= self.first_spill
            {
                self.now.free_spills.push(slot);
            }
        }
    }
}
