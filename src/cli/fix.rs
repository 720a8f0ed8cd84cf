//! `respite fix`: asks what each refused spelling meant, and rewrites the files.

use std::io::{self, BufRead};
use std::path::Path;

use serde_json::json;

use super::args;
use super::console::{Console, Outcome};
use super::inputs::files_in;
use crate::answer::words::counted;
use crate::disk::Disk;
use crate::disk::save::save_edited;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::rewrite::Rewrite;
use crate::model::fix::{Fixed, Fixer};
use crate::model::read::archive::is_archive;
use crate::model::read::files::is_table;

pub fn fix(args: &args::Fix, console: &Console) -> Result<Outcome> {
    let paths = map_all(&args.files, |path| files_in(path))?.concat();
    map_all(&paths, |path| check_is_written_by_hand(path))?;
    let mut fixer = Fixer::new(&Disk, args.keep);
    let mut answers = io::stdin().lock().lines().map_while(io::Result::ok).fuse();
    let mut choose =
        |mistake: &Error, rewrites: &[&Rewrite]| ask(mistake, rewrites, &mut answers, console);
    let left: Vec<Error> =
        paths.iter().filter_map(|path| fixer.fix(path, &mut choose).err()).collect();

    let files = &fixer.files.changed;
    if !save_edited(&fixer.files)? {
        return Err(Error::new("a file changed while it was being fixed, so none was written")
            .help("run the command again"));
    }
    for Fixed { file, line, was, now } in &fixer.fixed {
        console.say(&format!("{file}:{line}: `{was}` is now `{now}`\n"))?;
    }
    if left.is_empty() || !files.is_empty() {
        console.say(&match files.len() {
            0 => "Nothing needs fixing.\n".to_owned(),
            count => format!("Changed {}.\n", counted(count, "file")),
        })?;
    }
    console.say_json(&json!({ "fixed": fixer.fixed }))?;
    Ok(left.iter().map(|error| console.fail(error)).max().unwrap_or(Outcome::Done))
}

fn check_is_written_by_hand(path: &Path) -> Result<()> {
    let advice = match path {
        _ if is_archive(path) => "unzip it first",
        _ if is_table(path) => {
            "name the scenario or the rulebook that uses it; a `run.json` needs no fixing"
        }
        _ => return Ok(()),
    };
    Err(Error::new(format!("{} is not a scenario or a rulebook in YAML", path.display()))
        .help(advice))
}

/// None if the user leaves it, or is not there to answer.
fn ask(
    mistake: &Error,
    rewrites: &[&Rewrite],
    answers: &mut impl Iterator<Item = String>,
    console: &Console,
) -> Option<usize> {
    let choices =
        rewrites.iter().zip(1..).map(|(it, number)| format!("  {number}. {}\n", it.advice()));
    console.warn(&format!("{mistake}\n\n{}", choices.collect::<String>().trim_end()));
    loop {
        console.warn(&"Type the number of what you meant, or just Enter to leave it.");
        let answer = answers.next().filter(|answer| !answer.trim().is_empty())?;
        if let Some(number) =
            answer.trim().parse().ok().filter(|it| (1..=rewrites.len()).contains(it))
        {
            return Some(number - 1);
        }
    }
}
