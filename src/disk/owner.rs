//! Which scenario a report or a baseline is for.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The scenario's path from the folder of what it owns, so that the two can move together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Owner(pub String);

fn real(path: &Path) -> PathBuf {
    Path::new(".")
        .join(path)
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

impl Owner {
    pub fn new(scenario: &Path, folder: &Path) -> Self {
        let (scenario, folder) = (real(scenario), real(folder));
        let shared =
            scenario.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
        let steps = folder
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir)
            .chain(scenario.components().skip(shared));
        Owner(steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    /// The owner's path, unless it is `scenario`. A missing owner is taken to be `scenario`, moved.
    pub fn other_than(&self, scenario: &Path, folder: &Path) -> Option<PathBuf> {
        folder.join(&self.0).canonicalize().ok().filter(|owner| *owner != real(scenario))
    }
}
