//! Where a setting's new value may go: where it is written, or else on a new line of the scenario.

use std::path::Path;

use serde_json::{Value, json};

use super::edit::{Change, PathSegment, Yaml};
use super::merge::starts::DEFAULT_MEMBER;
use super::read::files::is_table;
use super::scenario::DEFAULT_PLAN;
use super::settings::{Setting, SettingKind};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;

/// A file, and a path inside it.
pub type Location = (String, Vec<PathSegment>);

/// Gives a file's text, if it is the user's to change.
pub type TextOf<'a> = &'a dyn Fn(&str) -> Option<String>;

/// None for a value in a table, a flag or a built-in rulebook.
pub fn location_of(at: &Origin, text_of: TextOf) -> Option<Location> {
    let (file, yaml) = yaml_holding(at, text_of)?;
    Some((file, yaml.path_to(at.scalar_byte())?))
}

/// The file that a text is in, if that is the user's own and no table.
pub fn yaml_holding(at: &Origin, text_of: TextOf) -> Option<(String, Yaml)> {
    let file = at.file();
    let text = text_of(&file).filter(|_| !is_table(Path::new(&file)))?;
    Yaml::read(&file, &text).ok().map(|yaml| (file, yaml))
}

/// The best place first. One may serve other settings too, so the caller must check what changes.
pub fn locations(setting: &Setting, main: &str, text_of: TextOf) -> Vec<Location> {
    // The start that all members share is the rulebook's, and not this member's.
    let is_shared = |path: &[PathSegment]| {
        setting.kind == SettingKind::Member
            && path.contains(&"member".into())
            && path[0] != "members".into()
            && path[0] != "parties".into()
    };
    let written = setting.at.as_ref().and_then(|at| location_of(at, text_of));
    let (owner, name) = (setting.owner.as_str(), setting.name.as_str());
    let own = match setting.kind {
        SettingKind::Length | SettingKind::Sampling => Some(vec![name]),
        SettingKind::Party => Some(vec!["party", name]),
        SettingKind::Member => Some(vec!["members", owner, name]),
        SettingKind::Own | SettingKind::Field | SettingKind::Param => None,
    };
    let in_scenario = own.into_iter().chain([vec!["set", &setting.path]]);
    let in_scenario =
        in_scenario.map(|keys| (main.to_owned(), keys.into_iter().map(Into::into).collect()));
    written.filter(|(_, path)| !is_shared(path)).into_iter().chain(in_scenario).collect()
}

/// A scenario that lists no members or no plans has one, which is written out before it changes.
pub fn with_default(yaml: Yaml, path: &[PathSegment]) -> Result<Yaml> {
    for (section, name) in [("members", DEFAULT_MEMBER), ("plans", DEFAULT_PLAN)] {
        let listed = yaml.at(&[section.into()]).and_then(Value::as_object);
        if path.first() == Some(&section.into()) && listed.is_none_or(|it| it.is_empty()) {
            return yaml.changed(&[section.into(), name.into()], Change::Set(&json!({})));
        }
    }
    Ok(yaml)
}
