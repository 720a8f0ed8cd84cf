//! Files: reading them as text, and following `rules` and `extends` to each rulebook.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::keys;
use super::node::{Content, Node};
use super::yaml;
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::text::{fold, hint};

/// Each built-in rulebook's name and text: the files of `scenarios/rulebooks/`.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rulebooks.rs"));

/// Follows a built-in rulebook's name where a file's would stand.
pub const BUILT_IN_MARK: &str = " (built in)";

/// A scenario as written, with every rulebook that it rests on.
#[derive(Clone, Debug)]
pub struct Document {
    pub root: Node,
    /// The rulebook that extends no other comes first.
    pub layers: Vec<Node>,
    /// The title for a scenario that gives none.
    pub stem: String,
    /// The scenario's file, if it has one, and then those of its rulebooks.
    pub files: Vec<PathBuf>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of_file(read_yaml(path, limits::FILE_BYTES)?, path)
    }

    /// A `run.json` or a baseline stands for the scenario that it holds.
    pub fn of_file(root: Node, path: &Path) -> Result<Self> {
        check_format(&root)?;
        let root = root.get("respite").and(root.get("scenario")).cloned().unwrap_or(root);
        let mut document = Self::new(root, &stem(path), folder_of(path))?;
        document.files.insert(0, path.to_owned());
        Ok(document)
    }

    /// Paths in `root` start from `folder`.
    pub fn new(root: Node, stem: &str, folder: &Path) -> Result<Self> {
        check_format(&root)?;
        if is_rulebook(&root) {
            let error = root.at.error("this is a rulebook, and a scenario is needed");
            return Err(error.help(format!("a scenario names its rulebook, as in `rules: {stem}.yaml`, and adds members and plans")));
        }
        root.only_keys("a scenario", &keys::names(keys::SCENARIO))?;
        let rules = root.given("rules").cloned().ok_or_else(|| {
            root.at
                .error("the scenario has no `rules`")
                .help("add `rules:` with a built-in rulebook's name or a file's path")
        })?;
        let document = Document { root, layers: Vec::new(), stem: stem.into(), files: Vec::new() };
        document.with_rules(&rules, folder)
    }

    /// The plainest scenario for a rulebook: one member and one plan.
    pub fn of_rulebook(name: &Origin) -> Result<Self> {
        let root = Node { content: Content::Null, at: name.clone() };
        let document = Document {
            root,
            layers: Vec::new(),
            stem: stem(Path::new(name.text())),
            files: Vec::new(),
        };
        document.with_rules(&Node::of_text(name.clone()), Path::new(""))
    }

    /// A game with no rules, in which dice can still be rolled.
    pub fn empty() -> Self {
        let root = Node { content: Content::Null, at: Origin::loose("no rulebook", "") };
        Document { root, layers: Vec::new(), stem: String::new(), files: Vec::new() }
    }

    /// The same scenario under another rulebook.
    pub fn with_rules(mut self, rules: &Node, folder: &Path) -> Result<Self> {
        self.layers.clear();
        let (mut next, mut folder) = (Some(rules.clone()), folder.to_owned());
        let mut seen = Vec::new();
        while let Some(reference) = next {
            if self.layers.len() == limits::NESTING {
                let error =
                    reference.at.error("`extends` is past the limit of 64 levels of nesting");
                return Err(error.help("merge some of the rulebooks"));
            }
            let layer = match reference.content {
                Content::Map(_) => reference,
                _ => {
                    self.follow(&reference.text("a rulebook")?.trimmed(), &mut folder, &mut seen)?
                }
            };
            check_format(&layer)?;
            layer.only_keys("a rulebook", &keys::names(keys::RULEBOOK))?;
            next = layer.given("extends").cloned();
            self.layers.insert(0, layer);
        }
        Ok(self)
    }

    fn follow(
        &mut self,
        name: &Origin,
        folder: &mut PathBuf,
        seen: &mut Vec<PathBuf>,
    ) -> Result<Node> {
        let wanted = fold(name.text());
        if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| *name == wanted) {
            return yaml::parse(&format!("{name}{BUILT_IN_MARK}"), text);
        }
        let path = folder.join(name.text().replace('\\', "/"));
        let identity = path.canonicalize().map_err(|_| missing_rulebook(name, &path))?;
        if seen.contains(&identity) {
            let error = name.error(format!("`{}` extends itself, in a circle", name.text()));
            return Err(error.help("remove one `extends` from the circle"));
        }
        seen.push(identity);
        *folder = folder_of(&path).to_owned();
        self.files.push(path.clone());
        let text =
            read_text(&path, limits::FILE_BYTES).map_err(|error| error.see(name, "named here"))?;
        let root = yaml::parse(&path.display().to_string(), &text)?;
        if root.is_null() {
            let error = name.error(format!("the rulebook `{}` is empty", name.text()));
            return Err(error.help("save it, or start one with `respite new FILE --rulebook`"));
        }
        Ok(root)
    }

    /// The scenario with its rulebooks written in place, so that it needs no other file.
    pub fn standalone(&self) -> serde_json::Map<String, Value> {
        let as_map = |node: &Node, without: &str| -> serde_json::Map<String, Value> {
            let entries = node
                .entries("")
                .unwrap_or_default()
                .iter()
                .filter(|(key, _)| key.folded != without);
            entries.map(|(key, value)| (key.folded.clone(), value.to_json())).collect()
        };
        let rules = self.layers.iter().fold(None, |base: Option<Value>, layer| {
            let mut layer = as_map(layer, "extends");
            layer.extend(base.map(|base| ("extends".to_owned(), base)));
            Some(layer.into())
        });
        let mut scenario = as_map(&self.root, "rules");
        scenario.insert("rules".into(), rules.unwrap_or_default());
        scenario
    }
}

/// Whether a file's keys are those of a rulebook rather than of a scenario.
pub fn is_rulebook(root: &Node) -> bool {
    let only_in = |these: keys::Keys, those: keys::Keys| {
        let those = keys::names(those);
        these.iter().filter(|(key, _)| !those.contains(key) && root.get(key).is_some()).count()
    };
    let names_its_rules =
        root.get("rules").is_some_and(|rules| matches!(rules.content, Content::Text));
    !names_its_rules
        && only_in(keys::RULEBOOK, keys::SCENARIO) > only_in(keys::SCENARIO, keys::RULEBOOK)
}

pub fn check_format(root: &Node) -> Result<()> {
    let Some(format) = root.get("format") else { return Ok(()) };
    let version = format.text("the format's version")?;
    if version.text().trim().parse() == Ok(f64::from(keys::FORMAT)) {
        return Ok(());
    }
    let message = format!(
        "this file is in format {}, and this Respite reads format {}",
        version.text(),
        keys::FORMAT
    );
    Err(version.error(message).help("install a newer Respite, or correct the number"))
}

pub fn read_yaml(path: &Path, most_bytes: usize) -> Result<Node> {
    yaml::parse(&path.display().to_string(), &read_text(path, most_bytes)?)
}

fn read_text(path: &Path, most_bytes: usize) -> Result<String> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| {
            Error::new(format!("cannot read {name}: {cause}"))
                .help(similar_file(path).unwrap_or("check the path".into()))
        })?;
    if bytes.len() > most_bytes {
        let error =
            Error::new(format!("{name} is past the limit of {} MiB for a file", most_bytes >> 20));
        return Err(error.help("split a large rulebook in two with `extends`"));
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(byte) = text.find([char::REPLACEMENT_CHARACTER, '\0']) {
        let error = Origin::at_byte(&name, &text, byte).error("this is not UTF-8 text");
        return Err(error.help("save it as UTF-8: in Notepad, choose File, Save As, Encoding"));
    }
    Ok(text.into_owned())
}

fn missing_rulebook(name: &Origin, path: &Path) -> Error {
    let error = name.error(format!("`{}` is neither a built-in rulebook nor a file", name.text()));
    let built_in = || hint(name.text(), BUILT_IN.iter().map(|(name, _)| *name));
    error
        .help(similar_file(path).unwrap_or_else(built_in))
        .note(format!("no file is at {}", path.display()))
}

fn similar_file(path: &Path) -> Option<String> {
    let listed = std::fs::read_dir(Path::new(".").join(folder_of(path))).ok()?.flatten();
    let mut names: Vec<String> =
        listed.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let typed = path.file_name()?.to_string_lossy();
    names.retain(|name| *name != typed && fold(name).contains(".y"));
    names.sort();
    let extended = names.iter().map(String::as_str).find(|name| stem(Path::new(name)) == typed);
    let found = extended
        .or_else(|| crate::language::text::closest(&typed, names.iter().map(String::as_str)))?;
    Some(format!("did you mean `{found}`?"))
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
