//! Checks that follow calls: no recursion, and no dice or member where the rules allow none.

use rustc_hash::FxHashMap;

use crate::language::diagnostic::{Error, Mistakes, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::text::{fold, without_arguments};
use crate::model::game::ids::{ChoiceId, DeckId, ValueId};
use crate::model::game::tree::{Expr, Kind, Piece, Stmt, Target};
use crate::model::game::{Callee, Choice, ChoiceKind, Game, Value};

/// What a piece of the rules reads and rolls, itself or through its calls, and where it first does.
#[derive(Clone, Default)]
pub struct Footprint {
    pub needs_member: Option<Origin>,
    pub rolls: Option<Origin>,
    last_value: Option<(ValueId, Origin)>,
    calls: usize,
    height: usize,
}

impl Footprint {
    fn absorb(&mut self, inner: Footprint) {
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
    known: FxHashMap<Callee, Footprint>,
    calling: Vec<Callee>,
    depth: usize,
}

impl<'a> Checker<'a> {
    pub fn new(game: &'a Game) -> Self {
        Checker { game, known: FxHashMap::default(), calling: Vec::new(), depth: 0 }
    }

    pub fn footprint(&mut self, piece: Piece) -> Result<Footprint> {
        self.depth += 1;
        let footprint = self.gather(piece);
        self.depth -= 1;
        footprint.map(|footprint| Footprint { height: footprint.height + 1, ..footprint })
    }

    fn all(&mut self, pieces: Vec<Piece>) -> Result<Footprint> {
        let mut footprint = Footprint::default();
        for piece in pieces {
            footprint.absorb(self.footprint(piece)?);
        }
        Ok(footprint)
    }

    fn gather(&mut self, piece: Piece) -> Result<Footprint> {
        let mut footprint = self.own(piece);
        let mut inside = piece.inside();
        // The `else` of `best` runs when nobody is visited, so it keeps the outer member.
        let unvisited = match piece {
            Piece::Stmt(Stmt::BestMember { otherwise, .. }) => otherwise.len(),
            _ => 0,
        };
        let outer = inside.split_off(inside.len() - unvisited);
        footprint.absorb(self.all(inside)?);
        if let Some((callee, at)) = Callee::of(piece) {
            footprint.absorb(self.call(callee, at)?);
        }
        match piece {
            Piece::Expr(Expr { kind: Kind::Over(..), .. })
            | Piece::Stmt(Stmt::EachMember(_) | Stmt::BestMember { .. }) => {
                footprint.needs_member = None
            }
            Piece::Stmt(Stmt::Party(_)) => {
                no_member(&footprint, "`for: party` has no member at hand")?
            }
            _ => {}
        }
        footprint.absorb(self.all(outer)?);
        Ok(footprint)
    }

    fn own(&self, piece: Piece) -> Footprint {
        let of_member =
            |id: ValueId, at: &Origin| self.game.value(id).per_member.then(|| at.clone());
        let of_choice = |id: &ChoiceId, at: &Origin| {
            (self.game.choices[id.0].kind != ChoiceKind::Party).then(|| at.clone())
        };
        let of_deck =
            |id: &DeckId, at: &Origin| self.game.decks[id.0].per_member.then(|| at.clone());
        let mut own = Footprint::default();
        match piece {
            Piece::Expr(Expr { kind, at }) => match kind {
                Kind::Value(id) => {
                    (own.needs_member, own.last_value) =
                        (of_member(*id, at), Some((*id, at.clone())))
                }
                Kind::Index => own.needs_member = Some(at.clone()),
                Kind::Picked(choice) | Kind::Taken(choice) | Kind::Field { choice, .. } => {
                    own.needs_member = of_choice(choice, at)
                }
                Kind::Left(deck) => own.needs_member = of_deck(deck, at),
                Kind::Draw { deck, .. } => {
                    (own.needs_member, own.rolls) = (of_deck(deck, at), Some(at.clone()))
                }
                Kind::Dice(..) | Kind::CustomDice { .. } | Kind::Pool(..) | Kind::Chance(..) => {
                    own.rolls = Some(at.clone())
                }
                _ => {}
            },
            Piece::Stmt(Stmt::Assign { target: Target::Value(id), at, .. }) => {
                own.needs_member = of_member(*id, at)
            }
            Piece::Stmt(Stmt::Pick { choice, at, .. } | Stmt::Decide { choice, at, .. }) => {
                own.needs_member = of_choice(choice, at)
            }
            Piece::Stmt(Stmt::Shuffle { deck, at }) => own.needs_member = of_deck(deck, at),
            Piece::Stmt(_) => {}
        }
        own
    }

    fn call(&mut self, callee: Callee, at: &Origin) -> Result<Footprint> {
        let too_deep = || {
            at.error("calls are past the limit of 64 levels of nesting, or of 1,024 with their blocks and brackets")
                .help("write some of the formulas or procedures in place")
        };
        if self.calling.contains(&callee) {
            let name = without_arguments(at.text());
            if callee == Callee::Out && fold(name) == "taken" {
                let error = at.error("`out` cannot read `taken`, which leaves out whoever is out");
                return Err(error.help("keep the count in a value, and read that"));
            }
            return Err(at
                .error(format!("`{name}` calls itself"))
                .help("nothing may call itself, directly or not: loop with `repeat`"));
        }
        if !self.known.contains_key(&callee) {
            if self.calling.len() == limits::NESTING || self.depth > limits::INLINED_NESTING {
                return Err(too_deep());
            }
            self.calling.push(callee);
            let footprint = self.all(self.game.body_of(callee));
            self.calling.pop();
            // After a mistake it counts as empty, so that the mistake is reported once.
            self.known.insert(callee, footprint.clone().unwrap_or_default());
            footprint?;
        }
        let footprint =
            Footprint { calls: self.known[&callee].calls + 1, ..self.known[&callee].clone() };
        if footprint.calls > limits::NESTING
            || footprint.height + self.depth > limits::INLINED_NESTING
        {
            return Err(too_deep());
        }
        Ok(footprint)
    }

    /// The footprint of an expression that may not roll dice.
    pub fn without_dice(&mut self, expr: &Expr, what: &str) -> Result<Footprint> {
        let footprint = self.footprint(Piece::Expr(expr))?;
        match &footprint.rolls {
            Some(roll) => Err(within(roll, expr, format!("{what} cannot roll dice"))
                .help("roll in a rule or a start, and keep the result in a value")),
            None => Ok(footprint),
        }
    }

    pub fn check_structure(&mut self, mistakes: &mut Mistakes) {
        let game = self.game;
        for (callee, name) in game.callees() {
            mistakes.attempt(|| self.call(callee, &name.at));
        }
        for stmt in
            game.setup.iter().chain(&game.adventure).chain(&game.rules).flat_map(|rule| &rule.body)
        {
            let reason = "the `else` of `best` has no member at hand";
            mistakes.attempt(|| no_member(&self.footprint(Piece::Stmt(stmt))?, reason));
        }
        for param in &game.params {
            mistakes.attempt(|| self.without_dice(&param.definition, "a param"));
        }
        for (id, value) in game.values.iter().enumerate() {
            mistakes.attempt(|| self.check_value(ValueId(id), value));
        }
        for choice in &game.choices {
            let Some(allowed) = &choice.allowed else { continue };
            mistakes.attempt(|| check_picker(choice, &self.without_dice(allowed, "`allowed`")?));
        }
        if let Some(out) = &game.out {
            mistakes.attempt(|| self.without_dice(out, "`out`"));
        }
        for (key, ending) in [("`until`", &game.until), ("`lost`", &game.lost)] {
            let Some(ending) = ending else { continue };
            let footprint = mistakes.attempt(|| self.without_dice(ending, key));
            if let Some(read) = footprint.and_then(|it| it.needs_member) {
                let message =
                    format!("{key} is for the party, and `{}` is a member's", read.text());
                let advice = format!("say whose: `all({0})` or `any({0})`", ending.at.text());
                mistakes.add(within(&read, ending, message).help(advice));
            }
        }
    }

    fn check_value(&mut self, id: ValueId, value: &Value) -> Result<()> {
        for bound in value.min.iter().chain(&value.max) {
            self.without_dice(bound, "a bound")?;
        }
        for expr in value.exprs() {
            let footprint = self.footprint(Piece::Expr(expr))?;
            if let Some((_, read)) = footprint.last_value.as_ref().filter(|(last, _)| *last >= id) {
                let message = format!(
                    "`{}` has not started yet when `{}` does",
                    read.text(),
                    value.name.text()
                );
                return Err(within(read, expr, message).help("a start and its bounds read only values declared earlier, and the party's come first"));
            }
            if !value.per_member {
                no_member(&footprint, "a value of the party has no member at hand")?;
            }
        }
        Ok(())
    }
}

/// A mistake at `expr`, which also shows the `cause` if that lies in something it calls.
pub fn within(cause: &Origin, expr: &Expr, message: String) -> Error {
    if cause.identity().0 == expr.at.identity().0 {
        cause.error(message)
    } else {
        expr.error(message).see(cause, "through this")
    }
}

/// A condition on a choice that the party makes has no member to read.
pub fn check_picker(choice: &Choice, condition: &Footprint) -> Result<()> {
    if choice.kind != ChoiceKind::Party {
        return Ok(());
    }
    no_member(condition, &format!("`{}` is picked for the whole party", choice.name.text()))
}

fn no_member(footprint: &Footprint, reason: &str) -> Result<()> {
    footprint.needs_member.as_ref().map_or(Ok(()), |at| {
        let error = at.complaint(format!("needs a member, and {reason}"));
        Err(error.help("read it through `sum(…)`, `any(…)` or the like, or put it in a block with `for: member`"))
    })
}
