//! Refuses the forms that have two readings, where it takes a constant's value to tell.
//! `build/idioms/` has those that their spelling alone gives away.

use rustc_hash::FxHashSet;

use super::{dice_slips, fraction_slips};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Mistakes, Result};
use crate::model::game::Game;
use crate::model::game::tree::{Expr, Kind, Piece, Stmt};

/// Visits a tree from its root down, and remembers what each node says of those inside it.
struct Search<'a> {
    game: &'a Game,
    mistakes: &'a mut Mistakes,
    /// Quotients whose rounding is asked for.
    rounded: FxHashSet<*const Expr>,
    /// Chains that divide exactly.
    exact: FxHashSet<*const Expr>,
    /// Expressions that something is multiplied by.
    factors: FxHashSet<*const Expr>,
}

impl<'a> Search<'a> {
    fn new(game: &'a Game, mistakes: &'a mut Mistakes) -> Self {
        let (rounded, exact, factors) = Default::default();
        Search { game, mistakes, rounded, exact, factors }
    }

    fn look_at(&mut self, piece: Piece) {
        let game = self.game;
        let slip = match piece {
            _ if self.mistakes.is_full() => return,
            Piece::Expr(expr) => self.in_expression(expr),
            Piece::Stmt(Stmt::Assign { op: Some(Op::Multiply), value, .. }) => {
                self.factors.insert(value);
                return;
            }
            Piece::Stmt(Stmt::Assign { op, value, .. }) => fraction_slips::stored(game, value, *op),
            Piece::Stmt(Stmt::Let(_, value)) => fraction_slips::stored(game, value, None),
            Piece::Stmt(_) => return,
        };
        self.mistakes.attempt(|| slip);
    }

    fn in_expression(&mut self, expr: &Expr) -> Result<()> {
        let (game, own) = (self.game, std::ptr::from_ref(expr));
        if !self.exact.contains(&own) {
            self.exact.extend(
                fraction_slips::exact_chains(game, expr).into_iter().map(std::ptr::from_ref),
            );
        }
        let is_factor = self.factors.contains(&own);
        self.factors
            .extend(fraction_slips::factors(expr, is_factor).into_iter().map(std::ptr::from_ref));
        if let Kind::Rounded { inner, is_quotient: true, .. } = &expr.kind {
            self.rounded.insert(&**inner);
        }
        dice_slips::check(game, expr)?;
        fraction_slips::whole_chance(game, expr)?;
        match self.exact.contains(&own) {
            true => Ok(()),
            false => fraction_slips::lost(game, expr, is_factor, self.rounded.contains(&own)),
        }
    }
}

pub fn check_game(game: &Game, mistakes: &mut Mistakes) {
    let mut search = Search::new(game, mistakes);
    game.walk(&mut |piece| search.look_at(piece));
    for value in &game.values {
        for start in value.starts.iter().chain(&value.min).chain(&value.max) {
            mistakes.attempt(|| fraction_slips::stored(game, start, None));
        }
    }
}

/// For an expression that is no part of the game, such as a plan's or a flag's.
pub fn check(game: &Game, expr: &Expr) -> Result<()> {
    let mut mistakes = Mistakes::default();
    let mut search = Search::new(game, &mut mistakes);
    Piece::Expr(expr).walk(&mut |piece| search.look_at(piece));
    mistakes.finish()
}
