//! A report's folder, in which each command replaces its own files, whole or not at all.

use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST_FILE, Manifest};
use super::owner::Owner;
use super::staging::{Staging, cannot_write};
use super::transaction::duplicate;
use crate::language::diagnostic::{Error, Result};
use crate::model::scenario::Scenario;

/// A copy of the page that was written last, by any command.
pub const LATEST_PAGE: &str = "report.html";

pub fn page_of(command: &str) -> String {
    format!("{command}.html")
}

/// A command, and the files that its report may hold.
#[derive(Clone)]
pub struct Claim {
    pub command: &'static str,
    pub names: Vec<String>,
}

pub struct Folder {
    path: PathBuf,
    claim: Claim,
    scenario: Option<PathBuf>,
    /// Whether the folder was chosen by the scenario's name, which another may share.
    is_default: bool,
    /// They come before `staging`, which when dropped removes a folder only if that is empty.
    parties: Vec<Folder>,
    staging: Staging,
    written: Vec<String>,
}

impl Folder {
    /// Fails now if the report could not be written later.
    pub fn prepare(
        path: &Path,
        scenario: Option<&Path>,
        is_default: bool,
        claim: &Claim,
    ) -> Result<Self> {
        let folder = Folder {
            path: path.to_owned(),
            claim: claim.clone(),
            scenario: scenario.map(Path::to_owned),
            is_default,
            parties: Vec::new(),
            staging: Staging::inside(path).map_err(|cause| cannot_write(path, &cause))?,
            written: Vec::new(),
        };
        scenario.map_or(Ok(()), |scenario| folder.check_not_replaced(scenario))?;
        folder.check_free(&claim.names)?;
        Ok(folder)
    }

    /// Fails now if the report of one of the scenario's parties could not be written later.
    pub fn with_room_for(self, scenario: &Scenario) -> Result<Self> {
        let mut names = scenario.parties.iter().filter_map(|party| party.party_name());
        names.try_for_each(|name| self.prepare_inside(name).map(drop)).map(|()| self)
    }

    fn prepare_inside(&self, name: &str) -> Result<Folder> {
        Self::prepare(&self.path.join(name), self.scenario.as_deref(), self.is_default, &self.claim)
    }

    /// A party's own folder, which is put in place with this one.
    pub fn of_party(&mut self, name: &str) -> Result<&mut Folder> {
        let known = self.parties.iter().position(|it| it.path == self.path.join(name));
        let place = known.unwrap_or(self.parties.len());
        if known.is_none() {
            self.parties.push(self.prepare_inside(name)?);
        }
        Ok(&mut self.parties[place])
    }

    /// The name of its command's page.
    pub fn page(&self) -> String {
        page_of(self.claim.command)
    }

    /// Fails now if one more file could not be written later.
    pub fn reserve(&self, name: &str) -> Result<()> {
        self.check_free(&[name.into()])
    }

    fn check_free(&self, names: &[String]) -> Result<()> {
        self.staging.locked(|| self.manifest_if_writable(names)).map(drop)
    }

    /// Fails if `input` is one of the files that this report would replace.
    pub fn check_not_replaced(&self, input: &Path) -> Result<()> {
        let manifest = Manifest::of(&self.path);
        if self.replaced(&manifest, &self.claim.names).iter().any(|name| self.is_at(name, input)) {
            let error = Error::new(format!(
                "the new report would replace {}, which it is made from",
                input.display()
            ));
            return Err(error.help("choose another folder with `--out`"));
        }
        Ok(())
    }

    fn is_at(&self, name: &str, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        real(&self.path.join(name)).is_some_and(|own| Some(own) == real(path))
    }

    /// The files that a new report removes: this command's, and any other's with one of `names`.
    fn replaced<'a>(&self, manifest: &'a Manifest, names: &[String]) -> Vec<&'a str> {
        let goes = |name: &&str| {
            manifest.writer_of(name) == Some(self.claim.command)
                || names.iter().any(|it| it == name)
        };
        manifest.files().filter(goes).collect()
    }

    fn is_taken(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// Fails if the folder is another scenario's, or one of `names` is a file of the user's.
    fn manifest_if_writable(&self, names: &[String]) -> Result<Manifest> {
        let manifest = Manifest::of(&self.path);
        let owners =
            manifest.scenario.as_ref().zip(self.scenario.as_ref()).filter(|_| self.is_default);
        if let Some(other) = owners.and_then(|(owner, own)| owner.other_than(own, &self.path)) {
            let error = Error::new(format!(
                "{} holds the report of another scenario, {}",
                self.path.display(),
                other.display()
            ));
            return Err(error.help("choose a folder with `--out`, or rename one of the two files"));
        }
        let is_foreign = |name: &&String| self.is_taken(name) && manifest.writer_of(name).is_none();
        names.iter().find(is_foreign).map_or(Ok(manifest), |name| {
            let error = Error::new(format!(
                "{} is in the way, and Respite did not write it",
                self.path.join(name).display()
            ));
            Err(error.help("move it, or choose another folder with `--out`"))
        })
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if !self.written.iter().any(|file| file == name) {
            self.written.push(name.to_owned());
        }
        let appended = self.staging.append(name, bytes);
        appended.map_err(|cause| cannot_write(&self.path.join(name), &cause))
    }

    pub fn add_page(&mut self, html: &str) -> Result<()> {
        self.add(&self.page(), html.as_bytes())?;
        self.add(LATEST_PAGE, html.as_bytes())
    }

    /// No folder changes unless all can, and the one that compares the parties changes last.
    pub fn commit(self) -> Result<PathBuf> {
        let all = || self.parties.iter().chain([&self]);
        if !self.parties.is_empty() {
            all().try_for_each(|it| it.check_free(&it.written))?;
        }
        all().try_for_each(|it| it.staging.locked(|| it.move_into_place()))?;
        Ok(self.path.clone())
    }

    fn move_into_place(&self) -> Result<()> {
        let old = self.manifest_if_writable(&self.written)?;
        let (mut new, transaction) = (old.clone(), self.staging.transaction());
        let failed = |cause| cannot_write(&self.path, &cause);
        let outgoing = self.replaced(&old, &self.written);
        for &name in &outgoing {
            new.remove(name);
            // Another command's only page, as version 0.1.0 left it, is kept under its own name.
            let other = old.writer_of(name).filter(|writer| *writer != self.claim.command);
            if let Some(other) =
                other.filter(|it| name == LATEST_PAGE && !self.is_taken(&page_of(it)))
            {
                new.add(&page_of(other), other);
                duplicate(&self.path.join(name), &transaction.incoming(&page_of(other)))
                    .map_err(failed)?;
            }
        }
        self.written.iter().for_each(|name| new.add(name, self.claim.command));
        // A report made from a `run.json` here is still about the scenario that gave it.
        let is_outside = |input: &&PathBuf| !old.files().any(|name| self.is_at(name, input));
        let scenario = self.scenario.as_ref().filter(is_outside);
        new.scenario = scenario.map(|it| Owner::new(it, &self.path)).or(new.scenario);
        std::fs::write(transaction.incoming(MANIFEST_FILE), new.text()).map_err(failed)?;
        transaction
            .run(&outgoing)
            .map_err(|(name, cause)| cannot_write(&self.path.join(name), &cause))
    }
}
