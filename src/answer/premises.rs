//! What an answer rests on: the party, the plans and the rulebook's guesses.

use super::names::setting_named;
use super::page::{Item, Page, Table, TableCell};
use super::words::{counted, rates};
use crate::language::text::listing;
use crate::model::game::{Game, Param};
use crate::model::read::node::Node;
use crate::model::scenario::Scenario;

pub fn page_of(scenario: &Scenario) -> Page {
    let currency = &scenario.game.currency;
    let is_decimal =
        currency.coins().iter().all(|coin| 10_i32.pow(coin.worth.ilog10()) == coin.worth);
    let coins = if is_decimal { String::new() } else { listing(&rates(currency)) };
    Page { title: scenario.title.clone(), question: scenario.doc.clone(), coins, ..Page::default() }
}

pub fn assumed(game: &Game) -> impl Iterator<Item = &Param> {
    game.params.iter().filter(|param| param.assumed.is_some())
}

pub fn assumptions(game: &Game) -> Table {
    let row = |param: &Param| {
        let range = param.range.as_ref().map(|[low, high]| format!("{} to {}", low.0, high.0));
        let [range, why] = [&range, &param.assumed].map(|text| text.as_deref().unwrap_or_default());
        [param.name.text(), param.definition.at.text(), range, why].map(TableCell::from).into()
    };
    Table::new(["param", "taken as", "could be", "why it is a guess"], assumed(game).map(row))
}

/// The closing sections of a page: the party, the plans and the guesses.
pub fn add_premises(page: &mut Page, scenario: &Scenario) {
    let game = &scenario.game;
    let plans = scenario.plans.iter().map(|plan| {
        let rows = if plan.rows.described.is_empty() {
            "the first option of every choice".to_owned()
        } else {
            plan.rows.described.join("; ")
        };
        vec![plan.name.written().into(), rows.into()]
    });
    let starts = |node: Option<&Node>| {
        let entries = node.map_or(&[][..], Node::pairs);
        let starts =
            entries.iter().map(|(name, start)| format!("{} {}", name.written(), start.at.text()));
        starts.collect::<Vec<_>>().join(", ")
    };
    let root = &scenario.document.root;
    let listed = root.get("members").map_or(&[][..], Node::pairs);
    let members = listed.iter().map(|(name, own)| (name.written(), starts(Some(own))));
    let party = [("the party", starts(root.get("party")))]
        .into_iter()
        .chain(members)
        .filter(|(_, starts)| !starts.is_empty());
    let set = scenario.overrides().into_iter().map(|set| {
        format!("{} is set to {}", setting_named(game, set.path.written()), set.value.at.text())
    });
    let title = if game.title.is_empty() { "The scenario's own rules" } else { &game.title };
    let rules = format!("{title}. {}", game.doc);
    let size = [counted(game.members.len(), "member"), counted(scenario.plans.len(), "plan")];
    let party = party.map(|(who, starts)| vec![who.into(), starts.into()]);
    let items = [
        Item::Text(size.join(" and ") + "."),
        Table::new(["who", "starts with"], party).into(),
        Table::new(["plan", "picks"], plans).into(),
        Item::List(set.collect()),
    ];
    page.add("The party and the plans", items);
    page.add("The rules and their guesses", [Item::Text(rules), assumptions(game).into()]);
}
