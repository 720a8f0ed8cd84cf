//! A scenario: a game, the plans to compare in it, and what the designer expects of them.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::build;
use super::build::intents::{self, Subjects};
use super::build::like::{like_in, written_out};
use super::build::names::{Names, find_loosely};
use super::build::scope::Scope;
use super::check::structure::{Checker, no_member, within};
use super::check::{ambiguity, unread};
use super::game::ids::{ById, ColumnId, Offer, PlanId};
use super::game::intent::{Claim, Rung};
use super::game::plan::{Plan, Rows};
use super::game::tree::{Expr, Piece};
use super::game::{ChoiceKind, Game, Unit};
use super::merge::draft::{Draft, Layered};
use super::merge::overrides::Override;
use super::migrate::migrated;
use super::parties::Party;
use super::read::document::{Dialect, Document};
use super::read::node::{Content, KeyValue, Node};
use super::read::yaml;
use super::search::{self, Asked, Resolver, Search};
use crate::language::count::{self, Quantity};
use crate::language::diagnostic::{Error, Mistakes, Result, Warning, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::stack::with_big_stack;
use crate::language::syntax::Word;
use crate::language::text::fold;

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
pub struct Intent {
    pub claim: Claim,
    pub at: Origin,
    /// Whether it is wrapped in `some_party(…)`.
    pub needs_one_party: bool,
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
    pub fn new(document: Document, adjustments: Adjustments) -> Result<Self> {
        with_big_stack(|| match document.dialect {
            Dialect::Stored => {
                let build = |document| Self::build(document, Adjustments::default()).map(drop);
                Self::load(migrated(document, build), adjustments)
            }
            Dialect::Current | Dialect::Strict => Self::load(document, adjustments),
        })
    }

    /// Builds every party, even with one picked, so that a mistake in any is found.
    fn load(document: Document, adjustments: Adjustments) -> Result<Self> {
        let document = document.without_party();
        let parties = Party::all_in(&document.root)?;
        let Some(name) = &adjustments.party else {
            return Self::of_all(document, &parties, adjustments);
        };
        if parties.is_empty() {
            let error = name.complaint("is not a party: the scenario has no `parties`");
            return Err(error.help("leave out `--party`"));
        }
        let picked = find_loosely(name, parties.iter().map(|it| it.name.written()), "a party")?;
        // The flags may name what only the picked party has.
        Self::of_all(document.clone(), &parties, Adjustments::default())?;
        Self::of_party(&document, &parties[picked], adjustments)
    }

    fn of_all(document: Document, parties: &[Party], adjustments: Adjustments) -> Result<Self> {
        let plain = Self::build(document.clone(), adjustments.clone());
        let mut each = Vec::new();
        for party in parties {
            let built = Self::of_party(&document, party, adjustments.clone());
            each.push(Arc::new(built.map_err(|error| match &plain {
                Err(shared) if shared.headline() == error.headline() => error,
                _ => party.blame(error),
            })?));
        }
        let mut whole = match (plain, each.first()) {
            // Plans and intents may name members or cycles that only the parties have.
            (Err(_), Some(first)) => {
                let mut whole = Scenario { party: None, adjustments, ..Scenario::clone(first) };
                whole.intents.retain(|intent| !first.is_partys_own(intent));
                whole
            }
            (plain, _) => plain?,
        };
        for warning in each.iter().flat_map(|party| &party.warnings) {
            if !whole.warnings.iter().any(|known| known.subject() == warning.subject()) {
                whole.warnings.push(warning.clone());
            }
        }
        Ok(Scenario { parties: each, ..whole })
    }

    fn of_party(document: &Document, party: &Party, adjustments: Adjustments) -> Result<Self> {
        let adjustments = Adjustments { party: Some(party.name.clone()), ..adjustments };
        let built = Self::build(party.over(document)?, adjustments)?;
        match built.intents.iter().find(|it| it.needs_one_party && party.expects(&it.at)) {
            Some(intent) => Err(intent
                .at
                .error("`some_party(…)` is among the intents of one party")
                .help("move it to the scenario's own `expect`")),
            None => Ok(Scenario { party: Some(party.clone()), ..built }),
        }
    }

    fn build(document: Document, adjustments: Adjustments) -> Result<Self> {
        let root = &document.root;
        let mut mistakes = Mistakes::default();
        let mut draft = Draft::new(&document, &mut mistakes);
        let own_set = mistakes.attempt(|| Override::under(root)).unwrap_or_default();
        own_set.iter().for_each(|set| _ = mistakes.attempt(|| set.apply(&mut draft)));
        if let Some(at) = adjustments.cycles.clone() {
            let node = Node::of_text(at);
            draft.singles.insert("cycles".into(), Layered { node, layer: draft.scenario_layer });
        }
        adjustments.set.iter().for_each(|set| _ = mistakes.attempt(|| set.apply(&mut draft)));
        let is_length_changed = adjustments.cycles.is_some()
            || adjustments.set.iter().any(|set| set.sets_length(&draft));
        let mut in_names = Mistakes::default();
        let names = build::names(&draft, &mut in_names);
        if let Err(error) = in_names.finish() {
            mistakes.add(error);
            mistakes.finish()?;
        }
        let game = mistakes.attempt(|| build::game(&draft, &names));
        let rows = mistakes.attempt(|| read_plans(root, &draft, &names));
        let [title, doc] = ["title", "doc"]
            .map(|key| root.given(key).and_then(|text| mistakes.attempt(|| text.prose())));
        let runs = root
            .given("runs")
            .and_then(|runs| mistakes.attempt(|| count::runs(runs.text("a number of runs")?)));
        let seed = root
            .given("seed")
            .and_then(|seed| mistakes.attempt(|| count::seed(seed.text("a seed")?)));
        mistakes.finish()?;

        let game = Arc::new(game.unwrap_or_default());
        let plans = map_all(rows.unwrap_or_default(), |(name, node, rows)| {
            plan(name, &node, rows, written_plans(root), &draft, &game)
        })?;
        let resolver = Resolver { game: &game, names: &names, layer: document.layers.len() };
        let search = Arc::new(Search::read(&document, &resolver)?);
        let mut scenario = Scenario {
            search,
            title: title.unwrap_or_else(|| document.stem.clone()),
            doc: doc.unwrap_or_default(),
            runs: adjustments.runs.or(runs).unwrap_or(DEFAULT_RUNS),
            seed: adjustments.seed.or(seed).unwrap_or(1),
            tolerances: mistakes.attempt(|| tolerances(root, &game)).unwrap_or_default(),
            warnings: unread::warnings(&game, &plans, &[]),
            game,
            plans: plans.into(),
            intents: Vec::new(),
            names: Arc::new(names),
            document,
            adjustments,
            party: None,
            parties: Vec::new(),
        };
        let expected = scenario.document.root.items_under("expect");
        let read = |text: &Node| scenario.read_each(text.text("an intent")?, Scenario::claim);
        let intents = mistakes.attempt(|| map_all(expected, read));
        for intent in intents.unwrap_or_default().concat() {
            match scenario.within_cycles(intent) {
                Ok(intent) => scenario.intents.push(intent),
                // A shorter campaign was asked for, and that is no fault in the file.
                Err(error) if is_length_changed => {
                    scenario.warnings.push(error.note("it is left out").into_warning())
                }
                Err(error) => mistakes.add(error),
            }
        }
        mistakes.attempt(|| scenario.read_what_is_asked());
        mistakes.attempt(|| scenario.keep_chosen_plans());
        mistakes.attempt(|| scenario.add_found_plans());
        scenario.warn_of_hidden_flags();
        mistakes.finish().map(|()| scenario)
    }

    /// The same scenario with more overrides, which beat the earlier ones.
    pub fn with(&self, more: &[Override]) -> Result<Self> {
        let set = [&self.adjustments.set, more].concat();
        self.adjusted(Adjustments { set, ..self.adjustments.clone() })
    }

    /// The same files, with other adjustments.
    pub fn adjusted(&self, adjustments: Adjustments) -> Result<Self> {
        if self.party.is_none() {
            return Scenario::new(self.document.clone(), adjustments);
        }
        let built = with_big_stack(|| Self::build(self.document.clone(), adjustments))?;
        Ok(Scenario { party: self.party.clone(), ..built })
    }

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

    pub fn intent(&self, text: &Origin) -> Result<Intent> {
        self.within_cycles(self.claim(text)?)
    }

    fn within_cycles(&self, intent: Intent) -> Result<Intent> {
        let (game, measures) = (&self.game, intent.claim.measures());
        match measures.iter().filter_map(|it| game.cycle_of(it.column)).max() {
            Some(cycle) if cycle > game.cycles => Err(intent
                .at
                .error(format!("this reads cycle {cycle}, and the last is cycle {}", game.cycles))
                .help("raise `cycles`, or read an earlier one")),
            _ => Ok(intent),
        }
    }

    fn claim(&self, text: &Origin) -> Result<Intent> {
        let (claim, needs_one_party) = intents::claim(text, self)?;
        if claim.ranks_plans() && self.game.compare.is_none() {
            return Err(text
                .error("`frontier` and `best` need a cost and an effect")
                .help("add `compare: { cost: …, effect: … }`"));
        }
        Ok(Intent { claim, at: text.trimmed(), needs_one_party })
    }

    /// Reads `metric` or `metric[member]`.
    pub fn read_column(&self, text: &Origin) -> Result<ColumnId> {
        let of_member =
            text.split_once("[").and_then(|(metric, rest)| Some((metric, rest.split_once("]")?.0)));
        let (metric, member) = of_member
            .map_or((text.trimmed(), None), |(metric, member)| (metric, Some(Word::new(member))));
        self.column(&Word::new(metric), member.as_ref())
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
        let draft = Draft::new(&self.document, &mut Mistakes::default());
        let rows = Rows::read(&node, written_plans(&self.document.root), &draft, &self.names)?;
        Ok(Plan {
            name: Word::new(Origin::loose("the search", name)),
            game: self.game.clone(),
            rows,
        })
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

    /// A condition on a plan that is yet to be found. It speaks of the first plan.
    pub fn want(&self, text: &Origin) -> Result<Intent> {
        self.within_cycles(self.want_in_any_cycle(text)?)
    }

    /// A test of a single run's metrics.
    pub fn condition(&self, text: &Origin) -> Result<Intent> {
        let claim = intents::condition(text, self)?;
        if claim.measures().is_empty() {
            return Err(text.error("this names no metric").help("test one, as in `days > 14`"));
        }
        self.within_cycles(Intent { claim, at: text.trimmed(), needs_one_party: false })
    }

    pub(super) fn want_in_any_cycle(&self, text: &Origin) -> Result<Intent> {
        Ok(Intent { claim: intents::want(text, self)?, at: text.trimmed(), needs_one_party: false })
    }

    /// Goals and wants name metrics and members, so they are read once the rest is built.
    fn read_what_is_asked(&mut self) -> Result<()> {
        let mut asked = Asked::read(self)?;
        for want in std::mem::take(&mut asked.wants) {
            match self.within_cycles(want) {
                Ok(want) => asked.wants.push(want),
                // No error, since a shorter campaign has no way to lift its rulebook's want.
                Err(error) => self.warnings.push(error.note("it is left out").into_warning()),
            }
        }
        Arc::make_mut(&mut self.search).asked = asked;
        Ok(())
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

    fn keep_chosen_plans(&mut self) -> Result<()> {
        let chosen = map_all(&self.adjustments.plans, |name| self.plan(name))?;
        if chosen.is_empty() || self.plans.keys().all(|plan| chosen.contains(&plan)) {
            return Ok(());
        }
        let all = std::mem::take(&mut self.plans).into_iter_enumerated();
        self.plans =
            all.filter(|(index, _)| chosen.contains(index)).map(|(_, plan)| plan).collect();
        // An intent about a plan that is left out, or about the whole frontier, cannot be judged.
        let judged = self.intents.iter().filter(|intent| !intent.claim.ranks_plans());
        let rungs =
            |it: &Intent| it.claim.measures().iter().filter_map(|it| Rung::of(it.plan)).count();
        let again = |old: &Intent| self.intent(&old.at).ok().filter(|new| rungs(new) == rungs(old));
        self.intents = judged.filter_map(again).collect();
        Ok(())
    }

    fn add_found_plans(&mut self) -> Result<()> {
        let found = map_all(&self.adjustments.found, |(name, rows)| self.read_plan(name, rows))?;
        // What is said of the frontier was meant of the typed plans alone.
        self.intents.retain(|intent| found.is_empty() || !intent.claim.ranks_plans());
        self.plans.extend(found);
        Ok(())
    }

    fn warn_of_hidden_flags(&mut self) {
        for plan in &self.plans {
            for own in &plan.rows.set {
                if self.adjustments.set.iter().any(|flag| flag.overlaps(own)) {
                    let message = format!(
                        "the plan `{}` sets `{}` itself, so the flag does not reach it",
                        plan.name.written(),
                        own.path.written()
                    );
                    self.warnings.push(
                        own.path
                            .at
                            .error(message)
                            .help("remove it from the plan to let the flag through")
                            .into_warning(),
                    );
                }
            }
        }
    }

    /// The scenario's `set` and the flags, less those that a later one beats.
    pub fn overrides(&self) -> Vec<Override> {
        unbeaten(&self.document.root, &self.adjustments.set)
    }

    /// The merged files, with every override applied.
    pub fn draft(&self) -> Draft {
        let mut draft = Draft::new(&self.document, &mut Mistakes::default());
        self.overrides().iter().for_each(|set| _ = set.apply(&mut draft));
        draft
    }

    /// A scenario file that needs no other file and no flag to give the same results.
    pub fn standalone(&self) -> Value {
        let document = self.document.clone();
        let document = if self.party.is_some() { document } else { document.without_party() };
        let mut file = document.standalone();
        let draft = Draft::new(&self.document, &mut Mistakes::default());
        let set = written_set(unbeaten(&document.root, &self.adjustments.set), &draft);
        if !self.parties.is_empty() {
            let parties = self.parties.iter().filter_map(|party| party.entry_in(self, &draft));
            file.insert("parties".into(), parties.collect());
        }
        if self.game.is_campaign() || file.contains_key("cycles") {
            file.insert("cycles".into(), self.game.cycles.into());
        }
        if let Some(Value::Object(plans)) = file.get_mut("plans") {
            plans.retain(|name, _| self.plans.iter().any(|plan| plan.name.folded == fold(name)));
            // A `like` may name a plan that is left out.
            let written = written_plans(&self.document.root);
            if plans.len() < written.len() {
                for (name, node) in written {
                    if let Some(plan) = plans.get_mut(name.written())
                        && node.items().iter().any(|row| like_in(row, &draft).is_some())
                        && let Ok(whole) = written_out(node, written, &draft, &self.names)
                    {
                        *plan = whole.rows.iter().map(|row| row.node.to_json()).collect();
                    }
                }
            }
        }
        let expect: Vec<&str> = self.intents.iter().map(|intent| intent.at.text()).collect();
        let rules = file.shift_remove("rules");
        let settled = [
            ("title", Value::from(self.title.as_str())),
            ("days", self.game.days.into()),
            ("runs", self.runs.into()),
            ("seed", self.seed.into()),
            ("set", set),
            ("expect", expect.into()),
            ("rules", rules.unwrap_or_default()),
        ];
        file.extend(settled.map(|(key, value)| (key.to_owned(), value)));
        file.into()
    }

    /// The picked party, as it stands under `parties` in the standalone file of the `whole`.
    fn entry_in(&self, whole: &Scenario, draft: &Draft) -> Option<(&str, Value)> {
        let party = self.party.as_ref()?;
        let mut entry = serde_json::Map::new();
        for key in ["doc", "party", "members"] {
            entry.extend(party.node.given(key).map(|node| (key.to_owned(), node.to_json())));
        }
        let (own, usual) = (&self.game, &whole.game);
        for (key, own, usual) in
            [("days", own.days, usual.days), ("cycles", own.cycles, usual.cycles)]
        {
            if own != usual || party.sets(key) {
                entry.insert(key.into(), own.into());
            }
        }
        // In the file a party beats the scenario's `set`, so it needs the flags that beat it.
        let mut flags = self.adjustments.set.clone();
        flags.retain(|it| party.sets(&it.path.folded) || it.path.folded.starts_with("members."));
        entry.insert("set".into(), written_set(unbeaten(&party.node, &flags), draft));
        let expect = self.intents.iter().filter(|intent| self.is_partys_own(intent));
        entry.insert("expect".into(), expect.map(|intent| intent.at.text()).collect());
        Some((party.name.written(), entry.into()))
    }
}

/// The `set` of a scenario or a party, and then the flags, less those that a later one beats.
fn unbeaten(owner: &Node, flags: &[Override]) -> Vec<Override> {
    let mut last = IndexMap::new();
    for set in Override::under(owner).unwrap_or_default().into_iter().chain(flags.iter().cloned()) {
        // Paths such as `members.*.hp` overlap others, so their order counts.
        let path = &set.path.folded;
        let is_count = path.starts_with("members.") && path.ends_with(".count");
        if path.matches('.').count() > 1 && !is_count {
            last.shift_remove(&set.path.folded);
        }
        last.insert(set.path.folded.clone(), set);
    }
    last.into_values().collect()
}

/// Leaves out `days` and `cycles`, which have keys of their own.
fn written_set(all: Vec<Override>, draft: &Draft) -> Value {
    let kept = all.into_iter().filter(|set| !set.sets_length(draft));
    kept.map(|set| (set.path.folded, set.value.to_json())).collect()
}

impl Subjects for Scenario {
    fn game(&self) -> &Game {
        &self.game
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(&self.names, self.document.layers.len())
    }

    fn plan(&self, name: &Word) -> Result<PlanId> {
        find_loosely(name, self.plans.iter().map(|plan| plan.name.written()), "a plan").map(PlanId)
    }

    fn offer(&self, path: &Word) -> Result<Offer> {
        let offer = self.read_offer(&path.at)?;
        let why = match &self.search.allowed(&self.game, offer.choice)[..] {
            [only] if *only == offer => "is the only option that players may pick",
            allowed if allowed.contains(&offer) => return Ok(offer),
            _ => "is not the players' to pick",
        };
        let error = path.complaint(why);
        Err(error
            .help("change `choices`, `forbid` or `allow` under `search`, or remove the intent"))
    }

    fn column(&self, metric: &Word, member: Option<&Word>) -> Result<ColumnId> {
        let game = &self.game;
        let party = game.column(&metric.folded, None).ok_or_else(|| game.unknown_metric(metric))?;
        let Some(member) = member else { return Ok(party) };
        let index =
            find_loosely(member, game.members.iter().map(|member| member.text()), "a member")?;
        game.column(&metric.folded, Some(&game.members[index].key)).ok_or_else(|| {
            member
                .at
                .error(format!("`{}` is measured for the party alone", metric.written()))
                .help("leave out the member")
        })
    }
}

fn written_plans(root: &Node) -> &[KeyValue] {
    root.get("plans").map_or(&[], Node::pairs)
}

fn read_plans(root: &Node, draft: &Draft, names: &Names) -> Result<Vec<(Word, Node, Rows)>> {
    let default = [(
        Word::new(Origin::loose("the default plan", DEFAULT_PLAN)),
        Node { content: Content::Null, at: root.at.clone() },
    )];
    let given = root.get("plans").map_or(Ok(&[][..]), |plans| plans.entries("`plans`"))?;
    if let Some((name, _)) = given.get(limits::PLANS) {
        return Err(name
            .at
            .error("this is past the limit of 256 plans")
            .help("to try many values of one number, use `respite sweep`"));
    }
    map_all(if given.is_empty() { &default } else { given }, |(name, rows): &KeyValue| {
        if name.folded.is_empty() {
            return Err(name.at.error("a plan has no name").help("give it one"));
        }
        Ok((name.clone(), rows.clone(), Rows::read(rows, given, draft, names)?))
    })
}

fn plan(
    name: Word,
    node: &Node,
    mut rows: Rows,
    others: &[KeyValue],
    draft: &Draft,
    usual: &Arc<Game>,
) -> Result<Plan> {
    let mut game = usual.clone();
    if !rows.set.is_empty() {
        let mut draft = draft.clone();
        map_all(&rows.set, |set| set.apply(&mut draft))?;
        // What is set may be another sort of quantity, such as a percentage for a number.
        let names = build::names(&draft, &mut Mistakes::default());
        let with_its_set =
            |error: Error| error.note(format!("with the `set` of the plan `{}`", name.written()));
        game = Arc::new(build::game(&draft, &names).map_err(with_its_set)?);
        rows = Rows::read(node, others, &draft, &names).map_err(with_its_set)?;
    }
    let mut checker = Checker::new(&game);
    let picks = game
        .choices
        .iter()
        .zip(&rows.by_choice)
        .flat_map(|(it, picks)| picks.iter().map(move |pick| (it, pick)));
    map_all(picks, |(choice, pick)| {
        let footprint =
            pick.condition.as_ref().map(|it| checker.footprint(Piece::Expr(it))).transpose()?;
        pick.condition.iter().try_for_each(|it| ambiguity::check(&game, it))?;
        let footprint = footprint.filter(|_| choice.kind == ChoiceKind::Party);
        footprint.map_or(Ok(()), |it| {
            no_member(&it, &format!("`{}` is picked for the whole party", choice.name.text()))
        })
    })?;
    for condition in &rows.repeated {
        if let Some(roll) = checker.footprint(Piece::Expr(condition))?.rolls {
            let message = "this would be rolled again for each row that `like` stands for";
            return Err(within(&roll, condition, message.into()).help(
                "put the exception first, as in `[{ if: chance(25%), bed: random }, { like: usual }]`, or roll in a rule and test the value",
            ));
        }
    }
    Ok(Plan { name, game, rows })
}

fn tolerances(root: &Node, game: &Game) -> Result<Vec<(String, Quantity)>> {
    let Some(tolerance) = root.get("tolerance") else { return Ok(Vec::new()) };
    map_all(tolerance.entries("`tolerance`")?, |(metric, amount)| {
        let column = game.column(&metric.folded, None);
        if column.is_none() && metric.folded != GOAL {
            return Err(game.unknown_metric(metric));
        }
        let is_chance = column.is_some_and(|it| game.metric_of(it).unit == Unit::Chance);
        let quantity =
            match count::quantity(amount.text("an amount or a percentage")?, &game.currency)? {
                // A chance is itself a percentage, so 1% of it means one point.
                Quantity::Percentage(points) if is_chance => Quantity::Amount(points),
                quantity => quantity,
            };
        Ok((metric.folded.clone(), quantity))
    })
}
