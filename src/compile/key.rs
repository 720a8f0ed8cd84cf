//! The stable keys that dice are drawn by. Changing their mixing changes every seeded result.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Serialize};

use crate::model::game::tree::Occurrence;

/// A hash of the path to a roll: its rule, members and calls, and which roll of its definition it
/// is. The engines mix in the seed, the day and the pass of each loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Key(pub u64);

impl Key {
    pub const ROOT: Key = Key(0);

    /// The constants of Steele, Lea and Flood's SplitMix64.
    pub const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    pub const ROUNDS: [(u32, u64); 2] = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)];
    pub const LAST_SHIFT: u32 = 31;

    /// Mixes one more number into the hash.
    #[inline]
    pub fn with(self, number: u64) -> Key {
        let round = |bits: u64, (shift, factor): (u32, u64)| {
            u64::wrapping_mul(bits ^ (bits >> shift), factor)
        };
        let bits = (self.0 ^ number).wrapping_add(Key::STEP);
        let bits = round(round(bits, Key::ROUNDS[0]), Key::ROUNDS[1]);
        Key(bits ^ (bits >> Key::LAST_SHIFT))
    }

    pub fn with_name(self, name: &str) -> Key {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        name.as_bytes()
            .chunks(8)
            .fold(self.with(name.len() as u64), |key, bytes| key.with(word(bytes)))
    }

    pub fn with_occurrence(self, occurrence: &Occurrence) -> Key {
        self.with_name(&occurrence.callee).with(occurrence.ordinal.into())
    }
}

/// A hash that is stable only within one run. Unlike `FxHash`, it has 64 bits on every machine.
pub fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
