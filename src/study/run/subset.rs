//! The answer of `respite run --where`: how often each plan's runs meet a condition, and how those go.
//!
//! It ranks no plans and judges no intents, since each plan has a different part of its runs left.

use serde::Serialize;

use super::question::Question;
use super::{breakdown, grouping};
use crate::analysis::breakdown::{Breakdown, Grouping};
use crate::analysis::stats::interval::{Confidence, Interval};
use crate::answer::chart::HighlightedPlans;
use crate::answer::names::{plan_named, plans_named};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::sheet::{Field, Sheet, row};
use crate::answer::summary::{SUMMARY, ends, names_in};
use crate::answer::words::{self, column_name, counted, percent, rounded_up};
use crate::answer::{Answer, premises};
use crate::language::diagnostic::Result;
use crate::language::text::{grouped, listing};
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::{Progress, in_the_pool};

/// With fewer runs, a margin is itself a guess.
const FEWEST_TRUSTED: u64 = 30;
const MOST_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Facts {
    runs: u64,
    seed: u64,
    condition: String,
}

struct Subset<'a> {
    scenario: &'a Scenario,
    condition: &'a str,
    plans: ById<PlanId, Breakdown>,
}

pub fn subset(
    scenario: &Scenario,
    condition: &Intent,
    question: &Question,
    progress: &dyn Progress,
) -> Result<Answer<Facts>> {
    let (game, runs) = (&scenario.game, scenario.runs);
    let grouping = question.grouping.unwrap_or(Grouping { by: game.main_column(), then: None });
    progress.expect(runs * scenario.plans.len() as u64);
    let asked = (grouping, Some(&condition.claim));
    let plans = in_the_pool(|| grouping::breakdowns(scenario, asked, runs, &|_| &[], progress))?;
    let subset = Subset { scenario, condition: condition.at.text(), plans };
    let basis = format!(
        "Only the runs that meet the condition are averaged, and the margins are theirs. {}",
        words::basis(scenario, Some(runs))
    );
    let mut page = Page { finding: subset.finding(), basis, ..premises::page_of(scenario) };
    let (leading, shown) =
        (scenario.plan_with_most(|it| subset.share(it).value), question.shown_columns(scenario));
    if subset.plans[leading].runs() > 0 {
        page.add_brief("The runs that meet it", [subset.table(&shown).into()]);
        let groups = question
            .grouping
            .and_then(|_| breakdown::table(scenario, &subset.plans, &shown, leading));
        page.add_brief("The runs in groups", groups.map(Item::from));
        page.add("Every metric", [subset.table(&Vec::from_iter(game.party_columns())).into()]);
        let highlighted = HighlightedPlans::new(scenario, &[leading]);
        page.add(
            "How they differ among themselves",
            breakdown::items(scenario, &highlighted, &subset.plans, leading),
        );
    }
    premises::add_premises(&mut page, scenario);
    let sheets = vec![
        subset.shares().printed_as("where"),
        subset.summary().printed_as("summary"),
        breakdown::sheet(scenario, &subset.plans),
    ];
    let facts = Facts { runs, seed: scenario.seed, condition: subset.condition.into() };
    Ok(Answer::new(page, facts, sheets, game))
}

impl Subset<'_> {
    fn share(&self, plan: PlanId) -> Interval {
        let runs = self.scenario.runs;
        Confidence::new(Some(runs), 1).around_chance(self.plans[plan].runs() as f64 / runs as f64)
    }

    fn finding(&self) -> Vec<String> {
        let (scenario, condition) = (self.scenario, self.condition);
        let plans_with = |test: &dyn Fn(u64) -> bool| {
            Vec::from_iter(self.plans.keys().filter(|&it| test(self.plans[it].runs())))
        };
        let mut meeting = plans_with(&|runs| runs > 0);
        meeting.sort_by_key(|&plan| std::cmp::Reverse(self.plans[plan].runs()));
        let share = |plan: &PlanId| {
            format!(
                "{} of runs with {}",
                percent(self.share(*plan).value),
                plan_named(scenario, *plan)
            )
        };
        let shares = match &meeting[..] {
            [] => {
                let bound = percent(rounded_up(self.share(PlanId(0)).high));
                let runs = counted(scenario.runs, "run");
                return vec![format!(
                    "No run met \"{condition}\", in {runs} of each plan, so its chance is under {bound}."
                )];
            }
            [most, .., least] if meeting.len() > MOST_NAMED => {
                format!("{}, down to {}", share(most), share(least))
            }
            few => listing(&Vec::from_iter(few.iter().map(share))),
        };
        let names = |plans: &[PlanId]| match plans.len() {
            ..=MOST_NAMED => plans_named(scenario, plans),
            count => counted(count, "plan"),
        };
        let mut sentences = vec![format!("\"{condition}\" is true in {shares}.")];
        let (never, rare) = (
            plans_with(&|runs| runs == 0),
            plans_with(&|runs| (1..FEWEST_TRUSTED).contains(&runs)),
        );
        sentences
            .extend((!never.is_empty()).then(|| format!("No run met it with {}.", names(&never))));
        sentences.extend((!rare.is_empty()).then(|| {
            format!(
                "With {}, very few runs met it, so do not trust those averages: play more runs.",
                names(&rare)
            )
        }));
        sentences.extend((meeting.len() > 1).then(|| {
            "The averages below are of those runs alone, so they do not say which plan is better.".into()
        }));
        sentences
    }

    fn table(&self, columns: &[ColumnId]) -> Table {
        let game = &self.scenario.game;
        let row = |(plan, breakdown): (PlanId, &Breakdown)| {
            let share = self.share(plan).value;
            let counts = [
                self.scenario.plan_name(plan).into(),
                TableCell::figure(grouped(breakdown.runs()), breakdown.runs() as f64),
                TableCell::figure(percent(share), share),
            ];
            let mean = |&column| {
                breakdown
                    .whole
                    .as_ref()
                    .map_or("".into(), |it| breakdown::mean_cell(game, it, column))
            };
            counts.into_iter().chain(columns.iter().map(mean)).collect()
        };
        let names = columns.iter().map(|&column| column_name(game, column));
        let header = ["plan", "runs", "share"].map(String::from).into_iter().chain(names);
        Table::new(header, self.plans.iter_enumerated().map(row))
    }

    fn shares(&self) -> Sheet {
        let rows = self.plans.iter_enumerated().map(|(plan, breakdown)| {
            let counts = row![
                self.scenario.plan_name(plan),
                self.condition,
                self.scenario.runs,
                breakdown.runs()
            ];
            [counts, ends(self.share(plan))].concat()
        });
        Sheet::new("where.csv", "plan,condition,played,runs,share,ci_low,ci_high".split(','), rows)
    }

    /// Percentiles are left blank: only sums are kept from frame to frame.
    fn summary(&self) -> Sheet {
        let (game, mut rows) = (&self.scenario.game, Vec::new());
        for (plan, breakdown) in self.plans.iter_enumerated() {
            for column in game.columns.keys() {
                let mut row = Vec::from(names_in(self.scenario, plan, column).map(Field::from));
                row.extend(row![game.metric_of(column).unit.name(), breakdown.runs()]);
                if let Some(whole) = &breakdown.whole {
                    let (mean, [min, max]) = (whole.means[column], breakdown.extremes[column]);
                    row.extend(row![
                        mean.value,
                        whole.sds[column],
                        mean.low,
                        mean.high,
                        Field::exact(min)
                    ]);
                    row.resize(SUMMARY.len() - 2, Field::Blank);
                    row.push(Field::exact(max));
                }
                row.resize(SUMMARY.len(), Field::Blank);
                rows.push(row);
            }
        }
        Sheet::new("summary.csv", SUMMARY, rows)
    }
}
