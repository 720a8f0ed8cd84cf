//! The commands that look closely and write no report: `trace`, `lint` and `rules`.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::console::Console;
use super::inputs::files_in;
use super::{Outcome, args};
use crate::analysis::results::Cell;
use crate::language::diagnostic::{Error, MOST_SHOWN, Result, Warning, map_all};
use crate::language::intent::Subjects;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::{fold, hint, listing};
use crate::language::{count, limits};
use crate::model::document::{BUILT_IN, Document, is_rulebook, read_yaml};
use crate::model::scenario::{Adjustments, Scenario};
use crate::report::page::{Page, Table};
use crate::report::words::counted;
use crate::report::{self, terminal};
use crate::study::lint::{self, Findings};
use crate::study::trace::{self, Pick};

pub fn trace(args: &args::Trace, console: &Console) -> Result<Outcome> {
    let scenario = args.play.load(&args.scenario, console)?;
    let [plan] = &scenario.plans[..] else {
        let names: Vec<String> =
            scenario.plans.iter().map(|plan| format!("`{}`", plan.name.written())).collect();
        return Err(Error::new("a trace follows one plan")
            .help(format!("name it with `--plan`: the plans are {}", listing(&names))));
    };
    let trajectory = match (&args.run, &args.pick) {
        (Some(run), _) => count::runs(&Origin::loose("--run", run))? - 1,
        (_, Some(pick)) => {
            let (column, pick) = read_pick(&scenario, &Origin::loose("--pick", pick))?;
            console.with_progress(|progress| {
                trace::find(&scenario, Cell { plan: 0, column }, pick, progress)
            })?
        }
        (None, None) => 0,
    };
    let trace = trace::trace(plan, scenario.seed, trajectory)?;
    if console.json {
        console.say_json(&report::trace::json(&trace))
    } else {
        console.say(&report::trace::text(&trace))
    }?;
    trace.ending.map(|_| Outcome::Done)
}

/// `metric` or `metric[member]`.
pub fn read_column(scenario: &Scenario, text: &Origin) -> Result<usize> {
    let of_member =
        text.split_once("[").and_then(|(metric, rest)| Some((metric, rest.split_once("]")?.0)));
    let (metric, member) = of_member
        .map_or((text.trimmed(), None), |(metric, member)| (metric, Some(Word::new(member))));
    scenario.column(&Word::new(metric), member.as_ref())
}

fn read_pick(scenario: &Scenario, text: &Origin) -> Result<(usize, Pick)> {
    let picks = [("min", Pick::Min), ("median", Pick::Median), ("max", Pick::Max)];
    let (metric, which) = text.split_once("=").ok_or_else(|| {
        text.error("--pick takes a metric, `=` and which run")
            .help("write it like `--pick days=max`")
    })?;
    let (_, pick) =
        picks.into_iter().find(|(name, _)| *name == fold(which.text())).ok_or_else(|| {
            which
                .error(format!("`{}` is not a run to pick", which.text()))
                .help(hint(which.text(), picks.map(|(name, _)| name)))
        })?;
    Ok((read_column(scenario, &metric)?, pick))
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
        let listed = |all: &[Warning]| {
            all.iter()
                .take(2 * MOST_SHOWN)
                .map(|it| json!({ "message": it.message(), "text": it.to_string() }))
                .collect::<Value>()
        };
        printed.extend(console.json.then(|| json!({ "file": file.to_string_lossy(), "warnings": listed(mistakes), "notes": listed(remarks) })));
        outcome = outcome.max(if mistakes.is_empty() { Outcome::Done } else { Outcome::Wanting });
    }
    console.say_json(&printed.into()).map(|()| outcome)
}

fn lint_file(file: &Path, adjustments: Adjustments, console: &Console) -> Result<Findings> {
    let name = file.to_string_lossy();
    let is_built_in = BUILT_IN.iter().any(|(known, _)| *known == fold(&name));
    match (!is_built_in)
        .then(|| read_yaml(file, limits::FILE_BYTES))
        .transpose()?
        .filter(|root| !is_rulebook(root))
    {
        Some(root) => {
            let scenario = Arc::new(Scenario::new(Document::of_file(root, file)?, adjustments)?);
            console.with_progress(|progress| lint::play(scenario, progress))
        }
        None => lint::read(&rulebook(&name, adjustments)?),
    }
}

pub fn rulebook(name: &str, adjustments: Adjustments) -> Result<Scenario> {
    Scenario::new(Document::of_rulebook(&Origin::loose("the command", name))?, adjustments)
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
        Some(name) => report::rulebook::page(name, &rulebook(name, Adjustments::default())?.game),
    };
    console.say(&if args.markdown { terminal::markdown(&page) } else { terminal::text(&page) })?;
    console.say_json(&page.tables_as_json()).map(|()| Outcome::Done)
}
