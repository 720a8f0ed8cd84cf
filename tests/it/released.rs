//! What users stored with a release still opens. The files in `tests/released/` are never refreshed.

use crate::support::*;

fn released(file: &str) -> String {
    project(&format!("tests/released/format-1/{file}"))
}

#[test]
fn scenarios_rulebooks_and_baselines_of_format_1_still_pass() {
    let desk = Desk::new();
    for file in ["house-rule.yaml", "srd-downtime.yaml", "games/srd-5e.yaml"] {
        desk.write(&format!("scenarios/{file}"), std::fs::read(released(file)).unwrap());
    }
    for file in ["baselines/house-rule.yaml", "baselines/srd-downtime.yaml"] {
        desk.write(&format!("reports/{file}"), std::fs::read(released(file)).unwrap());
    }
    assert!(desk.ok("check scenarios").contains("Passed"));
}

#[test]
fn a_run_json_of_format_1_gives_the_same_figures() {
    let desk = Desk::new();
    desk.ok(&format!("run \"{}\" --out o --no-charts", released("run.json")));
    let (now, then) = (desk.csv("o/summary.csv"), read_csv(released("summary.csv").as_ref()));
    assert_eq!(now.len(), then.len());
    for (now, then) in now.iter().zip(&then) {
        for column in ["plan", "metric", "member", "runs", "mean", "min", "p50", "max"] {
            assert_eq!(now[column], then[column]);
        }
    }
}
