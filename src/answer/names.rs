//! The designer's own names, as a sentence says them: marked as names, and never as paths.

use crate::language::text::{QUOTES, fold, listing, slug, spoken};
use crate::model::game::Game;
use crate::model::game::ids::{Offer, PlanId};
use crate::model::scenario::Scenario;

const MOST_NAMED: usize = 6;

pub fn named(name: &str) -> String {
    format!("“{name}”")
}

/// A listing that ends in "and 3 more" if it would be long.
pub fn some_of(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts = Vec::from_iter(parts);
    if parts.len() > MOST_NAMED + 1 {
        let rest = format!("{} more", parts.len() - MOST_NAMED);
        parts.splice(MOST_NAMED.., [rest]);
    }
    listing(&parts)
}

pub fn all_named(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    some_of(names.into_iter().map(|name| named(name.as_ref())))
}

pub fn plan_named(scenario: &Scenario, plan: PlanId) -> String {
    named(scenario.plan_name(plan))
}

pub fn plans_named(scenario: &Scenario, plans: &[PlanId]) -> String {
    all_named(plans.iter().map(|&plan| scenario.plan_name(plan)))
}

/// For a table or an axis: "lodging: inn".
pub fn offer_label(game: &Game, offer: Offer) -> String {
    let [choice, option] = game.offer_names(offer);
    format!("{}: {option}", spoken(choice))
}

/// For a sentence: "“inn” (lodging)".
pub fn offer_named(game: &Game, offer: Offer) -> String {
    let [choice, option] = game.offer_names(offer);
    format!("{} ({})", named(option), spoken(choice))
}

/// A choice is named once, after the last of its options: "“inn” and “barn” (lodging)".
pub fn offers_named(game: &Game, offers: &[Offer]) -> String {
    let name = |(place, &offer): (usize, &Offer)| match offers.get(place + 1) {
        Some(next) if next.choice == offer.choice && place + 1 != MOST_NAMED => {
            named(game.offer_names(offer)[1])
        }
        _ => offer_named(game, offer),
    };
    some_of(offers.iter().enumerate().map(name))
}

/// What a path stands for. `lodging.inn.price` is "the price of “inn”".
pub fn setting_named(game: &Game, path: &str) -> String {
    let Some((head, rest)) = path.split_once('.') else {
        let is_param = game.params.iter().any(|param| param.name.key == fold(path));
        return match fold(path).as_str() {
            "days" if !is_param => format!("the number of {}", game.days_name()),
            "cycles" if !is_param => "the number of adventures".into(),
            _ => named(&spoken(path)),
        };
    };
    let Some((owner, part)) = rest.rsplit_once('.') else {
        return format!("the party's starting {}", spoken(rest));
    };
    let (part, is_quote) = (spoken(part), |c| QUOTES.iter().any(|&(a, b)| c == a || c == b));
    let choice = game.choices.iter().find(|choice| choice.name.key == fold(head));
    match (choice, owner) {
        (None, "*") => format!("each member's {part}"),
        (None, _) => format!("the {part} of {}", named(owner.trim_matches(is_quote))),
        (Some(_), "*") => format!("the {part} of every {}", spoken(head)),
        (Some(choice), _) => {
            let is_meant = |name: &&str| slug(name) == slug(owner);
            let own = || choice.options.iter().map(|it| it.name.text());
            let option = own().find(|it| *it == owner).or(own().find(is_meant)).unwrap_or(owner);
            let all = game.choices.iter().flat_map(|it| &it.options).map(|it| it.name.text());
            match all.filter(is_meant).count() {
                2.. => format!("the {part} of {} ({})", named(option), spoken(head)),
                _ => format!("the {part} of {}", named(option)),
            }
        }
    }
}

/// As [`setting_named`], for a table or an axis.
pub fn setting_label(game: &Game, path: &str) -> String {
    let words = setting_named(game, path);
    match words.strip_prefix("the ") {
        Some(rest) => rest.into(),
        None if path.contains('.') => words,
        None => spoken(path),
    }
}
