//! A scenario in a zip file, as the page downloads it or as people zip a folder.

use std::io::{Cursor, Write};

use crate::support::*;

const SCENARIO: &str = "rules: ../books/dice.yaml\nruns: 10\n";
const RULEBOOK: &str = "metrics: { answer: 42 }\n";

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_command_takes_a_zipped_folder_that_holds_one_scenario() {
    let desk = Desk::new();
    let litter = ("__MACOSX/game/._s.yaml", "\0");
    desk.write(
        "g.zip",
        zipped(&[("game/s.yaml", SCENARIO), ("books/dice.yaml", RULEBOOK), litter]),
    );
    assert!(desk.ok("run g.zip --no-charts").contains("42"));
    for line in ["lint g.zip", "trace g.zip", "check g.zip --update", "check g.zip"] {
        desk.ok(line);
    }
}

#[test]
fn a_zip_file_that_cannot_be_played_says_why() {
    let desk = Desk::new();
    let huge = " ".repeat(17 << 20);
    let faulty = [("a/s.yaml", SCENARIO), ("books/dice.yaml", "metrics: { a: b }")];
    for (bytes, says) in [
        (zipped(&faulty), "dice.yaml:1:15"),
        (zipped(&faulty)[..90].to_vec(), "cannot be unpacked"),
        (zipped(&[("a.yaml", SCENARIO), ("b.yaml", SCENARIO)]), "scenarios: a.yaml and b.yaml"),
        (zipped(&[("dice.yaml", RULEBOOK), ("../s.yaml", SCENARIO)]), "holds no scenario"),
        (zipped(&[("s.yaml", &huge)]), "over 16 MiB"),
    ] {
        desk.write("g.zip", bytes);
        let message = desk.refused("run g.zip");
        assert!(message.contains(says), "{message}");
    }
}
