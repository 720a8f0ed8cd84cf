//! What may be recommended, and what is said beside it, in every command.

use crate::support::*;

fn case(name: &str) -> Desk {
    Desk::with_copy_of(project(&format!("tests/cases/answers/{name}.yaml")))
}

#[track_caller]
fn assert_says(desk: &Desk, line: &str, parts: &[&str]) {
    let said = flat(&desk.run(&format!("{line} --no-charts --out o")).out);
    assert!(parts.iter().all(|part| said.contains(part)), "respite {line}\n{said}");
}

#[test]
fn where_everybody_dies_no_plan_works() {
    let desk = case("all-die");
    assert_says(
        &desk,
        "sweep s.yaml --vary cold=0,1,3 --worth 5gp",
        &["No plan works where “cold” is 3"],
    );
    let mut rows = desk.csv("o/frontier.csv");
    rows.retain(|row| row["cold"] == "3");
    assert!(rows.iter().all(|row| row["best"] == "no" && row["status"] == "not_comparable"));
    desk.ending(1, r#"tune s.yaml --vary cold=0..4 --want "best(ditch, 5gp)" --no-charts"#);
    for command in ["run", "diff", "check", r#"tune --vary cold=3 --want "ditch.spent < 9""#] {
        assert_says(&desk, &format!("{command} s.yaml --set cold=3"), &["No plan works"]);
    }
    desk.ok("run s.yaml --set cold=3 --worth 1gp");
}

#[test]
fn a_pick_that_the_rules_overturn_is_told_and_not_recommended() {
    let desk = case("swapped-pick");
    assert_says(
        &desk,
        "run s.yaml",
        &[
            "asks for “spa3” (lodging), but the rule “lodge” replaces that with “tavern” every time",
            "same as tavern",
        ],
    );
    let picks = desk.csv("o/picks.csv");
    let shares = ["spa3", "tavern"].map(|option| {
        let row = find(&picks, &[("plan", "grand spa"), ("option", option)]);
        [number(row, "picked"), number(row, "played")]
    });
    assert_eq!(shares, [[1.0, 0.0], [0.0, 1.0]]);
    assert_eq!(find(&desk.csv("o/effectiveness.csv"), &[("plan", "tavern")])["status"], "frontier");
    assert_says(
        &desk,
        "sweep s.yaml --vary days=20,21 --worth 5cr",
        &["“tavern” from 20 to 21", "the rule “lodge” replaces that"],
    );
}

#[test]
fn a_risk_that_the_ranking_ignores_stands_beside_it() {
    let desk = case("unheeded-risk");
    let commands = [
        "run",
        "check",
        "diff --set days=9",
        "sweep --vary days=8,9",
        "tune --vary days=8,9 --want frontier(barber)",
    ];
    for command in commands {
        assert_says(
            &desk,
            &format!("{command} s.yaml"),
            &["“maimed” is 100% with “barber”, against 0% with “surgeon”"],
        );
    }
}

#[test]
fn the_finding_says_what_unfinished_parties_lack() {
    assert_says(
        &case("stuck"),
        "run s.yaml",
        &["“distress” for “miller”", "more days would not help"],
    );
    let slow =
        "rules: { member: { hp: 0 }, rules: { r: hp += d2 }, until: all(hp >= 99) }\nruns: 99";
    assert_says(&Desk::with(slow), "run s.yaml", &["must reach 99 (more days would help)"]);
}

const HOUSING: &str = "rules:
  party: { purse: 500, spent: 0, ease: 0 }
  choices: { home: { rent: { first: 5, daily: 5 }, buy: { first: 70 } }, job: { idle: {}, work: { wage: 3 } } }
  procedures: { pay(sum): purse -= sum; spent += sum }
  rules: { live: 'pay(if(day == 1, home.first, home.daily)); ease += 1; purse += job.wage' }
  metrics: { spent: { value: spent, better: lower }, ease: ease }
  compare: { cost: spent, effect: ease }
days: 10
runs: 100
plans: { rent: { home: rent }, buy: { home: buy, job: work } }";

#[test]
fn another_horizon_and_uncounted_wages_are_mentioned() {
    let told = [
        "with 20 days of downtime and not 10, “buy” would become a best buy",
        "earnings left out come to 30 with “buy”",
    ];
    assert_says(&Desk::with(HOUSING), "run s.yaml", &told);
}

#[test]
fn a_tie_is_called_a_tie() {
    assert_says(&case("best-tie"), "run s.yaml --exact", &["holds", "at 2 cost, a and b are tied"]);
    let desk = Desk::with(
        "rules:
  params: { k: 0 }
  party: { c: 0, h: 0 }
  choices: { bed: { a: {}, b: {} } }
  rules: { one: { if: bed == a, do: c = d20 + k; h = 1 }, two: { if: bed == b, do: c = d20 + 2; h = 2 } }
  metrics: { c: { value: c, better: lower }, h: h }
  compare: { cost: c, effect: h }
days: 1
runs: 5000
plans: { a: { bed: a }, b: { bed: b } }",
    );
    assert_says(
        &desk,
        "sweep s.yaml --vary k=-1,0,1 --worth 2",
        &["“a” at -1; a tie between “a” and “b” at 0; “b” at 1"],
    );
}

#[test]
fn exact_results_take_no_dust_for_a_difference() {
    let desk = Desk::with(
        "rules:
  party: { x: 0, y: 0, z: 0 }
  rules: { r: x += 1001 * d7; y += 1001 * (d3 + d5 - 1); z += 997 * (d7 - 4) }
  metrics: { x: x, y: y, z: z }
days: 9
expect: [default.x - default.y == 0, default.z == 0]",
    );
    let intents = desk.json("run s.yaml --exact --no-charts")["intents"].clone();
    assert_eq!([0, 1].map(|it| intents[it]["verdict"].clone()), ["holds", "holds"]);
}

#[test]
fn a_diff_leads_with_the_best_buy_even_if_no_figure_moved() {
    let desk = Desk::with(HOUSING);
    let lead = desk.json("diff s.yaml --set home.buy.first=20 --no-charts")["finding"][0].clone();
    assert_eq!(lead, "The best buy changes from “rent” to “buy”.");
    let lively = HOUSING.replace("ease += 1", "ease += place(home)");
    desk.write("s.yaml", &lively);
    desk.ok("check s.yaml --update");
    desk.write("s.yaml", lively.replace("ease: ease }", "ease: { value: ease, better: lower } }"));
    let said = desk.run("check s.yaml").out;
    assert!(
        said.contains("“buy” is no longer worth choosing") && !said.contains("Nothing changed"),
        "{said}"
    );
}

#[test]
fn every_shipped_scenario_passes_lint() {
    Desk::new().ok(&format!(r#"lint "{}" --runs 20k"#, project("scenarios")));
}

#[test]
fn loot_is_earned_too_and_wages_that_the_cost_counts_are_not_held_against_it() {
    let says = |cost: &str, loot: &str| {
        let desk = Desk::with(&format!(
            "rules:
  party: {{ purse: {{ start: 100, unit: money }}, spent: {{ unit: money }}, wages: {{ unit: money }} }}
  params: {{ find: 0 }}
  choices: {{ job: {{ idle: {{}}, work: {{ pay: 5 }} }} }}
  adventure: {{ plunder: {{ for: party, do: purse += find }} }}
  rules:
    board: purse -= 8; spent += 8
    work: purse += job.pay; wages += job.pay
  metrics: {{ cost: {{ value: {cost}, better: lower }}, purse: purse, tally: wages }}
  compare: {{ cost: cost, effect: days }}
days: 4
runs: 10
plans: {{ idle: {{}}, busy: {{ job: work, set: {{ find: {loot} }} }} }}"
        ));
        flat(&desk.ok("run s.yaml --no-charts"))
    };
    assert!(says("spent", "30").contains("left out come to 50 with “busy”"));
    assert!(says("spent - wages", "30").contains("left out come to 30 with “busy”"));
    assert!(!says("spent - wages", "0").contains("earnings"));
}
