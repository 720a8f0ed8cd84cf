//! Changes a control's value in the text: where it is written, or else on a new line of the scenario.

use std::path::Path;

use serde_json::Value;

use super::with_default;
use crate::language::diagnostic::{Error, Result};
use crate::model::edit::{Change, PathSegment, Yaml};
use crate::model::read::files::{is_table, portable};
use crate::model::settings::{Setting, SettingKind, settings};
use crate::workbench::project::Project;

/// A file, and a path inside it.
type Location = (String, Vec<PathSegment>);

pub fn turn(project: &Project, saved: &Project, knob: &str, value: &str) -> Result<Project> {
    let before = settings(&project.document()?);
    let setting = before.iter().find(|it| it.path == knob);
    let setting =
        setting.ok_or_else(|| Error::new(format!("`{knob}` is no longer in the text")))?;
    // A value may be written once for several knobs, and then this one needs its own.
    let turns_it_alone = |edited: &Project| {
        let after = edited.document().map(|it| settings(&it)).unwrap_or_default();
        let is_right = |(old, new): (&Setting, &Setting)| match old.path == knob {
            true => new.value == value || value.is_empty() || setting.name == "count",
            false => new.value == old.value,
        };
        after.len() == before.len() && before.iter().zip(&after).all(is_right)
    };
    for (file, path) in locations(project, setting) {
        let yaml = Yaml::read(&file, &project.text(&file))?;
        let was = Yaml::read(&file, &saved.text(&file)).ok();
        // If a knob added this line and is now back at its default, the line is removed.
        let is_added = yaml.at(&path).is_some() && was.is_some_and(|it| it.at(&path).is_none());
        let may_remove = file == project.main && (value.is_empty() || is_added);
        let text = Value::from(value);
        let changes = [(may_remove, Change::Remove), (!value.is_empty(), Change::Set(&text))];
        for (_, change) in changes.into_iter().filter(|(applies, _)| *applies) {
            let edited = with_default(yaml.clone(), &path).and_then(|it| it.changed(&path, change));
            let edited = edited.map(|edited| project.with(&file, edited.text));
            let is_a_count = setting.name == "count" && matches!(change, Change::Remove);
            match edited {
                Ok(_) if is_a_count && !["", "1"].contains(&value) => {}
                Ok(edited) if turns_it_alone(&edited) => return Ok(edited),
                _ => {}
            }
        }
    }
    Err(Error::new(format!("`{}` cannot be set to `{value}` from here", setting.name))
        .help("give it a value, or change it in the text"))
}

/// Where the value might go, the best place first.
fn locations(project: &Project, setting: &Setting) -> Vec<Location> {
    let written = setting.at.as_ref().and_then(|at| {
        let file = portable(&at.source().name);
        let is_editable = project.files.contains_key(&file) && !is_table(Path::new(&file));
        let yaml = is_editable.then(|| Yaml::read(&file, &project.text(&file)).ok())??;
        let path = yaml.path_to(at.scalar_byte())?;
        // The start that all members share is the rulebook's, and not this member's.
        let is_shared = setting.kind == SettingKind::Member
            && path.contains(&"member".into())
            && path[0] != "members".into();
        (!is_shared).then_some((file, path))
    });
    let (owner, name) = (setting.owner.as_str(), setting.name.as_str());
    let own = match setting.kind {
        SettingKind::Length | SettingKind::Sampling => Some(vec![name]),
        SettingKind::Party => Some(vec!["party", name]),
        SettingKind::Member => Some(vec!["members", owner, name]),
        SettingKind::Own | SettingKind::Field | SettingKind::Param => None,
    };
    let in_scenario = own.into_iter().chain([vec!["set", &setting.path]]);
    let in_scenario =
        in_scenario.map(|keys| (project.main.clone(), keys.into_iter().map(Into::into).collect()));
    written.into_iter().chain(in_scenario).collect()
}
