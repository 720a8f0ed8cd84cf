//! How do a scenario's plans compare?

mod breakdown;
mod campaign;
mod charts;
mod describe;
mod flow;
#[cfg_attr(not(feature = "cli"), path = "no_grouping.rs")]
mod grouping;
mod ledger;
mod measure;
mod question;
mod sheets;
mod streams;
mod subset;
mod time_axis;

use serde::Serialize;

use crate::answer::intents::{self, Judged};
use crate::answer::page::Item;
use crate::answer::parties::Gist;
use crate::answer::{Answer, Products};
use crate::language::diagnostic::Result;

pub use describe::brief;
pub use measure::Run;
pub use question::{Question, Terms};
pub use sheets::{TRAJECTORIES_FILE, trajectories};
pub use subset::subset;

pub const PRODUCTS: Products = Products {
    command: "run",
    tables: &[
        "summary.csv",
        "plans.csv",
        "effectiveness.csv",
        "differences.csv",
        "distribution.csv",
        "timeline.csv",
        "cycles.csv",
        "picks.csv",
        "rules.csv",
        "ledger.csv",
        "money.csv",
        "breakdown.csv",
        "where.csv",
        "run.json",
    ],
    charts: &[
        "effectiveness",
        "recovery",
        "outcomes",
        "timeline",
        "cycles",
        "breakdown",
        "flow",
        "ledger",
        "sources",
    ],
};

#[derive(Serialize)]
pub struct Facts {
    exact: bool,
    runs: Option<u64>,
    seed: u64,
    intents: Vec<Judged>,
    /// The best buy at the worth that was given.
    best: Option<String>,
    /// It and the plans that cannot be told from it, if there are any.
    tied: Vec<String>,
    /// For each plan, what its unluckiest runs have in common.
    unluckiest: Vec<String>,
}

pub fn answer(run: &Run, question: &Question) -> Result<Answer<Facts>> {
    let (results, best) =
        (&run.standing.results, question.worth.map(|it| run.standing.best_at(it)));
    let scenario = &results.scenario;
    let (breakdowns, mut sheets) =
        rayon::join(|| run.breakdowns(question.grouping), || sheets::all(run, best.as_deref()));
    let (breakdowns, mut page) = (breakdowns?, brief(run, question));
    sheets.extend((!breakdowns.is_empty()).then(|| breakdown::sheet(scenario, &breakdowns)));
    if question.grouping.is_some() {
        let table = breakdown::table(
            scenario,
            &breakdowns,
            &question.shown_columns(scenario),
            run.leading_plan(),
        );
        page.add_brief("The runs in groups", table.map(Item::from));
    }
    if !question.is_brief {
        let breakdown = breakdown::items(
            scenario,
            &charts::highlighted(&run.standing),
            &breakdowns,
            run.leading_plan(),
        );
        describe::add_details(&mut page, run, breakdown, run.examples()?);
    }
    let best: Vec<String> =
        best.into_iter().flatten().map(|it| results.plan_name(it).into()).collect();
    let facts = Facts {
        exact: results.runs().is_none(),
        runs: results.runs(),
        seed: results.scenario.seed,
        intents: intents::judged(results, &run.standing.judgements),
        best: best.first().cloned(),
        tied: if best.len() > 1 { best } else { Vec::new() },
        unluckiest: breakdowns
            .iter_enumerated()
            .filter_map(|(plan, it)| breakdown::sentence(scenario, plan, it))
            .collect(),
    };
    let texts = vec![("run.json", format!("{:#}\n", sheets::record(run)))];
    let gist = Some(Gist::of_plans(&run.standing));
    Ok(Answer { texts, gist, ..Answer::new(page, facts, sheets, &results.scenario.game) })
}
