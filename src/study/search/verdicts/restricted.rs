//! Restricted play: each of a goal's learners goes on learning under a restriction.
//!
//! What one learner loses is measured against its own free play, so that its blind spots cancel. The
//! learners began apart, so the spread of their losses shows the error of learning.

use super::expertise::{Contender, Expertise, WORTH_MORE};
use crate::language::diagnostic::Result;
use crate::study::play::{cancelled, each};
use crate::study::search::evaluator::Evaluator;
use crate::study::search::expert::{Lead, Learner, Player, knob};
use crate::study::search::menu::Restriction;

/// As shares of a whole course: the training where a verdict may turn on it, and for a loss that is
/// only reported.
const FULL: f32 = 0.2;
const BRIEF: f32 = 0.04;
/// With more restrictions than this, they share the work of so many.
const MOST_AT_FULL_SHARE: f64 = 64.0;
/// A first look, and the score of a loss that is only reported, take this many times fewer runs.
const FEWER: u64 = 8;
/// In tolerances: a loss that needs no training to be negligible, and one too large to be in doubt.
const NEGLIGIBLE: f64 = 0.33;
const BEYOND_DOUBT: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Training {
    /// The restriction changed no game.
    Needless,
    /// It cost next to nothing as the learner stood.
    Skipped,
    Brief,
    Full,
}

/// One learner under one restriction.
struct Attempt {
    contender: Contender,
    training: Training,
    /// Kept only if it surely beat the free play that it came from.
    learner: Option<Learner>,
}

pub struct Restricted {
    pub restriction: Restriction,
    /// The best of all who keep to it.
    pub best: Contender,
    /// What each learner lost against its own free play.
    pub losses: Vec<f64>,
    /// How far the free play that `best` came from was behind the expert.
    pub lag: f64,
    /// The most that any learner had.
    pub training: Training,
}

impl Expertise {
    /// A restricted learner may find what the free ones missed. It then becomes the expert and, if
    /// the gain matters, all is tried again from there.
    pub(super) fn play_restricted(
        &mut self,
        evaluator: &Evaluator,
        restrictions: &[Restriction],
    ) -> Result<Vec<Restricted>> {
        let before = self.expert.clone();
        let (all, improved) = self.try_all(evaluator, restrictions)?;
        if improved.is_empty() || self.expert.behind(&before).0 > -self.tolerance / 2.0 {
            return Ok(all);
        }
        self.expect(evaluator, improved.len() as f64 * f64::from(FULL));
        for (place, learner) in each(improved, |(place, learner)| {
            let mut free = learner.under(None);
            self.train(evaluator, &mut free, FULL.into());
            Ok((place, free))
        })? {
            self.learners[place] = learner;
        }
        Ok(self.try_all(evaluator, restrictions)?.0)
    }

    /// Also gives, with its place, the best of each learner's attempts that beat its free play.
    fn try_all(
        &mut self,
        evaluator: &Evaluator,
        restrictions: &[Restriction],
    ) -> Result<(Vec<Restricted>, Vec<(usize, Learner)>)> {
        let (few, tries) = (self.few_runs(), self.learners.len());
        let thrift = (MOST_AT_FULL_SHARE / restrictions.len() as f64).min(1.0);
        let at_both = |player: &Player| {
            [few, self.runs].map(|runs| self.score(evaluator, player.clone(), runs))
        };
        let frees: Vec<[Contender; 2]> =
            self.learners.iter().map(|it| at_both(&it.player())).collect();
        // With no restriction, the same further training is the control for the rest.
        let all = [None].into_iter().chain(restrictions.iter().copied().map(Some));
        let tasks: Vec<_> =
            all.flat_map(|restriction| (0..tries).map(move |place| (restriction, place))).collect();
        let looks = each(tasks, |(restriction, place)| {
            let look = self.score(evaluator, self.learners[place].player().under(restriction), few);
            Ok((place, self.training_for(&look, &frees[place][0]), look))
        })?;
        let share = |training| match training {
            Training::Needless | Training::Skipped => 0.0,
            Training::Brief => thrift * f64::from(knob("BRIEF", BRIEF)),
            Training::Full => thrift * f64::from(knob("FULL", FULL)),
        };
        self.expect(evaluator, looks.iter().map(|(_, training, _)| share(*training)).sum());
        let attempts = each(looks, |(place, mut training, look)| {
            let (mut learner, [free_on_few, free]) = (
                self.learners[place].under(look.player.restrictions.first().copied()),
                &frees[place],
            );
            if training == Training::Needless {
                return Ok(Attempt {
                    contender: Contender { player: look.player, ..free.clone() },
                    training,
                    learner: None,
                });
            }
            if training == Training::Brief {
                self.train(evaluator, &mut learner, share(training));
                let contender = self.score(evaluator, learner.player(), few);
                if contender.behind(free_on_few).0 > BEYOND_DOUBT * self.tolerance
                    || contender.violation > 0.5
                {
                    return Ok(Attempt { contender, training, learner: None });
                }
                training = Training::Full;
                self.expect(evaluator, share(training));
            }
            let contender = match training {
                Training::Full => self.train_fully(evaluator, &mut learner, share(training), free),
                _ => self.score(evaluator, look.player, self.runs),
            };
            Ok(Attempt {
                learner: contender.surely_beats(free).then_some(learner),
                contender,
                training,
            })
        })?;
        if evaluator.progress.is_cancelled() {
            return Err(cancelled());
        }
        let (controls, attempts) = attempts.split_at(tries);
        let frees: Vec<[Contender; 2]> = (frees.into_iter().zip(controls))
            .map(|(free, control)| {
                if control.contender.surely_beats(&free[1]) {
                    at_both(&control.contender.player)
                } else {
                    free
                }
            })
            .collect();
        let scored =
            || attempts.iter().filter(|it| it.training != Training::Brief).map(|it| &it.contender);
        let bests =
            [Contender::best(frees.iter().map(|[_, free]| free)), Contender::best(scored())];
        for best in bests.into_iter().flatten() {
            if best.surely_beats(&self.expert) {
                self.expert = best.clone();
            }
        }
        if knob("LOG", 0.0) > 0.0 {
            eprintln!(
                "controls {:?} frees {:?} expert {}",
                controls.iter().map(|it| it.contender.loss).collect::<Vec<_>>(),
                frees.iter().map(|it| it[1].loss).collect::<Vec<_>>(),
                self.expert.loss
            );
        }
        let improved = (0..tries).filter_map(|place| {
            let own = attempts
                .iter()
                .skip(place)
                .step_by(tries)
                .filter(|it| it.contender.surely_beats(&frees[place][1]));
            let own = own.filter_map(|it| Some((it.contender.loss, it.learner.as_ref()?)));
            Some((place, own.min_by(|a, b| a.0.total_cmp(&b.0))?.1.clone()))
        });
        let improved = improved.collect();
        let restricted =
            each(restrictions.iter().zip(attempts.chunks(tries)), |(&restriction, own)| {
                Ok(self.summary(evaluator, restriction, own, &frees))
            })?;
        Ok((restricted, improved))
    }

    /// Two courses, and a third if the second still gained much, as when the best play has moved far.
    fn train_fully(&self, evaluator: &Evaluator, learner: &mut Learner, share: f64, free: &Contender) -> Contender {
        let mut course = |share: f64| {
            self.train(evaluator, learner, share);
            self.score(evaluator, learner.player(), self.runs)
        };
        let first = course(0.35 * share);
        if first.violation <= free.violation && first.behind(free).0 < NEGLIGIBLE * self.tolerance {
            return first;
        }
        let second = course(0.65 * share);
        // A gain that is small beside the loss itself is not worth the time.
        let worth_more = WORTH_MORE * self.tolerance.max(second.behind(free).0 / 20.0);
        if first.behind(&second).0 <= worth_more || second.violation > 0.5 {
            return second;
        }
        self.expect(evaluator, 2.0 * share);
        course(2.0 * share)
    }

    pub(super) fn few_runs(&self) -> u64 {
        (self.runs / FEWER).max(512)
    }

    /// `look` is a learner's play under a restriction, before any training for it.
    fn training_for(&self, look: &Contender, free: &Contender) -> Training {
        let (gap, error) = look.behind(free);
        match look.player.restrictions.first() {
            None if self.usual_spread.is_none() => Training::Full,
            None => Training::Needless,
            Some(_) if (gap, error) == (0.0, 0.0) => Training::Needless,
            Some(_)
                if gap + 2.0 * error < NEGLIGIBLE * self.tolerance
                    && look.violation <= free.violation =>
            {
                Training::Skipped
            }
            Some(Restriction::Ban(_)) => Training::Full,
            Some(_) if gap < BEYOND_DOUBT * self.tolerance => Training::Full,
            Some(_) => Training::Brief,
        }
    }

    fn summary(
        &self,
        evaluator: &Evaluator,
        restriction: Restriction,
        attempts: &[Attempt],
        frees: &[[Contender; 2]],
    ) -> Restricted {
        let training = attempts.iter().map(|it| it.training).max().unwrap_or(Training::Needless);
        let loss = |(own, free): (&Attempt, &[Contender; 2])| {
            own.contender.behind(&free[usize::from(own.training != Training::Brief)]).0
        };
        let losses: Vec<f64> = attempts.iter().zip(frees).map(loss).collect();
        let lags = frees.iter().map(|[_, free]| free.behind(&self.expert).0.max(0.0));
        // All are compared as if scored on the same runs.
        let levelled = attempts.iter().zip(frees).zip(&losses).map(|((own, [_, free]), loss)| {
            match own.training {
                Training::Brief => {
                    Contender { loss: free.loss + loss, played: None, ..own.contender.clone() }
                }
                _ => own.contender.clone(),
            }
        });
        let mut contenders: Vec<(Contender, f64)> = levelled.zip(lags).collect();
        // The expert may be rows, or may itself be restricted. It can often keep to this as it is.
        let expert = &self.expert.player;
        if expert.restrictions == [restriction] {
            contenders.insert(0, (self.expert.clone(), 0.0));
        } else if training != Training::Brief
            && (!matches!(expert.lead, Lead::Own) || !expert.restrictions.is_empty())
        {
            contenders.insert(
                0,
                (self.score(evaluator, expert.under(Some(restriction)), self.runs), 0.0),
            );
        }
        let rank = |(it, _): &(Contender, f64)| (it.violation, it.loss);
        let best = contenders
            .into_iter()
            .reduce(|best, next| if rank(&next) < rank(&best) { next } else { best });
        let (best, lag) = best.expect("there is at least one learner");
        Restricted { restriction, best, losses, lag, training }
    }
}
