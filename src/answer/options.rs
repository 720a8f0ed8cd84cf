//! Goals, and the verdicts on options, in words.

use super::finding::{given_worth, price, unit_of_effect};
use super::page::{Item, Table, TableCell};
use super::words::{
    amount, between, capitalised, column_name, estimate, number, percent, uncapitalised,
};
use crate::analysis::judging::appraisal::{Appraisal, Doubt, Gain, Regret, Role, Uncounted};
use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::Interval;
use crate::language::text::listing;
use crate::model::game::ids::{Offer, OptionId};
use crate::model::game::{Game, Unit};

const MOST_NAMED: usize = 4;

const KEY: [(Role, &str); 7] = [
    (Role::Dominant, "Dominant: always take it."),
    (Role::Situational, "Situational: a real choice."),
    (Role::Fixed, "Fixed: some members should always take it, and the rest never."),
    (Role::Replaceable, "Replaceable: another does as well."),
    (Role::Unneeded, "Unneeded: good play has no use for it."),
    (Role::Unclear, "Unclear: it may or may not be needed."),
    (Role::NotJudged, "Not judged: the goal leaves out a gain."),
];

/// "lodging inn".
pub fn offer_name(game: &Game, offer: Offer) -> String {
    game.offer_names(offer).join(" ")
}

/// A worth, or "most profit".
pub fn goal_name(game: &Game, goal: Goal) -> String {
    match (goal, game.compare) {
        (Goal::Worth(worth), Some(compare)) => price(game, compare, worth),
        (Goal::Most(column), _) => format!("most {}", column_name(game, column)),
        _ => format!("least {}", column_name(game, goal.column(game))),
    }
}

/// What a goal's figure is called: "spent and days together", or the metric.
pub fn figure_name(game: &Game, goal: Goal) -> String {
    let names = goal.terms(game).into_iter().map(|(column, _)| column_name(game, column));
    match &names.collect::<Vec<_>>()[..] {
        [cost, effect] if goal.terms(game)[1].1 < 0.0 => {
            format!("{cost} less the worth of {effect}")
        }
        [cost, effect] => format!("{cost} plus the worth of {effect}"),
        only => only.concat(),
    }
}

/// "glory 34.3", from a loss.
pub fn goal_figure(game: &Game, goal: Goal, loss: f64) -> String {
    let figure = amount(game, goal.column(game), goal.sign() * loss);
    match goal.worth() {
        Some(_) => format!("{figure} in all, at {}", goal_name(game, goal)),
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
        return "no sound plan".into();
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
        let given = given.map_or(String::new(), |given| format!(", {given}"));
        return match most.banned.is_out_of_bounds {
            true => format!("no sound plan was found without it{given}"),
            false => format!("a ban loses {}{given}", loss_cell(game, most, most.banned).text),
        };
    }
    let stretch = |same: &[Appraisal]| {
        let goals: Vec<String> = same.iter().map(|it| goal_name(game, it.goal)).collect();
        let word = if same[0].goal.worth().is_some() { "at" } else { "for the" };
        format!("{} {word} {}", role_name(&same[0]), listing(&goals))
    };
    own.chunk_by(|a, b| role_name(a) == role_name(b)).map(stretch).collect::<Vec<_>>().join(", ")
}

/// Why options are not judged: "the goal does not count the money that activity work earns".
fn not_counted(game: &Game, gain: Gain, offers: &[Offer]) -> String {
    let names: Vec<String> = offers.iter().map(|&offer| offer_name(game, offer)).collect();
    let (names, s) = (listing(&names), if offers.len() == 1 { "s" } else { "" });
    match gain {
        Gain::Income => format!("the goal does not count the money that {names} earn{s}"),
        Gain::Metric(column) => {
            format!("the goal does not count {}, which {names} raise{s}", column_name(game, column))
        }
    }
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
    let named = |wanted: &dyn Fn(&Appraisal) -> bool| {
        let mut offers: Vec<Offer> =
            appraisals.iter().filter(|it| wanted(it)).map(|it| it.offer).collect();
        offers.sort();
        offers.dedup();
        let mut names: Vec<String> = offers.iter().map(|&offer| offer_name(game, offer)).collect();
        if names.len() > MOST_NAMED + 1 {
            let more = format!("{} more", names.len() - MOST_NAMED);
            names.splice(MOST_NAMED.., [more]);
        }
        (!names.is_empty()).then(|| (listing(&names), if names.len() == 1 { "is" } else { "are" }))
    };
    let mut causes: Vec<Uncounted> = appraisals.iter().filter_map(|it| it.uncounted).collect();
    causes.sort_by_key(|it| it.offer);
    causes.dedup_by_key(|it| it.offer);
    let not_judged = causes.chunk_by(|a, b| a.gain == b.gain).filter_map(|alike| {
        let offers: Vec<Offer> = alike.iter().map(|it| it.offer).collect();
        let (names, is) = named(&|it| it.uncounted.is_some_and(|own| offers.contains(&own.offer)))?;
        Some(format!(
            "{} {is} not judged, since {}. Put that in the goal.",
            capitalised(&names),
            not_counted(game, alike[0].gain, &offers)
        ))
    });
    let is_unclear = |it: &Appraisal, doubt, pays| {
        it.role() == Role::Unclear && it.doubt() == Some(doubt) && it.banned.pays_somewhere == pays
    };
    let doubts = [
        (
            named(&|it| is_unclear(it, Doubt::Luck, false)),
            "luck is in the way, so try more `--runs`",
        ),
        (
            named(&|it| is_unclear(it, Doubt::Learning, false)),
            "the expert is not good enough to tell, so try more `--effort`",
        ),
        (
            named(&|it| it.role() == Role::Unclear && it.banned.pays_somewhere),
            "it pays in some situations that the expert misses, so try more `--effort`, or type a plan that takes it",
        ),
    ];
    let at = if appraisals.iter().any(|it| it.goal != appraisals[0].goal) {
        " at some worths"
    } else {
        ""
    };
    let unclear = doubts.into_iter().filter_map(|(named, why)| {
        named.map(|(names, is)| format!("Whether {names} {is} needed is unclear{at}: {why}."))
    });
    not_judged.chain(unclear).collect()
}

/// Sums up the verdicts over the goals. `is_shown` says whether some plan on the page picks an option.
pub fn sentences(
    game: &Game,
    appraisals: &[Appraisal],
    is_shown: impl Fn(Offer) -> bool,
) -> Vec<String> {
    let options = by_offer(appraisals);
    let those = |wanted: &dyn Fn(&[&Appraisal]) -> bool| -> Vec<Offer> {
        options.iter().filter(|own| wanted(own)).map(|own| own[0].offer).collect()
    };
    let always = |role: Role| those(&|own| own.iter().all(|it| it.role() == role));
    let names =
        |offers: &[Offer]| offers.iter().map(|&offer| offer_name(game, offer)).collect::<Vec<_>>();
    let mut sentences = Vec::new();
    let (mut unneeded, dominant) = (always(Role::Unneeded), always(Role::Dominant));
    unneeded.retain(|&offer| !is_shown(offer));
    let unneeded = names(&unneeded);
    if let [others @ .., last] = &unneeded[..] {
        let lead = if others.is_empty() { String::new() } else { others.join(", ") + " or " };
        sentences.push(format!("Good play never needs {lead}{last}."));
    }
    if !dominant.is_empty() {
        let choices: Vec<&str> = dominant.iter().map(|&offer| game.offer_names(offer)[0]).collect();
        let verb = if choices.len() == 1 { "is" } else { "are" };
        sentences.push(format!(
            "Good play can always take {}, so {} {verb} no choice.",
            listing(&names(&dominant)),
            listing(&choices)
        ));
    }
    let fixed = names(&those(&|own| {
        own.iter().any(|it| it.role() == Role::Fixed)
            && own.iter().all(|it| it.role() != Role::Situational)
    }));
    if !fixed.is_empty() {
        let (is, it) = if fixed.len() == 1 { ("is a role", "it") } else { ("are roles", "each") };
        sentences.push(format!(
            "{} {is}, and no decision: some members do best to take {it} always, and the rest never.",
            capitalised(&listing(&fixed))
        ));
    }
    let costly = appraisals
        .iter()
        .filter(|it| matches!(it.role(), Role::Dominant | Role::Situational | Role::Fixed));
    let (vital, priced): (Vec<&Appraisal>, Vec<_>) =
        costly.partition(|it| it.banned.is_out_of_bounds);
    let mut vital: Vec<Offer> = vital.iter().map(|it| it.offer).collect();
    vital.sort();
    vital.dedup();
    if !vital.is_empty() {
        let vital = names(&vital).join(", nor without ");
        sentences.push(format!("No sound plan was found without {vital}."));
    }
    // Banning a default mostly forces a bill on everyone, which tells a designer nothing.
    let is_taken_up = |it: &Appraisal| it.offer.option != OptionId(0);
    let passes_over = priced.iter().any(|it| is_taken_up(it));
    let named = priced.iter().filter(|it| is_taken_up(it) || !passes_over);
    match named.max_by(|a, b| a.relative(a.banned).total_cmp(&b.relative(b.banned))) {
        Some(most) => {
            let about = if most.banned.amount.margin() > 0.0 { "about " } else { "" };
            let loss = about.to_owned() + &rough(game, most.goal, most.banned.amount);
            let worth = most.goal.worth().filter(|_| options[0].len() > 1);
            let when = worth.map(|worth| given_worth(game, worth));
            sentences.push(format!(
                "{} matters most{}: without it, good play loses {loss}{}.",
                capitalised(&offer_name(game, most.offer)),
                match (passes_over && !priced.iter().all(|it| is_taken_up(it)), vital.is_empty()) {
                    (true, _) => ", the defaults aside",
                    (false, false) => " of the rest",
                    (false, true) => "",
                },
                when.map_or(String::new(), |when| format!(", {}", uncapitalised(&when))),
            ));
        }
        None if vital.is_empty()
            && appraisals
                .iter()
                .all(|it| !matches!(it.role(), Role::Unclear | Role::NotJudged))
            && !options.is_empty() =>
        {
            sentences.push("No option matters: any one could be banned at no real cost.".into())
        }
        None => {}
    }
    sentences.extend(open_questions(game, appraisals));
    sentences
}

/// Each option's verdict at each goal or, for one goal, its figures too.
pub fn verdicts(game: &Game, appraisals: &[Appraisal]) -> Vec<Item> {
    let options = by_offer(appraisals);
    let Some(first) = options.first() else { return Vec::new() };
    let table = match (&first[..], game.compare) {
        ([_, _, ..], Some(compare)) => {
            let lead = format!("if {} is worth", unit_of_effect(game, compare));
            let row = |own: &Vec<&Appraisal>| {
                let roles = own.iter().map(|it| role_name(it).into());
                [offer_name(game, own[0].offer).into()].into_iter().chain(roles).collect()
            };
            let worths = first.iter().map(|it| goal_name(game, it.goal));
            Table::new([lead].into_iter().chain(worths), options.iter().map(row))
        }
        _ => figures(game, appraisals),
    };
    let used = KEY.iter().filter(|(role, _)| appraisals.iter().any(|it| it.role() == *role));
    let mut key: Vec<String> = used.map(|(_, meaning)| (*meaning).into()).collect();
    if appraisals.iter().any(|it| role_name(it).ends_with('?')) {
        key.push(
            "With a question mark, it is surely needed, and that is its likeliest part.".into(),
        );
    }
    if let [only] = first[..] {
        key.push(format!(
            "A loss counts if it is over {}.",
            change(game, only.goal, Interval::exactly(only.tolerance))
        ));
    }
    vec![table.into(), Item::Text(key.join(" "))]
}

/// For the appraisals of one goal.
pub fn figures(game: &Game, appraisals: &[Appraisal]) -> Table {
    let row = |it: &Appraisal| {
        vec![
            offer_name(game, it.offer).into(),
            role_name(it).into(),
            TableCell::figure(percent((100.0 * it.share).round() / 100.0), it.share),
            loss_cell(game, it, it.banned),
            loss_cell(game, it, it.forced),
        ]
    };
    let header = ["option", "verdict", "had", "lost if banned", "lost if forced"];
    Table::new(header, appraisals.iter().map(row))
}
