//! Measures what each option is worth: what the expert loses with it banned, and with it forced.
//!
//! A loss is measured on the scenario's dice, between the best restricted player and the expert.
//! Its interval adds the error of learning to that of the dice.

use super::expertise::Expertise;
use super::restricted::{Restricted, Training};
use crate::analysis::judging::appraisal::{Appraisal, Regret};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::stats::interval::{Interval, gap};
use crate::language::diagnostic::Result;
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{MemberId, Offer};
use crate::model::game::strategy::Members;
use crate::study::play::each;
use crate::study::search::expert::{Uptake, knob, missed_gains};
use crate::study::search::explorer::Explorer;
use crate::study::search::menu::Restriction;
use crate::study::search::regret::regrets;

/// The margin for learning is this many times the spread of the learners' losses, and a share of the
/// loss, which is larger after brief training. `docs/statistics.md` says how often that is enough.
const SPREADS: f32 = 2.0;
const SHARE_OF_LOSS: f32 = 0.03;
const SHARE_OF_BRIEF_LOSS: f32 = 0.06;
/// A restricted player that breaks the limits by less than this may only have learned them badly.
const CLEAR_VIOLATION: f64 = 0.3;
/// An option that is had on a smaller share of days is not counted as used.
const LEAST_USE: f64 = 0.02;
/// The situations in which an option is played out before it is called needless.
const PLAYOUTS: f64 = 384.0;
/// In tolerances. An optimum this far past the expert must rest on what players cannot see.
const SECRET_GAIN: f64 = 5.0;

impl Explorer<'_> {
    pub fn appraise(
        &mut self,
        expertise: &mut Expertise,
        offers: &[Offer],
    ) -> Result<Vec<Appraisal>> {
        if offers.is_empty() {
            return Ok(Vec::new());
        }
        let (goal, game, progress) =
            (expertise.goal, self.evaluator.scenario.game.clone(), self.evaluator.progress);
        progress.stage(&format!(
            "Banning and forcing each option. {}",
            expertise.so_far(&self.evaluator)
        ));
        let menu = self.evaluator.menu.clone();
        let both = |&offer: &Offer| [Restriction::Ban(offer), menu.forcing(offer)];
        let (regrets, players) =
            self.regrets_under(expertise, &offers.iter().flat_map(both).collect::<Vec<_>>())?;
        let uptakes = self.uptakes(expertise, &players)?;
        let rows = self.simplified_best(goal)?.strategy;
        let appraisal = |(&offer, regrets): (&Offer, &[Regret])| Appraisal {
            goal,
            offer,
            scale: expertise.expert.loss.abs(),
            tolerance: expertise.tolerance,
            share: uptakes[0].share(offer),
            banned: regrets[0],
            forced: regrets[1],
            as_role: None,
            is_usable: uptakes.iter().any(|uptake| uptake.share(offer) >= LEAST_USE)
                || regrets[1].amount.high <= expertise.tolerance,
            uncounted: None,
        };
        let mut all: Vec<Appraisal> = offers.iter().zip(regrets.chunks(2)).map(appraisal).collect();

        let may_be_role = |it: &&mut Appraisal| {
            let is_own =
                game.choices[it.offer.choice.0].kind != ChoiceKind::Party && game.members.len() > 1;
            is_own && it.is_needed() == Verdict::Holds && it.is_dominant() != Verdict::Holds
        };
        let mut open: Vec<&mut Appraisal> = all.iter_mut().filter(may_be_role).collect();
        let roles: Vec<Restriction> = open.iter().map(|it| role(&uptakes[0], it.offer)).collect();
        progress.stage(&format!(
            "Trying each option as a fixed role. {}",
            expertise.so_far(&self.evaluator)
        ));
        open.iter_mut()
            .zip(self.regrets_under(expertise, &roles)?.0)
            .for_each(|(it, regret)| it.as_role = Some(regret));

        progress.stage(&format!(
            "Playing out the options that seem needless. {}",
            expertise.so_far(&self.evaluator)
        ));
        if self.exact_loss(expertise, None).is_none() {
            self.look_for_missed_gains(expertise, &mut all)?;
        }
        self.mark_uncounted(goal, &rows, &mut all)?;
        Ok(all)
    }

    /// What each restriction costs, and the restricted players who do as well as the expert.
    fn regrets_under(
        &self,
        expertise: &mut Expertise,
        restrictions: &[Restriction],
    ) -> Result<(Vec<Regret>, Vec<Restricted>)> {
        self.solve_ahead(&[expertise.goal], restrictions);
        let mut distinct: Vec<Restriction> = Vec::new();
        let exact: Vec<Option<f64>> =
            restrictions.iter().map(|&it| self.exact_loss(expertise, Some(it))).collect();
        for (restriction, exact) in restrictions.iter().zip(&exact) {
            // A free ban is played even so, to see what takes the option's place.
            let is_wanted = exact.is_none_or(|loss| {
                loss <= expertise.tolerance && matches!(restriction, Restriction::Ban(_))
            });
            distinct.extend(Some(restriction).filter(|it| is_wanted && !distinct.contains(it)));
        }
        let mut played = if distinct.is_empty() {
            Vec::new()
        } else {
            expertise.play_restricted(&self.evaluator, &distinct)?
        };
        expertise.usual_spread.get_or_insert_with(|| usual_spread(&played));
        let measured = self.measure(expertise, &played)?;
        let regret = |(restriction, exact): (&Restriction, Option<f64>)| {
            let place = || distinct.iter().position(|it| it == restriction).unwrap_or(0);
            exact.map_or_else(|| measured[place()], Regret::exactly)
        };
        let regrets = restrictions.iter().zip(exact).map(regret).collect();
        let mut are_free = measured
            .iter()
            .map(|it| !it.is_out_of_bounds && it.amount.value <= expertise.tolerance);
        played.retain(|it| are_free.next() == Some(true) && it.training != Training::Needless);
        Ok((regrets, played))
    }

    /// None without `--exact`, or where optimal play breaks the limits or looks at what is hidden.
    fn exact_loss(&self, expertise: &Expertise, restriction: Option<Restriction>) -> Option<f64> {
        let solve =
            |restriction| self.solved(expertise.goal, restriction).filter(|it| it.is_within_bounds);
        let free = solve(None)?.loss;
        let is_fair = !self.evaluator.has_secrets
            || expertise.expert.loss - free <= SECRET_GAIN * expertise.tolerance;
        Some(gap(solve(restriction)?.loss, free)).filter(|_| is_fair)
    }

    fn measure(&self, expertise: &Expertise, all: &[Restricted]) -> Result<Vec<Regret>> {
        let (evaluator, asked) = (&self.evaluator, self.evaluator.scenario.runs);
        let mut on_dice = vec![Interval::exactly(0.0); all.len()];
        let play = |on_dice: &mut [Interval], places: Vec<usize>, runs: u64| -> Result<()> {
            let players = places.iter().map(|&place| expertise.plan_for(&all[place].best.player));
            let pairs: Vec<_> = (1..=places.len()).map(|own| (expertise.goal, [own, 0])).collect();
            let plans = [expertise.plan()].into_iter().chain(players).collect();
            let measured =
                regrets(&evaluator.scenario, plans, &pairs, runs.min(asked), evaluator.progress)?;
            places
                .into_iter()
                .zip(measured)
                .for_each(|(place, interval)| on_dice[place] = interval);
            Ok(())
        };
        let differs = |it: &Restricted| {
            it.best.violation.is_finite() && it.best.behind(&expertise.expert) != (0.0, 0.0)
        };
        let (brief, rest): (Vec<usize>, _) = (0..all.len())
            .filter(|&it| differs(&all[it]))
            .partition(|&it| all[it].training == Training::Brief);
        play(&mut on_dice, brief, 2 * expertise.few_runs())?;
        play(&mut on_dice, rest, 2 * expertise.runs)?;
        let usual_spread = expertise.usual_spread.unwrap_or(0.0);
        let regret = |place: usize, on_dice: &[Interval]| {
            self.regret(expertise, &all[place], on_dice[place], usual_spread)
        };
        // Where luck is what leaves a verdict open, more of the scenario's runs are played.
        let more = asked.min((8 * expertise.runs).max(asked / 8));
        let is_open = |&place: &usize| {
            more > 2 * expertise.runs
                && regret(place, &on_dice).is_open_by_luck(expertise.tolerance)
        };
        let open = (0..all.len()).filter(is_open).collect();
        play(&mut on_dice, open, more)?;
        if knob("LOG", 0.0) > 0.0 {
            eprintln!("tolerance {} usual {usual_spread}", expertise.tolerance);
            for (place, it) in all.iter().enumerate() {
                let (Restriction::Ban(offer)
                | Restriction::Force(offer)
                | Restriction::Role(offer, _)) = it.restriction;
                eprintln!(
                    "  {} {:?} {:?} {:.3?} lag {:.3} viol {:.2} dice {:.3} ±{:.3} -> {:.3?}",
                    &format!("{:?}", it.restriction)[..3],
                    evaluator.scenario.game.offer_names(offer),
                    it.training,
                    it.losses,
                    it.lag,
                    it.best.violation,
                    on_dice[place].value,
                    on_dice[place].margin(),
                    regret(place, &on_dice).amount
                );
            }
        }
        Ok((0..all.len()).map(|place| regret(place, &on_dice)).collect())
    }

    fn regret(
        &self,
        expertise: &Expertise,
        own: &Restricted,
        on_dice: Interval,
        usual_spread: f64,
    ) -> Regret {
        let value = on_dice.value.max(0.0);
        let spread = (spread(&own.losses).powi(2) + usual_spread.powi(2)).sqrt() / 2_f64.sqrt();
        let share = if own.training == Training::Brief {
            knob("BSHARE", SHARE_OF_BRIEF_LOSS)
        } else {
            knob("SHARE", SHARE_OF_LOSS)
        };
        // Learners that agree in everything have solved the game.
        let learning = f64::from(knob("SPREADS", SPREADS)) * spread
            + if spread > 0.0 { f64::from(share) * value } else { 0.0 };
        let has_decisions =
            self.evaluator.menu.leaves_decisions(own.restriction, &self.evaluator.scenario.game);
        let below = if has_decisions { learning + own.lag } else { 0.0 };
        // What no learner takes is judged by playouts, and not by how well the rest was learned.
        let above = if own.training <= Training::Skipped {
            learning.min(expertise.tolerance / 2.0)
        } else {
            learning
        };
        let [luck_below, luck_above] = [on_dice.value - on_dice.low, on_dice.high - on_dice.value];
        let mut amount = Interval {
            value,
            low: (value - root_sum_square(luck_below, below)).max(0.0),
            high: (on_dice.value + root_sum_square(luck_above, above)).max(value + above),
        };
        let excess = own.best.violation - expertise.expert.violation;
        if expertise.expert.violation > 0.0 {
            amount = Interval { value, low: 0.0, high: f64::INFINITY };
        } else if excess > 0.0 {
            amount.high = f64::INFINITY;
        }
        let is_out_of_bounds = expertise.expert.violation == 0.0
            && (excess > CLEAR_VIOLATION || (excess > 0.0 && !has_decisions));
        Regret { amount, luck: on_dice.margin(), is_out_of_bounds, pays_somewhere: false }
    }

    /// The expert's, and then those of `others`.
    fn uptakes(&self, expertise: &Expertise, others: &[Restricted]) -> Result<Vec<Uptake>> {
        let players: Vec<_> = [&expertise.expert.player]
            .into_iter()
            .chain(others.iter().map(|it| &it.best.player))
            .collect();
        let (scenario, games) = (&self.evaluator.scenario, expertise.few_runs());
        expertise.environment.uptakes(&players, scenario.seed, games as usize)
    }

    /// An option that pays where the expert passes it over may be worth more than its ban showed.
    fn look_for_missed_gains(&self, expertise: &Expertise, all: &mut [Appraisal]) -> Result<()> {
        let Expertise { environment, learners, expert, .. } = expertise;
        let needless: Vec<&mut Appraisal> =
            all.iter_mut().filter(|it| it.is_needed() == Verdict::Fails).collect();
        let thrift =
            (32.0 / needless.len() as f64).min(1.0) * self.evaluator.question.effort.sqrt();
        let count = (PLAYOUTS * thrift).max(48.0) as usize;
        let visits = environment.visits(
            &expert.player,
            self.evaluator.key.with_name("playouts").0,
            32 * count,
        );
        each(needless, |appraisal| {
            let gain = missed_gains(
                environment,
                (&learners[0], &expert.player),
                &visits,
                appraisal.offer,
                count,
            );
            if knob("LOG", 0.0) > 0.0 && gain > 0.0 {
                eprintln!(
                    "  missed {:?} {gain}",
                    self.evaluator.scenario.game.offer_names(appraisal.offer)
                );
            }
            // A sample finds only the plainest of the situations, so as much again is allowed for.
            appraisal.banned.amount.high += 2.0 * gain;
            appraisal.banned.pays_somewhere = gain > 0.0;
            Ok(())
        })
        .map(drop)
    }
}

/// The members who have an option most always take it, as many of them as have it on a usual day.
fn role(uptake: &Uptake, offer: Offer) -> Restriction {
    let mut shares: Vec<(usize, f64)> = uptake.by_member(offer).enumerate().collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let takers = (shares.iter().map(|(_, share)| share).sum::<f64>().round() as usize)
        .clamp(1, shares.len() - 1);
    Restriction::Role(
        offer,
        Members::of(shares[..takers].iter().map(|&(member, _)| MemberId(member))),
    )
}

/// `f64::hypot` may round differently from one platform to another.
fn root_sum_square(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}

/// The standard deviation of the learners' losses, leaving out any under which the rules failed.
fn spread(losses: &[f64]) -> f64 {
    let finite: Vec<f64> = losses.iter().copied().filter(|loss| loss.is_finite()).collect();
    let mean = finite.iter().sum::<f64>() / finite.len() as f64;
    (finite.iter().map(|loss| (loss - mean) * (loss - mean)).sum::<f64>()
        / (finite.len().max(2) - 1) as f64)
        .sqrt()
}

/// Two learners can agree by chance, so each restriction also takes the spread that is usual among
/// them all. The median of two learners' spreads is about two thirds of the true one.
fn usual_spread(all: &[Restricted]) -> f64 {
    let mut spreads: Vec<f64> = all
        .iter()
        .filter(|it| it.training == Training::Full)
        .map(|it| spread(&it.losses))
        .collect();
    spreads.sort_by(f64::total_cmp);
    spreads.get(spreads.len() / 2).map_or(0.0, |median| 1.5 * median)
}
