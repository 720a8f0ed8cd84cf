//! Proves that a part has too many states without holding them.
//!
//! A few states are carried to a later day, and what they lead to is counted in a table of bits.
//! Each bit stands for at least one state that a solution must hold, so the count is never too high.

use std::sync::atomic::AtomicUsize;

use super::carry::{Carrier, Halt};
use super::limits::MOST_STATES;
use super::route::Route;
use super::states::States;
use super::{Course, Refusal, Subproblem};
use crate::compile::key::Key;
use crate::model::game::campaign::When;

const TABLE_BITS: usize = 1 << 25;
/// About how many states are carried through an ordinary day, and through the eve of a count.
const FEW: usize = 2_048;
const MANY: usize = 16_384;
/// The states that a count follows at once.
const HANDFUL: usize = 32;
/// States multiply over the days, and counting is dear, so it is done now and then from this day.
const FIRST_COUNTED_DAY: u32 = 8;

impl Subproblem {
    /// A refusal that solving would come to as well, if one can be found before `steps` run out.
    pub fn foreseen_refusal(&self, steps: &AtomicUsize) -> Option<Refusal> {
        let (course, horizon) = (Course::of(&self.program), self.program.code.horizon);
        let is_counted =
            |day: u32| day == horizon || (day >= FIRST_COUNTED_DAY && day.is_power_of_two());
        let mut carrier = Carrier::new(self.program.ranges.len(), steps);
        let mut playing = States::new(1);
        playing.push([0].into_iter(), 1.0);
        for day in 0..=horizon {
            let route = course.route(When::on(day));
            if is_counted(day) && leads_to_too_many(&mut carrier, route, &playing).ok()? {
                return Some(Refusal::TooLarge { when: When::on(day), varying: self.varying() });
            }
            let kept = if is_counted(day + 1) { MANY } else { FEW };
            let salt = Key::ROOT.with(day.into());
            for place in 0..route.length() {
                let some = thinned(playing, kept, salt.with(place as u64));
                playing = carrier.pass(route, place, some).ok()?;
            }
            playing = carrier.split(playing, &course.finished, false, &mut course.no_states());
        }
        None
    }
}

fn hash(state: &[u64], salt: Key) -> u64 {
    state.iter().fold(salt, |key, &word| key.with(word)).0
}

/// An unlikely state is kept as often as a likely one, since most states are unlikely.
fn thinned(states: States, kept: usize, salt: Key) -> States {
    let count = states.len() as u64;
    states.only(|state| hash(state, salt) % count < kept as u64)
}

/// Counts at the place on the route where the first handful is most spread out.
fn leads_to_too_many(carrier: &mut Carrier, route: &Route, states: &States) -> Result<bool, Halt> {
    let mut handfuls = states.in_lots_of(HANDFUL);
    let Some(mut first) = handfuls.next() else { return Ok(false) };
    let mut widest = (0, 0);
    for place in 0..route.length() {
        first = carrier.pass(route, place, first)?;
        widest = widest.max((first.len(), place));
    }
    let (mut seen, mut count) = (vec![0_u64; TABLE_BITS / 64], 0);
    while let Some(some) = handfuls.next() {
        let arrived =
            (0..=widest.1).try_fold(some, |some, place| carrier.pass(route, place, some))?;
        let before = count;
        for hash in arrived.iter().map(|(state, _)| hash(state, Key::ROOT)) {
            let word = &mut seen[hash as usize % TABLE_BITS / 64];
            count += usize::from(*word >> (hash % 64) & 1 == 0);
            *word |= 1 << (hash % 64);
        }
        // Each handful finds fewer new states than the last, so this is the most to hope for.
        let in_reach = count + (count - before) * handfuls.len();
        if count > MOST_STATES || in_reach <= MOST_STATES {
            break;
        }
    }
    Ok(count > MOST_STATES)
}
