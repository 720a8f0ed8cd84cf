//! What only the whole game can show: circles of calls, dice or members where none may be,
//! tables with holes, and starts out of bounds.

use rustc_hash::FxHashMap;

use super::game::{Callee, Game, Value};
use super::possible::{Foresight, Unknown};
use super::tree::{ChoiceId, Expr, FormulaId, Kind, Piece, ProcedureId, Step, Target, ValueId};
use crate::language::arithmetic::Fault;
use crate::language::diagnostic::{Error, Mistakes, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::span::Span;

/// What a piece does, itself or through its calls, each with the first place that does it.
#[derive(Clone, Default)]
pub struct Traits {
    pub needs_member: Option<Origin>,
    pub rolls: Option<Origin>,
    last_value: Option<(ValueId, Origin)>,
    calls: usize,
    height: usize,
}

impl Traits {
    fn absorb(&mut self, inner: Traits) {
        self.needs_member = self.needs_member.take().or(inner.needs_member);
        self.rolls = self.rolls.take().or(inner.rolls);
        self.last_value =
            self.last_value.take().into_iter().chain(inner.last_value).max_by_key(|(id, _)| *id);
        self.calls = self.calls.max(inner.calls);
        self.height = self.height.max(inner.height);
    }
}

pub struct Checker<'a> {
    game: &'a Game,
    known: FxHashMap<Callee, Traits>,
    calling: Vec<Callee>,
    depth: usize,
}

impl<'a> Checker<'a> {
    pub fn new(game: &'a Game) -> Self {
        Checker { game, known: FxHashMap::default(), calling: Vec::new(), depth: 0 }
    }

    pub fn traits(&mut self, piece: Piece) -> Result<Traits> {
        self.depth += 1;
        let traits = self.gather(piece);
        self.depth -= 1;
        traits.map(|traits| Traits { height: traits.height + 1, ..traits })
    }

    fn all(&mut self, pieces: Vec<Piece>) -> Result<Traits> {
        let mut traits = Traits::default();
        for piece in pieces {
            traits.absorb(self.traits(piece)?);
        }
        Ok(traits)
    }

    fn gather(&mut self, piece: Piece) -> Result<Traits> {
        let mut traits = self.own(piece);
        let mut inside = piece.inside();
        // The `else` of `best` runs when nobody is visited, so it keeps the outer member.
        let unvisited = if let Piece::Step(Step::BestMember { otherwise, .. }) = piece {
            otherwise.len()
        } else {
            0
        };
        let outer = inside.split_off(inside.len() - unvisited);
        traits.absorb(self.all(inside)?);
        if let Some((callee, at)) = Callee::of(piece) {
            traits.absorb(self.call(callee, at)?);
        }
        match piece {
            Piece::Expr(Expr { kind: Kind::Over(..), .. })
            | Piece::Step(Step::EachMember(_) | Step::BestMember { .. }) => {
                traits.needs_member = None
            }
            Piece::Step(Step::Party(_)) => {
                no_member(&traits, "`for: party` has no member at hand")?
            }
            _ => {}
        }
        traits.absorb(self.all(outer)?);
        Ok(traits)
    }

    fn own(&self, piece: Piece) -> Traits {
        let of_member =
            |id: ValueId, at: &Origin| self.game.value(id).per_member.then(|| at.clone());
        let mut own = Traits::default();
        match piece {
            Piece::Expr(Expr { kind, at }) => match kind {
                Kind::Value(id) => {
                    (own.needs_member, own.last_value) =
                        (of_member(*id, at), Some((*id, at.clone())))
                }
                Kind::Index | Kind::Picked(_) | Kind::Field { .. } => {
                    own.needs_member = Some(at.clone())
                }
                Kind::Dice(..) | Kind::CustomDice { .. } => own.rolls = Some(at.clone()),
                _ => {}
            },
            Piece::Step(Step::Assign { target: Target::Value(id), at, .. }) => {
                own.needs_member = of_member(*id, at)
            }
            Piece::Step(Step::Pick { at, .. } | Step::Decide { at, .. }) => {
                own.needs_member = Some(at.clone())
            }
            Piece::Step(_) => {}
        }
        own
    }

    fn call(&mut self, callee: Callee, at: &Origin) -> Result<Traits> {
        let too_deep = || {
            at.error("calls are past the limit of 64 levels of nesting, or of 1,024 with their blocks and brackets")
                .help("write some of the formulas or procedures in place")
        };
        if self.calling.contains(&callee) {
            let name = at.text().split('(').next().unwrap_or_default();
            return Err(at
                .error(format!("`{name}` calls itself"))
                .help("nothing may call itself, directly or not: loop with `repeat`"));
        }
        if !self.known.contains_key(&callee) {
            if self.calling.len() == limits::NESTING || self.depth > limits::INLINED_NESTING {
                return Err(too_deep());
            }
            self.calling.push(callee);
            let traits = self.all(self.game.body_of(callee));
            self.calling.pop();
            // After a mistake it counts as empty, so that the mistake is reported once.
            self.known.insert(callee, traits.clone().unwrap_or_default());
            traits?;
        }
        let traits = Traits { calls: self.known[&callee].calls + 1, ..self.known[&callee].clone() };
        if traits.calls > limits::NESTING || traits.height + self.depth > limits::INLINED_NESTING {
            return Err(too_deep());
        }
        Ok(traits)
    }

    /// The traits of an expression in a place where dice are not allowed.
    pub fn without_dice(&mut self, expr: &Expr, what: &str) -> Result<Traits> {
        let traits = self.traits(Piece::Expr(expr))?;
        match &traits.rolls {
            Some(roll) => Err(within(roll, expr, format!("{what} cannot roll dice"))
                .help("roll in a rule or a start, and keep the result in a value")),
            None => Ok(traits),
        }
    }

    pub fn check_structure(&mut self, mistakes: &mut Mistakes) {
        let game = self.game;
        let formulas = game
            .formulas
            .iter()
            .enumerate()
            .map(|(id, it)| (Callee::Formula(FormulaId(id)), &it.name));
        let procedures = game
            .procedures
            .iter()
            .enumerate()
            .map(|(id, it)| (Callee::Procedure(ProcedureId(id)), &it.name));
        let fields = game.choices.iter().enumerate().flat_map(|(id, choice)| {
            choice
                .fields
                .iter()
                .enumerate()
                .map(move |(field, name)| (Callee::Field(ChoiceId(id), field), name))
        });
        for (callee, name) in formulas.chain(procedures).chain(fields) {
            mistakes.attempt(|| self.call(callee, &name.at));
        }
        for step in game.setup.iter().chain(&game.rules).flat_map(|rule| &rule.body) {
            mistakes.attempt(|| {
                no_member(
                    &self.traits(Piece::Step(step))?,
                    "the `else` of `best` has no member at hand",
                )
            });
        }
        for param in &game.params {
            mistakes.attempt(|| self.without_dice(&param.definition, "a param"));
        }
        for (id, value) in game.values.iter().enumerate() {
            mistakes.attempt(|| self.check_value(ValueId(id), value));
        }
        if let Some(out) = &game.out {
            mistakes.attempt(|| self.without_dice(out, "`out`"));
        }
        if let Some(until) = &game.until {
            mistakes.attempt(|| match self.without_dice(until, "`until`")?.needs_member {
                Some(read) => Err(within(
                    &read,
                    until,
                    format!("`until` is for the party, and `{}` is a member's", read.text()),
                )
                .help(format!("say whose: `all({0})` or `any({0})`", until.at.text()))),
                None => Ok(()),
            });
        }
    }

    fn check_value(&mut self, id: ValueId, value: &Value) -> Result<()> {
        for bound in value.min.iter().chain(&value.max) {
            self.without_dice(bound, "a bound")?;
        }
        for expr in value.starts.iter().chain(&value.min).chain(&value.max) {
            let traits = self.traits(Piece::Expr(expr))?;
            if let Some((_, read)) = traits.last_value.as_ref().filter(|(last, _)| *last >= id) {
                let message = format!(
                    "`{}` has not started yet when `{}` does",
                    read.text(),
                    value.name.text()
                );
                return Err(within(read, expr, message).help("a start and its bounds read only values declared earlier, and the party's come first"));
            }
            if !value.per_member {
                no_member(&traits, "a value of the party has no member at hand")?;
            }
        }
        Ok(())
    }
}

/// A mistake at `expr`, which also shows the `cause` if that lies in something it calls.
fn within(cause: &Origin, expr: &Expr, message: String) -> Error {
    if cause.identity().0 == expr.at.identity().0 {
        cause.error(message)
    } else {
        expr.at.error(message).see(cause, "through this")
    }
}

fn no_member(traits: &Traits, reason: &str) -> Result<()> {
    traits.needs_member.as_ref().map_or(Ok(()), |at| {
        let error = at.error(format!("`{}` needs a member, and {reason}", at.text()));
        Err(error.help("read it through `sum(…)`, `any(…)` or the like, or put it in a block with `for: member`"))
    })
}

/// The value of an expression that may read only the first `params`.
pub fn constant(game: &Game, expr: &Expr, params: usize, budget: &mut usize) -> Result<i32> {
    let mut foresight = Foresight::new(game);
    (foresight.params, foresight.budget) = (params, *budget);
    let outcomes = foresight.outcomes(expr);
    *budget = foresight.budget;
    let varies = |at: &Origin| {
        within(at, expr, format!("`{}` is not a constant here", at.text()))
            .help("a param may use numbers, money and the params before it")
    };
    match outcomes {
        Ok(outcomes) => outcomes.only().ok_or_else(|| varies(&expr.at)),
        Err(Unknown::Varies(at)) => Err(varies(&at)),
        Err(Unknown::Fails(error)) => Err(error),
        Err(Unknown::TooLarge) => Err(too_many_nodes(&expr.at)),
    }
}

pub fn too_many_nodes(at: &Origin) -> Error {
    at.error(
        "the rules are past the limit of 1,000,000 expression nodes once calls are written out",
    )
    .help("where a formula is used twice, call it once and keep the result with `let`")
}

pub fn check_tables(game: &Game, mistakes: &mut Mistakes) {
    let mut foresight = Foresight::new(game);
    game.walk(&mut |piece| {
        let Some(table) = piece.table() else { return };
        // Each table brings a little budget of its own, so that a huge one starves no other.
        foresight.budget += 1_000;
        let Ok(outcomes) = foresight.outcomes(table.roll) else { return };
        let spans: Vec<Span> = table.rows.iter().map(|(span, _)| *span).collect();
        if let Some(missed) = outcomes.first_outside(&spans) {
            let (message, advice) = Fault::OffTable.explain(missed);
            mistakes.add(table.roll.at.error(message).help(advice));
        }
        table.outcomes.get_or_init(|| outcomes);
    });
}

pub fn check_starts(game: &Game, mistakes: &mut Mistakes) {
    let mut foresight = Foresight::new(game);
    for member in game.member_ids() {
        (foresight.values, foresight.index) = (Vec::new(), Some(member.0 as i32 + 1));
        for value in &game.values {
            foresight.budget += 100;
            let start = &value.starts[if value.per_member { member.0 } else { 0 }];
            let mut fixed = |expr: Option<&Expr>| foresight.outcomes(expr?).ok()?.only();
            let (first, min, max) =
                (fixed(Some(start)), fixed(value.min.as_ref()), fixed(value.max.as_ref()));
            mistakes.attempt(|| check_start(value, start, first, min, max));
            let bounds_are_fixed =
                min.is_some() == value.min.is_some() && max.is_some() == value.max.is_some();
            foresight.values.push(first.filter(|_| bounds_are_fixed));
        }
    }
}

fn check_start(
    value: &Value,
    start: &Expr,
    first: Option<i32>,
    min: Option<i32>,
    max: Option<i32>,
) -> Result<()> {
    let name = value.name.text();
    let mut rolls = false;
    Piece::Expr(start).walk(&mut |piece| {
        rolls |= matches!(piece, Piece::Expr(Expr { kind: Kind::Dice(..), .. }))
    });
    let (first, side, limit, bound) = match (first.filter(|_| !rolls), min, max) {
        (_, Some(min), Some(max)) if min > max => {
            let error =
                value.name.at.error(format!("the min of `{name}`, {min}, is above its max, {max}"));
            return Err(error.help("correct one of them"));
        }
        (Some(first), Some(min), _) if first < min => (first, "below its min", min, &value.min),
        (Some(first), _, Some(max)) if first > max => (first, "above its max", max, &value.max),
        _ => return Ok(()),
    };
    let error = start.at.error(format!("`{name}` starts at {first}, {side} of {limit}"));
    let error = bound.iter().fold(error, |error, bound| error.see(&bound.at, "the bound"));
    Err(error.help("start it within its bounds, or move the bound"))
}
