//! Converts between strategies, which the search works on, and plans as a scenario file writes
//! them.

use serde_json::Value;

use crate::language::arithmetic::{Comparison, Op};
use crate::language::diagnostic::Result;
use crate::language::text::spelt;
use crate::model::game::Unit;
use crate::model::game::ids::{ChoiceId, OptionId};
use crate::model::game::plan::Plan;
use crate::model::game::strategy::{Against, MOST_TESTS, Members, Row, Strategy, Test};
use crate::model::game::tree::{Expr, Kind};
use crate::model::game::written::{self, WrittenRow};
use crate::study::search::evaluator::Evaluator;

impl Evaluator<'_> {
    /// A strategy's rows as a file would have them, with the fixed rows and picks added.
    pub fn written(&self, strategy: &Strategy) -> Vec<WrittenRow> {
        let game = &self.scenario.game;
        let text = |&test: &Test| self.text(test);
        let write = |row: &Row| WrittenRow {
            who: game.member_ids().filter(|&it| row.who.is_some_and(|who| who.has(it))).collect(),
            condition: row.tests.iter().map(text).reduce(|a, b| format!("{a} and {b}")),
            picks: row.picks.clone(),
            random: Vec::new(),
        };
        let mut last = WrittenRow::default();
        last.picks.extend(strategy.last_row().chain(self.fixed.picks.iter().copied()));
        last.picks.sort();
        let rows = strategy.rows.iter().map(write).chain(self.fixed.rows.iter().cloned());
        let guards = strategy.conditional.iter().flat_map(|&choice| self.guards(strategy, choice));
        rows.chain([last]).chain(guards).filter(|row| !row.is_empty()).collect()
    }

    /// A written plan falls back on the options in order, forbidden or not. So where one is
    /// forbidden, a row is added for each other option, to be tried before it.
    fn guards(&self, strategy: &Strategy, choice: ChoiceId) -> Vec<WrittenRow> {
        let (offers, usual) = (self.menu.of(choice), strategy.usual[choice.0]);
        let is_out_of_order = offers.iter().enumerate().any(|(place, it)| it.option.0 != place);
        let unwritten = offers.iter().filter(|it| it.option != usual || usual == OptionId(0));
        let row = |&offer| WrittenRow { picks: vec![offer], ..WrittenRow::default() };
        unwritten.filter(|_| is_out_of_order).map(row).collect()
    }

    pub fn to_json(&self, strategy: &Strategy) -> Value {
        written::to_json(&self.scenario.game, &self.written(strategy))
    }

    pub fn plan(&self, strategy: &Strategy) -> Result<Plan> {
        self.scenario.read_plan("found", &self.to_json(strategy))
    }

    /// A test as a row's `if` would have it.
    pub fn text(&self, test: Test) -> String {
        let (observables, game) = (&self.search.observables, &self.scenario.game);
        let (observable, currency) = (&observables[test.observable], &game.currency);
        let (name, sign) = (observable.expr.at.text(), test.comparison.sign());
        if let (Kind::Picked(id), Against::Number(place)) = (&observable.expr.kind, test.against) {
            let is_equality = matches!(test.comparison, Comparison::Equal | Comparison::Unequal);
            return match game.choices[id.0].options.get(place as usize).filter(|_| is_equality) {
                Some(option) => format!("{name} {sign} {}", spelt(option.name.text())),
                None => format!("place({name}) {sign} {}", place.saturating_add(1)),
            };
        }
        let is_money =
            observable.unit == Unit::Money && currency.coins().iter().any(|coin| coin.worth == 1);
        let against = match test.against {
            Against::Observable(other) => observables[other].expr.at.text().to_owned(),
            Against::Number(number @ 1..) if is_money => {
                currency.show(number.into()).replace(',', "")
            }
            Against::Number(number) => number.to_string(),
        };
        format!("{name} {sign} {against}")
    }

    /// The nearest strategy to a plan. What a strategy cannot express, such as `random`, is dropped.
    pub fn strategy(&self, plan: &Plan) -> Strategy {
        let rows = plan.rows.one_by_one().filter_map(|(first, selections)| {
            let picks = WrittenRow::of(first, &selections).picks;
            let parts = match &first.condition {
                Some(Expr { kind: Kind::And(parts), .. }) => &parts[..],
                only => only.as_slice(),
            };
            let tests = parts.iter().filter_map(|part| self.test(part)).take(MOST_TESTS);
            let tests: Vec<Test> = tests.collect();
            let who = first.who.as_ref().map(|who| Members::of(who.iter().copied()));
            // A row that lost all its tests would always apply, so it is dropped.
            (parts.is_empty() == tests.is_empty()).then_some(Row { who, tests, picks })
        });
        let (usual, rows) = (Strategy::plain(&self.scenario.game).usual, rows.collect());
        let mut strategy = self.menu.adapt(Strategy { rows, usual, ..self.plain() }.canonical());
        while !self.fits(&strategy) && strategy.rows.pop().is_some() {}
        strategy
    }

    /// A condition as a test, if it is an observable alone or a simple comparison of one.
    fn test(&self, expr: &Expr) -> Option<Test> {
        if let Some(observable) = self.search.observable_of(expr) {
            let against = Against::Number(0);
            return Some(Test { observable, comparison: Comparison::Unequal, against });
        }
        let Kind::Chain(left, rest) = &expr.kind else { return None };
        let [(Op::Compare(comparison), right)] = &rest[..] else { return None };
        let against = match right.kind {
            Kind::Number(number) => Against::Number(number),
            Kind::Param(id) => Against::Number(self.scenario.game.params[id.0].value.whole()?),
            _ => Against::Observable(self.search.observable_of(right)?),
        };
        let observable = self.search.observable_of(left)?;
        Some(Test { observable, comparison: *comparison, against })
    }
}
