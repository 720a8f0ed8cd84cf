//! Expressions and blocks with every name looked up.

use std::sync::{Arc, OnceLock};

use super::ids::{
    ChoiceId, DeckId, DieId, FieldId, FormulaId, OptionId, ParamId, ProcedureId, ShownId, Slot,
    SymbolId, ValueId,
};
use super::outcomes::OutcomeSet;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Error;
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::language::span::Span;
use crate::language::syntax::Dice;

/// Identifies a roll, or a call that may lead to one, within its definition. Dice are keyed by it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    /// Empty for a roll.
    pub callee: Box<str>,
    /// How many rolls, or calls of the same callee, come before it.
    pub ordinal: u32,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub at: Origin,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number(i32),
    Fraction(Box<Fraction>),
    Shown(ShownId),
    Param(ParamId),
    Value(ValueId),
    Local(Slot),
    Day,
    CampaignStat(CampaignStat),
    Horizon,
    Members,
    Index,
    /// The rulebook's `out`, for the member at hand.
    Out,
    /// The option now picked, counted from 0.
    Picked(ChoiceId),
    /// How many members before this one, and not out, have the same option.
    Taken(ChoiceId),
    Field {
        choice: ChoiceId,
        field: FieldId,
        occurrence: Occurrence,
    },
    Symbol(Box<Expr>, SymbolId),
    Call {
        formula: FormulaId,
        arguments: Vec<Expr>,
        occurrence: Occurrence,
    },
    Dice(Box<Dice<Expr>>, Occurrence),
    CustomDice {
        count: Box<Expr>,
        die: DieId,
        occurrence: Occurrence,
    },
    /// `pool(5d6)`: its count and its sides.
    Pool(Box<[Expr; 2]>, Occurrence),
    /// The pool, and the query's argument.
    PoolQuery(PoolQuery, Box<[Expr; 2]>),
    Chance(Box<Expr>, Occurrence),
    /// With no count, one card.
    Draw {
        count: Option<Box<Expr>>,
        deck: DeckId,
        occurrence: Occurrence,
    },
    Left(DeckId),
    /// A quotient of whole numbers has the rounding as its last operator, and any other `/` in it
    /// rounds down. Anything else is worked out exactly.
    Rounded {
        rounding: Op,
        inner: Box<Expr>,
        is_quotient: bool,
    },
    Abs(Box<Expr>),
    Chain(Box<Expr>, Vec<(Op, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<[Expr; 3]>),
    Over(Aggregate, Box<Expr>),
    Table(Box<Table<Expr>>),
}

impl Expr {
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.at.error(message)
    }

    /// Whether it is a sum, a product or a power: a fraction around it makes its `/` exact.
    pub fn is_arithmetic(&self) -> bool {
        matches!(&self.kind, Kind::Chain(_, rest) if !matches!(rest[0].0, Op::Compare(_) | Op::Min | Op::Max))
    }
}

/// A built-in quantity that tracks a campaign's progress.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CampaignStat {
    Cycle,
    /// In all cycles so far.
    DaysPlayed,
    Lost,
}

/// A way to read the dice of a pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PoolQuery {
    Sum,
    Highest,
    Lowest,
    AtLeast,
    AtMost,
    Exactly,
    MostAlike,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregate {
    Sum,
    Count,
    Any,
    All,
    Highest,
    Lowest,
}

/// Something whose runs are counted: a rule, a named block, or a row of a table or a plan.
#[derive(Debug)]
pub struct Label {
    pub text: String,
    pub kind: LabelKind,
    pub at: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelKind {
    Rule,
    Block,
    TableRow,
    PlanRow,
}

#[derive(Clone, Debug)]
pub struct Table<T> {
    pub roll: Expr,
    /// By their lowest result.
    pub rows: Vec<Row<T>>,
    /// All that the roll can give, where it is made of dice and constants.
    pub outcomes: OnceLock<OutcomeSet>,
}

#[derive(Clone, Debug)]
pub struct Row<T> {
    pub spans: Vec<Span>,
    pub label: Arc<Label>,
    pub body: T,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Value(ValueId),
    Local(Slot),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Assign {
        target: Target,
        op: Option<Op>,
        value: Expr,
        at: Origin,
    },
    Let(Slot, Expr),
    Pick {
        choice: ChoiceId,
        option: OptionId,
        at: Origin,
    },
    Decide {
        choice: ChoiceId,
        shown: Vec<(ShownId, Expr)>,
        occurrence: Occurrence,
        at: Origin,
    },
    Shuffle {
        deck: DeckId,
        at: Origin,
    },
    Call {
        procedure: ProcedureId,
        arguments: Vec<Expr>,
        occurrence: Occurrence,
        at: Origin,
    },
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    EachMember(Block),
    BestMember {
        score: Expr,
        condition: Option<Expr>,
        then: Block,
        otherwise: Block,
    },
    Party(Block),
    Repeat {
        times: Expr,
        condition: Option<Expr>,
        body: Block,
    },
    Table(Table<Block>),
    /// Marks that the labelled block runs.
    Mark(Arc<Label>),
}

/// Any node of the two trees, for passes that treat most of them alike.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

impl<'a> Piece<'a> {
    /// What lies directly inside, not following calls.
    pub fn inside(self) -> Vec<Piece<'a>> {
        let mut exprs: Vec<&Expr> = Vec::new();
        let mut blocks: Vec<&Block> = Vec::new();
        match self {
            Piece::Expr(expr) => match &expr.kind {
                Kind::Symbol(inner, _)
                | Kind::Abs(inner)
                | Kind::Over(_, inner)
                | Kind::Chance(inner, _)
                | Kind::Rounded { inner, .. } => exprs.push(inner),
                Kind::Pool(parts, _) | Kind::PoolQuery(_, parts) => exprs.extend(parts.iter()),
                Kind::Draw { count, .. } => exprs.extend(count.as_deref()),
                Kind::CustomDice { count, .. } => exprs.push(count),
                Kind::Call { arguments: all, .. } | Kind::And(all) | Kind::Or(all) => {
                    exprs.extend(all)
                }
                Kind::Dice(dice, _) => exprs.extend(dice.numbers()),
                Kind::Chain(first, rest) => {
                    exprs.extend([&**first].into_iter().chain(rest.iter().map(|(_, e)| e)))
                }
                Kind::If(parts) => exprs.extend(parts.iter()),
                Kind::Table(table) => exprs.extend(
                    [&table.roll].into_iter().chain(table.rows.iter().map(|row| &row.body)),
                ),
                _ => {}
            },
            Piece::Stmt(stmt) => match stmt {
                Stmt::Assign { value, .. } | Stmt::Let(_, value) => exprs.push(value),
                Stmt::Call { arguments, .. } => exprs.extend(arguments),
                Stmt::If { condition, then, otherwise } => {
                    (exprs, blocks) = (vec![condition], vec![then, otherwise])
                }
                Stmt::EachMember(body) | Stmt::Party(body) => blocks.push(body),
                Stmt::BestMember { score, condition, then, otherwise } => {
                    (exprs, blocks) =
                        (condition.iter().chain([score]).collect(), vec![then, otherwise]);
                }
                Stmt::Repeat { times, condition, body } => {
                    (exprs, blocks) = ([times].into_iter().chain(condition).collect(), vec![body]);
                }
                Stmt::Table(table) => {
                    (exprs, blocks) =
                        (vec![&table.roll], table.rows.iter().map(|row| &row.body).collect())
                }
                Stmt::Decide { shown, .. } => exprs.extend(shown.iter().map(|(_, it)| it)),
                Stmt::Pick { .. } | Stmt::Shuffle { .. } | Stmt::Mark(_) => {}
            },
        }
        exprs
            .into_iter()
            .map(Piece::Expr)
            .chain(blocks.into_iter().flatten().map(Piece::Stmt))
            .collect()
    }

    /// Visits this and everything inside it, in the order written.
    pub fn walk(self, visit: &mut dyn FnMut(Piece<'a>)) {
        visit(self);
        self.inside().into_iter().for_each(|piece| piece.walk(visit));
    }

    pub fn table(self) -> Option<TableView<'a>> {
        match self {
            Piece::Expr(Expr { kind: Kind::Table(table), .. }) => Some(table.view()),
            Piece::Stmt(Stmt::Table(table)) => Some(table.view()),
            _ => None,
        }
    }
}

/// A table without what its rows hold.
pub struct TableView<'a> {
    pub roll: &'a Expr,
    pub rows: Vec<(&'a [Span], &'a Arc<Label>)>,
    /// In ascending order, each with its row's label.
    pub spans: Vec<(Span, &'a Arc<Label>)>,
    pub outcomes: &'a OnceLock<OutcomeSet>,
}

impl<T> Table<T> {
    /// In ascending order, each with its row.
    pub fn spans(&self) -> Vec<(Span, &Row<T>)> {
        let all = self.rows.iter().flat_map(|row| row.spans.iter().map(move |&span| (span, row)));
        let mut spans: Vec<_> = all.collect();
        spans.sort_by_key(|(span, _)| span.low);
        spans
    }

    pub fn row(&self, roll: i32) -> Option<&Row<T>> {
        self.rows.iter().find(|row| row.spans.iter().any(|span| span.contains(roll)))
    }

    fn view(&self) -> TableView<'_> {
        TableView {
            roll: &self.roll,
            rows: self.rows.iter().map(|row| (&row.spans[..], &row.label)).collect(),
            spans: self.spans().into_iter().map(|(span, row)| (span, &row.label)).collect(),
            outcomes: &self.outcomes,
        }
    }
}
