//! Tests that `lanes`, `stepper` and `single` agree under random strategies, on programs that leave picks
//! open.

use super::cases::{self, Case, Counts};
use crate::compile::Detail;
use crate::compile::fixtures::{first_plan, program};
use crate::compile::key::Key;
use crate::engine::lanes::{Batch, Level, Playable, Scratch};
use crate::engine::readout::Readout;
use crate::engine::single;
use crate::engine::stepper::play_batch;
use crate::language::arithmetic::Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::model::game::ids::{ChoiceId, MemberId, ObservableId, Offer, OptionId, ValueId};
use crate::model::game::plan::{Observable, Plan};
use crate::model::game::policy::{Decision, Picker};
use crate::model::game::strategy::{Against, Members, Row, Strategy, Test};
use crate::model::game::tree::{Expr, Kind};
use crate::model::game::{Game, Unit};

const RUNS: usize = 70;

fn strategy(game: &Game, mut key: Key) -> Strategy {
    let mut below = |count: usize| {
        key = key.with(1);
        key.0 as usize % count
    };
    let mut strategy = Strategy::plain(game);
    for _ in 0..below(6) {
        let choice = ChoiceId(below(game.choices.len()));
        let option = OptionId(below(game.choices[choice.0].options.len()));
        let who = (below(4) == 0).then(|| Members::of([MemberId(below(game.members.len()))]));
        let mut row = Row { who, tests: Vec::new(), picks: vec![Offer { choice, option }] };
        for _ in 0..below(3) {
            row.tests.push(Test {
                observable: ObservableId(below(game.values.len())),
                comparison: [Equal, Unequal, Less, AtMost, Greater, AtLeast][below(6)],
                against: match below(4) {
                    0 => Against::Observable(ObservableId(below(game.values.len()))),
                    _ => Against::Number([-40_000, -1, 0, 1, 2, 3, 32_767, 40_000][below(8)]),
                },
            });
        }
        strategy.rows.push(row);
    }
    for choice in &strategy.conditional {
        strategy.usual[choice.0] = OptionId(below(game.choices[choice.0].options.len()));
    }
    strategy
}

struct Following<'a>(&'a Strategy);

impl Picker for Following<'_> {
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]) {
        for lane in decision.active_lanes() {
            let (seen, allowed): (Vec<_>, Vec<_>) =
                (decision.observed_in(lane).collect(), decision.allowed_in(lane).collect());
            picks[lane] = self.0.pick(decision.choice, decision.member, &seen, &allowed).0 as i32;
        }
    }
}

/// Leaves every choice open, and lets the players see every value.
fn opened(closed: &Plan) -> Playable {
    let (mut plan, game) = (closed.clone(), &closed.game);
    let observable = |id| Observable {
        expr: Expr { kind: Kind::Value(ValueId(id)), at: game.values[id].name.at.clone() },
        unit: Unit::Plain,
        needs_member: game.values[id].per_member,
    };
    plan.rows.open = (0..game.choices.len()).map(ChoiceId).collect();
    plan.rows.observables = (0..game.values.len()).map(observable).collect();
    Playable::new(program(&plan, Detail::Results))
}

fn assert_lanes_follow_as_single_does(case: &Case, counts: &mut Counts) {
    let (playable, game) = (opened(&case.plan), &case.plan.game);
    let batch = Batch::new(case.seed, 0, RUNS);
    let mut scratch = Scratch::translating(Level::new(), case.seed.is_multiple_of(2));
    for strategy in (0..4).map(|place| strategy(game, Key(case.seed).with(place))) {
        let play = |run| single::play(&playable.program, case.seed, run, &mut &strategy);
        let Ok(rows) = (0..RUNS as u64).map(play).collect::<Result<Vec<_>, _>>() else { continue };
        let mut readouts = vec![Readout::default(); rows[0].len()];
        playable.follow(&strategy, &batch, &mut scratch, &mut readouts).unwrap();
        for (place, readout) in readouts.iter().enumerate() {
            let expected: Vec<i32> = rows.iter().map(|row| row[place]).collect();
            assert!(readout.to_vec() == expected, "{strategy:?} in\n{}", case.text);
        }
        let mut stepped = readouts.clone();
        play_batch(&playable, &mut Following(&strategy), &batch, &scratch, &mut stepped).unwrap();
        let is_same = stepped.iter().map(Readout::to_vec).eq(readouts.iter().map(Readout::to_vec));
        assert!(is_same, "stepped, {strategy:?} in\n{}", case.text);
        counts.add("followed", 1_usize);
    }
}

#[test]
fn lanes_follow_a_strategy_as_single_does() {
    cases::generated(150, false, assert_lanes_follow_as_single_does)
        .assert_per_hundred("followed", 280);
}

#[test]
fn a_strategy_sees_wide_values_that_are_split_in_two() {
    const RUNS: usize = 600;
    let plan = first_plan(
        "rules:
  party: { purse: 41000, debt: -39000 }
  member: { hp: 2 }
  choices: { bed: { barn: { heals: -1 }, inn: { price: 1500, heals: d2 }, spa: { price: 7000, heals: d4, allowed: purse > 32000 } } }
  rules: { live: 'purse += d6 * 300 - bed.price; debt -= d4 * 200 - bed.price; hp += bed.heals' }
  metrics: { purse: purse, debt: debt, hp: hp }
members: { a: {}, b: {} }
days: 8",
    );
    let (mut scratch, mut split) = (Scratch::new(Level::new()), 0);
    for seed in 0..60 {
        let (playable, strategy) = (opened(&plan), strategy(&plan.game, Key(seed)));
        let mut readouts = vec![Readout::default(); playable.program.code.readings.len()];
        let batch = Batch::new(seed, 0, RUNS);
        playable.follow(&strategy, &batch, &mut scratch, &mut readouts).unwrap();
        let readings = Vec::from_iter(readouts.iter().map(Readout::to_vec));
        for run in 0..RUNS {
            let row = single::play(&playable.program, seed, run as u64, &mut &strategy).unwrap();
            assert!(readings.iter().map(|it| it[run]).eq(row), "{strategy:?}");
        }
        split += usize::from(playable.has_been_split());
    }
    assert!(split >= 20, "{split}");
}
