//! The points in play at which intermediate results are recorded, for timelines.

/// A point at which results are read. Only the first cycle is recorded day by day, which keeps
/// recording cheap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimePoint {
    AfterDay(u32),
    /// Counted from 1. Only a campaign of several cycles has these.
    AfterCycle(u32),
}

/// A summary of each *reading* (a reported number) at each [`TimePoint`]. None where it failed, or
/// is not yet recorded. Both lists are indexed by the point, and then by the reading.
#[derive(Clone, Debug)]
pub struct History<T> {
    /// For each day of the first cycle that anyone played, from day 0.
    pub days: Vec<Vec<Option<T>>>,
    pub cycles: Vec<Vec<Option<T>>>,
    readings: usize,
}

impl<T: Clone> History<T> {
    pub fn new(readings: usize) -> Self {
        History { days: Vec::new(), cycles: Vec::new(), readings }
    }

    /// Records a summary. Later points of its kind are dropped, since a batch that overflows is
    /// played again from day 0.
    pub fn keep(&mut self, point: TimePoint, reading: usize, kept: Option<T>) {
        let (all, place) = match point {
            TimePoint::AfterDay(day) => (&mut self.days, day as usize),
            TimePoint::AfterCycle(cycle) => (&mut self.cycles, cycle as usize - 1),
        };
        all.resize_with(place + 1, || vec![None; self.readings]);
        all[place][reading] = kept;
    }
}
