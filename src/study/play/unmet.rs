//! Replays some trajectories, to see which parts of `until` the unfinished ones fail to meet.

use crate::analysis::audit::unmet::{self, ConditionSample, UnmetCondition};
use crate::compile::{Detail, Probe, compile_probes};
use crate::engine::lanes::{Batch, Playable, Scratch, simd_level};
use crate::engine::readout::Readout;
use crate::model::game::FINISHED_COLUMN;
use crate::model::game::plan::Plan;
use crate::model::game::until::{Requirement, requirements};

/// None if a part of `until` cannot be read alone, as when it would divide by 0.
pub fn unmet_conditions(plan: &Plan, seed: u64, runs: u64) -> Option<Vec<UnmetCondition>> {
    let needs = requirements(&plan.game);
    let of_need = |need: &Requirement| {
        let exprs = [&need.is_lacking].into_iter().chain(need.sides.iter().flatten());
        exprs.map(|expr| Probe::Formula(expr.clone(), need.member)).collect::<Vec<_>>()
    };
    let probes = [Probe::Column(FINISHED_COLUMN)].into_iter().chain(needs.iter().flat_map(of_need));
    let program = compile_probes(plan, &probes.collect::<Vec<_>>(), Detail::Results).ok()?;
    let (batch, mut scratch) = (Batch::new(seed, 0, runs as usize), Scratch::new(simd_level()));
    let mut read_after = |days: u32| {
        let mut shorter = program.clone();
        shorter.code.horizon = days;
        let mut readouts = vec![Readout::default(); program.code.readings.len()];
        Playable::new(shorter).play(&batch, &mut scratch, &mut readouts).ok()?;
        Some(readouts.iter().map(Readout::to_vec).collect::<Vec<_>>())
    };
    let days = [read_after(plan.game.days * 3 / 4)?, read_after(plan.game.days)?];
    let stuck: Vec<usize> = (0..runs as usize).filter(|&run| days[1][0][run] == 0).collect();
    let unfinished = |column: &Vec<i32>| stuck.iter().map(|&run| column[run]).collect::<Vec<_>>();
    let mut columns = days.each_ref().map(|day| day[1..].iter().map(unfinished));
    let sightings = needs.iter().map(|need| {
        columns.each_mut().map(|columns| {
            let mut next = || columns.next().unwrap_or_default();
            ConditionSample {
                is_lacking: next(),
                sides: need.sides.as_ref().map(|_| [next(), next()]),
            }
        })
    });
    Some(unmet::unmet_conditions(&needs, &sightings.collect::<Vec<_>>()))
        .filter(|all| !all.is_empty())
}
