//! Branches and tables: running one of several things, and joining what they change.

use std::collections::BTreeMap;

use super::lowering::{Detail, Lowering};
use super::typed::Outcome;
use crate::compile::builder::LESS;
use crate::compile::program::{Happening, Term};
use crate::language::arithmetic::{Fault, LARGEST};
use crate::language::diagnostic::Result;
use crate::model::game::tree::{Row, Table};

/// What to do for one arm, told whether it is the true one.
pub type Arms<'f, 'a> = &'f mut dyn FnMut(&mut Lowering<'a>, bool) -> Result<Outcome>;

impl<'a> Lowering<'a> {
    pub(super) fn fork(&mut self, when: Term, arms: Arms<'_, 'a>) -> Result<Outcome> {
        self.fork_with_odds(when, false, arms)
    }

    pub(super) fn fork_with_odds(
        &mut self,
        when: Term,
        likely: bool,
        arms: Arms<'_, 'a>,
    ) -> Result<Outcome> {
        if let Some(truth) = self.builder.range(when).truth() {
            return arms(self, truth);
        }
        let mut arm = |truth| -> Result<_> {
            let start = self.variables.checkpoint();
            self.builder.open();
            let outcome = arms(self, truth)?;
            Ok((outcome, self.builder.close(), self.variables.undo(start)))
        };
        let ((then, then_block, then_writes), (otherwise, otherwise_block, otherwise_writes)) =
            (arm(true)?, arm(false)?);
        let mut written = BTreeMap::new();
        for (variable, term) in then_writes {
            written.insert(variable, (term, self.read(variable)));
        }
        for (variable, term) in otherwise_writes {
            let before = self.read(variable);
            written.entry(variable).or_insert((before, before)).1 = term;
        }
        let (shape, results) = then.paired_with(&otherwise)?;
        let pairs: Vec<_> = written.values().copied().chain(results).collect();
        let joined = self.builder.branch(when, likely, [then_block, otherwise_block], &pairs);
        for (&variable, &term) in written.keys().zip(&joined) {
            self.write(variable, term);
        }
        Ok(shape.holding(&joined[written.len()..]))
    }

    /// Runs the case that `number` falls in. Each starts at its own number and ends at the next's.
    pub(super) fn switch<T>(
        &mut self,
        number: Term,
        cases: &[(i32, T)],
        run: &mut dyn FnMut(&mut Self, &T) -> Result<Outcome>,
    ) -> Result<Outcome> {
        match cases {
            [] => Ok(Outcome::NOTHING),
            [(_, only)] => run(self, only),
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let is_lower = self.builder.safe(LESS, number, Term::Const(upper[0].0));
                self.fork(is_lower, &mut |this, is_lower| {
                    this.switch(number, if is_lower { lower } else { upper }, run)
                })
            }
        }
    }

    pub(super) fn table<T>(
        &mut self,
        table: &Table<T>,
        run: fn(&mut Self, &T) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let roll = self.number(&table.roll)?;
        self.count_nodes(table.rows.len(), &table.roll.at)?;
        let may_miss = table.outcomes.get().is_none();
        let mut cases: Vec<(i32, Option<&Row<T>>)> = Vec::new();
        let mut next = Some(-LARGEST);
        for row in &table.rows {
            cases.extend(next.filter(|&gap| may_miss && gap < row.span.low).map(|gap| (gap, None)));
            cases.push((row.span.low, Some(row)));
            next = row.span.high.checked_add(1);
        }
        cases.extend(next.filter(|_| may_miss).map(|gap| (gap, None)));
        self.switch(roll, &cases, &mut |this, row| {
            let Some(row) = row else {
                let site = this.site(&table.roll.at);
                this.builder.check(Term::ONE, Fault::OffTable, roll, site);
                return Ok(Outcome::NOTHING);
            };
            let noted = if this.detail == Detail::Trace { roll } else { Term::ONE };
            this.note(Happening::Ran(row.label.clone()), Term::ZERO, noted);
            run(this, &row.body)
        })
    }
}
