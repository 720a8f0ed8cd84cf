//! The commands that print a close look at the rules: `trace`, `roll`, `lint` and `rules`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::args;
use super::console::{Console, Outcome};
use super::inputs::{files_in, reads_as};
use crate::answer::page::Page;
use crate::answer::words::counted;
use crate::disk::Disk;
use crate::disk::folder::Folder;
use crate::language::diagnostic::{Error, MOST_SHOWN, Result, map_all};
use crate::language::origin::Origin;
use crate::language::text::listing;
use crate::model::game::ids::PlanId;
use crate::model::read::archive::is_archive;
use crate::model::read::document::{Dialect, Document, is_rulebook, is_scenario};
use crate::model::read::shipped::{BUILT_IN, built_in};
use crate::model::scenario::{Adjustments, Scenario};
use crate::study::lint::{self, Findings};
use crate::study::roll;
use crate::{report, study};

pub fn trace(args: &args::Trace, console: &Console) -> Result<Outcome> {
    let whole = args.play.load(&args.scenario, console)?;
    let scenario = whole.parties.first().unwrap_or(&whole).clone();
    if let Some(name) = scenario.party_name().filter(|_| whole.parties.len() > 1) {
        console.advise(format!("this traces the first party, `{name}`"), "pick one with `--party`");
    }
    let [plan] = &scenario.plans.raw[..] else {
        let names: Vec<String> =
            scenario.plans.iter().map(|plan| format!("`{}`", plan.name.written())).collect();
        return Err(Error::new("a trace follows one plan")
            .help(format!("name it with `--plan`: the plans are {}", listing(&names))));
    };
    if args.program {
        return console.print(&crate::engine::dump(plan)?).map(|()| Outcome::Done);
    }
    let (log, failure) =
        console.with_progress(|progress| args.question.trace(&scenario, PlanId(0), progress))?;
    if console.json { console.say_json(&log) } else { console.say(&report::log::text(&log)) }?;
    failure.map_or(Ok(Outcome::Done), Err)
}

pub fn roll(args: &args::Roll, console: &Console) -> Result<Outcome> {
    let adjustments =
        args::PlayFlags { set: args.set.clone(), ..Default::default() }.adjustments()?;
    let scenario = match &args.rules {
        Some(name) => rulebook(name, adjustments)?,
        None => Scenario::new(Document::empty(), adjustments)?,
    };
    // A roll writes no report unless one is asked for.
    let out = args.output.out.clone().or_else(|| args.output.open.then(|| "reports/roll".into()));
    let claim = args.output.pictures().files(&roll::PRODUCTS);
    let folder = out.map(|out| Folder::prepare(&out, None, false, &claim)).transpose()?;
    let mut answer =
        roll::roll(&scenario, &args.expressions, |all| all.iter().for_each(|it| console.warn(it)))?;
    console.say(&report::terminal::text(&answer.page))?;
    answer.page.title = args.expressions.join(", ");
    if let Some(folder) = folder {
        let path = console.write(&answer, folder, &args.output)?;
        console.say(&format!("Report: {}\n", path.display()))?;
    }
    console.say_json(&answer).map(|()| Outcome::Done)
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
        let Findings { mistakes, remarks, .. } = &findings;
        for mistake in mistakes.iter().take(2 * MOST_SHOWN) {
            console.say(&format!("{mistake}\n\n"))?;
        }
        for remark in remarks.iter().take(MOST_SHOWN) {
            console.say(&format!("{}\n\n", remark.to_string().replacen("warning", "note", 1)))?;
        }
        console.say(&format!(
            "{}: {}, {}\n",
            file.display(),
            counted(mistakes.len(), "warning"),
            counted(remarks.len(), "note")
        ))?;
        outcome =
            outcome.max(if mistakes.is_empty() { Outcome::Done } else { Outcome::DesignFault });
        printed.push(Linted { file: file.to_string_lossy().into(), findings });
    }
    console.say_json(&printed).map(|()| outcome)
}

fn lint_file(file: &Path, adjustments: Adjustments, console: &Console) -> Result<Findings> {
    let name = file.to_string_lossy();
    if built_in(&name).is_ok() || reads_as(file, is_rulebook) {
        return lint::read(&rulebook(&name, adjustments)?);
    }
    let scenario = Arc::new(Scenario::new(Document::open(&Disk, file)?, adjustments)?);
    console.with_progress(|progress| lint::play(scenario, progress))
}

fn rulebook(name: &str, adjustments: Adjustments) -> Result<Scenario> {
    let name = Origin::loose("the command", name);
    Scenario::new(Document::of_rulebook(Dialect::Current, &Disk, &name)?, adjustments)
}

pub fn rules(args: &args::Rules, console: &Console) -> Result<Outcome> {
    let page = match &args.name {
        None => {
            let rows = map_all(BUILT_IN, |(name, _)| {
                let game = rulebook(name, Adjustments::default())?.game;
                Ok([name.to_string(), game.title.clone()])
            })?;
            let basis = "`respite rules NAME` describes one, \
                and `respite new --rules NAME` starts a scenario for it.";
            let mut page = Page { basis: basis.into(), ..Page::default() };
            page.add_table("Built-in rulebooks", ["name", "models"], rows);
            page
        }
        Some(name) if args.source => {
            return console.print(built_in(name)?.1).map(|()| Outcome::Done);
        }
        Some(name) => {
            let is_a_scenario = built_in(name).is_err() && reads_as(name.as_ref(), is_scenario);
            let scenario = match is_a_scenario || is_archive(name.as_ref()) {
                true => {
                    Scenario::new(Document::open(&Disk, name.as_ref())?, Adjustments::default())?
                }
                false => rulebook(name, Adjustments::default())?,
            };
            match args.book {
                true => study::book::page(&scenario),
                false => study::rulebook::page(name, &scenario.game),
            }
        }
    };
    match args.html {
        true => console.say(&report::html::render(&page, &BTreeMap::new(), &[], &[])?)?,
        false => console.say_page(&page, args.markdown || args.book)?,
    }
    console.say_json(&page.tables_as_json()).map(|()| Outcome::Done)
}
