//! SSA construction: tracks which term each value, choice and `let` holds as rules are lowered.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::compile::builder::Builder;
use crate::compile::program::{Carried, Reg, Term};
use crate::compile::range::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub usize);

/// A point that writes can be undone to.
#[derive(Clone, Copy)]
pub struct Savepoint {
    writes: usize,
    variables: usize,
}

struct OpenLoop {
    start: Savepoint,
    /// For each variable that it has touched, its register and its value on entry.
    carried: IndexMap<Variable, (Reg, Term), FxBuildHasher>,
}

/// Keeps a journal of writes, so that a branch costs what it changes and not the whole state.
#[derive(Default)]
pub struct Variables {
    terms: Vec<Term>,
    /// All that each variable can hold: the range of its register, if a loop carries it.
    ranges: Vec<Range>,
    journal: Vec<(Variable, Term)>,
    loops: Vec<OpenLoop>,
}

impl Variables {
    pub fn add(&mut self, term: Term, range: Range) -> Variable {
        self.terms.push(term);
        self.ranges.push(range);
        Variable(self.terms.len() - 1)
    }

    /// The term that a variable holds. Each open loop that it is older than starts to carry it.
    pub fn read(&mut self, variable: Variable, builder: &mut Builder) -> Term {
        // A loop carries whatever it touches, since a later pass may find it changed.
        for open in self.loops.iter_mut().filter(|open| variable.0 < open.start.variables) {
            if !open.carried.contains_key(&variable) {
                let reg = builder.fresh(self.ranges[variable.0]);
                open.carried.insert(variable, (reg, self.terms[variable.0]));
                self.terms[variable.0] = Term::Reg(reg);
            }
        }
        self.terms[variable.0]
    }

    pub fn write(&mut self, variable: Variable, term: Term, builder: &mut Builder) {
        let old = self.read(variable, builder);
        if old != term {
            self.journal.push((variable, old));
            self.terms[variable.0] = term;
        }
    }

    pub fn savepoint(&self) -> Savepoint {
        Savepoint { writes: self.journal.len(), variables: self.terms.len() }
    }

    /// Undoes all since `to`, and returns the last value written to each older variable.
    pub fn undo(&mut self, to: Savepoint) -> Vec<(Variable, Term)> {
        let writes = self.journal.split_off(to.writes);
        let older = writes.iter().filter(|(variable, _)| variable.0 < to.variables);
        let mut written: Vec<_> =
            older.map(|&(variable, _)| (variable, self.terms[variable.0])).collect();
        written.sort_unstable();
        written.dedup();
        for (variable, old) in writes.into_iter().rev() {
            self.terms[variable.0] = old;
        }
        self.terms.truncate(to.variables);
        self.ranges.truncate(to.variables);
        written
    }

    pub fn enter_loop(&mut self) {
        self.loops.push(OpenLoop { start: self.savepoint(), carried: IndexMap::default() });
    }

    /// Ends the innermost loop, and gives what it carries, in the order that it was first touched.
    pub fn leave_loop(&mut self, builder: &mut Builder) -> Vec<Carried> {
        let Some(open) = self.loops.pop() else { return Vec::new() };
        let nexts = open.carried.keys().map(|variable| self.terms[variable.0]);
        let carry = |(&(reg, first), next): (&(Reg, Term), Term)| Carried { reg, first, next };
        let carried: Vec<Carried> = open.carried.values().zip(nexts).map(carry).collect();
        self.undo(open.start);
        for (&variable, &Carried { reg, first, next }) in open.carried.keys().zip(&carried) {
            self.terms[variable.0] = first;
            if next != Term::Reg(reg) {
                self.write(variable, Term::Reg(reg), builder);
            }
        }
        carried
    }
}
