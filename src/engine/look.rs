//! When a watcher is shown the readings.

/// Days are followed through the first cycle alone, so that looking costs little beside playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    AfterDay(u32),
    /// Counted from 1. Only a campaign has these.
    AfterCycle(u32),
}

/// What was kept of each reading at each look, where it could be read.
#[derive(Clone, Debug)]
pub struct Looks<T> {
    /// For each day that anyone played, from day 0.
    pub days: Vec<Vec<Option<T>>>,
    pub cycles: Vec<Vec<Option<T>>>,
    readings: usize,
}

impl<T: Clone> Looks<T> {
    pub fn new(readings: usize) -> Self {
        Looks { days: Vec::new(), cycles: Vec::new(), readings }
    }

    /// Any later look of its kind is forgotten, since play has begun again.
    pub fn keep(&mut self, look: Look, reading: usize, kept: Option<T>) {
        let (all, place) = match look {
            Look::AfterDay(day) => (&mut self.days, day as usize),
            Look::AfterCycle(cycle) => (&mut self.cycles, cycle as usize - 1),
        };
        all.resize_with(place + 1, || vec![None; self.readings]);
        all[place][reading] = kept;
    }
}
