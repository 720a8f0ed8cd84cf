//! Finds room for the labels of points.

use crate::answer::chart::Spot;

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn around((x, y): Spot, width: f64, height: f64) -> Self {
        let (across, down) = (width / 2.0, height / 2.0);
        Area { left: x - across, top: y - down, right: x + across, bottom: y + down }
    }

    fn overlaps(self, other: Area) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    fn holds(self, inner: Area) -> bool {
        self.left <= inner.left
            && inner.right <= self.right
            && self.top <= inner.top
            && inner.bottom <= self.bottom
    }

    pub fn nearest_to(self, (x, y): Spot) -> Spot {
        (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
    }
}

/// Small areas along a line, for labels to keep off.
pub fn along(spots: &[Spot]) -> Vec<Area> {
    let of_segment = |&[(x, y), (to_x, to_y)]: &[Spot; 2]| {
        let steps = ((to_x - x).hypot(to_y - y) / 8.0).ceil().max(1.0);
        (0..=steps as u32).map(move |step| {
            let part = |length: f64| length * f64::from(step) / steps;
            Area::around((x + part(to_x - x), y + part(to_y - y)), 3.0, 3.0)
        })
    };
    spots.array_windows().flat_map(of_segment).collect()
}

/// The nearest free area of this size, searching outward in rings. None if the plot is full.
pub fn place(at: Spot, (width, height): (f64, f64), plot: Area, taken: &[Area]) -> Option<Area> {
    const DIRECTIONS: [Spot; 8] = [
        (1.0, 0.0),
        (-1.0, 0.0),
        (0.8, -0.8),
        (0.8, 0.8),
        (-0.8, -0.8),
        (-0.8, 0.8),
        (0.0, -1.0),
        (0.0, 1.0),
    ];
    let side = |step: f64| if step == 0.0 { 0.0 } else { step.signum() };
    let ring = |distance: f64| {
        DIRECTIONS.map(|(x, y)| {
            let centre_x = at.0 + x * distance + side(x) * width / 2.0;
            let centre_y = at.1 + y * distance + side(y) * height / 2.0;
            Area::around((centre_x, centre_y), width, height)
        })
    };
    let mut candidates = (0..40).flat_map(|step| ring(13.0 + 12.0 * f64::from(step)));
    candidates.find(|&area| plot.holds(area) && !taken.iter().any(|&other| other.overlaps(area)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_labels_on_one_point_all_find_room_of_their_own() {
        let plot = Area { left: 0.0, top: 0.0, right: 1_000.0, bottom: 500.0 };
        let mut taken: Vec<Area> = Vec::new();
        for _ in 0..12 {
            let area = place((20.0, 20.0), (200.0, 22.0), plot, &taken).expect("there is room");
            assert!(plot.holds(area) && !taken.iter().any(|other| other.overlaps(area)));
            taken.push(area);
        }
    }
}
