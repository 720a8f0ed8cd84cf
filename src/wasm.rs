//! The workbench as a WebAssembly module. `web/site/worker.js` is the other side.
//!
//! Such a module can trade only numbers with its host, so text goes by address, and Rust has no
//! safe way to name an import or an export. A binding generator would hide these same lines, and
//! add a tool to the build.

#![allow(unsafe_code)]

use crate::workbench;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn fetch_question(start: *mut u8);
    fn send_reply(start: *const u8, length: usize);
}

/// A panic ends in a trap, at which the host starts another worker.
#[unsafe(no_mangle)]
extern "C" fn respite_ask(length: usize) {
    let mut question = vec![0; length];
    // SAFETY: the host writes the `length` bytes that it announced, and keeps no address.
    unsafe { fetch_question(question.as_mut_ptr()) };
    // SAFETY: the host copies the reply before it returns.
    let send = |reply: String| unsafe { send_reply(reply.as_ptr(), reply.len()) };
    workbench::ask(&String::from_utf8_lossy(&question), &send);
}
