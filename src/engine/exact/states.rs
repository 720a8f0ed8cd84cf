//! Sets of weighted states, each packed into as few words as its ranges allow.

use crate::compile::program::{Program, Reg};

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
        let place = |reg: Reg| {
            let range = program.ranges[reg.index()];
            let bits = (u32::BITS - range.high.abs_diff(range.low).leading_zeros()).max(1);
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { reg, word, shift: used - bits, mask: (1 << bits) - 1, low: range.low }
        };
        let fields = regs.into_iter().map(place).collect();
        Layout { fields, words: word + 1 }
    }

    /// The same places, for only some of the registers.
    pub fn part(&self, wanted: impl Fn(Reg) -> bool) -> Layout {
        Layout {
            fields: self.fields.iter().copied().filter(|field| wanted(field.reg)).collect(),
            words: self.words,
        }
    }

    pub fn regs(&self) -> impl Iterator<Item = Reg> {
        self.fields.iter().map(|field| field.reg)
    }

    /// The bits that its registers take.
    pub fn mask(&self) -> Vec<u64> {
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

/// Distinct states, in the order first seen, so that sums come out the same every time.
pub struct States {
    words: usize,
    /// Each state's words, and then the bits of its weight.
    rows: Vec<u64>,
    /// An open-addressed index of rows, counted from 1.
    slots: Vec<u32>,
    count: usize,
}

impl States {
    pub fn new(words: usize) -> Self {
        States { words, rows: Vec::new(), slots: vec![0; 16], count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn size_in_words(&self) -> usize {
        self.rows.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], f64)> {
        self.rows
            .chunks_exact(self.words + 1)
            .map(|row| (&row[..self.words], f64::from_bits(row[self.words])))
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.slots.truncate((4 * self.count).next_power_of_two().max(16));
        self.slots.fill(0);
        self.count = 0;
    }

    #[inline]
    fn first_slot(&self, state: &[u64]) -> usize {
        let hash = state.iter().fold(0, |hash: u64, word| {
            (hash.rotate_left(29) ^ word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        (hash >> (u64::BITS - self.slots.len().ilog2())) as usize
    }

    /// Adds to a state's weight, and gives its number.
    #[inline]
    pub fn add(&mut self, state: &[u64], weight: f64) -> usize {
        let mut slot = self.first_slot(state);
        while let Some(index) = (self.slots[slot] as usize).checked_sub(1) {
            let row = &mut self.rows[index * (self.words + 1)..][..self.words + 1];
            if row.iter().zip(state).all(|(a, b)| a == b) {
                row[self.words] = (f64::from_bits(row[self.words]) + weight).to_bits();
                return index;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        self.rows.extend(state.iter().copied());
        self.rows.push(weight.to_bits());
        self.count += 1;
        self.slots[slot] = self.count as u32;
        if 2 * self.count > self.slots.len() {
            self.grow();
        }
        self.count - 1
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![0; self.slots.len() * if self.count < 1 << 18 { 4 } else { 2 }];
        for (index, row) in self.rows.chunks_exact(self.words + 1).enumerate() {
            let mut slot = self.first_slot(&row[..self.words]);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = index as u32 + 1;
        }
    }
}
