//! Trains the *learners* for one goal, each a pair of neural networks, and picks the *expert*: the
//! best plan of rows, unless the best learner surely beats it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::judging::goal::Goal;
use crate::answer::options::goal_figure;
use crate::language::diagnostic::Result;
use crate::model::game::ids::ChoiceId;
use crate::model::game::plan::{Pick, Plan, RANDOM, Selection};
use crate::model::game::tree::{Label, LabelKind};
use crate::study::play::{cancelled, spread_surely};
use crate::study::search::evaluator::{Evaluator, Played, WORK_PER_CYCLE};
use crate::study::search::expert::{Environment, Lead, Learner, Player};
use crate::study::search::explorer::Explorer;
use crate::study::search::objective::{Objective, Risks, Score};
use crate::study::search::rows::hill_climb::paired_error;

/// Verdicts use this many learners, trained apart. Their spread estimates the error of learning.
const LEARNERS: usize = 2;
/// The most work in one *course*, the unit of training, in a processor's cycles at effort 1.
const TRAINING: f64 = 1.6e10;
/// A small game is learned sooner: within this many days of play for each of the networks' vectors.
const DAYS_PER_WEIGHT_VECTOR: f64 = 3_000.0;
/// The length of each round of training, in courses. The first `SURE_ROUNDS` are always taken.
const ROUNDS: [f64; 3] = [0.3, 0.7, 2.0];
const SURE_ROUNDS: usize = 2;
/// More training is worth while if the round before gained this many tolerances, times
/// `work_divisor`.
pub(super) const WORTH_MORE: f64 = 0.5;
/// The learning rate of a later round, and of one under a restriction, against the first round's.
const LATER_RATE_SCALE: f32 = 0.8;
const RESTRICTED_RATE_SCALE: f32 = 0.5;
/// With several goals, or with no verdicts to give, each learner gets this many times less work.
const HURRIED_DIVISOR: f64 = 3.0;
/// A game that needs under half of `TRAINING` has time to refit its rows up to this often.
const SMALL_GAME_REFITS: usize = 4;
/// The work of scoring one player on the search's dice. A first look takes `FEWER` times less.
const SCORING: f64 = 4e8;
const FEWER: u64 = 8;
/// A learner is stuck if it is behind by both this share of the `stakes` and so many tolerances.
const STUCK_SHARE: f64 = 0.05;
const STUCK_TOLERANCES: f64 = 10.0;
/// A player that breaks the limits by less than this may only have learned them badly.
pub(super) const CLEAR_VIOLATION: f64 = 0.3;
/// The standard errors by which a player must lead to be taken as the better.
const SIGNIFICANT: f64 = 2.0;

/// A player, with how it did on the search's dice.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Contender {
    pub player: Player,
    /// None if the rules fail under it, or if `loss` was inferred and not measured.
    pub played: Option<Arc<Played>>,
    pub loss: f64,
    /// 0 if it keeps to the limits and conditions.
    pub violation: f64,
}

impl Contender {
    /// How much more it loses than `other`, which played the same runs, and the standard error. One
    /// that has no `played` counts as infinitely far behind.
    pub fn behind(&self, other: &Contender) -> (f64, f64) {
        match (&self.played, &other.played) {
            (Some(own), Some(theirs)) => {
                (self.loss - other.loss, paired_error(&own.losses, &theirs.losses))
            }
            _ => (if self.played.is_none() { f64::INFINITY } else { f64::NEG_INFINITY }, 0.0),
        }
    }

    /// Whether it breaks the limits less, or as much and with a significantly lower loss.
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

/// One learner's play with no restriction, scored on [`Expertise::few_runs`] and on all.
pub(super) struct UnrestrictedPlay {
    pub on_few: Contender,
    pub on_all: Contender,
}

/// All that was learned for one goal: the learners, and the expert.
pub struct Expertise {
    pub goal: Goal,
    /// The smallest difference in loss that matters.
    pub tolerance: f64,
    pub(super) objective: Objective,
    /// The objective's limits, with no allowance for noise.
    limits: Risks,
    pub(super) environment: Environment,
    /// The plan whose picks the learners are told: the user's or one found, the best when chosen.
    pub(super) adviser: Plan,
    pub(super) learners: Vec<Learner>,
    /// How each of `learners` plays.
    pub(super) unrestricted: Vec<UnrestrictedPlay>,
    pub(super) expert: Contender,
    /// How random play did, unless the rules fail under it.
    random: Option<Score>,
    /// How many times less work it gets than a lone goal's expert.
    pub(super) work_divisor: f64,
    /// The usual standard deviation between learners of what a ban loses. None until bans are
    /// played.
    pub(super) usual_sd: Option<f64>,
    /// The days of play in one course. `learn` lengthens it for a game that was slow to learn.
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
        let played = environment.play(evaluator, &player, runs, &self.objective.weights);
        let of = |Played { score, .. }: &Played| {
            (self.objective.loss(score), score.unmet + score.risks.violation(self.limits))
        };
        let (loss, violation) = played.as_ref().map_or((f64::INFINITY, f64::INFINITY), of);
        Contender { player, played: played.map(Arc::new), loss, violation }
    }

    pub(super) fn few_runs(&self) -> u64 {
        (self.runs / FEWER).max(512)
    }

    /// Trains the learners unrestricted, round by round, and makes the best of them the expert.
    fn learn(&mut self, evaluator: &Evaluator) -> Result<()> {
        let (tries, mut gain, mut trained) = (self.learners.len(), 0.0, 0.0);
        for (round, share) in ROUNDS.into_iter().enumerate() {
            if round >= SURE_ROUNDS
                && (tries == 1 || gain <= WORTH_MORE * self.work_divisor * self.tolerance)
            {
                break;
            }
            self.announce(evaluator, "Training an expert");
            self.expect(evaluator, tries as f64 * share);
            let (rate_scale, days) =
                (if round == 0 { 1.0 } else { LATER_RATE_SCALE }, share * self.days);
            self.learners = spread_surely(std::mem::take(&mut self.learners), |mut learner| {
                learner.train(&self.environment, evaluator, &self.objective, days, rate_scale);
                learner
            });
            let before = std::mem::take(&mut self.unrestricted);
            self.score_learners(evaluator);
            let pairs = before.iter().zip(&self.unrestricted);
            let gains = pairs.map(|(before, now)| before.on_all.behind(&now.on_all).0);
            gain = gains.filter(|gain| gain.is_finite()).sum::<f64>() / tries as f64;
            trained += share;
            let best = Contender::best(self.unrestricted.iter().map(|it| &it.on_all))
                .ok_or_else(cancelled)?;
            self.set_expert(evaluator, best.clone());
        }
        self.replace_stuck_learners(evaluator);
        // A game that took longer to learn takes longer under a restriction too.
        self.days *= f64::sqrt(trained);
        Ok(())
    }

    /// A stuck learner shows nothing of the error of learning, so a copy of a sound one replaces
    /// it. The copy takes the stuck one's dice, so that it goes on to differ from the original.
    fn replace_stuck_learners(&mut self, evaluator: &Evaluator) {
        let far =
            (STUCK_SHARE * self.stakes().unwrap_or(0.0)).max(STUCK_TOLERANCES * self.tolerance);
        let is_stuck = |UnrestrictedPlay { on_all, .. }: &UnrestrictedPlay| {
            on_all.violation > self.expert.violation + CLEAR_VIOLATION
                || on_all.loss > self.expert.loss + far
        };
        let stuck: Vec<bool> = self.unrestricted.iter().map(is_stuck).collect();
        let Some(sound) = stuck.iter().position(|is_stuck| !is_stuck) else { return };
        for place in (0..stuck.len()).filter(|&place| stuck[place]) {
            self.learners[place] = self.learners[sound].on_dice_of(&self.learners[place]);
        }
        if stuck.contains(&true) {
            self.score_learners(evaluator);
        }
    }

    fn score_learners(&mut self, evaluator: &Evaluator) {
        let play = |learner: &Learner| {
            let [on_few, on_all] = [self.few_runs(), self.runs]
                .map(|runs| self.score(evaluator, learner.player(), runs));
            UnrestrictedPlay { on_few, on_all }
        };
        self.unrestricted = self.learners.iter().map(play).collect();
    }

    /// Makes a player the expert, and sets the tolerance by it.
    fn set_expert(&mut self, evaluator: &Evaluator, expert: Contender) {
        self.expert = expert;
        self.tolerance = Goal::tolerance(&evaluator.scenario, self.expert.loss, self.stakes());
    }

    /// What the expert gains over random play. None if luck could explain it.
    pub(super) fn stakes(&self) -> Option<f64> {
        let random = self.random.as_ref()?;
        let luck = 2.0 * SIGNIFICANT * self.objective.sd_bound(random) / (self.runs as f64).sqrt();
        Some(self.objective.loss(random) - self.expert.loss).filter(|&stakes| stakes > luck)
    }

    /// Trains a restricted learner for `share` of a whole course.
    pub(super) fn train(&self, evaluator: &Evaluator, learner: &mut Learner, share: f64) {
        let days = share * self.days;
        learner.train(&self.environment, evaluator, &self.objective, days, RESTRICTED_RATE_SCALE);
    }

    /// Tells the progress bar that this many whole courses of training are to come.
    pub(super) fn expect(&self, evaluator: &Evaluator, courses: f64) {
        let cycles = courses * self.days * Learner::day_cost(&self.environment);
        evaluator.expect_work(cycles * WORK_PER_CYCLE);
    }

    /// A plan that `player` plays. One who only follows the adviser gets the adviser's own rows.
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

    /// Tells the progress bar of a new stage, and of the best result so far.
    pub(super) fn announce(&self, evaluator: &Evaluator, stage: &str) {
        let best = goal_figure(&evaluator.scenario.game, self.goal, self.expert.loss);
        evaluator.progress.stage(&format!("{stage}. Best so far: {best}"));
    }
}

impl Explorer<'_> {
    /// Trains learners for each goal, and searches for rows again with their help.
    pub fn train(&mut self, goals: &[Goal]) -> Result<Vec<Expertise>> {
        let is_hurried = goals.len() > 1 || !self.evaluator.question.has_verdicts;
        let work_divisor = if is_hurried { HURRIED_DIVISOR } else { 1.0 };
        goals.iter().map(|&goal| self.train_for(goal, work_divisor)).collect()
    }

    /// Trains learners for one goal, fits rows to the best of them, and keeps the better as the
    /// expert.
    fn train_for(&mut self, goal: Goal, work_divisor: f64) -> Result<Expertise> {
        let (adviser, advised_loss) = self.best_plan(goal)?;
        let (evaluator, objective) = (&self.evaluator, self.objective(goal));
        let environment = Environment::new(evaluator, &objective, &adviser)?;
        let (pace, effort) = (environment.pace, evaluator.question.effort);
        let affordable = TRAINING / Learner::day_cost(&environment);
        let enough = DAYS_PER_WEIGHT_VECTOR * environment.weight_vectors() as f64;
        let runs = (SCORING * (effort / work_divisor).sqrt() / (pace.days_per_game * pace.day_cost))
            as u64;
        let runs =
            runs.clamp(1_024, (32_768.0 * effort.sqrt()) as u64 + 1_024).next_multiple_of(128);
        let learner = |place: usize| {
            let key = evaluator.key.with_name("expert").with(place as u64);
            Learner::new(&environment, &evaluator.menu, key, place == 0)
        };
        let learners: Vec<Learner> =
            (0..if evaluator.question.has_verdicts { LEARNERS } else { 1 }).map(learner).collect();
        let follower = learners[0].player().led_by(Lead::Adviser(0, None));
        let mut expertise = Expertise {
            goal,
            tolerance: 0.0,
            random: evaluator.score_plan(&self.random_plan(), runs)?,
            expert: Contender {
                player: follower,
                played: None,
                loss: advised_loss,
                violation: f64::INFINITY,
            },
            days: (effort * (affordable / work_divisor).min(enough))
                .max(256.0 * pace.days_per_game),
            limits: self.limits(),
            unrestricted: Vec::new(),
            usual_sd: None,
            objective,
            environment,
            adviser,
            learners,
            work_divisor,
            runs,
        };
        expertise.learn(evaluator)?;
        let teacher = expertise.expert.clone();
        for _ in 0..if 2.0 * enough < affordable { SMALL_GAME_REFITS } else { 1 } {
            let fitted = self.refit(goal, &expertise.environment, &teacher.player)?;
            if expertise.objective.loss(&fitted.score) <= teacher.loss + expertise.tolerance / 2.0 {
                break;
            }
        }
        let (refitted, evaluator) = (self.best_plan(goal)?.0, &self.evaluator);
        let advised = expertise.environment.advised_by(evaluator, vec![refitted.rows.clone()])?;
        let follower = teacher.player.led_by(Lead::Adviser(0, None));
        let by_rows = expertise.score_in(evaluator, &advised, follower, runs);
        // People can read rows, so they are the expert unless one that learned surely does better.
        if !teacher.surely_beats(&by_rows) {
            (expertise.environment, expertise.adviser) = (advised, refitted);
            expertise.score_learners(evaluator);
            expertise.set_expert(evaluator, by_rows);
        }
        Ok(expertise)
    }

    /// The best plan, of those found and the scenario's own fair ones, with its loss.
    pub(super) fn best_plan(&mut self, goal: Goal) -> Result<(Plan, f64)> {
        let (found, objective) = (self.simplified_best(goal)?, self.objective(goal));
        let rank = |score| (objective.violation(score), objective.loss(score));
        let better = self.user_plans.iter().filter(|(_, score)| rank(score) < rank(&found.score));
        match better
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
        let at = plan.name.at.clone();
        let label = Arc::new(Label { text: RANDOM.into(), kind: LabelKind::PlanRow, at });
        for ChoiceId(choice) in std::mem::take(&mut plan.rows.open) {
            let options = self.evaluator.menu.0[choice].iter().map(|offer| offer.option);
            let selection = Selection::Random(options.collect());
            plan.rows.by_choice[choice] =
                vec![Pick { who: None, condition: None, selection, label: label.clone() }];
        }
        plan
    }
}
