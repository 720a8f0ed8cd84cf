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

/// Runs `file`, and holds its figures to the `summary.csv` of a release.
fn assert_figures(desk: &Desk, file: &str, summary: &str) {
    desk.ok(&format!("run \"{file}\" --out o --no-charts"));
    let (now, then) = (desk.csv("o/summary.csv"), read_csv(summary.as_ref()));
    assert_eq!(now.len(), then.len());
    for (now, then) in now.iter().zip(&then) {
        for column in ["plan", "metric", "member"] {
            assert_eq!(now[column], then[column]);
        }
        for column in ["runs", "mean", "min", "p50", "max"] {
            assert_eq!(now[column].parse::<f64>(), then[column].parse(), "{now:?}");
        }
    }
}

#[test]
fn a_run_json_of_format_1_gives_the_same_figures() {
    assert_figures(&Desk::new(), &released("run.json"), &released("summary.csv"));
}

fn of_02df89c(file: &str) -> String {
    project(&format!("tests/released/02df89c/{file}"))
}

#[test]
fn records_that_hold_old_spellings_replay_with_their_figures() {
    for record in ["run.json", "baselines/spellings.yaml"] {
        assert_figures(&Desk::new(), &of_02df89c(record), &of_02df89c("summary.csv"));
    }
}

#[test]
fn fix_keep_gives_a_scenario_with_old_spellings_its_old_figures() {
    let desk = Desk::new();
    for (from, to) in [
        ("spellings.yaml", "scenarios"),
        ("beds.csv", "scenarios"),
        ("baselines/spellings.yaml", "reports"),
    ] {
        desk.write(&format!("{to}/{from}"), std::fs::read(of_02df89c(from)).unwrap());
    }
    desk.refused("run scenarios/spellings.yaml");
    desk.ok("fix --keep scenarios/spellings.yaml");
    assert_figures(&desk, "scenarios/spellings.yaml", &of_02df89c("summary.csv"));
    assert!(desk.ok("check scenarios").contains("No figure changed"));
    assert!(desk.ok("fix --keep scenarios").contains("Nothing needs fixing"));
    assert_eq!(
        desk.read("scenarios/beds.csv"),
        "bed,cost_gp,tip\r\nbarn,1 cp,5 cp\r\ninn,3 cp,2 sp / (day)\r\n"
    );
}

#[test]
fn a_baseline_keeps_the_built_in_rules_that_it_was_made_with() {
    let desk = Desk::new();
    desk.write(
        "scenarios/short-of-money.yaml",
        std::fs::read(project("scenarios/short-of-money.yaml")).unwrap(),
    );
    desk.write(
        "reports/baselines/short-of-money.yaml",
        std::fs::read(of_02df89c("baselines/short-of-money.yaml")).unwrap(),
    );
    assert_eq!(desk.json("check scenarios/short-of-money.yaml")["stale"], serde_json::json!([]));
}
