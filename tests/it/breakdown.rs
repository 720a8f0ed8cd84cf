//! Metrics by group, and the wide tables.

use crate::support::*;

/// A 6 on the first die is an infection, which costs ten days and 5 coins.
const FEVER: &str = "rules:
  params: { fee: 5, rent: 1 }
  party: { sick: d6 == 6, spent: 0, luck: d100 }
  choices: { bed: { barn: { price: 0 }, inn: { price: 1 } } }
  rules: { pay: 'spent += rent * bed.price + if(sick and day == 1, fee, 0)' }
  until: all(day >= if(sick, 12, 3 - bed.price))
  metrics: { spent: { value: spent, better: lower }, infections: sick, luck: luck }
  compare: { cost: spent, effect: days }
runs: 40000
plans: { barn: { bed: barn }, inn: { bed: inn } }";

#[test]
fn runs_are_grouped_by_the_effect_and_the_slowest_are_explained() {
    let desk = Desk::with(FEVER);
    let answer = desk.json("run s.yaml --out o");
    let rows = desk.csv("o/breakdown.csv");
    let slow =
        find(&rows, &[("plan", "inn"), ("by", "days"), ("group", "12"), ("metric", "spent")]);
    assert_eq!(number(slow, "mean"), 17.0);
    assert!((number(slow, "share") - 1.0 / 6.0).abs() < 0.01);
    assert_eq!(number(slow, "runs"), (number(slow, "share") * 32_768.0).round());
    let sentence = answer["unluckiest"][0].as_str().unwrap();
    assert!(sentence.contains("slowest") && sentence.contains("infections"), "{sentence}");
    assert!(!sentence.contains("luck "), "{sentence}");
    assert!(desk.files("o")["breakdown.png"].starts_with(b"\x89PNG"));
}

#[test]
fn a_metric_with_many_values_is_cut_into_fifths() {
    let desk = Desk::with(FEVER);
    desk.ok("run s.yaml --out o --no-charts --by luck --plan inn");
    let mut rows = desk.csv("o/breakdown.csv");
    rows.retain(|row| row["metric"] == "luck");
    assert_eq!(rows.len(), 5);
    for (row, middle) in rows.iter().zip([10.5, 30.5, 50.5, 70.5, 90.5]) {
        assert!((number(row, "mean") - middle).abs() < 1.0, "{row:?}");
    }
    assert!(desk.refused("run s.yaml --by lukc").contains("`luck`"));
}

#[test]
fn wide_tables_hold_the_same_means_as_long_ones() {
    let desk = Desk::with(FEVER);
    desk.ok("run s.yaml --out o --no-charts");
    let (wide, long) = (desk.csv("o/plans.csv"), desk.csv("o/summary.csv"));
    assert_eq!(wide[1]["spent"], find(&long, &[("plan", "inn"), ("metric", "spent")])["mean"]);

    desk.ok("sweep s.yaml --vary fee=1,2 --vary rent=3,4 --out p --no-charts");
    let (wide, long) = (desk.csv("p/pivot.csv"), desk.csv("p/sweep.csv"));
    let wanted = [("plan", "inn"), ("metric", "spent"), ("fee", "2")];
    let long = find(&long, &[wanted.as_slice(), &[("rent", "4")]].concat());
    assert_eq!(find(&wide, &wanted)["rent = 4"], long["mean"]);
}

#[test]
fn run_takes_more_metrics_a_worth_and_markdown() {
    let desk = Desk::with(FEVER);
    let page = desk.ok("run s.yaml --no-charts --metric luck --markdown");
    assert!(page.lines().any(|line| line.starts_with("| plan") && line.contains("luck")), "{page}");
    let best =
        |worth| desk.json(&format!("run s.yaml --no-charts --worth {worth}"))["best"].clone();
    assert_eq!([best(1), best(100)], ["barn", "inn"]);
}
