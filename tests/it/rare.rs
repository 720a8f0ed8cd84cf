//! Seeing none is not proof.

use respite::{Scenario, Verdict};

use crate::support::*;

fn path(name: &str) -> String {
    project(&format!("tests/cases/answers/{name}.yaml"))
}

#[test]
fn a_true_intent_about_rare_chances_does_not_fail_and_their_difference_is_covered() {
    let scenario = Scenario::load(path("rare-chance-difference")).unwrap();
    for runs in [200, 1_000, 4_000] {
        let covers = |seed: &u64| {
            let desk = Desk::with_copy_of(path("rare-chance-difference"));
            desk.ok(&format!("run s.yaml --no-charts --out o --runs {runs} --seed {seed}"));
            let rows = desk.csv("o/differences.csv");
            let row = find(&rows, &[("metric", "died")]);
            (number(row, "ci_low")..number(row, "ci_high")).contains(&0.001)
        };
        assert!((0..40).filter(covers).count() >= 36, "at {runs} runs");
        for seed in 0..100 {
            let run = scenario.with_runs(runs).unwrap().with_seed(seed).run().unwrap();
            assert_ne!(run.verdicts()[0].1, Verdict::Fails, "seed {seed} at {runs} runs");
        }
    }
}

#[test]
fn a_rare_loss_is_seldom_misjudged_however_few_the_runs() {
    let scenario = Scenario::load(path("on-the-line-by-luck")).unwrap();
    for runs in [20, 100] {
        let fails = |seed: &u64| {
            let run = scenario.with_runs(runs).unwrap().with_seed(*seed).run().unwrap();
            run.verdicts()[0].1 == Verdict::Fails
        };
        assert_eq!((0..100).filter(fails).count(), 0);
    }
    let desk = Desk::with_copy_of(path("on-the-line-by-luck"));
    let intent = desk.json("run s.yaml --runs 100 --seed 5 --no-charts")["intents"][0].clone();
    assert!(
        intent["verdict"] == "unclear" && intent["runs_needed"].as_u64() > Some(100),
        "{intent}"
    );
}

#[test]
fn tune_plays_on_where_nothing_has_come_up_yet() {
    let desk = Desk::with_copy_of(path("tune-rare"));
    desk.ok("tune s.yaml --vary odds=1..12 --seed 3 --no-charts --out o");
    for row in desk.csv("o/tune.csv") {
        let odds = number(&row, "odds");
        assert!(row["verdict"] != if odds > 2.5 { "fails" } else { "holds" }, "{row:?}");
        assert!(odds < 5.0 || row["verdict"] == "holds", "{row:?}");
    }
}

#[test]
fn a_percentile_on_a_step_promises_nothing() {
    let desk = Desk::with(
        "rules: { party: { x: d20 }, metrics: { x: x } }\nruns: 20k\nexpect: [default.x.median <= 10]",
    );
    let intent = desk.json("run s.yaml --no-charts")["intents"][0].clone();
    assert!(
        intent["runs_needed"].is_null() && intent["figures"].to_string().contains("step"),
        "{intent}"
    );
}

#[test]
fn a_diff_of_chances_that_never_came_up_is_unclear() {
    let desk = Desk::with_copy_of(path("rare-chance-difference"));
    desk.ok("diff s.yaml --set bed.inn.risk=3 --runs 50 --no-charts --out o");
    let rows = desk.csv("o/diff.csv");
    let verdict = |plan| find(&rows, &[("plan", plan), ("metric", "died")])["verdict"].clone();
    assert_eq!([verdict("inn"), verdict("tent")], ["unclear", "same"]);
}

#[test]
fn a_ward_against_a_rare_disaster_is_not_called_needless() {
    // Going without loses 2 gold of 10 on average, all of it in 1 run in 10,000.
    for wards in ["[charm, none]", "[none, charm]"] {
        let desk = Desk::with(&format!(
            "rules:
  party: {{ gold: 0 }}
  choices: {{ ward: {wards} }}
  rules: {{ work: gold += 2 * d4, thief: gold -= 20000 if ward == none and d20000 == 1 }}
  metrics: {{ gold: gold }}
days: 2
search: {{ maximize: gold }}"
        ));
        for seed in 1..=2 {
            desk.ok(&format!("optimize s.yaml --no-charts --out o --seed {seed}"));
            let verdict =
                find(&desk.csv("o/options.csv"), &[("option", "charm")])["verdict"].clone();
            assert!(verdict == "dominant" || verdict == "unclear", "{wards}, {seed}: {verdict}");
            let bare = find(&desk.csv("o/options.csv"), &[("option", "none")])["verdict"].clone();
            assert_eq!(bare, "unneeded");
        }
    }
}
