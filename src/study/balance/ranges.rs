//! How far each knob of a working list can move, with the rest left as they are.

use super::knob::List;
use super::optimizer::{Optimizer, last_that};
use crate::language::diagnostic::Result;
use crate::study::play::each;

impl Optimizer<'_> {
    /// For each knob, the lowest and the highest place that was found to work.
    pub fn ranges(&self, list: &List, demands: &[usize]) -> Result<Vec<[usize; 2]>> {
        let knobs = self.problem.knobs.iter().enumerate();
        let sides = knobs.flat_map(|(index, knob)| [(index, 0), (index, knob.last())]);
        let furthest = each(sides, |(index, end)| {
            let with = |place: usize| {
                let mut moved = list.clone();
                moved[index] = place;
                moved
            };
            let (own, forecast) = (list[index], self.forecast(demands));
            let passes = |place: usize| place == own || self.passes(&with(place), demands);
            let edge = last_that(own, end, &|place| forecast.works(&with(place)));
            if self.problem.takes_a_search() {
                // Each try takes learning, so there is one, a little short of the edge that is expected.
                let place = if edge.abs_diff(own) < 4 { edge } else { (3 * edge + own) / 4 };
                let beside =
                    self.problem.knobs[index].place_times(own, if end > own { 1.1 } else { 0.9 });
                let place = if place == own && end != own { beside } else { place };
                return Ok(if passes(place) { place } else { own });
            }
            let beyond = if end > own { (edge + 1).min(end) } else { edge.saturating_sub(1) };
            Ok(match passes(edge) {
                false => last_that(own, edge, &passes),
                true if edge != end && passes(beyond) => last_that(beyond, end, &passes),
                true => edge,
            })
        })?;
        Ok(furthest.as_chunks().0.to_vec())
    }
}
