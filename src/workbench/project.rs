//! A scenario with its rulebooks and tables, in memory.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::content::Content;
use crate::language::diagnostic::Result;
use crate::language::text::fold;
use crate::model::parties::Party;
use crate::model::read::archive::Archive;
use crate::model::read::document::{Document, scenario_in};
use crate::model::read::files::{Files, folder_of, portable};
use crate::model::scenario::{Adjustments, Scenario};
use crate::model::write_back::write_back;

/// Each file's text, by its path.
pub type Texts = IndexMap<String, String>;

/// Each file's bytes, by its path.
pub type Contents = IndexMap<String, Content>;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Project {
    /// The scenario's path.
    pub main: String,
    pub files: Contents,
    /// As in the request.
    #[serde(skip)]
    pub party: Option<String>,
}

impl Project {
    pub fn reader(&self) -> RecordingFiles<'_> {
        RecordingFiles { files: &self.files, asked: RefCell::default() }
    }

    /// Also gives every path that was asked for, whether or not it is there.
    pub fn open(&self) -> (Result<Document>, Vec<String>) {
        let files = self.reader();
        (Document::open(&files, Path::new(&self.main)), files.asked.take().into_iter().collect())
    }

    /// The party that is meant, if the document has any that can be read.
    pub fn party_in(&self, document: &Document) -> Option<Party> {
        let all = Party::all_in(&document.clone().without_party().root).ok()?;
        let named = all.iter().find(|it| Some(it.name.written()) == self.party.as_deref());
        named.or(all.first()).cloned()
    }

    /// With that party laid over it, so that the controls show what is played.
    pub fn for_party(&self, document: Document) -> Document {
        self.party_in(&document).and_then(|party| party.over(&document).ok()).unwrap_or(document)
    }

    pub fn document(&self) -> Result<Document> {
        self.open().0.map(|document| self.for_party(document))
    }

    /// The scenario with all its parties.
    pub fn whole(&self) -> Result<Arc<Scenario>> {
        Scenario::new(self.open().0?, Adjustments::default()).map(Arc::new)
    }

    pub fn pick(&self, whole: &Arc<Scenario>) -> Arc<Scenario> {
        let named = whole.parties.iter().find(|it| it.party_name() == self.party.as_deref());
        named.or(whole.parties.first()).unwrap_or(whole).clone()
    }

    /// The scenario for the party that is meant.
    pub fn scenario(&self) -> Result<Arc<Scenario>> {
        self.whole().map(|whole| self.pick(&whole))
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(key_in(&self.files, path))
    }

    /// Empty for a file that is missing, or is not text.
    pub fn text(&self, path: &str) -> String {
        self.files.get(key_in(&self.files, path)).and_then(Content::text).unwrap_or_default()
    }

    /// As [`Project::text`], but None for a file that is missing.
    pub fn text_of(&self, path: &str) -> Option<String> {
        self.has(path).then(|| self.text(path))
    }

    pub fn put(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        let key = key_in(&self.files, path).to_owned();
        self.files.insert(key, Content(bytes.into()));
    }

    pub fn with(&self, path: &str, text: String) -> Self {
        let mut project = self.clone();
        project.put(path, text);
        project
    }

    /// The same project with each path at its new value.
    pub fn repriced(&self, values: &[(String, String)]) -> Result<Self> {
        let files = self.reader();
        let (edited, mut project) = (write_back(&files, &*self.whole()?, values)?.0, self.clone());
        edited.changed.into_iter().for_each(|(path, [_, new])| project.put(&path, new));
        Ok(project)
    }

    pub fn zipped(self) -> Result<Content> {
        let files = self.files.into_iter().map(|(path, content)| (path, content.0)).collect();
        Archive { main: Some(self.main), files }.pack().map(Content)
    }

    pub fn unzipped(name: &str, zip: &Content) -> Result<Self> {
        let archive = Archive::unpack(name, &zip.0)?;
        let main = scenario_in(&archive, name)?;
        let files = archive.files.into_iter().map(|(path, bytes)| (path, Content(bytes)));
        Ok(Project { main, files: files.collect(), party: None })
    }
}

/// The path under which a file is kept. As on Windows and macOS, the case of its letters need not match.
fn key_in<'a>(files: &'a Contents, path: &'a str) -> &'a str {
    let is_alike = |key: &&String| !files.contains_key(path) && fold(key) == fold(path);
    files.keys().find(is_alike).map_or(path, String::as_str)
}

/// Serves a project's files, and records each path that is asked for.
pub struct RecordingFiles<'a> {
    files: &'a Contents,
    asked: RefCell<IndexSet<String>>,
}

impl Files for RecordingFiles<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let key = key_in(self.files, &portable(path)).to_owned();
        let content = self.files.get(&key);
        self.asked.borrow_mut().insert(key);
        Ok(Box::new(content.ok_or(io::ErrorKind::NotFound)?.0.as_slice()))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let paths = self.files.keys().map(Path::new);
        let inside = paths.filter(|path| portable(folder_of(path)) == portable(folder));
        inside.filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect()
    }
}
