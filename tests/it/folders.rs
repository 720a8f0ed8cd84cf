//! Commands that share a folder, are interrupted, or watch one.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

const SMALL: &str =
    "rules: { party: { x: 0 }, rules: { r: x += d6 }, metrics: { x: x } }\nruns: 50\ndays: 2";
const SWEEP: &str = "sweep s.yaml --vary days=1,2";

fn hidden(desk: &Desk, folder: &str) -> Vec<String> {
    desk.files(folder).into_keys().filter(|name| name.starts_with('.')).collect()
}

#[test]
fn each_command_replaces_only_its_own_files_and_keeps_its_page() {
    let desk = Desk::with(SMALL);
    desk.ok("run s.yaml");
    let mut before = desk.files("reports/s");
    assert!(before.remove("report.html").unwrap() == before["run.html"]);
    before.remove(".respite.json");
    desk.ok(SWEEP);
    let after = desk.files("reports/s");
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    assert!(after["report.html"] == after["sweep.html"]);
    desk.ok("run s.yaml --no-charts");
    let last = desk.files("reports/s");
    assert!(!last.contains_key("run.html") && last["report.html"] == after["sweep.html"]);
}

#[test]
fn a_report_from_before_lists_named_commands_is_kept_or_replaced_like_any_other() {
    let desk = Desk::with(SMALL);
    let files = ["summary.csv", "run.json", "ledger.png", "report.html"];
    files.iter().for_each(|name| desk.write(&format!("o/{name}"), "old"));
    desk.write("o/.respite.json", format!(r#"{{"scenario": "../s.yaml", "files": {files:?}}}"#));
    desk.ok(&format!("{SWEEP} --out o"));
    assert_eq!([desk.read("o/run.html"), desk.read("o/summary.csv")], ["old", "old"]);
    desk.ok("run s.yaml --no-charts --out o");
    assert!(
        desk.files("o").values().all(|bytes| bytes != b"old") && desk.path("o/sweep.csv").exists()
    );
}

#[test]
fn commands_that_write_one_folder_at_once_all_succeed() {
    let desk = Desk::with(SMALL);
    for round in 0..8 {
        let lines = ["run s.yaml", SWEEP, "run s.yaml --trajectories 3", "roll d6"].repeat(2);
        let start = |line: &&str| {
            let line = format!("{line} --no-charts --quiet --threads 1 --out {round}/o");
            desk.command(&line).spawn().unwrap()
        };
        let children: Vec<_> = lines.iter().map(start).collect();
        assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
        let folder = format!("{round}/o");
        let list = desk.read(&format!("{folder}/.respite.json"));
        assert_eq!(hidden(&desk, &folder), [".respite.json"]);
        assert!(desk.files(&folder).keys().skip(1).all(|name| list.contains(name)));
    }
}

#[cfg(unix)]
fn stop_while_writing(desk: &Desk, signal: &str) {
    let line = "run s.yaml --runs 5e6 --trajectories 5e6 --threads 1 --quiet --out new/o";
    let mut child = desk.command(line).spawn().unwrap();
    let is_writing = || {
        let mut inside = desk.path("new/o").read_dir().into_iter().flatten().flatten();
        inside.any(|entry| entry.path().join("new/trajectories.csv").exists())
    };
    while !is_writing() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let kill = format!("kill -{signal} {}", child.id());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(!child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_nothing_and_what_a_kill_leaves_is_cleared_later() {
    let desk = Desk::with(SMALL);
    for signal in ["INT", "TERM"] {
        stop_while_writing(&desk, signal);
        assert!(!desk.path("new").exists(), "{signal}");
    }
    stop_while_writing(&desk, "KILL");
    desk.ok("run s.yaml --no-charts --out new/o");
    assert_eq!(hidden(&desk, "new/o"), [".respite.json"]);
}

#[test]
fn a_new_that_fails_leaves_nothing() {
    let desk = Desk::new();
    // The scenario's name fits in a folder, and the rulebook's does not.
    let message = desk.refused(&format!("new games/{} --rulebook", "a".repeat(248)));
    assert!(message.contains("cannot write") && desk.files(".").is_empty(), "{message}");
}

#[test]
fn watching_a_folder_finds_a_new_scenario() {
    let desk = Desk::new();
    desk.write("all/a.yaml", SMALL);
    let mut child =
        desk.command("run all --watch --no-charts").stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    let (sender, rounds) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        lines.filter(|line| line.starts_with("Watching")).try_for_each(|line| sender.send(line))
    });
    let next_round = || rounds.recv_timeout(std::time::Duration::from_secs(60)).unwrap_or_default();
    let first = next_round();
    desk.write("all/b.yaml", SMALL);
    let second = next_round();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.contains("a.yaml") && second.contains("b.yaml"), "{first}{second}");
}
