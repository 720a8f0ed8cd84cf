//! Encodes a kernel for AVX2: a loop that takes sixteen lanes through all its instructions.
//!
//! The arguments stay where `Entry` in `code.rs` puts them: the scratch columns in `rdi`, the
//! state ones in `rsi`, the vectors left in `rdx`, the `RejectionFrame` in `rcx`, the keys in `r8`
//! and the slots in `r9`. `rbx` is the day's key, `r12` a loop's pass, `r13` the key of that
//! pass, and `r14` the die of a roll. `rax`, `r10`, `r11` and `ymm15` are temporaries.

#![expect(clippy::useless_conversion, reason = "`dynasm!` converts each register")]

use std::mem::offset_of;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use rustc_hash::FxHashMap;

use super::node::{Binary, Cell, DieKey, LoopKind, ThrowKey, Unary};
use super::registers::{Instruction, KeyIndex, Location, Register};
use super::workspace::{CachedKey, RejectionFrame, Ymm, redo_rejected};
use crate::compile::key::Key;
use crate::engine::lanes::tape::Column;
use crate::engine::lanes::vector::Chunk;

const VECTOR: i32 = size_of::<Ymm>() as i32;

/// The memory that a kernel can touch. The encoder widens it for every address that it emits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    /// Where the last scratch column starts, and the last state column, in chunks.
    pub last_columns: [usize; 2],
    pub keys: usize,
    pub slots: usize,
}

/// A kernel's machine code, for pages with these `strides`. None if a column is too far to address.
pub fn encode(instructions: &[Instruction], strides: [usize; 2]) -> Option<(Vec<u8>, Extent)> {
    let mut encoder = Encoder {
        code: VecAssembler::new(0),
        strides,
        extent: Extent::default(),
        constants: FxHashMap::default(),
        slow_paths: Vec::new(),
        open: Vec::new(),
    };
    dynasm!(encoder.code; .arch x64
        ; push rbx; push r12; push r13; push r14
        ; mov rbx, [rcx + offset_of!(RejectionFrame, day_key) as i32]
        ; mov r13, rbx
    );
    // A key outside any block is the same for every vector, so it is hoisted out of the loop.
    let is_hoisted = |instruction: &&Instruction| {
        matches!(instruction, Instruction::Key(_, ThrowKey { block: None, .. }))
    };
    instructions.iter().filter(is_hoisted).for_each(|&it| encoder.emit(it));
    dynasm!(encoder.code; .arch x64; .align 16; ->next_vector:);
    instructions.iter().filter(|it| !is_hoisted(it)).for_each(|&it| encoder.emit(it));
    dynasm!(encoder.code; .arch x64
        ; add rdi, VECTOR
        ; add rsi, VECTOR
        ; dec rdx
        ; jnz ->next_vector
        ; ->done:
        // A failure jumps here with vectors still left, so the result is whether none are.
        ; test rdx, rdx
        ; setz al
        ; pop r14; pop r13; pop r12; pop rbx
        ; vzeroupper
        ; ret
    );
    encoder.emit_slow_paths();
    dynasm!(encoder.code; .arch x64; .align VECTOR as usize);
    for (half, label) in encoder.constants {
        dynasm!(encoder.code; .arch x64; =>label; .bytes [half, half].as_flattened());
    }
    let [scratch, state] = encoder.extent.last_columns;
    i32::try_from(scratch.max(state) * size_of::<Chunk<i16>>()).ok()?;
    Some((encoder.code.finalize().ok()?, encoder.extent))
}

struct Encoder {
    code: VecAssembler<X64Relocation>,
    strides: [usize; 2],
    extent: Extent,
    /// Each constant vector's label, keyed by one half of it, since its two halves are equal.
    constants: FxHashMap<[u8; 16], DynamicLabel>,
    /// Each instruction with a rare path: where that starts, and where it goes back to.
    slow_paths: Vec<(Instruction, [DynamicLabel; 2])>,
    /// The start and the end of each open block, and what it counts if it is a loop.
    open: Vec<([DynamicLabel; 2], Option<LoopKind>)>,
}

/// Encodes an instruction with a [`Location`] among its operands.
macro_rules! at {
    ($encoder:ident, $location:expr, [$($before:tt)*] $([$($after:tt)*])?) => {
        at!(@ $encoder, $location, [$($before)*] [$($($after)*)?])
    };
    (@ $encoder:ident, $location:expr, [$($before:tt)*] [$($after:tt)*]) => {
        match $encoder.operand($location) {
            Operand::Register(it) => dynasm!($encoder.code; .arch x64; $($before)* Ry(it) $($after)*),
            Operand::Scratch(at) => dynasm!($encoder.code; .arch x64; $($before)* [rdi + at] $($after)*),
            Operand::State(at) => dynasm!($encoder.code; .arch x64; $($before)* [rsi + at] $($after)*),
            Operand::Slot(at) => dynasm!($encoder.code; .arch x64; $($before)* [r9 + at] $($after)*),
            Operand::Constant(at) => dynasm!($encoder.code; .arch x64; $($before)* [=>at] $($after)*),
        }
    };
}

enum Operand {
    Register(u8),
    Scratch(i32),
    State(i32),
    Slot(i32),
    Constant(DynamicLabel),
}

impl Encoder {
    fn key_offset(&mut self, KeyIndex(key): KeyIndex) -> i32 {
        self.extent.keys = self.extent.keys.max(key + 1);
        (key * size_of::<CachedKey>()) as i32
    }

    fn operand(&mut self, location: Location) -> Operand {
        let half = match location {
            Location::Register(Register(register)) => return Operand::Register(register),
            Location::Cell(Cell::Slot(slot)) => {
                self.extent.slots = self.extent.slots.max(slot + 1);
                return Operand::Slot(slot as i32 * VECTOR);
            }
            Location::Cell(Cell::Column(Column { index, is_state })) => {
                let chunks = index as usize * self.strides[usize::from(is_state)];
                let last = &mut self.extent.last_columns[usize::from(is_state)];
                *last = chunks.max(*last);
                let at = (chunks * size_of::<Chunk<i16>>()) as i32;
                return if is_state { Operand::State(at) } else { Operand::Scratch(at) };
            }
            Location::Number(number) => std::array::from_fn(|byte| number.to_le_bytes()[byte % 2]),
            Location::Bytes(bytes) => bytes,
        };
        Operand::Constant(
            *self.constants.entry(half).or_insert_with(|| self.code.new_dynamic_label()),
        )
    }

    fn emit(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Load(Register(to), from) => at!(self, from, [vmovdqa Ry(to),]),
            Instruction::Store(to, Register(from)) => {
                at!(self, Location::Cell(to), [vmovdqa] [, Ry(from)])
            }
            Instruction::Key(key, throw) => {
                self.emit_unmixed_key(throw);
                let (slow_path, back) = self.add_slow_path(instruction);
                let at = self.key_offset(key) + offset_of!(CachedKey, unmixed) as i32;
                dynasm!(self.code; .arch x64; cmp rax, [r8 + at]; jne =>slow_path; =>back);
            }
            Instruction::Quarter(Register(to), key, quarter) => {
                let at = self.key_offset(key) + (quarter * size_of::<u32>()) as i32;
                dynasm!(self.code; .arch x64; vpbroadcastd Ry(to), DWORD [r8 + at]);
            }
            Instruction::Binary(to, op, a, b) => self.emit_binary(to, op, a, b),
            Instruction::Unary(to, op, a) => self.emit_unary(to, op, a),
            Instruction::Blend { to, mask, then, otherwise } => {
                at!(self, then, [vpblendvb Ry(to.0), Ry(otherwise.0),] [, Ry(mask.0)])
            }
            Instruction::RedoRejected { may_reject: Register(may_reject), .. } => {
                let (slow_path, back) = self.add_slow_path(instruction);
                dynasm!(self.code; .arch x64
                    ; vptest Ry(may_reject), Ry(may_reject); jnz =>slow_path; =>back
                );
            }
            Instruction::Fail(Register(failed)) => {
                dynasm!(self.code; .arch x64; vptest Ry(failed), Ry(failed); jnz ->done)
            }
            Instruction::If { mask: Register(mask), is_flipped } => {
                let [_, end] = self.open_block(None);
                if is_flipped {
                    at!(self, Location::Number(-1), [vptest Ry(mask),]);
                    dynasm!(self.code; .arch x64; jc =>end);
                } else {
                    dynasm!(self.code; .arch x64; vptest Ry(mask), Ry(mask); jz =>end);
                }
            }
            Instruction::While(cell, kind) => self.open_loop(cell, kind),
            Instruction::Close => self.close_block(),
        }
    }

    /// Queues code for the rare case of `instruction`, and gives labels for there and back.
    fn add_slow_path(&mut self, instruction: Instruction) -> (DynamicLabel, DynamicLabel) {
        let labels = [(); 2].map(|()| self.code.new_dynamic_label());
        self.slow_paths.push((instruction, labels));
        labels.into()
    }

    fn open_block(&mut self, kind: Option<LoopKind>) -> [DynamicLabel; 2] {
        let labels = [(); 2].map(|()| self.code.new_dynamic_label());
        self.open.push((labels, kind));
        labels
    }

    fn open_loop(&mut self, cell: Cell, kind: LoopKind) {
        let [start, end] = self.open_block(Some(kind));
        match kind {
            LoopKind::Passes => dynasm!(self.code; .arch x64; xor r12d, r12d; =>start),
            LoopKind::Dice => dynasm!(self.code; .arch x64; xor r14d, r14d; =>start),
        }
        at!(self, Location::Cell(cell), [vmovdqa ymm15,]);
        dynasm!(self.code; .arch x64; vptest ymm15, ymm15; jz =>end);
        if kind == LoopKind::Passes {
            dynasm!(self.code; .arch x64; mov rax, rbx; xor rax, r12);
            self.emit_mix();
            dynasm!(self.code; .arch x64; mov r13, rax);
        }
    }

    fn close_block(&mut self) {
        let ([start, end], kind) = self.open.pop().expect("a block was opened");
        let code = &mut self.code;
        match kind {
            None => dynasm!(code; .arch x64; =>end),
            Some(LoopKind::Dice) => dynasm!(code; .arch x64; inc r14; jmp =>start; =>end),
            Some(LoopKind::Passes) => {
                dynasm!(code; .arch x64; inc r12; jmp =>start; =>end; mov r13, rbx)
            }
        }
    }

    /// Leaves a throw's key in `rax`, before its last round of mixing.
    fn emit_unmixed_key(&mut self, throw: ThrowKey) {
        match throw.die {
            DieKey::Fixed(key) => dynasm!(self.code; .arch x64; mov rax, QWORD key as i64),
            DieKey::Counted(Key(roll)) => {
                dynasm!(self.code; .arch x64
                    ; mov rax, QWORD roll as i64; mov r10, r14; shl r10, 8; xor rax, r10
                );
                self.emit_mix();
            }
        }
        dynasm!(self.code; .arch x64; xor rax, r13);
        if throw.is_second_word {
            self.emit_mix();
            dynasm!(self.code; .arch x64; xor rax, 1);
        }
    }

    /// Scrambles `rax` as [`Key::with`] does after its first XOR.
    fn emit_mix(&mut self) {
        dynasm!(self.code; .arch x64; mov r10, QWORD Key::STEP as i64; add rax, r10);
        for (shift, factor) in Key::ROUNDS {
            dynasm!(self.code; .arch x64
                ; mov r10, rax; shr r10, shift as i8; xor rax, r10
                ; mov r10, QWORD factor as i64; imul rax, r10
            );
        }
        dynasm!(self.code; .arch x64; mov r10, rax; shr r10, Key::LAST_SHIFT as i8; xor rax, r10);
    }

    fn emit_binary(
        &mut self,
        Register(to): Register,
        op: Binary,
        Register(a): Register,
        b: Location,
    ) {
        macro_rules! by_name {
            ($($op:ident $name:ident),*) => {
                match op { $(Binary::$op => at!(self, b, [$name Ry(to), Ry(a),]),)* }
            };
        }
        by_name!(
            Add vpaddw, Subtract vpsubw, SaturatingAdd vpaddsw, SaturatingSub vpsubsw,
            UnsignedSaturatingSub vpsubusw, Multiply vpmullw, UnsignedMulHigh vpmulhuw,
            SignedMulHigh vpmulhw, Min vpminsw, Max vpmaxsw, And vpand, AndNot vpandn, Or vpor,
            Xor vpxor, Equal vpcmpeqw, Greater vpcmpgtw, Shuffle vpshufb,
            MultiplyAddPairs vpmaddwd, Add32 vpaddd, Subtract32 vpsubd, FloatDivide vdivps
        );
    }

    fn emit_unary(&mut self, Register(to): Register, op: Unary, Register(a): Register) {
        let code = &mut self.code;
        match op {
            Unary::ShiftLeft(by) => dynasm!(code; .arch x64; vpsllw Ry(to), Ry(a), by as i8),
            Unary::ShiftRight(by) => dynasm!(code; .arch x64; vpsrlw Ry(to), Ry(a), by as i8),
            Unary::SignedShiftRight(by) => dynasm!(code; .arch x64; vpsraw Ry(to), Ry(a), by as i8),
            Unary::Abs => dynasm!(code; .arch x64; vpabsw Ry(to), Ry(a)),
            Unary::ShiftUpHalf => dynasm!(code; .arch x64; vpslld Ry(to), Ry(a), 16),
            Unary::ShiftDownHalf => dynasm!(code; .arch x64; vpsrld Ry(to), Ry(a), 16),
            Unary::ToFloat => dynasm!(code; .arch x64; vcvtdq2ps Ry(to), Ry(a)),
            Unary::Truncate => dynasm!(code; .arch x64; vcvttps2dq Ry(to), Ry(a)),
        }
    }

    fn emit_slow_paths(&mut self) {
        let [faces_at, may_reject_at, bits_at, saved_at] = [
            offset_of!(RejectionFrame, faces),
            offset_of!(RejectionFrame, may_reject),
            offset_of!(RejectionFrame, bits),
            offset_of!(RejectionFrame, saved),
        ]
        .map(|at| at as i32);
        if self.slow_paths.is_empty() {
            return;
        }
        for (instruction, [slow_path, back]) in std::mem::take(&mut self.slow_paths) {
            match instruction {
                Instruction::Key(key, _) => {
                    let key_at = self.key_offset(key);
                    dynasm!(self.code; .arch x64; =>slow_path; lea r11, [r8 + key_at]; call ->mix_key)
                }
                Instruction::RedoRejected { faces, may_reject, key, sides } => {
                    let key_at = self.key_offset(key);
                    dynasm!(self.code; .arch x64
                        ; =>slow_path
                        ; vmovdqa [rcx + faces_at], Ry(faces.0)
                        ; vmovdqa [rcx + may_reject_at], Ry(may_reject.0)
                        ; lea r10, [r8 + key_at]
                        ; mov eax, sides.into()
                        ; call ->reroll
                        ; vmovdqa Ry(faces.0), [rcx + faces_at]
                    )
                }
                _ => {}
            }
            dynasm!(self.code; .arch x64; jmp =>back);
        }
        dynasm!(self.code; .arch x64; ->mix_key:; mov [r11 + offset_of!(CachedKey, unmixed) as i32], rax);
        self.emit_mix();
        dynasm!(self.code; .arch x64
            ; vmovq xmm15, rax
            ; vpunpcklwd xmm15, xmm15, xmm15
            ; vmovdqu [r11], xmm15
            ; ret
        );
        // Calls `redo_rejected` for a die that may need rejecting, and saves the registers in use.
        dynasm!(self.code; .arch x64; ->reroll:);
        for register in 0..16_u8 {
            let at = saved_at + i32::from(register) * VECTOR;
            dynasm!(self.code; .arch x64; vmovdqa [rcx + at], Ry(register));
        }
        for (column, quarter) in Column::random_bits().into_iter().zip(0..) {
            self.emit(Instruction::Load(Register(0), Location::Cell(Cell::Column(column))));
            dynasm!(self.code; .arch x64; vmovdqa [rcx + bits_at + quarter * VECTOR], ymm0);
        }
        // Two return addresses and ten registers leave the stack aligned, as a call needs it.
        dynasm!(self.code; .arch x64
            ; push rdi; push rsi; push rdx; push rcx; push r8; push r9
            ; mov rdi, rcx; mov rsi, r10; mov edx, eax
            ; mov rax, QWORD redo_rejected as *const () as i64
            ; vzeroupper
            ; call rax
            ; pop r9; pop r8; pop rcx; pop rdx; pop rsi; pop rdi
        );
        for register in 0..16_u8 {
            let at = saved_at + i32::from(register) * VECTOR;
            dynasm!(self.code; .arch x64; vmovdqa Ry(register), [rcx + at]);
        }
        dynasm!(self.code; .arch x64; ret);
    }
}

#[cfg(test)]
mod tests {
    use super::super::builder::KernelBuilder;
    use super::super::node::Node;
    use super::super::registers::allocate;
    use super::*;

    #[test]
    fn the_extent_covers_all_that_the_final_instructions_name() {
        let (mut builder, to) = (KernelBuilder::default(), Column { index: 5, is_state: false });
        // Only the rare path of this die reads its key, and the trajectory's bits.
        let throw = ThrowKey { die: DieKey::Fixed(1), is_second_word: false, block: None };
        let (key, zero) = (builder.graph.push(Node::Key(throw)), builder.graph.number(0));
        let faces =
            builder.graph.push(Node::RedoRejected { faces: zero, may_reject: zero, key, sides: 6 });
        builder.write(to, faces);
        let needed = builder.finish(|_| true);
        assert!(needed.contains(&key));

        let mut instructions = allocate(&builder.graph, &needed, 0);
        // A spill is in no graph.
        instructions.push(Instruction::Store(Cell::Slot(6), Register(0)));
        let (_, extent) = encode(&instructions, [16, 48]).unwrap();
        assert_eq!(extent, Extent { last_columns: [5 * 16, 3 * 48], keys: 1, slots: 7 });
        assert!(encode(&instructions, [1 << 30, 48]).is_none());
    }
}
