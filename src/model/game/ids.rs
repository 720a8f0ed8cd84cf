//! A type for each kind of index, so that one cannot be passed for another.

use serde::{Deserialize, Serialize};

/// A list that only its own kind of id can index.
pub type ById<Id, T> = typed_index_collections::TiVec<Id, T>;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                $name(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    )*};
}

ids!(
    ParamId,
    ValueId,
    ChoiceId,
    /// Among the options of one choice.
    OptionId,
    /// Among the fields of one choice.
    FieldId,
    FormulaId,
    ProcedureId,
    /// Among the rules of one kind: the setup's, the adventure's or the day's.
    RuleId,
    DieId,
    DeckId,
    /// Among the results that `decide` shows to plans.
    ShownId,
    SymbolId,
    MemberId,
    MetricId,
    ColumnId,
    PlanId,
    /// Among the things that a searched plan may test.
    ObservableId,
    /// A `let` or an argument, counted from the first in its formula, procedure or rule.
    Slot,
);

/// One option of one choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Offer {
    pub choice: ChoiceId,
    pub option: OptionId,
}
