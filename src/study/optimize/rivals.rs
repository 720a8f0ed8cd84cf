//! Which typed plans a plan found is measured against, and why each of the others is not.
//!
//! A rival is a plan that `run` would let a designer pick. The search holds itself to tighter limits
//! than `run` does, so a rival may be one that the search would not have given.

use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judgement;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::ranking::frontier::{Criteria, Ranking};
use crate::analysis::results::Results;
use crate::answer::intents::{judged, meant};
use crate::answer::metrics::loss_in;
use crate::answer::names::{offer_named, setting_named};
use crate::answer::setbacks::reason;
use crate::answer::words::percent;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::study::search::{Explorer, Question, Unfairness};

#[derive(Debug)]
pub struct Rivals {
    pub counted: Vec<PlanId>,
    /// Those of them that break a limit of the search, each with how, as in "it finishes in…".
    pub past_limits: Vec<(PlanId, String)>,
    /// The rest, each with its reason.
    pub excluded: Vec<(PlanId, String)>,
}

impl Rivals {
    /// The first `typed` plans of `results` are the typed ones.
    pub fn of(explorer: &Explorer, question: &Question, results: &Results, typed: usize) -> Self {
        let ranking = Criteria::of(results).filter(|_| question.is_guarded()).map(|criteria| {
            Ranking::new(&criteria, criteria.points(results).into_iter().take(typed).collect())
        });
        let mut rivals =
            Rivals { counted: Vec::new(), past_limits: Vec::new(), excluded: Vec::new() };
        for plan in results.plans().take(typed) {
            let past_limit =
                explorer.broken_limit(results, plan).map(|limit| past_limit(results, plan, limit));
            let too_risky = match &ranking {
                Some(ranking) => (!ranking.statuses[plan].is_comparable())
                    .then(|| reason(results, ranking, plan)),
                None => past_limit.clone(),
            };
            let missed =
                question.judge(results, plan).into_iter().find(|it| it.verdict == Verdict::Fails);
            let unfair = explorer.unfairness(plan).map(|why| unfair(results, &why));
            match unfair.or(too_risky).or_else(|| Some(misses(results, missed?))) {
                Some(why) => rivals.excluded.push((plan, why)),
                None => {
                    rivals.counted.push(plan);
                    rivals.past_limits.extend(past_limit.map(|how| (plan, how)));
                }
            }
        }
        rivals
    }

    /// Those that the search itself could have given.
    pub fn sound(&self) -> impl Iterator<Item = PlanId> {
        self.counted
            .iter()
            .copied()
            .filter(|plan| self.past_limits.iter().all(|(own, _)| own != plan))
    }
}

pub fn least_loss(results: &Results, goal: Goal, plans: &[PlanId]) -> Option<PlanId> {
    plans.iter().copied().min_by(|&a, &b| goal.loss(results, a).total_cmp(&goal.loss(results, b)))
}

fn unfair(results: &Results, why: &Unfairness) -> String {
    match why {
        Unfairness::ChangesRule(path) => format!(
            "it changes the rules, by setting {}",
            setting_named(&results.scenario.game, path)
        ),
        Unfairness::MakesOtherChoices => {
            "it differs from the first plan in a choice that is not the players' to make".into()
        }
        Unfairness::TakesBanned(offer) => {
            format!("it takes {}, which is banned", offer_named(&results.scenario.game, *offer))
        }
        Unfairness::SeesHidden(what) => format!("it looks at {what}, which players cannot see"),
    }
}

fn past_limit(results: &Results, plan: PlanId, (column, bound): (ColumnId, f64)) -> String {
    let (own, bound) = (percent(results.mean(plan, column)), percent(bound));
    match loss_in(&results.scenario.game, column) {
        Some(loss) => {
            format!(
                "it loses {} in {own} of its runs, where a plan found may do so in only {bound}",
                loss.of_whom()
            )
        }
        _ => format!("it finishes in {own} of its runs, where a plan found must finish in {bound}"),
    }
}

fn misses(results: &Results, want: Judgement) -> String {
    let wanted = meant(results, &want);
    format!("it is not so that {wanted} ({})", judged(results, &[want])[0].figures)
}
