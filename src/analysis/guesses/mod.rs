//! What many worlds say about each guess: what knowing it is worth, and where it turns the advice.

pub mod information;
pub mod region;

/// A guess's level in each world, with neighbouring levels sharing a bin where there are many.
pub struct Binned {
    /// For each world.
    pub bins: Vec<usize>,
    /// The highest level in each bin.
    pub tops: Vec<u32>,
}

impl Binned {
    /// `top` is the guess's highest level. Each bin gets enough worlds to take a mean over.
    pub fn new(levels: impl ExactSizeIterator<Item = u32>, top: u32) -> Self {
        let all = u64::from(top) + 1;
        let count = ((levels.len().isqrt() / 2).clamp(2, 32) as u64).min(all);
        Binned {
            bins: levels.map(|level| (u64::from(level) * count / all) as usize).collect(),
            tops: (1..=count).map(|end| ((end * all).div_ceil(count) - 1) as u32).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_is_in_the_first_bin_whose_top_it_does_not_pass() {
        for top in [0, 1, 8, 100, 399] {
            let levels = (0..400).map(|world| world % (top + 1));
            let Binned { bins, tops } = Binned::new(levels.clone(), top);
            assert_eq!(tops.len(), 10.min(top as usize + 1));
            assert!(
                levels.zip(bins).all(|(level, bin)| bin == tops.partition_point(|&it| it < level))
            );
        }
    }
}
