//! Folders depend one way.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::*;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn each_folder_uses_only_those_declared_before_it() {
    let root = fs::read_to_string(project("src/lib.rs")).unwrap();
    let folders: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(folders.len() > 8);
    for (place, folder) in folders.iter().enumerate() {
        let path = PathBuf::from(project(&format!("src/{folder}")));
        for file in if path.is_dir() { sources(&path) } else { vec![path.with_extension("rs")] } {
            let text = fs::read_to_string(&file).unwrap();
            for later in &folders[place + 1..] {
                assert!(!text.contains(&format!("crate::{later}::")), "{file:?} uses {later}");
            }
        }
    }
}
