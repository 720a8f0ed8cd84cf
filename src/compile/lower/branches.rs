//! Lowers branches and tables: runs one of several arms, and joins the variables that they change.

use std::collections::BTreeMap;

use super::context::{Detail, Lowering};
use super::lookup_tables::LookUp;
use super::mixed_numbers::reduced;
use super::typed::{Mixed, Outcome, Ratio, Typed};
use crate::compile::builder::LESS;
use crate::compile::program::{EventKind, Term};
use crate::language::arithmetic::{Fault, Op};
use crate::language::diagnostic::Result;
use crate::language::span::Span;
use crate::model::game::tree::{Row, Table};

/// Lowers one arm, and is told whether it is the true one.
pub type Arms<'f, 'a> = &'f mut dyn FnMut(&mut Lowering<'a>, bool) -> Result<Outcome>;

/// A larger numerator might overflow when two arms are brought to a common denominator, so its
/// whole part is split off first.
const MOST_IMPROPER_NUMERATOR: i32 = 1 << 15;

/// Two arms' fractions, over one constant denominator if possible, since dividing by it is fast.
struct JoinedFraction {
    /// The two arms' numerators, denominators and whole parts.
    pairs: [(Term, Term); 3],
    /// What each arm's numerator must still be multiplied by.
    scales: [Term; 2],
}

impl JoinedFraction {
    fn of(arms: [&Outcome; 2]) -> Self {
        let [first, second] = arms.map(|arm| match arm {
            Typed::Fraction(Ratio::Mixed(terms), _) => *terms,
            number => match number.parts()[0] {
                small @ Term::Const(0..=MOST_IMPROPER_NUMERATOR) => Mixed::over(small, Term::ONE),
                whole => Mixed { whole, numer: Term::ZERO, denom: Term::ONE },
            },
        });
        let ([a, b, c, d], wholes) =
            ([first.numer, first.denom, second.numer, second.denom], (first.whole, second.whole));
        // The arms are `a / b` and `c / d`. These factors bring them to a common denominator.
        let [for_second, for_first] = reduced([b, d]);
        let times = |x: Term, y: Term| {
            Op::Multiply.apply(x.constant()?, y.constant()?).ok().map(Term::Const)
        };
        let (numers, denoms, scales) =
            match (times(b, for_first), times(a, for_first).zip(times(c, for_second))) {
                (Some(denom), Some(numers)) => (numers, (denom, denom), [Term::ONE; 2]),
                (Some(denom), None) => ((a, c), (denom, denom), [for_first, for_second]),
                (None, _) => ((a, c), (b, d), [Term::ONE; 2]),
            };
        JoinedFraction { pairs: [numers, denoms, wholes], scales }
    }
}

impl<'a> Lowering<'a> {
    /// Emits a branch. `arms` is called with true and with false, or once if `when` is known.
    pub(super) fn fork(&mut self, when: Term, arms: Arms<'_, 'a>) -> Result<Outcome> {
        self.fork_with_hint(when, false, arms)
    }

    /// A branch whose arms each give a number.
    pub(super) fn fork_number(
        &mut self,
        when: Term,
        arms: &mut dyn FnMut(&mut Self, bool) -> Result<Term>,
    ) -> Result<Term> {
        let outcome = self.fork(when, &mut |this, truth| arms(this, truth).map(Typed::Number))?;
        Ok(outcome.parts()[0])
    }

    /// As `fork`. `likely` says that nearly every trajectory takes the true arm. Each arm is
    /// lowered from the same variables, and then what either wrote, and their results, are joined.
    pub(super) fn fork_with_hint(
        &mut self,
        when: Term,
        likely: bool,
        arms: Arms<'_, 'a>,
    ) -> Result<Outcome> {
        if let Some(truth) = self.builder.range(when).truth() {
            return arms(self, truth);
        }
        let mut arm = |truth| -> Result<_> {
            let start = self.variables.savepoint();
            self.builder.open();
            let outcome = match arms(self, truth)? {
                Typed::Fraction(ratio, at) => {
                    let terms = self.mixed_of(&ratio, &at);
                    let is_large = self.largest_abs(terms.numer) > MOST_IMPROPER_NUMERATOR.into();
                    let terms = if is_large { self.proper(terms, &at) } else { terms };
                    Typed::Fraction(Ratio::Mixed(terms), at)
                }
                other => other,
            };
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
        let fraction = [&then, &otherwise].into_iter().find_map(|side| match side {
            Typed::Fraction(_, at) => Some((JoinedFraction::of([&then, &otherwise]), at)),
            _ => None,
        });
        let results = fraction.as_ref().map_or(results, |(joining, _)| joining.pairs.into());
        let pairs: Vec<_> = written.values().copied().chain(results).collect();
        let joined = self.builder.branch(when, likely, [then_block, otherwise_block], &pairs);
        for (&variable, &term) in written.keys().zip(&joined) {
            self.write(variable, term);
        }
        let parts = &joined[written.len()..];
        let Some((JoinedFraction { scales: [a, b], .. }, at)) = fraction else {
            return Ok(shape.holding(parts));
        };
        let scale = self.builder.select(when, a, b);
        let numer = self.fraction_op(Op::Multiply, parts[0], scale, at);
        let mixed = Mixed { numer, denom: parts[1], whole: parts[2] };
        Ok(Typed::Fraction(Ratio::Mixed(mixed), at.clone()))
    }

    /// A binary search for the case that `number` is in. `cases` are sorted by lowest number.
    pub(super) fn switch<T>(
        &mut self,
        number: Term,
        cases: &[(i32, T)],
        run: &mut dyn FnMut(&mut Self, &T) -> Result<Outcome>,
    ) -> Result<Outcome> {
        match cases {
            [] => Ok(Outcome::ZERO),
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

    /// Rolls on a table: by `look_up` if that can, else by a binary search with `run` for each row.
    pub(super) fn table<T>(
        &mut self,
        table: &Table<T>,
        look_up: LookUp<'a, T>,
        run: fn(&mut Self, &T) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let roll = self.number(&table.roll)?;
        let spans = table.spans();
        self.count_nodes(spans.len(), &table.roll.at)?;
        let mut cases: Vec<(i32, Option<&Row<T>>)> =
            spans.iter().map(|(span, row)| (span.low, Some(*row))).collect();
        // `outcomes` is all that the roll can give, already checked to land on rows. If it is
        // unknown, or params may change at run time, each gap between rows is a case that fails.
        match table.outcomes.get().filter(|_| self.plan_rows.open_params.is_empty()) {
            None => {
                let gaps = Span::gaps(spans.iter().map(|(span, _)| *span));
                cases.extend(gaps.iter().map(|gap| (gap.low, None)));
            }
            // A row is lowered once for each span (range of rolls), and a catch-all row can have
            // many. To save code, a row with several loses those that the roll cannot land in.
            Some(outcomes) => {
                let mut is_kept =
                    spans.iter().map(|(span, row)| row.spans.len() == 1 || outcomes.meets(*span));
                cases.retain(|_| is_kept.next() == Some(true));
            }
        }
        cases.sort_by_key(|(low, _)| *low);
        if let Some(outcome) = look_up(self, roll, &cases, &table.roll.at) {
            return outcome;
        }
        self.switch(roll, &cases, &mut |this, row| {
            let Some(row) = row else {
                let site = this.site(&table.roll.at);
                this.builder.check(Term::ONE, Fault::OffTable, roll, site);
                return Ok(Outcome::ZERO);
            };
            // A trace shows the number rolled. Otherwise the row's runs are only counted.
            let noted = if this.detail == Detail::Trace { roll } else { Term::ONE };
            this.note(EventKind::Ran(row.label.clone()), Term::ZERO, noted);
            run(this, &row.body)
        })
    }
}
