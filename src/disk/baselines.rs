//! Finds the stored results that `respite check` compares with, and makes sure whose they are.

use std::path::{Path, PathBuf};

use super::files::Disk;
use super::owner::Owner;
use crate::language::diagnostic::{Error, Result};
use crate::model::baseline::{self, Baseline};
use crate::model::read::files::{Files, folder_of, without_detours};

/// None if there is no file at `path`.
pub fn read(path: &Path, scenario: &Path) -> Result<Option<Baseline>> {
    let baseline = path.exists().then(|| Baseline::read(&Disk, path)).transpose()?;
    baseline.iter().try_for_each(|it| refuse_if_foreign(&it.source, path, scenario))?;
    Ok(baseline)
}

/// Gives the `source` of a new baseline, unless it would replace what is not this scenario's.
pub fn claim(path: &Path, scenario: &Path) -> Result<String> {
    if path.exists() {
        refuse_if_foreign(&baseline::source(&Disk, path)?, path, scenario)?;
    }
    Ok(Owner::new(scenario, folder_of(path)).0)
}

/// Each baseline in `folder` whose scenario is gone, with that scenario's path. Skips the `used`.
pub fn orphans(folder: &Path, used: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
    let mut paths: Vec<PathBuf> = Disk.names_in(folder).iter().map(|it| folder.join(it)).collect();
    paths.retain(|path| path.is_file() && !used.contains(path));
    paths.sort();
    let orphan = |path: PathBuf| {
        let scenario = folder.join(baseline::source(&Disk, &path).ok()?);
        (!scenario.exists()).then(|| (path, without_detours(&scenario)))
    };
    paths.into_iter().filter_map(orphan).collect()
}

fn refuse_if_foreign(source: &str, path: &Path, scenario: &Path) -> Result<()> {
    Owner(source.into()).other_than(scenario, folder_of(path)).map_or(Ok(()), |other| {
        let message =
            format!("{} is the baseline of another scenario, {}", path.display(), other.display());
        let advice =
            "rename one of the two, or keep this one's baseline elsewhere with `--baselines`";
        Err(Error::new(message).help(advice))
    })
}
