//! The interpreter's arithmetic steps, each as one SIMD loop over a page (a run of lanes).

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::bailout::Bailout;
use super::lookup::{Entries, with_entries};
use super::mul_high::reread;
use super::tape::{Column, Operand, RangeTest, Sum, Table, Test};
use super::vector::{
    FromColumn, FromNumber, Mask, Page, Source, Vector, Width, fill, splat, with_sources,
};
use crate::language::arithmetic::Op;

/// A [`RangeTest`] with its constants broadcast to vectors.
#[derive(Clone, Copy)]
struct Within<'a, S: Simd, T: Width> {
    column: FromColumn<'a, S, T>,
    bias: Vector<S, T>,
    limit: Vector<S, T>,
}

impl<'a, S: Simd, T: Width> Within<'a, S, T> {
    #[inline(always)]
    fn new(simd: S, page: &Page<'a, T>, range_test: RangeTest) -> Self {
        Within {
            column: FromColumn(simd, page.column(range_test.column)),
            bias: splat::<S, T>(simd, range_test.bias),
            limit: splat::<S, T>(simd, range_test.limit),
        }
    }

    #[inline(always)]
    fn at(self, chunk: usize) -> Mask<S, T> {
        (self.column.at(chunk) + self.bias).simd_lt(self.limit)
    }
}

#[inline(always)]
pub fn copy<S: Simd, T: Width>(simd: S, page: &Page<T>, to: Column, from: Operand) {
    if from != Operand::Column(to) {
        with_sources!(simd, page, [from], fill!(page, to, |chunk| from.at(chunk)));
    }
}

/// `a + b` or `a - b`, clamped. With a `range_test`, `b` counts only in the lanes that pass it.
#[inline(always)]
pub fn sum<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    &Sum { a, b, subtract, low, high }: &Sum,
    range_test: Option<RangeTest>,
) {
    let is_clamped = (low, high) != (-T::LARGEST, T::LARGEST);
    let (low, high) = (splat::<S, T>(simd, low), splat::<S, T>(simd, high));
    // Each case gets a loop of its own, so that none has a branch inside it.
    macro_rules! summed {
        ($a:ident $sign:tt $b:ident) => {
            if let Some(range_test) = range_test {
                let counts = Within::new(simd, page, range_test);
                summed!(|i| counts.at(i).select($a.at(i) $sign $b.at(i), $a.at(i)))
            } else {
                summed!(|i| $a.at(i) $sign $b.at(i))
            }
        };
        (|$i:ident| $total:expr) => {
            if is_clamped {
                fill!(page, to, |$i| $total.max(low).min(high))
            } else {
                fill!(page, to, |$i| $total)
            }
        };
    }
    let column = |column| FromColumn(simd, page.column(column));
    match (a, b) {
        (Operand::Column(a), Operand::Column(b)) => {
            let (a, b) = (column(a), column(b));
            if subtract { summed!(a - b) } else { summed!(a + b) }
        }
        (Operand::Column(a), Operand::Number(b)) => {
            let b = FromNumber::<S, T>(splat::<S, T>(simd, if subtract { -b } else { b }));
            let a = column(a);
            summed!(a + b);
        }
        (Operand::Number(a), b) => {
            let (a, sign) = (splat::<S, T>(simd, a), splat::<S, T>(simd, -i32::from(subtract)));
            debug_assert!(range_test.is_none(), "only a sum that starts from a column has a test");
            // `sign` is 0 or -1, so `(b ^ sign) - sign` is `b` or `-b`.
            summed!(|i| a + (page.load(simd, b, i) ^ sign) - sign);
        }
    }
}

/// `Min`, `Max`, the `Remainder` by a power of two, or a `Multiply` that is known to fit.
#[inline(always)]
pub fn unchecked<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    op: Op,
    a: Column,
    b: Operand,
) {
    let a = page.column(a);
    with_sources!(
        simd,
        page,
        [b],
        match op {
            Op::Min => fill!(page, to, |chunk| a[chunk].load(simd).min(b.at(chunk))),
            Op::Max => fill!(page, to, |chunk| a[chunk].load(simd).max(b.at(chunk))),
            Op::Remainder => fill!(page, to, |chunk| a[chunk].load(simd)
                & (b.at(chunk) - splat::<S, T>(simd, 1))),
            _ => fill!(page, to, |chunk| a[chunk].load(simd) * b.at(chunk)),
        }
    );
}

/// Divides `a + plus`, rounding down.
#[inline(always)]
pub fn divide<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    a: Column,
    plus: i32,
    divisor: i32,
) {
    let (a, plus, bits) = (page.column(a), splat::<S, T>(simd, plus), T::LARGEST.count_ones());
    let shift = (divisor - 1).ilog2();
    if divisor.count_ones() == 1 {
        return fill!(page, to, |chunk| (a[chunk].load(simd) + plus) >> (shift + 1));
    }
    // Multiplying by a scaled reciprocal replaces the division: see `Width::divide`.
    let multiplier = Cell::new((1_u64 << (bits + shift + 1)).div_ceil(divisor as u64) as u32);
    let multiplier = reread(&multiplier);
    fill!(page, to, |chunk| {
        // Flipping the bits of a negative number, before and after, makes it round down.
        let numbers = a[chunk].load(simd) + plus;
        let signs = numbers >> bits;
        T::divide(numbers ^ signs, multiplier.get(), shift) ^ signs
    });
}

#[inline(always)]
pub fn select<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    test: Test,
    then: Operand,
    otherwise: Operand,
) {
    macro_rules! select_where {
        (|$i:ident| $holds:expr) => {
            with_sources!(simd, page, [then, otherwise], {
                fill!(page, to, |$i| $holds.select(then.at($i), otherwise.at($i)))
            })
        };
    }
    match test {
        Test::Within(range_test) => {
            let within = Within::new(simd, page, range_test);
            select_where!(|i| within.at(i));
        }
        Test::Less(a, b) => {
            let (a, b) = (page.column(a), page.column(b));
            select_where!(|i| a[i].load(simd).simd_lt(b[i].load(simd)));
        }
        Test::Equal(a, b) => {
            let (a, b) = (page.column(a), page.column(b));
            select_where!(|i| a[i].load(simd).simd_eq(b[i].load(simd)));
        }
    }
}

#[inline(always)]
pub fn look_up<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    index: Column,
    table: &Table,
) {
    let index = page.column(index);
    with_entries!(simd, table, |entries| {
        fill!(page, to, |chunk| Entries::<S, T>::at(entries, index[chunk].load(simd)))
    });
}

/// The least and the most of any lane.
#[inline(always)]
pub fn min_max<S: Simd, T: Width>(simd: S, page: &Page<T>, column: Column) -> (i32, i32) {
    let chunks = page.column(column);
    let [mut low, mut high] = [chunks[0].load(simd); 2];
    for chunk in chunks {
        (low, high) = (low.min(chunk.load(simd)), high.max(chunk.load(simd)));
    }
    (low.reduce_min().into(), high.reduce_max().into())
}

/// The largest absolute value in any lane.
#[inline(always)]
pub fn largest_abs<S: Simd, T: Width>(simd: S, page: &Page<T>, operand: Operand) -> i64 {
    let (low, high) = match operand {
        Operand::Column(column) => min_max(simd, page, column),
        Operand::Number(number) => (number, number),
    };
    i64::from(high).max(-i64::from(low))
}

/// Any operation. Bails out if it fails or overflows the column in some lane.
#[inline(always)]
pub fn checked<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    op: Op,
    a: Operand,
    b: Operand,
) -> Result<(), Bailout> {
    match op {
        Op::Add | Op::Subtract | Op::SaturatingSub => checked_sum(simd, page, to, op, a, b),
        Op::Multiply
            if largest_abs(simd, page, a) * largest_abs(simd, page, b) <= T::LARGEST.into() =>
        {
            fill!(page, to, |chunk| page.load(simd, a, chunk) * page.load(simd, b, chunk));
            Ok(())
        }
        _ if op.divides() => checked_division(simd, page, to, op, a, b),
        _ => lane_by_lane(page, to, op, a, b),
    }
}

/// Any kind of division, or a remainder. Bails out if a divisor is 0.
#[inline(always)]
fn checked_division<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    op: Op,
    a: Operand,
    b: Operand,
) -> Result<(), Bailout> {
    let (zero, one) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, 1));
    let mut least_divisor = one;
    fill!(page, to, |chunk| {
        let (a, b) = (page.load(simd, a, chunk), page.load(simd, b, chunk));
        let quotient = Vector::<S, T>::load_array(simd, T::quotients(a.to_array(), b.to_array()));
        let (remainder, abs_divisor) = (a - quotient * b, b.max(zero - b));
        let abs_remainder = remainder.max(zero - remainder);
        least_divisor = least_divisor.min(abs_divisor);
        match op {
            Op::Remainder => remainder,
            Op::DivideUp => quotient + abs_remainder.min(one),
            Op::DivideNearest => {
                quotient + abs_remainder.simd_ge(abs_divisor - abs_remainder).select(one, zero)
            }
            _ => quotient,
        }
    });
    if least_divisor.simd_eq(zero).any_true() { Err(Bailout) } else { Ok(()) }
}

#[inline(always)]
fn checked_sum<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    to: Column,
    op: Op,
    a: Operand,
    b: Operand,
) -> Result<(), Bailout> {
    let zero = splat::<S, T>(simd, 0);
    let sign = splat::<S, T>(simd, if op == Op::Add { 0 } else { -1 });
    let floor = splat::<S, T>(simd, if op == Op::SaturatingSub { 0 } else { -T::LARGEST });
    // Non-zero in lanes where the clamped sum and the wrapped sum differ.
    let mut wrong = zero;
    with_sources!(simd, page, [a, b], {
        fill!(page, to, |chunk| {
            let (a, b) = (a.at(chunk), (b.at(chunk) ^ sign) - sign);
            let result = a.saturating_add(b).max(floor);
            wrong |= result ^ (a + b);
            result
        });
    });
    // `SaturatingSub` also differs from the wrapped sum where it stops at 0, which is no overflow.
    let fits = wrong.simd_eq(zero).all_true()
        || (op == Op::SaturatingSub
            && largest_abs(simd, page, Operand::Column(to)) < T::LARGEST.into());
    if fits { Ok(()) } else { Err(Bailout) }
}

#[inline(never)]
fn lane_by_lane<T: Width>(
    page: &Page<T>,
    to: Column,
    op: Op,
    a: Operand,
    b: Operand,
) -> Result<(), Bailout> {
    for (chunk, target) in page.column(to).iter().enumerate() {
        let (mut results, right) = (page.lanes_of(a, chunk), page.lanes_of(b, chunk));
        for (result, &right) in results.as_mut().iter_mut().zip(right.as_ref()) {
            let wide = op.apply_wide((*result).into().into(), right.into().into());
            *result = narrowed(wide.map_err(|_| Bailout)?)?;
        }
        target.0.set(results);
    }
    Ok(())
}

/// The number as a lane. Bails out beyond `±T::LARGEST`, so that every lane can be negated.
pub fn narrowed<T: Width>(number: i64) -> Result<T, Bailout> {
    if number.abs() <= T::LARGEST.into() { Ok(T::wrap(number as i32)) } else { Err(Bailout) }
}
