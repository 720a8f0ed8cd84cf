//! `respite run`.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::console::Console;
use super::inputs::scenario_files;
use super::{Outcome, args};
use crate::language::count;
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::model::scenario::Scenario;
use crate::report::run::{PICTURES, TABLES, TRAJECTORIES_FILE, report, stream_trajectories};
use crate::study;

pub fn run(args: &args::Run, console: &Console) -> Result<Outcome> {
    let (files, several) = scenario_files(&args.scenarios)?;
    let scenarios = map_all(&files, |file| args.play.load(file, console))?;
    map_all(files.iter().skip(1), |file| args.output.folder(file, several, &TABLES, &PICTURES))?;
    let mut printed = Vec::new();
    for (file, scenario) in files.iter().zip(scenarios) {
        console.say(if printed.is_empty() { "" } else { "\n" })?;
        printed.push(run_one(args, file, scenario, several, console)?);
    }
    console.say_json_of_each(printed, several).map(|()| Outcome::Done)
}

pub fn run_one(
    args: &args::Run,
    file: &Path,
    scenario: Arc<Scenario>,
    several: bool,
    console: &Console,
) -> Result<Value> {
    let rows = args
        .trajectories
        .as_ref()
        .map(|count| count::runs(&Origin::loose("--trajectories", count)))
        .transpose()?;
    let tables: Vec<&str> = TABLES.into_iter().chain(rows.map(|_| TRAJECTORIES_FILE)).collect();
    let mut folder = args.output.folder(file, several, &tables, &PICTURES)?;
    let run = if args.exact {
        study::run::exact(scenario)
    } else {
        console.with_progress(|progress| study::run::sampled(scenario, progress))
    }?;
    rows.map_or(Ok(()), |count| stream_trajectories(&run.standing.results, count, &mut folder))?;
    console.deliver(
        &report(&run, !args.output.no_charts)?,
        folder,
        &args.output,
        &["summary.csv", "effectiveness.csv"],
    )
}
