//! From paths and flags to scenarios and report folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{PlayFlags, ReportFlags};
use super::console::Console;
use crate::answer::Products;
use crate::disk::Disk;
use crate::disk::folder::Folder;
use crate::disk::report::Pictures;
use crate::language::count;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::fold;
use crate::model::merge::overrides::Override;
use crate::model::read::document::{Document, is_rulebook};
use crate::model::read::files::{is_yaml, read_yaml, stem};
use crate::model::read::node::Node;
use crate::model::scenario::{Adjustments, Scenario};

impl PlayFlags {
    pub fn adjustments(&self) -> Result<Adjustments> {
        let mut set = map_all(&self.set, |text| Override::from_flag("--set", text))?;
        if let Some(days) = &self.days {
            count::days(&Origin::loose("--days", days))?;
            set.push(Override::new("--days", "days", days));
        }
        let given = |flag, text: &Option<String>| Some(Origin::loose(flag, text.as_ref()?));
        Ok(Adjustments {
            found: Vec::new(),
            set,
            cycles: given("--cycles", &self.cycles),
            runs: given("--runs", &self.runs).as_ref().map(count::runs).transpose()?,
            seed: given("--seed", &self.seed).as_ref().map(count::seed).transpose()?,
            plans: self.plan.iter().map(|name| Word::new(Origin::loose("--plan", name))).collect(),
            party: given("--party", &self.party).map(Word::new),
        })
    }

    /// Loads a scenario, and prints its warnings.
    pub fn load(&self, path: &Path, console: &Console) -> Result<Arc<Scenario>> {
        self.adjust(Document::open(&Disk, path)?, console)
    }

    pub fn adjust(&self, document: Document, console: &Console) -> Result<Arc<Scenario>> {
        let scenario = Scenario::new(document, self.adjustments()?)?;
        scenario.warnings.iter().for_each(|warning| console.warn(warning));
        Ok(Arc::new(scenario))
    }
}

impl ReportFlags {
    pub fn pictures(&self) -> Pictures {
        match (self.no_charts, self.svg) {
            (true, _) => Pictures::None,
            (false, false) => Pictures::Png,
            (false, true) => Pictures::Svg,
        }
    }

    /// With several scenarios, each has a folder of its own inside `--out`.
    pub fn folder(
        &self,
        scenario: &Path,
        is_one_of_several: bool,
        products: &Products,
    ) -> Result<Folder> {
        let path = match &self.out {
            Some(out) if !is_one_of_several => out.clone(),
            out => out.clone().unwrap_or("reports".into()).join(stem(scenario)),
        };
        let claim = self.pictures().files(products);
        Folder::prepare(&path, Some(scenario), self.out.is_none() || is_one_of_several, &claim)
    }
}

/// The YAML files of a folder, or the path itself.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listed = path
        .read_dir()
        .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
    let mut files: Vec<PathBuf> = listed
        .flatten()
        .map(|entry| entry.path())
        .filter(|file| is_yaml(file) && file.is_file() && !stem(file).starts_with('.'))
        .collect();
    files.sort();
    Ok(files)
}

/// Whether a file can be read as YAML, and is of that kind.
pub fn reads_as(file: &Path, is_of_kind: fn(&Node) -> bool) -> bool {
    read_yaml(&Disk, file, limits::FILE_BYTES).is_ok_and(|root| is_of_kind(&root))
}

/// A folder stands for the scenarios in it. Also says whether more than one was asked for.
pub fn scenario_files(paths: &[PathBuf]) -> Result<(Vec<PathBuf>, bool)> {
    let mut scenarios: Vec<PathBuf> = Vec::new();
    for path in paths {
        let mut files = files_in(path)?;
        files.retain(|file| file == path || !reads_as(file, is_rulebook));
        if files.is_empty() {
            return Err(Error::new(format!("{} holds no scenario", path.display()))
                .help("start one with `respite new`"));
        }
        for file in files {
            match scenarios.iter().find(|other| fold(&stem(other)) == fold(&stem(&file))) {
                None => scenarios.push(file),
                Some(other) if other.canonicalize().ok() == file.canonicalize().ok() => {}
                Some(other) => {
                    let message = format!(
                        "{} and {} have the same name, so one's results would overwrite the other's",
                        other.display(),
                        file.display()
                    );
                    return Err(Error::new(message).help(
                        "rename one, or give them to separate commands with folders of their own",
                    ));
                }
            }
        }
    }
    Ok((scenarios, paths.len() > 1 || paths.iter().any(|path| path.is_dir())))
}

/// An argument as it must be typed in this system's shell.
pub fn quoted(text: &str) -> String {
    quoted_for(text, cfg!(windows))
}

/// `cmd` passes single quotes on to the program. PowerShell takes double ones too, unless they hold a `$`.
fn quoted_for(text: &str, is_windows: bool) -> String {
    let plain = if is_windows { r".\/-_:" } else { "./-_=" };
    match is_windows {
        _ if text.chars().all(|c| c.is_alphanumeric() || plain.contains(c)) => text.to_owned(),
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_the_quotes_that_it_takes_off() {
        assert_eq!(quoted_for(r"D:\games\inn.yaml", true), r"D:\games\inn.yaml");
        assert_eq!(quoted_for(r"My Games\ann's.yaml", true), r#""My Games\ann's.yaml""#);
        assert_eq!(quoted_for("ann's inn.yaml", false), r"'ann'\''s inn.yaml'");
    }
}
