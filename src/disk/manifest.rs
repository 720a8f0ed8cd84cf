//! The hidden list of what Respite wrote in a folder, and for which command.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::owner::Owner;
use crate::model::read::files::stem;

pub const MANIFEST_FILE: &str = ".respite.json";

/// Version 0.1.0 listed one report and not its command, but named one of the files after it.
const UNNAMED_COMMANDS: [&str; 6] = ["run", "diff", "sweep", "tune", "sensitivity", "roll"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub scenario: Option<Owner>,
    files: Vec<String>,
    /// For each file, the command that wrote it.
    #[serde(default)]
    written_by: BTreeMap<String, String>,
}

impl Manifest {
    /// Leaves out what is no longer there.
    pub fn of(folder: &Path) -> Self {
        let stored = fs::read(folder.join(MANIFEST_FILE)).unwrap_or_default();
        let Manifest { scenario, files, written_by } =
            serde_json::from_slice(&stored).unwrap_or_default();
        let mut stems = files.iter().map(|name| stem(Path::new(name)));
        let unnamed = stems.find(|it| UNNAMED_COMMANDS.contains(&it.as_str()));
        let unnamed = unnamed.as_deref().unwrap_or(UNNAMED_COMMANDS[0]);
        let mut manifest = Manifest { scenario, ..Manifest::default() };
        for name in &files {
            let command = written_by.get(name).map_or(unnamed, String::as_str);
            if is_plain(name) && is_plain(command) && folder.join(name).is_file() {
                manifest.add(name, command);
            }
        }
        manifest
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    pub fn writer_of(&self, name: &str) -> Option<&str> {
        self.written_by.get(name).map(String::as_str)
    }

    pub fn add(&mut self, name: &str, command: &str) {
        if self.written_by.insert(name.into(), command.into()).is_none() {
            self.files.push(name.into());
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.written_by.remove(name);
        self.files.retain(|file| file != name);
    }

    pub fn text(&self) -> String {
        format!("{:#}", json!(self))
    }
}

/// Whether a name stays inside its folder.
fn is_plain(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}
