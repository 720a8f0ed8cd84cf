//! Runs any [`Study`] from the terminal: loads its scenario, writes its report and prints it.

use std::cell::Cell;
use std::path::Path;

use serde::Serialize;

use super::args::{ReportFlags, StudyArgs};
use super::console::{Console, Outcome};
use crate::answer::{Answer, Products};
use crate::disk::Disk;
use crate::disk::save::save_edited;
use crate::language::diagnostic::{Result, Warning};
use crate::model::scenario::Scenario;
use crate::model::write_back;
use crate::study::play::Progress;
use crate::study::{FrontEnd, Study, parties};

pub fn ask(args: &StudyArgs<impl Study + clap::Args>, console: &Console) -> Result<Outcome> {
    let StudyArgs { scenario, question, play, output } = args;
    let (file, scenario) = (scenario, &play.load(scenario, console)?);
    let terminal = Terminal { console, file, scenario, output, outcome: Cell::new(Outcome::Done) };
    parties::ask(question, scenario.clone(), &terminal)?;
    Ok(terminal.outcome.get())
}

struct Terminal<'a> {
    console: &'a Console,
    file: &'a Path,
    scenario: &'a Scenario,
    output: &'a ReportFlags,
    outcome: Cell<Outcome>,
}

impl FrontEnd for Terminal<'_> {
    fn warn(&self, warnings: &[Warning]) {
        warnings.iter().for_each(|warning| self.console.warn(warning));
    }

    fn deliver<Facts: Serialize>(
        &self,
        products: &Products,
        work: impl FnOnce(&dyn Progress) -> Result<Answer<Facts>>,
    ) -> Result<()> {
        // The folder comes first, so that a bad one fails before any simulation.
        let folder =
            self.output.folder(self.file, false, products)?.with_room_for(self.scenario)?;
        let answer = self.console.with_progress(work)?;
        self.console.say_json(&self.console.deliver(answer, folder, self.output)?)
    }

    fn check_writable(&self, scenario: &Scenario) -> Result<()> {
        write_back::check_writable(&Disk, scenario).map(drop)
    }

    fn write_values(
        &self,
        scenario: &Scenario,
        values: &[(String, String)],
    ) -> Result<Vec<String>> {
        let (files, sentences) = write_back::write_back(&Disk, scenario, values)?;
        save_edited(&files)?.then_some(sentences).ok_or_else(write_back::changed_meanwhile)
    }

    fn note_unmet_intents(&self) {
        self.outcome.set(Outcome::DesignFault);
    }
}
