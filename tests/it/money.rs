//! Money, split by the option that was picked.

use crate::support::*;

/// Two days of a town with these rules. Ann prays and Bo gambles, and both sleep at the inn.
fn town(rules: &str) -> Desk {
    let desk = Desk::with(&format!(
        "rules:
  currency: {{ g: 1 }}
  party: {{ purse: {{ start: 500g, unit: money }} }}
  party_choices: {{ lodging: {{ barn: {{ price: 0g }}, inn: {{ price: 5g }} }} }}
  choices: {{ activity: {{ idle: {{}}, chapel: {{ price: 8g }}, gamble: {{ price: 4g }} }} }}
  formulas: {{ fee: activity.price }}
  procedures:
    pay(n): purse -= n
  rules:
{rules}
  metrics: {{ purse: purse }}
days: 2
runs: 100
members: {{ ann: {{}}, bo: {{}} }}
plans:
  usual:
    - {{ if: index == 1, activity: chapel }}
    - {{ activity: gamble, lodging: inn }}
"
    ));
    desk.ok("run s.yaml --no-charts --out o");
    desk
}

fn shares(rules: &str) -> Vec<String> {
    let share = |row: &Row| {
        let [gained, lost] = ["gained", "lost"].map(|column| number(row, column));
        format!("{}/{} +{gained} -{lost}", row["rule"], row["option"])
    };
    town(rules).csv("o/money.csv").iter().map(share).collect()
}

#[test]
fn money_belongs_to_the_option_that_its_amount_or_its_condition_reads() {
    let rules = "    tithe: { for: party, do: pay(1) }
    lodge: { for: party, do: pay(lodging.price) }
    win: purse += 3 if lodging == barn or activity == gamble
    book:
      - let due = fee
      - activity = idle
      - pay(due) if lodging == inn";
    assert_eq!(
        shares(rules),
        [
            "tithe/ +0 -2",
            "lodge/inn +0 -10",
            "win/gamble +6 -0",
            "book/chapel +0 -16",
            "book/gamble +0 -8"
        ]
    );
}

#[test]
fn an_amount_that_reads_several_options_stays_with_its_rule() {
    let rules = "    both: pay(fee + lodging.price)
    everyone: { for: party, do: pay(sum(fee)) }";
    assert_eq!(shares(rules), ["both/ +0 -44", "everyone/ +0 -24"]);
}

#[test]
fn the_shares_add_up_to_the_ledger() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    desk.ok("run s.yaml --runs 500 --no-charts --out o");
    let (money, ledger) = (desk.csv("o/money.csv"), desk.csv("o/ledger.csv"));
    let lavish = find(&money, &[("plan", "lavish"), ("value", "purse"), ("option", "lavish")]);
    assert!(number(lavish, "lost") > 0.0);
    for share in &money {
        for column in ["gained", "lost"] {
            let is_alike =
                |row: &&Row| ["plan", "value", "rule"].iter().all(|&key| row[key] == share[key]);
            let [split, whole] = [&money, &ledger].map(|rows| {
                rows.iter().filter(is_alike).map(|row| number(row, column)).sum::<f64>()
            });
            assert!(number(share, column) >= 0.0 && (split - whole).abs() < 1e-6, "{share:?}");
        }
    }
}
