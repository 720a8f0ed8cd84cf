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
        Owner::between(&real(scenario), &real(folder))
    }

    fn between(scenario: &Path, folder: &Path) -> Self {
        let shared =
            scenario.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
        // No steps lead from one of Windows' drives to another.
        if shared == 0 {
            return Owner(scenario.to_string_lossy().into());
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_owner_is_found_from_its_folder_even_on_another_drive() {
        let owner =
            |scenario: &str, folder: &str| Owner::between(scenario.as_ref(), folder.as_ref()).0;
        assert_eq!(owner("/games/inn.yaml", "/games/reports/inn"), "../../inn.yaml");
        assert_eq!(owner("D:/games/inn.yaml", "C:/reports"), "D:/games/inn.yaml");
    }
}
