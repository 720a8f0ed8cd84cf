//! Results to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::Value;

use super::Outcome;
use super::args::{Common, Output};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::harmless;
use crate::report::folder::Folder;
use crate::report::{PAGE_FILE, Report, csv, terminal};
use crate::study::play::Progress;

pub struct Console {
    pub json: bool,
    quiet: bool,
}

impl Console {
    pub fn new(common: &Common) -> Self {
        Console { json: common.json, quiet: common.quiet }
    }

    /// A reader that has gone away, as `head` does, is no failure.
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

    pub fn say_json(&self, value: &Value) -> Result<()> {
        // JSON may hold these characters bare, but a terminal would obey them.
        let escape = |c: char| {
            if harmless(&c.to_string()).starts_with(c) {
                c.to_string()
            } else {
                format!("\\u{:04x}", u32::from(c))
            }
        };
        if self.json {
            self.print(&format!("{value:#}\n").chars().map(escape).collect::<String>())
        } else {
            Ok(())
        }
    }

    /// One object for one scenario, and a list for several.
    pub fn say_json_of_each(&self, mut values: Vec<Value>, asked_for_several: bool) -> Result<()> {
        if asked_for_several {
            self.say_json(&values.into())
        } else {
            values.pop().map_or(Ok(()), |value| self.say_json(&value))
        }
    }

    pub fn warn(&self, warning: &impl Display) {
        _ = writeln!(io::stderr(), "{}\n", harmless(&warning.to_string()));
    }

    pub fn fail(&self, error: &Error) -> Outcome {
        _ = writeln!(io::stderr(), "{error}");
        Outcome::Failed
    }

    /// Runs long work under a progress bar, which shows only on a terminal and after a moment.
    pub fn with_progress<T>(&self, work: impl FnOnce(&dyn Progress) -> T) -> T {
        let style = ProgressStyle::with_template("{bar:40} {percent}%, about {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = Bar {
            bar: ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden())
                .with_style(style),
            is_waiting: AtomicBool::new(!self.quiet),
        };
        let result = work(&bar);
        bar.bar.finish_and_clear();
        result
    }

    /// Writes a report, opens it if asked to, and gives the path to start reading at.
    pub fn write(&self, report: &Report, folder: Folder, output: &Output) -> Result<PathBuf> {
        let path = report.write(folder, !output.no_charts)?;
        let entry = if output.no_charts { path } else { path.join(PAGE_FILE) };
        if let Some(Err(cause)) = output.open.then(|| open::that_detached(&entry)) {
            self.warn(
                &Error::new(format!("cannot open a browser: {cause}"))
                    .help("open the report by hand")
                    .into_warning(),
            );
        }
        Ok(entry)
    }

    /// Writes a report and prints its brief. Gives what `--json` prints, with the named tables.
    pub fn deliver(
        &self,
        report: &Report,
        folder: Folder,
        output: &Output,
        tables: &[&str],
    ) -> Result<Value> {
        let path = self.write(report, folder, output)?;
        self.say(&format!("{}Report: {}\n", terminal::text(&report.page), path.display()))?;
        let mut json = report.json.clone();
        for (name, frame) in
            report.frames.iter().filter(|(name, _)| self.json && tables.contains(name))
        {
            json[name.trim_end_matches(".csv")] = csv::json(frame);
        }
        json["report"] = path.to_string_lossy().into();
        Ok(json)
    }
}

struct Bar {
    bar: ProgressBar,
    is_waiting: AtomicBool,
}

impl Progress for Bar {
    fn expect(&self, trajectories: u64) {
        self.bar.inc_length(trajectories);
    }

    fn advance(&self, trajectories: u64) {
        self.bar.inc(trajectories);
        if self.is_waiting.load(Ordering::Relaxed)
            && self.bar.elapsed() > Duration::from_millis(400)
        {
            self.is_waiting.store(false, Ordering::Relaxed);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
