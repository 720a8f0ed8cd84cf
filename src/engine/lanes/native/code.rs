//! Runs machine code, which Rust can only do with `unsafe`.
//!
//! Besides its stack frame and its constants, a *kernel* (one loop of machine code) touches only
//! the columns, keys and slots that it names. The encoder notes how far those reach, and [`MachineCode::run`] checks that.
//! `docs/performance.md` measures the speed that this buys.

#![allow(unsafe_code)]

use dynasmrt::ExecutableBuffer;
use dynasmrt::mmap::MutableBuffer;

use super::builder::KernelBuilder;
use super::registers;
use super::workspace::{Accumulator, CachedKey, RejectionFrame, Workspace, Ymm};
use super::x86::{self, Extent};
use crate::compile::key::Key;
use crate::engine::lanes::bailout::Bailout;
use crate::engine::lanes::notes::Notes;
use crate::engine::lanes::tape::{Column, KernelId};
use crate::engine::lanes::vector::{Chunk, Page, Width};

/// Takes the first scratch and state columns, and their length in vectors. True if no lane failed.
pub type Entry = unsafe extern "sysv64" fn(
    *const Chunk<i16>,
    *const Chunk<i16>,
    usize,
    &mut RejectionFrame,
    *mut CachedKey,
    *mut Ymm,
) -> bool;

#[derive(Debug)]
struct Kernel {
    start: usize,
    extent: Extent,
    /// The slots that keep a running total, and what each counts.
    totals: Vec<(usize, Accumulator)>,
}

/// The kernels of one tape, for pages with these `strides`.
#[derive(Debug)]
pub struct Kernels {
    strides: [usize; 2],
    all: Vec<Kernel>,
    bytes: Vec<u8>,
}

impl Kernels {
    pub fn new(strides: [usize; 2]) -> Self {
        Kernels { strides, all: Vec::new(), bytes: Vec::new() }
    }

    /// Encodes a kernel. `is_read` says which columns are read after it, and so must be stored.
    pub fn add(
        &mut self,
        mut builder: KernelBuilder,
        is_read: impl Fn(Column) -> bool,
    ) -> Option<KernelId> {
        let needed = builder.finish(is_read);
        let instructions = registers::allocate(&builder.graph, &needed, builder.slots.len());
        let (bytes, mut extent) = x86::encode(&instructions, self.strides)?;
        // Rust sets up and reads every total, whether or not an instruction is left that uses it.
        extent.slots = extent.slots.max(builder.slots.len());
        let start = self.bytes.len().next_multiple_of(64);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        let totals =
            (0..).zip(builder.slots).filter_map(|(slot, total)| Some((slot, total?))).collect();
        self.all.push(Kernel { start, extent, totals });
        Some(KernelId(self.all.len() - 1))
    }

    /// None if the processor has no AVX2, or the system gives no memory that can be run.
    pub fn into_code(self) -> Option<MachineCode> {
        let mut memory = MutableBuffer::new(self.bytes.len()).ok()?;
        memory.set_len(self.bytes.len());
        memory.copy_from_slice(&self.bytes);
        let memory = memory.make_exec().ok().filter(|_| is_x86_feature_detected!("avx2"))?;
        Some(MachineCode { memory, strides: self.strides, kernels: self.all })
    }
}

#[derive(Debug)]
pub struct MachineCode {
    memory: ExecutableBuffer,
    strides: [usize; 2],
    kernels: Vec<Kernel>,
}

impl MachineCode {
    #[inline(always)]
    pub fn run<T: Width>(
        &self,
        KernelId(kernel): KernelId,
        (page, day_key): (&Page<T>, Key),
        workspace: &mut Workspace,
        notes: &mut Notes,
    ) -> Result<(), Bailout> {
        assert!(page.strides == self.strides && page.chunks > 0 && size_of::<T>() == 2);
        let Kernel { start, extent, ref totals } = self.kernels[kernel];
        let Extent { last_columns, keys, slots } = extent;
        let scratch = &page.memory[page.starts[0]..][..last_columns[0] + page.chunks];
        let state = &page.memory[page.starts[1]..][..last_columns[1] + page.chunks];
        let vectors = page.chunks * size_of::<Chunk<T>>() / size_of::<Ymm>();
        let (frame, keys, slots) = workspace.prepare([keys, slots], totals, (day_key, page.lanes));
        // SAFETY: `x86::encode` wrote an `Entry` here, for this processor. Every column that it
        // names lies in the two slices, which are aligned cells, and it has its keys and slots.
        let has_passed = unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.memory[start..].as_ptr());
            let (scratch, state) = (scratch.as_ptr().cast(), state.as_ptr().cast());
            entry(scratch, state, vectors, frame, keys.as_mut_ptr(), slots.as_mut_ptr())
        };
        workspace.add_to_notes(totals, notes);
        if has_passed { Ok(()) } else { Err(Bailout) }
    }
}
