//! Warnings about what the grammar allows but a designer rarely means.

use rustc_hash::FxHashSet;

use super::{coin_slips, dice_slips, fractions};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Error, MOST_SHOWN, Warning};
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::syntax::{Form, Syntax};
use crate::language::text::is_name_char;
use crate::model::game::Game;
use crate::model::game::plan::Plan;
use crate::model::game::tree::{Expr, Kind, Piece, Step};

#[derive(Default)]
struct Found {
    seen: FxHashSet<((usize, u32), usize)>,
    /// The quotient of the last `floor` that was met.
    floored: Option<*const Expr>,
    /// Those that divide exactly.
    exact: FxHashSet<*const Expr>,
    warnings: Vec<Warning>,
}

impl Found {
    fn look_at(&mut self, game: &Game, piece: Piece) {
        let (at, slip) = match piece {
            _ if self.warnings.len() >= MOST_SHOWN => return,
            Piece::Expr(expr) => {
                if !self.exact.contains(&std::ptr::from_ref(expr)) {
                    self.exact.extend(
                        fractions::exact_chains(game, expr).into_iter().map(std::ptr::from_ref),
                    );
                }
                if let Kind::Rounded { inner, is_quotient: true, .. } = &expr.kind {
                    self.floored = Some(std::ptr::from_ref(&**inner));
                }
                let is_exact = self.exact.contains(&std::ptr::from_ref(expr));
                let lost = || {
                    fractions::lost(game, expr, self.floored == Some(std::ptr::from_ref(expr)))
                        .filter(|_| !is_exact)
                };
                (&expr.at, in_expression(game, expr).or_else(lost))
            }
            Piece::Step(Step::Assign { op: Some(Op::Multiply), .. }) => return,
            Piece::Step(Step::Assign { op, value, at, .. }) => (
                at,
                turned_sign(at).filter(|_| op.is_none()).or_else(|| fractions::stored(game, value)),
            ),
            Piece::Step(Step::Let(_, value)) => (&value.at, fractions::stored(game, value)),
            Piece::Step(_) => return,
        };
        // Each member has a copy of a start, and each plan with a `set` a copy of everything.
        let slip = slip.filter(|_| self.seen.insert((at.identity(), at.text().len())));
        self.warnings.extend(slip.map(Error::into_warning));
    }
}

pub fn warnings(game: &Game, plans: &[Plan], asked: &[Expr]) -> Vec<Warning> {
    let mut found = Found::default();
    game.walk(&mut |piece| found.look_at(game, piece));
    for plan in plans {
        let mut look = |piece| found.look_at(&plan.game, piece);
        plan.rows.conditions().for_each(|condition| Piece::Expr(condition).walk(&mut look));
        if !plan.rows.set.is_empty() {
            plan.game.walk(&mut look);
        }
    }
    let starts = game
        .values
        .iter()
        .flat_map(|value| value.starts.iter().chain(&value.min).chain(&value.max));
    let mut starts: Vec<&Expr> = starts.collect();
    starts.dedup_by_key(|start| start.at.identity());
    let stored = starts.into_iter().filter_map(|start| fractions::stored(game, start));
    let quotients =
        game.metrics.iter().filter_map(|metric| fractions::quotient_of_values(game, metric));
    found.warnings.extend(stored.chain(quotients).take(MOST_SHOWN).map(Error::into_warning));
    found.warnings.extend(asked.iter().flat_map(|expr| within(game, expr)));
    found.warnings
}

/// The slips in an expression that is no part of the game, such as a flag's.
pub fn within(game: &Game, expr: &Expr) -> Vec<Warning> {
    let mut found = Found::default();
    Piece::Expr(expr).walk(&mut |piece| found.look_at(game, piece));
    found.warnings
}

/// The slips in the amounts that an intent names. Its quotients keep their fractions.
pub fn in_intent(
    game: &Game,
    intent: &Origin,
    read: &dyn Fn(&Origin) -> Option<Expr>,
) -> Vec<Warning> {
    const LONGEST: usize = 60;
    let text = intent.text();
    let (mut warnings, mut done) = (Vec::new(), 0);
    for (start, first) in text.char_indices() {
        let in_a_word = text[..start].ends_with(|c| is_name_char(c) || ['.', '@'].contains(&c));
        let is_no_start = first.is_alphabetic() || first.is_whitespace() || "<=>%)".contains(first);
        if start < done || in_a_word || is_no_start {
            continue;
        }
        // The longest stretch from here that is arithmetic alone.
        let ahead = text[start..].char_indices().take(LONGEST);
        let ends =
            ahead.filter(|(_, c)| !c.is_whitespace()).map(|(at, c)| start + at + c.len_utf8());
        let ends: Vec<usize> = ends.filter(|&end| !text[end..].starts_with(is_name_char)).collect();
        let stretches = ends.iter().rev().map(|&end| intent.slice(start..end));
        let is_sum = |syntax: Syntax| match syntax.form {
            Form::Chain(_, rest) => !matches!(rest[0].0, Op::Compare(_)),
            form => matches!(form, Form::Number(_)),
        };
        let mut sums =
            stretches.filter(|it| parser::expression(it, &game.currency).is_ok_and(is_sum));
        let Some((length, amount)) = sums.find_map(|it| Some((it.text().len(), read(&it)?))) else {
            continue;
        };
        done = start + length;
        Piece::Expr(&amount).walk(&mut |piece| {
            let Piece::Expr(expr) = piece else { return };
            let slip = dice_slips::printed_range(expr).or_else(|| coin_slips::slip(game, expr));
            warnings.extend(slip.map(Error::into_warning));
        });
    }
    warnings
}

fn in_expression(game: &Game, expr: &Expr) -> Option<Error> {
    let alternative = || match &expr.kind {
        Kind::And(parts) | Kind::Or(parts) => bare_alternative(parts),
        _ => None,
    };
    dice_slips::slip(game, expr)
        .or_else(|| coin_slips::slip(game, expr))
        .or_else(|| fractions::misread(game, expr))
        .or_else(alternative)
}

/// A number written with no coin.
pub(super) fn is_digits(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Number(_))
        && expr.at.text().bytes().all(|byte| byte.is_ascii_digit() || b",_".contains(&byte))
}

/// `day == 1 or 2`.
fn bare_alternative(parts: &[Expr]) -> Option<Error> {
    let compares = |part: &Expr| matches!(&part.kind, Kind::Chain(_, rest) if matches!(rest[..], [(Op::Compare(_), _)]));
    let [_, bare] = parts.array_windows().find(|[a, b]| compares(a) && is_digits(b))?;
    let error = bare.at.error(format!("`{}` is not compared with anything", bare.at.text()));
    Some(error.help("write each comparison in full, as in `day == 1 or day == 2`"))
}

/// `x =+ 1`, or `x =- 1`.  `x=-1` is surely a negative number.
fn turned_sign(statement: &Origin) -> Option<Error> {
    let (_, value) = statement.text().split_once('=')?;
    let sign = ["+", "- "].into_iter().find(|sign| value.starts_with(sign))?.trim();
    let error = statement.error(format!("`={sign}` replaces the value"));
    Some(error.help(format!("write `{sign}=` to change it, or put a space after `=`")))
}
