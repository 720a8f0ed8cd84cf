//! Reads the text of an intent.

use crate::language::count::{self, Quantity, next_quantity};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::is_name_char;
use crate::model::game::Game;
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::game::intent::{Arithmetic, Claim, Figure, Measure, Statistic};

/// What an intent may speak of.
pub trait Subjects {
    fn game(&self) -> &Game;
    fn plan(&self, name: &Word) -> Result<PlanId>;
    fn offer(&self, path: &Word) -> Result<Offer>;
    fn column(&self, metric: &Word, member: Option<&Word>) -> Result<ColumnId>;
}

pub fn claim(text: &Origin, subjects: &dyn Subjects) -> Result<Claim> {
    parse(text, subjects, false)
}

/// A claim whose metrics have no plan before them. They are taken to be the first plan's.
pub fn want(text: &Origin, subjects: &dyn Subjects) -> Result<Claim> {
    parse(text, subjects, true)
}

fn parse(text: &Origin, subjects: &dyn Subjects, is_bare: bool) -> Result<Claim> {
    let mut parser = Parser { cursor: Cursor::new(text), subjects, parts: 0, is_bare };
    let whole = parser.either()?;
    match parser.cursor.peek() {
        None => parser.as_claim(whole),
        Some(_) => Err(parser.cursor.expected("an operator or the end").help(parser.forms())),
    }
}

const FORMS: &str = "an intent is like `inn.days < barn.days`, `inn.out < 1%`, `frontier(inn)` or \
                     `best(inn, 5sp)`; write `_` for a space in a name, or quote it";

const BARE_FORMS: &str =
    "a condition on the plan found names no plan: `out < 1%`, `spent.p95 < 400`";

/// A bracket may hold either, and which is known only once it has been read.
enum Part {
    Claim(Claim),
    Figure(Figure),
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    subjects: &'a dyn Subjects,
    parts: usize,
    is_bare: bool,
}

impl Parser<'_> {
    fn forms(&self) -> &'static str {
        if self.is_bare { BARE_FORMS } else { FORMS }
    }

    fn as_claim(&self, part: Part) -> Result<Claim> {
        match part {
            Part::Claim(claim) => Ok(claim),
            Part::Figure(_) => {
                Err(self.cursor.since(0).error("this compares nothing").help(self.forms()))
            }
        }
    }

    fn as_figure(&self, part: Part) -> Result<Figure> {
        match part {
            Part::Figure(figure) => Ok(figure),
            Part::Claim(_) => Err(self
                .cursor
                .since(0)
                .error("a true-or-false claim is used as a number")
                .help(self.forms())),
        }
    }

    fn either(&mut self) -> Result<Part> {
        self.joined("or", Claim::Either, |parser| {
            parser.joined("and", Claim::Both, Self::comparison)
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Box<Claim>, Box<Claim>) -> Claim,
        part: fn(&mut Self) -> Result<Part>,
    ) -> Result<Part> {
        let mut left = part(self)?;
        while self.cursor.eat_word(word) {
            let right = part(self)?;
            left = Part::Claim(join(self.as_claim(left)?.into(), self.as_claim(right)?.into()));
        }
        Ok(left)
    }

    fn comparison(&mut self) -> Result<Part> {
        self.cursor.skip_lines();
        if self.cursor.eat_word("not") {
            self.count_part()?;
            let inner = self.comparison()?;
            return Ok(Part::Claim(Claim::Not(self.as_claim(inner)?.into())));
        }
        let left = self.sum()?;
        let Some(comparison) = self.cursor.comparison() else { return Ok(left) };
        let right = self.sum()?;
        Ok(Part::Claim(Claim::Compare(self.as_figure(left)?, comparison, self.as_figure(right)?)))
    }

    fn sum(&mut self) -> Result<Part> {
        self.chain([("+", Arithmetic::Add), ("-", Arithmetic::Subtract)], |parser| {
            parser.chain([("*", Arithmetic::Multiply), ("/", Arithmetic::Divide)], Self::operand)
        })
    }

    fn chain(
        &mut self,
        signs: [(&str, Arithmetic); 2],
        part: fn(&mut Self) -> Result<Part>,
    ) -> Result<Part> {
        let mut left = part(self)?;
        while let Some((_, op)) = signs.into_iter().find(|(sign, _)| self.cursor.eat(sign)) {
            let right = part(self)?;
            left = Part::Figure(Figure::Combine(
                self.as_figure(left)?.into(),
                op,
                self.as_figure(right)?.into(),
            ));
        }
        Ok(left)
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
        let found = self.cursor.eat(sign);
        if found {
            Ok(())
        } else {
            Err(self.cursor.expected(&format!("`{sign}`")).help(self.forms()))
        }
    }

    fn operand(&mut self) -> Result<Part> {
        self.count_part()?;
        self.cursor.skip_lines();
        let part = if self.cursor.eat("-") {
            let inner = self.operand()?;
            let zero = Figure::Number(0.0).into();
            Part::Figure(Figure::Combine(zero, Arithmetic::Subtract, self.as_figure(inner)?.into()))
        } else if self.cursor.eat("(") {
            let inner = self.either()?;
            self.require(")")?;
            inner
        } else if let Some(number) = self.number()? {
            Part::Figure(Figure::Number(number))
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

    fn named(&mut self) -> Result<Part> {
        let name = self.name(is_name_char)?;
        if self.is_bare {
            return self.measure(PlanId(0), &name).map_err(|error| error.note(BARE_FORMS));
        }
        if ["needed", "dominant"].contains(&name.folded.as_str()) && self.cursor.eat("(") {
            let offer = self.subjects.offer(&self.name(|c| c != ')')?)?;
            let claim = if name.folded == "needed" { Claim::Needed } else { Claim::Dominant };
            return self.require(")").map(|()| Part::Claim(claim(offer)));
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
            return Ok(Part::Claim(claim));
        }
        let plan = self.subjects.plan(&name).map_err(|error| error.note(self.forms()))?;
        self.require(".")?;
        let metric = self.name(is_name_char)?;
        self.measure(plan, &metric)
    }

    /// What may follow a metric's name: a member, a cycle and a statistic, in any order.
    fn measure(&mut self, plan: PlanId, metric: &Word) -> Result<Part> {
        let (mut member, mut cycle, mut statistic) = (None, None, None);
        loop {
            if member.is_none() && self.cursor.eat("[") {
                member = Some(self.name(|c| c != ']')?);
                self.require("]")?;
            } else if cycle.is_none() && self.cursor.eat("@") {
                cycle = Some(self.cycle()?);
            } else if statistic.is_none() && self.cursor.eat(".") {
                statistic = Some(self.statistic()?);
            } else {
                break;
            }
        }
        let statistic = statistic.unwrap_or(Statistic::Mean);
        let column = self.subjects.column(metric, member.as_ref())?;
        let column = cycle.map_or(column, |cycle| self.subjects.game().at_cycle(column, cycle));
        if statistic != Statistic::Mean {
            self.subjects.game().check_not_ratio(
                column,
                &metric.at,
                "have a spread or a percentile",
            )?;
        }
        Ok(Part::Figure(Figure::Measure(Measure { plan, column, statistic })))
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

    fn name(&mut self, belongs: fn(char) -> bool) -> Result<Word> {
        self.cursor.skip_lines();
        let quotes = [("\"", '"'), ("'", '\''), ("“", '”'), ("‘", '’')];
        let closing = quotes
            .into_iter()
            .find(|(opening, _)| self.cursor.eat(opening))
            .map(|(_, closing)| closing);
        let start = self.cursor.position;
        if self
            .cursor
            .take_while(|c| closing.map_or_else(|| belongs(c), |closing| c != closing))
            .is_empty()
        {
            return Err(self.cursor.expected("a name or a number").help(self.forms()));
        }
        let name = Word::new(self.cursor.since(start));
        closing.map_or(Ok(()), |closing| self.require(&closing.to_string()))?;
        Ok(name)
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
            _ => Err(word.at.error(format!("`{}` is not a statistic", word.written())).help(
                "choose from `mean`, `sd`, `min`, `max`, `median` and a percentile such as `p95`",
            )),
        }
    }
}
