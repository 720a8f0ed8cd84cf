//! `diff`, `check`, intents, and whether intervals cover what they claim to.

use respite::{Scenario, Verdict};

use crate::support::*;

fn lifestyles() -> Desk {
    Desk::with_copy_of(project("scenarios/lifestyles.yaml"))
}

const TOLL: &str = "rules:
  params: { toll: 10 }
  party: { paid: 0, won: 0 }
  choices: { bet: { low: { stake: d4, gain: d4 }, high: { stake: 2d6, gain: 2d4 } } }
  setup: { enter: paid += toll }
  rules: { play: paid += bet.stake; won += bet.gain }
  metrics: { paid: paid, won: won, lucky: { value: won > 14, unit: chance } }
  compare: { cost: paid, effect: won }
days: 3
runs: 2000
plans: { low: { bet: low }, high: { bet: high } }
";

#[test]
fn a_scenario_is_the_same_as_itself_and_as_itself_with_an_idle_die() {
    let desk = lifestyles();
    desk.write("idle.yaml", "extends: needs\nmember: { luck: 0 }\nrules: { idle: { before: work, do: luck = d20 } }\nmetrics: { luck: luck }");
    for change in ["s.yaml", "--rules idle.yaml"] {
        desk.ok(&format!("diff s.yaml {change} --runs 5000 --no-charts --out o"));
        let rows = desk.csv("o/diff.csv");
        assert!(
            rows.len() > 200
                && rows
                    .iter()
                    .all(|row| row["verdict"]
                        == if row["metric"] == "luck" { "added" } else { "same" })
        );
    }
}

#[test]
fn a_flat_five_more_is_exactly_five() {
    let desk = Desk::with(TOLL);
    assert!(flat(&desk.ok("diff s.yaml --set toll=15 --out o")).contains("toll 10 15"));
    let rows = desk.csv("o/diff.csv");
    let paid = find(&rows, &[("plan", "high"), ("metric", "paid")]);
    assert_eq!(
        (
            ["difference", "ci_low", "ci_high"].map(|column| number(paid, column)),
            paid["verdict"].as_str()
        ),
        ([5.0; 3], "changed")
    );
    desk.write("s.yaml", format!("{TOLL}tolerance: {{ paid: 5 }}"));
    desk.ok("diff s.yaml --set toll=15 --no-charts --out o");
    assert_eq!(
        find(&desk.csv("o/diff.csv"), &[("plan", "high"), ("metric", "paid")])["verdict"],
        "minor"
    );
}

#[test]
fn better_lavish_stitches_change_only_the_plans_that_pick_lavish() {
    let desk = lifestyles();
    desk.ok("diff s.yaml --set lifestyle.lavish.stitches=3d6 --runs 20k --no-charts --out o");
    let rows = desk.csv("o/diff.csv");
    assert_eq!(find(&rows, &[("plan", "lavish"), ("metric", "days")])["verdict"], "changed");
    assert!(
        rows.iter()
            .filter(|row| ["by the item", "basic", "comfortable"].contains(&row["plan"].as_str()))
            .all(|row| row["verdict"] == "same")
    );
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let desk = Desk::with(TOLL);
    let truths = [
        ("summary", 8, "ci_low", "ci_high", 15.0),
        ("differences", 2, "ci_low", "ci_high", 13.5),
        ("effectiveness", 1, "price_low", "price_high", 1.8),
    ];
    let mut covered = [0; 3];
    for seed in 0..200 {
        desk.ok(&format!("run s.yaml --seed {seed} --runs 300 --threads 1 --no-charts --out o"));
        for (count, (file, row, low, high, truth)) in covered.iter_mut().zip(truths) {
            let row = &desk.csv(&format!("o/{file}.csv"))[row];
            *count += i32::from((number(row, low)..=number(row, high)).contains(&truth));
        }
    }
    assert!(covered.iter().all(|count| (180..=198).contains(count)), "{covered:?}");
}

#[test]
fn intents_hold_fail_or_are_unclear() {
    let intents = [
        ("high.won > low.won and not frontier(low) or best(high, 2)", Verdict::Holds),
        ("best(high, 1.5)", Verdict::Fails),
        ("best(high, 1.8)", Verdict::Unclear),
        ("high.won / low.won > 2", Verdict::Unclear),
        ("high.paid.p95 <= 40 and 'high'.paid.min >= 16 and low.won.sd < 2.2", Verdict::Holds),
        ("low.lucky < 0.01%", Verdict::Holds),
        ("low.lucky < 1%", Verdict::Holds),
        ("high.won / low.lucky > 1", Verdict::Unclear),
        ("low.days == high.days", Verdict::Holds),
    ];
    let expect: String = intents.iter().map(|(text, _)| format!("  - {text}\n")).collect();
    let run = Scenario::from_yaml(&format!("{TOLL}expect:\n{expect}")).unwrap().run().unwrap();
    assert_eq!(run.verdicts(), intents);
}

#[test]
fn an_unclear_intent_is_settled_by_about_the_runs_that_it_asks_for() {
    let desk = Desk::with(&format!("{TOLL}expect: [high.won > 14.9]"));
    let needed = desk.json("run s.yaml --runs 1000 --no-charts")["intents"][0]["runs_needed"]
        .as_u64()
        .unwrap();
    // The mean is 15 and the sd 2.74, so the margin comes down to the gap at 2,900 runs.
    assert!((1_500..=10_000).contains(&needed), "{needed}");
    assert_eq!(
        desk.json(&format!("run s.yaml --runs {} --no-charts", 4 * needed))["intents"][0]["verdict"],
        "holds"
    );
}

#[test]
fn check_follows_a_rulebook_from_baseline_to_change_to_acceptance() {
    let desk = Desk::with(
        "rules: house.yaml\nruns: 4000\nmembers: { a: { injury: 9 } }\nplans: { basic: { lifestyle: basic } }",
    );
    desk.write("house.yaml", "extends: needs");
    assert!(desk.ending(1, "check s.yaml").out.contains("respite check s.yaml --update"));
    desk.ok("check s.yaml --update");
    assert!(desk.ok("check s.yaml").contains("Passed"));
    desk.write("house.yaml", "extends: needs\nchoices: { lifestyle: { basic: { price: 15p } } }");
    assert!(flat(&desk.ending(1, "check s.yaml").out).contains("lifestyle.basic.price 10p 15p"));
    assert!(
        desk.ending(1, "check s.yaml --markdown")
            .out
            .contains("| lifestyle.basic.price | 10p | 15p |")
    );
    desk.ok("check s.yaml --update");
    desk.ok("check s.yaml --seed 2 --runs 300");
    desk.write("s.yaml", desk.read("s.yaml") + "\nexpect: [basic.days < 1]");
    assert_eq!(desk.json("check s.yaml")["passed"], false);
}

#[test]
fn check_notices_stored_figures_that_no_longer_come_out() {
    let desk = Desk::with(TOLL);
    desk.ok("check s.yaml --update");
    desk.write(
        "reports/baselines/s.yaml",
        desk.read("reports/baselines/s.yaml").replacen("paid: mean 17", "paid: mean 18", 1),
    );
    assert!(flat(&desk.ending(1, "check s.yaml").out).contains("no longer give 1 stored figure"));
}

#[test]
fn a_baseline_never_replaces_another_scenarios_or_any_other_file() {
    let desk = Desk::with(TOLL);
    desk.write("other/s.yaml", TOLL);
    desk.ok("check s.yaml --update");
    let before = desk.files("reports/baselines");
    assert!(desk.refused("check other/s.yaml --update").contains("another scenario"));
    assert!(desk.refused("check s.yaml --update --baselines other").contains("not a baseline"));
    assert!(desk.files("reports/baselines") == before && desk.read("other/s.yaml") == TOLL);
}

#[test]
fn a_check_that_can_compare_nothing_fails() {
    let desk = Desk::with(TOLL);
    desk.ok("check s.yaml --update");
    desk.write(
        "s.yaml",
        TOLL.replace("low: { bet: low }, high: { bet: high }", "timid: { bet: low }"),
    );
    assert!(desk.ending(1, "check s.yaml").out.contains("--update"));
}
