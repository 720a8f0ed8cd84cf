//! Loading a scenario, changing it, and playing it.

use std::path::Path;
use std::sync::Arc;

use super::run::Run;
use super::sampling::Sampling;
use super::{Balance, BestPlay, PriceList, Search};
#[cfg(feature = "cli")]
use crate::disk::Disk as UsualFiles;
use crate::language::count;
use crate::language::diagnostic::{Error, Warning};
use crate::language::origin::Origin;
use crate::language::stack::with_big_stack;
use crate::language::syntax::Word;
use crate::language::text::listing;
use crate::model::merge::overrides::Override;
use crate::model::read::document::Document;
use crate::model::read::files::Files;
#[cfg(not(feature = "cli"))]
use crate::model::read::files::NoFiles as UsualFiles;
use crate::model::read::yaml;
use crate::model::scenario::{self, Adjustments};
use crate::study::play::{Sampler, Wanted};
use crate::study::run;
use crate::study::{balance, optimize};

/// A checked scenario, with its rulebook.
#[derive(Clone, Debug)]
pub struct Scenario(Arc<scenario::Scenario>);

impl Scenario {
    /// Reads a scenario file, and the rulebooks that it names.
    #[cfg(feature = "cli")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&UsualFiles, path)
    }

    /// Reads a scenario, and the rulebooks that it names, from `files`.
    pub fn load_from(files: &dyn Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Document::open(files, path.as_ref())?, Adjustments::default())
    }

    /// Reads a scenario from text. Paths in it start from the current folder, and lead nowhere
    /// without the `cli` feature.
    pub fn from_yaml(text: &str) -> Result<Self, Error> {
        let root = yaml::parse("scenario", text)?;
        Self::new(
            Document::new(&UsualFiles, root, "scenario", Path::new(""))?,
            Adjustments::default(),
        )
    }

    fn new(document: Document, adjustments: Adjustments) -> Result<Self, Error> {
        Ok(Scenario(Arc::new(scenario::Scenario::new(document, adjustments)?)))
    }

    /// Changes one thing by its path, as `--set PATH=VALUE` does.
    pub fn set(&self, path: &str, value: &str) -> Result<Self, Error> {
        Ok(Scenario(Arc::new(self.0.with(&[Override::new("set", path, value)])?)))
    }

    /// Plays this many trajectories of each plan: from 1 to 10^12.
    pub fn with_runs(&self, runs: u64) -> Result<Self, Error> {
        let runs = Some(count::runs(&Origin::loose("runs", &runs.to_string()))?);
        Self::new(self.0.document.clone(), Adjustments { runs, ..self.0.adjustments.clone() })
    }

    /// Plays with other dice.
    pub fn with_seed(&self, seed: u64) -> Self {
        let adjustments = Adjustments { seed: Some(seed), ..self.0.adjustments.clone() };
        let parties =
            self.0.parties.iter().map(|it| Scenario(it.clone()).with_seed(seed).0).collect();
        Scenario(Arc::new(scenario::Scenario { seed, adjustments, parties, ..(*self.0).clone() }))
    }

    /// The names under its `parties`, in order. Empty if it has none, or one has been picked.
    pub fn parties(&self) -> Vec<&str> {
        self.0.parties.iter().filter_map(|party| party.party_name()).collect()
    }

    /// Picks one of its `parties`, as `--party NAME` does. One must be picked to play, if it has several.
    pub fn party(&self, name: &str) -> Result<Self, Error> {
        let party = Some(Word::new(Origin::loose("party", name)));
        Self::new(self.0.document.clone(), Adjustments { party, ..self.0.adjustments.clone() })
    }

    fn playable(&self) -> Result<Arc<scenario::Scenario>, Error> {
        match &self.0.parties[..] {
            [] => Ok(self.0.clone()),
            [only] => Ok(only.clone()),
            _ => Err(Error::new(format!(
                "the scenario has several parties: {}",
                listing(&self.parties())
            ))
            .help("pick one with `Scenario::party`")),
        }
    }

    /// What is suspect in it, such as a field that nothing reads.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// Samples every plan. It fails if any trajectory does, as on a division by zero.
    pub fn run(&self) -> Result<Run, Error> {
        run::Run::sampled(self.playable()?, &()).map(Run)
    }

    /// Gets ready to sample a little at a time. The scenario's own number of runs plays no part.
    pub fn sampling(&self) -> Result<Sampling, Error> {
        Sampler::new(vec![Wanted::whole(self.playable()?)], &[]).map(Sampling)
    }

    /// Searches for the best play, as `respite optimize` does.
    pub fn optimize(&self, search: &Search) -> Result<BestPlay, Error> {
        let scenario = self.playable()?;
        let best = with_big_stack(|| {
            optimize::optimize(scenario.clone(), search.0.read(&scenario)?, &())
        })?;
        Ok(BestPlay { answer: optimize::answer(&best)?, best })
    }

    /// Finds the nearest price list at which every intent holds for every party, as `respite balance` does.
    pub fn balance(&self, question: &Balance) -> Result<PriceList, Error> {
        let problem = || question.0.problem(self.0.clone());
        let balanced = with_big_stack(|| balance::balance(problem()?, &()))?;
        Ok(PriceList { answer: balance::answer(&balanced)?, balanced })
    }

    /// Works out every plan's exact odds. It fails if there are too many states.
    pub fn run_exact(&self) -> Result<Run, Error> {
        run::Run::exact(self.playable()?).map(Run)
    }
}
