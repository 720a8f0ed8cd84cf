//! Sets of weighted states, each packed into as few words as its ranges allow.

use crate::compile::program::{Program, Reg};

/// Where one register lies in a packed state. It is stored less `low`, the least that it can be.
#[derive(Clone, Copy)]
struct Field {
    reg: Reg,
    word: usize,
    shift: u32,
    mask: u64,
    low: i32,
}

/// Where each of some registers lies in a packed state.
#[derive(Clone)]
pub struct Layout {
    fields: Vec<Field>,
    pub words: usize,
}

impl Layout {
    pub fn new(program: &Program, regs: impl IntoIterator<Item = Reg>) -> Self {
        let (mut word, mut used) = (0, 0);
        let allocate = |reg: Reg| {
            let range = program.ranges[reg.index()];
            let bits = (u32::BITS - range.high.abs_diff(range.low).leading_zeros()).max(1);
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { reg, word, shift: used - bits, mask: (1 << bits) - 1, low: range.low }
        };
        let fields = regs.into_iter().map(allocate).collect();
        Layout { fields, words: word + 1 }
    }

    /// The same layout, restricted to some of its registers.
    pub fn part(&self, wanted: impl Fn(Reg) -> bool) -> Layout {
        self.taken_from(|reg| wanted(reg).then_some(reg))
    }

    /// The same fields, each packed from the register that `source` gives, or left out if none.
    pub fn taken_from(&self, source: impl Fn(Reg) -> Option<Reg>) -> Layout {
        let moved = |field: &Field| Some(Field { reg: source(field.reg)?, ..*field });
        Layout { fields: self.fields.iter().filter_map(moved).collect(), words: self.words }
    }

    pub fn regs(&self) -> impl Iterator<Item = Reg> {
        self.fields.iter().map(|field| field.reg)
    }

    /// The bits that its registers take.
    fn mask(&self) -> Vec<u64> {
        let mut words = vec![0; self.words];
        self.fields.iter().for_each(|field| words[field.word] |= field.mask << field.shift);
        words
    }

    #[inline]
    pub fn pack(&self, registers: &[i32], words: &mut [u64]) {
        words.fill(0);
        for field in &self.fields {
            words[field.word] |=
                u64::from(registers[field.reg.index()].abs_diff(field.low)) << field.shift;
        }
    }

    #[inline]
    pub fn unpack(&self, words: &[u64], registers: &mut [i32]) {
        for field in &self.fields {
            registers[field.reg.index()] =
                field.low.wrapping_add((words[field.word] >> field.shift & field.mask) as i32);
        }
    }
}

/// Packed states with their chances. The same state may be listed more than once.
pub struct States {
    words: usize,
    /// Each state's words, and then the bits of its chance.
    rows: Vec<u64>,
}

impl States {
    pub fn new(words: usize) -> Self {
        States { words, rows: Vec::new() }
    }

    /// The distribution before the opening: one empty state, with chance 1.
    pub fn initial() -> Self {
        States { words: 1, rows: vec![0, 1.0_f64.to_bits()] }
    }

    pub fn len(&self) -> usize {
        self.rows.len() / (self.words + 1)
    }

    pub fn size_in_words(&self) -> usize {
        self.rows.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], f64)> {
        self.rows
            .chunks_exact(self.words + 1)
            .map(|row| (&row[..self.words], f64::from_bits(row[self.words])))
    }

    pub fn only(&self, wanted: impl Fn(&[u64]) -> bool) -> States {
        let rows = self.rows.chunks_exact(self.words + 1).filter(|row| wanted(&row[..self.words]));
        States { words: self.words, rows: rows.flatten().copied().collect() }
    }

    /// Deals the states out like cards, so that each lot is a spread of the whole set.
    pub fn in_lots_of(&self, size: usize) -> impl ExactSizeIterator<Item = States> {
        let lots = self.len().div_ceil(size);
        (0..lots).map(move |lot| {
            let rows = self.rows.chunks_exact(self.words + 1).skip(lot).step_by(lots);
            States { words: self.words, rows: rows.flatten().copied().collect() }
        })
    }

    #[inline]
    pub fn push(&mut self, state: impl Iterator<Item = u64>, chance: f64) {
        state.for_each(|word| self.rows.push(word));
        self.rows.push(chance.to_bits());
    }
}

/// Gives an id to each distinct value of some fields of a state, in the order first seen.
pub struct Interner {
    mask: Vec<u64>,
    values: Vec<u64>,
    /// An open-addressed hash table of `(hash, id + 1)`. 0 marks an empty slot.
    slots: Vec<(u64, u32)>,
    count: u32,
}

impl Interner {
    pub fn of(part: &Layout) -> Self {
        Interner { mask: part.mask(), values: Vec::new(), slots: vec![(0, 0); 16], count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count as usize
    }

    pub fn size_in_words(&self) -> usize {
        self.values.len() + 2 * self.slots.len()
    }

    /// The state with this id, with all but the interner's fields zeroed.
    #[inline]
    pub fn value(&self, id: usize) -> &[u64] {
        &self.values[id * self.mask.len()..][..self.mask.len()]
    }

    #[inline]
    fn first_slot(&self, hash: u64) -> usize {
        (hash >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    pub fn id(&mut self, state: &[u64]) -> usize {
        // No two single words have the same hash, so only longer states need comparing.
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let masked = || state.iter().zip(&self.mask).map(|(word, mask)| word & mask);
        let hash = match (state, &self.mask[..]) {
            ([word], [mask]) => mix(0, word & mask),
            _ => masked().fold(0, mix),
        };
        let mut slot = self.first_slot(hash);
        while let (known, id @ 1..) = self.slots[slot] {
            if known == hash
                && (state.len() == 1 || masked().eq(self.value(id as usize - 1).iter().copied()))
            {
                return id as usize - 1;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        self.add(state, hash, slot)
    }

    fn add(&mut self, state: &[u64], hash: u64, slot: usize) -> usize {
        self.values.extend(state.iter().zip(&self.mask).map(|(word, mask)| word & mask));
        self.count += 1;
        self.slots[slot] = (hash, self.count);
        if 2 * self.len() > self.slots.len() {
            // A small table grows faster, to be rehashed less often.
            let larger = vec![(0, 0); self.slots.len() * if self.count < 1 << 16 { 4 } else { 2 }];
            let old = std::mem::replace(&mut self.slots, larger);
            for entry in old.into_iter().filter(|(_, id)| *id > 0) {
                let mut slot = self.first_slot(entry.0);
                while self.slots[slot].1 != 0 {
                    slot = (slot + 1) & (self.slots.len() - 1);
                }
                self.slots[slot] = entry;
            }
        }
        self.len() - 1
    }
}

/// Chances summed by id. Draining costs only as much as the ids that were touched.
#[derive(Default)]
pub struct SparseSums {
    chances: Vec<f64>,
    touched: Vec<u32>,
}

impl SparseSums {
    /// `chance` must not be 0, which marks an id as untouched.
    #[inline]
    pub fn add(&mut self, id: usize, chance: f64) {
        if id >= self.chances.len() {
            self.chances.resize(2 * id + 1, 0.0);
        }
        if self.chances[id] == 0.0 {
            self.touched.push(id as u32);
        }
        self.chances[id] += chance;
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (usize, f64)> {
        self.touched
            .drain(..)
            .map(|id| (id as usize, std::mem::take(&mut self.chances[id as usize])))
    }
}
