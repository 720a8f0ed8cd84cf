//! What is asked of a run beyond the usual.

use indexmap::IndexSet;
use serde::Deserialize;

use crate::analysis::breakdown::Grouping;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::game::ids::ColumnId;
use crate::model::scenario::{Intent, Scenario};

/// As it is typed, in flags or in the page.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RunTerms"))]
pub struct Terms {
    /// Work out exact odds instead of sampling, if the scenario is small enough
    #[cfg_attr(feature = "cli", arg(long = "exact", id = "exact"))]
    pub is_exact: bool,
    /// What one unit of effect is worth, to name the best buy
    #[cfg_attr(feature = "cli", arg(long, value_name = "AMOUNT"))]
    worth: Option<String>,
    /// Also show this metric, or metric[member], in the table of plans
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    #[serde(skip)]
    metric: Vec<String>,
    /// Group every run by this metric, or metric[member]; may be given twice
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC"))]
    by: Vec<String>,
    /// Answer for only the runs that meet this, such as "not finished" or "days > 14 and spent < £10"
    #[cfg_attr(
        feature = "cli",
        arg(long = "where", value_name = "CONDITION", conflicts_with_all = ["exact", "worth", "trajectories"])
    )]
    condition: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Question {
    /// More columns for the table of plans.
    pub metrics: Vec<ColumnId>,
    /// What one unit of effect is worth.
    pub worth: Option<f64>,
    pub grouping: Option<Grouping>,
    pub condition: Option<Intent>,
    /// Leaves out what only the HTML page shows.
    pub is_brief: bool,
}

impl Terms {
    pub fn read(&self, scenario: &Scenario) -> Result<Question> {
        let key = |name: &str| {
            let name = Origin::loose("--by", name);
            let by = scenario.read_column(&name)?;
            scenario.game.check_not_ratio(by, &name, "group single runs").map(|()| by)
        };
        let keys = IndexSet::<ColumnId>::from_iter(map_all(
            self.by.iter().flat_map(|it| it.split(',')),
            key,
        )?);
        if keys.len() > 2 {
            return Err(Error::new("runs can be grouped by one metric or two, and no more")
                .help("pick out runs by the third instead, with `--where`"));
        }
        let worth =
            self.worth.as_ref().map(|it| scenario.read_worth(&Origin::loose("--worth", it)));
        let condition =
            self.condition.as_ref().map(|it| scenario.condition(&Origin::loose("--where", it)));
        Ok(Question {
            metrics: map_all(&self.metric, |it| {
                scenario.read_column(&Origin::loose("--metric", it))
            })?,
            worth: worth.transpose()?,
            grouping: keys.first().map(|&by| Grouping { by, then: keys.get_index(1).copied() }),
            condition: condition.transpose()?,
            is_brief: false,
        })
    }
}

impl Question {
    /// The columns for a short table of means.
    pub(super) fn shown_columns(&self, scenario: &Scenario) -> Vec<ColumnId> {
        let game = &scenario.game;
        let usual = if game.compare.is_some() {
            game.headline_columns()
        } else {
            game.party_columns().collect()
        };
        let usual = usual.into_iter().filter(|&column| game.party_columns().any(|it| it == column));
        IndexSet::<ColumnId>::from_iter(usual.chain(self.metrics.iter().copied()))
            .into_iter()
            .collect()
    }
}
