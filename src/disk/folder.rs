//! A report's folder, which is replaced whole or not at all.
//!
//! Files are written to a hidden folder inside it and moved into place at the end. A list of what
//! was written tells the next report what it may replace, and which scenario the folder is for.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::owner::Owner;
use crate::language::diagnostic::{Error, Result};

const LIST: &str = ".respite.json";

/// The hidden folders in use. Files are moved into place only while this is held.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for any report that is being moved into place, removes the rest, and ends the process.
pub fn abandon_all(status: i32) -> ! {
    let held = unfinished();
    held.iter().for_each(|path| _ = fs::remove_dir_all(path));
    std::process::exit(status)
}

#[derive(Default, Serialize, Deserialize)]
struct Written {
    scenario: Option<Owner>,
    files: Vec<String>,
}

pub struct Folder {
    path: PathBuf,
    staging: Option<TempDir>,
    /// The folders made for this report, the innermost first, to remove if it comes to nothing.
    made: Vec<PathBuf>,
    written: Written,
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display())).help("check the path and the free space, close any of its files that are open, or choose another folder")
}

impl Folder {
    /// Fails now if the report could not be written later. `names` are the files that it may hold.
    pub fn prepare(
        path: &Path,
        scenario: Option<&Path>,
        is_default: bool,
        names: &[String],
    ) -> Result<Self> {
        let made = path
            .ancestors()
            .take_while(|folder| !folder.exists() && !folder.as_os_str().is_empty())
            .map(Path::to_owned)
            .collect();
        let mut folder =
            Folder { path: path.to_owned(), staging: None, made, written: Written::default() };
        let staging = fs::create_dir_all(path)
            .and_then(|()| tempfile::Builder::new().prefix(".respite-").tempdir_in(path));
        let staging = staging.map_err(|cause| cannot_write(path, &cause))?;
        unfinished().push(staging.path().to_owned());
        folder.staging = Some(staging);
        let old = folder.old();
        if let Some(other) = old
            .scenario
            .as_ref()
            .zip(scenario)
            .and_then(|(owner, own)| owner.if_not(own, path))
            .filter(|_| is_default)
        {
            let error = Error::new(format!(
                "{} holds the report of another scenario, {}",
                path.display(),
                other.display()
            ));
            return Err(error.help("choose a folder with `--out`, or rename one of the two files"));
        }
        folder.written.scenario = scenario.map(|scenario| Owner::new(scenario, path));
        scenario.map_or(Ok(()), |scenario| folder.spare(scenario))?;
        folder.check_free(names, &old).map(|()| folder)
    }

    /// Fails now if one more file could not be written later.
    pub fn reserve(&self, name: &str) -> Result<()> {
        self.check_free(&[name], &self.old())
    }

    /// Fails if `input` is part of the report that this one would replace.
    pub fn spare(&self, input: &Path) -> Result<()> {
        let real = input.canonicalize().ok();
        if self.old().files.iter().any(|name| self.path.join(name).canonicalize().ok() == real) {
            let error = Error::new(format!(
                "the new report would replace {}, which it is made from",
                input.display()
            ));
            return Err(error.help("choose another folder with `--out`"));
        }
        Ok(())
    }

    fn old(&self) -> Written {
        let mut old: Written = fs::read(self.path.join(LIST))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        old.files.retain(|name| {
            Path::new(name).file_name().is_some_and(|plain| plain == name.as_str())
                && self.path.join(name).is_file()
        });
        old
    }

    fn check_free(&self, names: &[impl AsRef<str>], old: &Written) -> Result<()> {
        let is_foreign = |name: &&str| {
            self.path.join(name).symlink_metadata().is_ok()
                && !old.files.iter().any(|file| file == name)
        };
        names.iter().map(AsRef::as_ref).find(is_foreign).map_or(Ok(()), |name| {
            let error = Error::new(format!(
                "{} is in the way, and Respite did not write it",
                self.path.join(name).display()
            ));
            Err(error.help("move it, or choose another folder with `--out`"))
        })
    }

    fn staged(&self, name: &str) -> PathBuf {
        self.staging.as_ref().map_or(self.path.as_path(), TempDir::path).join(name)
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if !self.written.files.iter().any(|file| file == name) {
            self.written.files.push(name.to_owned());
        }
        let appended = File::options()
            .create(true)
            .append(true)
            .open(self.staged(name))
            .and_then(|mut file| file.write_all(bytes));
        appended.map_err(|cause| cannot_write(&self.path.join(name), &cause))
    }

    pub fn commit(self) -> Result<PathBuf> {
        let old = self.old();
        self.check_free(&self.written.files, &old)?;
        let list = serde_json::to_vec_pretty(&self.written).map_err(io::Error::other);
        list.and_then(|list| fs::write(self.staged(LIST), list))
            .map_err(|cause| cannot_write(&self.path, &cause))?;
        let away = old
            .files
            .iter()
            .map(String::as_str)
            .map(|name| (self.path.join(name), self.staged(&format!("old {name}"))));
        let into_place = self
            .written
            .files
            .iter()
            .map(String::as_str)
            .chain([LIST])
            .map(|name| (self.staged(name), self.path.join(name)));
        let moves: Vec<(PathBuf, PathBuf)> = away.chain(into_place).collect();
        let _held = unfinished();
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(cause) = fs::rename(from, to) {
                moves[..done].iter().rev().for_each(|(from, to)| _ = fs::rename(to, from));
                return Err(cannot_write(
                    &self.path.join(from.file_name().unwrap_or_default()),
                    &cause,
                ));
            }
        }
        Ok(self.path.clone())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some(staging) = self.staging.take() {
            unfinished().retain(|path| path != staging.path());
        }
        self.made.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// Replaces one file whole or not at all.
pub fn replace_file(path: &Path, text: &str) -> Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let _held = unfinished();
    let replace = || {
        fs::create_dir_all(folder)?;
        let staging = tempfile::Builder::new().prefix(".respite-").tempdir_in(folder)?;
        let staged = staging.path().join("new");
        let mut file = File::create(&staged)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(staged, path)
    };
    replace().map_err(|cause| cannot_write(path, &cause))
}
