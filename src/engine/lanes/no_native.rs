//! Stands in for `native` on processors for which no machine code is written.

use fearless_simd::Level;

use super::notes::Notes;
use super::tape::{KernelId, Step};
use super::trouble::Trouble;
use super::vector::{Page, Width};
use crate::compile::key::Key;

#[derive(Debug)]
pub enum Code {}

#[derive(Default)]
pub struct Workspace {}

impl Code {
    pub fn run<T: Width>(
        &self,
        _: KernelId,
        _: (&Page<T>, Key),
        _: &mut Workspace,
        _: &mut Notes,
    ) -> Result<(), Trouble> {
        match *self {}
    }
}

pub fn suits(_: Level) -> bool {
    false
}

pub fn translated(_: &[Step], _: [usize; 2]) -> Option<(Vec<Step>, Code)> {
    None
}
