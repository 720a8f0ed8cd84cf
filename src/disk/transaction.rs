//! Replaces several files of one folder in one instant, so that even a killed process leaves all
//! of the old files or all of the new.
//!
//! A rename moves only one file. So each name first becomes a symbolic link, through the link
//! `current`, to its old file. One rename turns `current` to the new files, which then take the
//! links' places. Where there are no symbolic links, as on Windows, the files are replaced one by
//! one. Either way, the next command in the folder finishes what a killed one began.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::files::Disk;
use crate::model::read::files::{Files, folder_of};

// What a staging folder holds.
const OLD: &str = "old";
const NEW: &str = "new";
const CURRENT: &str = "current";
const UNDER_WAY: &str = "under way";
const SCRATCH: &str = "scratch";

/// `OLD` or `NEW`.
type Side = &'static str;

/// One atomic step. Each changes the visible folder by at most one rename or removal.
#[derive(Clone, Copy)]
enum Move<'a> {
    BackUp(&'a str),
    Begin,
    Link(&'a str),
    TurnTo(Side),
    Install(&'a str, Side),
    End,
}

/// The name of the file that could not be replaced, and why.
pub type Failure = (String, io::Error);

pub struct Transaction<'a> {
    staging: &'a Path,
}

impl<'a> Transaction<'a> {
    pub fn new(staging: &'a Path) -> Self {
        Transaction { staging }
    }

    pub fn prepare(&self) -> io::Result<()> {
        [OLD, NEW].into_iter().try_for_each(|side| fs::create_dir(self.staging.join(side)))
    }

    /// Where a new file waits.
    pub fn incoming(&self, name: &str) -> PathBuf {
        self.staging.join(NEW).join(name)
    }

    /// Moves the new files in and removes the `outgoing`. On a failure, puts all back.
    pub fn run(&self, outgoing: &[&str]) -> Result<(), Failure> {
        let mut names = self.names_on(NEW);
        names.extend(outgoing.iter().map(|name| name.to_string()));
        let has_links = self.make(Move::TurnTo(OLD)).is_ok();
        let moves = moves(&names, has_links);
        for (done, &next) in moves.iter().enumerate() {
            if let Err(cause) = self.make(next) {
                self.roll_back(&moves[..done]);
                let name = match next {
                    Move::BackUp(name) | Move::Link(name) | Move::Install(name, _) => name,
                    Move::Begin | Move::TurnTo(_) | Move::End => "",
                };
                return Err((name.into(), cause));
            }
        }
        Ok(())
    }

    /// Finishes the work of a killed process, and spares any file that the user has made since.
    pub fn recover(&self) -> io::Result<()> {
        if !self.staging.join(UNDER_WAY).exists() {
            return Ok(());
        }
        let current = fs::read_link(self.staging.join(CURRENT)).ok();
        let side = if current.as_deref() == Some(Path::new(OLD)) { OLD } else { NEW };
        let old = self.names_on(OLD);
        for name in old.union(&self.names_on(NEW)) {
            let is_ours = match current {
                Some(_) => fs::read_link(self.destination(name))
                    .is_ok_and(|to| to == self.link_target(name)),
                None => old.contains(name) || !self.destination(name).exists(),
            };
            if is_ours {
                self.make(Move::Install(name, side))?;
            }
        }
        self.make(Move::End)
    }

    fn roll_back(&self, done: &[Move]) {
        for undone in done.iter().rev() {
            _ = match *undone {
                Move::Link(name) | Move::Install(name, _) => self.make(Move::Install(name, OLD)),
                Move::TurnTo(_) => self.make(Move::TurnTo(OLD)),
                Move::Begin => self.make(Move::End),
                Move::BackUp(_) | Move::End => Ok(()),
            };
        }
    }

    fn make(&self, next: Move) -> io::Result<()> {
        let inside = |name: &str| self.staging.join(name);
        let scratch = inside(SCRATCH);
        remove_if_there(&scratch)?;
        match next {
            Move::BackUp(name) if !self.destination(name).exists() => Ok(()),
            Move::BackUp(name) => duplicate(&self.destination(name), &inside(OLD).join(name)),
            Move::Begin => fs::write(inside(UNDER_WAY), ""),
            Move::Link(name) => {
                symlink(self.link_target(name), &scratch)?;
                fs::rename(scratch, self.destination(name))
            }
            Move::TurnTo(side) => {
                symlink(Path::new(side), &scratch)?;
                fs::rename(scratch, inside(CURRENT))
            }
            Move::Install(name, side) if inside(side).join(name).exists() => {
                duplicate(&inside(side).join(name), &scratch)?;
                fs::rename(scratch, self.destination(name))
            }
            Move::Install(name, _) => remove_if_there(&self.destination(name)),
            Move::End => fs::remove_file(inside(UNDER_WAY)),
        }
    }

    fn destination(&self, name: &str) -> PathBuf {
        folder_of(self.staging).join(name)
    }

    /// What a file's link points to: its copy on whichever side is current.
    fn link_target(&self, name: &str) -> PathBuf {
        Path::new(self.staging.file_name().unwrap_or_default()).join(CURRENT).join(name)
    }

    fn names_on(&self, side: Side) -> BTreeSet<String> {
        Disk.names_in(&self.staging.join(side)).into_iter().collect()
    }
}

fn moves(names: &BTreeSet<String>, has_links: bool) -> Vec<Move<'_>> {
    let names = || names.iter().map(String::as_str);
    let turn = names().map(Move::Link).chain([Move::TurnTo(NEW)]).filter(|_| has_links);
    let install = names().map(|name| Move::Install(name, NEW));
    names()
        .map(Move::BackUp)
        .chain([Move::Begin])
        .chain(turn)
        .chain(install)
        .chain([Move::End])
        .collect()
}

/// A second name for a file or, on a drive that has no hard links, a copy.
pub fn duplicate(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from.canonicalize()?, to).or_else(|_| fs::copy(from, to).map(drop))
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(not(unix))]
fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 4] = ["added", "both", "both too", "dropped"];
    const BEFORE: [Option<&str>; 4] = [None, Some(OLD), Some(OLD), Some(OLD)];
    const AFTER: [Option<&str>; 4] = [Some(NEW), Some(NEW), Some(NEW), None];

    fn holds(folder: &Path, texts: [Option<&str>; 4]) -> bool {
        let read = |name| fs::read_to_string(folder.join(name)).ok();
        NAMES.into_iter().zip(texts).all(|(name, text)| read(name).as_deref() == text)
    }

    /// Calls `check` after each number of moves, on a fresh folder.
    fn at_every_stop(has_links: bool, check: impl Fn(&Path, &Transaction, &[Move])) {
        let names = NAMES.map(String::from).into();
        let moves = moves(&names, has_links);
        for stop in 0..moves.len() {
            let folder = tempfile::tempdir().unwrap();
            let staging = folder.path().join(".staging");
            fs::create_dir(&staging).unwrap();
            let transaction = Transaction::new(&staging);
            transaction.prepare().unwrap();
            NAMES[1..]
                .iter()
                .for_each(|name| fs::write(transaction.destination(name), OLD).unwrap());
            NAMES[..3].iter().for_each(|name| fs::write(transaction.incoming(name), NEW).unwrap());
            has_links.then(|| transaction.make(Move::TurnTo(OLD)).unwrap());
            moves[..stop].iter().for_each(|&next| transaction.make(next).unwrap());
            check(folder.path(), &transaction, &moves[..stop]);
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_kill_at_any_moment_leaves_all_the_old_files_or_all_the_new() {
        at_every_stop(true, |folder, _, _| assert!(holds(folder, BEFORE) || holds(folder, AFTER)));
    }

    #[test]
    fn the_next_command_leaves_one_whole_set_of_plain_files() {
        for has_links in [cfg!(unix), false] {
            at_every_stop(has_links, |folder, transaction, _| {
                transaction.recover().unwrap();
                fs::remove_dir_all(transaction.staging).unwrap();
                assert!(holds(folder, BEFORE) || holds(folder, AFTER));
                assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
            });
        }
    }

    #[test]
    fn a_failure_at_any_moment_puts_the_old_files_back() {
        for has_links in [cfg!(unix), false] {
            at_every_stop(has_links, |folder, transaction, done| {
                transaction.roll_back(done);
                fs::remove_dir_all(transaction.staging).unwrap();
                assert!(holds(folder, BEFORE));
            });
        }
    }
}
