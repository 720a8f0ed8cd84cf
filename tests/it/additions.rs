//! Fractions, chances, traits, party size and ratios, through every command.

use crate::support::*;

fn mean_of(roll: &str) -> f64 {
    Desk::new().json(&format!("roll \"{roll}\""))["rolls"][0]["mean"].as_f64().unwrap()
}

#[test]
fn a_fraction_makes_the_division_around_it_exact_and_is_rounded_once() {
    for (roll, mean) in [
        ("7 / 2 * 1.5", 5.0),
        ("7 / 2 + 0.5", 4.0),
        ("7 / 2 > 3.25", 1.0),
        ("floor(7 / 2) * 1.5", 4.0),
        ("17%5 + 17 % 5 + 17%-5", 1.0),
        ("200 * 10% - 5", 15.0),
        ("round(-2.5)", -2.0),
        ("ceil(100 * pow(1.15, 8 + 2 * d2))", 470.5),
        ("100 * pow(1.15, 9 + d2) > 403 + d2", 0.75),
        ("403 + d2 == 100 * pow(1.15, 9 + d2)", 0.0),
        ("chance(1 / 3)", 1.0 / 3.0),
        ("chance(d4 * 0.125%)", 0.003125),
        ("pool(2d6 + d8).highest", 1611.0 / 288.0),
    ] {
        assert!((mean_of(roll) - mean).abs() < 1e-9, "{roll}: {}", mean_of(roll));
    }
}

#[test]
fn a_higher_chance_is_true_whenever_a_lower_one_is() {
    let plans = ["14.9%", "15%", "15.01%", "100% / 6", "1.1"]
        .map(|p| format!("'{p}': {{ set: {{ p: {p} }} }}"));
    let desk = Desk::with(&format!(
        "rules: {{ params: {{ p: 0 }}, party: {{ x: chance(p) }}, metrics: {{ x: x }} }}\nplans: {{ {} }}",
        plans.join(", ")
    ));
    desk.ok("run s.yaml --days 0 --runs 20k --trajectories 20k --no-charts --out o");
    let results: Vec<f64> =
        desk.csv("o/trajectories.csv").iter().map(|row| number(row, "x")).collect();
    assert!(results.iter().zip(&results[20_000..]).all(|(lower, higher)| lower <= higher));
    assert!(results[..20_000].iter().sum::<f64>() > 2_800.0);
}

const GUARDS: &str = "rules:
  params: { rate: { value: 50%, range: 25%..1.5, assumed: why } }
  party: { spent: 0 }
  member: { hp: 0 }
  rules: { r: spent += 10 * rate; hp += d4 }
  metrics:
    hp: hp
    spent: spent
    each: { value: hp, party: mean }
    price: { value: spent, per: hp }
days: 1
runs: 20k
members: { guard: { count: 2 } }";

#[test]
fn a_party_of_any_size_can_be_swept_and_tuned() {
    let desk = Desk::with(GUARDS);
    desk.ok("sweep s.yaml --vary members.guard.count=1..3 --metric spent --metric each --metric price --out o");
    let rows = desk.csv("o/sweep.csv");
    for count in 1..=3 {
        let mean = |metric| {
            number(
                find(&rows, &[("members.guard.count", &count.to_string()), ("metric", metric)]),
                "mean",
            )
        };
        assert_eq!(mean("spent"), 5.0 * f64::from(count));
        assert!((mean("each") - 2.5).abs() < 0.05 && (mean("price") - 2.0).abs() < 0.05);
    }
    let tuned = desk.ok(
        "tune s.yaml --vary members.guard.count=1..6 --want \"default.spent >= 20\" --no-charts",
    );
    assert!(flat(&tuned).contains("from 4 to 6"), "{tuned}");
}

#[test]
fn a_fraction_can_be_swept_and_moved_over_its_range() {
    let desk = Desk::with(GUARDS);
    desk.ok("sweep s.yaml --vary rate=10%..30%:10% --metric spent --out o");
    let rows = desk.csv("o/sweep.csv");
    assert_eq!(number(find(&rows, &[("rate", "0.3"), ("metric", "spent")]), "mean"), 6.0);
    desk.ok("sensitivity s.yaml --out o");
    assert!(desk.read("o/sensitivity.csv").contains("rate,0.25,"));
}

#[test]
fn a_ratio_has_an_interval_and_no_percentiles_and_keeps_in_a_baseline() {
    let desk = Desk::with(GUARDS);
    desk.ok("run s.yaml --out o");
    let summary = desk.csv("o/summary.csv");
    let [price, each] =
        ["price", "each"].map(|metric| find(&summary, &[("metric", metric), ("member", "")]));
    assert!(
        number(price, "ci_low") < 2.0
            && 2.0 < number(price, "ci_high")
            && number(price, "ci_high") < 2.03
    );
    assert_eq!([&price["p50"], &each["min"], &each["p50"]], ["", "1", "2.5"]);
    desk.ok("check s.yaml --update");
    assert_eq!(desk.json("check s.yaml")["changes"], serde_json::json!([]));
    assert!(desk.ending(1, "check s.yaml --set rate=1").out.contains("price"));
    assert!(desk.ok("run s.yaml --days 0").contains("undefined"));
}

#[test]
fn the_search_picks_for_the_party_and_sees_traits_and_what_it_is_shown() {
    let desk = Desk::with(
        "rules:
  traits: { class: { monk: { likes: 1 }, bard: { likes: 2 } } }
  party: { joy: 0 }
  member: { tired: d2 - 1 }
  party_choices: { pace: [push, rest] }
  choices: { drink: [tea, ale], luck: [keep, again] }
  rules:
    toast: joy += 3 * (place(drink) == class.likes)
    walk: { for: party, do: joy += 5 * ((pace == rest) == any(tired)) }
    bet: let throw = d6; decide luck with shown = throw; throw = d6 if luck == again; joy += throw
  setup: { born: class = bard if d2 == 1 }
  metrics: { joy: joy }
days: 1
members: { ash: {}, elm: {} }",
    );
    desk.ok("optimize s.yaml --maximize joy --exact --effort 0.05 --runs 50k --no-verdicts --no-charts --out o");
    let (best, rows) = (&desk.csv("o/best.csv")[0], desk.read("o/rows.csv"));
    assert!((number(best, "bound") - 19.5).abs() < 1e-9 && number(best, "goal") > 19.4, "{rows}");
    assert!(["class ==", "shown", "(tired)"].iter().all(|test| rows.contains(test)), "{rows}");
}

#[test]
fn a_trace_tells_cards_dice_and_traits() {
    let trace = |name: &str| {
        let file = project(&format!("tests/cases/values/more-{name}.yaml"));
        Desk::new().ok(&format!(
            "trace \"{file}\"{}",
            if name.starts_with("traits") { " --plan shrewd" } else { "" }
        ))
    };
    assert!(["omens gives", "omens is shuffled"].iter().all(|it| trace("decks").contains(it)));
    assert!(trace("pools").contains("d6 rolls ["));
    assert!(
        ["class wizard", "health sick → well", "house manor"]
            .iter()
            .all(|it| trace("traits-and-choices").contains(it))
    );
}

#[test]
fn a_long_fraction_whose_result_fits_does_not_overflow_on_the_way() {
    let rates = [
        ("99.99%", 9_999, 10_000),
        ("12.345%", 12_345, 100_000),
        ("0.0625%", 625, 1_000_000),
        ("1.0003", 10_003, 10_000),
    ];
    for (rate, above, below) in rates {
        let sum: i64 = (1..=20).map(|face| face * 99_999_989 * above / below).sum();
        let mean = mean_of(&format!("d20 * 99_999_989 * {rate}"));
        assert!((mean - sum as f64 / 20.0).abs() < 1e-4, "{rate}: {mean}");
    }
    let sum: i64 = (1..=4).flat_map(|a| (1..=6).map(move |b| a * 400_000_001 * b * 7 / 100)).sum();
    assert!((mean_of("(d4 * 400_000_001) * (d6 * 7) * 1%") - sum as f64 / 24.0).abs() < 1e-4);
    assert_eq!(mean_of("d4 * 500_000_000 * 99.99% > 999_900_000"), 0.5);
}

#[test]
fn a_quotient_beside_a_fraction_needs_no_warning() {
    assert_eq!(Desk::new().ending(0, "roll \"chance(1/3) + 3/2 * 1.5\"").err, "");
}
