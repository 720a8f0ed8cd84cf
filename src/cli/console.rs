//! Results to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::ReportFlags;
use super::progress;
use crate::answer::Answer;
use crate::answer::page::Page;
use crate::disk::folder::{Folder, LATEST_PAGE};
use crate::disk::report;
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;
use crate::report::{json, markdown, terminal};
use crate::study::play::Progress;

const STOPPED: &str = "The work was stopped, and no report was written. This much was settled:";

/// How a command ended. The worst of several is the one that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Done = 0,
    /// The command worked, and found a fault in the game.
    DesignFault = 1,
    Failed = 2,
}

#[derive(Clone, Copy)]
pub struct Console {
    pub json: bool,
    pub quiet: bool,
}

impl Console {
    /// A closed pipe, as `head` leaves, is not an error.
    pub fn print(&self, text: &str) -> Result<()> {
        let mut out = io::stdout().lock();
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write the results: {cause}")))
            }
            _ => Ok(()),
        }
    }

    /// Prints words, unless JSON or silence was asked for.
    pub fn say(&self, text: &str) -> Result<()> {
        if self.json || self.quiet { Ok(()) } else { self.print(&harmless(text)) }
    }

    pub fn say_json(&self, value: &impl Serialize) -> Result<()> {
        if !self.json {
            return Ok(());
        }
        let text = json(value)?;
        // JSON may hold these characters bare, but a terminal would obey them.
        let escape = |c: char| {
            if harmless(&c.to_string()).starts_with(c) {
                c.to_string()
            } else {
                format!("\\u{:04x}", u32::from(c))
            }
        };
        self.print(&(text.chars().map(escape).collect::<String>() + "\n"))
    }

    /// One object for one scenario, and a list for several.
    pub fn say_json_of_each(
        &self,
        values: &[impl Serialize],
        asked_for_several: bool,
    ) -> Result<()> {
        match values {
            [only] if !asked_for_several => self.say_json(only),
            all => self.say_json(&all),
        }
    }

    pub fn say_page(&self, page: &Page, as_markdown: bool) -> Result<()> {
        self.say(&if as_markdown { markdown::text(page) } else { terminal::text(page) })
    }

    pub fn warn(&self, warning: &impl Display) {
        _ = writeln!(io::stderr(), "{}\n", harmless(&warning.to_string()));
    }

    /// Warns of something that has no place in a file.
    pub fn advise(&self, news: impl Into<String>, advice: &str) {
        self.warn(&Error::new(news).help(advice).into_warning());
    }

    pub fn fail(&self, error: &Error) -> Outcome {
        _ = writeln!(io::stderr(), "{error}");
        Outcome::Failed
    }

    /// Runs long work under a progress bar, which shows only on a terminal and after a moment.
    pub fn with_progress<T>(&self, work: impl FnOnce(&dyn Progress) -> T) -> T {
        progress::follow(self.quiet, work)
    }

    /// Prints what was settled by work that the user has stopped.
    pub fn say_stopped(&self, settled: &str) {
        let text = format!("{STOPPED}\n\n{settled}");
        if self.json && !self.quiet {
            _ = io::stderr().write_all(harmless(&text).as_bytes());
        } else {
            _ = self.say(&text);
        }
    }

    /// Writes a report, opens it if asked to, and gives the path to start reading at.
    pub fn write<F>(
        &self,
        answer: &Answer<F>,
        folder: Folder,
        output: &ReportFlags,
    ) -> Result<PathBuf> {
        let path = report::write(answer, folder, output.pictures())?;
        let entry = if output.no_charts { path } else { path.join(LATEST_PAGE) };
        if output.open {
            self.open(&entry);
        }
        Ok(entry)
    }

    pub fn open(&self, page: impl AsRef<std::ffi::OsStr>) {
        if let Err(cause) = open::that_detached(page) {
            self.advise(format!("cannot open a browser: {cause}"), "open it by hand");
        }
    }

    /// Writes a report and prints its summary. Gives what `--json` prints.
    pub fn deliver<F>(
        &self,
        answer: Answer<F>,
        folder: Folder,
        output: &ReportFlags,
    ) -> Result<Delivered<F>> {
        let path = self.write(&answer, folder, output)?;
        self.say(&format!("{}Report: {}\n", terminal::text(&answer.page), path.display()))?;
        Ok(Delivered::new(answer, &path))
    }
}

/// An answer, and where its report is.
#[derive(Serialize)]
pub struct Delivered<Facts> {
    #[serde(flatten)]
    pub answer: Answer<Facts>,
    report: String,
}

impl<Facts> Delivered<Facts> {
    pub fn new(mut answer: Answer<Facts>, report: &Path) -> Self {
        // Frees the long sheets, which are on disk by now, since many answers may be held at once.
        let parties = answer.parties.iter_mut().map(|own| &mut own.answer.sheets);
        parties.chain([&mut answer.sheets]).for_each(|all| all.retain(|it| it.key.is_some()));
        Delivered { answer, report: report.to_string_lossy().into() }
    }
}
