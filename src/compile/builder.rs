//! Emits instructions, with constant folding, algebraic simplification and common subexpression
//! elimination. Lowering, `rewrite` and `limbs` all write their output through it.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::key::Key;
use super::program::{Branch, EventId, Instr, Join, Pool, Reg, Roll, SiteId, Term};
use super::range::Range;
use crate::language::arithmetic::{Comparison, Fault, Op};
use crate::language::syntax::Dice;
use crate::model::game::CustomDie;
use crate::model::game::ids::SymbolId;

pub const LESS: Op = Op::Compare(Comparison::Less);
pub const EQUAL: Op = Op::Compare(Comparison::Equal);

/// The expression that set a register: the key for value numbering, and for simplifying its uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Recipe {
    Opaque,
    Compute(Op, Term, Term),
    Select(Term, Term, Term),
    /// The index, and which of `Builder::tables` it reads.
    Lookup(Term, usize),
    /// The result of a branch with no `else`: the second term, wherever the first is false.
    Unless(Term, Term),
}

/// A finished block, and the expressions that were available only inside it.
#[derive(Default)]
pub struct Closed {
    pub instrs: Vec<Instr>,
    recipes: Vec<(Recipe, Reg)>,
}

#[derive(Default)]
pub struct Builder {
    pub ranges: Vec<Range>,
    /// Skips most simplifying and all reuse, so that a trace shows the rules as they are written.
    literal: bool,
    /// Also turns `x + 3 < 10` into `x < 7`, which saves the SIMD engine a step.
    pub for_lanes: bool,
    recipes: Vec<Recipe>,
    /// The expressions that are available in the open blocks, and the register of each.
    known: FxHashMap<Recipe, Reg>,
    tables: IndexSet<Arc<[i32]>, FxBuildHasher>,
    /// The entries of `known` in order, so that closing a block can remove its own.
    known_in_order: Vec<(Recipe, Reg)>,
    instrs: Vec<Instr>,
    /// For each open block, where it starts in `instrs` and in `known_in_order`.
    open: Vec<(usize, usize)>,
}

impl Builder {
    pub fn literal() -> Self {
        Builder { literal: true, ..Builder::default() }
    }

    /// With room for about this many registers.
    pub fn with_capacity(registers: usize) -> Self {
        Builder {
            ranges: Vec::with_capacity(registers),
            recipes: Vec::with_capacity(registers),
            known: FxHashMap::with_capacity_and_hasher(registers / 2, FxBuildHasher),
            known_in_order: Vec::with_capacity(registers / 2),
            instrs: Vec::with_capacity(registers / 2),
            ..Builder::default()
        }
    }

    pub fn fresh(&mut self, range: Range) -> Reg {
        self.ranges.push(range);
        self.recipes.push(Recipe::Opaque);
        Reg(self.ranges.len() as u32 - 1)
    }

    pub fn range(&self, term: Term) -> Range {
        term.range(&self.ranges)
    }

    pub fn recipe(&self, term: Term) -> Recipe {
        term.reg().map_or(Recipe::Opaque, |reg| self.recipes[reg.index()])
    }

    pub fn push(&mut self, instr: Instr) {
        self.instrs.push(instr);
    }

    /// Starts a block, which takes all that is emitted until the matching `close`.
    pub fn open(&mut self) {
        self.open.push((self.instrs.len(), self.known_in_order.len()));
    }

    pub fn close(&mut self) -> Closed {
        let (instrs, known_in_order) = self.open.pop().unwrap_or_default();
        let recipes = self.known_in_order.split_off(known_in_order);
        recipes.iter().for_each(|(recipe, _)| _ = self.known.remove(recipe));
        Closed { instrs: self.instrs.split_off(instrs), recipes }
    }

    /// Inlines a closed block here, to run unconditionally.
    pub fn splice(&mut self, block: Closed) {
        self.instrs.extend(block.instrs);
        self.known.extend(block.recipes.iter().copied());
        self.known_in_order.extend(block.recipes);
    }

    /// Emits `instr` into a new register, or reuses the one that already holds `recipe`.
    fn emit(&mut self, recipe: Recipe, range: Range, instr: impl FnOnce(Reg) -> Instr) -> Term {
        let to = Reg(self.ranges.len() as u32);
        let known = *self.known.entry(recipe).or_insert(to);
        if known != to && !self.literal {
            return Term::Reg(known);
        }
        self.ranges.push(range);
        self.recipes.push(recipe);
        self.known_in_order.push((recipe, to));
        self.push(instr(to));
        Term::Reg(to)
    }

    /// An operation that the caller knows cannot fail.
    pub fn safe(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.compute(op, a, b, None)
    }

    /// `a op b`, simplified. `site` is the source location to blame, kept only if it may fail.
    pub fn compute(&mut self, op: Op, a: Term, b: Term, site: Option<SiteId>) -> Term {
        let estimate = self.range(a).apply(op, self.range(b));
        let risk = site.filter(|_| estimate.may_fail);
        if self.literal && (a.reg().is_some() || b.reg().is_some()) {
            let instr = |to| Instr::Compute { to, op, a, b, risk: site };
            return self.emit(Recipe::Opaque, estimate.range, instr);
        }
        if let Some(value) = estimate.range.only().filter(|_| risk.is_none()) {
            return Term::Const(value);
        }
        if let Some(simpler) = self.simplify(op, a, b, risk) {
            return simpler;
        }
        let commutes = matches!(op, Op::Add | Op::Multiply | Op::Min | Op::Max | EQUAL);
        let (a, b) = if commutes && b < a { (b, a) } else { (a, b) };
        let (a, b) = self.compared_without_offset(op, a, b).unwrap_or((a, b));
        let instr = |to| Instr::Compute { to, op, a, b, risk };
        self.emit(Recipe::Compute(op, a, b), estimate.range, instr)
    }

    /// `low` must not be above `high`.
    pub fn clamp(&mut self, term: Term, low: i32, high: i32) -> Term {
        let raised = self.safe(Op::Max, term, Term::Const(low));
        self.safe(Op::Min, raised, Term::Const(high))
    }

    fn simplify(&mut self, op: Op, a: Term, b: Term, risk: Option<SiteId>) -> Option<Term> {
        let (left, right) = (self.range(a), self.range(b));
        Some(match (op, a, b) {
            (Op::Add, Term::ZERO, x) | (Op::Add | Op::Subtract, x, Term::ZERO) => x,
            (Op::Multiply, Term::ONE, x)
            | (Op::Multiply | Op::Divide | Op::DivideUp | Op::Power, x, Term::ONE) => x,
            (Op::Min, ..) if left.high <= right.low || a == b => a,
            (Op::Max, ..) if left.high <= right.low || a == b => b,
            (Op::Min, ..) if right.high <= left.low => b,
            (Op::Max, ..) if right.high <= left.low => a,
            (Op::Subtract | Op::SaturatingSub, ..) if a == b => Term::ZERO,
            (Op::SaturatingSub, ..) if left.low >= right.high => {
                self.compute(Op::Subtract, a, b, risk)
            }
            (Op::Compare(comparison), ..) => return self.simplify_comparison(comparison, a, b),
            (Op::Multiply, ..) if left.lies_within(0, 1) => self.select(a, b, Term::ZERO),
            (Op::Multiply, ..) if right.lies_within(0, 1) => self.select(b, a, Term::ZERO),
            (Op::Add | Op::Subtract, ..)
                if risk.is_none()
                    && let Some((base, offset)) = self.joined_offsets(op, a, b) =>
            {
                self.safe(Op::Add, base, Term::Const(offset))
            }
            (Op::Subtract, ..) => match self.recipe(b) {
                Recipe::Compute(Op::Min, x, y) if x == a || y == a => {
                    self.compute(Op::SaturatingSub, a, if x == a { y } else { x }, risk)
                }
                _ => return self.through_select(op, a, b),
            },
            _ => return self.through_select(op, a, b),
        })
    }

    /// Splits `x - 3` into `x` and -3, if it cannot overflow.
    fn offset(&self, term: Term) -> Option<(Term, i32)> {
        let Recipe::Compute(op @ (Op::Add | Op::Subtract), base, Term::Const(by)) =
            self.recipe(term)
        else {
            return None;
        };
        let may_fail = self.range(base).apply(op, Range::exactly(by)).may_fail;
        (!may_fail).then_some((base, op.apply(0, by).ok()?))
    }

    /// Splits `x + 3 - 1` into `x` and 2, if no part of it can overflow.
    fn joined_offsets(&self, op: Op, a: Term, b: Term) -> Option<(Term, i32)> {
        let (base, first) = self.offset(a)?;
        let offset = op.apply(first, b.constant()?).ok()?;
        let may_fail = self.range(base).apply(Op::Add, Range::exactly(offset)).may_fail;
        (!may_fail).then_some((base, offset))
    }

    /// Comparing `x + 3` with 10 is comparing `x` with 7. The new constant must fit a 16-bit lane.
    fn compared_without_offset(&self, op: Op, a: Term, b: Term) -> Option<(Term, Term)> {
        let (base, offset) =
            self.offset(a).filter(|_| self.for_lanes && matches!(op, Op::Compare(_)))?;
        let moved = Op::Subtract.apply(b.constant()?, offset).ok()?;
        (moved.abs() <= i16::MAX.into()).then_some((base, Term::Const(moved)))
    }

    /// Rewrites a comparison with only `<` and `==`, and a constant of `<` on the right.
    fn simplify_comparison(&mut self, comparison: Comparison, a: Term, b: Term) -> Option<Term> {
        let negation = match (comparison, a, b) {
            _ if a == b => return Some(Term::Const(comparison.holds(0, 0).into())),
            (Comparison::Greater, ..) => return Some(self.safe(LESS, b, a)),
            (Comparison::AtMost, ..) => self.safe(LESS, b, a),
            (Comparison::AtLeast, ..) => self.safe(LESS, a, b),
            (Comparison::Unequal, ..) => self.safe(EQUAL, a, b),
            (Comparison::Less, Term::Const(limit), x) => self.safe(LESS, x, Term::Const(limit + 1)),
            (Comparison::Equal, x, Term::ZERO) | (Comparison::Equal, Term::ZERO, x) => x,
            (Comparison::Less, x, Term::ONE) if self.range(x).low >= 0 => x,
            (Comparison::Equal, x, Term::ONE) if self.range(x).lies_within(0, 1) => return Some(x),
            _ => return self.through_select(Op::Compare(comparison), a, b),
        };
        Some(self.not(negation))
    }

    /// Folds an operation into a selection between two constants.
    fn through_select(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (when, then, otherwise) =
            match (self.recipe(a), self.recipe(b), a.constant(), b.constant()) {
                (Recipe::Select(when, Term::Const(x), Term::Const(y)), _, _, Some(b)) => {
                    (when, op.apply(x, b), op.apply(y, b))
                }
                (_, Recipe::Select(when, Term::Const(x), Term::Const(y)), Some(a), _) => {
                    (when, op.apply(a, x), op.apply(a, y))
                }
                _ => return None,
            };
        Some(self.select(when, Term::Const(then.ok()?), Term::Const(otherwise.ok()?)))
    }

    pub fn not(&mut self, term: Term) -> Term {
        self.select(term, Term::ZERO, Term::ONE)
    }

    /// 1 for any value but 0.
    pub fn truth(&mut self, term: Term) -> Term {
        self.select(term, Term::ONE, Term::ZERO)
    }

    /// `a` where `b` is true, and 0 elsewhere. It is 0 or 1 only if `a` is.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.select(b, a, Term::ZERO)
    }

    /// Strips any `not` or conversion to 0 or 1 from `when`, and says whether that negated it.
    pub fn condition(&self, when: Term) -> (Term, bool) {
        match self.recipe(when) {
            Recipe::Select(inner, Term::Const(then), Term::Const(otherwise))
                if (then == 0) != (otherwise == 0) =>
            {
                (inner, then == 0)
            }
            _ => (when, false),
        }
    }

    pub fn select(&mut self, when: Term, then: Term, otherwise: Term) -> Term {
        let (when, opposite) = self.condition(when);
        let (then, otherwise) = if opposite { (otherwise, then) } else { (then, otherwise) };
        let (then, otherwise) = (self.given(then, when, true), self.given(otherwise, when, false));
        let test = self.range(when);
        match test.truth() {
            Some(truth) => return if truth { then } else { otherwise },
            None if then == otherwise || self.given(then, when, false) == otherwise => return then,
            None if self.given(otherwise, when, true) == then => return otherwise,
            None if (then, otherwise) == (Term::ONE, Term::ZERO) && test.lies_within(0, 1) => {
                return when;
            }
            None => {}
        }
        let range = self.range(then).union(self.range(otherwise));
        let recipe =
            if self.literal { Recipe::Opaque } else { Recipe::Select(when, then, otherwise) };
        self.emit(recipe, range, |to| Instr::Select { to, when, then, otherwise })
    }

    /// Simplifies `term` on the assumption that `when` has the given truth.
    pub fn given(&self, term: Term, when: Term, truth: bool) -> Term {
        if let Recipe::Select(test, then, otherwise) = self.recipe(term)
            && self.is_implied(test, when, truth)
        {
            return if truth { then } else { otherwise };
        }
        // Step back past conditional updates that cannot have run. 4 and 8 only bound compile time.
        let unchanged = |&term: &Term| match self.recipe(term) {
            Recipe::Select(test, _, otherwise) | Recipe::Unless(test, otherwise) => {
                self.rules_out(test, when, truth, 4).then_some(otherwise)
            }
            _ => None,
        };
        if let Some(oldest) = std::iter::successors(unchanged(&term), unchanged).take(8).last() {
            return oldest;
        }
        let is_settled =
            self.is_implied(term, when, truth) && (!truth || self.range(term).lies_within(0, 1));
        if is_settled { Term::Const(truth.into()) } else { term }
    }

    /// Whether `test` is false where `when` has this truth, looking `depth` selections deep.
    fn rules_out(&self, test: Term, when: Term, truth: bool, depth: u32) -> bool {
        let inside = |arm| self.rules_out(arm, when, truth, depth - 1);
        match self.recipe(test) {
            _ if test == Term::ZERO || (test == when && !truth) => true,
            _ if depth == 0 => false,
            Recipe::Select(inner, then, otherwise) if inner == when => {
                inside(if truth { then } else { otherwise })
            }
            Recipe::Select(inner, then, Term::ZERO) => inside(then) || inside(inner),
            Recipe::Select(_, Term::ZERO, otherwise) => inside(otherwise),
            _ => false,
        }
    }

    /// Whether `test` must have the given truth where `when` has it: `x < 5` does where `x < 3`.
    fn is_implied(&self, test: Term, when: Term, truth: bool) -> bool {
        let below = |term| match self.recipe(term) {
            Recipe::Compute(LESS, x, Term::Const(limit)) => Some((x, limit)),
            _ => None,
        };
        match below(test).zip(below(when)) {
            Some(((x, a), (y, b))) if x == y && truth => b <= a,
            Some(((x, a), (y, b))) if x == y => a <= b,
            _ => test == when,
        }
    }

    pub fn look_up(&mut self, index: Term, table: &Arc<[i32]>) -> Term {
        let range = self.range(index).look_up(table);
        let entry = |index: i32| Term::Const(table.get(index as usize).copied().unwrap_or(0));
        match (range.only(), self.recipe(index)) {
            (Some(value), _) => Term::Const(value),
            (_, Recipe::Select(when, Term::Const(a), Term::Const(b))) => {
                self.select(when, entry(a), entry(b))
            }
            _ if table.iter().zip(0..).all(|(&entry, index)| entry == index) => index,
            _ => {
                let recipe = Recipe::Lookup(index, self.tables.insert_full(table.clone()).0);
                self.emit(recipe, range, |to| Instr::Lookup { to, index, table: table.clone() })
            }
        }
    }

    pub fn roll(&mut self, key: Key, dice: Dice<Term>, site: SiteId) -> Term {
        let estimate = Range::of_dice(&dice.map(|&number| self.range(number)));
        if let Some(value) = estimate.range.only().filter(|_| !estimate.may_fail && !self.literal) {
            return Term::Const(value);
        }
        let to = self.fresh(estimate.range);
        self.push(Instr::Roll(Box::new(Roll { to, key, dice, site, may_fail: estimate.may_fail })));
        Term::Reg(to)
    }

    /// The total of each of `symbols`.
    pub fn pool(
        &mut self,
        key: Key,
        count: Term,
        die: &Arc<CustomDie>,
        symbols: impl Iterator<Item = SymbolId>,
        site: SiteId,
    ) -> Vec<Term> {
        let mut pool =
            Pool { totals: Vec::new(), key, count, die: die.clone(), site, may_fail: false };
        let total = |symbol| {
            let estimate = Range::of_symbol(self.range(count), die, symbol);
            pool.may_fail |= estimate.may_fail;
            if let Some(value) = estimate.range.only().filter(|_| !estimate.may_fail) {
                return Term::Const(value);
            }
            let to = self.fresh(estimate.range);
            pool.totals.push((symbol, to));
            Term::Reg(to)
        };
        let totals = symbols.map(total).collect();
        if !pool.totals.is_empty() {
            self.push(Instr::Pool(Box::new(pool)));
        }
        totals
    }

    pub fn check(&mut self, fails: Term, fault: Fault, quoted: Term, site: SiteId) {
        if self.range(fails).truth() != Some(false) {
            self.push(Instr::Check { fails, fault, quoted, site });
        }
    }

    /// Records an event. Except in a trace, it is dropped if `before` and `after` are one term.
    pub fn note(&mut self, event: EventId, before: Term, after: Term) {
        if before != after || self.literal {
            self.push(Instr::Note { event, before, after });
        }
    }

    /// Emits a branch. Each pair is a value at the end of each arm, and gives one joined result.
    pub fn branch(
        &mut self,
        when: Term,
        likely: bool,
        [then, otherwise]: [Closed; 2],
        pairs: &[(Term, Term)],
    ) -> Vec<Term> {
        if then.instrs.is_empty() && otherwise.instrs.is_empty() && !likely {
            let select = |&(then, otherwise): &(Term, Term)| self.select(when, then, otherwise);
            return pairs.iter().map(select).collect();
        }
        let (mut joins, has_one_arm) = (Vec::new(), otherwise.instrs.is_empty() && !self.literal);
        let join = |&(then, otherwise): &(Term, Term)| {
            if then == otherwise {
                return then;
            }
            let to = self.fresh(self.range(then).union(self.range(otherwise)));
            if has_one_arm {
                self.recipes[to.index()] = Recipe::Unless(when, otherwise);
            }
            joins.push(Join { to, then, otherwise });
            Term::Reg(to)
        };
        let results = pairs.iter().map(join).collect();
        let (then, otherwise) = (then.instrs, otherwise.instrs);
        self.push(Instr::Branch(Box::new(Branch { when, likely, then, otherwise, joins })));
        results
    }
}
