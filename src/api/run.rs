//! The results of a scenario.

use std::fmt;

use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Cell;
use crate::answer::page::Page;
use crate::answer::{Answer, finding};
use crate::language::diagnostic::Error;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::build::intents::Subjects;
use crate::report::{json, picture, terminal};
use crate::study::run::{self, Question};

/// The results of every plan of a scenario.
#[derive(Debug)]
pub struct Run(pub(super) run::Run);

/// One metric of one plan. Money is in the smallest coin, and a chance is from 0 to 1.
/// `min`, `median` and `max` are rounded for a mean per head, and 0 for a ratio.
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
    fn answer(&self) -> Result<Answer<run::Facts>, Error> {
        run::answer(&self.0, &Question::default())
    }

    /// Which plan is worth its price, in the words that the command prints.
    pub fn finding(&self) -> String {
        let mut page = Page::default();
        finding::add_to(&mut page, &self.0.standing, None);
        page.paragraph()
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
            min: spread.min.round() as i32,
            median: spread.percentile(0.5).round() as i32,
            max: spread.max.round() as i32,
        })
    }

    /// Each intent under `expect`, as written, with its verdict.
    pub fn verdicts(&self) -> Vec<(&str, Verdict)> {
        self.0.standing.judgements.iter().map(|it| (it.text.as_str(), it.verdict)).collect()
    }

    /// The answer as `respite run --json` prints it.
    pub fn to_json(&self) -> Result<String, Error> {
        json(&self.answer()?)
    }

    /// Each chart's name, such as `timeline`, with its picture as SVG.
    pub fn charts(&self) -> Result<Vec<(&'static str, String)>, Error> {
        let answer = self.answer()?;
        answer
            .page
            .charts()
            .map(|chart| Ok((chart.name, picture::svg(chart, picture::Frame::PICTURE)?)))
            .collect()
    }

    /// Writes the CSV files, the charts and the page, as `respite run --out` does.
    #[cfg(feature = "cli")]
    pub fn write_report(&self, folder: impl AsRef<std::path::Path>) -> Result<(), Error> {
        super::write_report(&self.answer()?, &run::PRODUCTS, folder.as_ref())
    }
}

/// Shows the finding, the plans side by side and the verdicts, as the command does.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal::text(&run::brief(&self.0, &Question::default())))
    }
}
