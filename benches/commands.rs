//! Whole commands, each timed against another in the same run. An argument picks them by name.

use std::process::Command;
use std::time::Instant;

const RUN: &str = "run scenarios/lifestyles.yaml";

/// A name, a command, the command that it is measured against, and how many pairs are timed.
const RACES: [(&str, &str, &str, usize); 2] = [
    ("search at one worth", "optimize scenarios/lifestyles.yaml --worth 10p --no-verdicts", RUN, 3),
    ("search of the whole frontier", "optimize scenarios/lifestyles.yaml", RUN, 1),
];

fn seconds(line: &str) -> f64 {
    let (folder, start) =
        (tempfile::tempdir().expect("there is room for a report"), Instant::now());
    let mut command = Command::new(env!("CARGO_BIN_EXE_respite"));
    let status =
        command.args(line.split(' ')).args(["--quiet", "--out"]).arg(folder.path()).status();
    assert!(status.is_ok_and(|status| status.success()), "respite {line}");
    start.elapsed().as_secs_f64()
}

fn main() {
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    for (name, line, yardstick, pairs) in RACES.into_iter().filter(|it| it.0.contains(&wanted)) {
        let mut pairs: Vec<_> = (0..pairs).map(|_| (seconds(line), seconds(yardstick))).collect();
        pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let (own, other) = pairs[pairs.len() / 2];
        println!("{name}: {:.2} times as long ({own:.2} s against {other:.2} s)", own / other);
    }
}
