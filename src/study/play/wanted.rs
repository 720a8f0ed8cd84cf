//! What a study needs measured: which result columns, and which pairs of them will be compared.

use std::sync::Arc;

use crate::analysis::judging::goal::Goal;
use crate::analysis::results::{Cell, ReadColumns};
use crate::language::diagnostic::Error;
use crate::model::game::FINISHED_COLUMN;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::game::intent::Statistic;
use crate::model::scenario::{Intent, Scenario};

#[derive(Clone)]
pub struct Wanted {
    pub scenario: Arc<Scenario>,
    pub columns: ReadColumns,
    /// The cells whose covariance is wanted.
    pub pairs: Vec<(Cell, Cell)>,
    /// Added to any error, to say which of several scenarios it is in.
    pub context: Option<String>,
}

impl Wanted {
    /// Every column, and each plan paired with the first.
    pub fn whole(scenario: Arc<Scenario>) -> Self {
        let columns: Vec<ColumnId> = scenario.game.all_columns();
        let mut wanted = Self::judged(scenario.clone(), &scenario.intents, &columns);
        let cells = scenario
            .plans
            .keys()
            .skip(1)
            .flat_map(|plan| columns.iter().map(move |&column| Cell { plan, column }));
        wanted.pairs.extend(cells.map(|cell| (Cell { plan: PlanId(0), ..cell }, cell)));
        wanted
    }

    /// As [`Wanted::judged`], with the columns of every risk too, so that cautions can be given.
    pub fn advised(scenario: Arc<Scenario>, intents: &[Intent], extra: &[ColumnId]) -> Self {
        let extra: Vec<ColumnId> =
            scenario.game.risk_columns().chain(extra.iter().copied()).collect();
        Self::judged(scenario, intents, &extra)
    }

    /// Enough for the frontier and for `intents`, and the `extra` columns.
    pub fn judged(scenario: Arc<Scenario>, intents: &[Intent], extra: &[ColumnId]) -> Self {
        let mut columns = [scenario.game.headline_columns().as_slice(), extra].concat();
        let game = &scenario.game;
        // Plans share dice, so these columns are correlated between them. The ranking uses that.
        let ranked = game.compare.iter().flat_map(|compare| {
            [
                vec![compare.cost, compare.effect],
                vec![FINISHED_COLUMN],
                Vec::from_iter(game.out_column()),
                Vec::from_iter(game.lost_column()),
            ]
        });
        let of_every_plan = |columns: Vec<ColumnId>| -> Vec<Cell> {
            let cells = |column| scenario.plans.keys().map(move |plan| Cell { plan, column });
            columns.into_iter().flat_map(cells).collect()
        };
        let mut groups: Vec<Vec<Cell>> = ranked.map(of_every_plan).collect();
        let leaves = intents.iter().flat_map(|intent| intent.claim.leaves());
        for claim in leaves.filter(|leaf| !leaf.names_a_rung()) {
            columns.extend(claim.measures().iter().map(|measure| measure.column));
            let means =
                claim.measures().into_iter().filter(|measure| measure.statistic == Statistic::Mean);
            groups.push(
                means.map(|measure| Cell { plan: measure.plan, column: measure.column }).collect(),
            );
        }
        let pairs = groups.iter().flat_map(|group| {
            group
                .iter()
                .enumerate()
                .flat_map(|(index, &a)| group[..index].iter().map(move |&b| (a, b)))
        });
        let columns = ReadColumns::new(&scenario.game, columns);
        Wanted { pairs: pairs.collect(), scenario, columns, context: None }
    }

    /// Only the columns of `goal`, for plans that the search made.
    pub fn searched(scenario: Arc<Scenario>, goal: Goal) -> Self {
        let columns = goal.terms(&scenario.game).into_iter().map(|(column, _)| column);
        let columns = ReadColumns::new(&scenario.game, columns.collect());
        let context = Some("this plan was made by the search".into());
        Wanted { scenario, columns, pairs: Vec::new(), context }
    }

    /// Adds the `context` to an error.
    pub fn explained(&self, error: Error) -> Error {
        self.context.iter().fold(error, Error::note)
    }
}
