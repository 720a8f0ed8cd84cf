//! Folders depend one way, and so do the files of a folder.

use std::collections::{BTreeMap, BTreeSet};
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

/// Each file but a `mod.rs`, with the files beside it that it imports outside its tests.
fn sibling_imports() -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let imports = |file: &PathBuf| {
        let text = fs::read_to_string(file).unwrap();
        let paths = text.lines().filter_map(|line| line.strip_prefix("use super::"));
        let names = paths.flat_map(|path| match path.strip_prefix('{') {
            Some(several) => several.split([',', ' ', '}']).collect(),
            None => Vec::from_iter(path.split([':', ';']).next()),
        });
        names
            .map(|name| file.with_file_name(format!("{name}.rs")))
            .filter(|it| it.exists())
            .collect()
    };
    let files = sources(Path::new(&project("src"))).into_iter();
    files.filter(|it| !it.ends_with("mod.rs")).map(|it| (it.clone(), imports(&it))).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    // A block may hold a roll, whose rows hold blocks.
    const RECURSIVE: [&str; 2] = ["outline/blocks.rs", "outline/rolls.rs"];
    let imports = sibling_imports();
    assert!(imports.values().flatten().count() > 500);
    for file in imports.keys().filter(|file| !RECURSIVE.iter().any(|it| file.ends_with(it))) {
        let (mut reached, mut next) = (BTreeSet::new(), vec![file]);
        while let Some(from) = next.pop() {
            next.extend(imports[from].iter().filter(|it| reached.insert(*it)));
        }
        assert!(!reached.contains(file), "{file:?} imports itself, through some of {reached:?}");
    }
}
