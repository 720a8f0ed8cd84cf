//! Mistakes that need more than one file, or a flag. The rest are in `tests/cases/refused/`.

use crate::support::*;

#[test]
fn a_mistake_is_shown_in_the_file_that_holds_it() {
    let desk = Desk::with("rules: house.yaml");
    desk.write("house.yaml", "extends: base.yaml\nrules:\n  café: hp += d6 × levle");
    desk.write(
        "base.yaml",
        "member: { hp: 0, level: 1 }\nrules:\n  rest: |\n    hp += 1\n    hp = min(hp, cap)",
    );
    insta::assert_snapshot!(desk.refused("run s.yaml"));
}

#[test]
fn a_legacy_encoding_is_named() {
    let desk = Desk::new();
    desk.write("s.yaml", b"rules: needs\nparty: { purse: \xa330 }");
    insta::assert_snapshot!(desk.refused("run s.yaml"));
}

#[test]
fn what_nothing_reads_is_a_warning_on_every_run() {
    let desk = Desk::with(
        "rules:\n  extends: needs\n  choices:\n    lifestyle:\n      royal: { prise: £5 }\nruns: 10",
    );
    insta::assert_snapshot!(desk.ending(0, "run s.yaml --no-charts --quiet").err);
}

#[test]
fn a_plan_that_hides_a_flag_is_a_warning() {
    let desk = Desk::with("rules: needs\nruns: 10\nplans:\n  rich: { set: { wage: 50 } }");
    assert!(
        desk.ending(0, "run s.yaml --no-charts --set wage=1")
            .err
            .contains("the flag does not reach it")
    );
}

#[test]
fn mistakes_in_flags() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    let lines = [
        "run s.yaml --runs lots",
        "run s.yaml --runs 0",
        "run s.yaml --set wage",
        "run s.yaml --set wgae=3",
        "run s.yaml --set purse=3",
        "run s.yaml --set lifestyle.lavsh.price=3",
        "run s.yaml --set lavish.price=3",
        "run s.yaml --plan lavsh",
        "trace s.yaml",
        "trace s.yaml --plan basic --pick days=worst",
        "diff s.yaml",
        "sweep s.yaml --vary wage=9..3",
        "sweep s.yaml --vary wage=1..200 --vary bed_price=1..200",
        "sweep s.yaml --vary wage=1,000,2,000",
        "sweep s.yaml --vary wgae=1..3",
        "tune s.yaml --vary wage=1..3 --want basic.dyas<3",
        "sensitivity s.yaml water",
        "roll 2d",
        "new --rules neads",
    ];
    insta::assert_snapshot!(
        lines.map(|line| format!("$ respite {line}\n{}", desk.refused(line))).join("\n")
    );
}

#[test]
fn an_empty_rulebook_is_named() {
    let desk = Desk::with("rules: mine.yaml\nparty: { purse: 5 }");
    desk.write("mine.yaml", "");
    insta::assert_snapshot!(desk.refused("run s.yaml"));
}

const PURSE: &str = "runs: 10
days: 1
rules:
  currency: { cp: 1, gp: 100 }
  party: { purse: { start: 9gp, unit: money } }
  metrics: { purse: purse }
  rules:
    pay:
      - purse -= 1gp
";

#[test]
fn each_form_with_two_readings_is_refused_at_once() {
    let desk = |statements: &[&str]| {
        let lines: String = statements.iter().map(|it| format!("      - {it}\n")).collect();
        Desk::with(&format!("{PURSE}{lines}"))
    };
    insta::assert_snapshot!(
        desk(&["purse += 2-5 gp", "purse =+ 1", "purse =- 1", "purse = 0 if day == 1 or 2",])
            .refused("run s.yaml")
    );
    let meant = [
        "purse = purse * 3 / 2",
        "purse += 4/2 + floor(1gp / 3)",
        "purse += 1d4 gp + 1gp",
        "purse += 1d4 + 1cp",
        "purse += -2gp",
        "purse=-1",
        "purse = - 1",
    ];
    assert_eq!(desk(&meant).ending(0, "run s.yaml --no-charts").err, "");
}

#[test]
fn the_money_left_is_refused_as_the_cost_and_so_is_a_path_set_twice() {
    let desk = Desk::with(&format!("{PURSE}compare: {{ cost: purse, effect: days }}"));
    let twice = Desk::with(&format!(
        "{PURSE}plans: {{ a: [set: {{ party.purse: 1 }}, set: {{ party.purse: 2 }}] }}"
    ));
    insta::assert_snapshot!(desk.refused("run s.yaml") + &twice.refused("run s.yaml"));
    desk.write(
        "s.yaml",
        desk.read("s.yaml").replace("purse: purse", "purse: { value: purse, better: lower }"),
    );
    desk.ok("run s.yaml --no-charts");
}
