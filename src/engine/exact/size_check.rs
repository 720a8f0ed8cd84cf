//! Tries to prove cheaply that a program has too many states to solve exactly.
//!
//! A sample of states is carried to a later day, and their successors are hashed into a bitset.
//! Each set bit is at least one state that a solution must hold, so the count is a lower bound.

use std::sync::atomic::AtomicUsize;

use super::limits::MOST_STATES;
use super::propagate::{Abort, Propagator};
use super::route::{Route, Routes};
use super::states::States;
use crate::compile::key::Key;
use crate::compile::program::Program;
use crate::model::game::campaign::When;

const TABLE_BITS: usize = 1 << 25;
/// About how many states are sampled on an ordinary day, and on the day before a count.
const USUAL_SAMPLE: usize = 2_048;
const LARGE_SAMPLE: usize = 16_384;
/// How many states a count follows at once.
const HANDFUL: usize = 32;
/// Counting is costly, so it is done only on powers of two from this day, and on the last.
const FIRST_COUNTED_DAY: u32 = 8;

/// A day of the first cycle that has more than `MOST_STATES` states. None proves nothing: it may
/// only be that `steps` ran out, or that the sample missed them.
pub fn day_of_too_many_states(program: &Program, steps: &AtomicUsize) -> Option<When> {
    let (routes, horizon) = (Routes::of(program), program.code.horizon);
    let is_counted =
        |day: u32| day == horizon || (day >= FIRST_COUNTED_DAY && day.is_power_of_two());
    let mut propagator = Propagator::new(program.ranges.len(), steps);
    let mut playing = States::initial();
    for day in 0..=horizon {
        let route = routes.route(When::on(day));
        if is_counted(day) && leads_to_too_many(&mut propagator, route, &playing).ok()? {
            return Some(When::on(day));
        }
        let kept = if is_counted(day + 1) { LARGE_SAMPLE } else { USUAL_SAMPLE };
        let salt = Key::ROOT.with(day.into());
        for section in 0..route.length() {
            let some = thinned(playing, kept, salt.with(section as u64));
            playing = propagator.follow_section(route, section, some).ok()?;
        }
        playing = propagator.split(playing, &routes.finished, false, &mut routes.no_states());
    }
    None
}

fn hash(state: &[u64], salt: Key) -> u64 {
    state.iter().fold(salt, |key, &word| key.with(word)).0
}

/// Samples about `kept` states, ignoring their chances, since most states are unlikely ones.
fn thinned(states: States, kept: usize, salt: Key) -> States {
    let count = states.len() as u64;
    states.only(|state| hash(state, salt) % count < kept as u64)
}

/// Whether `states` are shown to lead to more than `MOST_STATES` others. It counts them after the
/// section of the route where the first handful has the most successors.
fn leads_to_too_many(
    propagator: &mut Propagator,
    route: &Route,
    states: &States,
) -> Result<bool, Abort> {
    let mut handfuls = states.in_lots_of(HANDFUL);
    let Some(mut first) = handfuls.next() else { return Ok(false) };
    let mut widest = (0, 0);
    for section in 0..route.length() {
        first = propagator.follow_section(route, section, first)?;
        widest = widest.max((first.len(), section));
    }
    let (mut seen, mut count) = (vec![0_u64; TABLE_BITS / 64], 0);
    while let Some(some) = handfuls.next() {
        let arrived = (0..=widest.1)
            .try_fold(some, |some, section| propagator.follow_section(route, section, some))?;
        let before = count;
        for hash in arrived.iter().map(|(state, _)| hash(state, Key::ROOT)) {
            let word = &mut seen[hash as usize % TABLE_BITS / 64];
            count += usize::from(*word >> (hash % 64) & 1 == 0);
            *word |= 1 << (hash % 64);
        }
        // Give up if this handful's rate would not reach the limit. Later ones tend to find fewer.
        let forecast = count + (count - before) * handfuls.len();
        if count > MOST_STATES || forecast <= MOST_STATES {
            break;
        }
    }
    Ok(count > MOST_STATES)
}
