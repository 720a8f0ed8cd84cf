//! Nothing is lost, and users' text stays text.

use std::process::Stdio;

use crate::support::*;

const SMALL: &str = "rules: needs\nruns: 200\ndays: 5\nmembers: { a: { injury: 5 } }";

#[test]
fn a_bad_output_path_fails_before_the_simulation() {
    let desk = Desk::with(SMALL);
    assert!(desk.refused("run s.yaml --runs 1e12 --out s.yaml/inside").contains("cannot write"));
    assert!(
        desk.refused("check s.yaml --runs 1e12 --update --baselines s.yaml/inside")
            .contains("cannot write")
    );
}

#[test]
fn a_report_never_replaces_the_file_that_it_is_made_from() {
    let desk = Desk::with(SMALL);
    desk.ok("run s.yaml --no-charts");
    let before = desk.files("reports/s");
    assert!(
        desk.refused("run reports/s/run.json --out reports/s").contains("which it is made from")
    );
    assert!(desk.files("reports/s") == before);
    desk.ok("diff reports/s/run.json s.yaml --no-charts");
    desk.ok("sweep reports/s/run.json --vary days=1,2 --no-charts --out reports/s");
    assert!(desk.files("reports/s")["run.json"] == before["run.json"]);
    desk.ok("run s.yaml --no-charts");
}

#[test]
fn a_new_report_removes_its_own_stale_files_and_no_others() {
    let desk = Desk::with(SMALL);
    desk.ok("run s.yaml --out o --trajectories 5");
    desk.write("o/notes.png", "mine");
    desk.ok("run s.yaml --out o --no-charts");
    let left: Vec<String> = desk
        .files("o")
        .into_keys()
        .filter(|name| !name.ends_with(".csv") || name.starts_with("traj"))
        .collect();
    assert_eq!(left, [".respite.json", "notes.png", "run.json"]);
    desk.write("o/report.html", "mine");
    assert!(desk.refused("run s.yaml --out o").contains("did not write it"));
    assert_eq!(desk.read("o/report.html"), "mine");
}

#[test]
fn two_scenarios_of_one_name_do_not_overwrite_each_other() {
    let desk = Desk::with(SMALL);
    desk.write("other/s.yaml", SMALL);
    desk.ok("run s.yaml --no-charts");
    assert!(desk.refused("run other/s.yaml").contains("another scenario"));
    assert!(desk.refused("run s.yaml other --out o").contains("same name"));
}

#[test]
fn a_failed_run_leaves_the_last_report_whole() {
    let desk = Desk::with(SMALL);
    desk.ok("run s.yaml --out o --no-charts");
    let before = desk.files("o");
    desk.refused("run s.yaml --out o --set infection_die=0 --set infection_percent=50");
    assert!(desk.files("o") == before);
}

#[cfg(unix)]
#[test]
fn an_interrupt_or_a_full_disk_leaves_the_last_report_and_baseline_whole() {
    use std::process::Command;
    let desk = Desk::with(SMALL);
    desk.ok("run s.yaml --out o --no-charts");
    desk.ok("check s.yaml --update --baselines b");
    let before = (desk.files("o"), desk.files("b"));

    let mut long_run = desk.command("run s.yaml --out o --runs 1e11 --threads 1").spawn().unwrap();
    while desk.files("o").len() == before.0.len() {
        std::thread::yield_now();
    }
    std::thread::sleep(std::time::Duration::from_millis(100));
    Command::new("sh").args(["-c", &format!("kill -INT {}", long_run.id())]).status().unwrap();
    assert_eq!(long_run.wait().unwrap().code(), Some(130));

    // A limit on the size of files makes writes fail as a full disk does.
    for line in ["run s.yaml --out o --seed 2", "check s.yaml --update --baselines b --seed 2"] {
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {line}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_respite")])
            .current_dir(desk.path("."))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
    }
    assert!((desk.files("o"), desk.files("b")) == before);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::with(SMALL);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        desk.command("trace s.yaml").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::with(
        r#"title: "a \e[31mred\e]0;x\a \x9b title"
rules: needs
runs: 200
members: { "<script>alert(1)</script>": { injury: 5 }, "@b": {} }
plans: { "=1+1": { lifestyle: basic }, '"><img src=x>': {} }"#,
    );
    let printed = [
        desk.ok("run s.yaml --out o --trajectories 2 --svg"),
        desk.ok("trace s.yaml --plan =1+1"),
        desk.ok("run s.yaml --no-charts --json"),
        desk.read("o/report.html"),
    ];
    assert!(printed.iter().all(|text| !text.contains(['\x1b', '\x07', '\u{9b}'])));
    assert!(
        printed[3].contains("&lt;script&gt;")
            && !printed[3].contains("<script>alert")
            && !printed[3].contains("<img src=x")
    );
    let picture = desk.read("o/outcomes.svg");
    assert!(picture.contains("&lt;img") && !picture.contains("<img") && !picture.contains('\x1b'));
    for name in desk.files("o").into_keys().filter(|name| name.ends_with(".csv")) {
        assert!(
            desk.csv(&format!("o/{name}"))
                .iter()
                .flat_map(Row::values)
                .all(|field| !field.starts_with(['=', '@'])),
            "{name}"
        );
    }
    assert_eq!(desk.csv("o/summary.csv")[0]["plan"], "'=1+1");
}

#[test]
fn the_page_needs_no_network_and_its_links_lead_to_files() {
    let desk = Desk::with(SMALL);
    desk.ok("run s.yaml --out o");
    let page = desk.read("o/report.html");
    let targets = |attribute: &'static str| {
        page.split(attribute).skip(1).map(|rest| rest.split('"').next().unwrap())
    };
    assert_eq!((page.matches("<svg").count(), targets("src=\"").count()), (7, 0));
    assert!(page.matches("<title>").count() > 6, "the charts have values on hover");
    assert!(targets("href=\"").all(|file| desk.path("o").join(file).is_file()));
}

#[test]
fn awkward_results_still_make_a_report() {
    let scenarios = [
        "rules: {}\nruns: 1\ndays: 0",
        "rules: { metrics: { rate: floor(10 / (day)), wide: wide }, party: { wide: d1000000 * 2000 - 1000000000 } }\nruns: 90k\ndays: 2",
    ];
    for scenario in scenarios {
        let desk = Desk::with(scenario);
        desk.ok("run s.yaml --out o");
        assert!(desk.files("o")["outcomes.png"].starts_with(b"\x89PNG"));
    }
}
