//! Puts new values into a scenario's own files, each where the value in force is written.
//!
//! Each way to do that is tried in memory, and kept only if the files then load as the scenario
//! does under `--set`.

mod cell;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::edit::{Change, Edited, Yaml};
use super::inputs::{Edit, Inputs};
use super::knob::{Location, location_of, locations, with_default};
use super::merge::overrides::Override;
use super::read::archive::is_archive;
use super::read::document::{BUILT_IN_MARK, Document, MOST_STORED_BYTES};
use super::read::files::{Files, decode, encoded_like, portable, read_yaml};
use super::scenario::Scenario;
use super::settings::{Setting, settings_in};
use crate::language::count;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;

const FLAG: &str = "--write";

/// Refuses what could not be written back as it is tested. Gives the scenario's file.
pub fn check_writable(files: &dyn Files, scenario: &Scenario) -> Result<String> {
    let refusal = |why: String| Error::new(format!("`{FLAG}` cannot change {why}"));
    let main = scenario.document.files.first();
    let main = main.ok_or_else(|| refusal("a scenario that is in no file".into()))?;
    let name = main.display();
    if is_archive(main) {
        return Err(refusal(format!("the files inside {name}")).help("unzip it first"));
    } else if read_yaml(files, main, MOST_STORED_BYTES)?.get("respite").is_some() {
        let error = refusal(format!("{name}, which is the record of a run"));
        return Err(error.help("name the scenario that it was made from"));
    }
    let flags = &scenario.adjustments;
    if let Some(at) = flags.set.first().map(|set| &set.path.at).or(flags.cycles.as_ref()) {
        let flag = &at.source().name;
        let message = format!(
            "with `{flag}`, the game that is tested is not the one that `{FLAG}` would save"
        );
        let advice = format!("make that change in the scenario instead, or leave out `{FLAG}`");
        return Err(at.error(message).help(advice));
    }
    Ok(portable(main))
}

/// The files with each path at its new value, and a sentence for each value that changes.
pub fn write_back<'a>(
    files: &'a dyn Files,
    scenario: &Scenario,
    values: &[(String, String)],
) -> Result<(Edited<'a>, Vec<String>)> {
    let main = check_writable(files, scenario)?;
    let project = Project::load(Edited::new(files), scenario).ok();
    let unchanged = project.filter(|it| is_same(&it.scenario.document, &scenario.document));
    let mut project = unchanged.ok_or_else(changed_meanwhile)?;
    let mut changes = Vec::new();
    for (path, value) in values {
        for path in scenario.paths_of(&Override::new(FLAG, path, value).path)? {
            let set = Override::new(FLAG, path.written(), value);
            let meant = project.scenario.with(std::slice::from_ref(&set))?;
            if plays_alike(&project.scenario, &meant) {
                continue;
            }
            // The settings spell a path in one way, and a flag in many.
            let is_set = |it: &Setting| {
                it.at.as_ref().is_some_and(|at| at.range_of(&set.value.at).is_some())
            };
            let setting = settings_of(&meant).into_iter().find(is_set).unwrap_or_default();
            let (listed, was) = (setting.path.clone(), project.origin_of(&setting.path));
            let setting = Setting { path: path.written().into(), at: was.clone(), ..setting };
            project = project.with_value(&main, &setting, value, &meant).ok_or_else(|| {
                let path = path.written();
                let error = Error::new(format!(
                    "`{path}` cannot safely be changed, so no file was written"
                ));
                let error = was.iter().fold(error, Error::at);
                error.help(format!("make it {value} by hand, and in any party that sets it"))
            })?;
            changes.push((setting, listed, value));
        }
    }
    // A later change may move an earlier one's line.
    let sentences = changes.iter().map(|(setting, listed, value)| {
        sentence(setting, value, project.origin_of(listed).as_ref(), &main)
    });
    let sentences = sentences.collect();
    Ok((project.files, sentences))
}

pub fn changed_meanwhile() -> Error {
    Error::new("the scenario's files have changed since they were read, so none was written")
        .help("run the command again, or copy the new values in by hand")
}

/// A scenario, and the files that it was loaded from.
struct Project<'a> {
    files: Edited<'a>,
    scenario: Scenario,
}

impl<'a> Project<'a> {
    fn load(files: Edited<'a>, like: &Scenario) -> Result<Self> {
        let document = Document::open(&files, &like.document.files[0])?;
        Ok(Project { scenario: Scenario::new(document, like.adjustments.clone())?, files })
    }

    fn origin_of(&self, path: &str) -> Option<Origin> {
        settings_of(&self.scenario).into_iter().find(|setting| setting.path == path)?.at
    }

    fn text(&self, file: &str) -> Option<String> {
        self.scenario.document.files.iter().find(|own| portable(own) == file)?;
        decode(file, &self.files.bytes(file).ok()?).ok()
    }

    fn with_value(
        &self,
        main: &str,
        setting: &Setting,
        value: &str,
        meant: &Scenario,
    ) -> Option<Self> {
        let in_cell = setting.at.iter().flat_map(|at| {
            let file = at.file();
            let (text, currency) = (self.text(&file), &self.scenario.game.currency);
            let texts =
                text.and_then(|it| cell::respelt(Path::new(&file), &it, at, value, currency));
            texts.into_iter().flatten().map(move |text| (file.clone(), text))
        });
        let usual = locations(setting, main, &|file| self.text(file));
        let in_yaml =
            self.in_its_option(setting).into_iter().chain(usual).filter_map(|(file, path)| {
                let yaml = with_default(Yaml::read(&file, &self.text(&file)?).ok()?, &path).ok()?;
                Some((file, yaml.changed(&path, Change::Set(&value.into())).ok()?.text))
            });
        in_cell.chain(in_yaml).find_map(|(file, text)| {
            let (mut files, old) = (self.files.clone(), self.files.bytes(&file).ok()?);
            let new = encoded_like(&old, &text);
            files.replace(&file, old, new);
            Project::load(files, &self.scenario).ok().filter(|it| plays_alike(&it.scenario, meant))
        })
    }

    /// A field that is not written goes beside one that is.
    fn in_its_option(&self, setting: &Setting) -> Option<Location> {
        let offer = setting.offer.filter(|_| setting.at.is_none())?;
        let other = settings_of(&self.scenario).into_iter().find(|it| it.offer == Some(offer))?;
        let (file, mut path) = location_of(&other.at?, &|file| self.text(file))?;
        *path.last_mut()? = setting.path.rsplit('.').next()?.into();
        Some((file, path))
    }
}

fn settings_of(scenario: &Scenario) -> Vec<Setting> {
    settings_in(&scenario.document, &scenario.draft())
}

/// Whether the YAML has the same text, and the tables the same values.
fn is_same(a: &Document, b: &Document) -> bool {
    let contents = |document: &Document| {
        let files = document.layers.iter().chain([&document.root]);
        let texts: Vec<String> = files.map(|file| file.at.source().text.clone()).collect();
        (texts, document.standalone())
    };
    contents(a) == contents(b)
}

/// Whether every input of every party is the same, however its amount is spelt.
fn plays_alike(a: &Scenario, b: &Scenario) -> bool {
    let is_respelt = |Edit { path, old, new }: &Edit| {
        // A member with no start of its own has the rulebook's, which need not be 0.
        let unwritten = (!path.starts_with("members.")).then_some("0");
        let [old, new] = [old, new].map(|text| {
            let text = Origin::loose(FLAG, text.as_deref().or(unwritten)?);
            count::quantity(&text, &a.game.currency).ok()
        });
        old.is_some() && old == new
    };
    Inputs::of(a).edits_to(&Inputs::of(b)).iter().all(is_respelt)
        && a.parties.iter().zip(&b.parties).all(|(a, b)| plays_alike(a, b))
}

/// `setting` has the value's old place, and `now` is its new one.
fn sentence(setting: &Setting, value: &str, now: Option<&Origin>, main: &str) -> String {
    let place = |at: &Origin| {
        let source = at.source();
        format!("{}:{}", source.name, source.line_at(at.scalar_byte()))
    };
    let left =
        setting.at.as_ref().zip(now).map(|(was, now)| (&was.source().name, &now.source().name));
    let why = match left {
        Some((was, _)) if let Some(name) = was.strip_suffix(BUILT_IN_MARK) => {
            format!(" It is set in the scenario, since `{name}` is built in.")
        }
        Some((was, now)) if was != now => {
            format!(" It is set in the scenario, and {was} keeps the old value.")
        }
        _ => String::new(),
    };
    format!("{}: `{}` is now {value}.{why}", now.map_or(main.into(), place), setting.path)
}
