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

/// Two dice, of which the first is the party's and the second decides a ratio.
const DICE: &str = "rules:
  party: { a: d6, b: d20 }
  member: { own: a }
  metrics:
    a: a
    b: b
    big: 1000000000 + a * b
    six: { value: a == 6, unit: chance }
    each: { value: own + index, party: mean }
    rate: { value: b, per: a }
members: { one: {}, two: {} }
days: 1
runs: 150k";

/// The exact mean of each metric over the throws that `meet` a test, and their share of all throws.
fn conditional_means(meet: impl Fn(f64, f64) -> bool) -> ([(&'static str, f64); 6], f64) {
    let throws = (1..=6).flat_map(|a| (1..=20).map(move |b| (f64::from(a), f64::from(b))));
    let throws = Vec::from_iter(throws.filter(|&(a, b)| meet(a, b)));
    let mean = |of: fn(f64, f64) -> f64| {
        throws.iter().map(|&(a, b)| of(a, b)).sum::<f64>() / throws.len() as f64
    };
    let (a, b) = (mean(|a, _| a), mean(|_, b| b));
    let (big, six) = (1e9 + mean(|a, b| a * b), mean(|a, _| f64::from(a == 6.0)));
    (
        [("a", a), ("b", b), ("big", big), ("six", six), ("each", a + 1.5), ("rate", b / a)],
        throws.len() as f64 / 120.0,
    )
}

/// Within four and a half standard errors, by its own margin.
fn assert_near(row: &Row, column: &str, exact: f64) {
    let margin = number(row, "ci_high") - number(row, "ci_low");
    assert!((number(row, column) - exact).abs() <= 1.15 * margin + 1e-9, "{exact}: {row:?}");
}

#[test]
fn where_gives_the_exact_conditional_means_of_every_run() {
    let desk = Desk::with(DICE);
    type Test = fn(f64, f64) -> bool;
    let cases: [(&str, Test); 5] = [
        ("six", |a, _| a == 6.0),
        ("not six and b > 14", |a, b| a != 6.0 && b > 14.0),
        ("six == no and (a + b <= 4 or each[two] == 7)", |a, b| {
            a != 6.0 && (a + b <= 4.0 || a == 5.0)
        }),
        ("a >= 30% * b", |a, b| 10.0 * a >= 3.0 * b),
        ("each > 4.5 and b / a != 2", |a, b| a > 3.0 && b != 2.0 * a),
    ];
    for (condition, meet) in cases {
        desk.ok(&format!("run s.yaml --where \"{condition}\" --out o --no-charts"));
        let ((means, share), shares, summary) =
            (conditional_means(meet), desk.csv("o/where.csv"), desk.csv("o/summary.csv"));
        assert_near(&shares[0], "share", share);
        for (metric, exact) in means {
            let row = find(&summary, &[("metric", metric), ("member", "")]);
            assert_near(row, "mean", exact);
            assert_eq!(number(row, "runs"), (number(&shares[0], "share") * 150_000.0).round());
        }
    }
}

#[test]
fn a_condition_that_every_run_meets_gives_the_figures_of_a_plain_run() {
    let desk = Desk::with(DICE);
    desk.ok("run s.yaml --out all --no-charts");
    desk.ok("run s.yaml --where a>0 --out o --no-charts --threads 3");
    for (plain, met) in desk.csv("all/summary.csv").iter().zip(desk.csv("o/summary.csv")) {
        for column in ["runs", "mean", "sd", "ci_low", "ci_high", "min", "max"] {
            assert_eq!(plain[column], met[column], "{column}: {plain:?}");
        }
    }
}

#[test]
fn by_takes_two_metrics_and_gives_the_exact_mean_of_each_group() {
    let desk = Desk::with(DICE);
    for (flags, least) in [("--by a --by b", 1.0), ("--by a,b --where b>10", 11.0)] {
        desk.ok(&format!("run s.yaml {flags} --out o"));
        let (mut rows, mut share) = (desk.csv("o/breakdown.csv"), 0.0);
        rows.retain(|row| row["member"].is_empty());
        for row in &rows {
            let (low, high) = row["then_group"].split_once(" to ").unwrap();
            let within = |a, b| {
                a == number(row, "group")
                    && (low.parse().unwrap()..=high.parse().unwrap()).contains(&b)
            };
            let (means, _) = conditional_means(within);
            means
                .iter()
                .filter(|it| it.0 == row["metric"])
                .for_each(|it| assert_near(row, "mean", it.1));
            share += if row["metric"] == "a" { number(row, "runs") / 150_000.0 } else { 0.0 };
        }
        assert_eq!(rows.iter().filter(|row| row["metric"] == "a").count(), 30);
        assert!((share - (21.0 - least) / 20.0_f64).abs() <= 0.001 * (least - 1.0) + 1e-9);
    }
}

#[test]
fn a_condition_that_few_runs_meet_or_none_says_so() {
    let desk = Desk::with(DICE);
    assert!(desk.ok("run s.yaml --where a>6 --out o").contains("No run met"));
    assert!(
        desk.csv("o/summary.csv").iter().all(|row| row["runs"] == "0" && row["mean"].is_empty())
    );
    assert!(
        flat(&desk.ok("run s.yaml --where \"six and b == 1\" --runs 1000 --out o"))
            .contains("very few runs")
    );
    for (flags, message) in [
        ("--where sixx", "`six`"),
        ("--where rate>1", "is a ratio"),
        ("--where a.p95>1", "a condition on a run"),
        ("--where 1>0", "names no metric"),
        ("--by a,b,six", "one metric or two"),
    ] {
        assert!(flat(&desk.refused(&format!("run s.yaml {flags}"))).contains(message), "{flags}");
    }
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
