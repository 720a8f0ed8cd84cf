//! Files that are not plain YAML, anchors, and `run.json`.

use respite::Scenario;

use crate::support::*;

const GAME: &str = "rules: { member: { a: 0 }, rules: {}, metrics: { a: a } }\ndays: 1\nruns: 10\n";

fn start_of_last(members: &str) -> Result<f64, String> {
    let scenario = Scenario::from_yaml(&format!("{GAME}members:\n{members}"));
    let run = scenario.map_err(|error| error.to_string())?.run().unwrap();
    Ok(run.member_summary("default", "a", "last").unwrap().mean)
}

#[test]
fn an_alias_never_gets_another_anchors_data() {
    let misread = [
        "  p: &x { a: 1 }\n  q: &x { a: 2 }\n  r: &y { a: 30 }\n  last: *x",
        "  p: &x { a: 1 }\n  q: &x { a: 2 }\n  last: { <<: *x }\n  r: &x { a: 30 }",
        "  p: { a: &x 1 }\n  q: { a: &x 2 }\n  last: { a: *x }\n  r: &y\n    a: 30",
    ];
    for members in misread {
        let message = start_of_last(members).unwrap_err();
        assert!(message.contains("`&x` is defined twice") && message.contains(":6:"), "{message}");
    }
    let read_rightly = [
        "  p: &y { a: 30 }\n  q: &x { a: 1 }\n  r: &x { a: 2 }\n  last: *x",
        "  p: &x { a: 2 } # &x\n  q &x: {}\n  '&x': { a: 2 *3 }\n  r: &y { a: 30 }\n  last: *x",
    ];
    assert_eq!(read_rightly.map(start_of_last), [Ok(2.0), Ok(2.0)]);
}

#[test]
fn what_is_not_one_plain_document_is_named_at_its_line() {
    let cases = [
        ("rules: needs\ntitle: a\x07b", "control character here, U+0007", 2),
        ("rules: needs\ntitle: a\0b", "control character here, U+0000", 2),
        ("rules: needs\n\ndoc: \u{9b}", "control character here, U+009B", 3),
        ("rules: needs\nplans: { a\u{2028}b: {} }", "line break here, U+2028", 2),
        ("---\nrules: needs\n---\nrules: needs", "second document", 3),
        ("rules: needs\ndays: 3\n---\n", "second document", 3),
        ("  rules: needs\ndays: 3", "not valid YAML", 2),
        ("{\\rtf1\\ansi\n{\\fonttbl}\nrules: needs}", "rich text", 1),
    ];
    for (text, cause, line) in cases {
        let message = Desk::with(text).refused("run s.yaml");
        assert!(
            message.contains(cause) && message.contains(&format!("s.yaml:{line}:")),
            "{message}"
        );
    }
    Desk::with(&format!("---\n{GAME}...\n")).ok("run s.yaml --no-charts");
}

#[test]
fn a_run_json_repeats_whatever_its_text_holds() {
    let long = "n".repeat(1_100);
    for name in [r"a\Lb", r"a\Nb", r"a\x7f\x9b\ufffe\ufffdb", &long] {
        let desk = Desk::with(&format!("{GAME}doc: \"{name}\"\nplans:\n  ? \"{name}\"\n  : {{}}"));
        desk.ok("run s.yaml --no-charts --out first");
        desk.ok("run first/run.json --no-charts --out again");
        for file in ["summary.csv", "run.json"] {
            assert_eq!(desk.read(&format!("first/{file}")), desk.read(&format!("again/{file}")));
        }
    }
}

#[test]
fn a_mistake_in_a_run_json_is_shown_at_its_line() {
    let desk = Desk::with(GAME);
    desk.ok("run s.yaml --no-charts --out o");
    let edited = desk.read("o/run.json").replace(r#""a": "a""#, r#""a": "a + unknown""#);
    let line = edited.lines().position(|line| line.contains("unknown")).unwrap() + 1;
    desk.write("edited.json", edited);
    assert!(desk.refused("run edited.json").contains(&format!("edited.json:{line}:")));
}

#[test]
fn an_exact_run_repeats_as_exact_unless_runs_are_asked_for() {
    let desk = Desk::with(GAME);
    desk.ok("run s.yaml --exact --no-charts --out o");
    assert_eq!(desk.json("run o/run.json --no-charts")["exact"], true);
    assert_eq!(desk.json("run o/run.json --no-charts --runs 20")["runs"], 20);
}
