//! Restricted play: each of a goal's learners goes on learning under a restriction.
//!
//! What one learner loses is measured against its own unrestricted play, so that its blind spots
//! cancel. The learners began apart, so how much their losses differ shows the error of learning.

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
/// The whole courses that one learner shares among the restrictions. Beyond it, each is cut short.
const MOST_COURSES: f64 = 2.0;
/// In tolerances: a loss that needs no training to be negligible, and one too large to be in doubt.
const NEGLIGIBLE: f64 = 0.5;
pub const BEYOND_DOUBT: f64 = 6.0;
/// A player that breaks the limits by this much is past mending.
const HOPELESS: f64 = 0.5;

/// How much the learners train for a restriction. The first two mean not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Training {
    /// The restriction changed the expert's loss in none of the runs tried.
    NoEffect,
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
    /// Its loss is only reported, so a rough figure will do.
    Report,
}

#[derive(Deserialize, Serialize)]
pub struct Restricted {
    pub restriction: Restriction,
    /// The best of all who keep to it.
    pub best: Contender,
    /// What each learner lost against its own unrestricted play. Empty if none was trained.
    pub losses: Vec<f64>,
    /// How much of what `best` loses may come from being a weaker player than the expert anyway.
    pub lag: f64,
    pub training: Training,
}

impl Restricted {
    /// What `best` loses against `expert`, beyond the least that the restriction cost any learner.
    fn loss_beyond_learners(&self, expert: &Contender) -> f64 {
        let least = self.losses.iter().copied().fold(f64::INFINITY, f64::min);
        (self.best.loss - expert.loss - least.max(0.0)).max(0.0)
    }
}

impl Expertise {
    /// Finds the best player under each restriction, training the learners where that is called
    /// for. One may find what the unrestricted ones missed, and then it becomes the expert.
    pub(super) fn play_restricted(
        &mut self,
        evaluator: &Evaluator,
        asked: &[(Restriction, Concern)],
    ) -> Result<Vec<Restricted>> {
        let mut all = self.play_untrained(evaluator, asked)?;
        let share_of = |training| match training {
            Training::NoEffect | Training::Skipped => 0.0,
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
            let (mut learner, base) =
                (self.learners[place].under(restriction), &self.unrestricted[place]);
            if training == Training::Brief {
                self.train(evaluator, &mut learner, budget_share * BRIEF);
                let brief = self.score(evaluator, learner.player(), self.few_runs());
                let gap = brief.behind(&base.on_few).0;
                if concern == Concern::Report
                    || gap > BEYOND_DOUBT * self.tolerance
                    || brief.violation > HOPELESS
                {
                    // It is ranked as if it had been scored on all the runs.
                    let estimate = base.on_all.loss + gap;
                    return Ok((Contender { loss: estimate, played: None, ..brief }, gap));
                }
                self.expect(evaluator, budget_share * FULL);
            }
            let full = self.train_fully(evaluator, &mut learner, budget_share * FULL, &base.on_all);
            let gap = full.behind(&base.on_all).0;
            Ok((full, gap))
        })?;
        if evaluator.progress.is_cancelled() {
            return Err(cancelled());
        }
        let leader =
            Contender::best(attempts.iter().map(|(it, _)| it).filter(|it| it.played.is_some()));
        let leader = leader.filter(|leader| leader.surely_beats(&self.expert)).cloned();
        let expert = leader.as_ref().unwrap_or(&self.expert);
        for ((own, _), attempts) in trained.iter_mut().zip(attempts.chunks(tries)) {
            own.losses = attempts.iter().map(|(_, gap)| *gap).collect();
            if attempts.iter().any(|(it, _)| it.played.is_some()) {
                own.training = Training::Full;
            }
            // `best` is still the untrained expert. What it loses beyond the learners may be lag.
            own.lag = own.loss_beyond_learners(expert);
            for ((attempt, _), base) in attempts.iter().zip(&self.unrestricted) {
                if (attempt.violation, attempt.loss) < (own.best.violation, own.best.loss) {
                    (own.best, own.lag) = (attempt.clone(), base.on_all.behind(expert).0.max(0.0));
                }
            }
        }
        if let Some(leader) = leader {
            self.expert = leader;
            self.reconsider(evaluator, &mut all, 0.0)?;
        }
        Ok(all)
    }

    /// Updates `all` for a new expert, which may keep to a restriction at almost no cost.
    /// `newly_behind` is its lead over the expert that their lags were measured against.
    pub(super) fn reconsider(
        &self,
        evaluator: &Evaluator,
        all: &mut [Restricted],
        newly_behind: f64,
    ) -> Result<()> {
        let asked: Vec<_> = all.iter().map(|it| (it.restriction, Concern::Report)).collect();
        for (own, untrained) in all.iter_mut().zip(self.play_untrained(evaluator, &asked)?) {
            if untrained.training <= Training::Skipped {
                *own = untrained;
            } else if own.training <= Training::Skipped {
                // `best` is the old expert, so all that it loses may be its lag behind the new one.
                own.lag = (own.best.loss - self.expert.loss).max(0.0);
                own.training = own.training.max(Training::Skipped);
            } else if (untrained.best.violation, untrained.best.loss)
                < (own.best.violation, own.best.loss)
            {
                own.best = untrained.best;
                own.lag = own.loss_beyond_learners(&self.expert);
            } else {
                // The new expert's lead is no cost of the restriction.
                own.lag += newly_behind;
            }
        }
        Ok(())
    }

    /// How the expert does under each restriction as it is, and how much training each calls for.
    fn play_untrained(
        &self,
        evaluator: &Evaluator,
        asked: &[(Restriction, Concern)],
    ) -> Result<Vec<Restricted>> {
        let base = self.score(evaluator, self.expert.player.clone(), self.few_runs());
        spread(asked, |&(restriction, concern)| {
            let untrained =
                self.score(evaluator, self.expert.player.under(restriction), self.few_runs());
            let (gap, error) = untrained.behind(&base);
            // An option may matter only to a limit or a want, and leave the loss as it is.
            let is_as_safe = untrained.violation <= base.violation;
            let training = match concern {
                _ if is_as_safe && (gap, error) == (0.0, 0.0) => Training::NoEffect,
                _ if is_as_safe && gap + 1.5 * error < NEGLIGIBLE * self.tolerance => {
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

    /// Trains for up to three rounds, and returns the better play of the last two. It stops after
    /// one if the loss against `base` is negligible or hopeless, and takes a third if the second
    /// gained much.
    fn train_fully(
        &self,
        evaluator: &Evaluator,
        learner: &mut Learner,
        share: f64,
        base: &Contender,
    ) -> Contender {
        let mut round = |share: f64| {
            self.train(evaluator, learner, share);
            self.score(evaluator, learner.player(), self.runs)
        };
        let first = round(0.35 * share);
        let is_negligible = first.violation <= base.violation
            && first.behind(base).0 < NEGLIGIBLE * self.tolerance / 2.0;
        if is_negligible
            || (first.violation > HOPELESS && first.behind(base).0 > BEYOND_DOUBT * self.tolerance)
        {
            return first;
        }
        let mut all = vec![round(0.65 * share), first];
        // A gain that is small beside the loss itself is not worth the time.
        let worth_more =
            WORTH_MORE * self.work_divisor * self.tolerance.max(all[0].behind(base).0 / 20.0);
        if all[1].behind(&all[0]).0 > worth_more && all[0].violation <= HOPELESS {
            self.expect(evaluator, 2.0 * share);
            all.push(round(2.0 * share));
        }
        Contender::best(&all).unwrap_or(&all[0]).clone()
    }
}
