//! Infers which expressions can be fractions. That depends only on how they are written.

use rustc_hash::FxHashMap;

use super::ids::{ParamId, Slot};
use super::tree::{Aggregate, Expr, Kind, Piece};
use super::{Callee, Game};
use crate::language::arithmetic::Op;

/// When an expression is a fraction: a bit for each argument that would make it one, and [`ALWAYS`].
type Causes = u64;
const ALWAYS: Causes = 1 << 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Definition {
    Param(ParamId),
    Called(Callee),
}

#[derive(Debug, Default)]
pub struct Fractions(FxHashMap<Definition, Causes>);

impl Fractions {
    /// The game has been checked for circles of calls.
    pub fn of(game: &Game) -> Self {
        let mut fractions = Fractions::default();
        for id in 0..game.params.len() {
            fractions.learn(game, Definition::Param(ParamId(id)));
        }
        game.callees()
            .for_each(|(callee, _)| _ = fractions.learn(game, Definition::Called(callee)));
        fractions
    }

    fn learn(&mut self, game: &Game, definition: Definition) -> Causes {
        if let Some(&known) = self.0.get(&definition) {
            return known;
        }
        self.0.insert(definition, 0);
        let body = match definition {
            Definition::Param(id) => vec![Piece::Expr(&game.params[id.0].definition)],
            Definition::Called(callee) => game.body_of(callee),
        };
        let mut all = 0;
        for piece in body {
            if let Piece::Expr(expr) = piece {
                all |= causes(expr, &mut |inner| match inner {
                    // Params are learnt in order, and one that reads a later one is refused.
                    Definition::Param(_) if matches!(definition, Definition::Param(_)) => {
                        self.0.get(&inner).copied().unwrap_or(0)
                    }
                    _ => self.learn(game, inner),
                });
            }
        }
        self.0.insert(definition, all);
        all
    }

    /// Whether `expr` can be a fraction. `arguments` says which of its formula's arguments are.
    pub fn is_one(&self, expr: &Expr, arguments: impl Iterator<Item = bool>) -> bool {
        let causes = causes(expr, &mut |it| self.0.get(&it).copied().unwrap_or(0));
        causes & ALWAYS != 0
            || (causes != 0
                && arguments.enumerate().any(|(slot, is)| is && causes & bit(Slot(slot)) != 0))
    }

    /// Whether it is a chain of operators with a fraction among its operands.
    pub fn is_among(&self, expr: &Expr, arguments: impl Iterator<Item = bool> + Clone) -> bool {
        let Kind::Chain(first, rest) = &expr.kind else { return false };
        let mut operands = [&**first].into_iter().chain(rest.iter().map(|(_, it)| it));
        operands.any(|it| self.is_one(it, arguments.clone()))
    }
}

/// Whether `/` in an operand is exact because the chain around it holds a fraction. `op` is the
/// operator after the first operand, or before any other.
pub fn reaches(op: Op, operand: &Expr, is_first: bool) -> bool {
    operand.is_arithmetic() && !matches!(op, Op::Min | Op::Max) && (is_first || op != Op::Power)
}

fn bit(slot: Slot) -> Causes {
    1 << slot.0.min(62)
}

fn causes(expr: &Expr, of: &mut dyn FnMut(Definition) -> Causes) -> Causes {
    match &expr.kind {
        Kind::Fraction(_) => ALWAYS,
        Kind::Local(slot) => bit(*slot),
        Kind::Param(id) => of(Definition::Param(*id)),
        Kind::Field { choice, field, .. } => of(Definition::Called(Callee::Field(*choice, *field))),
        Kind::Call { formula, arguments, .. } => {
            let own = of(Definition::Called(Callee::Formula(*formula)));
            let passed =
                arguments.iter().enumerate().filter(|(slot, _)| own & bit(Slot(*slot)) != 0);
            passed.fold(own & ALWAYS, |all, (_, argument)| all | causes(argument, of))
        }
        Kind::Abs(inner)
        | Kind::Over(Aggregate::Sum | Aggregate::Highest | Aggregate::Lowest, inner) => {
            causes(inner, of)
        }
        Kind::Chain(first, rest) if !matches!(rest[0].0, Op::Compare(_)) => {
            rest.iter().fold(causes(first, of), |all, (_, operand)| all | causes(operand, of))
        }
        Kind::If(parts) => causes(&parts[1], of) | causes(&parts[2], of),
        Kind::Table(table) => table.rows.iter().fold(0, |all, row| all | causes(&row.body, of)),
        _ => 0,
    }
}
