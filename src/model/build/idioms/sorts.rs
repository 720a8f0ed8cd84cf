//! What sort of quantity an expression gives, judged by how it and its names are written.
//!
//! It tells `fee - 20%`, which takes a fifth off, from `risk - 20%`, which takes 20 points.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::chain::Chain;
use crate::language::arithmetic::Op;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::syntax::{Form, Syntax, Word};
use crate::model::build::expressions::Scope;
use crate::model::build::names::Meaning;
use crate::model::game::ids::ValueId;
use crate::model::merge::draft::{Draft, Layer, Layered, key};
use crate::model::read::node::{Content, Node};

/// Names that rest on one another further than this are of no known sort.
const MOST_DEPTH: usize = 16;

/// A sum has the latest sort among its terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// A constant 0 or 1, which may stand for a count or for a share.
    Bit,
    /// A percentage as it stands.
    Percent,
    /// A decimal under 1 as it stands.
    Decimal,
    /// Any other whole constant.
    Number,
    /// A whole number that varies in play.
    Count,
    /// A d100, with any modifiers.
    Percentile,
    /// Anything else that may not be whole.
    Fraction,
    /// A multiple of a percentage, which may be a share or an amount.
    Scaled,
    Unknown,
    Money,
}

impl Sort {
    fn beside(self, other: Sort) -> Sort {
        match (self.min(other), self.max(other)) {
            (Sort::Percent, Sort::Number | Sort::Count | Sort::Fraction) => Sort::Scaled,
            (Sort::Decimal, Sort::Number | Sort::Count) => Sort::Fraction,
            (_, later) => later,
        }
    }
}

#[derive(Debug, Default)]
struct Definition {
    /// One for each option of a field, or row of a formula's table.
    texts: Vec<(Origin, Layer)>,
    sort: OnceLock<Sort>,
}

/// What the params, fields, formulas and values of a game are written as.
#[derive(Debug, Default)]
pub struct Definitions {
    named: FxHashMap<String, Definition>,
    /// For each value, whether it is money, and its `max`.
    values: Vec<(bool, Option<String>)>,
}

impl Definitions {
    pub fn of(draft: &Draft) -> Self {
        let mut named: FxHashMap<String, Definition> = FxHashMap::default();
        let mut add = |name: String, part: &Layered| {
            results_of(&part.node, part.layer, &mut named.entry(name).or_default().texts)
        };
        for (name, param) in &draft.params {
            param.body.get("value").into_iter().for_each(|part| add(name.clone(), part));
        }
        draft.formulas.iter().for_each(|(name, formula)| add(name.clone(), &formula.body.part));
        for (choice, options) in &draft.choices {
            let fields = options.body.values().flat_map(|option| &option.body);
            fields.for_each(|(field, part)| add(format!("{choice}.{field}"), &part.body));
        }
        let values = draft.party.values().chain(draft.member.values()).map(|value| {
            let text = |facet| value.body.get(facet).map(|part| part.node.at.text().trim());
            (
                text("unit").is_some_and(|it| it.eq_ignore_ascii_case("money")),
                text("max").map(Into::into),
            )
        });
        Definitions { named, values: values.collect() }
    }

    pub fn max_of(&self, value: ValueId) -> Option<&str> {
        self.values[value.0].1.as_deref()
    }
}

fn results_of(node: &Node, layer: Layer, texts: &mut Vec<(Origin, Layer)>) {
    const NO_RESULTS: [&str; 6] = ["roll", "rows", "columns", "weight", "label", "doc"];
    match &node.content {
        Content::Text => texts.push((node.at.clone(), layer)),
        Content::List(rows) => rows.iter().for_each(|row| results_of(row, layer, texts)),
        Content::Map(entries) => entries
            .iter()
            .filter(|(key, _)| !NO_RESULTS.contains(&&*key.folded))
            .for_each(|(_, inner)| results_of(inner, layer, texts)),
        Content::Null => {}
    }
}

/// Whether it is the bare number `digits`.
pub fn is_literal(syntax: &Syntax, digits: &str) -> bool {
    matches!(syntax.form, Form::Number(_)) && syntax.at.text() == digits
}

impl Scope<'_> {
    pub(super) fn sort(&self, syntax: &Syntax) -> Sort {
        self.sort_within(syntax, MOST_DEPTH)
    }

    pub(super) fn sort_of_name(&self, name: &Word, depth: usize) -> Sort {
        match (self.locals.get_index_of(&name.folded), self.meaning(name)) {
            (Some(slot), _) if slot < self.arguments => Sort::Unknown,
            (_, Some(Meaning::Value(id))) if self.names.definitions.values[id.0].0 => Sort::Money,
            (_, Some(Meaning::Param(_) | Meaning::Formula(..))) => {
                self.sort_of_definition(&key(name, self.layer), depth)
            }
            _ => Sort::Count,
        }
    }

    fn sort_of_definition(&self, name: &str, depth: usize) -> Sort {
        let Some(definition) = self.names.definitions.named.get(name).filter(|_| depth > 0) else {
            return Sort::Unknown;
        };
        if let Some(known) = definition.sort.get() {
            return *known;
        }
        let sorts = definition.texts.iter().map(|(text, layer)| {
            let scope = Scope::new(self.names, *layer);
            parser::expression(text, &scope)
                .map_or(Sort::Unknown, |it| scope.sort_within(&it, depth - 1))
        });
        let sort = sorts.fold(Sort::Bit, Sort::beside);
        *definition.sort.get_or_init(|| sort)
    }

    fn sort_within(&self, syntax: &Syntax, depth: usize) -> Sort {
        let sort = |part: &Syntax| self.sort_within(part, depth);
        let widest = |parts: &[Syntax]| parts.iter().map(sort).fold(Sort::Bit, Sort::beside);
        match &syntax.form {
            Form::Number(_) if self.names.currency.named_in(syntax.at.text()).next().is_some() => {
                Sort::Money
            }
            Form::Number(0 | 1) => Sort::Bit,
            Form::Number(_) => Sort::Number,
            Form::Fraction(_) if syntax.at.text().contains('%') => Sort::Percent,
            Form::Fraction(decimal) if *decimal < 1.into() => Sort::Decimal,
            Form::Fraction(_) => Sort::Fraction,
            Form::Name(name) => self.sort_of_name(name, depth),
            Form::Field(owner, field, None) if let Some(choice) = self.choice_named_by(owner) => {
                let choice = &self.names.choices[choice.0].name.key;
                self.sort_of_definition(&format!("{choice}.{}", key(field, self.layer)), depth)
            }
            Form::Call(name, _) if matches!(self.meaning(name), Some(Meaning::Formula(..))) => {
                self.sort_of_name(name, depth)
            }
            Form::Call(name, arguments) => match name.folded.as_str() {
                "if" => widest(arguments.get(1..).unwrap_or_default()),
                "min" | "max" | "clamp" | "abs" | "sum" | "highest" | "lowest" => widest(arguments),
                "floor" | "ceil" | "round" if widest(arguments) == Sort::Money => Sort::Money,
                "pow" => Sort::Fraction,
                _ => Sort::Count,
            },
            Form::Negative(inner) => sort(inner),
            Form::Dice(dice)
                if dice.is_bare()
                    && matches!(
                        [&dice.count.form, &dice.sides.form],
                        [Form::Number(1), Form::Number(100)]
                    ) =>
            {
                Sort::Percentile
            }
            Form::Chain(..) => match Chain::of(syntax) {
                None => Sort::Money,
                Some(sum) if sum.is_sum() => {
                    sum.parts.into_iter().map(sort).fold(Sort::Bit, Sort::beside)
                }
                Some(product) if product.is_product() => sort_of_product(&product, sort),
                Some(_) => Sort::Count,
            },
            _ => Sort::Count,
        }
    }
}

fn sort_of_product(product: &Chain, sort: impl Fn(&Syntax) -> Sort) -> Sort {
    let (mut factors, mut divisors) = (Vec::new(), Vec::new());
    for (place, part) in product.parts.iter().enumerate() {
        let is_factor = product.op_before(place).is_none_or(|op| op == Op::Multiply);
        if is_factor { &mut factors } else { &mut divisors }.push(sort(part));
    }
    // A factor of 1 or 100 is how a writer says which reading of a percentage is meant.
    let is_settled = product.parts.iter().any(|it| is_literal(it, "1") || is_literal(it, "100"));
    match factors.iter().copied().max().unwrap_or(Sort::Bit) {
        Sort::Money if !divisors.contains(&Sort::Money) => Sort::Money,
        _ if factors.contains(&Sort::Percent) || factors.contains(&Sort::Scaled) => {
            if is_settled {
                Sort::Fraction
            } else {
                Sort::Scaled
            }
        }
        _ if !divisors.is_empty() => Sort::Unknown,
        _ if factors.contains(&Sort::Decimal) => Sort::Fraction,
        Sort::Percentile => Sort::Count,
        widest => widest,
    }
}
