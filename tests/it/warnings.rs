//! Rules and flags that load, but would give a wrong answer in silence.

use crate::support::*;

const INTEREST: &str = "rules:
  currency: { cp: 1, gp: 100 }
  params: { rate: 100 }
  party: { debt: 1000 }
  rules:
    interest: { for: party, do: debt *= 1 + rate / 100 }
  metrics: { debt: debt }
days: 2
runs: 10
";

#[test]
fn a_quotient_of_constants_is_refused_wherever_its_fraction_comes_from() {
    let desk = Desk::with(INTEREST);
    assert_eq!(desk.ending(0, "run s.yaml --no-charts").err, "");
    desk.write("file.yaml", INTEREST.replace("rate: 100", "rate: 10"));
    desk.write("plan.yaml", format!("{INTEREST}plans: {{ a: {{ set: {{ rate: 10 }} }} }}"));
    for line in [
        "run file.yaml",
        "run plan.yaml",
        "run s.yaml --set rate=10",
        "sweep s.yaml --vary rate=0..100:25",
    ] {
        let message = desk.refused(&format!("{line} --no-charts"));
        assert_eq!(message.matches("`rate / 100` is rounded down").count(), 1, "{line}\n{message}");
    }
}

#[test]
fn flags_are_read_as_files_are() {
    let desk = Desk::with(&INTEREST.replace("*= 1 + rate / 100", "+= rate"));
    for (line, says) in [
        ("run s.yaml --set rate=2.500gp", "2,500gp"),
        ("sweep s.yaml --vary rate=1gp,2.500gp", "2,500gp"),
        ("sweep s.yaml --vary rate=2gp..2.500gp:10cp", "2,500gp"),
        ("tune s.yaml --vary rate=1..2 --want default.debt>2.500gp", "2,500gp"),
    ] {
        let message = desk.refused(&format!("{line} --no-charts"));
        assert!(message.contains(says), "{line}\n{message}");
    }
    let swept = |values: &str| {
        desk.ok(&format!("sweep s.yaml --vary rate={values} --no-charts --out o"));
        let debts = desk.csv("o/sweep.csv").into_iter().filter(|row| row["metric"] == "debt");
        debts.map(|row| number(&row, "mean")).collect::<Vec<_>>()
    };
    assert_eq!(swept("1,2,3gp"), [1200.0, 1400.0, 1600.0]);
    assert_eq!(swept("1..3gp:1gp"), [1200.0, 1400.0, 1600.0]);
    for line in [
        "sweep s.yaml --vary rate=0..1gp:50cp",
        "tune s.yaml --vary rate=1..2 --want default.debt>1/3",
    ] {
        assert_eq!(desk.run(&format!("{line} --no-charts")).err, "", "{line}");
    }
}

#[test]
fn a_bound_that_reads_the_day_or_a_pick_holds_before_the_first_rule() {
    let total = |max: &str, plan: &str| {
        let desk = Desk::with(&format!(
            "rules:
  choices: {{ bed: {{ inn: {{ room: 10 }}, barn: {{ room: 4 }} }} }}
  member: {{ cap: {{ start: 10, max: {max} }}, total: 0 }}
  rules: {{ add: total += cap }}
  metrics: {{ total: total }}
plans: {{ a: {plan} }}
days: 3
runs: 10"
        ));
        desk.ok("run s.yaml --no-charts --out o");
        number(find(&desk.csv("o/summary.csv"), &[("metric", "total"), ("member", "")]), "mean")
    };
    assert_eq!(total("10 - day", "{ bed: inn }"), 24.0);
    assert_eq!(total("bed.room", "{ bed: barn }"), 12.0);
    assert_eq!(total("'min(10 - day, bed.room)'", "{ if: cap < 9, bed: barn }"), 9.0 + 4.0 + 4.0);
}

#[test]
fn rent_that_outlives_the_party_is_refused() {
    let refuses = |rent: &str, until: &str| {
        let desk = Desk::with(&format!(
            "rules:
  party: {{ spent: 0 }}
  member: {{ hp: 3 }}
  procedures: {{ pay(n): spent += n }}
  rules:
    hurt: hp -= 1
    rent: {{ for: party, {rent} }}
  out: hp <= 0
  until: {until}
  metrics: {{ spent: spent }}
  compare: {{ cost: spent, effect: days }}
runs: 10"
        ));
        let ran = desk.run("run s.yaml --no-charts");
        assert_eq!(ran.status == 2, ran.err.contains("goes on charging"), "{}", ran.err);
        ran.status == 2
    };
    assert!(refuses("do: spent += 5", "never"));
    assert!(refuses("do: pay(5)", "all(hp == 9)"));
    assert!(refuses("if: day % 7 == 0, do: spent = spent + 5", "all(not out and hp == 9)"));
    assert!(!refuses("do: pay(5)", "all(out or hp == 9)"));
    assert!(!refuses("do: pay(5)", "all(hp < 1)"));
    assert!(!refuses("even_when_out: true, do: pay(5)", "never"));
    assert!(!refuses("if: not all(out), do: pay(5)", "never"));
    assert!(!refuses("do: spent += 5 * count(hp > 0)", "never"));
    assert!(!refuses("do: { for: member, do: pay(5) }", "never"));
}

#[test]
fn what_is_shipped_gets_no_warning() {
    for file in yaml_files("scenarios") {
        let line = format!("run \"{}\" --runs 10 --no-charts", file.display());
        assert!(!Desk::new().run(&line).err.contains("warning"), "{line}");
    }
}
