//! `respite diff` and `respite check`.

use std::path::Path;

use super::args::{self, BASELINES, Play};
use super::console::{Console, Outcome};
use super::inputs::scenario_files;
use crate::answer::words::counted;
use crate::disk::folder::{Folder, replace_file};
use crate::disk::{Disk, baselines};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::read::document::Document;
use crate::model::read::node::Node;
use crate::study::check::{self, Facts, Places};
use crate::study::diff::{self, PRODUCTS};

pub fn diff(args: &args::Diff, console: &Console) -> Result<Outcome> {
    let (old, new) = match (&args.new, &args.rules) {
        (Some(new), _) => (args.play.load(&args.old, console)?, args.play.load(new, console)?),
        (None, None) if args.play.set.is_empty() => {
            return Err(Error::new("there is nothing to compare with")
                .help("give a second scenario, `--set PATH=VALUE` or `--rules FILE`"));
        }
        (None, rules) => {
            let old = Play { set: Vec::new(), ..args.play.clone() }.load(&args.old, console)?;
            let under = |rules: &String| {
                Document::with_rules(
                    old.document.clone(),
                    &Disk,
                    &Node::of_text(Origin::loose("--rules", rules)),
                    Path::new(""),
                )
            };
            let document = rules.as_ref().map_or_else(|| Ok(old.document.clone()), under)?;
            (old, args.play.adjust(document, console)?)
        }
    };
    let folder = args.output.folder(args.new.as_ref().unwrap_or(&args.old), false, &PRODUCTS)?;
    folder.spare(&args.old)?;
    let answer = console.with_progress(|progress| diff::diff(old, new, progress))?;
    console.say_json(&console.deliver(answer, folder, &args.output)?).map(|()| Outcome::Done)
}

pub fn check(args: &args::Check, console: &Console) -> Result<Outcome> {
    let (files, several) = scenario_files(&args.scenarios)?;
    let scenarios = map_all(&files, |file| args.play.load(file, console))?;
    // Trying the folder now means that a bad one fails before any simulation.
    let _baselines =
        args.update.then(|| Folder::prepare(&args.baselines, None, false, &[])).transpose()?;
    let (mut outcome, mut printed) = (Outcome::Done, Vec::new());
    for (file, scenario) in files.iter().zip(&scenarios) {
        let baseline = args.baselines.join(file.file_name().unwrap_or_default());
        let wants_report = args.output.out.is_some() || args.output.open;
        let folder =
            wants_report.then(|| args.output.folder(file, several, &PRODUCTS)).transpose()?;
        let places = Places {
            scenario: file.to_string_lossy().into(),
            baseline: baseline.to_string_lossy().into(),
            accepting: accepting_command(args, file),
        };
        let answer = console.with_progress(|progress| {
            if !args.update {
                return check::check(scenario, baselines::read(&baseline, file)?, places, progress);
            }
            let source = baselines::claim(&baseline, file)?;
            let (answer, text) = check::accept(scenario, &source, places, progress)?;
            replace_file(&baseline, &text).map(|()| answer)
        })?;
        folder.map(|folder| console.write(&answer, folder, &args.output)).transpose()?;
        console.say(if printed.is_empty() { "" } else { "\n" })?;
        console.say_page(&answer.page, args.markdown)?;
        warn_of_doubts(&answer.facts, file, console);
        outcome = outcome.max(if answer.facts.passed { Outcome::Done } else { Outcome::Wanting });
        printed.push(answer);
    }
    console.say_json_of_each(&printed, several).map(|()| outcome)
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
        console.warn(
            &Error::new(format!("{} has {}", file.display(), counted(count, what)))
                .help(advice)
                .into_warning(),
        );
    }
}

fn accepting_command(args: &args::Check, file: &Path) -> String {
    let quoted = |text: &str| {
        if text.chars().all(|c| c.is_alphanumeric() || "./-_=".contains(c)) {
            text.to_owned()
        } else {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
    };
    let baselines =
        Some(args.baselines.to_string_lossy().into_owned()).filter(|folder| folder != BASELINES);
    let sets = args.play.set.iter().map(|set| ("--set", Some(set)));
    let flags = [("--baselines", baselines.as_ref()), ("--days", args.play.days.as_ref())]
        .into_iter()
        .chain(sets);
    let flags: String =
        flags.filter_map(|(flag, value)| Some(format!(" {flag} {}", quoted(value?)))).collect();
    format!("respite check {} --update{flags}", quoted(&file.to_string_lossy()))
}
