//! Refuses ambiguous expressions that can be recognised only from the values of their constants.
//! `build/idioms/` handles those that can be recognised from their text alone.

use rustc_hash::FxHashSet;

use super::{ambiguous_dice, lost_fractions};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Mistakes, Result};
use crate::model::game::Game;
use crate::model::game::tree::{Expr, Kind, Piece, Stmt};

/// Visits a tree from its root down, and remembers what each node says of those inside it.
struct Visitor<'a> {
    game: &'a Game,
    mistakes: &'a mut Mistakes,
    /// Quotients whose rounding is asked for.
    rounded: FxHashSet<*const Expr>,
    /// Chains that divide exactly.
    exact: FxHashSet<*const Expr>,
    /// Expressions that something is multiplied by.
    factors: FxHashSet<*const Expr>,
}

impl<'a> Visitor<'a> {
    fn new(game: &'a Game, mistakes: &'a mut Mistakes) -> Self {
        let (rounded, exact, factors) = Default::default();
        Visitor { game, mistakes, rounded, exact, factors }
    }

    fn look_at(&mut self, piece: Piece) {
        let game = self.game;
        let checked = match piece {
            _ if self.mistakes.is_full() => return,
            Piece::Expr(expr) => self.in_expression(expr),
            Piece::Stmt(Stmt::Assign { op: Some(Op::Multiply), value, .. }) => {
                self.factors.insert(value);
                return;
            }
            Piece::Stmt(Stmt::Assign { op, value, .. }) => lost_fractions::stored(game, value, *op),
            Piece::Stmt(Stmt::Let(_, value)) => lost_fractions::stored(game, value, None),
            Piece::Stmt(_) => return,
        };
        self.mistakes.attempt(|| checked);
    }

    fn in_expression(&mut self, expr: &Expr) -> Result<()> {
        let (game, own) = (self.game, std::ptr::from_ref(expr));
        if !self.exact.contains(&own) {
            self.exact.extend(
                lost_fractions::exact_chains(game, expr).into_iter().map(std::ptr::from_ref),
            );
        }
        let is_factor = self.factors.contains(&own);
        self.factors
            .extend(lost_fractions::factors(expr, is_factor).into_iter().map(std::ptr::from_ref));
        if let Kind::Rounded { inner, is_quotient: true, .. } = &expr.kind {
            self.rounded.insert(&**inner);
        }
        ambiguous_dice::check(game, expr)?;
        lost_fractions::whole_chance(game, expr)?;
        match self.exact.contains(&own) {
            true => Ok(()),
            false => lost_fractions::lost(game, expr, is_factor, self.rounded.contains(&own)),
        }
    }
}

pub fn check_game(game: &Game, mistakes: &mut Mistakes) {
    let mut visitor = Visitor::new(game, mistakes);
    game.walk(&mut |piece| visitor.look_at(piece));
    for value in &game.values {
        for start in value.exprs() {
            mistakes.attempt(|| lost_fractions::stored(game, start, None));
        }
    }
}

/// For an expression that is no part of the game, such as a plan's or a flag's.
pub fn check(game: &Game, expr: &Expr) -> Result<()> {
    let mut mistakes = Mistakes::default();
    let mut visitor = Visitor::new(game, &mut mistakes);
    Piece::Expr(expr).walk(&mut |piece| visitor.look_at(piece));
    mistakes.finish()
}
