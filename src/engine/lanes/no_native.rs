//! Stands in for `native`, the JIT compiler, on processors other than x86-64. It has the same
//! interface but never makes machine code, so every tape is interpreted.

use fearless_simd::Level;

use super::bailout::Bailout;
use super::notes::Notes;
use super::tape::{KernelId, TapeStep};
use super::vector::{Page, Width};
use crate::compile::key::Key;

/// Has no values, so `run` can never be called.
#[derive(Debug)]
pub enum MachineCode {}

#[derive(Default)]
pub struct Workspace {}

impl MachineCode {
    pub fn run<T: Width>(
        &self,
        _: KernelId,
        _: (&Page<T>, Key),
        _: &mut Workspace,
        _: &mut Notes,
    ) -> Result<(), Bailout> {
        match *self {}
    }
}

pub fn is_available(_: Level) -> bool {
    false
}

pub fn translated(_: &[TapeStep], _: [usize; 2]) -> Option<(Vec<TapeStep>, MachineCode)> {
    None
}
