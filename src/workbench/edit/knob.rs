//! Changes a control's value in the text, and takes out a line that is no longer needed.

use serde_json::Value;

use super::coin::with_its_coin;
use crate::language::diagnostic::{Error, Result};
use crate::model::edit::{Change, Yaml};
use crate::model::knob::{locations, with_default};
use crate::model::settings::{Setting, settings};
use crate::workbench::project::Project;

pub fn turn(project: &Project, saved: &Project, knob: &str, value: &str) -> Result<Project> {
    let document = project.document()?;
    let before = settings(&document);
    let setting = before.iter().find(|it| it.path == knob);
    let setting =
        setting.ok_or_else(|| Error::new(format!("`{knob}` is no longer in the text")))?;
    let value = &*with_its_coin(&document, &setting.value, value)?;
    // A value may be written once for several knobs, and then this one needs its own.
    let turns_it_alone = |edited: &Project| {
        let after = edited.document().map(|it| settings(&it)).unwrap_or_default();
        let is_right = |(old, new): (&Setting, &Setting)| match old.path == knob {
            true => new.value == value || value.is_empty() || setting.name == "count",
            false => new.value == old.value,
        };
        after.len() == before.len() && before.iter().zip(&after).all(is_right)
    };
    let text_of = |file: &str| project.text_of(file);
    // What a party decides, as with members of its own, no line outside it can change.
    let in_party = project.party_in(&document).map(|party| {
        let keys = ["parties", party.name.written(), "set", knob];
        (project.main.clone(), keys.map(Into::into).into())
    });
    for (file, path) in locations(setting, &project.main, &text_of).into_iter().chain(in_party) {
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
