//! The memory that a kernel shares with Rust, beside its columns.

use crate::compile::key::Key;
use crate::compile::program::EventId;
use crate::engine::dice;
use crate::engine::lanes::notes::Notes;

/// One register's worth.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Lanes([u16; 16]);

/// A key as a kernel last worked it out, which it does again only if `unmixed` is different.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct SpreadKey {
    /// Each twice over, for a load can fill a register with 32 bits but not with 16.
    quarters: [[u16; 2]; 4],
    pub unmixed: u64,
}

impl Default for SpreadKey {
    fn default() -> Self {
        let Key(key) = Key::ROOT.with(0);
        SpreadKey { quarters: [0, 16, 32, 48].map(|by| [(key >> by) as u16; 2]), unmixed: 0 }
    }
}

/// What a slot adds up, in eight 32-bit parts.
#[derive(Clone, Copy, Debug)]
pub enum Total {
    /// It counts down instead: for each lane, how many real ones are left from it on.
    LanesLeft,
    Rises(EventId),
    Falls(EventId),
}

/// The moment that a kernel plays, and what it hands to [`settle`].
#[derive(Default)]
#[repr(C)]
pub struct Appeal {
    pub faces: Lanes,
    pub doubt: Lanes,
    pub bits: [Lanes; 4],
    pub saved: [Lanes; 16],
    pub moment: u64,
}

pub extern "sysv64" fn settle(appeal: &mut Appeal, key: &SpreadKey, sides: i32) {
    let key = Key::ROOT.with(key.unmixed);
    for lane in (0..16).filter(|&lane| appeal.doubt.0[lane] != 0) {
        let bits = appeal.bits.iter().rfold(0, |bits, it| bits << 16 | u64::from(it.0[lane]));
        appeal.faces.0[lane] = dice::face(bits, key, sides) as u16 - 1;
    }
}

/// Each thread has its own.
#[derive(Default)]
pub struct Workspace {
    appeal: Appeal,
    keys: Vec<SpreadKey>,
    slots: Vec<Lanes>,
}

impl Workspace {
    /// Gives so many keys and slots, for a page of `lanes`.
    #[inline(always)]
    pub fn ready(
        &mut self,
        [keys, slots]: [usize; 2],
        totals: &[(usize, Total)],
        (moment, lanes): (Key, usize),
    ) -> (&mut Appeal, &mut [SpreadKey], &mut [Lanes]) {
        if self.keys.len() < keys || self.slots.len() < slots {
            self.keys.resize(self.keys.len().max(keys), SpreadKey::default());
            self.slots.resize(self.slots.len().max(slots), Lanes::default());
        }
        for &(slot, total) in totals {
            self.slots[slot] = match total {
                Total::LanesLeft => Lanes(std::array::from_fn(|it| lanes.wrapping_sub(it) as u16)),
                Total::Rises(_) | Total::Falls(_) => Lanes::default(),
            };
        }
        self.appeal.moment = moment.0;
        (&mut self.appeal, &mut self.keys[..keys], &mut self.slots[..slots])
    }

    #[inline(always)]
    pub fn add_up(&self, totals: &[(usize, Total)], notes: &mut Notes) {
        for &(slot, total) in totals {
            let flow = match total {
                Total::LanesLeft => continue,
                Total::Rises(event) => &mut notes.flows[event.0 as usize][0],
                Total::Falls(event) => &mut notes.flows[event.0 as usize][1],
            };
            let mut sum = 0;
            for &[low, high] in self.slots[slot].0.as_chunks().0 {
                sum += i32::from(low) | i32::from(high) << 16;
            }
            *flow += i128::from(sum);
        }
    }
}
