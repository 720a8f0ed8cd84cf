//! `respite diff` and `respite check`.

use std::path::Path;

use super::Outcome;
use super::args::{self, BASELINES, Play};
use super::console::Console;
use super::inputs::scenario_files;
use crate::analysis::change::Movement;
use crate::analysis::verdict::Verdict;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::document::Document;
use crate::model::node::Node;
use crate::report::diff::{PICTURES, TABLES};
use crate::report::folder::{Folder, replace_file};
use crate::report::words::counted;
use crate::report::{self, terminal};
use crate::study::check::{self, Check};
use crate::study::diff;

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
                    &Node::of_text(Origin::loose("--rules", rules)),
                    Path::new(""),
                )
            };
            let document = rules.as_ref().map_or_else(|| Ok(old.document.clone()), under)?;
            (old, args.play.adjust(document, console)?)
        }
    };
    let folder =
        args.output.folder(args.new.as_ref().unwrap_or(&args.old), false, &TABLES, &PICTURES)?;
    folder.spare(&args.old)?;
    let diff = console.with_progress(|progress| diff::diff(old, new, progress))?;
    console
        .say_json(&console.deliver(&report::diff::report(&diff)?, folder, &args.output, &TABLES)?)
        .map(|()| Outcome::Done)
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
        let folder = wants_report
            .then(|| args.output.folder(file, several, &TABLES, &PICTURES))
            .transpose()?;
        let check = console.with_progress(|progress| match args.update {
            true => check::accept(scenario, file, &baseline, progress)
                .and_then(|(check, text)| replace_file(&baseline, &text).map(|()| check)),
            false => check::check(scenario, file, &baseline, progress),
        })?;
        let mut report = report::check::report(&check, &baseline, &accepting_command(args, file))?;
        folder.map(|folder| console.write(&report, folder, &args.output)).transpose()?;
        console.say(if printed.is_empty() { "" } else { "\n" })?;
        console.say(&if args.markdown {
            terminal::markdown(&report.page)
        } else {
            terminal::text(&report.page)
        })?;
        warn_of_doubts(&check, file, console);
        report.json["scenario"] = file.to_string_lossy().into();
        printed.push(report.json);
        outcome = outcome.max(if check.passes() { Outcome::Done } else { Outcome::Wanting });
    }
    console.say_json_of_each(printed, several).map(|()| outcome)
}

fn warn_of_doubts(check: &Check, file: &Path, console: &Console) {
    let (unclear, alone) = match check {
        Check::Compared { diff, .. } => (
            diff.changes.count(Movement::Unclear),
            diff.changes.only_old.len() + diff.changes.only_new.len(),
        ),
        _ => (0, 0),
    };
    let doubts = [
        (unclear, "unclear change", "play more runs with `--runs`"),
        (check.intents(Verdict::Unclear), "unclear intent", "play more runs with `--runs`"),
        (
            alone,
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
