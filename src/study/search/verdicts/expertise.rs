//! Trains the experts for one goal, and keeps the best player of all that were met.

use std::sync::Arc;

use crate::analysis::judging::goal::Goal;
use crate::answer::options::goal_figure;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ChoiceId;
use crate::model::game::plan::{Pick, Plan, RANDOM, Selection};
use crate::model::game::tree::{Label, LabelKind};
use crate::study::play::{cancelled, each};
use crate::study::search::evaluator::{Evaluator, Played, WORK_PER_CYCLE};
use crate::study::search::expert::{Environment, Lead, Learner, Player, knob};
use crate::study::search::explorer::Explorer;
use crate::study::search::objective::{Objective, Risks};
use crate::study::search::rows::hill_climb::paired_error;

/// Verdicts compare this many experts that learned apart, to see the error of learning.
const TRIES: usize = 2;
/// The work of one expert's training, in a processor's cycles: a few seconds' worth.
const TRAINING: f32 = 1.6e10;
/// A small game is learned sooner: within this many days of play for each row of weights.
const DAYS_PER_WEIGHT: f32 = 3_000.0;
/// The length of each course of training, as a share of that. After the first `SURE_COURSES`, one is
/// taken only if the last gained more than `WORTH_MORE` tolerances.
const COURSES: [f64; 3] = [0.3, 0.7, 2.0];
const SURE_COURSES: usize = 2;
pub(super) const WORTH_MORE: f64 = 0.5;
const SMALL_GAME_REFITS: usize = 4;
/// The work of scoring one player on the search's dice.
const SCORING: f64 = 4e8;
/// The standard errors by which a player must lead to be taken as the better.
const SIGNIFICANT: f64 = 2.0;

/// A player, with how it did on the search's dice.
#[derive(Clone)]
pub(super) struct Contender {
    pub player: Player,
    /// None if the rules fail under it.
    pub played: Option<Arc<Played>>,
    pub loss: f64,
    /// 0 if it keeps to the limits and conditions.
    pub violation: f64,
}

impl Contender {
    /// How much more it loses than `other`, which played the same runs, and the standard error.
    pub fn behind(&self, other: &Contender) -> (f64, f64) {
        match (&self.played, &other.played) {
            (Some(own), Some(theirs)) => {
                (self.loss - other.loss, paired_error(&own.losses, &theirs.losses))
            }
            _ => (if self.played.is_none() { f64::INFINITY } else { f64::NEG_INFINITY }, 0.0),
        }
    }

    pub fn surely_beats(&self, other: &Contender) -> bool {
        let (gap, error) = self.behind(other);
        self.violation < other.violation
            || (self.violation == other.violation && gap < -SIGNIFICANT * error)
    }

    /// The one that keeps to the limits best, and then loses least. The first wins a tie.
    pub fn best<'a>(all: impl IntoIterator<Item = &'a Contender>) -> Option<&'a Contender> {
        all.into_iter()
            .min_by(|a, b| a.violation.total_cmp(&b.violation).then(a.loss.total_cmp(&b.loss)))
    }
}

pub struct Expertise {
    pub goal: Goal,
    /// The smallest loss that matters.
    pub tolerance: f64,
    pub(super) objective: Objective,
    /// The objective's limits, with no allowance for noise.
    limits: Risks,
    pub(super) environment: Environment,
    /// The best plan of rows, typed or found.
    pub(super) adviser: Plan,
    /// The independent tries.
    pub(super) learners: Vec<Learner>,
    pub(super) expert: Contender,
    /// The usual spread of the learners' losses, once options have been banned.
    pub(super) usual_spread: Option<f64>,
    /// The days of play in a whole course of training.
    pub(super) days: f64,
    /// How many trajectories a player is scored on.
    pub(super) runs: u64,
}

impl Expertise {
    pub(super) fn score(&self, evaluator: &Evaluator, player: Player, runs: u64) -> Contender {
        self.score_in(evaluator, &self.environment, player, runs)
    }

    pub(super) fn score_in(
        &self,
        evaluator: &Evaluator,
        environment: &Environment,
        player: Player,
        runs: u64,
    ) -> Contender {
        score(evaluator, environment, (&self.objective, self.limits), player, runs)
    }

    pub(super) fn train(&self, evaluator: &Evaluator, learner: &mut Learner, share: f64) {
        learner.train(
            &self.environment,
            evaluator,
            &self.objective,
            share * self.days,
            knob("AGAIN", 0.5),
        );
    }

    /// Tells the progress bar that this many whole courses of training are to come.
    pub(super) fn expect(&self, evaluator: &Evaluator, courses: f64) {
        evaluator.expect_work(
            courses * self.days * Learner::day_cost(&self.environment) * WORK_PER_CYCLE,
        );
    }

    pub(super) fn plan_for(&self, player: &Player) -> Plan {
        match (&player.lead, &player.restrictions[..]) {
            (Lead::Adviser(0, None), []) => self.adviser.clone(),
            _ => self.environment.plan_for(player),
        }
    }

    /// A plan that the expert plays.
    pub fn plan(&self) -> Plan {
        self.plan_for(&self.expert.player)
    }

    /// How many of the scenario's runs to play an expert for, since it is far slower than rows.
    pub fn fresh_runs(&self, asked: u64) -> u64 {
        asked.min((4 * self.runs).max(asked / 16))
    }

    /// "Best so far: glory 34.3".
    pub(super) fn so_far(&self, evaluator: &Evaluator) -> String {
        format!(
            "Best so far: {}",
            goal_figure(&evaluator.scenario.game, self.goal, self.expert.loss)
        )
    }
}

fn score(
    evaluator: &Evaluator,
    environment: &Environment,
    (objective, limits): (&Objective, Risks),
    player: Player,
    runs: u64,
) -> Contender {
    let played = environment.play(evaluator, &player, runs, &objective.weights);
    let of = |played: &Played| {
        (objective.loss(&played.score), played.score.unmet + played.score.risks.violation(limits))
    };
    let (loss, violation) = played.as_ref().map_or((f64::INFINITY, f64::INFINITY), of);
    Contender { player, played: played.map(Arc::new), loss, violation }
}

impl Explorer<'_> {
    /// Trains experts for each goal, and searches for rows again with their help.
    pub fn train(&mut self, goals: &[Goal]) -> Result<Vec<Expertise>> {
        let question = &self.evaluator.question;
        let share = if goals.len() > 1 || !question.has_verdicts { 0.6 } else { 1.0 };
        goals.iter().map(|&goal| self.train_for(goal, share)).collect()
    }

    fn train_for(&mut self, goal: Goal, share: f64) -> Result<Expertise> {
        let (adviser, advised_loss) = self.best_plan(goal)?;
        let (evaluator, objective, limits) = (&self.evaluator, self.objective(goal), self.limits());
        let (game, effort) = (&evaluator.scenario.game, evaluator.question.effort);
        let environment = Environment::new(evaluator, &objective, &adviser)?;
        let (pace, day_cost) = (environment.pace, Learner::day_cost(&environment));
        let days = (f64::from(knob("TRAINING", TRAINING)) / day_cost)
            .min(f64::from(knob("PERW", DAYS_PER_WEIGHT)) * environment.size() as f64);
        let is_small = 2.0 * days * day_cost < f64::from(TRAINING);
        let days = (share * effort * days).max(256.0 * pace.days_per_game);
        let runs = (SCORING * effort.sqrt() / (pace.days_per_game * pace.day_cost)) as u64;
        let runs =
            runs.clamp(1_024, (32_768.0 * effort.sqrt()) as u64 + 1_024).next_multiple_of(128);
        let tries =
            if evaluator.question.has_verdicts { knob("TRIES", TRIES as f32) as usize } else { 1 };
        let random = evaluator.score_plan(&self.random_plan(), runs)?;
        let tolerance = |loss: f64| {
            // Stakes that luck could explain are none.
            let stakes = random.as_ref().and_then(|random| {
                let luck = 2.0 * SIGNIFICANT * objective.spread(random) / (runs as f64).sqrt();
                Some(objective.loss(random) - loss).filter(|&stakes| stakes > luck)
            });
            Goal::tolerance(&self.evaluator.scenario, loss, stakes)
        };
        let score = |environment: &Environment, evaluator: &Evaluator, player| {
            score(evaluator, environment, (&objective, limits), player, runs)
        };
        let t0 = std::time::Instant::now();
        let key = |place: usize| evaluator.key.with_name("expert").with(place as u64);
        let mut learners: Vec<Learner> = (0..tries)
            .map(|place| Learner::new(&environment, &evaluator.menu, key(place), place == 0))
            .collect();
        let (mut learned, mut gain, mut trained) = (Vec::<Contender>::new(), 0.0, 0.0);
        for (course, share) in COURSES.into_iter().enumerate() {
            let best = Contender::best(&learned).map_or(advised_loss, |best| best.loss);
            if course >= SURE_COURSES && (tries == 1 || gain <= WORTH_MORE * tolerance(best)) {
                break;
            }
            let so_far = goal_figure(game, goal, best.min(advised_loss));
            evaluator.progress.stage(&format!("Training an expert. Best so far: {so_far}"));
            evaluator.expect_work(tries as f64 * share * days * day_cost * WORK_PER_CYCLE);
            let now = each(&mut learners, |learner| {
                learner.train(
                    &environment,
                    evaluator,
                    &objective,
                    share * days,
                    if course == 0 { 1.0 } else { knob("LATER", 0.8) },
                );
                Ok(score(&environment, evaluator, learner.player()))
            })?;
            let gains = learned
                .iter()
                .zip(&now)
                .map(|(before, now)| before.behind(now).0)
                .filter(|gain| gain.is_finite());
            (gain, trained) = ((gains.sum::<f64>() / tries as f64).max(0.0), trained + share);
            learned = now;
            if knob("LOG", 0.0) > 0.0 {
                eprintln!(
                    "course {:?} gain {gain:.3}",
                    learned.iter().map(|it| it.loss as f32).collect::<Vec<_>>()
                );
            }
        }
        let (t1, days) = (t0.elapsed(), days * f64::sqrt(trained));
        if knob("LOG", 0.0) > 0.0 {
            let big: Vec<_> = learners
                .iter()
                .map(|it| {
                    environment.play(evaluator, &it.player(), knob("LOG", 0.0) as u64, &[]).map(
                        |it| {
                            (
                                objective.loss(&it.score) as f32,
                                it.score.risks.violation(limits) as f32,
                            )
                        },
                    )
                })
                .collect();
            eprintln!(
                "{goal:?} adviser {advised_loss:.3} learned {big:?} days {days:.0} size {} runs {runs} cost {day_cost:.0}/{:.0} took {t1:?} then {:?}",
                environment.size(),
                pace.day_cost,
                t0.elapsed() - t1
            );
            if knob("STOP", 0.0) > 0.0 {
                std::process::exit(0);
            }
        }
        let teacher = Contender::best(&learned).ok_or_else(cancelled)?.clone();

        let tolerance = tolerance(teacher.loss.min(advised_loss));
        // Rows that fall short are fitted again, if the game was so small as to leave the time.
        for _ in 0..if is_small { SMALL_GAME_REFITS } else { 1 } {
            let rows = self.refit(goal, &environment, &teacher.player)?;
            if objective.loss(&rows.score) <= teacher.loss + tolerance / 2.0 {
                break;
            }
        }
        let (refitted, evaluator) = (self.best_plan(goal)?.0, &self.evaluator);
        let follower = teacher.player.led_by(Lead::Adviser(0, None));
        let advised = environment.advised_by(evaluator, vec![refitted.rows.clone()])?;
        let rows = score(&advised, evaluator, follower);
        // People can read rows, so they are the expert unless one that learned surely does better.
        let (environment, adviser, expert) = match teacher.surely_beats(&rows) {
            true => (environment, adviser, teacher),
            false => (advised, refitted, rows),
        };
        Ok(Expertise {
            goal,
            tolerance,
            objective,
            limits,
            environment,
            adviser,
            learners,
            expert,
            usual_spread: None,
            days,
            runs,
        })
    }

    /// The best plan, of those found and those typed that play fair, with its loss.
    pub(super) fn best_plan(&mut self, goal: Goal) -> Result<(Plan, f64)> {
        let (found, objective) = (self.simplified_best(goal)?, self.objective(goal));
        let rank = |score| (objective.violation(score), objective.loss(score));
        let typed = self.typed.iter().filter(|(_, score)| rank(score) < rank(&found.score));
        match typed
            .min_by(|a, b| rank(&a.1).partial_cmp(&rank(&b.1)).unwrap_or(std::cmp::Ordering::Equal))
        {
            Some((plan, score)) => {
                Ok((self.evaluator.scenario.plans[*plan].clone(), objective.loss(score)))
            }
            None => Ok((self.evaluator.plan(&found.strategy)?, objective.loss(&found.score))),
        }
    }

    /// Picks evenly among the options that are on the menu and allowed.
    pub(super) fn random_plan(&self) -> Plan {
        let mut plan = self.evaluator.blind.clone();
        let label = Arc::new(Label {
            text: RANDOM.into(),
            kind: LabelKind::PlanRow,
            at: plan.name.at.clone(),
        });
        for ChoiceId(choice) in std::mem::take(&mut plan.rows.open) {
            let selection = Selection::Random(
                self.evaluator.menu.0[choice].iter().map(|offer| offer.option).collect(),
            );
            plan.rows.by_choice[choice] =
                vec![Pick { who: None, condition: None, selection, label: label.clone() }];
        }
        plan
    }
}
