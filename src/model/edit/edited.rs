//! Files as they would be after some changes. Nothing is written.

use std::io::{self, Read};
use std::path::Path;

use indexmap::IndexMap;

use crate::language::diagnostic::Result;
use crate::model::read::files::{Files, most_bytes, portable, read_bytes};

#[derive(Clone)]
pub struct Edited<'a> {
    files: &'a dyn Files,
    /// Each file that changes, as it was and as it is now.
    pub changed: IndexMap<String, [Vec<u8>; 2]>,
}

impl<'a> Edited<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Edited { files, changed: IndexMap::new() }
    }

    pub fn bytes(&self, file: &str) -> Result<Vec<u8>> {
        read_bytes(self, Path::new(file), most_bytes(Path::new(file)))
    }

    /// `file` is a portable path, and `new` was made from `old`.
    pub fn replace(&mut self, file: &str, old: Vec<u8>, new: Vec<u8>) {
        self.changed.entry(file.into()).or_insert([old, Vec::new()])[1] = new;
    }
}

impl Files for Edited<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.changed.get(&portable(path)) {
            Some([_, bytes]) => Ok(Box::new(bytes.as_slice())),
            None => self.files.open(path),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.files.names_in(folder)
    }
}
