//! Runs a question on threads of its own, until it is answered or nobody listens.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::language::halt::{self, Halted};
use crate::language::stack;
use crate::workbench;

/// Dropping the receiver stops the work. A pool for each job means that none waits for another.
pub fn start(request: String, threads: usize) -> UnboundedReceiver<String> {
    let (sender, receiver) = unbounded_channel();
    let listener = sender.downgrade();
    let is_unwanted: halt::Signal =
        Arc::new(move || listener.upgrade().is_none_or(|it| it.is_closed()));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(stack::GRANTED)
        .start_handler(move |_| halt::heed(is_unwanted.clone()))
        .build();
    match pool {
        Err(cause) => _ = sender.send(workbench::panic_reply(&cause.to_string())),
        Ok(pool) => pool.spawn(move || {
            let ask = || workbench::ask(&request, &|reply| _ = sender.send(reply));
            match panic::catch_unwind(AssertUnwindSafe(ask)) {
                Err(cause) if !cause.is::<Halted>() => {
                    _ = sender.send(workbench::panic_reply("the terminal has the details"))
                }
                _ => {}
            }
        }),
    }
    receiver
}
