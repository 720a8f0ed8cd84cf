//! Keeps a kernel's values in registers. When they run out, the one needed last makes way.

use super::graph::Graph;
use super::node::{Binary, Cell, Counting, Node, Throw, Unary, Value};

/// The last of the sixteen is left to the encoder.
const REGISTERS: usize = 15;
/// A value in memory is worth a register if it is needed again within so many operations.
const SOON: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Register(pub u8);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Register(Register),
    Cell(Cell),
    Number(i16),
    Bytes([u8; 16]),
}

/// A place among the workspace's keys.
#[derive(Clone, Copy, Debug)]
pub struct KeyPlace(pub usize);

/// A [`Node`], with places for its values. Each sets what it names first.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Load(Register, Place),
    Key(KeyPlace, Throw),
    Quarter(Register, KeyPlace, usize),
    Binary(Register, Binary, Register, Place),
    Unary(Register, Unary, Register),
    Blend { to: Register, mask: Register, then: Place, otherwise: Register },
    Settle { faces: Register, doubt: Register, key: KeyPlace, sides: i16 },
    Store(Cell, Register),
    Fail(Register),
    If { mask: Register, is_flipped: bool },
    While(Cell, Counting),
    Close,
}

/// Values are spilled to the slots from `first_spill` on.
pub fn allocate(graph: &Graph, needed: &[Value], first_spill: usize) -> Vec<Instruction> {
    let nodes: Vec<Node> = needed.iter().map(|&value| graph.node(value)).collect();
    let constant = |place| match graph.node(Value(place)) {
        Node::Number(number) => Some(Place::Number(number)),
        Node::Bytes(bytes) => Some(Place::Bytes(bytes)),
        _ => None,
    };
    let mut file = File {
        instructions: Vec::with_capacity(2 * nodes.len()),
        slots: first_spill,
        time: 0,
        uses: Uses::new(&nodes, needed, graph.len()),
        now: Holdings {
            held: [None; REGISTERS],
            homes: (0..graph.len()).map(constant).collect(),
            free_spills: Vec::new(),
        },
        outer: Vec::new(),
        tenants: Vec::new(),
        first_spill,
        keys: Vec::new(),
    };
    for (time, &value) in needed.iter().enumerate() {
        file.time = time;
        file.node(value, &nodes[time..]);
    }
    file.instructions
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
                    let outside = all[first..].iter().filter(|it| loops && it.1 < values[start]);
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

#[derive(Clone)]
struct Holdings {
    held: [Option<Value>; REGISTERS],
    /// Where each value lies in memory, if it does.
    homes: Vec<Option<Place>>,
    free_spills: Vec<usize>,
}

struct File {
    instructions: Vec<Instruction>,
    /// How many slots are in use, spills included.
    slots: usize,
    time: usize,
    uses: Uses,
    now: Holdings,
    /// How things stood as each open block began, which is how they must stand when it ends.
    outer: Vec<Holdings>,
    /// Each value that has lain in one of the draft's cells.
    tenants: Vec<(Cell, Value)>,
    first_spill: usize,
    keys: Vec<Value>,
}

impl File {
    /// Places the first of the nodes that are `left`, which gives `value`.
    fn node(&mut self, value: Value, left: &[Node]) {
        let instruction = match left[0] {
            Node::Number(_) | Node::Bytes(_) => return,
            Node::Load(cell) => {
                self.now.homes[value.0] = Some(Place::Cell(cell));
                return self.tenants.push((cell, value));
            }
            Node::Key(throw) => {
                self.keys.push(value);
                Instruction::Key(self.key(value), throw)
            }
            Node::Quarter(key, quarter) => {
                Instruction::Quarter(self.result(value, left[0]), self.key(key), quarter)
            }
            Node::Binary(op, a, b) => {
                let merit = |it: Value| (self.holding(it).is_some(), self.is_needed_soon(it));
                let (a, b) = if op.commutes() && merit(b) > merit(a) { (b, a) } else { (a, b) };
                let (a, b) = (self.in_register(a), self.anywhere(b));
                Instruction::Binary(self.result(value, left[0]), op, a, b)
            }
            Node::Unary(op, a) => {
                let a = self.in_register(a);
                Instruction::Unary(self.result(value, left[0]), op, a)
            }
            Node::Blend { mask, then, otherwise } => {
                let (mask, otherwise) = (self.in_register(mask), self.in_register(otherwise));
                let then = self.anywhere(then);
                Instruction::Blend { to: self.result(value, left[0]), mask, then, otherwise }
            }
            Node::Settled { faces: rough, doubt, key, sides } => {
                let (from, doubt) = (self.in_register(rough), self.in_register(doubt));
                let faces =
                    if self.uses_ahead(rough).nth(1).is_none() { from } else { self.vacated() };
                self.push(Instruction::Load(faces, Place::Register(from)));
                self.used(left[0].inputs());
                self.now.held[usize::from(faces.0)] = Some(value);
                Instruction::Settle { faces, doubt, key: self.key(key), sides }
            }
            Node::Store(cell, stored) => {
                self.rescue(cell, self.time);
                let from = self.in_register(stored);
                self.now.homes[stored.0].get_or_insert(Place::Cell(cell));
                self.tenants.push((cell, stored));
                self.used([stored]);
                Instruction::Store(cell, from)
            }
            Node::Variable(first) => {
                let first = self.anywhere(first);
                Instruction::Load(self.result(value, left[0]), first)
            }
            Node::Assign { variable, next } => return self.assign(variable, next),
            Node::Fail(wrong) => {
                let register = self.in_register(wrong);
                self.used([wrong]);
                Instruction::Fail(register)
            }
            Node::If { mask, is_flipped } => {
                self.rescue_from_block(left);
                let register = self.in_register(mask);
                self.used([mask]);
                self.outer.push(self.now.clone());
                Instruction::If { mask: register, is_flipped }
            }
            Node::While(cell, counting) => {
                self.rescue_from_block(left);
                self.outer.push(self.now.clone());
                Instruction::While(cell, counting)
            }
            Node::Close => {
                self.put_back();
                Instruction::Close
            }
        };
        self.push(instruction);
    }

    /// Puts `next` wherever the variable was as the block began.
    fn assign(&mut self, variable: Value, next: Value) {
        let from = self.in_register(next);
        let home = self.outer.last().and_then(|outer| outer.homes[variable.0]);
        if let Some(Place::Cell(cell)) = home {
            self.push(Instruction::Store(cell, from));
        }
        self.used([next]);
        let to = self.holding(variable).unwrap_or_else(|| self.vacated());
        self.push(Instruction::Load(to, Place::Register(from)));
        (self.now.held[usize::from(to.0)], self.now.homes[variable.0]) = (Some(variable), home);
        self.used([variable]);
    }

    fn push(&mut self, instruction: Instruction) {
        if !matches!(instruction, Instruction::Load(to, Place::Register(from)) if to == from) {
            self.instructions.push(instruction);
        }
    }

    fn key(&self, key: Value) -> KeyPlace {
        KeyPlace(self.keys.partition_point(|&other| other < key))
    }

    /// Moves out whatever lies in a cell that is to be written, if it is needed from `time` on.
    fn rescue(&mut self, cell: Cell, time: usize) {
        for place in 0..self.tenants.len() {
            let (home, value) = self.tenants[place];
            if home == cell
                && self.now.homes[value.0] == Some(Place::Cell(cell))
                && self.uses_ahead(value).any(|then| then >= time)
            {
                self.in_register(value);
                self.now.homes[value.0] = None;
            }
        }
    }

    /// Does that beforehand for all that a block writes, since the block may not run, or run again.
    fn rescue_from_block(&mut self, block: &[Node]) {
        let (mut depth, loops) = (0, matches!(block[0], Node::While(..)));
        for (wait, node) in block.iter().enumerate() {
            match *node {
                Node::If { .. } | Node::While(..) => depth += 1,
                Node::Close if depth == 1 => break,
                Node::Close => depth -= 1,
                Node::Store(cell, _) => self.rescue(cell, self.time + if loops { 0 } else { wait }),
                _ => {}
            }
        }
    }

    /// Ends a block with every register as it found it.
    fn put_back(&mut self) {
        let outer = self.outer.pop().expect("a block was opened");
        let moved: Vec<(usize, Value)> = (0..REGISTERS)
            .filter(|&place| outer.held[place] != self.now.held[place])
            .filter_map(|place| Some((place, outer.held[place]?)))
            .filter(|&(_, value)| self.uses_ahead(value).next().is_some())
            .collect();
        let homes: Vec<Place> = moved.iter().map(|&(_, value)| self.in_memory(value)).collect();
        for (&(place, _), home) in moved.iter().zip(homes) {
            self.push(Instruction::Load(Register(place as u8), home));
        }
        self.now = outer;
        self.used(self.now.held.into_iter().flatten());
    }

    fn uses_ahead(&self, value: Value) -> impl Iterator<Item = usize> {
        self.uses.0[value.0].iter().rev().copied().skip_while(|&then| then < self.time)
    }

    fn holding(&self, value: Value) -> Option<Register> {
        self.now.held.iter().position(|&held| held == Some(value)).map(|it| Register(it as u8))
    }

    fn is_needed_soon(&self, value: Value) -> bool {
        self.uses_ahead(value).nth(1).is_some_and(|then| then < self.time + SOON)
    }

    fn anywhere(&mut self, value: Value) -> Place {
        let is_worth_holding = self.is_needed_soon(value) && self.now.held.contains(&None);
        match (self.holding(value), self.now.homes[value.0]) {
            (None, Some(home)) if !is_worth_holding => home,
            _ => Place::Register(self.in_register(value)),
        }
    }

    fn in_register(&mut self, value: Value) -> Register {
        self.holding(value).unwrap_or_else(|| {
            let (home, register) = (self.in_memory(value), self.vacated());
            self.push(Instruction::Load(register, home));
            self.now.held[usize::from(register.0)] = Some(value);
            register
        })
    }

    fn in_memory(&mut self, value: Value) -> Place {
        self.now.homes[value.0].unwrap_or_else(|| {
            let register = self.holding(value).expect("a value with no home is in a register");
            let spill = self.now.free_spills.pop().unwrap_or(self.slots);
            self.slots = self.slots.max(spill + 1);
            self.push(Instruction::Store(Cell::Slot(spill), register));
            *self.now.homes[value.0].insert(Place::Cell(Cell::Slot(spill)))
        })
    }

    /// Never takes the register of an input that is being gathered, for that is needed soonest.
    fn vacated(&mut self) -> Register {
        let wait = |place: &usize| {
            let value = self.now.held[*place]?;
            let wait = self.uses_ahead(value).next()? - self.time;
            Some(wait * if self.now.homes[value.0].is_some() { 2 } else { 1 })
        };
        let free = self.now.held.iter().position(Option::is_none);
        let place = free.or_else(|| (0..REGISTERS).max_by_key(wait)).unwrap_or(0);
        if let Some(value) = self.now.held[place] {
            self.in_memory(value);
        }
        self.now.held[place] = None;
        Register(place as u8)
    }

    /// Finds a register for a node's result, which may be that of an input that is now spent.
    fn result(&mut self, value: Value, node: Node) -> Register {
        // A spill that the node has yet to read must not be handed out for this.
        let free = self.now.free_spills.len();
        self.used(node.inputs());
        let spills = self.now.free_spills.split_off(free);
        let register = self.vacated();
        self.now.free_spills.extend(spills);
        self.now.held[usize::from(register.0)] = Some(value);
        register
    }

    fn used(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            if self.uses.outlasts(value, self.time) {
                continue;
            }
            self.now.held.iter_mut().for_each(|held| _ = held.take_if(|it| *it == value));
            if let Some(Place::Cell(Cell::Slot(slot))) = self.now.homes[value.0].take()
                && slot >= self.first_spill
            {
                self.now.free_spills.push(slot);
            }
        }
    }
}
