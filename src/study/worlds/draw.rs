//! Draws worlds by a scrambled Halton sequence. Each is as likely as in a random draw, but together
//! they cover the ranges more evenly, and so do the first few of them.

use super::guess::Guess;
use crate::compile::key::Key;

/// The level of each guess.
pub type World = Vec<u32>;

/// The earlier guesses are spread most evenly.
pub fn draw(guesses: &[Guess], count: usize, seed: u64) -> Vec<World> {
    let primes = (2_u64..).filter(|&n| (2..=n.isqrt()).all(|factor| n % factor != 0));
    let mut worlds = vec![World::new(); count];
    for (guess, base) in guesses.iter().zip(primes) {
        let shares = scrambled(base, count, Key::ROOT.with_name("worlds").with(seed).with(base));
        for (world, share) in worlds.iter_mut().zip(shares) {
            world.push(((share * (f64::from(guess.top) + 1.0)) as u32).min(guess.top));
        }
    }
    worlds
}

/// Van der Corput's sequence from 0 up to 1, with the digits in each place shuffled.
fn scrambled(base: u64, count: usize, key: Key) -> impl Iterator<Item = f64> {
    let shuffled = |place: u32| {
        let mut digits = Vec::from_iter(0..base);
        digits.sort_by_key(|&digit| key.with(place.into()).with(digit).0);
        digits
    };
    // The same places for any count, so that fewer worlds are the first of more.
    let places: Vec<Vec<u64>> = (0..=u64::from(u32::MAX).ilog(base)).map(shuffled).collect();
    (0..count as u64).map(move |mut index| {
        let (mut share, mut unit) = (0.0, 1.0);
        for digits in &places {
            unit /= base as f64;
            share += unit * digits[(index % base) as usize] as f64;
            index /= base;
        }
        share
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tenth_of_a_range_gets_its_share_and_two_ranges_are_independent() {
        let tenths = |base| {
            Vec::from_iter(
                scrambled(base, 4_000, Key::ROOT.with(base)).map(|it| (10.0 * it) as usize),
            )
        };
        for (a, b) in [(2, 3), (59, 61)].map(|(a, b)| (tenths(a), tenths(b))) {
            let mut cells = [[0_usize; 10]; 10];
            a.into_iter().zip(b).for_each(|(a, b)| cells[a][b] += 1);
            assert!(cells.iter().all(|row| row.iter().sum::<usize>().abs_diff(400) < 12));
            assert!(cells.iter().flatten().all(|count| count.abs_diff(40) < 16), "{cells:?}");
        }
    }
}
