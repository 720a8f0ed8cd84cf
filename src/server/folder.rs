//! The one folder whose scenarios, rulebooks and tables the page may read and write.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::disk::Disk;
use crate::disk::whole::{cannot_write, replace_file};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::text::fold;
use crate::model::read::files::{cannot_read, folder_of, read_text, read_yaml};
use crate::workbench::Card;

/// The gallery looks no further for scenarios, so that any folder opens at once.
const MOST_LEVELS: usize = 2;
const MOST_LOOKED_AT: usize = 500;

pub struct Served {
    root: PathBuf,
    /// The scenario that was named, if one was.
    first: Option<String>,
    saving: Mutex<()>,
}

#[derive(Serialize)]
pub struct Listing {
    root: String,
    first: Option<String>,
    scenarios: Vec<Card>,
}

#[derive(Deserialize)]
pub struct Save {
    path: String,
    text: String,
    /// What the page believes is there now. None for a new file.
    was: Option<String>,
}

impl Served {
    pub fn new(path: &Path) -> Result<Self> {
        let whole = path.canonicalize().map_err(|cause| cannot_read(&Disk, path, &cause))?;
        let saving = Mutex::default();
        if whole.is_dir() {
            return Ok(Served { root: whole, first: None, saving });
        }
        let first = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let served = Served { root: folder_of(&whole).into(), first: Some(first.clone()), saving };
        served.resolve(&first).map(|_| served)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path leads once links are followed, if that is a file that the page may touch.
    fn resolve(&self, path: &str) -> Result<PathBuf> {
        let is_allowed = |path: &Path| {
            let end = fold(&path.extension().unwrap_or_default().to_string_lossy());
            let is_open = |step| matches!(step, Component::Normal(it) if !it.to_string_lossy().starts_with('.'));
            ["yaml", "yml", "csv"].contains(&end.as_str()) && path.components().all(is_open)
        };
        let whole = self.root.join(path);
        let there = whole.ancestors().find(|it| it.symlink_metadata().is_ok());
        let real = there.filter(|_| is_allowed(Path::new(path))).and_then(|there| {
            let rest = whole.strip_prefix(there).ok()?.components();
            Some(there.canonicalize().ok()?.components().chain(rest).collect::<PathBuf>())
        });
        let is_inside = |real: &PathBuf| real.strip_prefix(&self.root).is_ok_and(is_allowed);
        real.filter(|real| is_inside(real) && (real.is_file() || !real.exists())).ok_or_else(|| {
            Error::new(format!("{path} is not a .yaml or .csv file inside the folder being served"))
                .help("serve a folder that holds the scenario and all that it names")
        })
    }

    /// None if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<String>> {
        let real = self.resolve(path)?;
        real.exists().then(|| read_text(&Disk, &real, limits::FILE_BYTES)).transpose()
    }

    /// Writes nothing, and gives false, if any file is not as the page last saw it.
    pub fn save(&self, saves: &[Save]) -> Result<bool> {
        let _alone = self.saving.lock();
        for Save { path, text, was } in saves {
            if text.len() > limits::FILE_BYTES {
                return Err(Error::new(format!("{path} would be past the limit for a file")));
            } else if self.read(path)?.is_some_and(|now| Some(&now) != was.as_ref() && now != *text)
            {
                return Ok(false);
            }
        }
        for Save { path, text, .. } in saves {
            let real = self.resolve(path)?;
            let had_mark = fs::read(&real).is_ok_and(|old| old.starts_with("\u{feff}".as_bytes()));
            fs::create_dir_all(folder_of(&real)).map_err(|cause| cannot_write(&real, &cause))?;
            replace_file(&real, &format!("{}{text}", if had_mark { "\u{feff}" } else { "" }))?;
        }
        Ok(true)
    }

    pub fn listing(&self) -> Listing {
        let mut paths = Vec::new();
        self.gather("", MOST_LEVELS, &mut paths);
        paths.sort_by_key(|path| (path.contains('/'), fold(path)));
        let card = |path: &String| {
            let root = read_yaml(&Disk, &self.resolve(path).ok()?, limits::FILE_BYTES);
            Card::of(path, root.as_ref().ok())
        };
        Listing {
            root: self.root.display().to_string(),
            first: self.first.clone(),
            scenarios: paths.iter().take(MOST_LOOKED_AT).filter_map(card).collect(),
        }
    }

    fn gather(&self, prefix: &str, levels: usize, paths: &mut Vec<String>) {
        for entry in fs::read_dir(self.root.join(prefix)).into_iter().flatten().flatten() {
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                (levels > 1).then(|| self.gather(&format!("{path}/"), levels - 1, paths));
            } else if [".yaml", ".yml"].iter().any(|end| fold(&path).ends_with(end)) {
                paths.push(path);
            }
        }
    }
}
