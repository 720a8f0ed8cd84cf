//! The commands that look closely and write no report: `trace`, `lint` and `rules`.

use crate::model::read::shipped::BUILT_IN;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::args;
use super::console::{Console, Outcome};
use super::inputs::files_in;
use crate::answer::page::{Page, Table};
use crate::answer::words::counted;
use crate::disk::Disk;
use crate::language::diagnostic::{Error, MOST_SHOWN, Result, map_all};
use crate::language::origin::Origin;
use crate::language::text::{fold, hint, listing};
use crate::language::{count, limits};
use crate::model::game::ids::PlanId;
use crate::model::read::document::{Dialect, Document, is_rulebook};
use crate::model::read::files::read_yaml;
use crate::model::scenario::{Adjustments, Scenario};
use crate::study::lint::{self, Findings};
use crate::study::trace;
use crate::{report, study};

pub fn trace(args: &args::Trace, console: &Console) -> Result<Outcome> {
    let scenario = args.play.load(&args.scenario, console)?;
    let [plan] = &scenario.plans.raw[..] else {
        let names: Vec<String> =
            scenario.plans.iter().map(|plan| format!("`{}`", plan.name.written())).collect();
        return Err(Error::new("a trace follows one plan")
            .help(format!("name it with `--plan`: the plans are {}", listing(&names))));
    };
    if args.program {
        return console.print(&crate::engine::dump(plan)?).map(|()| Outcome::Done);
    }
    let trajectory = match (&args.run, &args.pick) {
        (Some(run), _) => count::runs(&Origin::loose("--run", run))? - 1,
        (_, Some(pick)) => console.with_progress(|progress| {
            trace::find(&scenario, PlanId(0), &Origin::loose("--pick", pick), progress)
        })?,
        (None, None) => 0,
    };
    let (log, failure) = trace::trace(plan, scenario.seed, trajectory)?;
    if console.json { console.say_json(&log) } else { console.say(&report::log::text(&log)) }?;
    failure.map_or(Ok(Outcome::Done), Err)
}

#[derive(Serialize)]
struct Linted {
    file: String,
    #[serde(flatten)]
    findings: Findings,
}

pub fn lint(args: &args::Lint, console: &Console) -> Result<Outcome> {
    let files = map_all(&args.files, |path| files_in(path))?.concat();
    let (mut outcome, mut printed) = (Outcome::Done, Vec::new());
    for file in &files {
        let findings = match lint_file(file, args.play.adjustments()?, console) {
            Ok(findings) => findings,
            Err(error) => {
                outcome = console.fail(&error);
                continue;
            }
        };
        let Findings { mistakes, remarks } = &findings;
        mistakes
            .iter()
            .take(2 * MOST_SHOWN)
            .try_for_each(|mistake| console.say(&format!("{mistake}\n\n")))?;
        remarks.iter().take(MOST_SHOWN).try_for_each(|remark| {
            console.say(&format!("{}\n\n", remark.to_string().replacen("warning", "note", 1)))
        })?;
        console.say(&format!(
            "{}: {}, {}\n",
            file.display(),
            counted(mistakes.len(), "warning"),
            counted(remarks.len(), "note")
        ))?;
        outcome = outcome.max(if mistakes.is_empty() { Outcome::Done } else { Outcome::Wanting });
        printed.push(Linted { file: file.to_string_lossy().into(), findings });
    }
    console.say_json(&printed).map(|()| outcome)
}

fn lint_file(file: &Path, adjustments: Adjustments, console: &Console) -> Result<Findings> {
    let name = file.to_string_lossy();
    let is_built_in = BUILT_IN.iter().any(|(known, _)| *known == fold(&name));
    let is_a_rulebook = is_built_in
        || read_yaml(&Disk, file, limits::FILE_BYTES).is_ok_and(|root| is_rulebook(&root));
    if is_a_rulebook {
        return lint::read(&rulebook(&name, adjustments)?);
    }
    let scenario = Arc::new(Scenario::new(Document::open(&Disk, file)?, adjustments)?);
    console.with_progress(|progress| lint::play(scenario, progress))
}

pub fn rulebook(name: &str, adjustments: Adjustments) -> Result<Scenario> {
    Scenario::new(
        Document::of_rulebook(Dialect::Current, &Disk, &Origin::loose("the command", name))?,
        adjustments,
    )
}

pub fn rules(args: &args::Rules, console: &Console) -> Result<Outcome> {
    let page = match &args.name {
        None => {
            let rows = map_all(BUILT_IN, |(name, _)| {
                Ok(vec![
                    (*name).into(),
                    rulebook(name, Adjustments::default())?.game.title.as_str().into(),
                ])
            })?;
            let mut page = Page { basis: "`respite rules NAME` describes one, and `respite new --rules NAME` starts a scenario for it.".into(), ..Page::default() };
            page.add_brief("Built-in rulebooks", [Table::new(["name", "models"], rows).into()]);
            page
        }
        Some(name) if args.source => {
            let unknown = || {
                Error::new(format!("`{name}` is not a built-in rulebook"))
                    .help(hint(name, BUILT_IN.iter().map(|(name, _)| *name)))
            };
            let (_, text) =
                BUILT_IN.iter().find(|(known, _)| *known == fold(name)).ok_or_else(unknown)?;
            return console.print(text).map(|()| Outcome::Done);
        }
        Some(name) => study::rulebook::page(name, &rulebook(name, Adjustments::default())?.game),
    };
    console.say_page(&page, args.markdown)?;
    console.say_json(&page.tables_as_json()).map(|()| Outcome::Done)
}
