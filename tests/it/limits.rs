//! Each limit is refused by name, and what lies just under it works.

use std::fmt::Write;

use crate::support::*;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        _ = writeln!(text, "{}", line(index));
        text
    })
}

fn with_rule(rule: &str) -> String {
    format!(
        "runs: 40\ndays: 1\nrules:\n  party: {{ x: 0 }}\n  metrics: {{ x: x }}\n  rules:\n    r: {rule}\n"
    )
}

fn chain_of_formulas(count: usize, body: impl Fn(usize) -> String) -> String {
    with_rule(&format!("x = f{count}"))
        + "  formulas:\n    f0: d2\n"
        + &repeated(count, |index| format!("    f{}: {}", index + 1, body(index)))
}

#[test]
fn the_scenario_counts_among_the_256_files() {
    let desk = Desk::new();
    (0..256).for_each(|n| desk.write(&format!("t{n}.csv"), "d2,value\n1,0\n2,1\n"));
    let with_tables = |count: usize| {
        let formulas =
            String::from_iter((0..count).map(|n| format!("    f{n}: {{ table: t{n}.csv }}\n")));
        desk.write("s.yaml", format!("rules:\n  formulas:\n{formulas}"));
        desk.run("rules s.yaml")
    };
    assert_eq!(with_tables(255).status, 0);
    assert!(with_tables(256).err.contains("limit of 256 files"));
}

#[test]
fn a_report_that_could_not_fit_is_refused_before_play() {
    let plans = String::from_iter((0..64).map(|n| format!("  p{n}:\n")));
    let rules = "rules: { member: { hp: 0 }, metrics: { hp: hp } }\nmembers: { m: { count: 64 } }";
    let desk = Desk::with(&format!("{rules}\ndays: 10000\nplans:\n{plans}"));
    assert!(desk.refused("run s.yaml").contains("past the limit of 25,000,000"));
}

#[test]
fn each_limit_is_named() {
    let bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned()
        + &repeated(30, |n| format!("a{0}: &a{0} [{1}]", n + 1, format!("*a{n}, ").repeat(9)));
    let cases = [
        (format!("rules: needs\ndoc: {}", "x".repeat(1 << 20)), "1 MiB"),
        (format!("rules: {}", "[".repeat(80_000)), "64 levels"),
        (repeated(70, |depth| format!("{}a:", " ".repeat(depth))), "64 levels"),
        (with_rule(&format!("x = {}1{}", "(".repeat(65), ")".repeat(65))), "64 levels"),
        (with_rule(&format!("x = {}1", "-".repeat(100_000))), "64 levels"),
        (chain_of_formulas(70, |index| format!("f{index}")), "64 levels"),
        (
            chain_of_formulas(40, |index| format!("f{index} + f{index}")),
            "1,000,000 expression nodes",
        ),
        (bomb, "1 MiB"),
        (
            "rules: needs\nmembers:\n".to_owned() + &repeated(65, |n| format!("  m{n}:")),
            "64 members",
        ),
        ("rules: needs\nplans:\n".to_owned() + &repeated(257, |n| format!("  p{n}:")), "256 plans"),
        ("rules: needs\ndays: 10001".to_owned(), "10,000"),
        ("rules: needs\nruns: 2e12".to_owned(), "1,000,000,000,000"),
        (with_rule("x = 1001d6"), "1,000"),
        (with_rule("x = d1000001"), "1,000,000"),
        (with_rule("{ repeat: 1001, do: x += 1 }"), "1,000"),
        (
            with_rule("{ repeat: 1000, do: { repeat: 1000, do: { repeat: 1000, do: x = d2 } } }"),
            "1,000,000 statements",
        ),
    ];
    for (scenario, limit) in cases {
        let message = Desk::with(&scenario).refused("run s.yaml");
        assert!(message.contains(limit) && message.len() < 3_000, "{message}");
    }
}

#[test]
fn extends_is_limited_in_depth_and_cannot_go_in_a_circle() {
    let desk = Desk::with("rules: r0.yaml");
    (0..70).for_each(|level| {
        desk.write(&format!("r{level}.yaml"), format!("extends: r{}.yaml", level + 1))
    });
    assert!(desk.refused("run s.yaml").contains("64 levels"));
    desk.write("r3.yaml", "extends: r1.yaml");
    assert!(desk.refused("run s.yaml").contains("circle"));
}

#[test]
fn what_is_just_under_a_limit_works() {
    let cases = [
        (with_rule(&format!("x = {}7{}", "(".repeat(64), ")".repeat(64))), 7.0),
        (with_rule(&format!("x = 0{}", " + 1".repeat(100_000))), 100_000.0),
        (chain_of_formulas(62, |index| format!("min(f{index}, 1)")), 1.0),
        (with_rule("x = 1000d1 + (d1000000 > 0)"), 1_001.0),
        (with_rule("{ repeat: 1000, do: { repeat: 1000, do: x += 1 } }"), 1_000_000.0),
    ];
    for (scenario, mean) in cases {
        assert_eq!(
            Desk::with(&scenario).json("run s.yaml --no-charts")["summary"][2]["mean"],
            mean
        );
    }
}
