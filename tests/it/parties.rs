//! `parties`: one question, put to several tables.

use respite::Scenario;

use crate::support::*;

/// After four days, poor has 24 - 4 × fee and rich has 432 - 4 × fee.
const GAME: &str = "\
rules:
  params: { fee: 5, level: 1 }
  party: { purse: 0 }
  member: { hp: 1 }
  rules: { week: { for: party, do: purse += level - fee } }
  metrics: { purse: purse, hp: hp }
days: 4
runs: 200
";
const PARTIES: &str = "\
parties:
  poor: { party: { purse: 20 } }
  rich: { party: { purse: 400 }, set: { level: 8 } }
";

fn desk(more: &str) -> Desk {
    Desk::with(&format!("{GAME}{PARTIES}{more}"))
}

fn mean(desk: &Desk, folder: &str, metric: &str) -> f64 {
    let rows = desk.csv(&format!("{folder}/summary.csv"));
    number(find(&rows, &[("metric", metric), ("member", "")]), "mean")
}

#[test]
fn each_party_has_a_folder_under_one_page() {
    let desk = desk("expect: [default.purse > 10, some_party(default.purse > 10)]");
    let answer = desk.json("run s.yaml --out o --trajectories 3");
    assert_eq!([mean(&desk, "o/poor", "purse"), mean(&desk, "o/rich", "purse")], [4.0, 412.0]);
    assert_eq!(desk.csv("o/rich/trajectories.csv").len(), 3);
    assert_eq!([0, 1].map(|it| &answer["parties"][it]["party"]), ["poor", "rich"]);
    assert_eq!([0, 1].map(|it| &answer["intents"][it]["verdict"]), ["fails", "holds"]);
    assert!(desk.read("o/report.html").contains("run.html\">rich</a>"));
    desk.ok("run o/rich/run.json --no-charts --out again");
    assert_eq!(mean(&desk, "again", "purse"), 412.0);
    desk.ok("sweep s.yaml --vary fee=1,2 --no-charts --out o");
    assert!(desk.path("o/poor/sweep.csv").exists() && desk.path("o/poor/summary.csv").exists());
    assert!(desk.ending(0, "trace s.yaml").err.contains("the first party, `poor`"));
    desk.ok("lint s.yaml");
}

#[test]
fn a_party_beats_the_scenario_and_flags_beat_the_party() {
    let desk = desk("set: { party.purse: 1000, level: 2 }");
    desk.ok("run s.yaml --party poor --no-charts --out o");
    assert_eq!(mean(&desk, "o", "purse"), 8.0);
    desk.ok("check s.yaml --update --set party.purse=50 --set level=5 --days 2");
    desk.ok("run reports/baselines/s.yaml --party rich --set fee=4 --no-charts --out o");
    assert_eq!(mean(&desk, "o", "purse"), 52.0);
}

#[test]
fn a_partys_members_replace_the_scenarios() {
    let desk = Desk::with(&format!(
        "{GAME}members: {{ bo: {{ hp: 2 }} }}\nset: {{ members.bo.hp: 3 }}\nparties:\n  usual:\n  other: {{ members: {{ ada: {{ hp: 7 }} }}, expect: 'default.hp[ada] == 7' }}"
    ));
    desk.ok("run s.yaml --no-charts --out o");
    assert_eq!([mean(&desk, "o/usual", "hp"), mean(&desk, "o/other", "hp")], [3.0, 7.0]);
    // Only the parties have the member that the scenario's intent names.
    desk.write("s.yaml", format!("{GAME}expect: 'default.hp[ada] > 1'\nparties:\n  a: {{ members: {{ ada: {{ hp: 2 }} }} }}\n  b: {{ members: {{ ada: {{ hp: 3 }} }} }}"));
    desk.ok("check s.yaml --update");
    desk.ok("check s.yaml");
}

#[test]
fn one_baseline_guards_every_party() {
    let desk = desk("expect: some_party(default.purse > 10)\n");
    let text = desk.read("s.yaml");
    desk.ok("check s.yaml --update");
    desk.ok("check s.yaml");
    desk.ok("check s.yaml --party poor");
    desk.refused("check s.yaml --party poor --update");
    for (old, new, said) in [
        ("purse: 400", "purse: 300", "the check of “rich” fails"),
        ("  poor: { party: { purse: 20 } }\n", "", "only the baseline has “poor”"),
        ("  poor:", "  more:\n  poor:", "the check of “more” fails"),
        ("> 10", "> 1000", "the design fails 1 intent"),
    ] {
        desk.write("s.yaml", text.replace(old, new));
        assert!(flat(&desk.ending(1, "check s.yaml").out).contains(said), "{said}");
    }
    desk.write("s.yaml", GAME);
    assert!(flat(&desk.ending(1, "check s.yaml").out).contains("only for poor and rich"));
}

#[test]
fn tune_gives_the_values_that_suit_every_party() {
    let desk =
        desk("expect: [default.purse > 0, default.purse < 425, some_party(default.purse < 13)]");
    let answer = desk.json("tune s.yaml --vary fee=0..9 --no-charts");
    assert_eq!(answer["ranges"][0], "fee is from 3 to 5");
    assert_eq!(answer["parties"][1]["ranges"][0], "fee is from 2 to 9");
    desk.ending(1, "tune s.yaml --vary fee=6..9 --no-charts");
    desk.ok("tune s.yaml --vary fee=6..9 --no-charts --party rich");
}

#[test]
fn diff_pairs_the_parties_by_name() {
    let desk = desk("");
    desk.write("t.yaml", desk.read("s.yaml").replace("poor", "thin").replace("400", "300"));
    let answer = desk.json("diff s.yaml t.yaml --no-charts --out o");
    assert_eq!(answer["parties"].as_array().unwrap().len(), 1);
    assert!(answer["finding"].to_string().contains("“thin” was added"));
    let rows = desk.csv("o/rich/diff.csv");
    assert_eq!(number(find(&rows, &[("metric", "purse")]), "difference"), -100.0);
}

#[test]
fn no_folder_changes_if_one_is_in_the_way() {
    let desk = desk("");
    desk.write("o/rich/summary.csv", "mine");
    assert!(desk.refused("run s.yaml --no-charts --out o").contains("is in the way"));
    assert_eq!(desk.files("o").into_keys().collect::<Vec<_>>(), ["rich"]);
}

#[test]
fn mistakes_in_parties_are_refused() {
    let many: Vec<String> = (0..17).map(|it| format!("p{it}: {{}}")).collect();
    for (more, said) in [
        ("parties: { '..': {} }", "cannot name a party"),
        ("parties: { a/b: {} }", "cannot name a party"),
        ("parties: { CON: {} }", "Windows keeps"),
        ("parties: { a: {}, A: {} }", "given twice"),
        ("parties: { a: { plans: {} } }", "a key of a party"),
        ("parties: { a: {}, b: { set: { fe: 1 } } }", "with the party `b`"),
        ("parties: { b: {} }", "is not a party"),
        ("parties: { a: { expect: some_party(default.hp > 0) } }", "of one party"),
        ("parties: { a: {} }\nexpect: not some_party(default.hp > 0)", "a whole intent"),
        ("", "has no `parties`"),
        (&format!("parties: {{ {} }}", many.join(", ")), "limit of 16 parties"),
    ] {
        let error = Desk::with(&format!("{GAME}{more}")).refused("run s.yaml --party a");
        assert!(error.contains(said), "{more}\n{error}");
    }
}

#[test]
fn the_library_plays_one_party_at_a_time() {
    let scenario = Scenario::from_yaml(&format!("{GAME}{PARTIES}")).unwrap();
    assert_eq!(scenario.parties(), ["poor", "rich"]);
    assert!(scenario.run().is_err_and(|error| error.to_string().contains("several parties")));
    assert!(scenario.party("rich").unwrap().set("fee", "1").unwrap().run().is_ok());
}
