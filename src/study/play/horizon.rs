//! Plays the same plans with other limits on days (horizons), reusing their programs where it can.

use std::sync::Arc;

use super::sampler::Sampler;
use super::wanted::Wanted;
use super::work::each;
use crate::analysis::results::{Cell, Results};
use crate::compile::{Detail, compile};
use crate::engine::lanes::Playable;
use crate::language::diagnostic::Result;
use crate::model::game::ids::PlanId;
use crate::model::game::plan::walk_all;
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN};
use crate::model::merge::overrides::Override;
use crate::model::scenario::Scenario;

/// Results for each horizon, enough to rank the plans by. Their scenario may still state the usual
/// horizon. `runs` must not exceed the runs of `usual`.
pub fn over(usual: &Results, horizons: &[u32], runs: u64) -> Result<Vec<(u32, Results)>> {
    let (scenario, ignores_horizon) = (&usual.scenario, !reads_horizon(&usual.scenario));
    // A program's ranges hold over fewer days than it was compiled for, but not over more.
    let cut_to = |days: u32, plan: PlanId| {
        Some(days.min(longest(usual, plan).unwrap_or(days)))
            .filter(|&days| ignores_horizon && days <= scenario.game.days)
    };
    let wanted = each(horizons, |&days| {
        let other = match usual.plans().all(|plan| cut_to(days, plan).is_some()) {
            true => Scenario::clone(scenario),
            false => {
                scenario.with(&[Override::new("another horizon", "days", &days.to_string())])?
            }
        };
        let other = Scenario { intents: Vec::new(), seed: scenario.seed, ..other };
        Ok(Wanted::judged(Arc::new(other), &[], &[]))
    })?;
    let plans =
        horizons.iter().zip(&wanted).flat_map(|it| usual.plans().map(move |plan| (it, plan)));
    let programs = each(plans, |((&days, Wanted { scenario: other, columns, .. }), plan)| {
        let Some(days) = cut_to(days, plan) else {
            return compile(&other.plans[plan], columns, Detail::Results).map(Playable::new);
        };
        // Cut to its longest run, a plan is the same for both horizons, and is played once.
        let mut program = usual.program_for(plan, columns);
        program.code.horizon = days;
        Ok(Playable::new(program))
    })?;
    let mut played = Sampler::of(wanted, programs, &[]).finish(runs, &())?;
    for (results, &days) in played.iter_mut().zip(horizons) {
        // The ledgers only settle which of two equal plans stays, and that must not change.
        results.ledgers = usual.ledgers.clone();
        // What could happen does not end with the longest run that was seen.
        for program in &mut results.programs {
            let horizon = &mut Arc::make_mut(program).code.horizon;
            *horizon = days.min(scenario.game.days).max(*horizon);
        }
    }
    Ok(horizons.iter().copied().zip(played).collect())
}

/// The most days that any run took, if all finished.
fn longest(usual: &Results, plan: PlanId) -> Option<u32> {
    let all_finished = usual.of(Cell { plan, column: FINISHED_COLUMN }).min == 1.0;
    (all_finished && !usual.scenario.game.is_campaign())
        .then(|| usual.of(Cell { plan, column: DAYS_COLUMN }).max as u32)
}

fn reads_horizon(Scenario { game, plans, .. }: &Scenario) -> bool {
    let mut reads = false;
    let mut look = |piece| reads |= matches!(piece, Piece::Expr(Expr { kind: Kind::Horizon, .. }));
    walk_all(game, plans.as_ref(), &mut look);
    game.out.iter().for_each(|out| Piece::Expr(out).walk(&mut look));
    reads
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::fixtures;
    use crate::study::play::play_one;

    fn played(rules: &str, days: u32) -> Results {
        let text = format!(
            "days: {days}
rules:
  party: {{ spent: 0, meals: 0 }}
  member: {{ hp: 0 }}
  choices: {{ bed: {{ barn: {{ heals: d2 - 1 }}, inn: {{ heals: 2 + d4, price: 3 }} }} }}
  setup: {{ start: hp = d2 }}
  metrics: {{ meals: meals, spent: spent }}
  compare: {{ cost: spent, effect: days }}
  {rules}"
        );
        play_one(Wanted::whole(fixtures::scenario(&text).unwrap().into()), 500, &()).unwrap()
    }

    #[test]
    fn another_horizon_gives_what_a_fresh_run_over_it_does() {
        let plain = "rules: { rest: 'hp += bed.heals; spent += bed.price + day * day; meals += 1' }
  until: all(hp >= 9)
  out: hp < 0
plans: { barn: { bed: barn }, inn: { bed: inn } }";
        let changes = [
            ("", ""),
            ("all(hp >= 9)", "never"),
            ("all(hp >= 9)", "day > 5"),
            ("day * day", "horizon"),
            ("day * day", "if(day > 10, 9, 0)"),
            ("hp >= 9", "hp >= horizon"),
            ("hp < 0", "hp > k\n  params: { k: horizon - 3 }"),
            ("hp < 0", "hp + 3 > horizon"),
            ("{ bed: inn }", "{ if: day * 4 < horizon, bed: inn }"),
            ("plans", "cycles: 2\nadventure: { hurt: hp -= 9 }\nplans"),
            ("plans", "lost: day == 3 and all(hp == 2)\nplans"),
        ];
        for rules in changes.map(|(old, new)| plain.replace(old, new)) {
            let others = over(&played(&rules, 8), &[4, 16], 500).unwrap();
            assert_eq!(others.len(), 2);
            for (days, other) in others {
                let fresh = played(&rules, days);
                assert!(other.cells().count() >= 6);
                for cell in other.cells() {
                    assert_eq!(other.of(cell).mean, fresh.of(cell).mean, "{cell:?} in {rules}");
                }
            }
        }
    }
}
