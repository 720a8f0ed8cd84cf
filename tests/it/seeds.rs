//! What a seed promises.

use crate::support::*;

#[test]
fn the_files_are_the_same_on_any_number_of_threads() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        desk.ok(&format!("run s.yaml --runs 20011 --no-charts --out o --threads {threads}"));
        desk.files("o")
    });
    assert!(one == two && one == seven);
}

#[test]
fn a_long_run_is_the_same_on_any_threads_and_simd_level_and_without_the_jit() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let files = |threads: u32, simd: &str, jit: &str| {
        // Tapes are tailored after 40,000 runs at the latest, and become machine code sooner.
        let line = format!("run s.yaml --runs 100003 --no-charts --out o --threads {threads}");
        let mut command = desk.command(&line);
        let ran = command.env("RESPITE_SIMD", simd).env("RESPITE_JIT", jit).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        desk.files("o")
    };
    let interpreted = files(2, "", "off");
    for (threads, simd) in [(1, ""), (7, ""), (2, "avx2"), (2, "baseline")] {
        assert!(files(threads, simd, "") == interpreted, "{threads} threads, SIMD {simd:?}");
    }
}

#[test]
fn a_trajectory_is_the_same_whatever_the_runs_and_the_other_plans() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let [alone, among] = ["--runs 40 --plan triage", "--runs 9000"].map(|flags| {
        desk.ok(&format!("run s.yaml --no-charts --out o --trajectories 40 {flags}"));
        desk.csv("o/trajectories.csv")
            .into_iter()
            .filter(|row| row["plan"] == "triage")
            .collect::<Vec<_>>()
    });
    assert_eq!((alone.len(), &alone), (40, &among));
}

#[test]
fn two_medics_and_two_passes_roll_different_dice() {
    let scenario = respite::Scenario::from_yaml(
        "rules:
  member: { first: 0, second: 0, again: 0 }
  rules:
    treat: [let medic = index, { for: member, if: index == 3 and medic < 3, do: 'let r = d6; first = r if medic == 1; second = r if medic == 2' }]
    twice: [let last = 0, { repeat: 2, do: 'let r = d6; again = r == last; last = r' }]
  metrics: { same: first == second, again: again }
members: { a: {}, b: {}, patient: {} }
days: 1
runs: 100k",
    );
    let run = scenario.unwrap().run().unwrap();
    for metric in ["same", "again"] {
        assert!(
            (run.member_summary("default", metric, "patient").unwrap().mean - 1.0 / 6.0).abs()
                < 0.006
        );
    }
}

#[test]
fn the_lowest_failing_trajectory_is_reported_on_any_number_of_threads() {
    let desk = Desk::with(
        "rules: { party: { x: 0 }, rules: { share: x = 5 / (d30000 - 1) }, metrics: { x: x } }\ndays: 2",
    );
    let [one, seven] =
        [1, 7].map(|threads| desk.refused(&format!("run s.yaml --threads {threads}")));
    assert_eq!(one, seven);
    let run: u64 =
        one.split("--run ").nth(1).unwrap().trim().trim_end_matches('`').parse().unwrap();
    assert!(desk.refused(&format!("trace s.yaml --run {run}")).contains("divided by zero"));
    desk.ok(&format!("run s.yaml --no-charts --runs {}", run - 1));
}

#[test]
fn a_run_can_be_repeated_from_its_record() {
    let desk = Desk::with_copy_of(project("scenarios/house-rule.yaml"));
    desk.ok(
        "run s.yaml --runs 999 --seed 9 --days 9 --set poultice_price=9p --no-charts --out first",
    );
    desk.ok("run first/run.json --no-charts --out second");
    assert_eq!(desk.read("first/summary.csv"), desk.read("second/summary.csv"));
}
