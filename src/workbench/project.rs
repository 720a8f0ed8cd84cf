//! A scenario with its rulebooks and tables, as text in memory.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::language::diagnostic::Result;
use crate::model::read::document::Document;
use crate::model::read::files::{Files, folder_of, without_detours};
use crate::model::scenario::{Adjustments, Scenario};

/// Each file's text, by its path.
pub type Texts = IndexMap<String, String>;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub struct Project {
    /// The scenario's path.
    pub main: String,
    pub files: Texts,
}

/// A path as a project files it, on any system.
pub fn filed(path: impl AsRef<Path>) -> String {
    without_detours(path.as_ref()).to_string_lossy().replace('\\', "/")
}

impl Project {
    /// Also gives every path that was asked for, whether or not it is there.
    pub fn open(&self) -> (Result<Document>, Vec<String>) {
        let shelf = Shelf { texts: &self.files, asked: RefCell::default() };
        (Document::open(&shelf, Path::new(&self.main)), shelf.asked.take().into_iter().collect())
    }

    pub fn document(&self) -> Result<Document> {
        self.open().0
    }

    pub fn scenario(&self) -> Result<Arc<Scenario>> {
        Scenario::new(self.document()?, Adjustments::default()).map(Arc::new)
    }

    pub fn text(&self, path: &str) -> &str {
        self.files.get(path).map_or("", String::as_str)
    }

    pub fn with(&self, path: &str, text: String) -> Self {
        let mut project = self.clone();
        project.files.insert(path.into(), text);
        project
    }
}

struct Shelf<'a> {
    texts: &'a Texts,
    asked: RefCell<IndexSet<String>>,
}

impl Files for Shelf<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let text = self.texts.get(&filed(path));
        self.asked.borrow_mut().insert(filed(path));
        Ok(Box::new(text.ok_or(io::ErrorKind::NotFound)?.as_bytes()))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let paths = self.texts.keys().map(Path::new);
        let inside = paths.filter(|path| filed(folder_of(path)) == filed(folder));
        inside.filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect()
    }
}
