//! The goal of a search as the files give it, and a search that is stopped.

use crate::support::*;

/// In its one day, `rest` gives no gold, `work` 2 and `rob` 5, with a sin.
const JOBS: &str = "party: { gold: 0, sin: 0 }
choices:
  job: { rest: { pay: 0, guilt: 0 }, work: { pay: 2, guilt: 0 }, rob: { pay: 5, guilt: 1 } }
rules: { earn: gold += job.pay; sin += job.guilt }
metrics: { gold: gold, sin: { value: sin, better: lower } }
";

fn jobs(rulebook: &str, scenario: &str) -> Desk {
    let desk = Desk::with(&format!("rules: r.yaml\ndays: 1\nruns: 1000\n{scenario}"));
    desk.write("r.yaml", format!("{JOBS}search: {{ effort: 0.01, {rulebook} }}"));
    desk
}

fn gold_of_best(desk: &Desk, flags: &str) -> f64 {
    desk.ok(&format!("optimize s.yaml {flags} --no-verdicts --no-charts --out o"));
    desk.ok("run o/best.yaml --no-charts --out again");
    let rows = desk.csv("again/summary.csv");
    number(find(&rows, &[("plan", "best"), ("metric", "gold")]), "mean")
}

#[test]
fn a_later_goal_replaces_an_earlier_one_and_a_flag_replaces_both() {
    assert_eq!(gold_of_best(&jobs("maximize: gold", ""), ""), 5.0);
    let desk = jobs("maximize: gold", "search: { minimize: gold }");
    assert_eq!(gold_of_best(&desk, ""), 0.0);
    assert_eq!(gold_of_best(&desk, "--maximize gold"), 5.0);
}

#[test]
fn wants_add_up_and_a_flag_replaces_them() {
    let desk = jobs("maximize: gold, want: sin < 0.5", "search: { want: [gold > 1] }");
    assert_eq!(gold_of_best(&desk, ""), 2.0);
    assert_eq!(gold_of_best(&desk, "--minimize gold"), 2.0);
    assert_eq!(gold_of_best(&desk, "--want \"gold > 1\""), 5.0);
}

#[test]
fn intents_about_options_are_judged_by_the_goal_in_the_file() {
    for (goal, verdict) in [("maximize: gold", "holds"), ("minimize: gold", "fails")] {
        let out = jobs(goal, "expect: [needed(job.rob)]").ok("run s.yaml --no-charts");
        assert!(
            flat(&out).to_lowercase().contains(&format!("{verdict} good play needs “rob” (job)")),
            "{out}"
        );
    }
}

#[test]
fn a_mistake_in_the_question_is_shown_at_its_line_by_any_command() {
    for (block, words) in [
        ("maximize: gold, minimize: sin", "one goal"),
        ("maximize: glod", "glod"),
        ("want: glod > 1", "glod"),
        ("rows: 65", "1 to 64"),
        ("effort: lots", "the effort cannot be lots"),
    ] {
        let message = jobs("rows: 4", &format!("search: {{ {block} }}")).refused("run s.yaml");
        assert!(message.contains(words) && message.contains("s.yaml:4"), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_what_is_settled_and_writes_no_report() {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    // The search is short, and measuring what it found would take many minutes.
    let desk = Desk::with(
        "rules:
  party: { gold: 0 }
  choices: { job: { rest: { die: 2 }, work: { die: 6 } } }
  rules: { earn: gold += d(job.die) }
  metrics: { gold: gold }
days: 1000
runs: 1e9
search: { maximize: gold, effort: 0.001 }",
    );
    let stop_after = |wait: Duration, flag: &str| {
        let line = format!("optimize s.yaml --no-verdicts --threads 1 --out o {flag}");
        let child =
            desk.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(wait);
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(!desk.path("o").exists());
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code(), out, err)
    };
    let is_settled = |text: &str| {
        text.split_once("The work was stopped, and no report was written.")
            .is_some_and(|(_, page)| !page.lines().skip(1).all(str::is_empty))
    };
    // Nothing shows from outside when the search has ended, so each try waits twice as long.
    let stop_once_settled = |flag| {
        let waits = (0..9).map(|tries| Duration::from_millis(250 << tries));
        let mut tries = waits.map(|wait| (wait, stop_after(wait, flag)));
        tries.find(|(_, (_, out, err))| is_settled(out) || is_settled(err)).unwrap()
    };
    let (wait, (status, out, _)) = stop_once_settled("");
    assert!(status == Some(130) && is_settled(&out), "{status:?} {out}");
    let (_, (status, out, _)) = stop_once_settled("--json");
    assert_eq!((status, out.as_str()), (Some(130), ""));
    let (_, out, err) = stop_after(2 * wait, "--quiet");
    assert!(out.is_empty() && !is_settled(&err), "{out}{err}");
}
