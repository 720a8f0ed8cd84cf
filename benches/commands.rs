//! Whole commands, each measured against another in the same run. An argument picks them by name.
//! Peak memory and CPU time are asked of GNU `time`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;

const LIFESTYLES: &str = "run scenarios/lifestyles.yaml";
const YARDSTICK: &str = "run benches/convalescence.yaml --no-charts";
const ALONE: &str = "--threads 1 --no-charts";

struct Bench {
    wanted: String,
    folder: TempDir,
}

impl Bench {
    /// A command that plays one rule beside an ordinary day.
    fn trying(&self, rule: &str, members: usize, plans: usize) -> String {
        let members: String = (0..members).map(|it| format!("m{it}: {{}}, ")).collect();
        let plans: String =
            (0..plans).map(|it| format!("p{it}: {{ set: {{ tip: {it} }} }}, ")).collect();
        let text = format!(
            "{}    tried: {rule}\nmembers: {{ {members} }}\nplans: {{ {plans} }}",
            include_str!("ordinary-day.yaml")
        );
        let files = self.folder.path().read_dir().expect("the folder is there").count();
        let path = self.folder.path().join(format!("{files}.yaml"));
        std::fs::write(&path, text).expect("there is room for a scenario");
        format!("run {} {ALONE}", path.display())
    }

    fn time(&self, name: &str, pairs: usize, [line, yardstick]: [String; 2]) {
        if name.contains(&self.wanted) {
            let mut pairs: Vec<_> =
                (0..pairs).map(|_| (seconds(&line), seconds(&yardstick))).collect();
            pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
            let (own, other) = pairs[pairs.len() / 2];
            println!("{name}: {:.2} times as long ({own:.2} s against {other:.2} s)", own / other);
        }
    }

    /// Runs a command under `time`, and gives its peak megabytes and its seconds of CPU.
    fn usage(&self, line: &str, report: &Path) -> (f64, f64) {
        let (mut time, usage) = (Command::new("time"), self.folder.path().join("usage"));
        time.args(["-f", "%M %U %S", "-o"]).arg(&usage).arg(env!("CARGO_BIN_EXE_respite"));
        run(time, line, report);
        let text = std::fs::read_to_string(usage).expect("`time` has written it");
        let figures: Vec<f64> = text.split_whitespace().flat_map(str::parse).collect();
        (figures[0] * 1024e-6, figures[1] + figures[2])
    }

    fn weigh(&self, name: &str, line: &str) {
        if name.contains(&self.wanted) {
            let report = scratch();
            let (peak, _) = self.usage(line, report.path());
            let files = report.path().read_dir().into_iter().flatten().flatten();
            let size: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
            println!("{name}: {peak:.0} MB, for a report of {:.1} MB", size as f64 * 1e-6);
        }
    }

    /// Against the median of five plain runs.
    fn time_on_cpu(&self, name: &str, line: &str) {
        if name.contains(&self.wanted) {
            let mut plain = [(); 5].map(|()| self.usage(LIFESTYLES, scratch().path()).1);
            plain.sort_by(f64::total_cmp);
            let ((peak, own), plain) = (self.usage(line, scratch().path()), plain[2]);
            println!(
                "{name}: {:.1} times the CPU time ({own:.1} s against {plain:.2} s), in {peak:.0} MB",
                own / plain
            );
        }
    }
}

fn scratch() -> TempDir {
    tempfile::tempdir().expect("there is room for a folder")
}

fn run(mut command: Command, line: &str, report: &Path) {
    let status = command.args(line.split(' ')).args(["--quiet", "--out"]).arg(report).status();
    // A design that is found wanting has still been measured.
    assert!(status.is_ok_and(|status| matches!(status.code(), Some(0 | 1))), "{command:?}");
}

fn seconds(line: &str) -> f64 {
    let (report, start) = (scratch(), Instant::now());
    run(Command::new(env!("CARGO_BIN_EXE_respite")), line, report.path());
    start.elapsed().as_secs_f64()
}

fn table(rows: usize) -> String {
    let amounts: String =
        (1..=rows).map(|row| format!("{row}: gold += {}, ", row * 7 % 13)).collect();
    format!("{{ roll: d{rows}, table: {{ {amounts} }} }}")
}

fn cliffs(bench: &Bench) {
    for (name, rules) in [
        ("d10000 over d1000", ["d10000 == 1", "d1000 == 1"]),
        ("dividing by a value over by a constant", ["d100 / skill", "d100 / 3"]),
        ("(skill)d6kh over 5d6", ["(skill)d6kh", "5d6"]),
    ] {
        let lines = rules.map(|amount| bench.trying(&format!("gold += {amount}"), 4, 1));
        bench.time(&format!("cliff, {name}"), 5, lines);
    }
    let tables = [100, 4].map(|rows| bench.trying(&table(rows), 4, 1));
    bench.time("cliff, a d100 table over a d4 one", 5, tables);
    let starts = [3000, 300].map(|rows| bench.trying(&table(rows), 4, 6) + " --runs 1");
    bench.time("cliff, starting with 3,000 rows over 300", 5, starts);
    let purses = [5000, 100].map(|it| format!("{LIFESTYLES} {ALONE} --set party.purse=£{it}"));
    bench.time("cliff, a purse of £5,000 over £100", 5, purses);
    let long = bench.trying("gold += d20", 4, 1) + " --runs 20k";
    let swept = long.replacen("run", "sweep", 1) + " --vary days=3000 --metric gold --metric hp";
    bench.time("cliff, 3,000 days by run over sweep", 5, [long + " --set days=3000", swept]);
    let varied = bench.trying("gold += d1000 * 5 + d4", 12, 6) + " --runs 100k";
    bench.weigh("cliff, memory for a large report", &varied);
}

fn scaling(bench: &Bench) {
    for (name, flags) in [
        ("one thread over two", ["--runs 4M --threads 1", "--runs 4M --threads 2"]),
        ("ten times the runs", ["--runs 20M", "--runs 2M"]),
        ("ten times the days", ["--runs 2M --set days=280", "--runs 2M"]),
    ] {
        bench.time(&format!("scaling, {name}"), 3, flags.map(|it| format!("{YARDSTICK} {it}")));
    }
    let parties = [40, 4].map(|members| bench.trying("gold += d20", members, 1));
    bench.time("scaling, ten times the members", 3, parties);
    for runs in ["1M", "10M"] {
        bench.weigh(&format!("scaling, memory at {runs}"), &format!("{LIFESTYLES} --runs {runs}"));
    }
}

fn search(bench: &Bench) {
    let whole = LIFESTYLES.replacen("run", "optimize", 1);
    bench.time_on_cpu("search at one worth", &format!("{whole} --worth £2 --no-verdicts"));
    bench.time_on_cpu(
        "search of a town",
        "optimize tests/cases/players/town-poor.yaml --maximize glory",
    );
    bench.time_on_cpu("search of the whole frontier", &whole);
}

/// An inn at which each of so many beds should be the best buy at its own worth, and every other is overpriced.
fn beds(count: usize) -> String {
    let each =
        |line: &dyn Fn(usize) -> String| (1..=count).map(line).collect::<Vec<_>>().join(", ");
    format!(
        "rules:
  currency: {{ p: 1 }}
  member: {{ hp: 0, spent: {{ unit: money }} }}
  choices: {{ bed: {{ {} }} }}
  rules: {{ rest: spent += bed.price; hp += bed.heals }}
  metrics: {{ spent: {{ value: spent, better: lower }}, hp: hp }}
  compare: {{ cost: spent, effect: hp }}
runs: 200k
plans: {{ {} }}
expect: [{}]",
        each(&|n| format!("b{n}: {{ price: {}p, heals: {n}d3 }}", 10 * n * n + 40 * (n % 2))),
        each(&|n| format!("b{n}: {{ bed: b{n} }}")),
        each(&|n| format!("'best(b{n}, {}p)'", 10 * n)),
    )
}

fn balance(bench: &Bench) {
    bench.time_on_cpu(
        "balance of six beds",
        "balance tests/cases/balance/six-beds.yaml --vary bed.*.price=0..100",
    );
    let path = bench.folder.path().join("beds.yaml");
    std::fs::write(&path, beds(12)).expect("there is room for a file");
    let all = format!("balance {} --no-charts", path.display());
    let half: String = (1..=6).map(|n| format!(" --vary bed.b{}.price", 2 * n)).collect();
    bench.time("balance, twice the knobs", 3, [all.clone(), all + &half]);
    let wants = "--want some_party(needed(activity.*)) --want some_party(needed(lodging.*)) \
                 --want careless.broke<10% --want careless.glory>85%*expert.glory";
    bench.time_on_cpu(
        "balance, the search of one town",
        "optimize scenarios/town.yaml --party poor",
    );
    bench.time_on_cpu("balance of the town", &format!("balance scenarios/town.yaml {wants}"));
}

fn guesses(bench: &Bench) {
    let line = LIFESTYLES.replacen("run", "sensitivity", 1);
    bench.time_on_cpu("guesses, in 1,024 worlds", &line);
    bench.time_on_cpu("guesses, in 10,240 worlds", &format!("{line} --worlds 10240"));
}

fn outcomes(bench: &Bench) {
    for flags in ["--where days>5", "--by infections", "--by days,infections"] {
        let line = format!("{LIFESTYLES} {flags}");
        bench.time(
            &format!("outcomes, {flags} over a plain run"),
            3,
            [line.clone(), LIFESTYLES.into()],
        );
        for runs in ["1M", "10M"] {
            bench.weigh(&format!("outcomes, {flags} at {runs}"), &format!("{line} --runs {runs}"));
        }
    }
}

fn main() {
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let bench = Bench { wanted, folder: scratch() };
    [cliffs, scaling, search, balance, guesses, outcomes].into_iter().for_each(|part| part(&bench));
}
