//! Spellings from books: each has its meant value, or is refused with rewrites that `fix` applies.

use crate::support::*;

fn scenario(statement: &str) -> String {
    format!(
        "rules:
  currency: {{ cp: 1, sp: 10, gp: 100 }}
  params: {{ fee: 2gp, rate: 10 }}
  member: {{ x: {{ unit: money }}, hp: {{ start: d10, max: 10 }} }}
  rules:
    a: {statement}   # Not a byte of this may move.
  metrics: {{ x: x, hp: hp, f: fee + rate }}
days: 2
"
    )
}

fn assert_gives(desk: &Desk, mean: f64) {
    let found = desk.exact_means("x")[0];
    assert!((found - mean).abs() < 1e-6, "{found}, not {mean}, from\n{}", desk.read("s.yaml"));
}

#[test]
fn a_form_with_one_reading_has_that_value_and_no_warning() {
    for (statement, mean) in [
        ("x += 4 sp/day", 80.0),
        ("x += 4 sp per day", 80.0),
        ("x += 1d4+1 gp/day", 700.0),
        ("x = fee - 20%", 160.0),
        ("x = fee + 10%", 220.0),
        ("x = fee; x -= 5%", 190.0),
        ("x = d100 <= 35%", 0.35),
        ("x = 1 gp and 5 sp", 150.0),
        ("x = 4d6x100", 1400.0),
        ("x = free", 0.0),
        ("x = hp / 4", 1.0),
    ] {
        let desk = Desk::with(&scenario(statement));
        assert_gives(&desk, mean);
        assert_eq!(desk.ending(0, "run s.yaml --runs 9 --no-charts").err, "", "{statement}");
    }
}

/// A refused statement, and the mean of `x` under each rewrite that it is offered.
const REFUSED: [(&str, &[f64]); 24] = [
    ("x = 1d10!>=9", &[6.875, 0.2]),
    ("x = 10d6>4", &[10.0 / 3.0, 5.0, 1.0]),
    ("x = 2d6ro<2", &[25.0 / 3.0, 47.0 / 6.0]),
    ("x = 1d20cs>19+5", &[15.5, 5.05]),
    ("x = d20kh", &[13.825, 10.5]),
    ("x = d88", &[49.5, 44.5]),
    ("x = 2-12", &[7.0, -10.0]),
    ("x = 5-10 gp", &[750.0, -500.0, -995.0]),
    ("x = 4d6r1k3", &[22_283_789.0 / 1_679_616.0, 8_396.0 / 625.0]),
    ("x = 1d4+1 x 10", &[35.0, 12.5]),
    ("x = 6 * (3/2)", &[9.0, 6.0]),
    ("x = fee * (rate / 100)", &[20.0, 0.0]),
    ("x = (d4+1)/2 gp", &[150.0, 175.0, 0.0]),
    ("x = 2.500 gp", &[250_000.0, 250.0]),
    ("x = 2d6 gp + 5", &[1_200.0, 705.0]),
    ("x = 2d6 gp * 10 gp", &[7_000.0, 700_000.0]),
    ("x += 7 gp/week", &[700.0, 200.0, 1_400.0]),
    ("x = hp < 50%", &[0.4, 1.0, 0.0]),
    ("x = 10% fee", &[20.0, 10.0]),
    ("x = chance(15)", &[0.15, 1.0]),
    ("x = chance(rate)", &[0.1, 1.0]),
    ("x += 0.5", &[0.0, 2.0]),
    ("x += day == 1 or 3", &[1.0, 2.0]),
    ("x =+ 1", &[2.0, 1.0]),
];

#[test]
fn each_rewrite_gives_what_it_says_and_changes_nothing_else() {
    for (statement, means) in REFUSED {
        let whole = scenario(statement);
        let (before, after) = whole.split_once(statement).unwrap();
        for (number, mean) in (1..).zip(means) {
            let desk = Desk::with(&whole);
            assert_eq!(
                desk.answering("fix s.yaml", &format!("{number}\n")),
                0,
                "{statement}: {number}"
            );
            assert_gives(&desk, *mean);
            let fixed = desk.read("s.yaml");
            assert!(fixed.starts_with(before) && fixed.ends_with(after), "{fixed}");
        }
    }
}

#[test]
fn fix_guesses_nothing_when_nobody_answers() {
    let text = scenario("x = 2-12");
    let desk = Desk::with(&text);
    assert_eq!(desk.answering("fix s.yaml", ""), 2);
    assert_eq!(desk.read("s.yaml"), text);
}

#[test]
fn fix_keeps_a_files_encoding_and_line_ends() {
    let saved = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let desk = Desk::new();
    desk.write("s.yaml", saved(&scenario("x = 2-12")));
    assert_eq!(desk.answering("fix s.yaml", "1\n"), 0);
    assert_eq!(desk.files(".")["s.yaml"], saved(&scenario("x = 2d6")));
}

#[test]
fn a_metric_that_divides_is_offered_a_ratio_of_means() {
    let desk = Desk::with(&scenario("x = 30").replace("f: fee + rate", "f: x / hp"));
    assert_eq!(desk.answering("fix s.yaml", "1\n"), 0);
    assert!((desk.exact_means("f")[0] - 30.0 / 5.5).abs() < 1e-9);
}

#[test]
fn percentages_leave_the_rest_to_nothing() {
    let table = |rows: &str| Desk::with(&scenario(&format!("{{ table: [{rows}] }}")));
    assert_gives(&table("{ weight: 15%, do: x += 10 }, { weight: 5%, do: x += 100 }"), 13.0);
    assert_gives(&table(&["{ weight: 16.7%, do: x += 3 }"; 6].join(", ")), 6.0);
    assert!(
        table(&["{ weight: 60%, do: x += 3 }"; 2].join(", "))
            .refused("run s.yaml")
            .contains("120%")
    );
}
