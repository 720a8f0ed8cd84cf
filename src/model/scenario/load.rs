//! Builds a scenario, and one for each of its parties, from a document.

use std::sync::Arc;

use super::{Adjustments, DEFAULT_PLAN, DEFAULT_RUNS, GOAL, Intent, Scenario};
use crate::language::count::{self, Quantity};
use crate::language::diagnostic::{Error, Mistakes, Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::stack::with_big_stack;
use crate::language::syntax::Word;
use crate::model::build;
use crate::model::build::intents::Subjects;
use crate::model::build::names::{Names, find_loosely};
use crate::model::check::structure::{Checker, check_picker, within};
use crate::model::check::{ambiguity, unread};
use crate::model::game::intent::Rung;
use crate::model::game::plan::{Plan, Rows};
use crate::model::game::tree::Piece;
use crate::model::game::{Game, Unit};
use crate::model::merge::draft::{Draft, Layered};
use crate::model::merge::overrides::Override;
use crate::model::migrate::migrated;
use crate::model::parties::Party;
use crate::model::read::document::{Dialect, Document};
use crate::model::read::node::{KeyValue, Node};
use crate::model::search::{Resolver, Search};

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
            plan(name, &node, rows, root.pairs_under("plans"), &draft, &game)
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
                    let advice = "remove it from the plan to let the flag through";
                    self.warnings.push(own.path.error(message).help(advice).into_warning());
                }
            }
        }
    }
}

fn read_plans(root: &Node, draft: &Draft, names: &Names) -> Result<Vec<(Word, Node, Rows)>> {
    let name = Word::new(Origin::loose("the default plan", DEFAULT_PLAN));
    let default = [(name, Node::null(root.at.clone()))];
    let given = root.entries_under("plans")?;
    if let Some((name, _)) = given.get(limits::PLANS) {
        return Err(name
            .error("this is past the limit of 256 plans")
            .help("to try many values of one number, use `respite sweep`"));
    }
    map_all(if given.is_empty() { &default } else { given }, |(name, rows): &KeyValue| {
        if name.folded.is_empty() {
            return Err(name.error("a plan has no name").help("give it one"));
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
    let choices = game.choices.iter().zip(&rows.by_choice);
    let picks = choices.flat_map(|(choice, picks)| picks.iter().map(move |pick| (choice, pick)));
    map_all(picks, |(choice, pick)| {
        let Some(condition) = &pick.condition else { return Ok(()) };
        let footprint = checker.footprint(Piece::Expr(condition))?;
        ambiguity::check(&game, condition)?;
        check_picker(choice, &footprint)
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
    map_all(root.entries_under("tolerance")?, |(metric, amount)| {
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
