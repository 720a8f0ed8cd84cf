//! Finds likely slips in a rulebook or a scenario, and rules that never run.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::play::Progress;
use super::run::Run;
use crate::analysis::ranking::frontier::{MOSTLY, Status};
use crate::compile::{Detail, compile};
use crate::language::arithmetic::Comparison;
use crate::language::diagnostic::{Error, MOST_SHOWN, Result, Warning};
use crate::language::text::{grouped, listing};
use crate::model::game::ids::PlanId;
use crate::model::game::intent::{Claim, Figure};
use crate::model::game::tree::{Label, LabelKind, TableView};
use crate::model::game::{FINISHED_COLUMN, Game};
use crate::model::read::document::BUILT_IN_MARK;
use crate::model::scenario::Scenario;

#[derive(Debug, Default, Serialize)]
pub struct Findings {
    /// What is very likely a slip.
    #[serde(rename = "warnings", serialize_with = "listed")]
    pub mistakes: Vec<Warning>,
    /// What may well be meant, such as a built-in rule that these plans have no use for.
    #[serde(rename = "notes", serialize_with = "listed")]
    pub remarks: Vec<Warning>,
    /// Those of either kind that say that something is of no use, as it may be to another party.
    #[serde(skip)]
    disused: Vec<Warning>,
}

fn listed<S: Serializer>(all: &[Warning], serializer: S) -> Result<S::Ok, S::Error> {
    let shown = all.iter().take(2 * MOST_SHOWN);
    serializer
        .collect_seq(shown.map(|it| json!({ "message": it.message(), "text": it.to_string() })))
}

impl Findings {
    fn add(&mut self, is_mistake: bool, finding: Error) {
        if is_mistake { &mut self.mistakes } else { &mut self.remarks }
            .push(finding.into_warning());
    }

    fn add_disused(&mut self, is_mistake: bool, finding: Error) {
        self.disused.push(finding.clone().into_warning());
        self.add(is_mistake, finding);
    }

    /// Each finding once, with the parties that it is about unless that is all of them.
    fn joined(each: &[(&str, Findings)]) -> Findings {
        // What follows a colon is figures and rivals, which differ from party to party.
        let key = |it: &Warning| (it.subject(), it.message().split(':').next().map(String::from));
        let has = |all: &[Warning], wanted: &Warning| all.iter().any(|it| key(it) == key(wanted));
        let mut joined = Findings::default();
        for (_, own) in each {
            for finding in own.mistakes.iter().chain(&own.remarks) {
                if has(&joined.mistakes, finding) || has(&joined.remarks, finding) {
                    continue;
                }
                let faulty = each.iter().filter(|(_, it)| has(&it.mistakes, finding)).count();
                let about = each
                    .iter()
                    .filter(|(_, it)| has(&it.mistakes, finding) || has(&it.remarks, finding));
                let names: Vec<String> = about.map(|(name, _)| format!("`{name}`")).collect();
                let needed = if has(&own.disused, finding) { each.len() } else { 1 };
                let list =
                    if faulty >= needed { &mut joined.mistakes } else { &mut joined.remarks };
                list.push(match names.len() < each.len() {
                    true => {
                        finding.clone().note(format!("this is so only for {}", listing(&names)))
                    }
                    false => finding.clone(),
                });
            }
        }
        joined
    }
}

/// What can be seen without playing.
pub fn read(scenario: &Scenario) -> Result<Findings> {
    scenario.plans.iter().try_for_each(|plan| compile(plan, &[], Detail::Trace).map(drop))?;
    let mut findings = Findings { mistakes: scenario.warnings.clone(), ..Findings::default() };
    scenario.game.walk(&mut |piece| {
        piece.table().into_iter().for_each(|table| check_table(&table, &mut findings))
    });
    Ok(findings)
}

fn check_table(table: &TableView, findings: &mut Findings) {
    if let Some(outcomes) = table.outcomes.get() {
        for (_, label) in table
            .rows
            .iter()
            .filter(|(spans, _)| !spans.is_empty() && !spans.iter().any(|it| outcomes.meets(*it)))
        {
            let message =
                format!("no roll of `{}` can reach the row `{}`", table.roll.at.text(), label.text);
            findings.add(true, label.at.error(message).help("remove the row, or check the roll"));
        }
        return;
    }
    for [(below, _), (above, label)] in table.spans.array_windows() {
        let (first, last) = (below.high + 1, above.low - 1);
        if first <= last {
            let gap = if first == last { first.to_string() } else { format!("{first} to {last}") };
            let error = label.at.error(format!("the table has a gap: no row for {gap}"));
            findings.add(
                true,
                error.help("add a row, even an empty one: a roll that lands there stops the run"),
            );
        }
    }
}

/// All that [`read`] finds, and what shows only in play.
pub fn play(scenario: Arc<Scenario>, progress: &dyn Progress) -> Result<Findings> {
    if !scenario.parties.is_empty() {
        let mut each = Vec::new();
        for party in &scenario.parties {
            let own = play(party.clone(), progress).map_err(|error| party.blame(error))?;
            each.push((party.party_name().unwrap_or_default(), own));
        }
        return Ok(Findings::joined(&each));
    }
    let mut findings = read(&scenario)?;
    let run = Run::sampled(scenario.without_searches().into(), progress)?;
    check_rules(&scenario.game, &run, &mut findings);
    check_plans(&scenario, &run, &mut findings);
    let mut capped: Vec<_> =
        run.ledgers().iter().flat_map(|ledger| &ledger.capped).map(|site| &site.at).collect();
    capped.sort_by_key(|at| at.identity());
    capped.dedup_by_key(|at| at.identity());
    for roll in capped {
        let error = roll.error(format!("`{}` reaches the cap of 32 explosions", roll.text()));
        findings.add(true, error.help("a die with one side always explodes: give it at least two"));
    }
    Ok(findings)
}

fn check_rules(game: &Game, run: &Run, findings: &mut Findings) {
    let Some(first) = run.ledgers().first() else { return };
    let played = grouped(run.audited.unwrap_or(0));
    let mut unreachable = Vec::new();
    game.walk(&mut |piece| {
        if let Some(TableView { rows, outcomes, .. }) = piece.table() {
            unreachable.extend(
                rows.into_iter()
                    .filter(|(spans, _)| {
                        outcomes.get().is_some_and(|all| !spans.iter().any(|it| all.meets(*it)))
                    })
                    .map(|(_, label)| label.at.identity()),
            );
        }
    });
    let mut dead_rule = None;
    for (index, count) in first.counts.iter().enumerate() {
        let (Some(rule), Label { text, kind, at }) = (&count.rule, &*count.label) else { continue };
        if run.ledgers().iter().any(|ledger| ledger.counts[index].times > 0.0)
            || dead_rule == Some(rule)
            || unreachable.contains(&at.identity())
        {
            continue;
        }
        let is_own = !at.source().name.ends_with(BUILT_IN_MARK);
        if *kind == LabelKind::Rule {
            dead_rule = Some(rule);
            let error =
                at.error(format!("the rule `{text}` never ran in {played} runs of any plan"));
            findings.add_disused(
                is_own,
                error.help("check its condition, or add a plan or a member that it applies to"),
            );
        } else if is_own {
            let error = at.error(format!(
                "`{text}`, in the rule `{rule}`, never came up in {played} runs of any plan"
            ));
            findings.add(
                false,
                error.help("if it should, check the roll or the condition that leads to it"),
            );
        }
    }
}

/// Whether an intent says that a plan is off the frontier, and whether one says that it does not
/// always finish. Then it is bad on purpose.
fn meant(scenario: &Scenario, plan: PlanId) -> [bool; 2] {
    let demands = || scenario.intents.iter().flat_map(|intent| intent.claim.demands(true));
    let is_finishing = |figure: &Figure| matches!(figure, Figure::Measure(it) if (it.plan, it.column) == (plan, FINISHED_COLUMN));
    let caps_finishing = |(claim, truth): (&Claim, bool)| match claim {
        Claim::Compare(own, how, _) if is_finishing(own) => is_cap(*how, truth, [0, 1]),
        Claim::Compare(_, how, own) if is_finishing(own) => is_cap(*how, truth, [1, 0]),
        _ => false,
    };
    let is_off =
        |demand| matches!(demand, (&Claim::Frontier { plan: named }, false) if named == plan);
    [demands().any(is_off), demands().any(caps_finishing)]
}

/// Whether the demand is an equality, or is met with its sides in this order.
fn is_cap(how: Comparison, truth: bool, [left, right]: [i32; 2]) -> bool {
    (how == Comparison::Equal || how.holds(left, right)) == truth
}

fn check_plans(scenario: &Scenario, run: &Run, findings: &mut Findings) {
    let results = &run.standing.results;
    for (index, (plan, ledger)) in
        scenario.plans.keys().zip(scenario.plans.iter().zip(run.ledgers()))
    {
        let name = plan.name.written();
        let counts = ledger.counts.iter().filter(|count| count.rule.is_none());
        let counts: Vec<_> = plan.rows.places.iter().zip(counts).collect();
        // A `like` is of use if any of its rows is.
        for row in counts.chunk_by(|a, b| a.0 == b.0) {
            if row.iter().any(|(_, count)| count.times != 0.0) {
                continue;
            }
            let (place, first) = row[0];
            let message = format!("row {} of the plan `{name}` never wins", place + 1);
            let error =
                first.label.at.reworded("").error(message).help(
                    "the first row that matches wins: move it up, loosen its `if`, or remove it",
                );
            findings.add_disused(
                true,
                match scenario.game.has_allowed() {
                    true => error.note("a row is passed over while its option is not allowed"),
                    false => error,
                },
            );
        }
        let finished = results.mean(index, FINISHED_COLUMN);
        let [is_meant_to_lose, is_meant_to_stall] = meant(scenario, index);
        if results.cut_off(index) > MOSTLY && !is_meant_to_stall {
            let error = plan.name.at.error(format!(
                "the plan `{name}` mostly never finishes: only {:.0}% of parties do",
                (100.0 * finished).floor()
            ));
            let lost = scenario.game.out_column().map_or(0.0, |out| results.mean(index, out));
            let advice = if lost > (1.0 - finished) / 2.0 {
                "most of those lose a member: to finish without them, write `until` like `all(out or …)`"
            } else {
                "raise `days`, or loosen `until`"
            };
            let file = &plan.name.at.source().name;
            let command = format!("respite trace \"{file}\" --plan \"{name}\" --pick days=max");
            let error = error.note(format!(
                "if that is the point, add `{}.finished < 50%` under `expect`",
                name.replace([' ', '-'], "_")
            ));
            findings
                .add(true, error.help(advice).note(format!("to see what holds it up: {command}")));
        }
        if let Some(Status::Dominated { by } | Status::Same { twin: by }) =
            run.standing.status(index).filter(|_| !is_meant_to_lose)
        {
            let message = format!(
                "the plan `{name}` is never the best buy: `{}` costs no more and does no worse",
                results.plan_name(by)
            );
            let error = plan
                .name
                .at
                .error(message)
                .help("if it should be a real choice, find its price with `respite tune`")
                .note(format!(
                    "if it is bad on purpose, add `not frontier({name})` under `expect`"
                ));
            let is_sure = !run.standing.doubtful.contains(&index);
            findings.add_disused(
                is_sure,
                if is_sure { error } else { error.note("luck could change this: play more runs") },
            );
        }
    }
}
