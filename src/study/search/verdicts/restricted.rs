//! Restricted play: each of a goal's learners goes on learning under a restriction.
//!
//! What one learner loses is measured against its own free play, so that its blind spots cancel. The
//! learners began apart, so the spread of their losses shows the error of learning.

use serde::{Deserialize, Serialize};

use super::expertise::{Contender, Expertise, WORTH_MORE};
use crate::language::diagnostic::Result;
use crate::study::play::{cancelled, spread};
use crate::study::search::evaluator::Evaluator;
use crate::study::search::expert::Learner;
use crate::study::search::menu::Restriction;

/// As shares of a whole course: the training where a verdict may turn on it, and for a loss that is
/// only reported.
const FULL: f64 = 0.2;
const BRIEF: f64 = 0.04;
/// Restrictions share their work once it comes to more than this many whole courses a learner.
const MOST_COURSES: f64 = 2.0;
/// In tolerances: a loss that needs no training to be negligible, and one too large to be in doubt.
const NEGLIGIBLE: f64 = 0.5;
pub const BEYOND_DOUBT: f64 = 6.0;
/// A player that breaks the limits by this much is past mending.
const HOPELESS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Training {
    /// The restriction changed none of the expert's results.
    Needless,
    /// It cost the expert next to nothing.
    Skipped,
    Brief,
    Full,
}

/// Why a restriction is played.
#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    /// Its size is wanted as well as can be known.
    Size,
    /// A verdict turns on whether it is over the tolerance.
    Verdict,
    Report,
}

#[derive(Deserialize, Serialize)]
pub struct Restricted {
    pub restriction: Restriction,
    /// The best of all who keep to it.
    pub best: Contender,
    /// What each learner lost against its own free play. Empty if none was trained.
    pub losses: Vec<f64>,
    /// How much of the loss of `best` may come from being behind the expert to begin with.
    pub lag: f64,
    pub training: Training,
}

impl Expertise {
    /// A restricted learner may find what the free ones missed, and then it becomes the expert.
    pub(super) fn play_restricted(
        &mut self,
        evaluator: &Evaluator,
        asked: &[(Restriction, Concern)],
    ) -> Result<Vec<Restricted>> {
        let mut all = self.play_untrained(evaluator, asked)?;
        let share_of = |training| match training {
            Training::Needless | Training::Skipped => 0.0,
            Training::Brief => BRIEF,
            Training::Full => FULL,
        };
        let courses: f64 = all.iter().map(|it| share_of(it.training)).sum();
        let (budget_share, tries) = ((MOST_COURSES / courses).min(1.0), self.learners.len());
        self.expect(evaluator, budget_share * courses * tries as f64);
        let concerns = all.iter_mut().zip(asked.iter().map(|&(_, concern)| concern));
        let mut trained: Vec<_> =
            concerns.filter(|(it, _)| it.training >= Training::Brief).collect();
        let tasks = trained.iter().flat_map(|(own, concern)| {
            (0..tries).map(move |place| (own.restriction, own.training, *concern, place))
        });
        let attempts = spread(tasks, |(restriction, training, concern, place)| {
            let (mut learner, free) =
                (self.learners[place].under(restriction), &self.free_plays[place]);
            if training == Training::Brief {
                self.train(evaluator, &mut learner, budget_share * BRIEF);
                let brief = self.score(evaluator, learner.player(), self.few_runs());
                let loss = brief.behind(&free.on_few).0;
                if concern == Concern::Report
                    || loss > BEYOND_DOUBT * self.tolerance
                    || brief.violation > HOPELESS
                {
                    // It is ranked as if it had been scored on all the runs.
                    let estimate = free.on_all.loss + loss;
                    return Ok((Contender { loss: estimate, played: None, ..brief }, loss));
                }
                self.expect(evaluator, budget_share * FULL);
            }
            let full = self.train_fully(evaluator, &mut learner, budget_share * FULL, &free.on_all);
            let loss = full.behind(&free.on_all).0;
            Ok((full, loss))
        })?;
        if evaluator.progress.is_cancelled() {
            return Err(cancelled());
        }
        let leader =
            Contender::best(attempts.iter().map(|(it, _)| it).filter(|it| it.played.is_some()));
        let leader = leader.filter(|leader| leader.surely_beats(&self.expert)).cloned();
        let expert = leader.as_ref().unwrap_or(&self.expert);
        for ((own, _), attempts) in trained.iter_mut().zip(attempts.chunks(tries)) {
            own.losses = attempts.iter().map(|(_, loss)| *loss).collect();
            if attempts.iter().any(|(it, _)| it.played.is_some()) {
                own.training = Training::Full;
            }
            // An expert that was never trained for it may lose more than the learners show it must.
            let least = own.losses.iter().copied().fold(f64::INFINITY, f64::min);
            own.lag = (own.best.loss - expert.loss - least.max(0.0)).max(0.0);
            for ((attempt, _), free) in attempts.iter().zip(&self.free_plays) {
                if (attempt.violation, attempt.loss) < (own.best.violation, own.best.loss) {
                    (own.best, own.lag) = (attempt.clone(), free.on_all.behind(expert).0.max(0.0));
                }
            }
        }
        if let Some(leader) = leader {
            self.expert = leader;
            self.reconsider(evaluator, &mut all)?;
        }
        Ok(all)
    }

    /// A new expert may keep to a restriction as it is, and better than anyone did before.
    pub(super) fn reconsider(&self, evaluator: &Evaluator, all: &mut [Restricted]) -> Result<()> {
        let asked: Vec<_> = all.iter().map(|it| (it.restriction, Concern::Report)).collect();
        for (own, untrained) in all.iter_mut().zip(self.play_untrained(evaluator, &asked)?) {
            if untrained.training <= Training::Skipped {
                *own = untrained;
            } else if own.training <= Training::Skipped {
                // The old expert did without it, so all that this costs may be what the old one missed.
                own.lag = (own.best.loss - self.expert.loss).max(0.0);
                own.training = own.training.max(Training::Skipped);
            }
        }
        Ok(())
    }

    /// How the expert does under each restriction with no training for it, and how much it needs.
    fn play_untrained(
        &self,
        evaluator: &Evaluator,
        asked: &[(Restriction, Concern)],
    ) -> Result<Vec<Restricted>> {
        let free = self.score(evaluator, self.expert.player.clone(), self.few_runs());
        spread(asked, |&(restriction, concern)| {
            let untrained =
                self.score(evaluator, self.expert.player.under(restriction), self.few_runs());
            let (gap, error) = untrained.behind(&free);
            let training = match concern {
                _ if (gap, error) == (0.0, 0.0) => Training::Needless,
                _ if gap + 1.5 * error < NEGLIGIBLE * self.tolerance
                    && untrained.violation <= free.violation =>
                {
                    Training::Skipped
                }
                Concern::Size => Training::Full,
                Concern::Verdict if gap < BEYOND_DOUBT * self.tolerance => Training::Full,
                _ => Training::Brief,
            };
            // A few runs can break a limit by luck.
            let violation = if training <= Training::Skipped {
                self.expert.violation
            } else {
                untrained.violation
            };
            let best =
                Contender { loss: self.expert.loss + gap, violation, played: None, ..untrained };
            Ok(Restricted { restriction, best, losses: Vec::new(), lag: 0.0, training })
        })
    }

    /// Two courses, and a third if the second still gained much, as when the best play has moved far.
    fn train_fully(
        &self,
        evaluator: &Evaluator,
        learner: &mut Learner,
        share: f64,
        free: &Contender,
    ) -> Contender {
        let mut course = |share: f64| {
            self.train(evaluator, learner, share);
            self.score(evaluator, learner.player(), self.runs)
        };
        let first = course(0.35 * share);
        let is_negligible = first.violation <= free.violation
            && first.behind(free).0 < NEGLIGIBLE * self.tolerance / 2.0;
        if is_negligible
            || (first.violation > HOPELESS && first.behind(free).0 > BEYOND_DOUBT * self.tolerance)
        {
            return first;
        }
        let mut both = [course(0.65 * share), first];
        // A gain that is small beside the loss itself is not worth the time.
        let worth_more =
            WORTH_MORE * self.work_divisor * self.tolerance.max(both[0].behind(free).0 / 20.0);
        if both[1].behind(&both[0]).0 > worth_more && both[0].violation <= HOPELESS {
            self.expect(evaluator, 2.0 * share);
            both[1] = course(2.0 * share);
        }
        Contender::best(&both).unwrap_or(&both[0]).clone()
    }
}
