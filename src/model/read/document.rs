//! Follows `rules` and `extends` from a scenario to each of its rulebooks.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::archive::{self, Archive, Mounted};
use super::files::{
    Files, folder_of, is_missing, is_yaml, read_bytes, read_text, read_yaml, similar_file, stem,
    without_detours,
};
use super::keys;
use super::node::{Content, Node};
use super::shipped::{BUILT_IN, built_in};
use super::tables::{self, TextColumns};
use super::yaml;
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::text::{hint, listing};

/// Follows a built-in rulebook's name where a file's would stand.
pub const BUILT_IN_MARK: &str = " (built in)";

/// A baseline or a `run.json` holds several files, each of which may be as large as a file may.
pub const MOST_STORED_BYTES: usize = 16 * limits::FILE_BYTES;

/// A scenario as written, with every rulebook that it rests on.
#[derive(Clone, Debug)]
pub struct Document {
    pub root: Node,
    /// The root as it was before a party was laid over it, if one was.
    pub written_root: Option<Node>,
    /// The rulebook that extends no other comes first.
    pub layers: Vec<Node>,
    /// The title for a scenario that gives none.
    pub stem: String,
    /// The scenario's file, if it has one, and then those of its rulebooks and their tables.
    pub files: Vec<PathBuf>,
    /// Whether it comes from the `run.json` of an exact run.
    pub was_solved: bool,
    pub dialect: Dialect,
    pub text_columns: TextColumns,
}

/// What becomes of a form, such as `1d4+1 gp`, that Respite 0.1 gave another value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    /// It gets the value that its writer means.
    #[default]
    Current,
    /// It is refused, with a spelling for each value.
    Strict,
    /// It is respelt to keep its old value, as a record of 0.1 needs.
    Stored,
}

impl Document {
    pub fn open(files: &dyn Files, path: &Path) -> Result<Self> {
        Self::open_in(Dialect::Current, files, path)
    }

    pub fn open_in(dialect: Dialect, files: &dyn Files, path: &Path) -> Result<Self> {
        if archive::is_archive(path) {
            return Self::of_archive(dialect, files, path);
        }
        let is_stored = path.extension().is_some_and(|end| end == "json");
        let most_bytes = if is_stored { MOST_STORED_BYTES } else { limits::FILE_BYTES };
        Self::of_root(dialect, files, read_yaml(files, path, most_bytes)?, path)
    }

    fn of_archive(dialect: Dialect, files: &dyn Files, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let archive = Archive::unpack(&name, &read_bytes(files, path, limits::ARCHIVE_BYTES)?)?;
        let main = path.join(scenario_in(&archive, &name)?);
        let document = Self::open_in(dialect, &Mounted { archive: &archive, at: path }, &main)?;
        Ok(Document { files: vec![path.to_owned()], ..document })
    }

    /// A `run.json` or a baseline stands for the scenario that it holds.
    pub fn of_file(files: &dyn Files, root: Node, path: &Path) -> Result<Self> {
        Self::of_root(Dialect::Current, files, root, path)
    }

    fn of_root(dialect: Dialect, files: &dyn Files, root: Node, path: &Path) -> Result<Self> {
        check_format(&root)?;
        let is_old =
            root.get("respite").is_some_and(|version| version.at.text().starts_with("0.1."));
        let dialect = if is_old { Dialect::Stored } else { dialect };
        let was_solved = root.get("exact").is_some_and(|exact| exact.at.text() == "true");
        let root = root.get("respite").and(root.get("scenario")).cloned().unwrap_or(root);
        let mut document = Self::of_scenario(dialect, files, root, &stem(path), folder_of(path))?;
        document.files.insert(0, path.to_owned());
        Ok(Document { was_solved, ..document })
    }

    /// Paths in `root` start from `folder`.
    pub fn new(files: &dyn Files, root: Node, stem: &str, folder: &Path) -> Result<Self> {
        Self::of_scenario(Dialect::Current, files, root, stem, folder)
    }

    fn of_scenario(
        dialect: Dialect,
        files: &dyn Files,
        root: Node,
        stem: &str,
        folder: &Path,
    ) -> Result<Self> {
        check_format(&root)?;
        if is_rulebook(&root) {
            let error = root.error("this is a rulebook, and a scenario is needed");
            return Err(error.help(format!("a scenario names its rulebook, as in `rules: {stem}.yaml`, and adds members and plans")));
        }
        root.only_keys("a scenario", &keys::names(keys::SCENARIO))?;
        let rules = root.given("rules").cloned().ok_or_else(|| {
            root.error("the scenario has no `rules`")
                .help("add `rules:` with a built-in rulebook's name or a file's path")
        })?;
        Document::without_rules(dialect, root, stem.into()).with_rules(files, &rules, folder)
    }

    /// The plainest scenario for a rulebook: one member and one plan.
    pub fn of_rulebook(dialect: Dialect, files: &dyn Files, name: &Origin) -> Result<Self> {
        let root = Node::null(name.clone());
        let document = Document::without_rules(dialect, root, stem(Path::new(name.text())));
        document.with_rules(files, &Node::of_text(name.clone()), Path::new(""))
    }

    /// A game with no rules, in which dice can still be rolled.
    pub fn empty() -> Self {
        let root = Node::null(Origin::loose("no rulebook", ""));
        Document::without_rules(Dialect::Current, root, String::new())
    }

    fn without_rules(dialect: Dialect, root: Node, stem: String) -> Self {
        let (written_root, layers, files, text_columns) = Default::default();
        Document {
            root,
            written_root,
            layers,
            stem,
            files,
            was_solved: false,
            dialect,
            text_columns,
        }
    }

    /// The same document with no party laid over it.
    pub fn without_party(mut self) -> Self {
        self.root = self.written_root.take().unwrap_or(self.root);
        self
    }

    /// The same scenario under another rulebook.
    pub fn with_rules(mut self, files: &dyn Files, rules: &Node, folder: &Path) -> Result<Self> {
        let mut layers = Vec::new();
        let (mut next, mut folder) = (Some(rules.clone()), folder.to_owned());
        let mut seen = Vec::new();
        while let Some(reference) = next {
            if layers.len() == limits::NESTING {
                let error = reference.error("`extends` is past the limit of 64 levels of nesting");
                return Err(error.help("merge some of the rulebooks"));
            }
            let layer = match reference.content {
                Content::Map(_) => reference,
                _ => {
                    let name = reference.text("a rulebook")?.trimmed();
                    self.follow(files, &name, &mut folder, &mut seen)?
                }
            };
            check_format(&layer)?;
            layer.only_keys("a rulebook", &keys::names(keys::RULEBOOK))?;
            next = layer.given("extends").cloned();
            layers.insert(0, (layer, folder.clone()));
        }
        let is_strict = self.dialect == Dialect::Strict;
        (self.layers, self.text_columns) =
            tables::written_in(&layers, &self.root, is_strict, files, &mut self.files)?;
        Ok(self)
    }

    fn follow(
        &mut self,
        files: &dyn Files,
        name: &Origin,
        folder: &mut PathBuf,
        seen: &mut Vec<PathBuf>,
    ) -> Result<Node> {
        if let Ok((name, text)) = built_in(name.text()) {
            return yaml::parse(&format!("{name}{BUILT_IN_MARK}"), text);
        }
        let path = folder.join(name.text().replace('\\', "/"));
        if is_missing(files, &path) {
            return Err(missing_rulebook(files, name, &path));
        }
        let identity = without_detours(&path);
        if seen.contains(&identity) {
            let error = name.complaint("extends itself, in a circle");
            return Err(error.help("remove one `extends` from the circle"));
        }
        seen.push(identity);
        *folder = folder_of(&path).to_owned();
        self.files.push(path.clone());
        let text = read_text(files, &path, limits::FILE_BYTES)
            .map_err(|error| error.see(name, "named here"))?;
        let root = yaml::parse(&path.display().to_string(), &text)?;
        if root.is_null() {
            let error = name.error(format!("the rulebook `{}` is empty", name.text()));
            return Err(error.help("save it, or start one with `respite new FILE --rulebook`"));
        }
        Ok(root)
    }

    /// Each `search` block, from the first rulebook's to the scenario's.
    pub fn search_blocks(&self) -> impl Iterator<Item = &Node> {
        self.layers.iter().chain([&self.root]).filter_map(|file| file.given("search"))
    }

    /// The scenario with its rulebooks written in place, so that it needs no other file.
    pub fn standalone(&self) -> serde_json::Map<String, Value> {
        let as_map = |node: &Node, without: &str| -> serde_json::Map<String, Value> {
            let entries = node.pairs().iter().filter(|(key, _)| key.folded != without);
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

/// The scenario that an archive names, or else the only one that it holds.
pub fn scenario_in(archive: &Archive, name: &str) -> Result<String> {
    let mounted = Mounted { archive, at: Path::new(name) };
    let is_one = |path: &&String| {
        let root = || read_yaml(&mounted, &mounted.at.join(path), limits::FILE_BYTES);
        is_yaml(Path::new(path)) && root().map_or(true, |it| is_scenario(&it))
    };
    let found: Vec<&String> = match &archive.main {
        Some(main) => vec![main],
        None => archive.files.keys().filter(is_one).collect(),
    };
    match found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(format!("{name} holds no scenario"))
            .help("zip the scenario together with its rulebooks and tables")),
        _ => Err(Error::new(format!("{name} holds several scenarios: {}", listing(&found)))
            .help("unzip it, and open the one that you mean")),
    }
}

pub fn is_scenario(root: &Node) -> bool {
    !is_rulebook(root) && root.get("rules").is_some()
}

/// Whether a file's keys are those of a rulebook rather than of a scenario.
pub fn is_rulebook(root: &Node) -> bool {
    let only_in = |these: keys::Keys, those: keys::Keys| {
        let those = keys::names(those);
        these.iter().filter(|(key, _)| !those.contains(key) && root.get(key).is_some()).count()
    };
    let names_its_rules = root.get("rules").is_some_and(Node::is_text);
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

fn missing_rulebook(files: &dyn Files, name: &Origin, path: &Path) -> Error {
    let error = name.complaint("is neither a built-in rulebook nor a file");
    let built_in = || hint(name.text(), BUILT_IN.iter().map(|(name, _)| *name));
    error
        .help(similar_file(files, path).unwrap_or_else(built_in))
        .note(format!("no file is at {}", path.display()))
}
