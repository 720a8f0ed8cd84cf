//! Splits `until`, the condition that ends downtime, into its separate requirements.

use super::Game;
use super::ids::MemberId;
use super::tree::{Aggregate, Expr, Kind};
use crate::language::arithmetic::{Comparison, Op};

/// One thing that `until` asks of the party or of a member.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// True while neither it nor any alternative to it is met.
    pub is_lacking: Expr,
    pub text: String,
    pub member: Option<MemberId>,
    /// For a comparison: the side that varies, and then its target.
    pub sides: Option<[Expr; 2]>,
}

pub fn requirements(game: &Game) -> Vec<Requirement> {
    let mut splitter = Splitter { game, found: Vec::new(), alternatives: Vec::new() };
    game.until.iter().for_each(|until| splitter.add(until, None));
    splitter.found
}

struct Splitter<'a> {
    game: &'a Game,
    found: Vec<Requirement>,
    /// Each `or` and `any` around the part at hand.
    alternatives: Vec<&'a Expr>,
}

fn is_zero(expr: &Expr) -> Expr {
    let zero = Expr { kind: Kind::Number(0), at: expr.at.reworded("0") };
    let test = vec![(Op::Compare(Comparison::Equal), zero)];
    Expr { kind: Kind::Chain(expr.clone().into(), test), at: expr.at.clone() }
}

impl<'a> Splitter<'a> {
    fn add(&mut self, expr: &'a Expr, member: Option<MemberId>) {
        const MOST_REQUIREMENTS: usize = 256;
        let game = self.game;
        let is_out = game.out.as_ref().is_some_and(|out| out.at.text() == expr.at.text());
        let around = self.alternatives.len();
        if matches!(expr.kind, Kind::Or(_) | Kind::Over(Aggregate::Any, _)) {
            self.alternatives.push(expr);
        }
        match &expr.kind {
            // Being out can end downtime, but nobody is waiting for it.
            Kind::Out => {}
            _ if is_out || self.found.len() >= MOST_REQUIREMENTS => {}
            Kind::And(parts) | Kind::Or(parts) => parts.iter().for_each(|it| self.add(it, member)),
            Kind::Over(Aggregate::All | Aggregate::Any, inner) => {
                game.member_ids().for_each(|member| self.add(inner, Some(member)))
            }
            Kind::Call { formula, arguments, .. } if arguments.is_empty() => {
                self.add(&game.formulas[formula.0].body, member)
            }
            _ => self.add_whole(expr, member),
        }
        self.alternatives.truncate(around);
    }

    fn add_whole(&mut self, expr: &Expr, member: Option<MemberId>) {
        let mut add = |lacks: Expr, sides: Option<[&Expr; 2]>| {
            let all = self.alternatives.iter().map(|it| is_zero(it)).chain([lacks]);
            self.found.push(Requirement {
                is_lacking: Expr { kind: Kind::And(all.collect()), at: expr.at.clone() },
                text: sides.map_or(expr, |[moving, _]| moving).at.text().trim().into(),
                member,
                sides: sides.map(|sides| sides.map(Expr::clone)),
            })
        };
        match comparison(expr) {
            Some([sum, zero])
                if matches!(zero.kind, Kind::Number(0)) && counters(self.game, sum).len() > 1 =>
            {
                for counter in counters(self.game, sum) {
                    let both = Kind::And(vec![is_zero(expr), counter.clone()]);
                    add(Expr { kind: both, at: expr.at.clone() }, Some([counter, zero]));
                }
            }
            sides => add(is_zero(expr), sides),
        }
    }
}

/// The sides of a comparison that was written as one, with any constant second.
fn comparison(expr: &Expr) -> Option<[&Expr; 2]> {
    let Kind::Chain(left, rest) = &expr.kind else { return None };
    let [(Op::Compare(how), right)] = &rest[..] else { return None };
    let is_constant = matches!(left.kind, Kind::Number(_) | Kind::Param(_));
    (*how != Comparison::Unequal && !expr.at.text().trim_start().starts_with("not"))
        .then_some(if is_constant { [right, left] } else { [left, right] })
}

/// The terms of a sum of values that never go below 0: it is 0 only once each of them is.
fn counters<'a>(game: &'a Game, sum: &'a Expr) -> Vec<&'a Expr> {
    match &sum.kind {
        Kind::Value(id)
            if matches!(game.value(*id).min, Some(Expr { kind: Kind::Number(0), .. })) =>
        {
            vec![sum]
        }
        Kind::Call { formula, arguments, .. } if arguments.is_empty() => {
            counters(game, &game.formulas[formula.0].body)
        }
        Kind::Chain(first, rest) if rest.iter().all(|(op, _)| *op == Op::Add) => {
            let terms = [&**first].into_iter().chain(rest.iter().map(|(_, it)| it));
            let parts: Vec<_> = terms.map(|term| counters(game, term)).collect();
            if parts.iter().any(Vec::is_empty) { Vec::new() } else { parts.concat() }
        }
        _ => Vec::new(),
    }
}
