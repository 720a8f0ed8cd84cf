//! Money that a plan earns and its cost does not count.

use super::ledger::Ledger;
use crate::language::arithmetic::Op;
use crate::model::game::ids::{ColumnId, Offer, ValueId};
use crate::model::game::tree::{Piece, Stmt, Target};
use crate::model::game::{Game, Unit};

fn read_by(game: &Game, column: ColumnId) -> Vec<ValueId> {
    game.values_read(&game.metric_of(column).value)
}

/// Each `+=` and its like, with the amount as it is written.
fn changes(game: &Game) -> Vec<(ValueId, Op, &str)> {
    let mut changes = Vec::new();
    game.walk(&mut |piece| {
        if let Piece::Stmt(Stmt::Assign {
            target: Target::Value(id), op: Some(op), value, ..
        }) = piece
        {
            changes.push((*id, *op, value.at.text()));
        }
    });
    changes
}

/// The values that hold the party's money, and that neither the cost nor the effect reads.
///
/// One that is taken from as the cost is added to is a purse. Other money counts too, unless it
/// only keeps a part of the cost, or less of it is better, as with a debt.
pub fn purses(game: &Game) -> Vec<ValueId> {
    game.compare.map_or(Vec::new(), |compare| purses_beside(game, &[compare.cost, compare.effect]))
}

/// As [`purses`], for any cost, which comes first, and effects.
pub fn purses_beside(game: &Game, columns: &[ColumnId]) -> Vec<ValueId> {
    let cost = read_by(game, columns[0]);
    let effect: Vec<ValueId> =
        columns[1..].iter().flat_map(|&column| read_by(game, column)).collect();
    let changes = changes(game);
    let is_cost = |amount: &str| {
        changes.iter().any(|(id, op, text)| cost.contains(id) && *op == Op::Add && *text == amount)
    };
    let unwelcome =
        game.metrics.iter().filter(|metric| metric.lower_is_better && metric.unit != Unit::Chance);
    let unwelcome = game.values_read(unwelcome.flat_map(|metric| &metric.value));
    let holds_money = |id: &ValueId| {
        let own = || changes.iter().filter(|(changed, ..)| changed == id);
        let pays = own().any(|(_, op, amount)| *op == Op::Subtract && is_cost(amount));
        let gains = own().any(|(_, op, amount)| *op == Op::Add && (pays || !is_cost(amount)));
        let is_money = game.value(*id).unit == Unit::Money && !unwelcome.contains(id);
        gains && (pays || is_money) && !cost.contains(id) && !effect.contains(id)
    };
    (0..game.values.len()).map(ValueId).filter(holds_money).collect()
}

/// The most that the days and the adventures add to one of `purses`, beyond what the cost counts.
pub fn earned(game: &Game, purses: &[ValueId], ledger: &Ledger) -> f64 {
    let in_play =
        |rule: &str| game.rules.iter().chain(&game.adventure).any(|own| own.name.text() == rule);
    let flow = |id: ValueId| {
        let flows = ledger.flows.iter().filter(|flow| flow.value == id && in_play(&flow.rule));
        flows.fold([0.0; 2], |[gained, lost], flow| [gained + flow.gained, lost + flow.lost])
    };
    game.compare.map_or(0.0, |compare| uncounted(game, compare.cost, purses, flow))
}

/// As [`earned`], for what one option brings in.
pub fn earned_by(
    game: &Game,
    cost: ColumnId,
    purses: &[ValueId],
    ledger: &Ledger,
    offer: Offer,
) -> f64 {
    uncounted(game, cost, purses, |id| ledger.of_offer(offer, id))
}

/// `flow` gives what a value gained and lost. The cost counts what is taken off it, and a running
/// total of earnings that it reads: a value that only ever grows by amounts that the purse grows by.
fn uncounted(
    game: &Game,
    cost: ColumnId,
    purses: &[ValueId],
    flow: impl Fn(ValueId) -> [f64; 2],
) -> f64 {
    let (cost, changes) = (read_by(game, cost), changes(game));
    let of_purse = |&purse: &ValueId| {
        let is_running_total = |id: ValueId| {
            let mut own = changes.iter().filter(|(changed, ..)| *changed == id);
            own.all(|&(_, op, amount)| op == Op::Add && changes.contains(&(purse, op, amount)))
        };
        flow(purse)[0]
            - cost.iter().map(|&id| flow(id)[usize::from(!is_running_total(id))]).sum::<f64>()
    };
    purses.iter().map(of_purse).fold(0.0, f64::max)
}
