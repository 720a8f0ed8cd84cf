//! The CSV files of `respite sensitivity`.

use super::ends::difference;
use super::measure::Sensitivity;
use super::together::Together;
use crate::answer::sheet::{Field, Sheet, apart, row};
use crate::answer::summary::{ends, names};
use crate::study::worlds::{Survey, World};

pub fn all(study: &Sensitivity) -> Vec<Sheet> {
    let mut sheets = vec![each_end(study).printed_as("sensitivity")];
    if let Some(together) = &study.together {
        sheets.extend([
            acceptability(study, &together.survey).printed_as("acceptability"),
            holds(study, &together.survey).printed_as("holds"),
            settle(together).printed_as("settle"),
            worlds(study, &together.survey),
        ]);
        sheets.extend((!together.survey.failed.is_empty()).then(|| failures(&together.survey)));
    }
    sheets
}

fn each_end(study: &Sensitivity) -> Sheet {
    let (results, mut rows) = (&study.base.results, Vec::new());
    for swing in study.swings.iter().chain(&study.untried) {
        for (end, moved) in
            swing.ends.iter().filter_map(|end| Some((end, end.standing.as_ref().ok()?)))
        {
            for cell in results.cells() {
                let [plan, metric, ""] = names(results, cell) else { continue };
                let change = difference(&study.base, moved, cell);
                let status = moved.status(cell.plan).map(|status| status.name());
                let (value, mean) = (
                    Field::exact(swing.guess.value(end.level).real()),
                    moved.results.of(cell).mean,
                );
                let name = swing.guess.name.as_str();
                rows.push(row![
                    name,
                    value,
                    plan,
                    metric,
                    mean,
                    change.value,
                    status,
                    change.low,
                    change.high
                ]);
            }
        }
    }
    let header = "param,value,plan,metric,mean,difference,status,ci_low,ci_high";
    Sheet::new("sensitivity.csv", header.split(','), rows)
}

fn acceptability(study: &Sensitivity, survey: &Survey) -> Sheet {
    let results = &study.base.results;
    let rows = survey.aims.iter().enumerate().flat_map(|(index, aim)| {
        results.plans().map(move |plan| {
            let share = survey.best_in(index, Some(plan)).interval();
            [row![aim.goal.worth().map(Field::exact), results.plan_name(plan)], ends(share)]
                .concat()
        })
    });
    Sheet::new("acceptability.csv", "worth,plan,share,ci_low,ci_high".split(','), rows)
}

fn holds(study: &Sensitivity, survey: &Survey) -> Sheet {
    let rows = study.base.judgements.iter().enumerate().map(|(index, judgement)| {
        [row![judgement.text.as_str()], ends(survey.holds_in(index).interval())].concat()
    });
    Sheet::new("holds.csv", "intent,share,ci_low,ci_high".split(','), rows)
}

fn settle(Together { survey, advice, .. }: &Together) -> Sheet {
    let rows = advice.iter().flat_map(|advice| {
        let mut all = Vec::from_iter(survey.guesses.iter().zip(&advice.knowledge));
        all.sort_by(|a, b| b.1.value.value.total_cmp(&a.1.value.value));
        all.into_iter().map(|(guess, knowledge)| {
            [
                row![guess.name.as_str(), advice.goal.worth().map(Field::exact)],
                ends(knowledge.value),
            ]
            .concat()
        })
    });
    Sheet::new("settle.csv", "param,worth,value_of_knowing,ci_low,ci_high".split(','), rows)
}

fn values<'a>(survey: &Survey, world: &World) -> Vec<Field<'a>> {
    survey
        .guesses
        .iter()
        .zip(world)
        .map(|(guess, &level)| Field::exact(guess.value(level).real()))
        .collect()
}

/// A column for each guess, and then the sheet's `own`.
fn header(survey: &Survey, own: &[&str]) -> Vec<String> {
    let guesses = survey.guesses.iter().map(|guess| apart(guess.name.clone(), own, " (guess)"));
    guesses.chain(own.iter().map(|name| name.to_string())).collect()
}

fn worlds(study: &Sensitivity, survey: &Survey) -> Sheet {
    let rows = survey.played.iter().flat_map(|(world, outcome)| {
        let values = values(survey, world);
        survey.cells.iter().zip(&outcome.means).map(move |(&cell, &mean)| {
            let [plan, metric, _] = names(&study.base.results, cell);
            values.iter().cloned().chain(row![plan, metric, mean]).collect()
        })
    });
    Sheet::new("worlds.csv", header(survey, &["plan", "metric", "mean"]), rows)
}

fn failures(survey: &Survey) -> Sheet {
    let rows = survey
        .failed
        .iter()
        .map(|(world, error)| [values(survey, world), row![error.headline()]].concat());
    Sheet::new("failures.csv", header(survey, &["error"]), rows)
}
