//! Lowers a plan: the rows (each a [`Pick`]) that decide which option a member takes.

use std::mem::take;

use super::context::{Detail, Lowering};
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::key::Key;
use crate::compile::program::{EventKind, Phase, Term, Use};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Dice;
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{ChoiceId, MemberId, OptionId};
use crate::model::game::plan::{Pick, Rows, Selection};

/// Up to this many rows become nested branches. More are split in halves, to bound the depth.
const MOST_NESTED_ROWS: usize = 16;

impl Lowering<'_> {
    /// Makes the morning's picks, the party's first. None takes effect until all are made, except
    /// that `allowed` and `taken` see the earlier ones.
    pub(super) fn make_picks(&mut self) -> Result<()> {
        let game = self.game;
        let mut picks = Vec::new();
        for owner in [None].into_iter().chain(game.member_ids().map(Some)) {
            let kind = if owner.is_some() { ChoiceKind::Member } else { ChoiceKind::Party };
            for (id, choice) in
                game.choices.iter().enumerate().filter(|(_, choice)| choice.kind == kind)
            {
                self.begin(Phase::Plan, Key::ROOT.with_name("plan").with_name(&choice.name.key));
                let option = self.as_owner(owner, |this| {
                    let option = this.planned(ChoiceId(id), true)?;
                    this.pending_picks.push((this.choice_variable(ChoiceId(id)), option));
                    Ok(option)
                })?;
                picks.push((owner, ChoiceId(id), option));
            }
        }
        self.pending_picks.clear();
        for (owner, choice, option) in picks {
            self.member = owner;
            self.pick(choice, option);
        }
        if self.detail == Detail::Ledger { self.remember_picks() } else { Ok(()) }
    }

    pub(super) fn start_traits(&mut self) {
        let choices = self.game.choices.iter().enumerate();
        for (id, choice) in choices.filter(|(_, choice)| choice.kind == ChoiceKind::Trait) {
            for (member, start) in self.game.member_ids().zip(&choice.starts) {
                (self.phase, self.member) = (Phase::Traits, Some(member));
                self.pick(ChoiceId(id), Term::Const(start.0 as i32));
            }
        }
    }

    /// For a ledger: saves this morning's picks, for `note_picks` to compare at the end of the day.
    fn remember_picks(&mut self) -> Result<()> {
        for member in self.game.member_ids() {
            self.member = Some(member);
            let planned = (0..self.game.choices.len()).map(|choice| {
                let option = self.read(self.choice_variable(ChoiceId(choice)));
                self.variables.add(option, self.state[self.choice_variable(ChoiceId(choice)).0])
            });
            let planned = planned.collect();
            let present = self.is_present()?;
            self.planned_today.push((present, planned));
        }
        Ok(())
    }

    /// For a ledger: notes what each member picked today, and what they had in the end.
    pub(super) fn note_picks(&mut self) {
        for (member, (present, planned)) in take(&mut self.planned_today).into_iter().enumerate() {
            self.member = Some(MemberId(member));
            for (choice, planned) in planned.into_iter().enumerate() {
                if self.game.choices[choice].kind == ChoiceKind::Trait {
                    continue;
                }
                let choice = ChoiceId(choice);
                let [picked, played] =
                    [planned, self.choice_variable(choice)].map(|variable| self.read(variable));
                for option in 0..self.game.choices[choice.0].options.len() {
                    let [picked, played] = [picked, played].map(|had| {
                        let is_it = self.builder.safe(EQUAL, had, Term::Const(option as i32));
                        self.builder.and(present, is_it)
                    });
                    let overturned = self.builder.safe(Op::SaturatingSub, picked, played);
                    let uses = [Use::Picked, Use::Played, Use::Overturned];
                    for (kind, count) in uses.into_iter().zip([picked, played, overturned]) {
                        if count != Term::ZERO {
                            let event = EventKind::Day(choice, OptionId(option), kind);
                            self.note(event, Term::ZERO, count);
                        }
                    }
                }
            }
        }
    }

    /// Picks for a `decide`. The ledger counts it as the plan's own pick, not as an overturning.
    pub(super) fn pick_at_decide(&mut self, choice: ChoiceId, option: Term) {
        let is_shared = self.game.choices[choice.0].kind == ChoiceKind::Party;
        for member in 0..self.planned_today.len() {
            if is_shared || member == self.member_index() {
                self.write(self.planned_today[member].1[choice.0], option);
            }
        }
        self.pick(choice, option);
    }

    pub(super) fn pick(&mut self, choice: ChoiceId, option: Term) {
        let variable = self.choice_variable(choice);
        let before = self.read(variable);
        self.note(EventKind::Picked(choice), before, option);
        self.write(variable, option);
        self.moved_bounds.day_or_choice_changed();
    }

    /// The option that the plan picks for the current member, as things stand.
    pub(super) fn planned(&mut self, choice: ChoiceId, is_morning: bool) -> Result<Term> {
        let allowed = self.allowed_options(choice)?;
        match self.plan_rows.open.contains(&choice) {
            true => self.open_pick(choice, allowed, is_morning),
            false => self.by_rows(self.plan_rows, choice, &allowed),
        }
    }

    /// The option that `rows` pick for the current member. If no row matches, it is the first that
    /// is allowed, or else option 0. `allowed` is as `allowed_options` gives it.
    pub(super) fn by_rows(
        &mut self,
        rows: &Rows,
        choice: ChoiceId,
        allowed: &[Term],
    ) -> Result<Term> {
        let applies = |row: &&Pick| {
            row.who.as_ref().is_none_or(|who| who.iter().any(|&id| Some(id) == self.member))
        };
        let own_rows: Vec<&Pick> = rows.by_choice[choice.0].iter().filter(applies).collect();
        self.count_nodes(own_rows.len(), &self.game.choices[choice.0].name.at)?;
        let first_allowed =
            allowed.iter().enumerate().rfold(Term::ZERO, |later, (option, &may)| {
                self.builder.select(may, Term::Const(option as i32), later)
            });
        let option = self.first_match(&own_rows, allowed, first_allowed)?;
        // `first_match` uses -1 for "no match" when it halves the rows. That is never the result,
        // and `Max` says so to the range analysis.
        let is_split = own_rows.len() > MOST_NESTED_ROWS;
        Ok(if is_split { self.builder.safe(Op::Max, option, Term::ZERO) } else { option })
    }

    /// The option of the first row that applies and has one that is allowed.
    fn first_match(
        &mut self,
        own_rows: &[&Pick],
        allowed: &[Term],
        otherwise: Term,
    ) -> Result<Term> {
        let Some((row, rest)) = own_rows.split_first() else { return Ok(otherwise) };
        if own_rows.len() > MOST_NESTED_ROWS {
            let (earlier, later) = own_rows.split_at(own_rows.len() / 2);
            let found = self.first_match(earlier, allowed, Term::Const(-1))?;
            let missed = self.builder.safe(LESS, found, Term::ZERO);
            return self.fork_number(missed, &mut |this, missed| {
                if missed { this.first_match(later, allowed, otherwise) } else { Ok(found) }
            });
        }
        let applies = self.optional_condition(row.condition.as_ref())?;
        let candidates = self.candidates(row, allowed)?;
        let matches = match candidates.last().map_or(Term::ZERO, |last| last.count) {
            Term::Const(1..) => applies,
            count => self.builder.and(applies, count),
        };
        self.fork_number(matches, &mut |this, matches| {
            if !matches {
                return this.first_match(rest, allowed, otherwise);
            }
            this.note(EventKind::Ran(row.label.clone()), Term::ZERO, Term::ONE);
            Ok(match row.selection {
                Selection::Named(option) => Term::Const(option.0 as i32),
                Selection::Random(_) => this.at_random(&candidates, &row.label.at),
            })
        })
    }

    /// The options of a row, less those that are known not to be allowed.
    fn candidates(&mut self, row: &Pick, allowed: &[Term]) -> Result<Vec<Candidate>> {
        let (options, mut count) = (row.selection.options(), Term::ZERO);
        self.count_nodes(options.len().saturating_sub(1), &row.label.at)?;
        let candidate = |option: &OptionId| {
            let may = allowed.get(option.0).copied().unwrap_or(Term::ONE);
            (may != Term::ZERO).then(|| {
                count = match count {
                    Term::ZERO => may,
                    _ => self.builder.safe(Op::Add, count, may),
                };
                Candidate { option: option.0 as i32, count }
            })
        };
        Ok(options.iter().filter_map(candidate).collect())
    }

    /// Rolls a die with a side for each candidate that is allowed.
    fn at_random(&mut self, candidates: &[Candidate], at: &Origin) -> Term {
        let Some((last, earlier)) = candidates.split_last() else { return Term::ZERO };
        let sides = self.builder.safe(Op::Max, last.count, Term::ONE);
        let site = self.site(&at.reworded("the die of `random`"));
        // No more than one row rolls for a pick, so all can share a key.
        let key = self.key.with_name("at random");
        let face = self.builder.roll(key, Dice::bare(Term::ONE, sides), site);
        if last.count == Term::Const(candidates.len() as i32) {
            let index = self.builder.safe(Op::Subtract, face, Term::ONE);
            return self.builder.look_up(index, &candidates.iter().map(|it| it.option).collect());
        }
        earlier.iter().rfold(Term::Const(last.option), |later, candidate| {
            let is_past = self.builder.safe(LESS, candidate.count, face);
            self.builder.select(is_past, later, Term::Const(candidate.option))
        })
    }
}

/// An option that a row may pick.
struct Candidate {
    option: i32,
    /// How many of the row's options are allowed, up to and including this one.
    count: Term,
}
