//! Goals, and the verdicts on options, in words.

use super::metrics::{chance_of, given_worth, price, unit_of_effect};
use super::names::{named, offer_label, offer_named, offers_named};
use super::page::{Item, Table, TableCell};
use super::words::{
    amount, between, column_name, estimate, is_or_are, number, percent, uncapitalised,
};
use crate::analysis::judging::appraisal::{Appraisal, Doubt, Gain, Regret, Role, Uncounted};
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::stats::interval::Interval;
use crate::language::text::{listing, spoken};
use crate::model::game::ids::{Offer, OptionId};
use crate::model::game::{Game, Unit};

/// More options than this that are never worth taking are left to their list.
const MOST_NAMED: usize = 2;

const KEY: [(Role, &str); 7] = [
    (
        Role::Dominant,
        "Dominant: good players need it, and taking it every time loses nothing that matters.",
    ),
    (Role::Situational, "Situational: a real choice, right at some times and wrong at others."),
    (Role::Fixed, "Fixed: some members should always take it, and the rest never."),
    (
        Role::Replaceable,
        "Replaceable: good players would not miss it. Either another option does as well, or they hardly ever face the choice when it matters.",
    ),
    (Role::Unneeded, "Unneeded: it would not be missed, and the expert hardly ever takes it."),
    (
        Role::Unclear,
        "Unclear: the search could not tell whether it would be missed enough to matter, though good players may take it often.",
    ),
    (
        Role::NotJudged,
        "Not judged: it, or another option of its choice, gives a benefit that plans are not scored on, and that could tip the choice.",
    ),
];

/// A worth, or "most profit".
pub fn goal_name(game: &Game, goal: Goal) -> String {
    match (goal, game.compare) {
        (Goal::Worth(worth), Some(compare)) => price(game, compare, worth),
        (Goal::Most(column), _) => format!("most {}", column_name(game, column)),
        _ => format!("least {}", column_name(game, goal.column(game))),
    }
}

/// What a goal's figure is called: "total cost", or the metric.
pub fn figure_name(game: &Game, goal: Goal) -> String {
    goal.worth().map_or_else(|| column_name(game, goal.column(game)), |_| "total cost".into())
}

/// What the total cost is made of. None for any other goal.
pub fn figure_key(game: &Game, goal: Goal) -> Option<String> {
    let compare = game.compare.filter(|_| goal.worth().is_some())?;
    let cost = named(&column_name(game, compare.cost));
    let effect = match game.is_chance(compare.effect) {
        true => format!("the chance of {}", chance_of(game, compare.effect)),
        false => named(&column_name(game, compare.effect)),
    };
    Some(match game.metric_of(compare.effect).lower_is_better {
        true => format!(
            "Total cost is {cost}, plus a charge for {effect} at that worth. Lower is better."
        ),
        false => format!(
            "Total cost is {cost}, minus a credit for {effect} at that worth, so it can be below zero. Lower is better."
        ),
    })
}

/// Why a table has a column for each of several worths.
pub fn worths_key(game: &Game) -> String {
    let unit = game.compare.map(|compare| unit_of_effect(game, compare)).unwrap_or_default();
    format!("Each column is for players who would pay that much for {unit}.")
}

/// "£2 better off" or "3 better on glory", where `size` is "£2" or "3".
pub fn advantage(game: &Game, goal: Goal, size: &str, way: &str) -> String {
    match goal.worth() {
        Some(_) => format!("{size} {way} off"),
        None => format!("{size} {way} on {}", figure_name(game, goal)),
    }
}

/// "glory 34.3", from a loss.
pub fn goal_figure(game: &Game, goal: Goal, loss: f64) -> String {
    let figure = amount(game, goal.column(game), goal.sign() * loss);
    match goal.worth() {
        Some(_) => format!("total cost {figure}, at {}", goal_name(game, goal)),
        None => format!("{} {figure}", figure_name(game, goal)),
    }
}

/// A gain or a loss in a goal's unit. That of a chance is in points.
pub fn change(game: &Game, goal: Goal, size: Interval) -> String {
    match game.metric_of(goal.column(game)).unit {
        Unit::Chance => format!("{} points", number(100.0 * size.value)),
        _ if size.margin() < 0.1 * size.value.abs() || size.value == 0.0 => {
            amount(game, goal.column(game), size.value)
        }
        _ => estimate(game, goal.column(game), size),
    }
}

/// Rounds a loss to the first digit of its margin, and its ends outwards.
fn as_known(loss: Interval) -> Interval {
    let margin = if loss.high.is_finite() { loss.margin() } else { loss.value - loss.low };
    if margin == 0.0 {
        return loss;
    }
    let step = 10_f64.powf(margin.log10().floor());
    let [value, low, high] =
        [(loss.value / step).round(), (loss.low / step).floor(), (loss.high / step).ceil()]
            .map(|it| it * step);
    Interval { value, low, high }
}

/// A loss, with no more figures than are known.
pub fn rough(game: &Game, goal: Goal, loss: Interval) -> String {
    change(game, goal, Interval::exactly(as_known(loss).value))
}

/// "1.4 (1.2 to 1.7)".
pub fn loss_cell(game: &Game, appraisal: &Appraisal, loss: Regret) -> TableCell {
    let Some(amount) = appraisal.shown(loss).filter(|_| !loss.is_out_of_bounds) else {
        return "no plan works".into();
    };
    let (known, show) =
        (as_known(amount), |end| change(game, appraisal.goal, Interval::exactly(end)));
    let text = match (show(known.value), between(known, show)) {
        (value, range) if value == range => value,
        (value, _) if known.value == 0.0 && known.high.is_finite() => {
            format!("{value} (at most {})", show(known.high))
        }
        (value, range) => format!("{value} ({range})"),
    };
    TableCell::figure(text, amount.value)
}

/// The verdict's word, with a question mark if the option is surely needed and its role is not sure.
pub fn role_name(appraisal: &Appraisal) -> String {
    let (role, is_sure) = (appraisal.role(), appraisal.doubt().is_none());
    role.name().replace('_', " ") + if is_sure || role == Role::Unclear { "" } else { "?" }
}

/// Each option's appraisals, in the order of the goals.
pub fn by_offer(appraisals: &[Appraisal]) -> Vec<Vec<&Appraisal>> {
    let mut all: Vec<&Appraisal> = appraisals.iter().collect();
    all.sort_by_key(|it| it.offer);
    all.chunk_by(|a, b| a.offer == b.offer).map(<[_]>::to_vec).collect()
}

/// "dominant at 10p, unneeded at £2", or just the verdict where it never changes.
/// An option that was only banned has no role, so the most that it was seen to be worth is given.
pub fn roles(game: &Game, own: &[Appraisal]) -> String {
    let only_banned = own.iter().filter(|it| !it.forced.is_tried() && it.uncounted.is_none());
    let rank = |it: &Appraisal| (it.is_needed(), it.banned.amount.value / it.tolerance);
    if let Some(most) = only_banned.reduce(|most, it| if rank(it) > rank(most) { it } else { most })
    {
        let given = most.goal.worth().map(|worth| uncapitalised(&given_worth(game, worth)));
        let given = given.map_or(String::new(), |given| format!(" {given}"));
        return match most.banned.is_out_of_bounds {
            true => format!("no plan that works was found without it{given}"),
            false => format!(
                "players lose {} without it{given}",
                loss_cell(game, most, most.banned).text
            ),
        };
    }
    let stretch = |same: &[Appraisal]| {
        let goals: Vec<String> = same.iter().map(|it| goal_name(game, it.goal)).collect();
        let word = if same[0].goal.worth().is_some() { "at" } else { "for the" };
        format!("{} {word} {}", role_name(&same[0]), listing(&goals))
    };
    own.chunk_by(|a, b| role_name(a) == role_name(b)).map(stretch).collect::<Vec<_>>().join(", ")
}

/// Why options are not judged: "“work” (activity) earns money, which plans are not scored on".
fn not_counted(game: &Game, gain: Gain, offers: &[Offer]) -> String {
    let (names, s) = (offers_named(game, offers), if offers.len() == 1 { "s" } else { "" });
    let gives = match gain {
        Gain::Income => format!("earn{s} money"),
        Gain::Metric(column) => format!("raise{s} {}", named(&column_name(game, column))),
    };
    format!("{names} {gives}, which plans are not scored on")
}

/// What would settle an intent about these, where more runs would not.
pub fn remedy(game: &Game, appraisals: &[Appraisal]) -> Option<String> {
    let learning = appraisals.iter().any(|it| it.doubt() == Some(Doubt::Learning));
    let uncounted = appraisals.iter().find_map(|it| it.uncounted);
    uncounted
        .map(|it| not_counted(game, it.gain, &[it.offer]))
        .or(learning.then(|| "more `effort` under `search` may settle it".into()))
}

/// Says which options are not judged or are unclear, why, and what would help.
fn open_questions(game: &Game, appraisals: &[Appraisal]) -> Vec<String> {
    let those = |wanted: &dyn Fn(&Appraisal) -> bool| {
        let mut offers: Vec<Offer> =
            appraisals.iter().filter(|it| wanted(it)).map(|it| it.offer).collect();
        offers.sort();
        offers.dedup();
        (!offers.is_empty()).then(|| offers_named(game, &offers))
    };
    let has_worths = appraisals.iter().any(|it| it.goal != appraisals[0].goal);
    let at = if has_worths { " in some or all columns" } else { "" };
    let mut causes: Vec<Uncounted> = appraisals.iter().filter_map(|it| it.uncounted).collect();
    causes.sort_by_key(|it| it.offer);
    causes.dedup_by_key(|it| it.offer);
    let not_judged = causes.chunk_by(|a, b| a.gain == b.gain).filter_map(|alike| {
        let offers: Vec<Offer> = alike.iter().map(|it| it.offer).collect();
        let names = those(&|it| it.uncounted.is_some_and(|own| offers.contains(&own.offer)))?;
        let cost = game.compare.map_or("your goal".into(), |it| named(&column_name(game, it.cost)));
        Some(format!(
            "{}. That could tip the choice, which is why the table says “not judged” for {names}{at}. To get a verdict, decide what that benefit is worth, and change your formula for {cost} to count it.",
            not_counted(game, alike[0].gain, &offers)
        ))
    });
    // Where the expert misses gains, it is the learning that falls short, whatever the luck.
    let doubt = |it: &Appraisal| {
        let missed = it.banned.pays_somewhere.then_some(Doubt::Learning);
        missed.or(it.doubt()).filter(|_| it.role() == Role::Unclear)
    };
    let remedies = [
        (Doubt::Luck, "luck hides the answer. More `--runs` may settle it"),
        (
            Doubt::Learning,
            "the search could not pin down how well players would cope under a ban, which is harder than finding what they take. More `--effort` gives it longer",
        ),
    ];
    let unclear = remedies.into_iter().filter_map(|(cause, why)| {
        let names = those(&|it| doubt(it) == Some(cause))?;
        Some(format!("The table says “unclear” for {names}{at}, because {why}."))
    });
    not_judged.chain(unclear).collect()
}

/// The options whose every appraisal passes the test.
fn always(appraisals: &[Appraisal], test: impl Fn(Role) -> bool) -> Vec<Offer> {
    let options = by_offer(appraisals).into_iter();
    options.filter(|own| own.iter().all(|it| test(it.role()))).map(|own| own[0].offer).collect()
}

/// " if a day saved is worth £1 to £10". None unless the options were judged at several worths.
fn worths_tried(game: &Game, appraisals: &[Appraisal]) -> Option<String> {
    let worths = || appraisals.iter().filter_map(|it| it.goal.worth());
    let (compare, least, most) =
        (game.compare?, worths().reduce(f64::min)?, worths().reduce(f64::max)?);
    let [from, to] = [least, most].map(|worth| price(game, compare, worth));
    (least < most).then(|| format!(" if {} is worth {from} to {to}", unit_of_effect(game, compare)))
}

/// The verdicts over all the goals, summed up.
pub struct Summary {
    /// Those that good play never needs, and that no plan on the page picks.
    pub unneeded: Vec<Offer>,
    /// Those that good play never needs, but that a plan on the page picks.
    pub spared: Vec<Offer>,
    pub dominant: Vec<Offer>,
    /// What bears on whether the options are real choices.
    pub sentences: Vec<String>,
    pub notes: Vec<String>,
}

impl Summary {
    pub fn of(game: &Game, appraisals: &[Appraisal], is_shown: impl Fn(Offer) -> bool) -> Self {
        let needless = always(appraisals, |role| role == Role::Unneeded).into_iter();
        let (spared, unneeded): (Vec<Offer>, Vec<Offer>) = needless.partition(|&it| is_shown(it));
        let dominant = always(appraisals, |role| role == Role::Dominant);
        let mut fixed = always(appraisals, |role| matches!(role, Role::Fixed | Role::Unclear));
        fixed.retain(|&offer| {
            appraisals.iter().any(|it| it.offer == offer && it.role() == Role::Fixed)
        });
        let said = |offers: &[Offer], rest: &str| {
            (!offers.is_empty()).then(|| {
                format!("{} {} {rest}.", offers_named(game, offers), is_or_are(offers.len()))
            })
        };
        let tried = worths_tried(game, appraisals).unwrap_or_default();
        let never = match unneeded.len() {
            ..=MOST_NAMED => said(&unneeded, &format!("never worth taking{tried}")),
            count => Some(format!(
                "{count} of the {} options are never worth taking{tried}, and are listed below.",
                by_offer(appraisals).len()
            )),
        };
        let sentences = [
            never,
            said(&dominant, &format!("always right{tried}, which leaves nothing to decide")),
        ];
        let roles = said(
            &fixed,
            "likely to be always right for some members and never for the rest, so nobody has a real decision to make there",
        );
        let notes = roles.into_iter().chain(most_needed(game, appraisals));
        Summary {
            sentences: sentences.into_iter().flatten().collect(),
            notes: notes.chain(open_questions(game, appraisals)).collect(),
            unneeded,
            spared,
            dominant,
        }
    }

    /// The options that are never worth taking, each under its choice.
    pub fn unneeded_by_choice(&self, game: &Game) -> Vec<String> {
        let line = |own: &[Offer]| {
            let names = own.iter().map(|&offer| named(game.offer_names(offer)[1]));
            format!("{}: {}", spoken(game.offer_names(own[0])[0]), listing(&Vec::from_iter(names)))
        };
        self.unneeded.chunk_by(|a, b| a.choice == b.choice).map(line).collect()
    }
}

/// The options that no plan can do without, and the one whose ban costs most.
fn most_needed(game: &Game, appraisals: &[Appraisal]) -> Vec<String> {
    let costly = appraisals
        .iter()
        .filter(|it| matches!(it.role(), Role::Dominant | Role::Situational | Role::Fixed));
    let (vital, mut priced): (Vec<&Appraisal>, Vec<_>) =
        costly.partition(|it| it.banned.is_out_of_bounds);
    let mut vital: Vec<Offer> = vital.iter().map(|it| it.offer).collect();
    vital.sort();
    vital.dedup();
    priced.retain(|it| !vital.contains(&it.offer));
    let is_needed = |it: &Appraisal| it.is_needed() == Verdict::Holds;
    vital.retain(|&offer| appraisals.iter().filter(|it| it.offer == offer).all(is_needed));
    let mut sentences = Vec::from_iter((!vital.is_empty()).then(|| {
        let which = if vital.len() == 1 { "it" } else { "any one of them" };
        format!("Players cannot do without {}: with {which} banned, too many runs went wrong however they played.", offers_named(game, &vital))
    }));
    // Banning a default mostly forces a bill on everyone, which tells a designer nothing.
    let is_taken_up = |it: &Appraisal| it.offer.option != OptionId(0);
    let passes_over = priced.iter().any(|it| is_taken_up(it));
    let named = priced.iter().filter(|it| is_taken_up(it) || !passes_over);
    let is_settled = |it: &Appraisal| !matches!(it.role(), Role::Unclear | Role::NotJudged);
    match named.max_by(|a, b| a.relative(a.banned).total_cmp(&b.relative(b.banned))) {
        Some(most) => {
            let about = if most.banned.amount.margin() > 0.0 { "about " } else { "" };
            let loss = about.to_owned() + &rough(game, most.goal, most.banned.amount);
            let given = most.goal.worth().map(|worth| uncapitalised(&given_worth(game, worth)));
            let has_rivals =
                !vital.is_empty() || !priced.iter().all(|it| is_taken_up(it) == passes_over);
            sentences.push(format!(
                "{} {} most: without it, good players are {}{}.",
                offer_named(game, most.offer),
                if has_rivals { "is among the options that matter" } else { "matters" },
                advantage(game, most.goal, &loss, "worse"),
                given.map_or(String::new(), |given| format!(" {given}")),
            ));
        }
        None if vital.is_empty() && !appraisals.is_empty() && appraisals.iter().all(is_settled) => {
            sentences.push("No option matters: any one could be banned at no real cost.".into())
        }
        None => {}
    }
    sentences
}

/// Each option's verdict at each goal or, for one goal, its figures too.
pub fn verdicts(game: &Game, appraisals: &[Appraisal]) -> Vec<Item> {
    let options = by_offer(appraisals);
    let Some(first) = options.first() else { return Vec::new() };
    let table = match (&first[..], game.compare) {
        ([_, _, ..], Some(_)) => {
            let row = |own: &Vec<&Appraisal>| {
                let roles = own.iter().map(|it| role_name(it).into());
                [offer_label(game, own[0].offer).into()].into_iter().chain(roles).collect()
            };
            let worths = first.iter().map(|it| format!("at {}", goal_name(game, it.goal)));
            Table::new(["option".into()].into_iter().chain(worths), options.iter().map(row))
        }
        _ => figures(game, appraisals),
    };
    let used = KEY.iter().filter(|(role, _)| appraisals.iter().any(|it| it.role() == *role));
    let mut key = Vec::from_iter((first.len() > 1).then(|| worths_key(game)));
    key.extend(used.map(|(_, meaning)| meaning.to_string()));
    if appraisals.iter().any(|it| role_name(it).ends_with('?')) {
        key.push(
            "A question mark: good players do need the option, but the label is only a best guess."
                .into(),
        );
    }
    if let [only] = first[..] {
        key.push(format!(
            "Taken: how often a simulated expert picks it. The last two columns are how much worse the expert does on {} if the option is banned, or must always be taken, with the range that this could lie in. A loss under {} is too small to matter.",
 figure_name(game, only.goal),
            change(game, only.goal, Interval::exactly(only.tolerance))
        ));
    } else {
        let least = first.iter().map(|it| change(game, it.goal, Interval::exactly(it.tolerance)));
        let least = listing(&Vec::from_iter(least));
        key.push(format!("Column by column, losses under {least} are too small to matter."));
    }
    key.push("Each option is judged alone, with the expert free to change its other picks. So a plan found may lean on an option that players could do without.".into());
    vec![table.into(), Item::Text(key.join(" "))]
}

/// For the appraisals of one goal.
pub fn figures(game: &Game, appraisals: &[Appraisal]) -> Table {
    let row = |it: &Appraisal| {
        vec![
            offer_label(game, it.offer).into(),
            role_name(it).into(),
            TableCell::figure(percent((100.0 * it.share).round() / 100.0), it.share),
            loss_cell(game, it, it.banned),
            loss_cell(game, it, it.forced),
        ]
    };
    let header = ["option", "verdict", "taken", "lost if banned", "lost if forced"];
    Table::new(header, appraisals.iter().map(row))
}
