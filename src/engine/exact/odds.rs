//! The exact odds of one roll, found without listing every way that the dice can fall.

use rustc_hash::FxHashMap;

use super::limits::MOST_STATES;
use crate::compile::program::{Instr, Pool, SiteId, Term};
use crate::engine::single::read;
use crate::language::syntax::Dice;

/// The most work that one roll may take: by convolution, and with hash maps.
const MOST_DENSE_STEPS: u64 = 6_000_000_000;
const MOST_HASHED_STEPS: usize = 100_000_000;
/// The limit for one die is lower, because each of its steps adds an entry to be stored and sorted.
const MOST_SORTED_STEPS: usize = MOST_HASHED_STEPS / 10;
/// A pool's step allocates and hashes a whole vector, so it counts as this many.
const POOL_STEP: usize = 4;

/// The product of two chances, raised to at least 1e-290 so that no possible outcome is lost.
#[inline]
pub fn joint(a: f64, b: f64) -> f64 {
    (a * b).max(1e-290)
}

/// Each result with its chance. A result is one number for ordinary dice, and for a pool of custom
/// dice, a total for each symbol that the program reads.
pub type Odds = Vec<(Vec<i64>, f64)>;

/// A roll with its numbers filled in, which is the key that its odds are cached under.
#[derive(PartialEq, Eq, Hash)]
pub enum RollKey {
    Dice(Dice<i32>),
    /// Where the roll was written, which stands for its die and symbols, and how many dice.
    Pool(SiteId, i32),
}

impl RollKey {
    /// The key of a roll, given the registers as they stand, and where the roll was written.
    pub fn of(instr: &Instr, registers: &[i32]) -> (Self, SiteId) {
        let number = |term: &Term| read(registers, *term);
        match instr {
            Instr::Roll(roll) => (RollKey::Dice(roll.dice.map(number)), roll.site),
            Instr::Pool(pool) => (RollKey::Pool(pool.site, number(&pool.count)), pool.site),
            _ => unreachable!("only a roll has odds"),
        }
    }

    /// The odds of the roll that this key came from. None if they are too much work to find.
    pub fn odds(&self, instr: &Instr) -> Option<Odds> {
        match (self, instr) {
            (RollKey::Dice(dice), _) => of_dice(dice),
            (RollKey::Pool(_, count), Instr::Pool(pool)) => of_pool(pool, *count),
            _ => unreachable!("a key is used with the roll that it came from"),
        }
    }
}

fn of_dice(dice: &Dice<i32>) -> Option<Odds> {
    if dice.held(dice.top()).max(dice.sides) as usize * dice.most_throws() as usize > MOST_STATES {
        return None;
    }
    let faces = one_die(dice)?;
    let results = if dice.kept().len() == dice.count as usize {
        let each = || faces.iter().map(|&(gained, _)| dice.worth(gained));
        // A die can be worth less than 0, so worths are shifted to serve as indices.
        let least = each().min()?.min(0);
        let mut worths = vec![0.0; (each().max()? - least) as usize + 1];
        for (worth, (_, chance)) in each().zip(&faces) {
            worths[(worth - least) as usize] += chance;
        }
        let shift = i64::from(least) * i64::from(dice.count);
        let sums = summed(&worths, dice.count as usize)?;
        sums.into_iter().map(|(sum, chance)| (sum + shift, chance)).collect()
    } else {
        kept(dice, &faces)?
    };
    Some(results.into_iter().map(|(result, chance)| (vec![result], chance)).collect())
}

/// The distribution of one die, with its reroll and explosions, sorted by value.
fn one_die(dice: &Dice<i32>) -> Option<Vec<(i32, f64)>> {
    let each = 1.0 / f64::from(dice.sides);
    let rerolls = |face: i32| dice.reroll.is_some_and(|(test, number)| test.holds(face, number));
    let rerolled = dice.face_values().filter(|&face| rerolls(face)).count() as f64 * each;
    // Totals so far: `ended` for a die that has stopped, and `exploding` for one to be thrown again.
    let (mut ended, mut exploding) = (Vec::new(), vec![(0, 1.0)]);
    let mut steps = 0;
    for throw in 1..=dice.most_throws() {
        let open = merged(std::mem::take(&mut exploding));
        steps = open.len().saturating_mul(dice.sides as usize).saturating_add(steps);
        if steps > MOST_SORTED_STEPS {
            return None;
        }
        for (total, chance) in open {
            for face in dice.face_values() {
                // A first throw can end on this face after a reroll, or by showing it and standing.
                let ways = if throw == 1 { rerolled + f64::from(!rerolls(face)) } else { 1.0 };
                let goes_on = dice.explodes_on(face) && throw < dice.most_throws();
                let list = if goes_on { &mut exploding } else { &mut ended };
                list.push((total + dice.gain(dice.held(face)), joint(chance, each * ways)));
            }
        }
    }
    Some(merged(ended))
}

/// Sorts by value, and adds up the chances of equal values.
fn merged(mut chances: Vec<(i32, f64)>) -> Vec<(i32, f64)> {
    chances.sort_by_key(|&(value, _)| value);
    let total = |same: &[(i32, f64)]| (same[0].0, same.iter().map(|(_, chance)| chance).sum());
    chances.chunk_by(|a, b| a.0 == b.0).map(total).collect()
}

/// The distribution of the sum of `count` dice, by convolution. `die[n]` is the chance of `n`.
fn summed(die: &[f64], count: usize) -> Option<Vec<(i64, f64)>> {
    let (faces, dice) = (die.len() as u64, count as u64);
    if faces * dice > MOST_STATES as u64
        || faces.pow(2) * dice * dice.saturating_sub(1) / 2 > MOST_DENSE_STEPS
    {
        return None;
    }
    let mut sums = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; sums.len() + die.len() - 1];
        for (face, &chance) in die.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            for (total, &before) in next[face..].iter_mut().zip(&sums) {
                *total += if before > 0.0 { joint(before, chance) } else { 0.0 };
            }
        }
        sums = next;
    }
    Some((0..).zip(sums).filter(|(_, chance)| *chance > 0.0).collect())
}

/// The distribution of the sum of the highest or lowest few dice. It takes the faces in turn from
/// the kept end, and branches on how many of the remaining dice show each.
fn kept(dice: &Dice<i32>, faces: &[(i32, f64)]) -> Option<Vec<(i64, f64)>> {
    let (count, keep) = (dice.count as usize, dice.kept().len());
    let mut faces = faces.to_vec();
    // The kept end goes last, since the faces are then taken from the back.
    if dice.kept().start == 0 {
        faces.reverse();
    }
    // Each chance becomes conditional on the die showing none of the faces that are taken earlier.
    let mut rest = 0.0;
    for (_, chance) in &mut faces {
        rest += *chance;
        *chance /= rest;
    }
    // `placed[n]` has the chance of each sum, once `n` of the kept dice have their faces.
    let mut placed: Vec<FxHashMap<i64, f64>> = vec![FxHashMap::default(); keep + 1];
    placed[0].insert(0, 1.0);
    let mut steps = 0;
    for &(face, chance) in faces.iter().rev() {
        for done in (0..keep).rev() {
            let sums = std::mem::take(&mut placed[done]);
            steps = (sums.len() + 1).saturating_mul(count - done + 1).saturating_add(steps);
            if steps > MOST_HASHED_STEPS {
                return None;
            }
            for (showing, odds) in binomial(count - done, chance) {
                let counted = showing.min(keep - done);
                for (sum, sum_chance) in &sums {
                    let next = sum + counted as i64 * i64::from(face);
                    *placed[done + counted].entry(next).or_default() += joint(*sum_chance, odds);
                }
            }
        }
    }
    Some(placed.pop()?.into_iter().collect())
}

/// Each possible number of hits in `count` tries, with its chance.
fn binomial(count: usize, chance: f64) -> impl Iterator<Item = (usize, f64)> {
    let fewest = if chance >= 1.0 { count } else { 0 };
    let ways = (0..=count).scan(1.0, move |ways, hits| {
        Some(std::mem::replace(ways, *ways * (count - hits) as f64 / (hits + 1) as f64))
    });
    let odds = move |(hits, ways): (usize, f64)| {
        (hits, joint(ways * chance.powi(hits as i32), (1.0 - chance).powi((count - hits) as i32)))
    };
    ways.enumerate().skip(fewest).map(odds)
}

/// The joint distribution of the symbols' totals, built up one die at a time.
fn of_pool(pool: &Pool, count: i32) -> Option<Odds> {
    let mut faces: FxHashMap<Vec<i64>, f64> = FxHashMap::default();
    for face in &pool.die.faces {
        let amounts = pool.totals.iter().map(|&(symbol, _)| face[symbol.0].into()).collect();
        *faces.entry(amounts).or_default() += 1.0 / pool.die.faces.len() as f64;
    }
    let mut totals = FxHashMap::from_iter([(vec![0; pool.totals.len()], 1.0)]);
    let mut steps = 0;
    for _ in 0..count {
        steps = totals.len().saturating_mul(POOL_STEP * faces.len()).saturating_add(steps);
        if steps > MOST_HASHED_STEPS || totals.len() * faces.len() > MOST_STATES {
            return None;
        }
        for (total, total_chance) in std::mem::take(&mut totals) {
            for (face, &chance) in &faces {
                let next = total.iter().zip(face).map(|(a, b)| a + b).collect();
                *totals.entry(next).or_default() += joint(total_chance, chance);
            }
        }
    }
    Some(totals.into_iter().collect())
}
