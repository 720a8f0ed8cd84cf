//! Rules are read, compiled and played by recursion, which the deepest legal ones take far past
//! an ordinary thread's stack.

/// More than is needed, so that work inside other work stays on the same stack.
pub const GRANTED: usize = 32 << 20;

/// Does `work` on a stack with room for any rules within the limits.
#[cfg(not(target_arch = "wasm32"))]
pub fn with_big_stack<T>(work: impl FnOnce() -> T) -> T {
    const NEEDED: usize = 24 << 20;
    stacker::maybe_grow(NEEDED, GRANTED, work)
}

/// `web/build` gives the module such a stack from the start.
#[cfg(target_arch = "wasm32")]
pub fn with_big_stack<T>(work: impl FnOnce() -> T) -> T {
    work()
}
