//! `respite run --watch`: polls a scenario's files, and runs it again when they change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::args;
use super::console::{Console, Outcome};
use super::inputs::scenario_files;
use super::run::run_one;
use crate::disk::Disk;
use crate::language::diagnostic::{Error, Result};
use crate::model::read::document::Document;
use crate::model::scenario::Scenario;
use crate::study::diff::changes_since;

const PAUSE: Duration = Duration::from_millis(200);

/// What a scenario's files hold and when they were saved, or why they cannot be read.
type Fingerprint = (String, Vec<Option<SystemTime>>);

#[derive(Default)]
struct Watched {
    last_seen: Option<Fingerprint>,
    played: Option<Fingerprint>,
    last_good: Option<Arc<Scenario>>,
}

/// Reading the files afresh each time follows any rulebook that an edit brings in.
fn fingerprint(file: &Path) -> Fingerprint {
    let saved = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    match Document::open(&Disk, file) {
        Ok(document) => (
            format!("{:?}", document.standalone()),
            document.files.iter().map(|path| saved(path)).collect(),
        ),
        Err(error) => (error.to_string(), vec![saved(file)]),
    }
}

pub fn watch(args: &args::Run, console: &Console) -> Result<Outcome> {
    let (mut files, several) = scenario_files(&args.scenarios)?;
    args.play.adjustments()?;
    let (mut watched, mut complaint) = (BTreeMap::<PathBuf, Watched>::new(), None);
    loop {
        // A folder may have gained or lost a scenario. An error in listing it is shown once.
        let listed = scenario_files(&args.scenarios);
        let told = std::mem::replace(&mut complaint, listed.as_ref().err().map(Error::to_string));
        match listed {
            Ok((now, _)) => files = now,
            Err(error) if told != complaint => _ = console.fail(&error),
            Err(_) => {}
        }
        for file in &files {
            let Watched { last_seen, played, last_good } = watched.entry(file.clone()).or_default();
            // An editor may save in several writes, so a file must hold still for one pause.
            let now = Some(fingerprint(file));
            if now == std::mem::replace(last_seen, now.clone()) && *played != now {
                *played = now;
                if let Err(error) = rerun(args, file, several, last_good, console) {
                    console.fail(&error);
                }
                console.say(&format!(
                    "\nWatching {} and its rulebooks. Press Ctrl-C to stop.\n\n",
                    file.display()
                ))?;
            }
        }
        std::thread::sleep(PAUSE);
    }
}

fn rerun(
    args: &args::Run,
    file: &Path,
    several: bool,
    last_good: &mut Option<Arc<Scenario>>,
    console: &Console,
) -> Result<()> {
    let scenario = args.play.load(file, console)?;
    let output =
        args::ReportFlags { open: args.output.open && last_good.is_none(), ..args.output.clone() };
    let args = &args::Run { output, ..args.clone() };
    console.say_json(&run_one(args, file, scenario.clone(), several, console)?)?;
    let Some(old) = last_good.replace(scenario.clone()) else { return Ok(()) };
    let page = console
        .with_progress(|progress| changes_since("Since the last run", old, scenario, progress))?;
    console.say("\n").and_then(|()| console.say_page(&page, args.markdown))
}
