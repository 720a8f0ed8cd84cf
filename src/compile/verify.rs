//! Checks the invariants that every pass and engine relies on, such as SSA form and scoping.

use super::program::{
    Branch, FINISHED, Instr, Program, Reg, Repeat, SiteId, Stage, StateKind, Term,
};

/// A fault of the compiler, never of a scenario.
#[derive(Debug, PartialEq)]
enum Flaw {
    FinishedIsNotFirst,
    NoRange(Reg),
    SetTwice(Reg),
    ReadBeforeSet(Reg),
    ReadOutOfScope(Reg),
    ResultCount { wanted: usize, given: usize },
    LoopWithoutTest,
    UnknownSite,
    UnknownEvent,
    UnknownSymbol,
}

/// In a debug build, panics right after the pass that broke a program.
pub fn debug_verify(program: &Program, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(flaw) = verify(program)
    {
        panic!("{pass} left a broken program: {flaw:?}");
    }
}

fn verify(program: &Program) -> Result<(), Flaw> {
    let code = &program.code;
    if code.state.get(FINISHED).map(|state| state.holds) != Some(StateKind::Finished) {
        return Err(Flaw::FinishedIsNotFirst);
    }
    let mut verifier = Verifier {
        program,
        statuses: vec![Status::Unset; program.ranges.len()],
        in_scope: Vec::new(),
    };
    // The opening has no state to read.
    verifier.stage(&code.opening, code.state.len())?;
    code.state.iter().try_for_each(|state| verifier.set(state.reg))?;
    verifier.stage(&code.day, code.state.len())?;
    verifier.stage(&code.next_cycle, code.state.len())?;
    // A reading has one result, or two if it is split into limbs.
    code.readings.iter().try_for_each(|it| verifier.stage(it, it.results.len().clamp(1, 2)))
}

#[derive(Clone, Copy)]
enum Status {
    Unset,
    InScope,
    OutOfScope,
}

struct Verifier<'a> {
    program: &'a Program,
    /// By register.
    statuses: Vec<Status>,
    /// In the order set, so that a block's own are the last.
    in_scope: Vec<Reg>,
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

impl Verifier<'_> {
    fn status(&mut self, reg: Reg) -> Result<&mut Status, Flaw> {
        self.statuses.get_mut(reg.index()).ok_or(Flaw::NoRange(reg))
    }

    fn set(&mut self, reg: Reg) -> Result<(), Flaw> {
        let before = std::mem::replace(self.status(reg)?, Status::InScope);
        self.in_scope.push(reg);
        require(matches!(before, Status::Unset), Flaw::SetTwice(reg))
    }

    fn read(&mut self, terms: impl IntoIterator<Item = Term>) -> Result<(), Flaw> {
        terms.into_iter().filter_map(Term::reg).try_for_each(|reg| match self.status(reg)? {
            Status::Unset => Err(Flaw::ReadBeforeSet(reg)),
            Status::InScope => Ok(()),
            Status::OutOfScope => Err(Flaw::ReadOutOfScope(reg)),
        })
    }

    fn site(&self, site: SiteId) -> Result<(), Flaw> {
        require((site.0 as usize) < self.program.sites.len(), Flaw::UnknownSite)
    }

    fn stage(&mut self, stage: &Stage, wanted: usize) -> Result<(), Flaw> {
        let given = stage.results.len();
        require(given == wanted, Flaw::ResultCount { wanted, given })?;
        self.block(&stage.body, stage.results.iter().copied())
    }

    /// Checks a block and the `results` that it hands out, then puts its registers out of scope.
    fn block(&mut self, block: &[Instr], results: impl Iterator<Item = Term>) -> Result<(), Flaw> {
        let outer = self.in_scope.len();
        block.iter().try_for_each(|instr| self.instr(instr))?;
        self.read(results)?;
        for reg in self.in_scope.drain(outer..) {
            self.statuses[reg.index()] = Status::OutOfScope;
        }
        Ok(())
    }

    fn instr(&mut self, instr: &Instr) -> Result<(), Flaw> {
        match instr {
            Instr::Branch(branch) => return self.branch(branch),
            Instr::Repeat(repeat) => return self.repeat(repeat),
            Instr::Compute { risk: Some(site), .. } | Instr::Check { site, .. } => {
                self.site(*site)?
            }
            Instr::Roll(roll) => self.site(roll.site)?,
            Instr::Pool(pool) => {
                self.site(pool.site)?;
                let symbols = pool.die.faces.first().map_or(0, Vec::len);
                let are_known = pool.totals.iter().all(|(symbol, _)| symbol.0 < symbols);
                require(are_known, Flaw::UnknownSymbol)?;
            }
            Instr::Note { event, .. } => {
                require((event.0 as usize) < self.program.events.len(), Flaw::UnknownEvent)?
            }
            Instr::Compute { .. }
            | Instr::Select { .. }
            | Instr::Lookup { .. }
            | Instr::Choose(_) => {}
        }
        let mut operands = Vec::new();
        instr.each_read(&mut |term| operands.push(term));
        self.read(operands)?;
        instr.sets().into_iter().try_for_each(|reg| self.set(reg))
    }

    fn branch(&mut self, branch: &Branch) -> Result<(), Flaw> {
        self.read([branch.when])?;
        self.block(&branch.then, branch.joins.iter().map(|join| join.then))?;
        self.block(&branch.otherwise, branch.joins.iter().map(|join| join.otherwise))?;
        branch.joins.iter().try_for_each(|join| self.set(join.to))
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), Flaw> {
        // A test that no pass changes would never end the loop.
        let is_tested = repeat.carried.first().is_some_and(|test| test.next != Term::Reg(test.reg));
        require(is_tested, Flaw::LoopWithoutTest)?;
        self.read(repeat.carried.iter().map(|carried| carried.first))?;
        repeat.carried.iter().try_for_each(|carried| self.set(carried.reg))?;
        self.block(&repeat.body, repeat.carried.iter().map(|carried| carried.next))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::compile::{Detail, fixtures};
    use crate::model::game::ids::SymbolId;

    fn sound() -> Program {
        let text = "rules:
  dice: { fate: [-1, 0, 1] }
  party: { x: 0 }
  rules:
    once: { for: party, if: d6 == 1, do: x += d4 }
    often: { for: party, repeat: d3, do: 'x += roll(2, fate)' }
  metrics: { x: x }";
        fixtures::program(&fixtures::first_plan(text), Detail::Ledger)
    }

    fn flaw_after(damage: impl FnOnce(&mut Program)) -> Flaw {
        let mut program = sound();
        assert_eq!(verify(&program), Ok(()));
        damage(&mut program);
        verify(&program).unwrap_err()
    }

    fn branch(program: &mut Program) -> &mut Branch {
        let mut body = program.code.day.body.iter_mut();
        body.find_map(|instr| if let Instr::Branch(it) = instr { Some(it) } else { None }).unwrap()
    }

    fn repeat(program: &mut Program) -> &mut Repeat {
        let mut body = program.code.day.body.iter_mut();
        body.find_map(|instr| if let Instr::Repeat(it) = instr { Some(it) } else { None }).unwrap()
    }

    fn first_set(block: &[Instr]) -> Term {
        Term::Reg(block.iter().flat_map(Instr::sets).next().unwrap())
    }

    #[test]
    fn a_register_is_set_once_and_before_it_is_read() {
        let twice = flaw_after(|it| it.code.day.body.extend_from_within(..));
        assert!(matches!(twice, Flaw::SetTwice(_)));
        let backwards = flaw_after(|it| it.code.day.body.reverse());
        assert!(matches!(backwards, Flaw::ReadBeforeSet(_)));
        let early = flaw_after(|it| it.code.opening.results[0] = Term::Reg(it.code.state[0].reg));
        assert!(matches!(early, Flaw::ReadBeforeSet(_)));
    }

    #[test]
    fn a_register_stays_in_its_arm_loop_or_stage() {
        let leaks: [fn(&mut Program); 4] = [
            |it| it.code.day.results[0] = first_set(&branch(it).then),
            |it| branch(it).joins[0].otherwise = first_set(&branch(it).then),
            |it| it.code.day.results[0] = first_set(&repeat(it).body),
            |it| it.code.readings[0].results[0] = first_set(&it.code.day.body),
        ];
        for leak in leaks {
            assert!(matches!(flaw_after(leak), Flaw::ReadOutOfScope(_)));
        }
    }

    #[test]
    fn stages_match_the_state_and_loops_carry_their_test() {
        assert_eq!(flaw_after(|it| it.code.state.swap(0, 1)), Flaw::FinishedIsNotFirst);
        let short = flaw_after(|it| it.code.day.results.truncate(1));
        assert_eq!(short, Flaw::ResultCount { wanted: 3, given: 1 });
        let long = flaw_after(|it| it.code.readings[0].results.extend([Term::ONE; 2]));
        assert_eq!(long, Flaw::ResultCount { wanted: 2, given: 3 });
        assert_eq!(flaw_after(|it| repeat(it).carried.clear()), Flaw::LoopWithoutTest);
        let endless =
            flaw_after(|it| repeat(it).carried[0].next = Term::Reg(repeat(it).carried[0].reg));
        assert_eq!(endless, Flaw::LoopWithoutTest);
    }

    #[test]
    fn every_id_is_in_its_list() {
        assert!(matches!(flaw_after(|it| it.ranges.truncate(2)), Flaw::NoRange(_)));
        assert_eq!(flaw_after(|it| it.sites = Arc::new([])), Flaw::UnknownSite);
        assert_eq!(flaw_after(|it| it.events = Arc::new([])), Flaw::UnknownEvent);
        let stray = flaw_after(|it| {
            for instr in &mut repeat(it).body {
                if let Instr::Pool(pool) = instr {
                    pool.totals[0].0 = SymbolId(1);
                }
            }
        });
        assert_eq!(stray, Flaw::UnknownSymbol);
    }

    /// A walk that was not linear would take hours here.
    #[test]
    fn a_million_instructions_are_checked() {
        let mut program = sound();
        let mut last = Term::ONE;
        for _ in 0..1_000_000 {
            let to = Reg(program.ranges.len() as u32);
            program.ranges.push(program.ranges[0]);
            let select = Instr::Select { to, when: last, then: last, otherwise: last };
            program.code.day.body.push(select);
            last = Term::Reg(to);
        }
        assert_eq!(verify(&program), Ok(()));
    }
}
