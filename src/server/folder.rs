//! The one folder whose scenarios, rulebooks and tables the page may read and write.

use std::collections::VecDeque;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::disk::Disk;
use crate::disk::save::replace_files;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::limits;
use crate::language::text::fold;
use crate::model::read::archive;
use crate::model::read::files::{
    cannot_read, folder_of, is_table, is_yaml, most_bytes, read_bytes, read_yaml,
};
use crate::workbench::{Card, Content};

/// The gallery looks no further for scenarios, so that any folder opens at once.
const MOST_ENTRIES: usize = 20_000;
const MOST_SCENARIOS: usize = 500;

pub struct ServedFolder {
    root: PathBuf,
    /// The scenario that was named, if one was.
    first: Option<String>,
    saving: Mutex<()>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    root: String,
    first: Option<String>,
    scenarios: Vec<Card>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Save {
    path: String,
    text: Content,
    /// What the page believes is there now. None for a new file.
    was: Option<Content>,
}

impl ServedFolder {
    pub fn new(path: &Path) -> Result<Self> {
        let whole = path.canonicalize().map_err(|cause| cannot_read(&Disk, path, &cause))?;
        let saving = Mutex::default();
        if whole.is_dir() {
            return Ok(ServedFolder { root: whole, first: None, saving });
        }
        let first = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let served =
            ServedFolder { root: folder_of(&whole).into(), first: Some(first.clone()), saving };
        served.resolve(&first).map(|_| served)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path leads once links are followed, if that is a file that the page may touch.
    fn resolve(&self, path: &str) -> Result<PathBuf> {
        let is_allowed = |path: &Path| {
            let is_visible = |step| matches!(step, Component::Normal(it) if !it.to_string_lossy().starts_with('.'));
            let is_known = is_yaml(path) || is_table(path) || archive::is_archive(path);
            is_known && path.components().all(is_visible)
        };
        let whole = self.root.join(path);
        let there = whole.ancestors().find(|it| it.symlink_metadata().is_ok());
        let real = there.filter(|_| is_allowed(Path::new(path))).and_then(|there| {
            let rest = whole.strip_prefix(there).ok()?.components();
            Some(there.canonicalize().ok()?.components().chain(rest).collect::<PathBuf>())
        });
        let is_inside = |real: &PathBuf| real.strip_prefix(&self.root).is_ok_and(is_allowed);
        real.filter(|real| is_inside(real) && (real.is_file() || !real.exists())).ok_or_else(|| {
            Error::new(format!(
                "{path} is not a scenario, rulebook or table inside the folder being served"
            ))
            .help("serve a folder that holds the scenario and all that it names")
        })
    }

    /// None if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<Content>> {
        let real = self.resolve(path)?;
        real.exists().then(|| read_bytes(&Disk, &real, most_bytes(&real)).map(Content)).transpose()
    }

    /// Writes nothing, and gives false, if any file is not as the page last saw it.
    pub fn save(&self, saves: &[Save]) -> Result<bool> {
        let _guard = self.saving.lock();
        let files = map_all(saves, |Save { path, text, .. }| {
            if text.0.len() > most_bytes(Path::new(path)) {
                return Err(Error::new(format!("{path} would be past the limit for a file")));
            }
            Ok((self.resolve(path)?, text.0.as_slice()))
        })?;
        // Windows and macOS take names that differ only in letter case for one file.
        let mut names = FxHashMap::default();
        for ((real, _), save) in files.iter().zip(saves) {
            if let Some(other) = names.insert(fold(&real.to_string_lossy()), &save.path) {
                return Err(Error::new(format!("{other} and {} would be one file", save.path))
                    .help("remove one of them from this work"));
            }
        }
        replace_files(&files, || {
            let now = map_all(saves, |save| self.read(&save.path))?;
            let is_known = |(now, save): (&Option<Content>, &Save)| {
                now.as_ref().is_none_or(|it| *it == save.text) || *now == save.was
            };
            Ok(now.iter().zip(saves).all(is_known))
        })
    }

    pub fn listing(&self) -> Listing {
        let card = |path: &String| {
            let root = read_yaml(&Disk, &self.resolve(path).ok()?, limits::FILE_BYTES);
            Card::of(path, root.as_ref().ok())
        };
        Listing {
            root: self.root.display().to_string(),
            first: self.first.clone(),
            scenarios: self.yaml_files().iter().take(MOST_SCENARIOS).filter_map(card).collect(),
        }
    }

    /// Searches subfolders too, breadth first.
    fn yaml_files(&self) -> Vec<String> {
        let (mut found, mut folders) = (Vec::new(), VecDeque::from([String::new()]));
        let mut entries_left = MOST_ENTRIES;
        while let Some(folder) = folders.pop_front().filter(|_| entries_left > 0) {
            let entries = fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten();
            for entry in entries.take(entries_left) {
                entries_left -= 1;
                let name = entry.file_name().to_string_lossy().into_owned();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.extend((!name.starts_with('.')).then(|| format!("{folder}{name}/")));
                } else if is_yaml(Path::new(&name)) {
                    found.push(format!("{folder}{name}"));
                }
            }
        }
        found.sort_by_cached_key(|path| (path.matches('/').count(), fold(path)));
        found
    }
}
