//! The text of each param, field and formula, from which `idioms/` infers what kind of quantity it is.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::language::origin::Origin;
use crate::model::game::ids::ValueId;
use crate::model::merge::draft::{Draft, Layer, Layered};
use crate::model::read::node::Node;

/// A kind of quantity. The order matters: a sum takes the greatest among its terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dimension {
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

impl Dimension {
    pub fn beside(self, other: Dimension) -> Dimension {
        match (self.min(other), self.max(other)) {
            (Dimension::Percent, Dimension::Number | Dimension::Count | Dimension::Fraction) => {
                Dimension::Scaled
            }
            (Dimension::Decimal, Dimension::Number | Dimension::Count) => Dimension::Fraction,
            (_, later) => later,
        }
    }
}

#[derive(Debug, Default)]
pub struct Definition {
    /// One for each option of a field, or row of a formula's table.
    pub texts: Vec<(Origin, Layer)>,
    pub dimension: OnceLock<Dimension>,
}

/// What the params, fields, formulas and values of a game are written as.
#[derive(Debug, Default)]
pub struct Definitions {
    pub named: FxHashMap<String, Definition>,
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
            let text = |facet| value.facet(facet).map(|node| node.at.text().trim());
            let is_money = text("unit").is_some_and(|it| it.eq_ignore_ascii_case("money"));
            (is_money, text("max").map(Into::into))
        });
        Definitions { named, values: values.collect() }
    }

    pub fn is_money(&self, value: ValueId) -> bool {
        self.values[value.0].0
    }

    pub fn max_of(&self, value: ValueId) -> Option<&str> {
        self.values[value.0].1.as_deref()
    }
}

fn results_of(node: &Node, layer: Layer, texts: &mut Vec<(Origin, Layer)>) {
    const NO_RESULTS: [&str; 6] = ["roll", "rows", "columns", "weight", "label", "doc"];
    texts.extend(node.is_text().then(|| (node.at.clone(), layer)));
    node.children(&NO_RESULTS).for_each(|inner| results_of(inner, layer, texts));
}
