//! The high half of a 16-bit multiplication, which dice and division need, for each processor.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

/// Makes a loop read a factor of [`mul_high`] afresh on each pass. If LLVM can hoist it, it
/// turns the one instruction into eight.
#[inline(always)]
pub fn reread<N>(factor: &Cell<N>) -> &Cell<N> {
    std::hint::black_box(factor)
}

/// The high 16 bits of each product. fearless_simd lacks this, though it is one x86 instruction.
#[inline(always)]
pub fn mul_high<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(product) = x86::mul_high(a, b) {
        return product;
    }
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if a.simd.level().as_wasm_simd128().is_some() {
        return wasm_mul_high(a, b);
    }
    portable_mul_high(a, b)
}

/// [`mul_high`] for WebAssembly. One shuffle replaces five steps of shifting and narrowing.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn wasm_mul_high<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    use std::arch::wasm32::{i16x8_shuffle, u32x4_extmul_high_u16x8, u32x4_extmul_low_u16x8};
    let of_128 = |a: fearless_simd::u16x8<S>, b: fearless_simd::u16x8<S>| {
        let (low, high) = (
            u32x4_extmul_low_u16x8(a.into(), b.into()),
            u32x4_extmul_high_u16x8(a.into(), b.into()),
        );
        fearless_simd::u16x8::simd_from(
            a.simd,
            i16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(low, high),
        )
    };
    let of_256 = |a: fearless_simd::u16x16<S>, b: fearless_simd::u16x16<S>| {
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        of_128(a0, b0).combine(of_128(a1, b1))
    };
    let ((a0, a1), (b0, b1)) = (a.split(), b.split());
    of_256(a0, b0).combine(of_256(a1, b1))
}

#[inline(always)]
fn portable_mul_high<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    let (first, second) = a.widening_mul(b);
    (first >> 16).narrow(second >> 16)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m128i, __m256i, __m512i, _mm_mulhi_epu16, _mm256_mulhi_epu16, _mm512_mulhi_epu16,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::{Sse2, kernel, u16x8, u16x16, u16x32};

    kernel!(
        #[inline(always)]
        fn of_512(simd: Avx512, a: __m512i, b: __m512i) -> __m512i {
            _mm512_mulhi_epu16(a, b)
        }
    );

    kernel!(
        #[inline(always)]
        fn of_256(simd: Avx2, a: __m256i, b: __m256i) -> __m256i {
            _mm256_mulhi_epu16(a, b)
        }
    );

    kernel!(
        #[inline(always)]
        fn of_128(simd: Sse2, a: __m128i, b: __m128i) -> __m128i {
            _mm_mulhi_epu16(a, b)
        }
    );

    #[inline(always)]
    pub fn mul_high<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> Option<u16x32<S>> {
        let simd = a.simd;
        if let Some(avx512) = simd.level().as_avx512() {
            return Some(u16x32::simd_from(simd, of_512(avx512, a.into(), b.into())));
        }
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        if let Some(avx2) = simd.level().as_avx2() {
            let first = u16x16::simd_from(simd, of_256(avx2, a0.into(), b0.into()));
            return Some(
                first.combine(u16x16::simd_from(simd, of_256(avx2, a1.into(), b1.into()))),
            );
        }
        let sse2 = simd.level().as_sse2()?;
        Some(of_two_128s(sse2, a0, b0).combine(of_two_128s(sse2, a1, b1)))
    }

    #[inline(always)]
    fn of_two_128s<S: Simd>(sse2: Sse2, a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        let first = u16x8::simd_from(a.simd, of_128(sse2, a0.into(), b0.into()));
        first.combine(u16x8::simd_from(a.simd, of_128(sse2, a1.into(), b1.into())))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::engine::lanes::levels;

    /// The portable product, and the one that this processor uses.
    #[inline(always)]
    fn products<S: Simd>(simd: S, a: [u16; 32], b: [u16; 32]) -> [[u16; 32]; 2] {
        let (a, b) = (u16x32::load_array(simd, a), u16x32::load_array(simd, b));
        [portable_mul_high(a, b).to_array(), mul_high(a, b).to_array()]
    }

    #[test]
    fn both_high_products_are_those_of_scalars_at_every_level() {
        const EDGES: [u16; 11] = [0, 1, 2, 6, 0xff, 0x100, 0x7fff, 0x8000, 0x8001, 0xfffe, 0xffff];
        for level in levels() {
            // Every number meets every edge, and lanes differ so that none can change places.
            for (first, turn) in (0..=u16::MAX)
                .step_by(32)
                .flat_map(|first| (0..=EDGES.len()).map(move |turn| (first, turn)))
            {
                let a: [u16; 32] = std::array::from_fn(|lane| first + lane as u16);
                let b: [u16; 32] = std::array::from_fn(|lane| {
                    let scattered = a[lane].wrapping_mul(40_503);
                    EDGES.get((lane + turn) % (EDGES.len() + 1)).copied().unwrap_or(scattered)
                });
                let expected = std::array::from_fn(|lane| {
                    ((u32::from(a[lane]) * u32::from(b[lane])) >> 16) as u16
                });
                let found = dispatch!(level, simd => products(simd, a, b));
                assert_eq!(found, [expected; 2], "{a:?} by {b:?} at {level:?}");
            }
        }
    }
}
