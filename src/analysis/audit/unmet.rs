//! Which parts of `until` are still false for parties that do not finish, and whether they are
//! getting closer.

use indexmap::IndexMap;

use crate::model::game::ids::MemberId;
use crate::model::game::until::Requirement;

/// One condition on one day, in each trajectory that has not finished by the horizon.
pub struct ConditionSample {
    pub is_lacking: Vec<i32>,
    /// The two sides of its comparison.
    pub sides: Option<[Vec<i32>; 2]>,
}

#[derive(Clone, Debug)]
pub struct UnmetCondition {
    pub text: String,
    /// The members for whom it is often false. Empty if it is about the party.
    pub members: Vec<MemberId>,
    /// Of the unfinished trajectories.
    pub share: f64,
    pub sides: Option<Comparands>,
}

/// The averages of a comparison's sides, where it is false.
#[derive(Clone, Copy, Debug)]
pub struct Comparands {
    pub is: f64,
    pub wanted: f64,
    pub trend: GapTrend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GapTrend {
    Improving,
    Stalled,
    Worsening,
}

type Seen<'a> = (&'a Requirement, &'a [ConditionSample; 2]);

/// The commonest first. Each condition has two samples: one from an earlier day, one from the last.
pub fn unmet_conditions(
    needs: &[Requirement],
    samples: &[[ConditionSample; 2]],
) -> Vec<UnmetCondition> {
    let mut alike: IndexMap<&str, Vec<Seen>> = IndexMap::new();
    for seen in needs.iter().zip(samples) {
        alike.entry(&seen.0.text).or_default().push(seen);
    }
    let mut all: Vec<UnmetCondition> = alike.into_values().filter_map(summarise).collect();
    all.sort_by(|a, b| b.share.total_cmp(&a.share));
    let commonest = all.first().map_or(0.0, |first| first.share);
    all.retain(|condition| condition.share >= commonest / 3.0);
    all
}

fn summarise(mut seen: Vec<Seen>) -> Option<UnmetCondition> {
    let lacking = |(_, [_, last]): &Seen| last.is_lacking.iter().filter(|flag| **flag != 0).count();
    let (most, runs) = (seen.iter().map(lacking).max()?, seen[0].1[1].is_lacking.len());
    seen.retain(|own| most > 0 && 3 * lacking(own) >= most);
    let anyone =
        (0..runs).filter(|&run| seen.iter().any(|(_, [_, last])| last.is_lacking[run] != 0));
    let mut members: Vec<MemberId> = seen.iter().filter_map(|(need, _)| need.member).collect();
    members.dedup();
    Some(UnmetCondition {
        text: seen.first()?.0.text.clone(),
        members,
        share: anyone.count() as f64 / runs as f64,
        sides: comparands(&seen),
    })
}

fn comparands(seen: &[Seen]) -> Option<Comparands> {
    let (mut totals, mut count, mut gaps) = ([0.0; 2], 0.0, Vec::new());
    for (_, [earlier, last]) in seen {
        let (before, after) = (earlier.sides.as_ref()?, last.sides.as_ref()?);
        for run in 0..last.is_lacking.len() {
            let gap = |day: &ConditionSample, [a, b]: &[Vec<i32>; 2]| {
                f64::from(a[run].abs_diff(b[run])) * f64::from(day.is_lacking[run])
            };
            gaps.push((gap(earlier, before), gap(last, after)));
            if last.is_lacking[run] != 0 {
                totals = [0, 1].map(|side| totals[side] + f64::from(after[side][run]));
                count += 1.0;
            }
        }
    }
    let sum = |part: fn(&(f64, f64)) -> f64| gaps.iter().map(part).sum::<f64>();
    let (before, change) = (sum(|gap| gap.0), sum(|gap| gap.1 - gap.0));
    let runs = gaps.len() as f64;
    let luck = (sum(|gap| (gap.1 - gap.0).powi(2)) - change * change / runs).max(0.0).sqrt();
    let trend = match change.abs() > (3.0 * luck).max(0.02 * before) {
        true if change < 0.0 => GapTrend::Improving,
        true => GapTrend::Worsening,
        false => GapTrend::Stalled,
    };
    Some(Comparands { is: totals[0] / count, wanted: totals[1] / count, trend })
}
