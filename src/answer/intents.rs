//! Verdicts on intents, with the figures behind them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::chart::Ink;
use super::claims::intent_in_words;
use super::metrics::price;
use super::options;
use super::page::Table;
use super::setbacks::status_name;
use super::words::{self, amount, between, column_name};
use crate::analysis::judging::judge::{Evidence, Judgement};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Results;
use crate::language::text::{grouped, listing};
use crate::model::game::ids::PlanId;
use crate::model::game::intent::{Measure, Statistic};

#[derive(Clone, Serialize)]
pub struct Judged {
    pub intent: String,
    pub verdict: &'static str,
    pub figures: String,
    pub runs_needed: Option<u64>,
}

pub fn judged(results: &Results, judgements: &[Judgement]) -> Vec<Judged> {
    let of = |judgement: &Judgement| Judged {
        intent: judgement.text.clone(),
        verdict: judgement.verdict.name(),
        figures: grounds(results, judgement),
        runs_needed: judgement.runs_needed,
    };
    judgements.iter().map(of).collect()
}

/// Says what intents are, for the first table of them.
pub const KEY: &str = "An intent is something that you mean to be true of your game.";

pub fn table(results: &Results, judgements: &[Judgement]) -> Table {
    let row = |it: &Judgement| {
        vec![it.verdict.name().into(), meant(results, it).into(), grounds(results, it).into()]
    };
    Table::new(["verdict", "you meant that", "figures"], judgements.iter().map(row))
}

/// The intent that was judged, in words.
pub fn meant(results: &Results, judgement: &Judgement) -> String {
    judgement.intent.iter().map(|intent| intent_in_words(&results.scenario, intent)).collect()
}

pub fn verdict_ink(verdict: Verdict) -> Ink {
    match verdict {
        Verdict::Holds => Ink(0, 114, 178),
        Verdict::Unclear => Ink(230, 159, 0),
        Verdict::Fails => Ink(214, 218, 225),
    }
}

pub fn verdict_legend() -> Vec<(String, Ink)> {
    let all = [Verdict::Holds, Verdict::Unclear, Verdict::Fails];
    all.map(|verdict| (verdict.name().to_owned(), verdict_ink(verdict))).into()
}

/// "inn: highest spent", or just "inn:" where the intent has said what is measured.
fn measure_name(results: &Results, measure: Measure, is_understood: bool) -> String {
    let plan = results.plan_name(measure.plan);
    let statistic = match measure.statistic {
        Statistic::Mean if is_understood => return format!("{plan}:"),
        Statistic::Mean => String::new(),
        Statistic::Sd => "spread of ".into(),
        Statistic::Min => "lowest ".into(),
        Statistic::Max => "highest ".into(),
        Statistic::Percentile(share) => format!("p{} of ", words::to_places(100.0 * share, 4)),
    };
    let metric = column_name(&results.scenario.game, measure.column);
    format!("{plan}, {statistic}{metric}:")
}

/// The figures behind a verdict.
fn grounds(results: &Results, judgement: &Judgement) -> String {
    let game = &results.scenario.game;
    let measures = judgement.intent.iter().flat_map(|intent| intent.claim.measures());
    let has_one_metric = BTreeSet::from_iter(measures.map(|it| it.column)).len() == 1;
    let describe = |evidence: &Evidence| match *evidence {
        Evidence::Measure(measure, interval) => {
            let figure = match measure.statistic {
                Statistic::Mean => words::estimate(game, measure.column, interval),
                _ => between(interval, |value| amount(game, measure.column, value)),
            };
            format!("{} {figure}", measure_name(results, measure, has_one_metric))
        }
        Evidence::Roles(ref own) => own.first().map_or(String::new(), |first| {
            format!("{}: {}", game.offer_names(first.offer)[1], options::roles(game, own))
        }),
        Evidence::Status(plan, status) => {
            format!("{}: {}", results.plan_name(plan), status_name(&results.scenario, status))
        }
        Evidence::Best { worth, ref plans } => {
            let worth = game.compare.map_or(String::new(), |compare| price(game, compare, worth));
            let name = |plan: &PlanId| results.plan_name(*plan);
            match &plans.iter().map(name).collect::<Vec<_>>()[..] {
                [] => "no plan works".to_owned(),
                [only] => format!("the best buy at {worth} is {only}"),
                tied => format!("at {worth}, {} are tied", listing(tied)),
            }
        }
    };
    let mut parts: Vec<String> = judgement.evidence.iter().map(describe).collect();
    parts.dedup();
    let of_options = || -> Vec<_> {
        let own = |evidence: &Evidence| {
            if let Evidence::Roles(own) = evidence { own.clone() } else { Vec::new() }
        };
        judgement.evidence.iter().flat_map(own).collect()
    };
    match (judgement.verdict, judgement.runs_needed) {
        (Verdict::Unclear, Some(runs)) => {
            parts.push(format!("more runs may settle it: try {}", grouped(runs)))
        }
        (Verdict::Unclear, None) if !of_options().is_empty() => parts.extend(options::remedy(game, &of_options())),
        (Verdict::Unclear, None) if judgement.is_on_a_step => parts.push(
            "the percentile may sit on the step between two results, where no number of runs settles it".into(),
        ),
        (Verdict::Unclear, None) => parts.push("it divides by what could be 0, or needs more runs than can be played".into()),
        _ if judgement.covers_only_runs_played => {
            parts.push("true of the runs played, though a rare exception may exist".into())
        }
        _ => {}
    }
    parts.join("; ")
}
