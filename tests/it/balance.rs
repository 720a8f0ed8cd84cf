//! `respite balance`: the nearest list that works, why there is none, and writing it back.

use crate::support::*;

const OUT: &str = "--no-charts --out o";

/// Ten nights and ten dinners, from a purse of 500gp.
const INN: &str = "# The inn's own list.\r
rules:\r
  currency: { gp: 10, sp: 1 }\r
  params:\r
    room: 40gp   # a night\r
    dinner: '3gp'\r
    tips: { value: 1gp, assumed: Nobody says. }\r
    stabling: 2gp\r
  party: { purse: { start: 500gp, unit: money }, horse: 0 }\r
  rules: { pay: { for: party, do: purse -= room + dinner + tips; horse += stabling } }\r
  metrics: { purse: purse, horse: horse }\r
days: 10\r
runs: 1000\r
";

fn case(name: &str) -> Desk {
    Desk::with_copy_of(project(&format!("tests/cases/balance/{name}.yaml")))
}

/// "path: before to after" for each change.
fn changes(desk: &Desk) -> Vec<String> {
    let rows = desk.csv("o/balance.csv").into_iter().filter(|row| row["before"] != row["after"]);
    rows.map(|row| format!("{}: {} to {}", row["path"], row["before"], row["after"])).collect()
}

fn all_hold(desk: &Desk, line: &str) -> bool {
    let intents = desk.json(&format!("{line} --no-charts --out again"))["intents"].clone();
    let intents = intents.as_array().unwrap();
    !intents.is_empty() && intents.iter().all(|intent| intent["verdict"] == "holds")
}

#[test]
fn three_of_six_beds_are_repriced_and_the_list_holds_exactly_and_on_other_dice() {
    let desk = case("six-beds");
    desk.ok(&format!("balance s.yaml --vary bed.*.price=0..100 {OUT}"));
    assert_eq!(changes(&desk).len(), 3);
    assert!(all_hold(&desk, "run o/balanced.yaml --exact"));
    assert!(all_hold(&desk, "run o/balanced.yaml --seed 9"));
    for row in desk.csv("o/balance.csv") {
        for end in ["low", "high"] {
            let set = format!("--set {}={}", row["path"], row[end]);
            assert!(all_hold(&desk, &format!("run o/balanced.yaml --exact {set}")), "{set}");
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_list_on_any_threads() {
    let files = [1, 3].map(|threads| {
        let desk = case("six-beds");
        desk.ok(&format!("balance s.yaml --threads {threads} {OUT}"));
        desk.files("o")
    });
    assert!(files[0] == files[1]);
}

#[test]
fn one_list_serves_both_parties() {
    let desk = case("two-parties");
    desk.ok(&format!("balance s.yaml --vary fee=0..40 --vary wage=0..40 {OUT}"));
    assert_eq!(changes(&desk).len(), 2);
    for party in ["poor", "rich"] {
        assert!(all_hold(&desk, &format!("run o/balanced.yaml --exact --party {party}")));
    }
}

#[test]
fn it_changes_one_price_to_a_round_amount_and_leaves_guesses_alone() {
    // Any room from 0 to 26gp 2sp would do.
    let desk = Desk::with(INN);
    desk.ok(&format!("balance s.yaml --want \"default.purse > 197gp\" {OUT}"));
    assert_eq!(changes(&desk), ["room: 400 to 250"]);
    let rows = desk.csv("o/balance.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["path"])), ["room", "dinner", "stabling"]);
    assert_eq!([&rows[0]["low"], &rows[0]["high"]], ["0", "262"]);
}

#[test]
fn it_finds_the_near_edge_of_what_jumps_and_what_lies_in_a_far_corner() {
    let desk = Desk::with(
        "rules:
  params: { fee: 150, a: 5, b: 5 }
  party: { paid: 0, won: 0 }
  rules: { pay: { for: party, do: paid = 1 + 100 * (fee < 306); won = a > 16 and b < 3 } }
  metrics: { paid: paid, won: won }
runs: 100",
    );
    desk.ok(&format!("balance s.yaml --vary fee --want \"default.paid < 2\" {OUT}"));
    assert!((306.0..=350.0).contains(&number(&desk.csv("o/balance.csv")[0], "after")));
    desk.ok(&format!("balance s.yaml --vary a --vary b --want \"default.won > 0\" {OUT}"));
    assert_eq!(changes(&desk).len(), 2);
}

#[test]
fn a_list_that_works_today_is_left_alone() {
    let desk = Desk::with(INN);
    let out = desk.ok(&format!("balance s.yaml --want \"default.purse > 10gp\" {OUT}"));
    assert!(changes(&desk).is_empty() && out.contains("No price needs to change"), "{out}");
}

#[test]
fn dice_may_be_listed_and_a_value_that_breaks_the_rules_is_passed_over() {
    let desk = Desk::with(
        "rules:
  params: { share: 6 }
  party_choices: { bed: { cot: { heals: 1d4 } } }
  party: { hp: 0, gold: 0 }
  rules: { rest: { for: party, do: hp += bed.heals; gold += floor(60 / share) } }
  metrics: { hp: hp, gold: gold }
days: 10
runs: 20k
expect: [default.hp > 40 and default.hp < 50, default.gold > 250]",
    );
    desk.ok(&format!(
        "balance s.yaml --vary bed.cot.heals=1d4,1d6,1d8,2d6 --vary share=0..6 {OUT}"
    ));
    let changed = changes(&desk);
    assert_eq!(changed[0], "bed.cot.heals: 1d4 to 1d8");
    assert!(["share: 6 to 1", "share: 6 to 2"].contains(&changed[1].as_str()), "{changed:?}");
}

#[test]
fn two_intents_that_conflict_are_named_and_a_third_is_not() {
    let desk = Desk::with(&format!(
        "{INN}expect: [default.horse > 300, default.purse > 300gp, default.purse < 200gp]"
    ));
    let out = flat(&desk.ending(1, &format!("balance s.yaml --write {OUT}")).out);
    assert!(
        out.contains(
            "these two cannot both hold: “default” brings “purse” to over 300gp on average; and “default” brings “purse” to under 200gp on average."
        ),
        "{out}"
    );
    assert!(out.contains("Your files were not changed.") && desk.read("s.yaml").starts_with(INN));
    assert!(desk.csv("o/balance.csv").iter().all(|row| row["low"].is_empty()));
}

#[test]
fn an_intent_that_no_value_meets_is_named_and_the_rest_are_met() {
    let desk = Desk::with(&format!("{INN}expect: [default.purse > 600gp, default.horse > 300]"));
    let out = flat(&desk.ending(1, &format!("balance s.yaml {OUT}")).out);
    assert!(
        out.contains("set aside, no list was found at which “default” brings “purse” to over 600gp on average."),
        "{out}"
    );
    assert!(matches!(&changes(&desk)[..], [only] if only.starts_with("stabling")));
}

#[test]
fn no_price_saves_an_option_that_does_nothing() {
    let desk = case("hopeless");
    let ran =
        desk.ending(1, &format!("balance s.yaml --vary shop.*.price=0..20 --effort 0.1 {OUT}"));
    assert!(
        flat(&ran.out)
            .contains("No price saves “relic” (shop): nobody needs it even when it is free."),
        "{}",
        ran.out
    );
    assert!(changes(&desk).is_empty());
}

#[test]
fn with_nothing_said_every_priced_option_is_made_needed_against_players_who_adapt() {
    // Each morning a wound of 1 to 12 costs that much, unless it is treated. A salve halves it.
    let desk = Desk::with(
        "rules:
  currency: { gp: 1 }
  member: { wound: 6, _loss: 0 }
  choices: { care: { none: { left: 2 }, salve: { price: 2gp, left: 1 }, healer: { price: 12gp } } }
  rules: { day: _loss += care.price + floor(wound * care.left / 2); wound = d12 }
  metrics: { loss: { value: _loss, better: lower } }
days: 10
runs: 20k
search: { minimize: loss, effort: 0.1 }",
    );
    desk.ok(&format!("balance s.yaml {OUT}"));
    assert_eq!(changes(&desk).len(), 1);
    desk.ok("optimize o/balanced.yaml --exact --no-charts --out again");
    let options = desk.csv("again/options.csv");
    for option in ["salve", "healer"] {
        assert_eq!(find(&options, &[("option", option)])["verdict"], "situational");
    }
}

#[test]
fn writing_changes_only_the_values() {
    let text = format!("{INN}expect: [default.purse > 197gp, default.horse > 280]\r\n");
    let desk = Desk::with(&text);
    let out = desk.ok(&format!("balance s.yaml --write {OUT}"));
    let repriced =
        text.replace("room: 40gp", "room: 25gp").replace("stabling: 2gp", "stabling: 3gp");
    assert_eq!(desk.read("s.yaml"), repriced);
    assert!(out.contains("s.yaml:5: `room` is now 25gp."), "{out}");
}

#[test]
fn what_cannot_be_balanced_is_refused_at_once() {
    let free = "rules: { party: { hp: 0 }, rules: { rest: { for: party, do: hp += d4 } }, metrics: { hp: hp } }";
    let beds = std::fs::read_to_string(project("tests/cases/balance/six-beds.yaml")).unwrap();
    let parties = std::fs::read_to_string(project("tests/cases/balance/two-parties.yaml")).unwrap();
    for (scenario, flags, message) in [
        (free, "--want \"default.hp > 3\"", "there are no prices to change"),
        (INN, "--vary room=1..8", "these numbers have no unit"),
        (&parties, "--vary fee=0..40 --party rich --write", "`--party` tests only one"),
        (&parties, "--vary party.purse", "is set by a party"),
        (INN, "", "there is no intent to meet"),
        (&beds, "--vary bed.*.fee", "fee"),
        (&beds, "--vary bunk.*.price", "bunk"),
        (&beds, "--vary bed.inn.price=9..3", "this range is empty"),
        (&beds, "--vary bed.inn.heals", "gives no range to try"),
        (&beds, "--want \"inn.days < 2\"", "nothing that is varied can move `inn.days < 2`"),
        (INN, "--vary room --want \"default.horse > 900\"", "does not depend on room"),
        (
            INN,
            "--want \"default.purse > 0\" --write --set room=1gp",
            "is not the one that `--write` would save",
        ),
    ] {
        let error = Desk::with(scenario).refused(&format!("balance s.yaml {flags} {OUT}"));
        assert!(flat(&error).contains(message), "{flags}\n{error}");
    }
}
