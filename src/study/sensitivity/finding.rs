//! The sentences of `respite sensitivity`.

use super::ends::{End, Swing, frontier_moves};
use super::measure::Sensitivity;
use super::together::{Advice, Together};
use crate::analysis::advice::standing::Standing;
use crate::analysis::guesses::region::Bound;
use crate::analysis::judging::goal::Goal;
use crate::answer::cautions::{beside, cautions};
use crate::answer::finding::given_worth;
use crate::answer::words::{amount, capitalised, column_name, counted, whole_percent};
use crate::language::text::{grouped, listing};
use crate::model::game::ids::PlanId;
use crate::model::game::{Game, Unit};
use crate::study::worlds::Guess;

/// Advice that stands in this share of the worlds is said to hold.
const SURE: f64 = 0.95;
const MOST_NAMED: usize = 4;

pub fn sentences(study: &Sensitivity) -> Vec<String> {
    let mut sentences = match &study.together {
        Some(together) => of_worlds(study, together),
        None => vec![of_ends(study)],
    };
    sentences.extend(failures(study));
    sentences.extend(untried(study));
    sentences.extend(beside(&study.base));
    sentences
}

fn of_worlds(study: &Sensitivity, together: &Together) -> Vec<String> {
    let (game, survey) = (&study.base.results.scenario.game, &together.survey);
    let worlds = format!(
        "{} worlds, each a way that the guesses could turn out",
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
            ("The choice of plan hardly depends on the guesses.".into(), least_sure)
        }
        Some(&(guess, advice)) => (settle_first(game, &survey.guesses[guess], guess, advice), advice),
        None if survey.best_in(least_sure.aim, least_sure.today).most >= SURE => (
            "The best plans are too close to call, and no guess was seen to choose between them.".into(),
            least_sure,
        ),
        None => ("The choice of plan depends on the guesses, but knowing any one alone would hardly help.".into(), least_sure),
    };
    let shares = shares(study, together, advice, &worlds);
    [headline, shares].into_iter().chain(intents(study, together, "the worlds")).collect()
}

fn settle_first(game: &Game, guess: &Guess, index: usize, advice: &Advice) -> String {
    let gain = gain(game, advice.goal, advice.knowledge[index].value.value);
    format!(
        "Settle {} first: knowing it would make the choice of plan better by about {gain}, on average.",
        guess.name
    )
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
    let Some(name) = plan.map(|plan| results.plan_name(plan)) else {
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
                format!(", and {} in {}", study.base.results.plan_name(plan), share(Some(plan)))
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
    let (text, least) = (&judgements[weakest].text, whole_percent(share(weakest)));
    Some(match judgements.len() {
        1 => format!("The intent \"{text}\" holds in {least} of {worlds}."),
        _ if share(weakest) == 1.0 => format!("Every intent holds in all of {worlds}."),
        _ => format!("The least sure intent is \"{text}\", which holds in {least} of {worlds}."),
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
        format!("{} is {how}", guess.name)
    };
    let mut lines = Vec::new();
    for advice in &together.advice {
        for (plan, region) in &advice.rivals {
            let Some(region) = region else { continue };
            let bounds = listing(&Vec::from_iter(region.bounds.iter().map(bound)));
            let [inside, outside] = [region.inside, region.outside].map(whole_percent);
            let wins = wins(study, advice.goal, *plan);
            let rest = format!(
                "{wins} mostly when {bounds}: in {inside} of such worlds, against {outside} of the rest"
            );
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
    let names: Vec<&str> = study.untried.iter().map(|it| it.guess.name.as_str()).collect();
    let which = match names.len() {
        0 => return None,
        1 => format!("The guess {} is", names[0]),
        2..=MOST_NAMED => format!("The guesses {} are", listing(&names)),
        count => format!("{count} guesses, listed below, are"),
    };
    let scenario = &study.base.results.scenario;
    let can_search = scenario.adjustments.found.is_empty() && !scenario.search.choices.is_empty();
    let remedy = if can_search { ": `--optimize` adds the best plans" } else { "" };
    Some(format!("{which} not tried by these plans, and may yet matter in real play{remedy}."))
}

pub fn of_ends(study: &Sensitivity) -> String {
    let is_decisive =
        |swing: &&Swing| swing.ends.iter().any(|end| consequence(study, swing, end).is_some());
    let all = study.swings.iter().chain(&study.untried);
    let names: Vec<&str> =
        all.clone().filter(is_decisive).map(|it| it.guess.name.as_str()).collect();
    let guesses = if all.clone().count() == 1 {
        "1 guess".into()
    } else {
        format!("{} guesses", all.count())
    };
    match names.len() {
        0 => {
            "No guess, moved alone, changes the frontier or a verdict, though several together may."
                .into()
        }
        count => format!(
            "Moved alone, {count} of {guesses} can change the frontier or a verdict: {}.",
            listing(&names)
        ),
    }
}

/// What changes with one guess at one end, if anything does.
pub fn consequence(study: &Sensitivity, swing: &Swing, end: &End) -> Option<String> {
    let (base, with) = (&study.base, swing.guess.describe(end.level));
    let moved = match &end.standing {
        Ok(moved) => moved,
        Err(error) => return Some(format!("With {with}, the rules fail: {}.", error.headline())),
    };
    let moves = frontier_moves(base, moved).into_iter().map(|(plan, joins, is_sure)| {
        let verb = match (joins, is_sure) {
            (true, true) => "joins",
            (false, true) => "leaves",
            (true, false) => "may join",
            (false, false) => "may leave",
        };
        format!("{} {verb} the frontier", base.results.plan_name(plan))
    });
    let verdicts =
        base.judgements.iter().zip(&moved.judgements).filter(|(was, is)| was.verdict != is.verdict);
    let verdicts = verdicts.map(|(was, is)| {
        format!("\"{}\" goes from {} to {}", is.text, was.verdict.name(), is.verdict.name())
    });
    let is_hopeless = |standing: &Standing| standing.recommended().is_empty();
    let ruin = (is_hopeless(moved) && !is_hopeless(base)).then(|| "no plan works".to_owned());
    let parts: Vec<String> = ruin.into_iter().chain(moves).chain(verdicts).collect();
    let usual = cautions(base, None);
    let new = cautions(moved, None)
        .into_iter()
        .filter(|it| usual.iter().all(|old| old.topic != it.topic));
    let new: String = new.map(|caution| format!(" {}", caution.text)).collect();
    (!parts.is_empty()).then(|| format!("With {with}, {}.{new}", listing(&parts)))
}
