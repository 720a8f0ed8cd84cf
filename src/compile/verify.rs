//! Checks what every pass and engine takes for granted about a program, in one walk.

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

/// In a debug build, stops at the pass that broke a program and not where that first shows.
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
    let mut walk =
        Walk { program, lives: vec![Life::Unset; program.ranges.len()], in_scope: Vec::new() };
    // The opening has no state to read.
    walk.stage(&code.opening, code.state.len())?;
    code.state.iter().try_for_each(|state| walk.set(state.reg))?;
    walk.stage(&code.day, code.state.len())?;
    walk.stage(&code.next_cycle, code.state.len())?;
    code.readings
        .iter()
        .try_for_each(|reading| walk.stage(reading, reading.results.len().clamp(1, 2)))
}

#[derive(Clone, Copy)]
enum Life {
    Unset,
    InScope,
    Over,
}

struct Walk<'a> {
    program: &'a Program,
    /// By register.
    lives: Vec<Life>,
    /// In the order set, so that a block's own are the last.
    in_scope: Vec<Reg>,
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

impl Walk<'_> {
    fn life(&mut self, reg: Reg) -> Result<&mut Life, Flaw> {
        self.lives.get_mut(reg.index()).ok_or(Flaw::NoRange(reg))
    }

    fn set(&mut self, reg: Reg) -> Result<(), Flaw> {
        let before = std::mem::replace(self.life(reg)?, Life::InScope);
        self.in_scope.push(reg);
        require(matches!(before, Life::Unset), Flaw::SetTwice(reg))
    }

    fn read(&mut self, terms: impl IntoIterator<Item = Term>) -> Result<(), Flaw> {
        terms.into_iter().filter_map(Term::reg).try_for_each(|reg| match self.life(reg)? {
            Life::Unset => Err(Flaw::ReadBeforeSet(reg)),
            Life::InScope => Ok(()),
            Life::Over => Err(Flaw::ReadOutOfScope(reg)),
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

    /// Only `results` may read a block's registers from outside it.
    fn block(&mut self, block: &[Instr], results: impl Iterator<Item = Term>) -> Result<(), Flaw> {
        let outer = self.in_scope.len();
        block.iter().try_for_each(|instr| self.instr(instr))?;
        self.read(results)?;
        self.in_scope.drain(outer..).for_each(|reg| self.lives[reg.index()] = Life::Over);
        Ok(())
    }

    fn instr(&mut self, instr: &Instr) -> Result<(), Flaw> {
        match instr {
            Instr::Compute { to, a, b, risk, .. } => {
                risk.map_or(Ok(()), |site| self.site(site))?;
                self.read([*a, *b])?;
                self.set(*to)
            }
            Instr::Select { to, when, then, otherwise } => {
                self.read([*when, *then, *otherwise])?;
                self.set(*to)
            }
            Instr::Lookup { to, index, .. } => {
                self.read([*index])?;
                self.set(*to)
            }
            Instr::Choose(choose) => {
                self.read(choose.seen.iter().copied())?;
                self.set(choose.to)
            }
            Instr::Roll(roll) => {
                self.site(roll.site)?;
                self.read(roll.dice.numbers().copied())?;
                self.set(roll.to)
            }
            Instr::Pool(pool) => {
                self.site(pool.site)?;
                self.read([pool.count])?;
                let symbols = pool.die.faces.first().map_or(0, Vec::len);
                pool.totals.iter().try_for_each(|&(symbol, to)| {
                    require(symbol.0 < symbols, Flaw::UnknownSymbol)?;
                    self.set(to)
                })
            }
            Instr::Check { fails, shown, site, .. } => {
                self.site(*site)?;
                self.read([*fails, *shown])
            }
            Instr::Note { event, before, after } => {
                require((event.0 as usize) < self.program.events.len(), Flaw::UnknownEvent)?;
                self.read([*before, *after])
            }
            Instr::Branch(branch) => self.branch(branch),
            Instr::Repeat(repeat) => self.repeat(repeat),
        }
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
            program.code.day.body.push(Instr::Select {
                to,
                when: last,
                then: last,
                otherwise: last,
            });
            last = Term::Reg(to);
        }
        assert_eq!(verify(&program), Ok(()));
    }
}
