//! The expert, its verdicts, and the players below it.

use crate::support::*;

const QUICK: &str = "--effort 0.05 --no-charts --out o";

/// A d6 tells each hand tomorrow's weather. Fishing pays 6 in a calm and costs 6 in a storm.
const FISHING: &str = "rules:
  member: { sea: d6, gold: 0 }
  choices: { job: [mend, fish, sulk] }
  rules:
    work:
      - gold += 1 if job == mend
      - gold += if(sea <= 4, 6, -6) if job == fish
      - sea = d6
  metrics: { gold: gold }
  search: { maximize: gold }
days: 3
runs: 20k
members: { ann: {}, bo: {} }
plans:
  keen: { job: fish }
";

fn case(name: &str, flags: &str) -> Desk {
    let desk = Desk::with_copy_of(project(&format!("tests/cases/players/{name}.yaml")));
    let text = desk.read("s.yaml");
    let goal = text.lines().find_map(|line| line.strip_prefix("# flags: ")).unwrap();
    let town = std::fs::read(project("tests/cases/players/towns/gallowmere.yaml")).unwrap();
    desk.write("towns/gallowmere.yaml", town);
    desk.ok(&format!("optimize s.yaml {goal} {flags}"));
    desk
}

fn verdict(desk: &Desk, option: &str) -> String {
    find(&desk.csv("o/options.csv"), &[("option", option)])["verdict"].clone()
}

fn goal_of(desk: &Desk, player: &str) -> f64 {
    number(find(&desk.csv("o/players.csv"), &[("player", player)]), "goal")
}

#[test]
fn each_ban_loses_what_it_truly_does() {
    for name in ["large-purse", "no-decision", "typed-plan-wins", "hidden-curse", "town-poor"] {
        let desk = case(
            name,
            if name == "town-poor" { "--effort 0.1 --runs 20k --no-charts --out o" } else { QUICK },
        );
        let options = desk.csv("o/options.csv");
        for want in read_csv(project(&format!("tests/cases/players/{name}.bans.csv")).as_ref()) {
            let (choice, option) = want["option"].split_once('.').unwrap();
            let got = find(&options, &[("choice", choice), ("option", option)]);
            assert!(
                (number(got, "banned") - number(&want, "loss")).abs()
                    <= 1.5 * number(&want, "within"),
                "{name}: {got:?}"
            );
            let is_needed = ["dominant", "situational", "fixed"].contains(&got["verdict"].as_str());
            let is_right = match want["needed"].as_str() {
                "yes" => is_needed || name == "town-poor" && got["verdict"] == "unclear",
                "no" => !is_needed,
                "fixed" => got["verdict"] == "fixed",
                _ => true,
            };
            assert!(is_right, "{name}: {got:?}");
        }
    }
}

#[test]
fn an_option_that_pays_where_nobody_learns_to_take_it_is_not_called_needless() {
    let desk = case("hard-to-learn", QUICK);
    assert!(!["unneeded", "replaceable"].contains(&verdict(&desk, "trade").as_str()));
}

#[test]
fn the_expert_never_sees_what_is_hidden_even_when_solving() {
    let desk = case("hidden-curse", &format!("{QUICK} --exact"));
    assert!(goal_of(&desk, "expert").abs() < 1.0);
    assert!(number(find(&desk.csv("o/options.csv"), &[("option", "open")]), "banned") < 1.0);
}

#[test]
fn the_ladder_who_and_habits_have_their_true_figures() {
    let desk = Desk::with(FISHING);
    let said = flat(&desk.ok(&format!("optimize s.yaml {QUICK}")));
    // Six picks, each worth (1 + 2 + 0) / 3 at random, 2 by fishing always, and 4 + 1/3 at best.
    for (player, truth) in [("random", 6.0), ("habit", 12.0), ("best", 26.0), ("expert", 26.0)] {
        assert!((goal_of(&desk, player) - truth).abs() < 0.4, "{player}");
    }
    let who = desk.csv("o/who.csv");
    assert!(
        (number(find(&who, &[("member", "bo"), ("option", "fish")]), "share") - 2.0 / 3.0).abs()
            < 0.05
    );
    let habit = &desk.csv("o/habits.csv")[0];
    assert_eq!([&habit["if"], &habit["option"], &habit["instead"]], ["sea > 4", "fish", "mend"]);
    assert!((number(habit, "cost") - 14.0).abs() < 0.6);
    assert!(said.contains("when sea is over 4. Picking “mend” instead at those times"), "{said}");
    let cells = desk.csv("o/when.csv");
    assert!(
        cells
            .iter()
            .filter(|cell| cell["x"] == "sea")
            .all(|cell| (cell["option"] == "fish") == (number(cell, "x_value") <= 4.0))
    );
    assert!(cells.iter().any(|cell| cell["x"] == "sea"));
    assert_eq!(
        ["mend", "fish", "sulk"].map(|it| verdict(&desk, it)),
        ["situational", "situational", "unneeded"]
    );
    assert!(
        said.contains("Thinking pays") && said.contains("“sulk” (job) is never worth taking"),
        "{said}"
    );
}

#[test]
fn a_game_of_roles_is_said_to_have_no_decisions() {
    let said =
        flat(&case("no-decision", QUICK).ok(&format!("optimize s.yaml --maximize calm {QUICK}")));
    assert!(
        said.contains("the game has no decisions")
            && said.contains("“nun” take “chapel” (activity) every day"),
        "{said}"
    );
}

#[test]
fn intents_name_the_players_and_ask_for_a_real_choice() {
    let intents = "expect: [keen.gold < 50% * expert.gold, random.gold > habit.gold, real_choice(job.fish), real_choice(job.sulk)]";
    let desk = Desk::with(&format!("{FISHING}search: {{ effort: 0.05 }}\n{intents}"));
    let judged = &desk.json("run s.yaml --no-charts")["intents"];
    assert_eq!(
        [0, 1, 2, 3].map(|place| &judged[place]["verdict"]),
        ["holds", "fails", "holds", "fails"]
    );
    let figures = judged[0]["figures"].as_str().unwrap();
    let gold: f64 = figures.rsplit("expert: ").next().unwrap().parse().unwrap();
    assert!((gold - 26.0).abs() < 0.3, "{figures}");
}

#[test]
fn a_typed_plan_keeps_its_name_from_a_player() {
    let desk =
        Desk::with(&format!("{FISHING}  expert: {{ job: sulk }}\nexpect: [expert.gold == 0]"));
    assert_eq!(desk.json("run s.yaml --no-charts")["intents"][0]["verdict"], "holds");
}

#[test]
fn a_gain_that_the_goal_leaves_out_is_not_judged() {
    let desk = Desk::with(
        "rules:
  party: { purse: { start: 100, unit: money }, spent: { unit: money } }
  member: { hp: 0, lore: 0 }
  choices:
    job: { rest: {}, work: {} }
    hobby: { none: {}, study: { price: 2 }, preen: { price: 2 } }
  rules:
    live:
      - purse -= hobby.price; spent += hobby.price
      - purse += 5 if job == work
      - hp += d4 if job == rest
      - lore += 1 if hobby == study
  metrics: { spent: { value: spent, better: lower }, hp: hp, lore: lore, purse: purse }
  compare: { cost: spent, effect: hp }
days: 3
runs: 5k",
    );
    let said = flat(&desk.ok(&format!("optimize s.yaml --worth 2 {QUICK}")));
    let verdicts = ["rest", "work", "study", "preen"].map(|it| verdict(&desk, it));
    assert_eq!(verdicts, ["not_judged", "not_judged", "not_judged", "unneeded"]);
    assert!(
        said.contains("“work” (job) earns money, which")
            && said.contains("raises “lore”, which plans are not"),
        "{said}"
    );
}

#[test]
fn each_plan_that_is_not_counted_has_its_own_reason() {
    let desk = Desk::with(&format!(
        "{FISHING}  idle: {{ job: sulk }}\n  seer: {{ if: sea < 5, job: fish }}\nsearch: {{ hides: sea }}"
    ));
    let said = flat(&desk.ok(&format!("optimize s.yaml --forbid job.sulk --no-verdicts {QUICK}")));
    assert!(
        said.contains(
            "“idle” is not used as the plan to beat: it takes “sulk” (job), which is banned."
        ),
        "{said}"
    );
    assert!(
        said.contains(
            "“seer” is not used as the plan to beat: it looks at sea, which players cannot see."
        ),
        "{said}"
    );
    assert!(goal_of(&desk, "expert") < 13.0);
}

#[test]
fn the_expert_keeps_to_a_want_that_costs() {
    let risky = FISHING
        .replace("metrics: { gold: gold }", "metrics: { gold: gold, trips: trips }")
        .replace("gold: 0 }", "gold: 0, trips: 0 }");
    let desk =
        Desk::with(&risky.replace("      - sea = d6", "      - sea = d6; trips += job == fish"));
    desk.ok(&format!("optimize s.yaml --want \"trips < 2.2\" --no-verdicts {QUICK}"));
    // Each trip gains 5 over mending.
    assert!((14.0..17.2).contains(&goal_of(&desk, "expert")), "{}", goal_of(&desk, "expert"));
}

#[test]
fn the_same_seed_gives_the_same_files_on_any_threads_and_processor() {
    let files = [(1, ""), (2, "baseline"), (7, "")].map(|(threads, simd)| {
        let desk = Desk::with_copy_of(project("scenarios/town.yaml"));
        desk.write(
            "games/saltmarket.yaml",
            std::fs::read(project("scenarios/games/saltmarket.yaml")).unwrap(),
        );
        let mut command = desk.command(&format!(
            "optimize s.yaml --party poor --effort 0.01 --runs 3k --no-charts --out o --threads {threads}"
        ));
        assert!(command.env("RESPITE_SIMD", simd).output().unwrap().status.success());
        desk.files("o")
    });
    assert!(files[0] == files[1] && files[0] == files[2]);
}

#[test]
fn an_option_that_matters_only_to_a_want_is_needed() {
    let desk = Desk::with(
        "rules:
  party: { gold: 0, sick: 0 }
  choices: { job: { dig: { pay: 2 }, loaf: {} }, wash: [never, soap] }
  rules: { work: gold += job.pay * d4, germs: sick = 1 if wash == never and d6 == 1 }
  metrics: { gold: gold, sick: { value: sick, unit: chance, better: lower } }
days: 5
runs: 20k
search: { maximize: gold, want: [sick < 5%] }",
    );
    desk.ok(&format!("optimize s.yaml {QUICK}"));
    assert_eq!([verdict(&desk, "soap"), verdict(&desk, "never")], ["dominant", "unneeded"]);
}

#[test]
fn no_plan_reaches_a_forbidden_option_by_falling_back_on_it() {
    let desk = Desk::with(
        "rules:
  member: { night: 0, paid: 0 }
  choices: { bed: { ditch: { price: 1 }, barn: { price: 2 }, inn: { price: 5 } } }
  allowed: { bed: night == 0 or bed.price != 2 }
  rules: { sleep: paid += bed.price; night += 1 }
  metrics: { bill: paid }
days: 3
runs: 2k
plans: { plain: { bed: inn }, sly: { bed: barn } }",
    );
    let said =
        flat(&desk.ok(&format!("optimize s.yaml --minimize bill --forbid bed.ditch {QUICK}")));
    assert_eq!([goal_of(&desk, "best"), goal_of(&desk, "expert")], [12.0; 2]);
    assert!(said.contains("“sly” is not used as the plan to beat: it takes “ditch”"), "{said}");
}

#[test]
fn a_ratio_with_nothing_to_divide_by_is_not_blamed_on_the_rules() {
    let desk = Desk::with(
        "rules:
  member: { paid: 0, got: 0 }
  choices: { bed: { barn: { price: 2 }, inn: { price: 5 } } }
  rules: { sleep: paid += bed.price }
  metrics: { rate: { value: paid, per: got } }",
    );
    let refusal = desk.ending(2, &format!("optimize s.yaml --minimize rate {QUICK}")).err;
    assert!(refusal.contains("a ratio has no value under any plan"), "{refusal}");
}

#[test]
fn a_plan_is_unfair_only_for_what_players_cannot_see() {
    let desk = Desk::with(
        "rules:
  member: { hp: d6, gold: 0 }
  traits: { blood: { common: {}, royal: { luck: 2 } } }
  decks: { omens: [1, 1, 2, 3, 5] }
  choices: { job: [mend, fish] }
  rules: { work: 'gold += if(job == fish, hp - 3 + blood.luck, 1)' }
  metrics: { gold: gold }
days: 3
runs: 2k
members: { ann: {}, bo: { blood: royal } }
search: { maximize: gold, sees: [lowest(hp)] }
plans:
  wary: { if: lowest(hp) > 3, job: fish }
  snob: { if: blood == royal, job: fish }
  lucky: { if: blood.luck > 0, job: fish }
  counter: { if: left(omens) > 4, job: fish }",
    );
    let said = flat(&desk.ok(&format!("optimize s.yaml --no-verdicts {QUICK}")));
    let is_unfair =
        |plan| said.contains(&format!("“{plan}” is not used as the plan to beat: it looks"));
    assert_eq!(
        ["wary", "snob", "lucky", "counter"].map(is_unfair),
        [false, true, true, true],
        "{said}"
    );
}

#[test]
fn no_other_player_stands_in_for_a_habit_under_which_the_rules_fail() {
    let desk = Desk::with(
        "rules:
  party: { tilt: 0, gold: 0 }
  choices: { lean: { left: { by: -1 }, right: { by: 1 } } }
  rules: { walk: [tilt += lean.by, gold += 6 / (3 - abs(tilt))] }
  metrics: { gold: gold }
days: 4
runs: 2k
search: { maximize: gold, effort: 0.05 }
plans: { steady: [{ if: tilt > 0, lean: left }, { lean: right }] }
expect: [habit.gold > 90% * expert.gold]",
    );
    let ran = desk.run("check s.yaml");
    assert!(flat(&ran.err).contains("`habit` cannot be measured"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_row_that_also_keeps_a_want_says_so_beside_its_gain() {
    let desk = Desk::with(
        "rules:
  party: { gold: 0, sick: 0 }
  choices: { wash: [never, soap] }
  rules: { germs: sick = 1 if wash == never and d6 == 1, work: 'gold += d4 + if(sick, 0, 2)' }
  metrics: { gold: gold, sick: { value: sick, unit: chance, better: lower } }
days: 5
runs: 20k
search: { maximize: gold, want: [sick < 5%] }",
    );
    let said = flat(&desk.ok(&format!("optimize s.yaml --no-verdicts {QUICK}")));
    assert!(said.contains(", and too many runs go wrong"), "{said}");
    assert_eq!(desk.csv("o/rows.csv").len(), 1);
}

#[test]
fn a_value_named_cycle_is_not_called_the_adventure() {
    let desk = Desk::with(
        &FISHING
            .replace("{ sea:", "{ cycle:")
            .replace("(sea ", "(cycle ")
            .replace("- sea ", "- cycle "),
    );
    let said = flat(&desk.ok(&format!("optimize s.yaml --no-verdicts {QUICK}")));
    assert!(said.contains("if cycle is") && !said.contains("adventure's number"), "{said}");
}
