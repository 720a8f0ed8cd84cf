//! How often the interval stated for a loss holds the true loss.
//!
//! Each game in `benches/solved/` is solved exactly for one hero. Several heroes who share nothing
//! are too many to solve, but lose exactly that many times as much. The arguments are seeds.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

const HEROES: f64 = 3.0;

type Row = HashMap<String, String>;

fn options(game: &Path, flags: &str) -> Vec<Row> {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let mut command = Command::new(env!("CARGO_BIN_EXE_respite"));
    command.arg("optimize").arg(game).args(flags.split(' ')).args([
        "--quiet",
        "--no-charts",
        "--out",
    ]);
    assert!(command.arg(folder.path()).status().is_ok_and(|it| it.success()), "{command:?}");
    let mut reader =
        csv::Reader::from_path(folder.path().join("options.csv")).expect("it is written");
    reader.deserialize().flatten().collect()
}

fn main() {
    let mut seeds: Vec<String> =
        std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    seeds.extend(seeds.is_empty().then(|| "1".to_owned()));
    let folder = Path::new("benches/solved").read_dir().expect("the games are there");
    let mut games: Vec<_> = folder.flatten().map(|entry| entry.path()).collect();
    games.sort();
    let (mut covered, mut stated) = (0, 0);
    for game in games {
        let truths = options(&game, "--exact --effort 0.05 --runs 2k");
        for seed in &seeds {
            let found = options(&game, &format!("--set members.hero.count={HEROES} --seed {seed}"));
            for ((truth, own), loss) in
                truths.iter().zip(&found).flat_map(|it| [(it, "banned"), (it, "forced")])
            {
                let figure =
                    |row: &Row, end: &str| row[&format!("{loss}{end}")].parse().unwrap_or(f64::NAN);
                let (truth, low, high) =
                    (HEROES * figure(truth, ""), figure(own, "_low"), figure(own, "_high"));
                let is_covered = (low - 1e-9..=high + 1e-9).contains(&truth);
                (covered, stated) = (covered + usize::from(is_covered), stated + 1);
                if !is_covered {
                    let option = &own["option"];
                    println!(
                        "{}, seed {seed}: {option} {loss} is {truth:.2}, not {low:.2} to {high:.2}",
                        game.display()
                    );
                }
            }
        }
    }
    println!("{covered} of {stated} intervals hold the true loss");
}
