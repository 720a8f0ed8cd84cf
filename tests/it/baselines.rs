//! `check` with scenarios or baselines that are broken or gone.

use crate::support::*;

const SMALL: &str =
    "rules: { party: { x: 0 }, rules: { r: x += d6 }, metrics: { x: x } }\nruns: 50\ndays: 2";

fn accepted() -> Desk {
    let desk = Desk::new();
    ["a", "b", "c"].iter().for_each(|name| desk.write(&format!("all/{name}.yaml"), SMALL));
    desk.ok("check all --update");
    desk
}

#[test]
fn one_bad_scenario_or_baseline_leaves_the_others_in_the_summary() {
    for bad in ["all/b.yaml", "reports/baselines/b.yaml"] {
        let desk = accepted();
        desk.write(bad, "rules: [");
        let ran = desk.ending(2, "check all --markdown");
        assert_eq!(ran.out.matches("Passed.").count(), 2, "{}", ran.out);
        assert!(ran.out.contains("b.yaml could not be checked") && ran.err.contains("b.yaml:1"));
        let answers = desk.json("check all");
        assert_eq!([0, 1, 2].map(|place| answers[place]["passed"] == true), [true, false, true]);
    }
}

#[test]
fn repricing_as_the_manual_says_passes_with_no_flag_for_the_price() {
    let page = std::fs::read_to_string(project("docs/repricing.md")).unwrap();
    let desk = Desk::with(page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap());
    desk.ok("balance s.yaml --write --no-charts");
    desk.ok("check s.yaml --update");
    desk.ok("check s.yaml --seed 7");
}

#[test]
fn a_baseline_with_no_scenario_is_a_warning() {
    let desk = accepted();
    assert_eq!(desk.ending(0, "check all/a.yaml").err, "");
    std::fs::remove_file(desk.path("all/b.yaml")).unwrap();
    let ran = desk.ending(0, "check all --markdown");
    assert!([ran.out, ran.err].iter().all(|text| text.contains("b.yaml has no scenario")));
}

#[test]
fn a_baseline_cut_anywhere_is_called_damaged() {
    let desk = accepted();
    let whole = desk.read("reports/baselines/a.yaml");
    let ends_of_lines = whole.trim_end().match_indices('\n').map(|(at, _)| at + 1);
    for length in ends_of_lines.chain((0..whole.len() - 1).step_by(23)) {
        desk.write("reports/baselines/a.yaml", &whole[..length]);
        let message = desk.refused("check all/a.yaml");
        assert!(message.contains("a.yaml is damaged"), "{}\n{message}", &whole[..length]);
    }
}

#[test]
fn a_cut_baseline_of_the_first_release_is_called_damaged() {
    let desk = Desk::with_copy_of(project("tests/released/format-1/house-rule.yaml"));
    let whole =
        std::fs::read(project("tests/released/format-1/baselines/house-rule.yaml")).unwrap();
    for tenths in 1..10 {
        desk.write("reports/baselines/s.yaml", &whole[..whole.len() * tenths / 10]);
        let ran = desk.run("check s.yaml --runs 100");
        assert!(ran.status > 0 && flat(&(ran.out + &ran.err)).contains("is damaged"), "{tenths}");
    }
}
