//! `respite run --watch`.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::args;
use super::console::{Console, Outcome};
use super::inputs::scenario_files;
use super::run::run_one;
use crate::disk::Disk;
use crate::language::diagnostic::Result;
use crate::model::read::document::Document;
use crate::model::scenario::Scenario;
use crate::study::diff::since_last_run;

const PAUSE: Duration = Duration::from_millis(200);

/// What a scenario's files hold and when they were saved, or why they cannot be read.
///
/// Reading them afresh each time follows any rulebook that an edit brings in.
fn fingerprint(file: &Path) -> (String, Vec<Option<SystemTime>>) {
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
    let (files, several) = scenario_files(&args.scenarios)?;
    args.play.adjustments()?;
    let mut watched: Vec<_> =
        files.iter().map(|file| (file, None, fingerprint(file), None)).collect();
    loop {
        for (file, played, last_seen, last_good) in &mut watched {
            // An editor may save in several writes, so a file must hold still for one pause.
            let now = fingerprint(file);
            if now == std::mem::replace(last_seen, now.clone()) && played.as_ref() != Some(&now) {
                *played = Some(now);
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
        args::Output { open: args.output.open && last_good.is_none(), ..args.output.clone() };
    console.say_json(&run_one(
        &args::Run { output, ..args.clone() },
        file,
        scenario.clone(),
        several,
        console,
    )?)?;
    let Some(old) = last_good.replace(scenario.clone()) else { return Ok(()) };
    let page = console.with_progress(|progress| since_last_run(old, scenario, progress))?;
    console.say("\n").and_then(|()| console.say_page(&page, args.markdown))
}
