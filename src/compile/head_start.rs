//! Writes a short downtime's first days into its opening, one after another.
//!
//! Every trajectory starts much alike, so most of what such a day would ask is known, and what a
//! later day overwrites is never worked out. Nobody has finished yet, so no lane needs guarding.

use super::cost::cost;
use super::program::{Code, Program, Stage};
use super::replay::Replay;
use super::{facts, tightened};

/// If nobody can finish as soon as this, the first days are too small a part to repay the work.
const MOST_DAYS: u32 = 7;
/// In the units of [`cost`], for all those days.
const MOST_WORK: usize = 2_000;

/// None unless it saves a third of those days' work.
pub fn with_a_head_start(program: &Program) -> Option<Program> {
    let days = days_for_all(program).filter(|&days| days > 1)?;
    let work = opening_cost(&program.code) + days as usize * cost(&program.code.day.body);
    let ahead = (work <= MOST_WORK).then(|| ahead_by(program, days));
    ahead.filter(|ahead| 3 * opening_cost(&ahead.code) <= 2 * work)
}

/// The days that every trajectory plays, if they are few and there is only one cycle.
pub fn days_for_all(program: &Program) -> Option<u32> {
    facts::earliest_end(program, MOST_DAYS).filter(|_| program.code.cycles == 1)
}

pub fn ahead_by(program: &Program, days: u32) -> Program {
    let Code { state, opening, day, .. } = &program.code;
    let ahead = Replay::new(&program.ranges, false).with_opening(program, |replay| {
        let mut lead_up = Vec::new();
        let (mut body, mut results) = replay.scoped(&opening.body, &opening.results);
        for _ in 0..days {
            lead_up.push(body);
            state.iter().zip(results).for_each(|(state, now)| replay.set(state.reg, now));
            (body, results) = replay.scoped(&day.body, &day.results);
        }
        (lead_up, Stage { body, results })
    });
    tightened(&ahead)
}

fn opening_cost(code: &Code) -> usize {
    code.lead_up.iter().chain([&code.opening.body]).map(|block| cost(block)).sum()
}
