//! `respite diff` and `respite check`: compare a scenario with another, or with its stored results.

use std::path::{Path, PathBuf};

use super::args::{self, BASELINES, PlayFlags};
use super::console::{Console, Outcome};
use super::inputs::{quoted, scenario_files};
use crate::answer::Answer;
use crate::answer::words::counted;
use crate::disk::save::replace_file;
use crate::disk::staging::{Staging, cannot_write};
use crate::disk::{Disk, baselines};
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::model::read::node::Node;
use crate::study::check::{self, Facts, Places};
use crate::study::diff;
use crate::study::optimize::SearchFlags;

pub fn diff(args: &args::Diff, console: &Console) -> Result<Outcome> {
    if !args.optimize && args.search != SearchFlags::default() {
        return Err(Error::new("these flags are for a search, and none was asked for")
            .help("add `--optimize`"));
    }
    let search = args.optimize.then(|| args.search.request());
    let (old, new) = match (&args.new, &args.rules) {
        (Some(new), _) => (args.play.load(&args.old, console)?, args.play.load(new, console)?),
        (None, None) if args.play.set.is_empty() => {
            return Err(Error::new("there is nothing to compare with")
                .help("give a second scenario, `--set PATH=VALUE` or `--rules FILE`"));
        }
        (None, rules) => {
            let old =
                PlayFlags { set: Vec::new(), ..args.play.clone() }.load(&args.old, console)?;
            let under = |rules: &String| {
                let rules = Node::of_text(Origin::loose("--rules", rules));
                old.document.clone().with_rules(&Disk, &rules, Path::new(""))
            };
            let document = rules.as_ref().map_or_else(|| Ok(old.document.clone()), under)?;
            (old, args.play.adjust(document, console)?)
        }
    };
    let folder =
        args.output.folder(args.new.as_ref().unwrap_or(&args.old), false, &diff::PRODUCTS)?;
    let folder = folder.with_room_for(if new.parties.is_empty() { &old } else { &new })?;
    folder.check_not_replaced(&args.old)?;
    let answer =
        console.with_progress(|progress| diff::diff(old, new, search.as_ref(), progress))?;
    console.say_json(&console.deliver(answer, folder, &args.output)?).map(|()| Outcome::Done)
}

/// A scenario that cannot be checked takes its place in the summary, and the rest go on.
pub fn check(args: &args::Check, console: &Console) -> Result<Outcome> {
    let (files, several) = scenario_files(&args.scenarios)?;
    args.play.adjustments()?;
    // Trying the folder now means that a bad one fails before any simulation.
    let tried = args.update.then(|| Staging::inside(&args.baselines)).transpose();
    drop(tried.map_err(|cause| cannot_write(&args.baselines, &cause))?);
    let (mut outcome, mut printed) = (Outcome::Done, Vec::new());
    for file in &files {
        let answer = check_one(args, file, several, console).unwrap_or_else(|error| {
            outcome = console.fail(&error);
            check::unchecked(&error, places(args, file))
        });
        console.say(if printed.is_empty() { "" } else { "\n" })?;
        console.say_page(&answer.page, args.markdown)?;
        warn_of_doubts(&answer.facts, file, console);
        outcome =
            outcome.max(if answer.facts.passed { Outcome::Done } else { Outcome::DesignFault });
        printed.push(answer);
    }
    let used: Vec<PathBuf> = files.iter().map(|file| baseline_of(args, file)).collect();
    for (baseline, scenario) in baselines::orphans(&args.baselines, &used) {
        let (baseline, scenario) = (baseline.display(), scenario.display());
        let news = format!("{baseline} has no scenario: {scenario} is gone");
        if args.markdown {
            console.say("\n")?;
            console.say_page(&check::orphaned(&news), true)?;
        }
        let advice = "delete the baseline or, if the scenario was renamed, give it the same name";
        console.advise(news, advice);
    }
    console.say_json_of_each(&printed, several).map(|()| outcome)
}

fn baseline_of(args: &args::Check, file: &Path) -> PathBuf {
    args.baselines.join(file.file_name().unwrap_or_default())
}

fn places(args: &args::Check, file: &Path) -> Places {
    Places {
        scenario: file.to_string_lossy().into(),
        baseline: baseline_of(args, file).to_string_lossy().into(),
        accepting: accepting_command(args, file),
    }
}

fn check_one(
    args: &args::Check,
    file: &Path,
    several: bool,
    console: &Console,
) -> Result<Answer<Facts>> {
    let scenario = args.play.load(file, console)?;
    let (baseline, places) = (baseline_of(args, file), places(args, file));
    let wants_report = args.output.out.is_some() || args.output.open;
    let folder = || args.output.folder(file, several, &check::PRODUCTS)?.with_room_for(&scenario);
    let folder = wants_report.then(folder).transpose()?;
    let answer = console.with_progress(|progress| {
        if !args.update {
            return check::check(&scenario, baselines::read(&baseline, file)?, places, progress);
        }
        let source = baselines::claim(&baseline, file)?;
        let (answer, text) = check::accept(&scenario, &source, places, progress)?;
        replace_file(&baseline, &text).map(|()| answer)
    })?;
    folder.map(|folder| console.write(&answer, folder, &args.output)).transpose()?;
    Ok(answer)
}

fn warn_of_doubts(facts: &Facts, file: &Path, console: &Console) {
    let doubts = [
        (facts.unclear_changes, "unclear change", "play more runs with `--runs`"),
        (facts.unclear_intents, "unclear intent", "play more runs with `--runs`"),
        (
            facts.uncompared_figures,
            "uncompared figure",
            "plans, members or metrics were added or removed: accept that with `--update`",
        ),
    ];
    for (count, what, advice) in doubts.into_iter().filter(|(count, ..)| *count > 0) {
        console.advise(format!("{} has {}", file.display(), counted(count, what)), advice);
    }
}

fn accepting_command(args: &args::Check, file: &Path) -> String {
    let baselines =
        Some(args.baselines.to_string_lossy().into_owned()).filter(|folder| folder != BASELINES);
    let sets = args.play.set.iter().map(|set| ("--set", Some(set)));
    let flags = [
        ("--baselines", baselines.as_ref()),
        ("--days", args.play.days.as_ref()),
        ("--cycles", args.play.cycles.as_ref()),
    ]
    .into_iter()
    .chain(sets);
    let flags: String =
        flags.filter_map(|(flag, value)| Some(format!(" {flag} {}", quoted(value?)))).collect();
    format!("respite check {} --update{flags}", quoted(&file.to_string_lossy()))
}
