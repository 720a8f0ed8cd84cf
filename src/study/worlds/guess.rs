//! A param that is a guess, and the evenly spaced values that it may take.

use std::iter;

use crate::answer::names::named;
use crate::answer::words::{number, percent};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::fraction::Fraction;
use crate::language::money::Currency;
use crate::language::syntax::Word;
use crate::language::text::hint;
use crate::language::text::spoken;
use crate::model::game::ids::ParamId;
use crate::model::game::{Game, Param};
use crate::model::merge::overrides::Override;
use crate::model::scenario::Scenario;

/// A guess that need not be whole crosses its range in this many steps.
const STEPS: u32 = 100;
const HOW_TO_MARK: &str = "mark a guess under `params`, as in `toll: { value: 3, range: 0..10, assumed: The book gives no toll. }`";

#[derive(Clone, Debug)]
pub struct Guess {
    pub param: ParamId,
    pub name: String,
    /// Its values are at levels from 0, the low end of its range, up to this.
    pub top: u32,
    ends: [(String, Fraction); 2],
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Whole,
    Money(Currency),
    Percentage,
    Decimal,
}

#[derive(Clone, Debug)]
pub struct Guesses {
    pub ranged: Vec<Guess>,
    /// Those that are `assumed`, and have no range to move over.
    pub without_range: Vec<String>,
}

impl Guesses {
    /// The params that are `named` or, with none, every assumed one that the party does not set.
    pub fn of(scenario: &Scenario, named: &[Word]) -> Result<Self> {
        let game = &scenario.game;
        let public = || game.params.iter().zip(0..).filter(|(it, _)| !it.name.is_private());
        let find = |name: &Word| match public().find(|(it, _)| it.name.key == name.folded) {
            None => Err(name
                .complaint("is not a param")
                .help(hint(name.written(), public().map(|(it, _)| it.name.text())))),
            Some((param, _)) if param.range.is_none() => Err(no_range(param)),
            Some(found) => Ok(found),
        };
        let assumed = || public().filter(|(it, _)| it.assumed.is_some());
        let is_free = |(param, _): &(&Param, usize)| !scenario.is_set_by_party(&param.name.key);
        let mut chosen = if named.is_empty() {
            assumed().filter(is_free).collect()
        } else {
            map_all(named, find)?
        };
        chosen.sort_by_key(|(_, id)| *id);
        chosen.dedup_by_key(|(_, id)| *id);
        let ranged: Vec<Guess> =
            chosen.iter().filter_map(|&(_, id)| Guess::new(game, ParamId(id))).collect();
        if ranged.is_empty() {
            return Err(match (chosen.first(), assumed().next()) {
                (Some((param, _)), _) => no_range(param),
                (None, Some((param, _))) => {
                    Error::new("every guess is set by a party").help(format!(
                        "name one to move it all the same, as in `respite sensitivity FILE {}`",
                        param.name.text()
                    ))
                }
                (None, None) => Error::new("no param is marked as a guess").help(HOW_TO_MARK),
            });
        }
        let bare = chosen.iter().filter(|(param, _)| param.range.is_none());
        Ok(Guesses { ranged, without_range: bare.map(|(it, _)| it.name.text().into()).collect() })
    }
}

fn no_range(param: &Param) -> Error {
    let example = format!("{}: {{ value: 3, range: 0..10, assumed: why }}", param.name.text());
    let error = param.name.at.complaint("has no range");
    error.help(format!("say what else it could be, as in `{example}`"))
}

impl Guess {
    fn new(game: &Game, id: ParamId) -> Option<Self> {
        let param = &game.params[id.0];
        let ends = param.range.clone()?;
        let texts = [&ends[0].0, &ends[1].0, param.definition.at.text()];
        let [low, high] = ends.each_ref().map(|(_, end)| end.whole());
        let span = low.zip(high).map(|(low, high)| high.abs_diff(low));
        let is_a_fraction = game.fractions.is_one(&param.definition, iter::empty())
            || texts.iter().any(|text| text.contains('.'));
        let (form, top) = match span {
            Some(span) if texts.iter().any(|text| game.currency.is_named_in(text)) => {
                (Form::Money(game.currency.clone()), span)
            }
            _ if texts.iter().any(|text| text.contains('%')) => (Form::Percentage, STEPS),
            Some(span) if !is_a_fraction => (Form::Whole, span),
            _ => (Form::Decimal, STEPS),
        };
        Some(Guess { param: id, name: param.name.text().into(), top, ends, form })
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.form, Form::Whole | Form::Money(_))
    }

    pub fn value(&self, level: u32) -> Fraction {
        let [(_, low), (_, high)] = &self.ends;
        let along = Fraction::new(level.into(), self.top.max(1).into());
        let rise = high.apply(Op::Subtract, low).and_then(|span| span.apply(Op::Multiply, &along));
        rise.and_then(|rise| low.apply(Op::Add, &rise)).unwrap_or_else(|_| low.clone())
    }

    /// A value as a designer would write it.
    pub fn text(&self, level: u32) -> String {
        let value = self.value(level);
        match &self.form {
            _ if level == 0 => self.ends[0].0.trim().into(),
            _ if level == self.top => self.ends[1].0.trim().into(),
            Form::Whole => value.to_string(),
            Form::Money(currency) => currency.show(value.real()),
            Form::Percentage => percent(value.real()),
            Form::Decimal => number(value.real()),
        }
    }

    /// What `--set` would say. A fraction is written as one even where it is whole, since that decides how `/` rounds.
    pub fn set_to(&self, level: u32) -> Override {
        let value = self.value(level);
        let points = value.apply(Op::Multiply, &100.into()).ok().filter(|it| it.places().is_some());
        let typed = match (&self.form, points) {
            (Form::Percentage, Some(points)) => format!("{points}%"),
            (Form::Decimal, _) if value.whole().is_some() => format!("{value}.0"),
            _ => value.to_string(),
        };
        Override::new("its range", &self.name, &typed)
    }

    /// "“wage” set to 12p".
    pub fn describe(&self, level: u32) -> String {
        format!("{} set to {}", self.named(), self.text(level))
    }

    /// For a table or an axis.
    pub fn label(&self) -> String {
        spoken(&self.name)
    }

    /// For a sentence.
    pub fn named(&self) -> String {
        named(&self.label())
    }
}
