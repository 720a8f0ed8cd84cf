//! The search for best play, and its verdicts on options.

use crate::support::*;

const QUICK: &str = "--effort 0.02 --runs 20k --no-charts --out o";

/// A d6 of healing costs 2, and a d8 costs `price`.
const BEDS: &str = "rules:
  params: { price: 3 }
  party: { spent: 0 }
  member: { hp: { start: 0, max: 12 }, alive: 1 }
  choices:
    bed: { cot: { cost: 2, die: 6 }, inn: { cost: price, die: 8 }, pit: { die: 20, risk: 1 } }
  rules:
    sleep: spent += bed.cost; hp += d(bed.die); alive = 0 if bed.risk and d4 == 1
  out: not alive
  until: all(out or hp == 12)
  metrics: { spent: spent }
  compare: { cost: spent, effect: days }
plans:
  cot: { bed: cot }
";

fn trap() -> Desk {
    Desk::with_copy_of(project("tests/cases/best/trap.yaml"))
}

fn verdicts(desk: &Desk) -> Vec<String> {
    let rows = desk.csv("o/options.csv");
    rows.iter().map(|row| format!("{} {}", row["option"], row["verdict"])).collect()
}

#[test]
fn it_comes_near_each_published_optimum_and_solves_for_it() {
    for file in yaml_files("tests/cases/best") {
        let desk = Desk::with_copy_of(&file);
        let text = desk.read("s.yaml");
        let heading = |key: &str| text.lines().find_map(|it| it.strip_prefix(key)).unwrap();
        let optimum: f64 = heading("# optimum: ").parse().unwrap();
        desk.ok(&format!(
            "optimize s.yaml {} --exact --no-verdicts --effort 0.05 --runs 200k --no-charts --out o",
            heading("# flags: ")
        ));
        let found = &desk.csv("o/best.csv")[0];
        assert!((number(found, "bound") - optimum).abs() < 1e-6, "{file:?}: {found:?}");
        assert!((number(found, "goal") / optimum - 1.0).abs() < 0.025, "{file:?}: {found:?}");
    }
}

#[test]
fn each_option_of_the_trap_gets_its_verdict_sampled_or_solved() {
    for how in ["", "--exact"] {
        let desk = trap();
        desk.ok(&format!("optimize s.yaml --minimize loss {QUICK} {how}"));
        let wanted = "nothing unneeded, pot dominant, relic unneeded, cold unneeded, cook dominant, \
                      ground situational, hammock replaceable, cot replaceable";
        assert_eq!(verdicts(&desk).join(", "), wanted);
        assert!(desk.csv("o/rows.csv").iter().all(|row| number(row, "loss_if_dropped") > 0.0));
    }
}

#[test]
fn the_plans_found_are_the_same_on_any_threads_and_run_from_any_folder() {
    let desk = Desk::with(BEDS);
    let files = [1, 3].map(|threads| {
        desk.ok(&format!("optimize s.yaml {QUICK} --threads {threads}"));
        desk.files("o")
    });
    assert!(files[0] == files[1]);
    let elsewhere = Desk::with(&desk.read("o/best.yaml"));
    assert!(elsewhere.ok("run s.yaml --no-charts").contains("best 1"));
}

#[test]
fn it_does_not_win_by_losing_members() {
    let desk = Desk::with(BEDS);
    desk.ok(&format!("optimize s.yaml --worth 5 --no-verdicts {QUICK}"));
    desk.ok("run o/best.yaml --no-charts --out r");
    assert!(number(find(&desk.csv("r/plans.csv"), &[("plan", "best")]), "out") < 0.012);
}

#[test]
fn bans_conditions_and_the_search_block_bind_the_plan() {
    let picks = |scenario: &str, flags: &str| {
        let desk = Desk::with(scenario);
        desk.ok(&format!("optimize s.yaml --minimize days --no-verdicts {QUICK} {flags}"));
        desk.read("o/rows.csv")
    };
    assert!(picks(BEDS, "").contains("pit"));
    assert!(!picks(BEDS, "--forbid bed.pit").contains("pit"));
    assert!(!picks(BEDS, "--want \"out < 0.01%\"").contains("pit"));
    assert!(!picks(&format!("{BEDS}search: {{ forbid: bed.pit }}"), "").contains("pit"));
    let blind = picks(&format!("{BEDS}search: {{ sees: day }}"), "--want \"out < 10%\"");
    assert!(!blind.contains("hp"), "{blind}");
}

#[test]
fn a_question_that_makes_no_sense_is_refused_with_its_cause() {
    let desk = Desk::with(BEDS);
    desk.write("bare.yaml", "rules: { party: { x: 0 }, rules: { r: x += d6 }, metrics: { x: x } }");
    for (flags, cause) in [
        ("bare.yaml --maximize x", "these rules have no choices"),
        ("bare.yaml", "the search has no goal"),
        ("s.yaml --forbid bed.cot --forbid bed.inn --forbid bed.pit", "every option of `bed`"),
        ("s.yaml --minimize spnet", "did you mean `spent`?"),
        ("s.yaml --forbid pit", "write `bed.pit`"),
        ("s.yaml --worth 1 --want \"days < 0.5\"", "no plan was found that surely meets"),
    ] {
        let message = desk.refused(&format!("optimize {flags} {QUICK}"));
        assert!(message.contains(cause), "{flags}: {message}");
    }
}

#[test]
fn a_nerf_that_players_can_step_around_is_small() {
    let desk = trap();
    desk.ok(&format!("diff s.yaml --set bed.hammock.price=30 --optimize --minimize loss {QUICK}"));
    assert!(number(&desk.csv("o/diff-best.csv")[0], "difference").abs() < 1.0);
    let options = desk.csv("o/diff-options.csv");
    let cot = find(&options, &[("option", "cot")]);
    assert_eq!([&cot["old"], &cot["new"]], ["replaceable", "situational"]);
}

#[test]
fn an_intent_can_ask_whether_an_option_is_needed() {
    let desk = Desk::with(
        "rules:
  party: { x: 0 }
  choices: { tool: { hand: { gain: 1 }, axe: { gain: 3 }, twig: {} } }
  rules: { r: x += tool.gain }
  metrics: { x: x }
days: 1
runs: 100
expect: [dominant(tool.axe), needed(tool.twig)]",
    );
    let intents = &desk.json("run s.yaml --no-charts")["intents"];
    assert_eq!([&intents[0]["verdict"], &intents[1]["verdict"]], ["holds", "fails"]);
    let tuned = desk.ok("tune s.yaml --vary tool.axe.gain=1,2 --want needed(tool.axe) --no-charts");
    assert!(flat(&tuned).contains("as long as the gain of “axe” is 2"), "{tuned}");
}
