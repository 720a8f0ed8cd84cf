//! Adventures and downtime in turn, through every command.

use crate::support::*;

const DELVE: &str = "rules:
  currency: { gp: 1 }
  params: { loot: 5gp }
  party: { purse: { start: 10gp, unit: money }, spent: { unit: money } }
  member: { hurt: { min: 0 } }
  choices: { bed: { barn: { heals: 1, price: 1gp }, inn: { heals: 2, price: 5gp } } }
  adventure:
    plunder: { for: party, do: purse += loot }
    wounds: hurt += 1 + d3
  rules: { rest: purse -= bed.price; spent += bed.price; hurt -= bed.heals }
  until: all(hurt == 0)
  lost: purse <= 0
  metrics: { purse: purse, spent: { value: spent, better: lower }, reached: cycle }
  compare: { cost: spent, effect: days }
days: 5
cycles: 8
runs: 4000
plans: { barn: { bed: barn }, inn: { bed: inn } }
";

fn mean(rows: &[Row], plan: &str, metric: &str, cycle: &str) -> f64 {
    let cycle = Some(("cycle", cycle)).filter(|_| !cycle.is_empty());
    let keys: Vec<_> = [("plan", plan), ("metric", metric)].into_iter().chain(cycle).collect();
    number(find(rows, &keys), "mean")
}

#[test]
fn the_days_add_up_and_a_lost_party_keeps_its_last_values() {
    let desk = Desk::with(&DELVE.replace("1 + d3", "3"));
    for how in ["", "--exact"] {
        desk.ok(&format!("run s.yaml --no-charts --out o {how}"));
        let (summary, cycles) = (desk.csv("o/summary.csv"), desk.csv("o/cycles.csv"));
        let ends = |plan| {
            ["days", "finished", "lost", "purse", "reached"].map(|it| mean(&summary, plan, it, ""))
        };
        assert_eq!(ends("barn"), [24.0, 1.0, 0.0, 26.0, 8.0]);
        // The inn's last night heals the party and ruins it, and `lost` is read first.
        assert_eq!(ends("inn"), [4.0, 0.0, 1.0, 0.0, 2.0]);
        let course = |plan, metric| ["1", "2", "8"].map(|it| mean(&cycles, plan, metric, it));
        assert_eq!(course("barn", "purse"), [12.0, 14.0, 26.0]);
        assert_eq!(course("inn", "lost"), [0.0, 1.0, 1.0]);
    }
}

#[test]
fn the_finding_says_where_the_money_is_heading() {
    let said = flat(&Desk::with(DELVE).ok("run s.yaml --no-charts --out o"));
    for words in [
        "With “barn” the purse grows by about 2gp an adventure;",
        "with “inn” the purse runs out, and half of all parties are lost by adventure 3.",
        "“inn” is ruled out: it loses the party in",
    ] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn an_earlier_cycle_reads_as_a_campaign_that_ends_there() {
    let desk = Desk::with(DELVE);
    desk.ok("run s.yaml --no-charts --out short --cycles 3");
    let summary = desk.csv("short/summary.csv");
    let intents = ["purse", "lost", "days", "finished"].map(|metric| {
        let known = mean(&summary, "inn", metric, "");
        format!("inn.{metric}@3 < {known:.6} + 0.00001 and inn.{metric}@3 > {known:.6} - 0.00001")
    });
    desk.write("s.yaml", format!("{DELVE}expect: [{}]", intents.join(", ")));
    let answer = desk.json("run s.yaml --no-charts --out o");
    // So tight a claim is within the noise of a sample, but must never fail.
    assert!(answer["intents"].as_array().unwrap().iter().all(|it| it["verdict"] != "fails"));
    for metric in ["purse", "lost", "days"] {
        assert_eq!(
            mean(&desk.csv("o/cycles.csv"), "inn", metric, "3"),
            mean(&summary, "inn", metric, "")
        );
    }
    desk.write(
        "s.yaml",
        format!("{DELVE}expect: ['barn.purse@3 == 16', 'barn.days@2.max == 8', 'inn.lost@1 == 0']"),
    );
    let answer = desk.json("run s.yaml --exact --no-charts --out o");
    assert!(answer["intents"].as_array().unwrap().iter().all(|it| it["verdict"] == "holds"));
    assert_eq!(desk.csv("o/summary.csv").len(), summary.len());
}

#[test]
fn the_ledger_of_each_cycle_adds_up_to_its_change() {
    let desk = Desk::with(DELVE);
    desk.ok("run s.yaml --no-charts --out o");
    let (ledger, cycles) = (desk.csv("o/ledger.csv"), desk.csv("o/cycles.csv"));
    let own = ledger
        .iter()
        .filter(|it| [&it["plan"], &it["value"], &it["cycle"]] == ["inn", "purse", "3"]);
    let change: f64 = own.map(|it| number(it, "gained") - number(it, "lost")).sum();
    assert!(
        (mean(&cycles, "inn", "purse", "2") + change - mean(&cycles, "inn", "purse", "3")).abs()
            < 1e-9
    );
}

#[test]
fn every_command_understands_a_campaign() {
    let desk = Desk::with(DELVE);
    assert!(desk.ok("trace s.yaml --plan barn").contains("Cycle 8, day 2"));
    desk.ok("tune s.yaml --vary loot=2..12:1 --want \"inn.lost@6 < 5%\" --no-charts --out t");
    let verdict = |loot| find(&desk.csv("t/tune.csv"), &[("loot", loot)])["verdict"].clone();
    assert_eq!([verdict("5"), verdict("10")], ["fails", "holds"]);
    desk.ok("sweep s.yaml --vary cycles=1,4 --no-charts --out w");
    assert!(
        number(
            find(&desk.csv("w/sweep.csv"), &[("cycles", "4"), ("plan", "inn"), ("metric", "lost")]),
            "mean"
        ) > 0.5
    );
    desk.ok("check s.yaml --update");
    assert!(desk.ending(1, "check s.yaml --cycles 9").out.contains("cycles"));
    desk.ok("run s.yaml --cycles 3 --no-charts --out a");
    desk.ok("run a/run.json --no-charts --out b");
    assert_eq!(desk.read("a/cycles.csv"), desk.read("b/cycles.csv"));
}

#[test]
fn best_play_sees_the_cycle_and_does_not_win_by_losing() {
    let desk = Desk::with(DELVE);
    for goal in ["--minimize days", "--worth 20gp", "--minimize spent --exact"] {
        desk.ok(&format!("optimize s.yaml {goal} --effort 0.05 --no-verdicts --no-charts --out o"));
        let found = desk.csv("o/best.csv")[0]["plan"].clone();
        desk.ok("run o/best.yaml --no-charts --out r");
        assert!(mean(&desk.csv("r/summary.csv"), &found, "lost", "") <= 0.02, "{goal}");
    }
    desk.write(
        "s.yaml",
        "rules:
  member: { joy: 0 }
  choices: { pace: { rest: {}, feast: {} } }
  rules: { live: 'joy += if(cycle >= 3, 1, -1) if pace == feast' }
  metrics: { joy: joy }
days: 2
cycles: 4
runs: 100",
    );
    desk.ok("optimize s.yaml --maximize joy --exact --effort 0.05 --no-charts --out o");
    assert_eq!(["goal", "bound"].map(|it| number(&desk.csv("o/best.csv")[0], it)), [4.0; 2]);
}

#[test]
fn mistakes_are_refused_and_older_names_keep_their_meaning() {
    for (from, to, says) in [
        ("cycles: 8", "cycles: 1001", "1,000"),
        ("lost: purse <= 0", "lost: hurt > 3", "`lost` is for the party"),
        ("lost: purse <= 0", "lost: d6 == 1", "`lost` cannot roll dice"),
        ("runs: 4000", "expect: ['inn.purse@9 > 0']", "the last is cycle 8"),
        ("{ bed: inn }", "{ set: { cycles: 2 } }", "a plan cannot set `cycles`"),
        ("1 + d3", "6 / (3 - cycle)", "on day 0 of cycle 3"),
    ] {
        let said = flat(&Desk::with(&DELVE.replace(from, to)).refused("run s.yaml --no-charts"));
        assert!(said.contains(says), "{said}");
    }
    let desk = Desk::with(
        "rules: { params: { cycles: 2 }, party: { cycle: cycles }, metrics: { lost: cycle } }",
    );
    desk.ok("run s.yaml --set cycles=7 --runs 9 --no-charts --out o");
    assert_eq!(mean(&desk.csv("o/summary.csv"), "default", "lost", ""), 7.0);
}
