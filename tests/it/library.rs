//! The library, used as a program would.

use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use respite::{Files, Scenario, Search, Verdict};

use crate::support::*;

const INN: &str = "rules:
  params: { rent: 2, unused: 1 }
  party: { spent: 0 }
  member: { hp: 0 }
  choices: { bed: { barn: { price: 0, heals: d2 }, inn: { price: rent, heals: d6 } } }
  rules: { night: spent += bed.price; hp += bed.heals }
  metrics: { spent: { value: spent, better: lower }, hp: hp }
  compare: { cost: spent, effect: hp }
days: 2
runs: 9000
members: { ann: {}, bo: { hp: 10 } }
plans: { barn: { bed: barn }, inn: { bed: inn } }
expect: [inn.hp > barn.hp]";

fn inn() -> Scenario {
    Scenario::from_yaml(INN).unwrap()
}

#[test]
fn a_run_is_read_by_plan_metric_and_member() {
    let run = inn().set("rent", "3").unwrap().run_exact().unwrap();
    assert_eq!((run.plans(), run.frontier()), (vec!["barn", "inn"], vec!["barn", "inn"]));
    assert_eq!(run.summary("inn", "spent").unwrap().mean, 12.0);
    let bo = run.member_summary("barn", "hp", "bo").unwrap();
    assert_eq!((bo.mean, bo.min, bo.median, bo.max), (13.0, 12, 13, 14));
    assert_eq!(run.member_summary("barn", "hp", "nobody"), None);
    assert_eq!(run.verdicts(), [("inn.hp > barn.hp", Verdict::Holds)]);
    assert_eq!(Verdict::Holds.name(), "holds");
    assert!(run.finding().contains("best buy") && flat(&run.to_string()).contains("barn"));
}

#[test]
fn a_scenario_gives_its_warnings_and_takes_another_seed() {
    assert!(inn().warnings().iter().any(|warning| warning.to_string().contains("unused")));
    let hp = |seed| inn().with_seed(seed).run().unwrap().summary("inn", "hp").unwrap().mean;
    assert!(hp(2) == hp(2) && hp(2) != hp(3));
    assert!(inn().with_runs(0).is_err());
}

#[test]
fn the_library_gives_what_the_command_gives() {
    let (desk, run) = (Desk::with(INN), inn().run().unwrap());
    let printed = desk.json("run s.yaml --out command --svg");
    let json: serde_json::Value = serde_json::from_str(&run.to_json().unwrap()).unwrap();
    assert_eq!((&json["summary"], &json["finding"]), (&printed["summary"], &printed["finding"]));
    run.write_report(desk.path("library")).unwrap();
    assert_eq!(desk.read("library/summary.csv"), desk.read("command/summary.csv"));
    let (name, picture) = run.charts().unwrap().remove(0);
    assert_eq!(picture, desk.read(&format!("command/{name}.svg")));
}

#[test]
fn sampling_that_is_stopped_and_continued_equals_one_run() {
    let scenario = inn().with_runs(100_001).unwrap();
    let mut sampling = scenario.sampling().unwrap();
    assert!(sampling.run().is_err());
    sampling.play_to(777, || false).unwrap();
    assert_eq!(sampling.played(), 777);
    let asked = AtomicUsize::new(0);
    sampling.play_to(100_001, || asked.fetch_add(1, Ordering::Relaxed) > 3).unwrap();
    assert!(sampling.played() < 100_001);
    sampling.play_to(100_001, || false).unwrap();
    assert!(
        sampling.run().unwrap().to_json().unwrap() == scenario.run().unwrap().to_json().unwrap()
    );
}

struct Shelf;

impl Files for Shelf {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let text = match path.file_name().and_then(|name| name.to_str()) {
            Some("party.yaml") => "rules: game.yaml\ndays: 3\nruns: 5",
            Some("game.yaml") => "party: { x: 0 }\nrules: { r: x += 2 }\nmetrics: { x: x }",
            _ => return Err(io::ErrorKind::NotFound.into()),
        };
        Ok(Box::new(text.as_bytes()))
    }
}

#[test]
fn files_can_come_from_anywhere() {
    let run = Scenario::load_from(&Shelf, "shelf/party.yaml").unwrap().run().unwrap();
    assert_eq!(run.summary("default", "x").unwrap().mean, 6.0);
    assert!(Scenario::load_from(&Shelf, "other.yaml").is_err());
}

#[test]
fn the_deepest_legal_input_needs_no_large_stack() {
    let nested = |inner: String| format!("{}{inner}{}", "min(9, 1 + ".repeat(6), ")".repeat(6));
    let formulas: String =
        (1..=60).map(|n| format!("    f{n}: {}\n", nested(format!("f{}", n - 1)))).collect();
    let blocks = format!("{}x = f60{}", "{ if: d2 > 0, do: ".repeat(55), " }".repeat(55));
    let text = format!(
        "runs: 40\ndays: 1\nrules:\n  party: {{ x: 0, y: 0 }}\n  metrics: {{ x: x, y: y }}\n  \
         formulas:\n    f0: d2\n{formulas}  rules:\n    r: {blocks}\n    s: y = 0{}",
        " + d1".repeat(5_000)
    );
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(512 << 10).build().unwrap();
    pool.install(|| {
        let scenario = Scenario::from_yaml(&text).unwrap();
        for run in [scenario.run().unwrap(), scenario.run_exact().unwrap()] {
            assert_eq!(["x", "y"].map(|it| run.summary("default", it).unwrap().max), [9, 5_000]);
            assert!(run.to_json().is_ok());
        }
    });
}

#[test]
fn a_plan_found_at_one_worth_can_be_written_out_and_played_again() {
    // A night at the inn costs 2 and heals 2 more than the barn.
    for (worth, spent) in [("0.5", 0.0), ("3", 8.0)] {
        let search = Search::at_worth(worth).without_verdicts().effort(0.01);
        let best = inn().optimize(&search).unwrap();
        assert!(best.roles("bed.inn").is_empty());
        let again = Scenario::from_yaml(&best.to_yaml().unwrap()).unwrap().run().unwrap();
        assert_eq!(again.summary(best.plans()[0], "spent").unwrap().mean, spent);
    }
}
