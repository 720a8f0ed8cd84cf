//! The set of values that a roll can give.

use crate::language::span::Span;

/// A set of whole numbers, as rising spans with gaps between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OutcomeSet(pub Vec<Span>);

impl OutcomeSet {
    pub fn one(value: i32) -> Self {
        OutcomeSet(vec![Span { low: value, high: value }])
    }

    pub fn of(mut spans: Vec<Span>) -> Self {
        spans.sort_unstable_by_key(|span| span.low);
        spans.dedup_by(|next, kept| {
            let touches = next.low <= kept.high.saturating_add(1);
            if touches {
                kept.high = kept.high.max(next.high);
            }
            touches
        });
        OutcomeSet(spans)
    }

    pub fn of_values(values: impl Iterator<Item = i32>) -> Self {
        Self::of(values.map(|value| Span { low: value, high: value }).collect())
    }

    pub fn only(&self) -> Option<i32> {
        if let [span] = self.0[..] { (span.low == span.high).then_some(span.low) } else { None }
    }

    pub fn meets(&self, wanted: Span) -> bool {
        let next = self.0.partition_point(|span| span.high < wanted.low);
        self.0.get(next).is_some_and(|span| span.low <= wanted.high)
    }

    /// The lowest outcome in none of `rows`, which are in ascending order.
    pub fn first_outside(&self, rows: &[Span]) -> Option<i32> {
        self.0.iter().find_map(|span| {
            let mut value = span.low;
            for row in &rows[rows.partition_point(|row| row.high < span.low)..] {
                if !row.contains(value) {
                    break;
                } else if row.high >= span.high {
                    return None;
                }
                value = row.high + 1;
            }
            Some(value)
        })
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|span| span.high.abs_diff(span.low) as usize + 1).sum()
    }

    pub fn values(&self) -> impl Iterator<Item = i32> + Clone {
        self.0.iter().flat_map(|span| span.low..=span.high)
    }
}
