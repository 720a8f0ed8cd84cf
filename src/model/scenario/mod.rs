//! A scenario: a game, the plans to compare in it, and what the designer expects of them.

mod intents;
mod load;
mod standalone;
mod wildcards;

use std::sync::Arc;

use serde_json::Value;

use crate::language::count::Quantity;
use crate::language::diagnostic::{Error, Result, Warning};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::fold;
use crate::model::build::intents::Subjects;
use crate::model::build::names::Names;
use crate::model::check::ambiguity;
use crate::model::check::structure::Checker;
use crate::model::game::Game;
use crate::model::game::ids::{ById, Offer, PlanId};
use crate::model::game::intent::Rung;
use crate::model::game::plan::{Plan, Rows};
use crate::model::game::tree::{Expr, Piece};
use crate::model::merge::draft::Draft;
use crate::model::merge::overrides::Override;
use crate::model::parties::Party;
use crate::model::read::document::Document;
use crate::model::read::yaml;
use crate::model::search::{self, Resolver, Search};

pub use crate::model::game::intent::Intent;

pub const DEFAULT_RUNS: u64 = 1_000_000;
pub const DEFAULT_PLAN: &str = "default";
/// The key under `tolerance` that is for the goal of a search.
pub const GOAL: &str = "goal";

/// What flags change in a scenario.
#[derive(Clone, Debug, Default)]
pub struct Adjustments {
    pub set: Vec<Override>,
    /// `set` beats it, so that a sweep can vary it.
    pub cycles: Option<Origin>,
    pub runs: Option<u64>,
    pub seed: Option<u64>,
    /// The plans to keep; none means all.
    pub plans: Vec<Word>,
    /// The one of its `parties` to keep.
    pub party: Option<Word>,
    /// Plans that a search found, each with its name, to follow those that are kept.
    pub found: Vec<(String, Value)>,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub title: String,
    pub doc: String,
    pub runs: u64,
    pub seed: u64,
    pub game: Arc<Game>,
    pub plans: ById<PlanId, Plan>,
    pub intents: Vec<Intent>,
    pub search: Arc<Search>,
    /// By the metric's key, or [`GOAL`].
    pub tolerances: Vec<(String, Quantity)>,
    pub warnings: Vec<Warning>,
    pub document: Document,
    pub adjustments: Adjustments,
    pub names: Arc<Names>,
    /// The party that was picked, which `document` has laid over it.
    pub party: Option<Party>,
    /// With none picked, the scenario for each.
    pub parties: Vec<Arc<Scenario>>,
}

impl Scenario {
    /// The scenario for each party, in order. With no `parties`, or one picked, that is itself.
    pub fn each_party(&self) -> Result<Vec<Arc<Scenario>>> {
        Ok(if self.parties.is_empty() {
            vec![Arc::new(self.clone())]
        } else {
            self.parties.clone()
        })
    }

    pub fn party_name(&self) -> Option<&str> {
        self.party.as_ref().map(|party| party.name.written())
    }

    /// Whether the picked party sets a path itself or, with none picked, any party does.
    pub fn is_set_by_party(&self, folded_path: &str) -> bool {
        self.party.iter().any(|party| party.sets(folded_path))
            || self.parties.iter().any(|party| party.is_set_by_party(folded_path))
    }

    /// Whether both have picked a party of the same name, or neither has picked one.
    pub fn is_same_party(&self, other: &Scenario) -> bool {
        self.party_name().map(fold) == other.party_name().map(fold)
    }

    /// Whether an intent may fail for the picked party, since another may be the one that it needs.
    pub fn excuses(&self, intent: &Intent) -> bool {
        intent.needs_one_party && self.party.is_some()
    }

    /// Says in an error which party it arose with, if one is picked.
    pub fn blame(&self, error: Error) -> Error {
        self.party.iter().fold(error, |error, party| party.blame(error))
    }

    /// Whether an intent is written under the picked party, and so is for no other.
    pub fn is_partys_own(&self, intent: &Intent) -> bool {
        self.party.as_ref().is_some_and(|party| party.expects(&intent.at))
    }

    /// Reads what one unit of effect is worth, in the units of the cost.
    pub fn read_worth(&self, text: &Origin) -> Result<f64> {
        search::worth(&self.game, text)
    }

    /// Reads `choice.option`.
    pub fn read_offer(&self, path: &Origin) -> Result<Offer> {
        Resolver { game: &self.game, names: &self.names, layer: self.document.layers.len() }
            .offer(path)
    }

    /// Reads a plan that is not in the file.
    pub fn read_plan(&self, name: &str, rows: &Value) -> Result<Plan> {
        let node = yaml::parse(name, &yaml::write(rows)?)?;
        let draft = Draft::lenient(&self.document, &[]);
        let rows = Rows::read(&node, self.document.root.pairs_under("plans"), &draft, &self.names)?;
        let name = Word::new(Origin::loose("the search", name));
        Ok(Plan { name, game: self.game.clone(), rows })
    }

    /// The same game with other plans, of which nothing is expected.
    pub fn with_plans(&self, plans: Vec<Plan>) -> Self {
        Scenario { plans: plans.into(), intents: Vec::new(), ..self.clone() }
    }

    /// Leaves out the intents that take a search.
    pub fn without_searches(&self) -> Self {
        let mut scenario = self.clone();
        scenario.intents.retain(|intent| !intent.claim.takes_a_search());
        scenario.parties.iter_mut().for_each(|party| *party = Arc::new(party.without_searches()));
        scenario
    }

    /// False if it has only the plan that stands in when none is given.
    pub fn has_typed_plans(&self) -> bool {
        self.document.root.given("plans").is_some()
    }

    pub fn plan_name(&self, plan: PlanId) -> &str {
        Rung::of(plan).map_or_else(|| self.plans[plan].name.written(), |rung| rung.name())
    }

    /// The plan with the largest `size`. The first wins a tie.
    pub fn plan_with_most(&self, size: impl Fn(PlanId) -> f64) -> PlanId {
        self.plans.keys().rev().max_by(|&a, &b| size(a).total_cmp(&size(b))).unwrap_or(PlanId(0))
    }

    /// Reads an expression as the scenario would.
    pub fn expression(&self, text: &Origin) -> Result<Expr> {
        let expr = self.scope().expr_of(text)?;
        Checker::new(&self.game).footprint(Piece::Expr(&expr))?;
        ambiguity::check(&self.game, &expr).map(|()| expr)
    }

    /// The merged files, with every override applied.
    pub fn draft(&self) -> Draft {
        Draft::lenient(&self.document, &self.overrides())
    }
}
