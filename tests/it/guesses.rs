//! `sensitivity` and `balance --robust`, on games whose answers can be worked out by hand.

use crate::support::*;

const OUT: &str = "--out o --no-charts";

const SHOP: &str = "rules:
  currency: { p: 1, £: 20 }
  params:
    fee: { value: 12p, range: 1p..£2, assumed: A guess. }
    idle: { value: 1, range: 0..2, assumed: Another. }
    wage: { value: 2p, range: 0p..£5, assumed: No plan works. }
    tip: { value: 2, assumed: It has no range. }
  party: { paid: { unit: money }, won: 0, seen: 0 }
  choices: { shop: { free: { gain: d2 }, dear: { price: fee, gain: d2 + 2 }, work: { price: -wage } } }
  rules: { buy: paid += shop.price; won += shop.gain; seen += idle + tip }
  metrics: { paid: paid, won: won, seen: seen }
  compare: { cost: paid, effect: won }
days: 1
runs: 50k
plans: { free: { shop: free }, dear: { shop: dear } }
expect: ['best(dear, 10p)']
";

fn assert_holds(row: &Row, column: &str, truth: f64, within: f64) {
    let [low, value, high] = ["ci_low", column, "ci_high"].map(|it| number(row, it));
    assert!((value - truth).abs() <= within && low <= truth && truth <= high, "{truth}: {row:?}");
}

#[test]
fn two_guesses_together_turn_the_advice_where_neither_does_alone() {
    let desk = Desk::with_copy_of(project("tests/cases/guesses/road-or-ferry.yaml"));
    for seed in 1..=3 {
        let said = flat(&desk.ok(&format!("sensitivity s.yaml --worth 1 --seed {seed} {OUT}")));
        assert!(said.contains("most of all on “bandits”"), "{said}");
        assert!(said.contains("“ferry” is the best buy mostly when “bandits” is over"), "{said}");
        assert_holds(
            find(&desk.csv("o/acceptability.csv"), &[("plan", "road")]),
            "share",
            17.0 / 27.0,
            0.01,
        );
        let settle = desk.csv("o/settle.csv");
        for (param, truth) in [("bandits", 16.0 / 9.0), ("ransom", 4.0 / 3.0), ("gulls", 0.0)] {
            assert_holds(
                find(&settle, &[("param", param)]),
                "value_of_knowing",
                truth,
                0.1 * truth,
            );
        }
    }
    let worlds = desk.csv("o/worlds.csv");
    let spent =
        Vec::from_iter(worlds.iter().filter(|it| it["plan"] == "road" && it["metric"] == "spent"));
    assert_eq!(spent.len(), 1_024);
    let luck = |row: &Row| number(row, "mean") - number(row, "bandits") * number(row, "ransom");
    assert!(spent.iter().all(|row| (luck(row) - luck(spent[0])).abs() < 1e-9));
}

#[test]
fn noise_does_not_pass_for_doubt_about_a_guess() {
    // The plans tie but for their luck, and `echo` only stirs the dice.
    let desk = Desk::with(
        "rules:
  params: { echo: { value: 3, range: 1..40, assumed: x }, edge: { value: 0, range: -2..3, assumed: x } }
  party: { paid: 0 }
  party_choices: { way: [left, right] }
  rules: { go: { for: party, do: 'paid += if(way == left, (d100 + echo) % 100, 100 - d100 + edge)' } }
  metrics: { paid: { value: paid, better: lower } }
  compare: { cost: paid, effect: days }
days: 1
runs: 20k
plans: { left: { way: left }, right: { way: right } }",
    );
    let answer = desk.json(&format!("sensitivity s.yaml --worth 0 --worlds 256 {OUT}"));
    assert_eq!(answer["settle_first"], serde_json::json!(["edge"]));
    let settle = desk.csv("o/settle.csv");
    assert_holds(find(&settle, &[("param", "echo")]), "value_of_knowing", 0.0, 0.05);
    assert_holds(find(&settle, &[("param", "edge")]), "value_of_knowing", 0.5, 0.25);
}

#[test]
fn it_tells_a_guess_that_matters_from_one_that_does_not_and_one_that_is_not_tried() {
    let desk = Desk::with(SHOP);
    let answer = desk.json("sensitivity s.yaml --out o");
    assert_eq!([&answer["settle_first"][0], &answer["not_tried"][0]], ["fee", "wage"]);
    assert_eq!(answer["not_tried"].as_array().unwrap().len(), 1);
    // `dear` is the best buy at 10p while the fee is at most 20p.
    assert_holds(&desk.csv("o/holds.csv")[0], "share", 0.5, 0.01);
    let wanted = [("param", "fee"), ("value", "40"), ("plan", "dear"), ("metric", "paid")];
    assert_eq!(number(find(&desk.csv("o/sensitivity.csv"), &wanted), "difference"), 28.0);
    let shares = desk.csv("o/acceptability.csv");
    assert_holds(find(&shares, &[("plan", "dear"), ("worth", "5")]), "share", 0.25, 0.03);
    assert!(
        ["acceptability.png", "settle.png"]
            .iter()
            .all(|it| desk.files("o")[*it].starts_with(b"\x89PNG"))
    );

    let alone = flat(&desk.ok(&format!("sensitivity s.yaml --worlds 0 {OUT}")));
    assert!(
        alone.contains("1 of 3 guesses can change the best buys or an intent: “fee”."),
        "{alone}"
    );
    assert!(
        alone.contains("“wage” is not used by any plan that works")
            && alone.contains("not moved: tip."),
        "{alone}"
    );
    assert!(!desk.files("o").contains_key("worlds.csv"));

    let searched =
        desk.json(&format!("sensitivity s.yaml --optimize --worth 1p --worlds 256 {OUT}"));
    assert_eq!(searched["not_tried"], serde_json::json!([]));
}

#[test]
fn the_same_seed_gives_the_same_worlds_on_any_threads() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let [one, three] = [1, 3].map(|threads| {
        desk.ok(&format!("sensitivity s.yaml infection_percent stitches_per_stress --runs 3000 --worlds 32 --threads {threads} {OUT}"));
        ["worlds", "settle", "acceptability", "holds"].map(|it| desk.read(&format!("o/{it}.csv")))
    });
    assert_eq!(one, three);
}

#[test]
fn a_world_whose_rules_fail_is_reported_and_sinks_no_other() {
    let desk = Desk::with(&SHOP.replace("seen += idle + tip", "seen += tip / idle"));
    let said = flat(&desk.ok(&format!("sensitivity s.yaml --worlds 60 {OUT}")));
    assert!(
        said.contains("The rules fail in 20 of the 60 worlds")
            && said.contains("with “idle” set to 0"),
        "{said}"
    );
    let failures = desk.csv("o/failures.csv");
    assert!(
        failures.len() == 20
            && failures.iter().all(|it| it["idle"] == "0" && it["error"].contains("zero"))
    );
    assert!(desk.csv("o/worlds.csv").iter().all(|it| it["idle"] != "0"));
}

#[test]
fn with_no_guess_it_says_how_to_mark_one() {
    let bare = "rules: { params: { k: 1 }, party: { n: k }, metrics: { n: n } }";
    for (scenario, flags, message) in [
        (bare.to_owned(), "sensitivity s.yaml", "range: 0..10, assumed:"),
        (
            bare.replace("k: 1", "k: { value: 1, assumed: x }"),
            "sensitivity s.yaml",
            "`k` has no range",
        ),
        (
            bare.to_owned(),
            "balance s.yaml --vary k=0..9 --want default.n>3 --robust 90%",
            "no param is marked",
        ),
        (SHOP.to_owned(), "sensitivity s.yaml --worlds 3", "too few worlds"),
        (
            SHOP.to_owned(),
            "balance s.yaml --vary shop.free.price=0..9 --robust 90",
            "such as `90%`",
        ),
    ] {
        let error = flat(&Desk::with(&scenario).refused(flags));
        assert!(error.contains(message), "{flags}\n{error}");
    }
}

#[test]
fn a_robust_price_holds_in_the_share_of_worlds_that_is_asked() {
    let desk = Desk::with(
        "rules:
  params: { loot: { value: 60, range: 1..100, assumed: x }, rent: 80 }
  party: { purse: 0 }
  rules: { week: { for: party, do: purse += loot - rent + d3 - 2 } }
  metrics: { purse: purse }
days: 1
runs: 20k
expect: [default.purse > 0.5]",
    );
    let rent = |flags: &str| {
        desk.ok(&format!("balance s.yaml --vary rent=0..100 {flags} {OUT}"));
        number(&desk.csv("o/balance.csv")[0], "after")
    };
    assert!((50.0..60.0).contains(&rent("")));
    assert!((10.0..=20.0).contains(&rent("--robust 80%")));
    desk.ok("sensitivity o/balanced.yaml --seed 5 --out p --no-charts");
    assert!(number(&desk.csv("p/holds.csv")[0], "share") >= 0.8);
    desk.ending(1, &format!("balance s.yaml --vary rent=30..100 --robust 80% {OUT}"));
}
