//! Rules as sentences, for the page's editor and for the book.
//!
//! They are made from the text as it is written, so a rule with a mistake still has one.

mod amounts;

use super::words::capitalised;
use crate::language::arithmetic::Op;
use crate::language::parser;
use crate::language::syntax::{Action, Form, Statement, Syntax};
use crate::language::text::{fold, listing, spoken};
use crate::model::build::names::Names;
use crate::model::build::scope::Scope;
use crate::model::merge::draft::{Draft, Layer, Layered};
use crate::model::read::node::{Content, Node};
use crate::model::settings::prose;

/// Puts the texts of one rulebook into words.
pub struct Wording<'a> {
    draft: &'a Draft,
    scope: Scope<'a>,
}

impl<'a> Wording<'a> {
    pub fn new(draft: &'a Draft, names: &'a Names, layer: Layer) -> Self {
        Wording { draft, scope: Scope::new(names, layer) }
    }

    /// One sentence, or one for each step.
    pub fn of_rule(draft: &'a Draft, names: &'a Names, rule: &Layered) -> String {
        let (wording, node) = (Wording::new(draft, names, rule.layer), &rule.node);
        let lead = match (fold(&prose(node.get("for"))).as_str(), node.get("best")) {
            ("party", _) => "once for the party, ",
            (_, None) => "for each member, ",
            _ => "",
        };
        let is_plain = ["if", "best", "repeat"].iter().all(|key| node.get(key).is_none());
        let body = if node.is_map() { node.get("do").filter(|_| is_plain) } else { Some(node) };
        let steps = body.map_or_else(|| vec![wording.mapping(node)], |body| wording.steps(body));
        if steps.is_empty() {
            return "It does nothing yet.".into();
        }
        let leads = [lead].into_iter().chain(std::iter::repeat("then "));
        let sentences = leads.zip(steps).map(|(lead, step)| capitalised(&format!("{lead}{step}.")));
        sentences.collect::<Vec<_>>().join(" ")
    }

    /// With no capital and no full stop.
    pub fn block(&self, node: &Node) -> String {
        let steps = self.steps(node);
        if steps.is_empty() { "nothing happens".into() } else { steps.join("; then ") }
    }

    fn steps(&self, node: &Node) -> Vec<String> {
        let step = |item: &Node| match item.content {
            Content::Text => match parser::statements(&item.at, &self.scope) {
                Ok(all) => Vec::from_iter((!all.is_empty()).then(|| self.statements(&all))),
                Err(_) => vec![format!("“{}”", item.at.text().trim())],
            },
            Content::Map(_)
                if fold(&prose(item.get("for"))) == "member" && item.get("best").is_none() =>
            {
                vec![format!("for each member, {}", self.mapping(item))]
            }
            Content::Map(_) => vec![self.mapping(item)],
            Content::List(_) | Content::Null => self.steps(item),
        };
        node.items().iter().flat_map(step).collect()
    }

    /// In brackets if it has steps of its own, so that it is plain where they end.
    fn inner(&self, node: Option<&Node>) -> String {
        let is_long = node.is_some_and(|it| it.items().len() > 1 || it.get("else").is_some());
        let words = node.map_or("nothing happens".into(), |node| self.block(node));
        if is_long { format!("({words})") } else { words }
    }

    fn mapping(&self, node: &Node) -> String {
        let (amount, condition) =
            (|it: &Node| self.amount_in(it), |it: &Node| self.condition_in(it));
        let mut words = match (node.get("table"), node.get("cases"), node.get("roll")) {
            (Some(_), _, Some(roll)) => format!("roll {} on its table", amount(roll)),
            (Some(_), _, None) => "pick a row of its table at random".into(),
            (_, Some(cases), _) => {
                let case = |case: &Node| match case.get("if") {
                    Some(test) => format!("if {}, {}", condition(test), self.inner(case.get("do"))),
                    None => self.inner(case.get("do")),
                };
                cases.items().iter().map(case).collect::<Vec<_>>().join("; otherwise, ")
            }
            _ => self.inner(node.get("do")),
        };
        if let Some(times) = node.get("repeat") {
            words = match node.get("while") {
                Some(test) => {
                    format!("up to {} times, while {}, {words}", amount(times), condition(test))
                }
                None => format!("{} times, {words}", amount(times)),
            };
        }
        words = match (node.get("best"), node.get("if")) {
            (Some(score), Some(test)) => format!(
                "for the member with the most {}, of those for whom {}, {words}",
                amount(score),
                condition(test)
            ),
            (Some(score), None) => {
                format!("for the member with the most {}, {words}", amount(score))
            }
            (None, Some(test)) => format!("if {}, {words}", condition(test)),
            (None, None) => words,
        };
        let otherwise =
            node.given("else").map(|it| format!("; otherwise, {}", self.inner(Some(it))));
        words + &otherwise.unwrap_or_default()
    }

    fn statements(&self, all: &[Statement]) -> String {
        let words = |statement: &Statement| match &statement.condition {
            Some(test) => format!("{} if {}", self.action(&statement.action), self.condition(test)),
            None => self.action(&statement.action),
        };
        let parts: Vec<String> = all.iter().map(words).collect();
        let is_knotty = parts.iter().any(|it| it.contains(" and ") || it.contains(" if "));
        if is_knotty { parts.join("; ") } else { listing(&parts) }
    }

    fn action(&self, action: &Action) -> String {
        let (name, op, value) = match action {
            Action::Assign(name, op, value) => (name, op, value),
            Action::Let(name, value) => {
                return format!("let {} be {}", spoken(name.written()), self.amount(value));
            }
            Action::Decide(choice, _) => return format!("choose the {}", spoken(choice.written())),
            Action::Call(name, arguments) => return self.call(name, arguments),
        };
        let (target, amount) = (spoken(name.written()), self.amount(value));
        let is_a_figure = !value.holds(&|it: &Syntax| {
            matches!(it.form, Form::Name(_) | Form::Field(..) | Form::Call(..))
        });
        let [up, down] = [Op::Add, Op::Subtract].map(|sign| *op == Some(sign));
        match value.at.text() {
            option if self.scope.choice(name).is_some() => {
                format!("the {target} becomes {}", spoken(option))
            }
            _ if up && self.is_money(name) => format!("add {amount} to {target}"),
            _ if down && self.is_money(name) => format!("take {amount} from {target}"),
            _ if up && is_a_figure => format!("gain {amount} {target}"),
            _ if down && is_a_figure => format!("lose {amount} {target}"),
            _ if up => format!("gain {target} equal to {amount}"),
            _ if down => format!("lose {target} equal to {amount}"),
            _ if op.is_some() => format!("multiply {target} by {amount}"),
            "true" => format!("mark {target}"),
            "false" => format!("clear {target}"),
            _ => format!("set {target} to {amount}"),
        }
    }
}
