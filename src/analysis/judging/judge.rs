//! Decides whether each of a designer's intents holds, fails, or needs more runs.

use std::cell::OnceCell;

use super::appraisal::{Appraisal, Doubt};
use super::verdict::Verdict;
use crate::analysis::ranking::bootstrap::{Bootstrap, Rankings};
use crate::analysis::ranking::frontier::{Criteria, Ranking, Status};
use crate::analysis::results::margin::{self, Margin};
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::{Confidence, Interval, gap};
use crate::language::arithmetic::Comparison;
use crate::language::limits;
use crate::model::game::ids::{Offer, PlanId};
use crate::model::game::intent::{Arithmetic, Claim, Figure, Measure, Rung, Statistic};
use crate::model::scenario::Intent;

#[derive(Clone, Debug)]
pub enum Evidence {
    Measure(Measure, Interval),
    Status(PlanId, Status),
    Best {
        worth: f64,
        plans: Vec<PlanId>,
    },
    /// One option, at each worth.
    Roles(Vec<Appraisal>),
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub text: String,
    /// None for a part of one.
    pub intent: Option<Intent>,
    pub verdict: Verdict,
    pub evidence: Vec<Evidence>,
    /// For an unclear one: how many runs to try, if more are likely to help.
    pub runs_needed: Option<u64>,
    /// It turns on a percentile that may lie just where one result gives way to the next.
    pub is_on_a_step: bool,
    /// It rests on what never happened, or on an extreme, so more runs could overturn it.
    pub covers_only_runs_played: bool,
    /// How far it is from holding, as a share of the figures compared.
    pub shortfall: f64,
}

impl Judgement {
    fn bare(verdict: Verdict, shortfall: f64) -> Self {
        Judgement {
            text: String::new(),
            intent: None,
            verdict,
            evidence: Vec::new(),
            runs_needed: None,
            is_on_a_step: false,
            covers_only_runs_played: false,
            shortfall,
        }
    }
}

/// The most by which a verdict asks for the runs to be multiplied. A gap that is lost in the
/// noise says nothing of how many it needs.
const MOST_TIMES: f64 = 100.0;

/// What a search found, for the intents that take one.
#[derive(Clone, Default)]
pub struct Findings {
    pub appraisals: Vec<Appraisal>,
    /// For each goal: the typed plans, and then a plan for each rung.
    pub ladders: Vec<Results>,
}

pub struct Judge<'a> {
    results: &'a Results,
    appraisals: &'a [Appraisal],
    ladders: &'a [Results],
    confidence: Confidence,
    is_wary: bool,
    bootstrap: OnceCell<Option<(Bootstrap, Rankings)>>,
}

impl<'a> Judge<'a> {
    /// Intervals are widened for the number of `looks` that may be taken at growing runs.
    pub fn new(results: &'a Results, looks: usize) -> Self {
        Judge {
            results,
            appraisals: &[],
            ladders: &[],
            confidence: Confidence::new(results.runs(), looks),
            is_wary: false,
            bootstrap: OnceCell::new(),
        }
    }

    pub fn with_findings(self, findings: &'a Findings) -> Self {
        Judge { appraisals: &findings.appraisals, ladders: &findings.ladders, ..self }
    }

    /// For a look that is not the last: allows for rare results that have not come up yet.
    pub fn wary(self, is_wary: bool) -> Self {
        Judge { is_wary, ..self }
    }

    fn bootstrap(&self) -> Option<&(Bootstrap, Rankings)> {
        let resample = |criteria| {
            let bootstrap = Bootstrap::new(self.results, criteria);
            let rankings = bootstrap.rankings(self.confidence, 1.0);
            (bootstrap, rankings)
        };
        self.bootstrap.get_or_init(|| Criteria::of(self.results).map(resample)).as_ref()
    }

    pub fn into_rankings(self) -> Option<Rankings> {
        self.bootstrap();
        self.bootstrap.into_inner().flatten().map(|(_, rankings)| rankings)
    }

    pub fn judge(&self, intent: &Intent) -> Judgement {
        Judgement {
            text: intent.at.text().to_owned(),
            intent: Some(intent.clone()),
            ..self.claim(&intent.claim)
        }
    }

    /// Whether the runs played bear out a claim that takes no search, with no allowance for luck.
    pub fn seems_true(&self, claim: &Claim) -> bool {
        let ranking = || self.bootstrap().map(|(_, rankings)| &rankings.seen);
        match *claim {
            Claim::Both(ref a, ref b) => self.seems_true(a) && self.seems_true(b),
            Claim::Either(ref a, ref b) => self.seems_true(a) || self.seems_true(b),
            Claim::Not(ref inner) => !self.seems_true(inner),
            Claim::Compare(ref left, how, ref right) => how.holds(self.gap(left, right).value, 0.0),
            Claim::Frontier { plan } => ranking().is_some_and(|it| it.frontier.contains(&plan)),
            Claim::Best { plan, worth } => ranking().is_some_and(|it| it.is_best(plan, worth)),
            Claim::Needed(_) | Claim::Dominant(_) | Claim::RealChoice(_) => false,
        }
    }

    fn claim(&self, claim: &Claim) -> Judgement {
        match claim {
            Claim::Both(a, b) | Claim::Either(a, b) => {
                let (mut a, b) = (self.claim(a), self.claim(b));
                let needed = [&a, &b]
                    .into_iter()
                    .filter(|part| part.verdict == Verdict::Unclear)
                    .map(|part| part.runs_needed.unwrap_or(u64::MAX))
                    .max();
                (a.verdict, a.shortfall) = match claim {
                    Claim::Both(..) => (a.verdict.min(b.verdict), a.shortfall + b.shortfall),
                    _ => (a.verdict.max(b.verdict), a.shortfall.min(b.shortfall)),
                };
                a.runs_needed =
                    needed.filter(|&runs| a.verdict == Verdict::Unclear && runs < u64::MAX);
                a.covers_only_runs_played |= b.covers_only_runs_played;
                a.is_on_a_step |= b.is_on_a_step;
                a.evidence.extend(b.evidence);
                a
            }
            Claim::Not(inner) => match self.claim(inner) {
                inner if inner.verdict == Verdict::Unclear => inner,
                inner => Judgement {
                    verdict: inner.verdict.opposite(),
                    shortfall: f64::from(inner.verdict == Verdict::Holds),
                    ..inner
                },
            },
            Claim::Compare(..) if claim.names_a_rung() => self.of_rungs(claim),
            Claim::Compare(left, comparison, right) => self.comparison(left, *comparison, right),
            &Claim::Needed(offer) => self.of_option(offer, |all| {
                let nearest = all.iter().map(|it| it.relative(it.banned)).fold(0.0, f64::max);
                (all.iter().map(|it| it.if_judged(it.is_needed())).max(), 1.0 - nearest)
            }),
            &Claim::Dominant(offer) => self.of_option(offer, |all| {
                let furthest = all.iter().map(|it| it.relative(it.forced)).fold(0.0, f64::max);
                (all.iter().map(|it| it.if_judged(it.is_dominant())).min(), furthest)
            }),
            &Claim::RealChoice(offer) => self.of_option(offer, |all| {
                let least_loss = |it: &Appraisal| {
                    [it.banned, it.forced]
                        .into_iter()
                        .chain(it.as_role)
                        .map(|loss| it.relative(loss))
                        .fold(1.0, f64::min)
                };
                (
                    all.iter().map(|it| it.if_judged(it.is_real_choice())).max(),
                    1.0 - all.iter().map(least_loss).fold(0.0, f64::max),
                )
            }),
            &Claim::Frontier { plan } => {
                self.of_ranking(plan, None, |ranking| ranking.statuses[plan] == Status::Frontier)
            }
            &Claim::Best { plan, worth } => {
                self.of_ranking(plan, Some(worth), |ranking| ranking.is_best(plan, worth))
            }
        }
    }

    /// A comparison with a search's players must hold at every worth. The worst is the one shown.
    fn of_rungs(&self, claim: &Claim) -> Judgement {
        let typed = self.results.plan_count();
        let of_ladder = |ladder| Judge::new(ladder, 1).claim(&claim.with_rungs_after(typed));
        let worst = self.ladders.iter().map(of_ladder).min_by_key(|judgement| judgement.verdict);
        let mut judgement = worst.unwrap_or(Judgement::bare(Verdict::Unclear, 1.0));
        for evidence in &mut judgement.evidence {
            if let Evidence::Measure(Measure { plan, .. }, _) = evidence {
                *plan = plan.0.checked_sub(typed).map_or(*plan, |rung| Rung::ALL[rung].id());
            }
        }
        // The players take only a share of the runs.
        Judgement { runs_needed: judgement.runs_needed.and(self.more_runs(16.0)), ..judgement }
    }

    /// `question` gives the verdict, and how far it is from holding.
    fn of_option(
        &self,
        offer: Offer,
        question: fn(&[Appraisal]) -> (Option<Verdict>, f64),
    ) -> Judgement {
        let own: Vec<Appraisal> =
            self.appraisals.iter().copied().filter(|it| it.offer == offer).collect();
        let (verdict, shortfall) = question(&own);
        let verdict = verdict.unwrap_or(Verdict::Unclear);
        let is_by_luck = own.iter().any(|it| it.doubt() == Some(Doubt::Luck));
        Judgement {
            evidence: vec![Evidence::Roles(own)],
            runs_needed: self.more_runs(16.0).filter(|_| verdict == Verdict::Unclear && is_by_luck),
            ..Judgement::bare(verdict, if verdict == Verdict::Holds { 0.0 } else { shortfall })
        }
    }

    fn of_ranking(
        &self,
        plan: PlanId,
        worth: Option<f64>,
        question: impl Fn(&Ranking) -> bool + Copy,
    ) -> Judgement {
        let Some((bootstrap, rankings)) = self.bootstrap() else {
            return Judgement::bare(Verdict::Unclear, 1.0);
        };
        let seen = &rankings.seen;
        let mut judgement = Judgement::bare(
            Verdict::settled(question(seen)),
            if question(seen) { 0.0 } else { ranking_shortfall(seen, plan, worth) },
        );
        judgement.evidence.push(Evidence::Status(plan, seen.statuses[plan]));
        let best = |worth| Evidence::Best { worth, plans: rankings.contenders(worth) };
        judgement.evidence.extend(worth.map(best));
        if !rankings.agree_on(question) {
            judgement.verdict = Verdict::Unclear;
            let times = (1..4)
                .map(|power| 4_f64.powi(power))
                .find(|&times| bootstrap.rankings(self.confidence, times).agree_on(question));
            judgement.runs_needed = self.more_runs(times.unwrap_or(MOST_TIMES).min(MOST_TIMES));
        }
        judgement
    }

    /// Rounded up to one figure, since it is itself an estimate.
    fn more_runs(&self, times: f64) -> Option<u64> {
        let runs = (self.results.runs()? as f64 * times.max(2.0)).max(100.0);
        let step = 10_f64.powf(runs.log10().floor());
        Some((runs / step).ceil() * step)
            .filter(|&runs| runs <= limits::RUNS as f64)
            .map(|runs| runs as u64)
    }

    fn measure(&self, measure: Measure) -> Interval {
        let distribution = self.results.of(cell(measure));
        match measure.statistic {
            Statistic::Mean => {
                distribution.mean_interval(self.confidence, self.results.is_chance(measure.column))
            }
            Statistic::Sd => distribution.sd_interval(self.confidence),
            Statistic::Min => Interval::exactly(distribution.min),
            Statistic::Max => Interval::exactly(distribution.max),
            Statistic::Percentile(share) => {
                distribution.percentile_interval(self.confidence, share)
            }
        }
    }

    /// How far one figure is above another.
    pub fn gap(&self, left: &Figure, right: &Figure) -> Interval {
        let (_, [a, b], Margin { below, above, .. }) = self.sides(left, right);
        let value = gap(a.value, b.value);
        Interval { value, low: value - below, high: value + above }
    }

    /// The measures that two figures read, the figures, and the margin of their difference.
    fn sides(
        &self,
        left: &Figure,
        right: &Figure,
    ) -> (Vec<(Measure, Interval)>, [Linearised; 2], Margin) {
        let mut measures: Vec<(Measure, Interval)> = Vec::new();
        for measure in [left.measures(), right.measures()].concat() {
            if measures.iter().all(|(known, _)| *known != measure) {
                measures.push((measure, self.measure(measure)));
            }
        }
        let (a, b) = (Linearised::of(left, &measures), Linearised::of(right, &measures));
        let slopes: Vec<f64> = a.slopes.iter().zip(&b.slopes).map(|(a, b)| a - b).collect();
        let margin = self.margin(&measures, &slopes);
        (measures, [a, b], margin)
    }

    fn comparison(&self, left: &Figure, comparison: Comparison, right: &Figure) -> Judgement {
        let (measures, [a, b], margin) = self.sides(left, right);
        let gap = gap(a.value, b.value);
        let (Margin { below, above, .. }, truth) = (margin, comparison.holds(gap, 0.0));
        let (low, high) = (gap - below, gap + above);
        let is_clear = [low, high, 0_f64.max(low).min(high)]
            .iter()
            .all(|&end| comparison.holds(end, 0.0) == truth);
        // If every run gave exactly the threshold, more runs could show no more. But never seeing a
        // rare event shows neither that it cannot happen, nor which plan has more of it.
        let counts_nothing = |(measure, seen): &(Measure, Interval)| {
            seen.value == 0.0 || self.results.is_chance(measure.column)
        };
        let compares_absences = measures.len() > 1 && measures.iter().any(counts_nothing);
        let is_on_the_line = gap == 0.0
            && margin.never_varied
            && (below + above).is_finite()
            && (!margin.is_rare || (truth && !compares_absences));
        let is_sound = a.is_sound && b.is_sound && !gap.is_nan();
        let is_settled = is_sound && (is_clear || is_on_the_line);
        let has = |wanted: fn(Statistic) -> bool| {
            measures.iter().any(|(measure, _)| wanted(measure.statistic))
        };
        let is_on_a_step = !is_settled
            && (below + above).is_finite()
            && has(|it| matches!(it, Statistic::Percentile(_)));
        // One result that never came up could move a mean or a spread any distance.
        let is_unshaken = !is_clear || below + above == 0.0;
        let is_provisional = has(|it| matches!(it, Statistic::Min | Statistic::Max))
            || (is_unshaken && has(|it| it == Statistic::Sd))
            || (is_unshaken && !margin.is_certain && has(|it| it == Statistic::Mean));
        let times = 2.0 * (if gap > 0.0 { below } else { above } / gap).powi(2);
        let needs_runs = !is_settled && is_sound && !is_on_a_step;
        let miss = gap.abs() / a.value.abs().max(b.value.abs());
        // `clamp` keeps a NaN, which `min` then replaces.
        let miss = miss.clamp(f64::MIN_POSITIVE, 2.0).min(2.0);
        Judgement {
            text: String::new(),
            intent: None,
            verdict: if is_settled { Verdict::settled(truth) } else { Verdict::Unclear },
            runs_needed: self.more_runs(times.min(MOST_TIMES)).filter(|_| needs_runs),
            is_on_a_step,
            covers_only_runs_played: self.results.runs().is_some() && is_provisional,
            shortfall: if truth { 0.0 } else { miss },
            evidence: measures.iter().map(|&(of, seen)| Evidence::Measure(of, seen)).collect(),
        }
    }

    /// Means share their covariance. Anything else adds its whole interval, to be safe.
    fn margin(&self, measures: &[(Measure, Interval)], slopes: &[f64]) -> Margin {
        let weighted =
            measures.iter().zip(slopes.iter().copied()).filter(|(_, slope)| *slope != 0.0);
        let (means, others): (Vec<_>, Vec<_>) =
            weighted.partition(|((measure, _), _)| measure.statistic == Statistic::Mean);
        let means: Vec<(Cell, f64)> =
            means.into_iter().map(|((measure, _), slope)| (cell(*measure), slope)).collect();
        let mut margin = margin::of_means(self.results, self.confidence, &means, self.is_wary);
        for ((_, seen), slope) in others {
            let [down, up] = margin::signed([seen.value - seen.low, seen.high - seen.value], slope);
            (margin.below, margin.above) = (margin.below + down, margin.above + up);
            margin.never_varied &= down + up == 0.0;
        }
        margin
    }
}

fn cell(measure: Measure) -> Cell {
    Cell { plan: measure.plan, column: measure.column }
}

/// The share by which a plan's cost would have to fall for it to be a best buy.
fn ranking_shortfall(ranking: &Ranking, plan: PlanId, worth: Option<f64>) -> f64 {
    let (points, own) = (&ranking.points, ranking.points[plan]);
    let loss_at = |worth: f64| {
        ranking.best(worth).map_or(0.0, |best| {
            (points[best].benefit - own.benefit) * worth - (points[best].cost - own.cost)
        })
    };
    let prices = ranking.prices().into_iter();
    let loss = worth
        .map_or_else(|| prices.chain([0.0]).map(loss_at).fold(f64::INFINITY, f64::min), loss_at);
    if ranking.statuses[plan].is_comparable() { loss / (loss + own.cost.abs() + 1.0) } else { 1.0 }
}

/// A figure's value, with its derivative by each measure, for the delta method.
struct Linearised {
    value: f64,
    slopes: Vec<f64>,
    /// False if it divides by something that could be 0.
    is_sound: bool,
}

impl Linearised {
    fn of(figure: &Figure, measures: &[(Measure, Interval)]) -> Self {
        let slopes = |own: Option<&Measure>| {
            measures.iter().map(|(measure, _)| f64::from(Some(measure) == own)).collect()
        };
        let (a, op, b) = match figure {
            Figure::Number(value) => {
                return Linearised { value: *value, slopes: slopes(None), is_sound: true };
            }
            Figure::Measure(own) => {
                let found = measures.iter().find(|(measure, _)| measure == own);
                let value = found.map_or(0.0, |(_, interval)| interval.value);
                return Linearised { value, slopes: slopes(Some(own)), is_sound: true };
            }
            Figure::Combine(a, op, b) => {
                (Linearised::of(a, measures), *op, Linearised::of(b, measures))
            }
        };
        let (value, by_a, by_b) = match op {
            Arithmetic::Add => (gap(a.value, -b.value), 1.0, 1.0),
            Arithmetic::Subtract => (gap(a.value, b.value), 1.0, -1.0),
            Arithmetic::Multiply => (a.value * b.value, b.value, a.value),
            Arithmetic::Divide => (a.value / b.value, 1.0 / b.value, -a.value / b.value.powi(2)),
        };
        let used = b.slopes.iter().zip(measures).filter(|(slope, _)| **slope != 0.0);
        let margin_of_b: f64 = used.map(|(slope, (_, seen))| slope.abs() * seen.margin()).sum();
        let is_safe = op != Arithmetic::Divide || b.value.abs() > margin_of_b;
        let slopes = a.slopes.iter().zip(&b.slopes).map(|(a, b)| a * by_a + b * by_b).collect();
        Linearised { value, slopes, is_sound: a.is_sound && b.is_sound && is_safe }
    }
}
