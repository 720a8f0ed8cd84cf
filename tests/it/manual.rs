//! The manual and the showcase stay true.
//!
//! A `yaml`, `csv` or `markdown` block whose first line is `# name` is saved under that name, and YAML must load. Each `$ respite`
//! line of a `console` block is run, and every line shown under it must be in its output.

use std::fs;

use crate::support::*;

fn follow(page: &str) -> usize {
    let desk = Desk::new();
    for file in yaml_files("scenarios").into_iter().chain(yaml_files("scenarios/games")) {
        desk.write(
            file.strip_prefix(project("")).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        if let Some((name, text)) = block
            .strip_prefix("yaml\n# ")
            .or(block.strip_prefix("csv\n# "))
            .or(block.strip_prefix("markdown\n# "))
            .and_then(|rest| rest.split_once('\n'))
        {
            desk.write(name, text);
            if name.ends_with(".yaml") {
                desk.ok(&format!("rules {name}"));
            }
        }
        for session in block
            .strip_prefix("console")
            .into_iter()
            .flat_map(|text| text.split("\n$ respite ").skip(1))
        {
            let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
            let ran = desk.ending(i32::from(shown.contains("Failed.")), line);
            for expected in shown.lines().filter(|line| line.trim() != "…") {
                assert!(
                    flat(&ran.out).contains(&flat(expected)),
                    "respite {line}\nlacks: {expected}\n{}",
                    ran.out
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_examples_in_the_manual_give_what_they_show() {
    let pages = ["docs", "docs/games"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(project(folder)).unwrap())
        .map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let pages = pages.chain([project("README.md").into()]);
    assert!(pages.map(|path| follow(&fs::read_to_string(path).unwrap())).sum::<usize>() > 15);
}

#[test]
fn the_reference_for_each_built_in_rulebook_is_current() {
    for file in yaml_files("scenarios/rulebooks") {
        let name = file.file_stem().unwrap().display();
        let written = fs::read_to_string(project(&format!("docs/reference/{name}.md"))).unwrap();
        assert!(
            written == Desk::new().ok(&format!("rules {name} --markdown")),
            "run: respite rules {name} --markdown > docs/reference/{name}.md"
        );
    }
}

#[test]
fn the_showcase_is_current() {
    let desk = Desk::with_copy_of(project("scenarios/lifestyles.yaml"));
    desk.ok("run s.yaml --no-charts --out o");
    for name in desk.files("o").into_keys().filter(|name| name.ends_with(".csv")) {
        let (now, shown) = (
            desk.csv(&format!("o/{name}")),
            read_csv(project(&format!("reports/showcase/{name}")).as_ref()),
        );
        // The last place of an interval depends on the platform's logarithm.
        let agree = |(a, b): (&String, &String)| {
            a == b
                || a.parse::<f64>()
                    .is_ok_and(|a| b.parse::<f64>().is_ok_and(|b| (a - b).abs() <= 1e-9 * a.abs()))
        };
        let is_current = now.len() == shown.len()
            && now.iter().flat_map(Row::values).zip(shown.iter().flat_map(Row::values)).all(agree);
        assert!(is_current, "run: respite run scenarios/lifestyles.yaml --out reports/showcase");
    }
}
