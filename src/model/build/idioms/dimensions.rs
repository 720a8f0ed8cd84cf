//! Infers what kind of quantity an expression is (money, a percentage, a count) from its text.
//!
//! It tells `fee - 20%`, which takes a fifth off, from `risk - 20%`, which takes 20 points.

use super::chain::Chain;
use crate::language::arithmetic::Op;
use crate::language::parser;
use crate::language::syntax::{Form, Syntax, Word};
pub use crate::model::build::definitions::Dimension;
use crate::model::build::names::Meaning;
use crate::model::build::scope::Scope;
use crate::model::merge::draft::key;

/// A name defined through a longer chain of other names counts as `Unknown`.
const MOST_DEPTH: usize = 16;

/// Whether it is the bare number `digits`.
pub fn is_literal(syntax: &Syntax, digits: &str) -> bool {
    matches!(syntax.form, Form::Number(_)) && syntax.at.text() == digits
}

impl Scope<'_> {
    pub(super) fn dimension(&self, syntax: &Syntax) -> Dimension {
        self.dimension_within(syntax, MOST_DEPTH)
    }

    pub(super) fn dimension_of_name(&self, name: &Word, depth: usize) -> Dimension {
        match (self.locals.get_index_of(&name.folded), self.meaning(name)) {
            (Some(slot), _) if slot < self.arguments => Dimension::Unknown,
            (_, Some(Meaning::Value(id))) if self.names.definitions.is_money(id) => {
                Dimension::Money
            }
            (_, Some(Meaning::Param(_) | Meaning::Formula(..))) => {
                self.dimension_of_definition(&key(name, self.layer), depth)
            }
            _ => Dimension::Count,
        }
    }

    fn dimension_of_definition(&self, name: &str, depth: usize) -> Dimension {
        let Some(definition) = self.names.definitions.named.get(name).filter(|_| depth > 0) else {
            return Dimension::Unknown;
        };
        if let Some(known) = definition.dimension.get() {
            return *known;
        }
        let dimensions = definition.texts.iter().map(|(text, layer)| {
            let scope = Scope::new(self.names, *layer);
            parser::expression(text, &scope)
                .map_or(Dimension::Unknown, |it| scope.dimension_within(&it, depth - 1))
        });
        let dimension = dimensions.fold(Dimension::Bit, Dimension::beside);
        *definition.dimension.get_or_init(|| dimension)
    }

    fn dimension_within(&self, syntax: &Syntax, depth: usize) -> Dimension {
        let dimension = |part: &Syntax| self.dimension_within(part, depth);
        let widest =
            |parts: &[Syntax]| parts.iter().map(dimension).fold(Dimension::Bit, Dimension::beside);
        match &syntax.form {
            Form::Number(_) if self.names.currency.is_named_in(syntax.at.text()) => {
                Dimension::Money
            }
            Form::Number(0 | 1) => Dimension::Bit,
            Form::Number(_) => Dimension::Number,
            Form::Fraction(_) if syntax.at.text().contains('%') => Dimension::Percent,
            Form::Fraction(decimal) if *decimal < 1.into() => Dimension::Decimal,
            Form::Fraction(_) => Dimension::Fraction,
            Form::Name(name) => self.dimension_of_name(name, depth),
            Form::Field(owner, field, None) if let Some(choice) = self.choice_named_by(owner) => {
                let choice = &self.names.choices[choice.0].name.key;
                self.dimension_of_definition(&format!("{choice}.{}", key(field, self.layer)), depth)
            }
            Form::Call(name, _) if matches!(self.meaning(name), Some(Meaning::Formula(..))) => {
                self.dimension_of_name(name, depth)
            }
            Form::Call(name, arguments) => match name.folded.as_str() {
                "if" => widest(arguments.get(1..).unwrap_or_default()),
                "min" | "max" | "clamp" | "abs" | "sum" | "highest" | "lowest" => widest(arguments),
                "floor" | "ceil" | "round" if widest(arguments) == Dimension::Money => {
                    Dimension::Money
                }
                "pow" => Dimension::Fraction,
                _ => Dimension::Count,
            },
            Form::Negative(inner) => dimension(inner),
            Form::Dice(dice)
                if dice.is_bare()
                    && dice.count.whole().zip(dice.sides.whole()) == Some((1, 100)) =>
            {
                Dimension::Percentile
            }
            Form::Chain(..) => match Chain::of(syntax) {
                None => Dimension::Money,
                Some(sum) if sum.is_sum() => {
                    sum.parts.into_iter().map(dimension).fold(Dimension::Bit, Dimension::beside)
                }
                Some(product) if product.is_product() => dimension_of_product(&product, dimension),
                Some(_) => Dimension::Count,
            },
            _ => Dimension::Count,
        }
    }
}

fn dimension_of_product(product: &Chain, dimension: impl Fn(&Syntax) -> Dimension) -> Dimension {
    let (mut factors, mut divisors) = (Vec::new(), Vec::new());
    for (index, part) in product.parts.iter().enumerate() {
        let is_factor = product.op_before(index).is_none_or(|op| op == Op::Multiply);
        if is_factor { &mut factors } else { &mut divisors }.push(dimension(part));
    }
    // A factor of 1 or 100 is how a writer says which reading of a percentage is meant.
    let is_settled = product.parts.iter().any(|it| is_literal(it, "1") || is_literal(it, "100"));
    match factors.iter().copied().max().unwrap_or(Dimension::Bit) {
        Dimension::Money if !divisors.contains(&Dimension::Money) => Dimension::Money,
        _ if factors.contains(&Dimension::Percent) || factors.contains(&Dimension::Scaled) => {
            if is_settled {
                Dimension::Fraction
            } else {
                Dimension::Scaled
            }
        }
        _ if !divisors.is_empty() => Dimension::Unknown,
        _ if factors.contains(&Dimension::Decimal) => Dimension::Fraction,
        Dimension::Percentile => Dimension::Count,
        widest => widest,
    }
}
