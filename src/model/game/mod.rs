//! A checked rulebook with a party in it: all that is needed to play, but for the plan.

pub mod campaign;
pub mod estimator;
pub mod fractions;
pub mod ids;
pub mod intent;
pub mod outcomes;
pub mod plan;
pub mod policy;
pub mod strategy;
pub mod tree;
pub mod until;
pub mod written;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::language::diagnostic::Error;
use crate::language::fraction::Fraction;
use crate::language::money::Currency;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::{fold, hint};
pub use crate::model::merge::draft::ChoiceKind;
use campaign::Columns;
use fractions::Fractions;
use ids::{ById, ChoiceId, ColumnId, FieldId, FormulaId, MemberId, MetricId, ProcedureId, ValueId};
use ids::{Offer, OptionId};
use tree::{Block, Expr, Kind, Label, LabelKind, Piece, Stmt};

#[derive(Clone, Debug)]
pub struct Name {
    /// What dice are keyed by: it does not change with letter case.
    pub key: String,
    pub at: Origin,
}

impl Name {
    pub fn text(&self) -> &str {
        self.at.text()
    }

    pub fn is_private(&self) -> bool {
        self.key.starts_with('_')
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.at.error(message)
    }
}

#[derive(Debug, Default)]
pub struct Game {
    pub title: String,
    pub doc: String,
    pub day_name: String,
    /// The most days in one cycle.
    pub days: u32,
    pub cycles: u32,
    pub currency: Currency,
    pub params: Vec<Param>,
    pub dice: Vec<Arc<CustomDie>>,
    pub decks: Vec<Deck>,
    pub symbols: Vec<String>,
    pub shown: Vec<Name>,
    pub fractions: Fractions,
    /// The party's values come first, and then the members'.
    pub values: Vec<Value>,
    pub choices: Vec<Choice>,
    pub formulas: Vec<Routine<Expr>>,
    pub procedures: Vec<Routine<Block>>,
    pub setup: Vec<Routine<Block>>,
    pub adventure: Vec<Routine<Block>>,
    pub rules: Vec<Routine<Block>>,
    pub out: Option<Expr>,
    pub until: Option<Expr>,
    pub lost: Option<Expr>,
    pub members: Vec<Name>,
    /// The built-in ones come first.
    pub metrics: ById<MetricId, Metric>,
    pub columns: Columns,
    pub compare: Option<Compare>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Name,
    pub definition: Expr,
    pub value: Fraction,
    pub doc: String,
    pub assumed: Option<String>,
    /// The two ends, as written and as numbers.
    pub range: Option<[(String, Fraction); 2]>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct CustomDie {
    pub name: String,
    pub shows: Shows,
    pub faces: Vec<Vec<i32>>,
}

/// What each face of a custom die holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shows {
    Number,
    /// An amount of each of the game's symbols.
    Symbols,
    /// For each number on the die, whether this face reaches it.
    Reach,
}

#[derive(Debug)]
pub struct Deck {
    pub name: Name,
    pub per_member: bool,
    /// A face for each kind of card.
    pub kinds: CustomDie,
    pub counts: Vec<i32>,
}

impl Deck {
    /// The cumulative sums of `counts`.
    pub fn running_counts(&self) -> impl Iterator<Item = i32> {
        self.counts.iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        })
    }
}

#[derive(Debug)]
pub struct Value {
    pub name: Name,
    pub per_member: bool,
    /// One for the party, or one for each member.
    pub starts: Vec<Expr>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub unit: Unit,
    pub doc: String,
}

impl Value {
    /// Its starts, and then its bounds.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.starts.iter().chain(&self.min).chain(&self.max)
    }
}

#[derive(Debug)]
pub struct Choice {
    pub name: Name,
    pub kind: ChoiceKind,
    /// For a trait, each member's first option.
    pub starts: Vec<OptionId>,
    pub fields: Vec<Name>,
    pub options: Vec<Alternative>,
    /// What an option must meet to be picked. It is read as if that option had been.
    pub allowed: Option<Expr>,
}

/// One option of a choice.
#[derive(Debug)]
pub struct Alternative {
    pub name: Name,
    pub doc: String,
    /// Only the fields that this option gives a value.
    pub fields: Vec<(FieldId, Expr)>,
}

impl Alternative {
    pub fn field(&self, wanted: FieldId) -> Option<&Expr> {
        self.fields.iter().find(|(field, _)| *field == wanted).map(|(_, expr)| expr)
    }
}

/// A formula, a procedure or a rule.
#[derive(Debug)]
pub struct Routine<T> {
    pub name: Name,
    pub doc: String,
    pub body: T,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Unit {
    #[default]
    Plain,
    Money,
    Chance,
    Word(String),
}

impl Unit {
    pub fn name(&self) -> &str {
        match self {
            Unit::Plain => "",
            Unit::Money => "money",
            Unit::Chance => "chance",
            Unit::Word(word) => word,
        }
    }
}

#[derive(Debug)]
pub struct Metric {
    pub name: Name,
    /// `finished` alone has none: it is the last reading of `until`.
    pub value: Option<Expr>,
    pub unit: Unit,
    pub lower_is_better: bool,
    pub per_member: bool,
    pub party: Aggregation,
    /// For a ratio, what it is divided by.
    pub per: Option<Expr>,
    /// Whether `value`, and `per`, read a member.
    pub reads_member: [bool; 2],
    pub doc: String,
}

/// How the members' results make the party's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregation {
    Sum,
    Mean,
    Any,
    All,
}

/// One number that each trajectory gives: a metric, for the party or for one member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub metric: MetricId,
    pub member: Option<MemberId>,
}

pub const DAYS_COLUMN: ColumnId = ColumnId(0);
pub const FINISHED_COLUMN: ColumnId = ColumnId(1);

pub const OUT_MARGIN: f64 = 0.01;

/// Cost and effect are party columns, and margins are shares.
#[derive(Clone, Copy, Debug)]
pub struct Compare {
    pub cost: ColumnId,
    pub effect: ColumnId,
    pub out_margin: f64,
    pub finished_margin: f64,
}

/// Something that an expression or a block can call on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Formula(FormulaId),
    Procedure(ProcedureId),
    Field(ChoiceId, FieldId),
    Out,
}

impl Callee {
    pub fn of(piece: Piece<'_>) -> Option<(Callee, &Origin)> {
        match piece {
            Piece::Expr(Expr { kind: Kind::Call { formula, .. }, at }) => {
                Some((Callee::Formula(*formula), at))
            }
            Piece::Expr(Expr { kind: Kind::Field { choice, field, .. }, at }) => {
                Some((Callee::Field(*choice, *field), at))
            }
            Piece::Expr(Expr { kind: Kind::Out | Kind::Taken(_), at }) => Some((Callee::Out, at)),
            Piece::Stmt(Stmt::Call { procedure, at, .. }) => {
                Some((Callee::Procedure(*procedure), at))
            }
            _ => None,
        }
    }
}

impl Game {
    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id.0]
    }

    pub fn member_ids(&self) -> impl Iterator<Item = MemberId> + use<> {
        (0..self.members.len()).map(MemberId)
    }

    pub fn offers(&self, choice: ChoiceId) -> impl Iterator<Item = Offer> + use<> {
        (0..self.choices[choice.0].options.len())
            .map(move |it| Offer { choice, option: OptionId(it) })
    }

    /// Whether any choice has a condition under `allowed`.
    pub fn has_allowed(&self) -> bool {
        self.choices.iter().any(|choice| choice.allowed.is_some())
    }

    /// The names of its choice and of itself.
    pub fn offer_names(&self, Offer { choice, option }: Offer) -> [&str; 2] {
        let choice = &self.choices[choice.0];
        [choice.name.text(), choice.options[option.0].name.text()]
    }

    pub fn all_columns(&self) -> Vec<ColumnId> {
        self.columns.keys().collect()
    }

    pub fn metric_of(&self, column: ColumnId) -> &Metric {
        &self.metrics[self.columns[column].metric]
    }

    /// Empty for the party.
    pub fn member_name(&self, member: Option<MemberId>) -> &str {
        member.map_or("", |member| self.members[member.0].text())
    }

    /// The column of a metric, and of a member if one is named, by their keys.
    pub fn column(&self, metric: &str, member: Option<&str>) -> Option<ColumnId> {
        self.columns.position(|column| {
            self.metrics[column.metric].name.key == metric
                && column.member.map(|id| self.members[id.0].key.as_str()) == member
        })
    }

    /// The same metric and member in another version of the game, whose party may differ.
    pub fn column_like(&self, other: &Game, column: ColumnId) -> Option<ColumnId> {
        let member = other.columns[column].member.map(|it| other.members[it.0].key.as_str());
        self.column(&other.metric_of(column).name.key, member)
    }

    /// A member's own column of the same metric as the party's, if it has one.
    pub fn of_member(&self, party: ColumnId, member: MemberId) -> Option<ColumnId> {
        self.metric_of(party).per_member.then_some(ColumnId(party.0 + 1 + member.0))
    }

    pub fn unknown_metric(&self, name: &Word) -> Error {
        let error = name.complaint("is not a metric");
        if fold(&self.days_name()) == name.folded {
            return error.help("write `days`: `day_name` changes only what reports call them");
        }
        error.help(hint(name.written(), self.metrics.iter().map(|metric| metric.name.text())))
    }

    /// The plural of what a day is called.
    pub fn days_name(&self) -> String {
        let hisses = ["ch", "sh", "s", "x"].iter().any(|end| self.day_name.ends_with(end));
        format!("{}{}", self.day_name, if hisses { "es" } else { "s" })
    }

    pub fn out_column(&self) -> Option<ColumnId> {
        self.out.as_ref().map(|_| ColumnId(FINISHED_COLUMN.0 + 1))
    }

    /// The party columns that a plan is judged by: cost, effect, `finished`, `out` and `lost`.
    pub fn headline_columns(&self) -> Vec<ColumnId> {
        let compared = self.compare.iter().flat_map(|compare| [compare.cost, compare.effect]);
        let mut seen = FxHashSet::default();
        compared
            .chain([FINISHED_COLUMN])
            .chain(self.out_column())
            .chain(self.lost_column())
            .filter(|&column| seen.insert(column))
            .collect()
    }

    /// The party's chances that are better lower, such as that of going broke.
    pub fn risk_columns(&self) -> impl Iterator<Item = ColumnId> {
        self.party_columns().filter(|&it| self.is_chance(it) && self.metric_of(it).lower_is_better)
    }

    /// The values that these expressions read, through any calls.
    pub fn values_read<'a>(&'a self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<ValueId> {
        let mut read = Vec::new();
        self.walk_through_calls(exprs.into_iter().map(Piece::Expr).collect(), &mut |piece| {
            if let Piece::Expr(Expr { kind: Kind::Value(id), .. }) = piece {
                read.push(*id);
            }
        });
        read
    }

    /// The effect or, with none named, the first metric that the rules declare.
    pub fn main_column(&self) -> ColumnId {
        let built_in = FINISHED_COLUMN.0 + 1 + self.out.iter().chain(&self.lost).count();
        let declared = self.columns.position(|column| {
            column.metric.0 >= built_in && self.metrics[column.metric].per.is_none()
        });
        self.compare.map(|compare| compare.effect).or(declared).unwrap_or(DAYS_COLUMN)
    }

    /// Cost and effect, or the one column that stands for them.
    pub fn compared_columns(&self) -> Vec<ColumnId> {
        self.compare.map_or(vec![self.main_column()], |compare| vec![compare.cost, compare.effect])
    }

    /// `metric` or `metric[member]`.
    pub fn column_path(&self, column: ColumnId) -> String {
        let (metric, member) = (self.metric_of(column).name.text(), self.columns[column].member);
        member.map_or(metric.to_owned(), |_| format!("{metric}[{}]", self.member_name(member)))
    }

    /// The party columns worth showing: `finished` says nothing where there is no `until`.
    pub fn party_columns(&self) -> impl Iterator<Item = ColumnId> {
        self.columns.keys().filter(|&column| {
            self.columns[column].member.is_none()
                && (column != FINISHED_COLUMN || self.until.is_some())
        })
    }

    /// Every formula, procedure and field.
    pub fn callees(&self) -> impl Iterator<Item = (Callee, &Name)> {
        let mut all = Vec::new();
        for (id, formula) in self.formulas.iter().enumerate() {
            all.push((Callee::Formula(FormulaId(id)), &formula.name));
        }
        for (id, procedure) in self.procedures.iter().enumerate() {
            all.push((Callee::Procedure(ProcedureId(id)), &procedure.name));
        }
        for (id, choice) in self.choices.iter().enumerate() {
            for (field, name) in choice.fields.iter().enumerate() {
                all.push((Callee::Field(ChoiceId(id), FieldId(field)), name));
            }
        }
        all.into_iter()
    }

    pub fn body_of(&self, callee: Callee) -> Vec<Piece<'_>> {
        match callee {
            Callee::Out => self.out.iter().map(Piece::Expr).collect(),
            Callee::Formula(id) => vec![Piece::Expr(&self.formulas[id.0].body)],
            Callee::Procedure(id) => self.procedures[id.0].body.iter().map(Piece::Stmt).collect(),
            Callee::Field(choice, field) => self.choices[choice.0]
                .options
                .iter()
                .filter_map(|option| option.field(field))
                .map(Piece::Expr)
                .collect(),
        }
    }

    /// Visits `roots` and, once each, everything that they call.
    pub fn walk_through_calls<'a>(
        &'a self,
        mut roots: Vec<Piece<'a>>,
        visit: &mut dyn FnMut(Piece<'a>),
    ) {
        let mut seen = FxHashSet::default();
        roots.reverse();
        while let Some(piece) = roots.pop() {
            visit(piece);
            if let Some((callee, _)) = Callee::of(piece).filter(|(callee, _)| seen.insert(*callee))
            {
                roots.extend(self.body_of(callee).into_iter().rev());
            }
            roots.extend(piece.inside().into_iter().rev());
        }
    }

    /// The rule's own label, and those of the blocks and rows that it can reach.
    pub fn labels_of<'a>(&'a self, rule: &'a Routine<Block>) -> Vec<&'a Arc<Label>> {
        let mut labels = Vec::new();
        self.walk_through_calls(rule.body.iter().map(Piece::Stmt).collect(), &mut |piece| {
            if let Piece::Stmt(Stmt::Mark(label)) = piece {
                labels.push(label);
            }
            labels.extend(
                piece.table().into_iter().flat_map(|table| table.rows).map(|(_, label)| label),
            );
        });
        labels.sort_by_key(|label| label.kind != LabelKind::Rule);
        labels
    }

    /// The daily rules that can put this option in place of the one picked.
    pub fn rules_that_pick(&self, offer: Offer) -> impl Iterator<Item = &Name> {
        let can_pick = move |rule: &&Routine<Block>| {
            let mut is_found = false;
            self.walk_through_calls(rule.body.iter().map(Piece::Stmt).collect(), &mut |piece| {
                if let Piece::Stmt(&Stmt::Pick { choice, option, .. }) = piece {
                    is_found |= Offer { choice, option } == offer;
                }
            });
            is_found
        };
        self.rules.iter().filter(can_pick).map(|rule| &rule.name)
    }

    /// Visits everything written, once, not following calls.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Piece<'a>)) {
        let options = self.choices.iter().flat_map(|choice| &choice.options);
        let exprs = (self.params.iter().map(|param| &param.definition))
            .chain(self.values.iter().flat_map(Value::exprs))
            .chain(options.flat_map(|option| &option.fields).map(|(_, expr)| expr))
            .chain(self.choices.iter().flat_map(|choice| &choice.allowed))
            .chain(self.formulas.iter().map(|formula| &formula.body))
            .chain(&self.until)
            .chain(&self.lost)
            .chain(self.metrics.iter().flat_map(|metric| metric.value.iter().chain(&metric.per)));
        let routines = [&self.procedures, &self.setup, &self.adventure, &self.rules];
        let stmts = routines.into_iter().flatten().flat_map(|routine| &routine.body);
        exprs.map(Piece::Expr).chain(stmts.map(Piece::Stmt)).for_each(|piece| piece.walk(visit));
    }
}
