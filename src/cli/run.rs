//! `respite run`: compares the plans of each scenario, and writes its report.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::args;
use super::console::{Console, Delivered, Outcome};
use super::inputs::scenario_files;
use crate::answer::Answer;
use crate::disk::folder::Folder;
use crate::language::count;
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::model::scenario::Scenario;
use crate::report::csv;
use crate::study::parties;
use crate::study::run::{self, PRODUCTS, Question, Run, TRAJECTORIES_FILE};

pub fn run(args: &args::Run, console: &Console) -> Result<Outcome> {
    let (files, several) = scenario_files(&args.scenarios)?;
    let scenarios = map_all(&files, |file| args.play.load(file, console))?;
    map_all(&scenarios, |scenario| map_all(scenario.each_party()?, |it| question(args, &it)))?;
    map_all(files.iter().zip(&scenarios).skip(1), |(file, scenario)| {
        args.output.folder(file, several, &PRODUCTS)?.with_room_for(scenario)
    })?;
    let mut printed = Vec::new();
    for (file, scenario) in files.iter().zip(scenarios) {
        console.say(if printed.is_empty() { "" } else { "\n" })?;
        printed.push(run_one(args, file, scenario, several, console)?);
    }
    console.say_json_of_each(&printed, several).map(|()| Outcome::Done)
}

fn question(args: &args::Run, scenario: &Scenario) -> Result<Question> {
    Ok(Question { is_brief: args.output.no_charts, ..args.terms.read(scenario)? })
}

pub fn run_one(
    args: &args::Run,
    file: &Path,
    scenario: Arc<Scenario>,
    several: bool,
    console: &Console,
) -> Result<Delivered<Value>> {
    let rows = args.trajectories.as_ref();
    let rows =
        rows.map(|count| count::runs(&Origin::loose("--trajectories", count))).transpose()?;
    let mut folder = args.output.folder(file, several, &PRODUCTS)?.with_room_for(&scenario)?;
    let answer = parties::for_each(&scenario, |party| {
        let folder = match party.party_name().filter(|_| !scenario.parties.is_empty()) {
            Some(name) => folder.of_party(name)?,
            None => &mut folder,
        };
        play(args, party, rows, folder, console)
    })?;
    if !args.markdown {
        return console.deliver(answer, folder, &args.output);
    }
    let path = console.write(&answer, folder, &args.output)?;
    console.say_page(&answer.page, true).map(|()| Delivered::new(answer, &path))
}

/// Also writes so many `rows` of trajectories, which are too many to keep in the answer.
fn play(
    args: &args::Run,
    scenario: &Arc<Scenario>,
    rows: Option<u64>,
    folder: &mut Folder,
    console: &Console,
) -> Result<Answer<Value>> {
    let question = question(args, scenario)?;
    if let Some(condition) = &question.condition {
        let subset = console.with_progress(|it| run::subset(scenario, condition, &question, it));
        return subset.map(Answer::erased);
    }
    rows.map_or(Ok(()), |_| folder.reserve(TRAJECTORIES_FILE))?;
    let asks_to_sample = args.play.runs.is_some() || args.play.seed.is_some() || rows.is_some();
    let played = if args.terms.is_exact {
        Run::exact(scenario.clone())
    } else if scenario.document.was_solved && !asks_to_sample {
        let note = "this file is the record of an exact run: give `--runs` to sample it";
        Run::exact(scenario.clone()).map_err(|error| error.note(note))
    } else {
        console.with_progress(|progress| Run::sampled(scenario.clone(), progress))
    }?;
    let mut is_first = true;
    rows.map_or(Ok(()), |count| {
        run::trajectories(scenario, count, |sheet| {
            folder.add(sheet.file, &csv::bytes(sheet, std::mem::take(&mut is_first))?)
        })
    })?;
    run::answer(&played, &question).map(Answer::erased)
}
