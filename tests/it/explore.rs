//! `sweep` and `tune`.

use crate::support::*;

const SHOP: &str = "rules:
  currency: { p: 1, £: 20 }
  params:
    fee: { value: 12p, range: 5p..£2, assumed: A guess. }
    idle: { value: 1, range: 0..2, assumed: Another. }
  party: { paid: { unit: money }, won: 0 }
  choices: { shop: { free: { gain: d2 }, dear: { price: fee, gain: d2 + 2 } } }
  rules: { buy: paid += shop.price; won += shop.gain + idle * 0 }
  metrics: { paid: paid, won: won, gap: abs(fee - 20) + won }
  compare: { cost: paid, effect: won }
days: 1
runs: 50k
plans: { free: { shop: free }, dear: { shop: dear } }
expect: ['best(dear, 10p)']
";

#[test]
fn a_point_of_a_sweep_is_exactly_a_run_at_that_value() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    desk.ok("sweep s.yaml --runs 3000 --vary lifestyle.lavish.price=£1..£2:10p --vary lifestyle.lavish.stitches=2d4,3d6 --metric healed[scout] --out swept");
    desk.ok("run s.yaml --runs 3000 --set lifestyle.lavish.price=30 --set lifestyle.lavish.stitches=3d6 --no-charts --out ran");
    let (mut point, summary) = (desk.csv("swept/sweep.csv"), desk.csv("ran/summary.csv"));
    point.retain_mut(|row| {
        (
            row.remove("lifestyle.lavish.price").unwrap(),
            row.remove("lifestyle.lavish.stitches").unwrap(),
        ) == ("30".into(), "3d6".into())
    });
    assert!(point.len() == 6 * 5 && point.iter().all(|row| summary.contains(row)));
    assert!(
        ["sweep.png", "sweep-cost.png", "frontier.png", "frontier.csv"]
            .iter()
            .all(|name| desk.files("swept").contains_key(*name))
    );
}

#[test]
fn a_sweep_says_where_the_best_buy_changes() {
    let said = Desk::with(SHOP).ok("sweep s.yaml --vary fee=5p..£2:10p --worth 10p");
    assert!(flat(&said).contains("“dear” from 5p to 15p; “free” from £1 5p to £1 15p"), "{said}");
}

#[test]
fn tune_finds_a_threshold_known_by_hand() {
    let said = Desk::with(SHOP).ok("tune s.yaml --vary fee=1p..£2 --set fee=£2");
    assert!(
        flat(&said).contains("“dear” is the best buy if one more won is worth 10p, as long as “fee” is from 1p to £1.")
            && said.contains("set:\n  fee: £1\n"),
        "{said}"
    );
}

#[test]
fn tune_finds_both_parts_of_a_range_with_a_hole_and_spends_runs_where_it_is_close() {
    let desk = Desk::with(SHOP);
    let tuned =
        desk.json("tune s.yaml --vary fee=10..30 --want \"free.gap > 4.5\" --no-charts --out o");
    assert_eq!(
        tuned["ranges"],
        serde_json::json!(["fee is from 10 to 16", "fee is from 24 to 30"])
    );
    let rows = desk.csv("o/tune.csv");
    assert_eq!(
        ["10", "11", "17"].map(|fee| find(&rows, &[("fee", fee)])["runs"].as_str()),
        ["50000", "8192", "50000"]
    );
}

#[test]
fn tune_claims_only_the_values_that_it_tried() {
    let desk = Desk::with(SHOP);
    let said = |values| {
        flat(&desk.ok(&format!("tune s.yaml --vary fee={values} --want free.gap>5 --no-charts")))
    };
    assert!(said("30,10").contains("as long as “fee” is 10 or 30."));
    assert!(
        said("10,30,20")
            .contains("as long as “fee” is 10, or “fee” is 30. Nothing below 10 or above 30")
    );
    for stepped in ["10..40:15", "10..30:20"] {
        assert!(said(stepped).contains("between its steps were not tried"));
    }
    assert!(desk.refused("tune s.yaml --vary fee=10-30").contains("write `10..30`"));
    assert!(
        flat(&desk.ok("sweep s.yaml --vary fee=-1,2 --vary days=2,3 --no-charts"))
            .contains("own length")
    );
}

#[test]
fn tune_does_not_recommend_what_a_rare_disaster_spoils() {
    let desk = Desk::with(
        "days: 1
rules:
  params: { fine: 1000000 }
  member: { c: 0 }
  rules: { r: c += 10 + fine * (d20000 == 1) }
  metrics: { c: c }
expect: [default.c < 20]",
    );
    assert!(
        flat(&desk.ok("run s.yaml --runs 8192 --no-charts"))
            .contains("unclear “default” brings “c” to under 20")
    );
    assert!(
        flat(&desk.ok("run s.yaml --runs 10 --no-charts")).contains("playing through one day.")
    );
    let tuned = desk.json("tune s.yaml --vary fine=0,900000,1000000 --no-charts");
    assert_eq!(tuned["ranges"], serde_json::json!(["fine is 0"]));
    desk.ok("tune s.yaml --vary fine=0,1,2 --runs 20k --no-charts --out o");
    assert_eq!(find(&desk.csv("o/tune.csv"), &[("fine", "1")])["runs"], "20000");
    desk.write("s.yaml", desk.read("s.yaml").replace("default.c < 20", "default.c.sd < 1"));
    let judged = desk.json("run s.yaml --runs 8192 --no-charts")["intents"][0].to_string();
    assert!(judged.contains("a rare exception may exist"), "{judged}");
}

#[test]
fn tune_gives_the_nearest_miss_when_nothing_works() {
    assert!(
        flat(&Desk::with(SHOP).ending(1, "tune s.yaml --vary fee=25..30 --no-charts").out)
            .contains("nearest miss is where “fee” is 25")
    );
}

#[test]
fn a_point_that_fails_is_named() {
    assert!(
        Desk::with(SHOP)
            .refused("sweep s.yaml --vary fee=1,0 --set \"shop.dear.gain=6 / fee\"")
            .contains("this is where “fee” is 0")
    );
}
