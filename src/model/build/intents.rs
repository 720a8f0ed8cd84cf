//! Parses a design intent, such as `inn.days < barn.days`.

use std::cell::Cell;

use super::idioms::{self, Idiom};
use super::scope::Scope;
use crate::language::arithmetic::{Comparison, Op};
use crate::language::count::{self, Quantity, next_quantity};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::syntax::Word;
use crate::language::syntax::{Form, Syntax};
use crate::language::text::is_name_char;
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::game::intent::{Arithmetic, Claim, Figure, Measure, Rung, Statistic};
use crate::model::game::{Game, Unit};

/// What an intent may speak of.
pub trait Subjects {
    fn game(&self) -> &Game;
    fn scope(&self) -> Scope<'_>;
    fn plan(&self, name: &Word) -> Result<PlanId>;
    fn offer(&self, path: &Word) -> Result<Offer>;
    fn column(&self, metric: &Word, member: Option<&Word>) -> Result<ColumnId>;
}

/// Also says whether `some_party(…)` wraps it.
pub fn claim(text: &Origin, subjects: &dyn Subjects) -> Result<(Claim, bool)> {
    parse(text, subjects, Voice::Intent)
}

/// A claim whose metrics have no plan before them. They are taken to be the first plan's.
pub fn want(text: &Origin, subjects: &dyn Subjects) -> Result<Claim> {
    parse(text, subjects, Voice::Want).map(|(claim, _)| claim)
}

/// A test of a single run's metrics, such as `broke and days > 14`.
pub fn condition(text: &Origin, subjects: &dyn Subjects) -> Result<Claim> {
    parse(text, subjects, Voice::Condition).map(|(claim, _)| claim)
}

/// What a claim speaks of: any plans, the plan found, or one run.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Intent,
    Want,
    Condition,
}

fn parse(text: &Origin, subjects: &dyn Subjects, voice: Voice) -> Result<(Claim, bool)> {
    let text = &with_amounts_as_meant(text, &subjects.scope())?;
    let mut parser = IntentParser { cursor: Cursor::new(text), subjects, parts: 0, voice };
    let mut inside = parser.cursor;
    inside.skip_lines();
    let is_wrapped = voice == Voice::Intent && inside.eat_word(SOME_PARTY) && opens(&mut inside);
    if is_wrapped {
        parser.cursor = inside;
    }
    let whole = parser.either()?;
    if is_wrapped {
        parser.require(")")?;
        parser.cursor.skip_lines();
    }
    match parser.cursor.peek() {
        None => Ok((parser.as_claim(whole)?, is_wrapped)),
        Some(_) if is_wrapped => Err(wraps_a_part(&parser.cursor.token())),
        Some(_) => Err(parser.cursor.expected("an operator or the end").help(parser.forms())),
    }
}

const SOME_PARTY: &str = "some_party";

fn opens(cursor: &mut Cursor) -> bool {
    cursor.skip_spaces();
    cursor.eat("(")
}

fn wraps_a_part(at: &Origin) -> Error {
    at.error("`some_party(…)` can only wrap a whole intent")
        .help("write it like `some_party(inn.days < 9 and inn.out < 1%)`, or as several intents")
}

/// Reads the prices in an intent as those in a rule are read.
fn with_amounts_as_meant(intent: &Origin, scope: &Scope) -> Result<Origin> {
    const LONGEST: usize = 60;
    let (text, mut found, mut done) = (intent.text(), Vec::new(), 0);
    for (start, first) in text.char_indices() {
        let in_a_word = text[..start].ends_with(|c| is_name_char(c) || ['.', '@'].contains(&c));
        let is_no_start =
            first.is_alphabetic() || first.is_whitespace() || "<=>%)+-".contains(first);
        if start < done || in_a_word || is_no_start {
            continue;
        }
        // The longest stretch from here that is arithmetic on numbers alone.
        let ahead = text[start..].char_indices().take(LONGEST).filter(|(_, c)| !c.is_whitespace());
        let ends = ahead.map(|(at, c)| start + at + c.len_utf8());
        let ends: Vec<usize> = ends.filter(|&end| !text[end..].starts_with(is_name_char)).collect();
        let is_other = |part: &Syntax| match &part.form {
            Form::Chain(_, rest) => matches!(rest[0].0, Op::Compare(_)),
            form => !matches!(form, Form::Number(_) | Form::Fraction(_)),
        };
        let amount = ends.iter().rev().find_map(|&end| {
            let amount = parser::expression(&intent.slice(start..end), &scope.names.currency);
            Some((end, amount.ok().filter(|it| !it.holds(&is_other))?))
        });
        if let Some((end, amount)) = amount {
            idioms::in_amount(scope, &amount, &mut found)?;
            done = end;
        }
    }
    // An intent has no brackets before a coin.
    for idiom in &mut found {
        if let Some((sum, coin)) = idiom.meant.rsplit_once(") ").filter(|(_, it)| !it.contains(' '))
        {
            idiom.meant = format!("{sum}) * 1 {coin}");
        }
    }
    idioms::respelt(scope, intent, found)
}

/// Brackets may hold a claim or a figure, and which is known only once they have been parsed.
enum Parsed {
    Claim(Claim),
    Figure(Figure),
}

struct IntentParser<'a> {
    cursor: Cursor<'a>,
    subjects: &'a dyn Subjects,
    parts: usize,
    voice: Voice,
}

impl IntentParser<'_> {
    fn forms(&self) -> &'static str {
        match self.voice {
            Voice::Intent => {
                "an intent is like `inn.days < barn.days`, `inn.out < 1%`, `frontier(inn)` or \
                 `best(inn, 5sp)`; write `_` for a space in a name, or quote it"
            }
            Voice::Want => {
                "a condition on the plan found names no plan: `out < 1%`, `spent.p95 < 400`"
            }
            Voice::Condition => {
                "a condition on a run names its metrics and no plan: `not finished`, `days > 14 and spent < 200`"
            }
        }
    }

    fn as_claim(&self, part: Parsed) -> Result<Claim> {
        match part {
            Parsed::Claim(claim) => Ok(claim),
            Parsed::Figure(metric @ Figure::Measure(_)) if self.voice == Voice::Condition => {
                Ok(Claim::Compare(metric, Comparison::Unequal, Figure::Number(0.0)))
            }
            Parsed::Figure(_) => {
                Err(self.cursor.since(0).error("this compares nothing").help(self.forms()))
            }
        }
    }

    fn as_figure(&self, part: Parsed) -> Result<Figure> {
        match part {
            Parsed::Figure(figure) => Ok(figure),
            Parsed::Claim(_) => Err(self
                .cursor
                .since(0)
                .error("a true-or-false claim is used as a number")
                .help(self.forms())),
        }
    }

    fn either(&mut self) -> Result<Parsed> {
        self.joined("or", Claim::Either, |parser| {
            parser.joined("and", Claim::Both, Self::comparison)
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Box<Claim>, Box<Claim>) -> Claim,
        part: fn(&mut Self) -> Result<Parsed>,
    ) -> Result<Parsed> {
        let mut left = part(self)?;
        while self.cursor.eat_word(word) {
            let right = part(self)?;
            left = Parsed::Claim(join(self.as_claim(left)?.into(), self.as_claim(right)?.into()));
        }
        Ok(left)
    }

    fn comparison(&mut self) -> Result<Parsed> {
        self.cursor.skip_lines();
        if self.cursor.eat_word("not") {
            self.count_part()?;
            let inner = self.comparison()?;
            return Ok(Parsed::Claim(Claim::Not(self.as_claim(inner)?.into())));
        }
        let left = self.sum()?;
        let Some(comparison) = self.cursor.comparison() else { return Ok(left) };
        let right = self.sum()?;
        Ok(Parsed::Claim(Claim::Compare(self.as_figure(left)?, comparison, self.as_figure(right)?)))
    }

    fn sum(&mut self) -> Result<Parsed> {
        self.chain([("+", Arithmetic::Add), ("-", Arithmetic::Subtract)], |parser| {
            parser.chain([("*", Arithmetic::Multiply), ("/", Arithmetic::Divide)], Self::operand)
        })
    }

    fn chain(
        &mut self,
        signs: [(&str, Arithmetic); 2],
        part: fn(&mut Self) -> Result<Parsed>,
    ) -> Result<Parsed> {
        let mut left = part(self)?;
        while let Some((_, op)) = signs.into_iter().find(|(sign, _)| self.cursor.eat(sign)) {
            let start = self.cursor.position;
            let right = part(self)?;
            let (first, second) = (self.as_figure(left)?, self.as_figure(right)?);
            left = Parsed::Figure(self.combined(first, op, second, self.cursor.since(start))?);
        }
        Ok(left)
    }

    /// In `inn.spent - 10%` the percentage is a share of the figure, unless that is itself a share.
    fn combined(
        &self,
        left: Figure,
        op: Arithmetic,
        right: Figure,
        written: Origin,
    ) -> Result<Figure> {
        let combine = |a: Figure, op, b: Figure| Figure::Combine(a.into(), op, b.into());
        let is_added = matches!(op, Arithmetic::Add | Arithmetic::Subtract);
        match right {
            Figure::Number(share)
                if is_added && written.text().ends_with('%') && self.is_amount(&left) =>
            {
                let idiom = Idiom::new(&written, written.text().into(), share.to_string());
                idioms::respelt(&self.subjects.scope(), &written, vec![idiom])?;
                Ok(combine(left, Arithmetic::Multiply, combine(Figure::Number(1.0), op, right)))
            }
            _ => Ok(combine(left, op, right)),
        }
    }

    fn is_amount(&self, figure: &Figure) -> bool {
        match figure {
            Figure::Measure(measure) => {
                let metric = self.subjects.game().metric_of(measure.column);
                metric.unit != Unit::Chance && (metric.per.is_none() || metric.unit == Unit::Money)
            }
            Figure::Combine(above, Arithmetic::Divide, below) => {
                self.is_amount(above) && !self.is_amount(below)
            }
            Figure::Combine(a, _, b) => self.is_amount(a) || self.is_amount(b),
            _ => false,
        }
    }

    fn count_part(&mut self) -> Result<()> {
        self.parts += 1;
        if self.parts > limits::NESTING {
            let error = self.cursor.token().error("an intent is past the limit of 64 parts");
            return Err(error.help("split it into several intents"));
        }
        Ok(())
    }

    fn require(&mut self, sign: &str) -> Result<()> {
        self.cursor.skip_lines();
        if self.cursor.eat(sign) {
            return Ok(());
        }
        Err(self.cursor.expected(&format!("`{sign}`")).help(self.forms()))
    }

    fn operand(&mut self) -> Result<Parsed> {
        self.count_part()?;
        self.cursor.skip_lines();
        let part = if self.cursor.eat("-") {
            let inner = self.operand()?;
            let (zero, inner) = (Figure::Number(0.0), self.as_figure(inner)?);
            Parsed::Figure(Figure::Combine(zero.into(), Arithmetic::Subtract, inner.into()))
        } else if self.cursor.eat("(") {
            let inner = self.either()?;
            self.require(")")?;
            inner
        } else if let Some(number) = self.number()? {
            Parsed::Figure(Figure::Number(number))
        } else {
            self.named()?
        };
        self.cursor.skip_lines();
        Ok(part)
    }

    fn number(&mut self) -> Result<Option<f64>> {
        let mut word = self.cursor;
        word.take_while(is_name_char);
        let names_a_plan = word.eat(".") && word.peek().is_some_and(char::is_alphabetic);
        if names_a_plan {
            return Ok(None);
        }
        let quantity = next_quantity(&mut self.cursor, &self.subjects.game().currency)?;
        Ok(quantity.map(|(Quantity::Amount(number) | Quantity::Percentage(number))| number))
    }

    fn named(&mut self) -> Result<Parsed> {
        let is_star = self.cursor.rest().starts_with("*.");
        let name = self.name(|c| is_name_char(c) || is_star && c == '*')?;
        if self.voice != Voice::Intent {
            let truth = [["no", "false"], ["yes", "true"]]
                .iter()
                .position(|it| it.contains(&&*name.folded));
            let truth = truth.filter(|_| self.voice == Voice::Condition);
            let truth = truth.map(|it| Parsed::Figure(Figure::Number(it as f64)));
            return self
                .measure(PlanId(0), &name)
                .or_else(|error| truth.ok_or(error.note(self.forms())));
        }
        if name.folded == SOME_PARTY && opens(&mut { self.cursor }) {
            return Err(wraps_a_part(&name.at));
        }
        let of_option: Option<fn(Offer) -> Claim> = match name.folded.as_str() {
            "needed" => Some(Claim::Needed),
            "dominant" => Some(Claim::Dominant),
            "real_choice" => Some(Claim::RealChoice),
            _ => None,
        };
        if let Some(claim) = of_option.filter(|_| self.cursor.eat("(")) {
            let offer = self.subjects.offer(&self.path()?)?;
            return self.require(")").map(|()| Parsed::Claim(claim(offer)));
        }
        if ["frontier", "best"].contains(&name.folded.as_str()) && self.cursor.eat("(") {
            let plan = self.subjects.plan(&self.name(|c| c != ',' && c != ')')?)?;
            let claim = match name.folded.as_str() {
                "best" => {
                    self.require(",")?;
                    self.cursor.skip_lines();
                    let worth = self.number()?;
                    let missing = || {
                        self.cursor.expected("what one unit of effect is worth").help(self.forms())
                    };
                    Claim::Best { plan, worth: worth.ok_or_else(missing)? }
                }
                _ => Claim::Frontier { plan },
            };
            self.require(")")?;
            return Ok(Parsed::Claim(claim));
        }
        let has_players = !self.subjects.game().choices.is_empty();
        let rung = Rung::ALL.into_iter().find(|rung| has_players && rung.name() == name.folded);
        let plan = self
            .subjects
            .plan(&name)
            .or_else(|error| rung.map(Rung::id).ok_or(error.note(self.forms())))?;
        self.require(".")?;
        let metric = self.name(is_name_char)?;
        self.measure(plan, &metric)
    }

    /// What may follow a metric's name: a member, a cycle and a statistic, in any order.
    fn measure(&mut self, plan: PlanId, metric: &Word) -> Result<Parsed> {
        let (mut member, mut cycle, mut statistic) = (None, None, None);
        loop {
            if member.is_none() && self.cursor.eat("[") {
                member = Some(self.name(|c| c != ']')?);
                self.require("]")?;
            } else if cycle.is_none() && self.cursor.eat("@") {
                cycle = Some(self.cycle()?);
            } else if statistic.is_none() && self.voice != Voice::Condition && self.cursor.eat(".")
            {
                statistic = Some(self.statistic()?);
            } else {
                break;
            }
        }
        let statistic = statistic.unwrap_or(Statistic::Mean);
        let (game, column) = (self.subjects.game(), self.subjects.column(metric, member.as_ref())?);
        let column = cycle.map_or(column, |cycle| game.at_cycle(column, cycle));
        if self.voice == Voice::Condition {
            game.check_not_ratio(column, &metric.at, "pick out single runs")?;
        }
        if statistic != Statistic::Mean {
            game.check_not_ratio(column, &metric.at, "have a spread or a percentile")?;
        }
        Ok(Parsed::Figure(Figure::Measure(Measure { plan, column, statistic })))
    }

    fn cycle(&mut self) -> Result<u32> {
        self.cursor.skip_lines();
        let start = self.cursor.position;
        if self.cursor.take_while(|c| c.is_ascii_digit()).is_empty() {
            return Err(self
                .cursor
                .expected("a cycle's number")
                .help("write it like `inn.purse@6`"));
        }
        count::cycles(&self.cursor.since(start))
    }

    fn name(&mut self, belongs: impl Fn(char) -> bool) -> Result<Word> {
        self.cursor.skip_lines();
        let start = self.cursor.position;
        match self.cursor.quoted() {
            Some(name) => Ok(name),
            None if self.cursor.take_while(belongs).is_empty() => {
                Err(self.cursor.expected("a name or a number").help(self.forms()))
            }
            None => Ok(Word::new(self.cursor.since(start))),
        }
    }

    /// `choice.option`, where the option's printed name may hold brackets.
    fn path(&mut self) -> Result<Word> {
        let mut end = self.cursor;
        if end.word().is_some() && end.eat(".") && end.quoted().is_some() {
            let start = std::mem::replace(&mut self.cursor, end).position;
            return Ok(Word::new(end.since(start)));
        }
        let depth = Cell::new(0);
        self.name(|c| {
            depth.set(depth.get() + i32::from(c == '(') - i32::from(c == ')'));
            depth.get() >= 0
        })
    }

    fn statistic(&mut self) -> Result<Statistic> {
        let start = self.cursor.position;
        self.cursor.take_while(|c| is_name_char(c) || c == '.');
        let word = Word::new(self.cursor.since(start));
        let percent = word.folded.strip_prefix('p').and_then(|number| number.parse::<f64>().ok());
        match (word.folded.as_str(), percent) {
            ("mean", _) => Ok(Statistic::Mean),
            ("sd", _) => Ok(Statistic::Sd),
            ("min", _) | (_, Some(0.0)) => Ok(Statistic::Min),
            ("max", _) | (_, Some(100.0)) => Ok(Statistic::Max),
            ("median", _) => Ok(Statistic::Percentile(0.5)),
            (_, Some(percent)) if percent < 100.0 => Ok(Statistic::Percentile(percent / 100.0)),
            _ => Err(word.complaint("is not a statistic").help(
                "choose from `mean`, `sd`, `min`, `max`, `median` and a percentile such as `p95`",
            )),
        }
    }
}
