//! Findings are short, and say nothing that is not so. `web/tests/truth.spec.js` has what only the page can get wrong.

use crate::support::{Desk, flat, project, yaml_files};

fn finding(answer: &serde_json::Value) -> Vec<&str> {
    answer["finding"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn every_example_leads_with_at_most_four_sentences_and_says_what_to_do_next() {
    for file in yaml_files("scenarios") {
        for command in ["run", "sensitivity --worlds 16"] {
            let line = format!("{command} {} --runs 2k --no-charts --json", file.display());
            let ran = Desk::new().run(&line);
            if ran.err.contains("assumed") && ran.status == 2 {
                continue;
            }
            let said = finding(&serde_json::from_str(&ran.out).unwrap()).join(" ");
            assert!(said.split(". ").count() <= 4, "{line}: {said}");
            assert!(ran.out.contains("What to do next"), "{line}");
        }
    }
}

#[test]
fn other_dice_are_not_called_no_change() {
    let game =
        "rules: { party: { n: 0 }, rules: { roll: n += d6 }, metrics: { n: n } }\nruns: 2k\n";
    let desk = Desk::with(game);
    desk.write("seed.yaml", format!("{game}seed: 9\n"));
    assert!(desk.ok("diff s.yaml seed.yaml --no-charts").contains("Only the dice changed"));
    assert!(desk.ok("diff s.yaml s.yaml --no-charts").contains("Nothing changed"));
}

#[test]
fn the_rules_give_each_members_own_start() {
    let desk = Desk::with(
        "rules: { member: { hp: 1, luck: 4 }, metrics: { hp: hp + luck } }\nmembers: { scout: { hp: 5 }, monk: { hp: 9 } }",
    );
    let said = flat(&desk.ok("rules s.yaml"));
    assert!(said.contains("hp scout 5, monk 9") && said.contains("luck 4"), "{said}");
}

#[test]
fn a_sweep_counts_no_cautions_and_its_caption_is_true_in_the_dark() {
    let (desk, file) = (Desk::new(), project("scenarios/lifestyles.yaml"));
    let line = format!("sweep {file} --runs 4k --out o --vary lifestyle.lavish.price=£1..£3:5p");
    assert!(!flat(&desk.ok(&format!("{line} --no-charts"))).contains("such points"));
    desk.ok(&format!("{line} --vary days=20,28 --svg"));
    let pictures = desk.files("o").into_iter().filter(|(name, _)| name.ends_with(".svg"));
    let drawn = String::from_utf8(pictures.flat_map(|(_, bytes)| bytes).collect()).unwrap();
    assert!(drawn.contains("the range of each colour") && !drawn.contains("Darker"));
}

#[test]
fn an_option_that_costs_nothing_to_force_is_replaceable() {
    let desk = Desk::new();
    let file = project("scenarios/srd-downtime.yaml");
    desk.ok(&format!("optimize {file} --effort 0.02 --runs 20k --no-charts --out o"));
    let rows = desk.csv("o/options.csv");
    let own = rows.iter().filter(|row| row["option"] == "comfortable");
    assert_eq!(Vec::from_iter(own.map(|row| &row["verdict"])), ["replaceable"; 3]);
}

#[test]
fn a_bare_number_in_an_intent_is_echoed_with_its_coin() {
    let file = project("scenarios/lifestyles.yaml");
    let line = format!(
        "tune {file} --runs 2k --no-charts --vary lifestyle.lavish.price=0p,£2 --want \"lavish.spent < 15\""
    );
    let ran = Desk::new().run(&line);
    assert!(flat(&(ran.out + &ran.err)).contains("15p"));
}

const TWO_BEDS: &str = "rules:
  party: { spent: { unit: money }, purse: { start: 6, unit: money } }
  member: { hp: 0 }
  choices: { bed: { floor: {}, inn: { price: 2, heal: 3 }, lodge: { price: 2, heal: 3 } } }
  rules:
    pay_up: [bed = floor if purse < bed.price, purse -= bed.price, spent += bed.price]
    sleep: hp += bed.heal + d2
  metrics: { spent: { value: spent, better: lower }, hp: hp }
  compare: { cost: spent, effect: hp }
days: 6
runs: 2k
plans: { floor: { bed: floor }, inn: { bed: inn }, lodge: { bed: lodge } }";

#[test]
fn a_plan_just_like_a_best_buy_is_not_said_to_be_beaten() {
    let said = flat(&Desk::with(TWO_BEDS).ok("run s.yaml --no-charts"));
    assert!(said.contains("“lodge” comes out exactly the same as “inn”"), "{said}");
    assert!(!said.contains("never the best buy"), "{said}");
}

#[test]
fn a_pick_that_is_overturned_names_the_rule() {
    let said = flat(&Desk::with(TWO_BEDS).ok("run s.yaml --no-charts"));
    assert!(
        said.contains("the rule “pay up” replaces that with “floor” 50% of the time."),
        "{said}"
    );
}
