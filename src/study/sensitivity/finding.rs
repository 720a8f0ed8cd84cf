//! The sentences of `respite sensitivity`.

use super::ends::{End, Swing, frontier_moves};
use super::measure::Sensitivity;
use super::together::{Advice, Together};
use crate::analysis::advice::standing::Standing;
use crate::analysis::guesses::region::Bound;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::verdict::Verdict;
use crate::answer::cautions::{Urgency, add_cautions, cautions};
use crate::answer::intents::meant;
use crate::answer::metrics::given_worth;
use crate::answer::names::{named, plans_named};
use crate::answer::page::Page;
use crate::answer::words::{amount, capitalised, column_name, counted, whole_percent};
use crate::language::text::{grouped, listing};
use crate::model::game::ids::PlanId;
use crate::model::game::{Game, Unit};
use crate::study::worlds::Guess;

/// Advice that stands in this share of the worlds is said to hold.
const SURE: f64 = 0.95;
const MOST_NAMED: usize = 4;

pub fn add_to(page: &mut Page, study: &Sensitivity) {
    page.finding = match &study.together {
        Some(together) => of_worlds(study, together),
        None => vec![of_ends(study)],
    };
    page.finding.extend(failures(study).into_iter().chain(untried(study)));
    add_cautions(page, &study.base, "");
}

pub fn next_step(study: &Sensitivity) -> Option<String> {
    let (base, together) = (&study.base, study.together.as_ref()?);
    let is_sure =
        together.advice.iter().all(|it| together.survey.best_in(it.aim, it.today).least >= SURE);
    let is_shaky = |intent: &usize| together.survey.holds_in(*intent).seen < SURE;
    let shaky = Vec::from_iter((0..base.judgements.len()).filter(is_shaky));
    let overturns_one = |moved: &Standing| {
        shaky.iter().any(|&it| {
            moved.judgements.get(it).is_some_and(|now| now.verdict != base.judgements[it].verdict)
        })
    };
    let deciding = study.swings.iter().find(|swing| swing.standings().any(overturns_one));
    Some(match (together.worth_settling().first().filter(|_| !is_sure), deciding) {
        (Some(&(guess, _)), _) => settle(base, &together.survey.guesses[guess]),
        (None, Some(swing)) => settle(base, &swing.guess) + " One of your intents turns on it.",
        _ if !shaky.is_empty() => {
            "No one guess breaks an intent, but several together can. Playtest those at the top of the table below, or loosen that intent.".into()
        }
        _ if !is_sure => {
            "No one guess would settle it. Go by the plan that is best on average, or playtest several guesses together.".into()
        }
        _ => "No guess needs settling before you choose among these plans.".into(),
    })
}

fn settle(base: &Standing, guess: &Guess) -> String {
    let now = base.results.scenario.game.params[guess.param.0].definition.at.text();
    let [low, high] = [0, guess.top].map(|level| guess.text(level));
    let range = match guess.top {
        1 => format!("{low} or {high}"),
        _ => format!("anything from {low} to {high}"),
    };
    format!(
        "Playtest {}, or make a ruling on it. It is now {now}, and could be {range}.",
        guess.named()
    )
}

fn of_worlds(study: &Sensitivity, together: &Together) -> Vec<String> {
    let survey = &together.survey;
    let worlds = format!(
        "{} worlds (a world is your game with every guess picked at random from its range)",
        grouped(survey.played.len())
    );
    let least_sure =
        together.advice.iter().min_by(|a, b| together.sureness(a).total_cmp(&together.sureness(b)));
    let Some(least_sure) = least_sure else {
        let why = match study.base.results.plan_count() {
            1 => "There is only one plan, so no guess can change which to choose.",
            _ => "No plan works in any world, so there is none to choose.",
        };
        return intents(study, together, &worlds).into_iter().chain([why.into()]).collect();
    };
    let (headline, advice) = match together.worth_settling().first() {
        _ if survey.best_in(least_sure.aim, least_sure.today).least >= SURE => {
            ("The advice is safe: which plan is best hardly depends on the numbers that had to be guessed.".into(), least_sure)
        }
        Some(&(guess, advice)) => (
            format!("Which plan is best depends on the numbers that had to be guessed, and most of all on {}.", survey.guesses[guess].named()),
            advice,
        ),
        None if survey.best_in(least_sure.aim, least_sure.today).most >= SURE => (
            "The best plans are too close to call, and no guess was seen to choose between them.".into(),
            least_sure,
        ),
        None => ("Which plan is best depends on the numbers that had to be guessed, but settling any one alone would hardly change which to recommend.".into(), least_sure),
    };
    let shares = shares(study, together, advice, &worlds);
    [headline, shares].into_iter().chain(intents(study, together, "the worlds")).collect()
}

/// An amount of the goal, with its name unless it is money.
pub fn gain(game: &Game, goal: Goal, value: f64) -> String {
    let column = goal.column(game);
    match game.metric_of(column).unit {
        Unit::Money => amount(game, column, value),
        _ => format!("{} in {}", amount(game, column, value), column_name(game, column)),
    }
}

/// "basic is the best buy", or "basic has the most glory".
pub fn wins(study: &Sensitivity, goal: Goal, plan: Option<PlanId>) -> String {
    let (results, game) = (&study.base.results, &study.base.results.scenario.game);
    let Some(name) = plan.map(|plan| named(results.plan_name(plan))) else {
        return "no plan works".into();
    };
    match goal {
        Goal::Worth(_) => format!("{name} is the best buy"),
        Goal::Most(column) => format!("{name} has the most {}", column_name(game, column)),
        Goal::Least(column) => format!("{name} has the least {}", column_name(game, column)),
    }
}

/// A whole sentence, which starts with the worth if there is one.
fn at_goal(game: &Game, goal: Goal, rest: &str) -> String {
    goal.worth().map_or(format!("{}.", capitalised(rest)), |it| {
        format!("{}, {rest}.", given_worth(game, it))
    })
}

/// How often today's best plan is the best, and how often its chief rival is.
pub fn shares(study: &Sensitivity, together: &Together, advice: &Advice, worlds: &str) -> String {
    let share = |plan| whole_percent(together.survey.best_in(advice.aim, plan).seen);
    let rival =
        advice.rivals.first().map_or(String::new(), |&(plan, _)| match plan.zip(advice.today) {
            Some((plan, _)) => {
                format!(
                    ", and {} in {}",
                    named(study.base.results.plan_name(plan)),
                    share(Some(plan))
                )
            }
            None => format!(", and {} in {}", wins(study, advice.goal, plan), share(plan)),
        });
    let own = format!(
        "{} in {} of {worlds}",
        wins(study, advice.goal, advice.today),
        share(advice.today)
    );
    at_goal(&study.base.results.scenario.game, advice.goal, &(own + &rival))
}

fn intents(study: &Sensitivity, together: &Together, worlds: &str) -> Option<String> {
    let judgements = &study.base.judgements;
    let share = |intent: usize| together.survey.holds_in(intent).seen;
    let weakest = (0..judgements.len()).min_by(|&a, &b| share(a).total_cmp(&share(b)))?;
    let (text, least) =
        (meant(&study.base.results, &judgements[weakest]), whole_percent(share(weakest)));
    Some(match judgements.len() {
        1 => format!("Your intent holds in {least} of {worlds}: you meant that {text}."),
        _ if share(weakest) == 1.0 => {
            format!("Every intent that you set holds in all of {worlds}.")
        }
        _ => {
            format!("The intent most at risk holds in {least} of {worlds}: you meant that {text}.")
        }
    })
}

/// Where each rival plan wins, if a bound or two on the guesses can say.
pub fn turns(study: &Sensitivity, together: &Together) -> Vec<String> {
    let game = &study.base.results.scenario.game;
    let bound = |&Bound { guess, level, is_over }: &Bound| {
        let guess = &together.survey.guesses[guess];
        let how = match is_over {
            true if level + 1 == guess.top => guess.text(guess.top),
            true => format!("over {}", guess.text(level)),
            false if level == 0 => guess.text(0),
            false => format!("at most {}", guess.text(level)),
        };
        format!("{} is {how}", guess.named())
    };
    let mut lines = Vec::new();
    for advice in &together.advice {
        for (plan, region) in &advice.rivals {
            let Some(region) = region else { continue };
            let bounds = listing(&Vec::from_iter(region.bounds.iter().map(bound)));
            let [inside, outside] = [region.inside, region.outside].map(whole_percent);
            let wins = wins(study, advice.goal, *plan);
            let rest = match (region.inside, region.outside) {
                (1.0, 0.0) => format!("{wins} exactly when {bounds}"),
                (_, 0.0) => format!(
                    "{wins} mostly when {bounds}: in {inside} of such worlds, and in none of the rest"
                ),
                _ => format!(
                    "{wins} mostly when {bounds}: in {inside} of such worlds, and in {outside} of the rest"
                ),
            };
            lines.push(at_goal(game, advice.goal, &rest));
        }
    }
    lines
}

fn failures(study: &Sensitivity) -> Option<String> {
    let mut swings = study.swings.iter().chain(&study.untried);
    let alone = swings.find_map(|it| {
        it.failures().next().map(|(level, error)| (it.guess.describe(level), error))
    });
    let survey = study.together.as_ref().map(|it| &it.survey).filter(|it| !it.failed.is_empty());
    let Some(survey) = survey else {
        return alone
            .map(|(values, error)| format!("The rules fail with {values}: {}.", error.headline()));
    };
    let (values, error) =
        alone.unwrap_or_else(|| (survey.describe(&survey.failed[0].0), &survey.failed[0].1));
    Some(format!(
        "The rules fail in {} of the {}, which are left out: with {values}, {}.",
        grouped(survey.failed.len()),
        counted(survey.failed.len() + survey.played.len(), "world"),
        error.headline()
    ))
}

fn untried(study: &Sensitivity) -> Option<String> {
    let names = Vec::from_iter(study.untried.iter().map(|it| it.guess.named()));
    let which = match names.len() {
        0 => return None,
        1 => format!("The guess {} is", names[0]),
        2..=MOST_NAMED => format!("The guesses {} are", listing(&names)),
        count => format!("{count} guesses, listed below, are"),
    };
    let scenario = &study.base.results.scenario;
    let can_search = scenario.adjustments.found.is_empty() && !scenario.search.choices.is_empty();
    let remedy = if can_search {
        " (`--optimize` adds the plans that clever players would find)"
    } else {
        ""
    };
    Some(format!(
        "{which} not used by any plan that works, but could matter to other plans{remedy}."
    ))
}

pub fn of_ends(study: &Sensitivity) -> String {
    let is_decisive =
        |swing: &&Swing| swing.ends.iter().any(|end| consequence(study, swing, end).is_some());
    let all = study.swings.iter().chain(&study.untried);
    let names = Vec::from_iter(all.clone().filter(is_decisive).map(|it| it.guess.named()));
    let guesses = if all.clone().count() == 1 {
        "1 guess".into()
    } else {
        format!("{} guesses", all.count())
    };
    match names.len() {
        0 => {
            "No guess, moved alone, changes the best buys or an intent, though several together may."
                .into()
        }
        count => format!(
            "Moved alone, {count} of {guesses} can change the best buys or an intent: {}.",
            listing(&names)
        ),
    }
}

/// The pairs of plans that come out the same, and of which one is a best buy.
pub fn twins(standing: &Standing) -> Vec<(PlanId, PlanId)> {
    standing.frontier.iter().flat_map(|it| it.ranking.twins_of_best_buys()).collect()
}

/// What changes with one guess at one end, if anything does.
pub fn consequence(study: &Sensitivity, swing: &Swing, end: &End) -> Option<String> {
    let (base, with) = (&study.base, swing.guess.describe(end.level));
    let moved = match &end.standing {
        Ok(moved) => moved,
        Err(error) => return Some(format!("With {with}, the rules fail: {}.", error.headline())),
    };
    let mut ties = twins(moved);
    ties.retain(|pair| !twins(base).contains(pair));
    let mut moves = frontier_moves(base, moved);
    // Which of two like plans counts as the best buy is arbitrary, so the tie is told instead.
    moves.retain(|&(plan, ..)| ties.iter().all(|&(a, b)| plan != a && plan != b));
    let verbs = [
        ((true, true), "becomes", "become"),
        ((false, true), "stops being", "stop being"),
        ((true, false), "may become", "may become"),
        ((false, false), "may stop being", "may stop being"),
    ];
    let moves = verbs.into_iter().filter_map(|(kind, one, several)| {
        let plans = moves.iter().filter(|&&(_, joins, is_sure)| (joins, is_sure) == kind);
        let plans = Vec::from_iter(plans.map(|&(plan, ..)| plan));
        let names = plans_named(&base.results.scenario, &plans);
        match plans.len() {
            0 => None,
            1 => Some(format!("{names} {one} a best buy")),
            _ => Some(format!("{names} {several} best buys")),
        }
    });
    let verdicts =
        base.judgements.iter().zip(&moved.judgements).filter(|(was, is)| was.verdict != is.verdict);
    let verdicts = verdicts.map(|(_, is)| {
        let now = match is.verdict {
            Verdict::Holds => "an intent starts to hold",
            Verdict::Unclear => "an intent is too close to call",
            Verdict::Fails => "an intent fails",
        };
        format!("{now} (that {})", meant(&moved.results, is))
    });
    let is_hopeless = |standing: &Standing| standing.recommended().is_empty();
    let ruin = (is_hopeless(moved) && !is_hopeless(base)).then(|| "no plan works".to_owned());
    let ties = ties.iter().map(|&(a, b)| {
        format!("{} come out exactly the same", plans_named(&base.results.scenario, &[a, b]))
    });
    let parts: Vec<String> = ruin.into_iter().chain(ties).chain(moves).chain(verdicts).collect();
    let usual = cautions(base, None);
    let new = cautions(moved, None)
        .into_iter()
        .filter(|it| it.urgency == Urgency::Grave && usual.iter().all(|old| old.topic != it.topic));
    let new: String = new.map(|caution| format!(" {}", caution.text)).collect();
    (!parts.is_empty()).then(|| format!("With {with}: {}.{new}", parts.join("; ")))
}
