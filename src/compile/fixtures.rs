//! Scenarios and programs from text, for tests.

use std::path::Path;

use super::program::Program;
use super::{Detail, compile};
use crate::language::diagnostic::Result;
use crate::model::game::plan::Plan;
use crate::model::read::document::{Dialect, Document};
use crate::model::read::files::Files;
use crate::model::read::yaml;
use crate::model::scenario::{Adjustments, Scenario};

struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> std::io::Result<Box<dyn std::io::Read + '_>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }
}

/// Reads `text` as if it lay among the shipped scenarios.
fn document(text: &str) -> Result<Document> {
    Document::new(&Disk, yaml::parse("test", text)?, "test", Path::new("scenarios"))
}

pub fn scenario(text: &str) -> Result<Scenario> {
    Scenario::new(document(text)?, Adjustments::default())
}

pub fn plans_in(dialect: Dialect, text: &str) -> Result<Vec<Plan>> {
    Ok(Scenario::new(Document { dialect, ..document(text)? }, Adjustments::default())?.plans.into())
}

pub fn plans(text: &str) -> Result<Vec<Plan>> {
    plans_in(Dialect::Current, text)
}

pub fn first_plan(text: &str) -> Plan {
    plans(text).unwrap().remove(0)
}

/// The program that reads every column.
pub fn program(plan: &Plan, detail: Detail) -> Program {
    compile(plan, &plan.game.all_columns(), detail).unwrap()
}
