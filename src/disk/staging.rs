//! Hidden folders in which files wait until all are written, and the clearing up of those folders.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::transaction::Transaction;
use crate::language::diagnostic::{Error, Result};
use crate::model::read::files::folder_of;

const LOCK: &str = ".respite.lock";
const STAGING: &str = ".respite-";
/// In a staging folder, and locked for as long as its process lives.
const IN_USE: &str = "in use";

/// What must be removed if the write is abandoned.
#[derive(Clone, PartialEq)]
struct Leftovers {
    staging: PathBuf,
    /// The folders made on the way to it, the innermost first.
    made: Vec<PathBuf>,
}

impl Leftovers {
    fn remove(&self) {
        _ = fs::remove_dir_all(&self.staging);
        remove_if_empty(&self.made);
    }
}

/// The disk is changed only while this is held, so an interrupt never finds a change half made.
static UNFINISHED: Mutex<Vec<Leftovers>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<Leftovers>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work` to its end, even if the user interrupts.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = unfinished();
    work()
}

/// Waits for any change that is under way, removes what is unfinished, and ends the process.
pub fn abandon_all(status: i32) -> ! {
    let held = unfinished();
    held.iter().rev().for_each(Leftovers::remove);
    std::process::exit(status)
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display())).help("check the path and the free space, close any of its files that are open, or choose another folder")
}

pub fn missing_folders(path: &Path) -> Vec<PathBuf> {
    let is_missing = |folder: &&Path| !folder.exists() && !folder.as_os_str().is_empty();
    path.ancestors().take_while(is_missing).map(Path::to_owned).collect()
}

pub fn remove_if_empty(folders: &[PathBuf]) {
    folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
}

/// Keeps other processes out of a folder. Its file is there only while it is held.
struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(LOCK);
        let open = || {
            fs::create_dir_all(folder)?;
            File::options().write(true).create(true).truncate(false).open(&path)
        };
        loop {
            // Another command may have just removed the folder, having made it for nothing.
            let file = open().or_else(|_| open())?;
            // A network drive that has no locks can still hold a report.
            _ = file.lock();
            if file.metadata()?.len() == 0 {
                return Ok(Lock { file, path });
            }
            if fs::metadata(&path).is_ok_and(|there| there.len() > 0) {
                return Err(io::Error::other(format!("{LOCK} is in the way")));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A process may be waiting on the deleted file. A length above 0 tells it to open a new one.
        _ = fs::remove_file(&self.path).and_then(|()| self.file.set_len(1));
    }
}

/// A hidden folder, in which files wait to be moved into the folder that holds it.
pub struct Staging {
    leftovers: Leftovers,
    in_use: Option<File>,
}

impl Staging {
    /// Makes `folder` too, if need be.
    pub fn inside(folder: &Path) -> io::Result<Self> {
        let mut held = unfinished();
        let made = missing_folders(folder);
        let make = || {
            let _lock = Lock::take(folder)?;
            remove_abandoned(folder);
            let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(folder)?;
            let in_use = File::create(staging.path().join(IN_USE))?;
            _ = in_use.lock();
            Transaction::new(staging.path()).prepare()?;
            io::Result::Ok((staging.keep(), in_use))
        };
        let (staging, in_use) = make().inspect_err(|_| remove_if_empty(&made))?;
        let leftovers = Leftovers { staging, made };
        held.push(leftovers.clone());
        Ok(Staging { leftovers, in_use: Some(in_use) })
    }

    /// A place for a file that is never moved by a [`Transaction`].
    pub fn path(&self, name: &str) -> PathBuf {
        self.leftovers.staging.join(name)
    }

    pub fn transaction(&self) -> Transaction<'_> {
        Transaction::new(&self.leftovers.staging)
    }

    /// Adds to a file that the transaction will move into the folder.
    pub fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let _held = unfinished();
        let path = self.transaction().incoming(name);
        File::options().create(true).append(true).open(path)?.write_all(bytes)
    }

    /// Does `work` with no interrupt, and with no other command at work in the folder.
    pub fn locked<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let folder = folder_of(&self.leftovers.staging);
        let _held = unfinished();
        let _lock = Lock::take(folder).map_err(|cause| cannot_write(folder, &cause))?;
        remove_abandoned(folder);
        work()
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut held = unfinished();
        drop(self.in_use.take());
        self.leftovers.remove();
        held.retain(|leftovers| *leftovers != self.leftovers);
    }
}

/// Clears up after processes that were killed outright.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGING)
            && File::open(entry.path().join(IN_USE)).is_ok_and(|file| file.try_lock().is_ok())
            && Transaction::new(&entry.path()).recover().is_ok()
        {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}
