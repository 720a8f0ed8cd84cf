//! Turns a seed into die faces, with counter-based random numbers. `lanes` does the same on many
//! trajectories at once, and tests hold the two equal.
//!
//! Each trajectory has 64 bits of its own from xoshiro256++, and each die a 64-bit [`Key`] that
//! hashes the seed, the day and where the die is written. The two are mixed into a 16-bit word. No
//! state advances, so a trajectory can be moved, skipped or played alone and keep its dice.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::compile::key::Key;
use crate::language::limits;
use crate::language::syntax::Dice;
use crate::model::game::campaign::When;

/// How many trajectories draw their bits from one generator.
const BLOCK: usize = 256;
/// Past this size a 16-bit word would be rejected too often, so a die takes 32 bits.
pub const SMALL_DIE: i32 = 1024;

/// The random bits of `trajectory` and of the later ones in its block. `room` is scratch.
pub fn block_from(seed: u64, trajectory: u64, room: &mut [u64; BLOCK]) -> &[u64] {
    let key = Key::ROOT.with_name("trajectories").with(seed).with(trajectory / BLOCK as u64);
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(key.0);
    room.fill_with(|| generator.next_u64());
    &room[(trajectory % BLOCK as u64) as usize..]
}

/// The bits of each trajectory from `first` on.
pub fn trajectory_bits(seed: u64, first: u64) -> impl Iterator<Item = u64> {
    let block =
        move |number| block_from(seed, first.max(number * BLOCK as u64), &mut [0; _]).to_vec();
    (first / BLOCK as u64..).flat_map(block)
}

/// The dice key of one day. A loop in the rules mixes in its pass number, for new dice each pass.
pub fn day_key(seed: u64, When { cycle, day }: When) -> Key {
    Key::ROOT.with(seed).with(u64::from(cycle - 1) << 32 | u64::from(day))
}

/// Which throw of a die.
#[derive(Clone, Copy)]
pub enum Throw {
    First,
    Reroll,
    Explosion(u32),
}

/// The part of a die's key that does not change from day to day.
#[inline]
pub fn throw_key(roll: Key, die: i32, throw: Throw) -> u64 {
    let throw = match throw {
        Throw::First => 0,
        Throw::Reroll => 1,
        Throw::Explosion(count) => 2 + u64::from(count),
    };
    roll.with((die as u64) << 8 | throw).0
}

/// Mixes `bits` and `key` into 16 random bits, with multiplications that SIMD can do too.
fn word(bits: u64, key: Key) -> u64 {
    let quarter = |index: u32| (bits ^ key.0) >> (16 * index) & 0xffff;
    let folded = |product: u64| (product >> 16) ^ (product & 0xffff);
    folded(quarter(0) * quarter(1)) ^ folded(quarter(2) * quarter(3))
}

/// A die's face, from 1, by Lemire's unbiased multiplication with rejection. Barring rejection, a
/// higher word never gives a lower face, so a lucky roll stays lucky if a d4 is changed to a d6.
pub fn face(bits: u64, mut key: Key, sides: i32) -> i32 {
    let width = if sides > SMALL_DIE { 32 } else { 16 };
    let sides = sides.max(1) as u64;
    loop {
        let high = word(bits, key);
        let product = sides * if width == 16 { high } else { high << 16 | word(bits, key.with(1)) };
        if product & ((1 << width) - 1) >= (1 << width) % sides {
            return 1 + (product >> width) as i32;
        }
        key = key.with(2);
    }
}

/// What one die of a roll showed.
#[derive(Clone, Copy, Debug)]
pub struct DieResult {
    /// The number shown, after any reroll, `min` or `max`, and with its explosions added.
    pub face: i32,
    /// What it adds to the result, if it is kept.
    pub worth: i32,
    pub rerolled_from: Option<i32>,
    pub explosions: u32,
    pub kept: bool,
}

/// All that decides a roll: the trajectory's bits, the key of the day and the key of the roll.
#[derive(Clone, Copy)]
pub struct Roller {
    pub bits: u64,
    pub day_key: Key,
    pub roll: Key,
}

impl Roller {
    pub fn throw(self, die: i32, throw: Throw, sides: i32) -> i32 {
        face(self.bits, self.day_key.with(throw_key(self.roll, die, throw)), sides)
    }

    /// Returns the total, which may not fit an `i32`, and leaves each die in `results`.
    pub fn roll(self, dice: &Dice<i32>, results: &mut Vec<DieResult>) -> i64 {
        results.clear();
        results.extend((0..dice.count).map(|die| self.die_result(dice, die)));
        let kept = dice.kept();
        if kept.len() < results.len() {
            let mut rising: Vec<usize> = (0..results.len()).collect();
            rising.sort_by_key(|&die| results[die].face);
            (0..).zip(rising).for_each(|(place, die)| results[die].kept = kept.contains(&place));
        }
        results.iter().filter(|die| die.kept).map(|die| i64::from(die.worth)).sum()
    }

    fn die_result(self, dice: &Dice<i32>, die: i32) -> DieResult {
        let throw = |throw| dice.faces.show(self.throw(die, throw, dice.sides));
        let first = throw(Throw::First);
        let rerolled_from =
            dice.reroll.filter(|(test, number)| test.holds(first, *number)).map(|_| first);
        let mut last = dice.held(rerolled_from.map_or(first, |_| throw(Throw::Reroll)));
        let (mut face, mut gained, mut explosions) = (last, dice.gain(last), 0);
        while dice.explodes_on(last) && explosions < limits::EXPLOSIONS {
            last = throw(Throw::Explosion(explosions));
            (face, gained, explosions) = (face + last, gained + dice.gain(last), explosions + 1);
        }
        DieResult { face, worth: dice.worth(gained), rerolled_from, explosions, kept: true }
    }

    /// Which face each of `count` custom dice shows, counted from 0.
    pub fn custom_faces(self, count: i32, faces: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |die| self.throw(die, Throw::First, faces as i32) as usize - 1)
    }
}

#[cfg(test)]
mod tests {
    //! Each statistic is held to 4.5 standard deviations: a false alarm in about 300,000.

    use super::*;
    use crate::engine::independence::unevenness;

    const COUNT: usize = 200_000;

    fn faces(seed: u64, first: u64, day: u32, die: i32, sides: i32) -> Vec<i32> {
        let (day_key, roll) = (day_key(seed, When::on(day)), Key::ROOT.with_name("test"));
        let face = |bits| Roller { bits, day_key, roll }.throw(die, Throw::First, sides);
        trajectory_bits(seed, first).take(COUNT).map(face).collect()
    }

    fn assert_even(cells: impl Iterator<Item = i32>, count: usize, what: &str) {
        let score = unevenness(cells, count);
        assert!(score < 4.5, "{what}: {score}");
    }

    #[test]
    fn every_size_of_die_is_uniform() {
        for sides in [2, 3, 6, 7, 20, 100, 1_000, 1_024, 1_025, 20_000] {
            let cells = faces(1, 0, 1, 0, sides).into_iter().map(|face| face - 1);
            assert_even(cells, sides as usize, &format!("d{sides}"));
        }
    }

    #[test]
    fn neighbouring_trajectories_days_dice_and_seeds_are_independent() {
        let base = faces(1, 0, 1, 0, 32);
        let neighbours = [
            ("trajectory", (1, 1, 1, 0)),
            ("block", (1, BLOCK as u64, 1, 0)),
            ("day", (1, 0, 2, 0)),
            ("die", (1, 0, 1, 1)),
            ("seed", (2, 0, 1, 0)),
        ];
        for (what, (seed, first, day, die)) in neighbours {
            let pairs = base.iter().zip(faces(seed, first, day, die, 32));
            assert_even(pairs.map(|(a, b)| (a - 1) * 32 + b - 1), 1_024, what);
        }
    }

    #[test]
    fn the_dice_of_one_trajectory_are_uniform_and_independent_over_its_days() {
        for bits in trajectory_bits(7, 0).take(4).chain([0]) {
            let roller = |day| Roller { bits, day_key: day_key(7, When::on(day)), roll: Key::ROOT };
            let d8 = |day, die| roller(day).throw(die, Throw::First, 8) - 1;
            let cells = (0..30_000).map(|day| d8(day, 0) * 64 + d8(day, 1) * 8 + d8(day, 2));
            assert_even(cells, 512, "three dice");
        }
    }

    #[test]
    fn dice_of_different_sizes_stay_paired() {
        let pairs = faces(1, 0, 1, 0, 4).into_iter().zip(faces(1, 0, 1, 0, 6));
        let covariance =
            pairs.map(|(d4, d6)| (f64::from(d4) - 2.5) * (f64::from(d6) - 3.5)).sum::<f64>()
                / COUNT as f64;
        assert!(covariance / (1.25_f64 * 35.0 / 12.0).sqrt() > 0.9);
    }

    #[test]
    fn the_streams_are_pinned() {
        insta::assert_debug_snapshot!(
            [6, 100, 1_000_000].map(|sides| format!("{:?}", &faces(1, 250, 3, 2, sides)[..10]))
        );
    }
}
