//! What the processor offers, and the environment variables that make the engine use less.
//! They change only its speed, so a value that is not known is ignored.

use std::env;
use std::sync::LazyLock;

use fearless_simd::Level;

/// The best that the processor has, unless `RESPITE_SIMD` asks for less.
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match env::var("RESPITE_SIMD").as_deref() {
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") if let Some(avx2) = Level::new().as_avx2() => Level::Avx2(avx2),
        Ok("baseline") => Level::baseline(),
        _ => Level::new(),
    });
    *LEVEL
}

/// False under `RESPITE_JIT=off`, which rules out machine code, and tapes made for guessed ranges.
pub fn jit_is_on() -> bool {
    static IS_ON: LazyLock<bool> =
        LazyLock::new(|| env::var("RESPITE_JIT").as_deref() != Ok("off"));
    *IS_ON
}

/// Every SIMD level that this processor can run, once each.
#[cfg(test)]
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_avx2().map(Level::Avx2).into_iter().chain(best.as_sse4_2().map(Level::Sse4_2)),
    );
    levels.push(Level::baseline());
    #[cfg(feature = "test-without-simd")]
    levels.push(Level::fallback());
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
