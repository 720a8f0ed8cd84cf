//! A histogram's counts by bin, in order, packed into as little as two bytes each.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Each bin's distance from the one before and its count, as variable-length integers. A clone
/// shares them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Bins {
    bytes: Arc<[u8]>,
    len: usize,
}

impl Bins {
    /// From pairs of a bin and its count, in rising order. The counts of equal bins are added.
    pub fn of(rising: impl Iterator<Item = (i32, u64)>) -> Self {
        let (mut rising, mut bytes, mut len, mut last) =
            (rising.peekable(), Vec::new(), 0, i32::MIN);
        while let Some((bin, mut count)) = rising.next() {
            while let Some((_, more)) = rising.next_if(|(next, _)| *next == bin) {
                count += more;
            }
            let mut room = [0; 16];
            let entry = postcard::to_slice(&(bin.abs_diff(last), count), &mut room);
            bytes.extend_from_slice(entry.expect("two integers are small"));
            (len, last) = (len + 1, bin);
        }
        Bins { bytes: bytes.into(), len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, u64)> {
        let (mut rest, mut bin) = (&self.bytes[..], i32::MIN);
        std::iter::from_fn(move || {
            let (distance, count);
            ((distance, count), rest) = postcard::take_from_bytes(rest).ok()?;
            bin = bin.wrapping_add_unsigned(distance);
            Some((bin, count))
        })
    }

    /// A copy with `more` counts added, which must be in rising order too.
    pub fn with(&self, more: impl Iterator<Item = (i32, u64)>) -> Self {
        let (mut own, mut more) = (self.iter().peekable(), more.peekable());
        Bins::of(std::iter::from_fn(|| match (own.peek(), more.peek()) {
            (Some(a), Some(b)) if b.0 < a.0 => more.next(),
            (Some(_), _) => own.next(),
            (None, _) => more.next(),
        }))
    }
}
