//! Makes a strategy fit to read: whatever can go at no measurable cost goes.

use super::arena::Arena;
use super::climb::Edge;
use super::moves::invert;
use super::standard::{Entry, Standard};
use crate::analysis::audit::ledger::Uptake;
use crate::language::arithmetic::Comparison;
use crate::language::order::Arrange;
use crate::model::game::ids::OptionId;
use crate::model::game::strategy::{Against, Row, Strategy, Test};
use crate::study::play::books_of;

/// A loss under this many standard errors cannot be measured.
const MEASURABLE: f64 = 2.0;

pub fn tidied(arena: &Arena, standard: &Standard, mut entry: Entry) -> Entry {
    while let Some(simpler) = first_free(arena, standard, &entry, simplifications(arena, &entry)) {
        entry = simpler;
    }
    // Each swap removes an option that is never had, so they come to an end.
    for _ in 0..entry.strategy.offers().count() {
        let Some(truer) = first_free(arena, standard, &entry, as_played(arena, &entry.strategy))
        else {
            break;
        };
        entry = truer;
    }
    Entry { is_tidy: true, ..entry }
}

/// Of the candidates that cost nothing measurable, the one that gains most.
fn first_free(
    arena: &Arena,
    standard: &Standard,
    holder: &Entry,
    mut candidates: Vec<Strategy>,
) -> Option<Entry> {
    let play = |all: &[&Strategy], runs| arena.play(all, 0..runs, &standard.weights, &mut 0);
    for runs in [arena.runs / 64, arena.runs / 8] {
        let mut played =
            play(&candidates.iter().chain([&holder.strategy]).collect::<Vec<_>>(), runs);
        let held = played.pop()??;
        let edges =
            played.iter().map(|it| it.as_ref().map(|own| Edge::of(standard, own, &held, holder)));
        let mut hopeful: Vec<_> =
            edges.zip(candidates).filter_map(|(edge, it)| Some((edge?, it))).collect();
        hopeful.retain(|(edge, _)| edge.gain >= -2.0 * MEASURABLE * edge.error);
        hopeful.arrange_by(|a, b| b.0.gain.total_cmp(&a.0.gain));
        candidates = hopeful.into_iter().map(|(_, it)| it).collect();
    }
    let held = play(&[&holder.strategy], arena.runs).pop()??;
    candidates.into_iter().find_map(|strategy| {
        let own = play(&[&strategy], arena.runs).pop()??;
        let edge = Edge::of(standard, &own, &held, holder);
        // Only a real shortening is worth a loss that is merely too small to be sure of.
        let allowed = if edge.is_simpler { MEASURABLE * edge.error } else { 0.0 };
        (edge.is_as_safe && edge.gain >= -allowed).then_some(Entry {
            strategy,
            score: own.score,
            is_tidy: false,
        })
    })
}

fn simplifications(arena: &Arena, entry: &Entry) -> Vec<Strategy> {
    let (strategy, mut all) = (&entry.strategy, Vec::new());
    let mut add = |change: &dyn Fn(&mut Strategy)| {
        let mut changed = strategy.clone();
        change(&mut changed);
        all.push(changed.canonical());
    };
    for offer in strategy.last_row() {
        add(&|it| it.usual[offer.choice.0] = OptionId(0));
    }
    for (place, row) in strategy.rows.iter().enumerate() {
        add(&|it| drop(it.rows.remove(place)));
        add(&|it| it.rows[place].who = None);
        add(&|it| it.rows[place] = Row { picks: row.picks.clone(), ..Row::default() });
        add(&|it| _ = invert(it, place));
        for pick in 0..row.picks.len() {
            add(&|it| _ = it.rows[place].picks.remove(pick));
        }
        for other in (0..strategy.rows.len()).filter(|&other| other != place) {
            add(&|it| {
                std::mem::take(&mut it.rows[place].picks)
                    .into_iter()
                    .for_each(|pick| it.rows[other].set(pick))
            });
        }
        for (index, &test) in row.tests.iter().enumerate() {
            add(&|it| _ = it.rows[place].tests.remove(index));
            for rounder in roundings(arena, test) {
                add(&|it| it.rows[place].tests[index] = rounder);
            }
        }
    }
    all.retain(|it| {
        arena.complexity(it) < entry.score.complexity && arena.menu.allows(it) && arena.fits(it)
    });
    all.dedup();
    all
}

/// Tests of the same thing against the nearest round numbers.
fn roundings(arena: &Arena, test: Test) -> Vec<Test> {
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    let Against::Number(number) = test.against else { return Vec::new() };
    let coin = i64::from(arena.coin_for(test.observable, number));
    let power = coin * 10_i64.pow((i64::from(number).abs() / coin).max(1).ilog10());
    let steps = [power, power / 2, power / 10, coin].into_iter().filter(|&step| step > 1);
    let multiples =
        steps.flat_map(|step| [0, 1].map(|up| (i64::from(number).div_euclid(step) + up) * step));
    let near = [-1, 0, 1].map(|by| i64::from(number) + by).into_iter().chain(multiples);
    let hows: &[Comparison] = match test.comparison {
        AtLeast | Greater => &[Greater, AtLeast, Equal],
        AtMost | Less => &[Less, AtMost, Equal],
        Equal | Unequal => &[Greater, AtLeast, Less, AtMost, Equal],
    };
    let numbers = near.filter_map(|it| i32::try_from(it).ok()).filter(|&it| it > i32::MIN);
    let with = |number| {
        hows.iter().map(move |&comparison| Test {
            comparison,
            against: Against::Number(number),
            ..test
        })
    };
    numbers.flat_map(with).collect()
}

/// The strategy with a pick that the rules always overturn replaced by what they put in its place.
fn as_played(arena: &Arena, strategy: &Strategy) -> Vec<Strategy> {
    const RUNS: u64 = 1_024;
    let ledger = arena.plan(strategy).and_then(|plan| books_of(&arena.scenario, &plan, RUNS));
    let Ok(ledger) = ledger else { return Vec::new() };
    let written =
        strategy.rows.iter().flat_map(|row| row.picks.iter().copied()).chain(strategy.last_row());
    let swaps = written.filter_map(|offer| {
        let uptakes = &ledger.picks[offer.choice.0];
        let own = uptakes[offer.option.0];
        let instead = Uptake::stand_in(uptakes)
            .filter(|_| own.picked > 0.0 && own.overturned == own.picked)?;
        Some(strategy.replacing(offer, instead))
    });
    swaps.filter(|it| arena.menu.allows(it) && arena.fits(it)).collect()
}
