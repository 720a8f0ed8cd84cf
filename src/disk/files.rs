//! The [`Files`] trait for the real file system.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::model::read::files::Files;

pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let listed = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        listed.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}
