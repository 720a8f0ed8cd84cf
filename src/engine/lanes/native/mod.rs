//! The JIT compiler. It replaces each run of steps in a 16-bit tape with one *kernel*: a loop of
//! AVX2 machine code that keeps its values in registers, where each step would store a column.
//!
//! `steps` and `throws` lower steps through the `builder` into a `graph` of nodes. `registers`
//! allocates registers, `x86` encodes the instructions, and `code` runs them. Rare steps stay with
//! the interpreter, as do costly branches, which it can run on just the lanes that take them.

mod builder;
mod code;
mod graph;
mod node;
mod registers;
mod steps;
mod throws;
mod workspace;
mod x86;

use fearless_simd::Level;
use rustc_hash::FxHashSet;

use super::tape::{Column, Merge, Operand, Region, TapeStep};
use builder::KernelBuilder;
use code::Kernels;
pub use code::MachineCode;
pub use workspace::Workspace;

/// A kernel is ended once past this many nodes, so that its loop stays in the micro-op cache.
const MOST_NODES: usize = 2_000;

type Columns = FxHashSet<Column>;

/// Whether the JIT can be used at this SIMD level.
pub fn is_available(level: Level) -> bool {
    level.as_avx2().is_some()
}

/// The tape with kernels in place of runs of steps, and their code, for pages with these `strides`.
/// None if the code cannot be made or run.
pub fn translated(steps: &[TapeStep], strides: [usize; 2]) -> Option<(Vec<TapeStep>, MachineCode)> {
    let mut kernels = Kernels::new(strides);
    let steps = translate_block(steps, Columns::default(), None, &mut kernels)?;
    Some((steps, kernels.into_code()?))
}

/// Translates a list of steps. `live` holds the scratch columns that are live after it.
/// If it is the body of a `region`, its last kernel also does the region's merges.
fn translate_block(
    steps: &[TapeStep],
    mut live: Columns,
    region: Option<&Region>,
    kernels: &mut Kernels,
) -> Option<Vec<TapeStep>> {
    // Each piece is a kernel, the steps in it, and any step after it that stays interpreted.
    let (mut pieces, mut builder, mut first) = (Vec::new(), KernelBuilder::default(), 0);
    for (index, step) in steps.iter().enumerate() {
        let is_compiled = steps::can_compile(step, false);
        if is_compiled {
            builder.add(step);
        }
        if !is_compiled || builder.graph.len() > MOST_NODES {
            let compiled = &steps[first..index + usize::from(is_compiled)];
            pieces.push((std::mem::take(&mut builder), compiled, (!is_compiled).then_some(step)));
            first = index + 1;
        }
    }
    region.into_iter().for_each(|region| builder.add_merges(region));
    pieces.push((builder, &steps[first..], None));

    let (mut translated, mut to_merge) = (Vec::new(), region);
    for (builder, compiled, interpreted) in pieces.into_iter().rev() {
        if let Some(step) = interpreted {
            update_liveness(&mut live, step);
            translated.push(match step {
                TapeStep::Region(region) => {
                    TapeStep::Region(Box::new(with_kernels(region, kernels)?))
                }
                _ => step.clone(),
            });
        }
        if !compiled.is_empty() || to_merge.is_some_and(|region| !region.merges.is_empty()) {
            translated.push(TapeStep::Kernel(
                kernels.add(builder, |column| column.is_state || live.contains(&column))?,
            ));
        }
        if let Some(region) = to_merge.take() {
            let sides = region.merges.iter().flat_map(|merge| [merge.then, merge.otherwise]);
            live = sides.filter_map(Operand::column).chain([region.when]).collect();
        }
        compiled.iter().rev().for_each(|step| update_liveness(&mut live, step));
    }
    translated.reverse();
    Some(translated)
}

/// Translates an interpreted region's body. The last kernel does the merges, so it needs `when`.
fn with_kernels(region: &Region, kernels: &mut Kernels) -> Option<Region> {
    let targets = region.merges.iter().map(|merge| merge.to).collect();
    let done = |merge: &Merge| Merge { then: Operand::Column(merge.to), ..*merge };
    let when = Some(region.when).filter(|when| !region.inputs.contains(when));
    Some(Region {
        body: translate_block(&region.body, targets, Some(region), kernels)?,
        merges: region.merges.iter().map(done).collect(),
        inputs: region.inputs.iter().copied().chain(when).collect(),
        ..*region
    })
}

/// Liveness analysis: turns the columns that are live after a step into those live before it.
fn update_liveness(live: &mut Columns, step: &TapeStep) {
    let mut step = match step {
        // Its `inputs` stand for its body, which could be most of the tape.
        TapeStep::Region(region) => {
            let (merges, inputs) = (region.merges.clone(), region.inputs.clone());
            TapeStep::Region(Box::new(Region { body: Vec::new(), merges, inputs, ..**region }))
        }
        plain => plain.clone(),
    };
    step.each_write(&mut |column| _ = live.remove(column));
    step.each_read(&mut |column| _ = live.insert(*column));
    if let TapeStep::Region(region) = step {
        live.extend(region.inputs);
    }
}
