//! Refuses a party's rule that goes on charging once every member is out.

use rustc_hash::FxHashSet;

use super::evaluate::fixed;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Error, Mistakes};
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::text::fold;
use crate::model::game::ids::{ProcedureId, ValueId};
use crate::model::game::tree::{Aggregate, Block, Expr, Kind, Stmt, Target};
use crate::model::game::{Game, Unit};
use crate::model::read::node::Node;

/// `written` has each of the game's daily rules as YAML.
pub fn check<'a>(game: &Game, written: impl Iterator<Item = &'a Node>, mistakes: &mut Mistakes) {
    let Some(out) = &game.out else { return };
    let cost = game.compare.and_then(|compare| game.metric_of(compare.cost).value.as_ref());
    let mut nobody = NobodyLeft {
        game,
        out,
        read_by_out: game.values_read([out]).into_iter().collect(),
        read_by_cost: game.values_read(cost).into_iter().collect(),
        called: FxHashSet::default(),
        budget: 100_000,
    };
    if game.until.iter().chain(&game.lost).any(|end| nobody.value(end).is_some_and(|it| it != 0)) {
        return;
    }
    for (rule, node) in game.rules.iter().zip(written) {
        let said = node.given("even_when_out").map(|it| fold(it.at.text()));
        nobody.called.clear();
        if !said.is_some_and(|it| ["true", "yes", "on"].contains(&&*it))
            && let Some(charge) = nobody.charge(&rule.body)
        {
            mistakes.add(refusal(&rule.name.at, node).see(charge, "charged here"));
        }
    }
}

fn refusal(name: &Origin, rule: &Node) -> Error {
    let message =
        format!("the party's rule `{}` goes on charging when every member is out", name.text());
    let anchor = rule.get("for").map_or(name, |whom| &whom.at);
    let condition = match rule.get("if").map(|it| it.at.text().trim()) {
        None => "not all(out)".to_owned(),
        Some(own) if own.contains(" or ") => format!("not all(out) and ({own})"),
        Some(own) => format!("not all(out) and {own}"),
    };
    let stop = Rewrite::adding_key(anchor, "if", &condition, "in the rule to stop it");
    let meant =
        Rewrite::adding_key(anchor, "even_when_out", "true", "if that is meant").keeping_figures();
    match rule.get("else") {
        None => name.error(message).offer([stop, meant]),
        Some(_) => name
            .error(message)
            .help("to stop it, put the rule's blocks under `if: not all(out)`")
            .offer([meant]),
    }
}

/// The game on a day when everyone is out.
struct NobodyLeft<'a> {
    game: &'a Game,
    out: &'a Expr,
    read_by_out: FxHashSet<ValueId>,
    read_by_cost: FxHashSet<ValueId>,
    called: FxHashSet<ProcedureId>,
    budget: usize,
}

impl<'a> NobodyLeft<'a> {
    /// The first statement that takes money or adds to the cost, with nothing to stop it.
    fn charge(&mut self, block: &'a Block) -> Option<&'a Origin> {
        for stmt in block {
            let found = match stmt {
                Stmt::Let(_, value) if self.depends_on_out(value) => return None,
                Stmt::Assign { target: Target::Value(id), op, value, at } => {
                    let op = op.or(match &value.kind {
                        Kind::Chain(first, rest) if matches!(first.kind, Kind::Value(own) if own == *id) => Some(rest[0].0),
                        _ => None,
                    });
                    let (is_cost, is_money) =
                        (self.read_by_cost.contains(id), self.game.value(*id).unit == Unit::Money);
                    let charges = op == Some(Op::Add) && is_cost
                        || op == Some(Op::Subtract) && (is_cost || is_money);
                    (charges && !self.may_stop(value)).then_some(at)
                }
                Stmt::Call { procedure, arguments, .. } => {
                    let is_open = !arguments.iter().any(|it| self.depends_on_out(it))
                        && self.called.insert(*procedure);
                    is_open.then(|| self.charge(&self.game.procedures[procedure.0].body)).flatten()
                }
                Stmt::If { condition, then, otherwise } => match self.value(condition) {
                    Some(holds) => self.charge(if holds != 0 { then } else { otherwise }),
                    None if self.depends_on_out(condition) => None,
                    None => self.charge(then).or_else(|| self.charge(otherwise)),
                },
                Stmt::Party(body) | Stmt::BestMember { otherwise: body, .. } => self.charge(body),
                Stmt::Repeat { times, condition, body } => {
                    let stops = condition.iter().chain([times]).any(|it| self.may_stop(it));
                    if stops { None } else { self.charge(body) }
                }
                Stmt::Table(table) => table.rows.iter().find_map(|row| self.charge(&row.body)),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn depends_on_out(&self, expr: &Expr) -> bool {
        self.game.values_read([expr]).iter().any(|id| self.read_by_out.contains(id))
    }

    fn may_stop(&mut self, expr: &Expr) -> bool {
        self.value(expr).map_or_else(|| self.depends_on_out(expr), |value| value == 0)
    }

    /// What an expression comes to, where that is settled by everyone being out.
    fn value(&mut self, expr: &Expr) -> Option<i32> {
        self.budget = self.budget.checked_sub(1)?;
        let members = self.game.members.len() as i32;
        let spelling = |expr: &Expr| fold(expr.at.text()).replace(' ', "");
        match &expr.kind {
            Kind::Out => Some(1),
            Kind::Number(number) => Some(*number),
            _ if spelling(expr) == spelling(self.out) => Some(1),
            Kind::Value(id) => self.edge(self.out, id.0),
            Kind::Call { formula, arguments, .. } if arguments.is_empty() => {
                self.value(&self.game.formulas[formula.0].body)
            }
            Kind::Over(aggregate, inner) => self.value(inner).map(|own| match aggregate {
                Aggregate::Sum => own.saturating_mul(members),
                Aggregate::Count => i32::from(own != 0) * members,
                Aggregate::Any | Aggregate::All => (own != 0).into(),
                Aggregate::Highest | Aggregate::Lowest => own,
            }),
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (op, right)| {
                    op.apply(left, self.value(right)?).ok()
                })
            }
            Kind::And(parts) | Kind::Or(parts) => {
                let decides = matches!(expr.kind, Kind::Or(_));
                let truths: Vec<_> =
                    parts.iter().map(|part| self.value(part).map(|it| it != 0)).collect();
                match truths.contains(&Some(decides)) {
                    true => Some(decides.into()),
                    false => (!truths.contains(&None)).then_some((!decides).into()),
                }
            }
            _ => fixed(self.game, expr),
        }
    }

    /// Where `out` compares a value with a constant: the number nearest to it that makes `out` true.
    fn edge(&self, out: &Expr, value: usize) -> Option<i32> {
        let is_it = |expr: &Expr| matches!(expr.kind, Kind::Value(id) if id.0 == value);
        match &out.kind {
            Kind::Or(parts) | Kind::And(parts) => {
                parts.iter().find_map(|part| self.edge(part, value))
            }
            Kind::Call { formula, .. } => self.edge(&self.game.formulas[formula.0].body, value),
            Kind::Chain(first, rest) if is_it(first) => {
                let [(Op::Compare(test), limit)] = &rest[..] else { return None };
                let limit = fixed(self.game, limit)?;
                [limit, limit.saturating_add(1), limit - 1]
                    .into_iter()
                    .find(|&near| test.holds(near, limit))
            }
            _ => is_it(out).then_some(1),
        }
    }
}
