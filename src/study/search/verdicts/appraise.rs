//! Measures what each option is worth: what the expert loses with it banned, and with it forced.
//!
//! A loss is measured on the scenario's dice, between the best restricted player and the expert.
//! Its interval adds the error of learning to that of the dice.

use std::collections::BTreeSet;

use super::expertise::{CLEAR_VIOLATION, Expertise};
use super::restricted::{BEYOND_DOUBT, Concern, Restricted, Training};
use crate::analysis::judging::appraisal::{Appraisal, Regret, Role};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::stats::interval::{Interval, gap};
use crate::language::diagnostic::Result;

use crate::model::game::ids::{MemberId, Offer};
use crate::model::game::strategy::Members;
use crate::study::play::spread_surely;
use crate::study::search::expert::{Player, Uptake, missed_gains};
use crate::study::search::explorer::Explorer;
use crate::study::search::menu::Restriction;
use crate::study::search::regret::regrets;

/// The margin for learning is this many standard deviations of the learners' losses, plus a share
/// of the loss, larger after brief training. `docs/statistics.md` says how often that is enough.
const MARGIN_IN_SDS: f64 = 2.0;
const SHARE_OF_LOSS: f64 = 0.03;
const SHARE_OF_BRIEF_LOSS: f64 = 0.08;
/// An option is usable if the expert has it on this share of days, or on the larger share once
/// another is banned at no cost.
const LEAST_USE: f64 = 0.03;
const LEAST_USE_INSTEAD: f64 = 0.1;
/// The situations in which an option is played out before it is called needless.
const PLAYOUTS: f64 = 384.0;
/// In tolerances. Where the game hides something from the players, an exact optimum that beats the
/// expert by more than this is assumed to use it, and exact regrets are set aside.
const SECRET_GAIN: f64 = 5.0;

impl Explorer<'_> {
    /// Appraises each of `to_ban` by what banning it loses and, if it is in `to_force`, by what
    /// forcing it loses. A better player met on the way may become the expert.
    pub fn appraise(
        &mut self,
        expertise: &mut Expertise,
        to_ban: &[Offer],
        to_force: &[Offer],
    ) -> Result<Vec<Appraisal>> {
        if to_ban.is_empty() {
            return Ok(Vec::new());
        }
        let goal = expertise.goal;
        expertise.announce(&self.evaluator, "Banning and forcing each option");
        let bans: Vec<_> =
            to_ban.iter().map(|&offer| (Restriction::Ban(offer), Concern::Size)).collect();
        let mut played = Vec::new();
        self.play_under(expertise, &bans, &mut played)?;
        expertise.usual_sd = Some(usual_sd(&played, expertise.tolerance));
        let force = |&offer: &Offer| {
            let ban = played.iter().find(|it| it.restriction == Restriction::Ban(offer));
            let loss = ban.map(|it| it.best.loss - expertise.expert.loss);
            let may_be_needed = loss.is_none_or(|loss| loss > expertise.tolerance / 2.0);
            let concern = if may_be_needed { Concern::Verdict } else { Concern::Report };
            (self.evaluator.menu.forcing(&self.evaluator.scenario.game, offer), concern)
        };
        let forces: Vec<_> = to_force.iter().map(force).collect();
        self.play_under(expertise, &forces, &mut played)?;
        let regrets = self.exact_or_measured(expertise, &[bans, forces].concat(), &played)?;
        let (banned, forced) = regrets.split_at(to_ban.len());
        let if_forced = |offer| {
            to_force.iter().position(|it| it == offer).map_or(Regret::UNTRIED, |it| forced[it])
        };
        let forced: Vec<Regret> = to_ban.iter().map(if_forced).collect();
        let uptake = self.uptakes(expertise, vec![&expertise.expert.player])?.remove(0);
        // Where a used option can be banned at no cost, whatever takes its place is usable too.
        let is_free_to_ban = |offer: Offer| {
            let mut bans = to_ban.iter().zip(banned);
            bans.any(|(it, ban)| *it == offer && ban.amount.value <= expertise.tolerance)
        };
        let is_costless = |it: &&Restricted| {
            matches!(it.restriction, Restriction::Ban(offer) if uptake.share(offer) > 0.0 && is_free_to_ban(offer))
                && it.best.violation <= expertise.expert.violation
                && it.best.loss - expertise.expert.loss <= expertise.tolerance
        };
        let stand_ins = played.iter().filter(is_costless).map(|it| &it.best.player);
        let instead = self.uptakes(expertise, stand_ins.collect())?;
        let appraisal = |(place, &offer): (usize, &Offer)| Appraisal {
            goal,
            offer,
            scale: expertise.expert.loss.abs(),
            tolerance: expertise.tolerance,
            share: uptake.share(offer),
            banned: banned[place],
            forced: forced[place],
            as_role: None,
            is_usable: uptake.share(offer) >= LEAST_USE
                || instead.iter().any(|other| other.share(offer) >= LEAST_USE_INSTEAD)
                || (forced[place].is_tried()
                    && !forced[place].is_out_of_bounds
                    && forced[place].amount.value <= expertise.tolerance),
            uncounted: None,
        };
        let mut all: Vec<Appraisal> = to_ban.iter().enumerate().map(appraisal).collect();

        // A needed option is no real choice if the same members can always take it at no cost.
        let may_be_fixed = |it: &&mut Appraisal| {
            self.evaluator.members_apart(it.offer.choice).next().is_some()
                && it.forced.is_tried()
                && it.is_needed() == Verdict::Holds
                && it.role() != Role::Dominant
        };
        let mut maybe_fixed: Vec<&mut Appraisal> = all.iter_mut().filter(may_be_fixed).collect();
        let assign = |it: &&mut Appraisal| (assignment(&uptake, it.offer), Concern::Verdict);
        let assignments: Vec<_> = maybe_fixed.iter().map(assign).collect();
        expertise.announce(&self.evaluator, "Trying each option as a fixed role");
        // The verdicts so far describe this expert, so it is put back if a better one is found.
        let (expert, mut played) = (expertise.expert.clone(), Vec::new());
        self.play_under(expertise, &assignments, &mut played)?;
        expertise.expert = expert;
        let as_roles = self.exact_or_measured(expertise, &assignments, &played)?;
        maybe_fixed.iter_mut().zip(as_roles).for_each(|(it, regret)| it.as_role = Some(regret));

        expertise.announce(&self.evaluator, "Playing out the options that seem needless");
        if self.exact_regret(expertise, None).is_none() {
            self.look_for_missed_gains(expertise, &mut all);
        }
        let rows = self.simplified_best(goal)?.strategy;
        self.mark_uncounted(goal, &rows, &mut all)?;
        Ok(all)
    }

    /// Adds to `played` each restriction that is not there yet, unless its loss is known exactly.
    fn play_under(
        &self,
        expertise: &mut Expertise,
        asked: &[(Restriction, Concern)],
        played: &mut Vec<Restricted>,
    ) -> Result<()> {
        self.solve_ahead(&[expertise.goal], &Vec::from_iter(asked.iter().map(|(it, _)| *it)));
        let is_wanted = |&(restriction, concern): &(Restriction, Concern)| {
            // A costless ban is played even so, to see what takes the option's place.
            let is_costless_ban = |loss| loss <= expertise.tolerance && concern == Concern::Size;
            self.exact_regret(expertise, Some(restriction)).is_none_or(is_costless_ban)
                && played.iter().all(|it| it.restriction != restriction)
        };
        let wanted: Vec<_> = asked.iter().copied().filter(is_wanted).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let before = expertise.expert.loss;
        let more = expertise.play_restricted(&self.evaluator, &wanted)?;
        if expertise.expert.loss != before {
            let lead = (before - expertise.expert.loss).max(0.0);
            expertise.reconsider(&self.evaluator, played, lead)?;
        }
        played.extend(more);
        Ok(())
    }

    /// The regret of each of `asked`: exact where that is known, and otherwise measured from
    /// `played`.
    fn exact_or_measured(
        &self,
        expertise: &Expertise,
        asked: &[(Restriction, Concern)],
        played: &[Restricted],
    ) -> Result<Vec<Regret>> {
        let measured = self.measure_regrets(expertise, played)?;
        let regret = |&(restriction, _): &(Restriction, Concern)| {
            let place = played.iter().position(|it| it.restriction == restriction);
            let exact = self.exact_regret(expertise, Some(restriction)).map(Regret::exactly);
            exact.or(place.map(|place| measured[place])).unwrap_or(Regret::UNTRIED)
        };
        Ok(asked.iter().map(regret).collect())
    }

    /// What a restriction adds to the exact optimum's loss. None without `--exact`, with a
    /// `--want`, or where optimal play breaks the limits or seems to use what is hidden.
    fn exact_regret(&self, expertise: &Expertise, restriction: Option<Restriction>) -> Option<f64> {
        let solve =
            |restriction| self.solved(expertise.goal, restriction).filter(|it| it.is_within_bounds);
        let optimum = solve(None)?.loss;
        let is_fair = !self.evaluator.has_secrets
            || expertise.expert.loss - optimum <= SECRET_GAIN * expertise.tolerance;
        Some(gap(solve(restriction)?.loss, optimum)).filter(|_| is_fair)
    }

    /// The regret of each of `all`, from playing its best player and the expert on the scenario's
    /// dice.
    fn measure_regrets(&self, expertise: &Expertise, all: &[Restricted]) -> Result<Vec<Regret>> {
        let (evaluator, most_runs) = (&self.evaluator, self.evaluator.scenario.runs);
        let mut on_dice = vec![Interval::exactly(0.0); all.len()];
        let play = |on_dice: &mut [Interval], places: Vec<usize>, runs: u64| -> Result<()> {
            let players = places.iter().map(|&place| expertise.plan_for(&all[place].best.player));
            let pairs: Vec<_> = (1..=places.len()).map(|own| (expertise.goal, [own, 0])).collect();
            let plans = [expertise.plan()].into_iter().chain(players).collect();
            let runs = runs.min(most_runs);
            let measured = regrets(&evaluator.scenario, plans, &pairs, runs, evaluator.progress)?;
            for (place, interval) in places.into_iter().zip(measured) {
                on_dice[place] = interval;
            }
            Ok(())
        };
        let uptake = self.uptakes(expertise, vec![&expertise.expert.player])?.remove(0);
        let runs_for = |own: &Restricted| first_runs(expertise, &uptake, own);
        for runs in BTreeSet::from_iter(all.iter().filter_map(runs_for)) {
            let places = (0..all.len()).filter(|&place| runs_for(&all[place]) == Some(runs));
            play(&mut on_dice, places.collect(), runs)?;
        }
        // Play that has still not differed at all is taken to be the same play.
        for (own, measured) in all.iter().zip(&mut on_dice) {
            if own.training == Training::NoEffect && measured.value == 0.0 {
                *measured = Interval::exactly(0.0);
            }
        }
        let usual_sd = expertise.usual_sd.unwrap_or(0.0);
        let regret = |place: usize, on_dice: &[Interval]| {
            self.add_learning_margins(expertise, &all[place], on_dice[place], usual_sd)
        };
        // Where luck is what leaves a verdict open, more of the scenario's runs are played.
        let more = most_runs.min((8 * expertise.runs).max(most_runs / 8));
        let is_open = |&place: &usize| {
            more > 2 * expertise.runs
                && regret(place, &on_dice).is_open_by_luck(expertise.tolerance)
        };
        let open = (0..all.len()).filter(is_open).collect();
        play(&mut on_dice, open, more)?;
        let mut regrets: Vec<Regret> =
            (0..all.len()).map(|place| regret(place, &on_dice)).collect();
        allow_for_overlooked_options(expertise, all, &on_dice, &mut regrets);
        Ok(regrets)
    }

    /// Makes a regret of `on_dice`, which allows only for luck, by widening it for errors of
    /// learning.
    fn add_learning_margins(
        &self,
        expertise: &Expertise,
        own: &Restricted,
        on_dice: Interval,
        usual_sd: f64,
    ) -> Regret {
        let value = on_dice.value.max(0.0);
        let share =
            if own.training == Training::Brief { SHARE_OF_BRIEF_LOSS } else { SHARE_OF_LOSS };
        let margin = |own_sd: f64| {
            let pooled_sd = root_sum_square(own_sd, usual_sd) / 2_f64.sqrt();
            // If the learners' losses do not differ at all, learning is taken to add no error.
            MARGIN_IN_SDS * pooled_sd + if pooled_sd > 0.0 { share * value } else { 0.0 }
        };
        let own_sd = sd_of(&own.losses);
        let has_decisions =
            self.evaluator.menu.leaves_decisions(own.restriction, &self.evaluator.scenario.game);
        // With nothing left to decide, no better learner could have lost less.
        let learning_below = if has_decisions { margin(own_sd) + own.lag } else { 0.0 };
        // The loss is the best learner's, so another that did badly must not widen it much upwards.
        let margin_above = margin(own_sd.min((2.0 * usual_sd).max(expertise.tolerance)));
        // A restriction that cost the expert almost nothing was not trained for, so its upper
        // margin is capped. For a ban, `look_for_missed_gains` may raise it later.
        let is_untrained = own.training <= Training::Skipped;
        let learning_above =
            if is_untrained { margin_above.min(expertise.tolerance / 3.0) } else { margin_above };
        let [luck_below, luck_above] = [on_dice.value - on_dice.low, on_dice.high - on_dice.value];
        let mut amount = Interval {
            value,
            low: (value - root_sum_square(luck_below, learning_below)).max(0.0),
            high: (on_dice.value + root_sum_square(luck_above, learning_above))
                .max(value + learning_above),
        };
        let excess = own.best.violation - expertise.expert.violation;
        // Breaking the limits can save any amount. If the expert does, the regret is unknown. If
        // only the restricted player does, what it would lose within them has no upper bound.
        if expertise.expert.violation > 0.0 {
            amount = Interval { value, low: 0.0, high: f64::INFINITY };
        } else if excess > 0.0 {
            amount.high = f64::INFINITY;
        }
        let is_out_of_bounds = expertise.expert.violation == 0.0
            && (excess > CLEAR_VIOLATION || (excess > 0.0 && !has_decisions));
        Regret { amount, luck: on_dice.margin(), is_out_of_bounds, pays_somewhere: false }
    }

    fn uptakes(&self, expertise: &Expertise, players: Vec<&Player>) -> Result<Vec<Uptake>> {
        let (seed, games) = (self.evaluator.scenario.seed, expertise.few_runs() as usize);
        expertise.environment.uptakes(&players, seed, games)
    }

    /// Plays out each option that seems needless where the expert passes it over. If it pays there,
    /// its ban may cost more than it showed, so the upper bound is raised.
    fn look_for_missed_gains(&self, expertise: &Expertise, all: &mut [Appraisal]) {
        let Expertise { environment, learners, expert, .. } = expertise;
        let needless: Vec<&mut Appraisal> =
            all.iter_mut().filter(|it| it.is_needed() == Verdict::Fails).collect();
        // Beyond 32 options, they share the playouts that 32 would get.
        let budget_share =
            (32.0 / needless.len() as f64).min(1.0) * self.evaluator.question.effort.sqrt();
        let count = (PLAYOUTS * budget_share).max(48.0) as usize;
        let seed = self.evaluator.key.with_name("playouts").0;
        let visits = environment.visits(&expert.player, seed, 32 * count);
        let offers = Vec::from_iter(needless.iter().map(|it| it.offer));
        let gain = |offer| {
            missed_gains(environment, (&learners[0], &expert.player), &visits, offer, count)
        };
        for (appraisal, gain) in needless.into_iter().zip(spread_surely(offers, gain)) {
            // A sample finds only the plainest of the situations, so as much again is allowed for.
            appraisal.banned.amount.high += 2.0 * gain;
            appraisal.banned.pays_somewhere = gain > 0.0;
        }
    }
}

/// How many of the scenario's runs a restriction is first measured on. None if its regret stays 0:
/// the rules fail under it, or it leaves the expert's play as it is.
fn first_runs(expertise: &Expertise, uptake: &Uptake, own: &Restricted) -> Option<u64> {
    let changes_picks = match own.restriction {
        Restriction::Ban(offer) => uptake.share(offer) >= LEAST_USE,
        Restriction::Force(offer) => (LEAST_USE..1.0 - LEAST_USE).contains(&uptake.share(offer)),
        Restriction::Assign(..) => false,
    };
    match own.training {
        _ if !own.best.violation.is_finite() => None,
        // Other picks that seemed to cost nothing may open the way to a rare disaster.
        Training::NoEffect | Training::Skipped if changes_picks => Some(8 * expertise.runs),
        Training::NoEffect => None,
        Training::Skipped | Training::Brief => Some(2 * expertise.few_runs()),
        Training::Full => Some(2 * expertise.runs),
    }
}

/// If a ban surely *gains* on the scenario's dice, the expert overlooked some other option of that
/// choice. Banning any of those could then cost a better player as much.
fn allow_for_overlooked_options(
    expertise: &Expertise,
    all: &[Restricted],
    on_dice: &[Interval],
    regrets: &mut [Regret],
) {
    for (own, measured) in all.iter().zip(on_dice) {
        let Restriction::Ban(mistake) = own.restriction else { continue };
        let gains = measured.high < 0.0 && -measured.value > expertise.tolerance;
        if !gains || own.best.violation > expertise.expert.violation {
            continue;
        }
        for (other, Regret { amount, .. }) in all.iter().zip(&mut *regrets) {
            if matches!(other.restriction, Restriction::Ban(it) if it.choice == mistake.choice && it != mistake)
            {
                amount.high = amount.high.max(-measured.low);
            }
        }
    }
}

/// Forces an option on the members who take it most, as many of them as have it on a usual day, and
/// bans it for the rest. Each group has at least one member.
fn assignment(uptake: &Uptake, offer: Offer) -> Restriction {
    let mut shares: Vec<(usize, f64)> = uptake.by_member(offer).enumerate().collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let takers = (shares.iter().map(|(_, share)| share).sum::<f64>().round() as usize)
        .clamp(1, shares.len() - 1);
    let members = shares[..takers].iter().map(|&(member, _)| MemberId(member));
    Restriction::Assign(offer, Members::of(members))
}

/// `f64::hypot` may round differently from one platform to another.
fn root_sum_square(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}

/// The standard deviation of the learners' losses, leaving out any under which the rules failed.
fn sd_of(losses: &[f64]) -> f64 {
    let finite: Vec<f64> = losses.iter().copied().filter(|loss| loss.is_finite()).collect();
    let mean = finite.iter().sum::<f64>() / finite.len() as f64;
    let squares: f64 = finite.iter().map(|loss| (loss - mean) * (loss - mean)).sum();
    (squares / (finite.len().max(2) - 1) as f64).sqrt()
}

/// The median of the learners' standard deviation over the fully trained bans. Those that lose too
/// much to be in doubt are left out, if enough remain. Every margin draws on this, since two
/// learners can agree by chance.
fn usual_sd(bans: &[Restricted], tolerance: f64) -> f64 {
    const ENOUGH: usize = 3;
    let trained = || bans.iter().filter(|it| it.training == Training::Full);
    let mut near: Vec<&Restricted> =
        trained().filter(|it| it.losses[0] < BEYOND_DOUBT * tolerance).collect();
    if near.len() < ENOUGH {
        near = trained().collect();
    }
    let mut sds: Vec<f64> = near.iter().map(|it| sd_of(&it.losses)).collect();
    sds.sort_by(f64::total_cmp);
    sds.get(sds.len() / 2).copied().unwrap_or(0.0)
}
