//! What is asked of a search: as the user gave it, and once it is checked against a scenario.

use super::objective::RiskColumns;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::{Judge, Judgement};
use crate::analysis::results::Results;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::game::{FINISHED_COLUMN, Game};
use crate::model::scenario::{Intent, Scenario};
use crate::model::search::{self, Target};

// A goal as typed: the frontier, the price of one unit of effect, or the name of a metric.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Aim {
    Frontier,
    Worth(String),
    Most(String),
    Least(String),
}

/// The flags of a search, as given. Where one is None, the scenario's `search` block applies.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub aim: Option<Aim>,
    pub wants: Option<Vec<String>>,
    pub forbidden: Vec<String>,
    pub rows: Option<usize>,
    pub effort: Option<f64>,
    pub skips_verdicts: bool,
    pub is_exact: bool,
}

/// A [`Request`] with its names resolved and its numbers checked.
#[derive(Clone, Debug)]
pub struct Question {
    /// None to trace the whole frontier of cost against effect.
    pub goal: Option<Goal>,
    /// Conditions that the plan found must meet, such as `broke < 10%`.
    pub wants: Vec<Intent>,
    pub forbidden: Vec<Offer>,
    /// The most rows that a plan may have. None for the usual limit.
    pub rows: Option<usize>,
    /// Multiplies the work that the search may do. 1 is usual.
    pub effort: f64,
    /// Whether to judge each option as well: is it needed, and is it a real choice?
    pub has_verdicts: bool,
    /// Judging an option takes two trials: one with it banned, and one with it forced. If false, the
    /// second is skipped for an option of which the scenario's intents ask only whether it is needed.
    pub always_forces: bool,
    /// Whether to solve for the best play possible too, by dynamic programming.
    pub is_exact: bool,
}

impl Question {
    /// The search that the scenario's `search` block asks for. The scenario's *intents*, the
    /// designer's claims under `expect`, are judged by this one.
    pub fn for_intents(scenario: &Scenario) -> Self {
        let (game, asked) = (&scenario.game, &scenario.search.asked);
        let goal = asked.goal.map(|target| match target {
            Target::Most(column) => Goal::Most(column),
            Target::Least(column) => Goal::Least(column),
        });
        Question {
            goal: goal.or_else(|| game.compare.is_none().then(|| Goal::usual(game))),
            wants: asked.wants.clone(),
            forbidden: Vec::new(),
            rows: asked.rows,
            effort: asked.effort.unwrap_or(1.0),
            has_verdicts: true,
            always_forces: true,
            is_exact: false,
        }
    }

    /// Whether plans are held to limits on all three risks: party lost, member out, not finishing.
    pub fn is_guarded(&self) -> bool {
        matches!(self.goal, None | Some(Goal::Worth(_)))
    }

    /// The risks to constrain. A guarded question constrains each risk that is not itself the
    /// effect. A question that minimises a metric constrains only `lost`, since a lost party stops
    /// spending, and not even that if `lost` is the goal or is named in a want. One that
    /// maximises constrains none.
    pub fn risk_columns(&self, game: &Game) -> RiskColumns {
        let all =
            [game.lost_column(), game.out_column(), game.until.as_ref().map(|_| FINISHED_COLUMN)];
        if self.is_guarded() {
            return all.map(|risk| {
                risk.filter(|&column| game.compare.is_some_and(|it| it.effect != column))
            });
        }
        let needs_limit = |&lost: &ColumnId| {
            let mut measures = self.wants.iter().flat_map(|want| want.claim.measures());
            matches!(self.goal, Some(Goal::Least(goal)) if goal != lost)
                && !measures.any(|it| game.columns[it.column] == game.columns[lost])
        };
        [all[0].filter(needs_limit), None, None]
    }

    /// Whether a plan meets each want.
    pub fn judge(&self, results: &Results, plan: PlanId) -> Vec<Judgement> {
        let about =
            |want: &Intent| Intent { claim: want.claim.with_plans(&|_| plan), ..want.clone() };
        self.wants.iter().map(|want| Judge::new(results, 1).judge(&about(want))).collect()
    }

    /// The goal or, for a frontier, a stand-in that reads the same cost and effect.
    pub fn any_goal(&self) -> Goal {
        self.goal.unwrap_or(Goal::Worth(1.0))
    }
}

impl Request {
    pub fn read(&self, scenario: &Scenario) -> Result<Question> {
        let column = |flag, name| scenario.read_column(&Origin::loose(flag, name));
        let in_scenario = Question::for_intents(scenario);
        let goal = match &self.aim {
            None if scenario.search.asked.goal.is_some() => in_scenario.goal,
            None | Some(Aim::Frontier) if scenario.game.compare.is_none() => {
                return Err(no_goal(scenario));
            }
            None | Some(Aim::Frontier) => None,
            Some(Aim::Worth(worth)) => {
                Some(Goal::Worth(scenario.read_worth(&Origin::loose("--worth", worth))?))
            }
            Some(Aim::Most(metric)) => Some(Goal::Most(column("--maximize", metric)?)),
            Some(Aim::Least(metric)) => Some(Goal::Least(column("--minimize", metric)?)),
        };
        let effort =
            self.effort.map(|it| search::effort(&it.to_string(), Error::new)).transpose()?;
        let rows = self.rows.map(|it| search::rows(&it.to_string(), Error::new)).transpose()?;
        let wants = match &self.wants {
            Some(wants) => map_all(wants, |text| scenario.want(&Origin::loose("--want", text)))?,
            None => in_scenario.wants,
        };
        Ok(Question {
            goal,
            wants,
            forbidden: map_all(&self.forbidden, |path| {
                scenario.read_offer(&Origin::loose("--forbid", path))
            })?,
            rows: rows.or(in_scenario.rows),
            effort: effort.unwrap_or(in_scenario.effort),
            has_verdicts: !self.skips_verdicts,
            always_forces: true,
            is_exact: self.is_exact,
        })
    }
}

fn no_goal(scenario: &Scenario) -> Error {
    let (game, goal) = (&scenario.game, Goal::usual(&scenario.game));
    let key = if goal.sign() < 0.0 { "maximize" } else { "minimize" };
    let metric = game.column_path(goal.column(game));
    Error::new("the search has no goal, since the scenario has no cost and effect").help(format!(
        "name one, as in `--{key} {metric}` or `search: {{ {key}: {metric} }}`, or add \
         `compare: {{ cost: …, effect: … }}`"
    ))
}
