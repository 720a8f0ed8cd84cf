//! The shipped rulebooks and scenarios, and the tools that explain a result.

use crate::support::*;

const ONE_OF_EACH: [&str; 3] = ["lifestyles", "laudanum", "city-nights"];

#[test]
fn a_plan_that_is_cheap_because_it_kills_is_never_recommended() {
    for (case, deadly) in
        [("needs-by-the-item", "fasting"), ("needs-short-of-money", "comfortable weekly")]
    {
        let desk = Desk::with_copy_of(project(&format!("tests/cases/values/{case}.yaml")));
        let finding = desk.json("run s.yaml --runs 20k --no-charts --out o")["finding"][0]
            .as_str()
            .unwrap()
            .to_lowercase();
        assert_eq!(
            find(&desk.csv("o/effectiveness.csv"), &[("plan", deadly)])["status"],
            "not_comparable"
        );
        assert!(!finding.contains(deadly), "{finding}");
    }
}

#[test]
fn a_trace_shows_the_very_trajectory_that_was_counted() {
    for name in ONE_OF_EACH {
        let desk = Desk::with_copy_of(project(&format!("scenarios/{name}.yaml")));
        desk.ok("run s.yaml --runs 600 --trajectories 600 --no-charts --out o");
        for row in desk.csv("o/trajectories.csv").iter().step_by(433) {
            let trace =
                desk.json(&format!("trace s.yaml --plan \"{}\" --run {}", row["plan"], row["run"]));
            assert_eq!(
                trace["metrics"].as_array().unwrap().len(),
                row.len() - ["plan", "run", "coin"].len()
            );
            for metric in trace["metrics"].as_array().unwrap() {
                let member =
                    metric["member"].as_str().map_or(String::new(), |member| format!("[{member}]"));
                assert_eq!(
                    metric["value"].to_string(),
                    row[&format!("{}{member}", metric["metric"].as_str().unwrap())]
                );
            }
        }
    }
}

#[test]
fn a_pick_finds_the_smallest_the_median_and_the_largest() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let summary =
        desk.json("run s.yaml --runs 5000 --plan basic --no-charts")["summary"][0].clone();
    for (pick, column) in [("min", "min"), ("median", "p50"), ("max", "max")] {
        assert_eq!(
            desk.json(&format!("trace s.yaml --runs 5000 --plan basic --pick days={pick}"))["metrics"]
                [0]["value"],
            summary[column]
        );
    }
    insta::assert_snapshot!(desk.ok("trace s.yaml --plan triage --run 3 --days 2"));
}

#[test]
fn the_ledger_adds_up_to_the_change_in_each_value() {
    for name in ONE_OF_EACH {
        let desk = Desk::with_copy_of(project(&format!("scenarios/{name}.yaml")));
        desk.ok("run s.yaml --runs 1024 --no-charts --out o");
        let (ledger, timeline) = (desk.csv("o/ledger.csv"), desk.csv("o/timeline.csv"));
        let mut checked = 0;
        for days in timeline
            .chunk_by(|a, b| ["plan", "metric", "member"].iter().all(|key| a[*key] == b[*key]))
        {
            let (first, last) = (&days[0], &days[days.len() - 1]);
            let is_own = |row: &&Row| {
                row["plan"] == first["plan"]
                    && row["value"] == first["metric"]
                    && (first["member"].is_empty() || row["member"] == first["member"])
            };
            if ledger.iter().any(|row| row["value"] == first["metric"]) {
                let net: f64 = ledger
                    .iter()
                    .filter(is_own)
                    .map(|row| number(row, "gained") - number(row, "lost"))
                    .sum();
                assert_eq!(net, number(last, "mean") - number(first, "mean"), "{first:?}");
                checked += 1;
            }
        }
        assert!(checked > 20);
    }
}

#[test]
fn the_rows_of_a_table_add_up_to_the_runs_of_its_rule() {
    let desk = Desk::with_copy_of(project("tests/cases/values/language-inn-or-barn.yaml"));
    desk.ok("run s.yaml --runs 1024 --plan barn --no-charts --out o");
    let rules = desk.csv("o/rules.csv");
    let rows: f64 = rules
        .iter()
        .filter(|row| row["rule"] == "sleep" && !row["row"].is_empty())
        .map(|row| number(row, "times"))
        .sum();
    assert_eq!(rows, number(find(&rules, &[("rule", "sleep"), ("row", "")]), "times"));
    assert_eq!(rows, 2.0 * number(&desk.csv("o/summary.csv")[0], "mean"));
    assert_eq!(number(find(&rules, &[("row", "6+ deep")]), "times"), 0.0);
}

#[test]
fn lint_finds_no_mistake_in_the_shipped_rulebooks() {
    Desk::new().ok(&format!(
        "lint \"{}\" \"{}\"",
        project("scenarios/rulebooks"),
        project("scenarios/games")
    ));
}

#[test]
fn lint_finds_each_kind_of_mistake() {
    let desk = Desk::with(
        "rules:
  params: { unused: 1 }
  member: { hp: 0, paid: 0 }
  choices: { bed: { barn: { price: 1 }, inn: { price: 2, prcie: 3 } } }
  rules:
    rest: { roll: d4, table: { 1-4: hp += d1!, 5+: hp += 9 } }
    pay: { roll: bed.price, table: { 1: paid += 1, 2: paid += 2, 4: paid += 4 } }
    never: hp = 0 if day > 99
  until: all(hp < 0)
  metrics: { paid: paid }
  compare: { cost: paid, effect: days }
runs: 500
plans:
  cheap: [{ bed: barn }, { bed: inn }]
  dear: { bed: inn }",
    );
    insta::assert_snapshot!(desk.ending(1, "lint s.yaml").out);
}

#[test]
fn every_shipped_scenario_meets_its_intents_and_its_baseline() {
    let line = format!(
        "check \"{}\" --baselines \"{}\" --runs 40k",
        project("scenarios"),
        project("reports/baselines")
    );
    let checks = Desk::new().json(&line);
    assert_eq!(checks.as_array().unwrap().len(), yaml_files("scenarios").len());
    let each_party = |check: &serde_json::Value| match check["parties"].as_array() {
        Some(parties) => parties.clone(),
        None => vec![check.clone()],
    };
    for check in checks.as_array().unwrap().iter().flat_map(each_party) {
        let intents = check["intents"].as_array().unwrap();
        assert!(check["passed"] == true && check["inputs"] == serde_json::json!([]), "{check:#}");
        assert!(
            !intents.is_empty() && intents.iter().all(|intent| intent["verdict"] == "holds"),
            "{check:#}"
        );
    }
}

#[test]
fn a_rulebook_can_be_extended_reordered_and_trimmed() {
    let desk = Desk::with("rules: top/house.yaml\ndays: 1\nruns: 1");
    desk.write("base.yaml", "party: { log: 0, _own: 1 }\nrules: { a: log = log * 10 + _own, b: log = 0, c: log = log * 10 + 3 }\nmetrics: { log: log }");
    desk.write("top/house.yaml", "extends: ../base.yaml\nparty: { _own: 2 }\nrules: { b: null, n: { before: c, do: log = log * 10 + _own } }");
    assert_eq!(desk.json("run s.yaml --no-charts")["summary"][2]["mean"], 123.0);
}

const ONE_FALLS: &str = "
rules:
  member: { hp: 1, change: 0 }
  choices: { bed: { straw: {} } }
  rules: { rest: hp += change }
  out: hp <= 0
  until: all(hp >= 5)
days: 6
runs: 10
members: { frail: { change: -1 }, hale: { change: 1 } }";

#[test]
fn a_trace_leaves_a_member_alone_once_they_are_out() {
    let log = Desk::with(ONE_FALLS).ok("trace s.yaml");
    let later = &log[log.find("Day 2").unwrap()..];
    assert!(later.contains("hale") && !later.contains("frail"), "{log}");
}

#[test]
fn lint_sees_when_the_party_waits_for_the_dead() {
    assert!(Desk::with(ONE_FALLS).ending(1, "lint s.yaml").out.contains("all(out or"));
}
