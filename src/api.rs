//! The library's public face.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::analysis::results::Cell;
use crate::analysis::verdict::Verdict;
use crate::language::count;
use crate::language::diagnostic::{Error, Warning};
use crate::language::intent::Subjects;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::document::Document;
use crate::model::overrides::Override;
use crate::model::scenario::{self, Adjustments};
use crate::model::yaml;
use crate::report::folder::Folder;
use crate::report::{self, finding};
use crate::study;

/// A checked scenario, with its rulebook.
#[derive(Clone, Debug)]
pub struct Scenario(Arc<scenario::Scenario>);

impl Scenario {
    /// Reads a scenario file, and the rulebooks that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Document::open(path.as_ref())?, Adjustments::default())
    }

    /// Reads a scenario from text. Paths in it start from the current folder.
    pub fn from_yaml(text: &str) -> Result<Self, Error> {
        Self::new(
            Document::new(yaml::parse("scenario", text)?, "scenario", Path::new(""))?,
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
        Scenario(Arc::new(scenario::Scenario { seed, adjustments, ..(*self.0).clone() }))
    }

    /// What is suspect in it, such as a field that nothing reads.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// Samples every plan. It fails if any trajectory does, as on a division by zero.
    pub fn run(&self) -> Result<Run, Error> {
        study::run::sampled(self.0.clone(), &()).map(Run)
    }

    /// Works out every plan's exact odds. It fails if there are too many states.
    pub fn run_exact(&self) -> Result<Run, Error> {
        study::run::exact(self.0.clone()).map(Run)
    }
}

/// The results of every plan of a scenario.
#[derive(Debug)]
pub struct Run(study::run::Run);

/// One metric of one plan. Money is in the smallest coin, and a chance is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The average.
    pub mean: f64,
    /// The standard deviation between trajectories.
    pub sd: f64,
    /// The lower end of the mean's 95% interval.
    pub ci_low: f64,
    /// The upper end of the mean's 95% interval.
    pub ci_high: f64,
    /// The smallest result.
    pub min: i32,
    /// The middle result.
    pub median: i32,
    /// The largest result.
    pub max: i32,
}

impl Run {
    /// Which plan is worth its price, in the words that the command prints.
    pub fn finding(&self) -> String {
        finding::sentences(&self.0.standing).join(" ")
    }

    /// The plans' names, in the scenario's order.
    pub fn plans(&self) -> Vec<&str> {
        let results = &self.0.standing.results;
        results.plans().map(|plan| results.plan_name(plan)).collect()
    }

    /// The plans on the frontier, from the cheapest. Empty if the scenario has no `compare`.
    pub fn frontier(&self) -> Vec<&str> {
        let plans = self.0.standing.frontier.iter().flat_map(|frontier| &frontier.ranking.frontier);
        plans.map(|&plan| self.0.standing.results.plan_name(plan)).collect()
    }

    /// A metric for the whole party. None if there is no such plan or metric.
    pub fn summary(&self, plan: &str, metric: &str) -> Option<Summary> {
        self.find(plan, metric, None)
    }

    /// A metric for one member. None if it is not measured for that member.
    pub fn member_summary(&self, plan: &str, metric: &str, member: &str) -> Option<Summary> {
        self.find(plan, metric, Some(member))
    }

    fn find(&self, plan: &str, metric: &str, member: Option<&str>) -> Option<Summary> {
        let results = &self.0.standing.results;
        let word = |name: &str| Word::new(Origin::loose("name", name));
        let cell = Cell {
            plan: results.scenario.plan(&word(plan)).ok()?,
            column: results.scenario.column(&word(metric), member.map(word).as_ref()).ok()?,
        };
        let (spread, interval) = (results.of(cell), results.interval(cell));
        Some(Summary {
            mean: spread.mean,
            sd: spread.sd,
            ci_low: interval.low,
            ci_high: interval.high,
            min: spread.min,
            median: spread.percentile(0.5),
            max: spread.max,
        })
    }

    /// Each intent under `expect`, as written, with its verdict.
    pub fn verdicts(&self) -> Vec<(&str, Verdict)> {
        self.0
            .standing
            .judgements
            .iter()
            .map(|judgement| (judgement.text.as_str(), judgement.verdict))
            .collect()
    }

    /// Writes the CSV files, the charts and the page, as `respite run --out` does.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = Folder::prepare(folder.as_ref(), None, false, &[])?;
        report::run::report(&self.0, true)?.write(folder, true).map(drop)
    }
}

/// Shows the finding, the plans side by side and the verdicts, as the command does.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report::terminal::text(&report::run::brief(&self.0)))
    }
}
