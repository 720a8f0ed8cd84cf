//! `run --exact` and `roll`.

use crate::support::*;

#[test]
fn an_exact_report_has_no_runs_and_no_margins() {
    let desk = Desk::with_copy_of(project("tests/cases/values/language-inn-or-barn.yaml"));
    assert!(desk.ok("run s.yaml --exact --out o").contains("Exact"));
    assert!(desk.csv("o/summary.csv").iter().all(|row| row["runs"].is_empty()
        && row["ci_low"] == row["mean"]
        && row["ci_high"] == row["mean"]));
    assert!(
        desk.files("o").contains_key("timeline.png") && !desk.files("o").contains_key("ledger.csv")
    );
}

#[test]
fn too_many_states_are_refused_with_their_cause() {
    let desk = Desk::with(
        "rules: { member: { a: d200, b: d200, c: d200 }, until: 'all(a + b + c < day)' }",
    );
    let message = desk.refused("run s.yaml --exact");
    assert!(
        message.contains("`a` of member") && message.contains("leave out `--exact`"),
        "{message}"
    );
}

#[test]
fn a_large_party_is_refused_alike_on_any_number_of_threads() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let [one, four] =
        [1, 4].map(|count| desk.refused(&format!("run s.yaml --exact --threads {count}")));
    assert!(one == four && one.contains("too large to solve exactly"), "{one}{four}");
}

#[test]
fn the_first_of_two_refusals_is_given_whichever_is_found_sooner() {
    let desk = Desk::with(
        "rules:
  party: { a: d200, b: d200, c: 0, x: d2000, y: d2000 }
  rules: { late: c += d20 }
  metrics: { slow: a + b + c, quick: x + y }
days: 6",
    );
    let [one, four] =
        [1, 4].map(|count| desk.refused(&format!("run s.yaml --exact --threads {count}")));
    assert_eq!(one, four);
}

#[test]
fn nearly_the_most_states_are_still_solved() {
    let desk = Desk::with(
        "rules: { party: { a: d1700, b: 0 }, rules: { r: b = d1700 }, metrics: { m: a == b } }\ndays: 1",
    );
    desk.ok("run s.yaml --exact --no-charts");
}

#[test]
fn rolls_have_their_known_means() {
    let known = [
        ("4d6kh3 + 2", 15_869.0 / 1_296.0 + 2.0),
        ("2d20kl", 7.175),
        ("d6!", 4.2),
        ("3d6dh", 5.541_666_666_667),
        ("(d2)d2", 2.25),
        ("5d6cs>=5", 5.0 / 3.0),
    ];
    for (roll, mean) in known {
        let found =
            Desk::new().json(&format!("roll \"{roll}\""))["rolls"][0]["mean"].as_f64().unwrap();
        assert!((found - mean).abs() < 1e-9, "{roll}: {found}");
    }
}

#[test]
fn large_pools_are_solved_without_listing_them() {
    let desk = Desk::new();
    desk.ok("roll 20d10kh5 --out o");
    let fewer_than_five_tens: f64 = [1.0, 20.0, 190.0, 1_140.0, 4_845.0]
        .into_iter()
        .zip(0..)
        .map(|(ways, tens)| ways * 0.1_f64.powi(tens) * 0.9_f64.powi(20 - tens))
        .sum();
    assert!(
        (number(find(&desk.csv("o/roll.csv"), &[("value", "50")]), "exactly")
            + fewer_than_five_tens
            - 1.0)
            .abs()
            < 1e-12
    );
    let pool = desk.json("roll \"roll(6, proficiency) + roll(6, challenge)\" --rules victorian");
    assert!((pool["rolls"][0]["mean"].as_f64().unwrap() - 0.5).abs() < 1e-12);
}

#[test]
fn rolls_stand_side_by_side() {
    insta::assert_snapshot!(Desk::new().ok("roll 2d3 d6"));
}
