//! Lowers statements: assignments, calls, conditions, visits to members, and loops.

use super::context::Lowering;
use super::typed::{Outcome, Typed};
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::program::{EventKind, Instr, Repeat, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::{Fault, LARGEST, Op};
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::model::game::tree::{Block, Expr, Stmt, Target};

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, block: &Block) -> Result<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        match statement {
            Stmt::Assign { at, .. }
            | Stmt::Pick { at, .. }
            | Stmt::Decide { at, .. }
            | Stmt::Shuffle { at, .. }
            | Stmt::Call { at, .. } => self.count_statement(at)?,
            Stmt::Let(_, value) => self.count_statement(&value.at)?,
            _ => {}
        }
        match statement {
            Stmt::Assign { target, op, value, at } => self.assign(*target, *op, value, at)?,
            Stmt::Let(slot, value) => {
                let local = self.new_local(value)?;
                self.locals.truncate(slot.0);
                self.locals.push(local);
            }
            Stmt::Pick { choice, option, .. } => self.pick(*choice, Term::Const(option.0 as i32)),
            Stmt::Decide { choice, shown, occurrence, .. } => {
                let shown = shown.iter().map(|(id, value)| Ok((*id, self.number(value)?)));
                self.shown = shown.collect::<Result<_>>()?;
                let option =
                    self.called(self.key.with_occurrence(occurrence), Vec::new(), |this| {
                        this.planned(*choice, false)
                    })?;
                self.shown.clear();
                self.pick_at_decide(*choice, option);
            }
            Stmt::Shuffle { deck, .. } => self.shuffle(*deck, Term::ONE),
            Stmt::Call { procedure, arguments, occurrence, .. } => {
                let locals = self.arguments(arguments)?;
                self.called(self.key.with_occurrence(occurrence), locals, |this| {
                    this.block(&this.game.procedures[procedure.0].body)
                })?;
            }
            Stmt::If { condition, then, otherwise } => {
                let (when, payer) = self.with_payer(|this| this.condition(condition))?;
                self.paid_by(payer, |this| {
                    this.fork(when, &mut |this, truth| {
                        this.block(if truth { then } else { otherwise }).map(|()| Outcome::ZERO)
                    })
                })?;
            }
            Stmt::EachMember(body) => self.each_present(&mut |this| this.block(body))?,
            Stmt::BestMember { score, condition, then, otherwise } => {
                self.best_member(score, condition.as_ref(), then, otherwise)?
            }
            Stmt::Party(body) => self.as_owner(None, |this| this.block(body))?,
            Stmt::Repeat { times, condition, body } => {
                let passes = self.number(times)?;
                self.check_within(passes, [-LARGEST, limits::PASSES], Fault::Passes, &times.at);
                self.repeat_up_to(passes, condition.as_ref(), &times.at, &mut |this| {
                    this.block(body)
                })?
            }
            Stmt::Table(table) => {
                _ = self.table(table, Self::look_up_changes, |this, row| {
                    this.block(row).map(|()| Outcome::ZERO)
                })?
            }
            Stmt::Mark(label) => self.note(EventKind::Ran(label.clone()), Term::ZERO, Term::ONE),
        }
        Ok(())
    }

    /// Counts a statement towards the limits on a day's work and on the program's size.
    pub(super) fn count_statement(&mut self, at: &Origin) -> Result<()> {
        self.most_statements += self.most_passes;
        if let Some(counter) = self.statements {
            let so_far = self.read(counter);
            let more = self.builder.safe(Op::Add, so_far, Term::ONE);
            self.write(counter, more);
        }
        self.count_nodes(1, at)
    }

    /// Lowers `target = value`, or `target op= value`, for a game's value or a `let`.
    fn assign(&mut self, target: Target, op: Option<Op>, value: &Expr, at: &Origin) -> Result<()> {
        let (mut new, mut payer) = self.with_payer(|this| this.outcome(value))?;
        let old = match target {
            Target::Value(id) => Typed::Number(self.read(self.value_variable(id))),
            Target::Local(slot) => self.read_local(slot),
        };
        // Round a fraction before it is added: the result is the same, and less likely to overflow.
        if let (Some(op @ (Op::Add | Op::Subtract)), Typed::Fraction(ratio, given)) = (op, &new) {
            let rounding = if op == Op::Add { Op::Divide } else { Op::DivideUp };
            new = Typed::Number(self.rounded(ratio, rounding, given));
        }
        if let Some(op) = op {
            new = self.combine(&old, op, &new, false, at)?;
        }
        let new = self.rounded_down(new);
        match (target, &old) {
            (_, Typed::Fraction(_, given)) => {
                let error = at.error("an argument that holds a fraction cannot be changed");
                Err(error.see(given, "the fraction").help("keep the new number with `let`"))
            }
            (Target::Value(id), _) => {
                new.check_not_pool(&value.at)?;
                self.paid_by(payer, |this| this.store(id, new.parts()[0]))
            }
            (Target::Local(slot), _) => {
                let local = &self.locals[slot.0];
                let (variables, payer_variable) = (local.value.parts().to_vec(), local.payer);
                payer = self.joint_payer(payer, self.payers.current());
                if op.is_some() {
                    let earlier = self.payer_in(payer_variable);
                    payer = self.joint_payer(earlier, payer);
                }
                self.set_payer(payer_variable, payer);
                if let Typed::Number(_) = old {
                    new.check_not_pool(&value.at)?;
                } else if new.parts().len() > variables.len() {
                    let error = at.error("a pool cannot take in larger dice than it began with");
                    return Err(error.help("begin it with them too, as in `pool(2d6 + 0d8)`"));
                }
                for (variable, (_, term)) in variables.into_iter().zip(old.paired_with(&new)?.1) {
                    self.write(variable, term);
                }
                Ok(())
            }
        }
    }

    /// A branch with no `else` and no result. `likely` hints that nearly every trajectory takes it.
    pub(super) fn when(
        &mut self,
        when: Term,
        likely: bool,
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut arms = |this: &mut Self, truth| {
            if truth { body(this) } else { Ok(()) }.map(|()| Outcome::ZERO)
        };
        self.fork_with_hint(when, likely, &mut arms).map(drop)
    }

    /// Lowers an optional condition. A missing one is true.
    pub(super) fn optional_condition(&mut self, condition: Option<&Expr>) -> Result<Term> {
        condition.map_or(Ok(Term::ONE), |condition| self.condition(condition))
    }

    /// Whether the current member is out of play, by the game's `out` condition.
    pub(super) fn is_out(&mut self) -> Result<Term> {
        let Some(out) = &self.game.out else { return Ok(Term::ZERO) };
        self.called(self.key, Vec::new(), |this| this.condition(out))
    }

    pub(super) fn is_present(&mut self) -> Result<Term> {
        self.is_out().map(|out| self.builder.not(out))
    }

    /// Visits each member who is not out when their turn comes.
    fn each_present(&mut self, body: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let game = self.game;
        for member in game.member_ids() {
            self.count_nodes(1, &game.members[member.0].at)?;
            self.as_member(member, |this| {
                let present = this.is_present()?;
                this.when(present, true, body)
            })?;
        }
        Ok(())
    }

    /// Runs `then` as the member with the highest `score`, among those who are not out and meet
    /// `condition`. The first wins a tie. If there is nobody, it runs `otherwise`.
    fn best_member(
        &mut self,
        score: &Expr,
        condition: Option<&Expr>,
        then: &Block,
        otherwise: &Block,
    ) -> Result<()> {
        // The leader is counted from 1, so that 0 is nobody.
        let [leader, top] = [(); 2].map(|()| self.variables.add(Term::ZERO, Range::ANY));
        let leaders_payer = self.payer_variable(Term::ZERO);
        self.each_present(&mut |this| {
            let (qualifies, payer) = this.with_payer(|this| this.optional_condition(condition))?;
            this.when(qualifies, false, &mut |this| {
                let (own, leading, highest) =
                    (this.number(score)?, this.read(leader), this.read(top));
                let beats = this.builder.safe(LESS, highest, own);
                let leads = this.builder.select(leading, beats, Term::ONE);
                let index = Term::Const(this.member_index() as i32 + 1);
                for (variable, new, old) in [(leader, index, leading), (top, own, highest)] {
                    let term = this.builder.select(leads, new, old);
                    this.write(variable, term);
                }
                let earlier = this.payer_in(leaders_payer);
                let payer = this.builder.select(leads, payer, earlier);
                this.set_payer(leaders_payer, payer);
                Ok(())
            })
        })?;
        let (leader, payer) = (self.read(leader), self.payer_in(leaders_payer));
        for member in self.game.member_ids() {
            let leads = self.builder.safe(EQUAL, leader, Term::Const(member.0 as i32 + 1));
            self.paid_by(payer, |this| {
                this.when(leads, false, &mut |this| this.as_member(member, |this| this.block(then)))
            })?;
        }
        let nobody = self.builder.not(leader);
        self.when(nobody, false, &mut |this| this.block(otherwise))
    }

    /// Emits a loop that runs `body` up to `passes` times, stopping when `condition` is false.
    pub(super) fn repeat_up_to(
        &mut self,
        passes: Term,
        condition: Option<&Expr>,
        at: &Origin,
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let most = self.builder.range(passes).high.min(limits::PASSES);
        if most <= 0 {
            return Ok(());
        }
        let passes = self.builder.clamp(passes, 0, most);
        let left = self.variables.add(passes, Range::new(0, most));
        let outer_passes = self.most_passes;
        self.most_passes *= f64::from(most);
        self.variables.enter_loop();
        self.builder.open();

        // Read `left` before any other variable. A loop carries variables in the order that it
        // touches them, and a `Repeat` takes the first as its condition.
        let before = self.read(left);
        let counted = self.statements.map(|counter| (counter, self.read(counter)));
        let (goes_on, payer) = self.with_payer(|this| this.optional_condition(condition))?;
        self.paid_by(payer, |this| this.when(goes_on, false, body))?;
        // A pass that runs no statement counts as one, or empty loops could nest without end.
        self.most_statements += self.most_passes;
        if let Some((counter, at_start)) = counted {
            let (at_end, least) =
                (self.read(counter), self.builder.safe(Op::Add, at_start, Term::ONE));
            let so_far = self.builder.safe(Op::Max, at_end, least);
            self.write(counter, so_far);
            self.check_within(so_far, [-LARGEST, limits::STATEMENTS], Fault::Statements, at);
        }
        let fewer = self.builder.safe(Op::SaturatingSub, before, Term::ONE);
        let after = self.builder.select(goes_on, fewer, Term::ZERO);
        self.write(left, after);

        let body = self.builder.close().instrs;
        let carried = self.variables.leave_loop(&mut self.builder);
        self.builder.push(Instr::Repeat(Box::new(Repeat { carried, body })));
        self.most_passes = outer_passes;
        Ok(())
    }
}
