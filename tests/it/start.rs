//! The first ten minutes.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

#[test]
fn every_new_file_runs_without_a_warning_and_meets_its_intent() {
    let games = yaml_files("scenarios/rulebooks")
        .into_iter()
        .map(|file| format!("--rules {}", file.file_stem().unwrap().display()));
    for flags in games.chain(["--rulebook".into(), String::new()]) {
        let desk = Desk::new();
        desk.ok(&format!("new {flags}"));
        let ran = desk.ending(0, "run scenario.yaml --runs 5000 --no-charts");
        assert!(ran.err.is_empty() && ran.out.contains("holds"), "{}{}", ran.out, ran.err);
        assert_eq!(desk.read(".respite/scenario.schema.json"), desk.ok("schema"));
    }
}

#[test]
fn new_never_overwrites() {
    let desk = Desk::new();
    desk.write("game-rules.yaml", "mine");
    desk.refused("new game.yaml --rulebook");
    assert_eq!(
        desk.files(".").into_iter().collect::<Vec<_>>(),
        [("game-rules.yaml".to_owned(), b"mine".to_vec())]
    );
}

#[test]
fn schemas_and_completions_know_the_keys_and_commands() {
    let desk = Desk::new();
    let schema: serde_json::Value = serde_json::from_str(&desk.ok("schema rulebook")).unwrap();
    assert!(
        schema["properties"]["procedures"].is_object() && schema["additionalProperties"] == false
    );
    assert!(desk.ok("completions bash").contains("sensitivity"));
}

#[test]
fn watch_outlives_a_mistake_and_shows_what_changed() {
    let desk = Desk::with("rules: house.yaml\nruns: 500\nmembers: { a: { injury: 9 } }");
    desk.write("house.yaml", "extends: needs");
    let mut child = desk
        .command("run s.yaml --watch --no-charts")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut next_round = || {
        lines
            .by_ref()
            .take_while(|line| !line.starts_with("Watching"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let first = next_round();
    desk.write("house.yaml", "extends: [needs");
    let broken = next_round();
    desk.write("house.yaml", "extends: needs\nparams: { meal_price: 5p }");
    let mended = next_round();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        first.contains("Report")
            && !broken.contains("Report")
            && flat(&mended).contains("meal_price 3p 5p"),
        "{mended}"
    );
}
