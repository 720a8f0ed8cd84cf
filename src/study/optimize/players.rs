//! What `respite optimize` says about players: the ladder, who takes what, and costly habits.

use super::measure::BestPlay;
use super::rows::condition_in_words;
use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::Interval;
use crate::answer::metrics::given_worth;
use crate::answer::names::{all_named, named, offer_named, plan_named};
use crate::answer::options::{
    advantage, change, figure_key, figure_name, goal_name, rough, worths_key,
};
use crate::answer::page::{Item, Table, TableCell};
use crate::answer::words::{capitalised, estimate, percent, uncapitalised};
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
        Rung::Random => "picks at random",
        Rung::Habit => "picks well once, then never changes",
        Rung::Best => "follows the plan found",
        Rung::Expert => "a computer that learned the game",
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

/// Whether players do as well without thinking, at every worth.
pub fn lacks_decisions(best: &BestPlay) -> bool {
    best.ladders.iter().map(depth).max().is_some_and(|most| most <= Depth::NoDecisions)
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
    let lead = |rung| {
        let behind = ladder.of(rung).filter(|it| it.is_within_limits)?.regret.value;
        Some(advantage(
            game,
            goal,
            &change(game, goal, Interval::exactly(behind.max(0.0))),
            "better",
        ))
    };
    ladder.of(Rung::Expert)?;
    let rest = match (depth(ladder), lead(Rung::Habit)) {
        (Depth::NoStakes, _) => "random play does as well as an expert, so the game has no stakes: it does not matter what players pick.".into(),
        (Depth::NoDecisions, _) => {
            "players who never change their picks do as well as the best play found, so it seems that the game has no decisions for this party: one routine is all that it needs.".into()
        }
        (Depth::Spreadsheet, _) => format!(
            "the game rewards a spreadsheet: the best plan that fits in a few rows gets only {} of what an expert gains over random play.",
            whole_percent(ladder.share_kept(Rung::Best)?)
        ),
        (Depth::Unsure, _) => "thinking may not pay: players who pick at random, or never change their picks, come close to an expert.".into(),
        (Depth::Readable, Some(lead)) => {
            format!("thinking pays: an expert ends up {lead} than players who never change their picks.")
        }
        (Depth::Readable, None) => {
            "thinking pays: things go wrong too often for players who never change their picks.".into()
        }
    };
    let is_general =
        best.ladders.iter().all(|it| depth(it) == depth(ladder)) && depth(ladder) <= Depth::Unsure;
    Some(if is_general { capitalised(&rest) } else { at_goal(best, goal, &rest) })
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
        let figure = estimate(game, ladder.goal.column(game), own.figure);
        let text = if own.is_within_limits { figure } else { "ruled out".into() };
        TableCell::figure(text, own.figure.value)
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
        (Some(_), 2..) => {
            header.extend(
                ladders.iter().map(|ladder| format!("at {}", goal_name(game, ladder.goal))),
            );
            key.extend([worths_key(game), "Each figure is a total cost.".into()]);
        }
        _ => {
            header.extend([figure_name(game, first.goal), "gain kept".into()]);
            key.push(
                "Gain kept: how far that player gets, from random play (0%) to the expert (100%)."
                    .into(),
            );
        }
    }
    key.extend(figure_key(game, first.goal));
    if ladders.iter().flat_map(|ladder| &ladder.rungs).any(|it| !it.is_within_limits) {
        key.push(
            "Ruled out: too often that player loses a member, does not finish in time, or breaks a condition that you set for the search.".into(),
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
            days => format!("on {days}% of {}", game.days_name()),
        };
        let (who, option) = (all_named(&names), offer_named(game, offer));
        Some(at_goal(
            best,
            portrait.goal,
            &format!("the expert has {who} take {option} {how_often}."),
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

/// "Your plan “gut” picks “labour” (activity) for “nun” when stress is over 6. Picking…".
pub fn habit_sentence(best: &BestPlay, habit: &CostlyHabit) -> String {
    let (game, goal) = (&best.scenario.game, habit.goal);
    let who = habit.who.map(|member| format!(" for {}", named(game.member_name(Some(member)))));
    let when = habit.condition.as_deref().map(|it| condition_in_words(game, it));
    let given = goal.worth().filter(|_| best.ladders.len() > 1).map(|it| given_worth(game, it));
    let (instead, then) = (
        named(game.offer_names(habit.instead)[1]),
        if when.is_some() { " at those times" } else { "" },
    );
    let cure = match habit.is_swap {
        true => format!("Picking {instead} instead{then}"),
        false => format!("Choosing as the expert does{then} (often {instead})"),
    };
    format!(
        "Your plan {} picks {}{}{}. {cure} would leave the party about {}{}.",
        plan_named(&best.scenario, habit.plan),
        offer_named(game, habit.offer),
        who.unwrap_or_default(),
        when.map_or(String::new(), |when| format!(" when {when}")),
        advantage(game, goal, &rough(game, goal, habit.cost), "better"),
        given.map_or(String::new(), |given| format!(" in total cost, {}", uncapitalised(&given)))
    )
}

pub fn share_text(share: f64) -> String {
    percent((100.0 * share).round() / 100.0)
}
