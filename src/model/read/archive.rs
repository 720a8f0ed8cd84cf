//! A scenario with its rulebooks and tables in one zip file, as the page downloads it.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::files::{Files, extension, folder_of, is_table, is_yaml, portable};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;

const MOST_ENTRIES: usize = 4_096;

/// The zip file's comment is this, and then the scenario's path.
const SCENARIO_MARK: &str = "Respite scenario: ";

pub struct Archive {
    /// The scenario's path. A zip file made by another program names none.
    pub main: Option<String>,
    pub files: IndexMap<String, Vec<u8>>,
}

pub fn is_archive(path: &Path) -> bool {
    extension(path) == "zip"
}

impl Archive {
    /// From another program's zip file, leaves out hidden files and those of a kind that no scenario can name.
    pub fn unpack(name: &str, bytes: &[u8]) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(format!("{name} cannot be unpacked: {cause}"))
                .help("get it again, or unzip it yourself and open the scenario inside")
        };
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
        if zip.len() > MOST_ENTRIES {
            return Err(damaged(&"it holds too many files"));
        }
        let comment = String::from_utf8_lossy(zip.comment());
        let main = comment.strip_prefix(SCENARIO_MARK).map(String::from);
        let is_kept = |path: &PathBuf| main.is_some() || is_wanted(path);
        let (mut files, mut room) = (IndexMap::new(), limits::ARCHIVE_BYTES);
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(|cause| damaged(&cause))?;
            let Some(path) = entry.enclosed_name().filter(is_kept) else { continue };
            let mut bytes = Vec::new();
            entry.take(room as u64 + 1).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
            room = room.checked_sub(bytes.len()).ok_or_else(|| damaged(&"it holds over 16 MiB"))?;
            files.insert(portable(path), bytes);
        }
        Ok(Archive { main: main.filter(|main| files.contains_key(main)), files })
    }

    pub fn pack(&self) -> Result<Vec<u8>> {
        let pack = || {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            if let Some(main) = &self.main {
                zip.set_comment(format!("{SCENARIO_MARK}{main}"))?;
            }
            for (path, bytes) in &self.files {
                zip.start_file(path, SimpleFileOptions::default())?;
                zip.write_all(bytes)?;
            }
            zip.finish().map(Cursor::into_inner)
        };
        pack().map_err(|cause| Error::new(format!("cannot make a zip file: {cause}")))
    }
}

fn is_wanted(path: &Path) -> bool {
    let is_hidden = path.iter().any(|step| step != "." && step.to_string_lossy().starts_with('.'));
    !is_hidden && (is_yaml(path) || is_table(path))
}

/// An archive read as a folder, so that a message says `game.zip/rules.yaml`.
pub struct Mounted<'a> {
    pub archive: &'a Archive,
    pub at: &'a Path,
}

impl Mounted<'_> {
    fn inside(&self, path: &Path) -> Option<String> {
        path.strip_prefix(self.at).ok().map(portable)
    }
}

impl Files for Mounted<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self.inside(path).and_then(|path| self.archive.files.get(&path));
        Ok(Box::new(bytes.ok_or(io::ErrorKind::NotFound)?.as_slice()))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let paths = self.archive.files.keys().map(Path::new);
        let here = paths.filter(|path| Some(portable(folder_of(path))) == self.inside(folder));
        here.filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect()
    }
}
