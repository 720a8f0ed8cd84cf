//! Expressions in words. Arithmetic and dice stay as a book prints them.

use super::Wording;
use crate::language::arithmetic::{Comparison, Op};
use crate::language::parser;
use crate::language::syntax::{Form, Syntax, Word};
use crate::language::text::{listing, spoken};
use crate::model::merge::draft::key;
use crate::model::read::node::Node;
use crate::model::settings::prose;

fn is_condition(syntax: &Syntax) -> bool {
    match &syntax.form {
        Form::Chain(_, rest) => matches!(rest[0].0, Op::Compare(_)),
        form => matches!(form, Form::And(_) | Form::Or(_) | Form::Not(_)),
    }
}

fn comparison_words(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "is",
        Comparison::Unequal => "is not",
        Comparison::Less => "is under",
        Comparison::AtMost => "is at most",
        Comparison::Greater => "is over",
        Comparison::AtLeast => "is at least",
    }
}

impl Wording<'_> {
    pub fn amount_in(&self, node: &Node) -> String {
        self.parsed(node, Self::amount)
    }

    pub fn condition_in(&self, node: &Node) -> String {
        self.parsed(node, Self::condition)
    }

    fn parsed(&self, node: &Node, words: fn(&Self, &Syntax) -> String) -> String {
        let syntax = parser::expression(&node.at, &self.scope);
        syntax.map_or_else(|_| format!("“{}”", prose(Some(node))), |it| words(self, &it))
    }

    pub(super) fn is_money(&self, name: &Word) -> bool {
        let key = key(name, self.scope.layer);
        let value = self.draft.party.get(&key).or(self.draft.member.get(&key));
        value.and_then(|it| it.body.get("unit")).is_some_and(|it| prose(Some(&it.node)) == "money")
    }

    /// What a param is written as.
    pub fn param(&self, name: &Word) -> Option<&Node> {
        Some(&self.draft.params.get(&key(name, self.scope.layer))?.body.get("value")?.node)
    }

    pub(super) fn amount(&self, syntax: &Syntax) -> String {
        let written = syntax.at.text();
        match &syntax.form {
            _ if is_condition(syntax) => format!("(1 if {})", self.condition(syntax)),
            Form::Name(name) => match self.param(name) {
                Some(value) => format!("{} ({})", spoken(written), prose(Some(value))),
                None if name.folded == "members" => "the number of members".into(),
                None => spoken(written),
            },
            Form::Field(owner, field, None) => {
                format!("the {}'s {}", spoken(owner.at.text()), spoken(field.written()))
            }
            Form::Call(name, arguments) => self.function(name, arguments),
            Form::Negative(inner) => format!("−{}", self.term(inner, true)),
            // `2d6 gp` is parsed as a product.
            Form::Chain(_, rest) if rest[0].1.at.text() == written => written.into(),
            Form::Chain(first, rest) => {
                let is_product = !matches!(rest[0].0, Op::Add | Op::Subtract);
                let part = |(op, part): &(Op, Syntax)| {
                    let sign = match op {
                        Op::Add => "+",
                        Op::Subtract => "−",
                        Op::Multiply => "×",
                        Op::Remainder => "modulo",
                        _ => "÷",
                    };
                    format!(" {sign} {}", self.term(part, is_product))
                };
                self.term(first, is_product) + &rest.iter().map(part).collect::<String>()
            }
            Form::Dice(dice) if dice.is_bare() && matches!(dice.sides.form, Form::Name(_)) => {
                let count = Some(self.amount(&dice.count)).filter(|it| !["", "1"].contains(&&**it));
                let dice_words = count.map_or("a die".into(), |count| format!("{count} dice"));
                format!("{dice_words} of {} sides", self.amount(&dice.sides))
            }
            _ => spoken(written),
        }
    }

    /// In brackets if the signs around it would bind tighter.
    fn term(&self, part: &Syntax, is_in_product: bool) -> String {
        let is_loose = match &part.form {
            Form::Chain(_, rest) if rest[0].1.at.text() == part.at.text() => false,
            Form::Chain(_, rest) => {
                !is_condition(part)
                    && (is_in_product || matches!(rest[0].0, Op::Add | Op::Subtract))
            }
            Form::Call(name, arguments) => !arguments.is_empty() && name.folded != "if",
            _ => false,
        };
        if is_loose { format!("({})", self.amount(part)) } else { self.amount(part) }
    }

    fn function(&self, name: &Word, arguments: &[Syntax]) -> String {
        let all = || Vec::from_iter(arguments.iter().map(|it| self.amount(it)));
        match (name.folded.as_str(), arguments) {
            ("min", _) => format!("the lesser of {}", listing(&all())),
            ("max", _) => format!("the greater of {}", listing(&all())),
            ("clamp", [_, _, _]) => format!("{}, kept from {} to {}", all()[0], all()[1], all()[2]),
            ("if", [test, then, otherwise]) => format!(
                "({} if {}, and otherwise {})",
                self.amount(then),
                self.condition(test),
                self.amount(otherwise)
            ),
            ("floor", [_]) => format!("{}, rounded down", all()[0]),
            ("ceil", [_]) => format!("{}, rounded up", all()[0]),
            ("round", [_]) => format!("{}, rounded", all()[0]),
            ("pow", [_, _]) => format!("{} to the power of {}", all()[0], all()[1]),
            ("sum", [_]) => format!("everyone's {} together", all()[0]),
            ("highest" | "lowest", [_]) => format!("the party's {} {}", name.folded, all()[0]),
            ("count", [test]) => format!("the number of members for whom {}", self.condition(test)),
            ("taken", [_]) => format!("the number who already have that {}", all()[0]),
            ("draw", [_]) => format!("a card from {}", all()[0]),
            ("roll", [_, _]) => format!("{} {} dice", all()[0], all()[1]),
            ("chance" | "any" | "all", [_]) => format!("(1 if {})", self.test(name, &arguments[0])),
            (_, []) => spoken(name.written()),
            _ => format!("{} of {}", spoken(name.written()), listing(&all())),
        }
    }

    pub(super) fn call(&self, procedure: &Word, arguments: &[Syntax]) -> String {
        let all = Vec::from_iter(arguments.iter().map(|it| self.amount(it)));
        let joint = ["", " ", " with "][all.len().min(2)];
        format!("{}{joint}{}", spoken(procedure.written()), listing(&all))
    }

    fn test(&self, function: &Word, argument: &Syntax) -> String {
        match function.folded.as_str() {
            "chance" => format!("a chance of {} comes up", self.amount(argument)),
            "all" => format!("for every member, {}", self.condition(argument)),
            _ => format!("for some member, {}", self.condition(argument)),
        }
    }

    pub(super) fn condition(&self, syntax: &Syntax) -> String {
        let joined = |parts: &[Syntax], word: &str| {
            let part = |part: &Syntax| match part.form {
                Form::And(_) | Form::Or(_) => format!("({})", self.condition(part)),
                Form::Call(ref name, _) if ["any", "all"].contains(&&*name.folded) => {
                    format!("({})", self.condition(part))
                }
                _ => self.condition(part),
            };
            parts.iter().map(part).collect::<Vec<_>>().join(word)
        };
        match &syntax.form {
            Form::And(parts) => joined(parts, " and "),
            Form::Or(parts) => joined(parts, " or "),
            Form::Not(inner) => self
                .flag(inner, false)
                .unwrap_or_else(|| format!("it is not so that ({})", self.condition(inner))),
            Form::Chain(left, rest) if let [(Op::Compare(how), right)] = &rest[..] => {
                let verb = comparison_words(*how);
                match &left.form {
                    Form::Name(name) if self.scope.choice(name).is_some() => {
                        format!("the {} {verb} {}", spoken(name.written()), spoken(right.at.text()))
                    }
                    _ => format!("{} {verb} {}", self.amount(left), self.amount(right)),
                }
            }
            Form::Call(name, arguments)
                if ["chance", "any", "all"].contains(&&*name.folded) && arguments.len() == 1 =>
            {
                self.test(name, &arguments[0])
            }
            _ => self
                .flag(syntax, true)
                .unwrap_or_else(|| format!("{} is not 0", self.amount(syntax))),
        }
    }

    /// A name or a field that is used as a truth.
    fn flag(&self, syntax: &Syntax, is_true: bool) -> Option<String> {
        let said = match &syntax.form {
            Form::Name(name) if name.folded == "out" => {
                ["they are not out", "they are out"].map(String::from)
            }
            Form::Name(name) => ["does not apply", "applies"]
                .map(|verb| format!("“{}” {verb}", spoken(name.written()))),
            Form::Field(owner, field, None) => ["is not", "is"].map(|verb| {
                format!("the {} {verb} “{}”", spoken(owner.at.text()), spoken(field.written()))
            }),
            _ => return None,
        };
        Some(said[usize::from(is_true)].clone())
    }
}
