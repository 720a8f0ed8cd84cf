//! Notation from books and other dice tools. `tests/cases/notation.csv` has a row for each form.

use crate::support::*;

fn desk_with_coins() -> Desk {
    let desk = Desk::new();
    desk.write("gold.yaml", "currency: { cp: 1, sp: 10, gp: 100 }\nrules: {}");
    desk.write("sterling.yaml", "currency: { d: 1, s: 12, £: 240 }\nrules: {}");
    desk
}

fn mean_of(ran: &Ran) -> f64 {
    let facts: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    facts["rolls"][0]["mean"].as_f64().unwrap()
}

#[test]
fn each_form_has_its_value_or_its_rewrite() {
    let desk = desk_with_coins();
    let mut faults = Vec::new();
    for case in read_csv(project("tests/cases/notation.csv").as_ref()) {
        let rules = match case["coins"].as_str() {
            "" => String::new(),
            coins => format!("--rules {coins}.yaml"),
        };
        let ran = desk.run(&format!("roll \"{}\" --json {rules}", case["expression"]));
        let outcome = match ran.status {
            0 if ran.err.is_empty() => "value",
            0 => "warns",
            _ => "refused",
        };
        if outcome != case["outcome"]
            || !ran.err.contains(&case["says"])
            || ran.status == 0 && (mean_of(&ran) - number(&case, "mean")).abs() > 1e-6
        {
            faults.push(format!(
                "{}: {outcome}\n{}{:.200}",
                case["expression"],
                ran.err,
                flat(&ran.out)
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn sampled_dice_agree_with_their_exact_odds() {
    let rolls = [
        "d66",
        "d666",
        "3d66kh2",
        "4dF",
        "4dFkh2",
        "2d6min3",
        "3d8ro1min3max6dl",
        "d10x>=9",
        "6d6!cs>=5",
        "6d6!!cs>=5",
        "4d6!cs>=7",
        "4d6x<3cs<=2",
        "(d3)d(d4 + 2)!cs>(d6)",
    ];
    for roll in rolls {
        let desk = Desk::with(&format!(
            "days: 1\nruns: 20k\nrules:\n  party: {{ x: 0 }}\n  metrics: {{ x: x }}\n  rules:\n    throw: x = {roll}"
        ));
        desk.ok("run s.yaml --no-charts --out o");
        let summary = desk.csv("o/summary.csv");
        let sampled = find(&summary, &[("metric", "x")]);
        let exact = mean_of(&desk.run(&format!("roll \"{roll}\" --json")));
        let error = number(sampled, "sd") / 20_000_f64.sqrt();
        assert!(
            (number(sampled, "mean") - exact).abs() < 4.5 * error,
            "{roll}: {exact}, {sampled:?}"
        );
    }
}

#[test]
fn a_table_for_a_digit_die_needs_only_the_rows_it_can_reach() {
    let rows: String = (1..=6).map(|tens| format!("{tens}1-{tens}6: {tens}, ")).collect();
    let desk = Desk::new();
    desk.write("r.yaml", format!("formulas:\n  tens: {{ roll: d66, table: {{ {rows} }} }}"));
    assert!((mean_of(&desk.run("roll tens --rules r.yaml --json")) - 3.5).abs() < 1e-9);
}

#[test]
fn names_and_coins_that_look_like_notation_keep_their_meaning() {
    let desk = Desk::new();
    desk.write("names.yaml", "params: { x: 2, df: 3, k3: 4, d6k3: 5, d6x: 6, x10: 7 }\nrules: {}");
    let ran =
        desk.run("roll \"x + df + k3 + d6k3 + d6x + x10 + x x 10\" --rules names.yaml --json");
    assert_eq!((mean_of(&ran), ran.err.as_str()), (47.0, ""));
    desk.write("coins.yaml", "currency: { min: 1, x: 10, k: 100 }\nrules: {}");
    let ran = desk.run("roll \"2d1min + 2d1x + 2d1k\" --rules coins.yaml --json");
    assert_eq!(mean_of(&ran), 222.0);
}

#[test]
fn a_rewrite_in_a_file_is_of_the_line_at_fault() {
    let desk =
        Desk::with("rules:\n  party: { x: 0 }\n  rules:\n    a: |\n      x = 1\n      x += 2W6\n");
    let message = desk.refused("run s.yaml");
    assert!(message.contains("s.yaml:6") && message.contains("2d6"), "{message}");
}

#[test]
fn a_roll_shows_enough_digits_to_check_against_a_table() {
    assert!(Desk::new().ok("roll 4d6kh3").contains("0.0772%"));
    assert!(Desk::new().ok("roll 10d6").contains("0.000001654%"));
    assert!(Desk::new().ok("roll \"3d6 == 18\"").contains("is true 0.463% of the time"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_roll_that_is_to_be_opened_has_a_report() {
    let desk = Desk::new();
    // With no programs to be found, no browser starts.
    assert!(
        desk.command("roll d6 --open")
            .env("PATH", desk.path("none"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(desk.path("reports/roll/report.html").exists());
}
