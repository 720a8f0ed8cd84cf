//! What `respite optimize` says about players: the ladder, who takes what, and costly habits.

use super::measure::BestPlay;
use crate::analysis::judging::goal::Goal;
use crate::answer::finding::{given_worth, unit_of_effect};
use crate::answer::options::{figure_name, goal_name, rough};
use crate::answer::page::{Item, Table, TableCell};
use crate::answer::words::{amount, capitalised, estimate, percent};
use crate::language::text::listing;
use crate::model::game::ids::Offer;
use crate::model::game::intent::Rung;
use crate::model::game::{ChoiceKind, Game};
use crate::study::search::{CostlyHabit, Ladder, Portrait};

/// The readable plan is far behind if it keeps less than this share of the expert's gain.
const FAR_BEHIND: f64 = 0.85;
/// A member who has one option on this share of days nearly always has it.
const NEARLY_ALWAYS: f64 = 0.9;
const MOST_NAMED: usize = 8;

pub fn plays(rung: Rung) -> &'static str {
    match rung {
        Rung::Random => "any allowed option, evenly",
        Rung::Habit => "each member always does the same",
        Rung::Best => "the plan found",
        Rung::Expert => "learned by playing, with no rows",
    }
}

/// The middle one, where options are judged at several worths.
pub fn middle<T>(for_each_goal: &[T]) -> Option<&T> {
    for_each_goal.get(for_each_goal.len().saturating_sub(1) / 2)
}

/// "With a day saved worth £1, " and then `rest`, or `rest` as a sentence where there is one goal.
pub fn at_goal(best: &BestPlay, goal: Goal, rest: &str) -> String {
    match goal.worth().filter(|_| best.ladders.len() > 1) {
        Some(worth) => format!("{}, {rest}", given_worth(&best.scenario.game, worth)),
        None => capitalised(rest),
    }
}

/// What a ladder shows, in the order of how little thinking pays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    NoStakes,
    NoDecisions,
    Unsure,
    Readable,
    Spreadsheet,
}

fn depth(ladder: &Ladder) -> Depth {
    let regret = |rung| ladder.of(rung).filter(|it| it.is_within_limits).map(|it| it.regret);
    let keeps_up = |rung| regret(rung).is_some_and(|it| it.high <= ladder.tolerance);
    let may_keep_up = |rung| regret(rung).is_some_and(|it| it.low <= ladder.tolerance);
    let is_far_behind = ladder.share_kept(Rung::Best).is_some_and(|kept| kept < FAR_BEHIND)
        && !may_keep_up(Rung::Best);
    match () {
        () if keeps_up(Rung::Random) => Depth::NoStakes,
        () if keeps_up(Rung::Habit) && !may_keep_up(Rung::Random) => Depth::NoDecisions,
        () if may_keep_up(Rung::Random) || may_keep_up(Rung::Habit) => Depth::Unsure,
        () if is_far_behind => Depth::Spreadsheet,
        () => Depth::Readable,
    }
}

/// How much thinking pays, at the worth where it pays most.
pub fn ladder_sentence(best: &BestPlay) -> Option<String> {
    let usual = middle(&best.ladders)?;
    let ladder = best
        .ladders
        .iter()
        .filter(|it| depth(it) > depth(usual))
        .max_by_key(|it| depth(it))
        .unwrap_or(usual);
    let (game, goal) = (&best.scenario.game, ladder.goal);
    let figure = |rung| ladder.of(rung).map(|it| amount(game, goal.column(game), it.figure.value));
    let (expert, name) = (figure(Rung::Expert)?, figure_name(game, goal));
    let habit =
        match ladder.of(Rung::Habit).filter(|it| it.is_within_limits).and(figure(Rung::Habit)) {
            Some(habit) => format!("against {habit} for players who always do the same"),
            None => "and no one who always does the same keeps to the limits".into(),
        };
    let kept = ladder.share_kept(Rung::Best).map(whole_percent);
    let rest = match depth(ladder) {
        Depth::NoStakes => {
            "random play does as well as an expert, so the game has no stakes.".into()
        }
        Depth::NoDecisions => {
            "players who always do the same do as well as an expert, so the game has no decisions."
                .into()
        }
        Depth::Unsure => format!("thinking may not pay: an expert's {name} is {expert}, {habit}."),
        Depth::Readable => {
            let kept = kept.map_or(String::new(), |kept| {
                format!(" The plan found keeps {kept} of what the expert gains over random play.")
            });
            format!("thinking pays: an expert's {name} is {expert}, {habit}.{kept}")
        }
        Depth::Spreadsheet => format!(
            "the game rewards a spreadsheet: an expert's {name} is {expert}, and the plan found keeps only {} of that expert's gain over random play.",
            kept?
        ),
    };
    Some(at_goal(best, goal, &rest))
}

/// Never 100% for what falls short.
fn whole_percent(share: f64) -> String {
    format!("{}%", (100.0 * share + 1e-6).floor())
}

pub fn ladder_table(best: &BestPlay) -> Vec<Item> {
    let (game, ladders) = (&best.scenario.game, &best.ladders);
    let Some(first) = ladders.first() else { return Vec::new() };
    let cell = |ladder: &Ladder, rung| {
        let Some(own) = ladder.of(rung) else { return "the rules fail".into() };
        let mark = if own.is_within_limits { "" } else { "*" };
        TableCell::figure(
            estimate(game, ladder.goal.column(game), own.figure) + mark,
            own.figure.value,
        )
    };
    let row = |rung: Rung| {
        let kept = first
            .share_kept(rung)
            .map_or("".into(), |kept| TableCell::figure(whole_percent(kept), kept));
        let figures = ladders
            .iter()
            .map(|ladder| cell(ladder, rung))
            .chain((ladders.len() == 1).then_some(kept));
        [rung.name().into(), plays(rung).into()].into_iter().chain(figures).collect()
    };
    let mut header = vec!["player".to_owned(), "plays".into()];
    let mut key = Vec::new();
    match (game.compare, ladders.len()) {
        (Some(compare), 2..) => {
            header.extend(
                ladders.iter().map(|ladder| format!("at {}", goal_name(game, ladder.goal))),
            );
            key.push(format!(
                "Each figure is {}, with {} worth that much.",
                figure_name(game, first.goal),
                unit_of_effect(game, compare)
            ));
        }
        _ => header.extend([figure_name(game, first.goal), "gain kept".into()]),
    }
    if ladders.iter().flat_map(|ladder| &ladder.rungs).any(|it| !it.is_within_limits) {
        key.push(
            "* It misses what is wanted, or too often loses a member or fails to finish.".into(),
        );
    }
    let key = (!key.is_empty()).then(|| Item::Text(key.join(" ")));
    [Table::new(header, Rung::ALL.map(row)).into()].into_iter().chain(key).collect()
}

/// Who has each option of a choice, by the names of its members. The party is one with no name.
pub fn takers<'a>(
    game: &'a Game,
    portrait: &'a Portrait,
    offer: Offer,
) -> impl Iterator<Item = (&'a str, f64)> {
    let is_shared = game.choices[offer.choice.0].kind == ChoiceKind::Party;
    let names = game.members.iter().map(move |member| if is_shared { "" } else { member.text() });
    names.zip(portrait.uptake.by_member(offer))
}

/// Names the members who nearly always do one thing, where the rest of the party does not.
pub fn roles(best: &BestPlay) -> Vec<String> {
    let (game, Some(portrait)) = (&best.scenario.game, middle(&best.portraits)) else {
        return Vec::new();
    };
    let of_offer = |offer: Offer| {
        let (steady, others): (Vec<_>, Vec<_>) =
            takers(game, portrait, offer).partition(|(_, share)| *share >= NEARLY_ALWAYS);
        let is_apart = others.iter().any(|(_, share)| *share < 0.5);
        let least = steady.iter().map(|(_, share)| *share).reduce(f64::min).filter(|_| is_apart)?;
        let names: Vec<&str> = steady.iter().map(|(name, _)| *name).collect();
        let how_often = match (100.0 * least + 1e-6).floor() {
            100.0 => format!("every {}", game.day_name),
            days => format!("on {days} {} in 100", game.days_name()),
        };
        let ([choice, option], verb) =
            (game.offer_names(offer), if names.len() == 1 { "takes" } else { "take" });
        Some(at_goal(
            best,
            portrait.goal,
            &format!("{} {verb} {choice} {option} {how_often}.", listing(&names)),
        ))
    };
    best.scenario
        .search
        .choices
        .iter()
        .flat_map(|&choice| game.offers(choice))
        .filter_map(of_offer)
        .take(MOST_NAMED)
        .collect()
}

/// "Gut gives nun activity labour when stress > 6. That costs about 0.9 glory: …".
pub fn habit_sentence(best: &BestPlay, habit: &CostlyHabit) -> String {
    let (game, goal) = (&best.scenario.game, habit.goal);
    let ([choice, option], [_, instead]) =
        (game.offer_names(habit.offer), game.offer_names(habit.instead));
    let who = habit
        .who
        .map_or(String::new(), |member| format!(" for {}", game.member_name(Some(member))));
    let when =
        habit.condition.as_ref().map_or(String::new(), |condition| format!(" when {condition}"));
    let cost = match goal.worth() {
        Some(worth) => {
            let given = (best.ladders.len() > 1).then(|| given_worth(game, worth).to_lowercase());
            rough(game, goal, habit.cost)
                + &given.map_or(String::new(), |given| format!(", {given}"))
        }
        None => format!("{} in {}", rough(game, goal, habit.cost), figure_name(game, goal)),
    };
    let plan = capitalised(best.scenario.plan_name(habit.plan));
    format!(
        "{plan} picks {choice} {option}{who}{when}, where {instead} is often better. That costs about {cost}."
    )
}

pub fn share_text(share: f64) -> String {
    percent((100.0 * share).round() / 100.0)
}
