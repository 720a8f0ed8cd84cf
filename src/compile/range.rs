//! Interval arithmetic: what values a register can hold, and what each operation does to that.

use crate::language::arithmetic::{Comparison, LARGEST, Op};
use crate::language::limits;
use crate::language::syntax::{Dice, DiceScoring};
use crate::model::game::CustomDie;
use crate::model::game::ids::SymbolId;

/// The values from `low` to `high`, both included, less any known gaps among 0 to 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i32,
    pub high: i32,
    /// Bit `n` is set if the value may be `n`. This sees the gaps among the options of a choice.
    small: u64,
}

/// The range of a result, and whether getting it can fail.
pub struct Estimate {
    pub range: Range,
    pub may_fail: bool,
}

impl Estimate {
    /// Clamps to what a register holds. It may fail, by overflow, if that cut anything off.
    #[inline]
    fn between(low: i64, high: i64) -> Self {
        let limit = i64::from(LARGEST);
        let range = Range::new(low.clamp(-limit, limit) as i32, high.clamp(-limit, limit) as i32);
        Estimate { range, may_fail: low < -limit || high > limit }
    }

    #[inline]
    fn spanning(values: impl IntoIterator<Item = i64>) -> Self {
        let (low, high) = values
            .into_iter()
            .fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        if low > high { Self::between(0, 0) } else { Self::between(low, high) }
    }
}

impl Range {
    pub const ANY: Range = Range { low: -LARGEST, high: LARGEST, small: u64::MAX };

    #[inline]
    pub fn new(low: i32, high: i32) -> Self {
        let small = if high < 0 || low > 63 {
            0
        } else {
            (u64::MAX << low.max(0)) & (u64::MAX >> (63 - high.min(63)))
        };
        Range { low, high, small }
    }

    #[inline]
    pub fn exactly(value: i32) -> Self {
        Range::new(value, value)
    }

    /// Its value, if it is a constant.
    pub fn only(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    #[inline]
    pub fn contains(self, value: i32) -> bool {
        (self.low..=self.high).contains(&value)
            && (!(0..64).contains(&value) || self.small >> value & 1 == 1)
    }

    pub fn lies_within(self, low: i32, high: i32) -> bool {
        low <= self.low && self.high <= high
    }

    /// Whether every value of `other` is in it.
    pub fn holds(self, other: Range) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn union(self, other: Range) -> Range {
        Range {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            small: self.small | other.small,
        }
    }

    /// Whether it is always true or always false, as a condition.
    #[inline]
    pub fn truth(self) -> Option<bool> {
        if self.only() == Some(0) { Some(false) } else { (!self.contains(0)).then_some(true) }
    }

    #[inline]
    pub fn select(self, then: Range, otherwise: Range) -> Range {
        self.truth().map_or(then.union(otherwise), |truth| if truth { then } else { otherwise })
    }

    /// The range of `table[self]`. Indices outside the table are ignored.
    pub fn look_up(self, table: &[i32]) -> Range {
        let reachable = table.iter().zip(0..).filter(|&(_, index)| self.contains(index));
        let entries = reachable.map(|(&entry, _)| Range::exactly(entry));
        entries.reduce(Range::union).unwrap_or(Range::exactly(0))
    }

    fn ends(self) -> [i64; 2] {
        [self.low.into(), self.high.into()]
    }

    fn ends_within(self, low: i32, high: i32) -> [i64; 2] {
        self.ends().map(|end| end.clamp(low.into(), high.into()))
    }

    #[inline(always)]
    pub fn apply(self, op: Op, other: Range) -> Estimate {
        let ([a, b], [c, d]) = (self.ends(), other.ends());
        match op {
            Op::Add => Estimate::between(a + c, b + d),
            Op::Subtract => Estimate::between(a - d, b - c),
            Op::SaturatingSub => Estimate::between((a - d).max(0), (b - c).max(0)),
            Op::Min => Estimate::between(a.min(c), b.min(d)),
            Op::Max => Estimate::between(a.max(c), b.max(d)),
            Op::Multiply => Estimate::spanning([a * c, a * d, b * c, b * d]),
            Op::Compare(comparison) => match self.compare(comparison, other) {
                Some(truth) => Estimate::between(truth.into(), truth.into()),
                None => Estimate::between(0, 1),
            },
            _ => self.apply_partial(op, other),
        }
    }

    /// Division, remainder and power, which fail for some right-hand sides.
    fn apply_partial(self, op: Op, other: Range) -> Estimate {
        let ([a, b], [c, d]) = (self.ends(), other.ends());
        let estimate = match (op, self.only().zip(other.only())) {
            (_, Some(_)) => Estimate::spanning(op.apply_wide(a, c)),
            (Op::Remainder, _) if a >= 0 && c >= 0 => Estimate::between(0, b.min((d - 1).max(0))),
            (Op::Remainder, _) => Estimate::between((c + 1).min(0), (d - 1).max(0)),
            (Op::Power, _) => {
                let most = op.apply_wide(a.abs().max(b.abs()).max(1), d.max(0)).unwrap_or(0);
                Estimate::between(if a < 0 { -most } else { 0 }, most)
            }
            _ => {
                // A quotient is extreme at the divisor's ends, or where the divisor is nearest 0.
                let divisors =
                    [c, d, -1, 1].into_iter().filter(|divisor| (c..=d).contains(divisor));
                let quotients = divisors.flat_map(|by| [a, b].map(|end| op.apply_wide(end, by)));
                Estimate::spanning(quotients.flatten())
            }
        };
        let refuses = if op == Op::Power { c < 0 } else { other.contains(0) };
        Estimate { may_fail: estimate.may_fail || refuses, ..estimate }
    }

    #[inline]
    fn compare(self, comparison: Comparison, other: Range) -> Option<bool> {
        if let Comparison::Equal | Comparison::Unequal = comparison {
            let equal = match (self.only(), other.only()) {
                (Some(a), Some(b)) => Some(a == b),
                (Some(a), None) => (!other.contains(a)).then_some(false),
                (None, Some(b)) => (!self.contains(b)).then_some(false),
                (None, None) => (self.high < other.low || other.high < self.low).then_some(false),
            };
            return equal.map(|equal| equal == (comparison == Comparison::Equal));
        }
        let at_one_end = comparison.holds(self.low, other.high);
        (at_one_end == comparison.holds(self.high, other.low)).then_some(at_one_end)
    }

    /// The range of a roll. Invalid counts and sizes are ignored, as they are checked before it.
    pub fn of_dice(dice: &Dice<Range>) -> Estimate {
        let [fewest, most] = dice.count.ends_within(0, limits::DICE);
        let sides = dice.sides.ends_within(1, limits::FACES)[1] as i32;
        let mut face = [1, sides].map(|place| i64::from(dice.faces.show(place)));
        if let Some([low, high]) = dice.max.map(|max| max.ends_within(0, limits::FACES)) {
            face = [face[0].min(low), face[1].min(high)];
        }
        if let Some([low, high]) = dice.min.map(|min| min.ends_within(0, limits::FACES)) {
            face = [face[0].max(low), face[1].max(high)];
        }
        let throws = i64::from(dice.most_throws());
        let die = [face[0].min(face[0] * throws), face[1] * throws];
        let scoring = dice.reading.map(|(how, number)| (how, number.ends_within(0, limits::DICE)));
        let (kept, die) = match scoring {
            None => ([fewest, most], die),
            Some((DiceScoring::Count(_), _)) => {
                ([fewest, most], [0, if dice.may_score_each_throw() { throws } else { 1 }])
            }
            Some((DiceScoring::KeepHighest | DiceScoring::KeepLowest, [low, high])) => {
                ([fewest.min(low), most.min(high)], die)
            }
            Some((_, [low, high])) => ([(fewest - high).max(0), (most - low).max(0)], die),
        };
        Estimate::spanning(kept.into_iter().flat_map(|count| die.map(|worth| count * worth)))
    }

    pub fn of_symbol(count: Range, die: &CustomDie, symbol: SymbolId) -> Estimate {
        let [fewest, most] = count.ends_within(0, limits::DICE);
        let shown = Estimate::spanning(die.faces.iter().map(|face| face[symbol.0].into()));
        let [low, high] = shown.range.ends();
        Estimate::spanning([fewest * low, fewest * high, most * low, most * high])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_and_failure_lies_within_the_estimate() {
        use Comparison::*;
        use Op::*;
        let total = [Add, Subtract, Multiply, Min, Max, SaturatingSub];
        let partial = [Divide, DivideUp, DivideNearest, Remainder, Power];
        let comparisons = [Equal, Unequal, Less, AtMost, Greater, AtLeast].map(Compare);
        let ranges: Vec<Range> =
            (-4..=4).flat_map(|low| (low..=4).map(move |high| Range::new(low, high))).collect();
        for op in total.into_iter().chain(partial).chain(comparisons) {
            for (left, right) in
                ranges.iter().flat_map(|left| ranges.iter().map(move |right| (*left, *right)))
            {
                let estimate = left.apply(op, right);
                for (a, b) in (left.low..=left.high)
                    .flat_map(|a| (right.low..=right.high).map(move |b| (a, b)))
                {
                    let foreseen = op
                        .apply(a, b)
                        .map_or(estimate.may_fail, |result| estimate.range.contains(result));
                    assert!(foreseen, "{a} {op:?} {b} in {left:?}, {right:?}");
                }
            }
        }
    }
}
