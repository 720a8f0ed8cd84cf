//! Cuts a stage of a program into segments of about one roll each, after which equal states can be
//! merged. Liveness analysis finds which registers a state must hold between segments.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::states::{Interner, Layout, States};
use crate::compile::program::{FINISHED, Instr, Program, Reg, Roll, Stage, Term, stage_at};
use crate::model::game::campaign::When;

pub type Live = BTreeSet<Reg>;

/// Instructions with at most one roll on any path, or two if the first is a *gate*: one small die
/// that depends on nothing before it ([`is_gate`]).
pub struct Segment<'a> {
    pub instrs: &'a [Instr],
    /// Parallel moves, made at the end.
    pub moves: Vec<(Reg, Term)>,
    /// The fields of the incoming state that the segment reads.
    pub read: Layout,
    /// The fields of the incoming state that are passed on, and where those go in the outgoing one.
    pub kept_before: Layout,
    pub kept_after: Layout,
    /// The fields of the outgoing state that the segment sets.
    pub written: Layout,
    /// The whole outgoing state.
    pub after: Layout,
    pub cache: RefCell<OutcomeCache>,
}

pub enum Section<'a> {
    Segment(Box<Segment<'a>>),
    /// `when` is the part of the state that holds the condition.
    Branch {
        when: Layout,
        arms: Box<[Route<'a>; 2]>,
    },
    Loop {
        test: Layout,
        body: Box<Route<'a>>,
    },
}

/// A block as a series of sections. The last segment gives the layout of the result.
pub struct Route<'a> {
    pub sections: Vec<Section<'a>>,
    pub last: Segment<'a>,
}

/// The most rolls on one path. A loop counts as two, so that it gets a section of its own.
fn rolls(instr: &Instr) -> usize {
    let in_block = |block: &[Instr]| block.iter().map(rolls).sum::<usize>();
    match instr {
        Instr::Roll(_) | Instr::Pool(_) => 1,
        Instr::Branch(branch) => in_block(&branch.then).max(in_block(&branch.otherwise)),
        Instr::Repeat(_) => 2,
        _ => 0,
    }
}

/// The registers that `instrs` and then `moves` read from before them.
fn reads(instrs: &[Instr], moves: &[(Reg, Term)]) -> Live {
    let mut live: Live = moves.iter().filter_map(|(_, from)| from.reg()).collect();
    for instr in instrs.iter().rev() {
        match instr {
            Instr::Branch(branch) => {
                live.extend(branch.when.reg());
                for taken in [true, false] {
                    live.extend(reads(branch.arm(taken), &Vec::from_iter(branch.moves(taken))));
                }
            }
            Instr::Repeat(repeat) => {
                live.extend(reads(&repeat.body, &Vec::from_iter(repeat.next_moves())));
                live.extend(repeat.carried.iter().filter_map(|carried| carried.first.reg()));
            }
            _ => instr.each_read(&mut |term| live.extend(term.reg())),
        }
        instr.sets().iter().for_each(|reg| _ = live.remove(reg));
    }
    live
}

/// The registers that `instrs` and `moves` set for what follows them.
fn written(instrs: &[Instr], moves: &[(Reg, Term)]) -> Live {
    instrs.iter().flat_map(Instr::sets).chain(moves.iter().map(|(to, _)| *to)).collect()
}

fn live_before(instrs: &[Instr], moves: &[(Reg, Term)], after: &Live) -> Live {
    &(after - &written(instrs, moves)) | &reads(instrs, moves)
}

impl<'a> Segment<'a> {
    fn new(
        program: &Program,
        instrs: &'a [Instr],
        mut moves: Vec<(Reg, Term)>,
        before: &Live,
        after: &Live,
    ) -> Self {
        // A move that only copies an incoming register is made by repacking the state. That
        // register is then not an input, so the cache hits more.
        let set_here = written(instrs, &[]);
        let is_handed_on = |(to, from): &mut (Reg, Term)| {
            after.contains(to) && from.reg().is_some_and(|from| !set_here.contains(&from))
        };
        let handed_on: Vec<(Reg, Term)> = moves.extract_if(.., is_handed_on).collect();
        let (read, set) = (reads(instrs, &moves), written(instrs, &moves));
        let source = |reg: Reg| match handed_on.iter().find(|(to, _)| *to == reg) {
            Some((_, from)) => from.reg(),
            None => (!set.contains(&reg)).then_some(reg),
        };
        let sources: Live = after.iter().filter_map(|&reg| source(reg)).collect();
        let [before, after] =
            [before, after].map(|live| Layout::new(program, live.iter().copied()));
        let (read, written) =
            (before.part(|reg| read.contains(&reg)), after.part(|reg| set.contains(&reg)));
        let cache = RefCell::new(OutcomeCache::new(&read, &written));
        Segment {
            instrs,
            moves,
            read,
            kept_before: before.part(|reg| sources.contains(&reg)),
            kept_after: after.taken_from(source),
            written,
            after,
            cache,
        }
    }
}

/// A segment's outcomes for each distinct input that it has met.
pub struct OutcomeCache {
    pub inputs: Interner,
    pub changes: Interner,
    /// Ids in `changes`, with chances. Those of input `i` are at `starts[i]..starts[i + 1]`.
    pub outcomes: Vec<(usize, f64)>,
    pub starts: Vec<u32>,
}

impl OutcomeCache {
    pub fn new(read: &Layout, written: &Layout) -> Self {
        OutcomeCache {
            inputs: Interner::of(read),
            changes: Interner::of(written),
            outcomes: Vec::new(),
            starts: vec![0],
        }
    }

    pub fn size_in_words(&self) -> usize {
        2 * self.outcomes.len() + self.inputs.size_in_words() + self.changes.size_in_words()
    }
}

/// Whether the instructions start with one small die and read nothing from before it, like the test
/// in `if: d20 <= 2`.
fn is_gate(instrs: &[Instr]) -> bool {
    let is_small = |roll: &Roll| {
        roll.dice.count == Term::ONE
            && matches!(roll.dice.sides, Term::Const(..=100))
            && roll.dice.explode.is_none()
    };
    matches!(instrs.first(), Some(Instr::Roll(roll)) if is_small(roll))
        && reads(instrs, &[]).is_empty()
}

/// A segment before liveness is known, and the loop or branch of several rolls that follows it.
struct Stretch<'a> {
    instrs: &'a [Instr],
    moves: Vec<(Reg, Term)>,
    then: Option<&'a Instr>,
}

/// Cuts a block before each further roll, and around each loop or branch of several rolls.
fn stretches<'a>(block: &'a [Instr], last_moves: Vec<(Reg, Term)>) -> Vec<Stretch<'a>> {
    let plain = |instrs| Stretch { instrs, moves: Vec::new(), then: None };
    let (mut all, mut start, mut rolled_at) = (Vec::new(), 0, None);
    for (index, instr) in block.iter().enumerate() {
        let instrs = &block[start..index];
        match rolls(instr) {
            0 => {}
            1 if rolled_at.is_none() => rolled_at = Some(index),
            // A cut after a gate would multiply the states and merge none, so it shares a segment
            // with the next branch. What comes before is cut off, to keep the cache's key small.
            1 if let (Instr::Branch(_), Some(gate)) = (instr, rolled_at)
                && is_gate(&block[gate..index]) =>
            {
                let parts = [&block[start..gate], &block[gate..=index]];
                all.extend(parts.into_iter().filter(|part| !part.is_empty()).map(plain));
                (start, rolled_at) = (index + 1, None);
            }
            1 => {
                all.push(plain(instrs));
                (start, rolled_at) = (index, Some(index));
            }
            _ => {
                let moves = match instr {
                    Instr::Repeat(repeat) => repeat.first_moves().collect(),
                    _ => Vec::new(),
                };
                all.push(Stretch { instrs, moves, then: Some(instr) });
                (start, rolled_at) = (index + 1, None);
            }
        }
    }
    // If the block ends with a gate's segment, put the moves there rather than in an empty one.
    let rest = if start == block.len() { all.pop_if(|last| last.then.is_none()) } else { None };
    let instrs = rest.map_or(&block[start..], |last| last.instrs);
    all.push(Stretch { instrs, moves: last_moves, then: None });
    all
}

impl<'a> Route<'a> {
    /// The number of sections, counting the last segment as one.
    pub fn length(&self) -> usize {
        self.sections.len() + 1
    }

    /// `before` and `after` are the registers that states hold on entry and on exit.
    pub fn new(
        program: &Program,
        block: &'a [Instr],
        moves: Vec<(Reg, Term)>,
        before: &Live,
        after: &Live,
    ) -> Self {
        let mut stretches = stretches(block, moves);
        // Backward liveness: at the end of each stretch, and after its branch or loop.
        let mut lives = Vec::new();
        let mut live = after.clone();
        for stretch in stretches.iter().rev() {
            let at_end = match stretch.then {
                Some(Instr::Repeat(repeat)) => {
                    let nexts: Vec<_> = repeat.next_moves().collect();
                    &(&live | &reads(&repeat.body, &nexts)) | &written(&[], &nexts)
                }
                Some(instr) => live_before(std::slice::from_ref(instr), &[], &live),
                None => live.clone(),
            };
            let next =
                std::mem::replace(&mut live, live_before(stretch.instrs, &stretch.moves, &at_end));
            lives.push((at_end, next));
        }
        let last = stretches.pop().expect("a block ends in a stretch");
        let mut sections = Vec::new();
        let mut held = before.clone();
        for (Stretch { instrs, moves, then }, (at_end, next)) in
            stretches.into_iter().zip(lives.into_iter().rev())
        {
            let segment = Segment::new(program, instrs, moves, &held, &at_end);
            sections.push(Section::Segment(Box::new(segment)));
            let layout_of = |test: Option<Reg>| {
                Layout::new(program, at_end.iter().copied()).part(|reg| Some(reg) == test)
            };
            held = match then {
                Some(Instr::Branch(branch)) => {
                    let arms = Box::new([true, false].map(|taken| {
                        let moves = branch.moves(taken).collect();
                        Route::new(program, branch.arm(taken), moves, &at_end, &next)
                    }));
                    sections.push(Section::Branch { when: layout_of(branch.when.reg()), arms });
                    next
                }
                Some(Instr::Repeat(repeat)) => {
                    let moves = repeat.next_moves().collect();
                    let body = Box::new(Route::new(program, &repeat.body, moves, &at_end, &at_end));
                    // The first carried register is the loop's condition.
                    let test = layout_of(Some(repeat.carried[0].reg));
                    sections.push(Section::Loop { test, body });
                    at_end
                }
                _ => at_end,
            };
        }
        Route { sections, last: Segment::new(program, last.instrs, last.moves, &held, after) }
    }
}

/// The route of each stage of a program, and how its state is packed between days.
pub struct Routes<'a> {
    pub layout: Layout,
    /// The part of `layout` that says whether the cycle's days are over.
    pub finished: Layout,
    /// The opening, the day and the next cycle.
    stages: [Route<'a>; 3],
}

impl<'a> Routes<'a> {
    pub fn of(program: &'a Program) -> Self {
        let code = &program.code;
        let state: Live = code.state_regs().collect();
        let layout = Layout::new(program, state.iter().copied());
        let route = |stage: &'a Stage, before: &Live| {
            let moves = code.state_regs().zip(stage.results.clone()).collect();
            Route::new(program, &stage.body, moves, before, &state)
        };
        let opening = route(&code.opening, &Live::new());
        let stages = [opening, route(&code.day, &state), route(&code.next_cycle, &state)];
        Routes { finished: layout.part(|reg| reg == code.state[FINISHED].reg), layout, stages }
    }

    pub fn route(&self, when: When) -> &Route<'a> {
        stage_at(when, self.stages.each_ref())
    }

    pub fn no_states(&self) -> States {
        States::new(self.layout.words)
    }
}
