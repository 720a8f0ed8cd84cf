//! Vectorised table lookup, by byte shuffles where the table is short enough.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::tape::Table;
use super::vector::{Vector, Width, splat};

/// A table, ready for any vector of indexes.
pub trait Entries<S: Simd, T: Width>: Copy {
    fn at(self, indexes: Vector<S, T>) -> Vector<S, T>;
}

/// Up to 16 entries within 255 of each other: the lowest, and how far above it each lies.
#[derive(Clone, Copy)]
pub struct FewEntries<S: Simd, T: Width>(pub S, pub Vector<S, T>, pub [u8; 16]);

impl<S: Simd, T: Width> Entries<S, T> for FewEntries<S, T> {
    #[inline(always)]
    fn at(self, indexes: Vector<S, T>) -> Vector<S, T> {
        shuffle::<S, T>(self.0, self.2, indexes) + self.1
    }
}

/// Any table: shuffled 16 entries at a time, or read lane by lane if it has no `bytes`.
#[derive(Clone, Copy)]
pub struct AnyEntries<'a, S>(pub S, pub &'a Table);

impl<S: Simd, T: Width> Entries<S, T> for AnyEntries<'_, S> {
    #[inline(always)]
    fn at(self, indexes: Vector<S, T>) -> Vector<S, T> {
        let AnyEntries(simd, table) = self;
        if table.bytes.is_empty() {
            let mut lanes = indexes.to_array();
            for lane in lanes.as_mut() {
                *lane = T::wrap(table.entries.get((*lane).into() as usize).copied().unwrap_or(0));
            }
            return Vector::<S, T>::load_array(simd, lanes);
        }
        let (within_block, mut entries) =
            (indexes & splat::<S, T>(simd, 15), splat::<S, T>(simd, 0));
        let mut blocks = indexes >> 4;
        for &[low, high] in &table.bytes {
            let mut found = shuffle::<S, T>(simd, low, within_block);
            if high != [0; 16] {
                found |= shuffle::<S, T>(simd, high, within_block) << 8;
            }
            entries = blocks.simd_eq(splat::<S, T>(simd, 0)).select(found, entries);
            blocks -= splat::<S, T>(simd, 1);
        }
        entries + splat::<S, T>(simd, table.lowest)
    }
}

/// Compiles `body` once for each kind of table, with the name bound to its [`Entries`].
macro_rules! with_entries {
    ($simd:ident, $table:ident, |$entries:ident| $body:expr) => {
        if let [[low, high]] = $table.bytes[..]
            && high == [0; 16]
        {
            let lowest = super::vector::splat::<S, T>($simd, $table.lowest);
            let $entries = super::lookup::FewEntries::<S, T>($simd, lowest, low);
            $body
        } else {
            let $entries = super::lookup::AnyEntries($simd, $table);
            $body
        }
    };
}
pub(super) use with_entries;

/// `bytes[index]` in each lane, for indexes from 0 to 15.
#[inline(always)]
fn shuffle<S: Simd, T: Width>(simd: S, bytes: [u8; 16], indexes: Vector<S, T>) -> Vector<S, T> {
    let bytes = u8x64::block_splat(u8x16::load_array(simd, bytes));
    Vector::<S, T>::from_bytes(bytes.swizzle_dyn_within_blocks(indexes.to_bytes()))
        & splat::<S, T>(simd, 0xff)
}
