//! A 16-bit tape in, the same tape out, with each run of steps made one *kernel* of AVX2 machine
//! code. A kernel keeps its values in registers, where each step would store a column.
//!
//! `steps` and `throws` write into a `draft`, whose `graph` folds what it can. `registers` places
//! the values, `x86` encodes them, and `code` runs the result. Rare steps stay with the
//! interpreter, as do costly regions, which it packs.

mod code;
mod draft;
mod graph;
mod node;
mod registers;
mod steps;
mod throws;
mod workspace;
mod x86;

use fearless_simd::Level;
use rustc_hash::FxHashSet;

use super::tape::{Column, Merge, Operand, Region, Step};
pub use code::Code;
use code::Kernels;
use draft::Draft;
pub use workspace::Workspace;

/// A kernel is ended at this many operations, so that its loop stays in the cache of decoded ones.
const LONGEST: usize = 2_000;

type Columns = FxHashSet<Column>;

pub fn suits(level: Level) -> bool {
    level.as_avx2().is_some()
}

/// None where machine code cannot be run. `strides` are those of the pages that it will run on.
pub fn translated(steps: &[Step], strides: [usize; 2]) -> Option<(Vec<Step>, Code)> {
    let mut kernels = Kernels::new(strides);
    let steps = block(steps, Columns::default(), None, &mut kernels)?;
    Some((steps, kernels.into_code()?))
}

/// `read` are the scratch columns that are read after it. The body of a `region` also does its merges.
fn block(
    steps: &[Step],
    mut read: Columns,
    region: Option<&Region>,
    kernels: &mut Kernels,
) -> Option<Vec<Step>> {
    // Each draft, the steps that are in it, and the step that then goes to the interpreter.
    let (mut pieces, mut draft, mut first) = (Vec::new(), Draft::default(), 0);
    for (place, step) in steps.iter().enumerate() {
        let is_taken = steps::fits(step, false);
        if is_taken {
            draft.add(step);
        }
        if !is_taken || draft.graph.len() > LONGEST {
            let taken = &steps[first..place + usize::from(is_taken)];
            pieces.push((std::mem::take(&mut draft), taken, (!is_taken).then_some(step)));
            first = place + 1;
        }
    }
    region.into_iter().for_each(|region| draft.merge(region));
    pieces.push((draft, &steps[first..], None));

    let (mut block, mut merged) = (Vec::new(), region);
    for (draft, taken, left) in pieces.into_iter().rev() {
        if let Some(step) = left {
            step_back(&mut read, step);
            block.push(match step {
                Step::Region(region) => Step::Region(Box::new(with_kernels(region, kernels)?)),
                _ => step.clone(),
            });
        }
        if !taken.is_empty() || merged.is_some_and(|region| !region.merges.is_empty()) {
            block.push(Step::Kernel(kernels.add(draft, |it| it.lasting || read.contains(&it))?));
        }
        if let Some(region) = merged.take() {
            let sides = region.merges.iter().flat_map(|merge| [merge.then, merge.otherwise]);
            read = sides.filter_map(Operand::column).chain([region.when]).collect();
        }
        taken.iter().rev().for_each(|step| step_back(&mut read, step));
    }
    block.reverse();
    Some(block)
}

fn with_kernels(region: &Region, kernels: &mut Kernels) -> Option<Region> {
    let targets = region.merges.iter().map(|merge| merge.to).collect();
    let done = |merge: &Merge| Merge { then: Operand::Column(merge.to), ..*merge };
    let when = Some(region.when).filter(|when| !region.inputs.contains(when));
    Some(Region {
        body: block(&region.body, targets, Some(region), kernels)?,
        merges: region.merges.iter().map(done).collect(),
        inputs: region.inputs.iter().copied().chain(when).collect(),
        ..*region
    })
}

/// Turns the columns that are read after a step into those that are read from it on.
fn step_back(read: &mut Columns, step: &Step) {
    let mut step = step.clone();
    step.each_write(&mut |column| _ = read.remove(column));
    step.each_read(&mut |column| _ = read.insert(*column));
    if let Step::Region(region) = step {
        read.extend(region.inputs);
    }
}
