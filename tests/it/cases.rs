//! A new case is a new file under `tests/cases/`.

use crate::support::*;

fn assert_values(file: &std::path::Path, runs: Option<f64>) {
    let desk = Desk::new();
    desk.ok(&format!(
        "run \"{}\" --no-charts --out o {}",
        file.display(),
        runs.map_or("--exact".into(), |runs| format!("--runs {runs}"))
    ));
    let summary = desk.csv("o/summary.csv");
    for expected in read_csv(&file.with_extension("expected.csv")) {
        let got =
            find(&summary, &["plan", "metric", "member"].map(|key| (key, expected[key].as_str())));
        let their_share = expected.get("runs").map_or(0.0, |_| 1.0 / number(&expected, "runs"));
        // A ratio has only its interval.
        let from_interval =
            || (number(got, "ci_high") - number(got, "mean")) / 1.96 * runs.unwrap_or(0.0).sqrt();
        let sd = got["sd"]
            .parse()
            .unwrap_or_else(|_| from_interval())
            .max(expected.get("sd").map_or(0.0, |_| number(&expected, "sd")));
        let allowed = 5.0 * sd * (their_share + runs.map_or(0.0, f64::recip)).sqrt()
            + if their_share > 0.0 { 1e-4 } else { 1e-6 };
        assert!(
            (number(got, "mean") - number(&expected, "mean")).abs() <= allowed,
            "{}: {got:?}",
            file.display()
        );
    }
}

#[test]
fn sampled_means_match_the_known_ones() {
    yaml_files("tests/cases/values").iter().for_each(|file| assert_values(file, Some(60_000.0)));
}

#[test]
fn exact_means_match_the_known_ones() {
    let solvable =
        ["language-", "more-", "published-", "victorian-infection", "victorian-standing"];
    let files = yaml_files("tests/cases/values")
        .into_iter()
        .filter(|file| solvable.iter().any(|name| file.to_string_lossy().contains(name)));
    files.for_each(|file| assert_values(&file, None));
}

#[test]
fn files_as_people_type_them_give_the_clean_results() {
    let desk = Desk::new();
    let summary = |file: &std::path::Path| {
        desk.write("my game/é s.yaml", std::fs::read(file).unwrap());
        desk.ok("run \"my game/é s.yaml\" --no-charts --out o");
        desk.read("o/summary.csv")
    };
    let clean = summary(project("tests/cases/typed/clean.yaml").as_ref());
    for file in yaml_files("tests/cases/typed") {
        assert!(summary(&file) == clean, "{}", file.display());
    }
}

#[test]
fn each_refusal_says_its_words_at_its_line_and_writes_nothing() {
    for file in yaml_files("tests/cases/refused") {
        let desk = Desk::with_copy_of(&file);
        let (text, message) = (desk.read("s.yaml"), desk.refused("run s.yaml"));
        let heading = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        assert!(
            heading("# says: ").split(", ").all(|word| message.to_lowercase().contains(word)),
            "{message}"
        );
        assert!(
            heading("# line: ") == "any"
                || message.contains(&format!("s.yaml:{}:", heading("# line: "))),
            "{message}"
        );
        assert_eq!(desk.files(".").len(), 1);
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), message);
    }
}
