//! Changes that a control makes to the text. Each touches only what it must, so comments and
//! layout survive, and is refused if the text would then say anything else.

mod knob;
mod mentions;
mod rewrite;

use serde::Deserialize;
use serde_json::{Value, json};

use super::problems::OfferedRewrite;
use super::project::Project;
use crate::language::diagnostic::{Error, Result};
use crate::model::edit::{Change, PathSegment, Yaml};
use crate::model::knob::with_default;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Edit {
    /// Gives a knob a value, wherever that is written.
    Turn { knob: String, value: String },
    /// Gives several paths new values at once, as `balance --write` does.
    Reprice { values: Vec<(String, String)> },
    /// Takes one of the spellings that a mistake offers.
    Rewrite(OfferedRewrite),
    Set {
        #[cfg_attr(test, ts(type = "(string | number)[]"))]
        path: Vec<PathSegment>,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: Value,
    },
    Remove {
        #[cfg_attr(test, ts(type = "(string | number)[]"))]
        path: Vec<PathSegment>,
    },
    Rename {
        #[cfg_attr(test, ts(type = "(string | number)[]"))]
        path: Vec<PathSegment>,
        name: String,
    },
    /// Swaps a list's item with the next.
    Lower {
        #[cfg_attr(test, ts(type = "(string | number)[]"))]
        path: Vec<PathSegment>,
    },
    /// Adds a plan or a member, numbering its name if that is taken. It is a copy of the one
    /// that `like` names, or else `value`.
    Add {
        section: String,
        name: String,
        #[cfg_attr(test, ts(optional))]
        like: Option<String>,
        #[cfg_attr(test, ts(type = "unknown", optional))]
        value: Option<Value>,
    },
}

pub fn apply(project: &Project, saved: &Project, edit: &Edit) -> Result<Project> {
    let yaml = || Yaml::read(&project.main, &project.text(&project.main));
    let change = |path: &[PathSegment], change| with_default(yaml()?, path)?.changed(path, change);
    let is_of_members = match edit {
        Edit::Remove { path } | Edit::Rename { path, .. } => {
            path.first() == Some(&"members".into())
        }
        Edit::Add { section, .. } => section == "members",
        _ => false,
    };
    if let Some(party) = is_of_members.then(|| project.party_in(&project.open().0.ok()?)).flatten()
        && party.node.given("members").is_some()
    {
        return Err(Error::new(format!(
            "the party `{}` has members of its own",
            party.name.written()
        ))
        .help("add, rename or remove them in the text, under `parties`"));
    }
    let edited = match edit {
        Edit::Turn { knob, value } => return knob::turn(project, saved, knob, value.trim()),
        Edit::Reprice { values } => return project.repriced(values),
        Edit::Rewrite(offered) => return rewrite::apply(project, offered),
        Edit::Set { path, value } => change(path, Change::Set(value))?,
        Edit::Remove { path } => change(path, Change::Remove)?,
        Edit::Lower { path } => change(path, Change::Lower)?,
        Edit::Rename { name, .. } if name.trim().is_empty() => {
            return Err(Error::new("a name cannot be empty"));
        }
        Edit::Rename { path, name } => {
            mentions::follow(change(path, Change::Rename(name.trim()))?, path, name.trim())?
        }
        Edit::Add { section, name, like, value } => {
            let path = |name: &str| [section.as_str().into(), name.into()];
            let yaml = with_default(yaml()?, &path(name))?;
            let mut names =
                [name.clone()].into_iter().chain((2..).map(|it| format!("{name} {it}")));
            let name = names.find(|name| yaml.at(&path(name)).is_none()).unwrap_or_default();
            let model = like.as_ref().and_then(|like| yaml.at(&path(like))).or(value.as_ref());
            yaml.changed(&path(&name), Change::Set(model.unwrap_or(&json!({}))))?
        }
    };
    Ok(project.with(&project.main, edited.text))
}
