//! The memory that machine code shares with Rust, other than columns: hash keys, slots for spills
//! and totals, and the frame for calling back into Rust.

use crate::compile::key::Key;
use crate::compile::program::EventId;
use crate::engine::dice;
use crate::engine::lanes::notes::Notes;

/// The contents of one AVX2 register.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Ymm([u16; 16]);

/// A die's hash key, cached: a kernel mixes it again only if `unmixed` has changed.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct CachedKey {
    /// Each is stored twice, since broadcasting 32 bits from memory is cheaper than 16.
    quarters: [[u16; 2]; 4],
    pub unmixed: u64,
}

impl Default for CachedKey {
    fn default() -> Self {
        let Key(key) = Key::ROOT.with(0);
        CachedKey { quarters: [0, 16, 32, 48].map(|by| [(key >> by) as u16; 2]), unmixed: 0 }
    }
}

/// What a slot keeps from vector to vector. Rises and falls are summed in eight 32-bit parts.
#[derive(Clone, Copy, Debug)]
pub enum Accumulator {
    /// In each 16-bit lane, a countdown that is positive in a real lane and not in padding.
    LanesLeft,
    Rises(EventId),
    Falls(EventId),
}

/// What a kernel passes to [`redo_rejected`], and the registers that it saves around that call.
#[derive(Default)]
#[repr(C)]
pub struct RejectionFrame {
    pub faces: Ymm,
    pub may_reject: Ymm,
    pub bits: [Ymm; 4],
    pub saved: [Ymm; 16],
    /// The key of the day being played, which the kernel reads as it starts.
    pub day_key: u64,
}

/// Called from machine code. In the lanes where rejection sampling may discard the random word, it
/// works out the face again in scalar code. Faces are counted from 0.
pub extern "sysv64" fn redo_rejected(frame: &mut RejectionFrame, key: &CachedKey, sides: i32) {
    let key = Key::ROOT.with(key.unmixed);
    for lane in (0..16).filter(|&lane| frame.may_reject.0[lane] != 0) {
        let bits =
            frame.bits.iter().rfold(0, |bits, quarter| bits << 16 | u64::from(quarter.0[lane]));
        frame.faces.0[lane] = dice::face(bits, key, sides) as u16 - 1;
    }
}

/// The memory that kernels work in. Each thread has its own.
#[derive(Default)]
pub struct Workspace {
    frame: RejectionFrame,
    keys: Vec<CachedKey>,
    slots: Vec<Ymm>,
}

impl Workspace {
    /// Makes room for a kernel's keys and slots, and resets its totals for a page of `lanes`.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        [keys, slots]: [usize; 2],
        totals: &[(usize, Accumulator)],
        (day_key, lanes): (Key, usize),
    ) -> (&mut RejectionFrame, &mut [CachedKey], &mut [Ymm]) {
        if self.keys.len() < keys || self.slots.len() < slots {
            self.keys.resize(self.keys.len().max(keys), CachedKey::default());
            self.slots.resize(self.slots.len().max(slots), Ymm::default());
        }
        for &(slot, total) in totals {
            self.slots[slot] = match total {
                Accumulator::LanesLeft => {
                    Ymm(std::array::from_fn(|lane| lanes.wrapping_sub(lane) as u16))
                }
                Accumulator::Rises(_) | Accumulator::Falls(_) => Ymm::default(),
            };
        }
        self.frame.day_key = day_key.0;
        (&mut self.frame, &mut self.keys[..keys], &mut self.slots[..slots])
    }

    #[inline(always)]
    pub fn add_to_notes(&self, totals: &[(usize, Accumulator)], notes: &mut Notes) {
        for &(slot, total) in totals {
            let flow = match total {
                Accumulator::LanesLeft => continue,
                Accumulator::Rises(event) => &mut notes.flows[event.0 as usize][0],
                Accumulator::Falls(event) => &mut notes.flows[event.0 as usize][1],
            };
            let mut sum = 0;
            for &[low, high] in self.slots[slot].0.as_chunks().0 {
                sum += i32::from(low) | i32::from(high) << 16;
            }
            *flow += i128::from(sum);
        }
    }
}
