//! What can be repriced in a scenario, and what each path holds today.

use super::merge::draft::{Facets, Layered, Section, key};
use super::merge::overrides::Target;
use super::scenario::Scenario;
use super::settings::{Setting, SettingKind, settings_in};
use crate::language::count::{self, Quantity};
use crate::language::syntax::Word;
use crate::language::text::fold;

/// In a game with no coins, only its name says that a number is a price.
pub const PRICE_WORDS: [&str; 3] = ["price", "cost", "fee"];

/// The path of every plain amount of money above 0: in a param that is no guess, or in a field of
/// an option that players may pick. Each points at where its value is written.
pub fn prices(scenario: &Scenario) -> Vec<Word> {
    let (game, currency) = (&scenario.game, &scenario.game.currency);
    let price = |setting: Setting| {
        let at = setting.at?;
        let is_open = match (setting.kind, setting.offer) {
            (SettingKind::Own | SettingKind::Param, _) => setting.guess.is_none(),
            (_, Some(offer)) => scenario.search.allowed(game, offer.choice).contains(&offer),
            _ => false,
        };
        let is_money = if currency.coins().is_empty() {
            let name = fold(setting.path.rsplit('.').next()?);
            name.split('_').any(|word| PRICE_WORDS.contains(&word.trim_end_matches('s')))
        } else {
            currency.is_named_in(at.text()) || setting.is_in_coins
        };
        let is_plain =
            matches!(count::quantity(&at, currency), Ok(Quantity::Amount(amount)) if amount > 0.0);
        (is_open && is_money && is_plain).then(|| Word::new(at.expanded(&setting.path)))
    };
    settings_in(&scenario.document, &scenario.draft()).into_iter().filter_map(price).collect()
}

/// The value in force at a path. None where nothing is written, so that it is 0, and for what is
/// no path. Of several members or options, it is the first's.
pub fn written(scenario: &Scenario, path: &Word) -> Option<String> {
    let draft = scenario.draft();
    let layer = draft.scenario_layer;
    let text = |part: &Layered| part.node.at.text().trim().to_owned();
    let facet = |section: &Section<Facets>, name: &Word, facet: &str| {
        section.get(&key(name, layer))?.body.get(facet).map(text)
    };
    match Target::of(path, &draft) {
        Target::Length if path.folded == "days" => Some(scenario.game.days.to_string()),
        Target::Length => Some(scenario.game.cycles.to_string()),
        Target::Param => facet(&draft.params, path, "value"),
        Target::Party(name) => facet(&draft.party, &name, "start"),
        Target::Member { who, name } => {
            let who = if who.folded == "*" { &draft.groups.first()?.1.name } else { &who };
            let members = draft.members_named(who).ok()?;
            let own = draft.members[*members.first()?].body.get(&name.folded).map(text);
            let usual = || match draft.choices.get(&key(&name, layer)) {
                Some(choice) => Some(choice.body.first()?.1.name.written().to_owned()),
                None if name.folded == "count" && !draft.member.contains_key("count") => {
                    Some(members.len().to_string())
                }
                None => facet(&draft.member, &name, "start"),
            };
            own.or_else(usual)
        }
        Target::Field { choice, option, field } => {
            let (choice, options) = draft.options_named(&choice, &option, &field).ok()?;
            let fields = &draft.choices[choice].body[options[0]].body;
            fields.get(&key(&field, layer)).map(|field| text(&field.body))
        }
        Target::Unknown(_) => None,
    }
}
