//! The workbench as a WebAssembly module. `web/site/worker.js` is the other side.
//!
//! Such a module can trade only numbers with its host, so text goes by address, and Rust has no
//! safe way to name an import or an export. A binding generator would hide these same lines, and
//! add a tool to the build.

#![allow(unsafe_code)]

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::language::halt;
use crate::study::play::crew::{self, Crew};
use crate::workbench;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn fetch_message(start: *mut u8);
    fn send_reply(start: *const u8, length: usize);
    /// Does nothing. WebKit can end a worker only while it is in JavaScript.
    safe fn pause();
    safe fn claim() -> usize;
    /// Gives the length of what the others sent, which `fetch_message` then copies.
    fn exchange(start: *const u8, length: usize) -> usize;
}

fn fetched(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the host writes the `length` bytes that it announced, and keeps no address.
    unsafe { fetch_message(bytes.as_mut_ptr()) };
    bytes
}

struct Workers {
    size: usize,
    place: usize,
}

impl Crew for Workers {
    fn size(&self) -> usize {
        self.size
    }

    fn place(&self) -> usize {
        self.place
    }

    fn claim(&self) -> usize {
        claim()
    }

    fn exchange(&self, own: &[u8]) -> Vec<u8> {
        // SAFETY: the host copies the bytes before it returns.
        fetched(unsafe { exchange(own.as_ptr(), own.len()) })
    }
}

/// `size` workers are answering the same question. A panic ends in a trap, at which the host starts
/// another.
#[unsafe(no_mangle)]
extern "C" fn respite_ask(length: usize, size: usize, place: usize) {
    static CHECKS: AtomicU8 = AtomicU8::new(0);
    halt::heed(Arc::new(|| {
        if CHECKS.fetch_add(1, Ordering::Relaxed) == 0 {
            pause();
        }
        false
    }));
    let question = fetched(length);
    // SAFETY: the host copies the reply before it returns.
    let send = |reply: String| unsafe { send_reply(reply.as_ptr(), reply.len()) };
    let ask = || workbench::ask(&String::from_utf8_lossy(&question), &send);
    if size > 1 { crew::as_member_of(Rc::new(Workers { size, place }), ask) } else { ask() }
}
