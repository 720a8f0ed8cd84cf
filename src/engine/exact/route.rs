//! Cuts a stage into legs of one roll each, and finds what must be kept between them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::states::{Layout, Numbering};
use crate::compile::program::{Instr, Join, Program, Reg, Roll, Term};

pub type Live = BTreeSet<Reg>;

/// Instructions that roll once, or once more behind a gate. Equal states are merged at its end.
pub struct Leg<'a> {
    pub instrs: &'a [Instr],
    /// Made all at once, at the end.
    pub moves: Vec<(Reg, Term)>,
    /// The parts of the state that it reads, and that it leaves alone.
    pub read: Layout,
    pub kept_before: Layout,
    pub kept_after: Layout,
    pub written: Layout,
    pub after: Layout,
    pub memory: RefCell<Memory>,
}

pub enum Passage<'a> {
    Leg(Box<Leg<'a>>),
    /// `when` is the part of the state that holds the condition.
    Fork {
        when: Layout,
        arms: Box<[Route<'a>; 2]>,
    },
    Loop {
        going: Layout,
        body: Box<Route<'a>>,
    },
}

/// It ends with a leg, whose layout is that of the route's result.
pub struct Route<'a> {
    pub passages: Vec<Passage<'a>>,
    pub last: Leg<'a>,
}

/// The most rolls on one path. A loop counts as many, since its passes need merging.
fn rolls(instr: &Instr) -> usize {
    match instr {
        Instr::Roll(_) | Instr::Pool(_) => 1,
        Instr::Branch(branch) => [&branch.then, &branch.otherwise]
            .map(|arm| arm.iter().map(rolls).sum())
            .into_iter()
            .max()
            .unwrap_or(0),
        Instr::Repeat(_) => 2,
        Instr::Compute { .. }
        | Instr::Select { .. }
        | Instr::Lookup { .. }
        | Instr::Choose(_)
        | Instr::Check { .. }
        | Instr::Note { .. } => 0,
    }
}

/// The registers that `instrs` and then `moves` read from before them.
fn reads(instrs: &[Instr], moves: &[(Reg, Term)]) -> Live {
    let mut live: Live = moves.iter().filter_map(|(_, from)| from.reg()).collect();
    for instr in instrs.iter().rev() {
        match instr {
            Instr::Branch(branch) => {
                live.extend(branch.when.reg());
                live.extend(reads(
                    &branch.then,
                    &branch.joins.iter().map(|join| (join.to, join.then)).collect::<Vec<_>>(),
                ));
                live.extend(reads(
                    &branch.otherwise,
                    &branch.joins.iter().map(|join| (join.to, join.otherwise)).collect::<Vec<_>>(),
                ));
            }
            Instr::Repeat(repeat) => {
                live.extend(reads(
                    &repeat.body,
                    &repeat
                        .carried
                        .iter()
                        .map(|carried| (carried.reg, carried.next))
                        .collect::<Vec<_>>(),
                ));
                live.extend(repeat.carried.iter().filter_map(|carried| carried.first.reg()));
            }
            Instr::Compute { .. }
            | Instr::Select { .. }
            | Instr::Lookup { .. }
            | Instr::Choose(_)
            | Instr::Check { .. }
            | Instr::Note { .. }
            | Instr::Roll(_)
            | Instr::Pool(_) => instr.each_read(&mut |term| live.extend(term.reg())),
        }
        instr.sets().iter().for_each(|reg| _ = live.remove(reg));
    }
    live
}

fn written(instrs: &[Instr], moves: &[(Reg, Term)]) -> Live {
    instrs.iter().flat_map(Instr::sets).chain(moves.iter().map(|(to, _)| *to)).collect()
}

fn live_before(instrs: &[Instr], moves: &[(Reg, Term)], after: &Live) -> Live {
    &(after - &written(instrs, moves)) | &reads(instrs, moves)
}

impl<'a> Leg<'a> {
    fn new(
        program: &Program,
        instrs: &'a [Instr],
        mut moves: Vec<(Reg, Term)>,
        before: &Live,
        after: &Live,
    ) -> Self {
        // What is only handed on under another name need not be read, so inputs stay few.
        let own = written(instrs, &[]);
        let is_handed_on = |(to, from): &mut (Reg, Term)| {
            after.contains(to) && from.reg().is_some_and(|from| !own.contains(&from))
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
        let memory = RefCell::new(Memory::new(&read, &written));
        Leg {
            instrs,
            moves,
            read,
            kept_before: before.part(|reg| sources.contains(&reg)),
            kept_after: after.taken_from(source),
            written,
            after,
            memory,
        }
    }
}

/// What a leg has been found to do with each distinct input.
pub struct Memory {
    pub inputs: Numbering,
    pub changes: Numbering,
    /// Numbers of changes with their chances: those of an input lie between two `starts`.
    pub outcomes: Vec<(usize, f64)>,
    pub starts: Vec<u32>,
}

impl Memory {
    pub fn new(read: &Layout, written: &Layout) -> Self {
        Memory {
            inputs: Numbering::of(read),
            changes: Numbering::of(written),
            outcomes: Vec::new(),
            starts: vec![0],
        }
    }

    pub fn size_in_words(&self) -> usize {
        2 * self.outcomes.len() + self.inputs.size_in_words() + self.changes.size_in_words()
    }
}

/// Whether a stretch is one small die and a test of it, as in `if: d20 <= 2`.
fn is_gate(instrs: &[Instr]) -> bool {
    let is_small = |roll: &Roll| {
        roll.dice.count == Term::ONE
            && matches!(roll.dice.sides, Term::Const(..=100))
            && roll.dice.explode.is_none()
    };
    matches!(instrs.first(), Some(Instr::Roll(roll)) if is_small(roll))
        && reads(instrs, &[]).is_empty()
}

/// A stretch of a block, and the fork or loop that follows it.
struct Stretch<'a> {
    instrs: &'a [Instr],
    moves: Vec<(Reg, Term)>,
    then: Option<&'a Instr>,
}

fn stretches<'a>(block: &'a [Instr], last_moves: Vec<(Reg, Term)>) -> Vec<Stretch<'a>> {
    let (mut all, mut start, mut rolled_at) = (Vec::new(), 0, None);
    for (index, instr) in block.iter().enumerate() {
        let instrs = &block[start..index];
        match rolls(instr) {
            0 => {}
            1 if rolled_at.is_none() => rolled_at = Some(index),
            // Merging between a gate and what it guards would only double the states.
            1 if matches!(instr, Instr::Branch(_))
                && rolled_at.is_some_and(|at| is_gate(&block[at..index])) =>
            {
                let gate = rolled_at.take().unwrap_or(start);
                let parts = [&block[start..gate], &block[gate..=index]]
                    .into_iter()
                    .filter(|part| !part.is_empty());
                all.extend(parts.map(|instrs| Stretch { instrs, moves: Vec::new(), then: None }));
                start = index + 1;
            }
            1 => {
                all.push(Stretch { instrs, moves: Vec::new(), then: None });
                (start, rolled_at) = (index, Some(index));
            }
            _ => {
                let carried =
                    if let Instr::Repeat(repeat) = instr { &repeat.carried[..] } else { &[] };
                all.push(Stretch {
                    instrs,
                    moves: carried.iter().map(|carried| (carried.reg, carried.first)).collect(),
                    then: Some(instr),
                });
                (start, rolled_at) = (index + 1, None);
            }
        }
    }
    let rest = if start == block.len() { all.pop_if(|last| last.then.is_none()) } else { None };
    all.push(Stretch {
        instrs: rest.map_or(&block[start..], |last| last.instrs),
        moves: last_moves,
        then: None,
    });
    all
}

impl<'a> Route<'a> {
    pub fn length(&self) -> usize {
        self.passages.len() + 1
    }

    /// From states that hold `before` to states that hold `after`.
    pub fn new(
        program: &Program,
        block: &'a [Instr],
        moves: Vec<(Reg, Term)>,
        before: &Live,
        after: &Live,
    ) -> Self {
        let mut stretches = stretches(block, moves);
        // What each stretch needs, and what its fork or loop does, is found from the last back.
        let mut lives = Vec::new();
        let mut live = after.clone();
        for stretch in stretches.iter().rev() {
            let at_end = match stretch.then {
                Some(Instr::Repeat(repeat)) => {
                    let nexts: Vec<_> =
                        repeat.carried.iter().map(|carried| (carried.reg, carried.next)).collect();
                    &(&live | &reads(&repeat.body, &nexts)) | &written(&[], &nexts)
                }
                Some(instr) => live_before(std::slice::from_ref(instr), &[], &live),
                None => live.clone(),
            };
            let next =
                std::mem::replace(&mut live, live_before(stretch.instrs, &stretch.moves, &at_end));
            lives.push((at_end, next));
        }
        let last = stretches
            .pop()
            .map_or((&block[..0], Vec::new()), |stretch| (stretch.instrs, stretch.moves));
        let mut passages = Vec::new();
        let mut held = before.clone();
        for (Stretch { instrs, moves, then }, (at_end, next)) in
            stretches.into_iter().zip(lives.into_iter().rev())
        {
            passages.push(Passage::Leg(Box::new(Leg::new(program, instrs, moves, &held, &at_end))));
            let holding = |test: Option<Reg>| {
                Layout::new(program, at_end.iter().copied()).part(|reg| Some(reg) == test)
            };
            held = match then {
                Some(Instr::Branch(branch)) => {
                    let arm = |instrs, result: fn(&Join) -> Term| {
                        Route::new(
                            program,
                            instrs,
                            branch.joins.iter().map(|join| (join.to, result(join))).collect(),
                            &at_end,
                            &next,
                        )
                    };
                    let arms = [
                        arm(&branch.then, |join| join.then),
                        arm(&branch.otherwise, |join| join.otherwise),
                    ];
                    passages.push(Passage::Fork {
                        when: holding(branch.when.reg()),
                        arms: Box::new(arms),
                    });
                    next
                }
                Some(Instr::Repeat(repeat)) => {
                    let moves =
                        repeat.carried.iter().map(|carried| (carried.reg, carried.next)).collect();
                    let body = Box::new(Route::new(program, &repeat.body, moves, &at_end, &at_end));
                    passages
                        .push(Passage::Loop { going: holding(Some(repeat.carried[0].reg)), body });
                    at_end
                }
                Some(
                    Instr::Compute { .. }
                    | Instr::Select { .. }
                    | Instr::Lookup { .. }
                    | Instr::Choose(_)
                    | Instr::Check { .. }
                    | Instr::Note { .. }
                    | Instr::Roll(_)
                    | Instr::Pool(_),
                ) => unreachable!("only a fork or a loop follows a stretch"),
                None => at_end,
            };
        }
        Route { passages, last: Leg::new(program, last.0, last.1, &held, after) }
    }
}
