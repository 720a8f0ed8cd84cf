//! Plays a scenario in any of its worlds. Each plan is compiled once, with the guesses left open, and
//! a world is the strategy that picks their values.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Arc;

use super::draw::{World, draw};
use super::guess::Guess;
use crate::analysis::results::Results;
use crate::compile::program::{Program, StateKind};
use crate::compile::{Detail, compile};
use crate::engine::lanes::Playable;
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::model::check::constants::params_given;
use crate::model::game::Game;
use crate::model::game::ids::{ColumnId, OptionId, ParamId, PlanId};
use crate::model::game::plan::{OpenParam, Plan};
use crate::model::game::strategy::Strategy;
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::model::merge::overrides::Override;
use crate::model::scenario::Scenario;
use crate::study::play::{Sampler, Wanted, each, play_one};

/// One program serves this many worlds, so that any pick fits a 16-bit lane.
const MOST_SHARING: usize = 16_384;

pub struct Player<'a> {
    wanted: Wanted,
    guesses: &'a [Guess],
    worlds: &'a [World],
    /// One for each [`MOST_SHARING`] worlds. None where the rules cannot be compiled so.
    shared: Vec<Option<SharedPrograms>>,
}

struct SharedPrograms {
    sampler: Sampler,
    /// For each plan and world. None where the values would be refused.
    strategies: Vec<Vec<Option<Strategy>>>,
}

impl<'a> Player<'a> {
    pub fn new(wanted: Wanted, guesses: &'a [Guess], worlds: &'a [World]) -> Self {
        let share = |worlds: &[World]| {
            let opened = opened(&wanted.scenario, guesses, worlds, &wanted.columns).ok()?;
            let (programs, strategies): (Vec<_>, _) = opened.into_iter().unzip();
            let programs = programs.into_iter().map(Playable::new).collect();
            Some(SharedPrograms {
                sampler: Sampler::of(vec![wanted.clone()], programs, &[]),
                strategies,
            })
        };
        Player { shared: worlds.chunks(MOST_SHARING).map(share).collect(), wanted, guesses, worlds }
    }

    /// The first `runs` trajectories of each plan, in the world with this index.
    pub fn play(&self, world: usize, runs: u64) -> Result<Results> {
        let quickly = self.shared[world / MOST_SHARING].as_ref().and_then(|shared| {
            let of_plan = |all: &Vec<Option<Strategy>>| all[world % MOST_SHARING].clone();
            let strategies: Vec<_> =
                shared.strategies.iter().map(of_plan).collect::<Option<_>>()?;
            shared.sampler.follow(&strategies, runs).ok()?.pop()
        });
        // Arithmetic on an open param can overflow where that on a constant does not. So only the
        // world's own programs can say that its rules fail.
        quickly.map_or_else(|| self.play_compiled(world, runs), Ok)
    }

    fn play_compiled(&self, world: usize, runs: u64) -> Result<Results> {
        let (usual, levels) = (&self.wanted.scenario, self.guesses.iter().zip(&self.worlds[world]));
        let set: Vec<Override> = levels.map(|(guess, &level)| guess.set_to(level)).collect();
        let scenario =
            Scenario { intents: usual.intents.clone(), seed: usual.seed, ..usual.with(&set)? };
        play_one(Wanted { scenario: Arc::new(scenario), ..self.wanted.clone() }, runs, &())
    }
}

/// For each guess, the plans in which it can reach any of `columns`, whatever the other guesses are.
pub fn readers(scenario: &Scenario, guesses: &[Guess], columns: &[ColumnId]) -> Vec<Vec<PlanId>> {
    let mut worlds = draw(guesses, 64, scenario.seed);
    worlds.extend([vec![0; guesses.len()], guesses.iter().map(|guess| guess.top).collect()]);
    let programs = opened(scenario, guesses, &worlds, columns).ok();
    let of_guess = |guess: &Guess| {
        let reads = |&plan: &PlanId| {
            let followers = followers(&scenario.plans[plan], guess);
            let is_a_follower =
                |kind| matches!(kind, StateKind::Param(id) if followers.contains(&id));
            let state = programs.as_ref().map(|all| &all[plan.0].0.code.state);
            state.is_none_or(|state| state.iter().any(|it| is_a_follower(it.holds)))
        };
        scenario.plans.keys().filter(reads).collect()
    };
    guesses.iter().map(of_guess).collect()
}

fn is_set_by(plan: &Plan, guess: &Guess) -> bool {
    let key = &plan.game.params[guess.param.0].name.key;
    plan.rows.set.iter().any(|set| set.path.folded == *key)
}

/// A guess, unless the plan sets it, and the params that are worked out from it.
fn followers(plan: &Plan, guess: &Guess) -> Vec<ParamId> {
    let mut found = Vec::from_iter((!is_set_by(plan, guess)).then_some(guess.param));
    for (id, param) in plan.game.params.iter().enumerate().skip(guess.param.0 + 1) {
        let mut follows = false;
        plan.game.walk_through_calls(vec![Piece::Expr(&param.definition)], &mut |piece| {
            follows |= matches!(piece, Piece::Expr(Expr { kind: Kind::Param(id), .. }) if found.contains(id));
        });
        found.extend(follows.then_some(ParamId(id)));
    }
    found
}

/// Each plan's program, and its strategy for each world.
fn opened(
    scenario: &Scenario,
    guesses: &[Guess],
    worlds: &[World],
    columns: &[ColumnId],
) -> Result<Vec<(Program, Vec<Option<Strategy>>)>> {
    // `value: 1, range: 0.5..2` must be compiled as a fraction.
    let is_mistyped = |guess: &&Guess| {
        let (game, id) = (&scenario.game, guess.param.0);
        !guess.is_whole() && !game.fractions.is_one(&game.params[id].definition, iter::empty())
    };
    let retyped: Vec<Override> =
        guesses.iter().filter(is_mistyped).map(|guess| guess.set_to(guess.top / 2)).collect();
    let rebuilt = (!retyped.is_empty()).then(|| scenario.with(&retyped)).transpose()?;
    let scenario = rebuilt.as_ref().unwrap_or(scenario);
    let usual = open_params(&scenario.game, guesses, worlds, &|_| false);
    each(&scenario.plans, |plan| {
        let (open_params, strategies) = match plan.rows.set.is_empty() {
            true => usual.clone(),
            false => open_params(&plan.game, guesses, worlds, &|guess| is_set_by(plan, guess)),
        };
        let mut plan = plan.clone();
        plan.rows.open_params = open_params;
        Ok((compile(&plan, columns, Detail::Results)?, strategies))
    })
}

/// The params that differ from the game's in any world, and the strategy that gives each world's values.
fn open_params(
    game: &Game,
    guesses: &[Guess],
    worlds: &[World],
    is_fixed: &dyn Fn(&Guess) -> bool,
) -> (Vec<OpenParam>, Vec<Option<Strategy>>) {
    // For each param, the place of each value among those seen.
    let mut places = vec![BTreeMap::<Fraction, usize>::new(); game.params.len()];
    let picks_of = |world: &World| {
        let free = guesses.iter().zip(world).filter(|(guess, _)| !is_fixed(guess));
        let given: Vec<_> = free.map(|(guess, &level)| (guess.param, guess.value(level))).collect();
        let pick = |(value, seen): (Fraction, &mut BTreeMap<Fraction, usize>)| {
            let next = seen.len();
            OptionId(*seen.entry(value).or_insert(next))
        };
        Some(params_given(game, &given)?.into_iter().zip(&mut places).map(pick).collect())
    };
    let picks: Vec<Option<Vec<OptionId>>> = worlds.iter().map(picks_of).collect();
    let open_param = |(id, seen): (usize, BTreeMap<Fraction, usize>)| {
        let mut values = Vec::from_iter(seen);
        values.sort_by_key(|(_, place)| *place);
        let values: Vec<Fraction> = values.into_iter().map(|(value, _)| value).collect();
        let differs = values.iter().any(|value| *value != game.params[id].value);
        differs.then_some(OpenParam { param: ParamId(id), values })
    };
    let open: Vec<OpenParam> = places.into_iter().enumerate().filter_map(open_param).collect();
    let strategy = |picks: Vec<OptionId>| {
        let unused = iter::repeat_n(OptionId(0), game.choices.len());
        let usual = unused.chain(open.iter().map(|it| picks[it.param.0])).collect();
        Strategy { usual, ..Strategy::default() }
    };
    let strategies = picks.into_iter().map(|picks| picks.map(strategy)).collect();
    (open, strategies)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::fixtures;
    use crate::model::read::shipped;
    use crate::study::worlds::Guesses;

    /// Says in how many worlds the shared programs gave the results.
    fn assert_worlds_play_as_if_set(scenario: Scenario, count: usize) -> usize {
        let guesses = Guesses::of(&scenario, &[]).unwrap().ranged;
        let worlds = draw(&guesses, count, 1);
        let player = Player::new(Wanted::whole(scenario.into()), &guesses, &worlds);
        let is_shared = |world: &usize| {
            let (open, set) = (player.play(*world, 300), player.play_compiled(*world, 300));
            let means =
                |it: &Results| Vec::from_iter(it.cells().map(|cell| it.of(cell).mean.to_bits()));
            assert_eq!(
                open.as_ref().ok().map(means),
                set.as_ref().ok().map(means),
                "{:?}",
                worlds[*world]
            );
            open.is_ok_and(|it| Arc::ptr_eq(&it.scenario, &player.wanted.scenario))
        };
        (0..count).filter(is_shared).count()
    }

    #[test]
    fn a_world_gives_what_setting_its_values_does() {
        let text = "rules:
  currency: { gp: 100, cp: 1 }
  params:
    sides: { value: 6, range: 2..12, assumed: x }
    odds: { value: 30%, range: 5%..55%, assumed: x }
    rate: { value: 1, range: 0.5..2, assumed: x }
    fee: { value: 3gp, range: 1gp..900gp, assumed: x }
    rough: { value: false, range: false..true, assumed: x }
    cap: { value: 9, range: 4..30, assumed: x }
    twice: 2 * sides + rough
    half: odds / 2
  party: { paid: 0, luck: 0, debt: 0 }
  member: { hp: { start: 3, max: cap }, high: 0 }
  party_choices: { bed: { a: { price: fee }, b: { price: 2 }, c: { price: twice } } }
  rules:
    pay: { for: party, do: 'paid += bed.price; debt += floor(rate * paid / 7); luck += chance(odds) + chance(half)' }
    rest: { repeat: sides, do: hp += d(sides) if not rough }
    look: 'let dice = pool(3d(sides)); high += dice.highest'
    mishap:
      roll: d(sides)
      table: { 1: hp -= 1, 2: hp -= twice, 3: hp -= 2, 4: hp += 1, 5: hp += 2, 6-12: hp += 3 }
  metrics: { paid: paid, luck: luck, debt: debt, hp: hp, high: high }
days: 4
plans: { one: { bed: a }, any: { bed: random }, own: { bed: c, set: { sides: 3 } } }";
        assert_eq!(assert_worlds_play_as_if_set(fixtures::scenario(text).unwrap(), 24), 24);
    }

    #[test]
    fn a_world_whose_rules_fail_is_an_error_and_the_rest_are_not() {
        for rule in
            ["party: { n: 0 }, rules: { r: n += 6 / k }", "party: { n: { start: 1, max: k } }"]
        {
            let text = format!(
                "rules: {{ params: {{ k: {{ value: 2, range: 0..3, assumed: x }} }}, {rule}, metrics: {{ n: n }} }}"
            );
            assert_eq!(assert_worlds_play_as_if_set(fixtures::scenario(&text).unwrap(), 8), 6);
        }
    }

    #[test]
    fn the_built_in_games_play_their_worlds_as_if_set() {
        for (name, _) in shipped::BUILT_IN {
            let text = format!("rules: {name}\ndays: 6");
            assert_eq!(assert_worlds_play_as_if_set(fixtures::scenario(&text).unwrap(), 4), 4);
        }
    }
}
