//! Finds one or two bounds on guesses that mark out the worlds in which something happens.

use super::Binned;

/// Only the most telling bounds are tried with a second.
const MOST_PAIRED: usize = 48;
/// What a second bound must add to the score, lest it be fitted to noise.
const LEAST_GAIN: f64 = 0.04;
const FEWEST_CASES: usize = 12;

/// A guess is over a level, or else at most that level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub guess: usize,
    pub level: u32,
    pub is_over: bool,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub bounds: Vec<Bound>,
    /// How often it happens within the bounds, and outside them.
    pub inside: f64,
    pub outside: f64,
}

/// A bit for each world.
type Worlds = Vec<u64>;

fn set_of(members: impl Iterator<Item = bool>) -> Worlds {
    let word = |bits: &[bool]| bits.iter().fold(0, |word, &bit| word << 1 | u64::from(bit));
    Vec::from_iter(members).chunks(64).map(word).collect()
}

fn both(a: &Worlds, b: &Worlds) -> Worlds {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

fn size(worlds: &Worlds) -> f64 {
    worlds.iter().map(|word| word.count_ones()).sum::<u32>().into()
}

/// None unless most of the worlds where it `happens` are inside, and it happens in most that are.
pub fn region_of(guesses: &[Binned], happens: &[bool]) -> Option<Region> {
    let cases = set_of(happens.iter().copied());
    // The F1 score: the harmonic mean of those two shares.
    let score = |within: &Worlds| 2.0 * size(&both(within, &cases)) / (size(within) + size(&cases));
    let mut singles: Vec<(Vec<Bound>, Worlds)> = Vec::new();
    for (guess, Binned { bins, tops }) in guesses.iter().enumerate() {
        for (edge, &level) in tops[..tops.len() - 1].iter().enumerate() {
            singles.extend([true, false].map(|is_over| {
                let within = set_of(bins.iter().map(|&bin| (bin > edge) == is_over));
                (vec![Bound { guess, level, is_over }], within)
            }));
        }
    }
    singles.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
    let pairs = singles.iter().take(MOST_PAIRED).flat_map(|(first, own)| {
        singles.iter().map(move |(second, theirs)| (vec![first[0], second[0]], both(own, theirs)))
    });
    let (single, pair) =
        (singles.first()?, pairs.max_by(|a, b| score(&a.1).total_cmp(&score(&b.1)))?);
    let (mut bounds, within) =
        if score(&pair.1) > score(&single.1) + LEAST_GAIN { pair } else { single.clone() };
    bounds.sort_by_key(|bound| (bound.guess, bound.level));
    let (hits, all) = (size(&both(&within, &cases)), size(&cases));
    let (inside, outside) =
        (hits / size(&within), (all - hits) / (happens.len() as f64 - size(&within)));
    (all >= FEWEST_CASES as f64 && hits > all / 2.0 && inside > 0.5 && inside > 2.0 * outside)
        .then_some(Region { bounds, inside, outside })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::key::Key;

    #[test]
    fn a_corner_is_found_and_noise_is_not() {
        let level =
            |world: u32, guess: u64| (Key::ROOT.with(guess).with(world.into()).0 >> 32) as u32 % 9;
        let guesses = [0, 1, 2].map(|guess| Binned::new((0..1_000).map(|it| level(it, guess)), 8));
        let find =
            |test: &dyn Fn(u32) -> bool| region_of(&guesses, &Vec::from_iter((0..1_000).map(test)));
        let corner = find(&|it| level(it, 0) > 4 && level(it, 2) <= 2).unwrap();
        let bound = |guess, level, is_over| Bound { guess, level, is_over };
        assert_eq!(corner.bounds, [bound(0, 4, true), bound(2, 2, false)]);
        assert_eq!([corner.inside, corner.outside], [1.0, 0.0]);
        assert_eq!(find(&|it| level(it, 1) > 6).unwrap().bounds, [bound(1, 6, true)]);
        assert!(find(&|it| level(it, 7) > 3).is_none());
    }
}
