//! How far along some work is, as a share that never falls back.

use std::sync::{Mutex, PoisonError};

/// The work that is expected fills this much of what is left, since more may yet be found.
const FILLED: f64 = 0.9;

#[derive(Default)]
pub struct Meter(Mutex<Reading>);

#[derive(Default)]
struct Reading {
    share: f64,
    /// The share that will be reached when the work that is `left` is done.
    goal: f64,
    left: u64,
}

impl Meter {
    pub fn expect(&self, work: u64) {
        let mut now = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if now.left == 0 {
            now.goal = now.share + FILLED * (1.0 - now.share);
        }
        now.left = now.left.saturating_add(work);
    }

    /// Gives the share before and after.
    pub fn advance(&self, work: u64) -> [f64; 2] {
        let mut now = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (before, done) = (now.share, work.min(now.left));
        now.share += (now.goal - before) * done as f64 / now.left.max(1) as f64;
        now.left -= done;
        [before, now.share]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_work_slows_it_and_never_turns_it_back() {
        let meter = Meter::default();
        meter.expect(100);
        assert_eq!(meter.advance(50), [0.0, 0.45]);
        meter.expect(1_000);
        let [before, after] = meter.advance(2_000);
        assert!(before == 0.45 && (after - 0.9).abs() < 1e-12);
        meter.expect(10);
        assert!(meter.advance(5)[1] > after);
    }
}
