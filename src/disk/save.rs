//! Writes the user's own files: all of them or none, each with its permissions and attributes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::staging::{Staging, cannot_write, missing_folders, remove_if_empty, uninterrupted};
use super::transaction::duplicate;
use crate::language::diagnostic::{Error, Result};
use crate::model::edit::Edited;
use crate::model::read::files::folder_of;

const BACKUP: &str = "backup";
const REPLACEMENT: &str = "replacement";

pub fn replace_file(path: &Path, text: &str) -> Result<()> {
    replace_files(&[(path.into(), text.as_bytes())], || Ok(true)).map(drop)
}

/// Writes nothing, and gives false, if a file is no longer as it was when it was read.
pub fn save_edited(Edited { changed, .. }: &Edited) -> Result<bool> {
    let files: Vec<_> = changed.iter().map(|(path, [_, new])| (path.into(), &new[..])).collect();
    let is_as_read = |path, old: &[u8]| fs::read(path).is_ok_and(|it| it == old);
    replace_files(&files, || Ok(changed.iter().all(|(path, [old, _])| is_as_read(path, old))))
}

/// Asks `may_replace` at the last moment. If it says no, writes nothing and gives false.
pub fn replace_files(
    files: &[(PathBuf, &[u8])],
    may_replace: impl FnOnce() -> Result<bool>,
) -> Result<bool> {
    let mut staged = Vec::new();
    let outcome = files
        .iter()
        .try_for_each(|(path, bytes)| stage(path, bytes).map(|file| staged.push(file)))
        .and_then(|()| uninterrupted(|| Ok(may_replace()? && move_all(&staged).map(|()| true)?)));
    // In reverse, so that a new folder is empty by the time that its maker tries to remove it.
    staged.into_iter().rev().for_each(drop);
    outcome
}

struct Staged {
    /// With symbolic links followed, so that a link stays a link.
    path: PathBuf,
    staging: Staging,
}

fn stage(named: &Path, bytes: &[u8]) -> Result<Staged> {
    let path = named.canonicalize().unwrap_or_else(|_| Path::new(".").join(named));
    if path.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err(Error::new(format!("{} is read-only, so nothing was saved", named.display()))
            .help("unlock it, and save again"));
    }
    let write = || {
        let staging = Staging::inside(folder_of(&path))?;
        let replacement = staging.path(REPLACEMENT);
        if path.exists() {
            // A rename needs only the folder to be writable, so check that the file is too.
            File::options().write(true).open(&path)?;
            duplicate(&path, &staging.path(BACKUP))?;
            copy_with_attributes(&path, &replacement)?;
        }
        uninterrupted(|| {
            let mut file = File::create(replacement)?;
            file.write_all(bytes)?;
            file.sync_all()
        })?;
        io::Result::Ok(staging)
    };
    let staging = write().map_err(|cause| cannot_write(named, &cause))?;
    Ok(Staged { path, staging })
}

/// `fs::copy` carries the permissions everywhere, and the attributes on macOS and Windows.
fn copy_with_attributes(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        // The system refuses what this user may not set, such as another owner.
        let old = from.metadata()?;
        _ = chown(to, None, Some(old.gid()));
        _ = chown(to, Some(old.uid()), None);
        for name in xattr::list(from).into_iter().flatten() {
            _ = xattr::get(from, &name)
                .map(|value| xattr::set(to, &name, &value.unwrap_or_default()));
        }
    }
    Ok(())
}

fn move_all(staged: &[Staged]) -> Result<()> {
    for (done, Staged { path, staging }) in staged.iter().enumerate() {
        if let Err(cause) = fs::rename(staging.path(REPLACEMENT), path) {
            staged[..done].iter().for_each(Staged::roll_back);
            return Err(cannot_write(path, &cause));
        }
    }
    Ok(())
}

impl Staged {
    fn roll_back(&self) {
        _ = match self.staging.path(BACKUP) {
            backup if backup.exists() => fs::rename(backup, &self.path),
            _ => fs::remove_file(&self.path),
        };
    }
}

/// Writes every file or none, and never over another.
pub fn create_files(files: &[(PathBuf, String)]) -> Result<()> {
    uninterrupted(|| {
        let (mut created, mut made) = (Vec::new(), Vec::new());
        let outcome = files.iter().try_for_each(|(path, text)| {
            made.splice(..0, missing_folders(folder_of(path)));
            let written = fs::create_dir_all(folder_of(path))
                .and_then(|()| File::create_new(path))
                .inspect(|_| created.push(path))
                .and_then(|mut file| file.write_all(text.as_bytes()));
            written.map_err(|cause| cannot_write(path, &cause))
        });
        outcome.inspect_err(|_| {
            created.iter().for_each(|path| _ = fs::remove_file(path));
            remove_if_empty(&made);
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_moved_in_takes_back_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "sub/new", "blocked"].map(|it| folder.path().join(it));
        fs::write(&old, "before").unwrap();
        let files = [&old, &new, &blocked].map(|path| (path.clone(), "after".as_bytes()));
        assert!(replace_files(&files, || Ok(fs::create_dir(&blocked).is_ok())).is_err());
        assert_eq!(fs::read_to_string(old).unwrap(), "before");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
