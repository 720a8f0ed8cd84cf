//! Generated rulebooks, through the whole of `run`.

#[path = "../../src/engine/agreement/generator.rs"]
mod generator;

use respite::Scenario;

use crate::support::*;

#[test]
fn a_scenario_that_can_be_sampled_gets_its_whole_answer() {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    let (desk, mut answered) = (Desk::new(), 0);
    for seed in 0..cases {
        let text = generator::Generator::scenario(seed, seed % 4 == 0);
        // What is generated is meant to the letter, so it is read as an old record would be.
        let record =
            format!("format: 1\nrespite: 0.1.0\nscenario:\n  {}", text.replace('\n', "\n  "));
        desk.write("old.yaml", record);
        let scenario = Scenario::load(desk.path("old.yaml")).unwrap().with_runs(70).unwrap();
        if scenario.sampling().unwrap().play_to(70, || false).is_ok() {
            let answer = scenario.run().and_then(|run| run.to_json());
            answer.unwrap_or_else(|error| panic!("{error}\nin\n{text}"));
            answered += 1;
        }
    }
    assert!(answered * 3 > cases * 2, "{answered}");
}

#[test]
fn books_are_kept_of_trajectories_that_columns_cannot_play() {
    // Columns cannot tell the largest value from one that overflowed on the way to it.
    let desk = Desk::with(
        "rules:
  party: { x: 'if(d2 == 1, 2147483647, -5)', y: 0, n: 0 }
  rules: { r: 'n += 1; y = x - min(x, (d3 - 2) * (x < 0))' }
  metrics: { n: n, y: y }
days: 3
runs: 100",
    );
    desk.ok("run s.yaml --no-charts --out o");
    assert_eq!(number(find(&desk.csv("o/ledger.csv"), &[("value", "n")]), "gained"), 3.0);
    assert_eq!(
        number(find(&desk.csv("o/timeline.csv"), &[("metric", "n"), ("day", "2")]), "mean"),
        2.0
    );
}
