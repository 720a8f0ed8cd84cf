//! Random edits of every kind, to every shipped rulebook.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng};
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::{Edit, apply};
use crate::model::read::shipped::{BUILT_IN, EXAMPLES, STARTERS};
use crate::workbench::outline::outline;
use crate::workbench::project::Project;

/// Each shipped rulebook as the user's own file, and each built-in one as it is.
fn projects() -> Vec<Project> {
    let project = |files: Vec<(&str, String)>| Project {
        main: "s.yaml".into(),
        files: files.into_iter().map(|(name, text)| (name.into(), text.as_str().into())).collect(),
        party: None,
    };
    let named = |name: &str| format!("title: A test\nrules: {name}\nmembers:\n  ann: {{}}\n");
    let own = EXAMPLES.iter().filter(|it| it.0.starts_with("games/"));
    let own = own.chain(BUILT_IN).chain(STARTERS.iter().filter(|it| it.0 == "own-rules"));
    let own = own
        .map(|(_, text)| project(vec![("s.yaml", named("r.yaml")), ("r.yaml", text.to_string())]));
    let built_in = BUILT_IN.iter().map(|(name, _)| project(vec![("s.yaml", named(name))]));
    let blank = STARTERS
        .iter()
        .filter(|it| it.0 == "blank")
        .map(|it| project(vec![("s.yaml", it.1.into())]));
    own.chain(built_in).chain(blank).collect()
}

fn shown(project: &Project) -> Value {
    serde_json::to_value(outline(&project.open().0.unwrap())).unwrap()
}

/// The game itself: without what is worked out from it, or depends on how it is laid out.
fn data(value: &Value) -> Value {
    const DERIVED: [&str; 11] = [
        "path", "text", "sentence", "kinds", "offered", "odds", "gaps", "next", "note", "fault",
        "before",
    ];
    match value {
        Value::Object(map) => {
            let kept = map.iter().filter(|(key, _)| {
                !DERIVED.contains(&key.as_str()) && !["after", "off"].contains(&key.as_str())
            });
            kept.map(|(key, it)| (key.clone(), data(it))).collect()
        }
        Value::Array(items) => items.iter().map(data).collect(),
        _ => value.clone(),
    }
}

/// An edit, the one that takes it back, and how the outline changes. None is for a change that
/// reaches all over it.
struct Trial {
    there: Value,
    back: Value,
    meant: Option<Value>,
}

/// The pointer to each object under `pointer` that has the key.
fn having(root: &Value, pointer: &str, key: &str) -> Vec<String> {
    let below: Vec<String> = match &root.pointer(pointer).unwrap() {
        Value::Object(map) => map.keys().cloned().collect(),
        Value::Array(items) => (0..items.len()).map(|it| it.to_string()).collect(),
        _ => Vec::new(),
    };
    let own = root
        .pointer(&format!("{pointer}/{key}"))
        .filter(|it| !it.is_null())
        .map(|_| pointer.to_owned());
    own.into_iter()
        .chain(below.iter().flat_map(|it| having(root, &format!("{pointer}/{it}"), key)))
        .collect()
}

const KINDS: usize = 15;

fn trial(game: &Value, kind: usize, rng: &mut TestRng) -> Option<Trial> {
    let mut any = |pointer: &str, key: &str| {
        let all = having(game, pointer, key);
        let pointer = all.get(rng.random_range(0..all.len().max(1)))?.clone();
        Some((game.pointer(&pointer)?.clone(), pointer))
    };
    let with = |pointer: &str, change: &dyn Fn(&mut Value)| {
        let mut meant = game.clone();
        change(meant.pointer_mut(pointer)?);
        Some(meant)
    };
    let below = |path: &Value, key: Value| {
        Value::from([path.as_array().unwrap().clone(), vec![key]].concat())
    };
    let put = |path: &Value, value: &Value| match value.as_str().filter(|it| !it.is_empty()) {
        Some(_) => json!({ "op": "set", "path": path, "value": value }),
        None => json!({ "op": "remove", "path": path }),
    };
    let set = |path: Value, old: &Value, new: &str, meant| Trial {
        there: put(&path, &new.into()),
        back: put(&path, old),
        meant,
    };
    let rename = |parent: Value, old: &Value, new: &str| Trial {
        there: json!({ "op": "rename", "path": below(&parent, old.clone()), "name": new }),
        back: json!({ "op": "rename", "path": below(&parent, new.into()), "name": old }),
        meant: None,
    };
    let add = |parent: Value, value: Value, meant| Trial {
        there: json!({ "op": "add", "path": parent, "name": "novelty", "value": value }),
        back: json!({ "op": "remove", "path": below(&parent, "novelty".into()) }),
        meant,
    };
    Some(match kind {
        0 => {
            let (value, at) = any("/member", "keys")?;
            let meant = with(&at, &|it| it["keys"]["max"] = "99".into());
            set(
                json!(["rules", "member", value["name"], "max"]),
                &value["keys"]["max"],
                "99",
                meant,
            )
        }
        1 => {
            let (param, at) = any("/params", "keys")?;
            let meant = with(&at, &|it| it["keys"]["doc"] = "A: \"note\", #1".into());
            set(
                json!(["rules", "params", param["name"], "doc"]),
                &param["keys"]["doc"],
                "A: \"note\", #1",
                meant,
            )
        }
        2 => {
            let (grid, at) = any("/choices", "fields")?;
            let (row, field) = (grid["options"].as_array()?.len() - 1, grid["fields"].get(0)?);
            let meant = with(&at, &|it| it["options"][row][1][0] = "min(2, d4)".into());
            let path =
                json!(["rules", grid["section"], grid["name"], grid["options"][row][0], field]);
            set(path, grid["options"][row][1].get(0).filter(|it| *it != "")?, "min(2, d4)", meant)
        }
        3 => {
            let (rule, at) = any("/rules", "sentence")?;
            let meant = with(&at, &|it| it["block"]["keys"]["if"] = "day > 2".into());
            set(below(&rule["path"], "if".into()), &rule["block"]["keys"]["if"], "day > 2", meant)
        }
        4 => {
            let (rule, at) = any("/rules", "sentence")?;
            set(
                below(&rule["path"], "off".into()),
                &Value::Null,
                "true",
                with(&at, &|it| it["is_off"] = true.into()),
            )
        }
        5 => {
            let (step, at) = any("/rules", "effects")?;
            let (old, mut new) = (step["effects"].get(0)?, step["effects"][0].clone());
            new["condition"] = "day > 1".into();
            let edit = |effect: &Value| json!({ "op": "effect", "path": step["path"], "place": 0, "effect": effect });
            Trial {
                there: edit(&new),
                back: edit(old),
                meant: with(&at, &|it| it["effects"][0] = new.clone()),
            }
        }
        6 => {
            let (row, at) = any("/rules", "results").filter(|(row, _)| {
                row["path"].as_array().is_some_and(|it| it[it.len() - 1].is_string())
            })?;
            let mut renamed = row["path"].clone();
            *renamed.as_array_mut()?.last_mut()? =
                format!("{} odd, indeed", row["results"].as_str()?).into();
            let edit = |path: &Value, label: &Value| json!({ "op": "row", "path": path, "results": row["results"], "label": label });
            let meant = with(&at, &|it| it["label"] = "odd, indeed".into());
            Trial {
                there: edit(&row["path"], &"odd, indeed".into()),
                back: edit(&renamed, &row["label"]),
                meant,
            }
        }
        7 => {
            let (rule, at) = any("/rules", "sentence")?;
            let place: usize = at.rsplit('/').next()?.parse().ok()?;
            let next =
                game["rules"].get(place + 1).filter(|it| it["section"] == rule["section"])?;
            let meant = with("/rules", &|it| it.as_array_mut().unwrap().swap(place, place + 1));
            Trial {
                there: json!({ "op": "lower", "path": rule["path"] }),
                back: json!({ "op": "lower", "path": next["path"] }),
                meant,
            }
        }
        8 => {
            let declared = json!({ "name": "novelty", "keys": { "min": "0" } });
            add(
                json!(["rules", "member"]),
                json!({ "min": 0 }),
                with("/member", &|it| it.as_array_mut().unwrap().push(declared.clone())),
            )
        }
        9 => {
            let (grid, at) = any("/choices", "fields")?;
            let cells = json!(["novelty", vec![""; grid["fields"].as_array()?.len() + 1]]);
            let meant = with(&at, &|it| it["options"].as_array_mut().unwrap().push(cells.clone()));
            add(json!(["rules", grid["section"], grid["name"]]), json!({}), meant)
        }
        10 => {
            let (kind, name) = [("pay", "upkeep"), ("table", "event"), ("mishap", "mishap")]
                [rng.random_range(0..3)];
            let there = json!({ "op": "new_rule", "section": "rules", "kind": { "is": kind } });
            Trial {
                there,
                back: json!({ "op": "remove", "path": ["rules", "rules", name] }),
                meant: None,
            }
        }
        11 => {
            let (value, _) = any("/member", "keys")
                .filter(|(it, _)| !it["name"].to_string().starts_with("\"_"))?;
            rename(json!(["rules", "member"]), &value["name"], "novelty")
        }
        12 => {
            let (grid, _) = any("/choices", "fields")?;
            let parent = json!(["rules", grid["section"], grid["name"]]);
            match (rng.random_range(0..3), grid["fields"].get(0)) {
                (0, Some(field)) => rename(below(&parent, "*".into()), field, "novelty"),
                (1, _) => rename(json!(["rules", grid["section"]]), &grid["name"], "novelty"),
                _ => rename(parent, &grid["options"][0][0], "The Novel Inn"),
            }
        }
        13 => rename(json!(["rules", "currency"]), game["coins"][0].get(0)?, "groat"),
        _ => {
            let (rule, at) = any("/rules", "sentence")?;
            let edit = |text: Value| json!({ "op": "write", "path": rule["path"], "text": text });
            let there = edit(format!("{}:\n  do: [] # for now", rule["name"].as_str()?).into());
            let block = json!({ "keys": {}, "steps": { "all": [] }, "has_cases": false, "table": null, "otherwise": null });
            Trial {
                there,
                back: edit(rule["text"].clone()),
                meant: with(&at, &|it| it["block"] = block.clone()),
            }
        }
    })
}

fn edited(project: &Project, saved: &Project, edit: &Value) -> (Project, bool) {
    let typed: Edit = serde_json::from_value(edit.clone()).unwrap();
    let (after, news) =
        apply(project, saved, &typed).unwrap_or_else(|error| panic!("{edit}\n{error}"));
    (after, news.is_some())
}

/// The lines of `before` that are no longer in `after`, whatever their margin.
fn lost_lines(before: &str, after: &str) -> Vec<String> {
    let flush = |text: &str| text.lines().map(|it| format!("{}\n", it.trim())).collect::<String>();
    let (before, after) = (flush(before), flush(after));
    let diff = TextDiff::from_lines(&before, &after);
    let lost = diff
        .iter_all_changes()
        .filter(|it| it.tag() == ChangeTag::Delete && !after.contains(it.value()));
    lost.map(|it| it.value().to_owned()).collect()
}

fn check(before: &Project, game: &Value, kind: usize, Trial { there, back, meant }: Trial) {
    let (after, was_copied) = edited(before, before, &there);
    match meant {
        Some(meant) => assert_eq!(data(&shown(&after)), data(&meant), "{there}"),
        None => _ = after.whole().unwrap_or_else(|error| panic!("{there}\n{error}")),
    }
    for file in before.files.keys() {
        let lost = lost_lines(&before.text(file), &after.text(file));
        let name = there["path"].as_array().and_then(|it| it.last()?.as_str()).unwrap_or_default();
        let is_its_own = |line: &String| line.contains(name) || line.starts_with("rules:");
        let may_lose_more =
            there["op"] == "write" || there["op"] == "rename" && lost.iter().all(is_its_own);
        assert!(lost.len() <= 1 + 2 * usize::from(kind == 3) || may_lose_more, "{there}\n{lost:?}");
    }
    let undone = edited(&after, before, &back).0;
    assert_eq!(data(&shown(&undone)), data(game), "{there}");
    // A copy of a built-in rulebook stays, as does a rule that had to be given its place.
    if !was_copied && (kind != 7 || before.files.len() > 1) {
        for file in before.files.keys() {
            assert_eq!(undone.text(file), before.text(file), "{there}");
        }
    }
}

#[test]
fn each_edit_gives_what_was_meant_touches_nothing_else_and_is_undone_exactly() {
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let (rounds, mut tried) = ((Config::default().cases as usize).div_ceil(64), [0; KINDS]);
    let mut failures = 0;
    for before in projects() {
        let game = shown(&before);
        for kind in (0..rounds * KINDS).map(|it| it % KINDS) {
            let Some(trial) = trial(&game, kind, &mut rng) else { continue };
            // Every failure is printed, and not only the first.
            let outcome = catch_unwind(AssertUnwindSafe(|| check(&before, &game, kind, trial)));
            failures += usize::from(outcome.is_err());
            tried[kind] += 1;
        }
    }
    assert_eq!(failures, 0);
    assert!(tried.iter().all(|&count| count >= 5), "{tried:?}");
}
