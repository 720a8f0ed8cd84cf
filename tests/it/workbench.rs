//! What the page is told: the terminal's figures, and edits that touch nothing else.

use std::fs;

use serde_json::{Value, json};

use crate::served::{Served, project_of};
use crate::support::*;

fn edited(served: &Served, text: &str, saved: &str, edit: &Value) -> String {
    let request = json!({ "ask": "edit", "edit": edit, "project": project_of(text), "saved": project_of(saved) });
    served.reply("edited", &request)["files"]["s.yaml"].as_str().unwrap().into()
}

fn turn(knob: &Value, value: &Value) -> Value {
    json!({ "op": "turn", "knob": knob, "value": value })
}

#[test]
fn a_run_gives_the_commands_answer_and_files_however_it_is_shared_out() {
    let text =
        fs::read_to_string(project("scenarios/lifestyles.yaml")).unwrap() + "runs: 70001\nseed: 9";
    let desk = Desk::with(&text);
    let (served, printed) = (Served::start(&desk, ""), desk.json("run s.yaml --out o"));
    let replies = served.post("ask", &json!({ "ask": "run", "project": project_of(&text) }));
    let [answers, files] = ["answer", "files"]
        .map(|kind| Vec::from_iter(replies.iter().filter(|it| it["reply"] == kind)));
    assert_eq!(Vec::from_iter(answers.iter().map(|it| &it["is_final"])), [false, true]);
    // The page names its own controls where the terminal names commands.
    let without_steps = |mut answer: serde_json::Value| {
        answer["sections"].as_array_mut().unwrap().retain(|it| it["heading"] != "What to do next");
        answer
    };
    let [shown, printed] = [answers[1]["answer"].clone(), printed].map(without_steps);
    for (key, value) in shown.as_object().unwrap() {
        assert_eq!(&printed[key], value, "{key}");
    }
    for name in [
        "summary.csv",
        "differences.csv",
        "timeline.csv",
        "ledger.csv",
        "breakdown.csv",
        "run.json",
    ] {
        assert_eq!(files[0]["files"][name], desk.read(&format!("o/{name}")), "{name}");
    }
    let share = |[from, to]: [u64; 2]| {
        served.reply(
            "share",
            &json!({ "ask": "share", "project": project_of(&text), "from": from, "to": to }),
        )["tally"]
            .clone()
    };
    let mut request =
        json!({ "ask": "run", "project": project_of(&text), "shares": [share([0, 333])] });
    assert_eq!(served.reply("wants", &request)["from"], 333);
    request["shares"] = json!([share([333, 70_001]), share([0, 333])]);
    assert_eq!(&served.reply("answer", &request), answers[1]);
}

#[test]
fn every_slider_of_every_example_turns_by_one_line_and_back_to_the_same_bytes() {
    let desk = Desk::new();
    let served = Served::start(&desk, "");
    let gallery = served.reply("gallery", &json!({ "ask": "gallery" }));
    let offered =
        ["examples", "starters"].into_iter().flat_map(|it| gallery[it].as_array().unwrap());
    let mut turned = 0;
    for (place, saved) in offered.map(|it| &it["project"]).enumerate() {
        let knobs = |project: &Value| {
            served.reply("reading", &json!({ "ask": "read", "project": project, "saved": saved }))["form"]["knobs"].clone()
        };
        let edit = |project: &Value, edit: Value| {
            let request =
                json!({ "ask": "edit", "edit": edit, "project": project, "saved": saved });
            json!({ "main": saved["main"], "files": served.reply("edited", &request)["files"] })
        };
        let before = knobs(saved);
        for (index, knob) in
            before.as_array().unwrap().iter().enumerate().skip(place % 7).step_by(7)
        {
            let Some(stop) =
                knob["stops"].as_array().unwrap().iter().rfind(|it| **it != knob["value"])
            else {
                continue;
            };
            let after = edit(saved, turn(&knob["path"], stop));
            assert_eq!(&knobs(&after)[index]["value"], stop);
            let lines = |project: &Value| {
                Vec::from_iter(project["files"].to_string().split("\\n").map(String::from))
            };
            assert!(
                lines(saved).iter().filter(|it| !lines(&after).contains(it)).count() <= 1,
                "{knob}"
            );
            assert_eq!(&edit(&after, turn(&knob["path"], &knob["value"])), saved, "{knob}");
            turned += 1;
        }
    }
    assert!(turned > 100);
}

const COMMENTED: &str = "# Über £
rules: needs   # built in
days: '14' # two weeks
party: { purse: £10 }
members:
  scout: &hurt { injury: 4 } # the first
  twin: *hurt
  porter:
    injury: \"12\"  # stitches

plans:
  basic: { lifestyle: basic } # cheap
  triage:
    - { if: injury > 10, lifestyle: lavish } # first
    - who: porter # second
      lodging: bed
  idle:
expect:
  - basic.days < triage.days and frontier(basic) and basic.healed[porter] > 0
";

#[test]
fn an_edit_changes_only_its_own_bytes_whatever_the_line_endings() {
    let desk = Desk::new();
    let served = Served::start(&desk, "");
    let knob = |path: &str, value: &str| turn(&path.into(), &value.into());
    let set = |path: Value, value: Value| json!({ "op": "set", "path": path, "value": value });
    let op = |op: &str, path: Value| json!({ "op": op, "path": path });
    let rename = |path: Value, name: &str| json!({ "op": "rename", "path": path, "name": name });
    let (first, second) = (
        "- { if: injury > 10, lifestyle: lavish } # first",
        "- who: porter # second\n      lodging: bed",
    );
    let (rows, swapped) = (format!("{first}\n    {second}"), format!("{second}\n    {first}"));
    let cases: Vec<(Value, Vec<[&str; 2]>)> = vec![
        (knob("days", "21"), vec![["'14'", "'21'"]]),
        (knob("party.purse", "£1,000"), vec![["£10", "\"£1,000\""]]),
        (knob("members.porter.injury", "2d6"), vec![["\"12\"", "\"2d6\""]]),
        (knob("members.porter.hungry", "1"), vec![["stitches\n", "stitches\n    hungry: 1\n"]]),
        (knob("members.twin.injury", "5"), vec![["*hurt", "{ injury: 5 }"]]),
        (
            knob("members.scout.injury", "5"),
            vec![["> 0\n", "> 0\nset:\n  members.scout.injury: 5\n"]],
        ),
        (
            knob("lifestyle.basic.price", "8p"),
            vec![["> 0\n", "> 0\nset:\n  lifestyle.basic.price: 8p\n"]],
        ),
        (knob(".seed", "4"), vec![["> 0\n", "> 0\nseed: 4\n"]]),
        (
            set(json!(["plans", "basic", 0, "if"]), "min(day, 3) > 1".into()),
            vec![["{ lifestyle: basic", "{ if: \"min(day, 3) > 1\", lifestyle: basic"]],
        ),
        (
            set(json!(["plans", "basic", 1]), json!({})),
            vec![[" { lifestyle: basic }", "\n    - { lifestyle: basic }\n    - {}"]],
        ),
        (
            set(json!(["plans", "idle", 0, "meals"]), "one".into()),
            vec![["idle:", "idle: { meals: one }"]],
        ),
        (
            set(json!(["expect", 1]), "idle.days > 1".into()),
            vec![["> 0\n", "> 0\n  - idle.days > 1\n"]],
        ),
        (op("remove", json!(["plans", "triage", 0, "if"])), vec![["if: injury > 10, ", ""]]),
        (
            op("remove", json!(["plans", "triage", 1, "who"])),
            vec![["who: porter # second\n      ", ""]],
        ),
        (
            op("remove", json!(["plans", "basic", 0, "lifestyle"])),
            vec![["{ lifestyle: basic }", "{}"]],
        ),
        (op("remove", json!(["plans", "idle"])), vec![["  idle:\n", ""]]),
        (op("lower", json!(["plans", "triage", 0])), vec![[&rows, &swapped]]),
        (
            rename(json!(["plans", "basic"]), "plain fare"),
            vec![["basic:", "plain fare:"], ["basic.", "plain_fare."], ["(basic)", "(plain_fare)"]],
        ),
        (rename(json!(["members", "porter"]), "Ann"), vec![["porter", "Ann"]]),
        (rename(json!(["plans", "idle"]), "a: #b"), vec![["idle:", "\"a: #b\":"]]),
        (
            json!({ "op": "add", "path": ["plans"], "name": "basic", "like": "basic" }),
            vec![["idle:", "idle:\n  basic 2: { lifestyle: basic }"]],
        ),
    ];
    for (edit, swaps) in cases {
        let expected =
            swaps.iter().fold(COMMENTED.to_owned(), |text, [old, new]| text.replace(old, new));
        for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let [text, expected] =
                [COMMENTED, &expected].map(|it| format!("{mark}{}", it.replace('\n', end)));
            assert_eq!(edited(&served, &text, &text, &edit), expected, "{edit}");
        }
    }
    for refused in
        [rename(json!(["plans", "idle"]), "BASIC"), op("remove", json!(["members", "scout"]))]
    {
        served.reply(
            "failed",
            &json!({ "ask": "edit", "edit": refused, "project": project_of(COMMENTED) }),
        );
    }
    let add = json!({ "op": "add", "path": ["members"], "name": "ann" });
    assert_eq!(
        edited(&served, "rules: needs", "", &add),
        "rules: needs\nmembers:\n  member: {}\n  ann: {}"
    );
}

#[test]
fn a_mistake_is_placed_as_the_page_counts_and_leaves_the_controls() {
    let desk = Desk::new();
    let text = "title: 🎲\r\nrules: needs\r\nplans: { a: { lifestyle: basik } }";
    let reading = Served::start(&desk, "")
        .reply("reading", &json!({ "ask": "read", "project": project_of(text) }));
    assert_eq!(
        reading["problems"][0]["place"],
        json!({ "file": "s.yaml", "line": 3, "from": 48, "to": 53 })
    );
    assert_eq!(reading["form"]["plans"][0]["rows"][0]["picks"], json!([["lifestyle", "basik"]]));
}

#[test]
fn whatever_runs_can_be_edited() {
    let desk = Desk::new();
    let served = Served::start(&desk, "");
    for party in [
        "party: { purse: 5 }# no space",
        "party: {\npurse: 5 }",
        "doc: \"one line\nand another\"\nparty: { purse: 5 }",
        "party:\n\u{a0}\u{a0}purse: 5",
    ] {
        let text = format!("rules: needs\n{party}\nruns: 10\n");
        let edit = turn(&json!("party.purse"), &json!("7"));
        assert_eq!(edited(&served, &text, &text, &edit), text.replace('5', "7"));
    }
}
