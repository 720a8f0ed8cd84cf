//! Rewrites the refused spellings in a scenario or a rulebook, and in the files that it names.

use std::path::Path;

use indexmap::IndexMap;

use super::edit::Edited;
use super::edit::rewrite::{Changes, file_of};
use super::migrate::MOST_ROUNDS;
use super::read::document::{Dialect, Document, is_rulebook};
use super::read::files::{Files, is_missing, read_yaml};
use super::scenario::{Adjustments, Scenario};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;

/// One rewrite that was made.
#[derive(serde::Serialize)]
pub struct Fixed {
    pub file: String,
    pub line: usize,
    pub was: String,
    pub now: String,
}

pub struct Fixer<'a> {
    /// With the rewrites made so far.
    pub files: Edited<'a>,
    /// Whether to take the spellings that keep the figures of Respite 0.1.
    keeps_figures: bool,
    pub fixed: Vec<Fixed>,
    /// The refusals that were left as they are, by their files, places and messages.
    declined: Vec<(String, String, String)>,
}

/// Picks one of an error's rewrites, or none.
pub type Chooser<'a> = &'a mut dyn FnMut(&Error, &[&Rewrite]) -> Option<usize>;

impl<'a> Fixer<'a> {
    pub fn new(files: &'a dyn Files, keeps_figures: bool) -> Self {
        let (fixed, declined) = Default::default();
        Fixer { files: Edited::new(files), keeps_figures, fixed, declined }
    }

    /// Goes on until the file loads, or fails with the mistakes that are left.
    pub fn fix(&mut self, path: &Path, choose: Chooser) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            let Err(error) = self.load(path) else { break };
            let mut chosen: Vec<Rewrite> = Vec::new();
            for mistake in error.split() {
                // One edit to a text moves the places of the others in it.
                let place = |at: &Origin| (at.source().name.clone(), at.scalar_byte());
                let mut taken = chosen.iter().flat_map(|it| &it.edits).map(|(at, _)| place(at));
                if !taken.any(|it| mistake.origin().map(place) == Some(it)) {
                    chosen.extend(self.chosen(&mistake, choose));
                }
            }
            if chosen.is_empty() {
                return Err(error);
            }
            self.apply(&chosen)?;
        }
        self.load(path)
    }

    fn load(&self, path: &Path) -> Result<()> {
        let dialect = if self.keeps_figures { Dialect::Strict } else { Dialect::Current };
        let document = match is_rulebook(&read_yaml(&self.files, path, limits::FILE_BYTES)?) {
            true => {
                let name = Origin::loose("the command", &path.to_string_lossy());
                Document::of_rulebook(dialect, &self.files, &name)
            }
            false => Document::open_in(dialect, &self.files, path),
        };
        Scenario::new(document?, Adjustments::default()).map(drop)
    }

    fn chosen(&mut self, mistake: &Error, choose: Chooser) -> Option<Rewrite> {
        let view = mistake.views().next()?;
        // A built-in rulebook is no file.
        let is_in_a_file = |it: &&Rewrite| !is_missing(&self.files, Path::new(&file_of(it)));
        let offered: Vec<&Rewrite> = view.rewrites.into_iter().filter(is_in_a_file).collect();
        let kept = offered.iter().find(|it| it.keeps_figures).filter(|_| self.keeps_figures);
        let at = view.at?;
        let identity = (at.source().name.clone(), at.scalar().text().to_owned(), view.message);
        let picked = match (kept, &offered[..]) {
            (Some(kept), _) => *kept,
            (None, [only]) if !only.keeps_figures => only,
            _ if offered.is_empty() || self.declined.contains(&identity) => return None,
            _ => {
                let choice = choose(mistake, &offered);
                self.declined.extend(choice.is_none().then_some(identity));
                offered[choice?]
            }
        };
        Some(picked.clone())
    }

    fn apply(&mut self, rewrites: &[Rewrite]) -> Result<()> {
        let mut by_file: IndexMap<String, Vec<&Rewrite>> = IndexMap::new();
        rewrites.iter().for_each(|it| by_file.entry(file_of(it)).or_default().push(it));
        for (file, own) in by_file {
            let old = self.files.bytes(&file)?;
            let new = Changes::of(own.iter().copied()).made_in_file(&file, &old);
            let new = new.map_err(|error| error.at(&own[0].edits[0].0))?;
            self.files.replace(&file, old, new);
            self.fixed.extend(own.into_iter().map(|rewrite| {
                let at = &rewrite.edits[0].0;
                let line = at.source().line_at(at.bytes().start);
                let (was, now) = (at.text().into(), rewrite.spelling.clone());
                Fixed { file: file.clone(), line, was, now }
            }));
        }
        Ok(())
    }
}
