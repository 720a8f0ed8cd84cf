//! `*` stands for each option or plan.

use crate::support::*;

/// In its two days, the plans spend 0, 10 and 18.
const BEDS: &str = "\
rules:
  member: { spent: 0 }
  choices:
    bed: { barn: {}, Fine inn: { price: 5 }, suite: { price: 9 } }
  rules: { rest: spent += bed.price }
  metrics: { spent: spent }
days: 2
runs: 100
plans:
  barn: { bed: barn }
  Fine inn: { bed: Fine inn }
  suite: { bed: suite }
";

fn beds(more: &str) -> Desk {
    Desk::with(&format!("{BEDS}{more}\n"))
}

/// Each intent that `tune` judges, after its verdict.
fn judged(desk: &Desk, flags: &str) -> Vec<String> {
    let ran = desk.run(&format!("tune s.yaml --vary bed.barn.price=0 --no-charts --out o {flags}"));
    assert!(ran.status < 2, "{}", ran.err);
    desk.csv("o/tune.csv").iter().map(|it| format!("{} {}", it["verdict"], it["intent"])).collect()
}

#[test]
fn each_plan_is_judged_alone() {
    let each = ["holds barn.spent < 12", "holds \"Fine inn\".spent < 12", "fails suite.spent < 12"];
    assert_eq!(judged(&beds(""), "--want \"*.spent < 12\""), each);
    let desk = beds("expect: ['*.spent < 12']");
    assert_eq!(judged(&desk, ""), each);
    assert_eq!(judged(&desk, "--plan suite"), each[2..]);
}

#[test]
fn two_stars_are_one_plan_and_a_product_is_still_a_product() {
    let desk = beds("expect: ['*.spent*2 < 2 * *.spent *.5 + 11', suite.spent*2 > 85% * 40]");
    assert_eq!(
        judged(&desk, ""),
        [
            "holds barn.spent*2 < 2 * barn.spent *.5 + 11",
            "holds \"Fine inn\".spent*2 < 2 * \"Fine inn\".spent *.5 + 11",
            "fails suite.spent*2 < 2 * suite.spent *.5 + 11",
            "holds suite.spent*2 > 85% * 40",
        ]
    );
}

#[test]
fn stars_for_different_things_multiply_and_skip_what_is_forbidden() {
    let desk = beds(
        "search: { minimize: spent, forbid: bed.suite, effort: 0.05 }\n\
         expect: ['needed(bed.*) or *.spent < 12']",
    );
    let all = judged(&desk, "");
    assert_eq!(all.len(), 6);
    assert_eq!(all[4], "holds needed(bed.\"Fine inn\") or \"Fine inn\".spent < 12");
}

#[test]
fn a_baseline_holds_the_intents_and_the_order_of_paths() {
    let desk = beds("set: { bed.suite.price: 1, bed.*.price: 2 }\nexpect: ['*.spent < 12']");
    desk.ok("check s.yaml --update --no-charts --set bed.suite.price=3");
    desk.ok("check s.yaml --no-charts --set bed.suite.price=3");
}

#[test]
fn a_mistake_points_at_the_line_that_was_written() {
    for (intent, message) in [
        ("'*.spnt < 12'", "`spnt` is not"),
        ("'*.spent@3 < 12'", "cycle 3"),
        ("needed(bd.*)", "did you mean `bed`?"),
        ("barn.* < 3", "`barn` is not a choice"),
        ("needed(*)", "an option is named with its choice"),
        ("*.spent < 12", "quote the whole intent"),
    ] {
        let desk = beds(&format!("expect:\n  - {intent}\n  - barn.spent < 12"));
        let error = desk.refused("run s.yaml");
        assert!(error.contains(message) && error.contains("s.yaml:14:"), "{error}");
    }
    let desk =
        beds("search: { forbid: [bed.barn, bed.fine_inn, bed.suite] }\nexpect: needed(bed.*)");
    assert!(desk.refused("run s.yaml").contains("matches nothing"));
}

#[test]
fn fix_keeps_the_star() {
    let desk = beds("expect: ['*.spent < suite.spent + 10%']");
    desk.ok("fix --keep s.yaml");
    assert!(desk.read("s.yaml").ends_with("expect: ['*.spent < suite.spent + 0.1']\n"));
}

#[test]
fn a_path_reaches_every_option_and_a_later_one_wins() {
    assert_eq!(beds("set: { bed.*.price: 2 }").exact_means("spent"), [4.0, 4.0, 4.0]);
    let desk = beds("set: { bed.barn.price: 7, bed.*.price: 2, bed.suite.price: 3 }");
    assert_eq!(desk.exact_means("spent"), [4.0, 4.0, 6.0]);
    desk.ok("sweep s.yaml --vary bed.*.price=1,5 --no-charts --out swept");
    let rows = desk.csv("swept/sweep.csv");
    for plan in ["barn", "Fine inn", "suite"] {
        let row = find(&rows, &[("bed.*.price", "5"), ("plan", plan), ("metric", "spent")]);
        assert_eq!(number(row, "mean"), 10.0);
    }
    assert!(desk.refused("run s.yaml --set bed.*.prise=1").contains("did you mean `price`?"));
}
