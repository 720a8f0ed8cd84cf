//! Cancels work by unwinding its thread, since the innermost loops return no `Result`.

use std::cell::OnceCell;
use std::sync::Arc;

/// True once the work is no longer wanted.
pub type Signal = Arc<dyn Fn() -> bool + Send + Sync>;

/// What the stack is unwound with.
pub struct Halted;

thread_local! {
    static SIGNAL: OnceCell<Signal> = const { OnceCell::new() };
}

/// Makes this thread obey `signal`. The thread's owner must catch the unwinding.
pub fn heed(signal: Signal) {
    SIGNAL.with(|own| _ = own.set(signal));
}

#[inline(never)]
pub fn if_asked() {
    if SIGNAL.with(|own| own.get().is_some_and(|is_asked| is_asked())) {
        std::panic::resume_unwind(Box::new(Halted));
    }
}
